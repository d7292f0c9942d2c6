//! "What if": the same requests and faults, in order, under another set-up or with another proposal.
//!
//! A change loses nothing that changing back needs. A line that no longer makes sense becomes a comment that says why,
//! and one that has to be reworded says in a comment what it was.

use std::rc::Rc;

use super::requests::{self, Origin};
use super::swap::Swap;
use super::{Command, Error, Line, Pace, Playback, Run, Scene, SetupLine, script, setup_lines};
use crate::interface::{self, Interface, PROPOSE, Request, VOTE, View};
use crate::listing::library::{self, Shelved};
use crate::listing::{Recipe, StackError};
use crate::model::{ProcessId, ProcessSet, Value};
use crate::sim::{Action, Algorithm, Setup};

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
pub fn with_algorithm(run: &Run, algorithm: Algorithm, keep: Keep) -> Result<Playback, Error> {
    let recipe = Recipe { without: left_out(run.scene()), ..algorithm.recipe() };
    Ok(with_setup(run, Setup::pruned(recipe, run.scene().setup.processes).map_err(Error::whole)?, keep))
}

/// The run with another module in one place of its stack.
pub fn with_module(run: &Run, swap: &Swap, keep: Keep) -> Result<Playback, Error> {
    let (setup, mut using) = (&run.scene().setup, chosen(run.scene()));
    swap.choose(&mut using);
    let recipe = Recipe { without: left_out(run.scene()), using: using.clone(), ..setup.stack.recipe.clone() };
    Ok(with_choices(run, swap.applied(setup, recipe)?, using, keep))
}

/// The run with another text for one layer, or with the library's. An error's line is counted in that text.
pub fn with_text(run: &Run, layer: u8, text: Option<&str>, keep: Keep) -> Result<Playback, Error> {
    if text.is_some_and(|text| text.len() > super::limits::TEXT_BYTES) {
        return Err(Error::too_long());
    }
    if let Some(number) = text.and_then(script::end_of_listing) {
        return Err(Error::at(number, "`end listing` belongs to a scenario, and not to the listing itself"));
    }
    // Just as it will be read back from the scene's lines.
    let text = text.map(|text| script::lines(text).flat_map(|line| [line, "\n"]).collect::<String>());
    let setup = run.scene().setup.with_text(layer, text.as_deref()).map_err(|error| match error {
        StackError::Listing(index, error) => Error::in_listing(0, index, error),
        other => Error::whole(other),
    })?;
    // What an earlier text had no place for gets another chance.
    let (without, using) = (left_out(run.scene()), chosen(run.scene()));
    let recipe = Recipe { without, using: using.clone(), ..setup.stack.recipe.clone() };
    let setup = match (recipe != setup.stack.recipe).then(|| Setup::pruned(recipe, setup.processes)) {
        Some(Ok(setup)) => setup,
        Some(Err(StackError::Whole(cause))) if cause == library::ABSENT => return Err(Error::whole(cause)),
        Some(Err(_)) | None => setup,
    };
    Ok(with_choices(run, setup, using, keep))
}

/// Of the chosen modules, those that the set-up has no use for stay as comments.
fn with_choices(run: &Run, setup: Setup, using: Vec<(&'static str, &'static Shelved)>, keep: Keep) -> Playback {
    let mut scene = varied(run, setup, keep);
    let idle =
        using.into_iter().filter(|it| !scene.setup.stack.recipe.using.contains(it)).map(|(interface, module)| {
            Line::skipped(&Command::Setup(SetupLine::Using(interface, module)).to_string(), "nothing here uses it")
        });
    let place =
        scene.lines.iter().rposition(|line| matches!(line.command, Some(Command::Setup(_)))).map_or(0, |at| at + 1);
    scene.lines.splice(place..place, idle);
    playback(run, scene, keep)
}

/// The run under another set-up. Where each process must propose, one that is new does.
pub fn with_setup(run: &Run, setup: Setup, keep: Keep) -> Playback {
    playback(run, varied(run, setup, keep), keep)
}

fn varied(run: &Run, setup: Setup, keep: Keep) -> Scene {
    let (mut lines, origin) = lines(run.scene(), &setup, keep);
    let (interface, place) = (setup.interface(), after_the_opening(&lines));
    let each_must_ask = interface.request_of_newcomer(ProcessId::FIRST, &[]).is_some();
    if origin == Origin::Supplied && !each_must_ask {
        let first = Scene::opening(setup.clone()).lines.into_iter().filter_map(|line| line.command);
        lines.splice(place..place, first.filter(Command::steers).map(requests::supplied));
        return Scene { setup, lines };
    }
    let proposers = lines.iter().filter_map(proposal).map(|(p, _)| p).collect();
    // In another family it no longer shows who was meant to stay silent. Only a lesson must come back just as it was.
    let former = &run.scene().setup;
    let is_as_meant = former.interface() == interface || keep == Keep::Lesson && origin == Origin::Written;
    let known = if is_as_meant { former.everyone() } else { ProcessSet::EMPTY };
    let is_supplied = !is_as_meant || lines.iter().any(requests::is_supplied);
    let mut values: Vec<_> = lines.iter().filter_map(proposal).map(|(_, value)| value.clone()).collect();
    let request = |p| {
        let request = interface.request_of_newcomer(p, &values)?;
        values.push(request.value.clone());
        let command = Command::Act(Action::Request(p, request));
        Some(if is_supplied { requests::supplied(command) } else { command.into() })
    };
    lines.splice(place..place, setup.everyone().minus(known).minus(proposers).iter().filter_map(request));
    Scene { setup, lines }
}

/// The run with another first proposal or vote at this process, or with none.
pub fn with_proposal(run: &Run, p: ProcessId, value: Option<Value>, keep: Keep) -> Playback {
    let setup = run.scene().setup.clone();
    let (mut lines, _) = lines(run.scene(), &setup, keep);
    let verb = if setup.interface().verbs() == [VOTE] { VOTE } else { PROPOSE };
    let old = lines.iter().position(|line| proposal(line).is_some_and(|(proposer, _)| proposer == p));
    let place = old.unwrap_or(after_the_opening(&lines));
    lines.splice(
        place..place + usize::from(old.is_some()),
        value.map(|value| Command::Act(Action::Request(p, Request { verb, value })).into()),
    );
    playback(run, Scene { setup, lines }, keep)
}

/// How many lines were skipped, besides safeguards that do not apply, and the requests of another family or of
/// processes that have left.
pub fn skipped(scene: &Scene) -> usize {
    let is_moot = |command: &Command| {
        matches!(command, Command::Setup(_))
            || command.request().is_some_and(|(p, _)| !scene.setup.everyone().contains(p))
    };
    let lines = scene.lines.iter().filter(|line| requests::taken_up(line).is_none());
    lines.filter_map(Line::skipped_command).filter(|command| !is_moot(command)).count()
}

/// What this process first proposes in the scene.
pub fn first_proposal(scene: &Scene, p: ProcessId) -> Option<Value> {
    scene.lines.iter().filter_map(proposal).find(|&(proposer, _)| proposer == p).map(|(_, value)| value.clone())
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
fn lines(scene: &Scene, setup: &Setup, keep: Keep) -> (Vec<Line>, Origin) {
    let own = setup.stack.safeguards();
    let idle = left_out(scene).into_iter().filter(|safeguard| !own.contains(safeguard)).map(|safeguard| {
        Line::skipped(
            &Command::Setup(SetupLine::Without(safeguard)).to_string(),
            "this algorithm has no such safeguard",
        )
    });
    let mut heading: Vec<Line> = setup_lines(setup).into_iter().map(Line::from).chain(idle).collect();
    let (former, interface) = (scene.setup.interface(), setup.interface());
    let revive = |line: &Line| match requests::taken_up(line) {
        Some(request) => request,
        None if line.text.contains(WAS) => line.clone(),
        None => requests::retried(line, former).unwrap_or_else(|| line.clone()),
    };
    let mut origin = Origin::Written;
    if former != interface {
        let written = scene.lines.iter().map(revive).filter(|line| !requests::is_supplied(line));
        origin = Origin::of(&Vec::from_iter(written.filter_map(|line| meaning(&line))), interface);
    }
    let mut lines = Vec::new();
    for written in &scene.lines {
        let line = revive(written);
        match meaning(&line) {
            Some(Command::Setup(_)) if line.command.is_some() => lines.append(&mut heading),
            Some(Command::Setup(_)) => {}
            Some(_) if former == interface && requests::taken_up(written).is_some() => lines.push(written.clone()),
            Some(_) if former != interface && requests::is_supplied(&line) => {}
            Some(command) if former != interface && !origin.keeps(&command, interface) => {
                lines.push(requests::set_aside(&line))
            }
            command if keep == Keep::Lesson || command.as_ref().is_some_and(Command::steers) => {
                lines.push(adapted(&line, setup))
            }
            Some(_) | None => {}
        }
    }
    (lines, origin)
}

/// The safeguards that the scene is without, also those that its stack does not have.
fn left_out(scene: &Scene) -> Vec<Rc<str>> {
    let (mut all, own) = (scene.setup.without().to_vec(), scene.setup.stack.safeguards());
    for command in scene.lines.iter().filter_map(Line::skipped_command) {
        if let Command::Setup(SetupLine::Without(name)) = command
            && !(own.contains(&name) || all.contains(&name) || all.len() == super::limits::SAFEGUARDS)
        {
            all.push(name);
        }
    }
    all
}

/// The modules that the scene has chosen, also those that its stack has no use for.
fn chosen(scene: &Scene) -> Vec<(&'static str, &'static Shelved)> {
    let mut all = scene.setup.stack.recipe.using.clone();
    for command in scene.lines.iter().filter_map(Line::skipped_command) {
        if let Command::Setup(SetupLine::Using(interface, module)) = command
            && all.iter().all(|&(other, _)| other != interface)
        {
            all.push((interface, module));
        }
    }
    all
}

/// The line as it reads under this set-up.
pub(super) fn adapted(line: &Line, setup: &Setup) -> Line {
    let Some(original) = meaning(line) else { return line.clone() };
    let command = converted(&original, setup.interface());
    let text = if line.command.as_ref() == Some(&command) {
        line.text.to_string()
    } else if !can_become(&command, &original) {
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
    Some(earlier.filter(|earlier| can_become(earlier, &present)).unwrap_or(present))
}

fn can_become(command: &Command, other: &Command) -> bool {
    interface::ALL.iter().any(|&interface| converted(command, interface) == *other)
}

/// The nearest that an interface has to a command.
fn converted(command: &Command, interface: &dyn Interface) -> Command {
    match command {
        Command::Advance(Pace::Finish(_)) if interface.view() != View::Log => Command::Advance(Pace::Run(None)),
        _ => requests::adopted(command, interface).unwrap_or_else(|| command.clone()),
    }
}

fn proposal(line: &Line) -> Option<(ProcessId, &Value)> {
    match &line.command {
        Some(Command::Act(Action::Request(p, Request { verb: PROPOSE | VOTE, value }))) => Some((*p, value)),
        _ => None,
    }
}

/// The index that follows the set-up, and the proposals and the requests set aside that come before all else.
fn after_the_opening(lines: &[Line]) -> usize {
    let is_opening = |line: &Line| {
        proposal(line).is_some()
            || requests::taken_up(line).is_some()
            || matches!(meaning(line), Some(Command::Setup(_)))
    };
    let steers = |line: &Line| proposal(line).is_none() && line.command.as_ref().is_some_and(Command::steers);
    let end = lines.iter().position(steers).unwrap_or(lines.len());
    lines[..end].iter().rposition(is_opening).map_or(0, |index| index + 1)
}
