//! Questions with known answers.

use roundtable::check::Property;
use roundtable::interface::View;
use roundtable::scenario::{Challenge, Faults};
use roundtable::search::Verdict::{Holds, Unknown, Violated};
use roundtable::search::{Answer, Budget, Method, Options, Question, Request, answer, search};

use crate::random::stacks;
use crate::{ask, ask_by, load, proposals, question, setup_text, steps_after};

#[track_caller]
fn check(text: &str, lines: &str, verdict: roundtable::search::Verdict) -> Answer {
    let answer = ask(text, &question(text, lines));
    assert_eq!(answer.verdict, verdict, "{text}{lines}\n{answer:?}");
    answer
}

#[test]
fn agreement_in_flooding_consensus() {
    for (processes, crashes, suspicions, lift, verdict) in [
        (2, 0, 1, "", Violated),
        (3, 0, 1, "", Holds),
        (3, 0, 2, "", Violated),
        (3, 1, 1, "", Violated),
        (3, 2, 0, "", Holds),
        (4, 1, 0, "", Holds),
        (4, 0, 2, "", Holds),
        (4, 0, 3, "", Violated),
        (4, 2, 0, "", Holds),
        (4, 2, 0, "lift clean-crash", Violated),
        (4, 2, 0, "lift timely-links", Violated),
        (5, 0, 3, "", Holds),
        (5, 4, 0, "", Holds),
    ] {
        let lines =
            format!("goal agreement violated; allow crashes {crashes}; allow false-suspicions {suspicions}; {lift}");
        check(&proposals("flooding", processes), &lines, verdict);
    }
}

#[test]
fn only_the_leader_driven_algorithms_survive_a_wrong_detector() {
    let faults = "allow crashes 1; allow false-suspicions 2";
    for algorithm in ["flooding", "hierarchical", "flooding-uniform", "hierarchical-uniform"] {
        check(&proposals(algorithm, 3), &format!("goal agreement violated; {faults}"), Violated);
    }
    for algorithm in ["leader-driven", "logged-leader-driven"] {
        check(&proposals(algorithm, 3), &format!("goal uniform-agreement violated; {faults}"), Holds);
    }
    let log = "algorithm total-order\nbroadcast p1 a\nbroadcast p2 b\n";
    check(log, &format!("goal total-order violated; {faults}"), Violated);
}

#[test]
fn a_crash_breaks_exactly_what_an_algorithm_does_not_promise() {
    for setup in &stacks() {
        let requests =
            if setup.view() == View::Log { "broadcast p1 a\n" } else { "propose p1 1\npropose p2 2\npropose p3 3\n" };
        let text = setup_text(setup) + requests;
        for &property in Property::of(setup) {
            let verdict = ask(&text, &Question::breaking(property, Faults::new(1, 0, 0, 0))).verdict;
            if property.is_promised(setup) || setup.view() == View::Decision {
                assert_eq!(verdict, if property.is_promised(setup) { Holds } else { Violated }, "{property:?}\n{text}");
            }
        }
    }
}

#[test]
fn goals_of_every_kind() {
    let (flooding, paxos) = (&proposals("flooding", 3), &proposals("leader-driven", 3));
    let log = "algorithm total-order\nbroadcast p1 a\nbroadcast p2 b\n";
    let faults = "allow crashes 1; allow false-suspicions 1";
    for (text, goals, verdict) in [
        (flooding.as_str(), format!("goal agreement violated; goal accuracy kept; {faults}"), Holds),
        (flooding, "goal uniform-agreement violated; goal agreement holds; allow crashes 1".into(), Violated),
        (flooding, "goal round 3; allow crashes 2".into(), Violated),
        (flooding, "goal round 3; allow crashes 1".into(), Holds),
        (flooding, "goal p2 decides 2".into(), Holds),
        (flooding, "goal p2 decides 2; allow crashes 1".into(), Violated),
        (flooding, "goal termination violated; allow crashes 1".into(), Holds),
        (flooding, "goal termination violated; allow crashes 1; lift completeness".into(), Violated),
        (flooding, format!("goal accuracy broken; goal termination holds; goal agreement holds; {faults}"), Violated),
        (flooding, "goal accuracy broken; allow crashes 2".into(), Holds),
        (flooding, "goal integrity violated; allow crashes 1; allow recoveries 1".into(), Violated),
        (paxos, "goal termination violated; allow crashes 2".into(), Violated),
        (paxos, format!("goal termination violated; goal stable-leader kept; goal majority kept; {faults}"), Holds),
        (log, "goal p2 log b a".into(), Holds),
        (log, "goal p2 log a b".into(), Violated),
    ] {
        check(text, &goals, verdict);
    }
}

/// p3 has heard p2 in this round, so suspecting p2 could wait, were it not for p2's DECIDED.
#[test]
fn a_false_suspicion_can_make_a_run_quiet_by_discarding_a_decision() {
    let steps = "deliver p2 p3; drop p1 p3; deliver p1 p2; deliver p3 p2; deliver p2 p1; deliver p3 p1; drop p1 p3";
    let text = proposals("flooding", 3) + &steps.replace("; ", "\n") + "\n";
    check(&text, "goal termination violated", Holds);
    check(&text, "goal termination violated; allow false-suspicions 1", Violated);
}

#[test]
fn a_pending_interrupt_is_a_crash_that_costs_nothing_and_can_lose_earlier_sends() {
    check(&proposals("flooding", 3), "goal round 2", Holds);
    check(&(proposals("flooding", 3) + "interrupt p1 after 0\n"), "goal round 2", Violated);
}

#[test]
fn a_story_heals_first_uses_the_fewest_faults_and_ends_with_its_goals() {
    let text = proposals("flooding", 3) + "slow p1\npartition p1 | p2";
    let answer = check(&text, "goal agreement violated; allow crashes 2; allow false-suspicions 5", Violated);
    let story = answer.scenario.unwrap();
    let steps = steps_after(&text, &story);
    assert_eq!([steps[0].1, steps[1].1], ["heal", "release p1"]);
    assert!(steps.len() <= 10 && story.ends_with("\nexpect agreement violated\n"), "{story}");
    assert_eq!(load(&story).failures().count(), 0);
    assert!(
        ["with 2 false suspicions.", "with 1 crash and 1 false suspicion."]
            .iter()
            .any(|end| answer.summary.contains(end))
    );
}

#[test]
fn a_hint_keeps_the_assumptions_that_bound_when_its_challenge_began() {
    let attempt = "detection manual\ncrash p1\ndrop p1 p2\ndrop p1 p3\nrun\n";
    let goal = "goal termination violated";
    check(&(proposals("flooding", 3) + attempt), goal, Violated);
    let text = format!("{}{goal}\nallow crashes 1\n{attempt}", proposals("flooding", 3));
    let playback = load(&text);
    let hint = Question::of(&Challenge::of(playback.last()).unwrap(), playback.last(), playback.last().steps().len());
    assert_eq!((hint.allowed, ask(&text, &hint).verdict), (Faults::default(), Holds));
}

#[test]
fn a_failed_attempt_at_a_challenge_hides_no_violation() {
    let lines = "goal agreement violated\nallow false-suspicions 2\n";
    check(&format!("{}{lines}crash p4\nsuspect p1 p4\n", proposals("flooding", 4)), lines, Violated);
}

#[test]
fn what_a_stack_does_not_rest_on_may_be_broken() {
    let logged = "algorithm logged-leader-driven\n";
    let resent = format!("{logged}without lock-in\npropose p1 1\npropose p2 2\ndrop p1 p2\nresend p1 p2\n");
    check(&resent, "goal uniform-agreement violated; allow crashes 1", Violated);
    check(&resent, "goal uniform-agreement violated; goal clean-crash kept; allow crashes 1", Violated);
    let late = format!("{logged}processes 2\npropose p1 1\npropose p2 2\ndrop p1 p2\nstep 5\n");
    check(&late, "goal termination violated; allow crashes 1", Violated);
    check(&late, "goal termination violated; goal clean-crash kept; allow crashes 1", Violated);

    let early = "goal timely-links broken; allow crashes 1";
    check(&proposals("hierarchical", 3), early, Violated);
    check(&proposals("flooding", 3), early, Holds);
    let summary = check(&proposals("hierarchical", 3), "goal agreement violated; allow crashes 1", Holds).summary;
    assert!(!summary.contains("clean-crash"), "{summary}");
}

#[test]
fn random_runs_find_a_split_where_the_space_is_too_large() {
    let text = proposals("flooding", 8);
    let question = Question::breaking(Property::Agreement, Faults::new(0, 7, 0, 0));
    assert_eq!(ask_by(Method::Random, 100_000_000, &text, &question).verdict, Violated);
}

#[test]
fn random_runs_split_any_number_of_processes_with_one_crash_and_one_false_suspicion() {
    for processes in 4..=12 {
        let question = Question::breaking(Property::Agreement, Faults::new(1, 1, 0, 0));
        let answer = ask_by(Method::Random, 100_000_000, &proposals("flooding", processes), &question);
        assert_eq!(answer.verdict, Violated, "{processes} processes");
    }
}

#[test]
fn a_partition_that_keeps_a_run_from_falling_quiet_is_not_overlooked() {
    let stalled = proposals("flooding", 2) + "drop p1 p2\ndrop p2 p1\n";
    assert!(check(&stalled, "goal termination pending", Holds).summary.contains("partitions"));
    assert!(check(&(stalled + "partition p1\n"), "goal termination pending", Violated).summary.contains("already"));
}

#[test]
fn a_violation_is_told_with_its_cause() {
    let stall = "goal termination violated; allow crashes 1; allow recoveries 1";
    for (text, lines, cause) in [
        (proposals("logged-leader-driven", 4), stall, "stable-leader is broken: p1 trusts p1, but"),
        (proposals("logged-leader-driven", 4), stall, "p1 is up, yet stays suspected for ever."),
        (
            proposals("flooding", 2),
            "goal agreement violated; allow false-suspicions 1",
            "accuracy is broken: p2 suspected p1",
        ),
        (proposals("flooding", 3), "goal uniform-agreement violated; allow crashes 1", "does not promise"),
    ] {
        let summary = check(&text, lines, Violated).summary;
        assert!(summary.contains(cause), "{summary}");
    }
}

#[test]
fn termination_that_holds_says_when_it_is_not_owed() {
    let summary = |text: &str, lines| check(text, lines, Holds).summary;
    let (all, goal) = (proposals("flooding", 3), "goal termination violated");
    assert!(summary("algorithm flooding\npropose p1 1\n", goal).contains("has not proposed"));
    assert!(!summary(&all, goal).contains("has not proposed"));
}

#[test]
fn a_spent_budget_is_unknown_and_says_how_far_it_got() {
    let (text, question) = (proposals("flooding", 5), Question::breaking(Property::Validity, Faults::new(2, 1, 0, 0)));
    for budget in
        [Budget { work: 15_000_000, ..Budget::default() }, Budget { work: 30_000_000, memory_bytes: 20 << 20 }]
    {
        let mut reports = 0;
        let answer =
            answer(&text, &load(&text), &question, Options { budget, ..Options::default() }, &mut |_| reports += 1)
                .unwrap();
        assert_eq!(answer.verdict, Unknown);
        assert!(answer.summary.contains("were all tried") && reports > 3, "{answer:?}, {reports} reports");
    }
}

#[test]
fn a_request_is_answered_as_json_or_refused_with_the_cause() {
    let ask = |scenario: &str, question: &str| {
        search(&Request { scenario: scenario.into(), question: question.into(), memory_bytes: 1 << 30 }, &mut |_| {})
    };
    let (text, goal) = (proposals("flooding", 3), "goal agreement violated");
    assert!(serde_json::to_string(&ask(&text, goal).unwrap()).unwrap().starts_with(r#"{"verdict":"holds","states":"#));
    assert!(ask("algorithm flooding", goal).unwrap_err().contains("add a `propose`"));
    assert!(ask("algorithm flooding\nfly", goal).unwrap_err().starts_with("line 2"));
    assert!(ask(&text, "allow crashes 1").unwrap_err().contains("no goal"));
    assert!(ask(&text, "goal total-order violated").unwrap_err().contains("unknown property"));
}
