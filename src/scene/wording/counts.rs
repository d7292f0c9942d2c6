//! Whom a process counts: so far, while a condition waits for more, and at the moment when it had enough.

use super::conditions::{Count, MOST_RULES, conjuncts, counted_side, factor};
use super::outline::{Outline, cell, statements, variables};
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
    /// False for an `if` in a standing rule, which no message runs.
    is_awaited: bool,
    pub variable: usize,
    /// Whether any processes will do, so long as there are enough.
    pub is_quorum: bool,
    pub(super) counts: Counts,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Counts {
    /// As in `correct ⊆ receivedfrom` or `#(accepted) > N/2`.
    Members,
    /// As in `acks > N/2`. Only the run can tell who is behind the number.
    Number,
    /// As in `round ∈ delivered`, which waits for the process of that rank.
    Turn,
}

/// A message that raised a number by one.
#[derive(Clone, Debug)]
pub(in crate::scene) struct Raise {
    module: Address,
    /// The variable, and the index if that is a table.
    cell: (usize, Option<Value>),
    sender: ProcessId,
}

/// What was seen on taking a process's latest steps again.
#[derive(Clone, Debug, Default)]
pub(in crate::scene) struct Recount {
    /// The counts that were enough in the last of them, the latest last.
    pub closed: Vec<Closed>,
    /// Of each number, only those since anything else changed it.
    pub raises: Vec<Raise>,
}

/// What a counter has at one moment.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::scene) struct Heard {
    pub module: Address,
    pub by: ProcessId,
    /// Empty if it is not known who is behind a number.
    pub from: ProcessSet,
    /// More than there are in `from` if a number has counted a process twice.
    pub have: usize,
    /// The one process that it waits for, if they take turns.
    pub awaited: Option<ProcessId>,
    /// "round 2", or else the message that is counted.
    pub subject: String,
    /// How many it takes, if any will do.
    pub need: Option<usize>,
}

impl Heard {
    pub fn is_nameless(&self) -> bool {
        self.have > 0 && self.from.is_empty()
    }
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
                    if let Some((variable, is_quorum, counts)) = shape(expression, outline).filter(|_| all.len() < MOST)
                    {
                        let (body, locals) = (rule.body.head.start, rule.body.locals.len());
                        let condition = condition.clone();
                        let is_awaited = at == rule.body.head || !matches!(rule.when, When::Condition);
                        all.push(Self { condition, part, at, body, locals, is_awaited, variable, is_quorum, counts });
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
    use Operator::{AtLeast, AtMost, Equal, Greater, In, Less, Subset, Superset};
    let (operator, counted, goal) = counted_side(part)?;
    match (operator, &counted.form, &goal.form) {
        (Greater | Less | AtLeast | AtMost | Equal, Form::Function(Function::Size, parts), _) => {
            Some((parts.first()?, true, goal))
        }
        (Subset | Superset, ..) | (Equal, _, Form::Everyone | Form::Range(_) | Form::Slot(_)) => {
            Some((counted, false, goal))
        }
        (In, ..) => Some((goal, false, counted)),
        _ => None,
    }
}

/// The variable that a part of a condition counts, whether it asks for a quorum, and how it counts.
fn shape(part: &Expression, outline: &Outline) -> Option<(usize, bool, Counts)> {
    use Operator::{AtLeast, AtMost, Equal, Greater, In, Less};
    let (operator, counted, goal) = counted_side(part)?;
    let needs_all = matches!(goal.form, Form::Count) && factor(part) == 1;
    if matches!(operator, Greater | Less | AtLeast | AtMost | Equal) && outline.is_tally(counted, goal) {
        return Some((cell(counted)?.0, !needs_all, Counts::Number));
    }
    let (collection, is_sized, goal) = collection(part)?;
    let variable = variables(collection).into_iter().find(|&variable| outline.gathers[variable])?;
    if operator == In {
        let is_round = matches!(cell(goal), Some((it, None)) if outline.round == Some((it, "round")));
        return (is_round && outline.has_ranks[variable]).then_some((variable, false, Counts::Turn));
    }
    let is_plain = matches!(collection.form, Form::Slot(_) | Form::Index(_));
    let is_quorum = is_sized && is_plain && !needs_all && variables(goal).is_empty();
    Some((variable, is_quorum, Counts::Members))
}

impl Reader<'_> {
    fn cell(self, expression: &Expression, scope: &Scope) -> Option<(usize, Option<Value>)> {
        let (variable, index) = cell(expression)?;
        Some((variable, index.and_then(|index| self.value(index, scope))))
    }

    /// A number names its senders only if the raises that were seen make up all of it.
    fn numbered(self, counter: &Counter, scope: &Scope, raises: &[Raise]) -> Option<Heard> {
        let tally = self.tally(counter.part(), scope)?;
        let Count::Enough { have, need } = tally.count else { return None };
        let cell = self.cell(counted_side(counter.part())?.1, scope)?;
        let senders = || raises.iter().filter(|it| it.module == scope.module && it.cell == cell).map(|it| it.sender);
        let from = if senders().count() == have { senders().collect() } else { ProcessSet::EMPTY };
        let name = &self.wording.listing(scope.module.layer).variables[counter.variable];
        let subject = if tally.is_of_messages { tally.of.to_string() } else { name.to_string() };
        let (module, by) = (scope.module.clone(), self.process.me());
        // What takes more than there are processes is no count of processes.
        let is_of_processes = need <= self.wording.setup.processes.into();
        is_of_processes.then_some(Heard { module, by, from, have, awaited: None, subject, need: Some(need) })
    }

    fn heard(self, counter: &Counter, scope: &Scope, raises: &[Raise]) -> Option<Heard> {
        if counter.counts == Counts::Number {
            return self.numbered(counter, scope, raises);
        }
        let (layer, part) = (scope.module.layer, counter.part());
        let outline = &self.wording.sheet(layer).outline;
        let (mut collection, is_sized, goal) = collection(part)?;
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
        let from: ProcessSet = match self.value(collection, scope)? {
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
        let by = self.process.me();
        let awaited = match counter.counts {
            Counts::Turn => Some(process(&self.value(goal, scope)?).filter(|&p| p != by)?),
            Counts::Members | Counts::Number => None,
        };
        Some(Heard { module: scope.module.clone(), by, from, have: from.len(), awaited, subject, need })
    }

    /// Gives this reader's process these inputs, one after the other.
    pub fn recount(self, inputs: &mut dyn Iterator<Item = Input>) -> Recount {
        let mut process = self.process.clone();
        let mut watch = Watch { reader: self, running: Vec::new(), seen: Recount::default() };
        for input in inputs {
            watch.seen.closed.clear();
            _ = process.trace(&input, None, &mut watch);
        }
        watch.seen
    }
}

impl Viewer<'_> {
    /// The count of the first condition, from the top down, that more messages could make true.
    pub fn hearing(&self, modules: &[Scope], raises: &[Raise]) -> Option<Heard> {
        let reader = self.reader;
        for scope in modules {
            if self.decision(&scope.module).is_some() {
                return None;
            }
            let counters = &reader.wording.sheet(scope.module.layer).outline.counters;
            for counter in counters.iter().filter(|it| it.is_awaited && !reader.process.is_halted(&scope.module)) {
                let scope = &Scope { locals: vec![None; counter.locals], ..scope.clone() };
                let unmet = reader.false_parts(&counter.condition, scope);
                if unmet.iter().any(|part| part.span == counter.part().span)
                    && unmet.iter().all(|part| variables(part).contains(&counter.variable))
                    && let Some(heard) = reader.heard(counter, scope, raises)
                    && heard.need.is_none_or(|need| heard.have < need)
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
    /// The layer of each rule and routine that is running, and who sent what it has taken.
    running: Vec<(u8, Option<ProcessId>)>,
    seen: Recount,
}

impl Watch<'_> {
    fn changing(&mut self, at: Span, scope: &dyn Fn() -> Scope) {
        let (reader, Some(&(layer, sender))) = (self.reader, self.running.last()) else { return };
        for change in reader.wording.sheet(layer).outline.tallies.iter().filter(|it| it.at == at) {
            let (scope, raises) = (scope(), &mut self.seen.raises);
            match change.raises.as_ref().and_then(|it| reader.cell(it, &scope)).zip(sender) {
                Some((cell, sender)) => raises.push(Raise { module: scope.module, cell, sender }),
                None => raises.retain(|it| it.module != scope.module || it.cell.0 != change.variable),
            }
        }
    }

    fn passed(&mut self, at: Span, scope: &dyn Fn() -> Scope) {
        let (reader, Some(&(layer, _))) = (self.reader, self.running.last()) else { return };
        let counters = &reader.wording.sheet(layer).outline.counters;
        let Some(counter) = counters.iter().find(|it| it.at == at && it.counts != Counts::Turn) else { return };
        let scope = scope();
        let Some(heard) = reader.heard(counter, &scope, &self.seen.raises) else { return };
        let worded = reader.first(&scope, &|it| it.kind == Kind::Majority && it.body == Some(counter.body));
        let name = worded.unwrap_or_else(|| {
            let member = reader.wording.memberships(&scope.module).next();
            let member = member.map(|(unit, key)| format!(" in {} {}", unit.name, reader.palette.tight(key)));
            format!("{} to {}{}", heard.subject, reader.process.me(), member.unwrap_or_default())
        });
        let all = &mut self.seen.closed;
        if all.len() == MOST {
            all.remove(0);
        }
        all.push(Closed { heard, name, variable: counter.variable });
    }
}

impl Tracer for Watch<'_> {
    fn enter(&mut self, body: &Body, event: Option<&Event>, scope: &dyn Fn() -> Scope) {
        let sender =
            if let Some([Value::Process(p), _, ..]) = event.map(|it| &it.values[..]) { Some(*p) } else { None };
        self.running.push((scope().module.layer, sender));
        self.passed(body.head, scope);
    }

    fn leave(&mut self, _: &Body, _: &dyn Fn() -> Scope) {
        self.running.pop();
    }

    fn statement(&mut self, span: Span, outcome: Option<bool>, scope: &dyn Fn() -> Scope) {
        self.changing(span, scope);
        if outcome == Some(true) {
            self.passed(span, scope);
        }
    }

    fn effect(&mut self, _: &Address, _: Span, _: &Effect) {}

    fn refused(&mut self, _: &Address, _: &Event, _: Refusal) {}
}
