//! Everything that the user, or the browser, can ask of the page.

use std::ops::Range;

use super::state::{Popover, Tab};
use crate::check::{Assumption, Property};
use crate::protocol::{ProcessId, Round, Setup};
use crate::scenario::{Command, Cursor, Fault, Spot, Stride};
use crate::scene::algorithms::Layer;
use crate::scene::export::Picture;
use crate::search::{Answer, Progress};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Move(Move),
    Change(Change),
    Look(Look),
    Search(Search),
    Author(Author),
    Errand(Errand),
    /// Playing has waited long enough.
    Tick,
    /// A long change can be played out some more.
    Work,
    Notify(String),
    Fail(String),
    /// Closes whatever is topmost, or stops a long change.
    Escape,
}

/// Going somewhere in the run on show.
#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    Back,
    Forward(Stride),
    To(Cursor),
    /// To a step, with its causes picked out.
    Trace(usize),
    NextCaption,
    PreviousCaption,
    TogglePlay,
    /// An index into the speeds.
    Speed(usize),
    Restart,
}

/// Changing which run is on show.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Act(Vec<Command>),
    /// After an earlier step.
    ActAt(usize, Vec<Command>),
    /// Broadcasts what has been typed at the selected process, or else a ready-made entry.
    Broadcast,
    Setup(Setup),
    /// As typed. Blank for none.
    Proposal(ProcessId, String),
    Open {
        name: String,
        text: String,
    },
    Link(String),
    Tour,
    Switch(usize, Option<Cursor>),
    Forget(usize),
    /// What the editor holds, in place of this stretch of the text.
    Type(Range<usize>, String),
    ApplyDraft,
    DiscardDraft,
}

/// Changing how it is shown.
#[derive(Clone, Debug, PartialEq)]
pub enum Look {
    Select(ProcessId),
    /// The next process, or the previous one.
    SelectNext(bool),
    ToggleFollow,
    Tab(Tab),
    Popover(Option<Popover>),
    /// Whether this process still hears the broadcast that a crash is about to cut short.
    ToggleHearer(ProcessId),
    Entry(String),
    Instance(Option<Round>),
    ToggleLayer(Layer),
    ToggleSection(usize),
    ToggleCauses,
    Pan(i32),
    ToggleSwap,
    Present(bool),
    ToggleTheme,
    Compare(Option<Setup>),
    Pick(usize),
    /// Turns the editor to this line, and scrolls to it if it is faulty.
    Line(usize),
    /// The list of lessons and challenges has arrived.
    Catalogue(String),
    /// A field that takes effect on Enter is being typed in: its name, and what it holds.
    Typing(String, String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Search {
    Property(Property),
    /// As typed.
    Allow(Fault, String),
    ToggleLift(Assumption),
    Start,
    Hint,
    Stop,
    Heard(Reply),
    /// Opens the counterexample at its first step.
    Watch,
}

/// What the worker says.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    Progress(Progress),
    Answer(Answer),
    Failure(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Author {
    Title(String),
    Text(String),
    Choice(usize, String),
    Right(usize),
    ToggleSpot(Spot),
    Add,
    Remove(usize),
}

/// Work for the browser, which answers with another action if it has anything to say.
#[derive(Clone, Debug, PartialEq)]
pub enum Errand {
    Copy(Sharing),
    SaveScenario,
    /// The editor's text, although it does not run.
    SaveDraft,
    Export(Picture),
    ExportPng(Picture),
    OpenFile(web_sys::File),
    /// One of the site's own scenarios, by its path.
    OpenAsset(String),
    FullScreen,
    /// Brings the address and the tab's storage up to date.
    Remember,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    Link,
    Presenting,
    Frame,
}

macro_rules! wrap {
    ($($kind:ident),*) => {
        $(impl From<$kind> for Action {
            fn from(inner: $kind) -> Self {
                Self::$kind(inner)
            }
        })*
    };
}
wrap!(Move, Change, Look, Search, Author, Errand);

impl From<crate::sim::Action> for Action {
    fn from(action: crate::sim::Action) -> Self {
        Change::Act(vec![Command::Act(action)]).into()
    }
}
