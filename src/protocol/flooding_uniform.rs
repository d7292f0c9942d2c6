//! Algorithm 5.3, flooding uniform consensus: flood for N rounds, then take the smallest value.
//!
//! There is no early exit and no DECIDED. N rounds, even without a crash, are the price of nobody
//! ever deciding a value that the survivors might not.

use super::{Consensus, Context, Model, ProcessId, ProcessSet, Round, Rule, Set, Value};

pub const PROPOSE: Rule = Rule::new(5, 3, 1);
pub const COLLECT: Rule = Rule::new(5, 3, 2);
pub const ADVANCE: Rule = Rule::new(5, 3, 3);
pub const DECIDE: Rule = Rule::new(5, 3, 4);

/// `PROPOSAL(round, values)`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Message {
    pub round: Round,
    pub values: Set<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FloodingUniform {
    pub round: Round,
    pub decision: Option<Value>,
    pub proposalset: Set<Value>,
    /// Of this round only.
    pub receivedfrom: ProcessSet,
    /// Messages of later rounds. Dropping one would stall the run; counting it now would break uniformity.
    pub held: Set<(ProcessId, Message)>,
    pub has_proposed: bool,
}

impl Consensus for FloodingUniform {
    type Message = Message;

    const NAME: &'static str = "flooding-uniform";
    const MODEL: Model = Model::TimelyFailStop;
    const UNIFORM: bool = true;

    fn init(_: &Context) -> Self {
        Self {
            round: 1,
            decision: None,
            proposalset: Set::new(),
            receivedfrom: ProcessSet::EMPTY,
            held: Set::new(),
            has_proposed: false,
        }
    }

    /// R1.
    fn propose(&mut self, value: Value, ctx: &mut Context) {
        if self.has_proposed {
            return;
        }
        ctx.fired(PROPOSE);
        self.has_proposed = true;
        self.proposalset.insert_mut(value);
        ctx.broadcast(Message { round: 1, values: self.proposalset.clone() });
    }

    /// R2: a message of a round that is over is discarded.
    fn receive(&mut self, from: ProcessId, message: &Message, ctx: &mut Context) {
        ctx.fired(COLLECT);
        if message.round == self.round {
            self.receivedfrom.insert(from);
            for value in &message.values {
                self.proposalset.insert_mut(value.clone());
            }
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
    /// R3.
    fn advance(&mut self, ctx: &mut Context) {
        ctx.fired(ADVANCE);
        self.round += 1;
        self.receivedfrom = ProcessSet::EMPTY;
        ctx.broadcast(Message { round: self.round, values: self.proposalset.clone() });
        for (from, message) in &std::mem::take(&mut self.held) {
            self.receive(*from, message, ctx);
        }
    }

    /// R4.
    fn decide(&mut self, ctx: &mut Context) {
        ctx.fired(DECIDE);
        let smallest = self.proposalset.first().expect("a round closes only after the process's own proposal");
        self.decision = Some(smallest.clone());
        ctx.decide(smallest.clone());
    }
}
