//! Algorithm 5.5, leader-based epoch-change: a process that trusts itself offers a new epoch, and the
//! others start it once they trust that process too.
//!
//! The timestamps that a process starts only rise, and each timestamp has one leader. The book
//! refuses every untrusted offer and retries on every refusal, which never falls quiet while two
//! processes disagree. Here an offer is remembered, and refused only if it is trusted but too old.

use super::{Context, Map, ProcessId, Record, Timestamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Epoch {
    pub ts: Timestamp,
    pub leader: ProcessId,
}

impl Epoch {
    /// The epoch that everyone begins in.
    pub const INITIAL: Self = Self { ts: 0, leader: ProcessId::FIRST };
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Message {
    NewEpoch(Timestamp),
    /// "Your offer `nts` is too old: I have started `seen`."
    Nack {
        nts: Timestamp,
        seen: Timestamp,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EpochChange {
    pub trusted: ProcessId,
    /// The last epoch started. Its timestamp is the book's `lastts`.
    pub last: Epoch,
    /// The last timestamp announced.
    pub ts: Timestamp,
    /// The highest timestamp heard from each process.
    pub offered: Map<ProcessId, Timestamp>,
    pub refused: Map<ProcessId, Timestamp>,
    /// False while `last` is an epoch that was read back from disk.
    pub began_in_this_life: bool,
}

impl Default for EpochChange {
    fn default() -> Self {
        let Epoch { ts, leader } = Epoch::INITIAL;
        Self {
            trusted: leader,
            last: Epoch::INITIAL,
            ts,
            offered: Map::new().insert(leader, ts),
            refused: Map::new(),
            began_in_this_life: true,
        }
    }
}

impl EpochChange {
    /// Upon `Trust`.
    pub fn trust(&mut self, leader: ProcessId, ctx: &mut Context) {
        self.trusted = leader;
        if leader == ctx.me {
            self.announce(0, ctx);
        }
    }

    pub fn receive(&mut self, from: ProcessId, message: &Message, ctx: &mut Context) {
        match *message {
            Message::NewEpoch(newts) => self.note_offer(from, newts),
            Message::Nack { nts, seen } => self.retry(nts, seen, ctx),
        }
    }

    /// Upon NEWEPOCH. Remembers even an untrusted offer, since its sender has no reason to speak again.
    fn note_offer(&mut self, from: ProcessId, newts: Timestamp) {
        if self.offered.get(&from).is_none_or(|&known| known < newts) {
            self.offered.insert_mut(from, newts);
        }
    }

    /// Upon `offered[trusted] > lastts`. True stands for the `StartEpoch` event.
    pub fn start(&mut self, ctx: &mut Context) -> bool {
        let Some(&ts) = self.offered.get(&self.trusted).filter(|&&ts| ts > self.last.ts) else { return false };
        self.last = Epoch { ts, leader: self.trusted };
        self.began_in_this_life = true;
        ctx.store(Record::Started(self.last));
        true
    }

    /// Upon `offered[trusted] < lastts`. Tells a leader that fell behind, perhaps without ever noticing that it was suspected.
    pub fn refuse(&mut self, ctx: &mut Context) -> bool {
        let Some(&nts) = self.offered.get(&self.trusted).filter(|&&ts| ts < self.last.ts) else { return false };
        if self.trusted == ctx.me || self.refused.get(&self.trusted) == Some(&nts) {
            return false;
        }
        self.refused.insert_mut(self.trusted, nts);
        ctx.send(self.trusted, Message::Nack { nts, seen: self.last.ts });
        true
    }

    /// Upon NACK. One retry per offer, however many refuse it.
    fn retry(&mut self, nts: Timestamp, seen: Timestamp, ctx: &mut Context) {
        if self.trusted == ctx.me && nts == self.ts {
            self.announce(seen, ctx);
        }
    }

    /// Offers the next timestamp that is this process's own: one that equals its rank modulo N.
    pub(super) fn announce(&mut self, floor: Timestamp, ctx: &mut Context) {
        let n = Timestamp::from(ctx.setup.processes);
        let least = self.ts.max(self.last.ts).max(floor) + 1;
        self.ts = least + (ctx.me.rank() + n - least % n) % n;
        ctx.store(Record::Announced(self.ts));
        ctx.broadcast(Message::NewEpoch(self.ts));
    }
}
