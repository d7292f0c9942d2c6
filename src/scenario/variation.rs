//! "What if": the same requests and faults, in order, under another set-up or with another proposal.
//!
//! A change loses nothing that changing back needs. A line that no longer makes sense becomes a comment that says why,
//! and one that has to be reworded says in a comment what it was.

use std::rc::Rc;

use super::{Command, Line, Pace, Playback, Run, Scene, SetupLine, setup_lines};
use crate::protocol::{Algorithm, ProcessId, Safeguards, Setup};
use crate::sim::Action;

const WAS: &str = " # was: ";

/// How much of a scene a variation takes along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// What steers it. Captions and expectations stay behind, because they were about the other run.
    Run,
    /// All that its author wrote.
    Lesson,
}

/// The run under another algorithm, without those safeguards that it has been left without and that this one has.
pub fn with_algorithm(run: &Run, algorithm: Algorithm, keep: Keep) -> Playback {
    let without = left_out(run.scene()).iter().filter(|safeguard| safeguard.is_part_of(algorithm)).collect();
    with_setup(run, Setup { algorithm, without, ..run.scene().setup }, keep)
}

/// The run under another set-up. Processes that are new propose their rank.
pub fn with_setup(run: &Run, setup: Setup, keep: Keep) -> Playback {
    let old = run.scene().setup;
    let mut lines = lines(run.scene(), setup, keep);
    if !setup.algorithm.is_total_order() {
        let proposers = lines.iter().filter_map(proposal).map(|(p, _)| p).collect();
        let newcomers = setup.everyone().minus(old.everyone()).minus(proposers).iter();
        let newcomers = newcomers.map(|p| Command::Act(Action::Propose(p, p.rank().into())).into());
        let place = after_the_opening(&lines);
        lines.splice(place..place, newcomers);
    }
    playback(run, Scene { setup, lines }, keep)
}

/// The run with another first proposal at this process, or with none.
pub fn with_proposal(run: &Run, p: ProcessId, value: Option<i64>, keep: Keep) -> Playback {
    let setup = run.scene().setup;
    let mut lines = lines(run.scene(), setup, keep);
    let old = lines.iter().position(|line| proposal(line).is_some_and(|(proposer, _)| proposer == p));
    let place = old.unwrap_or(after_the_opening(&lines));
    lines.splice(
        place..place + usize::from(old.is_some()),
        value.map(|value| Command::Act(Action::Propose(p, value)).into()),
    );
    playback(run, Scene { setup, lines }, keep)
}

/// How many lines were skipped, besides safeguards that do not apply and the requests of processes that have left.
pub fn skipped(scene: &Scene) -> usize {
    let is_moot = |command: &Command| match command {
        Command::Act(action) => {
            action.is_request() && action.actor().is_some_and(|p| !scene.setup.everyone().contains(p))
        }
        other => matches!(other, Command::Setup(_)),
    };
    scene.lines.iter().filter_map(Line::skipped_command).filter(|command| !is_moot(command)).count()
}

/// What this process first proposes in the scene.
pub fn first_proposal(scene: &Scene, p: ProcessId) -> Option<i64> {
    scene.lines.iter().filter_map(proposal).find(|&(proposer, _)| proposer == p).map(|(_, value)| value)
}

/// If the original was played to its outcome, so is the variation, which may need longer. A lesson's pace is its author's.
fn playback(original: &Run, mut scene: Scene, keep: Keep) -> Playback {
    if keep == Keep::Run && original.is_settled() {
        play_out(&mut scene.lines);
    }
    Playback::lenient(scene)
}

pub(super) fn play_out(lines: &mut Vec<Line>) {
    let run = Command::Advance(Pace::Run(None));
    if lines.iter().rev().find_map(|line| line.command.as_ref()) != Some(&run) {
        lines.push(run.into());
    }
}

/// The scene's lines under this set-up, with those that an earlier variation skipped given another chance.
fn lines(scene: &Scene, setup: Setup, keep: Keep) -> Vec<Line> {
    let idle = left_out(scene).iter().filter(|safeguard| !safeguard.is_part_of(setup.algorithm)).map(|safeguard| {
        Line::skipped(
            &Command::Setup(SetupLine::Without(safeguard)).to_string(),
            "this algorithm has no such safeguard",
        )
    });
    let mut heading: Vec<Line> = setup_lines(setup).into_iter().map(Line::from).chain(idle).collect();
    let mut lines = Vec::new();
    for line in &scene.lines {
        match meaning(line) {
            Some(Command::Setup(_)) if line.command.is_some() => lines.append(&mut heading),
            Some(Command::Setup(_)) => {}
            command if keep == Keep::Lesson || command.as_ref().is_some_and(Command::steers) => {
                lines.push(adapted(line, setup))
            }
            Some(_) | None => {}
        }
    }
    lines
}

/// The safeguards that the scene is without, also those that its algorithm does not have.
fn left_out(scene: &Scene) -> Safeguards {
    let idle = scene.lines.iter().filter_map(|line| match line.skipped_command()? {
        Command::Setup(SetupLine::Without(safeguard)) if !safeguard.is_part_of(scene.setup.algorithm) => {
            Some(safeguard)
        }
        _ => None,
    });
    scene.setup.without.iter().chain(idle).collect()
}

/// The line as it reads under this set-up.
pub(super) fn adapted(line: &Line, setup: Setup) -> Line {
    let Some(original) = meaning(line) else { return line.clone() };
    let has_logs = setup.algorithm.is_total_order();
    let command = converted(&original, has_logs);
    let text = if line.command.as_ref() == Some(&command) {
        line.text.to_string()
    } else if command != original && converted(&command, !has_logs) != original {
        format!("{command}{WAS}{original}")
    } else {
        command.to_string()
    };
    Line::parse(&text, setup).unwrap_or_else(|cause| Line::skipped(&text, &cause))
}

/// What a line said before any variation skipped or reworded it. If it has been edited since, the edit counts.
fn meaning(line: &Line) -> Option<Command> {
    let present = line.command.clone().or_else(|| line.skipped_command())?;
    // The comment ends with the line or, in a skipped one, at the cause.
    let earlier = line.text.split_once(WAS).and_then(|(_, rest)| Line::skipped(rest, "").skipped_command());
    Some(earlier.filter(|earlier| converted(earlier, false) == present).unwrap_or(present))
}

/// The nearest that consensus, or total order, has to a command of the other.
fn converted(command: &Command, has_logs: bool) -> Command {
    match (command, has_logs) {
        (Command::Act(Action::Propose(p, value)), true) => Command::Act(Action::Broadcast(*p, as_text(*value))),
        (Command::Act(Action::Broadcast(p, text)), false) => {
            Command::Act(Action::Propose(*p, as_number(text).unwrap_or(p.rank().into())))
        }
        (Command::Advance(Pace::Finish(_)), false) => Command::Advance(Pace::Run(None)),
        (command, _) => command.clone(),
    }
}

/// 1 to 26 are the letters, so that the usual runs need no comment to be turned back.
fn as_text(value: i64) -> Rc<str> {
    if (1..=26).contains(&value) { char::from(b'a' + value as u8 - 1).to_string() } else { value.to_string() }.into()
}

fn as_number(text: &str) -> Option<i64> {
    if let &[letter @ b'a'..=b'z'] = text.as_bytes() { Some((letter - b'a' + 1).into()) } else { text.parse().ok() }
}

fn proposal(line: &Line) -> Option<(ProcessId, i64)> {
    if let Some(Command::Act(Action::Propose(p, value))) = line.command { Some((p, value)) } else { None }
}

/// The index that follows the set-up, and the proposals that come before all else.
fn after_the_opening(lines: &[Line]) -> usize {
    let is_opening = |line: &Line| proposal(line).is_some() || matches!(meaning(line), Some(Command::Setup(_)));
    let steers = |line: &Line| proposal(line).is_none() && line.command.as_ref().is_some_and(Command::steers);
    let end = lines.iter().position(steers).unwrap_or(lines.len());
    lines[..end].iter().rposition(is_opening).map_or(0, |index| index + 1)
}
