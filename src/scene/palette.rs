//! Gives each proposed number and each entry one colour, which it keeps everywhere. A value is always
//! written as well, so no meaning rests on the colour.

use super::text::{Rich, clipped, first_few, tinted};
use crate::protocol::{Batch, Entry, Map, ProcessSet, Set, Value};
use crate::sim::Observation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hue(pub u8);

impl Hue {
    pub const COUNT: usize = 10;
}

/// Colours are handed out in the order in which values first appear.
#[derive(Clone, Debug, Default)]
pub struct Palette {
    numbers: Map<i64, Hue>,
    entries: Map<Entry, Hue>,
}

impl Palette {
    pub(super) fn note(&mut self, observation: &Observation) {
        let next = Hue(((self.numbers.size() + self.entries.size()) % Hue::COUNT) as u8);
        if let Observation::Proposed(number) = observation
            && !self.numbers.contains_key(number)
        {
            self.numbers.insert_mut(*number, next);
        } else if let Observation::Broadcast(entry) = observation
            && !self.entries.contains_key(entry)
        {
            self.entries.insert_mut(entry.clone(), next);
        }
    }

    pub fn entry_count(&self) -> usize {
        self.entries.size()
    }

    /// Whether any of these processes has broadcast this text.
    pub fn knows(&self, senders: ProcessSet, text: &str) -> bool {
        senders.iter().any(|from| self.entries.contains_key(&Entry { from, text: text.into() }))
    }

    pub fn of_number(&self, number: i64) -> Hue {
        self.numbers.get(&number).copied().unwrap_or(Hue(0))
    }

    pub fn of_entry(&self, entry: &Entry) -> Hue {
        self.entries.get(entry).copied().unwrap_or(Hue(0))
    }

    /// A batch takes the colour of its first entry.
    pub fn of(&self, value: &Value) -> Hue {
        match value {
            Value::Number(number) => self.of_number(*number),
            Value::Batch(batch) => batch.first().map_or(Hue(0), |entry| self.of_entry(entry)),
        }
    }

    pub fn number(&self, number: i64) -> Rich {
        tinted(self.of_number(number), number)
    }

    pub fn entry(&self, entry: &Entry) -> Rich {
        tinted(self.of_entry(entry), clipped(&entry.text, 20))
    }

    pub fn entries(&self, batch: &Batch, most: usize) -> Vec<Rich> {
        first_few(&mut batch.iter().map(|entry| self.entry(entry)), batch.size(), most)
    }

    pub fn value(&self, value: &Value) -> Rich {
        match value {
            Value::Number(number) => self.number(*number),
            Value::Batch(batch) => braced(&self.entries(batch, 4)),
        }
    }

    /// `⊥` for no value, as in the book.
    pub fn optional(&self, value: Option<&Value>) -> Rich {
        value.map_or("⊥".into(), |value| self.value(value))
    }

    pub fn each(&self, values: &Set<Value>, most: usize) -> Vec<Rich> {
        first_few(&mut values.iter().map(|value| self.value(value)), values.size(), most)
    }

    pub fn values(&self, values: &Set<Value>) -> Rich {
        braced(&self.each(values, 5))
    }
}

fn braced(items: &[Rich]) -> Rich {
    format!("{{{}}}", items.join(", "))
}
