//! What one line of a scenario can say.

use std::rc::Rc;

use strum::{IntoStaticStr, VariantArray};

use super::{Clause, Expectation, Fault};
use crate::check::{Assumption, Property};
use crate::interface::Request;
use crate::listing::library::Shelved;
use crate::model::ProcessId;
use crate::sim::{Action, Setting};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Scene(Rc<str>),
    Setup(SetupLine),
    /// Exactly one step.
    Act(Action),
    Set(Setting),
    /// As many steps as are due.
    Advance(Pace),
    Expect(Expectation),
    Note(Note),
    Challenge(Term),
}

impl Command {
    /// Whether it changes what happens, as opposed to setting up, explaining or checking.
    pub fn steers(&self) -> bool {
        matches!(self, Self::Act(_) | Self::Set(_) | Self::Advance(_))
    }

    /// The request that it makes or queues.
    pub fn request(&self) -> Option<(ProcessId, &Request)> {
        match self {
            Self::Act(Action::Request(p, request)) | Self::Set(Setting::Later(p, request)) => Some((*p, request)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SetupLine {
    Algorithm(&'static Shelved),
    Processes(u8),
    Consensus(&'static Shelved),
    /// The interface is named as the library spells it.
    Using(&'static str, &'static Shelved),
    Without(Rc<str>),
    /// The first line of a block, one line of its text, and its last.
    Listing,
    Text(Rc<str>),
    EndListing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Steps(u32),
    Waves(u32),
    Rounds(u32),
    /// Waves until nothing is due, or until this many steps have been taken.
    Run(Option<u32>),
    /// Waves until every live process has delivered this consensus instance.
    Finish(u32),
}

/// The lines that make a run a lesson.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Title(Rc<str>),
    Say(Rc<str>),
    Ask(Rc<str>),
    /// One of the choices for the question above.
    Choice {
        text: Rc<str>,
        right: bool,
    },
    /// What to highlight during the caption above.
    Show(Vec<Spot>),
    /// What is on screen from the caption above on. With none, the page chooses.
    Panels(Vec<Panel>),
    /// Whose messages are shown from the caption above on, as [`layers::named`](super::layers::named) reads it.
    Layer(Rc<str>),
    /// The answer to an exercise, that no run breaks its listing.
    Claim,
}

impl Note {
    /// Whether it is part of the caption above it.
    pub fn is_under_a_caption(&self) -> bool {
        matches!(self, Self::Choice { .. } | Self::Show(_) | Self::Panels(_) | Self::Layer(_))
    }
}

/// A part of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Process(ProcessId),
    Panel(Panel),
    Property(Property),
    Assumption(Assumption),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Panel {
    Stage,
    Diagram,
    Verdicts,
    Variables,
    Rules,
    Logs,
    Disk,
    Costs,
    /// The modules inside one process.
    Layers,
    /// Each consensus instance as one box.
    Instances,
}

/// The lines that make a run a challenge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    Goal(Expectation),
    Allow(Fault, u32),
    Lift(Assumption),
    Hints(bool),
    Exercise(Clause),
}
