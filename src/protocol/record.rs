//! What the logged algorithms write to stable storage.
//!
//! Whatever grows is appended, one record at a time, to a single sequence that all layers share.
//! Only single variables are overwritten, each in a [`Slot`] of its own.

use super::epoch_change::Epoch;
use super::{Entry, Ordered, Round, Timestamp, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Record {
    /// 3.8: an entry that this process has seen and relays.
    Pending(Entry),
    /// 3.8: an entry that a majority has relayed.
    Delivered(Entry),
    /// 5.8: the last timestamp that this process announced.
    Announced(Timestamp),
    /// 5.8: the last epoch that this process started.
    Started(Epoch),
    /// 5.9: `(valts, val)`.
    Accepted { instance: Round, valts: Timestamp, val: Value },
    /// 5.10's `val` and 6.12's `proposals[instance]`: one write serves both.
    Proposed { instance: Round, value: Value },
    /// 5.10: the decision.
    Decision { instance: Round, value: Value },
    /// 6.12: the next entry of the log.
    Ordered(Ordered),
}

/// The place of a stored variable. No two layers or instances share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Announced,
    Started,
    Accepted(Round),
}

impl Record {
    /// The variable that this record overwrites, or `None` if it is appended.
    pub fn slot(&self) -> Option<Slot> {
        match self {
            Self::Announced(_) => Some(Slot::Announced),
            Self::Started(_) => Some(Slot::Started),
            Self::Accepted { instance, .. } => Some(Slot::Accepted(*instance)),
            Self::Pending(_)
            | Self::Delivered(_)
            | Self::Proposed { .. }
            | Self::Decision { .. }
            | Self::Ordered(_) => None,
        }
    }

    /// The consensus instance that this record belongs to, if any.
    pub fn instance(&self) -> Option<Round> {
        match self {
            Self::Accepted { instance, .. } | Self::Proposed { instance, .. } | Self::Decision { instance, .. } => {
                Some(*instance)
            }
            Self::Pending(_) | Self::Delivered(_) | Self::Announced(_) | Self::Started(_) | Self::Ordered(_) => None,
        }
    }
}
