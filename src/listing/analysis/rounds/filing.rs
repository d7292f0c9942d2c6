//! Finds the gate, and the rule that files a round's messages.

use crate::listing::Listing;
use crate::listing::analysis::forms::{conjuncts, is_local, is_slot, update};
use crate::listing::analysis::shape::Trend;
use crate::listing::program::{Does, Expression, Form, Operator, Pattern, Port, Rule, Slot, Statement, Target, When};
use crate::model::Value;

pub struct Filing {
    /// The rule, and the messages that it takes: their port, tag and length, and which field is the round.
    pub rule: usize,
    pub port: Port,
    pub tag: Value,
    length: usize,
    pub field: usize,
    /// The variables of the gate, and all that the rule assigns.
    pub round: usize,
    pub trusted: usize,
    pub heard: usize,
    pub filed: Vec<usize>,
    pub has_tables: bool,
}

/// The variables of `trusted ⊆ heard[round]`, or of `trusted ⊆ heard`.
pub fn gate(conjunct: &Expression) -> Option<(usize, usize, Option<usize>)> {
    let (trusted, heard) = match &conjunct.form {
        Form::Binary(Operator::Subset, sides) => (&sides[0], &sides[1]),
        Form::Binary(Operator::Superset, sides) => (&sides[1], &sides[0]),
        _ => return None,
    };
    match &heard.form {
        Form::Index(parts) => Some((variable(trusted)?, variable(&parts[0])?, Some(variable(&parts[1])?))),
        _ => Some((variable(trusted)?, variable(heard)?, None)),
    }
}

fn variable(expression: &Expression) -> Option<usize> {
    if let Form::Slot(Slot::Variable(variable)) = expression.form { Some(variable) } else { None }
}

/// The local and the variable of `r = round` or `round = r`, or of `r ≤ round`.
fn comparison(condition: &Expression, wanted: Operator) -> Option<(usize, usize)> {
    let Form::Binary(operator, sides) = &condition.form else { return None };
    match (&sides[0].form, &sides[1].form) {
        _ if *operator != wanted => None,
        (&Form::Slot(Slot::Local(local)), &Form::Slot(Slot::Variable(round))) => Some((local, round)),
        (&Form::Slot(Slot::Variable(round)), &Form::Slot(Slot::Local(local))) if wanted == Operator::Equal => {
            Some((local, round))
        }
        _ => None,
    }
}

impl Filing {
    pub fn find(listing: &Listing) -> Option<Self> {
        let standing = listing.rules.iter().find(|rule| matches!(rule.when, When::Condition))?;
        let gate = conjuncts(standing.condition.as_ref()?).into_iter().find_map(gate)?;
        listing.rules.iter().enumerate().find_map(|(index, rule)| Self::of(index, rule, gate))
    }

    fn of(index: usize, rule: &Rule, (trusted, heard, round): (usize, usize, Option<usize>)) -> Option<Self> {
        let When::Event { port: port @ Port::Below(_), values, .. } = &rule.when else { return None };
        let [Pattern::Bind(sender), Pattern::Sequence(fields)] = &values[..] else { return None };
        let Some(Pattern::Constant(tag)) = fields.first() else { return None };
        let field_of = |local: usize| fields.iter().position(|it| matches!(it, Pattern::Bind(it) if *it == local));
        let known = fields.iter().enumerate().find_map(|(field, pattern)| match pattern {
            Pattern::Known(known) => Some((field, variable(known)?)),
            _ => None,
        });
        let (has_tables, mut statements) = (round.is_some(), &rule.body.statements[..]);
        let (field, round, key) = match (round, &rule.condition, statements) {
            (Some(round), None, [Statement { kind: Does::Assign(Target::Slot(_, indices), _), .. }, ..]) => {
                let [Expression { form: Form::Slot(Slot::Local(key)), .. }] = indices[..] else { return None };
                (field_of(key)?, round, Some(key))
            }
            (None, None, _) => (known?.0, known?.1, None),
            (None, Some(held), [Statement { kind: Does::If { condition, then, otherwise }, .. }]) => {
                let (local, round) = comparison(held, Operator::AtMost)?;
                statements = then;
                let is_alike = otherwise.is_empty() && comparison(condition, Operator::Equal)? == (local, round);
                (field_of(local).filter(|_| is_alike)?, round, None)
            }
            (None, Some(held), _) => {
                let (local, round) = comparison(held, Operator::Equal)?;
                (field_of(local)?, round, None)
            }
            _ => return None,
        };
        let takes_any =
            |(place, pattern): (usize, &Pattern)| place == 0 || place == field || matches!(pattern, Pattern::Bind(_));

        let mut filed = Vec::new();
        for statement in statements {
            let Does::Assign(target @ Target::Slot(Slot::Variable(variable), indices), value) = &statement.kind else {
                return None;
            };
            let by = update(target, value).filter(|update| update.trend == Trend::Grows)?.by;
            let is_in_place = match (key, &indices[..]) {
                (Some(key), [index]) => is_slot(index, Slot::Local(key)),
                (key, indices) => key.is_none() && indices.is_empty(),
            };
            let is_sender =
                matches!(&by.form, Form::Set(one) if one.len() == 1 && is_slot(&one[0], Slot::Local(*sender)));
            if !is_in_place || !is_local(by) || *variable == heard && !is_sender {
                return None;
            }
            filed.push(*variable);
        }
        let is_sound = fields.iter().enumerate().all(takes_any)
            && filed.contains(&heard)
            && !filed.contains(&trusted)
            && !filed.contains(&round);
        let (port, tag, length) = (*port, tag.clone(), fields.len());
        is_sound.then_some(Self { rule: index, port, tag, length, field, round, trusted, heard, filed, has_tables })
    }

    /// The round of a message that the rule takes.
    pub fn round_of(&self, port: Port, body: &Value) -> Option<i64> {
        let Value::Sequence(fields) = body else { return None };
        let is_taken = port == self.port && fields.len() == self.length && fields.get(0) == Some(&self.tag);
        if let (true, Some(&Value::Number(round))) = (is_taken, fields.get(self.field)) { Some(round) } else { None }
    }
}
