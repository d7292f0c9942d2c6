//! "What if": the same requests and faults, in order, under another set-up or with another proposal.
//!
//! Lines that no longer make sense become comments that say why. Captions and expectations are left
//! behind, because they were about the other run.

use std::rc::Rc;

use super::{Command, Error, Line, Pace, Playback, Run, Scene, Script};
use crate::protocol::{ProcessId, Setup};
use crate::sim::Action;

/// The run under another set-up. Processes that are new propose their rank.
pub fn with_setup(run: &Run, setup: Setup) -> Playback {
    let old = run.scene().setup;
    let mut lines: Vec<Line> = script_of(run).map(|command| adapt(&command, setup)).collect();
    if !setup.algorithm.is_total_order() {
        let proposers = lines.iter().filter_map(proposal).map(|(p, _)| p).collect();
        let newcomers = setup.everyone().minus(old.everyone()).minus(proposers).iter();
        let newcomers = newcomers.map(|p| Command::Act(Action::Propose(p, p.rank().into())).into());
        let place = opening_proposals(&lines);
        lines.splice(place..place, newcomers);
    }
    Playback::lenient(scene(run, setup, lines))
}

/// The run with another first proposal at this process, or with none.
pub fn with_proposal(run: &Run, p: ProcessId, value: Option<i64>) -> Playback {
    let setup = run.scene().setup;
    let mut lines: Vec<Line> = script_of(run).map(|command| adapt(&command, setup)).collect();
    let old = lines.iter().position(|line| proposal(line).is_some_and(|(proposer, _)| proposer == p));
    let place = old.unwrap_or(opening_proposals(&lines));
    lines.splice(
        place..place + usize::from(old.is_some()),
        value.map(|value| Command::Act(Action::Propose(p, value)).into()),
    );
    Playback::lenient(scene(run, setup, lines))
}

/// How many lines were skipped, besides the requests of processes that have left.
pub fn skipped(scene: &Scene) -> usize {
    let has_left =
        |action: &Action| action.is_request() && action.actor().is_some_and(|p| !scene.setup.everyone().contains(p));
    let skipped = scene.lines.iter().filter_map(Line::skipped_command);
    skipped.filter(|command| !matches!(command, Command::Act(action) if has_left(action))).count()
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
    /// For each of the first run's lines, the index at which it stands here; and then the end.
    places: Vec<usize>,
}

impl Comparison {
    /// A comparison that has yet to [`follow`](Self::follow) a run.
    pub fn new(setup: Setup) -> Self {
        let playback = Playback::new(Script { scenes: vec![Scene::new(setup)] });
        Self { is_played: false, places: Vec::new(), playback }
    }

    pub fn run(&self) -> &Run {
        self.playback.last()
    }

    /// Takes the other run's lines. It then needs playing.
    pub fn follow(&mut self, other: &Run) {
        let ours = self.run().scene().setup;
        let setup = Setup { processes: other.scene().setup.processes, ..ours };
        let (mut scene, theirs) = (Scene::new(setup), &other.scene().lines);
        self.places.clear();
        for index in 0..=theirs.len() {
            // This run is played out wherever the other is, so that a later fault takes back no decision.
            if other.was_settled_before(index) {
                play_out(&mut scene.lines);
            }
            self.places.push(scene.lines.len());
            let command = theirs.get(index).and_then(|line| line.command.as_ref()).filter(|command| command.steers());
            scene.lines.extend(command.map(|command| adapt(command, setup)));
        }
        self.playback = Playback::lenient(scene);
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
        let span =
            |run: &Run, from: usize, to: usize| (run.step_before(from), run.step_before(to) - run.step_before(from));
        let (their_start, their_length) = span(other, line, line + 1);
        let (start, length) = span(self.run(), self.places[line], self.places[line + 1]);
        start + ((step - their_start) as u64 * length as u64 / their_length as u64) as usize
    }
}

/// If the original was played to its outcome, so is the variation, which may need longer.
fn scene(original: &Run, setup: Setup, lines: Vec<Line>) -> Scene {
    let mut scene = Scene::new(setup);
    scene.lines.extend(lines);
    if original.is_settled() {
        play_out(&mut scene.lines);
    }
    scene
}

fn play_out(lines: &mut Vec<Line>) {
    let run = Command::Advance(Pace::Run(None));
    if lines.iter().rev().find_map(|line| line.command.as_ref()) != Some(&run) {
        lines.push(run.into());
    }
}

/// The lines that steer the run, with those that an earlier variation skipped given another chance.
fn script_of(run: &Run) -> impl Iterator<Item = Command> {
    let commands = run.scene().lines.iter().filter_map(|line| line.command.clone().or_else(|| line.skipped_command()));
    commands.filter(Command::steers)
}

fn adapt(command: &Command, setup: Setup) -> Line {
    let command = match (command, setup.algorithm.is_total_order()) {
        (Command::Act(Action::Propose(p, value)), true) => Command::Act(Action::Broadcast(*p, as_text(*value))),
        (Command::Act(Action::Broadcast(p, text)), false) => {
            Command::Act(Action::Propose(*p, as_number(text).unwrap_or(p.rank().into())))
        }
        (Command::Advance(Pace::Finish(_)), false) => Command::Advance(Pace::Run(None)),
        (command, _) => command.clone(),
    };
    let text = command.to_string();
    Line::parse(&text, setup).unwrap_or_else(|cause| Line::skipped(&text, &cause))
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
