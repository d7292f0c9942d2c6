//! Marking a class: the assignment and the hand-ins that have been chosen.
//!
//! They hold students' names, so they stay in this state, and go into neither the address nor the browser's storage.

use super::{Desk, State, Tab};
use crate::homework::Job;
use crate::homework::marking::{Batch, Document};
use crate::page::Effect;
use crate::page::action::Marking;
use crate::scenario::Purpose;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pile {
    /// Its title or its file's name, and its text. It is kept, since a hand-in may be on show by the next marking.
    pub assignment: Option<(String, String)>,
    pub files: Vec<Document>,
    pub pasted: String,
    /// The text that was last opened from the table.
    pub opened: Option<String>,
}

impl Pile {
    pub fn is_ready(&self) -> bool {
        self.assignment.is_some() && !(self.files.is_empty() && self.pasted.trim().is_empty())
    }
}

impl State {
    /// The name and the text of the challenge or exercise on show, as it was opened and without any attempt.
    pub fn assignment_on_show(&self) -> Option<(&str, &str)> {
        let mut branches = self.history.home().into_iter().chain([self.history.branch()]);
        branches.find(|branch| branch.purpose == Purpose::Challenge).map(|branch| (&*branch.name, &*branch.text))
    }

    pub(super) fn marking(&mut self, marking: Marking) {
        match marking {
            Marking::Open => {
                if self.pile.assignment.is_none() {
                    self.marking(Marking::TakeWhatIsOnShow);
                }
                self.turn_to(Tab::Marking);
            }
            Marking::TakeWhatIsOnShow => {
                self.set_assignment(self.assignment_on_show().map(|(name, text)| (name.into(), text.into())));
            }
            Marking::Assignment(Document { path, text: Ok(text) }) => self.set_assignment(Some((path, text))),
            Marking::Assignment(Document { path, text: Err(why) }) => {
                self.messages.error = Some(format!("{path} cannot be opened: {why}."));
            }
            Marking::Add(files) => {
                // Two files of one name may be two students', so only the very same file is not added again.
                self.pile.files.retain(|old| !files.contains(old));
                self.pile.files.extend(files);
                self.marking(Marking::Start);
            }
            Marking::Type(text) => self.pile.pasted = text,
            Marking::Paste(text) => {
                self.pile.pasted += &[if self.pile.pasted.is_empty() { "" } else { "\n" }, &text].concat();
            }
            Marking::RemoveFiles => self.pile.files.clear(),
            Marking::Start => {
                if let (true, Pile { assignment: Some((_, assignment)), files, pasted, .. }) =
                    (self.pile.is_ready(), self.pile.clone())
                {
                    let batch = Batch { assignment, files, pasted, page: self.site.base() };
                    self.start_job(Desk::Marking, Job::Mark(batch), None);
                }
            }
            Marking::Download => {
                let csv = self.marks().map(String::from);
                let media_type = "text/csv;charset=utf-8";
                self.effects.extend(csv.map(|text| Effect::Download { name: "marks.csv".into(), media_type, text }));
            }
        }
    }

    /// The table so far, as CSV.
    pub fn marks(&self) -> Option<&str> {
        self.task(Desk::Marking)?.sheets.first()?.csv.as_deref()
    }

    fn set_assignment(&mut self, assignment: Option<(String, String)>) {
        if assignment != self.pile.assignment {
            self.pile.assignment = assignment;
            self.drop_job(Desk::Marking);
        }
    }
}
