//! The reduced states, with the messages that each transition sends.
//!
//! A silent input sends nothing, and a copy counts whether or not its recipient is up. So neither macro-steps nor lazy
//! crashes and losses change what a run sends.

use std::rc::Rc;

use super::ending::Ending;
use super::judges::FAILED;
use super::scope::Scope;
use super::state::State;
use super::transitions::{Transition, TransitionSystem};
use super::witness;
use crate::model::ProcessSet;
use crate::search::meter::Meter;
use crate::search::rules::Rules;
use crate::search::worst::{Edge, Space};
use crate::sim::{Observation, Step};

pub(in crate::search) struct Sending<'a> {
    rules: &'a Rules,
    system: TransitionSystem<'a>,
    start: State,
    memory_bytes: usize,
}

impl<'a> Sending<'a> {
    /// The rules must allow no recovery, since a state does not count what stubborn links repeat.
    pub fn new(rules: &'a Rules, memory_bytes: usize, meter: &'a Meter) -> Option<Self> {
        let mut system = TransitionSystem::new(Scope::for_costs(rules), rules, rules.analysis(), meter);
        Some(Self { rules, start: system.start(rules)?, system, memory_bytes })
    }
}

impl Space for Sending<'_> {
    type State = State;
    type Move = Transition;

    fn start(&self) -> State {
        self.start.clone()
    }

    fn pack(&mut self, state: &State, words: &mut Vec<u32>) {
        state.pack(words);
        words.push(state.left.0);
    }

    fn successors(&mut self, state: &State) -> Option<Vec<Edge<Self>>> {
        let (system, mut edges) = (&mut self.system, Vec::<Edge<Self>>::new());
        system.machines.room = self.memory_bytes.saturating_sub(system.macro_steps.bytes() + system.judges.bytes());
        let outcome = system.successors(state, &mut state.clone(), |system, by, next| {
            system.machines.meter.spend(16 + next.sends.len() as u64);
            let output =
                if let Transition::MacroStep(_, way) = by { Some(system.machines.output(way.output)) } else { None };
            edges.push(Edge {
                by,
                to: next.clone(),
                gain: output.iter().flat_map(|it| &it.sends).map(|(_, to)| to.len() as u32).sum(),
                round: system.furthest(next),
                concludes: output.iter().flat_map(|it| &it.observations).any(Observation::is_an_outcome),
                fails: next.judge == FAILED,
            });
            Ok(())
        });
        edges.retain(|edge| self.system.scope.can_do_without(edge.to.down));
        (outcome.is_ok() && self.is_whole()).then_some(edges)
    }

    fn is_whole(&self) -> bool {
        !self.system.machines.has_overflowed && !self.system.judges.has_overflowed()
    }

    fn replay(&self, path: &[Edge<Self>]) -> Option<Vec<Rc<Step>>> {
        let states = || std::iter::once(&self.start).chain(path.iter().map(|edge| &edge.to));
        let taken: Vec<_> = states().zip(path).map(|(state, edge)| (state, edge.by)).collect();
        let ending = Ending { victims: ProcessSet::EMPTY, drains: Vec::new() };
        witness::steps(&self.system, self.rules, &taken, states().last()?, &ending)
    }
}
