//! Values as an error names them.

use std::fmt::{self, Write};

use crate::model::{Part, Value};

const MOST_CHARACTERS: usize = 60;

/// A value, cut short if it is long.
pub struct Brief<'a>(pub &'a Value);

impl fmt::Display for Brief<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.bulk().size > 1_000 {
            return write!(f, "{} too long to show", kind(self.0));
        }
        for (count, character) in self.0.to_string().chars().enumerate() {
            if count == MOST_CHARACTERS {
                return f.write_char('…');
            }
            f.write_char(character)?;
        }
        Ok(())
    }
}

/// "7 is a number, not a set".
pub fn is_not(value: &Value, wanted: &str) -> String {
    match value {
        Value::Nil => format!("⊥ is not {wanted}"),
        _ => format!("{} is {}, not {wanted}", Brief(value), kind(value)),
    }
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Nil => "nothing",
        Value::Bool(_) => "a truth value",
        Value::Number(_) => "a number",
        Value::Fraction(..) => "a fraction",
        Value::Process(_) => "a process",
        Value::Word(_) => "a word",
        Value::Entry(_) => "an entry",
        Value::Sequence(_) => "a sequence",
        Value::Set(_) => "a set",
        Value::Table(_) => "a table",
    }
}
