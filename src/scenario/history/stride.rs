//! Moving through a history: by step, wave, round or instance, and by caption.
//!
//! A stride replays the recorded future while there is one, faults and requests included, and only
//! past its end adds a line to the run.

use std::rc::Rc;

use super::{Cursor, History, Purpose};
use crate::model::{ProcessId, Round};
use crate::scenario::{Command, Line, Pace, Run, Scene, Script};
use crate::sim::{Action, Setting, Settings, Step, Which};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Step,
    Wave,
    Round,
    /// Until every live process has delivered this instance.
    Finish(Round),
}

impl Stride {
    fn command(self) -> Command {
        Command::Advance(match self {
            Self::Step => Pace::Steps(1),
            Self::Wave => Pace::Waves(1),
            Self::Round => Pace::Rounds(1),
            Self::Finish(instance) => Pace::Finish(instance),
        })
    }
}

impl History {
    /// Goes back one step, or over all the steps of one click on a fault.
    pub fn retreat(&mut self) {
        let Cursor { scene, step, .. } = self.cursor();
        let click = self.own_clicks().iter().chain(&self.latest_click).rfind(|click| click.end == step);
        self.seek(Cursor::at(scene, click.map_or(step.saturating_sub(1), |click| click.start)));
    }

    /// Goes on from the step on show as if the user's later faults had never been clicked.
    /// Returns false if nothing is due there.
    pub fn advance_afresh(&mut self, stride: Stride) -> bool {
        let (step, run) = (self.cursor().step, self.run());
        let mut undone = self.own_clicks().iter().filter(|click| click.end > step);
        if !undone.any(|click| run.steps().get(click.clone()).is_some_and(|steps| !steps.iter().all(|it| is_due(it)))) {
            return self.advance(stride, true);
        }
        let is_due = run.moment_at(step).world.first_due().is_some();
        if is_due {
            self.act(vec![stride.command()]);
        }
        is_due
    }

    /// Returns false if there is nowhere to go: no recorded future, and nothing due.
    /// Without `may_add`, it stops at the end of the record, and from there makes a branch.
    pub fn advance(&mut self, stride: Stride, may_add: bool) -> bool {
        let may_add = may_add && self.branch().purpose != Purpose::Lesson;
        let (Cursor { scene, step, .. }, run) = (self.cursor(), self.run());
        let (steps, end) = (run.steps(), &run.end().world);
        let (mut reached, mut wave_began) = (step, step);
        let mut has_arrived = false;
        let mut moment = matches!(stride, Stride::Finish(_)).then(|| run.moment_at(step));
        while reached < steps.len() && !has_arrived {
            (wave_began, reached) =
                (reached, if stride == Stride::Step { reached + 1 } else { wave_end(steps, reached) });
            has_arrived = match (stride, &mut moment) {
                (Stride::Finish(instance), Some(moment)) => {
                    steps[wave_began..reached].iter().for_each(|step| moment.replay(step));
                    moment.world.up().iter().all(|p| moment.world.host(p).round > instance)
                }
                (Stride::Round, _) => steps[wave_began..reached].iter().any(|step| is_due(step) && step.ends_a_round()),
                _ => true,
            };
        }
        let mut commands = Vec::new();
        if reached == steps.len() && end.first_due().is_some() && (reached == step || may_add) {
            if reached > step && stride != Stride::Step {
                commands = rest_of_wave(run, wave_began);
            }
            commands.extend((!has_arrived).then(|| stride.command()));
        }
        self.seek(Cursor::at(scene, reached));
        let goes_on = !commands.is_empty();
        if goes_on {
            self.act_at(reached, commands, may_add);
        }
        goes_on || reached > step
    }

    /// The next caption, or the start of the next scene.
    pub fn next_caption(&self) -> Option<Cursor> {
        let (Cursor { scene, step, caption }, captions) = (self.cursor(), self.run().captions());
        let next = caption.map_or(captions.partition_point(|caption| caption.step <= step), |index| index + 1);
        match captions.get(next) {
            Some(caption) => Some(Cursor { scene, step: caption.step, caption: Some(next) }),
            None => (scene + 1 < self.playback().runs().len()).then_some(Cursor::on_caption(scene + 1, 0)),
        }
    }

    /// The previous caption, or the end of the previous scene unless that sets an exercise.
    pub fn previous_caption(&self) -> Option<Cursor> {
        let Cursor { scene, step, caption } = self.cursor();
        match caption.unwrap_or(self.run().captions().partition_point(|caption| caption.step < step)).checked_sub(1) {
            Some(previous) => Some(Cursor::on_caption(scene, previous)),
            None => scene.checked_sub(1).filter(|_| self.exercise().is_none()).map(|scene| {
                Cursor::on_caption(scene, self.playback().runs()[scene].captions().len().saturating_sub(1))
            }),
        }
    }

    /// Starts over: a lesson from its first caption, and anything else as a new branch that keeps only its
    /// [beginning](Self::beginning), and the detection and the order of delivery on show.
    pub fn restart(&mut self) {
        if self.branch().purpose.is_lesson() {
            return self.seek(Cursor::on_caption(0, 0));
        }
        // An attempt that has left its challenge no longer holds the challenge's lines.
        let exercise = self.exercise().filter(|_| self.cursor().scene > 0).and_then(Scene::as_set);
        let has_left = exercise.is_none() && self.run().scene().terms().next().is_none();
        let set = self.home().filter(|home| home.purpose == Purpose::Challenge && has_left);
        let set = set.and_then(|home| Script::parse(&home.text).ok()?.scenes.pop());
        let mut scene = beginning(set.as_ref().unwrap_or(self.run().scene()));
        let settings = |scene: &Scene| {
            let changes =
                scene.commands().filter_map(|it| if let Command::Set(it) = it { Some(it.clone()) } else { None });
            let settings = changes.fold(Settings::default(), |settings, change| settings.with(change));
            [Setting::Detection(settings.detection), Setting::Order(settings.order)]
        };
        let changed =
            settings(&self.scene_so_far()).into_iter().zip(settings(&scene)).filter(|(now, then)| now != then);
        scene.lines.extend(changed.map(|(now, _)| Line::from(Command::Set(now))));
        let scenes = match exercise {
            Some(exercise) => vec![exercise, scene.into_answer()],
            None => vec![scene],
        };
        self.branch_off("Restarted", Script { scenes }, Cursor::END);
    }

    /// The scene on show as far as the start of its challenge, or else with only the requests that it opened with.
    pub fn beginning(&self) -> Scene {
        beginning(self.run().scene())
    }
}

fn beginning(scene: &Scene) -> Scene {
    if let Some(set) = scene.as_set() {
        return set;
    }
    let is_request = |line: &&Line| line.command.as_ref().and_then(Command::request).is_some();
    let is_move =
        |line: &&Line| is_request(line) || matches!(line.command, Some(Command::Act(_) | Command::Advance(_)));
    let moves = scene.lines_asking_anew().filter(is_move);
    let mut opening = Scene::new(scene.setup.clone());
    // Where each process must ask for something, a late request is part of the opening too.
    if scene.setup.interface().request_of_newcomer(ProcessId::FIRST, &[]).is_none() {
        opening.lines.extend(moves.skip_while(|line| !is_request(line)).take_while(is_request).cloned());
    } else {
        opening.lines.extend(moves.filter(is_request).cloned());
    }
    opening
}

/// Whether it is of a kind that happens by itself, or that the user hurried along.
fn is_due(step: &Step) -> bool {
    step.was_queued
        || matches!(
            step.action,
            Action::Deliver(..)
                | Action::Resend(..)
                | Action::Suspect { auto: true, .. }
                | Action::Restore { auto: true, .. }
        )
}

/// The last step of the recorded wave that follows `from`, with any faults and requests that lead up to it.
fn wave_end(steps: &[Rc<Step>], from: usize) -> usize {
    let began = from + steps[from..].iter().take_while(|step| !is_due(step)).count();
    let is_timeout = |step: &Step| matches!(step.action, Action::Resend(..) | Action::Suspect { .. });
    let Some(first) = steps.get(began) else { return began };
    if first.was_queued {
        return began + 1;
    }
    let was_due = |step: &&Rc<Step>| {
        is_due(step)
            && !step.was_queued
            && is_timeout(step) == is_timeout(first)
            && step.message.as_ref().is_none_or(|envelope| envelope.step as usize <= began)
    };
    began + steps[began..].iter().take_while(was_due).count()
}

/// Where the record stops in the middle of a wave of deliveries, the deliveries that would complete it.
fn rest_of_wave(run: &Run, from: usize) -> Vec<Command> {
    let began = from + run.steps()[from..].iter().take_while(|step| !is_due(step)).count();
    let world = &run.end().world;
    let is_old = |action: &&Action| {
        let Action::Deliver(link, which @ Which::Id(_)) = **action else { return false };
        world.network.find(link, which).is_some_and(|envelope| envelope.step as usize <= began)
    };
    let left = world.all_due().iter().filter(is_old).count();
    Vec::from_iter((left > 0).then_some(Command::Advance(Pace::Run(Some(left as u32)))))
}
