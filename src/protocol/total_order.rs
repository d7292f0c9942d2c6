//! Algorithm 6.1, consensus-based total-order broadcast: spread entries reliably, agree on one batch
//! of them after another, and deliver each batch sorted.
//!
//! Nobody talks about order: everyone sorts the same batch. Here `round` counts consensus instances,
//! and has nothing to do with the rounds inside one. Algorithm 6.12 runs these same rules over a
//! logged broadcast, and adds those in [`super::logged_total_order`].

use super::instances::Instances;
use super::logged_reliable_broadcast::LoggedReliableBroadcast;
use super::reliable_broadcast::{Data, ReliableBroadcast};
use super::value::{as_batch, as_value};
use super::{Announcement, Batch, Context, Entry, List, Map, Ordered, ProcessId, Record, Round, Safeguard, Set, Value};

/// The broadcast beneath: 3.3 for 6.1, and 3.8 for 6.12.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Spreading {
    Reliable(ReliableBroadcast<Entry>),
    Logged(LoggedReliableBroadcast),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TotalOrder {
    /// Entries that are known but not in the log. For 6.12 this is the book's `unordered \ delivered`.
    pub unordered: Batch,
    pub delivered: List<Ordered>,
    pub round: Round,
    pub wait: bool,
    /// Includes decisions for rounds that this process has not reached.
    pub decisions: Map<Round, Batch>,
    /// What this process proposed in each round. 6.12 stores it.
    pub proposals: Map<Round, Batch>,
    /// 6.12 only.
    pub recovering: bool,
    /// The entries of `delivered`, so that a membership test need not scan the log.
    members: Set<Entry>,
    /// The order in which entries arrived. Kept only when the `sorting` safeguard is left out.
    arrivals: Vec<Entry>,
}

impl Spreading {
    pub(super) fn new(ctx: &Context) -> Self {
        if ctx.setup.algorithm.is_logged() {
            Self::Logged(LoggedReliableBroadcast::default())
        } else {
            Self::Reliable(ReliableBroadcast::default())
        }
    }

    /// Upon `Broadcast`.
    pub(super) fn broadcast(&mut self, entry: Entry, ctx: &mut Context) {
        match self {
            Self::Reliable(rb) => rb.broadcast(entry, ctx),
            Self::Logged(lurb) => lurb.broadcast(&entry, ctx),
        }
    }

    /// Hands DATA to the broadcast beneath, and what that delivers to [`TotalOrder::collect`].
    pub(super) fn receive(&mut self, from: ProcessId, data: &Data<Entry>, above: &mut TotalOrder, ctx: &mut Context) {
        match self {
            Self::Reliable(rb) => rb.relay(data, ctx, |entry, ctx| above.collect(entry, ctx)),
            Self::Logged(lurb) => {
                if lurb.echo(from, &data.payload, ctx) {
                    above.collect(&data.payload, ctx);
                }
            }
        }
    }
}

impl TotalOrder {
    pub(super) fn init() -> Self {
        Self { round: 1, ..Self::default() }
    }

    /// Upon `Deliver` from the broadcast beneath. An entry can be ordered before it arrives here, and must not be proposed a second time.
    pub(super) fn collect(&mut self, entry: &Entry, ctx: &mut Context) {
        if self.members.contains(entry) {
            return;
        }
        self.unordered.insert_mut(entry.clone());
        if !ctx.keeps(Safeguard::Sorting) {
            self.arrivals.push(entry.clone());
        }
    }

    pub(super) fn fire_condition(&mut self, consensus: &mut Instances, ctx: &mut Context) -> bool {
        self.order(ctx) || self.propose(consensus, ctx) || self.resume(consensus, ctx)
    }

    /// Upon `decisions[round] ≠ ⊥`. It does not test `wait`, since a process also learns from a round that it never proposed in.
    fn order(&mut self, ctx: &mut Context) -> bool {
        let Some(batch) = self.decisions.get(&self.round).cloned() else { return false };
        let (first, others) = std::mem::take(&mut self.arrivals).into_iter().partition(|entry| batch.contains(entry));
        self.arrivals = others;
        for entry in first.iter().chain(&batch) {
            if !self.members.contains(entry) {
                let ordered = Ordered { round: self.round, entry: entry.clone() };
                ctx.store(Record::Ordered(ordered.clone()));
                self.deliver(ordered, ctx);
            }
            self.unordered.remove_mut(entry);
        }
        self.round += 1;
        self.wait = false;
        true
    }

    pub(super) fn deliver(&mut self, ordered: Ordered, ctx: &mut Context) {
        self.members.insert_mut(ordered.entry.clone());
        self.delivered.push_back_mut(ordered.clone());
        ctx.announce(Announcement::Deliver { position: self.delivered.len(), ordered });
    }

    /// Upon `¬wait ∧ unordered ≠ ∅`. Never an empty batch, or empty rounds would follow each other for ever. Logged consensus
    /// stores the proposal before anyone can see it, and that record is 6.12's `PROPOSED`.
    fn propose(&mut self, consensus: &mut Instances, ctx: &mut Context) -> bool {
        if self.unordered.is_empty() || self.wait || self.recovering {
            return false;
        }
        self.wait = true;
        self.proposals.insert_mut(self.round, self.unordered.clone());
        consensus.propose(self.round, as_value(&self.unordered), ctx);
        true
    }

    /// Upon `Decide`. A decision for a later round is kept, because no instance decides twice.
    pub(super) fn note(&mut self, round: Round, decision: Value, ctx: &mut Context) {
        if round > self.round && !self.recovering && !ctx.keeps(Safeguard::EarlyDecisions) {
            return;
        }
        self.decisions.insert_mut(round, as_batch(&decision));
    }

    /// A read. Served locally, so the answer may lag but is always a part of the order. `from` counts from 1.
    pub(super) fn read(&self, from: usize, ctx: &mut Context) {
        ctx.announce(Announcement::Log { from });
    }
}
