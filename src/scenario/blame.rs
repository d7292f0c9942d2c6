//! What a run would have come to, had something been otherwise.

use std::rc::Rc;

use super::Run;
use crate::check::{Blame, Moment, Property, Status, Trace};
use crate::sim::{Setup, Step};

impl Run {
    /// Why the property is violated at this moment of the run, if it is.
    pub fn blame(&self, now: &Moment, property: Property) -> Option<Blame> {
        (now.status(property) == Status::Violated).then(|| Blame::of(self, now, property)).flatten()
    }

    /// The end of the same schedule under another set-up, with as many processes.
    pub fn under(&self, setup: Setup) -> Moment {
        self.end().under(setup, self.steps())
    }
}

impl Trace for Run {
    fn steps(&self) -> &[Rc<Step>] {
        self.steps()
    }

    fn moment_at(&self, step: usize) -> Moment {
        self.moment_at(step)
    }
}
