//! Names for processes, sets of processes and rounds.

use std::fmt;

pub const MIN_PROCESSES: u8 = 2;
pub const MAX_PROCESSES: u8 = 12;

/// A round inside one consensus, or the number of a consensus instance beneath total order.
pub type Round = u32;

/// One of p1 to pN. Processes are ordered by rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProcessId(u8);

impl ProcessId {
    pub const FIRST: Self = Self(0);

    /// The process at `index`, counted from 0, so that `at(0)` is p1.
    pub const fn at(index: usize) -> Self {
        Self(index as u8)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The book's `rank`: 1 for p1.
    pub const fn rank(self) -> u32 {
        self.0 as u32 + 1
    }
}

impl fmt::Display for ProcessId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "p{}", self.rank())
    }
}

/// A set of processes, which iterates in rank order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProcessSet(u16);

impl ProcessSet {
    pub const EMPTY: Self = Self(0);

    /// The book's `Π`, for `count` processes.
    pub const fn all(count: u8) -> Self {
        Self((1 << count) - 1)
    }

    /// One bit for each member, with p1 lowest.
    pub const fn bits(self) -> u16 {
        self.0
    }

    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    pub const fn contains(self, p: ProcessId) -> bool {
        self.0 >> p.0 & 1 == 1
    }

    /// Whether the process of this rank is in the set. No set holds a rank past the last process.
    pub fn contains_rank(self, rank: u32) -> bool {
        self.iter().any(|p| p.rank() == rank)
    }

    pub const fn insert(&mut self, p: ProcessId) {
        self.0 |= 1 << p.0;
    }

    pub const fn remove(&mut self, p: ProcessId) {
        self.0 &= !(1 << p.0);
    }

    pub const fn with(self, p: ProcessId) -> Self {
        Self(self.0 | 1 << p.0)
    }

    pub const fn without(self, p: ProcessId) -> Self {
        Self(self.0 & !(1 << p.0))
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn is_subset(self, other: Self) -> bool {
        self.minus(other).is_empty()
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The member of lowest rank.
    pub fn first(self) -> Option<ProcessId> {
        (!self.is_empty()).then(|| ProcessId(self.0.trailing_zeros() as u8))
    }

    pub fn iter(mut self) -> impl Iterator<Item = ProcessId> + Clone {
        std::iter::from_fn(move || self.first().inspect(|&p| self.remove(p)))
    }
}

impl FromIterator<ProcessId> for ProcessSet {
    fn from_iter<I: IntoIterator<Item = ProcessId>>(members: I) -> Self {
        members.into_iter().fold(Self::EMPTY, Self::with)
    }
}
