//! Reduction hints for 5.1 and 5.3. Both only merge sets of values and in the end take the smallest, so the
//! smallest of each set stands for all of it.

use std::cmp::Ordering;

use super::{Reducible, Relevance, View};
use crate::protocol::flooding::{Flooding, Message};
use crate::protocol::flooding_uniform::{self, FloodingUniform};
use crate::protocol::{Map, ProcessId, ProcessSet, Round, ValueSet};

impl Reducible for Flooding {
    fn forget(&mut self, view: &View) {
        if self.decision.is_some() {
            // `propose` does not ask whether the process has decided, and sends what round 1 has gathered.
            self.has_proposed |= !view.may_propose;
            (self.round, self.receivedfrom) = (1, Map::new());
            remove_rounds(&mut self.proposals, |round| self.has_proposed || round > 1);
        } else {
            remove_rounds(&mut self.receivedfrom, |round| round + 1 < self.round);
            remove_rounds(&mut self.proposals, |round| round < self.round);
        }
        let crowded = self.proposals.iter().filter(|(_, values)| values.len() > 1);
        for round in crowded.map(|(&round, _)| round).collect::<Vec<_>>() {
            self.proposals.get_mut(&round).map(keep_smallest);
        }
    }

    fn reduce(message: &mut Message) {
        if let Message::Proposal { values, .. } = message {
            keep_smallest(values);
        }
    }

    fn relevance_of_message(&self, from: ProcessId, message: &Message, view: &View) -> Relevance {
        match *message {
            Message::Decided(_) => Relevance::dead_if(self.decision.is_some() || view.suspects_for_good(from)),
            Message::Proposal { round, .. } if self.decision.is_some() => {
                Relevance::dead_if(round > 1 || self.has_proposed || !view.may_propose)
            }
            Message::Proposal { round, .. } => match round.cmp(&self.round) {
                // Closing a round still compares who was heard in the round before.
                Ordering::Less => Relevance::dead_if(round + 1 < self.round || self.heard(round).contains(from)),
                Ordering::Equal => Relevance::Live,
                Ordering::Greater => until_next_round(self.heard(self.round + 1), view),
            },
        }
    }

    fn relevance_of_suspicion(&self, target: ProcessId, view: &View) -> Relevance {
        if self.decision.is_none() && self.heard(self.round).contains(target) {
            until_next_round(self.heard(self.round + 1), view)
        } else {
            Relevance::dead_if(self.decision.is_some())
        }
    }
}

impl Reducible for FloodingUniform {
    fn forget(&mut self, _: &View) {
        if self.decision.is_some() {
            (self.proposalset, self.receivedfrom) = (ValueSet::default(), ProcessSet::EMPTY);
        }
        keep_smallest(&mut self.proposalset);
    }

    fn reduce(message: &mut flooding_uniform::Message) {
        keep_smallest(&mut message.values);
    }

    fn relevance_of_message(&self, _: ProcessId, message: &flooding_uniform::Message, view: &View) -> Relevance {
        if message.round > self.round {
            until_next_round(self.heard_early(), view)
        } else {
            Relevance::dead_if(self.decision.is_some() || message.round < self.round)
        }
    }

    fn relevance_of_suspicion(&self, target: ProcessId, view: &View) -> Relevance {
        if self.decision.is_none() && self.receivedfrom.contains(target) {
            until_next_round(self.heard_early(), view)
        } else {
            Relevance::dead_if(self.decision.is_some())
        }
    }
}

impl FloodingUniform {
    fn heard_early(&self) -> ProcessSet {
        self.held.iter().filter(|(_, message)| message.round == self.round + 1).map(|&(from, _)| from).collect()
    }
}

/// What matters only in the next round can wait until that round begins, provided that the round cannot
/// end in the same step. It cannot while some unsuspected peer has not been `heard` in it: that peer's
/// message can then come last. After amnesia a peer may send two, and the first would end the round.
fn until_next_round(heard: ProcessSet, view: &View) -> Relevance {
    let awaited = view.setup.everyone().without(view.me).minus(view.suspected).minus(heard);
    if view.outlook.amnesia { Relevance::Live } else { Relevance::Deferrable { suspicion_limit: awaited.len() as u8 } }
}

fn keep_smallest(values: &mut ValueSet) {
    if values.len() > 1 {
        *values = values.keys().take(1).map(|smallest| (smallest.clone(), ())).collect();
    }
}

pub(super) fn remove_rounds<V>(map: &mut Map<Round, V>, is_spent: impl Fn(Round) -> bool) {
    for round in map.keys().copied().filter(|&round| is_spent(round)).collect::<Vec<_>>() {
        map.remove_mut(&round);
    }
}
