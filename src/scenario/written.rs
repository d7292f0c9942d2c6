//! A variable's value as a reader writes it, which is how the page shows it.
//!
//! The page leaves out what the reader knows, such as an entry's sender. So a text is not read into one value: it is
//! read into a pattern, which several may fit.

use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

use crate::model::{MAX_PROCESSES, Part, ProcessId, Value};

const MOST_CHARACTERS: usize = 400;
/// A value with more parts than this is not written out in a report.
const MOST_PARTS: u64 = 60;
const SIGNS: [char; 8] = ['(', ')', '[', ']', '{', '}', ',', ':'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written(Rc<(String, Pattern)>);

#[derive(Debug, PartialEq, Eq)]
enum Pattern {
    Word(String),
    /// A tuple, a list or a vector.
    List(Vec<Pattern>),
    Set(Vec<Pattern>),
    /// The cells of a table that have been assigned, each as a list of its key and its value.
    Cells(Vec<Pattern>),
    /// A table with this in every cell.
    Everywhere(Box<Pattern>),
}

impl Written {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_matches(' ');
        if text.chars().count() > MOST_CHARACTERS {
            return Err(format!("the value is longer than the limit of {MOST_CHARACTERS} characters"));
        }
        let mut rest = text;
        match Pattern::read(&mut rest).filter(|_| rest.is_empty()) {
            Some(pattern) => Ok(Self(Rc::new((text.into(), pattern)))),
            None => Err("write the value as the page shows it, such as 5, ⊥, {p1, p2} or (1, tea)".into()),
        }
    }

    pub(super) fn of(value: &Value) -> Self {
        let text = if value.bulk().size > MOST_PARTS { "…".into() } else { value.to_string() };
        Self::parse(&text).unwrap_or_else(|_| Self(Rc::new((text.clone(), Pattern::Word(text)))))
    }

    pub(super) fn is(&self, value: &Value) -> bool {
        self.0.1.fits(value)
    }
}

impl Display for Written {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.0)
    }
}

impl Pattern {
    fn read(rest: &mut &str) -> Option<Self> {
        if take(rest, "\"") {
            let (word, after) = rest.split_once('"')?;
            *rest = after.trim_start_matches(' ');
            return Some(Self::Word(word.into()));
        }
        let word;
        (word, *rest) = rest.split_at(rest.find(SIGNS).unwrap_or(rest.len()));
        let word = word.trim_matches(' ');
        let Some((open, close)) = [("(", ")"), ("[", "]"), ("{", "}")].into_iter().find(|it| take(rest, it.0)) else {
            return (!word.is_empty())
                .then(|| if word == "∅" { Self::Set(Vec::new()) } else { Self::Word(word.into()) });
        };
        let (mut items, mut has_keys) = (Vec::new(), false);
        while !take(rest, close) {
            let item = (items.is_empty() || take(rest, ",")).then(|| Self::read(rest))??;
            has_keys = take(rest, ":");
            items.push(if has_keys { Self::List(vec![item, Self::read(rest)?]) } else { item });
        }
        let tag = Self::Word(word.into());
        let inner = match open {
            // As in PROPOSAL(1, {4}).
            "(" if !word.is_empty() => {
                items.insert(0, tag);
                return Some(Self::List(items));
            }
            "{" => Self::Set(items),
            _ if has_keys => Self::Cells(items),
            _ if items.len() == 1 && take(rest, "^N") => Self::Everywhere(items.pop()?.into()),
            _ => Self::List(items),
        };
        Some(if word.is_empty() { inner } else { Self::List(vec![tag, inner]) })
    }

    fn fits(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Word(word), Value::Nil) => word == "⊥" || word == "nil",
            (Self::Word(word), Value::Bool(_)) => word.eq_ignore_ascii_case(&value.to_string()),
            (Self::Word(word), Value::Sequence(pair)) => match (pair.len(), pair.get(0), pair.get(1)) {
                (2, Some(Value::Process(from)), Some(it @ Value::Entry(entry))) => entry.from == *from && self.fits(it),
                // As in DECIDED 4.
                (2, Some(Value::Word(tag)), Some(it)) => word
                    .split_once(' ')
                    .is_some_and(|(first, rest)| first == &**tag && Self::Word(rest.into()).fits(it)),
                (1, Some(Value::Word(tag)), _) => **tag == *word,
                _ => false,
            },
            (Self::Word(_), Value::Set(_) | Value::Table(_)) => false,
            (Self::Word(word), _) => *word == value.to_string(),
            (Self::List(items), Value::Sequence(parts)) => {
                items.len() == parts.len() && items.iter().zip(parts.iter()).all(|(item, part)| item.fits(part))
            }
            (Self::List(items), Value::Table(table)) if (2..=MAX_PROCESSES.into()).contains(&items.len()) => {
                let by_rank = matches!(table.cells.keys().next(), Some(Value::Number(_)));
                let key = |at| if by_rank { Value::Number(at as i64 + 1) } else { Value::Process(ProcessId::at(at)) };
                (0..items.len()).filter(|&at| table.cells.contains(&key(at))).count() == table.cells.len()
                    && items.iter().enumerate().all(|(at, item)| item.fits(table.get(&key(at))))
            }
            (Self::Set(items), Value::Set(members)) => {
                items.len() == members.len() && cover(items, &members.keys().cloned().collect::<Vec<_>>())
            }
            (Self::Cells(items), Value::Table(table)) if items.len() == table.cells.len() => {
                let cells = table.cells.iter().map(|(key, cell)| Value::sequence([key.clone(), cell.clone()]));
                cover(items, &cells.collect::<Vec<_>>())
            }
            (Self::Everywhere(item), Value::Table(table)) => table.cells.is_empty() && item.fits(&table.default),
            _ => false,
        }
    }
}

/// Whether each pattern fits a value of its own, in any order.
fn cover(items: &[Pattern], values: &[Value]) -> bool {
    let mut left: Vec<&Value> = values.iter().collect();
    items.iter().all(|item| left.iter().position(|value| item.fits(value)).map(|at| left.swap_remove(at)).is_some())
}

/// Passes over this sign and the spaces around it, if it is next.
fn take(rest: &mut &str, sign: &str) -> bool {
    rest.trim_start_matches(' ').strip_prefix(sign).map(|after| *rest = after.trim_start_matches(' ')).is_some()
}
