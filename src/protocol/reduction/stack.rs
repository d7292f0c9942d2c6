//! Reduction hints for a whole process, put together from that of its layers.

use super::flooding::remove_rounds;
use super::{Outlook, Reducible, Relevance, View};
use crate::protocol::total_order::Spreading;
use crate::protocol::{
    ConsensusMessage, Context, Instance, Message, Process, ProcessId, ProcessSet, Round, STANDALONE, Safeguard,
};

/// Forwards to each algorithm.
macro_rules! forward_to {
    ($($module:ident::$name:ident),*) => {
        impl Instance {
            fn forget(&mut self, view: &View) {
                match self { $(Self::$name(c) => c.forget(view),)* }
            }

            fn relevance_of_message(&self, from: ProcessId, message: &ConsensusMessage, view: &View) -> Relevance {
                match (self, message) {
                    $((Self::$name(c), ConsensusMessage::$name(m)) => c.relevance_of_message(from, m, view),)*
                    _ => Relevance::Live,
                }
            }

            fn is_moot(&self, message: &ConsensusMessage, view: &View) -> bool {
                match (self, message) {
                    $((Self::$name(c), ConsensusMessage::$name(m)) => c.is_moot(m, view),)*
                    _ => false,
                }
            }

            fn relevance_of_suspicion(&self, target: ProcessId, view: &View) -> Relevance {
                match self { $(Self::$name(c) => c.relevance_of_suspicion(target, view),)* }
            }

            fn only_asks(message: &ConsensusMessage) -> bool {
                match message { $(ConsensusMessage::$name(m) => crate::protocol::$module::$name::only_asks(m),)* }
            }

            fn reduce(message: &mut ConsensusMessage) {
                match message { $(ConsensusMessage::$name(m) => crate::protocol::$module::$name::reduce(m),)* }
            }
        }
    };
}
forward_to!(
    flooding::Flooding,
    hierarchical::Hierarchical,
    flooding_uniform::FloodingUniform,
    hierarchical_uniform::HierarchicalUniform,
    leader_driven::LeaderDriven
);

impl Message {
    /// Strips what can influence no recipient.
    pub fn reduce(&mut self) {
        if let Self::Consensus { message, .. } = self {
            Instance::reduce(message);
        }
    }
}

impl Process {
    /// Resets what can no longer influence anything that it sends, stores, decides or delivers. It then
    /// suspects every process that it no longer cares about.
    pub fn forget(&mut self, outlook: Outlook) {
        for &round in self.consensus.by_round.clone().keys() {
            let view = self.view(round, outlook);
            self.consensus.by_round.get_mut(&round).into_iter().for_each(|instance| instance.forget(&view));
        }
        let view = self.view(STANDALONE, outlook);
        if let Some(leadership) = &mut self.consensus.leadership {
            leadership.ec.forget(&view);
        }
        if let Some((_, order)) = &mut self.ordering {
            // Only recovery reads the proposals, and it takes them from the disk.
            remove_rounds(&mut order.proposals, |_| true);
            remove_rounds(&mut order.decisions, |round| round < order.round);
        }
        for peer in self.setup.everyone().without(self.me).iter() {
            if self.relevance_of_suspicion(peer, outlook) == Relevance::Dead {
                self.suspected.insert(peer);
            }
        }
    }

    /// Algorithm 3.3 never asks who relayed an entry.
    pub fn is_anonymous(&self, message: &Message) -> bool {
        matches!((message, &self.ordering), (Message::Data(_), Some((Spreading::Reliable(_), _))))
    }

    pub fn relevance_of_message(&self, from: ProcessId, message: &Message, outlook: Outlook) -> Relevance {
        match message {
            Message::Data(data) => {
                Relevance::dead_if(self.ordering.as_ref().is_none_or(|(spreading, _)| match spreading {
                    Spreading::Reliable(rb) => rb.delivered.contains(data),
                    Spreading::Logged(lurb) => {
                        let is_counted = lurb.ack.get(&data.payload).is_some_and(|relayers| relayers.contains(from));
                        lurb.pending.contains(&data.payload) && (is_counted || lurb.delivered.contains(&data.payload))
                    }
                }))
            }
            Message::EpochChange(message) => (self.consensus.leadership.as_ref())
                .map_or(Relevance::Dead, |leadership| {
                    leadership.ec.relevance(from, message, &self.view(STANDALONE, outlook))
                }),
            Message::Consensus { instance, message } => {
                let view = self.view(*instance, outlook);
                match self.consensus.by_round.get(instance) {
                    Some(alone) if *instance == STANDALONE => {
                        before_a_request(alone.relevance_of_message(from, message, &view), outlook)
                    }
                    Some(instance) => instance.relevance_of_message(from, message, &view),
                    None if self.consensus.leadership.is_some() => {
                        self.new_instance().relevance_of_message(from, message, &view)
                    }
                    // It creates the instance, which at once acts on the present suspicions.
                    None => Relevance::Live,
                }
            }
        }
    }

    /// Whether a message that this process sent asks only for an answer that it will never use.
    pub fn is_moot(&self, message: &Message, outlook: Outlook) -> bool {
        let Message::Consensus { instance, message } = message else { return false };
        self.consensus.by_round.get(instance).is_some_and(|own| own.is_moot(message, &self.view(*instance, outlook)))
    }

    /// A message for an instance that it does not have yet would create that.
    pub fn only_answers(&self, message: &Message) -> bool {
        let Message::Consensus { instance, message } = message else { return false };
        Instance::only_asks(message) && self.consensus.by_round.contains_key(instance)
    }

    /// Of raising a suspicion against this peer, or of withdrawing it.
    pub fn relevance_of_suspicion(&self, target: ProcessId, outlook: Outlook) -> Relevance {
        if self.consensus.leadership.is_some() {
            return Relevance::dead_if(target > self.me);
        }
        // Beneath total order there is always a next instance, which may begin in any step.
        let Some(instance) = self.consensus.by_round.get(&STANDALONE) else { return Relevance::Live };
        before_a_request(instance.relevance_of_suspicion(target, &self.view(STANDALONE, outlook)), outlook)
    }

    /// The instance that a message for an unknown round would create.
    fn new_instance(&self) -> Instance {
        let mut ctx = Context::new(self.me, self.setup, self.suspected);
        self.consensus.share_epoch(&mut ctx);
        Instance::init(&ctx)
    }

    fn view(&self, instance: Round, outlook: Outlook) -> View {
        let is_connected = !self.setup.without.contains(Safeguard::InstanceInit);
        View {
            me: self.me,
            setup: self.setup,
            suspected: if is_connected { self.suspected } else { ProcessSet::EMPTY },
            outlook,
            may_propose: self.ordering.as_ref().map_or(outlook.requests, |(_, order)| order.round <= instance),
        }
    }
}

/// Nothing is claimed about moving an input past a proposal from the application.
fn before_a_request(relevance: Relevance, outlook: Outlook) -> Relevance {
    if outlook.requests && relevance != Relevance::Dead { Relevance::Live } else { relevance }
}
