//! Reduction hints for 5.5 to 5.7. Timestamps only rise, and a process trusts nobody of a later rank than its own.

use std::cmp::Ordering;

use super::{Reducible, Relevance, View};
use crate::protocol::epoch_change::{self, EpochChange};
use crate::protocol::epoch_consensus::{self, Phase};
use crate::protocol::leader_driven::{LeaderDriven, Message};
use crate::protocol::{Map, ProcessId, ProcessSet};

impl Reducible for LeaderDriven {
    fn forget(&mut self, view: &View) {
        if self.decision.is_some() && (self.val.is_some() || !view.may_propose) {
            self.val = self.decision.clone();
        }
        self.proposed |= self.decision.is_some() || self.ep.epoch.leader != view.me;
        if matches!(self.ep.phase, Phase::Writing | Phase::Done) {
            self.ep.states = Map::new();
        }
        if self.ep.phase == Phase::Done {
            (self.ep.tmpval, self.ep.accepted) = (None, ProcessSet::EMPTY);
        }
    }

    fn only_asks(message: &Message) -> bool {
        matches!(message, Message::Epoch(_, epoch_consensus::Message::Read))
    }

    fn is_moot(&self, message: &Message, view: &View) -> bool {
        let is_reading = |ts| self.ep.epoch.ts == ts && self.ep.phase == Phase::Reading;
        !view.outlook.amnesia
            && matches!(*message, Message::Epoch(ts, epoch_consensus::Message::Read) if !is_reading(ts))
    }

    fn relevance_of_message(&self, _: ProcessId, message: &Message, view: &View) -> Relevance {
        let Message::Epoch(ts, message) = message else { return Relevance::dead_if(self.decision.is_some()) };
        // The step that starts an epoch answers held messages first, and only then relays a decision.
        let may_relay =
            view.setup.algorithm.is_total_order() || (self.decision.is_some() && self.informant != Some(view.me));
        match ts.cmp(&self.ep.epoch.ts) {
            Ordering::Less => Relevance::Dead,
            Ordering::Equal => Relevance::dead_if(match message {
                epoch_consensus::Message::State(_) => matches!(self.ep.phase, Phase::Writing | Phase::Done),
                epoch_consensus::Message::Accept => self.ep.phase == Phase::Done,
                epoch_consensus::Message::Read | epoch_consensus::Message::Write(_) => false,
            }),
            Ordering::Greater if view.outlook.amnesia || (view.outlook.send_order && may_relay) => Relevance::Live,
            Ordering::Greater => Relevance::ALWAYS_DEFERRABLE,
        }
    }
}

impl EpochChange {
    pub(super) fn forget(&mut self, view: &View) {
        for p in view.setup.everyone().iter().filter(|&p| !may_trust(p, view)) {
            self.offered.remove_mut(&p);
            self.refused.remove_mut(&p);
        }
    }

    pub(super) fn relevance(&self, from: ProcessId, message: &epoch_change::Message, view: &View) -> Relevance {
        Relevance::dead_if(match *message {
            epoch_change::Message::NewEpoch(ts) => {
                !may_trust(from, view) || self.offered.get(&from).is_some_and(|&known| known >= ts)
            }
            epoch_change::Message::Nack { nts, .. } => nts < self.ts,
        })
    }
}

fn may_trust(p: ProcessId, view: &View) -> bool {
    p <= view.me && !view.suspects_for_good(p)
}
