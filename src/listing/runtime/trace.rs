//! What a step tells whoever wants to show it.

use super::Event;
use crate::listing::program::{Body, Span};
use crate::model::{Address, Effect, Value};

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

/// Is told all that happens in a step, in order, also past a cut. It hears nothing of conditions being tested.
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
