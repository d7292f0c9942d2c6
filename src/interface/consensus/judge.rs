//! The validity of consensus.

use crate::interface::decisions::Grounds;
use crate::interface::{Observation, Property, Witness};
use crate::model::{ProcessId, ValueSet};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Proposals {
    proposed: ValueSet,
    invalid: Option<Witness>,
}

impl Grounds for Proposals {
    fn observe(&mut self, p: ProcessId, observation: &Observation, _: usize) {
        match observation {
            Observation::Proposed(value) => self.proposed.insert(value.clone(), ()),
            Observation::Decided(value) if !self.proposed.contains(value) => {
                self.invalid.get_or_insert(Witness::NeverProposed(p, value.clone()));
            }
            _ => {}
        }
    }

    fn breach(&self, property: Property) -> Option<Witness> {
        self.invalid.clone().filter(|_| property == Property::Validity)
    }
}
