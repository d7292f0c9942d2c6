//! What each operator makes of its values. An error is its cause, in plain words.

use super::wording::{Brief, is_not};
use crate::listing::program::Operator;
use crate::model::{Part, Table, Value, ValueSet};

/// `∧` and `∨` look at the right side only if they must.
pub fn operate(operator: Operator, left: &Value, right: &Value) -> Result<Value, String> {
    use Operator::*;
    Ok(Value::Bool(match operator {
        Times | Divide | Modulo | Plus | Minus => return calculate(operator, left, right),
        Union | Intersection | Without => return Ok(Value::Set(combine(operator, as_set(left)?, as_set(right)?))),
        Equal => left == right,
        Unequal => left != right,
        Less => is_at_most(left, right) && left != right,
        AtMost => is_at_most(left, right),
        Greater => is_at_most(right, left) && left != right,
        AtLeast => is_at_most(right, left),
        In => contains(right, left)?,
        NotIn => !contains(right, left)?,
        Subset => is_subset(&as_set(left)?, &as_set(right)?),
        Superset => is_subset(&as_set(right)?, &as_set(left)?),
        ProperSubset => {
            let (left, right) = (as_set(left)?, as_set(right)?);
            left.len() < right.len() && is_subset(&left, &right)
        }
        And => truth(left)? && truth(right)?,
        Or => truth(left)? || truth(right)?,
    }))
}

/// About how many values [`operate`] goes through.
pub(super) fn work(operator: Operator, left: &Value, right: &Value) -> u64 {
    use Operator::*;
    let (ours, theirs) = (left.bulk().size, right.bulk().size);
    match (operator, right) {
        (In | NotIn, Value::Table(_)) => theirs,
        // A large member may be compared in full at each level of the tree.
        (In | NotIn, _) if ours > 64 => ours.min(theirs) * u64::from((theirs / ours).max(2).ilog2()) / 2,
        (Union | Intersection | Without | Subset | Superset | ProperSubset, _) => ours.min(theirs),
        (Less | AtMost | Greater | AtLeast, Value::Table(_)) => ours + theirs,
        _ if left.is_copy_of(right) => 0,
        _ => ours.min(theirs) / 4,
    }
}

pub fn truth(value: &Value) -> Result<bool, String> {
    if let Value::Bool(truth) = value { Ok(*truth) } else { Err(is_not(value, "TRUE or FALSE")) }
}

pub fn negate(value: &Value) -> Result<Value, String> {
    calculate(Operator::Minus, &Value::Number(0), value)
}

/// `whole[key]`.
pub fn index<'a>(whole: &'a Value, key: &Value) -> Result<&'a Value, String> {
    match whole {
        Value::Table(table) => Ok(table.get(key)),
        Value::Sequence(items) => {
            let Value::Number(place) = *key else { return Err(is_not(key, "a place in a sequence")) };
            let item = usize::try_from(place).ok().and_then(|place| items.get(place.checked_sub(1)?));
            item.ok_or_else(|| format!("{} has no place {place}: its places count from 1", Brief(whole)))
        }
        _ => Err(is_not(whole, "a table or a sequence")),
    }
}

/// What a loop or a function goes through, in order. Of a table, the cells that differ from its default.
pub fn members(collection: &Value) -> Result<Box<dyn DoubleEndedIterator<Item = &Value> + '_>, String> {
    Ok(match collection {
        Value::Set(members) => Box::new(members.keys()),
        Value::Sequence(items) => Box::new(items.iter()),
        Value::Table(table) => Box::new(table.cells.iter().map(|(_, cell)| cell)),
        _ => return Err(is_not(collection, "a set or a sequence")),
    })
}

pub(super) fn as_set(value: &Value) -> Result<ValueSet, String> {
    match value {
        Value::Set(members) => Ok(members.clone()),
        Value::Sequence(items) => Ok(items.members()),
        _ => Err(is_not(value, "a set")),
    }
}

pub(super) fn contains(collection: &Value, member: &Value) -> Result<bool, String> {
    Ok(match collection {
        Value::Set(members) => members.contains(member),
        Value::Sequence(items) => items.contains(member),
        _ => members(collection)?.any(|cell| cell == member),
    })
}

pub(super) fn is_subset(part: &ValueSet, whole: &ValueSet) -> bool {
    part.is_copy_of(whole) || part.len() <= whole.len() && part.keys().all(|member| whole.contains(member))
}

/// Goes through the smaller side only.
fn combine(operator: Operator, left: ValueSet, right: ValueSet) -> ValueSet {
    let is_left_smaller = left.len() < right.len();
    let (smaller, mut larger) = if is_left_smaller { (left, right) } else { (right, left) };
    let mut kept = ValueSet::default();
    for member in smaller.keys() {
        match (operator, is_left_smaller, larger.contains(member)) {
            (Operator::Union, _, false) => larger.insert(member.clone(), ()),
            (Operator::Without, false, true) => larger.remove(member),
            (Operator::Intersection, _, true) | (Operator::Without, true, false) => kept.insert(member.clone(), ()),
            _ => {}
        }
    }
    if operator == Operator::Union || operator == Operator::Without && !is_left_smaller { larger } else { kept }
}

/// Tables compare cell by cell, so of two tables neither need be the smaller.
fn is_at_most(left: &Value, right: &Value) -> bool {
    let (Value::Table(ours), Value::Table(theirs)) = (left, right) else { return left <= right };
    let holds_in = |table: &Table| table.cells.keys().all(|key| is_at_most(ours.get(key), theirs.get(key)));
    is_at_most(&ours.default, &theirs.default) && holds_in(ours) && holds_in(theirs)
}

fn calculate(operator: Operator, left: &Value, right: &Value) -> Result<Value, String> {
    let ratio = |value: &Value| {
        value.ratio().ok_or_else(|| match value {
            Value::Process(p) => format!("{}; rank({p}) is one", is_not(value, "a number")),
            Value::Set(_) if operator == Operator::Minus => format!("{}; sets take `\\`", is_not(value, "a number")),
            _ => is_not(value, "a number"),
        })
    };
    let ((a, b), (c, d)) = (ratio(left)?, ratio(right)?);
    let (above, below) = match operator {
        Operator::Divide | Operator::Modulo if c == 0 => return Err(format!("{left} is divided by 0")),
        Operator::Plus => (a * d + c * b, b * d),
        Operator::Minus => (a * d - c * b, b * d),
        Operator::Times => (a * c, b * d),
        Operator::Divide => (a * d * c.signum(), b * c.abs()),
        _ => ((a * d).rem_euclid(c * b), b * d),
    };
    in_lowest_terms(above, below).ok_or_else(|| format!("with {left} and {right}, the result is too large a number"))
}

fn in_lowest_terms(mut above: i128, mut below: i128) -> Option<Value> {
    if below > 1 {
        let (mut divisor, mut rest) = (below, above.abs());
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        (above, below) = (above / divisor, below / divisor);
    }
    let above = above.try_into().ok()?;
    Some(if below == 1 { Value::Number(above) } else { Value::Fraction(above, below.try_into().ok()?) })
}
