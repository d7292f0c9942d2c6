//! Why a scenario was refused.

use std::fmt;

use crate::listing;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Counted from 1. `None` if the fault is with the whole text.
    pub line: Option<usize>,
    pub cause: String,
    /// If the fault is in one of the scene's own listings: which, and its place within that text.
    pub listing: Option<Box<(usize, listing::Error)>>,
}

impl Error {
    pub fn at(line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), cause: cause.to_string(), listing: None }
    }

    pub fn whole(cause: impl fmt::Display) -> Self {
        Self { line: None, cause: cause.to_string(), listing: None }
    }

    /// `before` is the number of the line before the listing's first.
    pub fn in_listing(before: usize, index: usize, error: listing::Error) -> Self {
        let line = Some(before + error.span.line as usize);
        Self { line, cause: error.cause.clone(), listing: Some(Box::new((index, error))) }
    }

    pub fn too_long() -> Self {
        Self::whole("the scenario passes the limit of 1 MiB of text")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, &self.listing) {
            (Some(line), Some(place)) => write!(f, "line {line}, column {}: {}", place.1.column, self.cause),
            (Some(line), None) => write!(f, "line {line}: {}", self.cause),
            (None, _) => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Error {}
