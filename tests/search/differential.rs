//! The reduced search against two independent witnesses: the unreduced search, and runs made at random.

use std::collections::HashSet;

use roundtable::check::{Assumption, Property, Status};
use roundtable::interface::{ABORT, FAILED, GroupView, View};
use roundtable::model::{ProcessId, ProcessSet, Value};
use roundtable::scenario::{Challenge, Expectation, Fault, Faults, Playback};
use roundtable::search::{Budget, Engine, Method, Options, Question, Verdict};
use roundtable::sim::{Action, Detection, Link, Setting, Setup};
use strum::VariantArray;

use crate::random::{Walk, seeds, stacks};
use crate::table::{interpreted, setup};
use crate::{ask_by, ask_on, ask_with, load, solves, steps_after};

#[test]
fn reduced_and_unreduced_agree_from_random_starting_points() {
    compare_from_random_starting_points(&stacks(), 1800, 100);
}

#[test]
fn reduced_and_unreduced_agree_on_every_family() {
    compare_from_random_starting_points(&interpreted(), 700, 85);
}

/// At least `percent` of the pairs of a stack and a property must get compared.
fn compare_from_random_starting_points(stacks: &[Setup], usual: u64, percent: usize) {
    let (mut compared, mut verdicts, mut unfinished) = (HashSet::new(), Vec::new(), 0);
    for seed in seeds(usual) {
        let mut walk = Walk::among(stacks, seed, &[2, 2, 3, 3]);
        let processes = walk.moment.world.hosts.len();
        walk.set_out(if processes == 2 { 8 } else { 30 });
        let setup = &walk.moment.setup().clone();
        let properties = Property::of(setup);
        let property = properties[seed as usize / stacks.len() % properties.len()];
        let mut question = Question { lifted: walk.lifted(), ..Question::breaking(property, walk.faults()) };
        let is_about_outcomes = walk.one_in(3);
        if is_about_outcomes {
            question.goals.retain(|_| property.is_liveness(setup));
            question.goals.extend(guess_outcomes(&mut walk));
        }

        let oracle = ask_by(Method::Unreduced, 1_500_000, &walk.text, &question).verdict;
        if oracle != Verdict::Unknown {
            let reduced = ask_on(engine(&mut walk), Method::Reduced, 100_000_000, &walk.text, &question).verdict;
            // The oracle can stumble on a violation in a space that is too large for either.
            if (reduced, oracle) == (Verdict::Unknown, Verdict::Violated) {
                unfinished += 1;
                continue;
            }
            assert_eq!(reduced, oracle, "seed {seed}:\n{}{}", walk.text, question.lines());
            compared.extend((!is_about_outcomes).then_some((setup.algorithm().unwrap().key(), property)));
            verdicts.push(oracle);
        }
    }
    let violated = verdicts.iter().filter(|&&verdict| verdict == Verdict::Violated).count();
    println!("{} compared, {violated} violated, {unfinished} unfinished", verdicts.len());
    assert!(violated * 10 > verdicts.len() && violated * 2 < verdicts.len() && unfinished * 100 < violated);
    assert!(
        compared.len() * 100 >= stacks.iter().flat_map(Property::of).count() * percent,
        "{} compared",
        compared.len()
    );
}

fn engine(walk: &mut Walk) -> Engine {
    walk.pick(&[Engine::Fastest, Engine::Listings])
}

/// Outcomes for most of the processes, which may be easy, rare or impossible.
pub fn guess_outcomes(walk: &mut Walk) -> Vec<Expectation> {
    let (setup, world) = (walk.moment.setup().clone(), walk.moment.world.clone());
    let made = load(&walk.text).last().steps().iter().map(|step| step.action.clone()).collect::<Vec<_>>();
    let value = |action| if let Action::Request(_, request) = action { Some(request.value) } else { None };
    let queued = setup.everyone().iter().flat_map(|p| world.later().at(p)).map(|request| request.value.clone());
    let mut values: Vec<Value> = made.into_iter().filter_map(value).chain(queued).collect();
    values.extend(Property::of(&setup).contains(&Property::AbortValidity).then(|| Value::word(ABORT)));
    if values.is_empty() || setup.interface().is_eased_by_a_crash(Property::Validity) {
        values.push(Value::word(FAILED));
    }
    let left_out = walk.one_in(2).then(|| walk.process());
    let guess = |p| match (setup.view(), walk.pick(&values), walk.pick(&values)) {
        (View::Log, Value::Word(one), Value::Word(other)) => {
            let length = walk.below(if one == other { 2 } else { 3 });
            Expectation::Log(p, [one, other][..length].to_vec())
        }
        (View::Operations, one, _) => Expectation::Reads(p, vec![one; walk.below(2)]),
        (View::Membership, ..) => {
            let id = walk.below(2) as i64;
            let members = if id == 0 { setup.everyone() } else { setup.everyone().without(walk.process()) };
            Expectation::View(p, Some(GroupView { id, members }))
        }
        (_, value, _) => Expectation::Decision(p, Some(value).filter(|_| !walk.one_in(4))),
    };
    setup.everyone().iter().filter(|&p| Some(p) != left_out).map(guess).collect()
}

/// This reaches sizes that the unreduced search cannot: whatever a run has really done, with exactly the
/// faults that it used, the reduced search must be able to do too.
#[test]
fn whatever_a_random_run_reaches_the_reduced_search_reaches() {
    let met = follow_random_runs(&stacks(), 1200, false);
    for assumption in [Assumption::CleanCrash, Assumption::TimelyLinks, Assumption::Accuracy, Assumption::Majority] {
        for at_the_start in [true, false] {
            assert!(met.contains(&(assumption, at_the_start)), "no run broke {assumption:?} ({at_the_start})");
        }
    }
}

/// It is told to go no further than the run's own rounds.
#[test]
fn whatever_a_random_run_of_any_family_reaches_the_reduced_search_reaches() {
    follow_random_runs(&[interpreted(), vec![setup("total-order/paxos")]].concat(), 500, true);
}

/// Returns the assumptions that runs broke freely, each with whether that was before the start.
fn follow_random_runs(stacks: &[Setup], usual: u64, is_bounded: bool) -> HashSet<(Assumption, bool)> {
    let (mut asked, mut found, mut met) = (0, 0, HashSet::new());
    for seed in seeds(usual) {
        let mut walk = Walk::among(stacks, seed, &[2, 3, 3, 3, 4]);
        let most = walk.pick(&[0, 10, 30]);
        walk.set_out(most);
        let (text, start) = (walk.text.clone(), walk.moment.clone());
        let rests_on = Assumption::of(start.setup());
        let Some(question) = reach(&mut walk) else { continue };
        for &assumption in Assumption::VARIANTS.iter().filter(|a| !rests_on.contains(a) && !question.lifted.contains(a))
        {
            met.extend(walk.moment.breach(assumption).map(|_| (assumption, start.breach(assumption).is_some())));
        }
        let (budget, rounds) = (Budget { work: 10_000_000, ..Budget::default() }, is_bounded.then_some(walk.furthest));
        let answer = ask_with(
            Options { budget, rounds, method: Method::Reduced, engine: engine(&mut walk), is_a_retry: false },
            &text,
            &question,
        );
        let report = || format!("seed {seed}:\n{text}{}{}", question.lines(), &walk.text[text.len()..]);
        assert_ne!(answer.verdict, Verdict::Holds, "{}", report());
        asked += 1;
        found += usize::from(answer.verdict == Verdict::Violated);

        let shows_a_safeguard = answer.summary.contains("does no such harm");
        for (index, line) in answer.scenario.iter().flat_map(|story| steps_after(&text, story)) {
            let lines = answer.scenario.iter().flat_map(|story| story.lines()).enumerate();
            let shorter: String =
                lines.filter(|&(other, _)| other != index).map(|(_, line)| format!("{line}\n")).collect();
            let is_opening = line == "heal" || line.starts_with("release");
            assert!(
                is_opening
                    || !solves(&text, &question, &shorter)
                    || (shows_a_safeguard && fails_alike(&question, &shorter)),
                "`{line}` is needless in {answer:?}; {}",
                report()
            );
        }
    }
    println!("{asked} asked, {found} found");
    assert!(asked * 2 > seeds(usual).count() && found * 10 > asked * 9);
    met
}

/// Goes on at random, and returns a question to which that is an answer, unless it has broken a rule.
pub fn reach(walk: &mut Walk) -> Option<Question> {
    let (text, start, lifted) = (walk.text.clone(), walk.moment.clone(), walk.lifted());
    // The run breaks freely what its stack does not rest on, and the question does not mention that.
    let rests_on = Assumption::of(start.setup());
    let is_free = |a: &Assumption| lifted.contains(a) || !rests_on.contains(a) || start.breach(*a).is_some();
    continue_fairly(walk, &Assumption::LIFTABLE.iter().copied().filter(is_free).collect::<Vec<_>>());
    let attempt = Playback::load(&walk.text).ok()?;
    let allowed =
        Challenge::new(&start, Vec::new(), Faults::default(), &[]).spent(attempt.last(), walk.moment.world.steps);
    let question = Question { goals: describe(walk), allowed, lifted };
    let is_legible = Question::parse(&question.lines(), start.setup()).is_ok_and(|read| read == question);
    (is_legible && solves(&text, &question, &walk.text)).then_some(question)
}

/// Whether every violation that is asked for stays when the safeguards are put back.
fn fails_alike(question: &Question, story: &str) -> bool {
    let playback = load(story);
    let setup = &playback.last().scene().setup;
    let guarded = playback.last().under(Setup::new(setup.algorithm().unwrap(), setup.processes));
    let mut violations =
        question.goals.iter().filter(|goal| matches!(goal, Expectation::Property(_, Status::Violated)));
    violations.all(|goal| goal.is_met(&guarded))
}

/// Goes on as a challenge allows, or nearly: the caller checks.
fn continue_fairly(walk: &mut Walk, lifted: &[Assumption]) {
    let everyone = walk.moment.world.setup.everyone();
    walk.act(&Action::Heal);
    everyone.iter().for_each(|p| walk.act(&Action::Release(p)));
    let (is_whimsical, eagerness) = (walk.one_in(4), walk.pick(&[2, 8, 30]));
    let (mut left, slow, pace) = (walk.faults(), walk.process(), walk.pick(&[2, 4, 12]));
    for _ in 0..walk.pick(&[10, 40, 400, 400]) {
        walk.ask_now(eagerness);
        let (p, q) = (walk.process(), if walk.one_in(2) { slow } else { walk.process() });
        let (world, suspect) = (&walk.moment.world, Action::Suspect { observer: p, target: q, auto: false });
        let is_drained = world.network.count(Link { from: q, to: p }) == 0 || lifted.contains(&Assumption::TimelyLinks);
        let faults = [
            (Fault::Crashes, Action::Crash(q), world.is_up(q)),
            (Fault::FalseSuspicions, suspect.clone(), world.is_up(q) && p != q),
            (
                Fault::Restores,
                Action::Restore { observer: p, target: q, auto: false },
                world.host(p).suspected.contains(q),
            ),
            (Fault::Recoveries, Action::Recover(q), !world.is_up(q)),
        ];
        let may_notice = !world.is_up(q) && is_drained && !world.host(p).suspected.contains(q);
        let (fault, action, is_possible) = walk.pick(&faults);
        if is_possible && left[fault] > 0 && walk.one_in(pace) {
            left[fault] -= 1;
            walk.act(&action);
        } else if is_whimsical && walk.one_in(8) {
            do_what_no_search_does(walk, p, q);
        } else if may_notice && walk.one_in(2) {
            walk.act(&suspect);
        } else if let Some((link, which)) = walk.some_message().filter(|(link, _)| link.from != slow || walk.one_in(4))
        {
            let lose = !walk.moment.world.is_up(link.from) && walk.one_in(2);
            let (deliver, drop) = (Action::Deliver(link, which), Action::Drop(link, which));
            let [first, second] = if lose { [drop, deliver] } else { [deliver, drop] };
            let mut trial = walk.moment.clone();
            _ = trial.apply(&first);
            let is_clean = lifted.contains(&Assumption::CleanCrash)
                || trial.breach(Assumption::CleanCrash).is_some()
                    == walk.moment.breach(Assumption::CleanCrash).is_some();
            let must_deliver = walk.moment.world.is_up(link.from);
            walk.act(if is_clean || must_deliver { &first } else { &second });
        } else {
            walk.resend();
        }
    }
    walk.set(Setting::Detection(Detection::Manual));
    if walk.moment.breach(Assumption::Completeness).is_some() && walk.one_in(2) {
        walk.set(Setting::Detection(Detection::Auto));
    }
}

/// A challenge allows these too, so they must be of no help.
fn do_what_no_search_does(walk: &mut Walk, p: ProcessId, q: ProcessId) {
    let is_suspected = walk.moment.world.host(p).suspected.contains(q);
    match walk.below(8) {
        0 if is_suspected => walk.act(&Action::Suspect { observer: p, target: q, auto: true }),
        0 => walk.act(&Action::Restore { observer: p, target: q, auto: false }),
        1 => walk.act(&Action::Partition(vec![ProcessSet::EMPTY.with(p)])),
        2 => walk.act(&Action::Slow(p)),
        3 if walk.one_in(4) => walk.set(Setting::Interrupt(p, 99)),
        4 => walk.set(Setting::Detection(Detection::Manual)),
        5 => walk.take_what_is_due(),
        _ => walk.act(&Action::Heal),
    }
}

/// Some claims that are true now, of one kind or another, so that each of the search's scopes gets its turn.
fn describe(walk: &mut Walk) -> Vec<Expectation> {
    let setup = &walk.moment.setup().clone();
    let outcome = |p: ProcessId| match setup.view() {
        View::Decision => Expectation::Decision(p, None),
        View::Log => Expectation::Log(p, Vec::new()),
        View::Operations => Expectation::Reads(p, Vec::new()),
        View::Membership => Expectation::View(p, None),
    };
    let of_the_correct = |property: &Property| match property {
        Property::Agreement | Property::Termination | Property::TotalOrder | Property::ViewCompleteness => true,
        _ => *property == Property::Validity && setup.view() == View::Log,
    };
    let kind = walk.below(5);
    // A judge forgets most when it is asked about few properties and no outcome.
    let is_asked = |property: &&Property| match kind {
        0 => of_the_correct(property),
        1 => walk.moment.status(**property) == Status::Violated || walk.one_in(4),
        _ => true,
    };
    let properties = Property::of(setup).iter().filter(is_asked);
    let mut claims: Vec<_> = properties.map(|&property| Expectation::Property(property, Status::Holds)).collect();
    claims.extend(walk.moment.world.setup.everyone().iter().map(outcome).filter(|_| kind > 1));
    claims.extend((walk.one_in(6) && setup.has_rounds()).then_some(Expectation::Reaches(u32::MAX)));
    for &assumption in Assumption::VARIANTS {
        let odds = if walk.moment.breach(assumption).is_none() { 5 } else { 20 };
        let is_claimed = walk.one_in(odds);
        claims.extend(is_claimed.then_some(Expectation::Assumption { assumption, kept: true }));
    }
    let mut goals: Vec<_> = claims.iter().map(|claim| claim.actual(&walk.moment)).collect();
    goals.retain(|goal| !matches!(goal, Expectation::Property(_, Status::Pending)));
    goals
}
