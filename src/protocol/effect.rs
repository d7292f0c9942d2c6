//! What a step of a process asks the outside world to do, as data.

use super::{Message, Ordered, ProcessId, Record, Round, Value};

/// What a layer tells the one above it.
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
    Log {
        from: usize,
    },
}

/// Effects happen in order, and a crash may fall between any two.
pub enum Effect {
    /// A message for one other process.
    Send(ProcessId, Message),
    /// A message for every other process. The sender's own copy never leaves it.
    Broadcast(Message),
    Store(Record),
    /// With the process's round at that moment.
    Announce(Announcement, Round),
}
