//! What the application at one process can see happen, which is all that a judge goes by.

use crate::model::{Entry, List, Round, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Observation {
    Proposed(Value),
    Broadcast(Entry),
    Decided(Value),
    Logged(Ordered),
    /// A logged stack stored its log in a form that does not just add to it.
    Relogged(List<Ordered>),
    /// An operation on a register began: a write of this value, or else a read.
    Called(Option<Value>),
    /// One returned: a read with this value, or else a write.
    Returned(Option<Value>),
    /// What was given as a view of the group. See [`GroupView::of`](super::GroupView::of).
    Installed(Value),
    Crashed,
    /// With what its disk held. The log there knows no rounds.
    Restarted {
        has_proposed: bool,
        decision: Option<Value>,
        log: List<Ordered>,
    },
}

impl Observation {
    /// Whether it is what the application waits for.
    pub fn is_an_outcome(&self) -> bool {
        matches!(self, Self::Decided(_) | Self::Logged(_) | Self::Relogged(_) | Self::Returned(_) | Self::Installed(_))
    }
}

/// An entry in a log, with the round in which it got there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ordered {
    pub round: Round,
    pub entry: Entry,
    /// The listing delivered something that is no entry, or named the wrong sender. `entry` is how that reads.
    pub is_made_up: bool,
}
