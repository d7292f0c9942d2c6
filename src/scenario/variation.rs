//! "What if": the same requests and faults, in order, under another set-up or with another proposal.
//!
//! Lines that no longer make sense become comments that say why. Captions and expectations are left
//! behind, because they were about the other run.

use std::rc::Rc;

use super::{Command, Error, Line, Pace, Playback, Run, Scene, Script};
use crate::check::{Property, Status};
use crate::protocol::{ProcessId, Setup};
use crate::sim::Action;

/// The run under another set-up. Processes that are new propose their rank.
pub fn with_setup(run: &Run, setup: Setup) -> Playback {
    let old = run.scene().setup;
    let has_left = |line: &&Line| matches!(&line.command, Some(Command::Act(action)) if action.is_request() && action.actor().is_some_and(|p| !setup.everyone().contains(p)));
    let mut lines: Vec<Line> =
        run.scene().lines.iter().filter(|line| !has_left(line)).filter_map(|line| adapt(line, setup)).collect();
    if !setup.algorithm.is_total_order() {
        let newcomers = setup
            .everyone()
            .minus(old.everyone())
            .iter()
            .map(|p| Command::Act(Action::Propose(p, p.rank().into())).into());
        let place = opening_proposals(&lines);
        lines.splice(place..place, newcomers);
    }
    Playback::lenient(scene(run, setup, lines))
}

/// The run with another first proposal at this process, or with none.
pub fn with_proposal(run: &Run, p: ProcessId, value: Option<i64>) -> Playback {
    let setup = run.scene().setup;
    let mut lines: Vec<Line> = run.scene().lines.iter().filter_map(|line| adapt(line, setup)).collect();
    let old = lines.iter().position(|line| proposal(line).is_some_and(|(proposer, _)| proposer == p));
    let place = old.unwrap_or(opening_proposals(&lines));
    lines.splice(
        place..place + usize::from(old.is_some()),
        value.map(|value| Command::Act(Action::Propose(p, value)).into()),
    );
    Playback::lenient(scene(run, setup, lines))
}

/// What this process first proposes in the scene.
pub fn first_proposal(scene: &Scene, p: ProcessId) -> Option<i64> {
    scene.lines.iter().filter_map(proposal).find(|&(proposer, _)| proposer == p).map(|(_, value)| value)
}

/// A second run that follows a first, line by line, under another set-up.
#[derive(Clone, Debug)]
pub struct Comparison {
    playback: Playback,
    pub is_played: bool,
    /// How many lines further down each of the first run's lines stands here.
    offset: usize,
}

impl Comparison {
    /// A comparison that has yet to [`follow`](Self::follow) a run.
    pub fn new(setup: Setup) -> Self {
        let scene = Scene::new(setup);
        Self { is_played: false, offset: scene.lines.len(), playback: Playback::new(Script { scenes: vec![scene] }) }
    }

    pub fn run(&self) -> &Run {
        self.playback.last()
    }

    /// Takes the other run's lines. It then needs playing.
    pub fn follow(&mut self, other: &Run) {
        let ours = self.run().scene().setup;
        let setup = Setup { processes: other.scene().setup.processes, ..ours };
        let blank = || Line { text: "".into(), command: None };
        let lines = other.scene().lines.iter().map(|line| adapt(line, setup).unwrap_or_else(blank)).collect();
        self.playback = Playback::lenient(scene(other, setup, lines));
        self.is_played = false;
    }

    /// Plays about `budget` steps more.
    pub fn play(&mut self, budget: usize) -> Result<(), Error> {
        self.playback.play(budget).map(|is_played| self.is_played = is_played)
    }

    /// The step that is level with a step of the other run: after the same requests and faults, and
    /// as far through the command that is under way.
    pub fn level_with(&self, other: &Run, step: usize) -> usize {
        if step >= other.steps().len() {
            return self.run().steps().len();
        }
        let line = other.line_of(step + 1);
        let span = |run: &Run, line: usize| (run.step_before(line), run.step_before(line + 1) - run.step_before(line));
        let ((their_start, their_length), (start, length)) = (span(other, line), span(self.run(), line + self.offset));
        start + ((step - their_start) as u64 * length as u64 / their_length as u64) as usize
    }
}

/// If the original was played to its outcome, so is the variation, which may need longer.
fn scene(original: &Run, setup: Setup, lines: Vec<Line>) -> Scene {
    let (end, finish) = (original.end(), Command::Advance(Pace::Run(None)));
    let is_settled = end.world.first_due().is_none()
        || Property::of(end.algorithm()).iter().all(|&property| end.status(property) != Status::Pending);
    let has_moved = end.world.costs.communication_steps > 0;
    let is_finished = lines.iter().rev().find_map(|line| line.command.as_ref()) == Some(&finish);
    let mut scene = Scene::new(setup);
    scene.lines.extend(lines);
    scene.lines.extend((is_settled && has_moved && !is_finished).then(|| finish.into()));
    scene
}

fn adapt(line: &Line, setup: Setup) -> Option<Line> {
    let command = match (line.command.as_ref().filter(|command| command.steers())?, setup.algorithm.is_total_order()) {
        (Command::Act(Action::Propose(p, value)), true) => Command::Act(Action::Broadcast(*p, as_text(*value))),
        (Command::Act(Action::Broadcast(p, text)), false) => {
            Command::Act(Action::Propose(*p, as_number(text).unwrap_or(p.rank().into())))
        }
        (Command::Advance(Pace::Finish(_)), false) => Command::Advance(Pace::Run(None)),
        (command, _) => command.clone(),
    };
    let text = command.to_string();
    Some(Line::parse(&text, setup).unwrap_or_else(|cause| Line::skipped(&text, &cause)))
}

/// 1 to 26 are the letters, so that switching between the families and back changes nothing.
fn as_text(value: i64) -> Rc<str> {
    if (1..=26).contains(&value) { char::from(b'a' + value as u8 - 1).to_string() } else { value.to_string() }.into()
}

fn as_number(text: &str) -> Option<i64> {
    if let &[letter @ b'a'..=b'z'] = text.as_bytes() { Some((letter - b'a' + 1).into()) } else { text.parse().ok() }
}

fn proposal(line: &Line) -> Option<(ProcessId, i64)> {
    if let Some(Command::Act(Action::Propose(p, value))) = line.command { Some((p, value)) } else { None }
}

fn opening_proposals(lines: &[Line]) -> usize {
    lines.iter().take_while(|line| proposal(line).is_some()).count()
}
