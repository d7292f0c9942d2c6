//! Working on an exercise: each new answer goes to the worker to be marked, and a name to be made a version.

use super::{Desk, Phase, State};
use crate::homework::{Cell, Job};
use crate::page::action::Change;
use crate::scenario::{Scene, Script};

impl State {
    /// The scene that waits for a student's name, if one does.
    pub fn seeded_scene(&self) -> Option<&Scene> {
        Some(self.history.exercise().unwrap_or(self.history.run().scene())).filter(|scene| scene.seed().is_some())
    }

    /// What the worker has said of the answer on show.
    pub fn feedback(&self) -> Option<&Cell> {
        self.task(Desk::Exercise).filter(|task| task.phase == Phase::Done)?.sheets.first()?.rows.first()?.first()
    }

    /// Has the answer marked, unless it is the one that was marked last. Of a listing's scene, only the set-up counts.
    pub(super) fn follow_exercise(&mut self) {
        let history = &self.history;
        let script = |set: &Scene| {
            if !set.task()?.wants_a_listing() {
                return Some(history.ending_in(history.run().scene().clone()));
            }
            let answer = Scene::new(history.playback().last().scene().setup.with_processes(set.setup.processes));
            Some(Script { scenes: vec![set.as_set()?, answer.into_answer()] })
        };
        let attempt = history.exercise().filter(|set| set.seed().is_none()).and_then(script).map(|it| it.text());
        if attempt.is_none() {
            self.drop_job(Desk::Exercise);
        }
        if let Some(scenario) = attempt.clone().filter(|_| attempt != self.attempt) {
            self.start_job(Desk::Exercise, Job::Attempt { scenario }, None);
        }
        self.attempt = attempt;
    }

    pub(super) fn ask_for_version(&mut self, student: &str) {
        if self.seeded_scene().is_some() && !student.is_empty() {
            let scenario = self.history.ending_in(self.history.run().scene().clone()).text();
            self.start_job(Desk::Exercise, Job::Version { scenario, student: student.into() }, None);
        }
    }

    pub(super) fn open_version(&mut self) {
        if let Some(text) = self.seeded_scene().and(self.feedback()).and_then(|cell| cell.scenario.clone()) {
            self.drop_job(Desk::Exercise);
            self.change(Change::Open { name: "My version".into(), text });
        }
    }
}
