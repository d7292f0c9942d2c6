//! Asking the search a question, or for a hint, and what becomes of its answer.

use super::{Cause, State};
use crate::check::Status;
use crate::protocol::Setup;
use crate::scenario::{Challenge, Cursor, Expectation, Playback, Script};
use crate::scene::text::{Rich, counted};
use crate::scene::{Chart, sentence};
use crate::search::{Answer, Progress, Question, Request, Verdict};
use crate::sim::Action;
use crate::ui::action::{Reply, Search};

const MEMORY_BYTES: usize = 1 << 30;
/// More faults than this of one kind are of no use among twelve processes.
const MOST_FAULTS: u32 = 100;

/// A search that is running, or the last one that ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inquiry {
    pub request: Request,
    pub is_hint: bool,
    pub setup: Setup,
    /// The revision and the place that it started from.
    pub from: (u32, Cursor),
    pub outcome: Outcome,
    /// The revision in which its counterexample was opened.
    opened: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Running(Progress),
    Answered(Answer),
    Hinted(Verdict, Rich),
    Failed(String),
    /// The question has been changed since.
    Withdrawn,
}

impl State {
    /// What the worker should be working on, if anything.
    pub fn request(&self) -> Option<&Request> {
        self.inquiry
            .as_ref()
            .filter(|inquiry| matches!(inquiry.outcome, Outcome::Running(_)))
            .map(|inquiry| &inquiry.request)
    }

    /// The run's revision and place, which say whether an inquiry is about what is on show.
    pub fn place(&self) -> (u32, Cursor) {
        (self.history.revision(), self.history.cursor())
    }

    /// Whether an inquiry is about the place on show, or its counterexample is on show.
    pub fn is_about_here(&self, inquiry: &Inquiry) -> bool {
        inquiry.from == self.place() || inquiry.opened == Some(self.history.revision())
    }

    /// The step that a search would start from. At the end of a counterexample that is where the
    /// counterexample began, so that the question can be varied and asked again.
    pub fn search_start(&self) -> usize {
        self.answered_here().map_or(self.history.cursor(), |inquiry| inquiry.from.1).step
    }

    fn answered_here(&self) -> Option<&Inquiry> {
        let is_at_end = self.history.cursor().step == self.history.run().steps().len();
        self.inquiry.as_ref().filter(|inquiry| is_at_end && inquiry.opened == Some(self.history.revision()))
    }

    pub(super) fn search(&mut self, search: Search) {
        // An answer must never stand under a question that it does not answer.
        if matches!(search, Search::Property(_) | Search::Allow(..) | Search::ToggleLift(_)) {
            self.inquiry.iter_mut().for_each(|inquiry| inquiry.outcome = Outcome::Withdrawn);
        }
        match search {
            Search::Property(property) => self.question.goals = vec![Expectation::Property(property, Status::Violated)],
            Search::Allow(fault, typed) => {
                self.question.allowed[fault] = typed.trim().parse().unwrap_or(0).min(MOST_FAULTS)
            }
            Search::ToggleLift(assumption) if self.question.lifted.contains(&assumption) => {
                self.question.lifted.retain(|other| *other != assumption)
            }
            Search::ToggleLift(assumption) => self.question.lifted.push(assumption),
            Search::Start if Challenge::of(self.history.run()).is_some_and(|challenge| !challenge.hints) => {
                self.error = Some("This challenge has turned hints off, and with them the search.".into())
            }
            Search::Start => self.ask(&self.question.clone(), false),
            Search::Hint => self.ask_for_a_hint(),
            Search::Stop => self.stop(),
            Search::Heard(reply) if self.request().is_some() => self.hear(reply),
            Search::Heard(_) => {}
            Search::Watch => self.open_counterexample(true),
        }
    }

    fn ask(&mut self, question: &Question, is_hint: bool) {
        let (scenario, from) = match self.answered_here() {
            Some(inquiry) => (inquiry.request.scenario.clone(), (self.history.revision(), inquiry.from.1)),
            None => (self.history.ending_in(self.history.scene_so_far()).text(), self.place()),
        };
        self.history.seek(from.1);
        let request = Request { scenario, question: question.lines(), memory_bytes: MEMORY_BYTES };
        let outcome = Outcome::Running(Progress { states: 0, phase: "starting".into() });
        (self.inquiry, self.motion) = (
            Some(Inquiry { request, is_hint, setup: self.history.run().scene().setup, from, outcome, opened: None }),
            None,
        );
    }

    fn ask_for_a_hint(&mut self) {
        let (run, step) = (self.history.run(), self.history.cursor().step);
        let Some(challenge) = Challenge::of(run).filter(|challenge| challenge.hints && step >= challenge.start) else {
            return;
        };
        let allowed = challenge.allowed.minus(challenge.spent(run, step));
        self.ask(&Question { goals: challenge.goals, allowed, lifted: challenge.lifted }, true);
    }

    fn stop(&mut self) {
        let Some(Inquiry { outcome: Outcome::Running(Progress { states, .. }), .. }) = self.inquiry else { return };
        let summary = format!("Stopped after {}, with no answer either way.", counted(states as usize, "state"));
        self.hear(Reply::Answer(Answer { verdict: Verdict::Unknown, states, scenario: None, summary }));
    }

    fn hear(&mut self, reply: Reply) {
        let place = self.place();
        let Some(inquiry) = &mut self.inquiry else { return };
        inquiry.outcome = match reply {
            Reply::Progress(progress) => Outcome::Running(progress),
            Reply::Answer(answer) if inquiry.is_hint => {
                Outcome::Hinted(answer.verdict, hint(&answer, inquiry.from.1.step))
            }
            Reply::Answer(answer) => Outcome::Answered(answer),
            Reply::Failure(why) => Outcome::Failed(why),
        };
        // Someone who has moved on in the meantime is not pulled back.
        if inquiry.from == place {
            self.open_counterexample(false);
        }
    }

    fn open_counterexample(&mut self, at_its_start: bool) {
        let Some(Inquiry { outcome: Outcome::Answered(Answer { scenario: Some(text), .. }), from: (_, from), .. }) =
            &self.inquiry
        else {
            return;
        };
        (self.cause, self.notice) = (Cause::Click, None);
        match Script::parse(text) {
            Ok(script) => {
                self.history.branch_off("Counterexample", script, if at_its_start { *from } else { Cursor::END })
            }
            Err(error) => return self.refuse(error),
        }
        self.work();
        let revision = self.history.revision();
        self.inquiry.iter_mut().for_each(|inquiry| inquiry.opened = Some(revision));
    }
}

/// Gives away the next move and no more.
fn hint(answer: &Answer, step: usize) -> Rich {
    let Some(playback) = answer.scenario.as_deref().and_then(|text| Playback::load(text).ok()) else {
        return if answer.verdict == Verdict::Holds {
            "It can no longer be done from here. Go back, and try another way.".into()
        } else {
            format!("No hint: {}", answer.summary)
        };
    };
    let (run, chart) = (playback.last(), Chart::of(playback.last()));
    // The search lifts whatever holds messages, which a student who delivers by hand need not do.
    let moves: Vec<_> =
        run.steps().iter().skip(step).filter(|step| !matches!(step.action, Action::Release(_))).collect();
    match moves.first() {
        Some(next) => format!(
            "It can be done in {}. First, {}.",
            counted(moves.len(), "more step"),
            sentence::advice(next, &run.moment_at(step).world, &chart.palette)
        ),
        None => "All that is left is to switch detection to manual.".into(),
    }
}
