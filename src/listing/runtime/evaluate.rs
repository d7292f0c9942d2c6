//! One run of one rule: its expressions and its patterns. Its statements are in [`super::execute`].

use super::blanks::{holds_blank, is_in_stencil};
use super::execute::Writer;
use super::limits::{self, Budget};
use super::wording::is_not;
use super::{Event, Scope, Setting, functions, operators};
use crate::listing::Listing;
use crate::listing::program::{Body, Choice, Expression, Form, Operator, Pattern, Rule, Slot, Span, When};
use crate::model::{Address, Part, RunError, Value, ValueSet};

pub type Outcome<T> = Result<T, Box<RunError>>;

pub struct Run<'a, 't> {
    pub setting: &'a Setting,
    pub address: &'a Address,
    pub listing: &'a Listing,
    pub access: Access<'a, 't>,
    pub budget: &'a mut Budget,
    /// The rule or the routine that is running, and its names.
    pub body: Option<&'a Body>,
    pub locals: Vec<Option<Value>>,
    /// If it is there, it notes each variable that is read.
    pub reads: Option<Vec<usize>>,
    /// Whether its values may hold [blanks](super::blanks).
    pub is_stencil: bool,
    pub calls: u32,
    levels: u32,
}

pub enum Access<'a, 't> {
    /// A condition is being tested, which may change nothing.
    Reading(&'a [Value]),
    Writing(&'a mut Writer<'a, 't>),
}

/// How a value or an event suits a pattern or a rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Not,
    /// It fails only on a known name or a condition.
    Near,
    Whole,
}

impl<'a, 't> Run<'a, 't> {
    pub fn new(setting: &'a Setting, address: &'a Address, access: Access<'a, 't>, budget: &'a mut Budget) -> Self {
        let listing = setting.listing(address.layer);
        Self {
            setting,
            address,
            listing,
            access,
            budget,
            body: None,
            locals: Vec::new(),
            reads: None,
            is_stencil: is_in_stencil(address),
            calls: 0,
            levels: 0,
        }
    }

    pub fn reading(setting: &'a Setting, address: &'a Address, variables: &'a [Value], budget: &'a mut Budget) -> Self {
        Self::new(setting, address, Access::Reading(variables), budget)
    }

    pub fn variables(&self) -> &[Value] {
        match &self.access {
            Access::Reading(variables) => variables,
            Access::Writing(writer) => writer.variables,
        }
    }

    pub fn scope(&self) -> Scope {
        Scope { module: self.address.clone(), variables: self.variables().to_vec(), locals: self.locals.clone() }
    }

    #[cold]
    pub fn error(&self, span: Span, cause: String) -> Box<RunError> {
        Box::new(RunError { layer: self.address.layer, line: span.line, cause, work: 0 })
    }

    /// Names the text that could not be worked out.
    #[cold]
    pub fn error_in(&self, span: Span, cause: String) -> Box<RunError> {
        let text = self.listing.text.get(span.start as usize..span.end as usize);
        match text.filter(|text| text.len() <= 120 && !text.contains('\n')) {
            Some(text) => self.error(span, format!("in `{text}`, {cause}")),
            None => self.error(span, cause),
        }
    }

    pub fn at<T>(&self, span: Span, result: Result<T, String>) -> Outcome<T> {
        result.map_err(|cause| self.error_in(span, cause))
    }

    pub fn spend(&mut self, span: Span, work: u64) -> Outcome<()> {
        self.budget.spend(work);
        self.budget.check().map_err(|cause| self.error(span, cause))
    }

    /// Runs something that lies one level deeper.
    pub fn nested<T>(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.levels == limits::LEVELS {
            return Err(self.too_deep(span));
        }
        self.levels += 1;
        let outcome = inner(self);
        self.levels -= 1;
        outcome
    }

    #[cold]
    fn too_deep(&self, span: Span) -> Box<RunError> {
        self.error(span, format!("calls, blocks and expressions nest past the limit of {} levels", limits::LEVELS))
    }

    pub fn begin(&mut self, body: &'a Body) {
        self.body = Some(body);
        self.locals.clear();
        self.locals.resize(body.locals.len(), None);
    }

    pub fn bind(&mut self, local: usize, value: Value) {
        if self.locals.len() <= local {
            self.locals.resize(local + 1, None);
        }
        self.locals[local] = Some(value);
    }

    /// Whether this rule takes this event. The locals are left as its pattern bound them.
    pub fn offer(&mut self, rule: &'a Rule, event: &Event) -> Outcome<Fit> {
        let When::Event { port, member, name, values } = &rule.when else { return Ok(Fit::Not) };
        if *port != event.port || values.len() != event.values.len() || *name != event.name {
            return Ok(Fit::Not);
        }
        let pairs = || member.iter().zip(&event.member).chain(values.iter().zip(&event.values));
        if self.is_stencil {
            pairs().try_for_each(|(pattern, value)| self.admit_to_pattern(pattern, value))?;
        }
        // Shapes go first, so that nothing is worked out for an event that is another rule's.
        if !pairs().all(|(pattern, value)| has_shape(pattern, value)) {
            return Ok(Fit::Not);
        }
        self.begin(&rule.body);
        self.spend(rule.body.head, 4)?;
        let mut fits = true;
        for (pattern, value) in pairs() {
            fits &= self.bind_all(pattern, value)?;
        }
        Ok(if fits && self.meets(rule.condition.as_ref())? { Fit::Whole } else { Fit::Near })
    }

    /// Whether a rule that takes no values can fire. The locals are left as its first witness bound them.
    pub fn is_enabled(&mut self, rule: &'a Rule) -> Outcome<bool> {
        self.begin(&rule.body);
        match &rule.when {
            When::Exists(pattern, among) => self.find(pattern, among, rule.condition.as_ref(), &mut |_| Ok(true)),
            _ => self.meets(rule.condition.as_ref()),
        }
    }

    pub fn matches(&mut self, pattern: &Pattern, value: &Value) -> Outcome<bool> {
        self.admit_to_pattern(pattern, value)?;
        Ok(has_shape(pattern, value) && self.bind_all(pattern, value)?)
    }

    /// Binds the new names of a pattern that has the value's shape, and tells whether the known ones are equal.
    fn bind_all(&mut self, pattern: &Pattern, value: &Value) -> Outcome<bool> {
        let mut is_equal = true;
        match (pattern, value) {
            (Pattern::Bind(local), _) => self.bind(*local, value.clone()),
            (Pattern::Known(known), _) => {
                self.budget.spend(value.bulk().size / 4);
                is_equal = self.value(known)? == *value;
            }
            (Pattern::Sequence(patterns), Value::Sequence(items)) => {
                for (pattern, item) in patterns.iter().zip(items.iter()) {
                    is_equal &= self.bind_all(pattern, item)?;
                }
            }
            (Pattern::Constant(_) | Pattern::Sequence(_), _) => {}
        }
        Ok(is_equal)
    }

    /// Visits each member that suits the choice, until a visit returns true. Tells whether one did.
    pub fn choose(&mut self, choice: &Choice, visit: &mut dyn FnMut(&mut Self) -> Outcome<bool>) -> Outcome<bool> {
        self.find(&choice.pattern, &choice.among, choice.condition.as_ref(), visit)
    }

    fn find(
        &mut self,
        pattern: &Pattern,
        among: &Expression,
        condition: Option<&Expression>,
        visit: &mut dyn FnMut(&mut Self) -> Outcome<bool>,
    ) -> Outcome<bool> {
        let collection = self.value(among)?;
        for member in self.at(among.span, operators::members(&collection))? {
            self.spend(among.span, 2)?;
            if self.matches(pattern, member)? && self.meets(condition)? && visit(self)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn meets(&mut self, condition: Option<&Expression>) -> Outcome<bool> {
        condition.map_or(Ok(true), |condition| self.holds(condition))
    }

    pub fn holds(&mut self, condition: &Expression) -> Outcome<bool> {
        let value = self.value(condition)?;
        self.at(condition.span, operators::truth(&value))
    }

    /// A value that is to lie inside another, or inside an event.
    pub fn part(&mut self, expression: &Expression) -> Outcome<Value> {
        let value = self.value(expression)?;
        self.admit(value, expression.span)
    }

    pub fn admit(&mut self, value: Value, span: Span) -> Outcome<Value> {
        let admitted = self.budget.admit(&value);
        self.at(span, admitted.map(|()| value))
    }

    pub fn parts(&mut self, expressions: &[Expression]) -> Outcome<Vec<Value>> {
        self.each(expressions, Self::part)
    }

    pub fn each(
        &mut self,
        expressions: &[Expression],
        work_out: fn(&mut Self, &Expression) -> Outcome<Value>,
    ) -> Outcome<Vec<Value>> {
        let mut values = Vec::with_capacity(expressions.len());
        for expression in expressions {
            values.push(work_out(self, expression)?);
        }
        Ok(values)
    }

    pub fn value(&mut self, expression: &Expression) -> Outcome<Value> {
        self.budget.spend(1);
        match &expression.form {
            Form::Constant(value) => Ok(value.clone()),
            Form::Slot(slot) => self.read(*slot, expression.span),
            _ => self.nested(expression.span, |run| run.compound(expression)),
        }
    }

    pub fn read(&mut self, slot: Slot, span: Span) -> Outcome<Value> {
        if self.is_stencil {
            let value = self.fetch(slot, span)?;
            return self.unless_it_differs(span, || holds_blank(&value)).map(|()| value);
        }
        self.fetch(slot, span)
    }

    /// What is in a slot, even if it holds a blank.
    #[inline]
    pub fn fetch(&mut self, slot: Slot, span: Span) -> Outcome<Value> {
        match slot {
            Slot::Variable(variable) => {
                if let Some(reads) = self.reads.as_mut().filter(|reads| !reads.contains(&variable)) {
                    reads.push(variable);
                }
                Ok(self.variables().get(variable).cloned().unwrap_or_default())
            }
            Slot::Local(local) => self.locals.get(local).cloned().flatten().ok_or_else(|| self.unbound(local, span)),
        }
    }

    #[cold]
    fn unbound(&self, local: usize, span: Span) -> Box<RunError> {
        let name = self.body.and_then(|body| body.locals.get(local)).map_or("this name", |name| name);
        self.error(span, format!("`{name}` has no value here: no line that gives it one has run"))
    }

    fn compound(&mut self, &Expression { span, ref form }: &Expression) -> Outcome<Value> {
        Ok(match form {
            Form::Constant(value) => value.clone(),
            Form::Slot(slot) => self.read(*slot, span)?,
            Form::Me => Value::Process(self.setting.me),
            Form::Everyone => self.setting.everyone.clone(),
            Form::Count => Value::Number(self.setting.processes.into()),
            Form::Sequence(items) => Value::Sequence(self.parts(items)?.into()),
            Form::Set(members) => self.set(members)?,
            Form::Range(ends) => self.range(ends, span)?,
            Form::Comprehension(parts) => self.comprehension(&parts.0, &parts.1)?,
            Form::Table(default) => Value::table(self.part(default)?),
            Form::Index(parts) => {
                let (whole, key) = (self.value(&parts[0])?, self.value(&parts[1])?);
                self.budget.spend(key.bulk().size / 4);
                self.at(span, operators::index(&whole, &key))?.clone()
            }
            Form::Not(inner) => Value::Bool(!self.holds(inner)?),
            Form::Negate(inner) => {
                let value = self.value(inner)?;
                self.at(span, operators::negate(&value))?
            }
            Form::Binary(Operator::And, sides) => Value::Bool(self.holds(&sides[0])? && self.holds(&sides[1])?),
            Form::Binary(Operator::Or, sides) => Value::Bool(self.holds(&sides[0])? || self.holds(&sides[1])?),
            Form::Binary(operator, sides) => {
                if self.is_stencil
                    && let Some(truth) = self.compared_with_nil(*operator, sides)?
                {
                    return Ok(truth);
                }
                let (left, right) = (self.value(&sides[0])?, self.value(&sides[1])?);
                self.spend(span, operators::work(*operator, &left, &right))?;
                self.at(span, operators::operate(*operator, &left, &right))?
            }
            Form::Exists(choice) => Value::Bool(self.choose(choice, &mut |_| Ok(true))?),
            Form::Forall(choice) => {
                let mut fails = |run: &mut Self| Ok(!run.meets(choice.condition.as_ref())?);
                Value::Bool(!self.find(&choice.pattern, &choice.among, None, &mut fails)?)
            }
            Form::Function(function, arguments) => {
                let values = self.each(arguments, if arguments.len() == 1 { Self::value } else { Self::part })?;
                self.spend(span, functions::work(*function, &values))?;
                self.at(span, functions::apply(*function, &values, self.setting.processes))?
            }
            Form::Call(routine, arguments) => match self.call(*routine, arguments, span)? {
                Some(value) => value,
                None => return Err(self.error_in(span, "the function ended without returning a value".into())),
            },
        })
    }

    fn set(&mut self, members: &[Expression]) -> Outcome<Value> {
        let mut set = ValueSet::default();
        for member in members {
            set.insert(self.part(member)?, ());
        }
        Ok(Value::Set(set))
    }

    fn comprehension(&mut self, member: &Expression, choice: &Choice) -> Outcome<Value> {
        let mut set = ValueSet::default();
        self.choose(choice, &mut |run| {
            let member = run.part(member)?;
            run.budget.spend(member.bulk().size + 4);
            set.insert(member, ());
            Ok(false)
        })?;
        Ok(Value::Set(set))
    }

    /// Of numbers, or of processes as in `{p1, ..., self}`.
    fn range(&mut self, ends: &[Expression; 2], span: Span) -> Outcome<Value> {
        match (self.value(&ends[0])?, self.value(&ends[1])?) {
            (Value::Number(first), Value::Number(last)) => {
                self.spend(span, last.saturating_sub(first).saturating_mul(8).max(0) as u64)?;
                Ok(Value::set((first..=last).map(Value::Number)))
            }
            (first @ Value::Process(_), last @ Value::Process(_)) => {
                let everyone = self.at(span, operators::members(&self.setting.everyone))?;
                Ok(Value::set(everyone.filter(|&p| first <= *p && *p <= last).cloned()))
            }
            (Value::Number(_), other) | (other, _) => Err(self.error_in(span, is_not(&other, "a whole number"))),
        }
    }
}

/// Whether a value has a pattern's constants and lengths, whatever its names stand for.
pub fn has_shape(pattern: &Pattern, value: &Value) -> bool {
    match (pattern, value) {
        (Pattern::Bind(_) | Pattern::Known(_), _) => true,
        (Pattern::Constant(constant), _) => constant == value,
        (Pattern::Sequence(patterns), Value::Sequence(items)) => {
            patterns.len() == items.len() && patterns.iter().zip(items.iter()).all(|(it, item)| has_shape(it, item))
        }
        (Pattern::Sequence(_), _) => false,
    }
}
