//! What is fixed for a whole run: the algorithm, the number of processes and any safeguard left out.

use strum::EnumString;

use super::{ConsensusKind, ProcessSet};

/// The stack of layers that every process runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Algorithm {
    /// One of 5.1 to 5.4 and 5.7, alone.
    Consensus(ConsensusKind),
    /// 5.10.
    LoggedLeaderDriven,
    /// 6.1, over the given consensus.
    TotalOrder(ConsensusKind),
    /// 6.12.
    LoggedTotalOrder,
}

impl Algorithm {
    pub fn consensus(self) -> ConsensusKind {
        match self {
            Self::Consensus(kind) | Self::TotalOrder(kind) => kind,
            Self::LoggedLeaderDriven | Self::LoggedTotalOrder => ConsensusKind::LeaderDriven,
        }
    }

    pub fn is_logged(self) -> bool {
        matches!(self, Self::LoggedLeaderDriven | Self::LoggedTotalOrder)
    }

    pub fn is_total_order(self) -> bool {
        matches!(self, Self::TotalOrder(_) | Self::LoggedTotalOrder)
    }

    /// Whether it runs in epochs, under a leader.
    pub fn has_leader(self) -> bool {
        self.consensus() == ConsensusKind::LeaderDriven
    }
}

/// A part of an algorithm that can be left out, to show what it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Safeguard {
    Sorting,
    InstanceInit,
    EarlyDecisions,
    ProposerCheck,
    ReliableDecided,
    LockIn,
    StoredAccept,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Safeguards(u8);

impl Safeguards {
    pub fn contains(self, safeguard: Safeguard) -> bool {
        self.0 >> safeguard as u8 & 1 == 1
    }
}

impl FromIterator<Safeguard> for Safeguards {
    fn from_iter<I: IntoIterator<Item = Safeguard>>(members: I) -> Self {
        Self(members.into_iter().fold(0, |bits, safeguard| bits | 1 << safeguard as u8))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Setup {
    pub algorithm: Algorithm,
    pub processes: u8,
    pub without: Safeguards,
}

impl Setup {
    /// The book's `Π`.
    pub fn everyone(self) -> ProcessSet {
        ProcessSet::all(self.processes)
    }

    /// The size of the smallest majority.
    pub fn majority(self) -> usize {
        usize::from(self.processes) / 2 + 1
    }
}
