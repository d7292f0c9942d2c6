//! The reduced search: the same question over far fewer, far smaller states. `docs/search.md` says why
//! nothing is missed.

mod ending;
mod frontier;
mod inboxes;
mod judges;
mod ladder;
mod loops;
mod machines;
mod macro_steps;
mod scope;
mod sending;
mod state;
mod store;
mod transitions;
mod turns;
mod walk;
mod waves;
mod witness;

use std::rc::Rc;

use ending::Ending;
use frontier::{Frontier, Pending};
use ladder::{Ladder, Rung};
use loops::Loops;
pub(super) use scope::{Scope, Sharing};
pub(super) use sending::Sending;
use state::State;
use store::Place;
use transitions::TransitionSystem;
use walk::Halt;
pub(super) use waves::Waves;

use super::meter::{Budget, Meter};
use super::rules::{Outcome, Rules};
use crate::listing::analysis::Analysis;
use crate::sim::Step;

/// Every so many turns, one is spent on random dives.
const DIVE_EVERY: u32 = 3;
/// Most waiting states lie near the end of a run, where an edit has had its chance. So a dive into an edited stack
/// begins at the shallowest of this many.
const DRAWS_WHEN_EDITED: usize = 32;

pub(super) struct Reduced<'a> {
    rules: &'a Rules,
    meter: &'a Meter<'a>,
    system: TransitionSystem<'a>,
    frontier: Frontier,
    ladder: Ladder,
    loops: Option<Loops>,
    /// Room to work in: the state being expanded, and a successor.
    state: State,
    next: State,
    best: Option<Find>,
    memory_bytes: usize,
    turns: u32,
}

/// A way to the goals.
struct Find {
    faults: usize,
    place: Place,
    ending: Ending,
}

impl<'a> Reduced<'a> {
    /// `None` if the start itself rules the goals out.
    pub fn new(
        rules: &'a Rules,
        scope: Scope,
        analysis: &Analysis,
        Budget { memory_bytes, work }: Budget,
        meter: &'a Meter,
    ) -> Option<Self> {
        let mut system = TransitionSystem::new(scope, rules, analysis.clone(), meter);
        let start = system.start(rules);
        let state = start.filter(|_| !system.scope.is_hopeless)?;
        let round = system.furthest(&state);
        let ladder = Ladder::new(rules, &system.scope, work);
        let (frontier, next) = (Frontier::new(&state, round, ladder.first), state.clone());
        // A table that grows needs its old room and twice as much again, and the old is not always reused.
        Some(Self {
            rules,
            meter,
            system,
            frontier,
            ladder,
            loops: rules.minds_loops().then(Loops::default),
            state,
            next,
            best: None,
            memory_bytes: memory_bytes / 5 * 3,
            turns: 0,
        })
    }

    /// Goes on until the meter's turn is over.
    pub fn advance(&mut self) -> Outcome {
        self.turns += 1;
        self.take_turn(self.turns.is_multiple_of(DIVE_EVERY))
    }

    /// The same, with the whole turn spent on dives.
    pub fn dive(&mut self) -> Outcome {
        self.take_turn(true)
    }

    fn take_turn(&mut self, is_diving: bool) -> Outcome {
        let draws = if self.rules.setup.stack.is_edited() { DRAWS_WHEN_EDITED } else { 1 };
        let outcome = loop {
            let others = self.system.judges.bytes() + self.system.macro_steps.bytes() + self.frontier.bytes();
            self.system.machines.room =
                self.memory_bytes.saturating_sub(others + self.loops.as_ref().map_or(0, Loops::bytes));
            if self.system.machines.is_misled {
                return Outcome::Found(Vec::new());
            }
            if self.has_overflowed() || self.system.machines.is_full() || !self.frontier.visited.has_room() {
                break Outcome::Stuck;
            }
            if let Some(round) = self.ladder.settle(&self.frontier, self.meter.work()) {
                break Outcome::Exhausted(Some(round));
            }
            if self.meter.is_turn_over() {
                break Outcome::Paused;
            }
            let pending = match &self.best {
                None if is_diving => self.frontier.take_at_random(draws),
                None => self.frontier.take(usize::MAX),
                Some(best) => self.frontier.take(best.faults),
            };
            let is_free = is_diving && self.best.is_none() && !self.ladder.runs_away(&self.frontier);
            let pending = match pending {
                Some(pending) if pending.round > self.frontier.bound && !is_free => {
                    self.frontier.park(pending);
                    continue;
                }
                Some(pending) => pending,
                None if self.best.is_some() => break Outcome::Paused,
                None => match self.ladder.next(&mut self.frontier, &self.system.scope, self.meter.work()) {
                    Rung::Climb if let Some(pending) = self.frontier.take_furthest() => pending,
                    Rung::Climb | Rung::Raised => continue,
                    Rung::Top(round) => break Outcome::Exhausted(round),
                },
            };
            if let Err(halt) = self.expand(pending) {
                self.frontier.put(self.state.left, pending);
                match halt {
                    Halt::TooLarge if pending.round > self.frontier.bound => self.ladder.give_up_climbing(),
                    Halt::TooLarge => break Outcome::Stuck,
                    Halt::Interrupted => {}
                }
            }
        };
        let outcome = match outcome {
            Outcome::Stuck if let Some(round) = self.ladder.settle(&self.frontier, u64::MAX) => {
                if self.has_overflowed() { Outcome::Stuck } else { Outcome::Exhausted(Some(round)) }
            }
            outcome => outcome,
        };
        match self.best.take().filter(|_| !self.has_overflowed()) {
            Some(find) => Outcome::Found(self.witness(&find).unwrap_or_default()),
            None if matches!(outcome, Outcome::Exhausted(_)) && self.loops.as_mut().is_some_and(Loops::exist) => {
                Outcome::Endless
            }
            None => outcome,
        }
    }

    /// The scope to try next, if what this search found is no real run.
    pub fn stricter(&self) -> Option<Scope> {
        self.system.scope.stricter(self.system.machines.has_met_a_rumour())
    }

    /// Every schedule with fewer faults than this has been tried.
    pub fn cleared(&self) -> u32 {
        if self.has_overflowed() || self.system.machines.is_misled { 0 } else { self.frontier.cleared() as u32 }
    }

    fn has_overflowed(&self) -> bool {
        self.system.machines.has_overflowed || self.system.judges.has_overflowed()
    }

    fn expand(&mut self, pending: Pending) -> Result<(), Halt> {
        let Self { system, frontier, loops, state, next, best, meter, .. } = self;
        let record = frontier.visited.get(pending.place);
        if record.is_superseded {
            return Ok(());
        }
        state.unpack(record.left, record.words);
        let mut judge = |system: &mut TransitionSystem, state: &State, place, spent: usize| {
            if let Some(ending) = system.ending(state)? {
                let faults = spent + ending.faults();
                best.take_if(|best| faults < best.faults);
                best.get_or_insert(Find { faults, place, ending });
            }
            Ok(())
        };
        // A safety goal is cheap to judge, so that is done as soon as a state is reached.
        let is_cheap = !system.scope.quiet;
        if !is_cheap || record.parent.is_none() {
            judge(system, state, pending.place, frontier.faults_spent(state))?;
        }
        system.successors(state, next, |system, _, next| {
            meter.spend(8 + next.sends.len() as u64 / 2);
            loops.iter_mut().for_each(|loops| loops.note(state, next));
            match frontier.add(next, system.furthest(next), Some(pending)) {
                Some(place) if is_cheap => judge(system, next, place, frontier.faults_spent(next)),
                Some(_) | None => Ok(()),
            }
        })?;
        meter.count_state();
        meter.spend(20);
        Ok(())
    }

    /// Only each state's parent is stored, so the transition between them is looked for again.
    fn witness(&mut self, find: &Find) -> Option<Vec<Rc<Step>>> {
        let visited = &self.frontier.visited;
        let unpack = |place| {
            let (record, mut state) = (visited.get(place), self.state.clone());
            state.unpack(record.left, record.words);
            state
        };
        let mut states: Vec<State> =
            std::iter::successors(Some(find.place), |&place| visited.get(place).parent).map(unpack).collect();
        states.reverse();
        let mut path = Vec::new();
        for [before, after] in states.array_windows() {
            let mut taken = None;
            // A parent may have been left half expanded, but never before this child was reached.
            _ = self.system.successors(before, &mut self.next, |_, transition, next| {
                taken = taken.or((next == after).then_some(transition));
                Ok(())
            });
            path.push((before, taken?));
        }
        witness::steps(&self.system, self.rules, &path, states.last()?, &find.ending)
    }
}
