//! One machine: a process and its disk, apart from any network.

use super::{Observation, Setup};
use crate::model::{Effect, Input, Process, ProcessId, RunError};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub me: ProcessId,
    /// It has only its disk while the machine is down.
    pub process: Process,
    pub up: bool,
    /// Whether an operation on a register is open here.
    pub is_busy: bool,
}

/// What a machine did in one step. Its stores have been carried out; its sends are the caller's job.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reaction {
    pub effects: Vec<Effect>,
    /// The rest of the step, if a crash cut it short.
    pub undone: Vec<Effect>,
    pub observations: Vec<Observation>,
    /// As in [`model::Reaction`](crate::model::Reaction).
    pub is_idle: bool,
    pub work: u32,
}

impl Node {
    /// One that has yet to get [`Input::Start`].
    pub fn new(me: ProcessId, setup: &Setup) -> Self {
        Self { me, process: setup.process(me), up: true, is_busy: false }
    }

    /// Runs one step. With `cut`, only that many effects happen, and the caller must then [`crash`](Self::crash) it.
    pub fn handle(&mut self, setup: &Setup, input: &Input, cut: Option<usize>) -> Result<Reaction, RunError> {
        let (interface, is_logged) = (setup.interface(), setup.is_logged());
        let mut baseline = if is_logged { interface.baseline(&*self.process) } else { None };
        let mut first = match input {
            Input::Request(event, values) => interface.requested(event, values),
            Input::Recover => Some(interface.found(self.me, &*self.process)),
            _ => None,
        };
        let reaction = self.process.handle(input, cut)?;
        self.up = true;
        if let Some(Observation::Restarted { has_proposed, .. }) = &mut first {
            *has_proposed = reaction.found_proposal;
        }
        let mut observations = Vec::from_iter(first);
        for effect in &reaction.effects {
            match effect {
                Effect::Store(record) if record.module.layer == 0 => {
                    interface.stored(self.me, record, &mut baseline, &mut observations);
                }
                Effect::Indicate(indication) if indication.module.layer == 0 && !is_logged => {
                    observations.extend(interface.indicated(self.me, indication));
                }
                _ => {}
            }
        }
        for observation in &observations {
            if let Observation::Called(_) | Observation::Returned(_) = observation {
                self.is_busy = matches!(observation, Observation::Called(_));
            }
        }
        let crate::model::Reaction { effects, undone, is_idle, work, .. } = reaction;
        Ok(Reaction { effects, undone, observations, is_idle, work })
    }

    pub fn crash(&mut self) -> Observation {
        self.process.crash();
        (self.up, self.is_busy) = (false, false);
        Observation::Crashed
    }
}
