//! Statements.

use super::Resolver;
use crate::listing::program::{Does, Slot, Statement};
use crate::listing::syntax::Result;
use crate::listing::syntax::tree::{Name, Says, Sentence, Shape, Term};

impl Resolver<'_> {
    pub(super) fn statements(&mut self, block: &[Sentence]) -> Result<Vec<Statement>> {
        let mut statements = Vec::with_capacity(block.len());
        for Sentence { span, says } in block {
            statements.push(Statement { span: *span, kind: self.statement(says)? });
        }
        Ok(statements)
    }

    fn statement(&mut self, says: &Says) -> Result<Does> {
        let outer = self.scope.known.len();
        Ok(match says {
            Says::Assign(target, value) => {
                let value = self.expression(value)?;
                Does::Assign(self.target(target, true)?, value)
            }
            Says::Call(name, values) => self.procedure_call(name, values)?,
            Says::Trigger(event) => self.triggered(event)?,
            Says::If(condition, then, otherwise) => Does::If {
                condition: self.condition(condition)?,
                then: self.block(outer, then)?,
                otherwise: self.statements(otherwise)?,
            },
            Says::Forall(among, body) => Does::Forall(self.choice(among)?, self.block(outer, body)?),
            Says::While(Term { shape: Shape::Exists(among), .. }, body) => {
                Does::WhileExists(self.choice(among)?, self.block(outer, body)?)
            }
            Says::While(condition, body) => Does::While(self.condition(condition)?, self.block(outer, body)?),
            Says::Initialize(family, member, words) => {
                let (family, member) = (self.family(family, "")?, self.expression(member)?);
                let mut with = Vec::new();
                for (word, value) in words {
                    with.push((word.clone(), self.expression(value)?));
                }
                Does::Initialize { family, member, with }
            }
            Says::Return(Some(value)) if !self.is_in_routine => {
                return Err(self.error(value.span, "a rule returns no value; to tell the layer above, use `trigger`"));
            }
            Says::Return(Some(value)) => Does::Return(Some(self.expression(value)?)),
            Says::Return(None) => Does::Return(None),
            Says::Halt => Does::Halt,
        })
    }

    /// Afterwards the names that its head bound, which are those from `outer` on, are no longer known.
    fn block(&mut self, outer: usize, block: &[Sentence]) -> Result<Vec<Statement>> {
        let bound = outer..self.scope.known.len();
        let statements = self.statements(block)?;
        self.scope.known.drain(bound);
        Ok(statements)
    }

    fn procedure_call(&mut self, name: &Name, values: &[Term]) -> Result<Does> {
        if let Some(routine) = self.routine(&name.text) {
            self.check_count(name, self.routines[routine].1, values.len())?;
            return Ok(Does::Call(routine, self.expressions(values)?));
        }
        match &*name.text {
            verb @ ("append" | "remove") => {
                self.check_count(name, 2, values.len())?;
                let (list, item) = (self.target(&values[0], false)?, self.expression(&values[1])?);
                Ok(if verb == "append" { Does::Append(list, item) } else { Does::Remove(list, item) })
            }
            "store" => self.stored(name, values).map(Does::Store),
            "retrieve" => self.stored(name, values).map(Does::Retrieve),
            _ => Err(self.no_such_routine(name)),
        }
    }

    fn stored(&self, verb: &Name, values: &[Term]) -> Result<Vec<usize>> {
        let refuse = |span| self.error(span, &format!("`{}` takes whole variables, which `Init` assigns", verb.text));
        let mut variables = Vec::new();
        for value in values {
            let name = value.name().ok_or_else(|| refuse(value.span))?;
            match self.slot(&name.text) {
                Some(Slot::Variable(variable)) => variables.push(variable),
                Some(Slot::Local(_)) => return Err(refuse(name.span)),
                None => return Err(self.has_no_value(&name)),
            }
        }
        if variables.is_empty() { Err(refuse(verb.span)) } else { Ok(variables) }
    }
}
