//! What the page tells a student who is at work on an exercise. It is the mark, less what would give an answer away.

use super::{Assignment, Cell, Mark, Sheet};
use crate::scenario::link::Address;
use crate::scenario::{Command, Note, Script};
use crate::search::Verdict;

/// Marks the last scene against the first. The one cell has no verdict if the exercise keeps that back.
pub(super) fn on_attempt(scenario: &str) -> Result<Sheet, String> {
    let mut script = Script::parse(scenario).map_err(|error| error.to_string())?;
    let assignment = Assignment::of(script.clone()).map_err(|error| error.to_string())?;
    let is_sealed = !assignment.scene().has_hints() && script.scenes.iter().any(|scene| scene.claims_correct());
    for scene in script.scenes.iter_mut().filter(|_| is_sealed) {
        scene.lines.retain(|line| line.command != Some(Command::Note(Note::Claim)));
    }
    let Mark { solved, reason, counterexample } =
        assignment.mark(&Address { text: script.text(), ..Address::default() }, "");
    let story = counterexample.filter(|_| assignment.wants_a_listing());
    Ok(sheet(match solved {
        true => Cell::judged(Verdict::Holds, reason),
        false if is_sealed => Cell::plain("Your claim is marked once you hand it in."),
        false => Cell { scenario: story, ..Cell::judged(Verdict::Violated, reason) },
    }))
}

/// The one cell opens the student's version.
pub(super) fn version(scenario: &str, student: &str) -> Result<Sheet, String> {
    let assignment = Script::parse(scenario).and_then(Assignment::of).map_err(|error| error.to_string())?;
    Ok(sheet(Cell { scenario: Some(assignment.version_for(student)?), ..Cell::default() }))
}

fn sheet(cell: Cell) -> Sheet {
    Sheet { rows: vec![vec![cell]], ..Sheet::default() }
}
