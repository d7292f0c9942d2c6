//! Moving through the run: by hand, by caption, and playing.

use super::loading::needs_the_library;
use super::{Cause, Mode, Passage, State};
use crate::page::action::{Change, Move};
use crate::page::{Effect, Timer};
use crate::scenario::{Cursor, Purpose, Script, Stride};
use crate::scene::standstill::standstill;

/// Each speed's name, and the milliseconds that a step then lasts.
pub const SPEEDS: [(&str, u32); 5] = [("¼×", 4_000), ("½×", 2_000), ("1×", 1_000), ("2×", 500), ("4×", 250)];

/// How much is known of the answer to the question on show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reveal {
    Hidden,
    Shown,
    Picked(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player {
    pub is_playing: bool,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    /// Whether the user has asked their system for less motion. A move is then shown at once.
    pub is_still: bool,
    pub reveal: Reveal,
    /// The step that a move forward has left, until it is known where that ends.
    departure: Option<usize>,
    /// The latest move forward, while its end is on show or still to be.
    pub passage: Option<Passage>,
}

impl Default for Player {
    fn default() -> Self {
        let speed = SPEEDS.len() / 2;
        Self { is_playing: false, speed, is_still: false, reveal: Reveal::Hidden, departure: None, passage: None }
    }
}

impl Player {
    /// The milliseconds that a wave lasts: half to travel, and half for the change and the replies.
    pub fn beat(self) -> u32 {
        SPEEDS[self.speed].1
    }
}

impl State {
    /// Shows at once where the run is.
    pub(super) fn complete_passage(&mut self) {
        if self.passage_under_way().is_some() {
            self.player.passage.iter_mut().for_each(Passage::complete);
            self.wind_up();
        }
    }

    pub(super) fn pause(&mut self) {
        self.complete_passage();
        if std::mem::take(&mut self.player.is_playing) {
            self.wind_up();
        }
    }

    pub(super) fn play(&mut self) {
        self.player.is_playing = true;
        self.wind_up();
    }

    /// Starts the wait for the next tick anew, or ends it.
    fn wind_up(&mut self) {
        let (beat, Player { is_playing, is_still, .. }) = (self.player.beat(), self.player);
        // About 20 characters a second is a comfortable pace of reading.
        let reading = self.caption().map_or(0, |caption| caption.text.chars().count().min(300) as u32 * beat / 20);
        let has_travelled = !is_still && self.destination_was_a_message();
        let rest = reading + if has_travelled { beat / 2 } else { beat };
        let delay = if self.passage_under_way().is_some() { Some(beat / 2) } else { is_playing.then_some(rest) };
        self.ask(Effect::Wake(Timer::Tick, delay));
    }

    fn destination_was_a_message(&self) -> bool {
        self.history.run().steps()[..self.history.cursor().step].last().is_some_and(|step| step.message.is_some())
    }

    pub(super) fn set_speed(&mut self, speed: usize) {
        self.player.speed = speed.min(SPEEDS.len() - 1);
        self.wind_up();
    }

    /// The run is about to go on from the step on show.
    pub(super) fn depart(&mut self) {
        self.player.departure = Some(self.history.cursor().step);
    }

    /// Once a move has been played out, sets the picture off after it.
    pub(super) fn follow_move(&mut self, has_moved: bool) {
        if has_moved {
            self.player.passage = None;
        }
        let is_done = self.history.busy().is_none() && self.chart.steps() >= self.history.cursor().step;
        let (from, to) = (self.player.departure.take_if(|_| is_done), self.history.cursor().step);
        if let Some(from) = from.filter(|&from| from < to) {
            self.player.passage = Some(Passage::new(self.history.run().steps(), from, to, self.player.is_still));
        }
        if from.is_some() || has_moved && self.player.is_playing {
            self.wind_up();
        }
    }

    pub(super) fn travel(&mut self, movement: Move) {
        let was_playing = self.player.is_playing;
        self.pause();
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
            Move::NextCaption => self.next_caption(),
            Move::PreviousCaption => match self.history.previous_caption() {
                Some(previous) => self.history.seek(previous),
                // The steps before a lesson's first caption are only its set-up.
                None if self.is_showing_a_lesson() && self.caption().is_some() => {}
                None => self.history.retreat(),
            },
            Move::TogglePlay if was_playing => {}
            Move::TogglePlay => {
                self.player.is_playing = true;
                self.tick();
            }
            Move::Restart => self.attempt(Move::Restart.into(), &|state| {
                // It goes back to the lines of a challenge that has been left.
                if let Some(home) = state.history.home().filter(|home| home.purpose == Purpose::Challenge) {
                    Script::parse(&home.text).err().filter(needs_the_library).map_or(Ok(()), Err)?;
                }
                state.view.focus.instance = None;
                state.history.restart();
                Ok(())
            }),
        }
    }

    pub(super) fn tick(&mut self) {
        if let Some(passage) = self.player.passage.as_mut().filter(|passage| passage.is_under_way()) {
            passage.go_on(self.history.run().steps());
        } else if self.player.is_playing && self.history.busy().is_none() {
            (self.cause, self.messages.notice) = (Cause::Click, None);
            self.view.note_move();
            self.player.is_playing = self.play_on() && self.caption().is_none_or(|caption| !caption.is_question);
        }
        self.wind_up();
    }

    /// Playing goes through a lesson by caption and stops at its end. Anything else goes by step.
    fn play_on(&mut self) -> bool {
        let Cursor { scene, step, .. } = self.history.cursor();
        let (is_at_end, is_lesson) = (step == self.history.run().steps().len(), self.is_showing_a_lesson());
        let is_next = |next: &Cursor| if next.scene == scene { is_lesson || next.step == step } else { is_at_end };
        match self.history.next_caption().filter(is_next) {
            Some(next) => self.go_to_caption(next),
            None if is_at_end && is_lesson => return false,
            None => return self.forward(Stride::Step),
        }
        true
    }

    fn go_to_caption(&mut self, caption: Cursor) {
        if caption.scene == self.history.cursor().scene {
            self.depart();
        }
        self.history.seek(caption);
    }

    fn forward(&mut self, stride: Stride) -> bool {
        self.depart();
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
    fn next_caption(&mut self) {
        let Cursor { scene, step, .. } = self.history.cursor();
        let (run, has_choices) = (self.history.run(), self.caption().is_some_and(|it| !it.choices.is_empty()));
        let has_steps_left = step < run.steps().len();
        match self.history.next_caption() {
            _ if has_choices && self.player.reveal == Reveal::Hidden => self.player.reveal = Reveal::Shown,
            Some(next) if next.scene != scene && run.captions().is_empty() && has_steps_left => {
                _ = self.forward(Stride::Step)
            }
            Some(next) => self.go_to_caption(next),
            None if self.history.branch().purpose.is_lesson() && !has_steps_left => {
                self.messages.notice = Some(
                    "That is the end of this lesson. Try something from here, or pick another under Lessons.".into(),
                );
            }
            None => {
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
