//! Algorithm 5.6, read/write epoch consensus: one leader's attempt, in one epoch, to get a value
//! accepted by a majority.
//!
//! The majority that a later leader reads overlaps the majority that accepted, so once a value is
//! decided every later epoch writes that same value.

use super::epoch_change::Epoch;
use super::{Context, Map, ProcessId, ProcessSet, Safeguard, Timestamp, Value, leader_driven};

/// The book's `(valts, val)`: the last value accepted, and the epoch in which that was.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    pub valts: Timestamp,
    pub val: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Message {
    Read,
    State(State),
    Write(Value),
    Accept,
}

/// How far the leader has got. It writes and announces once each, even if duplicates refill their tallies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Idle,
    Reading,
    Writing,
    Done,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EpochConsensus {
    /// The book's `(ets, ℓ)`.
    pub epoch: Epoch,
    pub state: State,
    pub tmpval: Option<Value>,
    pub states: Map<ProcessId, State>,
    /// Senders, not a count of messages: duplicates from one process must not make a majority.
    pub accepted: ProcessSet,
    pub phase: Phase,
}

impl EpochConsensus {
    pub fn init(epoch: Epoch, state: State) -> Self {
        Self { epoch, state, tmpval: None, states: Map::new(), accepted: ProcessSet::EMPTY, phase: Phase::Idle }
    }

    /// Upon `Propose`, at the leader only.
    pub fn propose(&mut self, value: Value, ctx: &mut Context) {
        self.tmpval = Some(value);
        self.phase = Phase::Reading;
        ctx.broadcast(self.stamped(Message::Read));
    }

    /// Takes a message that is stamped with this epoch.
    pub fn receive(&mut self, from: ProcessId, message: &Message, ctx: &mut Context) {
        match message {
            Message::Read => self.report(from, ctx),
            Message::State(state) => self.gather(from, state),
            Message::Write(value) => self.accept(from, value, ctx),
            Message::Accept => self.count(from),
        }
    }

    pub fn fire_condition(&mut self, ctx: &mut Context) -> bool {
        self.write(ctx) || self.announce(ctx)
    }

    /// Upon READ.
    fn report(&self, from: ProcessId, ctx: &mut Context) {
        if from == self.epoch.leader {
            ctx.send(from, self.stamped(Message::State(self.state.clone())));
        }
    }

    /// Upon STATE.
    fn gather(&mut self, from: ProcessId, state: &State) {
        if self.phase == Phase::Reading {
            self.states.insert_mut(from, state.clone());
        }
    }

    /// The most recently accepted value among those gathered. Empty states are left out, because a
    /// value accepted in epoch 0 ties with `(0, ⊥)`.
    pub fn highest(&self) -> Option<&State> {
        self.states.values().filter(|state| state.val.is_some()).max_by_key(|state| state.valts)
    }

    /// Upon `#(states) > N/2`. A value that some process accepted may have been decided, so it replaces the leader's own.
    fn write(&mut self, ctx: &mut Context) -> bool {
        if self.phase != Phase::Reading || !ctx.is_majority(self.states.size()) {
            return false;
        }
        if let Some(state) = self.highest().filter(|_| ctx.keeps(Safeguard::LockIn)) {
            self.tmpval = state.val.clone();
        }
        self.phase = Phase::Writing;
        ctx.broadcast(self.stamped(Message::Write(self.value())));
        true
    }

    /// Upon WRITE. Answers a duplicate too, since the first answer may have died with a crash.
    fn accept(&mut self, from: ProcessId, value: &Value, ctx: &mut Context) {
        if from != self.epoch.leader {
            return;
        }
        let state = State { valts: self.epoch.ts, val: Some(value.clone()) };
        if self.state != state {
            self.state = state;
            self.store_accepted(value, ctx);
        }
        ctx.send(from, self.stamped(Message::Accept));
    }

    /// Upon ACCEPT.
    fn count(&mut self, from: ProcessId) {
        if self.phase == Phase::Writing {
            self.accepted.insert(from);
        }
    }

    /// Upon `#(accepted) > N/2`.
    fn announce(&mut self, ctx: &mut Context) -> bool {
        if self.phase != Phase::Writing || !ctx.is_majority(self.accepted.len()) {
            return false;
        }
        self.phase = Phase::Done;
        ctx.broadcast(leader_driven::Message::Decided(self.value()));
        true
    }

    /// Upon `Abort`. Hands over the state that the next epoch starts from. The caller must then drop this instance.
    pub fn abort(&self) -> State {
        self.state.clone()
    }

    fn value(&self) -> Value {
        self.tmpval.clone().expect("a leader has a value from the moment it reads")
    }

    /// Unstamped, a late WRITE would be recorded under a newer timestamp.
    fn stamped(&self, message: Message) -> leader_driven::Message {
        leader_driven::Message::Epoch(self.epoch.ts, message)
    }
}
