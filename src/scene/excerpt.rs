//! The stretch of a text that the editor shows. A browser takes most of a second to lay out the longest text whole.

use std::ops::Range;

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
        let starts: Vec<usize> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let first = index.min((starts.len() - 1) / LINES) * LINES;
        let typed = rest.map(|rest| starts.partition_point(|start| start + rest <= text.len()));
        let last = typed.filter(|last| (first + 1..=first + 2 * LINES).contains(last));
        let last = last.unwrap_or(starts.len().min(first + LINES));
        let end = starts.get(last).map_or(text.len(), |next| next - 1);
        Self { bytes: starts[first]..end, lines: first + 1..last + 1, total_lines: starts.len() }
    }

    pub fn is_whole(&self) -> bool {
        self.lines.len() == self.total_lines
    }
}
