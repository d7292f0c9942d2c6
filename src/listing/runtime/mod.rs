//! Runs a stack of listings as one process.

use std::rc::Rc;

use super::Stack;
use super::program::{Body, Expression, Port, Span};
use crate::model::{Address, Automaton, Effect, Input, ProcessId, ProcessSet, Reaction, Round, RunError, Value};

/// A tree of modules, and a disk.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Interpreter {}

/// An event on its way to a module, or held there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Event {
    pub port: Port,
    pub member: Option<Value>,
    pub name: Rc<str>,
    pub values: Vec<Value>,
}

/// A module's variables at one moment, and the locals of any rule that is running. It costs little to keep.
#[derive(Clone, Debug)]
pub struct Scope {
    pub module: Address,
    pub variables: Vec<Value>,
    /// `None` for a name that is not bound yet.
    pub locals: Vec<Option<Value>>,
}

/// Why an event was not taken.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// The rule at this index fails only on its condition, or on a known name. The scope has what its pattern bound.
    Held(usize, Scope),
    /// It is for a member that has yet to be initialised.
    Early,
    Halted,
    NoRule,
}

/// Is told all that happens in a step, in order.
pub trait Tracer {
    /// A rule starts, for this event unless it is a standing one; or a routine, with `None` too.
    fn enter(&mut self, body: &Body, event: Option<&Event>, scope: &dyn Fn() -> Scope);
    fn leave(&mut self, body: &Body, scope: &dyn Fn() -> Scope);
    /// A statement is about to run. For an `if`, `outcome` is its condition.
    fn statement(&mut self, span: Span, outcome: Option<bool>, scope: &dyn Fn() -> Scope);
    /// The statement at `span` of this module has come to have this effect.
    fn effect(&mut self, module: &Address, span: Span, effect: &Effect);
    fn refused(&mut self, module: &Address, event: &Event, why: Refusal);
}

impl Interpreter {
    /// One that has yet to get [`Input::Start`].
    pub fn new(_me: ProcessId, _processes: u8, _stack: Rc<Stack>) -> Self {
        todo!()
    }

    /// As [`Automaton::handle`].
    pub fn trace(&mut self, _: &Input, _cut: Option<usize>, _: &mut dyn Tracer) -> Result<Reaction, RunError> {
        todo!()
    }

    /// The variables of this module, if it exists and has been initialised.
    pub fn scope(&self, _: &Address) -> Option<Scope> {
        todo!()
    }

    /// The keys of the members of the family at this place of a module's `Uses`, ascending.
    pub fn members(&self, _module: &Address, _family: u8) -> impl DoubleEndedIterator<Item = &Value> {
        std::iter::empty()
    }

    pub fn is_halted(&self, _: &Address) -> bool {
        todo!()
    }

    /// The events that wait at this module, oldest first, each with why.
    pub fn held(&self, _: &Address) -> Vec<(Event, Refusal)> {
        todo!()
    }

    /// Works an expression out without changing anything. The scope may be an earlier one.
    pub fn evaluate(&self, _: &Expression, _: &Scope) -> Result<Value, RunError> {
        todo!()
    }
}

impl Automaton for Interpreter {
    fn handle(&mut self, _: &Input, _: Option<usize>) -> Result<Reaction, RunError> {
        todo!()
    }

    fn crash(&mut self) {
        todo!()
    }

    fn wipe(&mut self) {
        todo!()
    }

    fn has_stored(&self) -> bool {
        todo!()
    }

    fn stored(&self, _: &str) -> Option<Value> {
        todo!()
    }

    fn round(&self) -> Option<Round> {
        todo!()
    }

    fn suspected(&self) -> ProcessSet {
        todo!()
    }
}
