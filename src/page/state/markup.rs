//! What the editor shows about a text. It is worked out once for each text, since a mere step renders it too.

use std::rc::Rc;

use crate::listing::program::Span;
use crate::listing::syntax::{self, Style};
use crate::listing::{Error, Layer, Listing};
use crate::scene::{annotations, diff};

/// More warnings than this are not read.
const MOST_WARNINGS: usize = 20;

#[derive(Debug)]
pub struct Markup {
    pub text: String,
    pub styles: Vec<(Span, Style)>,
    /// The library's text for this layer, if it has one, and how the text differs from it.
    pub book: Option<Rc<str>>,
    pub changes: Vec<diff::Line>,
    pub is_changed: bool,
    /// The listing that runs meanwhile, which the warnings are about.
    listing: Rc<Listing>,
    pub warnings: Vec<Error>,
}

impl Markup {
    pub(super) fn of(text: &str, layer: &Layer) -> Self {
        let (book, listing) = (layer.shelved.map(|shelved| shelved.text()), layer.listing.clone());
        let warnings = listing.warnings.iter().cloned().chain(annotations::warnings(&listing));
        Self {
            text: text.into(),
            styles: syntax::styles(text),
            changes: book.as_ref().map_or(Vec::new(), |book| diff::lines(book, text)),
            is_changed: layer.is_edited_by(text),
            warnings: warnings.take(MOST_WARNINGS).collect(),
            book,
            listing,
        }
    }

    pub(super) fn is_of(&self, text: &str, layer: &Layer) -> bool {
        Rc::ptr_eq(&self.listing, &layer.listing) && self.text == text
    }
}
