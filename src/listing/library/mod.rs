//! The listings that come with Roundtable. A new algorithm is a text file here, and a line below.
//!
//! Each line says all that a menu and the scenario parser need, since the page may not have the text yet.

mod chapter;
mod source;

use std::rc::Rc;

pub use chapter::Chapter;
use source::Source;
pub use source::{ABSENT, edition, is_loaded, load, unload};

/// One of the library's modules.
#[derive(Debug)]
pub struct Shelved {
    /// What a scenario calls it.
    pub name: &'static str,
    /// Its number in the book, or nothing.
    pub number: &'static str,
    /// Short enough for a menu on a phone.
    pub title: &'static str,
    /// As its text says.
    pub implements: &'static str,
    /// The interface whose default it is, if any.
    pub default_for: &'static str,
    /// Whether it is offered on top.
    pub is_algorithm: bool,
    /// For a listing that runs as a logged stack although its interface is not one, its title as such.
    pub logged_as: Option<&'static str>,
    source: Source,
}

/// The page carries a `core` text, and gets a `fetched` one on first use.
macro_rules! shelve {
    ($source:ident $name:literal, $number:literal, $title:literal, $implements:literal) => {
        Shelved {
            name: $name,
            number: $number,
            title: $title,
            implements: $implements,
            default_for: "",
            is_algorithm: true,
            logged_as: None,
            source: source::$source(include_str!(concat!($name, ".txt"))),
        }
    };
}

#[rustfmt::skip]
pub static ALL: &[Shelved] = &[
    shelve!(core "flooding", "5.1", "Flooding consensus", "Consensus").by_default(),
    shelve!(core "hierarchical", "5.2", "Hierarchical consensus", "Consensus"),
    shelve!(core "flooding-uniform", "5.3", "Flooding uniform", "UniformConsensus"),
    shelve!(core "hierarchical-uniform", "5.4", "Hierarchical uniform", "UniformConsensus").by_default(),
    shelve!(core "leader-driven", "5.7", "Leader-driven", "UniformConsensus"),
    Shelved {
        name: "logged-leader-driven",
        default_for: "LoggedUniformConsensus",
        logged_as: Some("Logged leader-driven consensus"),
        ..shelve!(core "leader-driven", "5.10", "Logged leader-driven", "UniformConsensus")
    },
    shelve!(core "total-order", "6.1", "Total order", "TotalOrderBroadcast").by_default(),
    shelve!(core "logged-total-order", "6.12", "Logged total order", "LoggedUniformTotalOrderBroadcast").by_default(),
    shelve!(fetched "best-effort-broadcast", "3.1", "Best-effort broadcast", "BestEffortBroadcast"),
    shelve!(fetched "lazy-reliable-broadcast", "3.2", "Lazy reliable", "ReliableBroadcast"),
    shelve!(core "eager-reliable-broadcast", "3.3", "Eager reliable", "ReliableBroadcast").by_default(),
    shelve!(fetched "all-ack-uniform-broadcast", "3.4", "All-ack uniform", "UniformReliableBroadcast").by_default(),
    shelve!(fetched "majority-ack-uniform-broadcast", "3.5", "Majority-ack uniform", "UniformReliableBroadcast"),
    shelve!(core "logged-reliable-broadcast", "3.8", "Logged reliable", "LoggedUniformReliableBroadcast").by_default(),
    shelve!(fetched "fifo-broadcast", "3.12", "FIFO broadcast", "FIFOReliableBroadcast").by_default(),
    shelve!(fetched "no-waiting-causal-broadcast", "3.13", "No-waiting causal", "CausalOrderReliableBroadcast"),
    shelve!(fetched "waiting-causal-broadcast", "3.15", "Waiting causal", "CausalOrderReliableBroadcast").by_default(),
    shelve!(fetched "read-one-write-all", "4.1", "Read-one write-all", "(1, N)-RegularRegister"),
    shelve!(fetched "majority-voting", "4.2", "Majority voting", "(1, N)-RegularRegister").by_default(),
    shelve!(fetched "read-impose-write-all", "4.5", "Read-impose write-all", "(1, N)-AtomicRegister"),
    shelve!(fetched "read-impose-write-majority", "4.6", "Read-impose majority", "(1, N)-AtomicRegister").by_default(),
    shelve!(fetched "read-impose-write-consult-majority", "4.10", "Read-impose consult", "(N, N)-AtomicRegister").by_default(),
    shelve!(fetched "rotating-coordinator", "", "Rotating coordinator", "UniformConsensus"),
    shelve!(fetched "paxos", "", "Paxos", "UniformConsensus"),
    shelve!(fetched "terminating-reliable-broadcast", "", "Terminating broadcast", "UniformTerminatingReliableBroadcast").by_default(),
    shelve!(fetched "two-phase-commit", "", "Two-phase commit", "NonBlockingAtomicCommit"),
    shelve!(fetched "non-blocking-atomic-commit", "", "Non-blocking commit", "NonBlockingAtomicCommit").by_default(),
    shelve!(fetched "group-membership", "", "Group membership", "GroupMembership").by_default(),
    shelve!(core "leader-detector", "2.8", "Leader detector", "EventualLeaderDetector").by_default().only_beneath(),
    shelve!(core "epoch-change", "5.5", "Epoch-change", "EpochChange").by_default().only_beneath(),
    shelve!(core "epoch-consensus", "5.6", "Epoch consensus", "EpochConsensus").by_default().only_beneath(),
    shelve!(fetched "uniform-total-order", "6.1", "Uniform total order", "UniformTotalOrderBroadcast").by_default().only_beneath(),
];

/// By its name or its number.
pub fn find(name: &str) -> Option<&'static Shelved> {
    ALL.iter().find(|shelved| shelved.name == name || !name.is_empty() && shelved.number == name)
}

impl Shelved {
    const fn by_default(self) -> Self {
        Self { default_for: self.implements, ..self }
    }

    const fn only_beneath(self) -> Self {
        Self { is_algorithm: false, ..self }
    }

    /// With the lines that word its steps, which start with `//>`. Empty while the page has yet to fetch it, and no
    /// stack can then be made with it.
    pub fn annotated(&self) -> &'static str {
        self.source.text()
    }

    /// As it is shown and edited: without its annotations.
    pub fn text(&self) -> Rc<str> {
        self.annotated()
            .split_inclusive('\n')
            .filter(|line| !line.trim_start().starts_with("//>"))
            .collect::<String>()
            .into()
    }

    /// Whether the page has its text from the start.
    pub fn is_core(&self) -> bool {
        self.source.is_core()
    }

    pub fn chapter(&self) -> Option<Chapter> {
        Chapter::of(self.implements)
    }

    /// What a menu calls it.
    pub fn label(&self) -> String {
        self.numbered(self.title)
    }

    pub fn numbered(&self, title: &str) -> String {
        if self.number.is_empty() { title.into() } else { format!("{title} ({})", self.number) }
    }
}

impl PartialEq for Shelved {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Shelved {}
