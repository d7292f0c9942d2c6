//! Writes values, and gives each proposal and each entry one colour, which it keeps everywhere. A value is always
//! written as well, so no meaning rests on the colour.

use std::rc::Rc;

use super::terms;
use super::text::{Rich, clipped, first_few, plain, tinted};
use super::wording::Wording;
use crate::interface::{ABORT, Argument, COMMIT, FAILED, View};
use crate::model::{Entry, ProcessId, ProcessSet, Sequence, Sorted, Value};
use crate::sim::Observation;

/// What lies deeper in a value than this is left out.
const MOST_DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hue(pub u8);

impl Hue {
    pub const COUNT: usize = 10;
}

/// Colours are handed out in the order in which values first appear.
#[derive(Clone, Debug, Default)]
pub struct Palette {
    /// Each with its colour, as a number. Sharing the listings' kind of map keeps the page small.
    order: Sorted<Value, Value>,
    /// How many have been handed out, and how many of those to entries.
    count: usize,
    entries: usize,
    wording: Option<Rc<Wording>>,
}

impl Palette {
    pub(super) fn new(wording: Rc<Wording>) -> Self {
        // An outcome that nobody need have asked for has its colour from the start.
        let fixed = match (wording.setup.view(), terms::argument(&wording.setup)) {
            (View::Decision, Some(Argument::Vote)) => vec![(Value::word(COMMIT), 3), (Value::word(ABORT), 1)],
            (View::Decision, Some(Argument::Text)) => vec![(Value::word(FAILED), 9)],
            (View::Operations, _) => vec![(Value::Nil, 9)],
            _ => Vec::new(),
        };
        let order = fixed.into_iter().map(|(value, hue)| (value, Value::Number(hue))).collect();
        Self { order, wording: Some(wording), ..Self::default() }
    }

    pub(super) fn wording(&self) -> &Rc<Wording> {
        self.wording.as_ref().expect("the chart has met its run")
    }

    pub(super) fn note(&mut self, observation: &Observation) {
        let value = match observation {
            Observation::Proposed(value) | Observation::Called(Some(value)) => value.clone(),
            Observation::Broadcast(entry) => Value::Entry(entry.clone().into()),
            _ => return,
        };
        if !self.order.contains(&value) {
            self.entries += usize::from(matches!(value, Value::Entry(_)));
            self.order.insert(value, Value::Number(self.count as i64));
            self.count += 1;
        }
    }

    /// The first number from 5 on that nobody has written.
    pub fn unused_number(&self) -> i64 {
        (5 + self.count as i64..).find(|&number| !self.order.contains(&Value::Number(number))).unwrap_or(0)
    }

    pub fn entry_count(&self) -> usize {
        self.entries
    }

    /// Whether any of these processes has broadcast this text.
    pub fn knows(&self, senders: ProcessSet, text: &str) -> bool {
        senders.iter().any(|from| self.order.contains(&Value::Entry(Entry { from, text: text.into() }.into())))
    }

    /// That of the proposal or the entry that a value is, or has at its [`heart`].
    pub fn hue(&self, value: &Value) -> Option<Hue> {
        let &Value::Number(place) = self.order.get(heart(value))? else { return None };
        Some(Hue((place as usize % Hue::COUNT) as u8))
    }

    pub fn of(&self, value: &Value) -> Hue {
        self.hue(value).unwrap_or(Hue(0))
    }

    pub fn of_entry(&self, entry: &Entry) -> Hue {
        self.of(&Value::Entry(entry.clone().into()))
    }

    pub fn entry(&self, entry: &Entry) -> Rich {
        tinted(self.of_entry(entry), clipped(&entry.text, 20))
    }

    /// However large it is, in a few words, with its proposals and entries in colour.
    pub fn value(&self, value: &Value) -> Rich {
        self.written(value, true)
    }

    /// The same, for a value whose numbers may be rounds or ranks unless `has_proposals`.
    pub(super) fn written(&self, value: &Value, has_proposals: bool) -> Rich {
        self.nested(value, has_proposals, false, 0)
    }

    /// As a condition sees it: an entry that is paired with its sender stays a pair.
    pub(super) fn literal(&self, value: &Value) -> Rich {
        self.nested(value, false, true, 0)
    }

    /// "[1, 0, 2]", for a table of a broadcast that has a number for each process or each rank.
    pub(super) fn vector(&self, value: &Value) -> Option<String> {
        let Value::Table(table) = value else { return None };
        let wording = self.wording.as_ref().filter(|it| it.has_plain_logs())?;
        let by_rank = matches!(table.cells.keys().next(), Some(Value::Number(_)));
        let key = |p: ProcessId| if by_rank { Value::Number(p.rank().into()) } else { Value::Process(p) };
        let keys = || wording.setup.everyone().iter().map(key);
        let is_whole = || keys().filter(|key| table.cells.contains(key)).count() == table.cells.len();
        let number = |key| Some(table.get(&key)).filter(|it| matches!(it, Value::Number(_))).map(Value::to_string);
        let numbers = keys().map(number).collect::<Option<Vec<_>>>()?;
        is_whole().then(|| format!("[{}]", numbers.join(", ")))
    }

    fn nested(&self, value: &Value, has_proposals: bool, has_pairs: bool, depth: usize) -> Rich {
        let inner = |value: &Value, has_proposals| self.nested(value, has_proposals, has_pairs, depth + 1);
        let listed = |items: &mut dyn Iterator<Item = Rich>, total| first_few(items, total, 5).join(", ");
        match value {
            Value::Entry(entry) => self.entry(entry),
            _ if let Some(entry) = as_entry(value).filter(|_| !has_pairs) => self.entry(entry),
            _ if let Some(vector) = self.vector(value) => vector,
            Value::Set(members) if members.is_empty() => "∅".into(),
            Value::Set(_) | Value::Sequence(_) | Value::Table(_) if depth == MOST_DEPTH => "…".into(),
            Value::Set(members) => {
                format!("{{{}}}", listed(&mut members.keys().map(|it| inner(it, has_proposals)), members.len()))
            }
            Value::Sequence(items) => {
                // In a tuple, what comes before the value is its timestamp or its round.
                let mut each = items.iter().zip(1..).map(|(it, nth)| inner(it, has_proposals && nth == items.len()));
                match tag(value) {
                    Some(_) => spelled(&first_few(&mut each, items.len(), 6)),
                    None if is_tuple(items) => format!("({})", listed(&mut each, items.len())),
                    None => format!("[{}]", listed(&mut each, items.len())),
                }
            }
            Value::Table(table) if table.cells.is_empty() => format!("[{}]^N", inner(&table.default, false)),
            Value::Table(table) => {
                let cell = |(key, cell)| format!("{}: {}", inner(key, false), inner(cell, has_proposals));
                format!("[{}]", listed(&mut table.cells.iter().map(cell), table.cells.len()))
            }
            _ => {
                let text = clipped(&value.to_string(), 20);
                self.hue(value).filter(|_| has_proposals).map_or(text.clone(), |hue| tinted(hue, text))
            }
        }
    }

    /// As short as a chip needs it. A set loses its end, since a "+1" kept there would not count the cut.
    pub(super) fn tight(&self, value: &Value) -> String {
        const MOST: usize = 11;
        if let Value::Sequence(parts) = value
            && let Some(tag) = tag(value)
        {
            let words =
                parts.iter().skip(1).take(4).fold(tag.into(), |words, it| format!("{words} {}", self.tight(it)));
            return clipped(&words, 2 * MOST + 2);
        }
        let text = plain(&self.value(value)).replace(", ", ",");
        if text.starts_with('{') && text.chars().count() > MOST {
            // A number that is cut would read as another.
            let start: String = text.chars().take(MOST - 2).collect();
            format!("{}…}}", start.rfind(',').map_or(&*start, |comma| &start[..=comma]))
        } else if self.vector(value).is_some() {
            text
        } else {
            clipped(&text, MOST)
        }
    }
}

/// "READ", "DECIDED 4" or "PROPOSAL(1, {4})", from a tag and its values.
pub(super) fn spelled(parts: &[Rich]) -> Rich {
    match parts {
        [tag, values @ ..] if values.len() > 1 => format!("{tag}({})", values.join(", ")),
        _ => parts.join(" "),
    }
}

/// The tag that a message starts with.
pub(super) fn tag(value: &Value) -> Option<&str> {
    let Value::Sequence(parts) = value else { return None };
    let Value::Word(word) = parts.get(0)? else { return None };
    (word.len() > 1 && !word.bytes().any(|c| c.is_ascii_lowercase())).then_some(word)
}

/// What a value is about: the smallest member of a set, and the last part of a tuple.
pub(super) fn heart(mut value: &Value) -> &Value {
    loop {
        let inner = match value {
            Value::Set(members) => members.keys().next(),
            Value::Sequence(parts) => parts.iter().next_back(),
            _ => None,
        };
        let Some(inner) = inner else { return value };
        value = inner;
    }
}

/// An entry, alone or paired with its sender.
pub(super) fn as_entry(value: &Value) -> Option<&Entry> {
    match value {
        Value::Entry(entry) => Some(entry),
        Value::Sequence(pair) => match (pair.len(), pair.get(0)?, pair.get(1)?) {
            (2, Value::Process(sender), Value::Entry(entry)) if entry.from == *sender => Some(entry),
            _ => None,
        },
        _ => None,
    }
}

/// Whether it reads better as a few parts of one thing than as a list.
pub(super) fn is_tuple(items: &Sequence) -> bool {
    (2..=4).contains(&items.len()) && items.get(0).is_some_and(|it| as_entry(it).is_none() && heart(it) == it)
}
