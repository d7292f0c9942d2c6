//! A listing with every name resolved: what the runtime runs, the search analyses and the page points into.

use std::rc::Rc;

use super::Error;
use super::signatures::Signature;
use crate::model::Value;

/// A stretch of a listing's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The line that it starts in, counted from 1.
    pub line: u32,
    /// In bytes.
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug)]
pub struct Listing {
    /// As written, with `\n` between its lines.
    pub text: Rc<str>,
    /// "5.1" and "Flooding consensus".
    pub number: Option<Rc<str>>,
    pub title: Option<Rc<str>>,
    pub implements: Interface,
    /// The word of each `with WORD name`, and the variable that it sets.
    pub parameters: Vec<(Rc<str>, usize)>,
    pub uses: Vec<Use>,
    /// Names in lower case, with hyphens. Whoever judges the stack knows which exist.
    pub assumes: Vec<(Rc<str>, Span)>,
    pub promises: Option<Vec<(Rc<str>, Span)>>,
    /// Those that its comments name, whether or not they are left out.
    pub safeguards: Vec<Rc<str>>,
    /// The lines that are not there, because of the safeguards that are kept or left out.
    pub absent_lines: Vec<u32>,
    pub variables: Vec<Rc<str>>,
    /// As written.
    pub rules: Vec<Rule>,
    pub routines: Vec<Routine>,
    /// Traps, which do not keep it from running.
    pub warnings: Vec<Error>,
}

#[derive(Clone, Debug)]
pub struct Interface {
    /// Its letters and digits, in lower case.
    pub key: Rc<str>,
    /// As written, and the name that its events go by.
    pub name: Rc<str>,
    pub instance: Rc<str>,
    /// `None` for one that the library does not know. Its event names are in lower case.
    pub signature: Option<&'static Signature>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Use {
    pub interface: Interface,
    pub is_family: bool,
}

/// What a rule and a routine have in common.
#[derive(Clone, Debug)]
pub struct Body {
    /// Its first line up to `do` or `is`, and then all of it.
    pub head: Span,
    pub whole: Span,
    /// Every name that is local to one run of it. A routine's parameters come first.
    pub locals: Vec<Rc<str>>,
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub when: When,
    /// The `such that` of an event or an `exists`, or the standing condition itself.
    pub condition: Option<Expression>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub enum When {
    Init(Vec<Pattern>),
    Recovery,
    /// `member` is there for a family.
    Event {
        port: Port,
        member: Option<Pattern>,
        name: Rc<str>,
        values: Vec<Pattern>,
    },
    Condition,
    Exists(Pattern, Expression),
}

/// Whose event it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Port {
    /// The module's own: a request when it comes, and an indication when it is triggered.
    Own,
    /// That of the module at this place of `Uses`.
    Below(u8),
}

/// A function or a procedure.
#[derive(Clone, Debug)]
pub struct Routine {
    pub name: Rc<str>,
    pub parameters: usize,
    pub body: Body,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// An index into the listing's variables.
    Variable(usize),
    /// An index into the locals of the rule or the routine.
    Local(usize),
}

#[derive(Clone, Debug)]
pub enum Pattern {
    /// A new name, as an index into the locals.
    Bind(usize),
    /// A tag, a number or another constant. An event that fails on it is not for this rule.
    Constant(Value),
    /// A known name. An event that fails only on these is held.
    Known(Expression),
    Sequence(Vec<Pattern>),
}

/// What can be assigned to.
#[derive(Clone, Debug)]
pub enum Target {
    /// With the indices after it, as in `t[i][j]`.
    Slot(Slot, Vec<Expression>),
    Sequence(Vec<Target>),
}

#[derive(Clone, Debug)]
pub struct Statement {
    /// For one with a block, only its head.
    pub span: Span,
    pub kind: Does,
}

#[derive(Clone, Debug)]
pub enum Does {
    /// `forall m do t[m] := e` is an assignment of [`Form::Table`].
    Assign(Target, Expression),
    Append(Target, Expression),
    Remove(Target, Expression),
    /// An index into the routines.
    Call(usize, Vec<Expression>),
    Trigger {
        port: Port,
        member: Option<Expression>,
        name: Rc<str>,
        values: Vec<Expression>,
    },
    /// An `else if` is an `If` alone in `otherwise`.
    If {
        condition: Expression,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    Forall(Box<Choice>, Vec<Statement>),
    While(Expression, Vec<Statement>),
    WhileExists(Box<Choice>, Vec<Statement>),
    /// Makes a member of the family at this place of `Uses`. Each value comes with its word, in lower case.
    Initialize {
        family: u8,
        member: Expression,
        with: Vec<(Rc<str>, Expression)>,
    },
    /// Indices into the variables.
    Store(Vec<usize>),
    Retrieve(Vec<usize>),
    Return(Option<Expression>),
    Halt,
}

/// `pattern ∈ among such that condition`.
#[derive(Clone, Debug)]
pub struct Choice {
    pub pattern: Pattern,
    pub among: Expression,
    pub condition: Option<Expression>,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Form {
    Constant(Value),
    Slot(Slot),
    /// `self`, `Π` and `N`.
    Me,
    Everyone,
    Count,
    Sequence(Vec<Expression>),
    Set(Vec<Expression>),
    /// `{1, ..., N}`.
    Range(Box<[Expression; 2]>),
    /// `{e | choice}`.
    Comprehension(Box<(Expression, Choice)>),
    /// `[e]^N`.
    Table(Box<Expression>),
    Index(Box<[Expression; 2]>),
    Not(Box<Expression>),
    Negate(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    /// Whether some member meets the condition, and whether all do. Their names are bound only inside, except that
    /// those of an `Exists` keep its first witness for the block of an `if`.
    Exists(Box<Choice>),
    Forall(Box<Choice>),
    Function(Function, Vec<Expression>),
    /// An index into the routines.
    Call(usize, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Times,
    Divide,
    Modulo,
    Plus,
    Minus,
    Union,
    Intersection,
    Without,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
    Subset,
    ProperSubset,
    Superset,
    /// These two look at their right side only if they must.
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// `#`.
    Size,
    Min,
    Max,
    Highest,
    HighestValue,
    Sort,
    Rank,
    Process,
    Floor,
    Ceiling,
}

impl Listing {
    pub fn source(&self, span: Span) -> &str {
        &self.text[span.start as usize..span.end as usize]
    }

    pub fn variable(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|variable| **variable == *name)
    }
}
