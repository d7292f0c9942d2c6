//! Everything that travels between processes, sorted by the layer that it is for.

use super::reliable_broadcast::Data;
use super::{ConsensusMessage, Entry, Round, epoch_change};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Message {
    /// For the broadcast beneath total order.
    Data(Data<Entry>),
    /// For epoch-change, which all of a process's consensus instances share.
    EpochChange(epoch_change::Message),
    Consensus {
        instance: Round,
        message: ConsensusMessage,
    },
}

/// A layer's own message type. The layer sends it as it is, and knows nothing of instances.
pub trait Sendable {
    /// Addresses the message to the same layer, and the same instance, at its recipient.
    fn stamp(self, instance: Round) -> Message;
}

impl Sendable for Data<Entry> {
    fn stamp(self, _: Round) -> Message {
        Message::Data(self)
    }
}

impl Sendable for epoch_change::Message {
    fn stamp(self, _: Round) -> Message {
        Message::EpochChange(self)
    }
}
