//! One process: its stack of layers, and the loop that makes a step.
//!
//! A step runs the handler for its input, fires standing conditions (lowest layer first) until none is
//! true, then does the same for each message that the process sent to itself. Nothing is re-entered.

use super::instances::Instances;
use super::total_order::{Spreading, TotalOrder};
use super::{Context, Effect, Entry, Message, ProcessId, ProcessSet, Record, Round, STANDALONE, Setup, Value};

pub enum Input {
    Propose(Value),
    Broadcast(Entry),
    /// From this position of the log on, counted from 1.
    Read(usize),
    Receive(ProcessId, Message),
    Suspect(ProcessId),
    Restore(ProcessId),
}

/// A process's memory. A crash loses all of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Process {
    pub me: ProcessId,
    pub setup: Setup,
    pub suspected: ProcessSet,
    pub consensus: Instances,
    /// In total-order algorithms, the broadcast beneath and the layer on top.
    pub ordering: Option<(Spreading, TotalOrder)>,
}

impl Process {
    pub fn start(me: ProcessId, setup: Setup) -> Self {
        let mut ctx = Context::new(me, setup, ProcessSet::EMPTY);
        let mut process = Self::blank(&ctx);
        process.create_standalone(&mut ctx);
        process
    }

    /// Starts again after a crash: from its records if the algorithm is logged, and otherwise afresh.
    pub fn restart(me: ProcessId, setup: Setup, records: &[Record]) -> (Self, Vec<Effect>) {
        if !setup.algorithm.is_logged() {
            return (Self::start(me, setup), Vec::new());
        }
        let mut ctx = Context::new(me, setup, ProcessSet::EMPTY);
        let mut process = Self::blank(&ctx);
        if let Some((spreading, order)) = &mut process.ordering {
            order.recover(records, spreading, &mut process.consensus, &mut ctx);
        } else {
            process.consensus.recover_leadership(records, &mut ctx);
            process.consensus.recover_instances(records, &mut ctx);
            process.create_standalone(&mut ctx);
        }
        let effects = process.finish_step(ctx);
        (process, effects)
    }

    /// Takes one step. A request that the algorithm has no use for does nothing.
    pub fn handle(&mut self, input: Input) -> Vec<Effect> {
        let mut ctx = Context::new(self.me, self.setup, self.suspected);
        ctx.round = self.round();
        match (input, &mut self.ordering) {
            (Input::Propose(value), None) => self.consensus.propose(STANDALONE, value, &mut ctx),
            (Input::Broadcast(entry), Some((spreading, _))) => spreading.broadcast(entry, &mut ctx),
            (Input::Read(from), Some((_, order))) => order.read(from, &mut ctx),
            (Input::Propose(_), Some(_)) | (Input::Broadcast(_) | Input::Read(_), None) => {}
            (Input::Receive(from, message), _) => self.receive(from, &message, &mut ctx),
            (Input::Suspect(target), _) => self.detect(self.suspected.with(target), &mut ctx),
            (Input::Restore(target), _) => self.detect(self.suspected.without(target), &mut ctx),
        }
        self.finish_step(ctx)
    }

    /// The round of a fail-stop consensus, the epoch of a leader-driven one, or the instance that
    /// total order has reached.
    pub fn round(&self) -> Round {
        match &self.ordering {
            Some((_, order)) => order.round,
            None => self.consensus.by_round[&STANDALONE].round(),
        }
    }

    fn blank(ctx: &Context) -> Self {
        let ordering = ctx.setup.algorithm.is_total_order().then(|| (Spreading::new(ctx), TotalOrder::init()));
        Self { me: ctx.me, setup: ctx.setup, suspected: ctx.suspected, consensus: Instances::new(ctx), ordering }
    }

    fn create_standalone(&mut self, ctx: &mut Context) {
        if self.ordering.is_none() {
            self.consensus.create(STANDALONE, ctx);
        }
    }

    fn detect(&mut self, suspected: ProcessSet, ctx: &mut Context) {
        if suspected != self.suspected {
            (self.suspected, ctx.suspected) = (suspected, suspected);
            self.consensus.detect();
        }
    }

    fn receive(&mut self, from: ProcessId, message: &Message, ctx: &mut Context) {
        match message {
            Message::Data(data) => {
                if let Some((spreading, order)) = &mut self.ordering {
                    spreading.receive(from, data, order, ctx);
                }
            }
            Message::EpochChange(message) => self.consensus.receive_epoch_change(from, message, ctx),
            Message::Consensus { instance, message } => self.consensus.receive(*instance, from, message, ctx),
        }
    }

    fn finish_step(&mut self, mut ctx: Context) -> Vec<Effect> {
        loop {
            ctx.round = self.round();
            if self.fire_condition(&mut ctx) {
                continue;
            }
            let Some(message) = ctx.loopback.pop_front() else { return ctx.effects };
            self.receive(self.me, &message, &mut ctx);
        }
    }

    fn fire_condition(&mut self, ctx: &mut Context) -> bool {
        let Some((_, order)) = &mut self.ordering else { return self.consensus.fire_condition(ctx) };
        for (round, decision) in std::mem::take(&mut ctx.decided) {
            order.note(round, decision, ctx);
        }
        self.consensus.fire_condition(ctx) || order.fire_condition(&mut self.consensus, ctx)
    }
}
