//! The simulator's record of one step: all that the checks and the pictures are made from.

use super::{Action, Envelope, Settings};
use crate::protocol::{Announcement, Effect, Entry, List, Ordered, ProcessId, Record, Round, Value};

/// What the application at one process can see happen.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Observation {
    Proposed(i64),
    Broadcast(Entry),
    Decided(i64),
    Logged(Ordered),
    Crashed,
    /// With what its disk held.
    Restarted {
        has_proposed: bool,
        decision: Option<i64>,
        log: List<Ordered>,
    },
}

impl Observation {
    /// A logged algorithm has decided or delivered once it has stored that. Its announcements may be
    /// lost to a crash or repeated after one, so they do not count.
    pub fn of(effect: &Effect, logged: bool) -> Option<Self> {
        match (effect, logged) {
            (Effect::Announce(Announcement::Decide { value: Value::Number(number), .. }), false)
            | (Effect::Store(Record::Decision { value: Value::Number(number), .. }), true) => {
                Some(Self::Decided(*number))
            }
            (Effect::Announce(Announcement::Deliver { ordered, .. }), false)
            | (Effect::Store(Record::Ordered(ordered)), true) => Some(Self::Logged(ordered.clone())),
            (
                Effect::Fired(..) | Effect::Send(..) | Effect::Broadcast(_) | Effect::Store(_) | Effect::Announce(_),
                _,
            ) => None,
        }
    }
}

/// How a change of suspicion related to the truth at that moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspicion {
    /// The target was up.
    False,
    /// The target was down, but a message from it to the observer was still in flight.
    Early,
    True,
    Withdrawn,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Its message, if it has one, is picked by id.
    pub action: Action,
    /// As they stood before the step. With `action`, they are all that it takes to replay it.
    pub settings: Settings,
    /// The message that was delivered, dropped or sent again.
    pub message: Option<Envelope>,
    pub effects: Vec<Effect>,
    /// The effects that a crash in mid-step prevented.
    pub undone: Vec<Effect>,
    /// All at the actor.
    pub observations: Vec<Observation>,
    /// Every copy for another process, up or down.
    pub sent: Vec<Envelope>,
    /// Messages that ceased to exist because their recipient is down.
    pub vanished: Vec<Envelope>,
    /// Dropped messages that, from this step on, will never be sent again.
    pub lost_for_good: Vec<Envelope>,
    /// `None` also for a repeat, which changes nothing.
    pub suspicion: Option<Suspicion>,
    /// The actor's round, epoch or instance, before and after.
    pub rounds: (Round, Round),
}

impl Step {
    pub fn actor(&self) -> Option<ProcessId> {
        self.action.actor()
    }

    /// Whether the actor is down at the end of this step, having been up in it.
    pub fn crashed(&self) -> bool {
        self.observations.last() == Some(&Observation::Crashed)
    }

    pub fn decision(&self) -> Option<i64> {
        self.observations
            .iter()
            .find_map(|seen| if let Observation::Decided(number) = seen { Some(*number) } else { None })
    }

    /// The entries that this step added to the actor's log.
    pub fn logged(&self) -> impl Iterator<Item = &Ordered> {
        self.observations
            .iter()
            .filter_map(|seen| if let Observation::Logged(ordered) = seen { Some(ordered) } else { None })
    }

    /// Whether a process decided or entered a new round, which is where `round` stops.
    pub fn ends_a_round(&self) -> bool {
        self.rounds.1 > self.rounds.0 || self.decision().is_some()
    }
}
