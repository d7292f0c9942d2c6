//! Whether the goals can be met at a state by what was put off: crashes that nobody has noticed and, if the
//! run has to be quiet, silent inputs and losses that empty the network.

use std::ops::Range;

use super::model::Model;
use super::moves::{Move, Rest};
use super::state::State;
use super::walk::Halt;
use crate::protocol::{ProcessId, ProcessSet};
use crate::scenario::Fault;

#[derive(Clone, Debug)]
pub struct Ending {
    pub victims: ProcessSet,
    /// What each survivor does to fall quiet.
    pub rests: Ways,
}

type Ways = Vec<(ProcessId, Move)>;
/// One survivor's ways to fall quiet, and its inbox.
type Options = (ProcessId, Vec<Rest>, Vec<usize>);

impl Ending {
    pub fn faults(&self) -> usize {
        self.victims.len() + self.rests.iter().map(|(_, way)| way.inputs.accused.len()).sum::<usize>()
    }
}

impl Model<'_> {
    pub fn ending(&mut self, state: &State) -> Result<Option<Ending>, Halt> {
        let up = self.scope.setup.everyone().minus(state.down);
        let candidates = self.judges.endings(state.judge, up, state.left.get(Fault::Crashes));
        if candidates.is_empty() {
            return Ok(None);
        }
        let (mut rests, mut restless) = (Vec::new(), ProcessSet::EMPTY);
        if self.scope.quiet {
            for p in up.iter() {
                let range = self.menu(state, p)?.rests;
                if range.is_empty() {
                    restless.insert(p)
                } else {
                    rests.push((p, range))
                }
                if restless.len() > state.left.get(Fault::Crashes) {
                    return Ok(None);
                }
            }
        }
        Ok(candidates.iter().filter(|&&victims| restless.is_subset(victims)).find_map(|&victims| {
            let down = state.down.union(victims);
            let rounds = up.minus(victims).iter().map(|p| self.machines.traits(state.machines[p.index()]).round);
            if !state.unclean.intersection(down).is_empty() || rounds.max().unwrap_or(0) < self.scope.round.unwrap_or(0)
            {
                return None;
            }
            Some(Ending { victims, rests: self.fall_quiet(state, down, &rests)? })
        }))
    }

    fn fall_quiet(&self, state: &State, down: ProcessSet, rests: &[(ProcessId, Range<usize>)]) -> Option<Ways> {
        let survivors = rests.iter().filter(|(p, _)| !down.contains(*p));
        self.machines.meter.spend(survivors.clone().map(|(_, range)| 1 + range.len() as u64 / 4).sum());
        let fits = |rest: &&Rest| rest.needs_down.is_subset(down) && rest.needs_up.intersection(down).is_empty();
        let fitting = |range: &Range<usize>| self.moves.rests[range.clone()].iter().filter(fits);
        if !survivors.clone().all(|(_, range)| fitting(range).next().is_some()) {
            return None;
        }
        let options: Vec<Options> =
            survivors.map(|(p, range)| (*p, fitting(range).copied().collect(), state.inbox(*p).collect())).collect();
        self.combine(state, down, &options, None)
    }

    /// Picks a way for each, so that together they keep `clean-crash`, the budget and, if need be, one leader.
    fn combine(&self, state: &State, down: ProcessSet, options: &[Options], leader: Option<ProcessId>) -> Option<Ways> {
        let Some(((p, rests, inbox), others)) = options.split_first() else { return Some(Vec::new()) };
        rests.iter().find_map(|Rest { way, .. }| {
            self.machines.meter.spend(8);
            let trusted = self.scope.setup.everyone().minus(self.machines.traits(way.end).suspected).first()?;
            let is_rival = down.contains(trusted) || leader.is_some_and(|leader| leader != trusted);
            let is_too_dear = way.inputs.accused.len() > state.left.get(Fault::FalseSuspicions);
            if is_too_dear || (self.scope.stable_leader && is_rival) {
                return None;
            }
            let mut state = state.clone();
            self.take_inputs(&mut state, *p, way, inbox);
            if !state.unclean.intersection(down).is_empty() {
                return None;
            }
            let mut ways = self.combine(&state, down, others, Some(trusted))?;
            ways.push((*p, *way));
            Some(ways)
        })
    }
}
