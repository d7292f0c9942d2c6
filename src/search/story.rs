//! Writes a counterexample as scenario lines, and checks them by playing the text as a reader would.

use super::rules::Rules;
use super::shrink::Example;
use crate::scenario::{Command, Line, Pace, Playback, Standing};
use crate::sim::Setting;

/// The scenario's text, followed by the continuation. The error says why that does not play to the goals.
pub(super) fn tell(text: &str, playback: &Playback, rules: &Rules, example: &Example) -> Result<String, String> {
    let switches = example.detection != rules.start.world().settings().detection;
    let commands = (rules.opening.iter().chain(&example.spelled).cloned().map(Command::Act))
        .chain(example.runs_on.then_some(Command::Advance(Pace::Run(None))))
        .chain(switches.then_some(Command::Set(Setting::Detection(example.detection))))
        .chain(rules.challenge.goals.iter().cloned().map(Command::Expect));

    let (mut story, mut replay) = (text.to_owned(), playback.clone());
    if !story.ends_with('\n') {
        story.push('\n');
    }
    for command in commands {
        let line = command.to_string();
        replay.push(Line::parse(&line, rules.setup)?);
        story.push_str(&line);
        story.push('\n');
    }
    let replay = replay.finished().map_err(|error| error.cause)?;
    let run = replay.last();
    if rules.challenge.standing(run, run.end()) == Standing::Solved {
        Ok(story)
    } else {
        Err("it does not replay to the goals".into())
    }
}
