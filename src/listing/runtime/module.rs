//! What one module of a process remembers.

use std::rc::Rc;

use crate::listing::program::Port;
use crate::model::Value;

/// An event on its way to a module, or held there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Event {
    pub port: Port,
    pub member: Option<Value>,
    pub name: Rc<str>,
    pub values: Vec<Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Module {
    pub status: Status,
    /// As its listing numbers them, and none while it is awaited.
    pub variables: Vec<Value>,
    /// Oldest first. While it is awaited, these are its messages: ascending, and each once.
    pub held: Vec<Rc<Event>>,
    /// The standing rules that changed nothing, ascending, each with the variables that its condition read.
    pub resting: Vec<(usize, Vec<usize>)>,
    /// Of a shared module that members use, the last indication. Its port means nothing.
    pub last: Option<Rc<Event>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Status {
    /// A message has come for it, but it has yet to be initialised.
    #[default]
    Awaited,
    Running,
    Halted,
}
