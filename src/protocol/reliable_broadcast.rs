//! Algorithm 3.3, eager reliable broadcast: whoever delivers a message also relays it.
//!
//! What one correct process delivers, every correct process delivers, with no failure detector.

use super::{Context, ProcessId, Sendable, Set};

/// `DATA(s, m)`. The book takes all payloads to be distinct; here the pair is the identity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Data<M> {
    /// Who broadcast it, never who relayed it.
    pub origin: ProcessId,
    pub payload: M,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ReliableBroadcast<M: Ord> {
    pub delivered: Set<Data<M>>,
}

impl<M: Ord> Default for ReliableBroadcast<M> {
    fn default() -> Self {
        Self { delivered: Set::new() }
    }
}

impl<M: Ord + Clone> ReliableBroadcast<M>
where
    Data<M>: Sendable,
{
    /// Upon `Broadcast`.
    pub fn broadcast(&self, payload: M, ctx: &mut Context) {
        ctx.broadcast(Data { origin: ctx.me, payload });
    }

    /// Upon DATA. Delivers a message on first sight, and relays it in case its origin crashed mid-broadcast.
    pub fn relay(&mut self, data: &Data<M>, ctx: &mut Context, deliver: impl FnOnce(&M, &mut Context)) {
        if self.delivered.contains(data) {
            return;
        }
        self.delivered.insert_mut(data.clone());
        deliver(&data.payload, ctx);
        ctx.broadcast(data.clone());
    }
}
