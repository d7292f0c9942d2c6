//! Editing the run as text. What has been typed is the user's only copy until it runs, so it is never dropped.

use super::{Cause, State, Tab};
use crate::page::action::Edit;
use crate::page::{Attention, Effect, Timer};
use crate::scenario::{Cursor, Error, Script};
use crate::scene::excerpt;

/// How long a pause in the typing must be for the text to be run.
pub(super) const TYPING_MS: u32 = 350;

/// What has been typed, while that does not run or is still being worked on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub text: String,
    pub error: Option<Error>,
    /// Whether the text has been tried since it last changed.
    pub is_tried: bool,
    /// The text on show that it is a change of. One from a file that would not open has none.
    pub base: Option<String>,
    /// How many of its bytes follow the excerpt that was typed in.
    pub rest: Option<usize>,
}

impl Draft {
    pub(super) fn new(text: String, base: Option<String>) -> Self {
        Self { text, error: None, is_tried: false, base, rest: None }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Editor {
    pub draft: Option<Draft>,
    /// Drafts that did not run, and whose run is no longer on show.
    pub aside: Vec<String>,
    /// Drafts that the user has discarded, latest last.
    pub discarded: Vec<Draft>,
    /// Which excerpt of a long text is shown.
    pub excerpt: usize,
}

impl State {
    /// What the editor works on.
    pub fn text(&self) -> &str {
        self.editor.draft.as_ref().map_or(&self.history.branch().text, |draft| &draft.text)
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        match edit {
            Edit::Type { before, after, text } => self.retype(before, after, &text),
            Edit::Line(line) => {
                self.editor.excerpt = line.saturating_sub(1) / excerpt::LINES;
                self.editor.draft.iter_mut().for_each(|draft| draft.rest = None);
                self.ask(Effect::Attend(Attention::FaultyLine));
            }
            Edit::Discard => self.editor.discarded.extend(self.editor.draft.take()),
            Edit::BringBack => {
                let Some(Draft { text, base, .. }) = self.editor.discarded.pop() else { return };
                self.take_up(Draft::new(text, base.filter(|base| *base == self.history.branch().text)));
            }
            Edit::TakeUp(index) if index < self.editor.aside.len() => {
                let text = self.editor.aside.remove(index);
                self.take_up(Draft::new(text, None));
            }
            Edit::TakeUp(_) => {}
        }
    }

    fn retype(&mut self, before: usize, after: usize, typed: &str) {
        let whole = self.text();
        let (head, tail) = (whole.get(..before), whole.get(whole.len().saturating_sub(after)..));
        let text = [head.unwrap_or_default(), typed, tail.unwrap_or_default()].concat();
        let shown = &self.history.branch().text;
        let draft = self.editor.draft.get_or_insert_with(|| Draft::new(String::new(), Some(shown.clone())));
        (draft.text, draft.is_tried, draft.rest) = (text, false, Some(after));
        // An older text that is still being played out must not be taken for this one.
        if self.cause == Cause::Typing {
            self.history.cancel();
        }
        self.pause();
        self.ask(Effect::Wake(Timer::Typing, Some(TYPING_MS)));
    }

    pub(super) fn take_up(&mut self, draft: Draft) {
        self.set_draft_aside();
        self.editor.draft = Some(draft);
        self.apply_draft();
    }

    /// Runs the draft, if it has changed since it was last tried.
    pub(super) fn apply_draft(&mut self) {
        let Some(draft) = self.editor.draft.as_mut().filter(|draft| !draft.is_tried) else { return };
        (draft.error, draft.is_tried) = (None, true);
        let (script, is_a_change) = (Script::parse(&draft.text), draft.base.is_some());
        self.clear(Cause::Typing);
        match script {
            Ok(script) if is_a_change => self.history.retype(script),
            Ok(script) => self.history.open("Mended", script, Cursor::END),
            Err(error) => self.refuse(error),
        }
    }

    /// The user has turned to something else, which must meet the run as it was typed.
    pub(super) fn leave_editor(&mut self) {
        if self.editor.draft.as_ref().is_some_and(|draft| !draft.is_tried) {
            self.apply_draft();
            self.work();
        }
        if self.history.busy().is_none() && self.unfinished_draft().is_none() {
            self.editor.draft = None;
        }
    }

    /// The draft, unless it is what is on show.
    pub fn unfinished_draft(&self) -> Option<&Draft> {
        let is_on_show = |draft: &Draft| {
            draft.is_tried && draft.error.is_none() && draft.text.lines().eq(self.history.branch().text.lines())
        };
        self.editor.draft.as_ref().filter(|draft| !is_on_show(draft))
    }

    /// Keeps the draft in line with a new text on show: clicks that were added to its run are added to it too.
    pub(super) fn carry_draft(&mut self, was_typed: bool, is_same_branch: bool) {
        let (Some(draft), text) = (&mut self.editor.draft, &self.history.branch().text) else { return };
        if was_typed {
            draft.base = Some(text.clone());
            // Unusual line ends are made plain in the run.
            if !draft.text.lines().eq(text.lines()) {
                self.editor.draft = None;
            }
        } else if let Some(added) =
            draft.base.as_ref().and_then(|base| text.strip_prefix(base)).filter(|_| is_same_branch)
        {
            if !added.is_empty() && !draft.text.ends_with('\n') {
                draft.text.push('\n');
            }
            draft.text.push_str(added);
            (draft.base, draft.rest) = (Some(text.clone()), None);
        } else if draft.error.is_none()
            && draft.is_tried
            && draft.base.as_ref().is_some_and(|it| it.lines().eq(draft.text.lines()))
        {
            self.editor.draft = None;
        } else {
            self.set_draft_aside();
            self.toast("The text that does not run is set aside, under Text.");
        }
    }

    fn set_draft_aside(&mut self) {
        let unfinished = self.unfinished_draft().map(|draft| draft.text.clone());
        self.editor.aside.extend(unfinished.filter(|text| !self.editor.aside.contains(text)));
        self.editor.draft = None;
    }

    /// Shows a text that would not open, at the line that kept it from opening.
    pub(super) fn offer_for_mending(&mut self, text: String, error: Error) {
        self.set_draft_aside();
        self.turn_to(Tab::Text);
        self.edit(Edit::Line(error.line.unwrap_or(1)));
        self.editor.draft = Some(Draft { error: Some(error), is_tried: true, ..Draft::new(text, None) });
    }
}
