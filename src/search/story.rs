//! Writes a counterexample as scenario lines, and checks them by playing the text as a reader would.
//! That runs the listings, whatever the search ran.

use super::rules::Rules;
use super::shrink::Example;
use crate::scenario::{Command, Line, Pace, Playback, Standing};
use crate::sim::Setting;

/// The scenario's text, followed by the continuation.
pub(super) fn tell(text: &str, rules: &Rules, example: &Example) -> String {
    let lines: String = lines(rules, example).into_iter().map(|line| line + "\n").collect();
    format!("{text}{}{lines}", if text.ends_with('\n') { "" } else { "\n" })
}

/// The scenario played on through the continuation. The error says why that does not reach the goals.
pub(super) fn play(playback: &Playback, rules: &Rules, example: &Example) -> Result<Playback, String> {
    let mut replay = playback.clone();
    for line in lines(rules, example) {
        replay.push(Line::parse(&line, &rules.setup)?);
    }
    let replay = replay.finished().map_err(|error| error.cause)?;
    let end = replay.last().end();
    let is_solved = end.world.error.is_some() == example.end.world().error.is_some()
        && (rules.has_failed_fairly(end) || rules.challenge.standing(replay.last(), end) == Standing::Solved);
    if is_solved { Ok(replay) } else { Err("it does not replay to the goals".into()) }
}

fn lines(rules: &Rules, example: &Example) -> Vec<String> {
    let switches = example.detection != rules.start.world().settings().detection;
    let claims = if example.end.world().error.is_some() { &[] } else { &rules.challenge.goals[..] };
    (rules.opening.iter().chain(&example.spelled).cloned().map(Command::Act))
        .chain(example.runs_on.then_some(Command::Advance(Pace::Run(None))))
        .chain(switches.then_some(Command::Set(Setting::Detection(example.detection))))
        .chain(claims.iter().cloned().map(Command::Expect))
        .map(|command| command.to_string())
        .collect()
}
