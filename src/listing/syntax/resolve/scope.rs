//! What a name stands for at one place of a rule.
//!
//! A name that a pattern binds is known as far as its rule, loop or quantifier reaches. One that is assigned is known
//! from there to the end of the rule.

use std::rc::Rc;

use super::Resolver;
use crate::listing::Error;
use crate::listing::program::{Form, Slot};
use crate::listing::syntax::token::is_tag;
use crate::listing::syntax::tree::Name;
use crate::listing::syntax::{Result, nearest};
use crate::model::{MAX_PROCESSES, ProcessId, Value};

#[derive(Default)]
pub struct Scope {
    /// Each name is here once, however often it is bound.
    pub locals: Vec<Rc<str>>,
    /// Those of them that have a value here.
    pub known: Vec<usize>,
}

/// The names that mean the same in every listing.
pub fn fixed(name: &str) -> Option<Form> {
    let rank = match name {
        "self" => return Some(Form::Me),
        "N" => return Some(Form::Count),
        "ℓ0" | "l0" | "ℓ_0" | "l_0" => 1,
        _ => name.strip_prefix('p')?.parse().ok().filter(|rank| (1..=MAX_PROCESSES).contains(rank))?,
    };
    Some(Form::Constant(Value::Process(ProcessId::at(usize::from(rank) - 1))))
}

impl Resolver<'_> {
    pub(super) fn slot(&self, name: &str) -> Option<Slot> {
        let local = self.scope.known.iter().find(|&&local| *self.scope.locals[local] == *name);
        let variable = || self.variables.iter().position(|variable| **variable == *name).map(Slot::Variable);
        local.map(|&local| Slot::Local(local)).or_else(variable)
    }

    pub(super) fn meaning(&self, name: &Rc<str>) -> Option<Form> {
        let tag = || is_tag(name).then(|| Form::Constant(Value::Word(name.clone())));
        self.slot(name).map(Form::Slot).or_else(|| fixed(name)).or_else(tag)
    }

    pub(super) fn check_is_free(&self, name: &Name) -> Result<()> {
        match fixed(&name.text) {
            Some(_) => Err(self.error(name.span, &format!("`{}` has a fixed meaning; choose another name", name.text))),
            None => Ok(()),
        }
    }

    /// Makes a name known as a local, and returns its index.
    pub(super) fn bind(&mut self, name: &Name) -> Result<usize> {
        self.check_is_free(name)?;
        let local = self.scope.locals.iter().position(|local| *local == name.text).unwrap_or(self.scope.locals.len());
        if local == self.scope.locals.len() {
            self.check_room(local, name, "local names")?;
            self.scope.locals.push(name.text.clone());
        }
        // `_` stands for anything, each time.
        if &*name.text != "_" {
            self.scope.known.push(local);
        }
        Ok(local)
    }

    pub(super) fn declare_parameter(&mut self, name: &Name) -> Result<()> {
        if self.scope.locals.contains(&name.text) {
            return Err(self.error(name.span, &format!("there are two parameters called `{}`", name.text)));
        }
        self.bind(name).map(drop)
    }

    pub(super) fn has_no_value(&self, Name { span, text: name }: &Name) -> Error {
        let known = self.scope.known.iter().map(|&local| &self.scope.locals[local]).chain(&self.variables);
        let mut known = known.map(|name| &**name).chain(["self", "N", "TRUE", "FALSE"]);
        let mend = match &**name {
            _ if self.routine(name).is_some() => format!("; to call it, write `{name}(…)`"),
            _ if self.scope.locals.contains(name) => ", outside the loop or the condition that binds it".into(),
            _ if let Some(meant) = nearest(name, &mut known) => format!("; did you mean `{meant}`?"),
            "l" if self.slot("ℓ").is_some() => "; did you mean `ℓ`?".into(),
            "null" | "none" | "None" | "bottom" | "undefined" => "; for nothing, write `⊥` or `nil`".into(),
            "Init" | "init" | "initialization" => "; the first rule is `upon event ⟨ Init ⟩ do`".into(),
            "empty" | "emptyset" => "; for the empty set, write `∅` or `{}`".into(),
            "pi" | "me" | "S" => "; this process is `self`, and all of them are `Π`".into(),
            _ if name.len() > 2 && name.starts_with(|c: char| c.is_ascii_uppercase()) => {
                format!("; if it is a tag, write `{}`", name.to_ascii_uppercase())
            }
            _ => "; to keep a value from one rule to the next, give it one in `Init`".into(),
        };
        self.error(*span, &format!("`{name}` has no value here{mend}"))
    }
}
