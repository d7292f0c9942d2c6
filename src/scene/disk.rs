//! Memory and disk apart: the stored records, what a recovery makes of each, and the effects of a step
//! between which a crash can fall.

use super::algorithms::Label;
use super::text::Rich;
use super::{Frame, Palette};
use crate::protocol::{Announcement, Effect, ProcessId, Record, Round, STANDALONE};
use crate::sim::{Action, Step};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiskView {
    /// What the process holds in memory, in a line.
    pub memory: Rich,
    pub total: usize,
    /// The latest of the appended records, oldest first, and then of the variables.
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

/// A view of this many records is only a glimpse, and leaves out the epoch unless that has just changed.
pub const FEW: usize = 4;

/// Shows at most `most` appended records.
pub fn view(frame: &Frame, p: ProcessId, most: usize) -> DiskView {
    let (node, palette) = (&frame.world().host(p).node, frame.palette());
    let last = frame.chart.last_step_of(p, frame.number()).map(|step| &frame.run.steps()[step - 1]);
    let row = |number: Option<usize>, record: &Record| {
        let (kind, detail, restores) = describe(record, palette);
        let is_new = last.is_some_and(|step| {
            step.effects
                .iter()
                .rev()
                .take(400)
                .any(|effect| matches!(effect, Effect::Store(stored) if stored == record))
        });
        RecordRow { number, kind, detail, is_new, restores }
    };
    let (sequence, variables) = (&node.disk.sequence, &node.disk.variables);
    let mut rows: Vec<RecordRow> = (sequence.len().saturating_sub(most)..sequence.len())
        .map(|index| row(Some(index + 1), &sequence[index]))
        .collect();
    let is_of_an_instance = |record: &&Record| record.instance().is_some();
    rows.extend(
        variables
            .values()
            .take_while(|record| !is_of_an_instance(record))
            .map(|record| row(None, record))
            .filter(|row| row.is_new || most > FEW),
    );
    let latest: Vec<&Record> =
        variables.values().rev().take_while(is_of_an_instance).take(most.div_ceil(FEW)).collect();
    rows.extend(latest.into_iter().rev().map(|record| row(None, record)));
    DiskView {
        memory: memory(frame, p),
        total: sequence.len() + variables.size(),
        rows,
        is_recovery: last.is_some_and(|step| step.action == Action::Recover(p)),
    }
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
