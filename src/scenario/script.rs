//! A whole text, read into scenes. Every line is kept as it was typed, comments included.

use std::rc::Rc;

use super::draft::{Composed, Draft};
use super::lexer::{LINE_ENDS, false_line_end};
use super::parser::{self, Context};
use super::{Command, Error, Note, SetupLine, limits, setup_lines};
use crate::interface;
use crate::listing::syntax::is_listing;
use crate::model::MAX_PROCESSES;
use crate::sim::{Action, Setting, Setup};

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
        self.command.is_none() && self.text.starts_with(SKIPPED)
    }

    /// What a skipped line said. Both an entry and a cause may hold brackets.
    pub fn skipped_command(&self) -> Option<Command> {
        let rest = self.text.strip_prefix(SKIPPED).filter(|_| self.command.is_none())?;
        rest.match_indices(" (").take(40).find_map(|(end, _)| Self::parse_any(&rest[..end]))
    }

    /// Reads one line for whichever interface has a use for it, with as many processes as there can be.
    pub fn parse_any(text: &str) -> Option<Command> {
        let context = |interface| Context { processes: MAX_PROCESSES, interface, name: "", stack: None };
        interface::ALL.iter().find_map(|&interface| parser::parse(text, Some(context(interface))).ok()?)
    }

    /// Why a line that could be read may not say what its writer saw.
    pub fn doubt(&self) -> Option<String> {
        false_line_end(&self.text)
    }

    /// Reads one line for a scene that is already set up.
    pub fn parse(text: &str, setup: &Setup) -> Result<Self, String> {
        if text.contains(LINE_ENDS) {
            return Err("it must fit on one line".into());
        }
        Ok(Self { text: text.into(), command: parser::parse(text, Some(Context::of(setup)))? })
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
        Self { lines: setup_lines(&setup).into_iter().map(Line::from).collect(), setup }
    }

    /// A scene with only the first requests of its interface.
    pub fn opening(setup: Setup) -> Self {
        let mut scene = Self::new(setup);
        scene.add_first_requests();
        scene
    }

    /// The index of the line that holds this line of one of the scene's own listings.
    pub fn line_in_listing(&self, listing: usize, line: u32) -> Option<usize> {
        let is_start = |&index: &usize| self.lines[index].command == Some(Command::Setup(SetupLine::Listing));
        Some((0..self.lines.len()).filter(is_start).nth(listing)? + line as usize)
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.lines.iter().filter_map(|line| line.command.as_ref())
    }

    /// Its lines but for those that make a request which an earlier one has queued.
    pub fn lines_asking_anew(&self) -> impl Iterator<Item = &Line> {
        let mut queued = Vec::new();
        self.lines.iter().filter(move |line| match &line.command {
            Some(Command::Set(Setting::Later(p, request))) => {
                queued.push((*p, request));
                true
            }
            Some(Command::Act(Action::Request(p, request))) => {
                queued.iter().position(|it| *it == (*p, request)).map(|index| queued.remove(index)).is_none()
            }
            _ => true,
        })
    }

    /// Its requests without its other steps. One that is made after some other step is queued, so that it may
    /// come at any moment. Those after a recovery are left out, since they may only repeat what a crash has undone.
    pub fn requests(&self) -> Vec<Command> {
        let (mut requests, mut is_under_way) = (Vec::new(), false);
        for command in self.lines_asking_anew().filter_map(|line| line.command.as_ref()) {
            match (command, command.request()) {
                (Command::Act(Action::Recover(_)), _) => break,
                (Command::Act(_), Some((_, request))) if request.is_query() => {}
                (_, Some((p, it))) if is_under_way => requests.push(Command::Set(Setting::Later(p, it.clone()))),
                (_, Some(_)) => requests.push(command.clone()),
                (_, None) => is_under_way |= matches!(command, Command::Act(_) | Command::Advance(_)),
            }
        }
        requests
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

    fn add_first_requests(&mut self) {
        let (interface, processes) = (self.setup.interface(), self.setup.processes);
        let first = interface.first_requests(processes).into_iter().map(|(p, it)| Command::Act(Action::Request(p, it)));
        let later = interface.later_requests(processes).into_iter().map(|(p, it)| Command::Set(Setting::Later(p, it)));
        self.lines.extend(first.chain(later).map(Line::from));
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
        if is_only_a_listing(text) {
            return Ok(Self { scenes: vec![Self::around(text)?] });
        }
        let (mut scenes, mut draft, composed) = (Vec::new(), Draft::default(), &mut Composed::new());
        for (text, number) in lines(text).zip(1..) {
            let line = draft.read(text, number, composed)?;
            if matches!(line.command, Some(Command::Scene(_))) && draft.has_begun {
                scenes.push(std::mem::take(&mut draft).finish(composed)?);
                if scenes.len() == limits::SCENES {
                    return Err(Error::at(number, "the file passes the limit of 1,000 scenes"));
                }
            }
            draft.add(line, number, composed)?;
        }
        scenes.push(draft.finish(composed)?);
        Ok(Self { scenes })
    }

    /// How many lines the script has before the first of this text. A file that is only a listing gains one.
    pub(super) fn lines_before(text: &str) -> usize {
        is_only_a_listing(text).into()
    }

    /// The scene that a file which is only a listing opens as.
    fn around(listing: &str) -> Result<Scene, Error> {
        let (mut draft, composed) = (Draft::default(), &mut Composed::new());
        let text = lines(listing).map(|line| SetupLine::Text(line.into()));
        for (line, number) in [SetupLine::Listing].into_iter().chain(text).chain([SetupLine::EndListing]).zip(0..) {
            draft.add(Command::Setup(line).into(), number, composed)?;
        }
        let mut scene = draft.finish(composed)?;
        scene.add_first_requests();
        Ok(scene)
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        self.scenes.iter().for_each(|scene| scene.write_to(&mut text));
        text
    }
}

pub fn is_only_a_listing(text: &str) -> bool {
    is_listing(text) && end_of_listing(text).is_none()
}

/// The number of the first line that would close a `listing` block.
pub(super) fn end_of_listing(text: &str) -> Option<usize> {
    lines(text).position(|line| parser::in_listing(line) == SetupLine::EndListing).map(|index| index + 1)
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split(LINE_ENDS))
}
