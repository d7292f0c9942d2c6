//! Turns `step`, `wave`, `round`, `run` and `finish` into single actions, one at a time, so that a long
//! command can be paused between any two steps.

use super::{Pace, limits};
use crate::sim::{Action, Step, World};

#[derive(Clone, Debug)]
pub(super) struct Schedule {
    /// Its count is what is still to do.
    pace: Pace,
    /// What is left of the current wave, next last.
    wave: Vec<Action>,
    /// Waves begun since the command or its current round began, or a queued request was made.
    waves: u32,
    round_ended: bool,
    pub gave_up: bool,
    /// How many actions it has listed for its waves. `run 1` lists a whole wave to take one step.
    pub listed: usize,
}

impl Schedule {
    pub fn new(pace: Pace) -> Self {
        Self { pace, wave: Vec::new(), waves: 0, round_ended: false, gave_up: false, listed: 0 }
    }

    pub fn next(&mut self, world: &World) -> Option<Action> {
        if let Pace::Steps(left) | Pace::Run(Some(left)) = &mut self.pace {
            *left = left.checked_sub(1)?;
        }
        if matches!(self.pace, Pace::Steps(_)) {
            return world.first_due();
        }
        loop {
            match self.wave.pop() {
                // A crash in mid-step can take away what was due when the wave began.
                Some(action) if world.resolve(&action).is_err() => {}
                Some(action) => return Some(action),
                None => self.begin_wave(world)?,
            }
        }
    }

    pub fn note(&mut self, step: &Step) {
        self.round_ended |= step.ends_a_round();
        if step.was_queued {
            self.waves = 0;
        }
    }

    fn begin_wave(&mut self, world: &World) -> Option<()> {
        let is_bounded = matches!(self.pace, Pace::Waves(_) | Pace::Run(Some(_)));
        match &mut self.pace {
            Pace::Waves(left) => *left = left.checked_sub(1)?,
            Pace::Rounds(left) => {
                if std::mem::take(&mut self.round_ended) {
                    (*left, self.waves) = (*left - 1, 0);
                }
                left.checked_sub(1)?;
            }
            Pace::Finish(instance) => world.up().iter().find(|&p| world.host(p).round <= *instance).map(|_| ())?,
            Pace::Steps(_) | Pace::Run(_) => {}
        }
        self.wave = world.all_due();
        self.wave.reverse();
        self.listed += self.wave.len();
        self.waves += 1;
        self.gave_up = !self.wave.is_empty() && !is_bounded && self.waves > limits::WAVES;
        (!self.wave.is_empty() && !self.gave_up).then_some(())
    }
}
