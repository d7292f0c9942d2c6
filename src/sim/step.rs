//! The simulator's record of one step: all that the checks and the pictures are made from.

use std::rc::Rc;

use super::{Action, Envelope, Observation, Settings, Setup};
use crate::interface::Ordered;
use crate::model::{Effect, Input, ProcessId, Round, RunError, Value};

/// Where a run stopped, because a rule could not run or a step did not end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepError {
    pub step: usize,
    pub process: ProcessId,
    pub error: Rc<RunError>,
}

impl StepError {
    /// A sentence without its full stop.
    pub fn describe(&self, setup: &Setup) -> String {
        let RunError { layer, line, cause, .. } = &*self.error;
        let listing = &setup.stack.layers[usize::from(*layer)].listing;
        let title = listing.title.as_ref().unwrap_or(&listing.implements.name);
        format!("{} cannot run line {line} of {title}: {cause}", self.process)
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
    /// Whether the action is the request that was next in its process's queue.
    pub was_queued: bool,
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
    /// Whether the actor got an input, which changed no variable and had no effect.
    pub is_idle: bool,
    /// What the actor's rules cost to run.
    pub work: u32,
    /// With one, the step has no effects, and is the run's last.
    pub error: Option<Rc<RunError>>,
    /// Whether the module on top has no rounds, and gave an indication.
    pub(super) stands_for_a_round: bool,
}

impl Step {
    pub fn actor(&self) -> Option<ProcessId> {
        self.action.actor()
    }

    /// What the actor's process was given, if anything.
    pub fn input(&self) -> Option<Input> {
        match self.action {
            Action::Start(_) => Some(Input::Start),
            Action::Request(p, ref request) => Some(request.input(p)),
            Action::Deliver(link, _) => Some(Input::Receive(link.from, self.message.as_ref()?.message.clone())),
            Action::Recover(_) => Some(Input::Recover),
            Action::Suspect { target, .. } => Some(Input::Suspect(target)),
            Action::Restore { target, .. } => Some(Input::Restore(target)),
            Action::Drop(..)
            | Action::Resend(..)
            | Action::Crash(_)
            | Action::Wipe(_)
            | Action::Slow(_)
            | Action::Release(_)
            | Action::Partition(_)
            | Action::Heal => None,
        }
    }

    /// After how many effects the actor was to crash.
    pub fn cut(&self) -> Option<usize> {
        self.settings.interrupts[self.actor()?.index()].map(usize::from)
    }

    /// Whether the actor is down at the end of this step, having been up in it.
    pub fn crashed(&self) -> bool {
        self.observations.last() == Some(&Observation::Crashed)
    }

    pub fn decision(&self) -> Option<&Value> {
        self.observations
            .iter()
            .find_map(|seen| if let Observation::Decided(value) = seen { Some(value) } else { None })
    }

    /// The entries that this step added to the actor's log.
    pub fn logged(&self) -> impl Iterator<Item = &Ordered> {
        self.observations
            .iter()
            .filter_map(|seen| if let Observation::Logged(ordered) = seen { Some(ordered) } else { None })
    }

    /// Whether a process decided or entered a new round, which is where `round` stops. Without rounds, any
    /// indication on top counts.
    pub fn ends_a_round(&self) -> bool {
        self.rounds.1 > self.rounds.0 || self.decision().is_some() || self.stands_for_a_round
    }
}
