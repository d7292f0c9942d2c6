//! The one place that decides what the search runs: the compiled core, or the listings themselves.

use crate::check::Moment;
use crate::protocol::engine_for;
use crate::scenario::Run;
use crate::sim::Setup;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// The compiled core for an unedited stack of the library's, and the listings for any other.
    #[default]
    Fastest,
    /// For tests and benchmarks.
    Listings,
}

impl Engine {
    /// The end of a run, as this engine has come to it.
    pub(super) fn end_of(self, run: &Run) -> Moment {
        let Some(setup) = self.compiled(&run.scene().setup).filter(|_| run.end().world.error.is_none()) else {
            return run.end().clone();
        };
        let mut end = Moment::new(setup);
        run.steps().iter().for_each(|step| end.replay(step));
        end.world.configure(run.end().world.settings());
        end
    }

    pub(super) fn set_up(self, setup: Setup) -> Setup {
        self.compiled(&setup).unwrap_or(setup)
    }

    fn compiled(self, setup: &Setup) -> Option<Setup> {
        engine_for(&setup.stack).filter(|_| self == Self::Fastest)?;
        Some(setup.running_on(|me, setup| {
            engine_for(&setup.stack).expect("only a compiled stack runs on this engine").process(me, setup.processes)
        }))
    }
}
