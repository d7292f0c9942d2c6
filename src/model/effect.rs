//! What a step of a process asks the outside world to do, as data.

use std::rc::Rc;

use super::{ProcessId, Round, Value};

/// One running module of a process. The same address names its counterpart in every other process.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    /// An index into the stack's layers, where 0 is the one on top.
    pub layer: u8,
    /// Which member it is of each family that it lies in, outermost first. `c.2`'s `ep.5` has 2 and 5.
    pub keys: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Message {
    /// The module that sent it, and so the one that it is for.
    pub module: Address,
    /// The place among that module's `Uses` of the link or the broadcast that carries it.
    pub port: u8,
    pub body: Value,
}

/// What one `store` writes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Record {
    /// Whose storage it goes to. Members with parameters share one, so theirs lacks its last key.
    pub module: Address,
    /// The variables, in the order named.
    pub writes: Vec<(Rc<str>, Write)>,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Write {
    Whole(Value),
    /// The members that a set or a sequence has gained since it was last stored, in order.
    Added(Vec<Value>),
}

/// What a module tells the one above it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Indication {
    pub module: Address,
    /// As its interface spells it.
    pub event: Rc<str>,
    pub values: Vec<Value>,
    /// The process's round when the rule triggered it.
    pub round: Round,
}

/// Effects happen in order, and a crash may fall between any two.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// A message for one other process.
    Send(ProcessId, Rc<Message>),
    /// A message for every other process. The sender's own copy never leaves it.
    Broadcast(Rc<Message>),
    Store(Rc<Record>),
    /// Any indication of the module on top but `Proposed`, and a `Decide` at any depth.
    Indicate(Rc<Indication>),
    /// The answer to a read of the log, from this position on. It needs no rule.
    Answer(usize),
}
