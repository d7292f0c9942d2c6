//! A scene that is being read. Set-up lines may come in any order, so each is kept with its line number until they
//! can be checked against one another.

use std::rc::Rc;

use super::parser::{self, Context, NO_ALGORITHM};
use super::{Command, Error, Line, Note, Scene, SetupLine};
use crate::listing::library::Shelved;
use crate::listing::{Recipe, StackError};
use crate::sim::{CONSENSUS, Setup};

/// The stacks that earlier scenes of the file have composed.
pub(super) type Composed = Vec<(Recipe, Setup)>;

#[derive(Default)]
pub(super) struct Draft {
    lines: Vec<Line>,
    opened_at: Option<usize>,
    algorithm: Option<(&'static Shelved, usize)>,
    processes: Option<u8>,
    using: Vec<(&'static str, &'static Shelved, usize)>,
    without: Vec<(Rc<str>, usize)>,
    /// Each text, with the number of the line before its first.
    listings: Vec<(String, usize)>,
    is_in_a_listing: bool,
    /// Whether a `scene` line would end this scene rather than name it.
    pub has_begun: bool,
    /// Known once the set-up lines are over.
    setup: Option<Setup>,
    /// Whether the latest caption is a question, once there is a caption.
    asking: Option<bool>,
}

impl Draft {
    /// The stack is composed once, when a line first needs it.
    pub fn read(&mut self, text: &str, number: usize, composed: &mut Composed) -> Result<Line, Error> {
        let command = if self.is_in_a_listing {
            Ok(Some(Command::Setup(parser::in_listing(text))))
        } else {
            match parser::parse(text, self.setup.as_ref().map(Context::of)) {
                Err(_) if self.setup.is_none() && self.has_a_top() && parser::needs_a_setup(text) => {
                    parser::parse(text, Some(Context::of(self.close(composed)?)))
                }
                outcome => outcome,
            }
        };
        Ok(Line { text: text.into(), command: command.map_err(|cause| Error::at(number, cause))? })
    }

    pub fn add(&mut self, line: Line, number: usize, composed: &mut Composed) -> Result<(), Error> {
        let refuse = |cause| Err(Error::at(number, cause));
        match &line.command {
            None | Some(Command::Note(Note::Title(_))) => {}
            Some(Command::Scene(_)) => (self.has_begun, self.opened_at) = (true, Some(number)),
            Some(Command::Setup(_)) if self.setup.is_some() => {
                return refuse("set-up lines come first; `scene TITLE` starts another run with its own set-up");
            }
            Some(Command::Setup(setup)) => self.set_up(setup, number)?,
            Some(Command::Note(Note::Say(_))) => self.asking = Some(false),
            Some(Command::Note(Note::Ask(_))) => self.asking = Some(true),
            Some(Command::Note(Note::Choice { .. })) if self.asking == Some(true) => {}
            Some(Command::Note(Note::Choice { .. })) => {
                return refuse("an `option` or `answer` belongs under an `ask` line");
            }
            Some(Command::Note(Note::Show(_))) if self.asking.is_none() => {
                return refuse("a `show` belongs under a `say` or `ask` line");
            }
            Some(Command::Note(Note::Panels(_) | Note::Layer(_))) if self.asking.is_none() => {
                return refuse("a `panels` or `layer` line belongs under a `say` or `ask` line");
            }
            Some(_) if !self.has_a_top() => return refuse(NO_ALGORITHM),
            Some(_) => _ = self.close(composed)?,
        }
        self.lines.push(line);
        Ok(())
    }

    pub fn finish(mut self, composed: &mut Composed) -> Result<Scene, Error> {
        if let Some(&(_, number)) = self.listings.last().filter(|_| self.is_in_a_listing) {
            return Err(Error::at(number, "this listing is never closed; put `end listing` after its last line"));
        }
        Ok(Scene { setup: self.close(composed)?.clone(), lines: self.lines })
    }

    fn has_a_top(&self) -> bool {
        self.algorithm.is_some() || !self.listings.is_empty()
    }

    fn set_up(&mut self, line: &SetupLine, number: usize) -> Result<(), Error> {
        self.has_begun = true;
        let mut contradicts = false;
        let mut choose = |interface, shelved| {
            let earlier = self.using.iter().position(|&(other, ..)| other == interface);
            let earlier = earlier.map(|index| self.using.remove(index).1);
            self.using.push((interface, shelved, number));
            earlier.is_some_and(|earlier| earlier != shelved)
        };
        match *line {
            SetupLine::Algorithm(top) => {
                contradicts = self.algorithm.replace((top, number)).is_some_and(|(earlier, _)| earlier != top);
            }
            SetupLine::Processes(count) => {
                contradicts = self.processes.replace(count).is_some_and(|earlier| earlier != count);
            }
            SetupLine::Consensus(shelved) => contradicts = choose(CONSENSUS, shelved),
            SetupLine::Using(interface, shelved) => contradicts = choose(interface, shelved),
            SetupLine::Without(ref safeguard) => {
                self.without.retain(|(other, _)| other != safeguard);
                self.without.push((safeguard.clone(), number));
                if self.without.len() > super::limits::SAFEGUARDS {
                    return Err(Error::at(number, "the scene passes the limit of 64 safeguards left out"));
                }
            }
            SetupLine::Listing => {
                self.listings.push((String::new(), number));
                self.is_in_a_listing = true;
            }
            SetupLine::Text(ref text) => {
                self.listings.last_mut().into_iter().for_each(|(all, _)| all.extend([text, "\n"]))
            }
            SetupLine::EndListing if self.is_in_a_listing => self.is_in_a_listing = false,
            SetupLine::EndListing => return Err(Error::at(number, "there is no `listing` line above this one")),
        }
        if contradicts {
            Err(Error::at(number, "this contradicts an earlier set-up line of the same scene"))
        } else {
            Ok(())
        }
    }

    /// Ends the set-up lines.
    fn close(&mut self, composed: &mut Composed) -> Result<&Setup, Error> {
        let setup = match self.setup.take() {
            Some(setup) => setup,
            None => self.compose(composed)?.with_processes(self.processes.unwrap_or(3)),
        };
        Ok(self.setup.insert(setup))
    }

    fn compose(&self, composed: &mut Composed) -> Result<Setup, Error> {
        if !self.has_a_top() {
            let cause = "there is no `algorithm` line; start with one, such as `algorithm flooding`";
            return Err(Error::at(self.opened_at.unwrap_or(1), cause));
        }
        let recipe = Recipe {
            algorithm: self.algorithm.map(|(top, _)| top),
            using: self.using.iter().map(|&(interface, shelved, _)| (interface, shelved)).collect(),
            listings: self.listings.iter().map(|(text, _)| text.as_str().into()).collect(),
            without: self.without.iter().map(|(name, _)| name.clone()).collect(),
        };
        if let Some((_, setup)) = composed.iter().find(|(other, _)| *other == recipe) {
            return Ok(setup.clone());
        }
        let setup = Setup::of(recipe.clone(), 3).map_err(|error| self.place(error, &recipe))?;
        composed.push((recipe, setup.clone()));
        Ok(setup)
    }

    /// Finds the line that is to be mended.
    fn place(&self, error: StackError, recipe: &Recipe) -> Error {
        let first = self.algorithm.map(|(_, number)| number).or(self.listings.first().map(|&(_, number)| number));
        let name = self.algorithm.map_or("this stack".into(), |(top, _)| format!("`{}`", top.name));
        match error {
            StackError::Listing(index, error) => Error::in_listing(self.listings[index].1, index, error),
            StackError::Using(index, cause) => match self.using.get(index) {
                Some(&(CONSENSUS, _, number)) if self.listings.is_empty() => {
                    Error::at(number, format!("`consensus` chooses what `total-order` runs on, and this is {name}"))
                }
                using => Error::at(using.map(|it| it.2).or(first).unwrap_or(1), cause),
            },
            StackError::Without(safeguard) => {
                let number = self.without.iter().find(|(other, _)| *other == safeguard).map_or(1, |it| it.1);
                let Ok(whole) = Setup::pruned(recipe.clone(), 3) else {
                    return Error::at(number, format!("{name} has no safeguard {}", parser::quote(&safeguard)));
                };
                let consensus = whole.algorithm().and_then(|algorithm| algorithm.consensus);
                let over = consensus.map_or(String::new(), |consensus| format!(" over `{}`", consensus.name));
                let all = whole.stack.safeguards();
                let nearest = all.iter().find(|other| strsim::osa_distance(other, &safeguard) <= 3);
                let advice = match nearest {
                    Some(nearest) => format!("; did you mean `{nearest}`?"),
                    None if all.is_empty() => String::new(),
                    None => format!("; it has {}", all.join(", ")),
                };
                Error::at(
                    number,
                    format!("{name}{over} has no safeguard {} to leave out{advice}", parser::quote(&safeguard)),
                )
            }
            StackError::Whole(cause) => Error::at(first.unwrap_or(1), cause),
        }
    }
}
