//! Reduction hints for stable storage. Recovery sorts the records by kind, so most of their order is never read.

use crate::protocol::{List, Record, Safeguard, Set, Setup};

/// A sequence of records from which a process recovers just as it does from this one.
pub(in crate::protocol) fn reduced_records(sequence: &List<Record>, setup: Setup) -> List<Record> {
    // Total order never proposes to an instance whose decision it has read back.
    let decisions = sequence.iter().filter(|record| matches!(record, Record::Decision { .. }));
    let decided: Set<_> = decisions.map(Record::instance).collect();
    let is_spent = |record: &Record| {
        matches!(record, Record::Proposed { instance: 1.., .. }) && decided.contains(&record.instance())
    };
    let mut records: Vec<Record> = sequence.iter().filter(|record| !is_spent(record)).cloned().collect();
    let sorts = !setup.without.contains(Safeguard::Sorting);
    records.sort_by_cached_key(|record| match record {
        Record::Pending(entry) => (0, None, Some(entry.clone())),
        Record::Delivered(entry) => (1, None, sorts.then(|| entry.clone())),
        Record::Proposed { .. } => (2, record.instance(), None),
        Record::Decision { .. } => (3, record.instance(), None),
        Record::Ordered(_) | Record::Announced(_) | Record::Started(_) | Record::Accepted { .. } => (4, None, None),
    });
    records.into_iter().collect()
}
