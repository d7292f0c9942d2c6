//! Agreement, integrity and termination, for every family in which each process comes to one outcome.

use std::hash::Hash;

use super::{Focus, Observation, Property, Referee, Witness};
use crate::model::{ProcessId, ProcessSet, Value};

/// What makes a decision valid in one family.
pub(super) trait Grounds: Clone + Default + Eq + Hash + 'static {
    /// It hears only a process's first proposal, since a second is ignored and so cannot make a decision valid.
    fn observe(&mut self, p: ProcessId, observation: &Observation, processes: usize);

    fn breach(&self, property: Property) -> Option<Witness>;

    fn awaits_a_request(&self, correct: ProcessSet, proposers: ProcessSet) -> bool {
        !correct.is_subset(proposers)
    }

    /// Keeps only what [`awaits_a_request`](Self::awaits_a_request) needs.
    fn forget(&mut self) {
        *self = Self::default();
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Decisions<G> {
    grounds: G,
    /// Who has a proposal in its present life, or on its disk.
    proposers: ProcessSet,
    /// A crashed process keeps what it had.
    current: Vec<Option<Value>>,
    first_ever: Vec<Option<Value>>,
    repeated: Option<Witness>,
    not_uniform: Option<Witness>,
}

impl<G: Grounds> Decisions<G> {
    pub fn new(processes: usize) -> Self {
        let none = vec![None; processes];
        Self {
            grounds: G::default(),
            proposers: ProcessSet::EMPTY,
            current: none.clone(),
            first_ever: none,
            repeated: None,
            not_uniform: None,
        }
    }

    fn decide(&mut self, p: ProcessId, value: &Value) {
        if let Some(earlier) = &self.first_ever[p.index()] {
            self.repeated.get_or_insert(Witness::DecidedTwice(p, earlier.clone(), value.clone()));
        }
        if let Some((q, other)) = made(&self.first_ever).find(|&(_, other)| other != value) {
            self.not_uniform.get_or_insert(Witness::Disagree((q, other.clone()), (p, value.clone())));
        }
        self.first_ever[p.index()].get_or_insert(value.clone());
        self.current[p.index()] = Some(value.clone());
    }

    fn disagreement(&self, among: ProcessSet) -> Option<Witness> {
        let mut decisions = made(&self.current).filter(|&(p, _)| among.contains(p));
        let (p, ours) = decisions.next()?;
        let (q, theirs) = decisions.find(|other| other.1 != ours)?;
        Some(Witness::Disagree((p, ours.clone()), (q, theirs.clone())))
    }
}

impl<G: Grounds> Referee for Decisions<G> {
    fn observe(&mut self, p: ProcessId, observation: &Observation) {
        match observation {
            Observation::Proposed(_) if self.proposers.contains(p) => return,
            Observation::Proposed(_) => self.proposers.insert(p),
            Observation::Decided(value) => self.decide(p, value),
            Observation::Restarted { has_proposed, decision, .. } => {
                self.proposers = if *has_proposed { self.proposers.with(p) } else { self.proposers.without(p) };
                self.current[p.index()] = decision.clone();
            }
            _ => {}
        }
        self.grounds.observe(p, observation, self.current.len());
    }

    fn forget(&mut self, focus: &Focus, correct: ProcessSet) {
        use Property::{Agreement, Integrity, Termination, UniformAgreement};
        if focus.properties.iter().all(|it| matches!(it, Agreement | Integrity | Termination | UniformAgreement)) {
            self.grounds.forget();
        }
        if !focus.has_any(&[Integrity, UniformAgreement]) {
            self.first_ever.fill(None);
        }
        focus.keep(Integrity, &mut self.repeated);
        focus.keep(UniformAgreement, &mut self.not_uniform);
        for p in ProcessSet::all(self.current.len() as u8).minus(correct).iter().filter(|_| !focus.outcomes) {
            self.current[p.index()] = None;
        }
    }

    fn unmet(&self, property: Property, correct: ProcessSet, _: ProcessSet) -> Option<Witness> {
        match property {
            Property::Integrity => self.repeated.clone(),
            Property::UniformAgreement => self.not_uniform.clone(),
            Property::Agreement => self.disagreement(correct),
            Property::Termination => correct.iter().find(|p| self.current[p.index()].is_none()).map(Witness::Undecided),
            _ => self.grounds.breach(property),
        }
    }

    fn bears_out(&self, property: Property, witness: &Witness, correct: ProcessSet) -> Option<bool> {
        match (property, witness) {
            (Property::Agreement, &Witness::Disagree((p, _), (q, _))) => {
                Some(self.disagreement(correct.intersection(ProcessSet::EMPTY.with(p).with(q))).is_some())
            }
            (_, &Witness::Undecided(p)) => Some(correct.contains(p) && self.decision(p).is_none()),
            _ => None,
        }
    }

    fn awaits_a_request(&self, correct: ProcessSet) -> bool {
        self.grounds.awaits_a_request(correct, self.proposers)
    }

    fn decision(&self, p: ProcessId) -> Option<&Value> {
        self.current[p.index()].as_ref()
    }

    fn has_proposed(&self, p: ProcessId) -> bool {
        self.proposers.contains(p)
    }
}

fn made(decisions: &[Option<Value>]) -> impl Iterator<Item = (ProcessId, &Value)> {
    decisions.iter().enumerate().filter_map(|(index, decision)| Some((ProcessId::at(index), decision.as_ref()?)))
}
