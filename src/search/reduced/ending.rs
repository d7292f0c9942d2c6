//! Whether the goals can be met at a state by what was put off: crashes that nobody has noticed and, if the
//! run has to be quiet, silent inputs and losses that empty the network.

use super::model::Model;
use super::moves::{Move, Rest};
use super::state::State;
use crate::protocol::{ProcessId, ProcessSet, Round};
use crate::scenario::Fault;

#[derive(Clone, Debug)]
pub struct Ending {
    pub victims: ProcessSet,
    /// What each survivor does to fall quiet.
    pub rests: Vec<(ProcessId, Move)>,
}

/// One survivor's ways to fall quiet, and its inbox.
type Options = (ProcessId, Vec<Rest>, Vec<usize>);

impl Model {
    /// `round` is what some survivor must have reached.
    pub fn ending(&mut self, state: &State, round: Round) -> Option<Ending> {
        let up = self.scope.setup.everyone().minus(state.down);
        let candidates = self.judges.endings(state.judge, up, state.left.get(Fault::Crashes));
        if candidates.is_empty() {
            return None;
        }
        let rests = if self.scope.quiet { self.rests(state, up)? } else { Vec::new() };
        candidates.iter().find_map(|&victims| {
            let (down, survivors) = (state.down.union(victims), up.minus(victims));
            let has_reached = |p: ProcessId| self.machines.traits(state.machines[p.index()]).round >= round;
            if !state.unclean.intersection(down).is_empty() || (round > 0 && !survivors.iter().any(has_reached)) {
                return None;
            }
            let rests = if self.scope.quiet { self.fall_quiet(state, down, &rests)? } else { Vec::new() };
            Some(Ending { victims, rests })
        })
    }

    /// `None` if more processes have no way to rest than may crash. It is also `None` if there are too many
    /// ways to list, but then the search gives up when it lists the same process's moves.
    fn rests(&mut self, state: &State, up: ProcessSet) -> Option<Vec<(ProcessId, std::ops::Range<usize>)>> {
        let (mut rests, mut crashes) = (Vec::new(), state.left.get(Fault::Crashes));
        for p in up.iter() {
            let range = self.menu(state, p)?.rests;
            crashes = crashes.checked_sub(range.is_empty().into())?;
            rests.push((p, range));
        }
        Some(rests)
    }

    fn fall_quiet(
        &mut self,
        state: &State,
        down: ProcessSet,
        rests: &[(ProcessId, std::ops::Range<usize>)],
    ) -> Option<Vec<(ProcessId, Move)>> {
        let survivors = rests.iter().filter(|(p, _)| !down.contains(*p));
        self.machines.work += survivors.clone().map(|(_, range)| 1 + range.len() as u64 / 4).sum::<u64>();
        let fits = |rest: &&Rest| {
            rest.needs_down.is_subset(down) && (!self.scope.complete || rest.needs_up.intersection(down).is_empty())
        };
        let fitting = |range: &std::ops::Range<usize>| self.moves.rests[range.clone()].iter().filter(fits);
        if !survivors.clone().all(|(_, range)| fitting(range).next().is_some()) {
            return None;
        }
        let options: Vec<Options> =
            survivors.map(|(p, range)| (*p, fitting(range).copied().collect(), state.inbox(*p).collect())).collect();
        self.combine(state, down, &options, None)
    }

    /// Picks a way for each, so that together they keep `clean-crash`, the budget and, if need be, one leader.
    fn combine(
        &mut self,
        state: &State,
        down: ProcessSet,
        options: &[Options],
        leader: Option<ProcessId>,
    ) -> Option<Vec<(ProcessId, Move)>> {
        let Some(((p, rests, inbox), others)) = options.split_first() else { return Some(Vec::new()) };
        rests.iter().find_map(|Rest { way, .. }| {
            self.machines.work += 8;
            let trusted = self.scope.setup.everyone().minus(self.machines.traits(way.end).suspected).first()?;
            let is_rival = down.contains(trusted) || leader.is_some_and(|leader| leader != trusted);
            if way.inputs.accused.len() > state.left.get(Fault::FalseSuspicions)
                || (self.scope.stable_leader && is_rival)
            {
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
