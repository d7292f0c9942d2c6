//! From a listing's text to a [`Listing`], in three passes.
//!
//! `scan` cuts the text into tokens, `parse` builds a `tree` of them, and `resolve` finds out what each name stands
//! for. Each pass stops at its first error, and takes time in proportion to the text. Then `traps` adds the warnings.

mod parse;
mod resolve;
mod scan;
mod skeleton;
mod style;
mod token;
mod traps;
mod tree;

use std::rc::Rc;

use self::token::Token;
use super::program::{Expression, Operator, Span};
use super::{Error, Listing};
use crate::model::MAX_PROCESSES;

pub use skeleton::skeleton;
pub use style::{Style, styles};
pub use token::SYMBOLS;
pub use traps::GIVEN_TAGS;

/// The most bytes in a listing.
pub const MOST_BYTES: usize = 100_000;
/// The most levels of blocks, brackets and operators around anything. Each `else if`, and each operator of a chain
/// such as `a ∧ b ∧ c`, is a level. Code that recurses over a [`Listing`] can rely on it.
pub const MOST_NESTING: u32 = 64;
/// The most variables, routines, safeguards or parameters of a listing, and the most local names of a rule.
pub const MOST_NAMES: usize = 200;
/// The most modules in one `Uses`.
pub const MOST_USES: usize = 16;
/// The most bytes in a name.
pub const LONGEST_NAME: usize = 80;

type Result<T> = std::result::Result<T, Error>;

/// Reads a listing, with these safeguards left out.
pub fn read(text: &str, without: &[Rc<str>]) -> Result<Listing> {
    let scan::Scanned { lexemes, safeguards, absent_lines } = scan::scan(text, without)?;
    let (header, definitions) = parse::listing(text, &lexemes)?;
    let listing = Listing { safeguards, absent_lines, ..resolve::listing(text, header, &definitions)? };
    Ok(Listing { warnings: traps::warnings(&listing), ..listing })
}

/// Reads an expression over a listing's variables and routines, and these locals. Any that it binds are added to them.
pub fn expression(text: &str, listing: &Listing, locals: &mut Vec<Rc<str>>) -> Result<Expression> {
    let term = parse::expression(text, &scan::scan(text, &[])?.lexemes)?;
    resolve::expression(text, &term, listing, locals)
}

/// Whether a file is only a listing, and no scenario: an `Implements` line comes before any `listing` line.
pub fn is_listing(text: &str) -> bool {
    let mut first_words = text
        .split(scan::is_line_break)
        .filter_map(|line| line.split(|c: char| !is_in_word(c)).find(|it| !it.is_empty()));
    let decisive =
        first_words.find(|word| ["implements", "upon", "listing"].iter().any(|it| word.eq_ignore_ascii_case(it)));
    decisive.is_some_and(|word| !word.eq_ignore_ascii_case("listing"))
}

/// Of the processes that the rules name, such as p3.
pub fn highest_rank(text: &str) -> Option<u8> {
    let rules = scan::lexemes(text).into_iter().skip_while(|it| !(it.starts_line && it.token.starts_a_definition()));
    rules.filter_map(|it| it.span.of(text).strip_prefix('p')?.parse().ok()).filter(|&rank| rank <= MAX_PROCESSES).max()
}

/// Whether two lines differ only in spaces, in the spelling of signs, and in a comment that is no safeguard's.
pub fn is_the_same_line(one: &str, other: &str) -> bool {
    fn words(line: &str) -> Vec<(Token, &str)> {
        let word = |it: scan::Lexeme| match (it.token, it.span.of(line)) {
            (Token::Comment, word) if scan::safeguard_in(word).is_none() => vec![],
            (Token::Comment | Token::Name | Token::Number | Token::Unknown, word) => vec![(it.token, word.trim())],
            (Token::Empty, _) => vec![(Token::OpenCurly, ""), (Token::CloseCurly, "")],
            (Token::OpenAngle, _) => vec![(Token::Operator(Operator::Less), "")],
            (Token::CloseAngle, _) => vec![(Token::Operator(Operator::Greater), "")],
            (token, _) => vec![(token, "")],
        };
        scan::lexemes(line).into_iter().flat_map(word).collect()
    }
    words(one) == words(other)
}

/// Of one line, in columns.
pub fn indentation(line: &str) -> u32 {
    scan::lexemes(line).first().map_or(0, |lexeme| lexeme.indent)
}

/// The signs that start a comment count, so that no word of one is taken for the first of its line.
fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '#' | '/')
}

impl Span {
    /// From the start of this one to the end of the other.
    fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    fn of(self, text: &str) -> &str {
        text.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

/// The candidate that a word is most likely a slip for.
fn nearest<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_ascii_lowercase();
    let (mut best, mut least) = (None, word.chars().count() / 3 + 1);
    for candidate in candidates {
        let distance = strsim::osa_distance(&word, &candidate.to_ascii_lowercase());
        if distance < least {
            (best, least) = (Some(candidate), distance);
        }
    }
    best
}
