//! Moving through the run: by hand, by caption, and playing.

use super::{Cause, Mode, State};
use crate::page::action::{Change, Move};
use crate::page::{Effect, Timer};
use crate::scenario::{Cursor, Stride};
use crate::scene::standstill::standstill;

/// Each speed's name, and the milliseconds that a step then lasts.
pub const SPEEDS: [(&str, u32); 5] = [("¼×", 4_000), ("½×", 2_000), ("1×", 1_000), ("2×", 500), ("4×", 250)];
const GLIDE_MS: u32 = 700;
/// A longer way than this to the next caption is jumped, not played.
const LONGEST_GLIDE: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Play,
    /// A wave at a time, up to the next caption.
    Glide(Cursor),
}

/// How much is known of the answer to the question on show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reveal {
    Hidden,
    Shown,
    Picked(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player {
    pub motion: Option<Motion>,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    pub reveal: Reveal,
}

impl Default for Player {
    fn default() -> Self {
        Self { motion: None, speed: SPEEDS.len() / 2, reveal: Reveal::Hidden }
    }
}

impl State {
    /// Starts the wait for the next tick anew, or ends it.
    pub(super) fn set_motion(&mut self, motion: Option<Motion>) {
        let step = SPEEDS[self.player.speed].1;
        let delay = motion.map(|motion| match motion {
            Motion::Glide(_) => GLIDE_MS,
            // About 20 characters a second is a comfortable pace of reading.
            Motion::Play => {
                step + self.caption().map_or(0, |caption| caption.text.chars().count().min(300) as u32 * step / 20)
            }
        });
        if std::mem::replace(&mut self.player.motion, motion).or(motion).is_some() {
            self.ask(Effect::Wake(Timer::Tick, delay));
        }
    }

    pub(super) fn set_speed(&mut self, speed: usize) {
        self.player.speed = speed.min(SPEEDS.len() - 1);
        self.set_motion(self.player.motion);
    }

    pub(super) fn travel(&mut self, movement: Move) {
        let was = self.player.motion;
        self.set_motion(None);
        self.clear(Cause::Click);
        self.view.note_move();
        match movement {
            Move::Back => self.history.retreat(),
            Move::Forward(stride) => _ = self.forward(stride),
            Move::ToStep(step) => self.history.seek(self.here(step)),
            Move::To(cursor) => self.history.seek(cursor),
            Move::Trace(step) => {
                self.history.seek(self.here(step));
                (self.view.causes, self.view.why) = (true, None);
            }
            Move::NextCaption => self.next_caption(was),
            Move::PreviousCaption => match self.history.previous_caption() {
                Some(previous) => self.history.seek(previous),
                // The steps before a lesson's first caption are only its set-up.
                None if self.is_showing_a_lesson() && self.caption().is_some() => {}
                None => self.history.retreat(),
            },
            Move::TogglePlay if was == Some(Motion::Play) => {}
            Move::TogglePlay => {
                self.player.motion = Some(Motion::Play);
                self.tick();
            }
            Move::Restart => {
                self.view.focus.instance = None;
                self.history.restart();
            }
        }
    }

    pub(super) fn tick(&mut self) {
        let Some(motion) = self.player.motion else { return };
        let mut goes_on = true;
        if self.history.busy().is_none() {
            (self.cause, self.messages.notice) = (Cause::Click, None);
            self.view.note_move();
            goes_on = match motion {
                Motion::Glide(target) => !self.history.glide(target),
                Motion::Play => self.play_on() && self.caption().is_none_or(|caption| !caption.is_question),
            };
        }
        self.set_motion(goes_on.then_some(motion));
    }

    /// Playing shows every caption and every step, and stops where a lesson ends.
    fn play_on(&mut self) -> bool {
        let Cursor { scene, step, .. } = self.history.cursor();
        let is_at_end = step == self.history.run().steps().len();
        match self.history.next_caption().filter(|next| if next.scene == scene { next.step == step } else { is_at_end })
        {
            Some(next) => self.history.seek(next),
            None if is_at_end && self.is_showing_a_lesson() => return false,
            None => return self.forward(Stride::Step),
        }
        true
    }

    fn forward(&mut self, stride: Stride) -> bool {
        let has_moved = match self.mode {
            // Whoever goes back in a challenge does so to be rid of a mistake.
            Mode::Attempting(_) => self.history.advance_afresh(stride),
            _ => self.history.advance(stride, !self.is_showing_a_lesson()),
        };
        if !has_moved {
            self.messages.notice = standstill(&self.frame());
        }
        has_moved
    }

    /// In a run without captions, a clicker moves by step.
    fn next_caption(&mut self, was: Option<Motion>) {
        let Cursor { scene, step, .. } = self.history.cursor();
        let (run, has_choices) = (self.history.run(), self.caption().is_some_and(|it| !it.choices.is_empty()));
        let has_steps_left = step < run.steps().len();
        match (was, self.history.next_caption()) {
            (Some(Motion::Glide(target)), _) => self.history.seek(target),
            _ if has_choices && self.player.reveal == Reveal::Hidden => self.player.reveal = Reveal::Shown,
            (_, Some(next)) if next.scene != scene && run.captions().is_empty() && has_steps_left => {
                _ = self.forward(Stride::Step)
            }
            (_, Some(next)) if next.scene != scene || next.step > step + LONGEST_GLIDE => self.history.seek(next),
            (_, Some(next)) => {
                let has_arrived = self.history.glide(next);
                self.set_motion((!has_arrived).then_some(Motion::Glide(next)));
            }
            (_, None) if self.history.branch().purpose.is_lesson() && !has_steps_left => {
                self.messages.notice = Some(
                    "That is the end of this lesson. Try something from here, or pick another under Lessons.".into(),
                );
            }
            (_, None) => {
                let origin = self.history.origin_of(self.history.current());
                let lesson = origin.filter(|&(origin, _)| self.history.branches()[origin].purpose.is_lesson());
                // With only a clicker, the way back from a detour is to go on to its end.
                if let (false, Some((lesson, cursor))) = (self.forward(Stride::Step), lesson) {
                    self.change(Change::Switch(lesson, Some(cursor)));
                }
            }
        }
    }
}
