//! Algorithms 5.10 and 5.11, logged leader-driven consensus: the rules of [`super::leader_driven`],
//! plus recovery.
//!
//! The proposal is stored too, or after everyone has restarted nobody would have anything to propose.

use super::leader_driven::LeaderDriven;
use super::{Context, Record, Rule};

pub const RECOVER: Rule = Rule::new(5, 7, 7);

impl LeaderDriven {
    /// R7, on a new instance, given that instance's records.
    pub(super) fn recover(&mut self, records: &[&Record], ctx: &mut Context) {
        for record in records {
            if let Record::Accepted { valts, val, .. } = record {
                self.ep.recover(*valts, val, ctx);
            } else if let Record::Proposed { value, .. } = record {
                self.val = Some(value.clone());
            } else if let Record::Decision { value, .. } = record {
                self.decision = Some(value.clone());
            }
        }
        ctx.fired(RECOVER);
        // The layer above crashed too. With no informant, R5 then tells the peers again as well.
        if let Some(value) = &self.decision {
            ctx.decide(value.clone());
        }
    }
}
