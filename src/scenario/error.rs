//! Why a scenario was refused.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Counted from 1. `None` if the fault is with the whole text.
    pub line: Option<usize>,
    pub cause: String,
}

impl Error {
    pub fn at(line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }

    pub fn whole(cause: impl fmt::Display) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    pub fn too_long() -> Self {
        Self::whole("the scenario passes the limit of 1 MiB of text")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Error {}
