//! Waiting for the library, which is fetched when a stack first needs it.
//!
//! Whatever failed for want of it is simply done again once it has come: an action, a draft, or the start of the page.

use super::{Arrival, Cause, State};
use crate::listing::library;
use crate::page::action::{Action, Change, Report};
use crate::page::{Asset, Effect};
use crate::scenario::Error;
use crate::scenario::link::Address;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fetch {
    #[default]
    Idle,
    UnderWay,
    Failed,
}

#[derive(Clone, Debug, Default)]
pub struct Loading {
    pub fetch: Fetch,
    action: Option<Action>,
    /// How the page was opened, if that needs the library. Meanwhile nothing is shown, changed or stored.
    pub(super) arrival: Option<Box<Arrival>>,
}

impl Loading {
    pub fn holds_the_page(&self) -> bool {
        self.arrival.is_some()
    }

    pub(super) fn can_be_given_up(&self) -> bool {
        self.action.is_some() || self.fetch == Fetch::Failed
    }

    /// From `#` on, the link that has yet to open.
    pub(super) fn link(&self) -> Option<&str> {
        let Some(Action::Change(Change::Link(link))) = &self.action else { return None };
        Some(&link[link.find('#')?..])
    }
}

pub(super) fn needs_the_library(error: &Error) -> bool {
    error.cause == library::ABSENT
}

impl State {
    /// Carries out an action that may need the library. It takes the place of any that is waiting.
    pub(super) fn attempt(&mut self, action: Action, carry_out: &dyn Fn(&mut Self) -> Result<(), Error>) {
        self.stop_waiting();
        if let Err(error) = carry_out(self) {
            self.loading.action = needs_the_library(&error).then_some(action);
            self.refuse(error);
        }
    }

    /// A draft counts as untried meanwhile, so that it shows no error.
    pub(super) fn wait_for_the_library(&mut self) {
        match std::mem::replace(&mut self.cause, Cause::Click) {
            Cause::Typing => self.editor.draft.iter_mut().for_each(|draft| draft.is_tried = false),
            Cause::Coding => self.listing_draft_mut().into_iter().for_each(|draft| draft.is_tried = false),
            Cause::Click | Cause::Opening(_) | Cause::WhatIf => {}
        }
        self.fetch_the_library();
    }

    pub(super) fn fetch_the_library(&mut self) {
        if std::mem::replace(&mut self.loading.fetch, Fetch::UnderWay) != Fetch::UnderWay {
            self.ask(Effect::Fetch(Asset::Library));
        }
    }

    pub(super) fn hear_library(&mut self, file: &str) {
        library::load(file);
        self.loading.fetch = if library::is_loaded() { Fetch::Idle } else { Fetch::Failed };
        if self.loading.holds_the_page() {
            return self.start_again_if(library::is_loaded());
        }
        // They now run, or else say why not.
        let is_done = |error: &Option<Error>| !error.as_ref().is_some_and(needs_the_library);
        self.editor.draft.iter_mut().for_each(|draft| draft.is_tried &= is_done(&draft.error));
        self.coding.drafts.iter_mut().for_each(|draft| draft.is_tried &= is_done(&draft.error));
        self.apply_draft();
        self.work();
        self.apply_listing_draft();
        if let Some(action) = self.loading.action.take_if(|_| library::is_loaded()) {
            self.work();
            self.effects = self.reduce(action);
        }
    }

    /// A link may be the user's only copy of its run, so its text is kept.
    pub(super) fn stop_waiting(&mut self) {
        if let Some(Ok(Some(Address { text, .. }))) = self.loading.link().map(Address::parse) {
            self.editor.aside.retain(|other| *other != text);
            self.editor.aside.push(text);
            self.toast("The link's run is set aside, under Text.");
        }
        self.loading.action = None;
        if self.loading.fetch == Fetch::Failed {
            self.loading.fetch = Fetch::Idle;
        }
    }

    /// All that can happen while the start of the page waits.
    pub(super) fn reduce_while_held(&mut self, action: Action) {
        match action {
            Action::Report(Report::Library(file)) => self.hear_library(&file),
            Action::FetchLibrary => self.fetch_the_library(),
            Action::Change(Change::Link(link)) => {
                if let Some((arrival, start)) = self.loading.arrival.as_mut().zip(link.find('#')) {
                    (arrival.fragment, arrival.is_return) = (link[start..].into(), false);
                    self.start_again_if(true);
                }
            }
            Action::Escape => {
                self.loading.arrival = None;
                self.stop_waiting();
                self.fetch_for_the_tab();
                self.work();
                self.remember_soon();
            }
            _ => {}
        }
    }

    fn start_again_if(&mut self, is_time: bool) {
        if let Some(arrival) = self.loading.arrival.take_if(|_| is_time) {
            let (state, effects) = Self::start(*arrival);
            (*self, self.effects) = (state, effects);
        }
    }
}
