//! What can be told of an expression by its form alone.

use super::shape::Trend;
use crate::listing::program::{Choice, Does, Expression, Form, Function, Operator, Pattern, Slot, Statement, Target};
use crate::model::Value;

/// Whether the two are written alike. It may say no of some that are.
pub fn is_same(one: &Expression, other: &Expression) -> bool {
    match (&one.form, &other.form) {
        (Form::Slot(ours), Form::Slot(theirs)) => ours == theirs,
        (Form::Constant(ours), Form::Constant(theirs)) => ours == theirs,
        (Form::Me, Form::Me) | (Form::Count, Form::Count) => true,
        (Form::Sequence(ours), Form::Sequence(theirs)) => are_same(ours, theirs),
        (Form::Index(ours), Form::Index(theirs)) => are_same(&ours[..], &theirs[..]),
        (Form::Binary(a, ours), Form::Binary(b, theirs)) => a == b && are_same(&ours[..], &theirs[..]),
        (Form::Function(a, ours), Form::Function(b, theirs)) => a == b && are_same(ours, theirs),
        _ => false,
    }
}

pub fn are_same(ours: &[Expression], theirs: &[Expression]) -> bool {
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| is_same(ours, theirs))
}

pub fn is_slot(expression: &Expression, slot: Slot) -> bool {
    matches!(expression.form, Form::Slot(it) if it == slot)
}

fn is_target(expression: &Expression, target: &Target) -> bool {
    let Target::Slot(slot, indices) = target else { return false };
    match (&expression.form, &indices[..]) {
        (Form::Index(parts), [index]) => is_slot(&parts[0], *slot) && is_same(&parts[1], index),
        (_, []) => is_slot(expression, *slot),
        _ => false,
    }
}

/// `x := x ∪ by`, `x := x \ by` or `x := max(x, by)`, where `x` may be a cell.
pub struct Update<'a> {
    pub trend: Trend,
    pub old: &'a Expression,
    pub by: &'a Expression,
}

pub fn update<'a>(target: &Target, value: &'a Expression) -> Option<Update<'a>> {
    let (trend, sides) = match &value.form {
        Form::Binary(Operator::Union, sides) => (Trend::Grows, &sides[..]),
        Form::Binary(Operator::Without, sides) => (Trend::Shrinks, &sides[..]),
        Form::Function(Function::Max, sides) => (Trend::Rises, &sides[..]),
        _ => return None,
    };
    match sides {
        [old, by] if is_target(old, target) => Some(Update { trend, old, by }),
        [by, old] if trend != Trend::Shrinks && is_target(old, target) => Some(Update { trend, old, by }),
        _ => None,
    }
}

/// How far it lies above this slot, if it is the slot plus or minus a number.
pub fn offset(expression: &Expression, slot: Slot) -> Option<i64> {
    let Form::Binary(operator, sides) = &expression.form else { return is_slot(expression, slot).then_some(0) };
    match (operator, &sides[0].form, &sides[1].form) {
        (Operator::Plus, _, &Form::Constant(Value::Number(by))) => offset(&sides[0], slot)?.checked_add(by),
        (Operator::Plus, &Form::Constant(Value::Number(by)), _) => offset(&sides[1], slot)?.checked_add(by),
        (Operator::Minus, _, &Form::Constant(Value::Number(by))) => offset(&sides[0], slot)?.checked_sub(by),
        _ => None,
    }
}

pub fn conjuncts(condition: &Expression) -> Vec<&Expression> {
    match &condition.form {
        Form::Binary(Operator::And, sides) => sides.iter().flat_map(conjuncts).collect(),
        _ => vec![condition],
    }
}

/// Whether `is_it` says so of the expression or of any part of it. Where it has no answer, the parts are asked.
pub fn any_part(expression: &Expression, is_it: &dyn Fn(&Expression) -> Option<bool>) -> bool {
    let any = |parts: &[Expression]| parts.iter().any(|part| any_part(part, is_it));
    let in_choice = |choice: &Choice| {
        any_part(&choice.among, is_it) || any(choice.condition.as_slice()) || any_known(&choice.pattern, is_it)
    };
    is_it(expression).unwrap_or_else(|| match &expression.form {
        Form::Constant(_) | Form::Slot(_) | Form::Me | Form::Everyone | Form::Count => false,
        Form::Sequence(parts) | Form::Set(parts) | Form::Function(_, parts) | Form::Call(_, parts) => any(parts),
        Form::Range(parts) | Form::Index(parts) | Form::Binary(_, parts) => any(&parts[..]),
        Form::Table(part) | Form::Not(part) | Form::Negate(part) => any_part(part, is_it),
        Form::Comprehension(parts) => any_part(&parts.0, is_it) || in_choice(&parts.1),
        Form::Exists(choice) | Form::Forall(choice) => in_choice(choice),
    })
}

/// The same, for the known names in a pattern.
pub fn any_known(pattern: &Pattern, is_it: &dyn Fn(&Expression) -> Option<bool>) -> bool {
    match pattern {
        Pattern::Bind(_) | Pattern::Constant(_) => false,
        Pattern::Known(known) => any_part(known, is_it),
        Pattern::Sequence(patterns) => patterns.iter().any(|pattern| any_known(pattern, is_it)),
    }
}

/// Whether working it out gives a local a value.
pub fn binds(expression: &Expression) -> bool {
    any_part(expression, &|it| {
        matches!(it.form, Form::Exists(_) | Form::Forall(_) | Form::Comprehension(_)).then_some(true)
    })
}

/// Whether its value depends on the locals alone.
pub fn is_local(expression: &Expression) -> bool {
    let is_stateful =
        |it: &Expression| matches!(it.form, Form::Slot(Slot::Variable(_)) | Form::Call(..)).then_some(true);
    !binds(expression) && !any_part(expression, &is_stateful)
}

/// Shows `visit` every constant in the expressions of these statements.
pub fn constants(statements: &[Statement], visit: &dyn Fn(&Value)) {
    let look = |expression: &Expression| {
        any_part(expression, &|part| {
            let Form::Constant(value) = &part.form else { return None };
            visit(value);
            Some(false)
        });
    };
    for statement in statements {
        operands(&statement.kind).into_iter().for_each(look);
        match &statement.kind {
            Does::If { then, otherwise, .. } => [then, otherwise].into_iter().for_each(|it| constants(it, visit)),
            Does::Forall(_, block) | Does::While(_, block) | Does::WhileExists(_, block) => constants(block, visit),
            _ => {}
        }
    }
}

/// The expressions that a statement works out, besides those in its blocks, its patterns and its targets.
pub fn operands(statement: &Does) -> Vec<&Expression> {
    match statement {
        Does::Assign(_, it) | Does::Append(_, it) | Does::Remove(_, it) => vec![it],
        Does::If { condition, .. } | Does::While(condition, _) => vec![condition],
        Does::Forall(choice, _) | Does::WhileExists(choice, _) => {
            choice.condition.iter().chain([&choice.among]).collect()
        }
        Does::Call(_, arguments) => arguments.iter().collect(),
        Does::Trigger { member, values, .. } => member.iter().chain(values).collect(),
        Does::Initialize { member, with, .. } => with.iter().map(|(_, value)| value).chain([member]).collect(),
        Does::Return(value) => value.iter().collect(),
        Does::Store(_) | Does::Retrieve(_) | Does::Halt => Vec::new(),
    }
}
