//! Algorithm 3.8, logged uniform reliable broadcast: deliver once a majority has stored and relayed.
//!
//! While a majority is up, an entry that anyone delivered, even just before crashing, reaches everyone.

use super::reliable_broadcast::Data;
use super::{Context, Entry, Map, ProcessId, ProcessSet, Record, Set};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LoggedReliableBroadcast {
    /// Stable. Never pruned, since a peer may still need this process's echo.
    pub pending: Set<Entry>,
    /// Stable.
    pub delivered: Set<Entry>,
    /// Volatile: who has relayed each entry that is not yet delivered. Replay rebuilds it.
    pub ack: Map<Entry, ProcessSet>,
}

impl LoggedReliableBroadcast {
    /// Upon `Broadcast`.
    pub fn broadcast(&mut self, entry: &Entry, ctx: &mut Context) {
        self.spread(entry, ctx);
    }

    /// Upon DATA. Returns whether the entry is now delivered:
    /// the book hands over the whole set, but only this much of it is new.
    pub fn echo(&mut self, from: ProcessId, entry: &Entry, ctx: &mut Context) -> bool {
        self.spread(entry, ctx);
        if self.delivered.contains(entry) {
            return false;
        }
        let relayers = self.ack.get(entry).copied().unwrap_or_default().with(from);
        self.ack.insert_mut(entry.clone(), relayers);
        self.deliver(entry, relayers, ctx)
    }

    /// Once `#(ack[(s, m)]) > N/2`.
    fn deliver(&mut self, entry: &Entry, relayers: ProcessSet, ctx: &mut Context) -> bool {
        if !ctx.is_majority(relayers.len()) {
            return false;
        }
        self.ack.remove_mut(entry);
        self.delivered.insert_mut(entry.clone());
        ctx.store(Record::Delivered(entry.clone()));
        true
    }

    /// Relays an entry on first sight only. Answering duplicates would make the echoes endless.
    fn spread(&mut self, entry: &Entry, ctx: &mut Context) {
        if self.pending.contains(entry) {
            return;
        }
        self.pending.insert_mut(entry.clone());
        ctx.store(Record::Pending(entry.clone()));
        ctx.broadcast(data(entry));
    }

    /// Upon `Recovery`. What this process sent before its crash is never replayed, so it relays everything again.
    /// Returns the delivered entries, oldest first, for the layer above.
    pub fn recover(&mut self, records: &[Record], ctx: &mut Context) -> Vec<Entry> {
        let mut delivered = Vec::new();
        for record in records {
            if let Record::Pending(entry) = record {
                self.pending.insert_mut(entry.clone());
            } else if let Record::Delivered(entry) = record {
                self.delivered.insert_mut(entry.clone());
                delivered.push(entry.clone());
            }
        }
        for entry in &self.pending {
            ctx.broadcast(data(entry));
        }
        delivered
    }
}

fn data(entry: &Entry) -> Data<Entry> {
    Data { origin: entry.from, payload: entry.clone() }
}
