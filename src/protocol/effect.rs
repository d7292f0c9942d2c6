//! What a step of a process asks the outside world to do, as data.

use super::{Message, Ordered, ProcessId, Record, Round, Value};

/// One rule of one algorithm: `Rule::new(5, 1, 3)` is rule R3 of Algorithm 5.1.
///
/// A logged algorithm shares the rules of its unlogged form, and fires them under that form's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rule {
    pub chapter: u8,
    pub algorithm: u8,
    pub number: u8,
}

impl Rule {
    pub const fn new(chapter: u8, algorithm: u8, number: u8) -> Self {
        Self { chapter, algorithm, number }
    }
}

/// What a layer tells the one above it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Announcement {
    Decide {
        instance: Round,
        value: Value,
    },
    /// The position counts from 1. It lets a client recognise what a recovery announces again.
    Deliver {
        position: usize,
        ordered: Ordered,
    },
    /// The answer to a read.
    Log(Vec<Ordered>),
}

/// Effects happen in order, and a crash may fall between any two.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// A rule ran, in this consensus instance. It changes nothing outside the process.
    Fired(Rule, Round),
    /// A message for one other process.
    Send(ProcessId, Message),
    /// A message for every other process. The sender's own copy never leaves it.
    Broadcast(Message),
    Store(Record),
    Announce(Announcement),
}

impl Effect {
    /// Whether anything outside the process's memory can tell that this happened.
    pub fn is_outward(&self) -> bool {
        !matches!(self, Self::Fired(..))
    }
}
