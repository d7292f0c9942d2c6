//! The promise of the tool, at every step of random runs: each verdict is the one that its definition
//! gives, and whenever a promised property is violated, an assumption that it rests on is broken.

use std::collections::BTreeSet;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use roundtable::check::{Assumption, Judge, Moment, Property, Status};
use roundtable::interface::Ordered;
use roundtable::model::{Entry, ProcessId, Value};
use roundtable::protocol::engine_for;
use roundtable::sim::{Observation, Setup};

use crate::conduct::Conduct;
use crate::driver::{Driver, has_logs, setup, setups};
use crate::invariants::check_promise;
use crate::naive::{Faults, History};
use crate::random::{self, Dice, cases};

/// Checks every step, and notes what the run came to, such as `agreement violated`.
fn audit(driver: &Driver, seen: &mut BTreeSet<String>) {
    let mut moment = driver.run().moment_at(0);
    let algorithm = driver.end().setup();
    // The other families' judges have their own oracles, and `Conduct` knows the layers of the compiled stacks.
    let mut history =
        ["consensus", "broadcast"].contains(&algorithm.interface().name()).then(|| History::new(algorithm));
    let mut conduct = engine_for(&algorithm.stack).map(|_| Conduct::default());
    let mut faults = Faults::new(&moment.world);
    for step in driver.run().steps() {
        let before = moment.clone();
        moment.replay(step);
        faults.observe(&before.world, step, &moment.world);
        let quiet = moment.world.is_quiet();
        if let Some(history) = &mut history {
            step.observations.iter().for_each(|observation| history.observe(step.actor().unwrap(), observation));
            for &property in Property::of(algorithm) {
                assert_eq!(moment.status(property), history.status(property, quiet), "{property:?}");
            }
        }
        for &assumption in Assumption::of(algorithm) {
            faults.check(assumption, moment.breach(assumption), quiet);
        }
        check_promise(&moment);
        conduct.iter_mut().for_each(|conduct| conduct.check(&before, step, &moment));
    }
    assert!(moment.world.is_quiet() || !random::always_goes_quiet(algorithm), "leader-driven runs always go quiet");
    assert_eq!(moment.world.error, None, "every rule of the library can run");

    for verdict in Property::of(algorithm).iter().map(|&property| moment.verdict(property)) {
        seen.insert(format!("{} {}", verdict.property.name(), verdict.status.name()));
        seen.extend(verdict.broken.iter().map(|(assumption, _)| format!("{} suspect", assumption.name())));
        if let Some(blame) = driver.run().blame(&moment, verdict.property).filter(|_| verdict.promised) {
            assert!(!blame.breaches.is_empty() && blame.is_minimal, "{blame:?}");
            let is_broken = |(it, _): &(Assumption, _)| *it == Assumption::CleanCrash || moment.breach(*it).is_some();
            assert!(blame.breaches.iter().all(is_broken), "{blame:?}");
            let rests_on = verdict.property.rests_on(algorithm);
            assert!(blame.breaches.iter().all(|(it, _)| rests_on.contains(it)), "{blame:?}");
            seen.extend(blame.breaches.iter().map(|(assumption, _)| format!("{} blamed", assumption.name())));
        }
    }
    let judge = &moment.judge;
    let has_outcome = |p| {
        let has_read = judge.reads(p).any(|value| *value != Value::Nil);
        judge.decision(p).is_some() || judge.log(p).len() > 2 || has_read || judge.views(p).count() > 1
    };
    if driver.run().steps().iter().any(|step| step.was_queued) {
        seen.insert("made a queued request".into());
    }
    let is_excused = Assumption::of(algorithm).iter().any(|&assumption| moment.breach(assumption).is_some());
    if !is_excused && moment.world.up().iter().any(has_outcome) && driver.run().steps().iter().any(|s| s.crashed()) {
        seen.insert("survived a crash".into());
    }
}

/// Audits a run for each seed, and gives all that they came to.
pub fn audit_runs(algorithm: &Setup, seeds: Range<u32>, run: fn(Setup, u32) -> Driver) -> BTreeSet<String> {
    let mut seen = BTreeSet::new();
    for seed in seeds {
        let driver = run(random::setup(algorithm, seed), seed);
        let outcome = catch_unwind(AssertUnwindSafe(|| audit(&driver, &mut seen)));
        assert!(outcome.is_ok(), "seed {seed}:\n{}", driver.0.text());
    }
    seen
}

fn holds_in_random_runs(algorithm: Setup) {
    let algorithm = &algorithm;
    let seen = audit_runs(algorithm, 0..cases(400), random::run);
    let (split, stall) = if has_logs(algorithm) {
        (if algorithm.has_leader() { "durability" } else { "total-order" }, "validity")
    } else {
        (if algorithm.has_leader() { "integrity" } else { "agreement" }, "termination")
    };
    let outcomes = [format!("{split} violated"), format!("{stall} violated"), "survived a crash".into()];
    let suspects = Assumption::of(algorithm).iter().map(|assumption| format!("{} suspect", assumption.name()));
    for wanted in outcomes.into_iter().chain(suspects) {
        assert!(seen.contains(&wanted), "no run of {} came to `{wanted}`", algorithm.title());
    }
}

#[test]
fn holds_for_fail_stop_consensus() {
    setups().filter(|stack| !has_logs(stack) && !stack.has_leader()).for_each(holds_in_random_runs);
}

#[test]
fn holds_for_leader_driven_consensus() {
    setups().filter(|stack| !has_logs(stack) && stack.has_leader()).for_each(holds_in_random_runs);
}

#[test]
fn holds_for_total_order_over_fail_stop_consensus() {
    setups().filter(|stack| has_logs(stack) && !stack.has_leader()).for_each(holds_in_random_runs);
}

#[test]
fn holds_for_total_order_over_a_leader() {
    setups().filter(|stack| has_logs(stack) && stack.has_leader()).for_each(holds_in_random_runs);
}

/// So these runs would also find such a fault in an algorithm that has all its safeguards.
#[test]
fn random_runs_catch_each_missing_safeguard() {
    let has_no_excuse = |end: &Moment| {
        let mut verdicts = Property::of(end.setup()).iter().map(|&property| end.verdict(property));
        verdicts.any(|verdict| verdict.promised && verdict.status == Status::Violated && verdict.broken.is_empty())
    };
    for (safeguard, algorithm) in [
        ("sorting", "logged-total-order"),
        ("instance-init", "total-order"),
        ("early-decisions", "total-order/leader-driven"),
        ("proposer-check", "total-order/hierarchical"),
        ("reliable-decided", "hierarchical-uniform"),
        ("lock-in", "leader-driven"),
        ("stored-accept", "logged-leader-driven"),
    ] {
        let stack = setup(algorithm).toggled(safeguard).unwrap();
        let setup = |seed| random::setup(&stack, seed);
        assert!((0..50_000).any(|seed| has_no_excuse(random::run(setup(seed), seed).end())), "{safeguard:?}");
    }
}

/// No real algorithm invents a value or repeats an entry, so these histories are forged.
fn forged(dice: &mut Dice, p: ProcessId, judge: &Judge, total_order: bool) -> Observation {
    let (entry, value) = (Entry { from: p, text: ["a", "b"][dice.below(2)].into() }, (dice.below(2) as i64).into());
    match (dice.below(8), total_order) {
        (0, _) => Observation::Crashed,
        (1..4, true) => Observation::Broadcast(entry),
        (1..5, false) => Observation::Proposed(value),
        (_, false) => Observation::Decided(value),
        (_, true) => {
            let next_of_a_peer = judge.log(ProcessId::at(dice.below(3))).get(judge.log(p).len());
            Observation::Logged(next_of_a_peer.cloned().unwrap_or(Ordered { round: 1, entry, is_made_up: false }))
        }
    }
}

#[test]
fn each_checker_fails_exactly_when_its_definition_does() {
    for algorithm in &["logged-leader-driven", "logged-total-order"].map(setup) {
        let mut seen = BTreeSet::new();
        for seed in 0..cases(1_000) {
            let (mut dice, mut judge, mut history) = (Dice::new(seed), Judge::new(algorithm), History::new(algorithm));
            let mut up = algorithm.everyone();
            for _ in 0..25 {
                let p = ProcessId::at(dice.below(3));
                let observation = if up.contains(p) {
                    forged(&mut dice, p, &judge, has_logs(algorithm))
                } else {
                    let log = judge.log(p).iter().take(dice.below(6)).cloned().collect();
                    let decision = judge.decision(p).filter(|_| dice.one_in(2)).cloned();
                    Observation::Restarted { has_proposed: dice.one_in(2), decision, log }
                };
                up = if observation == Observation::Crashed { up.without(p) } else { up.with(p) };
                judge.observe(p, &observation);
                history.observe(p, &observation);
                // An entry that is logged first and broadcast later does not count towards validity, and has no past.
                let is_invented = judge.status(Property::NoCreation, true) == Status::Violated;
                let is_moot =
                    |it| is_invented && matches!(it, Property::Validity | Property::FifoOrder | Property::CausalOrder);
                for &property in Property::of(algorithm).iter().filter(|&&it| !is_moot(it)) {
                    let quiet = dice.one_in(2);
                    let status = judge.status(property, quiet);
                    assert_eq!(status, history.status(property, quiet), "{property:?}, seed {seed}");
                    assert_eq!(judge.witness(property).is_none(), status == Status::Holds, "{property:?}, seed {seed}");
                    seen.insert((property, status.name()));
                }
            }
        }
        for &property in Property::of(algorithm) {
            assert!(seen.contains(&(property, "violated")) && seen.contains(&(property, "holds")), "{property:?}");
        }
    }
}

#[test]
fn the_promises_and_assumptions_are_those_of_the_reference() {
    let row = |algorithm: Setup| {
        let algorithm = &algorithm;
        let unpromised = Property::of(algorithm).iter().filter(|property| !property.is_promised(algorithm));
        let (safety, all) = (Assumption::for_safety(algorithm), Assumption::of(algorithm));
        let names = |assumptions: &[Assumption]| assumptions.iter().map(|it| it.name()).collect::<Vec<_>>().join(" ");
        let unpromised = unpromised.map(|property| property.name()).collect::<Vec<_>>().join(" ");
        [unpromised, names(safety), names(&all[safety.len()..])]
    };
    let (timely, fail_stop) = ("accuracy clean-crash timely-links no-restart", "accuracy no-restart");
    let (detected, led) = ("completeness reliable-links", "majority stable-leader reliable-links");
    let not_uniform = "uniform-total-order durability uniform-agreement fifo-order causal-order";
    let (uniform, logged) = ("durability fifo-order causal-order", "majority stable-leader");
    let rows = [
        ["uniform-agreement", timely, detected],
        ["uniform-agreement", fail_stop, detected],
        ["", timely, detected],
        ["", fail_stop, detected],
        ["", "no-restart", led],
        ["", "stable-storage", logged],
        ["fifo-order causal-order", "stable-storage", logged],
        [not_uniform, timely, detected],
        [not_uniform, fail_stop, detected],
        [uniform, timely, detected],
        [uniform, fail_stop, detected],
        ["durability uniform-agreement fifo-order causal-order", "no-restart", led],
    ];
    assert_eq!(setups().map(row).collect::<Vec<_>>(), rows);
}
