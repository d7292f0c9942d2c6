//! The properties of consensus, from what processes were asked to propose and what they decided.

use super::{Property, Witness};
use crate::protocol::{ProcessId, ProcessSet, Set};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Decisions {
    proposed: Set<i64>,
    /// Who has a proposal in its present life, or on its disk.
    pub proposers: ProcessSet,
    /// A crashed process keeps what it had.
    pub current: Vec<Option<i64>>,
    first_ever: Vec<Option<i64>>,
    invalid: Option<Witness>,
    repeated: Option<Witness>,
    not_uniform: Option<Witness>,
}

impl Decisions {
    pub fn new(processes: usize) -> Self {
        let none = vec![None; processes];
        Self {
            proposed: Set::new(),
            proposers: ProcessSet::EMPTY,
            current: none.clone(),
            first_ever: none,
            invalid: None,
            repeated: None,
            not_uniform: None,
        }
    }

    pub fn propose(&mut self, p: ProcessId, value: i64) {
        // A second proposal is ignored, so it cannot make a decision valid.
        if !self.proposers.contains(p) {
            self.proposers.insert(p);
            self.proposed.insert_mut(value);
        }
    }

    pub fn decide(&mut self, p: ProcessId, value: i64) {
        if !self.proposed.contains(&value) {
            self.invalid.get_or_insert(Witness::NeverProposed(p, value));
        }
        if let Some(earlier) = self.first_ever[p.index()] {
            self.repeated.get_or_insert(Witness::DecidedTwice(p, earlier, value));
        }
        if let Some(rival) = made(&self.first_ever).find(|&(_, other)| other != value) {
            self.not_uniform.get_or_insert(Witness::Disagree(rival, (p, value)));
        }
        self.first_ever[p.index()].get_or_insert(value);
        self.current[p.index()] = Some(value);
    }

    pub fn restart(&mut self, p: ProcessId, has_proposed: bool, decision: Option<i64>) {
        self.proposers = if has_proposed { self.proposers.with(p) } else { self.proposers.without(p) };
        self.current[p.index()] = decision;
    }

    pub fn forget_all_but(&mut self, correct: ProcessSet) {
        let kept =
            |(index, &decision): (usize, &Option<i64>)| decision.filter(|_| correct.contains(ProcessId::at(index)));
        let current = self.current.iter().enumerate().map(kept).collect();
        *self = Self { current, proposers: self.proposers, ..Self::new(self.current.len()) };
    }

    pub fn unmet(&self, property: Property, correct: ProcessSet) -> Option<Witness> {
        match property {
            Property::Validity => self.invalid.clone(),
            Property::Integrity => self.repeated.clone(),
            Property::UniformAgreement => self.not_uniform.clone(),
            Property::Agreement => {
                let mut decisions = made(&self.current).filter(|&(p, _)| correct.contains(p));
                let first = decisions.next()?;
                decisions.find(|other| other.1 != first.1).map(|other| Witness::Disagree(first, other))
            }
            Property::Termination => correct.iter().find(|p| self.current[p.index()].is_none()).map(Witness::Undecided),
            Property::NoCreation
            | Property::NoDuplication
            | Property::TotalOrder
            | Property::UniformTotalOrder
            | Property::Durability => None,
        }
    }
}

fn made(decisions: &[Option<i64>]) -> impl Iterator<Item = (ProcessId, i64)> {
    decisions.iter().enumerate().filter_map(|(index, decision)| Some((ProcessId::at(index), (*decision)?)))
}
