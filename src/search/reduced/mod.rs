//! The reduced search: the same question over far fewer, far smaller states. `docs/search.md` says why
//! nothing is missed.
//!
//! It visits states in order of the faults spent, so the first counterexample needs the fewest.

mod ending;
mod judges;
mod machines;
mod model;
mod moves;
mod scope;
mod state;
mod store;
mod witness;

use ending::Ending;
use model::Model;
pub(super) use scope::Scope;
use state::State;
use store::{Place, Visited};

use super::meter::Meter;
use super::rules::{Outcome, Rules};
use crate::protocol::Round;
use crate::scenario::Expectation;

pub(super) struct Reduced<'a> {
    rules: &'a Rules,
    model: Model,
    frontier: Frontier,
    /// `None` if nothing can follow the start.
    start: Option<State>,
    /// The round that the goals ask for.
    round: Round,
    memory_bytes: usize,
}

#[derive(Default)]
struct Frontier {
    visited: Visited,
    /// By level, a stack of states to expand, each with its depth.
    waiting: Vec<Vec<(Place, u32)>>,
    lowest: usize,
    faults_allowed: usize,
    /// Each stretch of this many moves adds a level, so that an endless run cannot hold the search up.
    stretch: u32,
    words: Vec<u32>,
    /// The cheapest way to the goals so far, with its level.
    best: Option<(usize, Place, Ending)>,
}

impl<'a> Reduced<'a> {
    pub fn new(rules: &'a Rules, scope: Scope, memory_bytes: usize) -> Self {
        let mut model = Model::new(scope, rules);
        let start = model.start(rules).filter(|_| !model.scope.is_hopeless);
        let mut frontier = Frontier { stretch: 16 * u32::from(rules.setup.processes), ..Frontier::default() };
        if let Some(start) = &start {
            frontier.faults_allowed = start.left.total();
            frontier.add(start, None, 0);
        }
        let rounds = rules.goals.iter().map(|goal| if let Expectation::Reaches(round) = *goal { round } else { 0 });
        Self { rules, model, frontier, start, round: rounds.max().unwrap_or(0), memory_bytes }
    }

    /// Goes on until the meter shows this much work.
    pub fn advance(&mut self, meter: &mut Meter, until: u64) -> Outcome {
        let Some((mut state, mut next)) = self.start.clone().zip(self.start.clone()) else { return Outcome::Exhausted };
        let Self { model, frontier, round, .. } = self;
        let outcome = loop {
            if model.machines.has_overflowed || model.judges.has_overflowed() {
                return Outcome::Stuck;
            }
            let bytes = model.machines.bytes() + model.judges.bytes() + model.moves.bytes() + frontier.bytes();
            // A table that grows needs its old room and twice as much again, and the old is not always reused.
            if bytes > self.memory_bytes / 5 * 3 || !frontier.visited.has_room() {
                break Outcome::Stuck;
            }
            if meter.work >= until {
                break Outcome::Paused;
            }
            let Some((place, depth)) = frontier.pop() else { break Outcome::Exhausted };
            let record = frontier.visited.get(place);
            if record.is_superseded {
                continue;
            }
            state.unpack(record.left, record.words);
            meter.states += 1;
            if let Some(ending) = model.ending(&state, *round) {
                frontier.offer(&state, place, ending);
            }
            let mut work = 10;
            let listed = model.successors(&state, &mut next, |model, _, next| {
                work += 8 + next.sends.len() as u64 / 2;
                // Judging a safety goal is cheap, so it need not wait for the state's turn.
                if let Some(child) = frontier.add(next, Some(place), depth + 1)
                    && !model.scope.quiet
                    && let Some(ending) = model.ending(next, *round)
                {
                    frontier.offer(next, child, ending);
                }
            });
            meter.spend(work + std::mem::take(&mut model.machines.work) + std::mem::take(&mut model.judges.work));
            if listed.is_none() {
                frontier.push(place, depth, frontier.lowest);
                break Outcome::Stuck;
            }
        };
        match self.frontier.best.take() {
            Some((_, place, ending)) => Outcome::Found(self.witness(place, &ending).unwrap_or_default()),
            None => outcome,
        }
    }

    /// Every schedule with fewer faults than this has been tried.
    pub fn cleared(&self) -> u32 {
        let frontier = &self.frontier;
        let left = frontier.waiting.iter().flatten().map(|&(place, _)| frontier.visited.get(place).left.total());
        let is_sound = !self.model.machines.has_overflowed && !self.model.judges.has_overflowed();
        left.max().filter(|_| is_sound).map_or(0, |left| (frontier.faults_allowed - left) as u32)
    }

    fn witness(&mut self, last: Place, ending: &Ending) -> Option<Vec<std::rc::Rc<crate::sim::Step>>> {
        let (visited, blank) = (&self.frontier.visited, self.start.clone()?);
        let mut states: Vec<State> = std::iter::successors(Some(last), |&place| visited.get(place).parent)
            .map(|place| {
                let (record, mut state) = (visited.get(place), blank.clone());
                state.unpack(record.left, record.words);
                state
            })
            .collect();
        states.reverse();
        let mut path = Vec::new();
        for pair in states.windows(2) {
            let mut taken = None;
            self.model.successors(&pair[0], &mut blank.clone(), |_, transition, next| {
                taken = taken.or((*next == pair[1]).then_some(transition));
            });
            path.push((pair[0].clone(), taken?));
        }
        witness::steps(&self.model, self.rules, &path, states.last()?, ending)
    }
}

impl Frontier {
    fn bytes(&self) -> usize {
        self.visited.bytes() + self.waiting.iter().map(|stack| 8 * stack.capacity()).sum::<usize>()
    }

    fn add(&mut self, state: &State, parent: Option<Place>, depth: u32) -> Option<Place> {
        state.pack(&mut self.words);
        let place = self.visited.insert(state.left, parent, &self.words)?;
        self.push(place, depth, self.faults_allowed - state.left.total() + (depth / self.stretch) as usize);
        Some(place)
    }

    fn push(&mut self, place: Place, depth: u32, level: usize) {
        if self.waiting.len() <= level {
            self.waiting.resize(level + 1, Vec::new());
        }
        self.waiting[level].push((place, depth));
    }

    fn offer(&mut self, state: &State, place: Place, ending: Ending) {
        let accusations: usize = ending.rests.iter().map(|(_, way)| way.inputs.accused.len()).sum();
        let faults = self.faults_allowed - state.left.total() + ending.victims.len() + accusations;
        if self.best.as_ref().is_none_or(|best| faults < best.0) {
            self.best = Some((faults, place, ending));
        }
    }

    /// The next state, unless none is left that could lead to the goals more cheaply than the best so far.
    fn pop(&mut self) -> Option<(Place, u32)> {
        while self.best.as_ref().is_none_or(|best| self.lowest < best.0) {
            match self.waiting.get_mut(self.lowest)?.pop() {
                Some(next) => return Some(next),
                None => self.lowest += 1,
            }
        }
        None
    }
}
