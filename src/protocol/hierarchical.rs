//! Algorithm 5.2, hierarchical consensus: round i belongs to pi, which decides the value it holds and
//! imposes it on every later rank.
//!
//! It is not uniform: p1 decides at once, and if it crashes unheard p2 imposes another value.

use super::{Consensus, Context, Model, ProcessId, ProcessSet, Round, Rule, Safeguard, Value};

pub const PROPOSE: Rule = Rule::new(5, 2, 1);
pub const IMPOSE: Rule = Rule::new(5, 2, 2);
pub const ADOPT: Rule = Rule::new(5, 2, 3);
pub const ADVANCE: Rule = Rule::new(5, 2, 4);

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

    const NAME: &'static str = "hierarchical";
    const MODEL: Model = Model::FailStop;
    const UNIFORM: bool = false;

    fn init(_: &Context) -> Self {
        Self { round: 1, proposal: None, proposer: 0, broadcast: false, delivered: ProcessSet::EMPTY }
    }

    /// R1.
    fn propose(&mut self, value: Value, ctx: &mut Context) {
        if self.proposal.is_none() {
            ctx.fired(PROPOSE);
            self.proposal = Some(value);
        }
    }

    /// R3: receiving DECIDED is not deciding. Each process decides in its own round only.
    fn receive(&mut self, from: ProcessId, Message::Decided(value): &Message, ctx: &mut Context) {
        ctx.fired(ADOPT);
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
    /// R2.
    fn impose(&mut self, ctx: &mut Context) -> bool {
        let Some(value) = &self.proposal else { return false };
        if self.round != ctx.me.rank() || self.broadcast {
            return false;
        }
        ctx.fired(IMPOSE);
        self.broadcast = true;
        ctx.broadcast(Message::Decided(value.clone()));
        ctx.decide(value.clone());
        true
    }

    /// R4: it stops after round N, since no process has a higher rank.
    fn advance(&mut self, ctx: &mut Context) -> bool {
        if !self.delivered.union(ctx.suspected).contains_rank(self.round) {
            return false;
        }
        ctx.fired(ADVANCE);
        self.round += 1;
        true
    }
}
