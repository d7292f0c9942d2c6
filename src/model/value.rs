//! Everything that a variable can hold, a message can carry or a process can decide.
//!
//! All values have one order that all processes share. That is why `min` and sorting give the same answer
//! everywhere without a word being exchanged about order.

use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use super::{Bulk, Part, ProcessId, Sequence, Sorted};

/// A broadcast message, identified by its sender and its text. Entries sort by sender, then by code point.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    pub from: ProcessId,
    pub text: Rc<str>,
}

pub type ValueSet = Sorted<Value, ()>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Table {
    pub default: Value,
    /// None of them equals the default.
    pub cells: Sorted<Value, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    /// `⊥`.
    #[default]
    Nil,
    Bool(bool),
    Number(i64),
    /// What an exact division leaves, in lowest terms. The denominator is above 1.
    Fraction(i64, u32),
    Process(ProcessId),
    /// A tag such as `PROPOSAL`, or a word that the user proposed.
    Word(Rc<str>),
    Entry(Rc<Entry>),
    Sequence(Sequence),
    Set(ValueSet),
    Table(Rc<Table>),
}

impl Value {
    pub fn word(word: &str) -> Self {
        Self::Word(word.into())
    }

    pub fn sequence(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Sequence(items.into_iter().collect())
    }

    pub fn set(members: impl IntoIterator<Item = Self>) -> Self {
        Self::Set(members.into_iter().map(|member| (member, ())).collect())
    }

    /// With this value at every key.
    pub fn table(default: Self) -> Self {
        Self::Table(Rc::new(Table { default, cells: Sorted::default() }))
    }

    /// Whether both are one collection, which takes no time to tell. Equal ones need not be.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sequence(ours), Self::Sequence(theirs)) => ours.is_copy_of(theirs),
            (Self::Set(ours), Self::Set(theirs)) => ours.is_copy_of(theirs),
            (Self::Table(ours), Self::Table(theirs)) => Rc::ptr_eq(ours, theirs),
            _ => false,
        }
    }

    /// Its kind's place in the one order.
    fn kind(&self) -> u8 {
        match self {
            Self::Nil => 0,
            Self::Bool(_) => 1,
            Self::Number(_) | Self::Fraction(..) => 2,
            Self::Process(_) => 3,
            Self::Word(_) => 4,
            Self::Entry(_) => 5,
            Self::Sequence(_) => 6,
            Self::Set(_) => 7,
            Self::Table(_) => 8,
        }
    }

    /// A number as a numerator and a denominator.
    pub fn ratio(&self) -> Option<(i128, i128)> {
        match *self {
            Self::Number(number) => Some((number.into(), 1)),
            Self::Fraction(above, below) => Some((above.into(), below.into())),
            _ => None,
        }
    }
}

impl Part for Value {
    fn bulk(&self) -> Bulk {
        let inside = match self {
            Self::Sequence(items) => items.bulk(),
            Self::Set(members) => members.bulk(),
            Self::Table(table) => table.cells.bulk().with(table.default.bulk()),
            _ => return Bulk { size: 1, depth: 0 },
        };
        Bulk { size: inside.size + 1, depth: inside.depth + 1 }
    }
}

impl Table {
    pub fn get(&self, key: &Value) -> &Value {
        self.cells.get(key).unwrap_or(&self.default)
    }

    pub fn set(&mut self, key: Value, value: Value) {
        if value == self.default { self.cells.remove(&key) } else { self.cells.insert(key, value) }
    }
}

impl Ord for Value {
    /// Most comparisons are of the numbers that name members and cells, so those take no call.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Self::Number(ours), Self::Number(theirs)) = (self, other) {
            ours.cmp(theirs)
        } else {
            compare(self, other)
        }
    }
}

fn compare(one: &Value, other: &Value) -> Ordering {
    match (one, other) {
        (Value::Bool(ours), Value::Bool(theirs)) => ours.cmp(theirs),
        (Value::Process(ours), Value::Process(theirs)) => ours.cmp(theirs),
        (Value::Word(ours), Value::Word(theirs)) => ours.cmp(theirs),
        (Value::Entry(ours), Value::Entry(theirs)) if Rc::ptr_eq(ours, theirs) => Ordering::Equal,
        (Value::Entry(ours), Value::Entry(theirs)) => ours.cmp(theirs),
        (Value::Sequence(ours), Value::Sequence(theirs)) => ours.cmp(theirs),
        (Value::Set(ours), Value::Set(theirs)) => ours.cmp(theirs),
        (Value::Table(ours), Value::Table(theirs)) => ours.cmp(theirs),
        _ if let (Some(ours), Some(theirs)) = (one.ratio(), other.ratio()) => {
            (ours.0 * theirs.1).cmp(&(theirs.0 * ours.1))
        }
        _ => one.kind().cmp(&other.kind()),
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As a listing would write it, with an entry as its text.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = |items: &mut dyn Iterator<Item = &Self>| items.map(Self::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Self::Nil => f.write_str("⊥"),
            Self::Bool(truth) => f.write_str(if *truth { "TRUE" } else { "FALSE" }),
            Self::Number(number) => write!(f, "{number}"),
            Self::Fraction(above, below) => write!(f, "{above}/{below}"),
            Self::Process(p) => write!(f, "{p}"),
            Self::Word(word) => f.write_str(word),
            Self::Entry(entry) => f.write_str(&entry.text),
            Self::Sequence(items) => write!(f, "[{}]", listed(&mut items.iter())),
            Self::Set(members) if members.is_empty() => f.write_str("∅"),
            Self::Set(members) => write!(f, "{{{}}}", listed(&mut members.keys())),
            Self::Table(table) if table.cells.is_empty() => write!(f, "[{}]^N", table.default),
            Self::Table(table) => {
                let cells: Vec<String> = table.cells.iter().map(|(key, value)| format!("{key}: {value}")).collect();
                write!(f, "[{}]", cells.join(", "))
            }
        }
    }
}
