//! A listing as it is written, before any name has a meaning.

use std::rc::Rc;

use crate::listing::program::{Function, Interface, Operator, Span, Use};
use crate::model::Value;

#[derive(Clone)]
pub struct Name {
    pub span: Span,
    /// In its one spelling.
    pub text: Rc<str>,
}

pub struct Header {
    pub number: Option<Rc<str>>,
    pub title: Option<Rc<str>>,
    pub implements: Interface,
    pub parameters: Vec<(Rc<str>, Name)>,
    /// A family that has no name yet has an empty one.
    pub uses: Vec<Use>,
    pub assumes: Vec<(Rc<str>, Span)>,
    pub promises: Option<Vec<(Rc<str>, Span)>>,
}

/// A rule or a routine.
pub struct Definition {
    pub head: Span,
    pub whole: Span,
    pub kind: Defines,
    pub body: Vec<Sentence>,
}

pub enum Defines {
    EventRule(Event, Option<Term>),
    StandingRule(Term),
    Routine(Name, Vec<Name>),
}

/// `⟨ first.member, listed | values ⟩`. Slides have no bar, and `first` is then the event, as in `<crash, p>`.
pub struct Event {
    pub span: Span,
    pub first: Name,
    pub member: Option<Term>,
    /// All that follows `first`, on both sides of the bar.
    pub rest: Vec<Term>,
    /// How many of those stand before the bar, if there is one.
    pub bar: Option<usize>,
}

/// A statement.
pub struct Sentence {
    pub span: Span,
    pub says: Says,
}

pub enum Says {
    Assign(Term, Term),
    Call(Name, Vec<Term>),
    Trigger(Event),
    If(Term, Vec<Sentence>, Vec<Sentence>),
    Forall(Box<Among>, Vec<Sentence>),
    While(Term, Vec<Sentence>),
    Initialize(Name, Term, Vec<(Rc<str>, Term)>),
    Return(Option<Term>),
    Halt,
}

/// `pattern ∈ set such that condition`.
#[derive(Clone)]
pub struct Among {
    pub pattern: Term,
    pub set: Term,
    pub condition: Option<Term>,
}

/// An expression, a pattern or the left side of an assignment: they look alike.
#[derive(Clone)]
pub struct Term {
    pub span: Span,
    pub shape: Shape,
    pub parts: Vec<Term>,
    /// How many levels of parts it has.
    pub height: u32,
}

#[derive(Clone)]
pub enum Shape {
    Constant(Value),
    Name(Rc<str>),
    Everyone,
    Sequence,
    Set,
    Range,
    Table,
    Index,
    Not,
    Negate,
    Binary(Operator),
    /// One that is written as a sign, such as `#`.
    Function(Function),
    Call(Name),
    /// Its one part is the element.
    Comprehension(Box<Among>),
    Exists(Box<Among>),
    Forall(Box<Among>),
}

impl Term {
    pub fn new(span: Span, shape: Shape, parts: Vec<Self>) -> Self {
        let mut height = parts.iter().map(|part| part.height + 1).max().unwrap_or(0);
        if let Shape::Comprehension(among) | Shape::Exists(among) | Shape::Forall(among) = &shape {
            let condition = among.condition.as_ref().map_or(0, |condition| condition.height);
            height = height.max(among.pattern.height.max(among.set.height).max(condition) + 1);
        }
        Self { span, shape, parts, height }
    }

    /// Whether it is made only of names, constants and sequences.
    pub fn is_plain(&self) -> bool {
        matches!(self.shape, Shape::Name(_) | Shape::Constant(_) | Shape::Sequence)
            && self.parts.iter().all(Self::is_plain)
    }

    pub fn name(&self) -> Option<Name> {
        let Shape::Name(text) = &self.shape else { return None };
        Some(Name { span: self.span, text: text.clone() })
    }
}
