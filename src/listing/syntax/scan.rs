//! The first pass: from text to tokens, without the comments and the lines that a safeguard removes.

use std::rc::Rc;

use logos::Logos;

use super::token::Token;
use super::{LONGEST_NAME, MOST_BYTES, MOST_NAMES, Result};
use crate::listing::Error;
use crate::listing::program::Span;

const TAB_STOP: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub token: Token,
    pub span: Span,
    pub starts_line: bool,
    /// That of its line, in columns.
    pub indent: u32,
}

#[derive(Default)]
pub struct Scanned {
    /// The last is [`Token::TextEnd`].
    pub lexemes: Vec<Lexeme>,
    pub safeguards: Vec<Rc<str>>,
    pub absent_lines: Vec<u32>,
}

/// Every token of any text, with its comments and the ends of its lines.
pub fn lexemes(text: &str) -> Vec<Lexeme> {
    let mut all: Vec<Lexeme> = Vec::new();
    let (mut line, mut line_start, mut indent) = (1, Some(0), 0);
    for (token, range) in Token::lexer(text).spanned() {
        let span = Span { line, start: range.start as u32, end: range.end as u32 };
        let token = match token {
            Ok(Token::Name) => Token::of_word(span.of(text)),
            other => other.unwrap_or(Token::Unknown),
        };
        if let Some(start) = line_start {
            indent = width(Span { start, end: span.start, line }.of(text));
        }
        all.push(Lexeme { token, span, starts_line: line_start.take().is_some(), indent });
        if token == Token::LineEnd {
            (line, line_start) = (line + 1, Some(span.end));
        }
    }
    all
}

/// In columns.
pub fn width(blanks: &str) -> u32 {
    blanks.chars().fold(0, |column, blank| match blank {
        '\t' => column + TAB_STOP - column % TAB_STOP,
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => column,
        _ => column + 1,
    })
}

pub fn scan(text: &str, without: &[Rc<str>]) -> Result<Scanned> {
    if text.len() > MOST_BYTES {
        let cause = format!("this listing is longer than the limit of {MOST_BYTES} bytes");
        return Err(Error::at(text, Span { line: 1, start: 0, end: 0 }, cause));
    }
    let mut scanned = Scanned::default();
    for lexeme in lexemes(text) {
        match lexeme.token {
            Token::LineEnd => {}
            Token::Comment => scanned.heed_comment(text, lexeme, without)?,
            Token::Name if lexeme.span.of(text).len() > LONGEST_NAME => {
                let cause = format!("this name is longer than the limit of {LONGEST_NAME} bytes");
                return Err(Error::at(text, lexeme.span, cause));
            }
            Token::Unknown if let Some(cause) = invisible(text, lexeme.span) => {
                return Err(Error::at(text, lexeme.span, cause));
            }
            _ => scanned.lexemes.push(lexeme),
        }
    }
    let last = scanned.lexemes.last().map_or(Span { line: 1, start: 0, end: 0 }, |last| last.span);
    let span = Span { start: last.end, ..last };
    scanned.lexemes.push(Lexeme { token: Token::TextEnd, span, starts_line: true, indent: 0 });
    Ok(scanned)
}

/// The kind and the name, if the comment says `safeguard: NAME` or `without: NAME`.
pub fn safeguard_in(comment: &str) -> Option<(&str, &str)> {
    let (kind, name) = comment[2..].split_once(':').map(|(kind, name)| (kind.trim(), name.trim()))?;
    let is_a_name = !name.is_empty() && name.bytes().all(|c| c.is_ascii_alphanumeric() || matches!(c, b'-' | b'_'));
    (is_a_name && matches!(kind, "safeguard" | "without")).then_some((kind, name))
}

impl Scanned {
    /// Takes the comment's line away, if it names a safeguard that calls for that.
    fn heed_comment(&mut self, text: &str, comment: Lexeme, without: &[Rc<str>]) -> Result<()> {
        let Some((kind, name)) = safeguard_in(comment.span.of(text)).filter(|_| !comment.starts_line) else {
            return Ok(());
        };
        if self.safeguards.iter().all(|known| **known != *name) {
            if self.safeguards.len() == MOST_NAMES {
                return Err(Error::at(text, comment.span, format!("this passes the limit of {MOST_NAMES} safeguards")));
            }
            self.safeguards.push(name.into());
        }
        if without.iter().any(|left_out| **left_out == *name) == (kind == "safeguard") {
            self.absent_lines.push(comment.span.line);
            while self.lexemes.pop_if(|lexeme| lexeme.span.line == comment.span.line).is_some() {}
        }
        Ok(())
    }
}

/// In any program's manner. A listing itself has only `\n` and `\r\n`.
pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// A control character is never passed over: in text from a PDF it stands where a symbol was.
fn invisible(text: &str, span: Span) -> Option<String> {
    let mut rest = text.get(span.start as usize..)?.chars();
    let code =
        rest.next().filter(|c| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{E000}'..='\u{F8FF}'))?;
    if is_line_break(code) {
        return Some(format!(
            "there is another program's line or page break here (U+{:04X}); delete it and press Enter",
            code as u32
        ));
    }
    let mend = match rest.find(|&c| c != ' ') {
        Some('=') => "It may be the stroke of a `≠`: retype the sign as `!=`, or as `=`",
        Some('∈') => "It may be the stroke of a `∉`: retype the sign as `not in`, or as `in`",
        _ => "Delete it, and retype any symbol that belongs here",
    };
    Some(format!("there is an invisible character here (U+{:04X}), as in text copied from a PDF. {mend}", code as u32))
}
