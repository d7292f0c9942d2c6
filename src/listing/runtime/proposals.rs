//! Which variables of a consensus hold a proposal, which a store writes in full and counts as more than a number.
//!
//! They are those that a chain of plain copies ties to the value of `Propose` or `Decide`: by assignments, by calls, and
//! by the same place in messages with the same tag.

use crate::listing::Listing;
use crate::listing::program::{Does, Expression, Form, Pattern, Port, Slot, Statement, Target, When};
use crate::model::Value;

#[derive(Clone, Copy, PartialEq)]
enum Holder<'a> {
    Proposal,
    Variable(usize),
    /// Of a routine, or of a rule, which are numbered after the routines.
    Local(usize, usize),
    InMessage(&'a Value, usize),
}

/// For each variable, whether it holds one.
pub fn holders(listing: &Listing) -> Vec<bool> {
    let mut copies = Copies { body: 0, pairs: Vec::new() };
    for routine in &listing.routines {
        copies.block(&routine.body.statements);
        copies.body += 1;
    }
    for rule in &listing.rules {
        if let When::Event { port, name, values, .. } = &rule.when {
            values.iter().for_each(|pattern| copies.pattern(pattern, carried_by(*port, name)));
        }
        copies.block(&rule.body.statements);
        copies.body += 1;
    }
    let (mut found, mut next) = (vec![Holder::Proposal], 0);
    while let Some(&holder) = found.get(next) {
        for &(one, other) in &copies.pairs {
            let tied = if one == holder { other } else { one };
            if (one == holder || other == holder) && !found.contains(&tied) {
                found.push(tied);
            }
        }
        next += 1;
    }
    (0..listing.variables.len()).map(|variable| found.contains(&Holder::Variable(variable))).collect()
}

fn carried_by(port: Port, event: &str) -> Option<Holder<'static>> {
    (port == Port::Own && matches!(event, "Propose" | "Proposed" | "Decide" | "Chosen")).then_some(Holder::Proposal)
}

struct Copies<'a> {
    body: usize,
    pairs: Vec<(Holder<'a>, Holder<'a>)>,
}

impl<'a> Copies<'a> {
    fn holder(&self, slot: Slot) -> Holder<'a> {
        match slot {
            Slot::Variable(variable) => Holder::Variable(variable),
            Slot::Local(local) => Holder::Local(self.body, local),
        }
    }

    fn block(&mut self, statements: &'a [Statement]) {
        for statement in statements {
            match &statement.kind {
                Does::Assign(target, value) => self.assignment(target, value),
                Does::Call(routine, arguments) => {
                    for (place, argument) in arguments.iter().enumerate() {
                        self.expression(argument, Some(Holder::Local(*routine, place)));
                    }
                }
                Does::Trigger { port, name, values, .. } => {
                    values.iter().for_each(|value| self.expression(value, carried_by(*port, name)));
                }
                Does::If { then, otherwise, .. } => [then, otherwise].into_iter().for_each(|block| self.block(block)),
                Does::Forall(_, block) | Does::While(_, block) | Does::WhileExists(_, block) => self.block(block),
                _ => {}
            }
        }
    }

    fn assignment(&mut self, target: &Target, value: &'a Expression) {
        match (target, &value.form) {
            (Target::Slot(slot, indices), _) if indices.is_empty() => self.expression(value, Some(self.holder(*slot))),
            (Target::Sequence(targets), Form::Sequence(values)) => {
                targets.iter().zip(values).for_each(|(target, value)| self.assignment(target, value));
            }
            _ => {}
        }
    }

    fn expression(&mut self, expression: &'a Expression, into: Option<Holder<'a>>) {
        match &expression.form {
            Form::Slot(slot) => self.pairs.extend(into.map(|into| (into, self.holder(*slot)))),
            Form::Sequence(parts)
                if let Some(Form::Constant(tag @ Value::Word(_))) = parts.first().map(|it| &it.form) =>
            {
                (0..).zip(parts).for_each(|(place, part)| self.expression(part, Some(Holder::InMessage(tag, place))));
            }
            _ => {}
        }
    }

    fn pattern(&mut self, pattern: &'a Pattern, from: Option<Holder<'a>>) {
        match pattern {
            Pattern::Bind(local) => self.pairs.extend(from.map(|from| (from, Holder::Local(self.body, *local)))),
            Pattern::Sequence(parts) if let Some(Pattern::Constant(tag)) = parts.first() => {
                (0..).zip(parts).for_each(|(place, part)| self.pattern(part, Some(Holder::InMessage(tag, place))));
            }
            _ => {}
        }
    }
}
