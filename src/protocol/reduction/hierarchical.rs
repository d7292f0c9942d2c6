//! Reduction hints for 5.2 and 5.4. A process acts on the rounds up to its own, and on each only in its turn.

use super::flooding::remove_rounds;
use super::{Reducible, Relevance, View};
use crate::protocol::hierarchical::{self, Hierarchical};
use crate::protocol::hierarchical_uniform::{HierarchicalUniform, Message};
use crate::protocol::{ProcessId, ProcessSet, Safeguard};

impl Reducible for Hierarchical {
    fn forget(&mut self, view: &View) {
        if self.broadcast {
            (self.round, self.proposal, self.proposer) = (view.me.rank(), None, 0);
        }
        self.delivered = self.delivered.iter().filter(|&p| self.round <= p.rank() && p < view.me).collect();
    }

    fn relevance_of_message(&self, from: ProcessId, _: &hierarchical::Message, view: &View) -> Relevance {
        let checks = !view.setup.without.contains(Safeguard::ProposerCheck);
        // `advance` will stop at the sender's round and wait for this very message.
        let will_be_awaited = from.rank() > self.round && !view.suspected.contains(from) && !view.outlook.amnesia;
        // One suspicion can set several instances going, and they must decide in the same order.
        let is_alone = !view.setup.algorithm.is_total_order();
        if self.broadcast || from > view.me || (checks && from.rank() <= self.proposer && from.rank() < self.round) {
            Relevance::Dead
        } else if checks && will_be_awaited && is_alone {
            Relevance::ALWAYS_DEFERRABLE
        } else {
            Relevance::Live
        }
    }

    fn relevance_of_suspicion(&self, target: ProcessId, view: &View) -> Relevance {
        if self.broadcast || target > view.me || target.rank() < self.round || self.delivered.contains(target) {
            Relevance::Dead
        } else if target.rank() > self.round {
            Relevance::ALWAYS_DEFERRABLE
        } else {
            Relevance::Live
        }
    }
}

impl Reducible for HierarchicalUniform {
    fn forget(&mut self, view: &View) {
        let is_done = self.has_led();
        if is_done {
            (self.proposal, self.ackranks) = (None, ProcessSet::EMPTY);
        }
        remove_rounds(&mut self.proposed, |rank| is_done || rank < self.round || rank >= view.me.rank());
    }

    fn relevance_of_message(&self, from: ProcessId, message: &Message, _: &View) -> Relevance {
        Relevance::dead_if(match message {
            Message::Proposal(_) => from.rank() < self.round,
            Message::Ack => self.has_led() || self.ackranks.contains(from),
            Message::Decided(data) => self.rb.delivered.contains(data),
            Message::BareDecided(_) => self.decision.is_some(),
        })
    }

    fn relevance_of_suspicion(&self, target: ProcessId, view: &View) -> Relevance {
        let will_pass_its_round = self.round <= target.rank() && target < view.me;
        if !will_pass_its_round && (self.has_led() || self.ackranks.contains(target)) {
            Relevance::Dead
        } else if target.rank() != self.round && (!self.sent || self.has_led()) {
            Relevance::ALWAYS_DEFERRABLE
        } else {
            Relevance::Live
        }
    }
}

impl HierarchicalUniform {
    /// Whether neither `offer` nor `announce` can fire any more.
    fn has_led(&self) -> bool {
        self.announced || (self.decision.is_some() && !self.sent)
    }
}
