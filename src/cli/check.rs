//! `roundtable check`.

use std::io::Write;
use std::path::PathBuf;

use super::{Failure, Passed, input};
use crate::scenario::{Challenge, Run, Standing};

/// Mark hand-ins against your own challenge file
///
/// Exits with 0 if all are solutions, with 1 if any is not, and with 2 if the challenge is bad input.
#[derive(clap::Args)]
pub struct Arguments {
    /// The challenge: a scenario with `goal` and `allow` lines
    challenge: PathBuf,
    /// The links that were handed in (quote them), or scenario files
    #[arg(required = true, value_name = "LINK")]
    links: Vec<String>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<Passed, Failure> {
    let set = input::load(&arguments.challenge)?;
    input::check_it_ran(&arguments.challenge, &set)?;
    let challenge = Challenge::of(set.last())
        .ok_or_else(|| format!("{} has no `goal` line, so it is not a challenge", arguments.challenge.display()))?;
    let mut all_solved = true;
    for (link, number) in arguments.links.iter().zip(1..) {
        let mark = mark(&challenge, set.last(), link);
        all_solved &= mark.is_ok();
        writeln!(
            out,
            "{number}: {}",
            mark.map_or_else(|why| format!("not solved: {why}"), |steps| format!("solved in {steps}"))
        )?;
    }
    Ok(all_solved)
}

/// How many steps the solution took, or why it is none.
fn mark(challenge: &Challenge, set: &Run, link: &str) -> Result<String, Failure> {
    let (playback, address) = input::load_hand_in(link)?;
    let attempt = address.scene.and_then(|scene| playback.runs().get(scene.checked_sub(1)?)).unwrap_or(playback.last());
    let last = attempt.steps().len();
    // A student may well go back over a solution before copying its link.
    let standings =
        [address.step.unwrap_or(last).min(last), last].map(|step| (step, challenge.mark(set, attempt, step)));
    match standings {
        [(step, Standing::Solved), _] | [_, (step, Standing::Solved)] => {
            Ok(crate::scene::text::counted(step - challenge.start, "step"))
        }
        [_, (_, Standing::Failed(reason))] => Err(reason.into()),
        [_, (_, Standing::Open)] => {
            let unmet = challenge.goals.iter().find(|goal| !goal.is_met(attempt.end()));
            let reason = unmet.map(|goal| format!("the goal `{goal}` is not met"));
            Err(reason.or_else(|| challenge.obstacle(attempt.end())).unwrap_or_default().into())
        }
    }
}
