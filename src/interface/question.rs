//! What one would ask of a stack first: why a left-out safeguard is there, or else where the algorithm gives way.

use super::Assumption::{self, Accuracy, Completeness, CoordinatorUp, Majority, NoCrash, StableLeader};
use super::Property::{
    self, AbortValidity, Agreement, Atomicity, CausalOrder, FifoOrder, TotalOrder, UniformAgreement,
};
use super::{Faults, Specification};
use crate::listing::Stack;

/// The properties at which a first question aims.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Targets {
    /// The one that the stack is best known for, and the form of it that binds crashed processes too.
    pub plain: Property,
    pub uniform: Property,
    /// The one that fails if a process is left behind.
    pub progress: Property,
    /// How many recoveries a search of a logged stack can afford.
    pub recoveries: u32,
}

/// A property to break, and the faults to do it with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FirstQuestion {
    pub property: Property,
    pub allowed: Faults,
    pub lifted: Option<Assumption>,
}

impl Specification {
    pub fn natural_question(&self, stack: &Stack, processes: u8) -> FirstQuestion {
        let Targets { plain, uniform, progress, recoveries } = self.interface.targets(&self.promises);
        let (processes, crash) = (u32::from(processes), Faults::new(1, 0, 0, 0));
        // Flooding waits for everyone, so a process falls an instance behind only if all others suspect it.
        let waits_for_all = stack.layers.iter().any(|layer| layer.shelved.is_some_and(|it| it.name == "flooding"));
        let falls_behind = Faults::new(0, if waits_for_all { processes - 1 } else { 0 }, 0, 0);
        // The leader crashes, and all that two majorities must have in common restart.
        let common = 2 - processes % 2;
        let purposes = [
            ("sorting", plain, crash),
            ("instance-init", self.stall(), crash),
            ("early-decisions", progress, falls_behind),
            ("proposer-check", plain, crash),
            ("reliable-decided", progress, crash),
            ("lock-in", uniform, crash),
            ("stored-accept", uniform, Faults::new(1 + common, 0, 0, common)),
        ];
        let has_detector = self.assumes(Completeness) || self.assumes(StableLeader);
        let (property, allowed) = match purposes.into_iter().find(|(safeguard, ..)| !stack.keeps(safeguard)) {
            Some((_, property, faults)) => (property, faults),
            None if stack.is_logged => (uniform, Faults::new(1, 0, 0, recoveries)),
            // A wrong detector breaks the library's text too, so a listing of one's own is asked within its assumptions.
            None if stack.is_edited() => {
                let may = |assumption| u32::from(!self.assumes(assumption));
                let property = if self.promises.contains(&uniform) { uniform } else { plain };
                (property, Faults::new(may(NoCrash), u32::from(has_detector) * may(Accuracy), 0, 0))
            }
            None if let Some(question) = self.weak_spot(plain, processes) => return question,
            None => (plain, Faults::new(1, has_detector.into(), 0, 0)),
        };
        FirstQuestion { property, allowed, lifted: None }
    }

    /// Where one of the library's stacks gives way: just beyond what it promises, or else without what it assumes.
    /// Total order and the well-known consensus algorithms are there to show what a wrong detector does.
    fn weak_spot(&self, plain: Property, processes: u32) -> Option<FirstQuestion> {
        let ask = |property, crashes, suspicions| {
            Some(FirstQuestion { property, allowed: Faults::new(crashes, suspicions, 0, 0), lifted: None })
        };
        let promises = |property| self.promises.contains(&property);
        let lacks = |property| self.properties.contains(&property) && !promises(property);
        match () {
            () if self.is_well_known || promises(TotalOrder) => None,
            () if promises(CausalOrder) => ask(TotalOrder, 0, 0),
            () if promises(FifoOrder) => ask(CausalOrder, 0, 0),
            () if lacks(Atomicity) => ask(Atomicity, 0, 0),
            () if lacks(Agreement) => ask(Agreement, 1, 0),
            // A broadcast that only needs to hear of crashes is hurt by missing one, not by a false suspicion.
            () if self.interface.is_liveness(plain) && lacks(UniformAgreement) && self.assumes(Completeness) => {
                Some(FirstQuestion { lifted: Some(Completeness), ..ask(Agreement, 1, 0)? })
            }
            () if lacks(UniformAgreement) => ask(UniformAgreement, 1, 0),
            () if self.assumes(CoordinatorUp) => ask(self.stall(), 1, 0),
            () if self.assumes(Accuracy) => match plain {
                _ if promises(AbortValidity) => ask(AbortValidity, 0, 1),
                // One process must give up on all others, deliver, and crash unheard.
                UniformAgreement => ask(plain, 1, processes - 1),
                Agreement => None,
                _ => ask(plain, 0, 1),
            },
            () if self.assumes(Majority) => ask(self.stall(), processes.div_ceil(2), 0),
            () => None,
        }
    }

    fn assumes(&self, assumption: Assumption) -> bool {
        self.assumptions.contains(&assumption)
    }

    /// The property that fails when all are stuck alike.
    fn stall(&self) -> Property {
        let liveness = self.properties.iter().copied().filter(|&it| self.interface.is_liveness(it));
        liveness.min().unwrap_or(self.properties[0])
    }
}
