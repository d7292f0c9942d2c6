//! The questions about the rest of the library: what breaks each algorithm, and each of its promises within its
//! assumptions. The benchmark asks them too.

use roundtable::check::{Assumption, Property};
use roundtable::protocol::engine_for;
use roundtable::scenario::{Command, Expectation, Faults, Scene};
use roundtable::search::Question;
use roundtable::sim::{Action, Algorithm, Setting, Setup};

/// An algorithm, a property that it does not keep, and what that takes.
pub const BREAKS: &[(&str, &str, &str)] = &[
    ("best-effort-broadcast", "agreement", "allow crashes 1"),
    ("lazy-reliable-broadcast", "agreement", "allow crashes 1; lift completeness"),
    ("eager-reliable-broadcast", "uniform-agreement", "allow crashes 1"),
    ("eager-reliable-broadcast", "fifo-order", ""),
    ("all-ack-uniform-broadcast", "uniform-agreement", "allow crashes 1; allow false-suspicions 2"),
    ("majority-ack-uniform-broadcast", "validity", "allow crashes 2"),
    ("fifo-broadcast", "causal-order", ""),
    ("no-waiting-causal-broadcast", "total-order", ""),
    ("waiting-causal-broadcast", "total-order", ""),
    ("read-one-write-all", "atomicity", ""),
    ("read-one-write-all", "regularity", "allow false-suspicions 1"),
    ("majority-voting", "atomicity", ""),
    ("read-impose-write-all", "atomicity", "allow false-suspicions 2"),
    ("read-impose-write-majority", "termination", "allow crashes 2"),
    ("read-impose-write-consult-majority", "termination", "allow crashes 2"),
    ("rotating-coordinator", "termination", "allow crashes 2"),
    ("paxos", "termination", "allow crashes 2"),
    ("terminating-reliable-broadcast", "validity", "allow false-suspicions 1"),
    ("two-phase-commit", "termination", "allow crashes 1"),
    ("non-blocking-atomic-commit", "abort-validity", "allow false-suspicions 1"),
    ("group-membership", "view-accuracy", "allow false-suspicions 1"),
];

pub fn setup(name: &str) -> Setup {
    Setup::new(Algorithm::from_key(name).unwrap_or_else(|| panic!("the library has no {name}")), 3)
}

/// Every algorithm of the library that is not compiled, among three processes.
pub fn interpreted() -> Vec<Setup> {
    let alone = Algorithm::all().into_iter().filter(|algorithm| algorithm.consensus.is_none());
    alone.map(|algorithm| Setup::new(algorithm, 3)).filter(|setup| engine_for(&setup.stack).is_none()).collect()
}

/// A scenario with the interface's first requests.
pub fn opening(setup: &Setup) -> String {
    let (interface, mut scene, mut text) = (setup.interface(), Scene::new(setup.clone()), String::new());
    let first =
        interface.first_requests(setup.processes).into_iter().map(|(p, it)| Command::Act(Action::Request(p, it)));
    let later =
        interface.later_requests(setup.processes).into_iter().map(|(p, it)| Command::Set(Setting::Later(p, it)));
    scene.lines.extend(first.chain(later).map(Into::into));
    scene.write_to(&mut text);
    text
}

pub fn breaking(setup: &Setup, property: &str, terms: &str) -> Question {
    Question::parse(&format!("goal {property} violated\n{}", terms.replace(';', "\n")), setup)
        .expect("it is a question")
}

/// With a crash, a recovery if it is logged, and a false suspicion if its detector may err.
pub fn promises(setup: &Setup) -> Vec<(Property, Question)> {
    let assumes = |assumption| Assumption::of(setup).contains(&assumption);
    let may_err = (assumes(Assumption::Completeness) || setup.has_leader()) && !assumes(Assumption::Accuracy);
    let allowed = Faults::new(1, may_err.into(), 0, setup.is_logged().into());
    let question = |&property: &Property| {
        let mut question = Question::breaking(property, allowed);
        let by_goal = [Assumption::StableLeader, Assumption::CoordinatorUp];
        let kept = property.rests_on(setup).into_iter().filter(|assumption| by_goal.contains(assumption));
        question.goals.extend(kept.map(|assumption| Expectation::Assumption { assumption, kept: true }));
        (property, question)
    };
    Property::of(setup).iter().filter(|property| property.is_promised(setup)).map(question).collect()
}
