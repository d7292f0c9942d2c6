//! A process's stable storage: one append-only sequence, and a few variables overwritten in place.

use super::value::entries;
use super::{Entry, List, Map, Record, Slot, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Disk {
    pub sequence: List<Record>,
    pub variables: Map<Slot, Record>,
}

impl Disk {
    pub fn write(&mut self, record: Record) {
        match record.slot() {
            Some(slot) => self.variables.insert_mut(slot, record),
            None => self.sequence.push_back_mut(record),
        }
    }

    /// The variables, then the sequence from its oldest record.
    pub fn records(&self) -> impl DoubleEndedIterator<Item = &Record> {
        self.variables.values().chain(&self.sequence)
    }

    pub fn is_empty(&self) -> bool {
        self.sequence.is_empty() && self.variables.is_empty()
    }

    /// What writing this record costs: a byte for its kind, a process or a text's length, four for a
    /// round, a timestamp or a batch's length, eight for a proposal, and each text as UTF-8.
    pub fn bytes(record: &Record) -> u64 {
        1 + match record {
            Record::Pending(entry) | Record::Delivered(entry) => entry_bytes(entry),
            Record::Announced(_) => 4,
            Record::Started(_) => 4 + 1,
            Record::Accepted { val, .. } => 4 + 4 + value_bytes(val),
            Record::Proposed { value, .. } | Record::Decision { value, .. } => 4 + value_bytes(value),
            Record::Ordered(ordered) => 4 + entry_bytes(&ordered.entry),
        }
    }
}

fn entry_bytes(entry: &Entry) -> u64 {
    1 + 1 + entry.text.len() as u64
}

fn value_bytes(value: &Value) -> u64 {
    if matches!(value, Value::Set(_)) { 4 + entries(value).map(entry_bytes).sum::<u64>() } else { 8 }
}
