//! The entries that a process has received and not yet delivered, where no instances order them.

use super::Frame;
use crate::model::{Address, Entry, Part, ProcessId, Value, ValueSet};
use crate::sim::{Action, Observation, Step};

/// So many are named, and so many parts of a process's state are searched for each.
const MOST: usize = 4;
const MOST_SEARCHED: usize = 400;

/// One process's, noted as the run grows.
#[derive(Clone, Debug, Default)]
pub(super) struct Undelivered {
    delivered: ValueSet,
    /// From each step on in which they changed.
    since: Vec<(usize, ValueSet)>,
}

impl Undelivered {
    pub fn note(&mut self, step: &Step, number: usize) {
        let key = |entry: &Entry| Value::Entry(entry.clone().into());
        let before = self.at(number);
        let mut waiting = before.clone();
        let arrival = step.message.as_ref().filter(|_| matches!(step.action, Action::Deliver(..)));
        let mut come = arrival.and_then(|envelope| carried(&envelope.message.body)).cloned();
        for observation in &step.observations {
            match observation {
                Observation::Broadcast(entry) => come = Some(key(entry)),
                Observation::Logged(ordered) => self.delivered.insert(key(&ordered.entry), ()),
                Observation::Relogged(log) | Observation::Restarted { log, .. } => {
                    self.delivered = log.iter().map(|ordered| (key(&ordered.entry), ())).collect();
                    waiting =
                        waiting.keys().filter(|it| !self.delivered.contains(it)).map(|it| (it.clone(), ())).collect();
                }
                Observation::Crashed => (waiting, come) = (ValueSet::default(), None),
                _ => {}
            }
        }
        step.logged().for_each(|ordered| waiting.remove(&key(&ordered.entry)));
        if let Some(entry) = come.filter(|it| !self.delivered.contains(it) && !waiting.contains(it)) {
            waiting.insert(entry, ());
        }
        if !waiting.is_copy_of(&before) && waiting.len() + before.len() > 0 {
            self.since.push((number, waiting));
        }
    }

    fn at(&self, step: usize) -> ValueSet {
        let past = &self.since[..self.since.partition_point(|(since, _)| *since <= step)];
        past.last().map(|(_, waiting)| waiting.clone()).unwrap_or_default()
    }
}

/// The last entry in a message, however it is wrapped.
fn carried(body: &Value) -> Option<&Value> {
    match body {
        Value::Entry(_) => Some(body),
        Value::Sequence(parts) => parts.iter().rev().take(6).find_map(carried),
        _ => None,
    }
}

/// The first few that the module on top still has. What a listing has thrown away is not held.
pub fn held(frame: &Frame, p: ProcessId) -> Vec<Entry> {
    let waiting = frame.chart.lanes[p.index()].undelivered.at(frame.number());
    if waiting.is_empty() {
        return Vec::new();
    }
    let (viewer, top) = (frame.viewer(p), Address::default());
    let mut state = viewer.scope(&top).map_or(Vec::new(), |scope| scope.variables);
    state.extend(viewer.reader.process.held(&top).into_iter().flat_map(|(event, _)| event.values));
    let is_kept = |entry: &&Value| state.iter().any(|value| has(value, entry));
    let entry = |value: &Value| if let Value::Entry(entry) = value { Some(Entry::clone(entry)) } else { None };
    waiting.keys().take(2 * MOST).filter(is_kept).filter_map(entry).take(MOST).collect()
}

/// A value that is too large to search is taken to have it.
pub(super) fn has(value: &Value, entry: &Value) -> bool {
    value.bulk().size as usize > MOST_SEARCHED
        || match value {
            Value::Sequence(parts) => parts.iter().any(|part| has(part, entry)),
            Value::Set(members) => members.keys().any(|member| has(member, entry)),
            Value::Table(table) => table.cells.iter().any(|(key, cell)| has(key, entry) || has(cell, entry)),
            _ => value == entry,
        }
}
