//! What the tab's storage holds, so that a reload loses nothing. Later releases must go on reading it.

use serde::{Deserialize, Serialize};

use super::{Cause, Draft, State};
use crate::scenario::Branch;
use crate::scenario::link::Address;
use crate::ui::action::{Action, Change};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saved {
    version: u32,
    branches: Vec<Branch>,
    current: usize,
    /// Text in the editor that is not yet a run.
    draft: Option<String>,
    /// A caption that has not been added yet, and its choices.
    #[serde(default)]
    caption: Vec<String>,
    /// The fragments that the address may have held when this was saved: a browser can refuse to
    /// change it, or reload before it has.
    fragments: [String; 2],
}

impl State {
    pub fn saved(&self, fragments: [String; 2]) -> Saved {
        let draft = self
            .draft
            .as_ref()
            .filter(|draft| draft.error.is_some() || !draft.is_applied)
            .map(|draft| draft.text.clone());
        Saved {
            version: VERSION,
            branches: self.history.branches().to_vec(),
            current: self.history.current(),
            draft,
            caption: [&self.form.text].into_iter().chain(&self.form.choices).cloned().collect(),
            fragments,
        }
    }

    /// Takes up where the tab left off. If the address is not the one that it left, that link is opened too.
    pub fn resume(&mut self, saved: Option<Saved>, fragment: &str) {
        let link = Action::Change(Change::Link(fragment.into()));
        let Some(Saved { version: VERSION, branches, current, draft, caption, fragments }) = saved else {
            return self.reduce(link);
        };
        self.cause = Cause::Opening;
        if let Err(error) = self.history.restore(branches, current) {
            self.refuse(error);
        }
        self.draft = draft.map(|text| Draft { text, error: None, is_applied: false, rest: None });
        for (field, text) in [&mut self.form.text].into_iter().chain(&mut self.form.choices).zip(caption) {
            *field = text;
        }
        if let Ok(Some(address)) = Address::parse(&fragments[1]) {
            self.adopt_view(&address);
        }
        self.reduce(Action::Work);
        if !fragments.iter().any(|left| left == fragment) && !fragment.is_empty() {
            self.reduce(link);
        }
    }
}
