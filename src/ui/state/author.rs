//! Writing a lesson in the page: the form for one caption, and putting it into the run.

use super::{Cause, State};
use crate::scenario::{Command, Cursor, Error, Line, Note, Scene, Spot, authoring};
use crate::ui::action::Author;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CaptionForm {
    pub text: String,
    /// With any of these filled in, the caption is a question.
    pub choices: [String; 4],
    pub right: usize,
    pub spots: Vec<Spot>,
}

impl State {
    pub(super) fn author(&mut self, edit: Author) {
        let cursor = self.history.cursor();
        match edit {
            Author::Text(text) => self.form.text = text,
            Author::Choice(index, text) => self.form.choices[index] = text,
            Author::Right(index) => self.form.right = index,
            Author::ToggleSpot(spot) if self.form.spots.contains(&spot) => {
                self.form.spots.retain(|other| *other != spot)
            }
            Author::ToggleSpot(spot) => self.form.spots.push(spot),
            Author::Title(title) => {
                self.typing = None;
                let mut first = self.history.playback().runs()[0].scene().clone();
                authoring::entitle(&mut first, &one_line(&title));
                self.revise(0, first, cursor);
            }
            Author::Remove(caption) if caption < self.history.run().captions().len() => {
                self.revise(cursor.scene, authoring::remove(self.history.run(), caption), self.here(cursor.step));
            }
            Author::Remove(_) => {}
            Author::Add => match self.caption_lines() {
                Ok(lines) => {
                    let index = self.history.run().captions().partition_point(|caption| caption.step <= cursor.step);
                    self.revise(
                        cursor.scene,
                        authoring::insert(self.history.run(), cursor.step, lines),
                        Cursor::on_caption(cursor.scene, index),
                    );
                    self.form = CaptionForm::default();
                }
                Err(error) => self.error = Some(format!("The caption is not ready: {}.", error.cause)),
            },
        }
    }

    fn caption_lines(&self) -> Result<Vec<Line>, Error> {
        let CaptionForm { text, choices, right, spots } = &self.form;
        let filled = choices.iter().map(|choice| one_line(choice)).enumerate().filter(|(_, choice)| !choice.is_empty());
        let mut notes: Vec<Note> =
            filled.map(|(index, text)| Note::Choice { text: text.into(), right: index == *right }).collect();
        let text = one_line(text);
        if text.is_empty() {
            return Err(Error::whole("it has no text"));
        }
        if !notes.is_empty() && choices[*right].trim().is_empty() {
            return Err(Error::whole("the choice marked as right is empty"));
        }
        notes.insert(0, if notes.is_empty() { Note::Say(text.into()) } else { Note::Ask(text.into()) });
        notes.extend((!spots.is_empty()).then(|| Note::Show(spots.clone())));
        notes.into_iter().map(|note| self.parse(&Command::Note(note).to_string()).map(Line::from)).collect()
    }

    fn revise(&mut self, index: usize, scene: Scene, cursor: Cursor) {
        let mut script = self.history.playback().script();
        script.scenes[index] = scene;
        (self.cause, self.error, self.notice) = (Cause::Click, None, None);
        self.history.author("My lesson", script, cursor);
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
