//! Marking a class: from links, files, folders and rosters to a table of marks, and which hand-ins are the same.
//!
//! Nothing here reads a file or a clock. Each hand-in is marked by itself, so the command's threads and the page's workers
//! can share a class out, and both come to the same table.

mod batch;
mod class;
mod copies;
mod marks;
pub mod roster;
mod shape;
mod spreadsheet;
mod work;

pub use batch::{Batch, Register};
pub use class::{Class, Document, HandIn, MOST_HAND_INS, ROSTER_BYTES, Source, is_litter};
pub use marks::{Marks, Row};
pub use work::Work;

use serde::{Deserialize, Serialize};

use super::{Assignment, Mark};
use crate::scenario::Error;
use crate::scene::text::{clipped, one_line};

/// In characters.
const LONGEST_NAME: usize = 200;

/// An assignment, ready to mark with. It cannot be sent to another thread, but what it takes and gives can.
pub struct Marker {
    assignment: Assignment,
    given: copies::Given,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marked {
    pub mark: Mark,
    /// Equal for hand-ins that are the same. `None` for one that holds no work of the student's.
    likeness: Option<u64>,
}

impl Marked {
    pub fn unreadable(cause: impl ToString) -> Self {
        Self { mark: Mark::unsolved(cause), likeness: None }
    }
}

impl Marker {
    pub fn read(assignment: &str) -> Result<Self, Error> {
        let read = Assignment::read(assignment)?;
        Ok(Self { given: copies::Given::of(assignment, &read)?, assignment: read })
    }

    pub fn mark(&self, hand_in: &HandIn) -> Marked {
        match hand_in.work.as_ref().map_err(String::clone).and_then(Work::open) {
            Ok(address) => Marked {
                mark: self.assignment.mark(&address, self.student(hand_in)),
                likeness: self.given.likeness(&address),
            },
            Err(cause) => Marked::unreadable(cause),
        }
    }

    /// For each hand-in, the first that must get the same mark. Only those that are their own first need marking.
    pub fn firsts(&self, class: &Class) -> Vec<usize> {
        let mut seen = std::collections::HashMap::new();
        let hand_ins = class.hand_ins.iter().enumerate();
        hand_ins.map(|(index, it)| *seen.entry((&it.work, self.student(it))).or_insert(index)).collect()
    }

    fn student<'a>(&self, hand_in: &'a HandIn) -> &'a str {
        if hand_in.is_enrolled && self.assignment.varies() { &hand_in.name } else { "" }
    }
}

/// The hand-ins that need marking, by [`Marker::firsts`].
pub fn due(firsts: &[usize]) -> Vec<usize> {
    (0..firsts.len()).filter(|&index| firsts[index] == index).collect()
}

/// On one line, and without what would make a terminal or a table show it as something else.
fn printable(text: &str) -> String {
    let turns_the_line = |c| matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{A0}');
    one_line(&text.replace(turns_the_line, " "))
}

fn tidy_name(name: &str) -> String {
    clipped(&printable(name), LONGEST_NAME)
}
