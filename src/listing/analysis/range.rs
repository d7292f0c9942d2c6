//! Sets of values, told apart by kind, by process and by tag, with an interval for the whole numbers.

use std::rc::Rc;

use crate::model::{MAX_PROCESSES, ProcessId, ProcessSet, Value};

/// The kinds, in the order of values.
pub const NIL: u64 = 1;
pub const FALSE: u64 = 1 << 1;
pub const TRUE: u64 = 1 << 2;
pub const NUMBER: u64 = 1 << 3;
pub const FRACTION: u64 = 1 << 4;
pub const PROCESS: u64 = ((1 << MAX_PROCESSES) - 1) << FIRST_PROCESS;
/// A bit for each tag, and one for all other words.
pub const WORD: u64 = (ENTRY - 1) & !(OTHER_WORD - 1);
pub const ENTRY: u64 = 1 << 59;
pub const SEQUENCE: u64 = 1 << 60;
pub const SET: u64 = 1 << 61;
pub const TABLE: u64 = 1 << 62;
/// No value: a local that has not been assigned.
pub const UNSET: u64 = 1 << 63;

pub const BOOL: u64 = FALSE | TRUE;
pub const COLLECTION: u64 = SEQUENCE | SET | TABLE;
/// Numbers beyond this are not told apart, so that no sum of bounds overflows.
const FAR: i64 = 1 << 61;
const FIRST_PROCESS: u32 = 5;
const OTHER_WORD: u64 = 1 << (FIRST_PROCESS + MAX_PROCESSES as u32);
const SINGLE_VALUES: u64 = NIL | BOOL | PROCESS | WORD & !OTHER_WORD;

/// The words that have a bit of their own.
#[derive(Debug, Default)]
pub struct Tags(Vec<Rc<str>>);

impl Tags {
    pub fn learn(&mut self, value: &Value) {
        match value {
            Value::Word(word) if !self.0.contains(word) && self.0.len() + 1 < WORD.count_ones() as usize => {
                self.0.push(word.clone());
            }
            Value::Sequence(items) => items.iter().for_each(|item| self.learn(item)),
            _ => {}
        }
    }

    fn bit(&self, word: &str) -> u64 {
        self.0.iter().position(|tag| **tag == *word).map_or(OTHER_WORD, |place| OTHER_WORD << (place + 1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub bits: u64,
    /// The largest and the smallest `i64` stand for no bound. Without `NUMBER`, `low` is above `high`.
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub const EMPTY: Self = Self::kinds(0);
    pub const ANY: Self = Self::kinds(!UNSET);

    pub const fn kinds(bits: u64) -> Self {
        let (low, high) = if bits & NUMBER == 0 { (i64::MAX, i64::MIN) } else { (i64::MIN, i64::MAX) };
        Self { bits, low, high }
    }

    pub fn numbers(low: i64, high: i64) -> Self {
        let low = if low < -FAR { i64::MIN } else { low.min(FAR) };
        Self { bits: NUMBER, low, high: if high > FAR { i64::MAX } else { high.max(-FAR) } }.tidy()
    }

    pub fn processes(set: ProcessSet) -> Self {
        Self::kinds(u64::from(set.bits()) << FIRST_PROCESS)
    }

    pub fn process(p: ProcessId) -> Self {
        Self::processes(ProcessSet::EMPTY.with(p))
    }

    pub fn truth(can_hold: bool, can_fail: bool) -> Self {
        Self::kinds(if can_hold { TRUE } else { 0 } | if can_fail { FALSE } else { 0 })
    }

    pub fn of(value: &Value, tags: &Tags) -> Self {
        match value {
            Value::Nil => Self::kinds(NIL),
            Value::Bool(truth) => Self::truth(*truth, !truth),
            Value::Number(number) => Self::numbers(*number, *number),
            Value::Fraction(..) => Self::kinds(FRACTION),
            Value::Process(p) => Self::process(*p),
            Value::Word(word) => Self::kinds(tags.bit(word)),
            Value::Entry(_) => Self::kinds(ENTRY),
            Value::Sequence(_) => Self::kinds(SEQUENCE),
            Value::Set(_) => Self::kinds(SET),
            Value::Table(_) => Self::kinds(TABLE),
        }
    }

    /// Its value, if it has just one.
    pub fn value(self, tags: &Tags) -> Option<Value> {
        self.is_single().then(|| match self.bits {
            NIL => Value::Nil,
            FALSE | TRUE => Value::Bool(self.bits == TRUE),
            NUMBER => Value::Number(self.low),
            bit if bit & WORD != 0 => Value::Word(tags.0[(bit / OTHER_WORD).ilog2() as usize - 1].clone()),
            bit => Value::Process(ProcessId::at((bit.ilog2() - FIRST_PROCESS) as usize)),
        })
    }

    fn tidy(self) -> Self {
        if self.has(NUMBER) && self.low <= self.high { self } else { Self::kinds(self.bits & !NUMBER) }
    }

    pub fn is_empty(self) -> bool {
        self.bits == 0
    }

    pub fn has(self, bits: u64) -> bool {
        self.bits & bits != 0
    }

    pub fn is_only(self, bits: u64) -> bool {
        self.bits & !bits == 0
    }

    pub fn is_single(self) -> bool {
        let is_bounded = self.low != i64::MIN && self.high != i64::MAX;
        self.bits.is_power_of_two() && (self.has(SINGLE_VALUES) || is_bounded && self.low == self.high)
    }

    /// All values of the kinds that it has.
    pub fn whole_kinds(self) -> Self {
        let kinds = [BOOL, PROCESS, WORD].into_iter().filter(|&kind| self.has(kind));
        Self::kinds(kinds.fold(self.bits, |bits, kind| bits | kind))
    }

    pub fn is_of_one_kind(self) -> bool {
        self.bits.is_power_of_two() || [BOOL, PROCESS, WORD].into_iter().any(|kind| self.is_only(kind))
    }

    pub fn join(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits, low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// A join that gives up on a bound that moves, so that repeating it ends.
    pub fn widen(self, other: Self) -> Self {
        let mut joined = self.join(other);
        if self.has(NUMBER) && other.high > self.high {
            joined.high = i64::MAX;
        }
        if self.has(NUMBER) && other.low < self.low {
            joined.low = if other.low >= 0 { other.low.min(1) } else { i64::MIN };
        }
        joined
    }

    pub fn meet(self, other: Self) -> Self {
        Self { bits: self.bits & other.bits, low: self.low.max(other.low), high: self.high.min(other.high) }.tidy()
    }

    pub fn meets(self, other: Self) -> bool {
        !self.meet(other).is_empty()
    }

    /// Those of its values that can differ from one of `other`'s.
    pub fn unequal(self, other: Self) -> Self {
        match other.bits {
            _ if !other.is_single() => self,
            NUMBER if other.low == self.low => Self { low: self.low + 1, ..self }.tidy(),
            NUMBER if other.low == self.high => Self { high: self.high - 1, ..self }.tidy(),
            NUMBER => self,
            bit => Self { bits: self.bits & !bit, ..self },
        }
    }

    /// Those of its values that can be at least `gap` above one of `other`'s, for a gap of 0 or 1.
    pub fn above(self, other: Self, gap: i64) -> Self {
        if other.bits != NUMBER {
            return self;
        }
        self.meet(Self { bits: !(NIL | BOOL), low: add(other.low, gap), high: i64::MAX })
    }

    pub fn below(self, other: Self, gap: i64) -> Self {
        if other.bits != NUMBER {
            return self;
        }
        self.meet(Self { bits: NIL | BOOL | NUMBER | FRACTION | TABLE, low: i64::MIN, high: add(other.high, -gap) })
    }

    pub fn plus(self, other: Self) -> Self {
        if self.has(NUMBER) && other.has(NUMBER) {
            let low = if other.low == i64::MIN { i64::MIN } else { add(self.low, other.low) };
            Self::numbers(low, if other.high == i64::MAX { i64::MAX } else { add(self.high, other.high) })
        } else {
            Self::EMPTY
        }
    }

    pub fn negated(self) -> Self {
        let negate = |bound: i64| if bound == i64::MAX { i64::MIN } else { bound.saturating_neg() };
        Self { bits: self.bits & NUMBER, low: negate(self.high), high: negate(self.low) }.tidy()
    }

    /// The ranks of its processes.
    pub fn ranks(self) -> Self {
        match (self.bits & PROCESS) >> FIRST_PROCESS {
            0 => Self::EMPTY,
            bits => Self::numbers(i64::from(bits.trailing_zeros()) + 1, i64::from(bits.ilog2()) + 1),
        }
    }
}

/// No bound stays no bound.
fn add(bound: i64, more: i64) -> i64 {
    if bound == i64::MIN || bound == i64::MAX { bound } else { bound.saturating_add(more) }
}
