//! What is wrong, or doubtful, at one place of a listing.

use std::fmt;

use super::program::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub span: Span,
    /// Counted from 1, in characters.
    pub column: u32,
    /// In plain words, with the likely mend. It starts in lower case.
    pub cause: String,
}

impl Error {
    pub fn at(text: &str, span: Span, cause: impl fmt::Display) -> Self {
        let before = text.get(..span.start as usize).unwrap_or_default();
        let column = before.chars().rev().take_while(|&c| c != '\n').count() as u32 + 1;
        Self { span, column, cause: cause.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.span.line, self.column, self.cause)
    }
}
