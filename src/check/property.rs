//! The properties, which algorithm promises which, and what each promise rests on.

use strum::{IntoStaticStr, VariantArray};

use super::Assumption;
use crate::protocol::{Algorithm, Entry, ProcessId};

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
    NeverProposed(ProcessId, i64),
    DecidedTwice(ProcessId, i64, i64),
    Disagree((ProcessId, i64), (ProcessId, i64)),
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

    /// The properties of the algorithm's family, the one that it is best known for first.
    pub fn of(algorithm: Algorithm) -> &'static [Self] {
        if algorithm.is_total_order() {
            &[
                Self::TotalOrder,
                Self::UniformTotalOrder,
                Self::NoCreation,
                Self::NoDuplication,
                Self::Durability,
                Self::Validity,
                Self::Agreement,
                Self::UniformAgreement,
            ]
        } else {
            &[Self::Agreement, Self::UniformAgreement, Self::Validity, Self::Integrity, Self::Termination]
        }
    }

    /// Whether it says that something good happens in the end, rather than that nothing bad ever does.
    pub fn is_liveness(self, algorithm: Algorithm) -> bool {
        match self {
            Self::Termination => true,
            Self::Validity | Self::Agreement | Self::UniformAgreement => algorithm.is_total_order(),
            Self::Integrity
            | Self::NoCreation
            | Self::NoDuplication
            | Self::TotalOrder
            | Self::UniformTotalOrder
            | Self::Durability => false,
        }
    }

    pub fn is_promised(self, algorithm: Algorithm) -> bool {
        let uniform = algorithm.consensus().is_uniform();
        match self {
            // A leader can order an entry that only it has seen, deliver it and crash. Nobody is then
            // left with anything to propose, unless the broadcast beneath is uniform too.
            Self::UniformAgreement if algorithm.is_total_order() && algorithm.has_leader() => algorithm.is_logged(),
            Self::UniformAgreement | Self::UniformTotalOrder => uniform,
            Self::Durability => algorithm.is_logged(),
            Self::Validity
            | Self::Integrity
            | Self::Agreement
            | Self::Termination
            | Self::NoCreation
            | Self::NoDuplication
            | Self::TotalOrder => true,
        }
    }

    /// The assumptions of which at least one must be broken for this promise to fail.
    pub fn rests_on(self, algorithm: Algorithm) -> Vec<Assumption> {
        match self {
            _ if self.is_liveness(algorithm) => Assumption::of(algorithm),
            Self::Validity | Self::NoCreation | Self::NoDuplication => Vec::new(),
            Self::Integrity | Self::Durability => {
                vec![if algorithm.is_logged() { Assumption::StableStorage } else { Assumption::NoRestart }]
            }
            Self::Agreement
            | Self::UniformAgreement
            | Self::TotalOrder
            | Self::UniformTotalOrder
            | Self::Termination => Assumption::for_safety(algorithm).to_vec(),
        }
    }
}
