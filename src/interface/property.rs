//! The names of the properties. Each family says what its own mean.

use strum::{IntoStaticStr, VariantArray};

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
    FifoOrder,
    CausalOrder,
    Regularity,
    Atomicity,
    CommitValidity,
    AbortValidity,
    Monotonicity,
    ViewAccuracy,
    ViewCompleteness,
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

impl Property {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it is judged as the book states it. Both total orders are judged more strictly.
    pub fn is_the_books(self) -> bool {
        !matches!(self, Self::TotalOrder | Self::UniformTotalOrder | Self::Durability)
    }

    /// A bare "no-duplication is violated" would say the opposite.
    pub fn name_in_a_sentence(self) -> String {
        if self.is_negative() { format!("the {} property", self.name()) } else { self.name().into() }
    }

    /// The same for its title, which comes first.
    pub fn title_in_a_sentence(self) -> String {
        if self.is_negative() { format!("The {} property", self.name()) } else { self.title().into() }
    }

    fn is_negative(self) -> bool {
        matches!(self, Self::NoCreation | Self::NoDuplication)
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
            Self::FifoOrder => "FIFO order",
            Self::CausalOrder => "Causal order",
            Self::Regularity => "Regularity",
            Self::Atomicity => "Atomicity",
            Self::CommitValidity => "Commit validity",
            Self::AbortValidity => "Abort validity",
            Self::Monotonicity => "Monotonicity",
            Self::ViewAccuracy => "View accuracy",
            Self::ViewCompleteness => "View completeness",
        }
    }
}
