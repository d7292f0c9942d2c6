//! What processes propose, broadcast and agree on.
//!
//! Every type here has one total order that all processes share. That is why `min` and sorting give
//! the same answer everywhere without a word being exchanged about order.

use std::rc::Rc;

use super::{ProcessId, Round, Set};

/// A broadcast message, identified by its sender and its text. Entries sort by sender, then by code point.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    pub from: ProcessId,
    pub text: Rc<str>,
}

/// The entries that one consensus instance orders. Batches compare lexicographically.
pub type Batch = Set<Entry>;

/// A proposal or a decision.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// What a user proposes.
    Number(i64),
    /// What total-order broadcast proposes.
    Batch(Batch),
}

/// An entry in a log, with the consensus instance that put it there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ordered {
    pub round: Round,
    pub entry: Entry,
}
