//! Known answers about the broadcasts, registers, Paxos, commit and membership, and about queued requests.

use roundtable::listing::library;
use roundtable::search::Verdict::{self, Holds, Unknown, Violated};
use roundtable::search::{Answer, Bounds, Budget, Method, Options};

use crate::listings::consensus;
use crate::table::{BREAKS, breaking, interpreted, opening, promises, setup};
use crate::{ask, ask_with, question, steps_after};

/// Both exhaustive searches must give the verdict.
#[track_caller]
fn check(text: &str, lines: &str, verdict: Verdict) -> Answer {
    crate::listings::check(&text.replace("; ", "\n"), lines, verdict)
}

fn ask_up_to(rounds: u32, text: &str, lines: &str) -> Answer {
    ask_with(Options { rounds: Some(rounds), ..Options::default() }, text, &question(text, lines))
}

#[test]
fn each_algorithm_breaks_where_it_is_known_to() {
    for &(name, property, terms) in BREAKS {
        let setup = &setup(name);
        let answer = ask(&opening(setup), &breaking(setup, property, terms));
        assert_eq!((answer.verdict, &answer.error), (Violated, &None), "{name}, {property}: {answer:?}");
    }
}

#[test]
fn each_algorithm_keeps_its_promises_within_its_assumptions() {
    let algorithms = interpreted();
    assert!(algorithms.len() >= 20);
    for setup in &algorithms {
        for (property, question) in promises(setup) {
            let duels = setup.has_leader();
            let answer =
                ask_with(Options { rounds: duels.then_some(4), ..Options::default() }, &opening(setup), &question);
            let outcome = (answer.verdict, answer.rounds());
            assert_eq!(outcome, (Holds, duels.then_some(4)), "{}, {property:?}: {answer:?}", setup.name());
        }
    }
}

#[test]
fn a_false_suspicion_costs_lazy_broadcast_only_messages() {
    let lazy = &setup("lazy-reliable-broadcast");
    for (property, _) in promises(lazy) {
        let question = breaking(lazy, property.name(), "allow crashes 1; allow false-suspicions 2");
        assert_eq!(ask(&opening(lazy), &question).verdict, Holds, "{property:?}");
    }
}

#[test]
fn a_queued_request_comes_at_any_moment_but_in_its_turn() {
    let eager = "algorithm eager-reliable-broadcast; processes 2; later broadcast p1 a; later broadcast p1 b\n";
    check(eager, "goal p1 log b a", Holds);
    let story = check(eager, "goal p2 log b", Violated).scenario.unwrap();
    assert!(story.contains("\nbroadcast p1 a\nbroadcast p1 b\ndeliver p1 p2"), "{story}");

    let register = "algorithm read-one-write-all; processes 2; write p1 5; later read p1; later read p2\n";
    check(register, "goal p1 reads nil", Holds);
    check(register, "goal p2 reads nil; goal p1 reads 5", Violated);
}

#[test]
fn a_run_is_quiet_only_once_no_queued_request_can_be_made() {
    let late = "algorithm flooding; processes 2; propose p1 1; later propose p2 2\n";
    let summary = check(late, "goal termination violated", Holds).summary;
    assert!(!summary.contains("has not proposed") && summary.contains("requests that are not queued"), "{summary}");
    check(late, "goal p2 decides 1", Violated);
    // The read waits behind a write that never returns.
    let stuck = "algorithm majority-voting; processes 2; write p1 5; later read p1\n";
    check(stuck, "goal termination violated; allow crashes 1", Violated);
}

#[test]
fn a_crash_cancels_what_is_queued() {
    let text = "algorithm best-effort-broadcast; processes 2; later broadcast p1 a\n";
    let lines = "goal p2 log a; goal p1 log; goal no-restart broken; allow crashes 1; allow recoveries 1";
    check(text, lines, Violated);
    check(&format!("{text}crash p1\n"), "goal p2 log a; allow recoveries 1", Holds);
    check(&format!("{text}interrupt p1 after 1\n"), "goal p2 log a", Violated);
}

#[test]
fn the_compiled_algorithms_take_queued_requests() {
    let text = "algorithm total-order\nbroadcast p1 a\nlater broadcast p2 b\n";
    for (lines, verdict) in [("goal p3 log a b", Violated), ("goal validity violated; allow crashes 1", Holds)] {
        assert_eq!(ask(text, &question(text, lines)).verdict, verdict, "{lines}");
    }
    // Flooding sends its proposal even after it has adopted a decision.
    check(
        "algorithm flooding; processes 2; propose p1 1; later propose p2 2\n",
        "goal p2 decides 2; allow crashes 1",
        Violated,
    );
}

/// Nobody needs to notice the crash, but it has to come first.
#[test]
fn a_crash_can_excuse_what_follows_it() {
    let hasty = |interface: &str, rule: &str, request: &str| {
        format!(
            "listing\nImplements: {interface}.\nUses: BestEffortBroadcast, instance beb.\n{rule}\nend listing\n{request}\n"
        )
    };
    let go =
        "trigger ⟨ beb, Broadcast | [GO] ⟩\nupon event ⟨ beb, Deliver | p, [GO] ⟩ do\n    if self = p2 then trigger";
    let commit = format!("upon event ⟨ x, Propose | v ⟩ do {go} ⟨ x, Decide | ABORT ⟩");
    let terminating = format!("upon event ⟨ x, Broadcast | m ⟩ do {go} ⟨ x, Deliver | p1, FAILED ⟩");
    let membership = format!("upon event ⟨ x, Init ⟩ do\n    if self = p1 then {go} ⟨ x, View | (1, {{p2, p3}}) ⟩");
    for (text, goals) in [
        (
            hasty("NonBlockingAtomicCommit, instance x", &commit, "propose p1 commit"),
            "abort-validity holds; goal p2 decides ABORT",
        ),
        (
            hasty("UniformTerminatingReliableBroadcast, instance x, with sender s", &terminating, "broadcast p1 a"),
            "validity holds; goal p2 decides FAILED",
        ),
        (hasty("GroupMembership, instance x", &membership, ""), "view-accuracy holds; goal p2 view 1 p2 p3"),
    ] {
        check(&text, &format!("goal {goals}"), Holds);
        let story = check(&text, &format!("goal {goals}; allow crashes 1"), Violated).scenario.unwrap();
        assert!(steps_after(&text, &story)[0].1.starts_with("crash"), "{story}");
    }
}

#[test]
fn goals_say_who_may_crash() {
    let text = &opening(&setup("two-phase-commit"));
    for (goals, verdict) in [
        ("termination violated; goal coordinator-up kept", Holds),
        ("termination violated; goal coordinator-up broken", Violated),
        ("p1 decides ABORT; goal coordinator-up kept", Violated),
        ("p1 decides ABORT; goal no-crash kept", Holds),
        ("p2 decides COMMIT; goal no-crash broken; goal coordinator-up kept", Violated),
    ] {
        check(text, &format!("goal {goals}; allow crashes 1"), verdict);
    }
}

#[test]
fn a_logged_stack_over_a_forgetful_layer_assumes_no_restart() {
    let text = "algorithm logged-total-order\nusing LoggedUniformConsensus paxos\nprocesses 2\nbroadcast p1 a\n";
    let restart = question(text, "goal no-restart broken; allow crashes 1; allow recoveries 1");
    assert_eq!(ask(text, &restart).verdict, Violated);
}

#[test]
fn a_duel_is_tried_up_to_a_ballot_that_the_answer_names() {
    let (text, lines) = (&opening(&setup("paxos")), "goal agreement violated; allow false-suspicions 1");
    let answer = ask(text, &question(text, lines));
    let rounds = answer.rounds().filter(|&rounds| rounds >= 5).expect(&answer.summary);
    assert!(answer.summary.contains(&format!("violates agreement up to ballot {rounds}, with")), "{answer:?}");

    let bounds = Bounds { processes: 3, crashes: 0, false_suspicions: 1, restores: 0, recoveries: 0, rounds: Some(3) };
    assert_eq!(ask_up_to(3, text, lines).bounds, Some(bounds));
    // p3's ballot is 3 from the start.
    assert_eq!(ask_up_to(1, text, lines).bounds, Some(bounds));
    // With a crash alone, no schedule is left out.
    let calm = ask_up_to(20, text, "goal agreement violated; allow crashes 1");
    assert!(calm.verdict == Holds && calm.rounds().is_none() && !calm.summary.contains("up to"), "{calm:?}");
}

#[test]
fn the_bound_reaches_beneath_other_layers() {
    let text = "algorithm total-order\nconsensus paxos\nprocesses 2\nbroadcast p1 a\n";
    let answer = ask(text, &question(text, "goal total-order violated; allow false-suspicions 1"));
    assert!(answer.verdict == Holds && answer.summary.contains("up to ballot or round"), "{answer:?}");
}

#[test]
fn a_promise_from_an_older_ballot_is_found_out() {
    let paxos = library::find("paxos").unwrap().text();
    let listing = paxos.replace("b = ballot ∧ phase = PREPARING", "phase = PREPARING");
    assert_ne!(listing, *paxos);
    let text = &format!("algorithm paxos\nlisting\n{listing}end listing\npropose p1 1\npropose p2 2\npropose p3 3\n");
    let lines = "goal uniform-agreement violated; allow false-suspicions 1";
    assert_eq!(ask(text, &question(text, lines)).verdict, Violated);
}

/// It never decides, so termination must not be said to hold just because no run falls quiet.
#[test]
fn rounds_that_run_away_with_no_excuse_leave_liveness_open() {
    let rules = "upon event ⟨ c, Init ⟩ do round := 0
upon event ⟨ c, Propose | v ⟩ do trigger ⟨ pl, Send | p1, [PING, 0] ⟩
upon event ⟨ pl, Deliver | p, [PING, n] ⟩ do
    if p ≠ self ∧ n ≥ round then
        round := n + 1
        trigger ⟨ pl, Send | p, [PING, round] ⟩";
    let text = &consensus(2, rules);
    let options = Options { budget: Budget { work: 10_000_000, ..Budget::default() }, ..Options::default() };
    let liveness = question(text, "goal termination violated; allow false-suspicions 1");
    assert_eq!(ask_with(options, text, &liveness).verdict, Unknown);
    let safety = question(text, "goal agreement violated");
    assert!(ask_with(options, text, &safety).rounds().is_some());
    for method in [Method::Reduced, Method::Unreduced] {
        assert_eq!(ask_with(Options { method, rounds: Some(9), ..options }, text, &safety).rounds(), Some(9));
    }
}
