//! Whether the goals can be met at a state by what was put off: crashes that nobody has noticed and, if the
//! run has to be quiet, silent inputs and losses that empty the network.

use std::ops::Range;

use super::judges::FAILED;
use super::macro_steps::{Drain, MacroStep};
use super::state::State;
use super::transitions::TransitionSystem;
use super::walk::Halt;
use crate::model::{ProcessId, ProcessSet};
use crate::scenario::Fault;

#[derive(Clone, Debug)]
pub struct Ending {
    pub victims: ProcessSet,
    /// What each survivor does to fall quiet.
    pub drains: Ways,
}

type Ways = Vec<(ProcessId, MacroStep)>;
/// One survivor's ways to fall quiet, and its inbox.
type Options = (ProcessId, Vec<Drain>, Vec<usize>);

impl Ending {
    pub fn faults(&self) -> usize {
        self.victims.len() + self.drains.iter().map(|(_, way)| way.inputs.accused.len()).sum::<usize>()
    }
}

impl TransitionSystem<'_> {
    pub fn ending(&mut self, state: &State) -> Result<Option<Ending>, Halt> {
        let up = self.scope.setup.everyone().minus(state.down);
        if state.judge == FAILED {
            let is_fair = state.unclean.intersection(state.down).is_empty() && up.len() as u32 >= self.scope.survivors;
            return Ok(is_fair.then(|| Ending { victims: ProcessSet::EMPTY, drains: Vec::new() }));
        }
        let candidates = self.judges.endings(state.judge, up, state.left.get(Fault::Crashes));
        let fits = |(p, _): &(ProcessId, _)| self.machines.traits(state.machines[p.index()]).fits;
        if candidates.is_empty() || self.scope.only_errors || !self.scope.facts.iter().all(fits) {
            return Ok(None);
        }
        let (mut drains, mut undrainable) = (Vec::new(), ProcessSet::EMPTY);
        if self.scope.quiet {
            for p in up.iter() {
                let range = self.enabled(state, p)?.drains;
                if range.is_empty() {
                    undrainable.insert(p)
                } else {
                    drains.push((p, range))
                }
                if undrainable.len() > state.left.get(Fault::Crashes) {
                    return Ok(None);
                }
            }
        }
        Ok(candidates.iter().filter(|&&victims| undrainable.is_subset(victims)).find_map(|&victims| {
            let down = state.down.union(victims);
            let rounds = up.minus(victims).iter().map(|p| self.machines.traits(state.machines[p.index()]).round);
            if !state.unclean.intersection(down).is_empty() || rounds.max().unwrap_or(0) < self.scope.round.unwrap_or(0)
            {
                return None;
            }
            Some(Ending { victims, drains: self.fall_quiet(state, down, &drains)? })
        }))
    }

    fn fall_quiet(&self, state: &State, down: ProcessSet, drains: &[(ProcessId, Range<usize>)]) -> Option<Ways> {
        let survivors = drains.iter().filter(|(p, _)| !down.contains(*p));
        self.machines.meter.spend(survivors.clone().map(|(_, range)| 1 + range.len() as u64 / 4).sum());
        let fits = |drain: &&Drain| drain.needs_down.is_subset(down) && drain.needs_up.intersection(down).is_empty();
        let fitting = |range: &Range<usize>| self.macro_steps.drains[range.clone()].iter().filter(fits);
        if !survivors.clone().all(|(_, range)| fitting(range).next().is_some()) {
            return None;
        }
        let options: Vec<Options> =
            survivors.map(|(p, range)| (*p, fitting(range).copied().collect(), state.inbox(*p).collect())).collect();
        self.combine(state, down, &options, None)
    }

    /// Picks a way for each, so that together they keep `clean-crash`, the budget and, if need be, one leader.
    fn combine(&self, state: &State, down: ProcessSet, options: &[Options], leader: Option<ProcessId>) -> Option<Ways> {
        let Some(((p, drains, inbox), others)) = options.split_first() else { return Some(Vec::new()) };
        drains.iter().find_map(|Drain { way, .. }| {
            self.machines.meter.spend(8);
            let traits = self.machines.traits(way.end);
            let everyone = self.scope.setup.everyone();
            // Suspicions that make no difference to a machine are not kept track of, and it may then trust anyone.
            let is_known = everyone.iter().take(p.index()).all(|earlier| traits.watched_now.contains(earlier));
            let trusted = everyone.minus(traits.suspected).first().filter(|_| is_known);
            let is_rival = trusted.is_some_and(|it| down.contains(it) || leader.is_some_and(|leader| leader != it));
            let is_too_dear = way.inputs.accused.len() > state.left.get(Fault::FalseSuspicions);
            if is_too_dear || (self.scope.stable_leader && is_rival) {
                return None;
            }
            let mut state = state.clone();
            self.take_inputs(&mut state, *p, way, inbox);
            if !state.unclean.intersection(down).is_empty() {
                return None;
            }
            let mut ways = self.combine(&state, down, others, trusted.or(leader))?;
            ways.push((*p, *way));
            Some(ways)
        })
    }
}
