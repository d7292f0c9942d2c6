//! Blanks, which stand in a [stencil](super::cohorts) for the values in which the members of its cohort differ.
//!
//! A blank is filled with a value that holds an entry, so never with ⊥. A stencil's rules may pass a blank on, put it in
//! a short sequence and compare it with ⊥, since that comes out the same for every filling. Anything else that would
//! look at one is an error, upon which the step is taken again with each member by itself.

use super::Event;
use super::evaluate::{Outcome, Run};
use crate::listing::program::{Expression, Form, Operator, Pattern, Span};
use crate::model::{Address, Bulk, Part, Value};

/// No word of a listing or of a scenario starts with a control character.
const MARK: char = '\0';
/// The largest filling, and the largest sequence with a blank in it. Together they keep within the fixed
/// [`limits`](super::limits), so a member could not have failed on those where its stencil has not.
const LARGEST_FILLING: Bulk = Bulk { size: 1_000, depth: 8 };
const LARGEST_AROUND: u64 = 16;

pub fn blank(number: usize) -> Value {
    Value::word(&format!("{MARK}{number}"))
}

pub fn is_blank(value: &Value) -> bool {
    matches!(value, Value::Word(word) if word.starts_with(MARK))
}

pub fn number_of(value: &Value) -> Option<usize> {
    if let Value::Word(word) = value { word.strip_prefix(MARK)?.parse().ok() } else { None }
}

/// A stencil's key in its family is a blank too.
pub fn is_in_stencil(address: &Address) -> bool {
    address.keys.first().is_some_and(is_blank)
}

pub fn holds_blank(value: &Value) -> bool {
    match value {
        Value::Sequence(items) => value.bulk().size <= LARGEST_AROUND && items.iter().any(holds_blank),
        _ => is_blank(value),
    }
}

fn holds_entry(value: &Value) -> bool {
    match value {
        Value::Entry(_) => true,
        Value::Sequence(items) => items.iter().any(holds_entry),
        Value::Set(members) => members.keys().any(holds_entry),
        Value::Table(table) => {
            holds_entry(&table.default) || table.cells.iter().any(|(key, cell)| holds_entry(key) || holds_entry(cell))
        }
        _ => false,
    }
}

/// Puts a blank in the place of a value that holds an entry, the same one for equal values. `None` if it is too large.
pub fn blank_out(value: &Value, fillings: &mut Vec<Value>) -> Option<Value> {
    let Bulk { size, depth } = value.bulk();
    if size > LARGEST_FILLING.size || depth > LARGEST_FILLING.depth {
        return None;
    }
    if !holds_entry(value) {
        return Some(value.clone());
    }
    let number = fillings.iter().position(|known| known == value).unwrap_or(fillings.len());
    fillings.extend((number == fillings.len()).then(|| value.clone()));
    Some(blank(number))
}

pub fn fill(value: &Value, fillings: &[Value]) -> Value {
    match value {
        Value::Sequence(items) if holds_blank(value) => Value::sequence(items.iter().map(|it| fill(it, fillings))),
        _ => number_of(value).map_or(value, |number| &fillings[number]).clone(),
    }
}

impl Run<'_, '_> {
    /// Fails in a stencil, if what is asked would not be the same for all its members.
    pub fn unless_it_differs(&self, span: Span, may_differ: impl FnOnce() -> bool) -> Outcome<()> {
        if self.is_stencil && may_differ() { Err(self.error(span, String::new())) } else { Ok(()) }
    }

    /// An entry of its own might equal a filling, so a stencil takes none in.
    pub fn admit_event(&self, event: Option<&Event>, span: Span) -> Outcome<()> {
        self.unless_it_differs(span, || event.is_some_and(|it| it.member.iter().chain(&it.values).any(holds_entry)))
    }

    pub fn admit_to_pattern(&self, pattern: &Pattern, value: &Value) -> Outcome<()> {
        self.unless_it_differs(Span::default(), || !matches!(pattern, Pattern::Bind(_)) && holds_blank(value))
    }

    /// As [`value`](Self::value), for what is only passed on and so may hold blanks.
    pub fn passed(&mut self, expression: &Expression) -> Outcome<Value> {
        match &expression.form {
            Form::Slot(slot) if self.is_stencil => self.fetch(*slot, expression.span),
            Form::Sequence(items) if self.is_stencil => {
                let items = self.nested(expression.span, |run| run.each(items, Self::passed_part))?;
                let has_blank = items.iter().any(holds_blank);
                let sequence = Value::Sequence(items.into());
                self.unless_it_differs(expression.span, || has_blank && !holds_blank(&sequence))?;
                Ok(sequence)
            }
            _ => self.value(expression),
        }
    }

    /// As [`part`](Self::part), likewise.
    pub fn passed_part(&mut self, expression: &Expression) -> Outcome<Value> {
        let value = self.passed(expression)?;
        self.admit(value, expression.span)
    }

    /// In a stencil, the outcome of a comparison with ⊥, if this is one.
    #[inline(never)]
    pub fn compared_with_nil(&mut self, operator: Operator, sides: &[Expression; 2]) -> Outcome<Option<Value>> {
        let nil = sides.iter().position(|side| matches!(side.form, Form::Constant(Value::Nil)));
        let (Some(nil), Operator::Equal | Operator::Unequal) = (nil, operator) else { return Ok(None) };
        let is_nil = self.passed(&sides[1 - nil])? == Value::Nil;
        Ok(Some(Value::Bool(is_nil == (operator == Operator::Equal))))
    }
}
