//! Whom a process counts: so far, while a condition waits for more, and at the moment when it had enough.

use std::rc::Rc;

use super::conditions::{Count, MOST_RULES, conjuncts, counted_side};
use super::outline::{Outline, statements, variables};
use super::{Reader, Viewer};
use crate::listing::Listing;
use crate::listing::program::{Body, Does, Expression, Form, Function, Operator, Span, When};
use crate::listing::runtime::{Event, Refusal, Scope, Tracer};
use crate::model::{Address, Effect, Input, ProcessId, ProcessSet, Value};
use crate::scene::annotations::Kind;
use crate::scene::text::Rich;

/// Of a listing's counters, and of the counts that one step completes, only so many are looked at.
const MOST: usize = 8;

/// A part of a condition that counts the processes that messages have put into a variable.
#[derive(Debug)]
pub(in crate::scene) struct Counter {
    condition: Expression,
    /// Which of the condition's conjuncts it is.
    part: usize,
    /// The head of the standing rule, or the `if`.
    at: Span,
    /// Where its rule starts, and how many locals that has.
    body: u32,
    locals: usize,
    pub variable: usize,
    /// Whether any processes will do, so long as there are enough.
    pub is_quorum: bool,
}

/// What a counter has at one moment.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::scene) struct Heard {
    pub module: Address,
    pub by: ProcessId,
    pub from: ProcessSet,
    /// "round 2", or else the message that is counted.
    pub subject: String,
    /// How many it takes, if any will do.
    pub need: Option<usize>,
}

/// A count that was enough, so that its rule went ahead.
#[derive(Clone, Debug)]
pub(in crate::scene) struct Closed {
    pub heard: Heard,
    /// What its processes have in common, as "accepted 4 in epoch 0".
    pub name: Rich,
    pub variable: usize,
}

impl Counter {
    pub(super) fn all(listing: &Listing, outline: &Outline) -> Vec<Self> {
        let mut all = Vec::new();
        for rule in listing.rules.iter().take(4 * MOST_RULES) {
            let mut add = |condition: &Expression, at| {
                for (part, expression) in conjuncts(condition).into_iter().enumerate() {
                    if let Some((variable, is_quorum)) = shape(expression, outline).filter(|_| all.len() < MOST) {
                        let (body, locals) = (rule.body.head.start, rule.body.locals.len());
                        all.push(Self { condition: condition.clone(), part, at, body, locals, variable, is_quorum });
                        break;
                    }
                }
            };
            if let (When::Condition, Some(condition)) = (&rule.when, &rule.condition) {
                add(condition, rule.body.head);
            }
            for statement in statements(&rule.body) {
                if let Does::If { condition, .. } = &statement.kind {
                    add(condition, statement.span);
                }
            }
        }
        all
    }

    fn part(&self) -> &Expression {
        conjuncts(&self.condition)[self.part]
    }
}

/// The set or the table that a comparison is about, whether it takes its size, and what it is compared with.
fn collection(part: &Expression) -> Option<(&Expression, bool, &Expression)> {
    use Operator::{AtLeast, AtMost, Equal, Greater, Less, Subset, Superset};
    let (operator, counted, goal) = counted_side(part)?;
    match (operator, &counted.form, &goal.form) {
        (Greater | Less | AtLeast | AtMost | Equal, Form::Function(Function::Size, parts), _) => {
            Some((parts.first()?, true, goal))
        }
        (Subset | Superset, ..) | (Equal, _, Form::Everyone | Form::Range(_) | Form::Slot(_)) => {
            Some((counted, false, goal))
        }
        _ => None,
    }
}

/// The variable that a part of a condition counts, and whether it asks for a quorum.
fn shape(part: &Expression, outline: &Outline) -> Option<(usize, bool)> {
    let (collection, is_sized, goal) = collection(part)?;
    let variable = variables(collection).into_iter().find(|&variable| outline.gathers[variable])?;
    let is_plain = matches!(collection.form, Form::Slot(_) | Form::Index(_));
    Some((variable, is_sized && is_plain && !matches!(goal.form, Form::Count) && variables(goal).is_empty()))
}

impl Reader<'_> {
    fn heard(self, counter: &Counter, scope: &Scope) -> Option<Heard> {
        let (layer, part) = (scope.module.layer, counter.part());
        let outline = &self.wording.sheet(layer).outline;
        let (mut collection, is_sized, _) = collection(part)?;
        // In `ackranks ∪ detectedranks`, only the first have been heard.
        while let Form::Binary(Operator::Union, sides) = &collection.form {
            collection = sides.iter().find(|side| variables(side).contains(&counter.variable))?;
        }
        let process = |member: &Value| match *member {
            Value::Process(p) => Some(p),
            Value::Number(rank) if outline.has_ranks[counter.variable] => {
                self.wording.setup.everyone().iter().find(|p| i64::from(p.rank()) == rank)
            }
            _ => None::<ProcessId>,
        };
        let from = match self.value(collection, scope)? {
            Value::Set(members) => members.keys().map(process).collect::<Option<_>>()?,
            Value::Table(table) => table.cells.keys().map(process).collect::<Option<_>>()?,
            _ => return None,
        };
        let need = match self.tally(part, scope).map(|tally| tally.count) {
            Some(Count::Enough { need, .. }) => counter.is_quorum.then_some(need),
            // It has counted nobody, so it has not asked anything.
            _ if is_sized => return None,
            _ => None,
        };
        let round = self.round(scope).filter(|_| !is_sized && matches!(outline.round, Some((_, "round"))));
        let subject = match (round, &outline.filled_by[counter.variable]) {
            (Some(round), _) => format!("round {}", self.palette.tight(round)),
            (None, Some(tag)) => tag.to_string(),
            (None, None) => self.wording.listing(layer).variables[counter.variable].to_string(),
        };
        Some(Heard { module: scope.module.clone(), by: self.process.me(), from, subject, need })
    }

    /// Takes a step of this reader's process, and returns the counts that were enough in it, the latest last.
    pub fn closed_by(self, input: &Input) -> Rc<[Closed]> {
        let (mut process, mut watch) =
            (self.process.clone(), Watch { reader: self, layers: Vec::new(), all: Vec::new() });
        _ = process.trace(input, None, &mut watch);
        watch.all.into()
    }
}

impl Viewer<'_> {
    /// The count of the first condition, from the top down, that more messages could make true.
    pub fn hearing(&self, modules: &[Scope]) -> Option<Heard> {
        let reader = self.reader;
        for scope in modules {
            if self.decision(&scope.module).is_some() {
                return None;
            }
            let counters = &reader.wording.sheet(scope.module.layer).outline.counters;
            for counter in counters.iter().filter(|_| !reader.process.is_halted(&scope.module)) {
                let scope = &Scope { locals: vec![None; counter.locals], ..scope.clone() };
                let unmet = reader.false_parts(&counter.condition, scope);
                if unmet.iter().any(|part| part.span == counter.part().span)
                    && unmet.iter().all(|part| variables(part).contains(&counter.variable))
                    && let Some(heard) = reader.heard(counter, scope)
                    && heard.need.is_none_or(|need| heard.from.len() < need)
                {
                    return Some(heard);
                }
            }
        }
        None
    }
}

struct Watch<'a> {
    reader: Reader<'a>,
    /// Those of the rules and routines that are running.
    layers: Vec<u8>,
    all: Vec<Closed>,
}

impl Watch<'_> {
    fn passed(&mut self, at: Span, scope: &dyn Fn() -> Scope) {
        let (reader, Some(&layer)) = (self.reader, self.layers.last()) else { return };
        let Some(counter) = reader.wording.sheet(layer).outline.counters.iter().find(|it| it.at == at) else { return };
        let scope = scope();
        let Some(heard) = reader.heard(counter, &scope) else { return };
        let worded = reader.first(&scope, &|it| it.kind == Kind::Majority && it.body == Some(counter.body));
        let name = worded.unwrap_or_else(|| {
            let member = reader.wording.memberships(&scope.module).next();
            let member = member.map(|(unit, key)| format!(" in {} {}", unit.name, reader.palette.tight(key)));
            format!("{} to {}{}", heard.subject, reader.process.me(), member.unwrap_or_default())
        });
        if self.all.len() == MOST {
            self.all.remove(0);
        }
        self.all.push(Closed { heard, name, variable: counter.variable });
    }
}

impl Tracer for Watch<'_> {
    fn enter(&mut self, body: &Body, _: Option<&Event>, scope: &dyn Fn() -> Scope) {
        self.layers.push(scope().module.layer);
        self.passed(body.head, scope);
    }

    fn leave(&mut self, _: &Body, _: &dyn Fn() -> Scope) {
        self.layers.pop();
    }

    fn statement(&mut self, span: Span, outcome: Option<bool>, scope: &dyn Fn() -> Scope) {
        if outcome == Some(true) {
            self.passed(span, scope);
        }
    }

    fn effect(&mut self, _: &Address, _: Span, _: &Effect) {}

    fn refused(&mut self, _: &Address, _: &Event, _: Refusal) {}
}
