//! Stubborn links, and the traps of the logged layers: 3.8 and 5.8 to 5.11.

use roundtable::model::Effect;
use roundtable::sim::Action;

use crate::driver::{Driver, p};

fn consensus(commands: &str) -> Driver {
    Driver::new(&format!("algorithm logged-leader-driven; {commands}"))
}

fn total_order(commands: &str) -> Driver {
    Driver::new(&format!("algorithm logged-total-order; {commands}"))
}

#[test]
fn a_dropped_message_is_repeated_when_nothing_else_is_due() {
    let driver = consensus("propose p1 1; drop p1 p3; wave 5; expect p3 decides 1; step");
    assert!(matches!(driver.last().action, Action::Resend(..)));
    assert!(driver.on(1, 3)[0].contains("READ"));
}

#[test]
fn what_was_sent_before_a_crash_is_never_repeated() {
    for commands in ["drop p1 p3; crash p1; recover p1", "crash p1; recover p1; drop p1 p3"] {
        let driver = consensus("propose p1 1").then(commands).then("run");
        assert!(driver.run().steps().iter().flat_map(|step| &step.sent).all(|copy| !copy.repeat), "{commands}");
    }
}

#[test]
fn a_dropped_message_to_a_crashed_process_waits_for_its_recovery() {
    let driver = consensus("propose p1 1; drop p1 p3; crash p3; run");
    assert!(!driver.run().steps().iter().any(|step| matches!(step.action, Action::Resend(..))));
    assert!(driver.then("recover p3").on(1, 3)[0].contains("READ"));
}

#[test]
fn a_recovery_gets_every_peers_messages_by_peer_and_age_before_it_sends_its_own() {
    let driver = total_order("broadcast p3 a; run; crash p2; broadcast p1 b; run; recover p2");
    let (repeats, own) = driver.last().sent.split_at(driver.last().sent.partition_point(|copy| copy.repeat));
    assert!(repeats.is_sorted_by_key(|copy| (copy.link.from, copy.send)));
    assert!(!own.is_empty() && own.iter().all(|copy| copy.link.from == p(2) && !copy.repeat));
    let ever_sent = driver.run().steps().iter().flat_map(|step| &step.sent);
    assert_eq!(repeats.len(), ever_sent.filter(|copy| copy.link.to == p(2) && !copy.repeat).count());
}

#[test]
fn the_broadcast_counts_relayers_for_each_sender_and_text() {
    let delivered = |driver: &Driver| driver.stored(3, ("reliable-broadcast", "delivered")).len();
    let driver = total_order("processes 5; broadcast p1 a; broadcast p2 a; deliver p1 p3; deliver p2 p3");
    let driver = driver.then("crash p1; recover p1").deliver(1, 3, "DATA");
    assert_eq!((delivered(&driver), driver.just_sent("DATA")), (0, 0));
    assert_eq!(delivered(&driver.then("deliver p1 p4; deliver p4 p3")), 1);
}

#[test]
fn the_broadcast_sends_even_delivered_entries_again_on_recovery() {
    assert_eq!(total_order("broadcast p1 a; broadcast p2 b; run; crash p3; recover p3").just_sent("DATA"), 2 * 2);
}

#[test]
fn a_repeated_offer_costs_no_epoch() {
    let driver = consensus("crash p1; recover p1; run; crash p2; recover p2; run");
    assert_eq!((driver.ran("epoch-change", "[NACK, offered"), [1, 2, 3].map(|rank| driver.round(rank))), (0, [1; 3]));
}

#[test]
fn a_recovered_leader_never_reuses_a_timestamp() {
    let driver = consensus("crash p1; interrupt p1 after 2; recover p1; recover p1");
    assert!(driver.on(1, 2)[0].contains("[NEWEPOCH, 1]") && driver.on(1, 2)[1].contains("[NEWEPOCH, 4]"));
}

#[test]
fn a_follower_that_is_ahead_says_so_again_after_a_restart() {
    let driver = consensus("suspect p2 p1; restore p2 p1; crash p2; drop p2 p1; drop p2 p1; recover p2");
    assert_eq!(driver.just_sent("NACK"), 1);
}

#[test]
fn duplicates_are_answered_but_make_no_majority() {
    let driver = consensus("processes 5; propose p1 1; wave 2").deliver(1, 2, "WRITE").then("crash p2; recover p2");
    let driver = driver.deliver(1, 2, "READ");
    assert_eq!(driver.just_sent("STATE"), 1);
    let driver = driver.deliver(1, 2, "WRITE");
    assert_eq!(driver.just_sent("ACCEPT"), 1);
    assert!(!driver.last().effects.iter().any(|effect| matches!(effect, Effect::Store(_))));
    let driver = driver.deliver(2, 1, "ACCEPT").deliver(2, 1, "ACCEPT").then("expect p1 undecided; run");
    let driver = driver.then("crash p2; crash p3; crash p4; recover p2; recover p3; recover p4; run");
    assert_eq!(
        (driver.ran("epoch-consensus", "phase := WRITING"), driver.ran("epoch-consensus", "phase := DONE")),
        (1, 1)
    );
}

#[test]
fn a_recovered_leader_never_resumes_its_old_epoch() {
    let driver = consensus("propose p1 1; wave 2; crash p1; recover p1");
    assert_eq!((driver.just_sent(".0 [READ]"), driver.just_sent(".1 [READ]")), (0, 2));
}

#[test]
fn nor_does_it_lead_that_epoch_in_an_instance_made_later() {
    let driver = total_order("slow p1; suspect p2 p1; crash p2; recover p2; broadcast p2 a; run");
    assert_eq!((driver.round(2), &*driver.variable(2, "leader-driven", &[1], "ets")), (1, "2"));
    assert_eq!(driver.ran("leader-driven", "Propose | val"), 1, "only p1 leads, in its own epoch");
    assert!(driver.on(1, 2).iter().any(|message| message.contains("READ")));
    driver.then("release p1; run; expect p2 log a");
}

#[test]
fn a_stored_decision_is_announced_and_sent_again() {
    let driver = consensus("propose p1 1; run; crash p3; recover p3; expect integrity holds");
    assert!(
        driver.last().effects.iter().any(|effect| matches!(effect, Effect::Indicate(it) if &*it.event == "Decide"))
    );
    assert_eq!(driver.just_sent("DECIDED"), 2);
}

#[test]
fn bytes_are_counted_as_the_reference_says() {
    // A proposal of 13, then at each process an accepted value of 17 and a decision of 13.
    assert_eq!(consensus("propose p1 1; run").end().world.costs.bytes_stored, 13 + 3 * (17 + 13));
    // The entry takes 2 + 2. At each process: pending, delivered, proposed, accepted, decision and ordered.
    assert_eq!(total_order("broadcast p1 é; run").end().world.costs.bytes_stored, 3 * (5 + 5 + 13 + 17 + 13 + 9));
}
