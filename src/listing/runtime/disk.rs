//! A process's stable storage: the variables that a recovery reads back, and the records that wrote them.

use std::rc::Rc;

use super::setting::as_round;
use super::{Aside, Setting, bytes, operators};
use crate::model::{Address, Part, Record, Sorted, Value, Write};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Disk {
    /// By whose storage it is.
    pub(in crate::listing) storages: Sorted<Rc<Address>, Rc<Storage>>,
    /// By the order in which they were written. No rule can tell what is here.
    pub(in crate::listing) records: Aside<Sorted<u64, Rc<Record>>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Storage {
    /// For each variable of its listing, what was last stored.
    pub values: Vec<Option<Value>>,
    /// The variables that each `store` last wrote whole, and the number of that record.
    overwritten: Aside<Vec<(Vec<usize>, u64)>>,
}

/// A variable as a `store` found it.
pub(super) struct Stored {
    pub variable: usize,
    pub value: Value,
    pub growth: Option<Growth>,
}

/// How a set or a sequence came about.
pub(super) struct Growth {
    pub from: Value,
    pub by: Vec<Value>,
}

impl Disk {
    /// Oldest first. A record that wrote its variables whole goes when the same ones are written whole again.
    pub fn records(&self) -> impl DoubleEndedIterator<Item = &Rc<Record>> {
        self.records.0.iter().map(|(_, record)| record)
    }

    /// How many records it holds.
    pub fn len(&self) -> usize {
        self.records.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.storages.is_empty()
    }

    /// What a recovery reads back of one variable. The storage is named as in a [`Record`].
    pub fn read(&self, storage: &Address, variable: usize) -> Option<&Value> {
        self.storages.get(storage)?.values.get(variable)?.as_ref()
    }

    /// Carries out a store of this module. Also returns the work that it took.
    pub(super) fn write(&mut self, setting: &Setting, module: &Address, stored: Vec<Stored>) -> (Rc<Record>, u64) {
        let (listing, address) = (setting.listing(module.layer), Rc::new(setting.storage(module)));
        let mut storage = self.storages.get(&address).map_or_else(Storage::default, |it| Storage::clone(it));
        storage.values.resize(listing.variables.len(), None);
        let mut record =
            Record { module: Address::clone(&address), writes: Vec::new(), bytes: bytes::of_kind(listing) };
        let (variables, mut work) = (stored.iter().map(|it| it.variable).collect::<Vec<_>>(), 16);
        for Stored { variable, value, growth } in stored {
            let old = storage.values[variable].replace(value.clone());
            let (write, bytes) = if setting.plan(module.layer).holds_proposal[variable] {
                let bytes = bytes::of_proposal(&value, &mut work);
                (Write::Whole(value), bytes)
            } else {
                let (gained, has_only_grown) = gains(old.as_ref(), &value, growth, &mut work);
                let bytes = gained.iter().map(|member| bytes::of(member, &mut work)).sum();
                (if has_only_grown { Write::Added(gained) } else { Write::Whole(value) }, bytes)
            };
            record.writes.push((listing.variables[variable].clone(), write));
            record.bytes += bytes;
        }
        let number = self.records.0.keys().next_back().map_or(0, |last| last + 1);
        if record.writes.iter().all(|(_, write)| matches!(write, Write::Whole(_))) {
            match storage.overwritten.0.iter_mut().find(|(written, _)| *written == variables) {
                Some((_, last)) => self.records.0.remove(&std::mem::replace(last, number)),
                None => storage.overwritten.0.push((variables, number)),
            }
        }
        let record = Rc::new(record);
        self.records.0.insert(number, record.clone());
        self.storages.insert(address, Rc::new(storage));
        (record, work)
    }

    /// For each member that the module on top has stored together with its `round`, that round.
    pub(super) fn rounds(&self) -> Sorted<Value, Value> {
        let mut rounds = Sorted::default();
        for Record { writes, .. } in self.records().map(Rc::as_ref).filter(|record| record.module.layer == 0) {
            let Some((_, Write::Whole(round))) = writes.iter().find(|(name, _)| &**name == "round") else { continue };
            for (_, write) in writes {
                if let Write::Added(members) = write {
                    members.iter().for_each(|it| rounds.insert(it.clone(), Value::Number(as_round(round).into())));
                }
            }
        }
        rounds
    }
}

/// What is new in a value, and whether it is a set or a sequence that has changed in no other way.
fn gains(old: Option<&Value>, new: &Value, growth: Option<Growth>, work: &mut u64) -> (Vec<Value>, bool) {
    let (old, Ok(members)) = (old.unwrap_or(&Value::Nil), operators::members(new)) else {
        return (vec![new.clone()], false);
    };
    let is_table = matches!(new, Value::Table(_));
    match growth {
        _ if old.is_copy_of(new) => return (Vec::new(), !is_table),
        Some(Growth { from, by }) if from.is_copy_of(old) && !is_table => {
            return (if let Value::Set(_) = new { in_order(by) } else { by }, true);
        }
        _ => *work += new.bulk().size,
    }
    match (old, new) {
        (Value::Set(old), Value::Set(new)) => {
            (members.filter(|member| !old.contains(member)).cloned().collect(), operators::is_subset(old, new))
        }
        (Value::Sequence(old), Value::Sequence(new)) => {
            let same = old.iter().zip(new.iter()).take_while(|(ours, theirs)| ours == theirs).count();
            // A pair such as `(ts, val)` is written anew, even where one of its parts is as it was.
            if same == old.len() {
                (members.skip(same).cloned().collect(), true)
            } else {
                (members.cloned().collect(), false)
            }
        }
        (Value::Table(old), Value::Table(new)) => {
            let changed = new.cells.iter().filter(|&(key, cell)| old.get(key) != cell);
            (changed.map(|(_, cell)| cell.clone()).collect(), false)
        }
        _ => (members.cloned().collect(), *old == Value::Nil && !is_table),
    }
}

fn in_order(members: Vec<Value>) -> Vec<Value> {
    let set: Sorted<Value, ()> = members.into_iter().map(|member| (member, ())).collect();
    set.keys().cloned().collect()
}
