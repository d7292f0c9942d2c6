//! What the reducer asks of the browser. Whatever has something to report does so by another action.

use super::state::{Desk, Saved};
use crate::homework::Job;
use crate::search::Request;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Sets a timer to so many milliseconds from now, or with `None` stops it.
    Wake(Timer, Option<u32>),
    /// Puts this in the tab's storage, and its fragment in the address.
    Store(Box<Saved>),
    /// The text to offer, should the page ever stop through a fault of its own.
    KeepForRescue(String),
    KeepTheme {
        dark: bool,
    },
    /// The address of the course's copy of the page.
    KeepSite(String),
    FullScreen(bool),
    Fetch(Asset),
    /// Ends any search that is running, and starts this one.
    Search(Option<Request>),
    /// The same for the job at one desk.
    Job(Desk, Option<Job>),
    Copy(String),
    Download {
        name: String,
        media_type: &'static str,
        text: String,
    },
    DownloadAsPng {
        name: String,
        svg: String,
    },
    /// Done after the next render.
    Attend(Attention),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Timer {
    /// Playing has waited long enough.
    Tick,
    /// A long change can be played out some more.
    Work,
    /// The user has paused in typing.
    Typing,
    /// The user has paused, so the address and the storage can be brought up to date.
    Remember,
    /// The toast has been read.
    Toast,
}

/// One of the site's own files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Asset {
    Catalogue,
    /// The listings that the page does not carry.
    Library,
    /// The script that helps with typing a listing.
    Editor,
    /// A lesson or a challenge, by its path.
    Scenario(String),
}

/// Where to take the user's eye and focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attention {
    Panel,
    /// The first of the lessons.
    Shelf,
    Dialog,
    /// The text to copy by hand.
    Copyable,
    CaptionField,
    Editor,
    /// The browser's dialog for printing.
    Printer,
    /// A run that has just opened, and its caption.
    Run,
    FaultyLine,
}
