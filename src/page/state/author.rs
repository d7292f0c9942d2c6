//! Writing a lesson in the page: the form for one caption, and putting captions into the run.

use super::look::toggle;
use super::{Cause, State};
use crate::page::action::Author;
use crate::page::{Attention, Effect};
use crate::scenario::{Caption, Command, Cursor, Error, Line, Note, Scene, Script, Spot, Staging, authoring};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CaptionForm {
    pub text: String,
    /// Each with whether it is right. With any of these filled in, the caption is a question.
    pub choices: Vec<(String, bool)>,
    pub spots: Vec<Spot>,
    pub staging: Staging,
    /// Whether it is a question even with no choices.
    pub asks: bool,
}

impl CaptionForm {
    fn of(caption: &Caption) -> Self {
        Self {
            text: caption.text.to_string(),
            choices: caption.choices.iter().map(|choice| (choice.text.to_string(), choice.right)).collect(),
            spots: caption.spots.clone(),
            staging: caption.chosen.clone(),
            asks: caption.is_question && caption.choices.is_empty(),
        }
    }

    /// At least four, blank ones too. Until another is marked, the first is right.
    pub fn shown_choices(&self) -> Vec<(String, bool)> {
        let blank = |index| (String::new(), index == 0);
        (0..self.choices.len().max(4)).map(|index| self.choices.get(index).cloned().unwrap_or(blank(index))).collect()
    }

    pub(super) fn set_choice(&mut self, index: usize, text: String) {
        self.choices = self.shown_choices();
        self.choices.get_mut(index).into_iter().for_each(|choice| choice.0.clone_from(&text));
    }

    pub(super) fn mark_right(&mut self, right: usize) {
        let choices = self.shown_choices().into_iter().enumerate();
        self.choices = choices.map(|(index, (text, _))| (text, index == right)).collect();
    }

    fn notes(&self) -> Result<Vec<Note>, Error> {
        let (text, choices) = (one_line(&self.text), self.choices.iter().map(|(text, right)| (one_line(text), *right)));
        let (filled, blank): (Vec<_>, Vec<_>) = choices.partition(|(text, _)| !text.is_empty());
        if text.is_empty() {
            return Err(Error::whole("it has no text"));
        }
        if !filled.is_empty() && blank.iter().any(|&(_, right)| right) {
            return Err(Error::whole("the choice marked as right is empty"));
        }
        let first = if self.asks || !filled.is_empty() { Note::Ask(text.into()) } else { Note::Say(text.into()) };
        let choices = filled.into_iter().map(|(text, right)| Note::Choice { text: text.into(), right });
        Ok([first].into_iter().chain(choices).collect())
    }
}

/// A caption that was removed, with all that it takes to put it back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Removed {
    pub form: CaptionForm,
    branch: usize,
    from: Cursor,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Writing {
    /// The caption that has yet to be added.
    pub new: CaptionForm,
    /// The index of a caption of the scene on show, and what it is being changed to.
    pub correction: Option<(usize, CaptionForm)>,
    removed: Vec<Removed>,
}

impl Writing {
    /// What the form holds.
    pub fn form(&self) -> &CaptionForm {
        self.correction.as_ref().map_or(&self.new, |(_, form)| form)
    }

    pub(super) fn form_mut(&mut self) -> &mut CaptionForm {
        self.correction.as_mut().map_or(&mut self.new, |(_, form)| form)
    }
}

impl State {
    pub(super) fn author(&mut self, action: Author) {
        if let Err(error) = self.try_author(action) {
            self.messages.error = Some(format!("The caption cannot go in: {}.", error.cause));
        }
    }

    /// The caption that was last removed from the scene on show.
    pub fn removed_caption(&self) -> Option<&Removed> {
        let place = (self.history.current(), self.history.cursor().scene);
        self.writing.removed.iter().rfind(|removed| (removed.branch, removed.from.scene) == place)
    }

    fn try_author(&mut self, action: Author) -> Result<(), Error> {
        let (run, Cursor { scene, step, .. }) = (self.history.run(), self.history.cursor());
        let captions = run.captions();
        let on = |caption| Cursor::on_caption(scene, caption);
        match action {
            Author::Right(index) => self.writing.form_mut().mark_right(index),
            Author::ToggleSpot(spot) => toggle(&mut self.writing.form_mut().spots, spot),
            Author::Stage(staging) => self.writing.form_mut().staging = staging,
            Author::Save if self.writing.correction.is_some() => self.save_correction()?,
            Author::Save => {
                self.insert(&self.writing.new.clone(), step)?;
                self.writing.new = CaptionForm::default();
            }
            Author::CancelCorrection => self.writing.correction = None,
            Author::Correct(index) if index < captions.len() => {
                self.writing.correction = Some((index, CaptionForm::of(&captions[index])));
                self.pause();
                self.clear(Cause::Click);
                self.history.seek(on(index));
                self.ask(Effect::Attend(Attention::CaptionField));
            }
            Author::MoveUp(index) if (1..captions.len()).contains(&index) => {
                self.revise(scene, authoring::swap(run.scene(), index - 1, index - 1), on(index - 1))?
            }
            Author::MoveDown(index) if index + 1 < captions.len() => {
                self.revise(scene, authoring::swap(run.scene(), index, index + 1), on(index + 1))?
            }
            Author::MoveHere(index) if index < captions.len() => {
                let place = captions.partition_point(|caption| caption.step <= step);
                let both = authoring::insert(run, step, authoring::lines_of(run.scene(), index));
                let (old, new) = if index < place { (index, place - 1) } else { (index + 1, place) };
                self.revise(scene, authoring::replace(&both, old, Vec::new()), on(new))?
            }
            Author::Remove(index) if index < captions.len() => {
                let (form, from) =
                    (CaptionForm::of(&captions[index]), Cursor { step: captions[index].step, ..on(index) });
                self.revise(scene, authoring::replace(run.scene(), index, Vec::new()), self.here(step))?;
                self.writing.removed.push(Removed { form, branch: self.history.current(), from });
            }
            Author::BringBack => self.bring_back()?,
            Author::Correct(_) | Author::MoveUp(_) | Author::MoveDown(_) | Author::MoveHere(_) | Author::Remove(_) => {}
        }
        Ok(())
    }

    fn bring_back(&mut self) -> Result<(), Error> {
        let Some(removed) = self.removed_caption().cloned() else { return Ok(()) };
        let (run, Removed { form, from, .. }) = (self.history.run(), &removed);
        let index = from.caption.unwrap_or(0);
        if run.captions().get(index).is_some_and(|next| next.step == from.step) {
            let both = [self.lines(form)?, authoring::lines_of(run.scene(), index)].concat();
            self.revise(from.scene, authoring::replace(run.scene(), index, both), *from)?;
        } else {
            self.insert(form, from.step)?;
        }
        self.writing.removed.retain(|other| *other != removed);
        Ok(())
    }

    fn insert(&mut self, form: &CaptionForm, step: usize) -> Result<(), Error> {
        let (run, scene) = (self.history.run(), self.history.cursor().scene);
        let index = run.captions().partition_point(|caption| caption.step <= step);
        self.revise(scene, authoring::insert(run, step, self.lines(form)?), Cursor::on_caption(scene, index))
    }

    fn save_correction(&mut self) -> Result<(), Error> {
        let Some((index, form)) = &self.writing.correction else { return Ok(()) };
        let (run, cursor) = (self.history.run(), self.history.cursor());
        if run.captions().get(*index).is_some_and(|caption| CaptionForm::of(caption) != *form) {
            self.revise(cursor.scene, authoring::replace(run.scene(), *index, self.lines(form)?), cursor)?;
        }
        self.writing.correction = None;
        Ok(())
    }

    /// Turning to something else saves a correction. One that cannot be saved goes into the form for a new caption,
    /// after whatever was typed there.
    pub(super) fn leave_correction(&mut self) {
        if self.save_correction().is_err()
            && let Some((_, mut form)) = self.writing.correction.take()
        {
            let waiting = std::mem::take(&mut self.writing.new);
            form.text = format!("{} {}", waiting.text, form.text).trim().into();
            let typed = waiting.choices.into_iter().filter(|(text, _)| !text.is_empty());
            form.choices.extend(typed.map(|(text, _)| (text, false)));
            self.writing.new = form;
        }
    }

    pub(super) fn entitle(&mut self, title: &str) {
        let mut first = self.history.playback().runs()[0].scene().clone();
        authoring::entitle(&mut first, &one_line(title));
        if let Err(error) = self.revise(0, first, self.history.cursor()) {
            self.refuse(error);
        }
    }

    /// A highlight or a layer that was chosen for another set-up is left out.
    fn lines(&self, form: &CaptionForm) -> Result<Vec<Line>, Error> {
        let read = |note: Note| self.parse(&Command::Note(note).to_string());
        let spots: Vec<Spot> =
            form.spots.iter().copied().filter(|&spot| read(Note::Show(vec![spot])).is_ok()).collect();
        let notes = form.notes()?.into_iter().chain((!spots.is_empty()).then_some(Note::Show(spots)));
        let layer = form.staging.layer.clone().map(Note::Layer).filter(|note| read(note.clone()).is_ok());
        let notes = notes.chain(form.staging.panels.clone().map(Note::Panels)).chain(layer);
        notes.map(|note| read(note).map(Line::from)).collect()
    }

    fn revise(&mut self, index: usize, scene: Scene, cursor: Cursor) -> Result<(), Error> {
        let mut script = self.history.playback().script();
        script.scenes[index] = scene;
        // What is kept is the text, so the text must read back.
        let script = Script::parse(&script.text())?;
        self.pause();
        self.clear(Cause::Click);
        self.history.author(script, cursor);
        // The form is emptied only once its caption is in the run.
        self.history.work(usize::MAX)?;
        self.work();
        Ok(())
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
