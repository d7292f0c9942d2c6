//! The stretch of a text that the editor shows. A browser takes most of a second to lay out the longest text whole.

use std::ops::Range;

use crate::scenario::LINE_ENDS;

/// How many lines one excerpt starts with.
pub const LINES: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub bytes: Range<usize>,
    /// Counted from 1.
    pub lines: Range<usize>,
    pub total_lines: usize,
}

impl Excerpt {
    /// The one at this index, or else the last. While it is being typed in, `rest` is how many bytes follow it,
    /// so that a new line pushes no other out.
    pub fn of(text: &str, index: usize, rest: Option<usize>) -> Self {
        let ends = text.match_indices(LINE_ENDS).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        let starts: Vec<usize> = [0].into_iter().chain(ends.map(|(at, end)| at + end.len())).collect();
        let first = index.min((starts.len() - 1) / LINES) * LINES;
        let typed = rest.map(|rest| starts.partition_point(|start| start + rest <= text.len()));
        let last = typed.filter(|last| (first + 1..=first + 2 * LINES).contains(last));
        let last = last.unwrap_or(starts.len().min(first + LINES));
        let before = |line: &str| line.strip_suffix("\r\n").or(line.strip_suffix(LINE_ENDS)).unwrap_or(line).len();
        let end = starts.get(last).map_or(text.len(), |&next| before(&text[..next]));
        Self { bytes: starts[first]..end, lines: first + 1..last + 1, total_lines: starts.len() }
    }

    /// Its part of the text, with the one kind of line end that a text field shows as such.
    pub fn shown(&self, text: &str) -> String {
        text[self.bytes.clone()].replace("\r\n", "\n").replace(LINE_ENDS, "\n")
    }

    pub fn is_whole(&self) -> bool {
        self.lines.len() == self.total_lines
    }
}
