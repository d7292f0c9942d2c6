//! All that the page knows, and the one reducer that changes it. The run itself lives in a [`History`].

mod author;
mod change;
mod look;
mod motion;
mod saved;
mod search;

pub use author::CaptionForm;
pub use change::{algorithm_key, algorithms};
pub use motion::{Motion, SPEEDS};
pub use saved::Saved;
pub use search::{Inquiry, Outcome};

use super::action::{Action, Look};
use crate::protocol::{ProcessId, ProcessSet};
use crate::scenario::{Caption, Cursor, Error, History, Playback, RemarkKind, Spot};
use crate::scenario::{Comparison, variation};
use crate::scene::text::{Rich, counted};
use crate::scene::{Chart, Focus, Frame};
use crate::search::Question;

const OPENING: &str = include_str!("../../../static/opening.txt");
/// How many steps are played between two chances for the browser to paint and take input.
const SLICE: usize = 4_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Logs,
    Process,
    Disk,
    Messages,
    Text,
    Branches,
    Setup,
    Lessons,
    Author,
    Search,
    Compare,
    Share,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Popover {
    /// Crashing the selected process in the middle of something.
    Crash,
    Keys,
}

/// What has been typed in the editor, while that differs from the run on show or is still being edited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub text: String,
    pub error: Option<Error>,
    pub is_applied: bool,
    /// How many of its bytes follow the excerpt that was typed in.
    pub rest: Option<usize>,
}

/// Why a change is being played out, which decides what is said when it is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Click,
    Edit,
    Opening,
    WhatIf,
}

pub struct State {
    pub history: History,
    pub chart: Chart,
    cause: Cause,
    /// The revision of the history that the rest of this state has been brought in line with.
    settled: u32,
    /// The revision that the editor made. Further typing rewrites it, and makes no second branch.
    edited: Option<u32>,
    /// The text that is being opened, to offer in the editor should it fail.
    opening: Option<String>,

    pub selected: ProcessId,
    /// Whether the inspector shows whoever acted last, and not the selected process.
    pub follow: bool,
    pub tab: Tab,
    pub popover: Option<Popover>,
    pub hearers: ProcessSet,
    pub entry: String,
    pub typing: Option<(String, String)>,
    pub focus: Focus,
    /// A bit for each section of the inspector that the user has folded or unfolded.
    pub toggled_sections: u8,
    pub causes: bool,
    pub pan: i32,
    pub swapped: bool,
    pub presenting: bool,
    pub dark: bool,
    pub comparison: Option<(Comparison, Chart)>,

    pub motion: Option<Motion>,
    pub speed: usize,
    /// The choice that was picked for the question on show.
    pub picked: Option<usize>,

    pub notice: Option<Rich>,
    pub error: Option<String>,
    pub draft: Option<Draft>,
    /// Which excerpt of a long text the editor shows.
    pub excerpt: usize,
    pub form: CaptionForm,
    /// The paths and titles of the site's lessons and challenges, once they have been fetched.
    pub catalogue: Option<Vec<(String, String)>>,
    pub question: Question,
    pub inquiry: Option<Inquiry>,
}

impl State {
    pub fn new(dark: bool) -> Self {
        let history = History::new("First run", Playback::load(OPENING).expect("the opening scenario is sound"));
        Self {
            chart: Chart::of(history.run()),
            question: Question::natural(history.run().scene().setup),
            history,
            cause: Cause::Click,
            settled: 0,
            edited: None,
            opening: None,
            selected: ProcessId::FIRST,
            follow: true,
            tab: Tab::Process,
            popover: None,
            hearers: ProcessSet::EMPTY,
            entry: String::new(),
            typing: None,
            focus: Focus::default(),
            toggled_sections: 0,
            causes: false,
            pan: 0,
            swapped: false,
            presenting: false,
            dark,
            comparison: None,
            motion: None,
            speed: SPEEDS.len() / 2,
            picked: None,
            notice: None,
            error: None,
            draft: None,
            excerpt: 0,
            form: CaptionForm::default(),
            catalogue: None,
            inquiry: None,
        }
    }

    pub fn reduce(&mut self, action: Action) {
        let (cursor, setup) = (self.history.cursor(), self.history.run().scene().setup);
        match action {
            // Until a long change is played out, there is no run to move in.
            Action::Move(_) | Action::Tick | Action::Author(_) if self.history.busy().is_some() => {}
            Action::Move(movement) => self.travel(movement),
            Action::Tick => self.tick(),
            Action::Change(change) => self.change(change),
            Action::Look(look) => self.look(look),
            Action::Search(search) => self.search(search),
            Action::Author(edit) => self.author(edit),
            Action::Notify(notice) => (self.notice, self.error) = (Some(notice), None),
            Action::Fail(error) => self.error = Some(error),
            Action::Escape => self.escape(),
            Action::Work | Action::Errand(_) => {}
        }
        self.work();
        let is_new = self.settled != self.history.revision();
        if is_new || self.history.cursor().scene != cursor.scene {
            self.settle(is_new, self.history.run().scene().setup != setup);
        }
        if is_new || self.history.cursor() != cursor {
            self.arrive();
        }
        self.catch_up();
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame::on_show(&self.history, &self.chart)
    }

    pub fn caption(&self) -> Option<&Caption> {
        self.history.run().captions().get(self.history.cursor().caption?)
    }

    /// What the editor works on.
    pub fn text(&self) -> &str {
        self.draft.as_ref().map_or(&self.history.branch().text, |draft| &draft.text)
    }

    pub fn spots(&self) -> &[Spot] {
        self.caption().map_or(&[], |caption| &caption.spots)
    }

    /// Whether the run on show is the one that the page opens with, untouched.
    pub fn is_opening(&self) -> bool {
        self.history.branch().text == OPENING
    }

    /// While a long change is being played out, how many steps it has come to.
    pub fn busy(&self) -> Option<usize> {
        let charted = self.chart.steps();
        let compared =
            self.comparison.as_ref().filter(|(comparison, _)| !comparison.is_played).map(|(_, chart)| chart.steps());
        self.history.busy().or((charted < self.history.run().steps().len()).then_some(charted)).or(compared)
    }

    fn work(&mut self) {
        if let Err(error) = self.history.work(SLICE) {
            self.refuse(error);
        }
    }

    fn catch_up(&mut self) {
        self.chart.catch_up(self.history.run(), 5 * SLICE);
        let Some((comparison, chart)) = &mut self.comparison else { return };
        match comparison.play(SLICE) {
            Ok(()) => _ = chart.catch_up(comparison.run(), usize::MAX),
            Err(error) => {
                (self.comparison, self.error) = (None, Some(format!("The other run cannot follow: {}.", error.cause)))
            }
        }
    }

    fn refuse(&mut self, error: Error) {
        self.motion = None;
        match self.cause {
            Cause::Click | Cause::WhatIf => self.error = Some(format!("That cannot happen: {}.", error.cause)),
            Cause::Edit => self.draft.iter_mut().for_each(|draft| draft.error = Some(error.clone())),
            Cause::Opening => match self.opening.take().filter(|_| error.line.is_some()) {
                Some(text) => {
                    self.look(Look::Line(error.line.unwrap_or(1)));
                    self.draft = Some(Draft { text, error: Some(error), is_applied: true, rest: None });
                    (self.tab, self.presenting, self.comparison) = (Tab::Text, false, None);
                }
                None => self.error = Some(format!("That cannot be opened: {error}.")),
            },
        }
    }

    /// Another text, or another scene of it, is on show.
    fn settle(&mut self, is_new: bool, is_another_setup: bool) {
        self.settled = self.history.revision();
        let (run, setup) = (self.history.run(), self.history.run().scene().setup);
        if let Some((comparison, _)) = &mut self.comparison {
            comparison.follow(run);
        }
        if is_another_setup {
            self.question = Question::natural(setup);
            self.inquiry.take_if(|inquiry| inquiry.setup != setup);
            (self.focus, self.toggled_sections, self.popover) = (Focus::default(), 0, None);
            self.form.spots.clear();
            if !setup.everyone().contains(self.selected) {
                self.selected = ProcessId::FIRST;
            }
            if matches!(self.tab, Tab::Logs | Tab::Process | Tab::Disk) {
                self.tab = if setup.algorithm.is_total_order() { Tab::Logs } else { Tab::Process };
            }
        }
        if !is_new {
            return;
        }
        self.opening = None;
        self.edited = (self.cause == Cause::Edit).then_some(self.settled);
        // A draft that does not run is the user's only copy of that text, so it stays.
        self.draft.take_if(|draft| self.cause != Cause::Edit && draft.error.is_none() && draft.is_applied);
        let skipped = if self.cause == Cause::WhatIf { variation::skipped(run.scene()) } else { 0 };
        if skipped > 0 {
            self.notice = Some(format!(
                "The same run, with that change. It has no place for {}, marked “skipped” under Text.",
                counted(skipped, "line")
            ));
        } else if let Some(remark) = run
            .remarks()
            .last()
            .filter(|remark| remark.kind == RemarkKind::GaveUp && remark.line + 1 == run.scene().lines.len())
        {
            self.notice = Some(format!("The last command {}.", remark.kind));
        }
    }

    /// Another step or caption is on show.
    fn arrive(&mut self) {
        (self.pan, self.picked) = (0, None);
        self.follow_spots();
    }

    fn escape(&mut self) {
        if self.history.busy().is_some() {
            self.history.cancel();
        } else if self.popover.is_some() || self.error.is_some() {
            (self.popover, self.error) = (None, None);
        } else if self.comparison.take().is_none() {
            self.presenting = false;
        }
    }

    fn here(&self, step: usize) -> Cursor {
        Cursor::at(self.history.cursor().scene, step)
    }
}
