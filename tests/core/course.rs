//! The broadcasts, registers, further consensus algorithms and variants of consensus, alone and over other layers.
//!
//! Each keeps the promise of the tool in random runs, and those runs must also come to what it is known for.

use roundtable::check::Assumption;
use roundtable::listing::library;
use roundtable::search::Question;
use roundtable::sim::Setup;

use crate::driver::{Driver, setups};
use crate::promise::audit_runs;
use crate::random::{self, cases};

/// Each algorithm, its first question, and what some random run must come to.
const LIBRARY: &[(&str, &str, &str)] = &[
    ("best-effort-broadcast", "agreement, crashes 1", "agreement violated"),
    ("lazy-reliable-broadcast", "agreement, crashes 1, completeness", "agreement violated, completeness suspect"),
    ("eager-reliable-broadcast", "uniform-agreement, crashes 1", "uniform-agreement violated, fifo-order violated"),
    ("all-ack-uniform-broadcast", "uniform-agreement, crashes 1, false-suspicions 2", "completeness blamed"),
    ("majority-ack-uniform-broadcast", "validity, crashes 2", "validity violated, majority blamed"),
    ("logged-reliable-broadcast", "uniform-agreement, crashes 1", "majority blamed, stable-storage blamed"),
    ("fifo-broadcast", "causal-order", "causal-order violated"),
    ("no-waiting-causal-broadcast", "total-order", "total-order violated"),
    ("waiting-causal-broadcast", "total-order", "total-order violated"),
    ("read-one-write-all", "atomicity", "atomicity violated, regularity violated"),
    ("majority-voting", "atomicity", "atomicity violated, majority blamed"),
    ("read-impose-write-all", "atomicity, false-suspicions 1", "atomicity violated, completeness blamed"),
    ("read-impose-write-majority", "termination, crashes 2", "termination violated, majority blamed"),
    ("read-impose-write-consult-majority", "termination, crashes 2", "termination violated, majority blamed"),
    ("rotating-coordinator", "termination, crashes 2", "termination violated, majority blamed"),
    ("paxos", "termination, crashes 2", "majority blamed, stable-leader blamed"),
    ("terminating-reliable-broadcast", "validity, false-suspicions 1", "validity violated, accuracy blamed"),
    ("two-phase-commit", "termination, crashes 1", "termination violated, coordinator-up blamed"),
    ("non-blocking-atomic-commit", "abort-validity, false-suspicions 1", "abort-validity violated, accuracy blamed"),
    ("group-membership", "view-accuracy, false-suspicions 1", "view-accuracy violated, accuracy blamed"),
];

/// Every module that can lie beneath another does so in one of these.
const SWAPPED: &[&str] = &[
    "algorithm total-order; consensus paxos",
    "algorithm total-order; consensus rotating-coordinator",
    "algorithm total-order; using ReliableBroadcast waiting-causal-broadcast",
    "algorithm uniform-total-order",
    "algorithm uniform-total-order; using UniformConsensus paxos; using UniformReliableBroadcast 3.5",
    "algorithm logged-total-order; using LoggedUniformConsensus paxos",
    "algorithm fifo-broadcast; using ReliableBroadcast total-order",
    "algorithm no-waiting-causal-broadcast; using ReliableBroadcast majority-ack-uniform-broadcast",
    "algorithm waiting-causal-broadcast; using ReliableBroadcast all-ack-uniform-broadcast",
    "algorithm hierarchical-uniform; using ReliableBroadcast no-waiting-causal-broadcast",
    "algorithm rotating-coordinator; using ReliableBroadcast lazy-reliable-broadcast",
    "algorithm terminating-reliable-broadcast; using UniformConsensus paxos",
    "algorithm terminating-reliable-broadcast; using UniformConsensus flooding-uniform",
    "algorithm non-blocking-atomic-commit; using UniformConsensus rotating-coordinator",
    "algorithm non-blocking-atomic-commit; using UniformConsensus leader-driven",
    "algorithm non-blocking-atomic-commit; using ReliableBroadcast fifo-broadcast",
    "algorithm group-membership; using UniformConsensus paxos",
    "algorithm group-membership; using UniformConsensus rotating-coordinator",
    "algorithm group-membership; using UniformConsensus leader-driven",
    "algorithm group-membership; using UniformConsensus flooding-uniform",
];

fn setup(lines: &str) -> Setup {
    Driver::new(lines).end().setup().clone()
}

/// The twenty, and then the swapped stacks.
pub fn course() -> impl Iterator<Item = Setup> {
    let alone = LIBRARY.iter().map(|(name, ..)| format!("algorithm {name}"));
    alone.chain(SWAPPED.iter().map(|&lines| lines.into())).map(|lines| setup(&lines))
}

/// Gives what should have happened in some run, and did in none.
fn holds_in_random_runs(lines: &str, runs: u32, known_for: &str) -> Vec<String> {
    let setup = setup(lines);
    let seen = audit_runs(&setup, 0..cases(runs), random::run_with_later);
    let queues = (!setup.interface().verbs().is_empty()).then_some("made a queued request");
    let wanted = known_for.split_terminator(", ").chain(["survived a crash"]).chain(queues);
    wanted.filter(|&it| !seen.contains(it)).map(|it| format!("{lines}: {it}")).collect()
}

#[test]
fn every_algorithm_that_is_not_compiled_is_here() {
    let compiled: Vec<String> = setups().map(|setup| setup.name().into()).collect();
    let others = library::ALL.iter().filter(|it| it.is_algorithm && compiled.iter().all(|name| name != it.name));
    let mut names = [others.map(|it| it.name).collect::<Vec<_>>(), LIBRARY.iter().map(|row| row.0).collect()];
    names.iter_mut().for_each(|names| names.sort());
    assert_eq!(names[0], names[1]);
}

#[test]
fn each_algorithm_keeps_the_promise_of_the_tool() {
    let missed = LIBRARY
        .iter()
        .flat_map(|(name, _, known_for)| holds_in_random_runs(&format!("algorithm {name}"), 200, known_for));
    assert_eq!(missed.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_keeps_it_over_other_layers_and_beneath_them() {
    let missed = SWAPPED.iter().flat_map(|lines| holds_in_random_runs(lines, 100, ""));
    assert_eq!(missed.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_compiled_stacks_keep_it_with_queued_requests() {
    for setup in setups() {
        assert!(audit_runs(&setup, 0..cases(15), random::run_with_later).contains("made a queued request"));
    }
}

#[test]
fn the_first_question_is_where_the_algorithm_gives_way() {
    for (name, question, _) in LIBRARY {
        let lines = Question::natural(&setup(&format!("algorithm {name}"))).lines();
        let brief = ["goal ", " violated", "allow ", "lift "].iter().fold(lines, |text, word| text.replace(word, ""));
        assert_eq!(brief.trim_end().replace('\n', ", "), *question, "{name}");
    }
}

#[test]
fn a_consensus_that_stores_nothing_assumes_no_restart_even_in_a_logged_stack() {
    let forgets = |name| {
        let setup = setup(&format!("algorithm logged-total-order; using LoggedUniformConsensus {name}"));
        Assumption::of(&setup).contains(&Assumption::NoRestart)
    };
    assert_eq!(["paxos", "hierarchical-uniform", "leader-driven"].map(forgets), [true, true, false]);
}

#[test]
fn the_same_text_twice_is_one_entry_and_holds_nothing_up() {
    for (name, ..) in LIBRARY.iter().take(9) {
        let twice = "broadcast p1 a; broadcast p1 a; run; broadcast p1 a; broadcast p2 a; run; broadcast p1 b; run";
        Driver::new(&format!("algorithm {name}; {twice}; expect p3 log a a b; expect validity holds"));
    }
}

#[test]
fn with_crashes_alone_rounds_do_not_run_ahead() {
    for name in ["rotating-coordinator", "paxos"] {
        let start = "processes 5; propose p3 3; propose p4 4; propose p5 5; crash p1; crash p2";
        for (more, outcome) in [("", "holds"), ("; crash p3", "violated")] {
            let driver = Driver::new(&format!("algorithm {name}; {start}{more}; run; expect termination {outcome}"));
            assert!(driver.round(5) <= 4, "{name}");
        }
    }
}
