//! Statements, and the blocks that indentation makes of them.

use super::Parser;
use super::term::Level;
use crate::listing::Error;
use crate::listing::program::{Operator, Span};
use crate::listing::syntax::scan::width;
use crate::listing::syntax::token::Token;
use crate::listing::syntax::tree::{Says, Sentence, Shape, Term};
use crate::listing::syntax::{Result, nearest};

const STARTERS: &[&str] =
    &["trigger", "forall", "while", "if", "else", "return", "upon", "procedure", "function", "Initialize"];

impl Parser<'_> {
    /// What follows a `do`, `then`, `else` or `is`: the rest of its line, and the lines that are deeper than `indent`.
    pub(super) fn block(&mut self, indent: u32) -> Result<Vec<Sentence>> {
        self.descend()?;
        let (opener, first) = (self.last(), self.at);
        let mut block = Vec::new();
        self.line(&mut block)?;
        let inner = self.next().indent;
        loop {
            let next = self.next();
            if !next.starts_line
                || next.indent <= indent
                || next.token == Token::Else
                || next.token.starts_a_definition()
            {
                break;
            }
            if next.indent != inner {
                return Err(self.error(
                    next.span,
                    if next.indent > inner {
                        "this line is indented further than the one before it, which opens no block; line them up"
                    } else {
                        "this line is indented like no block above it; line it up with the block that it belongs to"
                    },
                ));
            }
            self.go_on();
            self.line(&mut block)?;
        }
        if self.at == first && !self.has_comment_for_block(indent) {
            let cause = format!("nothing follows this `{}`; indent the lines that belong to it", opener.of(self.text));
            return Err(self.error(opener, &cause));
        }
        self.depth -= 1;
        Ok(block)
    }

    /// An indented comment may stand for a block, as it does where a safeguard has taken the only line away.
    fn has_comment_for_block(&self, indent: u32) -> bool {
        let is_deeper =
            |line: &str| width(line.split(|c: char| !c.is_whitespace()).next().unwrap_or_default()) > indent;
        self.gap().lines().skip(1).any(|line| line.contains("//") && is_deeper(line))
    }

    /// The text between the last token and the next.
    fn gap(&self) -> &str {
        let end = if self.next().token == Token::TextEnd { self.text.len() } else { self.next().span.start as usize };
        &self.text[self.last().end as usize..end]
    }

    /// The statements up to the end of the line, or to an `else`.
    fn line(&mut self, block: &mut Vec<Sentence>) -> Result<()> {
        while !self.is_at_end_of_line() {
            if self.take(Token::Semicolon) {
                continue;
            }
            self.sentence(block)?;
            if !self.is_at_end_of_line() && self.peek() != Token::Semicolon {
                return Err(self.expected("`;` or a new line after this statement"));
            }
        }
        Ok(())
    }

    fn is_at_end_of_line(&self) -> bool {
        matches!(self.peek(), Token::LineEnd | Token::Else)
    }

    fn is_at_end_of_sentence(&self) -> bool {
        self.is_at_end_of_line() || self.peek() == Token::Semicolon
    }

    /// Passes the `do` or `then` that opens a block. Either serves for the other.
    pub(super) fn block_opener(&mut self, usual: &str) -> Result<Span> {
        if self.take(Token::Do) || self.take(Token::Then) { Ok(self.last()) } else { Err(self.expected(usual)) }
    }

    fn sentence(&mut self, block: &mut Vec<Sentence>) -> Result<()> {
        let first = self.next();
        let sentence = match self.peek() {
            Token::If => self.conditional()?,
            Token::While => {
                self.advance();
                let condition = self.term()?;
                let span = first.span.to(self.block_opener("`do`")?);
                Sentence { span, says: Says::While(condition, self.block(first.indent)?) }
            }
            _ if self.take_quantifier_of_loop() => return self.forall(first.span, first.indent, block),
            _ => {
                let says = self.simple_sentence()?;
                Sentence { span: first.span.to(self.last()), says }
            }
        };
        block.push(sentence);
        Ok(())
    }

    fn take_quantifier_of_loop(&mut self) -> bool {
        (self.peek() == Token::Forall || self.is_word("for")) && self.take_quantifier().is_some()
    }

    fn conditional(&mut self) -> Result<Sentence> {
        let first = self.next();
        self.advance();
        let condition = self.term()?;
        let span = first.span.to(self.block_opener("`then`")?);
        let outer = std::mem::replace(&mut self.line_of_if, span.line);
        let is_inline = !self.next().starts_line;
        let then = self.block(first.indent)?;
        self.line_of_if = outer;
        // An `else` that starts a line belongs to the first `if` of the line that it is lined up with.
        let next = self.next();
        let is_lined_up = next.indent == first.indent && outer != span.line;
        let mut otherwise = Vec::new();
        if next.token == Token::Else && (!next.starts_line || is_lined_up || is_inline && next.indent > first.indent) {
            self.advance();
            otherwise = self.block(next.indent)?;
        }
        Ok(Sentence { span, says: Says::If(condition, then, otherwise) })
    }

    fn forall(&mut self, start: Span, indent: u32, block: &mut Vec<Sentence>) -> Result<()> {
        let pattern = self.term_from(Level::Sum)?;
        let is_bounded = matches!(self.peek(), Token::Operator(Operator::Greater | Operator::AtLeast));
        let Some(key) = pattern.name().filter(|_| is_bounded || self.peek() == Token::Do) else {
            let among = self.among(pattern)?;
            let span = start.to(self.block_opener("`do`")?);
            block.push(Sentence { span, says: Says::Forall(among, self.block(indent)?) });
            return Ok(());
        };
        if is_bounded {
            self.advance();
            if !self.take(Token::Number) {
                return Err(self.expected("a number, as in `forall r > 0 do`"));
            }
        }
        self.block_opener("`do`")?;
        // With no set to go through, `t[key] := e` is `t := [e]^N`.
        for Sentence { span, says } in self.block(indent)? {
            let span = if span.line == start.line { start.to(span) } else { span };
            match says {
                Says::Assign(Term { shape: Shape::Index, mut parts, .. }, default)
                    if parts[1].name().is_some_and(|index| index.text == key.text) =>
                {
                    let table = Term::new(default.span, Shape::Table, vec![default]);
                    block.push(Sentence { span, says: Says::Assign(parts.remove(0), table) });
                }
                _ => {
                    let key = &key.text;
                    let cause = format!(
                        "a `forall` with no set can only fill a table, as in `t[{key}] := ⊥`; to loop, write `forall {key} ∈ S do`"
                    );
                    return Err(self.error(span, &cause));
                }
            }
        }
        Ok(())
    }

    fn simple_sentence(&mut self) -> Result<Says> {
        if self.take(Token::Trigger) {
            self.take_word("event");
            return self.event().map(Says::Trigger);
        }
        if self.take(Token::Halt) {
            return Ok(Says::Halt);
        }
        if self.take(Token::Return) {
            return Ok(Says::Return(if self.is_at_end_of_sentence() { None } else { Some(self.term()?) }));
        }
        if (self.is_word("initialize") || self.is_word("initialise")) && self.ahead(1).token == Token::Name {
            return self.initialize();
        }
        if !matches!(self.peek(), Token::Name | Token::OpenRound | Token::OpenSquare) {
            return Err(self.expected("a statement"));
        }
        let left = self.indexed()?;
        if self.take(Token::Assign) || self.take_arrow() {
            self.go_on();
            return Ok(Says::Assign(left, self.term()?));
        }
        match left.shape {
            Shape::Call(name) if self.is_at_end_of_sentence() => Ok(Says::Call(name, left.parts)),
            Shape::Name(_) if let Some(name) = left.name().filter(|_| self.is_at_end_of_sentence()) => {
                Ok(Says::Call(name, Vec::new()))
            }
            _ => Err(self.no_assignment(&left)),
        }
    }

    /// Passes `<-`, which in an expression is two signs.
    fn take_arrow(&mut self) -> bool {
        let is_there = self.word_ahead(0) == "<" && self.word_ahead(1) == "-";
        if is_there {
            self.at += 2;
        }
        is_there
    }

    fn no_assignment(&self, left: &Term) -> Error {
        let written = left.span.of(self.text);
        let word = written.split(['(', '[', ' ']).next().unwrap_or_default();
        let (span, cause) = match (self.peek(), word) {
            (Token::Operator(Operator::Equal), _) => (self.next().span, "`=` compares; to assign, write `:=`".into()),
            (Token::Operator(_), _) if self.word_ahead(1) == "=" => {
                let sign = self.word_ahead(0);
                (self.next().span, format!("there is no `{sign}=`; write `{written} := {written} {sign} …`"))
            }
            (Token::Operator(Operator::Minus), _) if self.gap().is_empty() => {
                (self.next().span, "a name cannot have a hyphen, which subtracts; write `_`".into())
            }
            (Token::Comma, _) => (left.span, "to assign to several names, bracket them, as in `(a, b) := e`".into()),
            (_, "end") => (left.span, "a block ends where its indentation does; remove this line".into()),
            (_, "elif" | "elsif" | "elseif") => (left.span, "write `else if`".into()),
            (_, "send" | "broadcast" | "deliver" | "decide") => {
                (left.span, format!("to {word}, trigger an event: `trigger ⟨ instance, Event | values ⟩`"))
            }
            (_, "wait") => (left.span, "a rule cannot wait; put what follows in a rule `upon CONDITION do`".into()),
            _ => match nearest(word, &mut STARTERS.iter().copied()) {
                Some(meant) => (left.span, format!("no statement starts with `{word}`; did you mean `{meant}`?")),
                None => return self.expected("`:=`"),
            },
        };
        self.error(span, &cause)
    }

    fn initialize(&mut self) -> Result<Says> {
        self.advance();
        for word in ["a", "new", "instance"] {
            if self.ahead(1).token != Token::Dot {
                self.take_word(word);
            }
        }
        let family = self.name("an instance such as `c.round`")?;
        if !self.take(Token::Dot) {
            return Err(self.expected("`.` and which instance it is, as in `c.round`"));
        }
        let member = self.indexed()?;
        if self.take_word("of") {
            while !self.is_at_end_of_sentence() && !self.is_word("with") {
                self.advance();
            }
        }
        if self.word_ahead(0) == "with" {
            self.go_on();
        }
        let mut with = Vec::new();
        let mut has_more = self.take_word("with");
        while has_more {
            self.go_on();
            let word = self.name("a word that says what the value is, as in `with leader p`")?;
            self.go_on();
            with.push((word.text.to_ascii_lowercase().into(), self.term_from(Level::Sum)?));
            has_more = self.take(Token::Comma) | self.take(Token::Operator(Operator::And));
        }
        Ok(Says::Initialize(family, member, with))
    }
}
