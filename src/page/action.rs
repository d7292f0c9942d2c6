//! Everything that the user, or the browser, can ask of the page. It is all plain data.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Timer;
use super::state::{Desk, Dialog, Start, Tab};
use crate::check::{Assumption, Property};
use crate::homework::marking::Document;
use crate::homework::{Partial, Sheet};
use crate::listing::signatures::Signature;
use crate::model::{ProcessId, Round, Value};
use crate::scenario::swap::Swap;
use crate::scenario::{Command, Cursor, Fault, Spot, Staging, Stride};
use crate::scene::export::Picture;
use crate::search::{Answer, Progress};
use crate::sim::{Algorithm, Setup};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Move(Move),
    Change(Change),
    Edit(Edit),
    Code(Code),
    Look(Look),
    Search(Search),
    Work(Work),
    Marking(Marking),
    Author(Author),
    Share(Share),
    /// A field now holds this.
    Type(Field, String),
    /// Enter was pressed in a field, or one that waits for Enter was left.
    Submit(Field),
    /// Closes whatever is topmost, or stops a long change.
    Escape,
    /// Tries again, after the library has failed to come.
    FetchLibrary,
    Report(Report),
}

/// What the browser has to say. None of it is the user's doing.
#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    Woken(Timer),
    /// The page is about to be closed or reloaded.
    Leaving,
    /// The address has been changed from outside, to this.
    Addressed(String),
    Catalogue(String),
    /// The library's file. Empty if it did not come.
    Library(String),
    Search(Reply),
    Job(Desk, JobReply),
    Copied,
    /// The clipboard would not take this text.
    NotCopied(String),
    NotStored,
    LeftFullScreen,
    Printed,
    /// Whether the user now asks their system for less motion.
    Stillness(bool),
    Failure(String),
}

/// What the worker says.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply<P = Progress, A = Answer> {
    Progress(P),
    Answer(A),
    Failure(String),
}

pub type JobReply = Reply<Partial, Vec<Sheet>>;

/// Going somewhere in the run on show.
#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    Back,
    Forward(Stride),
    /// In the scene on show.
    ToStep(usize),
    To(Cursor),
    /// To a step, with its causes picked out.
    Trace(usize),
    NextCaption,
    PreviousCaption,
    TogglePlay,
    Restart,
}

/// Changing which run is on show.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Act(Vec<Command>),
    /// After an earlier step.
    ActAt(usize, Vec<Command>),
    Algorithm(Algorithm),
    Setup(Setup),
    Swap(Swap),
    /// Another first vote at this process, or none.
    Vote(ProcessId, Option<Value>),
    /// Leaves this safeguard out, or puts it back.
    ToggleSafeguard(Rc<str>),
    Open {
        name: String,
        text: String,
    },
    /// A hand-in or its counterexample. Its terms are the student's, so it never counts as an assignment.
    Inspect(String),
    /// One of the site's own scenarios, by its path.
    Fetch(String),
    Link(String),
    Tour,
    Switch(usize, Option<Cursor>),
    RemoveBranch(usize),
    BringBackBranch,
}

/// Working on the run's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// What the editor holds, with so many bytes of the whole text before it and after it. Those two do not change
    /// as one types, so the keys that come before the next render are still put in the right place.
    Type {
        before: usize,
        after: usize,
        text: String,
    },
    /// Turns the editor to this line, and scrolls to it if it is faulty.
    Line(usize),
    Discard,
    BringBack,
    /// Goes on with one of the texts that were set aside.
    TakeUp(usize),
}

/// Working on a listing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Code {
    /// Opens the editor on this layer of the stack.
    Open(u8),
    /// The editor now holds this.
    Type(String),
    /// Puts the library's text back.
    Revert,
    Discard,
    BringBack,
    New(&'static Signature),
    /// Starts a listing in the place that the stack has for this interface.
    NewBeneath(&'static Signature),
}

/// Changing how it is shown.
#[derive(Clone, Debug, PartialEq)]
pub enum Look {
    Select(ProcessId),
    /// The next process, or the previous one.
    SelectNext(bool),
    /// Puts the selected process's actions away.
    HideActions,
    ToggleFollow,
    /// Shows every verdict with what it means, or only those with something to say.
    ToggleVerdicts,
    Tab(Tab),
    Dialog(Option<Dialog>),
    /// Which of the selected process's sends a crash is about to cut short.
    Send(usize),
    /// Whether this process still hears that send.
    ToggleHearer(ProcessId),
    Instance(Option<Round>),
    /// Shows the insides of this layer of the stack.
    Layer(u8),
    /// Folds this layer's messages away, or back.
    ToggleLayer(u8),
    /// Shows the messages of just these layers, which are a bit each.
    Messages(u32),
    /// Shows the layers of a process: in their tab, or while presenting in the stage's place.
    ToggleLayers,
    /// Puts the instances, each as one box, in the diagram's place.
    ToggleInstances,
    /// Gives the listing the most room, or takes that back.
    ToggleListing,
    Print,
    ToggleCauses,
    /// Lights the chain from the breach to the witnesses of this property, or stops.
    ToggleWhy(Property),
    Pan(i32),
    ToggleSwap,
    Present(bool),
    /// Presents, and asks for the full screen even if it is presenting already.
    FullScreen,
    Blank(bool),
    ToggleTheme,
    /// An index into the speeds.
    Speed(usize),
    Faster(bool),
    Compare(Option<Algorithm>),
    /// Changes a layer of the stack that is beside this one. Without one, that starts as a copy of this.
    CompareOver(Swap),
    Pick(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Search {
    /// With `None`, the goals of the challenge.
    Property(Option<Property>),
    From(Start),
    ToggleLift(Assumption),
    Start,
    Hint,
    Stop,
    /// Opens the counterexample at its first step.
    Watch,
}

/// The jobs that workers do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Work {
    Verify,
    Costs,
    Stop(Desk),
    /// The scenario in a cell of a sheet.
    Open(String),
}

/// Captions are named by their index in the scene on show.
#[derive(Clone, Debug, PartialEq)]
pub enum Author {
    Right(usize),
    ToggleSpot(Spot),
    /// The panels and the layer from this caption on.
    Stage(Staging),
    /// Adds the caption in the form, or saves the one that is being corrected.
    Save,
    Correct(usize),
    CancelCorrection,
    MoveUp(usize),
    MoveDown(usize),
    /// To the step on show.
    MoveHere(usize),
    Remove(usize),
    BringBack,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Share {
    Copy(Sharing),
    /// Whether a lesson's link opens at its first caption, and not at the place on show.
    FromTheTop(bool),
    Save,
    /// The editor's text, although it does not run.
    SaveDraft,
    Export(Picture),
    ExportPng(Picture),
    /// The layer that figures show, by its name. Blank for those on screen.
    Layer(String),
    ToggleMonochrome,
    ToggleQuestion,
}

/// Marking a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Marking {
    Open,
    /// As the assignment.
    TakeWhatIsOnShow,
    Assignment(Document),
    Add(Vec<Document>),
    RemoveFiles,
    /// The list of names and links now holds this.
    Type(String),
    /// Adds to that list.
    Paste(String),
    Start,
    Download,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    Link,
    Presenting,
    Frame,
}

/// Every one-line field of the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Field {
    /// What to broadcast.
    Entry,
    /// That of the process at this index.
    Proposal(usize),
    Title,
    Caption,
    Choice(usize),
    /// The budget for the kind of fault at this index.
    Allowed(usize),
    /// The address of the course's copy of the page.
    Site,
    /// Whose version of an assignment to make.
    Student,
    /// A link to open.
    Pasted,
    /// A figure's width, first step or last step.
    Figure(usize),
}

impl Field {
    /// Its `name` in the page.
    pub fn name(self) -> String {
        match self {
            Self::Entry => "entry".into(),
            Self::Proposal(index) => format!("proposal-{}", ProcessId::at(index)),
            Self::Title => "title".into(),
            Self::Caption => "caption".into(),
            Self::Choice(index) => format!("choice-{}", index + 1),
            Self::Allowed(index) => <Fault as strum::VariantArray>::VARIANTS[index].name().into(),
            Self::Site => "site".into(),
            Self::Student => "student".into(),
            Self::Pasted => "pasted".into(),
            Self::Figure(index) => ["figure-width", "figure-from", "figure-to"][index % 3].into(),
        }
    }

    /// Whether what is typed takes effect only on Enter, or on leaving the field.
    pub fn waits(self) -> bool {
        matches!(self, Self::Proposal(_) | Self::Title | Self::Student | Self::Pasted)
    }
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
wrap!(Move, Change, Edit, Code, Look, Search, Work, Author, Share, Marking, Report);

impl From<crate::sim::Action> for Action {
    fn from(action: crate::sim::Action) -> Self {
        Change::Act(vec![Command::Act(action)]).into()
    }
}

impl Action {
    /// Whether it changes nothing on the screen, which then need not be drawn again.
    pub fn only_stores(&self) -> bool {
        matches!(self, Self::Report(Report::Woken(Timer::Remember)))
    }
}
