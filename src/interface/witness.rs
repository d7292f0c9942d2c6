//! What can show a property to be unmet.

use super::{GroupView, Operation};
use crate::model::{Entry, ProcessId, Value};

/// The processes and values that show a property to be unmet. Positions count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Witness {
    NeverProposed(ProcessId, Value),
    DecidedTwice(ProcessId, Value, Value),
    Disagree((ProcessId, Value), (ProcessId, Value)),
    Undecided(ProcessId),
    NeverBroadcast(ProcessId, Entry),
    LoggedTwice(ProcessId, Entry),
    /// The first log has no owner if a restart has since erased it.
    Fork {
        position: usize,
        first: (Option<ProcessId>, Entry),
        second: (ProcessId, Entry),
    },
    Shortened {
        process: ProcessId,
        before: usize,
        after: usize,
    },
    Missing(ProcessId, Entry),
    /// It delivered `entry` without `missing`, which came before that at its sender.
    Overtook {
        process: ProcessId,
        entry: Entry,
        missing: Entry,
    },
    /// The read began after the other operation had returned, yet its value is an older one.
    Stale {
        read: Operation,
        newer: Operation,
    },
    NeverWritten(Operation),
    /// A read returned this value, or else a write returned, with no such operation open.
    Unasked(ProcessId, Option<Value>),
    Unreturned(Operation),
    CommittedWithout {
        process: ProcessId,
        voter: ProcessId,
    },
    AbortedNeedlessly(ProcessId),
    NotTheSenders(ProcessId, Value),
    FailedWhileUp(ProcessId),
    ViewsDiffer((ProcessId, GroupView), (ProcessId, GroupView)),
    ViewRegressed {
        process: ProcessId,
        before: GroupView,
        after: GroupView,
    },
    NoView(ProcessId, Value),
    LeftOut {
        process: ProcessId,
        view: GroupView,
        absent: ProcessId,
    },
    StillIn {
        process: ProcessId,
        crashed: ProcessId,
    },
}

impl Witness {
    /// The process that is owed something, if this is about liveness.
    pub fn waiter(&self) -> Option<ProcessId> {
        match *self {
            Self::Undecided(p)
            | Self::Missing(p, _)
            | Self::Unreturned(Operation { id: (p, _), .. })
            | Self::StillIn { process: p, .. } => Some(p),
            _ => None,
        }
    }
}
