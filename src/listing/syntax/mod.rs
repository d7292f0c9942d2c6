//! From a listing's text to a [`Listing`]: scanning, parsing and resolving names.

use std::rc::Rc;

use super::program::{Expression, Span};
use super::{Error, Listing};

/// Reads a listing, with these safeguards left out.
pub fn read(_text: &str, _without: &[Rc<str>]) -> Result<Listing, Error> {
    todo!()
}

/// Reads an expression over a listing's variables and routines, and these locals. Any that it binds are added to them.
pub fn expression(_text: &str, _listing: &Listing, _locals: &mut Vec<Rc<str>>) -> Result<Expression, Error> {
    todo!()
}

/// How a stretch of a listing is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Keyword,
    /// An event's name.
    Event,
    /// A tag, a number, `⊥` and the like.
    Constant,
    Comment,
}

/// The stretches of any text, also one that cannot be read, that are not set plainly. They are in order.
pub fn styles(_text: &str) -> Vec<(Span, Style)> {
    todo!()
}
