//! Algorithm 5.2, hierarchical consensus: round i belongs to pi, which decides the value it holds and
//! imposes it on every later rank.
//!
//! It is not uniform: p1 decides at once, and if it crashes unheard p2 imposes another value.

use super::{Consensus, Context, ProcessId, ProcessSet, Round, Safeguard, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Message {
    Decided(Value),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hierarchical {
    pub round: Round,
    pub proposal: Option<Value>,
    /// The rank whose value `proposal` holds, or 0 for the process's own.
    pub proposer: u32,
    pub broadcast: bool,
    pub delivered: ProcessSet,
}

impl Consensus for Hierarchical {
    type Message = Message;

    fn init(_: &Context) -> Self {
        Self { round: 1, proposal: None, proposer: 0, broadcast: false, delivered: ProcessSet::EMPTY }
    }

    /// Upon `Propose`.
    fn propose(&mut self, value: Value, _: &mut Context) {
        if self.proposal.is_none() {
            self.proposal = Some(value);
        }
    }

    /// Upon DECIDED. Receiving DECIDED is not deciding. Each process decides in its own round only.
    fn receive(&mut self, from: ProcessId, Message::Decided(value): &Message, ctx: &mut Context) {
        self.delivered.insert(from);
        // A late message from a crashed early rank must not overwrite a newer value.
        let is_newer = self.proposer < from.rank() || !ctx.keeps(Safeguard::ProposerCheck);
        if is_newer && from < ctx.me {
            self.proposal = Some(value.clone());
            self.proposer = from.rank();
        }
    }

    fn fire_condition(&mut self, ctx: &mut Context) -> bool {
        self.impose(ctx) || self.advance(ctx)
    }

    fn round(&self) -> Round {
        self.round
    }
}

impl Hierarchical {
    /// Upon `round = rank(self)`.
    fn impose(&mut self, ctx: &mut Context) -> bool {
        let Some(value) = &self.proposal else { return false };
        if self.round != ctx.me.rank() || self.broadcast {
            return false;
        }
        self.broadcast = true;
        ctx.broadcast(Message::Decided(value.clone()));
        ctx.decide(value.clone());
        true
    }

    /// Upon `round ∈ delivered ∪ detectedranks`. It stops after round N, since no process has a higher rank.
    fn advance(&mut self, ctx: &mut Context) -> bool {
        if !self.delivered.union(ctx.suspected).contains_rank(self.round) {
            return false;
        }
        self.round += 1;
        true
    }
}
