//! Typing in the one-line fields. The state holds just what was typed, so a render never changes it.

use super::{Cause, State};
use crate::model::ProcessId;
use crate::page::Effect;
use crate::page::action::{Action, Author, Change, Code, Edit, Field, Look, Search};
use crate::scenario::Error;

impl State {
    /// Whatever was being typed takes effect before an action that is not more of the same.
    pub(super) fn finish_typing(&mut self, action: &Action) {
        let is_text = matches!(action, Action::Edit(Edit::Type { .. } | Edit::Line(_)));
        let is_code = matches!(action, Action::Code(Code::Type(_)));
        if !is_text {
            self.leave_editor();
        }
        if !is_code {
            self.leave_listing();
        }
        if !is_text && !is_code && self.history.busy().is_none() {
            self.history.stop_typing();
        }
        let is_about_the_caption = matches!(
            action,
            Action::Type(Field::Caption | Field::Choice(_), _)
                | Action::Submit(Field::Caption | Field::Choice(_))
                | Action::Author(
                    Author::Right(_)
                        | Author::ToggleSpot(_)
                        | Author::Stage(_)
                        | Author::Save
                        | Author::CancelCorrection
                )
                | Action::Look(Look::ToggleTheme)
                | Action::Escape
        );
        if !is_about_the_caption {
            self.leave_correction();
        }
    }

    pub(super) fn fill(&mut self, field: Field, text: String) {
        match field {
            Field::Entry => self.entry = text,
            Field::Caption => self.writing.form_mut().text = text,
            Field::Choice(index) => self.writing.form_mut().set_choice(index, text),
            Field::Allowed(index) => self.change_question(|form| form.allowed[index] = text),
            Field::Figure(index) => self.site.figure.typed[index % 3] = text,
            Field::Site => {
                self.ask(Effect::KeepSite(text.clone()));
                self.site.course = text;
            }
            Field::Proposal(_) | Field::Title | Field::Student | Field::Pasted => self.typing = Some((field, text)),
        }
    }

    pub(super) fn submit(&mut self, field: Field) {
        let typed = self.typing.take_if(|(typed_in, _)| *typed_in == field).map(|(_, text)| text);
        if field.waits() && typed.is_none() {
            return;
        }
        let typed = typed.unwrap_or_default();
        if let Err(error) = self.try_submit(field, typed.trim()) {
            self.cause = Cause::Click;
            self.refuse(error);
        }
    }

    fn try_submit(&mut self, field: Field, typed: &str) -> Result<(), Error> {
        match field {
            Field::Entry => self.request_entry()?,
            Field::Caption | Field::Choice(_) => self.author(Author::Save),
            Field::Allowed(_) => self.search(Search::Start),
            Field::Site | Field::Figure(_) => {}
            Field::Student => self.ask_for_version(typed),
            Field::Title => self.entitle(typed),
            Field::Proposal(index) => {
                self.pause();
                self.clear(Cause::WhatIf);
                self.propose_instead(ProcessId::at(index), typed)?
            }
            Field::Pasted if typed.is_empty() => {}
            Field::Pasted if typed.contains('#') => self.change(Change::Link(typed.into())),
            Field::Pasted => {
                self.messages.error = Some("That link holds no run: it has no #, so it may have been cut off.".into())
            }
        }
        Ok(())
    }

    /// What a field that waits for Enter shows: what is being typed in it, or else this.
    pub fn shown_in(&self, field: Field, settled: &str) -> String {
        self.typing.as_ref().filter(|(typed_in, _)| *typed_in == field).map_or(settled, |(_, text)| text).into()
    }
}
