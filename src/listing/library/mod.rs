//! The listings that come with Roundtable. A new algorithm is a text file here, and a line below.

use std::rc::Rc;

/// One of the library's modules.
#[derive(Debug, PartialEq, Eq)]
pub struct Shelved {
    /// What a scenario calls it.
    pub name: &'static str,
    /// Its number in the book, or nothing.
    pub number: &'static str,
    /// With the lines that word its steps, which start with `//>`.
    pub annotated: &'static str,
    /// The interface whose default it is, if any.
    pub default_for: &'static str,
    /// Whether it is offered on top.
    pub is_algorithm: bool,
    /// For a listing that runs as a logged stack although its interface is not one, its title as such.
    pub logged_as: Option<&'static str>,
}

const fn layer(name: &'static str, number: &'static str, default_for: &'static str, text: &'static str) -> Shelved {
    Shelved { name, number, annotated: text, default_for, is_algorithm: false, logged_as: None }
}

const fn algorithm(name: &'static str, number: &'static str, default_for: &'static str, text: &'static str) -> Shelved {
    Shelved { is_algorithm: true, ..layer(name, number, default_for, text) }
}

const LEADER_DRIVEN: &str = include_str!("leader-driven.txt");

pub const ALL: &[Shelved] = &[
    algorithm("flooding", "5.1", "Consensus", include_str!("flooding.txt")),
    algorithm("hierarchical", "5.2", "", include_str!("hierarchical.txt")),
    algorithm("flooding-uniform", "5.3", "", include_str!("flooding-uniform.txt")),
    algorithm("hierarchical-uniform", "5.4", "UniformConsensus", include_str!("hierarchical-uniform.txt")),
    algorithm("leader-driven", "5.7", "", LEADER_DRIVEN),
    Shelved {
        logged_as: Some("Logged leader-driven consensus"),
        ..algorithm("logged-leader-driven", "5.10", "LoggedUniformConsensus", LEADER_DRIVEN)
    },
    algorithm("total-order", "6.1", "TotalOrderBroadcast", include_str!("total-order.txt")),
    algorithm("logged-total-order", "6.12", "LoggedUniformTotalOrderBroadcast", include_str!("logged-total-order.txt")),
    algorithm("best-effort-broadcast", "3.1", "", include_str!("best-effort-broadcast.txt")),
    algorithm("lazy-reliable-broadcast", "3.2", "", include_str!("lazy-reliable-broadcast.txt")),
    algorithm("eager-reliable-broadcast", "3.3", "ReliableBroadcast", include_str!("eager-reliable-broadcast.txt")),
    algorithm(
        "all-ack-uniform-broadcast",
        "3.4",
        "UniformReliableBroadcast",
        include_str!("all-ack-uniform-broadcast.txt"),
    ),
    algorithm("majority-ack-uniform-broadcast", "3.5", "", include_str!("majority-ack-uniform-broadcast.txt")),
    algorithm(
        "logged-reliable-broadcast",
        "3.8",
        "LoggedUniformReliableBroadcast",
        include_str!("logged-reliable-broadcast.txt"),
    ),
    algorithm("fifo-broadcast", "3.12", "FIFOReliableBroadcast", include_str!("fifo-broadcast.txt")),
    algorithm("no-waiting-causal-broadcast", "3.13", "", include_str!("no-waiting-causal-broadcast.txt")),
    algorithm(
        "waiting-causal-broadcast",
        "3.15",
        "CausalOrderReliableBroadcast",
        include_str!("waiting-causal-broadcast.txt"),
    ),
    algorithm("read-one-write-all", "4.1", "", include_str!("read-one-write-all.txt")),
    algorithm("majority-voting", "4.2", "(1, N)-RegularRegister", include_str!("majority-voting.txt")),
    algorithm("read-impose-write-all", "4.5", "", include_str!("read-impose-write-all.txt")),
    algorithm(
        "read-impose-write-majority",
        "4.6",
        "(1, N)-AtomicRegister",
        include_str!("read-impose-write-majority.txt"),
    ),
    algorithm(
        "read-impose-write-consult-majority",
        "4.10",
        "(N, N)-AtomicRegister",
        include_str!("read-impose-write-consult-majority.txt"),
    ),
    algorithm("rotating-coordinator", "", "", include_str!("rotating-coordinator.txt")),
    algorithm("paxos", "", "", include_str!("paxos.txt")),
    algorithm(
        "terminating-reliable-broadcast",
        "",
        "UniformTerminatingReliableBroadcast",
        include_str!("terminating-reliable-broadcast.txt"),
    ),
    algorithm("two-phase-commit", "", "", include_str!("two-phase-commit.txt")),
    algorithm(
        "non-blocking-atomic-commit",
        "",
        "NonBlockingAtomicCommit",
        include_str!("non-blocking-atomic-commit.txt"),
    ),
    algorithm("group-membership", "", "GroupMembership", include_str!("group-membership.txt")),
    layer("leader-detector", "2.8", "EventualLeaderDetector", include_str!("leader-detector.txt")),
    layer("epoch-change", "5.5", "EpochChange", include_str!("epoch-change.txt")),
    layer("epoch-consensus", "5.6", "EpochConsensus", include_str!("epoch-consensus.txt")),
    layer("uniform-total-order", "6.1", "UniformTotalOrderBroadcast", include_str!("uniform-total-order.txt")),
];

/// By its name or its number.
pub fn find(name: &str) -> Option<&'static Shelved> {
    ALL.iter().find(|shelved| shelved.name == name || !name.is_empty() && shelved.number == name)
}

impl Shelved {
    /// As it is shown and edited: without its annotations.
    pub fn text(&self) -> Rc<str> {
        self.annotated
            .split_inclusive('\n')
            .filter(|line| !line.trim_start().starts_with("//>"))
            .collect::<String>()
            .into()
    }
}
