//! Algorithm 5.7, leader-driven consensus: run one epoch consensus after another, each starting from
//! the state that the last one was aborted in.
//!
//! Uniform agreement holds whatever the detector says. A wrong suspicion costs an epoch, never safety.

use std::cmp::Ordering;

use super::epoch_consensus::{self, EpochConsensus, State};
use super::{Consensus, Context, ProcessId, Record, Round, Set, Timestamp, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Message {
    /// For the epoch consensus with this timestamp.
    Epoch(Timestamp, epoch_consensus::Message),
    /// Final, whichever epoch it comes from, so it needs no stamp.
    Decided(Value),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LeaderDriven {
    /// This process's own proposal, not the `val` of 5.6.
    pub val: Option<Value>,
    pub proposed: bool,
    pub decision: Option<Value>,
    /// Whom the decision was learned from.
    pub informant: Option<ProcessId>,
    /// Messages of epochs that this process has not started yet.
    pub held: Set<(Timestamp, ProcessId, epoch_consensus::Message)>,
    pub ep: EpochConsensus,
}

impl Consensus for LeaderDriven {
    type Message = Message;

    fn init(ctx: &Context) -> Self {
        Self {
            val: None,
            // A recovered leader has forgotten what it wrote, and could write a second value in one epoch.
            proposed: !ctx.epoch_began_in_this_life,
            decision: None,
            informant: None,
            held: Set::new(),
            ep: EpochConsensus::init(ctx.epoch, State::default()),
        }
    }

    /// Upon `Propose`.
    fn propose(&mut self, value: Value, ctx: &mut Context) {
        if self.val.is_none() {
            self.val = Some(value.clone());
            ctx.store(Record::Proposed { instance: ctx.instance, value });
        }
    }

    /// Upon `StartEpoch`, and `Aborted`. The new epoch inherits `(valts, val)`. Starting afresh would unlock a decided value.
    fn start_epoch(&mut self, ctx: &mut Context) {
        let state = self.ep.abort();
        self.ep = EpochConsensus::init(ctx.epoch, state);
        self.proposed = false;
        for (ts, from, message) in &std::mem::take(&mut self.held) {
            self.route(*from, *ts, message, ctx);
        }
    }

    fn receive(&mut self, from: ProcessId, message: &Message, ctx: &mut Context) {
        match message {
            Message::Epoch(ts, message) => self.route(from, *ts, message, ctx),
            Message::Decided(value) => self.learn(from, value, ctx),
        }
    }

    fn fire_condition(&mut self, ctx: &mut Context) -> bool {
        self.ep.fire_condition(ctx) || self.lead(ctx) || self.relay(ctx)
    }

    fn round(&self) -> Round {
        self.ep.epoch.ts
    }
}

impl LeaderDriven {
    /// Upon `ℓ = self ∧ val ≠ ⊥ ∧ ¬proposed`.
    fn lead(&mut self, ctx: &mut Context) -> bool {
        let Some(value) = &self.val else { return false };
        if self.ep.epoch.leader != ctx.me || self.proposed || self.decision.is_some() {
            return false;
        }
        self.proposed = true;
        self.ep.propose(value.clone(), ctx);
        true
    }

    /// Upon DECIDED.
    fn learn(&mut self, from: ProcessId, value: &Value, ctx: &mut Context) {
        if self.decision.is_some() {
            return;
        }
        self.decision = Some(value.clone());
        self.informant = Some(from);
        ctx.store(Record::Decision { instance: ctx.instance, value: value.clone() });
        ctx.decide(value.clone());
    }

    /// Upon `informant ∉ {self, trusted}`. The informant may have crashed with DECIDED half delivered, and its successor may have
    /// nothing to propose. This sends nothing in a run without faults.
    fn relay(&mut self, ctx: &mut Context) -> bool {
        let Some(value) = &self.decision else { return false };
        if self.informant == Some(ctx.me) || self.informant == Some(ctx.trusted) {
            return false;
        }
        self.informant = Some(ctx.me);
        ctx.broadcast(Message::Decided(value.clone()));
        true
    }

    /// What a family of instances does for a listing. A READ can overtake its NEWEPOCH and nothing sends it again, so an early message is held.
    fn route(&mut self, from: ProcessId, ts: Timestamp, message: &epoch_consensus::Message, ctx: &mut Context) {
        match ts.cmp(&self.ep.epoch.ts) {
            Ordering::Equal => self.ep.receive(from, message, ctx),
            Ordering::Greater => self.held.insert_mut((ts, from, message.clone())),
            Ordering::Less => {}
        }
    }
}
