//! What a process can tell about its own future: which of its variables it will never read again, and
//! which inputs cannot matter yet, or ever.
//!
//! None of this is in the book, and no run uses it. The search does, to merge states and to skip
//! orders of delivery. Saying nothing is always safe. Saying too
//! much makes the search miss runs, so `tests/search` checks these claims against the rules themselves.

mod flooding;
mod hierarchical;
mod leader;
mod records;
mod stack;

pub(super) use records::reduced_records;

use super::{Consensus, ProcessId, ProcessSet, Setup};
use crate::model::{Outlook, Relevance};

/// What a consensus instance knows of its surroundings.
#[derive(Clone, Copy)]
struct View {
    me: ProcessId,
    setup: Setup,
    suspected: ProcessSet,
    outlook: Outlook,
    /// Whether total order, or the application, may still propose to this instance.
    may_propose: bool,
}

impl View {
    fn suspects_for_good(&self, p: ProcessId) -> bool {
        !self.outlook.restores && self.suspected.contains(p)
    }
}

trait Reducible: Consensus {
    /// Resets what can no longer influence anything that this instance sends, stores or decides.
    fn forget(&mut self, _: &View) {}

    /// Strips from a message what can influence no recipient.
    fn reduce(_: &mut Self::Message) {}

    fn relevance_of_message(&self, _from: ProcessId, _: &Self::Message, _: &View) -> Relevance {
        Relevance::Live
    }

    /// Whether a message changes nothing at any recipient, which at most answers it.
    fn only_asks(_: &Self::Message) -> bool {
        false
    }

    /// Whether it will never use the answer to such a message of its own.
    fn is_moot(&self, _: &Self::Message, _: &View) -> bool {
        false
    }

    /// Of a change of mind about this process.
    fn relevance_of_suspicion(&self, _target: ProcessId, _: &View) -> Relevance {
        Relevance::Live
    }
}
