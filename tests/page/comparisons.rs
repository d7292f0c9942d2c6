use roundtable::check::{Assumption, Property, Status};
use roundtable::model::{Effect, Value};
use roundtable::scenario::{Comparison, Run};
use roundtable::scene::text::plain;
use roundtable::scene::{Chart, Frame, comparison};
use roundtable::sim::{Action, Setup};

use crate::driver::{p, setup, setups};
use crate::{OPENING, SPLIT, play, random};

const LEADER_DRIVEN: &str = "leader-driven";
const TOTAL_ORDER: &str = "total-order";

/// Played in small slices, as the page does.
fn following(run: &Run, other: Setup) -> Comparison {
    let mut comparison = Comparison::new(other);
    comparison.follow(run);
    while !comparison.is_played {
        comparison.play(3).unwrap();
    }
    comparison
}

fn beside(text: &str, key: &str) -> Comparison {
    following(play(text).last(), setup(key))
}

fn notes(comparison: &Comparison) -> Vec<String> {
    comparison::notes(comparison, comparison.run().steps().len())
}

#[test]
fn a_comparison_is_level_at_every_fault() {
    let original = play(&format!("{OPENING}{SPLIT}restore p2 p1\nrestore p3 p1\nrelease p1\nrun\n"));
    let mut comparison = Comparison::new(setup(LEADER_DRIVEN));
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
fn a_comparison_never_takes_back_what_it_has_shown() {
    let mut comparison = Comparison::new(setup("flooding-uniform"));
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
fn the_right_side_goes_on_where_the_left_is_stuck() {
    let opening = OPENING.replace("flooding", "leader-driven");
    let alone = format!("{opening}crash p2\ncrash p3\nwave\n");
    let right = beside(&alone, "flooding-uniform");
    assert_eq!(right.run().end().status(Property::Termination), Status::Holds);
    let right = beside(&format!("{opening}slow p1\n"), "flooding");
    assert_eq!(right.run().end().judge.decision(p(1)), Some(&Value::Number(1)));
}

#[test]
fn a_crash_in_mid_step_prevents_the_same_kind_of_effect() {
    let unsent = beside("algorithm logged-total-order\ninterrupt p1 after 1\nbroadcast p1 a\n", TOTAL_ORDER);
    let step = &unsent.run().steps()[0];
    assert!(step.crashed() && step.sent.is_empty());
    assert_eq!(notes(&unsent), [""; 0]);

    let stored = beside("algorithm total-order\ninterrupt p1 after 0\nbroadcast p1 a\n", "logged-total-order");
    assert!(matches!(stored.run().steps()[0].undone[0], Effect::Broadcast(_)));
    assert!(stored.run().end().world.host(p(1)).node.process.has_stored());
}

#[test]
fn a_crash_that_cannot_be_carried_over_says_so() {
    let right = beside("algorithm logged-total-order\ninterrupt p1 after 0\nbroadcast p1 a\n", TOTAL_ORDER);
    let said = "Here p1 cannot crash before that write to disk, since there is none. It crashes at the nearest point.";
    assert_eq!(notes(&right), [said]);
    assert!(right.run().steps()[0].crashed() && right.run().steps()[0].sent.is_empty());
    assert_eq!(comparison::notes(&right, 0), [""; 0]);

    let right = beside(&format!("{OPENING}interrupt p3 after 0\ndeliver p2 p3\n"), LEADER_DRIVEN);
    assert_eq!(right.run().steps()[3].action, Action::Crash(p(3)));
    assert_eq!(notes(&right)[1], "It has no place for 1 line of the other run.");
}

#[test]
fn a_peer_that_hears_nothing_from_the_crashed_hears_nothing_on_either_side() {
    let right = beside("algorithm logged-total-order\nbroadcast p1 a\ncrash p1\ndrop p1 p3\n", TOTAL_ORDER);
    let end = right.run().end();
    assert!(end.world.network.busy_links().map(|link| link.to).eq([p(2)]));
    assert_eq!(end.breach(Assumption::CleanCrash), None);
}

#[test]
fn a_run_beside_its_own_algorithm_is_cut_at_the_same_effects_and_any_other_can_follow() {
    let (all, mut cuts): (Vec<Setup>, _) = (setups().collect(), 0);
    for (stack, seed) in random::seeded(setups(), 12) {
        let driver = random::run(random::setup(&stack, seed), seed);
        let (left, right) = (driver.run(), following(driver.run(), stack));
        // Once one side has been played out ahead of the other, their steps are no longer the same.
        let pairs = left.steps().iter().zip(right.run().steps());
        for (ours, theirs) in pairs.take_while(|(ours, theirs)| ours.action == theirs.action) {
            assert_eq!((&ours.effects, &ours.undone), (&theirs.effects, &theirs.undone), "{}", driver.0.text());
            cuts += usize::from(!ours.undone.is_empty());
        }
        let other = following(left, all[seed as usize % all.len()].clone());
        let levels: Vec<usize> = (0..=left.steps().len()).map(|step| other.level_with(left, step)).collect();
        assert!(levels.is_sorted(), "{}", driver.0.text());
    }
    assert!(cuts > 5, "{cuts}");
}

#[test]
fn the_verdicts_that_differ_are_picked_out() {
    let left = play("algorithm total-order\nbroadcast p1 a\nrun\ncrash p3\nrecover p3\nrun\n");
    let right = following(left.last(), setup("logged-total-order"));
    let charts = [Chart::of(left.last()), Chart::of(right.run())];
    let ours = Frame::at(left.last(), &charts[0], left.last().steps().len());
    let theirs = Frame::at(right.run(), &charts[1], right.run().steps().len());
    let differing = comparison::differing(&ours, &theirs);
    assert!(differing.contains(&Property::Durability) && !differing.contains(&Property::TotalOrder));
    assert_eq!(comparison::differing(&ours, &ours), []);
}

#[test]
fn logs_in_brief_show_the_fork() {
    let entries = |from: u32| (from..from + 7).map(|n| format!("broadcast p1 {n}\nrun\n")).collect::<String>();
    let fork = "broadcast p1 a\nbroadcast p3 c\nbroadcast p2 b\nrun\n";
    let playback = play(&format!("algorithm total-order\nwithout sorting\n{}{fork}{}", entries(1), entries(8)));
    let (run, chart) = (playback.last(), Chart::of(playback.last()));
    let lines = comparison::logs(&Frame::at(run, &chart, run.steps().len()));
    assert_eq!(plain(&lines[0].entries), "[…, 6, 7, a, c, b, 8, …]");
    assert_eq!(plain(&lines[1].entries), "[…, 6, 7, a, b, c, 8, …]");
    assert_eq!(comparison::logs(&Frame::at(run, &chart, 0))[0].entries, "[]");
}

#[test]
fn no_further_line_of_a_random_run_takes_back_a_step_beside_it() {
    let all: Vec<Setup> = setups().collect();
    for (stack, seed) in setups().zip(0..).chain(setups().zip(100..)) {
        let text = random::run(random::setup(&stack, seed), seed).0.text();
        let other = &all[(seed as usize * 5 + 1) % all.len()];
        let mut shown = Vec::new();
        for (end, _) in text.match_indices('\n').skip(2).take(40) {
            let steps = following(play(&text[..end]).last(), other.clone()).run().steps().to_vec();
            assert!(steps.starts_with(&shown), "beside {}:\n{}", other.title(), &text[..end]);
            shown = steps;
        }
    }
}
