//! Judges an algorithm's properties from what the applications observed.
//!
//! It holds no step numbers, so two schedules with the same outcome leave equal judges. A search relies
//! on that to recognise a state that it has seen.

use super::decisions::Decisions;
use super::logs::Logs;
use super::{Property, Status, Witness};
use crate::protocol::{Algorithm, List, Ordered, ProcessId, ProcessSet, Setup};
use crate::sim::Observation;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Judge {
    algorithm: Algorithm,
    correct: ProcessSet,
    never_crashed: ProcessSet,
    decisions: Decisions,
    logs: Logs,
}

impl Judge {
    pub fn new(setup: Setup) -> Self {
        let (everyone, processes) = (setup.everyone(), usize::from(setup.processes));
        Self {
            algorithm: setup.algorithm,
            correct: everyone,
            never_crashed: everyone,
            decisions: Decisions::new(processes),
            logs: Logs::new(processes),
        }
    }

    pub fn observe(&mut self, p: ProcessId, observation: &Observation) {
        match observation {
            Observation::Proposed(value) => self.decisions.propose(p, *value),
            Observation::Decided(value) => self.decisions.decide(p, *value),
            Observation::Broadcast(entry) => self.logs.broadcast(entry),
            Observation::Logged(ordered) => self.logs.append(p, ordered),
            Observation::Crashed => {
                self.correct.remove(p);
                self.never_crashed.remove(p);
            }
            Observation::Restarted { has_proposed, decision, log } => {
                self.correct.insert(p);
                self.decisions.restart(p, *has_proposed, *decision);
                self.logs.restart(p, log);
            }
        }
    }

    /// Erases what crashed processes did, and all history, so that more judges are equal. From then on it
    /// can judge only `agreement`, `termination`, `total-order` and the `validity` of total order.
    pub fn forget_all_but_the_correct(&mut self) {
        self.decisions.forget_all_but(self.correct);
        self.logs.forget_all_but(self.correct);
    }

    /// `quiet` says that nothing is due and nothing is in flight.
    pub fn status(&self, property: Property, quiet: bool) -> Status {
        let is_met = if self.algorithm.is_total_order() {
            self.logs.is_met(property, self.correct, self.never_crashed)
        } else {
            self.witness(property).is_none()
        };
        let awaits_a_proposal = property == Property::Termination && !self.correct.is_subset(self.decisions.proposers);
        if is_met {
            Status::Holds
        } else if property.is_liveness(self.algorithm) && (!quiet || awaits_a_proposal) {
            Status::Pending
        } else {
            Status::Violated
        }
    }

    /// Why the property is violated or pending, unless it holds.
    pub fn witness(&self, property: Property) -> Option<Witness> {
        if self.algorithm.is_total_order() {
            self.logs.unmet(property, self.correct, self.never_crashed)
        } else {
            self.decisions.unmet(property, self.correct)
        }
    }

    /// Whether the property is unmet at this witness's processes. A breach that no crash can end needs no names.
    pub fn bears_out(&self, property: Property, witness: &Witness) -> bool {
        let among = |p, q| self.correct.intersection(ProcessSet::EMPTY.with(p).with(q));
        match (property, witness) {
            (Property::Agreement, &Witness::Disagree((p, _), (q, _))) => {
                self.decisions.unmet(property, among(p, q)).is_some()
            }
            (Property::TotalOrder, &Witness::Fork { first: (Some(p), _), second: (q, _), .. }) => {
                self.fork(among(p, q)).is_some()
            }
            (_, &Witness::Undecided(p)) => self.correct.contains(p) && self.decision(p).is_none(),
            (_, Witness::Missing(p, entry)) => self.correct.contains(*p) && !self.logs.holds(*p, entry),
            _ => self.witness(property).is_some(),
        }
    }

    /// A crashed process shows what it had.
    pub fn decision(&self, p: ProcessId) -> Option<i64> {
        self.decisions.current[p.index()]
    }

    /// A crashed process shows what it had.
    pub fn log(&self, p: ProcessId) -> &List<Ordered> {
        &self.logs.current[p.index()].entries
    }

    pub fn has_proposed(&self, p: ProcessId) -> bool {
        self.decisions.proposers.contains(p)
    }

    /// The first point at which two of these processes' logs differ.
    pub fn fork(&self, among: ProcessSet) -> Option<Witness> {
        self.logs.fork(among)
    }
}
