//! What the application asks of the module on top.

use std::rc::Rc;

use crate::model::{Entry, Input, ProcessId, Value};

/// One kind of request.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Verb {
    /// What its line starts with.
    pub keyword: &'static str,
    /// The event for the listing. A read of the log needs no rule, and has none.
    pub event: Option<&'static str>,
    pub argument: Argument,
}

/// What follows the process in a request's line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// A number or a word.
    Value,
    /// Any text, as a word. The listing gets it as an entry.
    Text,
    /// A number, counted from 1.
    Position,
    /// `commit` or `abort`. The listing gets it in capitals.
    Vote,
    /// The request's value is ⊥, and the listing gets none.
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    pub verb: &'static Verb,
    pub value: Value,
}

impl Request {
    /// As the process `p` gets it.
    pub fn input(&self, p: ProcessId) -> Input {
        match (self.verb.event, &self.value) {
            (Some(event), Value::Word(text)) if self.verb.argument == Argument::Text => {
                Input::Request(event, vec![Value::Entry(Rc::new(Entry { from: p, text: text.clone() }))])
            }
            (Some(event), _) if self.verb.argument == Argument::Nothing => Input::Request(event, Vec::new()),
            (Some(event), value) => Input::Request(event, vec![value.clone()]),
            (None, &Value::Number(position)) => Input::Read(position as usize),
            (None, _) => Input::Read(1),
        }
    }

    /// Whether it only asks what has happened, and sets nothing going.
    pub fn is_query(&self) -> bool {
        self.verb.event.is_none()
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}
