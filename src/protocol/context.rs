//! What a rule can see and do besides its own variables, for the length of one step.

use std::collections::VecDeque;

use super::epoch_change::Epoch;
use super::{
    Announcement, Effect, Message, ProcessId, ProcessSet, Record, Round, STANDALONE, Safeguard, Sendable, Setup, Value,
};

pub struct Context {
    pub me: ProcessId,
    pub setup: Setup,
    /// Whom the failure detector suspects now.
    pub suspected: ProcessSet,
    /// The consensus instance whose rule is running. Its messages and records are stamped with this.
    pub(super) instance: Round,
    /// The round of the layer on top, as the rule that is running found it.
    pub(super) round: Round,
    /// The epoch that this process is in.
    pub(super) epoch: Epoch,
    /// False in an epoch that was read back from disk, which a recovered leader must not resume.
    pub(super) epoch_began_in_this_life: bool,
    /// Whom epoch-change trusts now.
    pub(super) trusted: ProcessId,
    /// Messages from this process to itself, which it handles before the step ends.
    pub(super) loopback: VecDeque<Message>,
    /// Decisions that the layer above has yet to note.
    pub(super) decided: Vec<(Round, Value)>,
    pub(super) effects: Vec<Effect>,
}

impl Context {
    pub(super) fn new(me: ProcessId, setup: Setup, suspected: ProcessSet) -> Self {
        Self {
            me,
            setup,
            suspected,
            instance: STANDALONE,
            round: setup.algorithm.is_total_order().into(),
            epoch: Epoch::INITIAL,
            epoch_began_in_this_life: true,
            trusted: ProcessId::FIRST,
            loopback: VecDeque::new(),
            decided: Vec::new(),
            effects: Vec::new(),
        }
    }

    /// The book's `correct`: everyone who is not suspected. It is a belief, and may be wrong.
    pub fn correct(&self) -> ProcessSet {
        self.setup.everyone().minus(self.suspected)
    }

    pub fn is_majority(&self, count: usize) -> bool {
        count >= self.setup.majority()
    }

    /// True unless the scenario leaves this safeguard out.
    pub fn keeps(&self, safeguard: Safeguard) -> bool {
        !self.setup.without.contains(safeguard)
    }

    pub fn send(&mut self, to: ProcessId, message: impl Sendable) {
        let message = message.stamp(self.instance);
        if to == self.me {
            self.loopback.push_back(message);
        } else {
            self.effects.push(Effect::Send(to, message));
        }
    }

    /// Writes to stable storage. An unlogged algorithm has none, so the rules that it shares with its
    /// logged form run the same, minus this statement.
    pub fn store(&mut self, record: Record) {
        if self.setup.algorithm.is_logged() {
            self.effects.push(Effect::Store(record));
        }
    }

    pub fn announce(&mut self, announcement: Announcement) {
        self.effects.push(Effect::Announce(announcement, self.round));
    }

    /// The book's `Decide` event.
    pub fn decide(&mut self, value: Value) {
        self.decided.push((self.instance, value.clone()));
        self.announce(Announcement::Decide { instance: self.instance, value });
    }
}
