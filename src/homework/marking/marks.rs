//! The table of marks, and the forms in which it is handed over.

use std::collections::HashMap;

use serde::Serialize;

use super::{Class, Marked, printable, spreadsheet};
use crate::homework::{Cell, Sheet};
use crate::scenario::link::Address;
use crate::scene::text::{clipped, counted};
use crate::search::Verdict;

/// In characters.
const LONGEST_REASON: usize = 1_000;
/// A row names this many that are the same as it, and counts the rest.
const MOST_NAMED: usize = 100;
/// A table that is read shows only the first of those.
const MOST_SHOWN: usize = 3;
const CAUTION: &str =
    "The same means the same up to naming and layout. It is no proof of copying: short answers agree by themselves.";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Marks {
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Row {
    /// Counted from 1.
    pub row: usize,
    /// For a hand-in that has none, the number of its row.
    pub name: String,
    /// `None` while it has yet to be marked.
    pub solved: Option<bool>,
    pub reason: String,
    /// The names of the others that are the same. One that several rows have comes with its row.
    pub same_as: Vec<String>,
    /// A link.
    pub counterexample: Option<String>,
    pub source: String,
}

impl Marks {
    /// `marked` has what is known of each hand-in so far. `page` is what links begin with.
    pub fn new(class: &Class, marked: &[Option<&Marked>], page: &str) -> Self {
        let named = class.hand_ins.iter().zip(1..);
        let names: Vec<String> = named
            .map(|(it, row): (_, usize)| if it.name.is_empty() { row.to_string() } else { it.name.clone() })
            .collect();
        let (mut namesakes, mut alike) = (HashMap::<&str, Vec<usize>>::new(), HashMap::<u64, Vec<usize>>::new());
        for (index, name) in names.iter().enumerate() {
            namesakes.entry(name).or_default().push(index);
            if let Some(likeness) = marked[index].and_then(|it| it.likeness) {
                alike.entry(likeness).or_default().push(index);
            }
        }
        let label = |index: usize| match &*names[index] {
            name if namesakes[name].len() > 1 => format!("{name} (row {})", index + 1),
            name => name.into(),
        };
        let row = |(index, marked): (usize, &Option<&Marked>)| {
            let group = marked.and_then(|it| it.likeness).map_or(&[][..], |likeness| &alike[&likeness]);
            let mut same_as: Vec<String> =
                group.iter().copied().filter(|&other| other != index).take(MOST_NAMED).map(label).collect();
            same_as
                .extend((group.len() > MOST_NAMED + 1).then(|| format!("and {} more", group.len() - MOST_NAMED - 1)));
            let link = |text| format!("{page}{}", Address { text, ..Address::default() }.fragment());
            Row {
                row: index + 1,
                name: names[index].clone(),
                solved: marked.map(|it| it.mark.solved),
                reason: marked.map_or("not marked".into(), |it| clipped(&printable(&it.mark.reason), LONGEST_REASON)),
                same_as,
                counterexample: marked.and_then(|it| it.mark.counterexample.clone()).map(link),
                source: printable(&class.hand_ins[index].source),
            }
        };
        let repeated = names.iter().enumerate().filter_map(|(index, name)| match &*namesakes[&**name] {
            rows @ [first, _, ..] if *first == index => {
                Some(format!("{name} has {}, and each is marked by itself.", counted(rows.len(), "row")))
            }
            _ => None,
        });
        Self {
            rows: marked.iter().enumerate().map(row).collect(),
            notes: class.notes.iter().map(|note| printable(note)).chain(repeated).collect(),
        }
    }

    pub fn are_all_solved(&self) -> bool {
        self.rows.iter().all(|row| row.solved == Some(true))
    }

    /// Without the links, which are too long for a table that is read.
    pub fn sheet(&self) -> Sheet {
        let count = |test: fn(&Row) -> bool| self.rows.iter().filter(|row| test(row)).count();
        let mut title = format!("{} of {} solved", count(|row| row.solved == Some(true)), self.rows.len());
        if let waiting @ 1.. = count(|row| row.solved.is_none()) {
            title += &format!(", {waiting} not marked");
        }
        let cells = |row: &Row| {
            let verdict = match row.solved {
                Some(true) => Cell::judged(Verdict::Holds, "yes"),
                Some(false) => Cell::judged(Verdict::Violated, "no"),
                None => Cell::default(),
            };
            let name = Cell { detail: row.source.clone(), ..Cell::plain(&row.name) };
            vec![name, verdict, Cell::plain(first_names(&row.same_as)), Cell::plain(&row.reason)]
        };
        let caution = (count(|row| !row.same_as.is_empty()) > 0).then(|| CAUTION.into());
        Sheet {
            title,
            headings: ["Name", "Solved", "Same as", "Reason"].map(String::from).into(),
            rows: self.rows.iter().map(cells).collect(),
            notes: self.notes.iter().cloned().chain(caution).collect(),
            ..Sheet::default()
        }
    }

    pub fn csv(&self) -> String {
        let header = ["row", "name", "solved", "reason", "same_as", "counterexample", "source"].map(String::from);
        let cells = |Row { row, name, solved, reason, same_as, counterexample, source }: Row| {
            let solved = solved.map(|solved| solved.to_string()).unwrap_or_default();
            vec![row.to_string(), name, solved, reason, same_as.join("; "), counterexample.unwrap_or_default(), source]
        };
        spreadsheet::write(&Vec::from_iter([header.into()].into_iter().chain(self.rows.iter().cloned().map(cells))))
    }
}

fn first_names(names: &[String]) -> String {
    let shown = names[..names.len().min(MOST_SHOWN)].join("; ");
    if names.len() > MOST_SHOWN { shown + "; …" } else { shown }
}
