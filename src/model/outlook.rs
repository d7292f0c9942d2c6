//! What the search tells a process about the rest of a run, and what the process then knows of its inputs.

/// What the rest of a run may hold. Nobody asks which round it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outlook {
    /// This process may still get a request.
    pub requests: bool,
    /// A suspicion may be withdrawn.
    pub restores: bool,
    /// This process may crash and recover.
    pub recoveries: bool,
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
    pub const ALWAYS_DEFERRABLE: Self = Self::Deferrable { suspicion_limit: u8::MAX };

    pub fn dead_if(condition: bool) -> Self {
        if condition { Self::Dead } else { Self::Live }
    }
}
