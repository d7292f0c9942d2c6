//! A listing with its naming and layout taken out.
//!
//! Variables, locals, routines and tags are numbered as they are first met, and instances go by their interface. Rules
//! are met in the order of their shapes without any names, so the order in which they were written does not show either.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::rc::Rc;

use indexmap::IndexSet;

use crate::listing::Listing;
use crate::listing::program::{Choice, Does, Expression, Form, Pattern, Port, Rule, Slot, Statement, Target, When};
use crate::listing::syntax::GIVEN_TAGS;
use crate::model::Value;

/// Equal for two listings if one is the other with other names, comments, spellings and layout.
pub fn of(listing: &Listing) -> String {
    let alone = |write: &dyn Fn(&mut Writer)| {
        let mut writer = Writer::new(listing);
        write(&mut writer);
        writer.text
    };
    let (first, rules): (Vec<&Rule>, Vec<&Rule>) =
        listing.rules.iter().partition(|rule| matches!(rule.when, When::Init(_)));
    let mut alike: BTreeMap<String, Vec<&Rule>> = BTreeMap::new();
    rules.into_iter().for_each(|rule| alike.entry(alone(&|writer| writer.rule(rule))).or_default().push(rule));
    let mut groups: Vec<Vec<&Rule>> = alike.into_values().collect();
    groups.sort_by_key(Vec::len);
    let mut writer = Writer::new(listing);
    writer.word(&listing.implements.key);
    // Rules of one shape come last, and are told apart by the names that they share with the others.
    for mut group in groups {
        group.sort_by_cached_key(|rule| writer.preview(rule));
        group.into_iter().for_each(|rule| writer.rule(rule));
    }
    writer.routines();
    // The lines of `Init` are a list of declarations, which people order as they please.
    for rule in first {
        writer.head(rule);
        let mut statements: Vec<&Statement> = rule.body.statements.iter().collect();
        statements.sort_by_cached_key(|statement| {
            let place = match statement.kind {
                Does::Assign(Target::Slot(Slot::Variable(index), _), _) => writer.variables.get_index_of(&index),
                _ => None,
            };
            (place, alone(&|writer| writer.statement(statement)))
        });
        statements.into_iter().for_each(|statement| writer.statement(statement));
    }
    writer.routines();
    writer.text
}

struct Writer<'a> {
    listing: &'a Listing,
    text: String,
    variables: IndexSet<usize>,
    locals: IndexSet<usize>,
    tags: IndexSet<Rc<str>>,
    /// The routines that have been called, and how many of them are written.
    called: IndexSet<usize>,
    written: usize,
}

impl<'a> Writer<'a> {
    fn new(listing: &'a Listing) -> Self {
        let (variables, locals, tags, called) = Default::default();
        Self { listing, text: String::new(), variables, locals, tags, called, written: 0 }
    }

    /// How a rule would be written next.
    fn preview(&self, rule: &Rule) -> String {
        let (variables, tags, called) = (self.variables.clone(), self.tags.clone(), self.called.clone());
        let mut writer = Self { variables, tags, called, ..Self::new(self.listing) };
        writer.rule(rule);
        writer.text
    }

    fn word(&mut self, word: impl std::fmt::Debug) {
        _ = write!(self.text, "{word:?} ");
    }

    fn list<T>(&mut self, items: &[T], write: fn(&mut Self, &T)) {
        self.word(items.len());
        items.iter().for_each(|item| write(self, item));
    }

    fn apply(&mut self, word: impl std::fmt::Debug, parts: &[Expression]) {
        self.word(word);
        self.list(parts, Self::expression);
    }

    fn rule(&mut self, rule: &Rule) {
        self.head(rule);
        self.block(&rule.body.statements);
    }

    fn head(&mut self, rule: &Rule) {
        self.locals.clear();
        self.word(std::mem::discriminant(&rule.when));
        match &rule.when {
            When::Init(values) => self.list(values, Self::pattern),
            When::Event { port, member, name, values } => {
                self.event(*port, name);
                self.list(member.as_slice(), Self::pattern);
                self.list(values, Self::pattern);
            }
            When::Exists(pattern, among) => {
                self.pattern(pattern);
                self.expression(among);
            }
            When::Recovery | When::Condition => {}
        }
        self.apply("such that", rule.condition.as_slice());
    }

    /// Those that are called and not yet written. One that nothing calls is left out.
    fn routines(&mut self) {
        while let Some(&index) = self.called.get_index(self.written) {
            let routine = &self.listing.routines[index];
            (self.written, self.locals) = (self.written + 1, (0..routine.parameters).collect());
            self.block(&routine.body.statements);
        }
    }

    fn event(&mut self, port: Port, name: &str) {
        if let Port::Below(place) = port {
            let (uses, place) = (&self.listing.uses, usize::from(place));
            let key = &uses[place].interface.key;
            self.word((key, uses[..place].iter().filter(|earlier| earlier.interface.key == *key).count()));
        }
        self.word(name);
    }

    fn block(&mut self, statements: &[Statement]) {
        self.list(statements, Self::statement);
    }

    fn statement(&mut self, statement: &Statement) {
        self.word(std::mem::discriminant(&statement.kind));
        match &statement.kind {
            Does::Assign(target, value) | Does::Append(target, value) | Does::Remove(target, value) => {
                self.target(target);
                self.expression(value);
            }
            Does::Call(routine, values) => self.call(*routine, values),
            Does::Trigger { port, member, name, values } => {
                self.event(*port, name);
                self.apply("member", member.as_slice());
                self.apply("values", values);
            }
            Does::If { condition, then, otherwise } => {
                self.expression(condition);
                self.block(then);
                self.block(otherwise);
            }
            Does::Forall(choice, body) | Does::WhileExists(choice, body) => {
                self.choice(choice);
                self.block(body);
            }
            Does::While(condition, body) => {
                self.expression(condition);
                self.block(body);
            }
            Does::Initialize { family, member, with } => {
                self.event(Port::Below(*family), "Init");
                self.expression(member);
                self.list(with, |writer, (_, value)| writer.expression(value));
            }
            Does::Store(variables) | Does::Retrieve(variables) => {
                self.list(variables, |writer, &index| writer.slot(Slot::Variable(index)));
            }
            Does::Return(value) => self.apply("value", value.as_slice()),
            Does::Halt => {}
        }
    }

    fn call(&mut self, routine: usize, values: &[Expression]) {
        let number = self.called.insert_full(routine).0;
        self.apply(number, values);
    }

    fn slot(&mut self, slot: Slot) {
        let numbered = match slot {
            Slot::Variable(index) => Slot::Variable(self.variables.insert_full(index).0),
            Slot::Local(index) => Slot::Local(self.locals.insert_full(index).0),
        };
        self.word(numbered);
    }

    /// A name that is bound anew gets a new number, since a copy may use two names where the original uses one twice.
    fn bind(&mut self, local: usize) {
        if let Some(place) = self.locals.get_index_of(&local) {
            _ = self.locals.replace_index(place, usize::MAX - place);
        }
        self.slot(Slot::Local(local));
    }

    fn constant(&mut self, value: &Value) {
        match value {
            Value::Word(tag) if !GIVEN_TAGS.contains(&&**tag) => {
                let number = self.tags.insert_full(tag.clone()).0;
                self.word(("tag", number));
            }
            other => self.word(other),
        }
    }

    fn target(&mut self, target: &Target) {
        match target {
            Target::Slot(slot, indices) => {
                self.slot(*slot);
                self.list(indices, Self::expression);
            }
            Target::Sequence(targets) => self.list(targets, Self::target),
        }
    }

    fn pattern(&mut self, pattern: &Pattern) {
        self.word(std::mem::discriminant(pattern));
        match pattern {
            Pattern::Bind(local) => self.bind(*local),
            Pattern::Constant(value) => self.constant(value),
            Pattern::Known(known) => self.expression(known),
            Pattern::Sequence(parts) => self.list(parts, Self::pattern),
        }
    }

    fn choice(&mut self, choice: &Choice) {
        self.expression(&choice.among);
        self.pattern(&choice.pattern);
        self.apply("such that", choice.condition.as_slice());
    }

    fn expression(&mut self, expression: &Expression) {
        self.word(std::mem::discriminant(&expression.form));
        match &expression.form {
            Form::Constant(value) => self.constant(value),
            Form::Slot(slot) => self.slot(*slot),
            Form::Me | Form::Everyone | Form::Count => {}
            Form::Sequence(parts) | Form::Set(parts) => self.list(parts, Self::expression),
            Form::Range(parts) | Form::Index(parts) => self.list(&**parts, Self::expression),
            Form::Comprehension(parts) => {
                self.choice(&parts.1);
                self.expression(&parts.0);
            }
            Form::Table(part) | Form::Not(part) | Form::Negate(part) => self.expression(part),
            Form::Binary(operator, parts) => self.apply(operator, &**parts),
            Form::Exists(choice) | Form::Forall(choice) => self.choice(choice),
            Form::Function(function, values) => self.apply(function, values),
            Form::Call(routine, values) => self.call(*routine, values),
        }
    }
}
