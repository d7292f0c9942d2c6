//! What algorithms take for granted.

use strum::{IntoStaticStr, VariantArray};

/// In the order in which they are listed, which has those for safety first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Assumption {
    Accuracy,
    CleanCrash,
    TimelyLinks,
    NoRestart,
    StableStorage,
    Completeness,
    Majority,
    StableLeader,
    ReliableLinks,
    CoordinatorUp,
    NoCrash,
}

impl Assumption {
    /// Those that a search or a challenge keeps unless told to lift them. The others are kept or
    /// broken by the faults that it allows.
    pub const LIFTABLE: &[Self] = &[Self::CleanCrash, Self::TimelyLinks, Self::Completeness];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether a breach of it is a state that a run is in, rather than something that was done.
    pub fn is_about_the_end(self) -> bool {
        matches!(self, Self::Completeness | Self::Majority | Self::StableLeader)
    }

    /// Whether safety may rest on it, and not only liveness.
    pub fn is_for_safety(self) -> bool {
        self <= Self::StableStorage
    }

    /// Whether the book states it. The others are named here, because an algorithm relies on them.
    pub fn is_the_books(self) -> bool {
        !matches!(self, Self::CleanCrash | Self::TimelyLinks | Self::CoordinatorUp | Self::NoCrash)
    }

    /// What it takes for granted.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Accuracy => "Nobody suspects a process that is up.",
            Self::CleanCrash => "A crash loses only the last messages that its victim sent.",
            Self::TimelyLinks => "A crash is reported only after the victim's messages have landed.",
            Self::NoRestart => "A crashed process stays down.",
            Self::StableStorage => "A disk keeps what was stored.",
            Self::Completeness => "In the end, everyone suspects each crashed process.",
            Self::Majority => "More than half of the processes are up.",
            Self::StableLeader => "In the end, all live processes trust the same live process.",
            Self::ReliableLinks => "No message from a live process is lost.",
            Self::CoordinatorUp => "p1 does not crash.",
            Self::NoCrash => "No process crashes.",
        }
    }
}
