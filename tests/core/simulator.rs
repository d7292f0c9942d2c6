//! What each command does, what is due, and which step is blamed.

use roundtable::check::{Assumption, Cause, Property};
use roundtable::scenario::{Command, RemarkKind};
use roundtable::sim::Link;

use crate::driver::{Driver, PROPOSALS, p};

fn flooding(commands: &str) -> Driver {
    Driver::new(&format!("algorithm flooding; {PROPOSALS}; {commands}"))
}

/// The steps that these commands take, as the lines that would take them one by one.
fn steps(driver: Driver, commands: &str) -> String {
    let first = driver.run().steps().len();
    let driver = driver.then(commands);
    let spell = |index: usize| driver.run().moment_at(index).world.spell(&driver.run().steps()[index].action);
    (first..driver.run().steps().len())
        .map(|index| Command::Act(spell(index)).to_string())
        .collect::<Vec<_>>()
        .join("; ")
}

#[test]
fn a_wave_is_what_was_due_when_it_began_oldest_first() {
    let wave = "deliver p1 p2; deliver p1 p3; deliver p2 p1; deliver p2 p3; deliver p3 p1; deliver p3 p2";
    assert_eq!(steps(flooding("step 0"), "wave"), wave);
    assert_eq!(steps(flooding("step 0"), "step 6"), wave);
    assert_eq!(steps(flooding("run"), "step; wave 9; round 9; run"), "");
}

#[test]
fn timeouts_come_last_by_observer_and_then_target() {
    assert_eq!(steps(flooding("partition p1"), "wave"), "deliver p2 p3; deliver p3 p2");
    assert_eq!(
        steps(flooding("partition p1; wave"), "wave"),
        "suspect p1 p2 auto; suspect p1 p3 auto; suspect p2 p1 auto; suspect p3 p1 auto"
    );
}

#[test]
fn withdrawals_come_first_and_spare_what_the_user_raised() {
    let healed = || flooding("partition p1; wave 2; suspect p1 p3; heal");
    assert_eq!(steps(healed(), "step 4"), "restore p1 p2 auto; restore p2 p1 auto; restore p3 p1 auto; deliver p1 p2");
    assert_eq!(steps(healed(), "detection manual; step"), "deliver p1 p2");
}

#[test]
fn a_slow_sender_is_held_but_not_suspected() {
    let driver = flooding("slow p1; run; expect p1 decides 1; expect accuracy kept; expect termination pending");
    assert!(driver.end().world.first_due().is_none() && !driver.end().world.is_quiet());
    driver.then("deliver p1 p2; expect p2 decides 1");
}

#[test]
fn a_partition_replaces_the_last_and_puts_the_unnamed_together() {
    let driver = Driver::new("algorithm flooding; processes 4; partition p1; partition p2 | p3");
    let is_cut = |from, to| driver.end().world.is_cut(Link { from: p(from), to: p(to) });
    assert_eq!([is_cut(1, 4), is_cut(2, 3), is_cut(1, 2), is_cut(3, 4)], [false, true, true, true]);
}

#[test]
fn messages_to_a_crashed_process_vanish_but_are_counted() {
    let driver = Driver::new(
        "algorithm flooding; propose p1 1; propose p2 2; suspect p2 p3; crash p2; propose p3 3; recover p2",
    );
    assert_eq!([(1, 2), (3, 2), (2, 1)].map(|(from, to)| driver.on(from, to).len()), [0, 0, 1]);
    assert_eq!(driver.end().world.costs.messages, 6);
    assert!(driver.end().world.host(p(2)).suspected.is_empty());
}

#[test]
fn an_interrupt_waits_for_the_next_step_of_its_process() {
    let driver = flooding("interrupt p2 after 9; deliver p1 p3");
    assert!(driver.end().world.is_up(p(2)));
    assert!(driver.then("deliver p1 p2").last().crashed());
    let driver = flooding("deliver p1 p2; interrupt p2 after 1; deliver p3 p2; expect p2 undecided");
    assert_eq!(driver.just_sent("DECIDED"), 2);
}

#[test]
fn a_step_that_is_cut_short_enters_no_round() {
    assert_eq!(flooding("deliver p3 p2; interrupt p2 after 0; suspect p2 p1").round(2), 1);
}

#[test]
fn a_wave_skips_what_a_crash_in_its_midst_took_away() {
    let wave = "deliver p1 p2; deliver p1 p3; deliver p2 p1; deliver p2 p3; deliver p3 p1";
    assert_eq!(steps(flooding("interrupt p2 after 0"), "wave"), wave);
}

#[test]
fn finish_stops_when_everyone_has_delivered_that_instance() {
    let driver = Driver::new("algorithm total-order; broadcast p1 a; broadcast p2 b; finish 1");
    driver.then("expect p1 log a; expect p3 log a; finish 2; expect p2 log a b");
}

#[test]
fn run_gives_up_after_500_waves_and_says_so() {
    let suspicions = "suspect p1 p3; suspect p1 p4; suspect p2 p3; suspect p2 p4; suspect p3 p4; suspect p4 p3";
    let endless = Driver::new(&format!("algorithm flooding; processes 4; {PROPOSALS}; propose p4 4; {suspicions}"));
    let (run, waves) = (endless.clone().then("run"), endless.then("wave 500"));
    assert_eq!(run.run().steps().len(), waves.run().steps().len());
    assert_eq!(run.run().remarks().iter().map(|remark| &remark.kind).collect::<Vec<_>>(), [&RemarkKind::GaveUp]);
    assert!(waves.run().remarks().is_empty());
}

#[test]
fn a_seed_gives_one_order_however_the_steps_are_asked_for() {
    let order = |commands| steps(flooding("step 0"), commands);
    assert_eq!(
        order("order random 42; step 9"),
        order("order random 42; step 4; order oldest; order random 42; step 5")
    );
    assert_ne!(order("order random 42; step 9"), order("order random 43; step 9"));
}

#[test]
fn a_breach_that_a_crash_has_ended_is_remembered() {
    let driver = flooding("slow p1; suspect p2 p1; suspect p3 p1; round 2; crash p1");
    let episode = driver.end().verdict(Property::Agreement).episode.unwrap();
    assert_eq!(driver.run().steps()[episode.began - 1].decision(), Some(&2.into()));
    assert_eq!(episode.ended, Some(driver.run().steps().len()));
}

#[test]
fn the_blamed_step_is_the_one_that_broke_the_assumption() {
    for (algorithm, commands, assumption, step) in [
        ("flooding", "crash p1; suspect p2 p1; suspect p3 p1; restore p2 p1", Assumption::Completeness, 4),
        ("flooding", "crash p1; suspect p3 p1; crash p2; recover p2", Assumption::Completeness, 4),
        ("flooding", "crash p1; interrupt p1 after 0; recover p1", Assumption::Completeness, 1),
        ("leader-driven", "suspect p2 p1; suspect p2 p3; suspect p1 p3; run", Assumption::StableLeader, 1),
        ("leader-driven", "crash p1; suspect p3 p1; restore p3 p1; crash p2", Assumption::StableLeader, 3),
    ] {
        let driver = Driver::new(&format!("algorithm {algorithm}; detection manual; {commands}"));
        assert_eq!(driver.end().breach(assumption).map(|breach| breach.step), Some(step), "{commands}");
    }
}

#[test]
fn an_unclean_crash_is_never_blamed_on_a_process_that_has_recovered() {
    let driver = flooding("wave; drop p1 p2; drop p2 p1; crash p1; recover p1; propose p1 1; crash p2; recover p2");
    let driver = driver.then("propose p2 2; deliver p1 p3 2; deliver p2 p3 2; crash p1; crash p2; recover p1");
    let cause = driver.end().breach(Assumption::CleanCrash).map(|breach| breach.cause);
    assert_eq!(cause, Some(Cause::LostOutOfTurn(Link { from: p(2), to: p(1) })));
}
