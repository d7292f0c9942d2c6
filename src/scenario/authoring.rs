//! Turns a run into a lesson: adds, changes, moves and removes captions without changing a single step.

use super::schedule::Schedule;
use super::{Command, Line, Note, Pace, Run, Scene};
use crate::check::Moment;
use crate::sim::Step;

/// The scene with these lines after a step, and after any captions that already stand there. A command
/// that runs past the step is split in two.
pub fn insert(run: &Run, step: usize, notes: Vec<Line>) -> Scene {
    let mut scene = run.scene().clone();
    if step >= run.steps().len() {
        scene.lines.extend(notes);
        return scene;
    }
    let line = run.line_of(step + 1);
    if run.step_before(line) == step {
        scene.lines.splice(line..line, notes);
        return scene;
    }
    let mut split = run.scene_until(step);
    split.lines.extend(notes);
    split.lines.extend(retell(run.moment_at(step), &run.steps()[step..run.step_before(line + 1)]));
    split.lines.extend(scene.lines.drain(line + 1..));
    split
}

/// The lines of one of the scene's captions: its text, and all that belongs under it.
pub fn lines_of(scene: &Scene, caption: usize) -> Vec<Line> {
    owned(scene).filter(|&(owner, _)| owner == Some(caption)).map(|(_, line)| line.clone()).collect()
}

/// The scene with these lines in place of one of its captions.
pub fn replace(scene: &Scene, caption: usize, mut notes: Vec<Line>) -> Scene {
    let mut lines = Vec::new();
    for (owner, line) in owned(scene) {
        if owner == Some(caption) { lines.append(&mut notes) } else { lines.push(line.clone()) }
    }
    Scene { setup: scene.setup.clone(), lines }
}

/// The scene with a caption and the next in the other order. They stand where `anchor`, one of the two, stood.
pub fn swap(scene: &Scene, caption: usize, anchor: usize) -> Scene {
    let both = [lines_of(scene, caption + 1), lines_of(scene, caption)].concat();
    let other = if anchor == caption { caption + 1 } else { caption };
    replace(&replace(scene, other, Vec::new()), caption, both)
}

/// Each line, with the caption that it is part of.
fn owned(scene: &Scene) -> impl Iterator<Item = (Option<usize>, &Line)> {
    scene.lines.iter().scan(0_usize, |captions, line| {
        let Some(Command::Note(note)) = &line.command else { return Some((None, line)) };
        *captions += usize::from(matches!(note, Note::Say(_) | Note::Ask(_)));
        Some((captions.checked_sub(1).filter(|_| !matches!(note, Note::Title(_))), line))
    })
}

/// Gives the scene this title, or none if it is blank.
pub fn entitle(scene: &mut Scene, title: &str) {
    scene.lines.retain(|line| !matches!(line.command, Some(Command::Note(Note::Title(_)))));
    if !title.trim().is_empty() {
        scene.lines.insert(0, Command::Note(Note::Title(title.trim().into())).into());
    }
}

/// Lines that take just these steps from this moment: one by one, until a single command does the rest.
fn retell(mut moment: Moment, steps: &[std::rc::Rc<Step>]) -> Vec<Line> {
    let mut lines = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let rest = &steps[index..];
        let does_the_rest = |pace: &Pace| {
            let (mut trial, mut schedule) = (moment.clone(), Schedule::new(*pace));
            rest.iter().all(|step| {
                schedule.next(&trial.world).is_some_and(|action| action == step.action && trial.apply(&action).is_ok())
            })
        };
        if let Some(pace) =
            [Pace::Steps(rest.len() as u32), Pace::Run(Some(rest.len() as u32))].into_iter().find(does_the_rest)
        {
            lines.push(Command::Advance(pace).into());
            break;
        }
        lines.push(Command::Act(moment.world.spell(&step.action)).into());
        moment.replay(step);
    }
    lines
}
