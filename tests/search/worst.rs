//! The worst case against brute force on the simulator, and against what can be worked out on paper.

use std::collections::HashSet;

use roundtable::check::{Assumption, Moment};
use roundtable::interface::View;
use roundtable::model::{ProcessId, ProcessSet};
use roundtable::scenario::{Challenge, Counter, Fault, Faults, Tally};
use roundtable::search::{Budget, CostQuestion, Engine, Extent, Measure, Method, Options, Worst, worst};
use roundtable::sim::{Action, Which};

use crate::random::{Walk, seeds, stacks};
use crate::table::interpreted;
use crate::{load, proposals};

/// Searches, and checks that the run has the cost that is claimed for it.
fn ask_with(options: Options, text: &str, measure: Measure, allowed: Faults) -> Worst {
    let question = CostQuestion { measure, allowed, lifted: Vec::new() };
    let worst = worst(text, &load(text), &question, options, &mut |_| {}).unwrap_or_else(|it| panic!("{it}:\n{text}"));
    let (set, story) = (load(text), load(&worst.scenario));
    assert_eq!(measure.counter().at(story.last().end()), worst.cost, "{}", worst.scenario);
    let challenge = Challenge::new(set.last().end(), Vec::new(), allowed, &[]);
    let tally = challenge.tally(&story.last().steps()[challenge.start..]);
    assert!(tally.foul.is_none() && tally.spent.first_over(allowed).is_none(), "{}", worst.scenario);
    worst
}

fn within(work: u64) -> Options {
    Options { budget: Budget { work, ..Budget::default() }, ..Options::default() }
}

fn exactly(text: &str, measure: Measure, crashes: u32) -> u32 {
    let worst = ask_with(within(50_000_000), text, measure, Faults::new(crashes, 0, 0, 0));
    assert_eq!(worst.extent, Extent::Exact, "{text}{}", worst.summary);
    worst.cost
}

#[test]
fn the_library_costs_what_can_be_worked_out_on_paper() {
    for n in 2..=4 {
        let asked = |algorithm, request| format!("algorithm {algorithm}\nprocesses {n}\n{request}\n");
        let (all, pairs) = (|algorithm| proposals(algorithm, n as u8), n * (n - 1));
        // Each with the crashes allowed, and then messages and steps.
        let formulas = [
            (all("flooding"), 0, 2 * pairs, 1),
            (all("flooding-uniform"), 0, n * pairs, n),
            (all("hierarchical"), 0, pairs, n - 1),
            (all("hierarchical"), n - 1, pairs, n - 1),
            (asked("best-effort-broadcast", "broadcast p1 a"), 1, n - 1, 1),
            (asked("eager-reliable-broadcast", "broadcast p1 a"), 0, pairs + n - 1, 1),
            (asked("eager-reliable-broadcast", "broadcast p1 a"), n - 1, pairs + n - 1, n - 1),
            (asked("lazy-reliable-broadcast", "broadcast p1 a"), 0, n - 1, 1),
            (asked("lazy-reliable-broadcast", "broadcast p1 a"), n - 1, pairs, n - 1),
            (asked("read-one-write-all", "write p1 5"), 0, 2 * (n - 1), 2),
            (asked("read-one-write-all", "read p2"), 0, 0, 0),
            (asked("majority-voting", "read p2"), 1, 2 * (n - 1), 2),
            (asked("read-impose-write-majority", "write p1 5"), 1, 2 * (n - 1), 2),
            (asked("read-impose-write-majority", "read p2"), 1, 4 * (n - 1), 4),
        ];
        for (text, crashes, messages, steps) in formulas {
            let found = [Measure::Messages, Measure::Steps].map(|measure| exactly(&text, measure, crashes));
            assert_eq!(found, [messages, steps], "with {crashes} crashes:\n{text}");
        }
    }
    for crashes in 0..=2 {
        assert_eq!(exactly(&proposals("flooding", 4), Measure::Steps, crashes), crashes + 1);
    }
    // A DECIDED can overtake the proposals, and be passed on from each process to the next.
    assert_eq!(exactly(&proposals("flooding", 3), Measure::Chain, 0), 3);
}

#[test]
fn it_says_when_there_is_no_worst_case_or_it_has_not_finished() {
    let extent = |text: &str, measure, faults, work| ask_with(within(work), text, measure, faults).extent;
    let (none, suspicion) = (Faults::default(), Faults::new(0, 1, 0, 0));
    for measure in [Measure::Messages, Measure::Steps] {
        assert_eq!(extent(&proposals("paxos", 3), measure, suspicion, 100_000_000), Extent::Runaway, "{measure:?}");
        assert_eq!(extent(&proposals("flooding", 5), measure, Faults::new(3, 0, 0, 0), 300_000), Extent::AtLeast);
    }
    let listing = |rule: &str| {
        let header = "Implements: BestEffortBroadcast, instance b.\nUses: PerfectPointToPointLinks, instance pl.";
        let first = "upon event <b, Broadcast | m> do trigger <pl, Send | p2, 1>";
        format!("listing\n{header}\n{first}\nupon event <pl, Deliver | p, m> do {rule}\nend listing\nbroadcast p1 a\n")
    };
    assert_eq!(extent(&listing("trigger <pl, Send | p, m>"), Measure::Messages, none, 1_000_000), Extent::Endless);
    assert_eq!(extent(&listing("trigger <pl, Send | p, m + 1>"), Measure::Chain, none, 100_000), Extent::AtLeast);
    for measure in [Measure::Messages, Measure::Steps, Measure::Chain] {
        assert_eq!(extent(&listing("trigger <pl, Send | p, min(∅)>"), measure, none, 1_000_000), Extent::Stopped);
    }
}

#[test]
fn messages_agree_with_the_unreduced_search_from_random_starting_points() {
    let (all, mut compared) = ([stacks(), interpreted()].concat(), 0);
    for seed in seeds(200) {
        let mut walk = Walk::among(&all, seed, &[2, 2, 3]);
        let most = if walk.moment.world.hosts.len() == 2 { 2 } else { 25 };
        walk.set_out(most);
        let mut allowed = walk.faults();
        allowed[Fault::Recoveries] = 0;
        let ask = |options| ask_with(options, &walk.text, Measure::Messages, allowed);
        let (oracle, engine) = (ask(Options { method: Method::Unreduced, ..within(600_000) }), engine(seed));
        let reduced = ask(Options { engine, ..within(3_000_000) });
        if reduced.extent == Extent::Exact {
            let is_right =
                oracle.cost == reduced.cost || oracle.extent == Extent::AtLeast && oracle.cost < reduced.cost;
            assert!(is_right, "seed {seed}, {allowed:?}:\n{}\nbut not\n{}", oracle.scenario, reduced.scenario);
        }
        if oracle.extent == Extent::Exact {
            assert_eq!(reduced.extent, Extent::Exact, "seed {seed}, {allowed:?}:\n{}", reduced.scenario);
            compared += 1;
        }
    }
    assert!(compared > 60, "{compared}");
}

fn engine(seed: u64) -> Engine {
    if seed.is_multiple_of(3) { Engine::Listings } else { Engine::Fastest }
}

#[test]
fn steps_agree_with_every_run_in_waves() {
    let (all, mut compared) = ([stacks(), interpreted()].concat(), 0);
    for seed in seeds(150) {
        let mut walk = Walk::among(&all, seed, &[2, 2, 3]);
        (0..walk.below(3) * walk.below(8)).for_each(|_| walk.take_what_is_due());
        let allowed = Faults::new(walk.pick(&[0, 1, 1, 2]), walk.pick(&[0, 0, 1]), 0, 0);
        let challenge = Challenge::new(&walk.moment, Vec::new(), allowed, &[]);
        let mut brute =
            Brute { challenge: &challenge, worst: Counter::Steps.at(&walk.moment), left: 2500, seen: HashSet::new() };
        brute.wave(&(walk.moment.clone(), challenge.tally(&[])), 0);
        let found =
            ask_with(Options { engine: engine(seed), ..within(3_000_000) }, &walk.text, Measure::Steps, allowed);
        if found.extent == Extent::Exact {
            let is_right = brute.worst == found.cost || brute.left == 0 && brute.worst < found.cost;
            assert!(is_right, "seed {seed}, {allowed:?}: {}, but\n{}", brute.worst, found.scenario);
            compared += usize::from(brute.left > 0);
        }
    }
    assert!(compared > 50, "{compared}");
}

type Point = (Moment, Tally);

/// Every run in waves, straight from the definition in the docs.
struct Brute<'a> {
    challenge: &'a Challenge,
    worst: u32,
    /// The steps that it may still try.
    left: usize,
    seen: HashSet<u64>,
}

impl Brute<'_> {
    fn take(&mut self, (moment, tally): &Point, action: &Action) -> Option<Point> {
        // It gives up on a run that may be endless, before the stack is full.
        if moment.world.steps >= 45 {
            self.left = 0;
        }
        self.left = self.left.checked_sub(1)?;
        self.challenge.permits(tally, &moment.world, action).then_some(())?;
        let (mut moment, mut tally) = (moment.clone(), *tally);
        tally.note(&moment.apply(action).ok()?);
        let kept = [Assumption::CleanCrash, Assumption::Majority, Assumption::CoordinatorUp];
        let breaks = |it: &Assumption| Assumption::of(moment.setup()).contains(it) && moment.breach(*it).is_some();
        (!kept.iter().any(breaks)).then_some((moment, tally))
    }

    /// Begins a wave, in which the processes from this index on may yet crash.
    fn wave(&mut self, point: &Point, first: usize) {
        let world = &point.0.world;
        if world.setup.view() == View::Decision && world.up().iter().all(|p| point.0.judge.decision(p).is_some()) {
            return;
        }
        for p in world.up().iter().filter(|p| p.index() >= first) {
            if let Some(next) = self.take(point, &Action::Crash(p)) {
                self.wave(&next, p.index() + 1);
            }
        }
        // One in which nothing happens is no wave.
        self.turn(point, 0, world.costs.messages, world.steps - usize::from(first > 0));
    }

    /// The messages below `boundary` belong to this wave, which began after `began` steps.
    fn turn(&mut self, point: &Point, index: usize, boundary: u32, began: usize) {
        let world = &point.0.world;
        self.worst = self.worst.max(Counter::Steps.at(&point.0));
        if index == world.hosts.len() {
            return if world.steps > began {
                self.wave(point, 0)
            };
        }
        let copies: Vec<_> = world.network.all().iter().map(|it| (it.id, it.link, &it.message, it.depth)).collect();
        let hosts: Vec<_> = world.hosts.iter().map(|it| (&it.node, it.depth)).collect();
        let dropped: Vec<Vec<_>> =
            world.setup.everyone().iter().map(|p| point.0.monitor.dropped(p).collect()).collect();
        let all = (copies, hosts, dropped, point.1.spent, world.steps, index, boundary, began, point.0.steps_to_decide);
        if !self.seen.insert(std::hash::BuildHasher::hash_one(
            &std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(),
            all,
        )) {
            return;
        }
        let p = ProcessId::at(index);
        let inbox: Vec<_> = world.network.all().into_iter().filter(|it| it.link.to == p && it.id < boundary).collect();
        let peers = if world.is_up(p) { world.setup.everyone().without(p) } else { ProcessSet::EMPTY };
        let unsuspected = peers.minus(world.host(p).suspected);
        if inbox.is_empty() && unsuspected.is_subset(world.up()) {
            self.turn(point, index + 1, boundary, began);
        }
        let actions =
            (inbox.iter().flat_map(|it| [Action::Deliver, Action::Drop].map(|act| act(it.link, Which::Id(it.id)))))
                .chain(unsuspected.iter().map(|target| Action::Suspect { observer: p, target, auto: false }))
                .chain(world.ready_requests().filter(|action| action.actor() == Some(p)));
        for action in actions {
            if let Some(next) = self.take(point, &action) {
                self.turn(&next, index, boundary, began);
            }
        }
    }
}
