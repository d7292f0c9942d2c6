//! What can happen in one step, and why it sometimes cannot.

use std::fmt;

use super::MessageId;
use crate::interface::{BROADCAST, PROPOSE, READ, Request};
use crate::model::{ProcessId, ProcessSet, Value};

/// One direction of the connection between two processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link {
    pub from: ProcessId,
    pub to: ProcessId,
}

/// Picks one of a link's messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Which {
    /// The K-th oldest, counted from 1, as scenarios say it.
    Oldest(usize),
    Id(MessageId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// A process runs its `Init` rules. This happens only in a world's [opening](super::World::opening).
    Start(ProcessId),
    Request(ProcessId, Request),
    Deliver(Link, Which),
    Drop(Link, Which),
    /// A stubborn link puts a dropped message in flight again.
    Resend(Link, Which),
    Crash(ProcessId),
    Recover(ProcessId),
    Wipe(ProcessId),
    /// `auto` marks what automatic detection does by itself.
    Suspect {
        observer: ProcessId,
        target: ProcessId,
        auto: bool,
    },
    Restore {
        observer: ProcessId,
        target: ProcessId,
        auto: bool,
    },
    Slow(ProcessId),
    Release(ProcessId),
    /// Processes in none of the groups form one more.
    Partition(Vec<ProcessSet>),
    Heal,
}

impl Action {
    pub fn propose(p: ProcessId, value: impl Into<Value>) -> Self {
        Self::Request(p, Request { verb: PROPOSE, value: value.into() })
    }

    pub fn broadcast(p: ProcessId, text: &str) -> Self {
        Self::Request(p, Request { verb: BROADCAST, value: Value::word(text) })
    }

    pub fn read(p: ProcessId, from: usize) -> Self {
        Self::Request(p, Request { verb: READ, value: Value::Number(from as i64) })
    }

    /// The process at which this happens, unless it happens to the network.
    pub fn actor(&self) -> Option<ProcessId> {
        match *self {
            Self::Start(p) | Self::Request(p, _) | Self::Crash(p) | Self::Recover(p) | Self::Wipe(p) => Some(p),
            Self::Suspect { observer, .. } | Self::Restore { observer, .. } => Some(observer),
            Self::Deliver(link, _) => Some(link.to),
            Self::Drop(..) | Self::Resend(..) | Self::Slow(_) | Self::Release(_) | Self::Partition(_) | Self::Heal => {
                None
            }
        }
    }

    /// Whether this is the application asking for something.
    pub fn is_request(&self) -> bool {
        matches!(self, Self::Request(..))
    }

    /// The message that this is about, if any.
    pub fn message(&self) -> Option<(Link, Which)> {
        if let Self::Deliver(link, which) | Self::Drop(link, which) | Self::Resend(link, which) = *self {
            Some((link, which))
        } else {
            None
        }
    }

    /// The same action, with its message picked another way.
    pub fn picking(mut self, other: Which) -> Self {
        if let Self::Deliver(_, which) | Self::Drop(_, which) | Self::Resend(_, which) = &mut self {
            *which = other;
        }
        self
    }
}

/// Why an action cannot happen. The world is unchanged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    Down(ProcessId),
    Up(ProcessId),
    SuspectsItself(ProcessId),
    /// Its last operation on a register has not returned.
    Busy(ProcessId),
    /// The link has only this many messages in flight.
    NoSuchMessage(Link, usize),
    NothingToResend(Link),
    CutOff(Link),
    /// A listing has met an [error](super::World::error).
    Stopped,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Stopped => f.write_str("the run has stopped at an error in a listing"),
            Self::Down(p) => write!(f, "{p} is down"),
            Self::Up(p) => write!(f, "{p} is up, and this needs it to have crashed"),
            Self::Busy(p) => write!(
                f,
                "{p}'s last operation has not returned, and a process has one at a time; `later` queues a request"
            ),
            Self::SuspectsItself(p) => write!(f, "{p} cannot suspect itself"),
            Self::NoSuchMessage(Link { from, to }, 0) => write!(f, "no message is in flight from {from} to {to}"),
            Self::NoSuchMessage(Link { from, to }, 1) => write!(f, "only 1 message is in flight from {from} to {to}"),
            Self::NoSuchMessage(Link { from, to }, count) => {
                write!(f, "only {count} messages are in flight from {from} to {to}")
            }
            Self::NothingToResend(Link { from, to }) => {
                write!(f, "no such dropped message from {from} to {to} is waiting to be sent again")
            }
            Self::CutOff(Link { from, to }) => {
                write!(f, "a partition separates {from} from {to}, so the message can be dropped but not delivered")
            }
        }
    }
}
