//! Moving through a history: by step, wave, round or instance, and by caption.
//!
//! A stride replays the recorded future while there is one, faults and requests included, and only
//! past its end adds a line to the run.

use std::rc::Rc;

use super::{Command, Cursor, History, Line, Pace, Run, Scene, Script};
use crate::protocol::Round;
use crate::sim::{Action, Step, Which};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Step,
    Wave,
    Round,
    /// Until every live process has delivered this instance.
    Finish(Round),
}

impl History {
    /// Returns false if there is nowhere to go: no recorded future, and nothing due.
    pub fn advance(&mut self, stride: Stride) -> bool {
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
        if reached == steps.len() && end.first_due().is_some() && (reached == step || !self.branch().is_lesson) {
            if reached > step && stride != Stride::Step {
                commands = rest_of_wave(run, wave_began);
            }
            commands.extend((!has_arrived).then_some(Command::Advance(match stride {
                Stride::Step => Pace::Steps(1),
                Stride::Wave => Pace::Waves(1),
                Stride::Round => Pace::Rounds(1),
                Stride::Finish(instance) => Pace::Finish(instance),
            })));
        }
        self.seek(Cursor::at(scene, reached));
        let goes_on = !commands.is_empty();
        if goes_on {
            self.act(commands);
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

    /// The previous caption, or the end of the previous scene.
    pub fn previous_caption(&self) -> Option<Cursor> {
        let Cursor { scene, step, caption } = self.cursor();
        match caption.unwrap_or(self.run().captions().partition_point(|caption| caption.step < step)).checked_sub(1) {
            Some(previous) => Some(Cursor::on_caption(scene, previous)),
            None => scene.checked_sub(1).map(|scene| {
                Cursor::on_caption(scene, self.playback().runs()[scene].captions().len().saturating_sub(1))
            }),
        }
    }

    /// Goes one wave nearer to a place further on, and returns whether that reached it.
    pub fn glide(&mut self, target: Cursor) -> bool {
        let Cursor { scene, step, .. } = self.cursor();
        let is_ahead = scene == target.scene && step < target.step;
        let next =
            is_ahead.then(|| wave_end(self.run().steps(), step)).filter(|&next| step < next && next < target.step);
        self.seek(next.map_or(target, |next| Cursor::at(scene, next)));
        next.is_none()
    }

    /// Starts over: a lesson from its first caption, and anything else as a new branch that keeps only
    /// the challenge, or the requests that the run opened with.
    pub fn restart(&mut self) {
        if self.branch().is_lesson {
            return self.seek(Cursor::on_caption(0, 0));
        }
        // An attempt that went back past the start of its challenge no longer holds the challenge's lines.
        let prepared =
            self.branch().origin.and_then(|(root, _)| Script::parse(&self.branches()[root].text).ok()?.scenes.pop());
        let last_term =
            |scene: &Scene| scene.lines.iter().rposition(|line| matches!(line.command, Some(Command::Challenge(_))));
        let own = self.run().scene().clone();
        let mut scene =
            prepared.filter(|prepared| last_term(prepared).is_some() && last_term(&own).is_none()).unwrap_or(own);
        if let Some(last) = last_term(&scene) {
            scene.lines.truncate(last + 1);
        } else {
            let opening =
                scene.lines.iter().filter(|line| matches!(&line.command, Some(Command::Act(_) | Command::Advance(_))));
            let is_request = |line: &&Line| matches!(&line.command, Some(Command::Act(action)) if action.is_request());
            let requests: Vec<_> = if scene.setup.algorithm.is_total_order() {
                opening.take_while(is_request).cloned().collect()
            } else {
                opening.filter(is_request).cloned().collect()
            };
            scene = Scene::new(scene.setup);
            scene.lines.extend(requests);
        }
        self.branch_off("Restarted", Script { scenes: vec![scene] }, Cursor::END);
    }
}

/// Whether it is of a kind that happens by itself, or that the user hurried along.
fn is_due(step: &Step) -> bool {
    matches!(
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
    let was_due = |step: &&Rc<Step>| {
        is_due(step)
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
