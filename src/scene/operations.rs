//! The reads and writes of a register, each from its call to its end, and one order that makes them atomic.

use super::text::{Rich, clipped, plain};
use super::{Frame, Palette};
use crate::interface::OperationId;
use crate::model::{MAX_PROCESSES, ProcessId, Value};
use crate::sim::{Observation, Step};

/// So many operations before a range of steps are ordered along with those in it, since they may bind them.
const MOST_EARLIER: usize = 48;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    pub id: OperationId,
    pub is_write: bool,
    /// What it writes, or has read.
    pub value: Value,
    pub called: usize,
    /// The step in which it returned, or was cut off.
    pub ended: Option<usize>,
    pub has_returned: bool,
    /// Of a read that has returned, how many did so before it.
    reads_before: usize,
}

impl Operation {
    /// As it stood at this step.
    fn at(&self, step: usize) -> Self {
        if self.ended <= Some(step) {
            return self.clone();
        }
        let value = if self.is_write { self.value.clone() } else { Value::Nil };
        Self { value, ended: None, has_returned: false, ..*self }
    }

    /// "write(5)", "read → 5", or "read" until that has returned.
    pub fn name(&self, palette: &Palette) -> Rich {
        match (self.is_write, self.has_returned) {
            (true, _) => call(Some(&self.value), palette),
            (false, true) => format!("read {}", result(&self.value, palette)),
            (false, false) => call(None, palette),
        }
    }
}

pub(super) fn call(written: Option<&Value>, palette: &Palette) -> String {
    written.map_or("read".into(), |value| format!("write({})", brief(value, palette)))
}

pub(super) fn result(read: &Value, palette: &Palette) -> String {
    format!("→ {}", brief(read, palette))
}

pub(super) fn brief(value: &Value, palette: &Palette) -> String {
    clipped(&plain(&palette.value(value)), 8)
}

/// All of a run's, noted as it grows.
#[derive(Clone, Debug, Default)]
pub(super) struct Operations {
    /// In the order of their calls.
    all: Vec<Operation>,
    /// By process, the places of its own.
    own: [Vec<usize>; MAX_PROCESSES as usize],
    reads: usize,
}

impl Operations {
    pub fn note(&mut self, p: ProcessId, step: &Step, number: usize) {
        for observation in &step.observations {
            let own = &mut self.own[p.index()];
            let open = own.last().map(|&place| &mut self.all[place]).filter(|it| it.ended.is_none());
            match (observation, open) {
                (Observation::Called(written), _) => {
                    let (id, value) = ((p, own.len() as u32), written.clone().unwrap_or_default());
                    own.push(self.all.len());
                    let (is_write, called) = (written.is_some(), number);
                    let (ended, has_returned, reads_before) = (None, false, 0);
                    self.all.push(Operation { id, is_write, value, called, ended, has_returned, reads_before });
                }
                (Observation::Returned(read), Some(open)) => {
                    (open.ended, open.has_returned) = (Some(number), open.is_write == read.is_none());
                    if let Some(value) = read.as_ref().filter(|_| open.has_returned) {
                        (open.value, open.reads_before) = (value.clone(), self.reads);
                        self.reads += 1;
                    }
                }
                (Observation::Crashed, Some(open)) => open.ended = Some(number),
                _ => {}
            }
        }
    }

    /// A process's operations by this step, the latest first.
    pub fn of(&self, p: ProcessId, until: usize) -> impl Iterator<Item = Operation> {
        self.places(p, until).iter().rev().map(move |&place| self.all[place].at(until))
    }

    fn places(&self, p: ProcessId, until: usize) -> &[usize] {
        let own = &self.own[p.index()];
        &own[..own.partition_point(|&place| self.all[place].called <= until)]
    }

    fn place(&self, (p, earlier): OperationId) -> Option<usize> {
        self.own[p.index()].get(earlier as usize).copied()
    }
}

/// Some operations as they stand at a frame.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    /// In the order of their calls.
    pub operations: Vec<Operation>,
    /// While the history is atomic: the places of those that have taken effect, in an order in which they may have.
    pub order: Option<Vec<usize>>,
}

/// Those that reach into the steps after `before` and up to `last`, a few earlier ones, and the writes that they read.
pub fn excerpt(frame: &Frame, before: usize, last: usize) -> Excerpt {
    let (run, now, sources) = (&frame.chart.operations, frame.number(), frame.now.judge.sources());
    let called_by = |step: usize| run.all.partition_point(|it| it.called <= step.min(now));
    let mut places: Vec<usize> = (called_by(before).saturating_sub(MOST_EARLIER)..called_by(last)).collect();
    let include = |places: &mut Vec<usize>, place: usize| {
        if let Err(index) = places.binary_search(&place) {
            places.insert(index, place);
        }
    };
    for p in frame.setup().everyone().iter() {
        run.places(p, before.min(now)).last().into_iter().for_each(|&place| include(&mut places, place));
    }
    let source = |read: &Operation| {
        let has_read = !read.is_write && read.has_returned && read.ended <= Some(now);
        run.place(sources.filter(|_| has_read)?.get(read.reads_before)?.1?)
    };
    for place in places.clone() {
        source(&run.all[place]).into_iter().for_each(|write| include(&mut places, write));
    }
    let operations: Vec<Operation> = places.iter().map(|&place| run.all[place].at(now)).collect();
    let write_of = |index: usize| match &operations[index] {
        it if it.is_write => Some(index),
        it => places.binary_search(&source(it)?).ok(),
    };
    let order = sources.map(|_| linearise(&operations, &write_of));
    Excerpt { operations, order }
}

/// A write and its reads stay together. One such group must come before another if its first return is before the other's
/// last call. In an atomic history that never holds both ways, so the sums of these two steps put the groups in order.
fn linearise(operations: &[Operation], write_of: &dyn Fn(usize) -> Option<usize>) -> Vec<usize> {
    let mut groups: Vec<(Option<usize>, usize)> = vec![(None, 0); operations.len()];
    for (index, operation) in operations.iter().enumerate() {
        if let Some((first_return, last_call)) = write_of(index).map(|write| &mut groups[write]) {
            *first_return =
                first_return.iter().copied().chain(operation.ended.filter(|_| operation.has_returned)).min();
            *last_call = operation.called;
        }
    }
    // A write that has not returned counts only once it has been read. Reads of the first ⊥ come before all else.
    let key = |index: usize| match write_of(index) {
        _ if !operations[index].is_write && !operations[index].has_returned => None,
        Some(write) => Some((groups[write].0? + groups[write].1, write, index != write)),
        None => Some((0, 0, false)),
    };
    let (mut keys, mut order) = (Vec::new(), Vec::new());
    for (index, key) in (0..operations.len()).filter_map(|index| Some((index, key(index)?))) {
        let place = keys.partition_point(|&other| other <= key);
        keys.insert(place, key);
        order.insert(place, index);
    }
    order
}
