//! The unreduced search: every allowed step from every distinct moment, on the real simulator.
//!
//! It is the oracle against which the reduced search is tested, and it answers the few questions that
//! the reduced one cannot.

use std::hash::Hash;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use strum::VariantArray;

use super::meter::{Meter, STEP};
use super::rounds::Limit;
use super::rules::{Outcome, Rules, Trial};
use crate::check::{Assumption, Judge};
use crate::model::{Message, ProcessSet, Round, size_of_state};
use crate::scenario::{Counter, Expectation, Fault};
use crate::sim::{Action, Envelope, Link, Node, Step};

/// Lasting false suspicions can make a run endless, and a dive into one would never come back.
const DEEPEST: usize = 500;
/// Generous guesses at what anything that is interned keeps alive, and at what each of its fields adds.
const INTERNED_BYTES: usize = 2048;
const FIELD_BYTES: usize = 24;

struct Frame {
    trial: Trial,
    key: Rc<[u32]>,
    step: Option<Rc<Step>>,
    untried: std::vec::IntoIter<Action>,
}

pub(super) struct Plain<'a> {
    rules: &'a Rules,
    meter: &'a Meter<'a>,
    nodes: Numbered<Node>,
    judges: Numbered<Judge>,
    messages: Numbered<Rc<Message>>,
    seen: FxHashSet<Rc<[u32]>>,
    path: Vec<Frame>,
    bytes: usize,
    memory_bytes: usize,
    was_cut_short: bool,
    has_looped: bool,
    /// The limit, once a run has gone beyond it.
    passed: Option<Round>,
}

impl<'a> Plain<'a> {
    pub fn new(rules: &'a Rules, memory_bytes: usize, meter: &'a Meter) -> Self {
        let untried = rules.options(&rules.start).into_iter();
        Self {
            rules,
            meter,
            nodes: Numbered(IndexMap::default()),
            judges: Numbered(IndexMap::default()),
            messages: Numbered(IndexMap::default()),
            seen: FxHashSet::default(),
            path: vec![Frame { trial: rules.start.clone(), key: Rc::default(), step: None, untried }],
            bytes: 0,
            memory_bytes: memory_bytes / 2,
            was_cut_short: false,
            has_looped: false,
            passed: None,
        }
    }

    /// Goes on until the meter's turn is over. The start itself is the caller's to judge.
    pub fn advance(&mut self) -> Outcome {
        while !self.meter.is_turn_over() {
            let Some(frame) = self.path.last_mut() else {
                return match (self.was_cut_short, self.has_looped) {
                    (true, _) => Outcome::Stuck,
                    (false, true) => Outcome::Endless,
                    (false, false) => Outcome::Exhausted(self.passed),
                };
            };
            let Some(action) = frame.untried.next() else {
                self.path.pop();
                continue;
            };
            let mut trial = frame.trial.clone();
            let step = self.rules.take(&mut trial, &action).map(Rc::new);
            let key = self.key(&trial);
            self.meter.spend(2 * STEP + 4 * key.len() as u64);
            self.meter.spend_on_rules(step.as_ref().map_or(0, |step| step.work));
            let bytes = 4 * key.len() + 64;
            if self.rules.is_spoilt(&trial) {
                continue;
            }
            if !self.seen.insert(key.clone()) {
                self.has_looped |= self.rules.minds_loops() && self.path.iter().any(|frame| frame.key == key);
                continue;
            }
            self.meter.count_state();
            if self.rules.solved_under(&trial).is_some() {
                return Outcome::Found(self.path.iter().filter_map(|frame| frame.step.clone()).chain(step).collect());
            }
            self.bytes += bytes;
            let untried: usize = self.path.iter().map(|frame| frame.untried.len()).sum();
            if self.bytes + 4 * size_of::<Action>() * untried > self.memory_bytes {
                return Outcome::Stuck;
            }
            if let Limit::Fixed(limit) = self.rules.limit
                && trial.rounds().any(|round| round > limit)
            {
                self.passed = Some(limit);
            } else if self.path.len() < DEEPEST && !self.rules.is_flooded(&trial) {
                let untried = self.rules.options(&trial).into_iter();
                self.path.push(Frame { trial, key, step, untried });
            } else {
                self.was_cut_short = true;
            }
        }
        Outcome::Paused
    }

    pub fn is_full(&self) -> bool {
        self.bytes > self.memory_bytes
    }

    /// All that the future of a trial depends on, without step numbers and message ids.
    pub fn key(&mut self, trial: &Trial) -> Rc<[u32]> {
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
        let (judge, bytes) = (&trial.moment.judge, &mut self.bytes);
        let judge = self.judges.number(judge, size_of_state, self.meter, bytes);
        let mut key = vec![judge, bits(has_lost), u32::from(world.error.is_some())];
        key.extend(Fault::VARIANTS.iter().map(|&fault| trial.tally.spent[fault]));
        let is_broken = |assumption: Assumption| u32::from(trial.moment.breach(assumption).is_some());
        key.extend(goals.iter().map(|goal| match *goal {
            Expectation::Assumption { assumption, .. } => is_broken(assumption),
            Expectation::Cost(counter, _, bound) => counter.at(&trial.moment).min(bound.saturating_add(1)),
            _ => 0,
        }));
        // No goal can tell one chain from a longer one, once both are beyond its bound.
        let beyond = |goal: &Expectation| match *goal {
            Expectation::Cost(Counter::Steps, _, bound) => bound.saturating_add(1),
            _ => 0,
        };
        let deepest = goals.iter().map(beyond).max().unwrap_or(0);
        for p in everyone.iter() {
            let host = world.host(p);
            key.extend([
                self.nodes.number(&host.node, |node| node.process.size(), self.meter, bytes),
                bits(host.suspected) << 16 | bits(host.timed_out),
                u32::from(world.settings().interrupts[p.index()].is_some()),
                world.later().at(p).count() as u32,
                ordered * trial.last_arrived(p),
                host.depth.min(deepest),
            ]);
            // Only the first drop counts, unless a stubborn link can still undo it.
            let drops = if self.rules.setup.is_logged() { usize::MAX } else { 1 };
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
            let mut copies: Vec<[u32; 4]> = (envelopes.iter())
                .map(|Envelope { link, message, send, depth, .. }| {
                    let message = self.messages.number(message, size_of_state, self.meter, bytes);
                    [link.from.rank() << 8 | link.to.rank(), message, ordered * send, deepest.min(*depth)]
                })
                .collect();
            copies.sort_unstable();
            key.push(copies.len() as u32);
            key.extend(copies.as_flattened());
        }
        key.into()
    }
}

/// Values in the order of first sight, each with its size.
struct Numbered<T>(IndexMap<T, u64, FxBuildHasher>);

impl<T: Clone + Eq + Hash> Numbered<T> {
    /// Keeps a copy of a new value. It pays for the look-up, and for any copy.
    fn number(&mut self, value: &T, size: fn(&T) -> u64, meter: &Meter, bytes: &mut usize) -> u32 {
        let number = self.0.get_index_of(value).unwrap_or_else(|| {
            let size = size(value);
            *bytes += INTERNED_BYTES + FIELD_BYTES * size as usize;
            self.0.insert_full(value.clone(), size).0
        });
        meter.spend(self.0[number] / 2);
        number as u32
    }
}
