//! Moving through the run: by hand, by caption, and playing.

use super::{Cause, State};
use crate::scenario::{Cursor, Stride};
use crate::scene::standstill::standstill;
use crate::ui::action::{Change, Move};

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

impl State {
    /// How long until the next [`Action::Tick`](crate::ui::action::Action::Tick), if one is wanted.
    pub fn tick_delay(&self) -> Option<u32> {
        let step = SPEEDS[self.speed].1;
        Some(match self.motion? {
            Motion::Glide(_) => GLIDE_MS,
            // About 20 characters a second is a comfortable pace of reading.
            Motion::Play => {
                step + self.caption().map_or(0, |caption| caption.text.chars().count().min(300) as u32 * step / 20)
            }
        })
    }

    pub(super) fn travel(&mut self, movement: Move) {
        if let Move::Speed(speed) = movement {
            self.speed = speed.min(SPEEDS.len() - 1);
            return;
        }
        let (was, step) = (self.motion.take(), self.history.cursor().step);
        (self.cause, self.notice, self.error, self.popover, self.causes) = (Cause::Click, None, None, None, false);
        match movement {
            Move::Back => self.history.seek(self.here(step.saturating_sub(1))),
            Move::Forward(stride) => _ = self.forward(stride),
            Move::To(cursor) => self.history.seek(cursor),
            Move::Trace(step) => {
                self.history.seek(self.here(step));
                self.causes = true;
            }
            Move::NextCaption => self.next_caption(was),
            Move::PreviousCaption => {
                let previous = self.history.previous_caption();
                self.history.seek(previous.unwrap_or(self.here(step.saturating_sub(1))));
            }
            Move::TogglePlay if was == Some(Motion::Play) => {}
            Move::TogglePlay => {
                self.motion = Some(Motion::Play);
                self.tick();
            }
            Move::Restart => self.history.restart(),
            Move::Speed(_) => {}
        }
    }

    pub(super) fn tick(&mut self) {
        (self.cause, self.notice) = (Cause::Click, None);
        let goes_on = match self.motion {
            None => false,
            Some(Motion::Glide(target)) => !self.history.glide(target),
            Some(Motion::Play) => self.play_on() && self.caption().is_none_or(|caption| !caption.is_question),
        };
        self.motion = self.motion.filter(|_| goes_on);
    }

    /// Playing shows every caption and every step, and stops where a lesson ends.
    fn play_on(&mut self) -> bool {
        let Cursor { scene, step, .. } = self.history.cursor();
        let is_at_end = step == self.history.run().steps().len();
        match self.history.next_caption().filter(|next| if next.scene == scene { next.step == step } else { is_at_end })
        {
            Some(next) => self.history.seek(next),
            None if is_at_end && self.history.branch().is_lesson => return false,
            None => return self.forward(Stride::Step),
        }
        true
    }

    fn forward(&mut self, stride: Stride) -> bool {
        let has_moved = self.history.advance(stride);
        if !has_moved {
            self.notice = standstill(&self.frame());
        }
        has_moved
    }

    /// In a run without captions, a clicker moves by step.
    fn next_caption(&mut self, was: Option<Motion>) {
        let Cursor { scene, step, .. } = self.history.cursor();
        match (was, self.history.next_caption()) {
            (Some(Motion::Glide(target)), _) => self.history.seek(target),
            (_, Some(next))
                if next.scene != scene
                    && self.history.run().captions().is_empty()
                    && step < self.history.run().steps().len() =>
            {
                _ = self.forward(Stride::Step)
            }
            (_, Some(next)) if next.scene != scene || next.step > step + LONGEST_GLIDE => self.history.seek(next),
            (_, Some(next)) => self.motion = (!self.history.glide(next)).then_some(Motion::Glide(next)),
            (_, None) if self.history.branch().is_lesson && step == self.history.run().steps().len() => {
                self.notice = Some(
                    "That is the end of this lesson. Try something from here, or pick another under Lessons.".into(),
                );
            }
            (_, None) => {
                // With only a clicker, the way back from a detour is to go on to its end.
                let lesson = self.history.branch().origin.filter(|&(root, _)| self.history.branches()[root].is_lesson);
                if let Some((root, cursor)) = lesson.filter(|_| !self.history.advance(Stride::Step)) {
                    self.change(Change::Switch(root, Some(cursor)));
                } else if lesson.is_none() {
                    self.forward(Stride::Step);
                }
            }
        }
    }
}
