//! The notation's own functions. An error is its cause, in plain words.

use super::operators::members;
use super::wording::{Brief, is_not};
use crate::listing::program::Function;
use crate::model::{Part, ProcessId, Sorted, Value};

pub fn apply(function: Function, values: &[Value], processes: u8) -> Result<Value, String> {
    let several;
    let value = match values {
        [value] => value,
        _ => {
            several = Value::sequence(values.iter().cloned());
            &several
        }
    };
    match (function, value) {
        (Function::Size, _) => match size(value) {
            Some(size) => Ok(Value::Number(size as i64)),
            None => Err(is_not(value, "a set, a sequence or a table")),
        },
        (Function::Min, _) => extreme(value, false).cloned(),
        (Function::Max | Function::Highest, _) => extreme(value, true).cloned(),
        (Function::HighestValue, _) => match extreme(value, true)? {
            Value::Sequence(parts) if let Some(last) = parts.iter().next_back() => Ok(last.clone()),
            highest => Err(is_not(highest, "a pair of a timestamp and a value")),
        },
        (Function::Sort, _) => sort(value),
        (Function::Rank, Value::Process(p)) => Ok(Value::Number(p.rank().into())),
        (Function::Rank, _) => Err(is_not(value, "a process")),
        (Function::Process, &Value::Number(rank)) if (1..=processes.into()).contains(&rank) => {
            Ok(Value::Process(ProcessId::at(rank as usize - 1)))
        }
        (Function::Process, _) => Err(format!("no process has rank {}: they go from 1 to {processes}", Brief(value))),
        (Function::Floor | Function::Ceiling, Value::Number(_)) => Ok(value.clone()),
        (Function::Floor | Function::Ceiling, &Value::Fraction(above, below)) => {
            Ok(Value::Number(above.div_euclid(below.into()) + i64::from(function == Function::Ceiling)))
        }
        (Function::Floor | Function::Ceiling, _) => Err(is_not(value, "a number")),
    }
}

/// About how many values [`apply`] goes through.
pub(super) fn work(function: Function, values: &[Value]) -> u64 {
    match (function, values) {
        (Function::Sort, [value]) => 6 * value.bulk().size,
        (Function::Size, _) | (_, [Value::Set(_)]) => 0,
        _ => values.iter().map(|value| value.bulk().size / 4).sum(),
    }
}

pub(super) fn size(collection: &Value) -> Option<usize> {
    match collection {
        Value::Sequence(items) => Some(items.len()),
        Value::Set(members) => Some(members.len()),
        Value::Table(table) => Some(table.cells.len()),
        _ => None,
    }
}

fn extreme(collection: &Value, is_largest: bool) -> Result<&Value, String> {
    let mut all = members(collection)?;
    let found = match (collection, is_largest) {
        (Value::Set(_), false) => all.next(),
        (Value::Set(_), true) => all.next_back(),
        _ => all.reduce(|best, next| if (next > best) == is_largest { next } else { best }),
    };
    let wanted = if is_largest { "largest" } else { "smallest" };
    found.ok_or_else(|| format!("{} is empty, so it has no {wanted} member", Brief(collection)))
}

fn sort(collection: &Value) -> Result<Value, String> {
    let mut sorted = Vec::new();
    if let Value::Set(members) = collection {
        sorted.extend(members.keys().cloned());
    } else {
        let count = |counted: Option<&Value>| if let Some(&Value::Number(count)) = counted { count } else { 0 };
        let mut counts = Sorted::default();
        for member in members(collection)? {
            counts.insert(member.clone(), Value::Number(count(counts.get(member)) + 1));
        }
        for (member, counted) in counts.iter() {
            sorted.resize(sorted.len() + count(Some(counted)) as usize, member.clone());
        }
    }
    Ok(Value::Sequence(sorted.into()))
}
