//! Seeded random runs, written as the scenario lines that a user could have typed.
//!
//! Each run uses only some kinds of fault. With all of them at once nearly every assumption would be
//! broken at the start, and any violation would have an excuse.

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use roundtable::interface::{PROPOSE, Request, VOTE, View};
use roundtable::model::{ProcessId, ProcessSet, Value};
use roundtable::scenario::Command;
use roundtable::sim::{Action, Setup, World};

use crate::driver::{Driver, has_logs};

/// This many cases, or a multiple of it under `SOAK`.
pub fn cases(count: u32) -> u32 {
    count * std::env::var("SOAK").map_or(1, |factor| factor.parse().expect("SOAK is a whole number"))
}

/// Each set-up with each of this many seeds.
pub fn seeded(setups: impl Iterator<Item = Setup>, count: u32) -> impl Iterator<Item = (Setup, u32)> {
    setups.flat_map(move |setup| (0..cases(count)).map(move |seed| (setup.clone(), seed)))
}

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u32) -> Self {
        Self(Pcg32::seed_from_u64(seed.into()))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices: Vec<T> = choices.into_iter().collect();
        (!choices.is_empty()).then(|| choices.swap_remove(self.below(choices.len())))
    }

    fn member(&mut self, set: ProcessSet) -> Option<ProcessId> {
        self.pick(set.iter())
    }

    /// Mostly one of the first, since those are the leaders.
    fn victim(&mut self, set: ProcessSet) -> Option<ProcessId> {
        if self.one_in(2) { set.first() } else { self.member(set) }
    }
}

/// Some lines, or `None` if this kind of move cannot happen now.
type Move = fn(&mut Dice, &World) -> Option<String>;

const PROGRESS: &[Move] = &[
    |dice, world| on_message("deliver", dice, world, |from, to| world.host(from).side.contains(to)),
    |dice, world| {
        on_message("deliver", dice, world, |from, to| !world.host(from).slow && world.host(from).side.contains(to))
    },
    |dice, _| dice.pick(["step", "step 3", "wave", "wave 2", "run 7", "run 20"]).map(String::from),
];

const FAULTS: &[Move] = &[
    |dice, world| Some(format!("crash {}", dice.victim(world.up())?)),
    |dice, world| Some(format!("interrupt {} after {}", dice.victim(world.up())?, dice.below(5))),
    clean_crash,
    |dice, world| {
        let victim = dice.victim(world.up())?;
        Some(format!("crash {victim}; suspect {} {victim}", dice.member(world.up().without(victim))?))
    },
    |dice, world| Some(format!("recover {}", dice.member(down(world))?)),
    |dice, world| Some(format!("crash {0}; recover {0}", dice.victim(world.up())?)),
    |dice, world| Some(format!("interrupt {0} after {1}; recover {0}", dice.member(down(world))?, dice.below(6))),
    |dice, world| Some(format!("wipe {}", dice.member(down(world))?)),
    |dice, world| on_message("drop", dice, world, |_, _| true),
    |dice, world| on_message("drop", dice, world, |from, _| !world.is_up(from)),
    |dice, world| {
        let copy = dice.pick(world.stubborn.dropped())?;
        Some(format!("resend {} {}", copy.link.from, copy.link.to))
    },
    |dice, world| Some(format!("suspect {} {}", dice.member(world.up())?, dice.member(down(world))?)),
    |dice, world| {
        let observer = dice.member(world.up())?;
        Some(format!("suspect {observer} {}", dice.victim(world.setup.everyone().without(observer))?))
    },
    |dice, world| {
        let observer = dice.member(world.up())?;
        Some(format!("restore {observer} {}", dice.member(world.host(observer).suspected)?))
    },
    |dice, world| Some(format!("{} {}", dice.pick(["slow", "release"])?, dice.victim(world.setup.everyone())?)),
    |dice, world| {
        let (one, other) = (dice.victim(world.setup.everyone())?, dice.member(world.setup.everyone())?);
        Some(if one == other { format!("partition {one}") } else { format!("partition {one} {other}") })
    },
    |_, _| Some("heal".into()),
    |dice, _| dice.pick(["detection manual", "detection auto"]).map(String::from),
    |dice, _| Some(if dice.one_in(4) { "order oldest".into() } else { format!("order random {}", dice.below(100)) }),
];

fn down(world: &World) -> ProcessSet {
    world.setup.everyone().minus(world.up())
}

fn on_message(
    verb: &str,
    dice: &mut Dice,
    world: &World,
    fits: impl Fn(ProcessId, ProcessId) -> bool,
) -> Option<String> {
    let link = dice.pick(world.network.busy_links().filter(|link| fits(link.from, link.to)))?;
    Some(format!("{verb} {} {} {}", link.from, link.to, 1 + dice.below(world.network.count(link))))
}

/// A crash that loses all that is in flight from the victim to some of its peers.
fn clean_crash(dice: &mut Dice, world: &World) -> Option<String> {
    let victim = dice.victim(world.up())?;
    let mut lines = format!("crash {victim}");
    for link in world.network.busy_links().filter(|link| link.from == victim && !dice.one_in(3)) {
        lines += &format!("; drop {victim} {}", link.to).repeat(world.network.count(link));
    }
    Some(lines)
}

/// Any request that this process could be given, if the family has one for it.
fn request_at(at: ProcessId, dice: &mut Dice, setup: &Setup) -> Option<String> {
    let verb = *setup.interface().verbs().first()?;
    let may_ask = setup.interface().refuses(at, &Request { verb, value: Value::Nil }).is_none();
    Some(match verb.keyword {
        "write" if may_ask && dice.one_in(2) => format!("write {at} {}", dice.below(5)),
        "write" => format!("read {at}"),
        _ if !may_ask => return None,
        "broadcast" if has_logs(setup) && dice.one_in(8) => format!("read {at} from {}", 1 + dice.below(3)),
        "broadcast" => format!("broadcast {at} {}", dice.pick(["a", "b", "c", "\"d #e\""])?),
        _ if verb == VOTE => format!("propose {at} {}", if dice.one_in(8) { "abort" } else { "commit" }),
        _ => format!("propose {at} {}", dice.below(9)),
    })
}

fn request(dice: &mut Dice, world: &World) -> Option<String> {
    let at = dice.member(world.up()).filter(|&at| !world.host(at).node.is_busy)?;
    request_at(at, dice, &world.setup)
}

/// Makes a request that is queued, or queues another, or makes one at once.
fn request_or_queue(dice: &mut Dice, world: &World) -> Option<String> {
    match dice.pick(world.ready_requests()) {
        Some(action) if !dice.one_in(3) => Some(Command::Act(action).to_string()),
        _ if dice.one_in(3) => request(dice, world),
        _ => {
            let request = request_at(dice.member(world.up())?, dice, &world.setup)?;
            Some(format!("later {request}")).filter(|_| !request.contains(" from "))
        }
    }
}

/// The line with which a process joins in at the start, if its family needs one.
fn opening(p: ProcessId, dice: &mut Dice, setup: &Setup) -> Option<String> {
    match setup.view() {
        View::Log => None,
        _ if dice.one_in(8) => None,
        _ if setup.interface().verbs() == [PROPOSE] => Some(format!("propose {p} {}", 10 - p.rank())),
        _ => request_at(p, dice, setup),
    }
}

pub fn setup(stack: &Setup, seed: u32) -> Setup {
    stack.with_processes([3, 2, 3, 4, 3, 5, 4][seed as usize % 7])
}

/// Requests and faults, and then a calm in which nothing is held and whatever is due may happen.
pub fn run(setup: Setup, seed: u32) -> Driver {
    run_asking(setup, seed, request, 7)
}

/// The same with more requests, most of which are queued first.
pub fn run_with_later(setup: Setup, seed: u32) -> Driver {
    run_asking(setup, seed, request_or_queue, 4)
}

fn run_asking(setup: Setup, seed: u32, ask: Move, odds_of_asking: usize) -> Driver {
    let (mut dice, mut driver) = (Dice::new(seed), Driver::of(setup.clone()));
    let faults: Vec<Move> = FAULTS.iter().copied().filter(|_| dice.one_in(3)).collect();
    let (odds, mut strikes) = (3 + dice.below(8), dice.one_in(2));
    if dice.one_in(4) {
        driver = driver.then("detection manual");
    }
    for line in setup.everyone().iter().filter_map(|p| opening(p, &mut dice, &setup)) {
        driver = driver.then(&line);
    }
    for _ in 0..10 + dice.below(70) {
        let next = match () {
            () if dice.one_in(odds) => dice.pick(faults.iter().copied()),
            () if dice.one_in(odds_of_asking) => Some(ask),
            () => dice.pick(PROGRESS.iter().copied()),
        };
        if let Some(lines) = next.and_then(|next| next(&mut dice, &driver.end().world)) {
            driver = driver.then(&lines);
        }
        // The worst moment for faults is just after a first decision, before anyone else has heard of it.
        let latest = driver.run().steps().last();
        if strikes && latest.is_some_and(|step| step.decision().is_some() || step.logged().next().is_some()) {
            strikes = false;
            for fault in [clean_crash as Move].into_iter().chain(dice.pick(faults.iter().copied())) {
                if let Some(lines) = fault(&mut dice, &driver.end().world) {
                    driver = driver.then(&lines);
                }
            }
        }
    }
    calm(driver, &mut dice)
}

fn calm(mut driver: Driver, dice: &mut Dice) -> Driver {
    let world = driver.end().world.clone();
    let mut actions = vec![Action::Heal];
    actions.extend(world.setup.everyone().iter().filter(|&p| world.host(p).slow).map(Action::Release));
    if dice.one_in(2) {
        for observer in world.up().iter().filter(|p| world.settings().interrupts[p.index()].is_none()) {
            let suspected = world.host(observer).suspected.iter();
            actions.extend(suspected.map(|target| Action::Restore { observer, target, auto: false }));
        }
    }
    if world.setup.is_logged() && dice.one_in(2) {
        actions.extend(down(&world).iter().map(Action::Recover));
    }
    for action in actions {
        driver = driver.then(&Command::Act(action).to_string());
    }
    driver.then(match (always_goes_quiet(&world.setup), world.setup.has_leader()) {
        (true, _) => "run",
        (false, true) => "run 400",
        (false, false) => "round; run 1000",
    })
}

/// Lasting false suspicions can keep flooding going for ever, and Paxos too, but not Algorithm 5.5's epochs.
pub fn always_goes_quiet(setup: &Setup) -> bool {
    setup.stack.layers.iter().any(|layer| layer.listing.implements.name.as_ref() == "EpochChange")
}
