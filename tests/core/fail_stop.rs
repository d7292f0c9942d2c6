//! The details of Algorithms 3.1, 3.3 and 5.1 to 5.4 that no `expect` line can see.

use crate::driver::{Driver, PROPOSALS, p};

fn proposed(algorithm: &str) -> Driver {
    Driver::new(&format!("algorithm {algorithm}; {PROPOSALS}"))
}

#[test]
fn a_broadcast_reaches_its_sender_at_once_and_leaves_in_rank_order() {
    let driver = Driver::new("algorithm flooding; processes 4; propose p3 3");
    assert_eq!(driver.last().sent.iter().map(|copy| copy.link.to).collect::<Vec<_>>(), [p(1), p(2), p(4)]);
    assert_eq!(driver.variable(3, "flooding", &[], "receivedfrom"), "[0: {p1, p2, p3, p4}, 1: {p3}]");
}

#[test]
fn reliable_broadcast_relays_once_and_names_the_origin() {
    let driver = Driver::new("algorithm total-order; broadcast p1 a; crash p1; drop p1 p3; drop p1 p3; drop p1 p3");
    let driver = driver.deliver(1, 2, "DATA");
    assert_eq!(driver.just_sent("DATA"), 2);
    let driver = driver.deliver(1, 2, "DATA");
    assert_eq!(driver.just_sent("DATA"), 0);
    assert_eq!(driver.then("run").log(3), "p1:a");
}

#[test]
fn flooding_keeps_only_the_rounds_that_it_used() {
    let driver = proposed("flooding").then("run");
    assert_eq!(driver.variable(2, "flooding", &[], "receivedfrom"), "[0: {p1, p2, p3}, 1: {p1, p2, p3}]");
    assert_eq!(driver.variable(2, "flooding", &[], "proposals"), "[1: {1, 2, 3}]");
}

#[test]
fn flooding_sends_the_closed_rounds_values_under_the_new_number() {
    let driver = proposed("flooding").then("deliver p3 p2; suspect p2 p1");
    assert_eq!(driver.on(2, 3)[1], "flooding [PROPOSAL, 2, {2, 3}]");
}

#[test]
fn flooding_closes_a_round_whose_messages_were_already_waiting() {
    let driver = proposed("flooding").then("suspect p2 p1; suspect p3 p1; deliver p3 p2; deliver p2 p3 2");
    let driver = driver.then("expect p3 undecided; deliver p2 p3; expect p3 decides 2");
    assert_eq!((driver.ran("flooding", "round := round + 1"), driver.ran("flooding", "settle(min(")), (2, 1));
}

#[test]
fn hierarchical_stops_after_the_last_round() {
    let driver = proposed("hierarchical").then("run; suspect p1 p3; suspect p3 p1");
    assert_eq!([1, 2, 3].map(|rank| driver.round(rank)), [4; 3]);
    assert_eq!(driver.ran("hierarchical", "broadcast := TRUE"), 3);
}

#[test]
fn hierarchical_uniform_stays_in_round_one_and_speaks_once() {
    let driver = proposed("hierarchical-uniform").then("run; expect termination holds");
    assert_eq!([1, 2, 3].map(|rank| driver.round(rank)), [1; 3]);
    assert_eq!(
        (driver.ran("hierarchical-uniform", "sent := TRUE"), driver.ran("hierarchical-uniform", "announced := TRUE")),
        (1, 1)
    );
}

#[test]
fn hierarchical_uniform_acknowledges_a_later_round_but_not_an_earlier_one() {
    let driver = proposed("hierarchical-uniform").then("crash p1; suspect p2 p1").deliver(2, 3, "PROPOSAL");
    assert_eq!((driver.round(3), driver.just_sent("ACK")), (1, 1));
    assert_eq!(driver.deliver(1, 2, "PROPOSAL").just_sent("ACK"), 0);
}

#[test]
fn costs_without_faults_are_those_of_the_book() {
    // For N = 3: messages to other processes, and the longest chain of them.
    for (algorithm, messages, chain) in [
        ("flooding", 2 * 6, 2),
        ("hierarchical", 6, 3),
        ("flooding-uniform", 3 * 6, 3),
        ("hierarchical-uniform", 2 + 2 + 2 + 6, 4),
        ("leader-driven", 5 * 2, 5),
    ] {
        let costs = proposed(algorithm).then("run").end().world.costs;
        assert_eq!(
            (costs.messages, costs.communication_steps, costs.bytes_stored),
            (messages, chain, 0),
            "{algorithm}"
        );
    }
}
