//! The lines above the first rule.

use std::rc::Rc;

use super::Parser;
use crate::listing::program::{Interface, Operator, Span, Use};
use crate::listing::signatures;
use crate::listing::syntax::token::Token;
use crate::listing::syntax::tree::{Header, Name};
use crate::listing::syntax::{MOST_USES, Result, nearest};

const SECTIONS: [&str; 5] = ["Algorithm", "Implements", "Uses", "Assumes", "Promises"];
const AND: Token = Token::Operator(Operator::And);

impl Parser<'_> {
    pub(super) fn header(&mut self) -> Result<Header> {
        let (mut number, mut title, mut implements, mut promises) = (None, None, None, None);
        let (mut parameters, mut uses, mut assumes) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(section) = self.section() {
            let span = self.advance();
            let has_colon = self.take(Token::Colon);
            match section {
                "Algorithm" => {
                    number = if has_colon { None } else { self.number() };
                    title = self.title();
                }
                "Implements" if implements.is_some() => {
                    return Err(self.error(span, "a listing implements one interface; give the other its own listing"));
                }
                "Implements" => implements = Some(self.implements(&mut parameters)?),
                "Uses" => self.uses(&mut uses)?,
                "Assumes" => self.phrases(&mut assumes)?,
                _ => self.phrases(promises.get_or_insert_default())?,
            }
        }
        self.check_section_spelling()?;
        if self.next().token == Token::Hash {
            return Err(self.outside_a_rule());
        }
        let Some(implements) = implements else {
            let cause = "expected a line such as `Implements: Consensus, instance c.` here, above the rules";
            return Err(self.error(self.next().span, cause));
        };
        Ok(Header { number, title, implements, parameters, uses, assumes, promises })
    }

    /// The section that starts here, if any.
    pub(super) fn section(&self) -> Option<&'static str> {
        SECTIONS.into_iter().find(|section| section.eq_ignore_ascii_case(self.word_ahead(0)))
    }

    fn check_section_spelling(&self) -> Result<()> {
        let word = self.word_ahead(0);
        match nearest(word, &mut SECTIONS.into_iter()) {
            Some(meant) => {
                Err(self.error(self.next().span, &format!("a header has no `{word}`; did you mean `{meant}`?")))
            }
            None => Ok(()),
        }
    }

    fn is_at_end_of_section(&self) -> bool {
        let next = self.next();
        let is_heading = self.ahead(1).token == Token::Colon;
        let is_no_entry = next.token == Token::Hash || self.word_ahead(1) == "event";
        next.token == Token::TextEnd
            || next.starts_line && (next.token.starts_a_definition() || is_heading || is_no_entry)
            || self.section().is_some() && (next.starts_line || is_heading)
    }

    /// Passes what stands between two entries, and says whether another follows.
    fn has_entry(&mut self) -> bool {
        while matches!(self.next().token, Token::Comma | Token::Semicolon | Token::Dot | AND) {
            self.advance();
        }
        self.go_on();
        !self.is_at_end_of_section()
    }

    /// Passes `5.1:`, but not the start of `2-phase commit`.
    fn number(&mut self) -> Option<Rc<str>> {
        let (before, start) = (self.at, self.next().span);
        while self.take(Token::Number) && self.ahead(1).token == Token::Number && self.take(Token::Dot) {}
        let span = start.to(self.last());
        let is_apart = self.next().span.start > span.end || self.next().starts_line;
        if self.at > before && (self.take(Token::Colon) || self.take(Token::Dot) || is_apart) {
            return Some(span.of(self.text).into());
        }
        self.at = before;
        None
    }

    fn title(&mut self) -> Option<Rc<str>> {
        if self.next().starts_line && self.is_at_end_of_section() {
            return None;
        }
        let start = self.advance();
        while !self.next().starts_line {
            self.advance();
        }
        Some(start.to(self.last()).of(self.text).into())
    }

    fn implements(&mut self, parameters: &mut Vec<(Rc<str>, Name)>) -> Result<Interface> {
        if !self.has_entry() {
            return Err(self.error(self.last(), "name the interface, as in `Implements: Consensus, instance c.`"));
        }
        let Use { interface, is_family } = self.module()?;
        if is_family {
            return Err(self.error(interface.span, "a listing is one instance; `multiple instances` belongs in `Uses`"));
        }
        if self.has_entry() && self.take_word("with") {
            while self.has_entry() {
                let word = self.name("a word and a name, as in `with sender s`")?;
                let name = self.name("the parameter's name, as in `with sender s`")?;
                parameters.push((word.text.to_ascii_lowercase().into(), name));
                if !matches!(self.peek(), Token::Comma | AND) {
                    break;
                }
            }
        }
        if self.has_entry() && !self.next().starts_line {
            return Err(self.expected("`instance NAME`, `with WORD NAME` or the end of the line"));
        }
        Ok(interface)
    }

    fn uses(&mut self, uses: &mut Vec<Use>) -> Result<()> {
        while self.has_entry() {
            if self.take_word("nothing") || self.take_word("none") {
                continue;
            }
            if self.is_word("with") {
                return Err(self.error(
                    self.next().span,
                    "to give a module parameters, use `(multiple instances)` and `Initialize a new instance`",
                ));
            }
            let used = self.module()?;
            if uses.len() == MOST_USES {
                return Err(self.error(used.interface.span, &format!("this passes the limit of {MOST_USES} modules")));
            }
            uses.push(used);
        }
        Ok(())
    }

    /// An interface, and in any order its instance and whether it is a family.
    fn module(&mut self) -> Result<Use> {
        let span = self.interface_name()?;
        let name = span.of(self.text);
        let signature = signatures::named(name);
        let (mut instance, mut is_family) = (None, false);
        loop {
            let before = self.at;
            if self.take(Token::Comma) {
                self.go_on();
            }
            let is_bracketed = self.peek() == Token::OpenRound && self.ahead(2).token != Token::Comma;
            let opened = is_bracketed.then(|| self.open());
            if self.take_word("multiple") {
                is_family = true;
                if !self.take_word("instances") && !self.take_word("instance") {
                    return Err(self.expected("`instances`"));
                }
            } else if self.take_word("instance") || is_bracketed {
                instance = Some(self.name("the instance's name")?.text);
            } else {
                self.at = before;
                break;
            }
            if let Some(opened) = opened {
                self.close(opened)?;
            }
        }
        let usual = if is_family { Some("") } else { signature.map(|signature| signature.instance) };
        let Some(instance) = instance.or(usual.map(Rc::from)) else {
            let cause = match nearest(name, &mut signatures::ALL.iter().map(|signature| signature.name)) {
                Some(meant) => format!("there is no interface {name}; did you mean {meant}?"),
                None => format!(
                    "expected an interface and its instance here, as in `Consensus, instance c`, but found `{name}`"
                ),
            };
            return Err(self.error(span, &cause));
        };
        let interface = Interface { key: signatures::key(name).into(), name: name.into(), instance, signature, span };
        Ok(Use { interface, is_family })
    }

    /// Words, numbers and hyphens, perhaps after a bracket as in `(1, N)-AtomicRegister`.
    fn interface_name(&mut self) -> Result<Span> {
        let start = self.next().span;
        if self.peek() == Token::OpenRound {
            self.bracketed()?;
        } else if self.peek() != Token::Name {
            return Err(self.expected("the name of an interface"));
        }
        while matches!(self.peek(), Token::Name | Token::Number | Token::Operator(Operator::Minus))
            && (self.next().span == start || !["instance", "multiple", "with"].iter().any(|word| self.is_word(word)))
        {
            self.advance();
        }
        Ok(start.to(self.last()))
    }

    /// The names of assumptions or properties, whose words are joined by hyphens or by spaces.
    fn phrases(&mut self, phrases: &mut Vec<(Rc<str>, Span)>) -> Result<()> {
        while self.has_entry() {
            let first = self.name("a name such as `majority` or `agreement`")?;
            let mut phrase = first.text.to_ascii_lowercase();
            while self.take(Token::Operator(Operator::Minus)) || self.peek() == Token::Name {
                phrase = phrase + "-" + &self.name("the rest of the name")?.text.to_ascii_lowercase();
            }
            if !matches!(&*phrase, "nothing" | "none") {
                phrases.push((phrase.into(), first.span.to(self.last())));
            }
        }
        Ok(())
    }
}
