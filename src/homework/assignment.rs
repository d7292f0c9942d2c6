//! What a lecturer sets, and the mark that a hand-in gets. Whatever a hand-in says about the terms is ignored.

use serde::{Deserialize, Serialize};

use crate::scenario::link::Address;
use crate::scenario::{Challenge, Error, Playback, Run, Standing};
use crate::scene::text::counted;

pub struct Assignment {
    set: Playback,
    challenge: Challenge,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub solved: bool,
    /// A clause without a full stop. That of a solution starts with "solved", and that of any other says why not.
    pub reason: String,
    /// A scenario in which the handed-in listing goes wrong.
    pub counterexample: Option<String>,
}

impl Mark {
    pub fn solved(how: &str) -> Self {
        Self { solved: true, reason: format!("solved {how}"), counterexample: None }
    }

    pub fn unsolved(reason: impl ToString) -> Self {
        Self { solved: false, reason: reason.to_string(), counterexample: None }
    }
}

impl Assignment {
    pub fn read(text: &str) -> Result<Self, Error> {
        let set = Playback::load(text)?;
        set.errors().next().map_or(Ok(()), Err)?;
        let challenge =
            Challenge::of(set.last()).ok_or_else(|| Error::whole("it has no `goal` line, so it is not a challenge"))?;
        Ok(Self { set, challenge })
    }

    /// Marks a link, or with only its `text` a file. `student` is the roster's name, or empty if there is none.
    pub fn mark(&self, hand_in: &Address, _student: &str) -> Mark {
        match Playback::load(&hand_in.text) {
            Ok(playback) => mark_run(&self.challenge, self.set.last(), &playback, hand_in),
            Err(error) => Mark::unsolved(error),
        }
    }
}

fn mark_run(challenge: &Challenge, set: &Run, playback: &Playback, address: &Address) -> Mark {
    let attempt = address.scene.and_then(|scene| playback.runs().get(scene.checked_sub(1)?)).unwrap_or(playback.last());
    let last = attempt.steps().len();
    // A student may well go back over a solution before copying its link.
    let standings =
        [address.step.unwrap_or(last).min(last), last].map(|step| (step, challenge.mark(set, attempt, step)));
    match standings {
        [(step, Standing::Solved), _] | [_, (step, Standing::Solved)] => {
            Mark::solved(&format!("in {}", counted(step - challenge.start, "step")))
        }
        [_, (_, Standing::Failed(reason))] => Mark::unsolved(reason),
        [_, (_, Standing::Open)] => {
            let unmet = challenge.goals.iter().find(|goal| !goal.is_met(attempt.end()));
            let reason = unmet.map(|goal| format!("the goal `{goal}` is not met"));
            Mark::unsolved(reason.or_else(|| challenge.obstacle(attempt.end())).unwrap_or_default())
        }
    }
}
