//! What total order proposes and logs. To a consensus, a batch is a [`Value`] like any other.

use std::rc::Rc;

use super::{Entry, Round, Set, Value, ValueSet};

/// The entries that one consensus instance orders.
pub type Batch = Set<Entry>;

/// An entry in a log, with the consensus instance that put it there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ordered {
    pub round: Round,
    pub entry: Entry,
}

/// The book's `(s, m)`.
pub fn as_pair(entry: &Entry) -> Value {
    Value::sequence([Value::Process(entry.from), Value::Entry(Rc::new(entry.clone()))])
}

pub fn as_value(batch: &Batch) -> Value {
    Value::set(batch.iter().map(as_pair))
}

pub fn as_batch(value: &Value) -> Batch {
    entries(value).cloned().collect()
}

/// Those of a batch. Any other value has none.
pub fn entries(value: &Value) -> impl Iterator<Item = &Entry> {
    let pairs = if let Value::Set(pairs) = value { Some(pairs) } else { None };
    pairs.into_iter().flat_map(ValueSet::keys).filter_map(|pair| {
        let Value::Sequence(pair) = pair else { return None };
        if let Value::Entry(entry) = pair.get(1)? { Some(&**entry) } else { None }
    })
}

/// `known := known ∪ values`.
pub fn merge(known: &mut ValueSet, values: &ValueSet) {
    for value in values.keys() {
        if !known.contains(value) {
            known.insert(value.clone(), ());
        }
    }
}
