//! All that the page knows, and the one reducer that changes it. The run itself lives in a [`History`].
//!
//! These rules hold after any actions, and `tests/page/monkey.rs` holds the reducer to them: nothing that the user
//! made is lost unless they delete it; a reload changes nothing; a link opens what was on screen; and Back undoes a
//! click on a fault.

mod author;
mod change;
mod coding;
mod editor;
mod exercise;
mod fields;
mod jobs;
mod loading;
mod look;
mod marking;
mod markup;
mod mode;
mod motion;
mod passage;
mod saved;
mod search;
mod share;
mod spots;
mod view;
mod written;

pub use author::{CaptionForm, Writing};
pub use coding::{Coding, ListingDraft};
pub use editor::{Draft, Editor};
pub use jobs::{Desk, Phase, Task};
pub use loading::{Fetch, Loading};
pub use marking::Pile;
pub use markup::Markup;
pub use mode::Mode;
pub use motion::{Player, Reveal, SPEEDS};
pub use passage::Passage;
pub use saved::{Arrival, Saved};
pub use search::{Inquiry, Outcome, SearchForm, Searching, Start};
pub use share::{FigureForm, Listed, Site};
pub use view::{Dialog, Tab, View};
pub use written::Written;

use super::action::{Action, Change, Field, Look, Report};
use super::{Effect, Timer};
use crate::scenario::{Caption, Cursor, Error, History, Playback, RemarkKind, Spot, variation};
use crate::scene::Chart;
use crate::scene::text::{Rich, counted};

const OPENING: &str = include_str!("../../../static/opening.txt");
/// How much is played between two chances for the browser to paint and take input, in the work of ordinary steps.
const SLICE: usize = 2_000;
const TOAST_MS: u32 = 4_000;

/// Why a change is being played out, which decides what is said when it is done.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Cause {
    Click,
    Typing,
    Coding,
    /// With the text, to offer in the editor should it fail.
    Opening(Option<String>),
    WhatIf,
}

/// What the page has to tell the user, besides the run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Messages {
    /// Stands in the sentence's place until the next move.
    pub notice: Option<Rich>,
    /// Stays until the next move, or until it is closed.
    pub error: Option<String>,
    /// That storage has failed. It comes once, at any moment, so it outlasts a click that is already on its way.
    pub warning: Option<&'static str>,
    /// Goes by itself.
    pub toast: Option<String>,
}

impl Messages {
    /// The one that is on show above the page, until it is closed.
    pub fn alert(&self) -> Option<&str> {
        self.error.as_deref().or(self.warning)
    }
}

pub struct State {
    pub history: History,
    pub chart: Chart,
    pub mode: Mode,
    pub view: View,
    pub player: Player,
    pub editor: Editor,
    pub coding: Coding,
    pub writing: Writing,
    pub searching: Searching,
    tasks: jobs::Tasks,
    pub site: Site,
    pub pile: Pile,
    pub messages: Messages,
    pub loading: Loading,
    written: written::Found,
    /// What is to be broadcast.
    pub entry: String,
    /// A field that waits for Enter, and what it holds.
    pub typing: Option<(Field, String)>,
    /// The answer to an exercise that was last sent to be marked.
    attempt: Option<String>,
    cause: Cause,
    /// The branches that the user has removed, latest last.
    pub removed: Vec<usize>,
    /// The history's revision, branch and place that the rest of this state is in line with.
    settled: (u32, usize, Cursor),
    memory: saved::Memory,
    /// What the present action has asked of the browser so far.
    effects: Vec<Effect>,
}

impl State {
    fn new(dark: bool, site: Site) -> Self {
        let history = History::new("First run", Playback::load(OPENING).expect("the opening scenario is sound"));
        Self {
            chart: Chart::of(history.run()),
            mode: Mode::Free,
            view: View::new(history.run().scene().setup.clone(), dark),
            player: Player::default(),
            editor: Editor::default(),
            coding: Coding::default(),
            writing: Writing::default(),
            searching: Searching::default(),
            tasks: Default::default(),
            site,
            pile: Pile::default(),
            messages: Messages::default(),
            loading: Loading::default(),
            written: written::Found::default(),
            entry: String::new(),
            typing: None,
            attempt: None,
            cause: Cause::Click,
            removed: Vec::new(),
            settled: (0, 0, history.cursor()),
            memory: saved::Memory::default(),
            effects: vec![Effect::KeepForRescue(OPENING.into())],
            history,
        }
    }

    /// Changes the state, and returns what the browser must do about it.
    pub fn reduce(&mut self, mut action: Action) -> Vec<Effect> {
        if self.loading.holds_the_page() {
            self.reduce_while_held(action);
            return std::mem::take(&mut self.effects);
        }
        let is_users = !matches!(action, Action::Report(_));
        let is_leaving = matches!(action, Action::Report(Report::Leaving));
        // A busy browser may still show the buttons of a run that had other processes or other requests.
        if let Action::Change(Change::Act(commands) | Change::ActAt(_, commands)) = &action
            && commands.iter().any(|command| self.parse(&command.to_string()).is_err())
        {
            return Vec::new();
        }
        if let Action::Change(Change::Act(commands)) = &mut action {
            commands.retain_mut(|command| self.catch_up(command));
        }
        if !matches!(action, Action::Report(_) | Action::Look(_) | Action::Type(..)) {
            self.complete_passage();
        }
        if is_users {
            self.finish_typing(&action);
        }
        match action {
            Action::Change(Change::Act(commands)) if commands.is_empty() => {}
            // Until a long change is played out, there is no run to move in.
            Action::Move(_) | Action::Author(_) if self.history.busy().is_some() => {}
            Action::Move(movement) => self.travel(movement),
            Action::Change(change) => self.change(change),
            Action::Edit(edit) => self.edit(edit),
            Action::Code(code) => self.code(code),
            Action::Look(look) => self.look(look),
            Action::Search(search) => self.search(search),
            Action::Work(work) => self.manage(work),
            Action::Author(author) => self.author(author),
            Action::Share(share) => self.share(share),
            Action::Marking(marking) => self.marking(marking),
            Action::Type(field, text) => self.fill(field, text),
            Action::Submit(field) => self.submit(field),
            Action::Escape => self.escape(),
            Action::FetchLibrary => self.fetch_the_library(),
            Action::Report(report) => self.hear(report),
        }
        if !is_leaving {
            self.work();
        }
        if is_users {
            self.remember_soon();
        }
        std::mem::take(&mut self.effects)
    }

    pub fn caption(&self) -> Option<&Caption> {
        self.history.run().captions().get(self.history.cursor().caption?)
    }

    pub fn spots(&self) -> &[Spot] {
        self.caption().map_or(&[], |caption| &caption.spots)
    }

    /// Whether the run on show is the one that the page opens with, untouched.
    pub fn is_opening(&self) -> bool {
        self.history.home().is_none() && self.history.branch().text == OPENING
    }

    /// While a long change is being played out, how many steps it has come to.
    pub fn busy(&self) -> Option<usize> {
        let charted = Some(self.chart.steps()).filter(|&charted| charted < self.history.run().steps().len());
        self.history.busy().or(charted).or(self.mode.busy())
    }

    /// The run's revision and the place in it, which say whether something is about what is on show.
    pub fn place(&self) -> (u32, Cursor) {
        (self.history.revision(), self.history.cursor())
    }

    fn ask(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    fn toast(&mut self, text: &str) {
        self.messages.toast = Some(text.into());
        self.ask(Effect::Wake(Timer::Toast, Some(TOAST_MS)));
    }

    /// The user is about to move or change the run, so all that was said or opened about the last place goes.
    fn clear(&mut self, cause: Cause) {
        (self.cause, self.messages.notice, self.messages.error) = (cause, None, None);
        (self.view.dialog, self.view.causes) = (None, false);
    }

    fn hear(&mut self, report: Report) {
        match report {
            Report::Woken(Timer::Tick) => self.tick(),
            Report::Woken(Timer::Work) => {}
            Report::Woken(Timer::Typing) => {
                self.apply_draft();
                self.apply_listing_draft();
            }
            Report::Woken(Timer::Remember) | Report::Leaving => self.remember(),
            Report::Addressed(address) => self.note_address(&address),
            Report::Woken(Timer::Toast) => self.messages.toast = None,
            Report::Catalogue(index) => self.shelve(&index),
            Report::Library(file) => self.hear_library(&file),
            Report::Search(reply) => self.hear_search(reply),
            Report::Job(desk, reply) => self.hear_job(desk, reply),
            Report::Copied => self.toast("Copied to the clipboard."),
            Report::NotCopied(text) => self.look(Look::Dialog(Some(Dialog::CopyByHand(text)))),
            Report::NotStored => self.warn_of_storage(),
            Report::LeftFullScreen => self.look(Look::Present(false)),
            Report::Stillness(is_still) => self.player.is_still = is_still,
            Report::Printed => self.view.is_printing = false,
            Report::Failure(why) => self.messages.error = Some(why),
        }
    }

    /// Plays out a slice of whatever has been asked for, and brings the rest of the state in line with the run.
    fn work(&mut self) {
        if let Err(error) = self.history.work(SLICE) {
            self.refuse(error);
        }
        let now = (self.history.revision(), self.history.current(), self.history.cursor());
        let (revision, branch, cursor) = std::mem::replace(&mut self.settled, now);
        if revision != now.0 {
            self.take_in_text(branch == now.1);
        }
        if revision != now.0 || cursor.scene != now.2.scene {
            self.keep_comparable();
            self.enter_mode();
            self.follow_exercise();
            self.fit_view(branch != now.1 || cursor.scene != now.2.scene);
        }
        if (revision, cursor) != (now.0, now.2) {
            self.arrive();
            self.remember_after(self.player.is_playing);
        }
        self.chart.catch_up(self.history.run(), 5 * SLICE);
        self.follow_move((revision, cursor) != (now.0, now.2));
        self.compare_some_more();
        if self.busy().is_some() {
            self.ask(Effect::Wake(Timer::Work, Some(0)));
        }
    }

    fn refuse(&mut self, error: Error) {
        self.pause();
        if loading::needs_the_library(&error) && self.loading.fetch != Fetch::Failed {
            return self.wait_for_the_library();
        }
        match std::mem::replace(&mut self.cause, Cause::Click) {
            Cause::Click | Cause::WhatIf => self.messages.error = Some(format!("That cannot happen: {}.", error.cause)),
            Cause::Typing => self.editor.draft.iter_mut().for_each(|draft| draft.error = Some(error.clone())),
            Cause::Coding => self.refuse_listing_draft(error),
            Cause::Opening(Some(text)) if error.line.is_some() => self.offer_for_mending(text, error),
            Cause::Opening(_) => self.messages.error = Some(format!("That cannot be opened: {error}.")),
        }
    }

    /// Another text is on show.
    fn take_in_text(&mut self, is_same_branch: bool) {
        let cause = std::mem::replace(&mut self.cause, Cause::Click);
        self.ask(Effect::KeepForRescue(self.history.branch().text.clone()));
        self.carry_draft(cause == Cause::Typing, is_same_branch);
        if cause == Cause::Coding {
            self.adopt_listing_draft();
        }
        let run = self.history.run();
        let skipped = if matches!(cause, Cause::WhatIf | Cause::Coding) { variation::skipped(run.scene()) } else { 0 };
        let last = run.remarks().last().filter(|remark| remark.line + 1 == run.scene().lines.len());
        if skipped > 0 {
            self.messages.notice = Some(format!(
                "The same run, with that change. It has no place for {}, marked “skipped” under Text.",
                counted(skipped, "line")
            ));
        } else if let Some(remark) = last.filter(|remark| remark.kind == RemarkKind::GaveUp) {
            self.messages.notice = Some(format!("The last command {}.", remark.kind));
        }
    }

    /// Another step or caption is on show.
    fn arrive(&mut self) {
        (self.view.pan, self.player.reveal, self.searching.start, self.site.from_the_top) =
            (0, Reveal::Hidden, None, None);
        self.follow_spots();
    }

    fn escape(&mut self) {
        if self.history.busy().is_some() {
            self.history.cancel();
        } else if self.view.dialog.is_some() || self.messages.error.is_some() {
            (self.view.dialog, self.messages.error) = (None, None);
        } else if self.loading.can_be_given_up() {
            self.stop_waiting();
        } else if self.messages.warning.is_some() {
            self.messages.warning = None;
        } else if self.writing.correction.is_some() {
            self.writing.correction = None;
        } else if self.view.shows_actions && !self.view.is_presenting && self.mode.compared().is_none() {
            self.view.shows_actions = false;
        } else if self.view.is_presenting {
            self.look(Look::Present(false));
        } else {
            self.look(Look::Compare(None));
        }
    }

    fn here(&self, step: usize) -> Cursor {
        Cursor::at(self.history.cursor().scene, step)
    }
}
