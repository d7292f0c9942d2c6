//! Algorithm 6.12, logged uniform total-order broadcast: the rules of [`super::total_order`] over
//! logged layers, plus recovery.
//!
//! The stored log only ever grows. Recovery reads it back instead of agreeing on it again, brings back
//! every consensus instance before acting on any decision, and needs no message to finish.

use super::instances::Instances;
use super::total_order::{Spreading, TotalOrder};
use super::value::{as_batch, as_value};
use super::{Context, Record};

impl TotalOrder {
    /// Runs the recovery rules of all layers, lowest first, and its own last.
    pub(super) fn recover(
        &mut self,
        records: &[Record],
        spreading: &mut Spreading,
        consensus: &mut Instances,
        ctx: &mut Context,
    ) {
        let Spreading::Logged(lurb) = spreading else { unreachable!("only a logged algorithm recovers") };
        let spread = lurb.recover(records, ctx);
        consensus.recover_leadership(records, ctx);

        self.recovering = true;
        for record in records {
            if let Record::Ordered(ordered) = record {
                // The client may have missed it. The position tells a repeat from a new entry.
                self.deliver(ordered.clone(), ctx);
            } else if let Record::Proposed { instance, value } = record {
                self.proposals.insert_mut(*instance, as_batch(value));
            }
        }
        for entry in &spread {
            self.collect(entry, ctx);
        }
        // Decided instances announce again. `order` then walks `round` over them, and finishes a batch
        // that the crash cut short.
        consensus.recover_instances(records, ctx);
    }

    /// Upon `recovering`. Looks at `proposals` only where the decisions end, since a round that was decided without
    /// this process leaves a gap there. It proposes the stored batch again, never a new one.
    pub(super) fn resume(&mut self, consensus: &mut Instances, ctx: &mut Context) -> bool {
        if !self.recovering {
            return false;
        }
        self.recovering = false;
        if let Some(batch) = self.proposals.get(&self.round) {
            self.wait = true;
            consensus.propose(self.round, as_value(batch), ctx);
        }
        true
    }
}
