//! The budget of a search, and its reports of progress. It counts work and never reads a clock, so a
//! question has the same answer on every machine.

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

/// The work of one step of real protocol code.
pub(super) const STEP: u64 = 150;
const REPORT_EVERY: u64 = 1_000_000;

pub(super) struct Meter<'a> {
    pub states: u64,
    pub work: u64,
    pub phase: &'static str,
    next_report: u64,
    report: &'a mut dyn FnMut(&Progress),
}

impl<'a> Meter<'a> {
    pub fn new(report: &'a mut dyn FnMut(&Progress)) -> Self {
        Self { states: 0, work: 0, phase: "", next_report: 0, report }
    }

    #[inline]
    pub fn spend(&mut self, work: u64) {
        self.work += work;
        if self.work >= self.next_report {
            self.send_report();
        }
    }

    #[cold]
    fn send_report(&mut self) {
        self.next_report = self.work + REPORT_EVERY;
        (self.report)(&Progress { states: self.states, phase: self.phase.into() });
    }
}
