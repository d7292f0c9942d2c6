//! Algorithm 5.9, logged read/write epoch consensus: the rules of [`super::epoch_consensus`], with
//! `(valts, val)` on stable storage.
//!
//! An ACCEPT is a promise to every later leader, so it leaves only after the store.

use super::epoch_consensus::{EpochConsensus, State};
use super::{Context, Record, Safeguard, Timestamp, Value};

impl EpochConsensus {
    /// The store upon WRITE. One record per consensus instance carries over from epoch to epoch.
    pub(super) fn store_accepted(&self, value: &Value, ctx: &mut Context) {
        if ctx.keeps(Safeguard::StoredAccept) {
            ctx.store(Record::Accepted { instance: ctx.instance, valts: self.epoch.ts, val: value.clone() });
        }
    }

    /// The `retrieve` in `Init`, on a new instance, which is idle: a leader's tallies are not stored.
    pub(super) fn recover(&mut self, valts: Timestamp, val: &Value) {
        self.state = State { valts, val: Some(val.clone()) };
    }
}
