//! What the user is doing. There is one answer at a time, and all that differs between them asks it.

use super::loading::needs_the_library;
use super::{Cause, SLICE, State};
use crate::page::action::Look;
use crate::scenario::link::Address;
use crate::scenario::swap::Swap;
use crate::scenario::{Challenge, Comparison, Error, Purpose, Scene, Script, are_comparable};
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

    /// The set-up beside the one on show.
    pub fn compared(&self) -> Option<&Setup> {
        if let Self::Comparing(beside) = self { Some(&beside.0.run().scene().setup) } else { None }
    }

    /// What a link calls that set-up: the key of its algorithm if that says all, or else its lines.
    pub(super) fn compared_in_a_link(&self) -> Option<String> {
        let setup = self.compared()?;
        let lines = || Script { scenes: vec![Scene::new(setup.clone())] }.text();
        Some(setup.algorithm().filter(|it| it.recipe() == setup.stack.recipe).map_or_else(lines, Algorithm::key))
    }

    /// While the other run is being played out, how many steps it has come to.
    pub(super) fn busy(&self) -> Option<usize> {
        let Self::Comparing(beside) = self else { return None };
        (!beside.0.is_played).then(|| beside.1.steps())
    }
}

/// The set-up that a link compares with. One that means nothing is passed over.
pub(super) fn compared_in(address: &Address) -> Result<Option<Setup>, Error> {
    let Some(name) = &address.compare else { return Ok(None) };
    let setup = match Algorithm::from_key(name) {
        Some(algorithm) => setup_of(algorithm),
        None => Script::parse(name).map(|script| script.scenes[0].setup.clone()),
    };
    setup.map(Some).or_else(|error| if needs_the_library(&error) { Err(error) } else { Ok(None) })
}

/// A comparison gives it as many processes as the run that it follows.
fn setup_of(algorithm: Algorithm) -> Result<Setup, Error> {
    Setup::of(algorithm.recipe(), 3).map_err(Error::whole)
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
        let Some(algorithm) = algorithm else { return self.put_beside(None) };
        self.try_beside(Look::Compare(Some(algorithm)), setup_of(algorithm));
    }

    pub(super) fn compare_over(&mut self, swap: Swap) {
        let setup = swap.applied_to(self.mode.compared().unwrap_or(&self.history.run().scene().setup));
        self.try_beside(Look::CompareOver(swap), setup);
    }

    fn try_beside(&mut self, action: Look, setup: Result<Setup, Error>) {
        self.attempt(action.into(), &|state| {
            let setup = setup.clone().inspect_err(|_| state.cause = Cause::Click)?;
            state.put_beside(Some(setup));
            Ok(())
        });
    }

    pub(super) fn put_beside(&mut self, setup: Option<Setup>) {
        if setup.as_ref().map(|it| &it.stack) == self.mode.compared().map(|it| &it.stack) {
            return;
        }
        let beside = |setup| Mode::Comparing((Comparison::new(setup), Chart::default()).into());
        self.mode = setup.map_or(Mode::Free, beside);
        self.enter_mode();
    }

    /// Ends a comparison whose other side can make nothing of the requests of the run on show.
    pub(super) fn keep_comparable(&mut self) {
        let ours = self.history.run().scene().setup.interface();
        if self.mode.compared().is_some_and(|other| !are_comparable(ours, other.interface())) {
            self.mode = Mode::Free;
            self.toast("The comparison is over: the other algorithm takes other requests.");
        }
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
