//! The count of the rationed faults along an attempt.

use crate::interface::{Fault, Faults};
use crate::model::{MAX_PROCESSES, ProcessSet};
use crate::sim::{Action, Step, Suspicion, World};

pub(super) const NO_NEW_REQUESTS: &str =
    "a challenge allows no requests but its own, in the order in which they are queued";

/// What an attempt has spent and done wrong, step by step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub spent: Faults,
    /// The first thing that it did which no budget allows.
    pub foul: Option<&'static str>,
    up: ProcessSet,
    /// The interrupts that were pending at the start and have yet to strike.
    interrupts: [Option<u16>; MAX_PROCESSES as usize],
}

impl Tally {
    pub(super) fn new(start: &World) -> Self {
        Self { spent: Faults::default(), foul: None, up: start.up(), interrupts: start.settings().interrupts }
    }

    /// The fault that this action would spend next, if any, or why no attempt may take it.
    pub(super) fn price(
        &self,
        action: &Action,
        suspicion: Option<Suspicion>,
        is_queued: bool,
    ) -> Result<Option<Fault>, &'static str> {
        match (action, suspicion) {
            (Action::Request(_, request), _) if !request.is_query() && !is_queued => Err(NO_NEW_REQUESTS),
            (Action::Wipe(_), _) => Err("a challenge allows no disk to be wiped"),
            (Action::Drop(link, _), _) if self.up.contains(link.from) => {
                Err("only the messages of a process that is down may be dropped")
            }
            (Action::Crash(_), _) => Ok(Some(Fault::Crashes)),
            (Action::Recover(_), _) => Ok(Some(Fault::Recoveries)),
            (_, Some(Suspicion::False)) => Ok(Some(Fault::FalseSuspicions)),
            (_, Some(Suspicion::Withdrawn)) => Ok(Some(Fault::Restores)),
            (_, Some(Suspicion::True | Suspicion::Early) | None) => Ok(None),
        }
    }

    pub fn note(&mut self, step: &Step) {
        match self.price(&step.action, step.suspicion, step.was_queued) {
            Ok(Some(fault)) => self.spent[fault] += 1,
            Ok(None) => {}
            Err(foul) => _ = self.foul.get_or_insert(foul),
        }
        let Some(p) = step.actor().filter(|_| !matches!(step.action, Action::Wipe(_))) else { return };
        self.up = if step.crashed() { self.up.without(p) } else { self.up.with(p) };
        let pending = self.interrupts[p.index()].take();
        if matches!(step.action, Action::Crash(_)) {
            return;
        }
        if pending.is_some() && pending != step.settings.interrupts[p.index()] {
            self.foul.get_or_insert("the challenge's own `interrupt` must happen as written");
        } else if pending.is_none() && !step.undone.is_empty() {
            self.foul.get_or_insert("a challenge allows no crash in the middle of a step");
        }
        // An idle input, such as a repeated suspicion, would otherwise be a free crash at any time.
        let is_news = step.message.is_some()
            || step.suspicion.is_some()
            || step.was_queued
            || matches!(step.action, Action::Recover(_));
        if step.crashed() && !(pending.is_some() && is_news) {
            self.spent[Fault::Crashes] += 1;
        }
    }
}
