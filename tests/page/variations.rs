use roundtable::check::{Property, Status};
use roundtable::protocol::{Algorithm, ConsensusKind, ProcessId, Setup};
use roundtable::scenario::variation::{Comparison, skipped, with_proposal, with_setup};
use roundtable::sim::Action;

use crate::{OPENING, SPLIT, play, scenarios};

const LEADER_DRIVEN: Algorithm = Algorithm::Consensus(ConsensusKind::LeaderDriven);

#[test]
fn another_proposal_replays_the_same_faults() {
    let split = play(&format!("{OPENING}{SPLIT}"));
    let varied = with_proposal(split.last(), ProcessId::FIRST, Some(9)).finished().unwrap();
    let end = varied.last().end();
    assert_eq!((end.judge.decision(ProcessId::FIRST), end.status(Property::Agreement)), (Some(2), Status::Holds));
    assert!(varied.text().contains(SPLIT));
}

#[test]
fn lines_that_have_no_place_are_skipped_visibly() {
    let original = play(&format!("{OPENING}deliver p2 p3\ncrash p3\n"));
    let leader = with_setup(original.last(), Setup::new(LEADER_DRIVEN, 3)).finished().unwrap();
    assert!(leader.text().ends_with("# skipped: deliver p2 p3 (no message is in flight from p2 to p3)\ncrash p3\n"));
    let fewer = with_setup(original.last(), Setup::new(LEADER_DRIVEN, 2)).finished().unwrap();
    assert_eq!(skipped(fewer.last().scene()), 2);
}

#[test]
fn every_story_can_be_tried_on_every_algorithm_and_the_result_is_a_scenario() {
    for (path, playback) in scenarios() {
        for (algorithm, processes) in Algorithm::all().zip([2, 3, 4, 5].into_iter().cycle()) {
            let varied = with_setup(playback.last(), Setup::new(algorithm, processes)).finished().unwrap();
            assert_eq!(play(&varied.text()).last().end(), varied.last().end(), "{path} as {algorithm:?}");
        }
    }
}

#[test]
fn a_comparison_is_level_at_every_fault() {
    let original = play(&format!("{OPENING}{SPLIT}restore p2 p1\nrestore p3 p1\nrelease p1\nrun\n"));
    let mut comparison = Comparison::new(Setup::new(LEADER_DRIVEN, 3));
    comparison.follow(original.last());
    comparison.play(usize::MAX).unwrap();
    for (index, step) in
        original.last().steps().iter().enumerate().filter(|(_, step)| !matches!(step.action, Action::Deliver(..)))
    {
        let level = comparison.level_with(original.last(), index + 1);
        assert_eq!(comparison.run().steps()[level - 1].action, step.action);
    }
    assert_eq!(comparison.run().end().status(Property::Agreement), Status::Holds);
    assert_eq!(comparison.run().end().status(Property::Termination), Status::Holds);
}

#[test]
fn a_line_that_one_change_skipped_is_tried_again_by_the_next() {
    let text = "algorithm total-order\nbroadcast p1 a\ncrash p2\nslow p3\nsuspect p1 p3\ndeliver p1 p3 3\n";
    let original = play(text);
    let setup = original.last().scene().setup;
    let fewer = with_setup(original.last(), Setup { processes: 2, ..setup }).finished().unwrap();
    assert_eq!(with_setup(fewer.last(), setup).finished().unwrap().last().steps(), original.last().steps());

    let original = play("algorithm flooding\npropose p1 5\npropose p3 30\npropose p2 7\n");
    let three = original.last().scene().setup;
    let fewer = with_setup(original.last(), Setup { processes: 2, ..three }).finished().unwrap();
    assert_eq!(skipped(fewer.last().scene()), 0);
    assert_eq!(with_setup(fewer.last(), three).finished().unwrap().last().steps(), original.last().steps());

    let flooding = with_setup(play("algorithm total-order\nread p1 from 2\n").last(), three).finished().unwrap();
    assert!(with_setup(flooding.last(), setup).text().ends_with("\nread p1 from 2\n"));

    let bracketed = play("algorithm total-order\n# skipped: broadcast p1 \"a (b)\" (p1 is down (again))\n");
    assert!(with_setup(bracketed.last(), setup).text().ends_with("broadcast p1 \"a (b)\"\n"));
}

#[test]
fn a_comparison_never_takes_back_what_it_has_shown() {
    let mut comparison = Comparison::new(Setup::new(Algorithm::Consensus(ConsensusKind::FloodingUniform), 3));
    let (mut text, mut shown) = (OPENING.to_owned(), Vec::new());
    for line in ["step", "round", "crash p1", "step", "recover p1", "slow p2", "run"] {
        text += &format!("{line}\n");
        comparison.follow(play(&text).last());
        comparison.play(usize::MAX).unwrap();
        assert!(comparison.run().steps().starts_with(&shown), "{line}");
        shown = comparison.run().steps().to_vec();
    }
}

#[test]
fn a_crash_in_a_step_that_has_no_place_still_happens_there() {
    let text = "algorithm leader-driven\npropose p1 1\ndeliver p1 p2\ndeliver p2 p1\n\
        interrupt p2 after 0\ndeliver p1 p2\nrecover p2\n";
    let varied = with_setup(play(text).last(), play(OPENING).last().scene().setup).finished().unwrap();
    let last_two: Vec<_> = varied.last().steps().iter().rev().take(2).map(|step| step.action.clone()).collect();
    assert_eq!(last_two, [Action::Recover(ProcessId::at(1)), Action::Crash(ProcessId::at(1))]);
    assert_eq!(play(&varied.text()).last().end(), varied.last().end());
}
