//! Every message in flight as a list, for when the stage is too small, too full or out of a finger's reach.

use super::naming::Label;
use super::offer::Offer;
use super::text::{Rich, counted, plain};
use super::{Focus, Frame, naming};
use crate::sim::{Action, Envelope, Link, MessageId, Which};

/// The links share this many rows, and so do the dropped messages.
const MOST: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InFlight {
    pub title: String,
    /// Oldest first, and then the dropped messages that a stubborn link will send again.
    pub rows: Vec<Row>,
    /// Says how many messages have no row.
    pub aside: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub id: MessageId,
    pub link: Link,
    /// As its chip and a hint call it.
    pub name: String,
    /// Its link, its name, and all else that there is to say of it.
    pub words: Rich,
    pub offers: Vec<Offer>,
}

pub fn list(frame: &Frame, focus: Focus) -> InFlight {
    let total = frame.world().network.len();
    let mut rows = flying(frame, focus);
    let hidden = total - rows.len();
    rows.extend(dropped(frame));
    InFlight {
        title: format!("{} in flight, oldest first", counted(total, "message")),
        rows,
        aside: (hidden > 0).then(|| format!("Not listed: {}, younger or folded away.", counted(hidden, "message"))),
    }
}

fn flying(frame: &Frame, focus: Focus) -> Vec<Row> {
    let world = frame.world();
    let each = (MOST / world.network.busy_links().count().max(1)).max(1);
    let mut rows = Vec::new();
    for link in world.network.busy_links() {
        let state = match (world.is_cut(link), world.is_held(link)) {
            (true, _) => " (cut off)",
            (false, true) => " (slow)",
            (false, false) => "",
        };
        for (nth, (envelope, label)) in (1..=each).zip(naming::labels(world.network.on(link), frame.palette())) {
            let mut deliver = Offer::act("deliver", "Deliver", Action::Deliver(link, Which::Oldest(nth)));
            if world.is_cut(link) {
                deliver.commands.clear();
            }
            let offers = vec![deliver, Offer::act("drop", "Drop", Action::Drop(link, Which::Oldest(nth)))];
            rows.extend(focus.includes(&envelope.message, frame).then(|| row(envelope, label, state, offers)));
        }
    }
    rows.sort_unstable_by_key(|row| row.id);
    rows
}

fn dropped(frame: &Frame) -> Vec<Row> {
    let stubborn = &frame.world().stubborn;
    let shown: Vec<&Envelope> = stubborn.dropped().take(MOST).collect();
    let mut rows: Vec<Row> = Vec::new();
    for &&Envelope { link, .. } in &shown {
        if rows.iter().any(|row| row.link == link) {
            continue;
        }
        let count = shown.iter().filter(|envelope| envelope.link == link).count();
        let labels = naming::labels(stubborn.dropped().filter(|envelope| envelope.link == link), frame.palette());
        for (nth, (envelope, label)) in (1..=count).zip(labels) {
            let again = Offer::act("resend", "Send again", Action::Resend(link, Which::Oldest(nth)));
            rows.push(row(envelope, label, " (dropped)", vec![again]));
        }
    }
    rows.sort_unstable_by_key(|row| row.id);
    rows
}

fn row(envelope: &Envelope, Label { short, long, .. }: Label, state: &str, offers: Vec<Offer>) -> Row {
    let Envelope { id, link, step, .. } = *envelope;
    let what = if plain(&long) == short { long } else { format!("{short} · {}", long.trim_end_matches(',')) };
    let words = format!("{} → {}: {what}, sent at step {step}{state}", link.from, link.to);
    Row { id, link, name: short, words, offers }
}
