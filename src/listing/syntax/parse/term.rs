//! Expressions, by precedence climbing.

use super::Parser;
use crate::listing::program::{Function, Operator, Span};
use crate::listing::syntax::Result;
use crate::listing::syntax::token::Token;
use crate::listing::syntax::tree::{Among, Shape, Term};
use crate::model::Value;

/// How tightly operators bind, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Operand,
}

/// An operator's level, and that of its right side.
fn levels(operator: Operator) -> (Level, Level) {
    use Operator::*;
    match operator {
        Or => (Level::Or, Level::And),
        And => (Level::And, Level::Comparison),
        Equal | Unequal | Less | AtMost | Greater | AtLeast | In | NotIn | Subset | ProperSubset | Superset => {
            (Level::Comparison, Level::Sum)
        }
        Plus | Minus | Union | Intersection | Without => (Level::Sum, Level::Product),
        Times | Divide | Modulo => (Level::Product, Level::Operand),
    }
}

impl Parser<'_> {
    pub(super) fn term(&mut self) -> Result<Term> {
        self.term_from(Level::Or)
    }

    /// An expression with no operator that is looser than `loosest`.
    pub(super) fn term_from(&mut self, loosest: Level) -> Result<Term> {
        self.descend()?;
        let start = self.next().span;
        let mut left = self.operand()?;
        let mut has_compared = false;
        while let Some((operator, tokens)) = self.operator() {
            let (level, right) = levels(operator);
            if level < loosest {
                break;
            }
            if level == Level::Comparison && std::mem::replace(&mut has_compared, true) {
                return Err(self.error(self.next().span, "comparisons cannot be chained; join two of them with `∧`"));
            }
            self.at += tokens;
            self.go_on();
            let right = self.term_from(right)?;
            left = self.node(start, Shape::Binary(operator), vec![left, right])?;
        }
        self.depth -= 1;
        Ok(left)
    }

    /// The operator that comes next, and how many tokens it has.
    fn operator(&self) -> Option<(Operator, usize)> {
        let after = self.ahead(1);
        let is_before_operand = !after.starts_line && starts_operand(after.token) && self.word_ahead(1) != "where";
        match self.peek() {
            Token::Operator(Operator::Greater) if self.is_at_closer() && !is_before_operand => None,
            Token::Operator(operator) => Some((operator, 1)),
            Token::Not if after.token == Token::Operator(Operator::In) => Some((Operator::NotIn, 2)),
            Token::Name if self.word_ahead(0) == "U" && is_before_operand => Some((Operator::Union, 1)),
            _ => None,
        }
    }

    /// A term that reaches from `start` to the last token read.
    pub(super) fn node(&self, start: Span, shape: Shape, parts: Vec<Term>) -> Result<Term> {
        let term = Term::new(start.to(self.last()), shape, parts);
        self.check_nesting(term.height, start)?;
        Ok(term)
    }

    fn operand(&mut self) -> Result<Term> {
        let start = self.next().span;
        if let Some(quantifier) = self.take_quantifier() {
            return self.quantified(start, quantifier);
        }
        let (shape, level) = match self.peek() {
            Token::Not => (Shape::Not, Level::Comparison),
            Token::Operator(Operator::Minus) => (Shape::Negate, Level::Operand),
            Token::Hash => (Shape::Function(Function::Size), Level::Operand),
            _ => return self.indexed(),
        };
        self.advance();
        self.go_on();
        let part = self.term_from(level)?;
        match (&shape, &part.shape) {
            (Shape::Negate, Shape::Constant(Value::Number(number))) => {
                self.node(start, Shape::Constant(Value::Number(-number)), Vec::new())
            }
            _ => self.node(start, shape, vec![part]),
        }
    }

    /// Passes `exists` or `forall`, however it is spelled.
    pub(super) fn take_quantifier(&mut self) -> Option<Token> {
        let (quantifier, tokens) = match (self.peek(), self.word_ahead(0), self.word_ahead(1)) {
            (token @ (Token::Exists | Token::Forall), ..) => (token, 1),
            (Token::Name, "there", "exists") => (Token::Exists, 2),
            (Token::Name, "for", "all" | "each" | "every") => (Token::Forall, 2),
            (Token::Name, "for", _) if matches!(self.ahead(1).token, Token::Name | Token::OpenRound) => {
                (Token::Forall, 1)
            }
            _ => return None,
        };
        self.at += tokens;
        Some(quantifier)
    }

    fn quantified(&mut self, start: Span, quantifier: Token) -> Result<Term> {
        let pattern = self.term_from(Level::Sum)?;
        let mut among = self.among(pattern)?;
        if among.condition.is_none() && self.take(Token::Colon) {
            self.go_on();
            among.condition = Some(self.term()?);
        }
        match quantifier {
            Token::Exists => self.node(start, Shape::Exists(among), Vec::new()),
            _ if among.condition.is_none() => Err(self.expected("`:` and what must hold for all of them")),
            _ => self.node(start, Shape::Forall(among), Vec::new()),
        }
    }

    /// What follows the pattern in `pattern ∈ S such that C`.
    pub(super) fn among(&mut self, pattern: Term) -> Result<Box<Among>> {
        if !self.take(Token::Operator(Operator::In)) {
            return Err(self.expected("`∈` and the set to go through"));
        }
        self.go_on();
        let set = self.term_from(Level::Sum)?;
        Ok(Box::new(Among { pattern, set, condition: self.such_that()? }))
    }

    pub(super) fn such_that(&mut self) -> Result<Option<Term>> {
        if self.take(Token::Such) {
            self.go_on();
            if !self.take_word("that") {
                return Err(self.expected("`that`"));
            }
        } else if !self.take_word("where") {
            return Ok(None);
        }
        self.go_on();
        self.term().map(Some)
    }

    /// A primary, with any indices after it.
    pub(super) fn indexed(&mut self) -> Result<Term> {
        let start = self.next().span;
        let mut term = self.primary()?;
        while self.is_on_this_line(Token::OpenSquare) {
            let (span, mut keys) = self.bracketed()?;
            let key = match keys.len() {
                0 => return Err(self.error(span, "there is no index between these brackets")),
                1 => keys.remove(0),
                _ => self.node(span, Shape::Sequence, keys)?,
            };
            term = self.node(start, Shape::Index, vec![term, key])?;
        }
        Ok(term)
    }

    pub(super) fn is_on_this_line(&self, token: Token) -> bool {
        self.next().token == token && !self.next().starts_line
    }

    fn primary(&mut self) -> Result<Term> {
        let start = self.next().span;
        let shape = match self.peek() {
            Token::Name => return self.named(),
            Token::OpenCurly => return self.braced(),
            token if token.closer().is_some() => return self.enclosed(token),
            Token::Number => match self.word_ahead(0).parse() {
                Ok(number) => Shape::Constant(Value::Number(number)),
                Err(_) => return Err(self.error(start, "this number is too large")),
            },
            Token::Nil => Shape::Constant(Value::Nil),
            Token::True => Shape::Constant(Value::Bool(true)),
            Token::False => Shape::Constant(Value::Bool(false)),
            Token::Empty => Shape::Constant(Value::set([])),
            Token::Failed => Shape::Constant(Value::word("FAILED")),
            Token::Everyone => Shape::Everyone,
            _ => return Err(self.expected("a value")),
        };
        self.advance();
        self.node(start, shape, Vec::new())
    }

    fn named(&mut self) -> Result<Term> {
        let name = self.name("a name")?;
        if !self.is_on_this_line(Token::OpenRound) {
            return self.node(name.span, Shape::Name(name.text), Vec::new());
        }
        let (_, values) = self.bracketed()?;
        self.node(name.span, Shape::Call(name), values)
    }

    /// Whatever starts with a bracket other than `{`.
    fn enclosed(&mut self, opener: Token) -> Result<Term> {
        let (span, mut parts) = self.bracketed()?;
        let shape = match opener {
            Token::OpenRound if parts.len() == 1 => return Ok(Term { span, ..parts.remove(0) }),
            Token::OpenSquare if self.take_power()? => Shape::Table,
            Token::OpenFloor => Shape::Function(Function::Floor),
            Token::OpenCeiling => Shape::Function(Function::Ceiling),
            Token::Bar => Shape::Function(Function::Size),
            _ => return self.node(span, Shape::Sequence, parts),
        };
        if parts.len() != 1 {
            return Err(self.error(span, "there must be exactly one value between these brackets"));
        }
        self.node(span, shape, parts)
    }

    /// Passes the `^N` of a table.
    fn take_power(&mut self) -> Result<bool> {
        let has_caret = self.take(Token::Caret);
        if self.is_on_this_line(Token::Name) && matches!(self.word_ahead(0), "N" | "ᴺ") {
            self.advance();
            return Ok(true);
        }
        if has_caret { Err(self.expected("`N`, as in `[⊥]^N`, which is a table with any keys")) } else { Ok(false) }
    }

    /// A bracket, a list that may be empty, and the closing bracket.
    pub(super) fn bracketed(&mut self) -> Result<(Span, Vec<Term>)> {
        let opened = self.open();
        let mut terms = Vec::new();
        if !self.is_at_closer() {
            self.list(&mut terms)?;
        }
        Ok((self.close(opened)?, terms))
    }

    pub(super) fn list(&mut self, terms: &mut Vec<Term>) -> Result<()> {
        loop {
            terms.push(self.term()?);
            if !self.take(Token::Comma) || self.peek() == Token::Ellipsis {
                return Ok(());
            }
        }
    }

    fn braced(&mut self) -> Result<Term> {
        let opened = self.open();
        let mut parts = Vec::new();
        let mut shape = Shape::Constant(Value::set([]));
        if !self.is_at_closer() {
            self.list(&mut parts)?;
            shape = self.rest_of_set(&mut parts)?;
        }
        let span = self.close(opened)?;
        self.node(span, shape, parts)
    }

    /// Reads on after the first members of a set, and makes them the parts of the shape that it turns out to have.
    fn rest_of_set(&mut self, parts: &mut Vec<Term>) -> Result<Shape> {
        if self.take(Token::Ellipsis) {
            let number =
                |term: &Term| if let Shape::Constant(Value::Number(it)) = term.shape { Some(it) } else { None };
            let is_next = |pair: &[Term]| number(&pair[1]).is_some_and(|it| number(&pair[0]) == it.checked_sub(1));
            if !parts.windows(2).all(is_next) {
                return Err(self.error(self.last(), "a range goes up in ones; write it as `{1, ..., N}`"));
            }
            self.take(Token::Comma);
            parts.truncate(1);
            parts.push(self.term()?);
            return Ok(Shape::Range);
        }
        let [first] = &mut parts[..] else { return Ok(Shape::Set) };
        let has_bar = self.take(Token::Bar) || self.take(Token::Colon);
        // `{p ∈ S | C}` is short for `{p | p ∈ S such that C}`.
        if let (Shape::Binary(Operator::In), [pattern, set]) = (&first.shape, &first.parts[..])
            && pattern.is_plain()
        {
            let condition = if has_bar { Some(self.term()?) } else { self.such_that()? };
            if condition.is_some() {
                let among = Among { pattern: pattern.clone(), set: set.clone(), condition };
                *first = among.pattern.clone();
                return Ok(Shape::Comprehension(Box::new(among)));
            }
        }
        if !has_bar {
            return Ok(Shape::Set);
        }
        let pattern = self.term_from(Level::Sum)?;
        let mut among = self.among(pattern)?;
        if among.condition.is_none() && (self.take(Token::Operator(Operator::And)) || self.take(Token::Comma)) {
            among.condition = Some(self.term()?);
        }
        Ok(Shape::Comprehension(among))
    }
}

fn starts_operand(token: Token) -> bool {
    use Token::*;
    matches!(token, Name | Number | Nil | True | False | Empty | Everyone | Failed | Hash)
        || matches!(token, OpenRound | OpenSquare | OpenCurly | OpenFloor | OpenCeiling)
}
