//! What a store costs, in bytes.

use super::operators::members;
use crate::listing::Listing;
use crate::model::Value;

/// A byte for the record's kind. Those of 5.6 and 5.7 also name their instance, even on top.
pub fn of_kind(listing: &Listing) -> u64 {
    let names_instance = matches!(listing.number.as_deref(), Some("5.6" | "5.7"));
    if names_instance || &*listing.implements.key == "epochconsensus" { 1 + 4 } else { 1 }
}

/// What the user proposed, or a batch with its length.
pub fn of_proposal(value: &Value, work: &mut u64) -> u64 {
    match value {
        Value::Number(_) | Value::Word(_) => 8,
        Value::Set(_) | Value::Sequence(_) => 4 + of(value, work),
        _ => of(value, work),
    }
}

pub fn of(value: &Value, work: &mut u64) -> u64 {
    *work += 1;
    match value {
        Value::Nil | Value::Bool(_) | Value::Process(_) => 1,
        Value::Number(_) => 4,
        Value::Fraction(..) => 8,
        Value::Word(word) => 1 + word.len() as u64,
        Value::Entry(entry) => 1 + 1 + entry.text.len() as u64,
        // An entry names its sender already.
        Value::Sequence(pair)
            if let (2, Some(Value::Process(_)), Some(entry @ Value::Entry(_))) =
                (pair.len(), pair.get(0), pair.get(1)) =>
        {
            of(entry, work)
        }
        _ => members(value).map_or(0, |members| members.map(|member| of(member, work)).sum()),
    }
}
