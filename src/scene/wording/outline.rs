//! What can be told of a listing from its text alone.

use std::rc::Rc;

use super::counts::Counter;
use crate::listing::Listing;
use crate::listing::program::{
    Body, Does, Expression, Form, Function, Operator, Pattern, Port, Rule, Slot, Span, Statement, Target, When,
};
use crate::model::Value;

#[derive(Debug)]
pub(in crate::scene) struct Outline {
    /// For each variable, whether it holds rounds, ranks and the like, which must not get the colour of a proposal
    /// that happens to be the same number.
    pub counts: Vec<bool>,
    /// The parts of messages that hold such numbers, by tag and place.
    counting_parts: Vec<(Value, usize)>,
    /// For each variable, the tag of the message that adds to it, if just one kind does.
    pub filled_by: Vec<Option<Rc<str>>>,
    /// For each variable, whether any message adds to it, and whether by the rank of a process.
    pub gathers: Vec<bool>,
    pub has_ranks: Vec<bool>,
    /// Every statement that changes a number which messages raise by one.
    pub tallies: Vec<Change>,
    pub counters: Vec<Counter>,
    /// The variables that say most about a process: those that a message sets together, with its value last, or else
    /// the one that takes a proposal.
    pub state: Vec<usize>,
    /// The variable `round`, or else `ets`, with what it counts.
    pub round: Option<(usize, &'static str)>,
}

#[derive(Debug)]
pub(in crate::scene) struct Change {
    pub at: Span,
    pub variable: usize,
    /// The variable or its cell, if this is a `Deliver` rule's `acks := acks + 1`.
    pub raises: Option<Expression>,
}

impl Outline {
    pub fn of(listing: &Listing) -> Self {
        let variables = listing.variables.len();
        let round = [("round", "round"), ("ets", "epoch")].iter().find_map(|it| Some((listing.variable(it.0)?, it.1)));
        let mut outline = Self {
            counts: vec![false; variables],
            counting_parts: Vec::new(),
            filled_by: vec![None; variables],
            gathers: vec![false; variables],
            has_ranks: vec![false; variables],
            tallies: Vec::new(),
            counters: Vec::new(),
            state: Vec::new(),
            round,
        };
        listing.parameters.iter().for_each(|&(_, variable)| outline.counts[variable] = true);
        // The second pass finds those that are copied from a counter further down.
        for statement in bodies(listing).chain(bodies(listing)).flat_map(statements) {
            match &statement.kind {
                Does::Assign(target, value) => outline.note_assignment(target, value),
                Does::Trigger { values, .. } => values.iter().for_each(|value| outline.note_message(value)),
                _ => {}
            }
        }
        let mut is_mixed = vec![false; variables];
        for (rule, tag) in listing.rules.iter().filter_map(|rule| Some((rule, tag_of(rule)?))) {
            for variable in statements(&rule.body).into_iter().filter_map(adds_to) {
                is_mixed[variable] |= outline.filled_by[variable].as_ref().is_some_and(|other| other != tag);
                outline.filled_by[variable] = (!is_mixed[variable]).then(|| tag.clone());
            }
        }
        listing.rules.iter().for_each(|rule| outline.note_rule(rule));
        for statement in bodies(listing).flat_map(statements) {
            for variable in 0..variables {
                let writes = match &statement.kind {
                    Does::Assign(target, _) => sets(target, variable),
                    Does::Retrieve(all) => all.contains(&variable),
                    _ => false,
                };
                let known = || outline.tallies.iter().filter(|it| it.variable == variable);
                if writes && known().next().is_some() && known().all(|it| it.at != statement.span) {
                    outline.tallies.push(Change { at: statement.span, variable, raises: None });
                }
            }
        }
        outline.counters = Counter::all(listing, &outline);
        outline
    }

    fn note_rule(&mut self, rule: &Rule) {
        let When::Event { port, name, values, .. } = &rule.when else { return };
        let (is_delivery, is_proposal) = (&**name == "Deliver", (*port, &**name) == (Port::Own, "Propose"));
        let carried = match values.last() {
            Some(Pattern::Sequence(parts)) => parts.last(),
            last => last,
        };
        let is_carried = |form: &Form| matches!((form, carried), (Form::Slot(Slot::Local(it)), Some(Pattern::Bind(local))) if it == local);
        let variable =
            |target: &Target| if let Target::Slot(Slot::Variable(it), _) = target { Some(*it) } else { None };
        for statement in statements(&rule.body) {
            let Does::Assign(target, value) = &statement.kind else { continue };
            if let Some(variable) = adds_to(statement).filter(|_| is_delivery) {
                let is_rank = |form: &Form| matches!(form, Form::Function(Function::Rank, _));
                let by_rank = matches!(target, Target::Slot(_, indices) if indices.iter().any(|it| has(it, &is_rank)));
                self.gathers[variable] |= !matches!(value.form, Form::Binary(Operator::Without, _));
                self.has_ranks[variable] |= by_rank || has(value, &is_rank);
                if let Form::Binary(Operator::Plus, sides) = &value.form
                    && let Some(one) = sides.iter().position(|it| matches!(it.form, Form::Constant(Value::Number(1))))
                    && cell(&sides[1 - one]).is_some_and(|(it, _)| it == variable)
                    && self.round.is_none_or(|(round, _)| round != variable)
                {
                    self.tallies.push(Change { at: statement.span, variable, raises: Some(sides[1 - one].clone()) });
                }
            }
            match (target, &value.form) {
                (Target::Sequence(targets), Form::Sequence(parts))
                    if is_delivery && parts.last().is_some_and(|last| is_carried(&last.form)) =>
                {
                    self.state = targets.iter().filter_map(variable).take(3).collect();
                }
                _ if is_proposal && self.state.is_empty() && has(value, &is_carried) => {
                    self.state.extend(variable(target))
                }
                _ => {}
            }
        }
    }

    /// Whether this is a number that messages raise by one, and the goal is the same all through a run.
    pub(super) fn is_tally(&self, counted: &Expression, goal: &Expression) -> bool {
        cell(counted).is_some_and(|(variable, _)| self.tallies.iter().any(|it| it.variable == variable))
            && !has(goal, &|form| matches!(form, Form::Slot(_)))
    }

    pub fn is_counting_part(&self, tag: &Value, place: usize) -> bool {
        self.counting_parts.iter().any(|part| part.0 == *tag && part.1 == place)
    }

    fn note_assignment(&mut self, target: &Target, value: &Expression) {
        match (target, &value.form) {
            (Target::Slot(Slot::Variable(variable), _), _) => self.counts[*variable] |= self.is_count(value),
            (Target::Sequence(targets), Form::Sequence(values)) => {
                targets.iter().zip(values).for_each(|(target, value)| self.note_assignment(target, value));
            }
            (Target::Slot(Slot::Local(_), _) | Target::Sequence(_), _) => {}
        }
    }

    fn note_message(&mut self, message: &Expression) {
        if let Form::Sequence(parts) = &message.form
            && let Some(Form::Constant(tag)) = parts.first().map(|part| &part.form)
        {
            for (place, part) in parts.iter().enumerate() {
                if self.is_count(part) && !self.is_counting_part(tag, place) {
                    self.counting_parts.push((tag.clone(), place));
                }
            }
        }
    }

    fn is_count(&self, expression: &Expression) -> bool {
        use Operator::{Divide, Minus, Modulo, Plus, Times};
        match &expression.form {
            Form::Constant(Value::Number(_))
            | Form::Count
            | Form::Binary(Times | Divide | Modulo | Plus | Minus, _)
            | Form::Function(Function::Size | Function::Rank, _) => true,
            Form::Slot(Slot::Variable(variable)) => self.counts[*variable],
            Form::Index(parts) => self.is_count(&parts[0]),
            Form::Sequence(_) => false,
            _ => operands(expression).iter().any(|part| self.is_count(part)),
        }
    }
}

fn has(expression: &Expression, is_it: &dyn Fn(&Form) -> bool) -> bool {
    is_it(&expression.form) || operands(expression).iter().any(|operand| has(operand, is_it))
}

/// The variable in `acks` or `acks[r]`, and the index.
pub(super) fn cell(expression: &Expression) -> Option<(usize, Option<&Expression>)> {
    let (whole, index) = match &expression.form {
        Form::Index(parts) => (&parts[0], Some(&parts[1])),
        _ => (expression, None),
    };
    if let Form::Slot(Slot::Variable(variable)) = whole.form { Some((variable, index)) } else { None }
}

fn sets(target: &Target, variable: usize) -> bool {
    match target {
        Target::Slot(slot, _) => *slot == Slot::Variable(variable),
        Target::Sequence(targets) => targets.iter().any(|it| sets(it, variable)),
    }
}

/// The variable that a statement changes a part of, and does not just reset.
fn adds_to(statement: &Statement) -> Option<usize> {
    match &statement.kind {
        Does::Append(Target::Slot(Slot::Variable(variable), _), _) => Some(*variable),
        Does::Assign(Target::Slot(Slot::Variable(variable), indices), value) => {
            (!indices.is_empty() || variables(value).contains(variable)).then_some(*variable)
        }
        _ => None,
    }
}

/// The variables that an expression names, from left to right.
pub(super) fn variables(expression: &Expression) -> Vec<usize> {
    match expression.form {
        Form::Slot(Slot::Variable(variable)) => vec![variable],
        _ => operands(expression).iter().flat_map(variables).collect(),
    }
}

/// The tag of the message that a rule takes.
fn tag_of(rule: &Rule) -> Option<&Rc<str>> {
    let When::Event { values, .. } = &rule.when else { return None };
    let Pattern::Sequence(parts) = values.last()? else { return None };
    if let Pattern::Constant(Value::Word(tag)) = parts.first()? { Some(tag) } else { None }
}

pub(in crate::scene) fn bodies(listing: &Listing) -> impl Iterator<Item = &Body> {
    listing.rules.iter().map(|rule| &rule.body).chain(listing.routines.iter().map(|routine| &routine.body))
}

/// All of them as written, those inside others too.
pub(in crate::scene) fn statements(body: &Body) -> Vec<&Statement> {
    fn add<'a>(block: &'a [Statement], all: &mut Vec<&'a Statement>) {
        for statement in block {
            all.push(statement);
            match &statement.kind {
                Does::If { then, otherwise, .. } => [then, otherwise].into_iter().for_each(|block| add(block, all)),
                Does::Forall(_, block) | Does::While(_, block) | Does::WhileExists(_, block) => add(block, all),
                _ => {}
            }
        }
    }
    let mut all = Vec::new();
    add(&body.statements, &mut all);
    all
}

/// The parts of an expression that mean something outside it.
pub(super) fn operands(expression: &Expression) -> &[Expression] {
    match &expression.form {
        Form::Constant(_) | Form::Slot(_) | Form::Me | Form::Everyone | Form::Count => &[],
        Form::Sequence(parts) | Form::Set(parts) | Form::Function(_, parts) | Form::Call(_, parts) => parts,
        Form::Range(parts) | Form::Index(parts) | Form::Binary(_, parts) => &parts[..],
        Form::Table(part) | Form::Not(part) | Form::Negate(part) => std::slice::from_ref(part),
        Form::Comprehension(parts) => std::slice::from_ref(&parts.1.among),
        Form::Exists(choice) | Form::Forall(choice) => std::slice::from_ref(&choice.among),
    }
}
