//! Whether the votes, and the crashes so far, allowed each decision when it was made.

use super::{ABORT, COMMIT};
use crate::interface::decisions::Grounds;
use crate::interface::{Observation, Property, Witness};
use crate::model::{ProcessId, ProcessSet, Value};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Votes {
    for_commit: ProcessSet,
    /// Someone has proposed ABORT, or has crashed.
    may_abort: bool,
    wrong_commit: Option<Witness>,
    wrong_abort: Option<Witness>,
}

impl Grounds for Votes {
    fn observe(&mut self, p: ProcessId, observation: &Observation, processes: usize) {
        match observation {
            Observation::Proposed(Value::Word(vote)) if **vote == *COMMIT => self.for_commit.insert(p),
            Observation::Proposed(_) | Observation::Crashed => self.may_abort = true,
            Observation::Decided(Value::Word(outcome)) if **outcome == *COMMIT => {
                if let Some(voter) = ProcessSet::all(processes as u8).minus(self.for_commit).first() {
                    self.wrong_commit.get_or_insert(Witness::CommittedWithout { process: p, voter });
                }
            }
            Observation::Decided(Value::Word(outcome)) if **outcome == *ABORT => {
                self.wrong_abort =
                    self.wrong_abort.take().or((!self.may_abort).then_some(Witness::AbortedNeedlessly(p)));
            }
            // What is neither outcome is valid as neither.
            Observation::Decided(other) => {
                self.wrong_commit.get_or_insert(Witness::NeverProposed(p, other.clone()));
                self.wrong_abort.get_or_insert(Witness::NeverProposed(p, other.clone()));
            }
            _ => {}
        }
    }

    fn breach(&self, property: Property) -> Option<Witness> {
        match property {
            Property::CommitValidity => self.wrong_commit.clone(),
            Property::AbortValidity => self.wrong_abort.clone(),
            _ => None,
        }
    }
}
