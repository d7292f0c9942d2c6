//! Memory and disk apart: the stored records, what a recovery makes of each, and the effects of a step
//! between which a crash can fall.

use super::annotations::Kind;
use super::naming::Label;
use super::text::{Rich, counted, plain};
use super::wording::Reader;
use super::wording::outline::{bodies, statements};
use super::{Frame, Palette, logs};
use crate::interface::View;
use crate::listing::program::Does;
use crate::model::{Effect, Indication, ProcessId, Record, Value, Write};
use crate::sim::{Action, Step};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiskView {
    /// What the process holds in memory, in a line.
    pub memory: Rich,
    /// How many records the disk holds, as a heading.
    pub title: String,
    /// Says how many records come before the rows, if any do.
    pub earlier: Option<String>,
    /// The latest records, in the order in which they were stored. A variable stands where it was last written.
    pub rows: Vec<RecordRow>,
    /// Whether the process's last step was its recovery.
    pub is_recovery: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordRow {
    /// Its place on the disk, from 1.
    pub number: usize,
    pub kind: String,
    pub detail: Rich,
    /// Whether the process's last step wrote it, or another of the same move.
    pub is_new: bool,
    /// What a recovery does with it.
    pub restores: String,
}

/// A view of this many records is only a glimpse.
pub const FEW: usize = 5;
/// How many of a process's steps are looked through for what is new.
const MOST_STEPS: usize = 256;

/// Shows at most `most` records.
pub fn view(frame: &Frame, p: ProcessId, most: usize) -> DiskView {
    view_since(frame, p, most, frame.number())
}

/// The same, with all that was written after the step `since` marked as new.
pub fn view_since(frame: &Frame, p: ProcessId, most: usize, since: usize) -> DiskView {
    let disk = frame.viewer(p).reader.process.disk();
    let total = disk.len();
    let last = frame.chart.last_step_of(p, frame.number()).map(|step| &frame.run.steps()[step - 1]);
    let before = |&step: &usize| frame.chart.last_step_of(p, step - 1).filter(|&earlier| earlier > since);
    let own = std::iter::successors(frame.chart.last_step_of(p, frame.number()), before).take(MOST_STEPS);
    let written = own.flat_map(|step| frame.run.steps()[step - 1].effects.iter().rev());
    let mut written = written.filter_map(|effect| if let Effect::Store(record) = effect { Some(record) } else { None });
    let row = |(record, number)| {
        let (kind, detail, restores) = describe(record, frame.palette());
        RecordRow { number, kind, detail, is_new: written.any(|it| **it == *record), restores }
    };
    let mut rows: Vec<_> = disk.records().rev().map(AsRef::as_ref).zip((1..=total).rev()).take(most).map(row).collect();
    rows.reverse();
    let hidden = total - rows.len();
    DiskView {
        memory: memory(frame, p),
        title: match total {
            0 => "empty".into(),
            1 => "1 record".into(),
            _ => format!("{total} records, newest last"),
        },
        earlier: (hidden > 0).then(|| format!("{} not shown", counted(hidden, "earlier record"))),
        rows,
        is_recovery: last.is_some_and(|step| step.action == Action::Recover(p)),
    }
}

fn memory(frame: &Frame, p: ProcessId) -> Rich {
    match frame.setup().view() {
        _ if !frame.world().is_up(p) => "lost in the crash".into(),
        View::Decision | View::Operations | View::Membership => frame.viewer(p).status(),
        View::Log => {
            let unordered = logs::unordered(frame, p).map(|entries| format!(", {} unordered", entries.len()));
            format!("{} in the log{}", frame.now.judge.log(p).len(), unordered.unwrap_or_default())
        }
    }
}

/// The effects of a step in order, those that a crash prevented included.
pub fn effects(step: &Step, palette: &Palette) -> impl Iterator<Item = Rich> {
    step.effects.iter().chain(&step.undone).map(|effect| match effect {
        Effect::Send(to, message) => format!("send {} to {to}", Label::of(message, palette).long),
        Effect::Broadcast(message) => format!("send {} to all", Label::of(message, palette).long),
        Effect::Store(record) => {
            let (kind, detail, _) = describe(record, palette);
            format!("store {kind} {detail}")
        }
        Effect::Indicate(indication) => format!("announce {}", announced(indication, palette)),
        Effect::Answer(_) => "answer the read".into(),
    })
}

fn announced(Indication { module, event, values, .. }: &Indication, palette: &Palette) -> Rich {
    match (&**event, &values[..]) {
        ("Decide", [value]) => {
            format!("the decision {}{}", Reader::blank(palette).membership(module), palette.value(value))
        }
        ("Deliver", [Value::Number(position), entry]) => format!("{} at position {position}", palette.value(entry)),
        ("Deliver", [Value::Process(sender), entry]) => format!("{} from {sender}", palette.value(entry)),
        ("Deliver", [.., entry]) => palette.value(entry),
        _ => Reader::blank(palette).event(event, values),
    }
}

/// Its kind, what it holds, and what a recovery does with it.
pub(super) fn describe(record: &Record, palette: &Palette) -> (String, Rich, String) {
    let reader = Reader::blank(palette);
    let (listing, sheet) = (reader.wording.listing(record.module.layer), reader.wording.sheet(record.module.layer));
    let mut scope = reader.wording.empty_scope(&record.module);
    let (mut variables, mut names, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for (name, write) in &record.writes {
        let Some(variable) = listing.variable(name) else { continue };
        let (sign, value) = match write {
            Write::Whole(value) => ("", value.clone()),
            Write::Added(members) if members.len() == 1 => ("+ ", members[0].clone()),
            Write::Added(members) => ("+ ", Value::sequence(members.iter().cloned())),
        };
        values.push(format!("{sign}{}", palette.written(&value, !sheet.outline.counts[variable])));
        scope.variables[variable] = value;
        variables.push(variable);
        names.push(&**name);
    }
    let mut annotations = sheet.annotations.iter().filter(|it| it.kind == Kind::Record && it.stored == variables);
    let worded = annotations.find_map(|it| {
        let text = |index| reader.fill(it, index, &scope);
        Some((plain(&text(0)?), text(1)?, plain(&text(2)?)))
    });
    let (kind, detail, restores) = worded.unwrap_or_else(|| {
        let retrieves =
            |kind: &Does| matches!(kind, Does::Retrieve(read) if read.iter().any(|it| variables.contains(it)));
        let is_read = bodies(listing).flat_map(statements).any(|statement| retrieves(&statement.kind));
        (names.join(", "), values.join(", "), if is_read { "read back" } else { "never read back" }.into())
    });
    (kind, reader.membership(&record.module) + &detail, restores)
}
