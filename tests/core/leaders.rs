//! The traps of the leader detector, epoch-change, epoch consensus and leader-driven consensus, in
//! both the unlogged and the logged form.

use crate::driver::Driver;

fn in_both_forms(commands: &str, check: impl Fn(Driver)) {
    for algorithm in ["leader-driven", "logged-leader-driven"] {
        check(Driver::new(&format!("algorithm {algorithm}; {commands}")));
    }
}

/// The timestamp and the value, in the present epoch.
fn accepted(driver: &Driver, rank: usize) -> [String; 2] {
    ["valts", "val"].map(|name| driver.variable(rank, "epoch-consensus", &[driver.round(rank).into()], name))
}

#[test]
fn a_run_without_faults_stays_in_epoch_zero_and_relays_nothing() {
    in_both_forms("propose p1 1; run; expect termination holds", |driver| {
        assert_eq!([1, 2, 3].map(|rank| driver.round(rank)), [0; 3]);
        assert_eq!(
            (driver.ran("leader-detector", "leader := min("), driver.ran("leader-driven", "informant := self")),
            (0, 0)
        );
    });
}

#[test]
fn trust_is_announced_only_on_a_change() {
    in_both_forms("suspect p3 p2; suspect p1 p2; suspect p3 p1; suspect p3 p1", |driver| {
        assert_eq!(driver.ran("leader-detector", "leader := min("), 1);
    });
}

#[test]
fn an_untrusted_offer_is_not_answered_and_starts_once_it_is_trusted() {
    in_both_forms("suspect p2 p1; run", |driver| {
        assert_eq!((driver.end().world.costs.messages, driver.round(2), driver.round(3)), (2, 2, 0));
        assert_eq!(driver.then("suspect p3 p1").round(3), 2);
    });
}

#[test]
fn a_leader_that_never_noticed_is_told_and_retries_once() {
    in_both_forms("suspect p2 p1; suspect p3 p1; run; restore p2 p1; restore p3 p1; run", |driver| {
        assert_eq!((driver.ran("epoch-change", "[NACK, offered"), driver.ran("epoch-change", "offer(seen)")), (2, 1));
        assert_eq!([1, 2, 3].map(|rank| driver.round(rank)), [4; 3]);
    });
}

#[test]
fn a_retry_jumps_the_whole_gap() {
    in_both_forms(
        &("slow p2; ".to_owned() + &"suspect p2 p1; restore p2 p1; ".repeat(4) + "release p2; run"),
        |driver| {
            // p2 has reached epoch 11. Its first refusal is stale and earns epoch 4, and its second earns 13.
            assert_eq!((driver.ran("epoch-change", "offer(seen)"), driver.round(1)), (2, 13));
        },
    );
}

#[test]
fn a_late_offer_does_not_replace_a_newer_one() {
    in_both_forms("suspect p2 p1; restore p2 p1; suspect p2 p1", |driver| {
        let driver = driver.deliver(2, 3, "[NEWEPOCH, 5]").deliver(2, 3, "[NEWEPOCH, 2]");
        assert_eq!(driver.then("suspect p3 p1").round(3), 5);
    });
}

#[test]
fn a_process_that_no_longer_trusts_itself_does_not_retry() {
    in_both_forms("suspect p2 p1; suspect p3 p1; suspect p3 p2; restore p3 p2; deliver p2 p3", |driver| {
        assert_eq!(driver.then("restore p2 p1").deliver(3, 2, "NACK").ran("epoch-change", "offer(seen)"), 0);
    });
}

#[test]
fn a_leader_that_has_decided_does_not_read_again() {
    in_both_forms("propose p1 1; propose p2 2; run; crash p1; run", |driver| {
        assert_eq!((driver.round(2), driver.ran("leader-driven", "Propose | val")), (2, 1));
    });
}

#[test]
fn a_read_that_overtakes_its_epoch_is_held() {
    in_both_forms("crash p1; propose p2 2; suspect p2 p1; suspect p3 p1", |driver| {
        let driver = driver.deliver(2, 3, "READ");
        assert_eq!(driver.just_sent("STATE"), 0);
        let driver = driver.deliver(2, 3, "NEWEPOCH");
        assert_eq!(driver.just_sent("STATE"), 1);
    });
}

#[test]
fn a_write_may_overtake_its_read() {
    in_both_forms("propose p1 1; deliver p1 p2; deliver p2 p1", |driver| {
        driver
            .deliver(1, 3, "WRITE")
            .deliver(3, 1, "ACCEPT")
            .then("expect p1 decides 1; run; expect termination holds");
    });
}

#[test]
fn a_write_of_an_aborted_epoch_is_not_accepted() {
    in_both_forms("propose p1 1; wave 2; suspect p2 p1", |driver| {
        let driver = driver.deliver(1, 2, "WRITE");
        assert_eq!((driver.just_sent("ACCEPT"), &*accepted(&driver, 2)[1]), (0, "⊥"));
    });
}

#[test]
fn a_new_epoch_inherits_what_was_accepted() {
    in_both_forms("propose p1 1; wave 3", |driver| {
        let before = accepted(&driver, 2);
        let driver = driver.then("suspect p2 p1");
        assert_eq!(before, ["0", "1"]);
        assert_eq!((driver.round(2), accepted(&driver, 2)), (2, before));
    });
}

#[test]
fn a_decision_counts_in_any_epoch() {
    in_both_forms("propose p1 1; wave 4; suspect p2 p1", |driver| {
        driver.deliver(1, 2, "DECIDED").then("expect p2 decides 1");
    });
}

#[test]
fn a_process_that_has_decided_still_answers_a_new_leader() {
    in_both_forms("propose p1 1; propose p2 2; wave 4; deliver p1 p3; crash p1; drop p1 p2; suspect p2 p1", |driver| {
        let driver = driver.then("suspect p3 p1").deliver(2, 3, "NEWEPOCH").deliver(2, 3, "READ");
        driver.deliver(3, 2, "STATE").deliver(2, 3, "WRITE").deliver(3, 2, "ACCEPT").then("expect p2 decides 1");
    });
}
