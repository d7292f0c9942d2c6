//! The ways in which a run can break an assumption.

use std::fmt;

use super::Assumption;
use crate::model::{ProcessId, ProcessSet};
use crate::sim::{Action, Link, Setup, Suspicion};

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
    Crashed(ProcessId),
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
    pub(super) fn of(action: &Action, suspicion: Option<Suspicion>, setup: &Setup) -> Option<(Assumption, Self)> {
        Some(match (action, suspicion) {
            (&Action::Suspect { observer, target, .. }, Some(Suspicion::False)) => {
                (Assumption::Accuracy, Self::SuspectedWhileUp { observer, target })
            }
            (&Action::Suspect { observer, target, .. }, Some(Suspicion::Early)) => {
                (Assumption::TimelyLinks, Self::SuspectedEarly { observer, target })
            }
            (&Action::Recover(p), _) if Assumption::of(setup).contains(&Assumption::NoRestart) => {
                (Assumption::NoRestart, Self::Restarted(p))
            }
            (&Action::Wipe(p), _) => (Assumption::StableStorage, Self::Wiped(p)),
            _ => return None,
        })
    }

    /// The assumptions that a crash of this process breaks by itself.
    pub(super) fn forbidding_a_crash_of(p: ProcessId) -> &'static [Assumption] {
        &[Assumption::NoCrash, Assumption::CoordinatorUp][..1 + usize::from(p == ProcessId::FIRST)]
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
            Self::Crashed(p) => write!(f, "{p} crashed"),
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
