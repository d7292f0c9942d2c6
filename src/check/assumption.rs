//! What the algorithms take for granted, and the ways in which a run can break it.

use strum::{IntoStaticStr, VariantArray};

use crate::protocol::{Algorithm, Model, ProcessId, ProcessSet};
use crate::sim::Link;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Assumption {
    Accuracy,
    CleanCrash,
    TimelyLinks,
    NoRestart,
    Completeness,
    ReliableLinks,
    Majority,
    StableLeader,
    StableStorage,
}

impl Assumption {
    /// Those that a search or a challenge keeps unless told to lift them. The others are kept or
    /// broken by the faults that it allows.
    pub const LIFTABLE: &[Self] = &[Self::CleanCrash, Self::TimelyLinks, Self::Completeness];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// All that the algorithm rests on, those for safety first.
    pub fn of(algorithm: Algorithm) -> Vec<Self> {
        let for_liveness: &[Self] = match algorithm.consensus().model() {
            _ if algorithm.is_logged() => &[Self::Majority, Self::StableLeader],
            Model::FailNoisy => &[Self::Majority, Self::StableLeader, Self::ReliableLinks],
            Model::FailStop | Model::TimelyFailStop => &[Self::Completeness, Self::ReliableLinks],
        };
        [Self::for_safety(algorithm), for_liveness].concat()
    }

    pub fn for_safety(algorithm: Algorithm) -> &'static [Self] {
        match algorithm.consensus().model() {
            _ if algorithm.is_logged() => &[Self::StableStorage],
            Model::FailNoisy => &[Self::NoRestart],
            Model::FailStop => &[Self::Accuracy, Self::NoRestart],
            Model::TimelyFailStop => &[Self::Accuracy, Self::CleanCrash, Self::TimelyLinks, Self::NoRestart],
        }
    }
}

/// How an assumption was broken, and in which step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Breach {
    pub step: usize,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    SuspectedWhileUp {
        observer: ProcessId,
        target: ProcessId,
    },
    SuspectedEarly {
        observer: ProcessId,
        target: ProcessId,
    },
    CrashUnnoticed {
        observer: ProcessId,
        target: ProcessId,
    },
    /// A message was dropped on this link, yet a later one from the same sender arrived.
    LostOutOfTurn(Link),
    Lost(Link),
    Restarted(ProcessId),
    Wiped(ProcessId),
    TooManyDown(ProcessSet),
    TrustsCrashed {
        observer: ProcessId,
        leader: ProcessId,
    },
    /// Two processes, each with the one that it trusts.
    RivalLeaders((ProcessId, ProcessId), (ProcessId, ProcessId)),
}
