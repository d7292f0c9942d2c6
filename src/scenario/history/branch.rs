//! One run that the user has had, and a place in it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::scenario::{Command, Note, Playback, Scene, Script, Term};

/// A place in a playback. A number past the end stands for the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    pub scene: usize,
    pub step: usize,
    /// An index into the scene's captions. That caption stands at `step`.
    pub caption: Option<usize>,
}

impl Cursor {
    pub const END: Self = Self::at(usize::MAX, usize::MAX);

    pub const fn at(scene: usize, step: usize) -> Self {
        Self { scene, step, caption: None }
    }

    /// Wherever this caption stands.
    pub const fn on_caption(scene: usize, caption: usize) -> Self {
        Self { scene, step: usize::MAX, caption: Some(caption) }
    }

    /// The nearest place that exists, with the first caption of its step up unless it names another.
    pub(super) fn settled(self, playback: &Playback) -> Self {
        let scene = self.scene.min(playback.runs().len() - 1);
        let (run, captions) = (&playback.runs()[scene], playback.runs()[scene].captions());
        if let Some(caption) = self.caption.and_then(|index| captions.get(index)) {
            return Self { scene, step: caption.step, ..self };
        }
        let step = self.step.min(run.steps().len());
        let first = captions.partition_point(|caption| caption.step < step);
        Self { scene, step, caption: captions.get(first).filter(|caption| caption.step == step).map(|_| first) }
    }
}

/// What a branch is for, which decides what a click in it may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// A click at its end adds to it, and one anywhere else makes a branch.
    Run,
    /// It is never changed: even at its end, a click makes a branch.
    Lesson,
    /// A lesson that the user is writing. Captions and edits change it in place.
    OwnLesson,
    /// Attempts lead back to it.
    Challenge,
}

impl Purpose {
    /// That of a text which was opened.
    pub fn of(script: &Script) -> Self {
        let commands = || script.scenes.iter().flat_map(Scene::commands);
        if commands().any(|command| matches!(command, Command::Challenge(Term::Goal(_))))
            || script.scenes[0].task().is_some()
        {
            Self::Challenge
        } else if commands().any(|command| matches!(command, Command::Note(Note::Say(_) | Note::Ask(_)))) {
            Self::Lesson
        } else {
            Self::Run
        }
    }

    pub fn is_lesson(self) -> bool {
        matches!(self, Self::Lesson | Self::OwnLesson)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    pub name: String,
    pub text: String,
    pub purpose: Purpose,
    /// Where the user last was in it.
    pub cursor: Cursor,
    /// The branch that it leads back to, and where the user last left that.
    pub origin: Option<(usize, Cursor)>,
    /// For each click on a fault or a message in its last scene, the steps before and after it.
    pub clicks: Vec<Range<usize>>,
    /// For a counterexample, the step from which the search found it.
    pub found_from: Option<usize>,
    /// A removed branch keeps its index, so that it can be brought back.
    pub is_removed: bool,
}

impl Branch {
    /// One that has yet to be given its text.
    pub fn new(name: &str, purpose: Purpose, origin: Option<(usize, Cursor)>) -> Self {
        Self {
            name: name.into(),
            text: String::new(),
            purpose,
            cursor: Cursor::END,
            origin,
            clicks: Vec::new(),
            found_from: None,
            is_removed: false,
        }
    }
}
