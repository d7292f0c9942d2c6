//! One suite for total-order broadcast: 6.1 over each consensus, and 6.12.

use roundtable::check::{Property, Status};
use roundtable::model::{Effect, Value};

use crate::driver::{Driver, has_logs, p, setups};
use crate::inside::instances;

fn on_every_stack(processes: u8, check: impl Fn(Driver)) {
    for setup in setups().filter(has_logs) {
        check(Driver::of(setup.with_processes(processes)));
    }
}

/// Runs until quiet, checks every promise, and returns the log that all live processes hold.
pub fn settled(driver: Driver) -> String {
    let driver = driver.then("run");
    let end = driver.end();
    assert!(end.world.is_quiet(), "{}", driver.0.text());
    for &property in Property::of(end.setup()).iter().filter(|property| property.is_promised(end.setup())) {
        assert_eq!(end.status(property), Status::Holds, "{property:?} in\n{}", driver.0.text());
    }
    let logs: Vec<String> = end.world.up().iter().map(|p| driver.log(p.index() + 1)).collect();
    assert!(logs.iter().all(|log| *log == logs[0]), "{logs:?}");
    logs[0].clone()
}

/// The answer to a read, which sends nothing.
pub fn read(driver: &Driver, rank: usize, from: usize) -> String {
    let driver = driver.clone().then(&format!("read p{rank} from {from}"));
    assert!(driver.last().effects == [Effect::Answer(from)] && driver.last().sent.is_empty());
    driver
        .end()
        .judge
        .log(p(rank))
        .iter()
        .skip(from - 1)
        .map(|ordered| format!("{}:{}", ordered.entry.from, ordered.entry.text))
        .collect::<Vec<_>>()
        .join(" ")
}

fn sorted(log: &str) -> String {
    let mut entries: Vec<&str> = log.split(' ').collect();
    entries.sort_unstable();
    entries.join(" ")
}

#[test]
fn with_nothing_to_order_nothing_happens() {
    on_every_stack(3, |driver| {
        let driver = driver.then("run");
        assert_eq!((driver.run().steps().len(), instances(driver.process(1)).len()), (0, 0));
    });
}

#[test]
fn one_entry_takes_one_instance_at_any_size() {
    for processes in [2, 3, 12] {
        on_every_stack(processes, |driver| {
            let driver = driver.then(&format!("broadcast p{processes} a; run"));
            assert_eq!(driver.round(1), 2);
            assert_eq!(settled(driver), format!("p{processes}:a"));
        });
    }
}

#[test]
fn concurrent_entries_end_in_one_order_whatever_the_schedule() {
    for seed in 0..20 {
        on_every_stack(4, |driver| {
            let driver = driver.then(&format!("order random {seed}; broadcast p1 a; broadcast p2 b; step {seed}"));
            let driver = driver.then("broadcast p4 d; broadcast p3 c; step 30; broadcast p1 e");
            assert_eq!(sorted(&settled(driver)), "p1:a p1:e p2:b p3:c p4:d");
        });
    }
}

#[test]
fn an_entry_is_a_sender_and_a_text() {
    on_every_stack(3, |driver| {
        let driver = driver.then("broadcast p1 a; broadcast p1 a; run; broadcast p2 a; run; broadcast p1 a");
        assert_eq!(settled(driver), "p1:a p2:a");
    });
}

#[test]
fn each_batch_is_delivered_sorted() {
    on_every_stack(3, |driver| {
        let driver = driver.then("broadcast p1 m; broadcast p3 a; broadcast p2 z; broadcast p2 b; broadcast p3 Z; run");
        let log: Vec<_> = driver.end().judge.log(p(3)).iter().collect();
        assert!(log.len() == 5 && log.is_sorted());
        // Over 5.2, p1 decides each entry the moment it sees it.
        let has_batches = driver.end().setup().algorithm().unwrap().key() != "total-order/hierarchical";
        assert_eq!(log.windows(2).any(|pair| pair[0].round == pair[1].round), has_batches);
    });
}

#[test]
fn a_read_is_local_and_may_lag() {
    on_every_stack(3, |driver| {
        let driver = driver.then("broadcast p1 a; run; broadcast p2 b; run; broadcast p3 c");
        assert_eq!([1, 2, 3, 99].map(|from| read(&driver, 2, from)), ["p1:a p2:b", "p2:b", "", ""]);
    });
}

#[test]
fn ordering_goes_on_after_any_one_crash_at_any_step() {
    on_every_stack(3, |driver| {
        for (victim, steps) in (1..=3).flat_map(|victim| (0..25).map(move |steps| (victim, steps))) {
            let driver = driver.clone().then(&format!("broadcast p1 a; broadcast p3 b; step {steps}; crash p{victim}"));
            let survivor = victim % 3 + 1;
            let log = settled(driver.then(&format!("run; broadcast p{survivor} z")));
            assert!(log.ends_with(":z"), "{log}");
        }
    });
}

#[test]
fn an_instance_is_made_by_a_message_for_a_round_not_yet_reached() {
    on_every_stack(3, |driver| {
        // Deliveries to p3 are put off as long as possible, and then the newest goes first.
        let mut driver = driver.then("broadcast p1 a; step 2; broadcast p1 b; broadcast p2 c");
        let mut was_early = false;
        while let Some(&copy) =
            driver.end().world.network.all().iter().max_by_key(|copy| (copy.link.to != p(3), copy.id))
        {
            let (link, message) = (copy.link, copy.message.clone());
            let (round, count) = (driver.end().world.host(link.to).round, driver.end().world.network.count(link));
            driver = driver.then(&format!("deliver {} {} {count}", link.from, link.to));
            if let Some(instance) = message.module.keys.first() {
                was_early |= *instance > Value::Number(round.into());
                assert!(instances(driver.process(link.to.index() + 1)).contains(instance));
            }
        }
        assert!(was_early, "{}", driver.0.text());
        assert_eq!(sorted(&settled(driver)), "p1:a p1:b p2:c");
    });
}

#[test]
fn an_early_decision_is_held_until_its_round() {
    for setup in ["algorithm total-order; consensus leader-driven", "algorithm logged-total-order"] {
        let driver =
            Driver::new(setup).then("partition p3; detection manual; broadcast p1 a; run; broadcast p1 b; run; heal");
        let driver = driver.deliver(1, 3, "leader-driven.2 [DECIDED").then("expect p3 log");
        let driver = driver.deliver(1, 3, "leader-driven.1 [DECIDED").then("expect p3 log a b");
        let driver = driver.then("run");
        let proposals = [1, 2].map(|instance| driver.variable(3, "leader-driven", &[instance], "val"));
        assert_eq!(proposals, ["⊥"; 2], "p3 learned without proposing");
    }
}

#[test]
fn all_instances_share_one_epoch_change() {
    for setup in ["algorithm total-order; consensus leader-driven", "algorithm logged-total-order"] {
        let driver = Driver::new(setup).then("broadcast p1 a; run; broadcast p1 b; run; crash p1; suspect p2 p1");
        assert_eq!(driver.just_sent("NEWEPOCH"), 2);
        let driver = driver.then("run; broadcast p3 c; run; expect p3 log a b c");
        assert_eq!([1, 2, 3].map(|instance| driver.variable(3, "leader-driven", &[instance], "ets")), ["2"; 3]);
    }
}

#[test]
fn a_false_suspicion_forks_the_log_unless_there_is_a_leader() {
    on_every_stack(3, |driver| {
        let driver = driver.then("partition p1; broadcast p1 a; broadcast p2 b; run; heal; run");
        let expected = if driver.end().setup().has_leader() { Status::Holds } else { Status::Violated };
        assert_eq!(driver.end().status(Property::TotalOrder), expected);
    });
}
