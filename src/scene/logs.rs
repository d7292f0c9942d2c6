//! The logs side by side, grouped by consensus instance, with each entry on its way from unordered to
//! proposed, decided and logged.

use std::ops::{Range, RangeInclusive};

use super::palette::{as_entry, heart};
use super::{Frame, Hue};
use crate::check::Witness;
use crate::interface::Ordered;
use crate::model::{Address, Entry, List, ProcessId, Round, Value, ValueSet};

/// How many entries one cell shows.
const MOST_ENTRIES: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// Empty for a stack that has none. Each whole log is then its row's `earlier`.
    pub instances: RangeInclusive<Round>,
    pub rows: Vec<Row>,
    /// The position, from 1, at which two logs first differ, and the instance that this is in.
    pub fork: Option<(usize, Round)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub process: ProcessId,
    /// "down", "wiped", "forgot" or "lags".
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
    let family = frame.palette().wording().instances();
    let furthest = |p: ProcessId| {
        let made =
            frame.viewer(p).reader.process.latest_members(&Address::default(), family?.0).next().and_then(as_round);
        made.max(log_of(frame, p).last().map(|ordered| ordered.round))
    };
    let last = everyone.iter().filter_map(furthest).max().unwrap_or(0).max(family.is_some().into());
    let end = open.map_or(last, |open| open.saturating_add(width / 2).max(width).min(last));
    // It moves on by half its width at a time, so that most steps leave its columns alone.
    let stride = (width / 2).max(1);
    let instances = end.saturating_sub(width) / stride * stride + 1..=end;
    let fork = match fork(frame) {
        Some(Witness::Fork { position, second: (p, _), .. }) => Some((position, log_of(frame, p)[position - 1].round)),
        _ => None,
    };
    let row = |process: ProcessId| {
        let cells = Cells { frame, process, log: log_of(frame, process), fork: fork.map(|(position, _)| position) };
        let mut next = if family.is_some() { first_of(&cells.log, *instances.start()) } else { cells.log.len() };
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
    frame.setup().is_logged() && !frame.world().host(p).node.process.has_stored() && !frame.now.judge.log(p).is_empty()
}

/// The instance that a process was last in by this step.
pub(super) fn round_at(frame: &Frame, p: ProcessId, step: usize) -> Round {
    let bands = &frame.chart.lanes[p.index()].bands;
    bands[..bands.partition_point(|band| band.step <= step)].iter().rev().find_map(|band| band.round).unwrap_or(0)
}

pub(super) fn longest(frame: &Frame) -> usize {
    frame.setup().everyone().iter().map(|p| log_of(frame, p).len()).max().unwrap_or(0)
}

/// Where two of the logs on show first differ.
pub(super) fn fork(frame: &Frame) -> Option<Witness> {
    frame.now.judge.fork(frame.setup().everyone().iter().filter(|&p| !is_wiped(frame, p)).collect())
}

pub(super) fn note(frame: &Frame, p: ProcessId) -> Option<&'static str> {
    let length = log_of(frame, p).len();
    if !frame.world().is_up(p) {
        Some(if is_wiped(frame, p) { "wiped" } else { "down" })
    } else if length < frame.chart.logged_before_restart(p, frame.number()) {
        Some("forgot")
    } else {
        (length < longest(frame) && !frame.palette().wording().has_plain_logs()).then_some("lags")
    }
}

/// What the module on top has in a set called `unordered`.
pub(super) fn unordered(frame: &Frame, p: ProcessId) -> Option<ValueSet> {
    let variable = frame.stack().top().listing.variable("unordered")?;
    as_set(frame.viewer(p).scope(&Address::default())?.variables.get(variable)?)
}

/// A batch is usually a set, but a listing may well propose a list, or one entry.
fn as_set(batch: &Value) -> Option<ValueSet> {
    match batch {
        Value::Set(members) => Some(members.clone()),
        Value::Sequence(items) if as_entry(batch).is_none() => Some(items.iter().map(|it| (it.clone(), ())).collect()),
        _ => as_entry(batch).map(|_| [(batch.clone(), ())].into_iter().collect()),
    }
}

/// Up to a bound, so that a listing cannot make the table's columns overflow.
fn as_round(key: &Value) -> Option<Round> {
    if let Value::Number(number @ 0..1_000_000_000) = *key { Some(number as Round) } else { None }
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
        let (viewer, current) = (self.frame.viewer(self.process), self.frame.world().host(self.process).round);
        let Some(instance) = self.instance(round).filter(|_| round >= current) else { return Cell::bare(Stage::Empty) };
        match viewer.decision(&instance) {
            Some(batch) if self.is_kept(round, batch) => self.batch(Stage::Held, as_set(batch), None),
            Some(_) => Cell::bare(Stage::Discarded),
            None if round > current => Cell::bare(Stage::Early),
            None => self.proposal().map_or(Cell::bare(Stage::Joined), |it| self.batch(Stage::Proposed, Some(it), None)),
        }
    }

    /// The instance of this round, if the process has made it.
    fn instance(&self, round: Round) -> Option<Address> {
        let (_, layer) = self.frame.palette().wording().instances()?;
        let instance = Address { layer, keys: vec![Value::Number(round.into())] };
        self.frame.viewer(self.process).scope(&instance).map(|_| instance)
    }

    /// What it has proposed in its present round.
    fn proposal(&self) -> Option<ValueSet> {
        let instance = self.instance(self.frame.world().host(self.process).round)?;
        as_set(&self.frame.chart.proposals.of(self.frame, self.process, &instance)?)
    }

    /// Whether the module on top has a decision under its round in a table or a set, or in an event that it holds.
    fn is_kept(&self, round: Round, batch: &Value) -> bool {
        let (viewer, top, key) = (self.frame.viewer(self.process), Address::default(), Value::Number(round.into()));
        let has_it = |variable: &Value| match variable {
            Value::Table(table) => table.cells.contains(&key) && heart(table.get(&key)) == heart(batch),
            Value::Set(pairs) => pairs.contains(&Value::sequence([key.clone(), batch.clone()])),
            _ => false,
        };
        viewer.scope(&top).is_some_and(|scope| scope.variables.iter().any(has_it))
            || viewer.reader.process.held(&top).iter().any(|(event, _)| event.member.as_ref() == Some(&key))
    }

    fn logged(&self, indices: Range<usize>) -> Cell {
        let (log, more) = (&self.log, indices.len().saturating_sub(MOST_ENTRIES));
        let tiles = indices.take(MOST_ENTRIES).map(|index| self.tile(&log[index].entry, Some(index + 1)));
        Cell { instance: 0, stage: Stage::Logged, tiles: tiles.collect(), more }
    }

    fn unordered(&self) -> Cell {
        match unordered(self.frame, self.process) {
            Some(all) => self.batch(Stage::Unordered, Some(all), self.proposal()),
            None => Cell::bare(Stage::Empty),
        }
    }

    /// `except` is a subset of `batch`.
    fn batch(&self, stage: Stage, batch: Option<ValueSet>, except: Option<ValueSet>) -> Cell {
        let (batch, except) = (batch.unwrap_or_default(), except.unwrap_or_default());
        let total = batch.len().saturating_sub(except.len());
        let shown = batch.keys().filter(|member| !except.contains(member)).take(total.min(8));
        let tiles: Vec<Tile> = shown.filter_map(|member| Some(self.tile(as_entry(heart(member))?, None))).collect();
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
