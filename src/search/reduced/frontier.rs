//! The states that have been reached, and the order in which they are expanded.
//!
//! Those with the fewest faults spent go first, so that a counterexample needs no more faults than it must.
//! In a large space that would put off the deep failures for ever, so the search can also dive at random.
//! Either way each state is expanded once, and no dive is wasted on the way to `holds`.
//!
//! A state beyond the bound on rounds is parked until the bound has risen.

use std::collections::BTreeMap;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

use super::state::{Left, State};
use super::store::{Place, Visited};
use crate::model::Round;

#[derive(Clone, Copy)]
pub struct Pending {
    pub place: Place,
    /// Macro-steps from the start.
    pub depth: u32,
    pub round: Round,
}

pub struct Frontier {
    pub visited: Visited,
    /// By level, which is the number of faults spent, plus one for each `stretch` of macro-steps. An endless run
    /// therefore climbs, and cannot hold up the rest.
    waiting: Vec<Vec<Pending>>,
    pub bound: Round,
    /// By round.
    parked: BTreeMap<Round, Vec<Pending>>,
    /// The furthest round of any state so far.
    pub furthest: Round,
    stretch: u32,
    lowest: usize,
    /// The levels of the states added since the last one was taken.
    fresh: Vec<usize>,
    faults_allowed: usize,
    random: Pcg32,
    words: Vec<u32>,
}

impl Frontier {
    pub fn new(start: &State, round: Round, bound: Round) -> Self {
        let mut frontier = Self {
            visited: Visited::default(),
            waiting: Vec::new(),
            bound,
            parked: BTreeMap::new(),
            furthest: 0,
            stretch: 16 * start.machines.len() as u32,
            lowest: 0,
            fresh: Vec::new(),
            faults_allowed: start.left.total(),
            random: Pcg32::seed_from_u64(0),
            words: Vec::new(),
        };
        frontier.add(start, round, None);
        frontier
    }

    pub fn bytes(&self) -> usize {
        let stacks = self.waiting.iter().chain(self.parked.values());
        self.visited.bytes() + size_of::<Pending>() * stacks.map(Vec::capacity).sum::<usize>()
    }

    pub fn faults_spent(&self, state: &State) -> usize {
        self.faults_allowed - state.left.total()
    }

    /// Every schedule with fewer faults than this has been tried.
    pub fn cleared(&self) -> usize {
        let left = self
            .waiting
            .iter()
            .chain(self.parked.values())
            .flatten()
            .map(|pending| self.visited.get(pending.place).left.total());
        left.max().map_or(0, |left| self.faults_allowed - left)
    }

    /// Returns its place if it is new.
    #[inline]
    pub fn add(&mut self, state: &State, round: Round, parent: Option<Pending>) -> Option<Place> {
        state.pack(&mut self.words);
        let place = self.visited.insert(state.left, parent.map(|parent| parent.place), &self.words)?;
        self.furthest = self.furthest.max(round);
        self.put(state.left, Pending { place, round, depth: parent.map_or(0, |parent| parent.depth + 1) });
        Some(place)
    }

    pub fn put(&mut self, left: Left, pending: Pending) {
        let level = self.faults_allowed - left.total() + (pending.depth / self.stretch) as usize;
        self.lowest = self.lowest.min(level);
        if self.waiting.len() <= level {
            self.waiting.resize(level + 1, Vec::new());
        }
        self.waiting[level].push(pending);
        self.fresh.push(level);
    }

    pub fn park(&mut self, pending: Pending) {
        self.parked.entry(pending.round).or_default().push(pending);
    }

    /// Each parked state's round and faults left, from the lowest round up.
    pub fn parked(&self) -> impl Iterator<Item = (Round, Left)> {
        let records = self.parked.values().flatten().map(|pending| (pending.round, self.visited.get(pending.place)));
        records.filter(|(_, record)| !record.is_superseded).map(|(round, record)| (round, record.left))
    }

    /// The newest parked state of the furthest round.
    pub fn take_furthest(&mut self) -> Option<Pending> {
        self.parked.values_mut().rev().find_map(Vec::pop)
    }

    pub fn raise(&mut self, bound: Round) {
        self.bound = bound;
        while let Some(stack) = self.parked.first_entry().filter(|stack| *stack.key() <= bound) {
            stack.remove().into_iter().for_each(|pending| self.put(self.visited.get(pending.place).left, pending));
        }
        self.fresh.clear();
    }

    /// The newest state of the lowest level, if that is below `ceiling`.
    pub fn take(&mut self, ceiling: usize) -> Option<Pending> {
        self.fresh.clear();
        self.lowest += self.waiting[self.lowest..].iter().position(|stack| !stack.is_empty())?;
        self.waiting[self.lowest].pop_if(|_| self.lowest < ceiling)
    }

    /// A child of the last state, or else the shallowest of so many drawn from one level, with a liking for low levels.
    pub fn take_at_random(&mut self, draws: usize) -> Option<Pending> {
        let mut below = |bound: usize| self.random.next_u32() as usize % bound;
        // A state has many more faulty children than others, so the level is drawn first.
        let mut levels = self.fresh.clone();
        levels.retain(|&level| level <= self.faults_allowed);
        levels.sort_unstable();
        levels.dedup();
        let (level, back) = if levels.is_empty() {
            levels.extend((0..self.waiting.len()).filter(|&level| !self.waiting[level].is_empty()));
            let level = *levels.get(below(levels.len().max(1)).min(below(levels.len().max(1))))?;
            let stack = &self.waiting[level];
            (level, (0..draws).map(|_| below(stack.len())).min_by_key(|back| stack[stack.len() - 1 - back].depth)?)
        } else {
            let level = if below(4) > 0 { levels[0] } else { levels[below(levels.len())] };
            (level, below(self.fresh.iter().filter(|&&fresh| fresh == level).count()))
        };
        self.fresh.clear();
        let stack = &mut self.waiting[level];
        Some(stack.swap_remove(stack.len() - 1 - back))
    }
}
