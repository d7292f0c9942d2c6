//! The unreduced search: every allowed step from every distinct moment, on the real simulator.
//!
//! It is the oracle against which the reduced search is tested, and it answers the few questions that
//! the reduced one cannot.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use strum::VariantArray;

use super::meter::{Meter, STEP, size_of_state};
use super::rules::{Outcome, Rules, Trial};
use crate::check::{Assumption, Judge};
use crate::protocol::{Message, ProcessSet};
use crate::scenario::{Expectation, Fault};
use crate::sim::{Action, Envelope, Link, Node, Step};

/// Lasting false suspicions can make a run endless, and a dive into one would never come back.
const DEEPEST: usize = 500;
/// A generous guess at what an interned node or judge keeps alive.
const INTERNED_BYTES: usize = 4096;

struct Frame {
    trial: Trial,
    step: Option<Rc<Step>>,
    untried: std::vec::IntoIter<Action>,
}

pub(super) struct Plain<'a> {
    rules: &'a Rules,
    meter: &'a Meter<'a>,
    nodes: IndexSet<Node, FxBuildHasher>,
    judges: IndexSet<Judge, FxBuildHasher>,
    messages: IndexSet<Rc<Message>, FxBuildHasher>,
    seen: FxHashSet<Box<[u32]>>,
    path: Vec<Frame>,
    /// The work of taking one step and recognising where it leads.
    step_work: u64,
    bytes_left: usize,
    was_cut_short: bool,
}

impl<'a> Plain<'a> {
    pub fn new(rules: &'a Rules, memory_bytes: usize, meter: &'a Meter) -> Self {
        let untried = rules.options(&rules.start).into_iter();
        Self {
            rules,
            meter,
            nodes: IndexSet::default(),
            judges: IndexSet::default(),
            messages: IndexSet::default(),
            seen: FxHashSet::default(),
            path: vec![Frame { trial: rules.start.clone(), step: None, untried }],
            step_work: 2 * STEP + rules.start.world().hosts.iter().map(|host| size_of_state(&host.node)).sum::<u64>(),
            bytes_left: memory_bytes / 2,
            was_cut_short: false,
        }
    }

    /// Goes on until the meter's turn is over. The start itself is the caller's to judge.
    pub fn advance(&mut self) -> Outcome {
        while !self.meter.is_turn_over() {
            let Some(frame) = self.path.last_mut() else {
                return if self.was_cut_short { Outcome::Stuck } else { Outcome::Exhausted };
            };
            let Some(action) = frame.untried.next() else {
                self.path.pop();
                continue;
            };
            let mut trial = frame.trial.clone();
            let step = self.rules.take(&mut trial, &action).map(Rc::new);
            let key = self.key(&trial);
            self.meter.spend(self.step_work + 4 * key.len() as u64);
            let bytes = 4 * key.len() + 64;
            if self.rules.is_spoilt(&trial) || !self.seen.insert(key) {
                continue;
            }
            self.meter.count_state();
            if self.rules.solved_under(&trial).is_some() {
                return Outcome::Found(self.path.iter().filter_map(|frame| frame.step.clone()).chain(step).collect());
            }
            self.bytes_left = self.bytes_left.saturating_sub(bytes);
            if self.bytes_left < (self.nodes.len() + self.judges.len()) * INTERNED_BYTES {
                return Outcome::Stuck;
            }
            if self.path.len() < DEEPEST {
                let untried = self.rules.options(&trial).into_iter();
                self.path.push(Frame { trial, step, untried });
            } else {
                self.was_cut_short = true;
            }
        }
        Outcome::Paused
    }

    /// All that the future of a trial depends on, without step numbers and message ids.
    fn key(&mut self, trial: &Trial) -> Box<[u32]> {
        let (world, everyone) = (trial.world(), self.rules.setup.everyone());
        let bits = |set: ProcessSet| u32::from(set.bits());
        let (goals, monitor) = (&self.rules.challenge.goals, &trial.moment.monitor);
        // The order of sends matters only to `clean-crash`, and so only if someone can be down.
        let someone_can_be_down = self.rules.has_left(trial, Fault::Crashes)
            || world.up() != everyone
            || world.settings().interrupts.iter().any(Option::is_some);
        let is_goal = |goal: &_| matches!(goal, Expectation::Assumption { assumption: Assumption::CleanCrash, .. });
        let is_judged = self.rules.keeps(Assumption::CleanCrash) || goals.iter().any(is_goal);
        let is_ordered = someone_can_be_down && is_judged;
        let ordered = u32::from(is_ordered);

        let has_lost = everyone.iter().filter(|&p| monitor.has_lost(p)).collect();
        let mut key = vec![intern(&mut self.judges, &trial.moment.judge), bits(has_lost)];
        key.extend(Fault::VARIANTS.iter().map(|&fault| trial.tally.spent[fault]));
        let is_broken = |assumption: Assumption| u32::from(trial.moment.breach(assumption).is_some());
        key.extend(goals.iter().map(|goal| match *goal {
            Expectation::Assumption { assumption, .. } => is_broken(assumption),
            Expectation::Decision(..) | Expectation::Log(..) | Expectation::Property(..) | Expectation::Reaches(_) => 0,
        }));
        for p in everyone.iter() {
            let host = world.host(p);
            key.extend([
                intern(&mut self.nodes, &host.node),
                bits(host.suspected) << 16 | bits(host.timed_out),
                u32::from(world.settings().interrupts[p.index()].is_some()),
                ordered * trial.last_arrived(p),
            ]);
            // Only the first drop counts, unless a stubborn link can still undo it.
            let drops = if self.rules.setup.algorithm.is_logged() { usize::MAX } else { 1 };
            for (send, link) in monitor.dropped(p).take(if is_ordered { drops } else { 0 }) {
                key.push(send << 8 | if drops > 1 { link.to.rank() } else { 0 });
            }
            key.push(0);
        }
        let links = everyone.iter().flat_map(|from| everyone.iter().map(move |to| Link { from, to }));
        let remembered = links.flat_map(|link| world.stubborn.remembered(link)).collect();
        let remembered: Vec<&Envelope> =
            if self.rules.has_left(trial, Fault::Recoveries) { remembered } else { Vec::new() };
        for envelopes in [world.network.all(), world.stubborn.dropped().collect(), remembered] {
            let mut copies: Vec<[u32; 3]> = (envelopes.iter())
                .map(|Envelope { link, message, send, .. }| {
                    [link.from.rank() << 8 | link.to.rank(), intern(&mut self.messages, message), ordered * send]
                })
                .collect();
            copies.sort_unstable();
            key.push(copies.len() as u32);
            key.extend(copies.as_flattened());
        }
        key.into()
    }
}

/// The number of a value in a table, which gains a copy of it if it is new.
pub(super) fn intern<T: Clone + Eq + std::hash::Hash>(table: &mut IndexSet<T, FxBuildHasher>, value: &T) -> u32 {
    table.get_index_of(value).unwrap_or_else(|| table.insert_full(value.clone()).0) as u32
}
