//! A table of results as plain data, which the page draws and the terminal prints.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::search::Verdict;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub title: String,
    /// One for each column, or none.
    pub headings: Vec<String>,
    /// The first cell of each says what the row is about.
    pub rows: Vec<Vec<Cell>>,
    /// Paragraphs beneath the table.
    pub notes: Vec<String>,
    /// The same for a spreadsheet, if it is offered as a file.
    pub csv: Option<String>,
    /// The same as a plot, which only [`svg::element`](crate::scene::svg::element) may write. The terminal leaves it out.
    pub picture: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub text: String,
    /// Good, bad or open. It gives the cell a sign and a colour.
    pub verdict: Option<Verdict>,
    /// A sentence or two more, which the page shows on pointing at the cell.
    pub detail: String,
    /// What a click on the cell opens.
    pub scenario: Option<String>,
}

impl Cell {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn judged(verdict: Verdict, text: impl Into<String>) -> Self {
        Self { verdict: Some(verdict), ..Self::plain(text) }
    }

    /// Its text, after the sign of its verdict.
    pub fn label(&self) -> String {
        let sign = match self.verdict {
            Some(Verdict::Holds) => "✓ ",
            Some(Verdict::Violated) => "✗ ",
            Some(Verdict::Unknown) => "? ",
            None => "",
        };
        [sign, &self.text].concat()
    }
}

/// For the terminal. A cell may hold a student's text, so control characters become spaces.
impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tame = |text: &str| text.replace(char::is_control, " ");
        let headings = (!self.headings.is_empty()).then(|| self.headings.iter().map(|it| tame(it)).collect());
        let rows = self.rows.iter().map(|row| row.iter().map(|cell| tame(&cell.label())).collect());
        let lines: Vec<Vec<String>> = headings.into_iter().chain(rows).collect();
        let width =
            |column| lines.iter().filter_map(|line| line.get(column)).map(|it: &String| it.chars().count()).max();
        let widths: Vec<usize> = (0..).map_while(width).map(|width| width.min(WIDEST)).collect();
        writeln!(f, "{}", tame(&self.title))?;
        for line in &lines {
            let padded: String = line.iter().zip(&widths).map(|(text, width)| format!("  {text:width$}")).collect();
            writeln!(f, "{}", padded.trim_end())?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "{}", tame(note)))
    }
}

/// A longer cell pushes aside only the rest of its own row.
const WIDEST: usize = 60;
