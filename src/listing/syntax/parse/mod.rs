//! The second pass: from tokens to a tree, by recursive descent.
//!
//! This file has the cursor, which decides where a line ends. That takes the parser's knowledge, since `<` may be a
//! bracket or a comparison, and a line goes on inside brackets.

mod definition;
mod header;
mod sentence;
mod term;

use super::scan::Lexeme;
use super::token::{Token, spelling};
use super::tree::{Definition, Header, Name, Term};
use super::{MOST_NESTING, Result};
use crate::listing::Error;
use crate::listing::program::{Operator, Span};

pub fn listing(text: &str, lexemes: &[Lexeme]) -> Result<(Header, Vec<Definition>)> {
    let mut parser = Parser::new(text, lexemes);
    let header = parser.header()?;
    let mut definitions = Vec::new();
    while parser.next().token != Token::TextEnd {
        definitions.push(parser.definition()?);
    }
    Ok((header, definitions))
}

pub fn expression(text: &str, lexemes: &[Lexeme]) -> Result<Term> {
    let mut parser = Parser::new(text, lexemes);
    let term = parser.term()?;
    parser.go_on();
    if parser.next().token == Token::TextEnd { Ok(term) } else { Err(parser.expected("the end of the expression")) }
}

struct Parser<'a> {
    text: &'a str,
    lexemes: &'a [Lexeme],
    at: usize,
    /// If the lexeme here starts a line, the line before goes on into it.
    joined: usize,
    /// What closes the innermost open bracket.
    closer: Option<Token>,
    depth: u32,
    /// The line of the innermost `if` whose first branch is being read.
    line_of_if: u32,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, lexemes: &'a [Lexeme]) -> Self {
        Self { text, lexemes, at: 0, joined: 0, closer: None, depth: 0, line_of_if: 0 }
    }

    /// The lexeme so many places ahead, on whatever line.
    fn ahead(&self, places: usize) -> Lexeme {
        self.lexemes[(self.at + places).min(self.lexemes.len() - 1)]
    }

    fn next(&self) -> Lexeme {
        self.ahead(0)
    }

    fn last(&self) -> Span {
        self.lexemes[self.at.saturating_sub(1)].span
    }

    /// The next token, or [`Token::LineEnd`] if that belongs to another statement.
    fn peek(&self) -> Token {
        let Lexeme { token, starts_line, .. } = self.next();
        let goes_on = match token {
            Token::TextEnd => false,
            Token::Operator(Operator::Less) => self.closer.is_some() || self.joined == self.at,
            // No statement starts with these.
            Token::Operator(_) | Token::Do | Token::Then | Token::Such => true,
            _ => self.closer.is_some() || self.joined == self.at,
        };
        if starts_line && !goes_on { Token::LineEnd } else { token }
    }

    /// Reads on, even if the line ends here.
    fn go_on(&mut self) {
        self.joined = self.at;
    }

    fn advance(&mut self) -> Span {
        let span = self.next().span;
        self.at = (self.at + 1).min(self.lexemes.len() - 1);
        span
    }

    fn take(&mut self, token: Token) -> bool {
        let is_there = self.peek() == token;
        if is_there {
            self.advance();
        }
        is_there
    }

    fn word_ahead(&self, places: usize) -> &'a str {
        self.ahead(places).span.of(self.text)
    }

    fn is_word(&self, word: &str) -> bool {
        self.peek() != Token::LineEnd && self.word_ahead(0).eq_ignore_ascii_case(word)
    }

    fn take_word(&mut self, word: &str) -> bool {
        self.is_word(word) && self.take(self.peek())
    }

    fn name(&mut self, what: &str) -> Result<Name> {
        if self.peek() != Token::Name {
            return Err(self.expected(what));
        }
        let span = self.advance();
        Ok(Name { span, text: spelling(span.of(self.text)).into() })
    }

    /// Passes an opening bracket. What it returns is for [`Self::close`].
    fn open(&mut self) -> (Lexeme, Option<Token>) {
        let opener = self.next();
        self.advance();
        (opener, std::mem::replace(&mut self.closer, opener.token.closer().map(|(closer, _)| closer)))
    }

    fn is_at_closer(&self) -> bool {
        Some(self.peek()) == self.closer
    }

    /// Passes the closing bracket, and returns the stretch from one bracket to the other.
    fn close(&mut self, (opener, outer): (Lexeme, Option<Token>)) -> Result<Span> {
        if self.is_at_closer() {
            self.closer = outer;
            return Ok(opener.span.to(self.advance()));
        }
        let (next, closer) = (self.next(), opener.token.closer().map_or("", |(_, written)| written));
        let open = opener.span.of(self.text);
        if next.starts_line || matches!(next.token, Token::Do | Token::Then | Token::Semicolon) {
            return Err(self.error(opener.span, &format!("this `{open}` is never closed; add `{closer}`")));
        }
        Err(self.expected(&format!("`,` or the `{closer}` that closes `{open}`")))
    }

    /// Goes a level deeper. The caller comes back up.
    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        self.check_nesting(0, self.next().span)
    }

    fn check_nesting(&self, height: u32, span: Span) -> Result<()> {
        if self.depth + height <= MOST_NESTING {
            return Ok(());
        }
        let cause = format!(
            "this passes the limit of {MOST_NESTING} levels of blocks, brackets and operators; move a part into a function"
        );
        Err(self.error(span, &cause))
    }

    fn error(&self, span: Span, cause: &str) -> Error {
        Error::at(self.text, span, cause)
    }

    fn expected(&self, what: &str) -> Error {
        let (next, found) = (self.next(), self.word_ahead(0));
        let is_left_open = self.closer.is_some() && next.token != Token::Unknown || next.token.starts_a_definition();
        if self.peek() == Token::LineEnd || next.starts_line && is_left_open {
            let end = Span { start: self.last().end, ..self.last() };
            return self.error(end, &format!("expected {what} before the end of the line"));
        }
        let mend = match (next.token, found) {
            (_, "\"" | "'" | "“" | "”" | "‘" | "’") => {
                "; there are no quoted texts, so write a tag in capitals"
            }
            (_, "^" | "&" | "AND") => "; write `∧` or `and`",
            (_, "OR" | "v") if self.closer.is_none() => "; for `∨` write `or`",
            (_, "6") if self.word_ahead(1) == "=" => "; text from a PDF has `6=` for `≠`, so write `!=`",
            (Token::Hash, _) => "; a comment starts with `//`",
            (Token::Assign, _) => "; `:=` assigns, in a statement of its own, and `=` compares",
            (Token::Unknown, _) => ", which is no sign of the notation",
            _ => "",
        };
        self.error(next.span, &format!("expected {what}, but found `{found}`{mend}"))
    }
}
