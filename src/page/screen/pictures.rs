//! The pictures that have a view of their own, each with just what that view needs.

use super::Page;
use super::part::Part;
use crate::model::{ProcessId, Round};
use crate::scenario::Panel;
use crate::scene;
use crate::scene::disk::DiskView;
use crate::scene::drawing::Drawing;
use crate::scene::logs::Table;

/// How many instances have a column of their own. Earlier ones share one, until one of them is opened.
const LOG_COLUMNS: Round = 16;
/// The same where nobody can scroll.
const PRESENTED_COLUMNS: Round = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct LogsProps {
    pub class: String,
    pub table: Table,
    /// Takes the table's place on the screen, where no instances order the logs.
    pub picture: Option<Drawing>,
    pub open: Option<Round>,
    pub is_ours: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiskProps {
    pub class: String,
    pub process: ProcessId,
    pub disk: DiskView,
}

/// The stretch of the text that is being edited.
#[derive(Clone, Debug, PartialEq)]
pub struct SheetProps {
    pub text: String,
    /// How many bytes of the whole text lie before it, and how many after.
    pub around: (usize, usize),
    pub lines: std::ops::Range<usize>,
    /// The lines to highlight, each with whether it is faulty.
    pub marks: Vec<(usize, bool)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ListingProps {
    pub class: String,
    pub lines: Vec<scene::listing::Line>,
    /// The index of the line that matters most. It is brought into view whenever `occasion` changes.
    pub aim: Option<usize>,
    pub occasion: Option<String>,
    /// The lit lines ran before the step on show, which another process took.
    pub are_marks_old: bool,
}

/// A listing that is being edited.
#[derive(Clone, Debug, PartialEq)]
pub struct CodeProps {
    pub text: String,
    pub lines: Vec<CodeLine>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CodeLine {
    /// Each with its class.
    pub pieces: Vec<(&'static str, String)>,
    pub is_changed: bool,
    /// The lines of the library's text that it replaces, or that stood before it.
    pub was: String,
    pub is_faulty: bool,
    pub is_locked: bool,
}

pub(super) fn logs(page: &Page) -> Part {
    let open = page.state.view.focus.instance.filter(|_| page.is_ours);
    let columns = if page.is_presenting() { PRESENTED_COLUMNS } else { LOG_COLUMNS };
    let (class, table) = (page.panel_class("logs", Panel::Logs), scene::logs::table(&page.frame, open, columns));
    let picture = table.instances.is_empty().then(|| scene::deliveries::picture(&page.frame));
    Part::Logs(LogsProps { class, table, picture, open, is_ours: page.is_ours }.into())
}

/// Shows at most `most` records.
pub(super) fn disk(page: &Page, most: usize) -> Part {
    let process = page.state.watched(&page.frame);
    let disk = scene::disk::view_since(&page.frame, process, most, super::layers::start_of_the_move(page));
    let class = page.panel_class("disk", Panel::Disk);
    Part::Disk(DiskProps { class, process, disk }.into())
}
