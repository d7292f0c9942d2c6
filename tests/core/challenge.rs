//! The rules by which an attempt at a challenge is marked.

use roundtable::scenario::{Challenge, Faults, Playback, Standing};

use crate::driver::{Driver, PROPOSALS};

const SPLIT: &str = "slow p1; suspect p2 p1; suspect p3 p1; round 2";

fn set(terms: &str) -> Driver {
    Driver::new(&format!("algorithm flooding; {PROPOSALS}; {terms}"))
}

fn mark(set: &Driver, attempt: &Driver) -> Standing {
    Challenge::of(set.run()).unwrap().mark(set.run(), attempt.run(), usize::MAX)
}

fn standing(terms: &str, attempt: &str) -> Standing {
    mark(&set(terms), &set(terms).then(attempt))
}

#[track_caller]
fn assert_fails(standing: Standing, because: &str) {
    assert!(matches!(&standing, Standing::Failed(reason) if reason.contains(because)), "{standing:?}");
}

#[test]
fn a_challenge_needs_a_goal_and_starts_at_its_last_term() {
    assert_eq!(Challenge::of(set("allow crashes 1").run()), None);
    let challenge = Challenge::of(set("goal p1 undecided; step; allow restores 2; hints off; step").run()).unwrap();
    assert_eq!((challenge.start, challenge.allowed, challenge.hints), (4, Faults::new(0, 0, 2, 0), false));
}

#[test]
fn it_is_solved_when_all_goals_are_met_at_once() {
    let terms = "goal agreement violated; goal p3 decides 2; allow false-suspicions 2";
    assert_eq!(standing(terms, SPLIT), Standing::Solved);
    assert_eq!(standing(terms, "run"), Standing::Open);
    assert_eq!(standing(&format!("{terms}; goal p1 undecided"), SPLIT), Standing::Open);
}

#[test]
fn each_kind_of_fault_is_rationed_whoever_raises_it() {
    let terms = "goal agreement violated; allow false-suspicions 1; allow crashes 1";
    assert_fails(standing(terms, SPLIT), "1 false suspicion");
    assert_fails(standing(terms, "partition p1; run"), "1 false suspicion");
    assert_fails(standing(terms, "crash p1; interrupt p2 after 9; deliver p1 p2"), "1 crash");
    assert_fails(standing(terms, "suspect p1 p2; restore p1 p2"), "0 withdrawals");
    assert_fails(standing(terms, "crash p1; recover p1"), "0 recoveries");
    assert_eq!(standing(terms, "suspect p2 p1; suspect p2 p1; restore p3 p1; crash p1; run"), Standing::Open);
}

#[test]
fn the_lecturers_own_faults_cost_nothing() {
    assert_eq!(standing("slow p1; suspect p2 p1; suspect p3 p1; goal agreement violated", "round 2"), Standing::Solved);
}

#[test]
fn what_the_search_cannot_do_is_a_foul() {
    let terms = "goal termination violated; allow crashes 1; allow recoveries 1";
    assert_fails(standing(terms, "propose p1 0"), "no requests but its own");
    assert_fails(standing(terms, "drop p1 p2"), "may be dropped");
    assert_fails(standing(terms, "crash p1; recover p1; drop p1 p2"), "may be dropped");
    assert_fails(standing(terms, "crash p1; wipe p1"), "wiped");
    assert_fails(standing(terms, "deliver p1 p2; interrupt p2 after 1; deliver p3 p2"), "middle of a step");
}

#[test]
fn assumptions_bind_unless_lifted() {
    let terms = "goal round 2; allow crashes 1";
    for (attempt, assumption) in [
        ("crash p1; suspect p2 p1; deliver p3 p2", "timely-links"),
        (
            "deliver p2 p1; deliver p3 p1; crash p1; drop p1 p2; drop p1 p2; deliver p1 p3 2; suspect p2 p1; deliver p3 p2",
            "clean-crash",
        ),
    ] {
        assert_fails(standing(terms, attempt), assumption);
        assert_eq!(standing(&format!("{terms}; lift {assumption}"), attempt), Standing::Solved);
    }
    let unnoticed = "detection manual; crash p1; drop p1 p2; drop p1 p3; run";
    assert_eq!(standing("goal termination violated; allow crashes 1", unnoticed), Standing::Open);
    assert_eq!(standing("goal termination violated; allow crashes 1; lift completeness", unnoticed), Standing::Solved);
}

#[test]
fn only_a_stack_that_rests_on_timely_links_must_keep_them() {
    for (algorithm, is_bound) in [("flooding-uniform", true), ("hierarchical", false), ("leader-driven", false)] {
        let set = || Driver::new(&format!("algorithm {algorithm}; {PROPOSALS}; goal p1 decides 9; allow crashes 1"));
        let standing = mark(&set(), &set().then("crash p1; suspect p2 p1"));
        assert_eq!(standing != Standing::Open, is_bound, "{algorithm}");
    }
}

#[test]
fn a_message_that_was_sent_again_is_not_lost() {
    let start = "algorithm logged-leader-driven; propose p1 1; drop p1 p2; deliver p1 p3; deliver p3 p1; deliver p1 p3";
    for (then, verdict) in [
        ("crash p1", "broken"),
        ("resend p1 p2; crash p1", "kept"),
        ("crash p2; recover p2; crash p1", "kept"),
        ("resend p1 p2; crash p1; drop p1 p2 2", "broken"),
    ] {
        let text = format!("{start}; {then}; expect clean-crash {verdict}").replace("; ", "\n");
        assert_eq!(Playback::load(&text).unwrap().failures().count(), 0, "{then}");
    }
}

#[test]
fn an_unnoticed_crash_is_named_once_it_is_all_that_stands_in_the_way() {
    let obstacle = |goal: &str, then: &str| {
        let attempt =
            set(&format!("{goal}; allow crashes 1; detection manual; crash p1; drop p1 p2; drop p1 p3; {then}"));
        Challenge::of(attempt.run()).unwrap().obstacle(attempt.run().end())
    };
    let said = obstacle("goal termination violated", "run").unwrap();
    assert!(said.ends_with("p1 is down, and p2 does not suspect it"), "{said}");
    assert_eq!(obstacle("goal agreement violated", "run"), None);
    assert_eq!(obstacle("goal termination violated; lift completeness", "run"), None);
}

#[test]
fn switching_detection_first_lifts_nothing() {
    let terms = "crash p1; drop p1 p2; drop p1 p3; deliver p2 p3; deliver p3 p2; goal termination violated";
    assert_eq!(standing(terms, "detection manual"), Standing::Open);
    assert_eq!(standing(terms, "detection manual; slow p2"), Standing::Open);
    assert_eq!(standing(&format!("detection manual; {terms}"), "slow p2"), Standing::Solved);
}

#[test]
fn the_lecturers_own_interrupt_is_free_and_cannot_be_dodged() {
    let terms = "deliver p1 p2; interrupt p2 after 1; goal p3 decides 1";
    assert_eq!(standing(terms, "deliver p3 p2; deliver p2 p3 2"), Standing::Solved);
    assert_fails(standing(terms, "restore p2 p1"), "0 crashes");
    assert_fails(standing(terms, "interrupt p2 after 2; deliver p3 p2"), "as written");
    assert_fails(mark(&set(terms), &set("deliver p1 p2; deliver p3 p2")), "as written");
}

#[test]
fn a_hand_in_is_marked_against_the_lecturers_own_file() {
    let challenge = set("goal agreement violated; allow false-suspicions 1");
    assert_fails(mark(&challenge, &set(&format!("goal p1 decides 1; allow false-suspicions 9; {SPLIT}"))), "allows");
    assert_fails(mark(&challenge, &Driver::new(&format!("algorithm hierarchical; {PROPOSALS}"))), "another algorithm");
    for attempt in ["propose p1 1; propose p2 2; propose p3 4", "propose p1 1"] {
        assert_fails(mark(&challenge, &Driver::new("algorithm flooding").then(attempt)), "own steps");
    }
}
