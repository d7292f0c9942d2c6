//! Asking the search a question, or for a hint, and what becomes of its answer.

use strum::VariantArray;

use super::look::toggle;
use super::{Cause, State};
use crate::check::{Assumption, Status};
use crate::page::action::{Reply, Search};
use crate::page::{Attention, Effect};
use crate::scenario::{Challenge, Command, Cursor, Expectation, Fault, Faults, Scene, Script, Standing};
use crate::scene::hint::hint;
use crate::scene::text::{Rich, counted};
use crate::search::{Answer, Progress, Question, Request, Verdict};
use crate::sim::{Setting, Setup};

const MEMORY_BYTES: usize = 1 << 30;
/// More faults than this of one kind are of no use among twelve processes.
const MOST_FAULTS: u32 = 100;

/// Where a search starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// The opening requests, or the start of the challenge.
    Beginning,
    Step(usize),
}

/// The question, as the form holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchForm {
    pub goals: Vec<Expectation>,
    /// For each kind of fault, as typed.
    pub allowed: [String; 4],
    pub lifted: Vec<Assumption>,
}

impl SearchForm {
    fn of(Question { goals, allowed, lifted }: Question) -> Self {
        Self { goals, allowed: std::array::from_fn(|index| allowed[Fault::VARIANTS[index]].to_string()), lifted }
    }

    fn question(self) -> Result<Question, String> {
        let mut allowed = Faults::default();
        for (&fault, typed) in Fault::VARIANTS.iter().zip(&self.allowed) {
            let count = if typed.trim().is_empty() { Some(0) } else { typed.trim().parse().ok() };
            allowed[fault] = count.filter(|&count| count <= MOST_FAULTS).ok_or_else(|| {
                format!("“{typed}” is no number of faults: give a whole number from 0 to {MOST_FAULTS}.")
            })?;
        }
        Ok(Question { goals: self.goals, allowed, lifted: self.lifted })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Searching {
    /// Until the user changes it, the question is the challenge's own, or else the natural one.
    pub form: Option<SearchForm>,
    /// The user's choice, until the next move.
    pub start: Option<Start>,
    pub inquiry: Option<Inquiry>,
}

/// A search that is running, or the last one that ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inquiry {
    request: Request,
    pub is_hint: bool,
    pub setup: Setup,
    pub start: Start,
    /// How many steps the scenario that it starts from has.
    step: usize,
    /// The revision and the place that were on show when it was asked.
    pub asked_at: (u32, Cursor),
    /// The revision in which its counterexample was opened.
    opened_in: Option<u32>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Running(Progress),
    Answered(Answer),
    Hinted(Verdict, Rich),
    Failed(String),
}

impl State {
    /// The places that a search could start from, the likeliest first.
    pub fn search_starts(&self) -> Vec<Start> {
        let (run, step) = (self.history.run(), self.history.cursor().step);
        let beginning = self.history.beginning();
        let first = self.mode.challenge().map_or(steps_in(&beginning), |challenge| challenge.start);
        let found_from = self.history.branch().found_from;
        let asked = found_from.map(|from| if from > first { Start::Step(from) } else { Start::Beginning });
        let has_failed = |it: &Challenge| matches!(it.standing(run, &run.moment_at(step)), Standing::Failed(_));
        // Nothing can go wrong in a run that is over, and a green answer to that would be read as a proof.
        let is_over = step == run.steps().len() && run.is_settled() || self.mode.challenge().is_some_and(has_failed);
        let likeliest = asked.or(is_over.then_some(Start::Beginning));
        let asks_nothing = run.scene().setup.interface().verbs().is_empty();
        let has_a_beginning = step != first && (asks_nothing || beginning.commands().any(is_request));
        let mut starts = Vec::new();
        for start in likeliest.into_iter().chain([Start::Step(step), Start::Beginning]) {
            if !starts.contains(&start) && (start != Start::Beginning || has_a_beginning) {
                starts.push(start);
            }
        }
        starts
    }

    pub fn search_start(&self) -> Start {
        self.searching.start.unwrap_or_else(|| self.search_starts()[0])
    }

    pub fn search_form(&self) -> SearchForm {
        self.searching.form.clone().unwrap_or_else(|| SearchForm::of(self.usual_question()))
    }

    fn usual_question(&self) -> Question {
        let run = self.history.run();
        match (self.mode.challenge(), self.search_start()) {
            (Some(challenge), Start::Beginning) => Question::of(challenge, run, challenge.start),
            (Some(challenge), Start::Step(step)) => Question::of(challenge, run, step),
            (None, _) => Question::natural(&run.scene().setup),
        }
    }

    /// Whether an inquiry answers what the form now asks of the run on show.
    pub fn is_about_here(&self, inquiry: &Inquiry) -> bool {
        let is_on_its_counterexample = inquiry.opened_in == Some(self.history.revision());
        is_on_its_counterexample || inquiry.asked_at == self.place() && inquiry.start == self.search_start()
    }

    pub(super) fn change_question(&mut self, change: impl FnOnce(&mut SearchForm)) {
        let mut form = self.search_form();
        change(&mut form);
        self.searching.form = Some(form);
        // An answer must never stand under a question that it does not answer.
        self.set_inquiry(None);
    }

    pub(super) fn drop_inquiry_unless(&mut self, setup: &Setup) {
        if self.searching.inquiry.as_ref().is_some_and(|inquiry| inquiry.setup != *setup) {
            self.set_inquiry(None);
        }
    }

    fn set_inquiry(&mut self, inquiry: Option<Inquiry>) {
        self.ask(Effect::Search(inquiry.as_ref().map(|inquiry| inquiry.request.clone())));
        self.searching.inquiry = inquiry;
    }

    pub(super) fn search(&mut self, search: Search) {
        match search {
            Search::Property(Some(property)) => {
                self.change_question(|form| form.goals = vec![Expectation::Property(property, Status::Violated)])
            }
            Search::Property(None) => {
                self.searching.form = None;
                self.set_inquiry(None);
            }
            Search::ToggleLift(assumption) => self.change_question(|form| toggle(&mut form.lifted, assumption)),
            Search::From(start) => {
                self.searching.start = Some(start);
                self.set_inquiry(None);
            }
            Search::Start | Search::Hint if self.refuses_to_search() => {}
            Search::Start => match self.search_form().question() {
                Ok(question) => self.inquire(&question, self.search_start(), false),
                Err(why) => self.messages.error = Some(why),
            },
            Search::Hint => {
                let (run, step) = (self.history.run(), self.history.cursor().step);
                if let Some(challenge) = self.mode.challenge().filter(|challenge| step >= challenge.start) {
                    self.inquire(&Question::of(challenge, run, step), Start::Step(step), true);
                }
            }
            Search::Stop => self.stop_searching(),
            Search::Watch => {
                self.open_counterexample(true);
                self.ask(Effect::Attend(Attention::Run));
            }
        }
    }

    /// If so, it says why.
    pub(super) fn refuses_to_search(&mut self) -> bool {
        let is_off = Challenge::of(self.history.run()).is_some_and(|it| !it.hints)
            || self.history.exercise().is_some_and(|set| !set.has_hints());
        if is_off {
            self.messages.error = Some("This challenge has turned hints off, and with them the search.".into());
        }
        is_off
    }

    fn inquire(&mut self, question: &Question, start: Start, is_hint: bool) {
        let run = self.history.run();
        let (scene, step) = match start {
            Start::Step(step) if step == self.history.cursor().step => (self.history.scene_so_far(), step),
            Start::Step(step) => (run.scene_until(step), step),
            Start::Beginning => {
                let scene = self.history.beginning();
                let step = self.mode.challenge().map_or(steps_in(&scene), |challenge| challenge.start);
                (scene, step)
            }
        };
        let (setup, scenario) = (scene.setup.clone(), self.history.ending_in(scene).text());
        let request = Request { scenario, question: question.lines(), memory_bytes: MEMORY_BYTES };
        let outcome = Outcome::Running(Progress { states: 0, phase: "starting".into() });
        let asked_at = self.place();
        self.messages.error = None;
        self.pause();
        self.set_inquiry(Some(Inquiry { request, is_hint, setup, start, step, asked_at, opened_in: None, outcome }));
    }

    fn stop_searching(&mut self) {
        let Some(Inquiry { outcome: Outcome::Running(Progress { states, .. }), is_hint, .. }) = self.searching.inquiry
        else {
            return;
        };
        if is_hint {
            return self.set_inquiry(None);
        }
        let summary = format!("Stopped after {}, with no answer either way.", counted(states as usize, "state"));
        self.hear_search(Reply::Answer(Answer {
            verdict: Verdict::Unknown,
            states,
            work: 0,
            scenario: None,
            error: None,
            bounds: None,
            summary,
        }));
    }

    pub(super) fn hear_search(&mut self, reply: Reply) {
        let place = self.place();
        let Some(inquiry @ Inquiry { outcome: Outcome::Running(_), .. }) = &mut self.searching.inquiry else { return };
        inquiry.outcome = match reply {
            Reply::Progress(progress) => return inquiry.outcome = Outcome::Running(progress),
            Reply::Answer(answer) if inquiry.is_hint => Outcome::Hinted(answer.verdict, hint(&answer, inquiry.step)),
            Reply::Answer(answer) => Outcome::Answered(answer),
            Reply::Failure(why) => Outcome::Failed(why),
        };
        // Someone who has moved on, or is typing, is not pulled away.
        let is_waiting = inquiry.asked_at == place && self.history.busy().is_none();
        self.ask(Effect::Search(None));
        if is_waiting
            && self.editor.draft.as_ref().is_none_or(|it| it.error.is_some())
            && self.writing.correction.is_none()
        {
            self.open_counterexample(false);
        }
    }

    fn open_counterexample(&mut self, at_its_start: bool) {
        let Some(Inquiry { outcome: Outcome::Answered(Answer { scenario: Some(text), .. }), step, .. }) =
            &self.searching.inquiry
        else {
            return;
        };
        let (script, step) = (Script::parse(text), *step);
        self.pause();
        self.clear(Cause::Click);
        self.history.stop_typing();
        let cursor = if at_its_start { Cursor::at(usize::MAX, step) } else { Cursor::END };
        match script {
            Ok(script) => self.history.open_counterexample(script, step, cursor),
            Err(error) => return self.refuse(error),
        }
        self.work();
        let revision = self.history.revision();
        self.searching.inquiry.iter_mut().for_each(|inquiry| inquiry.opened_in = Some(revision));
    }
}

fn is_request(command: &Command) -> bool {
    matches!(command, Command::Act(action) if action.is_request())
        || matches!(command, Command::Set(Setting::Later(..)))
}

/// How many steps a scene has, if each is a line of its own.
fn steps_in(scene: &Scene) -> usize {
    scene.commands().filter(|command| matches!(command, Command::Act(_))).count()
}
