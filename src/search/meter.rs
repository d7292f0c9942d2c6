//! The budget of a search, and its reports of progress. It counts work and never reads a clock, so a
//! busy machine gives the same answer, later.

use std::cell::Cell;

use super::Progress;

/// When a search gives up and answers `unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub memory_bytes: usize,
    /// In units of about one look-up in a table.
    pub work: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { memory_bytes: 1 << 30, work: 1_500_000_000 }
    }
}

/// The work of one step of the simulator.
pub(super) const STEP: u64 = 150;
/// What interpreting adds for each unit of a reaction's own work.
const RULE: u64 = 128;
const REPORT_EVERY: u64 = 1_000_000;

pub(super) struct Meter<'a> {
    pub states: Cell<u64>,
    pub phase: Cell<&'static str>,
    work: Cell<u64>,
    turn_ends: Cell<u64>,
    next_report: Cell<u64>,
    report: &'a dyn Fn(&Progress),
}

impl<'a> Meter<'a> {
    pub fn new(report: &'a dyn Fn(&Progress)) -> Self {
        let zero = Cell::default;
        Self { states: zero(), phase: "starting".into(), work: zero(), turn_ends: zero(), next_report: zero(), report }
    }

    pub fn work(&self) -> u64 {
        self.work.get()
    }

    pub fn begin_turn(&self, work: u64) {
        self.turn_ends.set(self.work() + work);
    }

    pub fn end_turn_by(&self, work: u64) {
        self.turn_ends.update(|end| end.min(work));
    }

    pub fn is_turn_over(&self) -> bool {
        self.work() >= self.turn_ends.get()
    }

    pub fn count_state(&self) {
        self.states.update(|states| states + 1);
    }

    #[inline]
    pub fn spend(&self, work: u64) {
        self.work.update(|spent| spent + work);
        if self.work() >= self.next_report.get() {
            self.send_report();
        }
    }

    pub fn spend_on_rules(&self, work: u32) {
        self.spend(RULE * u64::from(work));
    }

    #[cold]
    fn send_report(&self) {
        self.next_report.set(self.work() + REPORT_EVERY);
        (self.report)(&Progress { states: self.states.get(), phase: self.phase.get().into() });
    }
}
