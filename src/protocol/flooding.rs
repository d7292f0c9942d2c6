//! Algorithm 5.1, flooding consensus: pass on every value, round after round, until a round shows no
//! new crash; then take the smallest.
//!
//! Agreement rests on the detector never accusing a live process. `correct` is read in two places,
//! and a false suspicion spoils both: a round closes without that process's values, and its DECIDED
//! is thrown away.

use super::value::merge;
use super::{Consensus, Context, Map, ProcessId, ProcessSet, Round, Value, ValueSet};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Message {
    Proposal { round: Round, values: ValueSet },
    Decided(Value),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Flooding {
    pub round: Round,
    pub decision: Option<Value>,
    /// Maps, not arrays of N: a run outside the model can pass round N.
    pub receivedfrom: Map<Round, ProcessSet>,
    pub proposals: Map<Round, ValueSet>,
    pub has_proposed: bool,
}

impl Consensus for Flooding {
    type Message = Message;

    fn init(ctx: &Context) -> Self {
        // Round 0 counts as heard from all of Π, so deciding in round 1 takes everyone's proposal.
        let receivedfrom = Map::new().insert(0, ctx.setup.everyone());
        Self { round: 1, decision: None, receivedfrom, proposals: Map::new(), has_proposed: false }
    }

    /// Upon `Propose`.
    fn propose(&mut self, value: Value, ctx: &mut Context) {
        if self.has_proposed {
            return;
        }
        self.has_proposed = true;
        let mut values = self.values(1);
        values.insert(value, ());
        self.proposals.insert_mut(1, values.clone());
        ctx.broadcast(Message::Proposal { round: 1, values });
    }

    fn receive(&mut self, from: ProcessId, message: &Message, ctx: &mut Context) {
        match message {
            Message::Proposal { round, values } => self.collect(from, *round, values),
            Message::Decided(value) => self.adopt(from, value, ctx),
        }
    }

    fn fire_condition(&mut self, ctx: &mut Context) -> bool {
        if self.decision.is_some() || !ctx.correct().is_subset(self.heard(self.round)) {
            return false;
        }
        if self.heard(self.round) == self.heard(self.round - 1) {
            self.decide(ctx);
        } else {
            self.advance(ctx);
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

impl Flooding {
    /// `receivedfrom[round]`.
    pub fn heard(&self, round: Round) -> ProcessSet {
        self.receivedfrom.get(&round).copied().unwrap_or_default()
    }

    /// `proposals[round]`.
    pub fn values(&self, round: Round) -> ValueSet {
        self.proposals.get(&round).cloned().unwrap_or_default()
    }

    /// Upon PROPOSAL. Files a proposal under its own round, which may be a past or a future one.
    fn collect(&mut self, from: ProcessId, round: Round, values: &ValueSet) {
        self.receivedfrom.insert_mut(round, self.heard(round).with(from));
        let mut known = self.values(round);
        merge(&mut known, values);
        self.proposals.insert_mut(round, known);
    }

    /// Upon `receivedfrom[round] = receivedfrom[round − 1]`. The same senders as last round means no new crash, so everyone holds the same values.
    fn decide(&mut self, ctx: &mut Context) {
        let smallest = self.values(self.round).keys().next().cloned();
        self.settle_on(smallest.expect("a round closes only after the process's own proposal"), ctx);
    }

    /// Upon `receivedfrom[round] ≠ receivedfrom[round − 1]`. Someone went missing, and may have told others a value that this process has not seen.
    fn advance(&mut self, ctx: &mut Context) {
        ctx.broadcast(Message::Proposal { round: self.round + 1, values: self.values(self.round) });
        self.round += 1;
    }

    /// Upon DECIDED. Adopts the decision of a process that is still believed correct.
    fn adopt(&mut self, from: ProcessId, value: &Value, ctx: &mut Context) {
        if self.decision.is_some() || !ctx.correct().contains(from) {
            return;
        }
        self.settle_on(value.clone(), ctx);
    }

    fn settle_on(&mut self, value: Value, ctx: &mut Context) {
        self.decision = Some(value.clone());
        // A process that has decided starts no more rounds, so others may hear this only from it.
        ctx.broadcast(Message::Decided(value.clone()));
        ctx.decide(value);
    }
}
