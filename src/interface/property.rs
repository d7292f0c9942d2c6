//! The names of the properties, and of what can show one to be unmet. Each family says what its own mean.

use strum::{IntoStaticStr, VariantArray};

use crate::model::{Entry, ProcessId, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Property {
    Validity,
    Integrity,
    Agreement,
    UniformAgreement,
    Termination,
    NoCreation,
    NoDuplication,
    TotalOrder,
    UniformTotalOrder,
    Durability,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    Holds,
    Violated,
    /// A liveness property that is not met yet, in a run that can still go on.
    Pending,
}

impl Status {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The processes and values that show a property to be unmet. Positions count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Witness {
    NeverProposed(ProcessId, Value),
    DecidedTwice(ProcessId, Value, Value),
    Disagree((ProcessId, Value), (ProcessId, Value)),
    Undecided(ProcessId),
    NeverBroadcast(ProcessId, Entry),
    LoggedTwice(ProcessId, Entry),
    /// The first log has no owner if a restart has since erased it.
    Fork {
        position: usize,
        first: (Option<ProcessId>, Entry),
        second: (ProcessId, Entry),
    },
    Shortened {
        process: ProcessId,
        before: usize,
        after: usize,
    },
    Missing(ProcessId, Entry),
}

impl Property {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it is judged as the book states it. Both total orders are judged more strictly.
    pub fn is_the_books(self) -> bool {
        !matches!(self, Self::TotalOrder | Self::UniformTotalOrder | Self::Durability)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Validity => "Validity",
            Self::Integrity => "Integrity",
            Self::Agreement => "Agreement",
            Self::UniformAgreement => "Uniform agreement",
            Self::Termination => "Termination",
            Self::NoCreation => "No creation",
            Self::NoDuplication => "No duplication",
            Self::TotalOrder => "Total order",
            Self::UniformTotalOrder => "Uniform total order",
            Self::Durability => "Durability",
        }
    }
}
