//! Stubborn links, as the logged algorithms use them, without the book's timer.
//!
//! A sender remembers, in memory, all that it has sent since it last started. It repeats a message
//! that was dropped, and repeats everything for a peer that recovers. Duplicates are not filtered.

use super::{Envelope, Link, MessageId, Which};
use crate::model::{List, Map, ProcessId};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StubbornLinks {
    remembered: Map<Link, List<Envelope>>,
    dropped: Map<MessageId, Envelope>,
}

impl StubbornLinks {
    /// All that has been sent over this link in its sender's present life, oldest first.
    pub fn remembered(&self, link: Link) -> impl Iterator<Item = &Envelope> {
        self.remembered.get(&link).into_iter().flatten()
    }

    /// The dropped messages that will be sent again, oldest first.
    pub fn dropped(&self) -> impl Iterator<Item = &Envelope> {
        self.dropped.values()
    }

    pub(super) fn dropped_count(&self) -> usize {
        self.dropped.size()
    }

    pub fn find(&self, link: Link, which: Which) -> Option<&Envelope> {
        match which {
            Which::Oldest(nth) => self.dropped().filter(|envelope| envelope.link == link).nth(nth.checked_sub(1)?),
            Which::Id(id) => self.dropped.get(&id),
        }
    }

    pub(super) fn remember(&mut self, envelope: Envelope) {
        match self.remembered.get_mut(&envelope.link) {
            Some(sent) => sent.push_back_mut(envelope),
            None => self.remembered.insert_mut(envelope.link, List::new().push_back(envelope)),
        }
    }

    /// Notes a drop, and returns whether the message will be sent again. It will not if its sender
    /// has crashed since sending it.
    pub(super) fn note_drop(&mut self, envelope: &Envelope) -> bool {
        let oldest = self.remembered(envelope.link).next();
        let remembers = oldest.is_some_and(|oldest| oldest.send <= envelope.send);
        if remembers {
            self.dropped.insert_mut(envelope.id, envelope.clone());
        }
        remembers
    }

    pub(super) fn note_resend(&mut self, envelope: &Envelope) {
        self.dropped.remove_mut(&envelope.id);
    }

    /// Forgets what `p` sent, and returns its dropped messages, which are now lost for good. Dropped
    /// messages to `p` need no repeat of their own, as its recovery replays them.
    pub(super) fn crash(&mut self, p: ProcessId) -> Vec<Envelope> {
        for link in self.remembered.clone().keys().filter(|link| link.from == p) {
            self.remembered.remove_mut(link);
        }
        let mut lost = Vec::new();
        for envelope in self.dropped.clone().values() {
            if envelope.link.from == p {
                lost.push(envelope.clone());
            }
            if envelope.link.from == p || envelope.link.to == p {
                self.dropped.remove_mut(&envelope.id);
            }
        }
        lost
    }
}
