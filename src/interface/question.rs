//! What one would ask of a stack first: why a left-out safeguard is there, or else what a wrong detector can do.

use super::{Assumption, Faults, Property, Specification};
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

impl Specification {
    /// A property to break, and the faults to do it with.
    pub fn natural_question(&self, stack: &Stack, processes: u8) -> (Property, Faults) {
        let Targets { plain, uniform, progress, recoveries } = self.interface.targets(&self.promises);
        let (processes, crash) = (u32::from(processes), Faults::new(1, 0, 0, 0));
        // Flooding waits for everyone, so a process falls an instance behind only if all others suspect it.
        let waits_for_all = stack.layers.iter().any(|layer| layer.shelved.is_some_and(|it| it.name == "flooding"));
        let falls_behind = Faults::new(0, if waits_for_all { processes - 1 } else { 0 }, 0, 0);
        // The leader crashes, and all that two majorities must have in common restart.
        let common = 2 - processes % 2;
        let purposes = [
            ("sorting", plain, crash),
            ("instance-init", progress_without_detector(self), crash),
            ("early-decisions", progress, falls_behind),
            ("proposer-check", plain, crash),
            ("reliable-decided", progress, crash),
            ("lock-in", uniform, crash),
            ("stored-accept", uniform, Faults::new(1 + common, 0, 0, common)),
        ];
        let has_detector =
            [Assumption::Completeness, Assumption::StableLeader].iter().any(|it| self.assumptions.contains(it));
        let (property, faults) = match purposes.into_iter().find(|(safeguard, ..)| !stack.keeps(safeguard)) {
            Some((_, property, faults)) => (property, faults),
            None if stack.is_logged => (uniform, Faults::new(1, 0, 0, recoveries)),
            // A wrong detector breaks the library's text too, so a listing of one's own is asked within its assumptions.
            None if stack.is_edited() => {
                let may = |assumption| u32::from(!self.assumptions.contains(&assumption));
                let property = if self.promises.contains(&uniform) { uniform } else { plain };
                (
                    property,
                    Faults::new(may(Assumption::NoCrash), u32::from(has_detector) * may(Assumption::Accuracy), 0, 0),
                )
            }
            None => (plain, Faults::new(1, has_detector.into(), 0, 0)),
        };
        (property, faults)
    }
}

/// If no instance hears of a crash, all are stuck alike.
fn progress_without_detector(specification: &Specification) -> Property {
    let Specification { interface, properties, .. } = specification;
    properties.iter().copied().filter(|&it| interface.is_liveness(it)).min().unwrap_or(properties[0])
}
