//! The logs side by side, grouped by consensus instance, with each entry on its way from unordered to
//! proposed, decided and logged.

use std::ops::{Range, RangeInclusive};

use super::algorithms::Viewer;
use super::{Frame, Hue};
use crate::check::Witness;
use crate::protocol::{Batch, Entry, List, Ordered, ProcessId, Round};

/// How many entries one cell shows.
const MOST_ENTRIES: usize = 1_000;
/// The table moves on by this many instances at a time, so that most steps leave its columns alone.
const STRIDE: Round = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub instances: RangeInclusive<Round>,

    pub rows: Vec<Row>,
    /// The position, from 1, at which two logs first differ, and the instance that this is in.
    pub fork: Option<(usize, Round)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub process: ProcessId,
    /// "down", "wiped" or "lags".
    pub note: Option<&'static str>,
    /// Its entries from before the first instance of the table.
    pub earlier: Cell,
    pub cells: Vec<Cell>,
    /// What it knows of and has not proposed.
    pub unordered: Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Empty,
    Unordered,
    /// The instance was made for a faster peer, before this process reached it.
    Early,
    /// The instance is running, and this process has proposed nothing in it.
    Joined,
    Proposed,
    /// Decided, and kept until the instances before it are.
    Held,
    /// Decided too early, and thrown away because that safeguard is left out.
    Discarded,
    Logged,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    /// 0 for a cell that is not of one instance.
    pub instance: Round,
    pub stage: Stage,
    pub tiles: Vec<Tile>,
    /// How many entries are not shown.
    pub more: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tile {
    pub entry: Entry,
    pub hue: Hue,
    /// Counted from 1, once it is logged.
    pub position: Option<usize>,
    pub forks: bool,
}

/// About `width` instances: the latest, or those around the one that is `open`.
pub fn table(frame: &Frame, open: Option<Round>, width: Round) -> Table {
    let world = frame.world();
    let everyone = world.setup.everyone();
    let furthest = |p: ProcessId| {
        let made = world.host(p).node.process.consensus.by_round.last().map_or(1, |(&round, _)| round);
        made.max(log_of(frame, p).last().map_or(1, |ordered| ordered.round))
    };
    let last = everyone.iter().map(furthest).max().unwrap_or(1);
    let end = open.map_or(last, |open| (open + width / 2).max(width).min(last));
    let instances = end.saturating_sub(width) / STRIDE * STRIDE + 1..=end;
    let fork = match fork(frame) {
        Some(Witness::Fork { position, second: (p, _), .. }) => Some((position, log_of(frame, p)[position - 1].round)),
        _ => None,
    };
    let row = |process: ProcessId| {
        let cells = Cells { frame, process, log: log_of(frame, process), fork: fork.map(|(position, _)| position) };
        let mut next = first_of(&cells.log, *instances.start());
        Row {
            process,
            note: note(frame, process),
            earlier: cells.logged(0..next),
            cells: instances.clone().map(|round| Cell { instance: round, ..cells.of(round, &mut next) }).collect(),
            unordered: cells.unordered(),
        }
    };
    Table { rows: everyone.iter().map(row).collect(), instances, fork }
}

/// A crashed process shows what it had, unless that has since been wiped off its disk.
pub(super) fn log_of(frame: &Frame, p: ProcessId) -> List<Ordered> {
    if is_wiped(frame, p) { List::new() } else { frame.now.judge.log(p).clone() }
}

fn is_wiped(frame: &Frame, p: ProcessId) -> bool {
    // A logged algorithm has delivered only what it has stored.
    frame.setup().algorithm.is_logged()
        && frame.world().host(p).node.disk.is_empty()
        && !frame.now.judge.log(p).is_empty()
}

pub(super) fn longest(frame: &Frame) -> usize {
    frame.setup().everyone().iter().map(|p| log_of(frame, p).len()).max().unwrap_or(0)
}

/// Where two of the logs on show first differ.
pub(super) fn fork(frame: &Frame) -> Option<Witness> {
    frame.now.judge.fork(frame.setup().everyone().iter().filter(|&p| !is_wiped(frame, p)).collect())
}

pub(super) fn note(frame: &Frame, p: ProcessId) -> Option<&'static str> {
    if frame.world().is_up(p) {
        (log_of(frame, p).len() < longest(frame)).then_some("lags")
    } else {
        Some(if is_wiped(frame, p) { "wiped" } else { "down" })
    }
}

/// The index of the first entry that this instance, or a later one, ordered.
fn first_of(log: &List<Ordered>, round: Round) -> usize {
    let (mut low, mut high) = (0, log.len());
    while low < high {
        let middle = low.midpoint(high);
        if log[middle].round < round { low = middle + 1 } else { high = middle }
    }
    low
}

struct Cells<'a> {
    frame: &'a Frame<'a>,
    process: ProcessId,
    log: List<Ordered>,
    fork: Option<usize>,
}

impl Cells<'_> {
    /// `next` is the index in the log at which this instance's entries would start. It is moved past them.
    fn of(&self, round: Round, next: &mut usize) -> Cell {
        let log = &self.log;
        let start = std::mem::replace(next, first_of(log, round + 1));
        if start < *next {
            return self.logged(start..*next);
        }
        let viewer @ Viewer { process, .. } = self.frame.viewer(self.process);
        let exists = process.consensus.by_round.contains_key(&round);
        match &process.ordering {
            Some((_, order)) if exists && round >= order.round => {
                match (order.decisions.get(&round), order.proposals.get(&round)) {
                    (Some(batch), _) => self.batch(Stage::Held, batch, None),
                    (None, _) if viewer.has_decided(round) => Cell::bare(Stage::Discarded),
                    (None, Some(batch)) => self.batch(Stage::Proposed, batch, None),
                    (None, None) => Cell::bare(if round > order.round { Stage::Early } else { Stage::Joined }),
                }
            }
            Some(_) | None => Cell::bare(Stage::Empty),
        }
    }

    fn logged(&self, indices: Range<usize>) -> Cell {
        let (log, more) = (&self.log, indices.len().saturating_sub(MOST_ENTRIES));
        let tiles = indices.take(MOST_ENTRIES).map(|index| self.tile(&log[index].entry, Some(index + 1)));
        Cell { instance: 0, stage: Stage::Logged, tiles: tiles.collect(), more }
    }

    fn unordered(&self) -> Cell {
        let Some((_, order)) = &self.frame.viewer(self.process).process.ordering else {
            return Cell::bare(Stage::Empty);
        };
        self.batch(Stage::Unordered, &order.unordered, order.proposals.get(&order.round))
    }

    /// `except` is a subset of `batch`.
    fn batch(&self, stage: Stage, batch: &Batch, except: Option<&Batch>) -> Cell {
        let total = batch.size().saturating_sub(except.map_or(0, Batch::size));
        let shown = batch.iter().filter(|entry| except.is_none_or(|except| !except.contains(entry))).take(total.min(8));
        let tiles: Vec<Tile> = shown.map(|entry| self.tile(entry, None)).collect();
        Cell { instance: 0, stage, more: total - tiles.len(), tiles }
    }

    fn tile(&self, entry: &Entry, position: Option<usize>) -> Tile {
        Tile {
            entry: entry.clone(),
            hue: self.frame.palette().of_entry(entry),
            position,
            forks: position.is_some() && position == self.fork,
        }
    }
}

impl Cell {
    fn bare(stage: Stage) -> Self {
        Self { instance: 0, stage, tiles: Vec::new(), more: 0 }
    }
}
