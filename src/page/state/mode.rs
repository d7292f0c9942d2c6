//! What the user is doing. There is one answer at a time, and all that differs between them asks it.

use super::{SLICE, State};
use crate::scenario::{Challenge, Comparison, Purpose};
use crate::scene::Chart;
use crate::sim::{Algorithm, Setup};

pub enum Mode {
    /// Playing with a run, which may be a detour from a lesson.
    Free,
    Following,
    Writing,
    Attempting(Box<Challenge>),
    /// On a detour from a challenge that is no attempt at it: it has another set-up, or another start.
    OffChallenge,
    /// Acting on the run on show, with another algorithm kept level beside it.
    Comparing(Box<(Comparison, Chart)>),
}

impl Mode {
    pub fn challenge(&self) -> Option<&Challenge> {
        if let Self::Attempting(challenge) = self { Some(challenge) } else { None }
    }

    /// The algorithm beside the one on show.
    pub fn compared(&self) -> Option<Algorithm> {
        if let Self::Comparing(beside) = self { beside.0.run().scene().setup.algorithm() } else { None }
    }

    /// While the other run is being played out, how many steps it has come to.
    pub(super) fn busy(&self) -> Option<usize> {
        let Self::Comparing(beside) = self else { return None };
        (!beside.0.is_played).then(|| beside.1.steps())
    }
}

impl State {
    /// Takes up the mode that the scene on show calls for. A comparison goes on, whatever is on show.
    pub(super) fn enter_mode(&mut self) {
        let run = self.history.run();
        if let Mode::Comparing(beside) = &mut self.mode {
            return beside.0.follow(run);
        }
        let has_left = self.history.home().is_some_and(|home| home.purpose == Purpose::Challenge);
        let mode = match (Challenge::of(run), self.history.branch().purpose) {
            (Some(challenge), _) => Mode::Attempting(challenge.into()),
            (None, Purpose::Lesson) => Mode::Following,
            (None, Purpose::OwnLesson) => Mode::Writing,
            (None, Purpose::Run) if has_left => Mode::OffChallenge,
            (None, Purpose::Run | Purpose::Challenge) => Mode::Free,
        };
        let goals = |mode: &Mode| mode.challenge().map(|challenge| (challenge.goals.clone(), challenge.allowed));
        if goals(&mode) != goals(&self.mode) {
            self.searching.form = None;
        }
        self.mode = mode;
    }

    /// Starts comparing with this algorithm, or with `None` stops.
    pub(super) fn compare(&mut self, algorithm: Option<Algorithm>) {
        if algorithm == self.mode.compared() {
            return;
        }
        let processes = self.history.run().scene().setup.processes;
        let beside = |algorithm| (Comparison::new(Setup::new(algorithm, processes)), Chart::default());
        self.mode = algorithm.map_or(Mode::Free, |algorithm| Mode::Comparing(beside(algorithm).into()));
        self.enter_mode();
    }

    pub(super) fn compare_some_more(&mut self) {
        let Mode::Comparing(beside) = &mut self.mode else { return };
        let (comparison, chart) = &mut **beside;
        match comparison.play(SLICE) {
            Ok(()) => _ = chart.catch_up(comparison.run(), usize::MAX),
            Err(error) => {
                self.messages.error = Some(format!("The other run cannot follow: {}.", error.cause));
                self.compare(None);
            }
        }
    }

    /// Whether there are captions to follow, and so no steps to add by moving on.
    pub fn is_showing_a_lesson(&self) -> bool {
        match self.history.branch().purpose {
            Purpose::Lesson => true,
            Purpose::OwnLesson => self.view.is_presenting,
            Purpose::Run | Purpose::Challenge => false,
        }
    }
}
