//! What the algorithms take for granted, and the ways in which a run can break it.

use std::fmt;

use strum::{IntoStaticStr, VariantArray};

use crate::protocol::{Algorithm, Model, ProcessId, ProcessSet};
use crate::sim::{Action, Link, Suspicion};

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

    /// Whether a breach of it is a state that a run is in, rather than something that was done.
    pub fn is_about_the_end(self) -> bool {
        matches!(self, Self::Completeness | Self::Majority | Self::StableLeader)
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

impl Cause {
    /// The breach that an action is by itself, whatever follows it.
    pub(super) fn of(
        action: &Action,
        suspicion: Option<Suspicion>,
        algorithm: Algorithm,
    ) -> Option<(Assumption, Self)> {
        Some(match (action, suspicion) {
            (&Action::Suspect { observer, target, .. }, Some(Suspicion::False)) => {
                (Assumption::Accuracy, Self::SuspectedWhileUp { observer, target })
            }
            (&Action::Suspect { observer, target, .. }, Some(Suspicion::Early)) => {
                (Assumption::TimelyLinks, Self::SuspectedEarly { observer, target })
            }
            (&Action::Recover(p), _) if !algorithm.is_logged() => (Assumption::NoRestart, Self::Restarted(p)),
            (&Action::Wipe(p), _) => (Assumption::StableStorage, Self::Wiped(p)),
            _ => return None,
        })
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::SuspectedWhileUp { observer, target } => write!(f, "{observer} suspected {target}, which was up"),
            Self::SuspectedEarly { observer, target } => {
                write!(f, "{observer} suspected the crashed {target} while a message from it was still on its way")
            }
            Self::CrashUnnoticed { observer, target } => {
                write!(f, "{target} crashed, and {observer} does not suspect it")
            }
            Self::LostOutOfTurn(Link { from, to }) => {
                write!(f, "{from} is down, and its message to {to} was lost although a later one arrived")
            }
            Self::Lost(Link { from, to }) => write!(f, "a message from {from} to {to} was lost, though {from} is up"),
            Self::Restarted(p) => write!(f, "{p} came back with no memory"),
            Self::Wiped(p) => write!(f, "{p}'s disk was wiped"),
            Self::TooManyDown(down) => {
                for (p, to_come) in down.iter().zip((0..down.len()).rev()) {
                    write!(f, "{p}{}", [" ", " and ", ", "][to_come.min(2)])?;
                }
                write!(f, "{} down, which is half or more", if down.len() == 1 { "was" } else { "were" })
            }
            Self::TrustsCrashed { observer, leader } => write!(f, "{leader} crashed, and {observer} still trusts it"),
            Self::RivalLeaders((p, ours), (q, theirs)) => write!(f, "{p} trusts {ours}, but {q} trusts {theirs}"),
        }
    }
}
