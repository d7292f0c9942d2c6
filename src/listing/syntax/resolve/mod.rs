//! The third pass: from the tree to a [`Listing`], in which every name has become a slot, a port or a constant.

mod event;
mod scope;
mod statement;
mod value;
mod variables;

use std::rc::Rc;

use super::tree::{Defines, Definition, Header, Name, Shape, Term};
use super::{MOST_NAMES, Result};
use crate::listing::program::{Body, Expression, Interface, Routine, Rule, Span, Use, When};
use crate::listing::{Error, Listing};
use scope::Scope;

pub fn listing(text: &str, header: Header, definitions: &[Definition]) -> Result<Listing> {
    let Header { number, title, implements, parameters, uses, assumes, promises } = header;
    let mut resolver = Resolver::new(text, implements, uses);
    resolver.check_instances()?;
    for definition in definitions {
        if let Defines::Routine(name, parameters) = &definition.kind {
            resolver.declare_routine(name, parameters.len())?;
        }
    }
    let mut declared = Vec::new();
    for (word, name) in parameters {
        declared.push((word, resolver.declare_variable(&name)?));
    }
    resolver.declare_variables(definitions)?;
    let (mut rules, mut routines) = (Vec::new(), Vec::new());
    for definition in definitions {
        resolver.definition(definition, &mut rules, &mut routines)?;
    }
    resolver.name_unused_families();
    let Resolver { implements, uses, variables, .. } = resolver;
    Ok(Listing {
        text: text.into(),
        number,
        title,
        implements,
        parameters: declared,
        uses,
        assumes,
        promises,
        safeguards: Vec::new(),
        absent_lines: Vec::new(),
        variables,
        rules,
        routines,
        warnings: Vec::new(),
    })
}

pub fn expression(text: &str, term: &Term, listing: &Listing, locals: &mut Vec<Rc<str>>) -> Result<Expression> {
    let mut resolver = Resolver::new(text, listing.implements.clone(), Vec::new());
    resolver.variables.clone_from(&listing.variables);
    resolver.routines = listing.routines.iter().map(|routine| (routine.name.clone(), routine.parameters)).collect();
    resolver.scope = Scope { known: (0..locals.len()).collect(), locals: locals.clone() };
    let expression = resolver.expression(term)?;
    *locals = resolver.scope.locals;
    Ok(expression)
}

struct Resolver<'a> {
    text: &'a str,
    implements: Interface,
    uses: Vec<Use>,
    variables: Vec<Rc<str>>,
    /// Each with its number of parameters.
    routines: Vec<(Rc<str>, usize)>,
    /// That of the rule or the routine at hand.
    scope: Scope,
    is_in_routine: bool,
}

impl<'a> Resolver<'a> {
    fn new(text: &'a str, implements: Interface, uses: Vec<Use>) -> Self {
        let (variables, routines) = Default::default();
        Self { text, implements, uses, variables, routines, scope: Scope::default(), is_in_routine: false }
    }

    fn error(&self, span: Span, cause: &str) -> Error {
        Error::at(self.text, span, cause)
    }

    /// Refuses one more name, if there are so many already.
    fn check_room(&self, count: usize, name: &Name, kind: &str) -> Result<()> {
        if count < MOST_NAMES {
            return Ok(());
        }
        Err(self.error(name.span, &format!("this passes the limit of {MOST_NAMES} {kind}")))
    }

    fn routine(&self, name: &str) -> Option<usize> {
        self.routines.iter().position(|(routine, _)| **routine == *name)
    }

    fn declare_routine(&mut self, name: &Name, parameters: usize) -> Result<()> {
        if self.routine(&name.text).is_some() {
            return Err(self.error(name.span, &format!("`{}` is defined twice; rename one of them", name.text)));
        }
        self.check_room(self.routines.len(), name, "functions and procedures")?;
        self.routines.push((name.text.clone(), parameters));
        Ok(())
    }

    fn definition(
        &mut self,
        definition: &Definition,
        rules: &mut Vec<Rule>,
        routines: &mut Vec<Routine>,
    ) -> Result<()> {
        self.is_in_routine = matches!(definition.kind, Defines::Routine(..));
        let (when, condition) = match &definition.kind {
            Defines::Routine(name, parameters) => {
                for parameter in parameters {
                    self.declare_parameter(parameter)?;
                }
                let body = self.body(definition)?;
                routines.push(Routine { name: name.text.clone(), parameters: parameters.len(), body });
                return Ok(());
            }
            Defines::EventRule(event, condition) => {
                let when = self.awaited(event)?;
                self.check_runs_once(&when, event.span, condition.as_ref(), rules)?;
                (when, condition.as_ref().map(|condition| self.condition(condition)).transpose()?)
            }
            Defines::StandingRule(Term { shape: Shape::Exists(among), .. }) => {
                let choice = self.choice(among)?;
                (When::Exists(choice.pattern, choice.among), choice.condition)
            }
            Defines::StandingRule(condition) => (When::Condition, Some(self.condition(condition)?)),
        };
        rules.push(Rule { when, condition, body: self.body(definition)? });
        Ok(())
    }

    fn check_runs_once(&self, when: &When, span: Span, condition: Option<&Term>, earlier: &[Rule]) -> Result<()> {
        let name = match when {
            When::Init(_) => "Init",
            When::Recovery => "Recovery",
            When::Event { .. } | When::Condition | When::Exists(..) => return Ok(()),
        };
        if let Some(condition) = condition {
            return Err(
                self.error(condition.span, &format!("`{name}` cannot wait for a condition; use `if` inside it"))
            );
        }
        match earlier.iter().find(|rule| std::mem::discriminant(&rule.when) == std::mem::discriminant(when)) {
            Some(Rule { body, .. }) => {
                Err(self.error(span, &format!("line {} is a rule for `{name}` already; join the two", body.head.line)))
            }
            None => Ok(()),
        }
    }

    fn body(&mut self, Definition { head, whole, body, .. }: &Definition) -> Result<Body> {
        let statements = self.statements(body)?;
        Ok(Body { head: *head, whole: *whole, locals: std::mem::take(&mut self.scope).locals, statements })
    }
}
