//! Marks: variables that only rise when they are read together, as a timestamp and its writer's rank do.
//!
//! Shapes cannot see that, since the later ones may fall. It is so if they are assigned nowhere but in the form
//! `if (t, w) > (ts, wr) then (ts, wr, …) := (t, w, …)`.

use super::forms::{binds, conjuncts, is_same};
use crate::listing::Listing;
use crate::listing::program::{Does, Expression, Form, Operator, Slot, Statement, Target, When};

/// A condition that asks whether a sequence is above a sequence of variables.
pub struct Comparison<'a> {
    pub mark: Vec<usize>,
    new: &'a [Expression],
    /// The side of the condition that `new` is on.
    pub side: usize,
    pub is_strict: bool,
}

impl<'a> Comparison<'a> {
    pub fn of(condition: &'a Expression) -> Option<Self> {
        use Operator::{AtLeast, AtMost, Greater, Less};
        let Form::Binary(operator @ (Greater | AtLeast | Less | AtMost), sides) = &condition.form else { return None };
        let side = usize::from(matches!(operator, Less | AtMost));
        let (Form::Sequence(new), Form::Sequence(old)) = (&sides[side].form, &sides[1 - side].form) else {
            return None;
        };
        let variable = |it: &Expression| if let Form::Slot(Slot::Variable(it)) = it.form { Some(it) } else { None };
        let mark = old.iter().map(variable).collect::<Option<Vec<_>>>().filter(|mark| mark.len() == new.len())?;
        Some(Self { mark, new, side, is_strict: matches!(operator, Greater | Less) })
    }

    /// Whether the statement gives the mark just the value that has passed it.
    fn is_taken_up_by(&self, statement: &Statement) -> bool {
        let Does::Assign(Target::Sequence(targets), Expression { form: Form::Sequence(values), .. }) = &statement.kind
        else {
            return false;
        };
        let takes = |(&variable, new)| {
            let mut writers = targets.iter().zip(values).filter(|(target, _)| writes(target, variable));
            matches!(writers.next(), Some((Target::Slot(_, indices), value)) if indices.is_empty() && is_same(value, new))
                && writers.next().is_none()
        };
        targets.len() == values.len() && self.mark.iter().zip(self.new).all(takes)
    }
}

/// Those of one life, which begins after `Init` and `Recovery`.
pub fn marks(listing: &Listing) -> Vec<Vec<usize>> {
    let rules = listing.rules.iter().filter(|rule| !matches!(rule.when, When::Init(_) | When::Recovery));
    let mut all = Vec::new();
    for body in rules.map(|rule| &rule.body).chain(listing.routines.iter().map(|routine| &routine.body)) {
        flatten(&body.statements, &mut all);
    }
    let mut rises: Vec<(Vec<usize>, &Statement)> = Vec::new();
    for statement in &all {
        if let Does::If { condition, then, .. } = &statement.kind
            && let Some(first) = then.first().filter(|_| !binds(condition))
        {
            let tests = conjuncts(condition).into_iter().filter_map(Comparison::of);
            rises.extend(tests.filter(|test| test.is_taken_up_by(first)).map(|test| (test.mark, first)));
        }
    }
    let only_rises = |mark: &&Vec<usize>| {
        let mut writers = all.iter().filter(|statement| mark.iter().any(|&variable| assigns(statement, variable)));
        writers.all(|&writer| rises.iter().any(|(other, rise)| other == *mark && std::ptr::eq(*rise, writer)))
    };
    rises.iter().map(|(mark, _)| mark).filter(only_rises).cloned().collect()
}

fn flatten<'a>(statements: &'a [Statement], all: &mut Vec<&'a Statement>) {
    for statement in statements {
        all.push(statement);
        match &statement.kind {
            Does::If { then, otherwise, .. } => [then, otherwise].into_iter().for_each(|block| flatten(block, all)),
            Does::Forall(_, block) | Does::While(_, block) | Does::WhileExists(_, block) => flatten(block, all),
            _ => {}
        }
    }
}

fn assigns(statement: &Statement, variable: usize) -> bool {
    match &statement.kind {
        Does::Assign(target, _) | Does::Append(target, _) | Does::Remove(target, _) => writes(target, variable),
        Does::Retrieve(variables) => variables.contains(&variable),
        _ => false,
    }
}

fn writes(target: &Target, variable: usize) -> bool {
    match target {
        Target::Slot(slot, _) => *slot == Slot::Variable(variable),
        Target::Sequence(targets) => targets.iter().any(|target| writes(target, variable)),
    }
}
