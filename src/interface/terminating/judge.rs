//! Whether each delivery was the sender's entry, or FAILED after the sender's crash.

use super::{FAILED, SENDER};
use crate::interface::decisions::Grounds;
use crate::interface::{Observation, Property, Witness};
use crate::model::{Entry, ProcessId, ProcessSet, Value};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Sender {
    /// What it has broadcast: one entry, or more if it was asked again.
    entries: Vec<Entry>,
    has_crashed: bool,
    invalid: Option<Witness>,
}

impl Grounds for Sender {
    fn observe(&mut self, p: ProcessId, observation: &Observation, _: usize) {
        match observation {
            Observation::Broadcast(entry) if !self.entries.contains(entry) => self.entries.push(entry.clone()),
            Observation::Crashed => self.has_crashed |= p == SENDER,
            Observation::Decided(Value::Entry(entry)) if self.entries.contains(entry) => {}
            Observation::Decided(Value::Word(word)) if **word == *FAILED => {
                self.invalid = self.invalid.take().or((!self.has_crashed).then_some(Witness::FailedWhileUp(p)));
            }
            Observation::Decided(other) => _ = self.invalid.get_or_insert(Witness::NotTheSenders(p, other.clone())),
            _ => {}
        }
    }

    fn breach(&self, property: Property) -> Option<Witness> {
        self.invalid.clone().filter(|_| property == Property::Validity)
    }

    fn awaits_a_request(&self, correct: ProcessSet, _: ProcessSet) -> bool {
        correct.contains(SENDER) && self.entries.is_empty()
    }

    fn forget(&mut self) {
        (self.has_crashed, self.invalid) = (false, None);
    }
}
