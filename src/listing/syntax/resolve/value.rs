//! Terms, as expressions, as patterns and as what is assigned to.

use super::Resolver;
use crate::listing::Error;
use crate::listing::program::{Choice, Expression, Form, Function, Operator, Pattern, Slot, Target};
use crate::listing::syntax::tree::{Among, Name, Shape, Term};
use crate::listing::syntax::{Result, nearest};

const FUNCTIONS: [(&str, Function); 9] = [
    ("min", Function::Min),
    ("max", Function::Max),
    ("highest", Function::Highest),
    ("highestval", Function::HighestValue),
    ("sort", Function::Sort),
    ("rank", Function::Rank),
    ("process", Function::Process),
    ("floor", Function::Floor),
    ("ceil", Function::Ceiling),
];
const PROCEDURES: [&str; 4] = ["append", "remove", "store", "retrieve"];

impl Resolver<'_> {
    pub(super) fn expression(&mut self, term: &Term) -> Result<Expression> {
        let outer = self.scope.known.len();
        let expression = self.condition(term)?;
        self.scope.known.truncate(outer);
        Ok(expression)
    }

    pub(super) fn expressions(&mut self, terms: &[Term]) -> Result<Vec<Expression>> {
        let mut expressions = Vec::with_capacity(terms.len());
        for term in terms {
            expressions.push(self.expression(term)?);
        }
        Ok(expressions)
    }

    /// An expression after which the witnesses stay known: the names of each `exists` that must hold if it does.
    pub(super) fn condition(&mut self, term: &Term) -> Result<Expression> {
        let Term { span, shape, parts, .. } = term;
        let outer = self.scope.known.len();
        let form = match shape {
            Shape::Constant(value) => Form::Constant(value.clone()),
            Shape::Name(text) => {
                self.meaning(text).ok_or_else(|| self.has_no_value(&Name { span: *span, text: text.clone() }))?
            }
            Shape::Everyone => Form::Everyone,
            Shape::Sequence => Form::Sequence(self.expressions(parts)?),
            Shape::Set => Form::Set(self.expressions(parts)?),
            Shape::Range => Form::Range(self.pair(parts)?),
            Shape::Index => Form::Index(self.pair(parts)?),
            Shape::Table => Form::Table(Box::new(self.expression(&parts[0])?)),
            Shape::Not => Form::Not(Box::new(self.expression(&parts[0])?)),
            Shape::Negate => Form::Negate(Box::new(self.expression(&parts[0])?)),
            Shape::Binary(Operator::And) => {
                let left = self.condition(&parts[0])?;
                let witnesses = self.scope.known.split_off(outer);
                let right = self.condition(&parts[1])?;
                self.scope.known.extend(witnesses);
                Form::Binary(Operator::And, Box::new([left, right]))
            }
            Shape::Binary(operator) => Form::Binary(*operator, self.pair(parts)?),
            Shape::Function(function) => Form::Function(*function, self.expressions(parts)?),
            Shape::Call(name) => self.call(name, parts)?,
            Shape::Exists(among) => Form::Exists(self.choice(among)?),
            Shape::Forall(among) => Form::Forall(self.choice(among)?),
            Shape::Comprehension(among) => {
                let choice = *self.choice(among)?;
                Form::Comprehension(Box::new((self.expression(&parts[0])?, choice)))
            }
        };
        if matches!(form, Form::Forall(_) | Form::Comprehension(_)) {
            self.scope.known.truncate(outer);
        }
        Ok(Expression { span: *span, form })
    }

    fn pair(&mut self, parts: &[Term]) -> Result<Box<[Expression; 2]>> {
        Ok(Box::new([self.expression(&parts[0])?, self.expression(&parts[1])?]))
    }

    /// A listing's own routine goes before a built-in function of the same name.
    fn call(&mut self, name: &Name, values: &[Term]) -> Result<Form> {
        if let Some(routine) = self.routine(&name.text) {
            self.check_count(name, self.routines[routine].1, values.len())?;
            return Ok(Form::Call(routine, self.expressions(values)?));
        }
        let Some(&(_, function)) = FUNCTIONS.iter().find(|(known, _)| **known == *name.text) else {
            return Err(self.no_such_routine(name));
        };
        if values.is_empty() || !matches!(function, Function::Min | Function::Max) {
            self.check_count(name, 1, values.len())?;
        }
        Ok(Form::Function(function, self.expressions(values)?))
    }

    pub(super) fn check_count(&self, name: &Name, wanted: usize, given: usize) -> Result<()> {
        if wanted == given {
            return Ok(());
        }
        let values = if wanted == 1 { "value" } else { "values" };
        Err(self.error(name.span, &format!("`{}` takes {wanted} {values}, but has {given} here", name.text)))
    }

    pub(super) fn no_such_routine(&self, Name { span, text: name }: &Name) -> Error {
        let built_in = FUNCTIONS.iter().map(|(name, _)| *name).chain(PROCEDURES);
        let mut all = self.routines.iter().map(|(name, _)| &**name).chain(built_in);
        let cause = match (nearest(name, &mut all), &**name) {
            (Some(same), _) if *same == **name && PROCEDURES.contains(&same) => {
                format!("`{name}` gives no value; write it as a statement of its own")
            }
            (Some(same), _) if *same == **name => format!("`{name}` changes nothing; assign its value with `:=`"),
            _ if self.slot(name).is_some() => {
                format!("`{name}` is no function or procedure; assign to it with `:=`, or index it as `{name}[…]`")
            }
            (_, "size" | "len" | "length" | "count" | "card") => format!("there is no `{name}`; write `#(…)`"),
            (_, "end" | "endif" | "endfor" | "endwhile" | "fi" | "od") => {
                "a block ends where its indentation does; remove this line".into()
            }
            (_, "skip" | "pass" | "nothing") => "for a block that does nothing, write only a comment".into(),
            (_, "starttimer") => "there are no timers; use a failure detector".into(),
            (Some(meant), _) => format!("there is no function or procedure `{name}`; did you mean `{meant}`?"),
            (None, _) => {
                format!("there is no function or procedure `{name}`; define it with `function` or `procedure`")
            }
        };
        self.error(*span, &cause)
    }

    /// Its names stay known. The caller decides how far.
    pub(super) fn choice(&mut self, Among { pattern, set, condition }: &Among) -> Result<Box<Choice>> {
        let among = self.expression(set)?;
        if let Some(Name { span, text }) = pattern.name().filter(|name| self.meaning(&name.text).is_some()) {
            let cause = format!("`{text}` has a value already, so it cannot go through this set; choose a new name");
            return Err(self.error(span, &cause));
        }
        let pattern = self.pattern(pattern)?;
        let condition = condition.as_ref().map(|condition| self.condition(condition)).transpose()?;
        Ok(Box::new(Choice { pattern, among, condition }))
    }

    pub(super) fn pattern(&mut self, term: &Term) -> Result<Pattern> {
        if let Some(name) = term.name().filter(|name| self.meaning(&name.text).is_none()) {
            return self.bind(&name).map(Pattern::Bind);
        }
        if let Shape::Sequence = term.shape {
            return self.patterns(&term.parts).map(Pattern::Sequence);
        }
        let expression = self.expression(term)?;
        Ok(if let Form::Constant(value) = expression.form {
            Pattern::Constant(value)
        } else {
            Pattern::Known(expression)
        })
    }

    pub(super) fn patterns(&mut self, terms: &[Term]) -> Result<Vec<Pattern>> {
        let mut patterns = Vec::with_capacity(terms.len());
        for term in terms {
            patterns.push(self.pattern(term)?);
        }
        Ok(patterns)
    }

    /// A name that is not known yet becomes a local, if `may_be_new`.
    pub(super) fn target(&mut self, term: &Term, may_be_new: bool) -> Result<Target> {
        if let Some(name) = term.name() {
            let slot = match self.slot(&name.text) {
                Some(slot) => slot,
                None if may_be_new => Slot::Local(self.bind(&name)?),
                None => return Err(self.check_is_free(&name).err().unwrap_or_else(|| self.has_no_value(&name))),
            };
            return Ok(Target::Slot(slot, Vec::new()));
        }
        match term.shape {
            Shape::Index if let Target::Slot(slot, mut indices) = self.target(&term.parts[0], false)? => {
                indices.push(self.expression(&term.parts[1])?);
                Ok(Target::Slot(slot, indices))
            }
            Shape::Sequence if may_be_new => {
                let mut targets = Vec::new();
                for part in &term.parts {
                    targets.push(self.target(part, true)?);
                }
                Ok(Target::Sequence(targets))
            }
            _ => Err(self.error(term.span, "only a name, or a cell such as `t[i]`, can be changed")),
        }
    }
}
