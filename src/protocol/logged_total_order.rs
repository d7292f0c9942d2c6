//! Algorithm 6.12, logged uniform total-order broadcast: the rules of [`super::total_order`] over
//! logged layers, plus recovery.
//!
//! The stored log only ever grows. Recovery reads it back instead of agreeing on it again, brings back
//! every consensus instance before acting on any decision, and needs no message to finish.

use super::instances::Instances;
use super::total_order::{Spreading, TotalOrder};
use super::{Context, Record, Rule, Value};

pub const RECOVER: Rule = Rule::new(6, 1, 8);
pub const RESUME: Rule = Rule::new(6, 1, 9);

impl TotalOrder {
    /// Runs the recovery rules of all layers, lowest first, and R8 last.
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

        ctx.fired(RECOVER);
        self.recovering = true;
        for record in records {
            if let Record::Ordered(ordered) = record {
                // The client may have missed it. The position tells a repeat from a new entry.
                self.deliver(ordered.clone(), ctx);
            } else if let Record::Proposed { instance, value: Value::Batch(batch) } = record {
                self.proposals.insert_mut(*instance, batch.clone());
            }
        }
        for entry in &spread {
            self.collect(entry, ctx);
        }
        // Decided instances announce again. R3 then walks `round` over them, and finishes a batch
        // that the crash cut short.
        consensus.recover_instances(records, ctx);
    }

    /// R9: looks at `proposals` only where the decisions end, since a round that was decided without
    /// this process leaves a gap there. It proposes the stored batch again, never a new one.
    pub(super) fn resume(&mut self, consensus: &mut Instances, ctx: &mut Context) -> bool {
        if !self.recovering {
            return false;
        }
        ctx.fired(RESUME);
        self.recovering = false;
        if let Some(batch) = self.proposals.get(&self.round) {
            self.wait = true;
            consensus.propose(self.round, Value::Batch(batch.clone()), ctx);
        }
        true
    }
}
