//! Algorithm 3.1, best-effort broadcast: one copy for each process, over the links.
//!
//! It has no state and repeats nothing, so a sender that crashes may reach some and not others.

use super::{Context, Effect, Sendable};

impl Context {
    /// Sends to all of `Π`. The sender is a recipient too: every algorithm counts its own message
    /// towards rounds and majorities.
    pub fn broadcast(&mut self, message: impl Sendable) {
        let message = message.stamp(self.instance);
        self.loopback.push_back(message.clone());
        self.effects.push(Effect::Broadcast(message));
    }
}
