//! Which names are the module's variables: its parameters, and what `Init` assigns, through procedures too.

use std::rc::Rc;

use super::Resolver;
use crate::listing::syntax::Result;
use crate::listing::syntax::tree::{Defines, Definition, Name, Says, Sentence, Shape, Term};

impl Resolver<'_> {
    pub(super) fn declare_variable(&mut self, name: &Name) -> Result<usize> {
        if let Some(known) = self.variables.iter().position(|variable| *variable == name.text) {
            return Ok(known);
        }
        self.check_is_free(name)?;
        self.check_room(self.variables.len(), name, "variables")?;
        self.variables.push(name.text.clone());
        Ok(self.variables.len() - 1)
    }

    pub(super) fn declare_variables(&mut self, definitions: &[Definition]) -> Result<()> {
        let mut called = Vec::new();
        let mut routines = Vec::new();
        for Definition { kind, body, .. } in definitions {
            match kind {
                Defines::EventRule(event, _) if self.is_init(event) => {
                    for pattern in &event.rest {
                        self.bind_all(pattern)?;
                    }
                    self.declare_assigned(body, &mut called)?;
                    self.scope = Default::default();
                }
                Defines::Routine(_, parameters) => routines.push((parameters, body)),
                Defines::EventRule(..) | Defines::StandingRule(_) => {}
            }
        }
        let mut done = 0;
        while let Some(&routine) = called.get(done) {
            let (parameters, body) = routines[routine];
            for parameter in parameters {
                self.declare_parameter(parameter)?;
            }
            self.declare_assigned(body, &mut called)?;
            self.scope = Default::default();
            done += 1;
        }
        Ok(())
    }

    /// Binds the new names of a pattern, which an assignment then does not turn into variables.
    fn bind_all(&mut self, pattern: &Term) -> Result<()> {
        match pattern.name() {
            Some(name) if self.meaning(&name.text).is_none() => self.bind(&name).map(drop),
            _ => pattern.parts.iter().try_for_each(|part| self.bind_all(part)),
        }
    }

    fn declare_assigned(&mut self, block: &[Sentence], called: &mut Vec<usize>) -> Result<()> {
        for Sentence { says, .. } in block {
            match says {
                Says::Assign(target, _) => self.declare_target(target)?,
                Says::Call(name, _) => called.extend(self.routine(&name.text).filter(|it| !called.contains(it))),
                Says::If(_, then, otherwise) => {
                    self.declare_assigned(then, called)?;
                    self.declare_assigned(otherwise, called)?;
                }
                Says::Forall(among, body) => {
                    let outer = self.scope.known.len();
                    self.bind_all(&among.pattern)?;
                    self.declare_assigned(body, called)?;
                    self.scope.known.truncate(outer);
                }
                Says::While(_, body) => self.declare_assigned(body, called)?,
                Says::Trigger(_) | Says::Initialize(..) | Says::Return(_) | Says::Halt => {}
            }
        }
        Ok(())
    }

    fn declare_target(&mut self, target: &Term) -> Result<()> {
        let is_new = |name: &Rc<str>| self.slot(name).is_none() && &**name != "_";
        match (&target.shape, target.name()) {
            (_, Some(name)) if is_new(&name.text) => self.declare_variable(&name).map(drop),
            (Shape::Index, _) => self.declare_target(&target.parts[0]),
            (Shape::Sequence, _) => target.parts.iter().try_for_each(|part| self.declare_target(part)),
            _ => Ok(()),
        }
    }
}
