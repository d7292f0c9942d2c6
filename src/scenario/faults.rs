//! The faults that a challenge or a search rations, and the count of them along an attempt.

use strum::{IntoStaticStr, VariantArray};

use crate::protocol::{MAX_PROCESSES, ProcessSet};
use crate::sim::{Action, Step, Suspicion, World};

/// The faults that are rationed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Fault {
    Crashes,
    FalseSuspicions,
    Restores,
    Recoveries,
}

impl Fault {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// In words, as "1 crash" or "2 false suspicions".
    pub fn counted(self, count: u32) -> String {
        let (one, many) = match self {
            Self::Crashes => ("crash", "crashes"),
            Self::FalseSuspicions => ("false suspicion", "false suspicions"),
            Self::Restores => ("withdrawal", "withdrawals"),
            Self::Recoveries => ("recovery", "recoveries"),
        };
        format!("{count} {}", if count == 1 { one } else { many })
    }
}

/// A number for each kind of fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Faults([u32; 4]);

impl Faults {
    pub const fn new(crashes: u32, false_suspicions: u32, restores: u32, recoveries: u32) -> Self {
        Self([crashes, false_suspicions, restores, recoveries])
    }

    pub fn minus(self, spent: Self) -> Self {
        Self(std::array::from_fn(|kind| self.0[kind].saturating_sub(spent.0[kind])))
    }

    /// The first kind of which there are more here than `allowed` has.
    pub fn first_over(self, allowed: Self) -> Option<Fault> {
        Fault::VARIANTS.iter().copied().find(|&fault| self[fault] > allowed[fault])
    }
}

impl std::ops::Index<Fault> for Faults {
    type Output = u32;

    fn index(&self, fault: Fault) -> &u32 {
        &self.0[fault as usize]
    }
}

impl std::ops::IndexMut<Fault> for Faults {
    fn index_mut(&mut self, fault: Fault) -> &mut u32 {
        &mut self.0[fault as usize]
    }
}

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
    pub(super) fn price(&self, action: &Action, suspicion: Option<Suspicion>) -> Result<Option<Fault>, &'static str> {
        match (action, suspicion) {
            (Action::Propose(..) | Action::Broadcast(..), _) => {
                Err("a challenge allows no new proposals or broadcasts")
            }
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
        match self.price(&step.action, step.suspicion) {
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
        let is_news = step.message.is_some() || step.suspicion.is_some() || matches!(step.action, Action::Recover(_));
        if step.crashed() && !(pending.is_some() && is_news) {
            self.spent[Fault::Crashes] += 1;
        }
    }
}
