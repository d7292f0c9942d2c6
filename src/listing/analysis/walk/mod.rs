//! Runs a listing's rules on shapes in place of values, and so for all the values that those allow at once.
//!
//! Shapes flow forwards. Needs flow backwards in the same walk: each expression is told how much of its value is
//! needed, and passes that on to what it reads. A condition is always needed, and so is whatever decides whether an
//! operation fails. So two modules that agree on what is needed take the same way through every rule.

mod assignments;
mod conditions;
mod expressions;
mod path;
mod statements;

use std::cell::Cell;
use std::rc::Rc;

pub use path::Path;

use super::need::Need;
use super::range::{Range, Tags};
use super::shape::{Shape, Trend};
use crate::listing::Layer;
use crate::listing::program::{Listing, Pattern, Port, Slot, When};
use crate::model::Value;

/// How many expressions and statements one walker may visit before it gives up.
const FUEL: u32 = 200_000;
const MOST_DEPTH: u32 = 96;
/// Sets of variables and of signals are words of this many bits.
pub const MOST_BITS: usize = 64;

/// What is needed of each variable, and of each local of each rule and routine.
#[derive(Debug)]
pub struct Needs {
    slots: Vec<Cell<Need>>,
    /// Where the locals of each rule begin, and then those of each routine.
    starts: Vec<usize>,
}

impl Needs {
    pub fn none(listing: &Listing) -> Self {
        let mut starts = Vec::new();
        let mut count = listing.variables.len();
        for body in listing.rules.iter().map(|rule| &rule.body).chain(listing.routines.iter().map(|it| &it.body)) {
            starts.push(count);
            count += body.locals.len();
        }
        Self { slots: vec![Cell::new(Need::NOTHING); count], starts }
    }

    fn cell(&self, body: usize, slot: Slot) -> &Cell<Need> {
        match slot {
            Slot::Variable(variable) => &self.slots[variable],
            Slot::Local(local) => &self.slots[self.starts[body] + local],
        }
    }

    pub fn of_variable(&self, variable: usize) -> Need {
        self.slots[variable].get()
    }

    fn of_pattern(&self, rule: usize, pattern: &Pattern) -> Need {
        if let Pattern::Bind(local) = pattern { self.cell(rule, Slot::Local(*local)).get() } else { Need::ALL }
    }

    /// What the rules for messages on this port need of each field of one.
    pub fn of_fields(&self, listing: &Listing, port: Port, fields: &[Range], tags: &Tags) -> Vec<Need> {
        let mut needs = vec![Need::NOTHING; fields.len()];
        for (index, rule) in listing.rules.iter().enumerate() {
            let When::Event { port: its_port, values, .. } = &rule.when else { continue };
            match values.last().filter(|_| *its_port == port) {
                Some(Pattern::Sequence(patterns)) if patterns.len() == fields.len() => {
                    let excludes = |(pattern, field): (&Pattern, &Range)| matches!(pattern, Pattern::Constant(constant) if !field.meets(Range::of(constant, tags)));
                    let may_match = !patterns.iter().zip(fields).any(excludes);
                    for (need, pattern) in needs.iter_mut().zip(patterns) {
                        if may_match || matches!(pattern, Pattern::Constant(_)) {
                            // The sender's variables say nothing of which cells a recipient is done with.
                            *need = Need { unless_in: 0, ..need.join(self.of_pattern(index, pattern)) };
                        }
                    }
                }
                Some(Pattern::Constant(Value::Sequence(items))) if items.len() == fields.len() => needs.fill(Need::ALL),
                Some(Pattern::Sequence(_) | Pattern::Constant(_)) | None => {}
                Some(whole) if self.of_pattern(index, whole).is_shallow() => {}
                Some(_) => needs.fill(Need::ALL),
            }
        }
        needs
    }
}

/// An event that a module may get, or trigger.
#[derive(Clone, Debug)]
pub struct Signal {
    /// Where the statement that triggers it starts in its listing.
    pub site: u32,
    pub port: Port,
    pub member: Range,
    /// `None` for `Initialize`.
    pub name: Option<Rc<str>>,
    pub values: Vec<Shape>,
}

impl Signal {
    /// One that no listing triggers.
    pub fn event(port: Port, name: Rc<str>, values: Vec<Shape>) -> Self {
        Self { site: 0, port, member: Range::ANY, name: Some(name), values }
    }
}

/// All that a walk takes for granted.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub layer: &'a Layer,
    pub tags: &'a Tags,
    pub me: Range,
    /// `Π` and `N`.
    pub everyone: Range,
    pub count: Range,
    /// What the recipients of its messages need, unless messages have to stay whole.
    pub recipients: Option<&'a Needs>,
    /// What each variable may be on disk. `None` where `store` and `retrieve` do nothing.
    pub disk: Option<&'a [Shape]>,
    pub stores_matter: bool,
    /// A member whose future is asked for, with the requests that halt it. A way that makes one is not followed on.
    pub until: Option<(Port, Range, &'a [Rc<str>])>,
    /// The layer's [marks](super::marks), and the variables as they are today, or none if that is not known.
    pub marks: &'a [Vec<usize>],
    pub today: &'a [Value],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// It adds to the needs, and follows what happens to the variables.
    Learn,
    /// The same, but it leaves the needs as they are.
    Try,
    /// It stops at the first thing that would matter. What does not matter, it does not carry out.
    Probe,
}

/// What a walker has come across.
#[derive(Clone, Default)]
pub struct Findings {
    /// It ran out of fuel, or met something that it does not understand. Nothing that it found can be trusted.
    pub has_given_up: bool,
    pub may_fail: bool,
    /// In a probe: a change to something that is needed, a store or a halt.
    pub matters: bool,
    /// A need, a signal or a stored shape has grown.
    pub has_grown: bool,
    pub may_rest: bool,
    pub uses_self: bool,
    pub retrieves: bool,
    pub signals: Vec<Signal>,
    /// For each variable: its trend, and whether that is the trend of its cells.
    pub trends: Vec<(Trend, bool)>,
    pub stored: Vec<Shape>,
}

impl Findings {
    pub fn of(listing: &Listing) -> Self {
        let variables = listing.variables.len();
        Self {
            trends: vec![(Trend::Fixed, false); variables],
            stored: vec![Shape::EMPTY; variables],
            ..Self::default()
        }
    }
}

pub struct Walker<'a> {
    given: Given<'a>,
    listing: &'a Listing,
    needs: &'a Needs,
    mode: Mode,
    pub found: Findings,
    /// The rule or the routine that it is in, as [`Needs`] counts them.
    body: usize,
    /// The paths that have left it by `return`, each with its value; what is needed of that; and whether it is a function.
    returned: Vec<(Path<'a>, Option<Shape>)>,
    result: Need,
    is_in_function: bool,
    /// The variables that have been read, as bits.
    reads: u64,
    fuel: u32,
    depth: u32,
}

impl<'a> Walker<'a> {
    pub fn new(given: Given<'a>, needs: &'a Needs, mode: Mode) -> Self {
        let listing = &*given.layer.listing;
        Self {
            given,
            listing,
            needs,
            mode,
            found: if mode == Mode::Probe { Findings::default() } else { Findings::of(listing) },
            body: 0,
            returned: Vec::new(),
            result: Need::NOTHING,
            is_in_function: false,
            reads: 0,
            fuel: FUEL,
            depth: 0,
        }
    }

    /// Runs one rule from these variables, for this event if it takes one. Returns the ways out that do not halt.
    pub fn rule(&mut self, index: usize, variables: &[Shape], event: Option<&Signal>) -> Vec<Path<'a>> {
        let Some(entry) = self.enter(index, variables, event) else { return Vec::new() };
        let rule = &self.listing.rules[index];
        let standing = matches!(rule.when, When::Condition | When::Exists(..));
        let before = standing.then(|| (self.reads, entry.variables().iter().map(|it| it.range).collect::<Vec<_>>()));
        let mut exits = self.block(&rule.body.statements, vec![entry]);
        exits.extend(self.returned.drain(..).map(|(path, _)| path));
        if let Some((reads, before)) = before {
            self.keep_resting(reads, &before, &exits);
        }
        exits
    }

    /// Whether the event can have the name, the constants and the lengths that this rule asks for.
    pub fn may_be_for(&self, index: usize, event: &Signal) -> bool {
        let When::Event { port, name, values, .. } = &self.listing.rules[index].when else { return false };
        (*port, values.len(), Some(name)) == (event.port, event.values.len(), event.name.as_ref())
            && values.iter().zip(&event.values).all(|(pattern, value)| self.may_have_shape(pattern, value))
    }

    /// Whether some rule that may take this delivery needs to know who sent it.
    pub fn needs_sender(&self, delivery: &Signal) -> bool {
        self.listing.rules.iter().enumerate().any(|(index, rule)| {
            let When::Event { values, .. } = &rule.when else { return false };
            self.may_be_for(index, delivery) && !self.needs.of_pattern(index, &values[0]).is_shallow()
        })
    }

    /// How many expressions and statements it has visited.
    pub fn work(&self) -> u32 {
        FUEL - self.fuel
    }

    /// The path at the start of a rule's statements, if the rule can fire.
    pub fn enter(&mut self, index: usize, variables: &[Shape], event: Option<&Signal>) -> Option<Path<'a>> {
        let rule = &self.listing.rules[index];
        if event.is_some_and(|event| !self.may_be_for(index, event)) {
            return None;
        }
        let mut path = Path::new(variables, rule.body.locals.len());
        (self.body, self.reads) = (index, 0);
        let mut fits = true;
        match &rule.when {
            When::Init(patterns) => patterns.iter().for_each(|it| fits &= self.bind(it, &Shape::ANY, &mut path)),
            When::Event { member, values, .. } => {
                member.iter().for_each(|it| fits &= self.bind(it, &Shape::ANY, &mut path));
                values.iter().zip(&event?.values).for_each(|(it, value)| fits &= self.bind(it, value, &mut path));
            }
            When::Exists(pattern, among) => return self.choose(pattern, among, rule.condition.as_ref(), path).0,
            When::Recovery | When::Condition => {}
        }
        self.meets(rule.condition.as_ref(), Some(path).filter(|_| fits)?).0
    }

    /// A standing rule that changes nothing rests until what its condition read changes. So unless it surely changes
    /// something, every change to those variables matters, and so does every change that it makes.
    fn keep_resting(&mut self, reads: u64, before: &[Range], exits: &[Path]) {
        let is_in = |set: u64, variable: usize| set >> variable & 1 == 1;
        let mut may_rest = false;
        for exit in exits.iter().filter(|exit| exit.counted == 0) {
            let after = |variable: usize| exit.variables()[variable].range;
            match (0..before.len()).find(|&it| is_in(exit.assigned, it) && !before[it].meets(after(it))) {
                Some(it) if before[it].whole_kinds().meets(after(it)) => self.need(Slot::Variable(it), Need::ALL),
                Some(it) => self.need(Slot::Variable(it), Need::KIND),
                None => may_rest = true,
            }
        }
        if may_rest {
            self.found.may_rest = true;
            let touched = exits.iter().fold(reads, |all, exit| all | exit.assigned);
            (0..before.len()).filter(|&it| is_in(touched, it)).for_each(|it| self.need(Slot::Variable(it), Need::ALL));
        }
    }

    /// Runs the standing rules, and the others on these events, until the variables cover all that they can become.
    pub fn settle(&mut self, variables: &mut [Shape], events: &[Signal]) -> bool {
        let mut has_grown = false;
        loop {
            for (index, rule) in self.listing.rules.iter().enumerate() {
                match rule.when {
                    When::Event { .. } => events.iter().for_each(|event| self.advance(index, variables, Some(event))),
                    When::Condition | When::Exists(..) => self.advance(index, variables, None),
                    When::Init(_) | When::Recovery => {}
                }
            }
            if !std::mem::take(&mut self.found.has_grown) || self.found.has_given_up {
                return has_grown;
            }
            has_grown = true;
        }
    }

    /// Adds to the variables what one rule can make of them.
    pub fn advance(&mut self, index: usize, variables: &mut [Shape], event: Option<&Signal>) {
        for exit in self.rule(index, variables, event) {
            for (variable, shape) in exit.variables().iter().enumerate() {
                self.found.has_grown |= exit.assigned >> variable & 1 == 1 && variables[variable].absorb(shape);
            }
        }
    }

    /// Whether no rule can do anything with this event that matters, but for the signals that it then finds.
    pub fn only_signals(&mut self, variables: &[Shape], event: &Signal) -> bool {
        (0..self.listing.rules.len()).for_each(|index| drop(self.rule(index, variables, Some(event))));
        !self.is_over()
    }

    pub fn is_harmless(&mut self, variables: &[Shape], event: &Signal) -> bool {
        self.only_signals(variables, event) && self.found.signals.is_empty()
    }

    fn is_over(&self) -> bool {
        self.found.has_given_up || self.mode == Mode::Probe && (self.found.matters || self.found.may_fail)
    }

    fn need(&mut self, slot: Slot, need: Need) {
        if self.mode == Mode::Learn {
            let cell = self.needs.cell(self.body, slot);
            self.found.has_grown |= cell.replace(cell.get().join(need)) != cell.get();
        }
    }

    fn need_of(&self, slot: Slot) -> Need {
        self.needs.cell(self.body, slot).get()
    }

    /// Goes one level deeper, unless that takes too much. Then it gives up, and returns `None`.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.found.has_given_up |= self.fuel == 0 || self.depth == MOST_DEPTH;
        if self.found.has_given_up {
            return None;
        }
        (self.fuel, self.depth) = (self.fuel - 1, self.depth + 1);
        let outcome = inner(self);
        self.depth -= 1;
        Some(outcome)
    }

    /// Works something out without needing anything for it. `None` if it may fail.
    fn attempt<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let before = (std::mem::replace(&mut self.mode, Mode::Try), std::mem::take(&mut self.found.may_fail));
        let outcome = Some(inner(self)).filter(|_| !self.found.may_fail);
        (self.mode, self.found.may_fail) = before;
        outcome
    }

    /// Notes an operation that fails on any other kind of value.
    fn expect(&mut self, shape: &Shape, kinds: u64) {
        self.found.may_fail |= !shape.range.is_only(kinds);
    }
}
