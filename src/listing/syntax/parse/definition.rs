//! Rules, routines and events.

use super::Parser;
use crate::listing::Error;
use crate::listing::program::Operator;
use crate::listing::syntax::token::Token;
use crate::listing::syntax::tree::{Defines, Definition, Event};
use crate::listing::syntax::{Result, nearest};

impl Parser<'_> {
    pub(super) fn definition(&mut self) -> Result<Definition> {
        let first = self.next();
        self.go_on();
        let kind = match first.token {
            Token::Upon => self.rule_head()?,
            Token::Function | Token::Procedure => self.routine_head()?,
            _ => return Err(self.outside_a_rule()),
        };
        let head = first.span.to(self.last());
        let body = self.block(first.indent)?;
        Ok(Definition { head, whole: head.to(self.last()), kind, body })
    }

    pub(super) fn outside_a_rule(&self) -> Error {
        let word = self.word_ahead(0);
        let cause = match nearest(word, &mut ["upon", "function", "procedure"].into_iter()) {
            Some(meant) => &format!("no rule starts with `{word}`; did you mean `{meant}`?"),
            None if word == "else" => "this `else` has no `if`; line it up with the `if` that it belongs to",
            None if word == "#" => "a comment starts with `//`",
            None if word.starts_with("end") => "a block ends where its indentation does; remove this line",
            None if self.section().is_some() => "this belongs in the header; move it above the first rule",
            None => "this line is in no rule; indent it under its `upon`, or start a comment with `//`",
        };
        self.error(self.next().span, cause)
    }

    fn rule_head(&mut self) -> Result<Defines> {
        self.advance();
        let is_angle = |token| matches!(token, Token::OpenAngle | Token::Operator(Operator::Less));
        let is_misspelled = self.peek() == Token::Name && self.ahead(1).token == Token::OpenAngle;
        if is_misspelled && !self.is_word("event") {
            return Err(self.expected("`event`"));
        }
        let kind = if self.take_word("event") || is_angle(self.peek()) {
            let event = self.event()?;
            let has_and = self.take(Token::Operator(Operator::And));
            Defines::EventRule(event, if has_and { Some(self.term()?) } else { self.such_that()? })
        } else {
            Defines::StandingRule(self.term()?)
        };
        self.block_opener("`do`")?;
        Ok(kind)
    }

    fn routine_head(&mut self) -> Result<Defines> {
        self.advance();
        let name = self.name("its name")?;
        let mut parameters = Vec::new();
        if self.peek() == Token::OpenRound {
            for term in self.bracketed()?.1 {
                parameters.push(term.name().ok_or_else(|| self.error(term.span, "a parameter must be a plain name"))?);
            }
        }
        if self.take_word("returns") {
            while !self.is_word("is") && !matches!(self.peek(), Token::Do | Token::LineEnd) {
                self.advance();
            }
        }
        if !self.take_word("is") {
            self.block_opener("`is`")?;
        }
        Ok(Defines::Routine(name, parameters))
    }

    pub(super) fn event(&mut self) -> Result<Event> {
        self.go_on();
        if !matches!(self.peek(), Token::OpenAngle | Token::OpenSquare | Token::Operator(Operator::Less)) {
            return Err(self.expected("an event in brackets, such as `⟨ beb, Deliver | p, m ⟩`"));
        }
        let opened = self.open();
        let first = self.name("the name of an instance")?;
        let member = if self.take(Token::Dot) { Some(self.indexed()?) } else { None };
        let mut rest = Vec::new();
        if self.take(Token::Comma) {
            self.list(&mut rest)?;
        }
        let bar = self.take(Token::Bar).then_some(rest.len());
        if bar.is_some() && !self.is_at_closer() {
            self.list(&mut rest)?;
        }
        Ok(Event { span: self.close(opened)?, first, member, rest, bar })
    }
}
