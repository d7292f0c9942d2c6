//! The jobs that workers do for the page: starting and stopping one, and what it has sent so far.

use strum::VariantArray;

use super::{Cause, State, Tab};
use crate::homework::{Job, Partial, Sheet};
use crate::page::action::{Change, JobReply, Reply, Work};
use crate::page::{Attention, Effect};
use crate::scenario::{Cursor, Scene, Script};
use crate::sim::Setup;

/// Each has a worker of its own, so a job ends only the one before it at the same desk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Desk {
    Verify,
    Exercise,
    Marking,
    Costs,
}

/// A job that is running, or the last one that ran at its desk.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    /// It is dropped as soon as another stack than this one's is on show.
    about: Option<Setup>,
    pub sheets: Vec<Sheet>,
    pub phase: Phase,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Phase {
    /// With what it is doing.
    Running(String),
    Done,
    Stopped,
    Failed(String),
}

pub(super) type Tasks = [Option<Task>; Desk::VARIANTS.len()];

impl State {
    pub fn task(&self, desk: Desk) -> Option<&Task> {
        self.tasks[desk as usize].as_ref()
    }

    /// If it is `about` a set-up, it lasts only while that one's stack is on show.
    pub(super) fn start_job(&mut self, desk: Desk, job: Job, about: Option<Setup>) {
        self.tasks[desk as usize] = Some(Task { about, sheets: Vec::new(), phase: Phase::Running("Starting".into()) });
        self.ask(Effect::Job(desk, Some(job)));
    }

    /// Ends the job, and forgets what it has sent.
    pub(super) fn drop_job(&mut self, desk: Desk) {
        if self.tasks[desk as usize].take().is_some() {
            self.ask(Effect::Job(desk, None));
        }
    }

    pub(super) fn drop_jobs_unless(&mut self, setup: &Setup) {
        for &desk in Desk::VARIANTS {
            if self.task(desk).and_then(|task| task.about.as_ref()).is_some_and(|it| it.stack != setup.stack) {
                self.drop_job(desk);
            }
        }
    }

    pub(super) fn manage(&mut self, work: Work) {
        match work {
            Work::Verify => self.verify(),
            Work::Costs => self.work_out_costs(),
            Work::Stop(desk) => self.advance_job(desk, Phase::Stopped, None),
            // A hand-in is a run of its own, and one that does not read is offered in the editor.
            Work::Open(text) if self.view.tab == Tab::Marking => self.change(Change::Inspect(text)),
            Work::Open(text) => self.open_story(text),
        }
    }

    pub(super) fn hear_job(&mut self, desk: Desk, reply: JobReply) {
        match reply {
            Reply::Progress(Partial { doing, sheets }) => self.advance_job(desk, Phase::Running(doing), Some(sheets)),
            Reply::Answer(sheets) => self.advance_job(desk, Phase::Done, Some(sheets)),
            Reply::Failure(why) => self.advance_job(desk, Phase::Failed(why), None),
        }
        self.open_version();
    }

    fn advance_job(&mut self, desk: Desk, phase: Phase, sheets: Option<Vec<Sheet>>) {
        let Some(task @ Task { phase: Phase::Running(_), .. }) = &mut self.tasks[desk as usize] else { return };
        let is_over = !matches!(phase, Phase::Running(_));
        task.phase = phase;
        if let Some(sheets) = sheets {
            task.sheets = sheets;
        }
        if is_over {
            self.ask(Effect::Job(desk, None));
        }
    }

    fn verify(&mut self) {
        if self.refuses_to_search() {
            return;
        }
        let (setup, mut scenario) = (self.history.run().scene().setup.clone(), String::new());
        self.history.run().scene().write_to(&mut scenario);
        self.start_job(Desk::Verify, Job::Verify { scenario }, Some(setup));
        self.turn_to(Tab::Verify);
    }

    fn work_out_costs(&mut self) {
        if self.refuses_to_search() {
            return;
        }
        let scene = self.history.run().scene();
        let (setup, mut scenario) = (scene.setup.clone(), String::new());
        scene.write_to(&mut scenario);
        self.start_job(Desk::Costs, Job::Costs { scenario }, Some(setup));
        self.turn_to(Tab::Costs);
    }

    /// As a branch of the run on show, which stays as it is. It follows any exercise, which so stays on show.
    fn open_story(&mut self, text: String) {
        self.pause();
        self.clear(Cause::Click);
        self.history.stop_typing();
        self.attempt(Work::Open(text.clone()).into(), &|state| {
            let set = state.history.exercise().and_then(Scene::as_set).map(|set| Script { scenes: vec![set] });
            let before = set.map_or(String::new(), |set| set.text() + "scene Counterexample\n");
            state.history.open_counterexample(Script::parse(&(before + &text))?, 0, Cursor::END);
            state.ask(Effect::Attend(Attention::Run));
            Ok(())
        });
    }
}
