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
    /// "down" or "lags".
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
    let (world, judge) = (frame.world(), &frame.now.judge);
    let everyone = world.setup.everyone();
    let furthest = |p: ProcessId| {
        let made = world.host(p).node.process.consensus.by_round.last().map_or(1, |(&round, _)| round);
        made.max(judge.log(p).last().map_or(1, |ordered| ordered.round))
    };
    let last = everyone.iter().map(furthest).max().unwrap_or(1);
    let end = open.map_or(last, |open| (open + width / 2).max(width).min(last));
    let instances = end.saturating_sub(width) / STRIDE * STRIDE + 1..=end;
    let fork = match judge.fork(everyone) {
        Some(Witness::Fork { position, second: (p, _), .. }) => Some((position, judge.log(p)[position - 1].round)),
        _ => None,
    };
    let longest = everyone.iter().map(|p| judge.log(p).len()).max().unwrap_or(0);
    let row = |process: ProcessId| {
        let cells = Cells { frame, process, fork: fork.map(|(position, _)| position) };
        let note =
            if world.is_up(process) { (judge.log(process).len() < longest).then_some("lags") } else { Some("down") };
        let mut next = first_of(judge.log(process), *instances.start());
        Row {
            process,
            note,
            earlier: cells.logged(0..next),
            cells: instances.clone().map(|round| Cell { instance: round, ..cells.of(round, &mut next) }).collect(),
            unordered: cells.unordered(),
        }
    };
    Table { rows: everyone.iter().map(row).collect(), instances, fork }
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
    fork: Option<usize>,
}

impl Cells<'_> {
    /// `next` is the index in the log at which this instance's entries would start. It is moved past them.
    fn of(&self, round: Round, next: &mut usize) -> Cell {
        let log = self.frame.now.judge.log(self.process);
        let start = std::mem::replace(next, first_of(log, round + 1));
        if start < *next {
            return self.logged(start..*next);
        }
        let viewer @ Viewer { process, .. } = self.frame.viewer(self.process);
        let exists = process.consensus.by_round.contains_key(&round);
        match &process.ordering {
            Some((_, order)) if exists && round >= order.round => {
                let has_decided = viewer.instance(round).is_some_and(|instance| instance.waiting(viewer).is_none());
                match (order.decisions.get(&round), order.proposals.get(&round)) {
                    (Some(batch), _) => self.batch(Stage::Held, batch, None),
                    (None, _) if has_decided => Cell::bare(Stage::Discarded),
                    (None, Some(batch)) => self.batch(Stage::Proposed, batch, None),
                    (None, None) => Cell::bare(if round > order.round { Stage::Early } else { Stage::Joined }),
                }
            }
            Some(_) | None => Cell::bare(Stage::Empty),
        }
    }

    fn logged(&self, indices: Range<usize>) -> Cell {
        let (log, more) = (self.frame.now.judge.log(self.process), indices.len().saturating_sub(MOST_ENTRIES));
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
