//! What 6.12 and 5.10 remember across crashes.
//!
//! Stubborn links alone could rebuild a log, so these tests look at it before anything is delivered.

use roundtable::model::Effect;

use crate::driver::{Driver, PROPOSALS, has_logs, p};
use crate::inside::kind;
use crate::ordering::{read, settled};

fn total_order(commands: &str) -> Driver {
    Driver::new(&format!("algorithm logged-total-order; {commands}"))
}

/// Recovers a process, and checks that it has read back its log and announced each entry with its position.
fn recover(driver: Driver, rank: usize) -> Driver {
    let before = driver.log(rank);
    let driver = driver.then(&format!("recover p{rank}"));
    if has_logs(driver.end().setup()) {
        let announced = driver.last().effects.iter().filter_map(|effect| match effect {
            Effect::Indicate(it) if &*it.event == "Deliver" => Some(format!("{} {}", it.values[0], it.values[1])),
            _ => None,
        });
        let log = (1..).zip(driver.end().judge.log(p(rank)));
        let expected = log.map(|(position, it)| format!("{position} [{}, {}]", it.entry.from, it.entry.text));
        assert!(announced.eq(expected), "{}", driver.0.text());
        assert_eq!(read(&driver, rank, 1), driver.log(rank));
        assert!(driver.log(rank).starts_with(&before), "{}", driver.0.text());
    }
    driver
}

#[test]
fn the_log_is_read_back_with_nothing_delivered() {
    let driver = recover(total_order("broadcast p1 a; run; broadcast p2 b; run; crash p1; crash p2; crash p3"), 3);
    assert_eq!((read(&driver, 3, 1), read(&driver, 3, 2), driver.round(3)), ("p1:a p2:b".into(), "p2:b".into(), 3));
    assert!(!driver.last().effects.iter().any(|effect| matches!(effect, Effect::Store(_))));
}

#[test]
fn everyone_may_crash_at_any_step() {
    for steps in 0..45 {
        let driver = total_order(&format!("broadcast p1 a; broadcast p2 b; broadcast p3 c; step {steps}"));
        let mut driver = driver.then("crash p1; crash p2; crash p3");
        for rank in [2, 3, 1] {
            driver = recover(driver, rank);
        }
        let log = settled(driver.then("run; broadcast p2 z"));
        assert!(log.split(' ').count() == 4 && log.ends_with("p2:z"), "{log}");
    }
}

/// For each step of a run and each of its effects: the run until then, with a crash after that effect.
fn with_each_crash(whole: &Driver, check: impl Fn(Driver, usize)) {
    let run = whole.run();
    for (index, step) in run.steps().iter().enumerate().filter(|(_, step)| !step.crashed()) {
        let Some(actor) = step.actor() else { continue };
        let before =
            Driver::new(roundtable::scenario::Script { scenes: vec![run.scene_until(index)] }.text().trim_end());
        let action = roundtable::scenario::Command::Act(before.end().world.spell(&step.action));
        for cut in 0..=step.effects.len() {
            let driver = before.clone().then(&format!("interrupt {actor} after {cut}; {action}"));
            assert!(driver.last().crashed() && driver.last().effects.len() == cut);
            check(driver, actor.index() + 1);
        }
    }
}

/// Recovers the process: at once, and after a recovery that is cut short at each of its effects.
fn with_each_recovery(crashed: Driver, rank: usize, check: impl Fn(Driver)) {
    let recovered = recover(crashed.clone(), rank);
    for cut in 0..recovered.last().effects.len() {
        check(recover(crashed.clone().then(&format!("interrupt p{rank} after {cut}; recover p{rank}")), rank));
    }
    check(recovered);
}

#[test]
fn a_crash_after_any_single_effect_loses_no_entry() {
    let whole = total_order("broadcast p1 a; broadcast p2 b; broadcast p2 c; run; crash p1; broadcast p3 d; run");
    with_each_crash(&whole, |crashed, rank| {
        with_each_recovery(crashed, rank, |driver| {
            assert!(settled(driver.then("run; broadcast p2 z")).ends_with("p2:z"));
        });
    });
}

#[test]
fn a_crash_after_any_single_effect_changes_no_decision() {
    let whole =
        Driver::new(&format!("algorithm logged-leader-driven; {PROPOSALS}; wave 3; partition p1; run; heal; run"));
    with_each_crash(&whole, |crashed, rank| {
        with_each_recovery(crashed.then("heal; run"), rank, |driver| {
            let driver = driver.then(&format!("{PROPOSALS}; run"));
            driver.then("expect termination holds; expect uniform-agreement holds; expect integrity holds");
        });
    });
}

#[test]
fn recovery_finishes_a_batch_that_a_crash_cut_short() {
    let driver = total_order("partition p3; broadcast p1 a; broadcast p2 b; broadcast p2 c; run; heal");
    // The decision is stored and announced, and then the first entry of the batch is stored.
    let driver = driver.deliver(1, 3, "DECIDED").then("restore p3 p1; interrupt p3 after 3").deliver(1, 3, "DECIDED");
    let (torn, whole) = (driver.log(3), driver.log(1));
    assert_eq!((torn.split(' ').count(), whole.split(' ').count()), (2, 3));
    assert_eq!(recover(driver, 3).log(3), whole);
}

#[test]
fn a_recovered_process_proposes_its_stored_batch_and_no_other() {
    let driver =
        total_order("slow p1; broadcast p2 a; run; broadcast p2 b; run; crash p1; recover p1; release p1; run");
    let first = driver.end().judge.log(p(1)).iter().map(|ordered| ordered.round).collect::<Vec<_>>();
    assert_eq!((driver.log(1), first), ("p2:a p2:b".into(), vec![1, 2]));
}

#[test]
fn a_round_decided_without_the_process_does_not_end_its_history() {
    let driver = total_order("partition p3; detection manual; broadcast p1 a; run; heal").deliver(1, 3, "DECIDED");
    let driver = driver.then("run; broadcast p3 b; run; slow p1; broadcast p3 c; run; crash p3");
    let driver = recover(driver, 3);
    let proposals = driver.stored(3, ("leader-driven", "val"));
    assert_eq!(proposals.iter().map(|record| record.module.keys[0].to_string()).collect::<Vec<_>>(), ["2", "3"]);
    assert_eq!(settled(driver.then("release p1")), "p1:a p3:b p3:c");
}

#[test]
fn the_broadcast_and_the_log_share_one_sequence_of_records() {
    let driver = total_order("broadcast p1 a; run");
    let kinds = driver.process(2).disk().records().map(|record| kind(driver.stack(), record).1);
    assert_eq!(kinds.collect::<Vec<_>>(), ["pending", "delivered", "val", "valts", "decision", "delivered"]);
}

#[test]
fn ten_times_the_broadcasts_store_at_most_twelve_times_the_bytes() {
    for between in ["run; ", ""] {
        let stored = |count: usize| {
            let broadcasts: String = (0..count).map(|n| format!("broadcast p{} m{n}; {between}", n % 3 + 1)).collect();
            let driver = total_order(&(broadcasts + "run"));
            assert_eq!(driver.end().judge.log(p(3)).len(), count);
            driver.end().world.costs.bytes_stored
        };
        assert!(stored(5_000) <= 12 * stored(500));
    }
}
