//! Algorithm 2.8, the monarchical leader detector `Ω`: trust the first process that is not suspected.
//!
//! The book's highest rank is p1 here. Nobody suspects itself, so there is always someone to trust.

use super::{Context, ProcessId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LeaderDetector {
    pub leader: ProcessId,
}

impl Default for LeaderDetector {
    /// It says nothing at start-up, or p1 would abandon epoch 0 before using it.
    fn default() -> Self {
        Self { leader: ProcessId::FIRST }
    }
}

impl LeaderDetector {
    /// Upon `leader ≠ min(Π \ suspected)`. Returns the `Trust` event, on a change only.
    pub fn trust(&mut self, ctx: &mut Context) -> Option<ProcessId> {
        self.leader = ctx.correct().first().filter(|&first| first != self.leader)?;
        Some(self.leader)
    }
}
