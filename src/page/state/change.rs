//! Changing which run is on show: acting in it, varying it, and opening another.

use super::loading::needs_the_library;
use super::mode::compared_in;
use super::{Cause, State, Tab};
use crate::interface::{Request, View};
use crate::model::{ProcessId, Value};
use crate::page::action::{Change, Look};
use crate::page::{Asset, Attention, Effect};
use crate::scenario::link::Address;
use crate::scenario::variation::{self, Keep};
use crate::scenario::{Command, Cursor, Error, Line, Playback, Purpose, Script, parse_value};
use crate::sim::{Action, Refusal, Setup};

const TOUR: &str = include_str!("../../../static/tour.txt");

impl State {
    pub(super) fn change(&mut self, change: Change) {
        let is_fault = matches!(change, Change::Act(_));
        if self.history.busy().is_some() && (is_fault || matches!(change, Change::ActAt(..))) {
            return;
        }
        // A fault thrown in while playing should not stop the play.
        if !is_fault || !self.player.is_playing {
            self.pause();
        }
        self.clear(Cause::Click);
        if !matches!(
            change,
            Change::Algorithm(_)
                | Change::Swap(_)
                | Change::Open { .. }
                | Change::Inspect(_)
                | Change::Link(_)
                | Change::Switch(..)
                | Change::Tour
        ) {
            return self.try_change(change).unwrap_or_else(|error| self.refuse(error));
        }
        self.attempt(change.clone().into(), &|state| state.try_change(change.clone()));
    }

    fn try_change(&mut self, change: Change) -> Result<(), Error> {
        let (run, keep) = (self.history.run(), self.kept_in_a_variation());
        match change {
            Change::Act(commands) => {
                self.depart();
                self.act_at(self.history.cursor().step, commands)
            }
            Change::ActAt(step, commands) => self.act_at(step, commands),
            Change::Algorithm(algorithm) => self.vary(None, variation::with_algorithm(run, algorithm, keep)?)?,
            Change::Swap(swap) => self.vary(None, variation::with_module(run, &swap, keep)?)?,
            Change::Vote(p, vote) => self.propose(p, vote)?,
            Change::Setup(setup) => self.vary(None, variation::with_setup(run, setup, keep))?,
            Change::ToggleSafeguard(name) => {
                let setup = run.scene().setup.toggled(&name).map_err(Error::whole)?;
                self.vary(None, variation::with_setup(run, setup, keep))?
            }
            Change::Open { name, text } => self.open(&name, text, None)?,
            Change::Inspect(text) => {
                self.cause = Cause::Opening(Some(text.clone()));
                self.history.open_as_a_run("From the marks", Script::parse(&text)?);
                self.pile.opened = Some(text);
            }
            Change::Fetch(path) => self.ask(Effect::Fetch(Asset::Scenario(path))),
            Change::Link(link) => self.open_link(&link)?,
            Change::Tour => {
                self.open("", TOUR.into(), None)?;
                self.work();
                self.play();
            }
            Change::Switch(branch, cursor) => self.history.switch(branch, cursor)?,
            Change::RemoveBranch(branch) => {
                self.history.set_removed(branch, true);
                self.removed.extend(self.history.branches().get(branch).filter(|it| it.is_removed).map(|_| branch));
                self.enter_mode();
            }
            Change::BringBackBranch if self.history.busy().is_some() => {}
            Change::BringBackBranch => {
                self.removed.pop().into_iter().for_each(|branch| self.history.set_removed(branch, false));
                self.enter_mode();
            }
        }
        Ok(())
    }

    fn act_at(&mut self, step: usize, commands: Vec<Command>) {
        if self.history.run().end().world.error.as_ref().is_some_and(|error| error.step <= step) {
            return self.refuse(Error::whole("the run has stopped at an error in a listing; mend that, or go back"));
        }
        if commands.iter().any(|command| matches!(command, Command::Act(Action::Crash(_) | Action::Recover(_)))) {
            self.view.note_fault();
        }
        self.view.note_move();
        self.history.act_at(step, commands, !self.is_showing_a_lesson());
    }

    pub(super) fn kept_in_a_variation(&self) -> Keep {
        if self.history.branch().purpose == Purpose::OwnLesson { Keep::Lesson } else { Keep::Run }
    }

    /// Without a name, it is called after its set-up.
    pub(super) fn vary(&mut self, name: Option<String>, variation: Playback) -> Result<(), Error> {
        let setup = variation.last().scene().setup.clone();
        self.cause = Cause::WhatIf;
        self.history
            .vary(&name.unwrap_or_else(|| format!("{}, {} processes", setup.title(), setup.processes)), variation)
    }

    /// The first letter, or else number, that nobody in the run has broadcast or written.
    pub fn ready_made_entry(&self) -> String {
        if self.history.run().scene().setup.view() == View::Operations {
            return self.chart.palette.unused_number().to_string();
        }
        let count = self.chart.palette.entry_count();
        let candidate = |index: usize| {
            if index < 26 { char::from(b'a' + index as u8).to_string() } else { format!("m{}", index + 1) }
        };
        let everyone = self.history.run().scene().setup.everyone();
        (count..).map(candidate).find(|text| !self.chart.palette.knows(everyone, text)).unwrap_or_default()
    }

    /// Broadcasts or writes what has been typed at the selected process, or else something ready-made.
    pub(super) fn request_entry(&mut self) -> Result<(), Error> {
        let typed = Some(self.entry.trim().to_owned()).filter(|typed| !typed.is_empty());
        let text = typed.unwrap_or_else(|| self.ready_made_entry());
        let Some(&verb) = self.history.run().scene().setup.interface().verbs().first() else { return Ok(()) };
        let request = Action::Request(self.view.selected, Request { verb, value: Value::word(&text) });
        let command = self.parse(&Command::Act(request).to_string())?;
        if self.destination().world().host(self.view.selected).node.is_busy {
            return Err(Error::whole(Refusal::Busy(self.view.selected).to_string()));
        }
        if self.history.busy().is_none() {
            self.change(Change::Act(vec![command]));
            self.entry.clear();
        }
        Ok(())
    }

    /// `typed` is blank for no proposal.
    pub(super) fn propose_instead(&mut self, p: ProcessId, typed: &str) -> Result<(), Error> {
        let value = (!typed.is_empty()).then(|| parse_value(typed)).transpose().map_err(Error::whole)?;
        self.propose(p, value)
    }

    fn propose(&mut self, p: ProcessId, value: Option<Value>) -> Result<(), Error> {
        let run = self.history.run();
        if !run.scene().setup.everyone().contains(p) || value == variation::first_proposal(run.scene(), p) {
            return Ok(());
        }
        let name =
            format!("What if {p} proposes {}", value.as_ref().map_or("nothing".into(), |value| value.to_string()));
        self.vary(Some(name), variation::with_proposal(run, p, value, self.kept_in_a_variation()))
    }

    /// What a form makes goes through the parser, so it is held to the same rules as a file.
    pub(super) fn parse(&self, line: &str) -> Result<Command, Error> {
        let line = Line::parse(line, &self.history.run().scene().setup).map_err(Error::whole)?;
        line.command.ok_or_else(|| Error::whole("there is nothing in it"))
    }

    /// Without a cursor, a lesson opens at its first caption, and anything else at its end.
    pub(super) fn open(&mut self, name: &str, text: String, cursor: Option<Cursor>) -> Result<(), Error> {
        let script = Script::parse(&text);
        self.cause = Cause::Opening(Some(text));
        let script = script?;
        let usual = if Purpose::of(&script) == Purpose::Lesson { Cursor::on_caption(0, 0) } else { Cursor::END };
        self.history.open(name, script, cursor.unwrap_or(usual));
        self.view.follows = true;
        if matches!(self.view.tab, Tab::Lessons | Tab::Share) {
            self.view.tab = self.view.usual_tab();
        }
        self.ask(Effect::Attend(Attention::Run));
        Ok(())
    }

    fn open_link(&mut self, link: &str) -> Result<(), Error> {
        self.cause = Cause::Opening(None);
        let Some(address) = Address::parse(link)? else { return Ok(()) };
        let from_zero = |number: usize| number.saturating_sub(1);
        let cursor = Cursor {
            scene: address.scene.map_or(usize::MAX, from_zero),
            step: address.step.unwrap_or(usize::MAX),
            caption: address.caption.map(from_zero),
        };
        let beside = compared_in(&address)?;
        let opened = self.open("Opened from a link", address.text, Some(cursor));
        if !opened.as_ref().is_err_and(needs_the_library) {
            self.adopt_view(address.present, beside);
        }
        opened
    }

    /// Takes from a link how the run is to be shown.
    pub(super) fn adopt_view(&mut self, presents: bool, beside: Option<Setup>) {
        // A browser gives the full screen only for a click or a key, so a link fills just the window.
        if presents {
            self.view.is_presenting = true
        } else {
            self.look(Look::Present(false))
        }
        self.put_beside(beside);
    }
}
