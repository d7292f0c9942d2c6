//! A whole text, read into scenes. Every line is kept as it was typed, comments included.

use std::rc::Rc;

use super::lexer::{LINE_ENDS, false_line_end};
use super::{Command, Error, Note, SetupLine, limits, parser, setup_lines};
use crate::protocol::{Algorithm, ConsensusKind, MAX_PROCESSES, Safeguard, Setup};

const SKIPPED: &str = "# skipped: ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: Rc<str>,
    /// `None` for a blank line or a comment.
    pub command: Option<Command>,
}

impl Line {
    /// What stands in for a line that a changed run has no place for.
    pub fn skipped(text: &str, cause: &str) -> Self {
        Self { text: format!("{SKIPPED}{text} ({cause})").into(), command: None }
    }

    pub fn is_skipped(&self) -> bool {
        self.text.starts_with(SKIPPED)
    }

    /// What a skipped line said. Both an entry and a cause may hold brackets.
    pub fn skipped_command(&self) -> Option<Command> {
        let rest = self.text.strip_prefix(SKIPPED)?;
        let families = [Algorithm::LoggedLeaderDriven, Algorithm::LoggedTotalOrder];
        let read = |text| {
            families.iter().find_map(|&family| parser::parse(text, Some(Setup::new(family, MAX_PROCESSES))).ok()?)
        };
        rest.match_indices(" (").take(40).find_map(|(end, _)| read(&rest[..end]))
    }

    /// Why a line that could be read may not say what its writer saw.
    pub fn doubt(&self) -> Option<String> {
        false_line_end(&self.text)
    }

    /// Reads one line for a scene that is already set up.
    pub fn parse(text: &str, setup: Setup) -> Result<Self, String> {
        if text.contains(LINE_ENDS) {
            return Err("it must fit on one line".into());
        }
        Ok(Self { text: text.into(), command: parser::parse(text, Some(setup))? })
    }
}

impl From<Command> for Line {
    fn from(command: Command) -> Self {
        let text = command.to_string();
        if !text.contains(LINE_ENDS) {
            return Self { text: text.into(), command: Some(command) };
        }
        // A caption that was pasted into a form must stay one line, or its rest would be read back as commands.
        let text = text.replace(LINE_ENDS, " ");
        Self { command: parser::parse(&text, None).unwrap_or(Some(command)), text: text.into() }
    }
}

/// One run's worth of lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scene {
    pub setup: Setup,
    pub lines: Vec<Line>,
}

impl Scene {
    /// A scene in which nothing has happened yet.
    pub fn new(setup: Setup) -> Self {
        Self { setup, lines: setup_lines(setup).into_iter().map(Line::from).collect() }
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.lines.iter().filter_map(|line| line.command.as_ref())
    }

    /// What its `scene` line calls it.
    pub fn name(&self) -> Option<Rc<str>> {
        self.heading().find_map(|command| if let Command::Scene(name) = command { Some(name.clone()) } else { None })
    }

    /// What its `title` line calls the lesson.
    pub fn title(&self) -> Option<Rc<str>> {
        self.heading().find_map(|command| {
            if let Command::Note(Note::Title(title)) = command { Some(title.clone()) } else { None }
        })
    }

    pub fn write_to(&self, text: &mut String) {
        for line in &self.lines {
            text.push_str(&line.text);
            text.push('\n');
        }
    }

    fn heading(&self) -> impl Iterator<Item = &Command> {
        self.commands().take_while(|command| !command.steers())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    /// Never empty.
    pub scenes: Vec<Scene>,
}

impl Script {
    pub fn parse(text: &str) -> Result<Self, Error> {
        if text.len() > limits::TEXT_BYTES {
            return Err(Error::too_long());
        }
        let (mut scenes, mut draft) = (Vec::new(), Draft::default());
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split(LINE_ENDS));
        for (text, number) in lines.zip(1..) {
            let command = parser::parse(text, draft.setup()).map_err(|cause| Error::at(number, cause))?;
            if matches!(command, Some(Command::Scene(_))) && draft.has_begun {
                scenes.push(std::mem::take(&mut draft).finish()?);
                if scenes.len() == limits::SCENES {
                    return Err(Error::at(number, "the file passes the limit of 1,000 scenes"));
                }
            }
            draft.add(Line { text: text.into(), command }, number)?;
        }
        scenes.push(draft.finish()?);
        Ok(Self { scenes })
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        self.scenes.iter().for_each(|scene| scene.write_to(&mut text));
        text
    }
}

/// A scene that is being read. Set-up lines may come in any order, so each is kept with its line
/// number until they can be checked against one another.
#[derive(Default)]
struct Draft {
    lines: Vec<Line>,
    opened_at: Option<usize>,
    algorithm: Option<Algorithm>,
    processes: Option<u8>,
    consensus: Option<(ConsensusKind, usize)>,
    without: Vec<(Safeguard, usize)>,
    /// Whether a `scene` line would end this scene rather than name it.
    has_begun: bool,
    setup_is_over: bool,
    /// Whether the latest caption is a question, once there is a caption.
    asking: Option<bool>,
}

impl Draft {
    fn setup(&self) -> Option<Setup> {
        let algorithm = match (self.algorithm?, self.consensus) {
            (Algorithm::TotalOrder(_), Some((kind, _))) => Algorithm::TotalOrder(kind),
            (algorithm, _) => algorithm,
        };
        Some(Setup {
            algorithm,
            processes: self.processes.unwrap_or(3),
            without: self.without.iter().map(|(safeguard, _)| *safeguard).collect(),
        })
    }

    fn add(&mut self, line: Line, number: usize) -> Result<(), Error> {
        let refuse = |cause| Err(Error::at(number, cause));
        match &line.command {
            None | Some(Command::Note(Note::Title(_))) => {}
            Some(Command::Scene(_)) => (self.has_begun, self.opened_at) = (true, Some(number)),
            Some(Command::Setup(_)) if self.setup_is_over => {
                return refuse("set-up lines come first; `scene TITLE` starts another run with its own set-up");
            }
            Some(Command::Setup(setup)) => self.set_up(*setup, number)?,
            Some(Command::Note(Note::Say(_))) => self.asking = Some(false),
            Some(Command::Note(Note::Ask(_))) => self.asking = Some(true),
            Some(Command::Note(Note::Choice { .. })) if self.asking == Some(true) => {}
            Some(Command::Note(Note::Choice { .. })) => {
                return refuse("an `option` or `answer` belongs under an `ask` line");
            }
            Some(Command::Note(Note::Show(_))) if self.asking.is_none() => {
                return refuse("a `show` belongs under a `say` or `ask` line");
            }
            Some(_) if self.algorithm.is_none() => {
                return refuse("an `algorithm` line must come first, such as `algorithm flooding`");
            }
            Some(_) if !self.setup_is_over => self.setup_is_over = self.checked_setup().map(|_| true)?,
            Some(_) => {}
        }
        self.lines.push(line);
        Ok(())
    }

    fn set_up(&mut self, line: SetupLine, number: usize) -> Result<(), Error> {
        self.has_begun = true;
        let contradicts = match line {
            SetupLine::Algorithm(algorithm) => {
                self.algorithm.replace(algorithm).is_some_and(|earlier| earlier != algorithm)
            }
            SetupLine::Processes(count) => self.processes.replace(count).is_some_and(|earlier| earlier != count),
            SetupLine::Consensus(kind) => {
                self.consensus.replace((kind, number)).is_some_and(|(earlier, _)| earlier != kind)
            }
            SetupLine::Without(safeguard) => {
                self.without.retain(|&(other, _)| other != safeguard);
                self.without.push((safeguard, number));
                false
            }
        };
        if contradicts {
            Err(Error::at(number, "this contradicts an earlier set-up line of the same scene"))
        } else {
            Ok(())
        }
    }

    fn checked_setup(&self) -> Result<Setup, Error> {
        let missing = || {
            Error::at(
                self.opened_at.unwrap_or(1),
                "there is no `algorithm` line; start with one, such as `algorithm flooding`",
            )
        };
        let setup = self.setup().ok_or_else(missing)?;
        let name = setup.algorithm.name();
        if let Some((_, number)) = self.consensus.filter(|_| !matches!(setup.algorithm, Algorithm::TotalOrder(_))) {
            return Err(Error::at(
                number,
                format!("`consensus` chooses what `total-order` runs on, and this is `{name}`"),
            ));
        }
        if let Some(&(safeguard, number)) =
            self.without.iter().find(|(safeguard, _)| !safeguard.is_part_of(setup.algorithm))
        {
            let over = if let Algorithm::TotalOrder(kind) = setup.algorithm {
                format!(" over `{}`", kind.name())
            } else {
                String::new()
            };
            return Err(Error::at(
                number,
                format!("`{name}`{over} has no safeguard `{}` to leave out", safeguard.name()),
            ));
        }
        Ok(setup)
    }

    fn finish(self) -> Result<Scene, Error> {
        Ok(Scene { setup: self.checked_setup()?, lines: self.lines })
    }
}
