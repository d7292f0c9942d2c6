//! How far the bound on rounds rises.
//!
//! It begins a round for each process above the hindmost. Whenever all within it has been tried, the search first climbs
//! through the furthest states for a moment, to see whether the rounds run away, and then raises the bound. If they
//! do not run away, it goes on for the whole budget, and so most likely to the end.

use super::frontier::Frontier;
use super::scope::Scope;
use super::state::Left;
use crate::model::Round;
use crate::scenario::Fault;
use crate::search::rounds::Limit;
use crate::search::rules::Rules;

/// The rounds count as running away from this many for each process above the first bound.
const RUNAWAY: Round = 4;
/// The work of one climb.
const CLIMB: u64 = 4_000_000;
/// Where rounds run away, the search stops after one part in this many of the budget. It begins no further round after
/// a third of that, since each takes several times as long as the one before.
const PATIENCE: u64 = 40;

pub struct Ladder {
    limit: Limit,
    pub first: Round,
    runaway: Round,
    patience: u64,
    /// The work until which the present climb lasts.
    climb: Option<u64>,
    /// Whether the start gives no excuse for going on for ever, and the goals are judged only in a run that ends.
    must_end: bool,
    /// Every schedule up to this round has been tried.
    finished: Option<Round>,
}

/// What to do once no state within the bound is waiting.
pub enum Rung {
    Climb,
    Raised,
    /// Everything has been tried, or all up to this round.
    Top(Option<Round>),
}

impl Ladder {
    pub fn new(rules: &Rules, scope: &Scope, work: u64) -> Self {
        let (world, processes) = (rules.start.world(), Round::from(rules.setup.processes));
        let first = match scope.limit {
            Limit::None => Round::MAX,
            Limit::Rising => {
                let hindmost = rules.start.rounds().min().unwrap_or(0).max(1);
                rules.start.rounds().fold(hindmost.saturating_add(processes), Round::max)
            }
            Limit::Fixed(limit) => limit,
        };
        let is_calm = world.up().iter().all(|p| world.host(p).suspected.intersection(world.up()).is_empty());
        Self {
            limit: scope.limit,
            first,
            runaway: if scope.limit == Limit::Rising { first.saturating_add(RUNAWAY * processes) } else { first },
            patience: work / PATIENCE,
            climb: None,
            must_end: scope.quiet && is_calm,
            finished: None,
        }
    }

    /// Until they do, a dive may go beyond the bound.
    pub fn runs_away(&self, frontier: &Frontier) -> bool {
        frontier.furthest > self.runaway
    }

    /// Something beyond the bound is too large to expand, so there is no end in sight.
    pub fn give_up_climbing(&mut self) {
        self.runaway = 0;
    }

    /// The round to settle for, if there is one and this much work is enough.
    pub fn settle(&self, frontier: &Frontier, work: u64) -> Option<Round> {
        self.finished.filter(|_| self.runs_away(frontier) && work >= self.patience)
    }

    pub fn next(&mut self, frontier: &mut Frontier, scope: &Scope, work: u64) -> Rung {
        let Some((lowest, _)) = frontier.parked().next() else { return Rung::Top(None) };
        if let Limit::Fixed(limit) = self.limit {
            return Rung::Top(Some(limit));
        }
        if !self.runs_away(frontier) && work < *self.climb.get_or_insert(work + CLIMB) {
            return Rung::Climb;
        }
        // A run that goes on and on after mere crashes may be the very failure that is looked for.
        let excuses = [Fault::FalseSuspicions, Fault::Restores, Fault::Recoveries];
        let is_unexcused = |(_, left): (_, Left)| excuses.iter().all(|&it| left.get(it) == scope.allowed[it] as usize);
        self.finished = (!self.must_end || !frontier.parked().any(is_unexcused)).then_some(lowest - 1);
        self.climb = None;
        if let Some(round) = self.settle(frontier, work.saturating_mul(3)) {
            return Rung::Top(Some(round));
        }
        frontier.raise(lowest);
        Rung::Raised
    }
}
