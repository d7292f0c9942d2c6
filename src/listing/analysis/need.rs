//! How much of a value can influence a run, and what is left of it when the rest is forgotten.

use std::mem::discriminant;
use std::rc::Rc;

use super::range::{Range, Tags};
use crate::model::{ProcessId, Table, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Nothing,
    /// Whether it is `⊥`, a number, a set and so on. That alone decides whether most operations fail.
    Kind,
    /// Of a set, its smallest or its largest member. Of anything else, all.
    Least,
    Greatest,
    All,
}

impl Level {
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, level) | (level, Self::Nothing) => level,
            (Self::Kind, level) | (level, Self::Kind) => level,
            _ if self == other => self,
            _ => Self::All,
        }
    }

    pub fn is_shallow(self) -> bool {
        matches!(self, Self::Nothing | Self::Kind)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Need {
    pub whole: Level,
    /// Of every cell of a table.
    pub cells: Level,
    /// Of a table's cells at these keys. Of a set or a sequence, whether it has each of them.
    pub chosen: Level,
    pub keys: Range,
    /// Variables, as bits. A chosen cell is read only after its key was found not to be in any of them.
    pub unless_in: u64,
}

impl From<Level> for Need {
    fn from(whole: Level) -> Self {
        Self::of(whole)
    }
}

impl Need {
    pub const NOTHING: Self = Self::of(Level::Nothing);
    pub const KIND: Self = Self::of(Level::Kind);
    pub const ALL: Self = Self::of(Level::All);

    const fn of(whole: Level) -> Self {
        Self { whole, cells: Level::Nothing, chosen: Level::Nothing, keys: Range::EMPTY, unless_in: u64::MAX }
    }

    pub fn at(keys: Range, chosen: Level) -> Self {
        Self { chosen, keys, unless_in: 0, ..Self::KIND }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            whole: self.whole.join(other.whole),
            cells: self.cells.join(other.cells),
            chosen: self.chosen.join(other.chosen),
            keys: self.keys.join(other.keys),
            unless_in: self.unless_in & other.unless_in,
        }
    }

    /// As one level, which may ask for more.
    pub fn level(self) -> Level {
        if self.cells == Level::Nothing && self.chosen == Level::Nothing { self.whole } else { Level::All }
    }

    pub fn is_shallow(self) -> bool {
        self.level().is_shallow()
    }

    /// What an operand needs that goes into the result as a whole, and on whose value no failure depends.
    pub fn of_part(self) -> Self {
        if self.is_shallow() { Self::NOTHING } else { Self::ALL }
    }

    /// Of a table's cells at these keys.
    pub fn of_cells(self, keys: Range) -> Level {
        match self.whole.is_shallow() {
            true if self.keys.meets(keys) => self.cells.join(self.chosen),
            true => self.cells,
            false => Level::All,
        }
    }

    /// The plainest value that is as good as this one, unless that is the value itself.
    /// `keeps` says whether a variable has a key and will never lose it.
    pub fn reduce(self, value: &Value, tags: &Tags, keeps: &dyn Fn(usize, &Value) -> bool) -> Option<Value> {
        let is_chosen = |member: &&Value| self.keys.meets(Range::of(member, tags));
        let reduced = match value {
            _ if self.whole == Level::All => return None,
            _ if self.level() == Level::Nothing => Value::Nil,
            Value::Table(table) if self.whole.is_shallow() => return self.reduce_cells(table, tags, keeps),
            Value::Set(members) => match self.level() {
                Level::Nothing | Level::Kind => Value::set([]),
                Level::Least if members.len() > 1 => Value::set(members.keys().next().cloned()),
                Level::Greatest if members.len() > 1 => Value::set(members.keys().next_back().cloned()),
                Level::All if self.whole.is_shallow() => Value::set(members.keys().filter(is_chosen).cloned()),
                Level::Least | Level::Greatest | Level::All => return None,
            },
            Value::Sequence(items) if self.whole.is_shallow() => {
                Value::sequence(items.members().keys().filter(is_chosen).cloned())
            }
            _ if !self.is_shallow() => return None,
            Value::Bool(_) => Value::Bool(false),
            Value::Number(_) => Value::Number(0),
            Value::Process(_) => Value::Process(ProcessId::FIRST),
            Value::Word(_) => Value::word(""),
            _ => return None,
        };
        (reduced != *value).then_some(reduced)
    }

    fn reduce_cells(self, table: &Table, tags: &Tags, keeps: &dyn Fn(usize, &Value) -> bool) -> Option<Value> {
        let mut reduced = None;
        for (key, cell) in table.cells.iter() {
            let is_like_default = || discriminant(cell) == discriminant(&table.default);
            let mut guards = (0..u64::BITS - self.unless_in.leading_zeros()).filter(|it| self.unless_in >> it & 1 == 1);
            let is_spent = self.chosen == Level::Nothing || guards.any(|variable| keeps(variable as usize, key));
            let plainer = match if is_spent { self.cells } else { self.of_cells(Range::of(key, tags)) } {
                Level::Nothing => Some(table.default.clone()),
                Level::Kind if is_like_default() => Some(table.default.clone()),
                level => Self::of(level).reduce(cell, tags, keeps),
            };
            if let Some(plainer) = plainer {
                reduced.get_or_insert_with(|| table.clone()).set(key.clone(), plainer);
            }
        }
        reduced.map(|table| Value::Table(Rc::new(table)))
    }
}
