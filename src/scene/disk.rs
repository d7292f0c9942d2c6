//! Memory and disk apart: the stored records, what a recovery makes of each, and the effects of a step
//! between which a crash can fall.

use super::algorithms::Label;
use super::text::{Rich, counted};
use super::{Frame, Palette};
use crate::protocol::{Announcement, Effect, ProcessId, Record, Round, STANDALONE};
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
    /// Its place in the sequence, from 1. A variable has none.
    pub number: Option<usize>,
    pub kind: &'static str,
    pub detail: Rich,
    /// Whether the process's last step wrote it.
    pub is_new: bool,
    /// What a recovery does with it.
    pub restores: &'static str,
}

/// A view of this many records is only a glimpse.
pub const FEW: usize = 5;

/// Shows at most `most` records.
pub fn view(frame: &Frame, p: ProcessId, most: usize) -> DiskView {
    let disk = &frame.world().host(p).node.disk;
    let total = disk.sequence.len() + disk.variables.size();
    let last = frame.chart.last_step_of(p, frame.number());
    let (mut rows, mut slots) = (Vec::new(), Vec::new());
    // The disk keeps no order between its variables and its sequence, but the steps that wrote them do.
    let mut writes = writes(frame, p);
    while rows.len() < most.min(total)
        && let Some((step, record)) = writes.next()
    {
        let number = match record.slot() {
            Some(slot) if slots.contains(&slot) => continue,
            Some(slot) => {
                slots.push(slot);
                None
            }
            None => Some(disk.sequence.len() - (rows.len() - slots.len())),
        };
        let (kind, detail, restores) = describe(record, frame.palette());
        rows.push(RecordRow { number, kind, detail, is_new: Some(step) == last, restores });
    }
    rows.reverse();
    let hidden = total - rows.len();
    DiskView {
        memory: memory(frame, p),
        title: if total == 0 { "empty".into() } else { format!("{}, newest last", counted(total, "record")) },
        earlier: (hidden > 0).then(|| format!("{} not shown", counted(hidden, "earlier record"))),
        rows,
        is_recovery: last.is_some_and(|step| frame.run.steps()[step - 1].action == Action::Recover(p)),
    }
}

/// All that `p` has ever stored, newest first, each with its step.
fn writes<'a>(frame: &'a Frame, p: ProcessId) -> impl Iterator<Item = (usize, &'a Record)> {
    let latest = frame.chart.last_step_of(p, frame.number());
    std::iter::successors(latest, move |step| frame.chart.last_step_of(p, step - 1)).flat_map(|step| {
        let effects = frame.run.steps()[step - 1].effects.iter().rev();
        effects.filter_map(move |effect| if let Effect::Store(record) = effect { Some((step, record)) } else { None })
    })
}

fn memory(frame: &Frame, p: ProcessId) -> Rich {
    let viewer = frame.viewer(p);
    match (&viewer.process.ordering, viewer.instance(STANDALONE)) {
        _ if !frame.world().is_up(p) => "lost in the crash".into(),
        (Some((_, order)), _) => format!("{} in the log, {} unordered", order.delivered.len(), order.unordered.size()),
        (None, instance) => instance.map_or(String::new(), |instance| instance.status(viewer)),
    }
}

/// The outward effects of a step in order, those that a crash prevented included.
pub fn effects(step: &Step, palette: &Palette) -> impl Iterator<Item = Rich> {
    step.effects.iter().chain(&step.undone).filter_map(|effect| {
        Some(match effect {
            Effect::Fired(..) => return None,
            Effect::Send(to, message) => format!("send {} to {to}", Label::of(message, palette).long),
            Effect::Broadcast(message) => format!("send {} to all", Label::of(message, palette).long),
            Effect::Store(record) => {
                let (kind, detail, _) = describe(record, palette);
                format!("store {kind} {detail}")
            }
            Effect::Announce(Announcement::Decide { instance, value }) => {
                format!("announce the decision {}{}", of_instance(*instance), palette.value(value))
            }
            Effect::Announce(Announcement::Deliver { position, ordered }) => {
                format!("announce {} at position {position}", palette.entry(&ordered.entry))
            }
            Effect::Announce(Announcement::Log(_)) => "answer the read".into(),
        })
    })
}

fn describe(record: &Record, palette: &Palette) -> (&'static str, Rich, &'static str) {
    let entry = |entry| format!("{} from {}", palette.entry(entry), entry.from);
    match record {
        Record::Pending(pending) => ("PENDING", entry(pending), "relayed again"),
        Record::Delivered(delivered) => ("DELIVERED", entry(delivered), "to order, unless logged"),
        Record::Announced(ts) => ("TS", format!("offered epoch {ts}"), "never offered again"),
        Record::Started(epoch) => ("EPOCH", format!("{}, led by {}", epoch.ts, epoch.leader), "followed, never led"),
        Record::Accepted { instance, valts, val } => (
            "ACCEPTED",
            format!("{}{} in epoch {valts}", of_instance(*instance), palette.value(val)),
            "reported to leaders",
        ),
        Record::Proposed { instance, value } => {
            ("PROPOSED", format!("{}{}", of_instance(*instance), palette.value(value)), "still its proposal")
        }
        Record::Decision { instance, value } => {
            ("DECISION", format!("{}{}", of_instance(*instance), palette.value(value)), "announced and sent again")
        }
        Record::Ordered(ordered) => {
            ("ORDERED", format!("{}{}", of_instance(ordered.round), entry(&ordered.entry)), "back in the log")
        }
    }
}

fn of_instance(instance: Round) -> String {
    if instance == STANDALONE { String::new() } else { format!("#{instance} ") }
}
