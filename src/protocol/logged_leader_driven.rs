//! Algorithms 5.10 and 5.11, logged leader-driven consensus: the rules of [`super::leader_driven`],
//! plus recovery.
//!
//! The proposal is stored too, or after everyone has restarted nobody would have anything to propose.

use super::leader_driven::LeaderDriven;
use super::{Context, Record};

impl LeaderDriven {
    /// Upon `Recovery`, on a new instance, given that instance's records.
    pub(super) fn recover(&mut self, records: &[&Record], ctx: &mut Context) {
        for record in records {
            if let Record::Accepted { valts, val, .. } = record {
                self.ep.recover(*valts, val);
            } else if let Record::Proposed { value, .. } = record {
                self.val = Some(value.clone());
            } else if let Record::Decision { value, .. } = record {
                self.decision = Some(value.clone());
            }
        }
        // The layer above crashed too. With no informant, `relay` then tells the peers again as well.
        if let Some(value) = &self.decision {
            ctx.decide(value.clone());
        }
    }
}
