//! Algorithm 5.4, hierarchical uniform consensus: the leader of a round announces its value only
//! once every correct process has acknowledged it.
//!
//! Whoever leads later has therefore adopted that value. A round ends only by suspicion, so a run
//! without faults stays in round 1.

use super::reliable_broadcast::{Data, ReliableBroadcast};
use super::{Consensus, Context, Map, ProcessId, ProcessSet, Round, Safeguard, Sendable, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Message {
    Proposal(Value),
    Ack,
    /// DECIDED, inside the reliable broadcast's DATA.
    Decided(Data<Value>),
    /// DECIDED by best-effort broadcast, when the `reliable-decided` safeguard is left out.
    BareDecided(Value),
}

impl Sendable for Data<Value> {
    fn stamp(self, instance: Round) -> super::Message {
        Message::Decided(self).stamp(instance)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HierarchicalUniform {
    pub round: Round,
    pub proposal: Option<Value>,
    pub decision: Option<Value>,
    /// By rank.
    pub proposed: Map<Round, Value>,
    pub ackranks: ProcessSet,
    /// The book's conditions for offering and announcing stay true after firing. These two flags fire each once.
    pub sent: bool,
    pub announced: bool,
    pub rb: ReliableBroadcast<Value>,
}

impl Consensus for HierarchicalUniform {
    type Message = Message;

    fn init(_: &Context) -> Self {
        Self {
            round: 1,
            proposal: None,
            decision: None,
            proposed: Map::new(),
            ackranks: ProcessSet::EMPTY,
            sent: false,
            announced: false,
            rb: ReliableBroadcast::default(),
        }
    }

    /// Upon `Propose`.
    fn propose(&mut self, value: Value, _: &mut Context) {
        if self.proposal.is_none() {
            self.proposal = Some(value);
        }
    }

    fn receive(&mut self, from: ProcessId, message: &Message, ctx: &mut Context) {
        match message {
            Message::Proposal(value) => self.acknowledge(from, value, ctx),
            Message::Ack => self.count(from),
            Message::Decided(data) => self.rb.relay(data, ctx, |value, ctx| decide(&mut self.decision, value, ctx)),
            Message::BareDecided(value) => decide(&mut self.decision, value, ctx),
        }
    }

    fn fire_condition(&mut self, ctx: &mut Context) -> bool {
        self.advance(ctx) || self.offer(ctx) || self.announce(ctx)
    }

    fn round(&self) -> Round {
        self.round
    }

    fn is_at_rest(&self) -> bool {
        self.announced
    }
}

impl HierarchicalUniform {
    /// Upon `round ∈ detectedranks`. A leader's value is adopted on leaving its round, not on receipt.
    fn advance(&mut self, ctx: &mut Context) -> bool {
        if !ctx.suspected.contains_rank(self.round) {
            return false;
        }
        if let Some(value) = self.proposed.get(&self.round) {
            self.proposal = Some(value.clone());
        }
        self.round += 1;
        true
    }

    /// Upon `round = rank(self)`.
    fn offer(&mut self, ctx: &mut Context) -> bool {
        let Some(value) = &self.proposal else { return false };
        if self.round != ctx.me.rank() || self.decision.is_some() || self.sent {
            return false;
        }
        self.sent = true;
        ctx.broadcast(Message::Proposal(value.clone()));
        true
    }

    /// Upon PROPOSAL. Acknowledges this round's leader and later ones, never one that was given up on.
    fn acknowledge(&mut self, from: ProcessId, value: &Value, ctx: &mut Context) {
        self.proposed.insert_mut(from.rank(), value.clone());
        if from.rank() >= self.round {
            ctx.send(from, Message::Ack);
        }
    }

    /// Upon ACK.
    fn count(&mut self, from: ProcessId) {
        self.ackranks.insert(from);
    }

    /// Upon `#(ackranks ∪ detectedranks) = N`.
    fn announce(&mut self, ctx: &mut Context) -> bool {
        let Some(value) = &self.proposal else { return false };
        if !self.sent || self.announced || !ctx.correct().is_subset(self.ackranks) {
            return false;
        }
        self.announced = true;
        // A process that has decided never offers, so whoever missed DECIDED would wait for ever.
        if ctx.keeps(Safeguard::ReliableDecided) {
            self.rb.broadcast(value.clone(), ctx);
        } else {
            ctx.broadcast(Message::BareDecided(value.clone()));
        }
        true
    }
}

/// Upon DECIDED.
fn decide(decision: &mut Option<Value>, value: &Value, ctx: &mut Context) {
    if decision.is_none() {
        *decision = Some(value.clone());
        ctx.decide(value.clone());
    }
}
