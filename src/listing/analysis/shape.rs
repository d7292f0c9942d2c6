//! What is known of a value. A shape may allow values that never occur, and never leaves out one that does.

use std::rc::Rc;

use super::range::{COLLECTION, Range, SEQUENCE, SET, Tags};
use crate::model::Value;

/// Nothing is known of what lies deeper in a value.
const MOST_DEPTH: u8 = 6;

/// How a variable can change from now on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Fixed,
    /// It loses no member, or gains none.
    Grows,
    Shrinks,
    Rises,
    Free,
}

impl Trend {
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Fixed, trend) | (trend, Self::Fixed) => trend,
            _ if self == other => self,
            _ => Self::Free,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub range: Range,
    /// What its collections hold. `None` if that may be anything.
    inner: Option<Rc<Inner>>,
    /// What it is today, and how it can change. A table's trend is that of each cell.
    pub today: Option<(Trend, Value)>,
}

#[derive(Debug, PartialEq)]
struct Inner {
    /// One for each place of a tuple, or else one for all members or cells.
    parts: Vec<Shape>,
    is_tuple: bool,
    depth: u8,
}

impl From<Range> for Shape {
    fn from(range: Range) -> Self {
        Self { range, inner: None, today: None }
    }
}

impl Shape {
    pub const EMPTY: Self = Self::kinds(0);
    pub const ANY: Self = Self::kinds(Range::ANY.bits);

    pub const fn kinds(bits: u64) -> Self {
        Self { range: Range::kinds(bits), inner: None, today: None }
    }

    pub fn holding(kinds: u64, members: Self) -> Self {
        Self::nest(Range::kinds(kinds), vec![members], false)
    }

    pub fn tuple(fields: Vec<Self>) -> Self {
        Self::nest(Range::kinds(SEQUENCE), fields, true)
    }

    fn nest(range: Range, parts: Vec<Self>, is_tuple: bool) -> Self {
        let depth = 1 + parts.iter().filter_map(|part| part.inner.as_ref()).map(|it| it.depth).max().unwrap_or(0);
        Self { range, inner: (depth <= MOST_DEPTH).then(|| Rc::new(Inner { parts, is_tuple, depth })), today: None }
    }

    /// Of a constant in a listing.
    pub fn of(value: &Value, tags: &Tags) -> Self {
        match value {
            Value::Sequence(items) => Self::tuple(items.iter().map(|item| Self::of(item, tags)).collect()),
            Value::Set(members) if members.is_empty() => Self::holding(SET, Self::EMPTY),
            _ => Range::of(value, tags).into(),
        }
    }

    pub fn exactly(value: &Value, tags: &Tags) -> Self {
        Self { range: Range::of(value, tags), inner: None, today: Some((Trend::Fixed, value.clone())) }
    }

    /// The same, for something that has this value today and follows this trend.
    pub fn starting_at(&self, value: &Value, trend: Trend, tags: &Tags) -> Self {
        let range = match trend {
            Trend::Free => return self.clone(),
            Trend::Fixed => Range::of(value, tags),
            Trend::Rises => self.range.above(Range::of(value, tags), 0),
            Trend::Grows | Trend::Shrinks => self.range,
        };
        Self { range, inner: self.inner.clone(), today: Some((trend, value.clone())) }
    }

    /// Its value, if it has just one.
    pub fn value(&self, tags: &Tags) -> Option<Value> {
        match (&self.today, self.fields()) {
            (Some((Trend::Fixed, value)), _) => Some(value.clone()),
            (_, Some(fields)) if self.range.is_only(SEQUENCE) => {
                fields.iter().map(|field| field.value(tags)).collect::<Option<Vec<_>>>().map(Value::sequence)
            }
            _ => self.range.value(tags),
        }
    }

    /// If all its collections are sequences of one length.
    pub fn fields(&self) -> Option<&[Self]> {
        self.inner.as_ref().filter(|inner| inner.is_tuple).map(|inner| &inner.parts[..])
    }

    /// What it holds if it is a sequence of this length, which is `None` if it cannot be; and whether it must be.
    pub fn unpack(&self, length: usize, tags: &Tags) -> Option<(Vec<Self>, bool)> {
        if let Some((Trend::Fixed, Value::Sequence(items))) = &self.today {
            return (items.len() == length).then(|| (items.iter().map(|it| Self::exactly(it, tags)).collect(), true));
        }
        match self.fields() {
            _ if !self.range.has(SEQUENCE) => None,
            Some(fields) => (fields.len() == length).then(|| (fields.to_vec(), self.range.is_only(SEQUENCE))),
            None => Some((vec![self.members(); length], false)),
        }
    }

    /// Its members, or its cells and their default.
    pub fn members(&self) -> Self {
        match &self.inner {
            _ if !self.range.has(COLLECTION) => Self::EMPTY,
            None => Self::ANY,
            Some(inner) => inner.parts.iter().fold(Self::EMPTY, |all, part| all.join(part)),
        }
    }

    pub fn restrict(&mut self, range: Range) {
        self.range = self.range.meet(range);
        if !self.range.has(COLLECTION) {
            self.inner = None;
        }
    }

    pub fn join(&self, other: &Self) -> Self {
        self.merge(other, Range::join)
    }

    /// Takes `other` in, in such a way that doing so again and again ends. Says whether that changed it.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let is_new = !self.covers(other);
        if is_new {
            *self = self.merge(other, Range::widen);
        }
        is_new
    }

    fn merge(&self, other: &Self, join: fn(Range, Range) -> Range) -> Self {
        if self.range.is_empty() {
            return other.clone();
        }
        if self.covers(other) {
            return self.clone();
        }
        let range = join(self.range, other.range);
        match (&self.inner, &other.inner) {
            (inner, _) if !other.range.has(COLLECTION) => Self { range, inner: inner.clone(), today: None },
            (_, inner) if !self.range.has(COLLECTION) => Self { range, inner: inner.clone(), today: None },
            (Some(ours), Some(theirs))
                if ours.is_tuple && theirs.is_tuple && ours.parts.len() == theirs.parts.len() =>
            {
                Self::nest(range, ours.parts.iter().zip(&theirs.parts).map(|(a, b)| a.merge(b, join)).collect(), true)
            }
            (Some(_), Some(_)) => Self::nest(range, vec![self.members().merge(&other.members(), join)], false),
            _ => range.into(),
        }
    }

    fn covers(&self, other: &Self) -> bool {
        let covers_inner = || match (&self.inner, &other.inner) {
            (None, _) => true,
            _ if !other.range.has(COLLECTION) => true,
            (Some(_), None) => false,
            (Some(ours), Some(theirs)) if Rc::ptr_eq(ours, theirs) => true,
            (Some(ours), Some(theirs)) if ours.is_tuple => {
                theirs.is_tuple
                    && ours.parts.len() == theirs.parts.len()
                    && ours.parts.iter().zip(&theirs.parts).all(|(ours, theirs)| ours.covers(theirs))
            }
            (Some(ours), Some(theirs)) => theirs.parts.iter().all(|theirs| ours.parts[0].covers(theirs)),
        };
        other.range.is_empty()
            || self.range.join(other.range) == self.range
                && (self.today.is_none() || self.today == other.today)
                && covers_inner()
    }
}
