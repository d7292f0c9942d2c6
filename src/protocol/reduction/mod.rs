//! What a process can tell about its own future: which of its variables it will never read again, and
//! which inputs cannot matter yet, or ever.
//!
//! None of this is in the book, and no run uses it. The search does, to merge states and to skip
//! orders of delivery. Saying nothing is always safe, so a new algorithm needs nothing here. Saying too
//! much makes the search miss runs, so `tests/search` checks these claims against the rules themselves.

mod flooding;
mod hierarchical;
mod leader;
mod records;
mod stack;

pub use records::reduced_records;

use super::{Consensus, ProcessId, ProcessSet, Setup};

/// What the rest of a run may hold. No request comes any more, and nobody asks which round it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outlook {
    /// A suspicion may be withdrawn.
    pub restores: bool,
    /// Some process has restarted without its memory or its disk, or may do so.
    pub amnesia: bool,
    /// The order in which a process sends its messages matters, and not only what they say.
    pub send_order: bool,
}

/// When an input can make a difference to a process, in its present life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    Live,
    /// It would only be filed. Any number of such inputs can be moved from before the next other input to
    /// just after it, in some order, with the same sends, decisions and final state. That is promised only
    /// while the process raises fewer than `suspicion_limit` more suspicions, these inputs included. If a suspicion
    /// makes the process deaf to one of that peer's messages, the message is moved along with it.
    Deferrable {
        suspicion_limit: u8,
    },
    /// Whatever happens first, it will change nothing that matters.
    Dead,
}

impl Relevance {
    const ALWAYS_DEFERRABLE: Self = Self::Deferrable { suspicion_limit: u8::MAX };

    fn dead_if(condition: bool) -> Self {
        if condition { Self::Dead } else { Self::Live }
    }
}

/// What a consensus instance knows of its surroundings.
#[derive(Clone, Copy)]
struct View {
    me: ProcessId,
    setup: Setup,
    suspected: ProcessSet,
    outlook: Outlook,
    /// Whether total order may still propose to this instance.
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

    /// Whether a message of its own only asks for an answer, and it will never use that answer. Handling
    /// such a message must change nothing at the recipient.
    fn is_moot(&self, _: &Self::Message, _: &View) -> bool {
        false
    }

    /// Of a change of mind about this process.
    fn relevance_of_suspicion(&self, _target: ProcessId, _: &View) -> Relevance {
        Relevance::Live
    }
}
