//! Algorithm 5.3, flooding uniform consensus: flood for N rounds, then take the smallest value.
//!
//! There is no early exit and no DECIDED. N rounds, even without a crash, are the price of nobody
//! ever deciding a value that the survivors might not.

use super::value::merge;
use super::{Consensus, Context, ProcessId, ProcessSet, Round, Set, Value, ValueSet};

/// `PROPOSAL(round, values)`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Message {
    pub round: Round,
    pub values: ValueSet,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FloodingUniform {
    pub round: Round,
    pub decision: Option<Value>,
    pub proposalset: ValueSet,
    /// Of this round only.
    pub receivedfrom: ProcessSet,
    /// Messages of later rounds. Dropping one would stall the run; counting it now would break uniformity.
    pub held: Set<(ProcessId, Message)>,
    pub has_proposed: bool,
}

impl Consensus for FloodingUniform {
    type Message = Message;

    fn init(_: &Context) -> Self {
        Self {
            round: 1,
            decision: None,
            proposalset: ValueSet::default(),
            receivedfrom: ProcessSet::EMPTY,
            held: Set::new(),
            has_proposed: false,
        }
    }

    /// Upon `Propose`.
    fn propose(&mut self, value: Value, ctx: &mut Context) {
        if self.has_proposed {
            return;
        }
        self.has_proposed = true;
        self.proposalset.insert(value, ());
        ctx.broadcast(Message { round: 1, values: self.proposalset.clone() });
    }

    /// Upon PROPOSAL. A message of a round that is over is discarded.
    fn receive(&mut self, from: ProcessId, message: &Message, _: &mut Context) {
        if message.round == self.round {
            self.receivedfrom.insert(from);
            merge(&mut self.proposalset, &message.values);
        } else if message.round > self.round {
            self.held.insert_mut((from, message.clone()));
        }
    }

    fn fire_condition(&mut self, ctx: &mut Context) -> bool {
        if self.decision.is_some() || !ctx.correct().is_subset(self.receivedfrom) {
            return false;
        }
        if self.round < Round::from(ctx.setup.processes) {
            self.advance(ctx);
        } else {
            self.decide(ctx);
        }
        true
    }

    fn round(&self) -> Round {
        self.round
    }

    fn is_at_rest(&self) -> bool {
        self.decision.is_some()
    }
}

impl FloodingUniform {
    /// Upon `correct ⊆ receivedfrom ∧ round < N`.
    fn advance(&mut self, ctx: &mut Context) {
        self.round += 1;
        self.receivedfrom = ProcessSet::EMPTY;
        ctx.broadcast(Message { round: self.round, values: self.proposalset.clone() });
        for (from, message) in &std::mem::take(&mut self.held) {
            self.receive(*from, message, ctx);
        }
    }

    /// Upon `correct ⊆ receivedfrom ∧ round = N`.
    fn decide(&mut self, ctx: &mut Context) {
        let smallest = self.proposalset.keys().next().expect("a round closes only after the process's own proposal");
        self.decision = Some(smallest.clone());
        ctx.decide(smallest.clone());
    }
}
