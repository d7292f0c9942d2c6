//! The statements of a rule. They change its module's variables at once, and list all else as deeds for later.

use std::rc::Rc;

use super::blanks::holds_blank;
use super::disk::{Growth, Stored};
use super::evaluate::{Access, Outcome, Run};
use super::wording::{Brief, is_not};
use super::{Disk, Event, Scope, Tracer, limits, operators};
use crate::listing::program::{Body, Does, Expression, Form, Operator, Slot, Span, Statement, Target};
use crate::model::{Part, Round, Value};

/// What a rule leaves to be carried out after its end.
pub enum Deed {
    /// The event has the rule's own port. The round is there if the rule is on top.
    Trigger(Event, Option<Round>),
    Initialize {
        family: u8,
        member: Value,
        with: Vec<(Rc<str>, Value)>,
    },
    Store(Vec<Stored>),
}

/// What a rule that has fired can change.
pub struct Writer<'a, 't> {
    pub variables: &'a mut Vec<Value>,
    pub disk: &'a Disk,
    pub tracer: Option<&'a mut (dyn Tracer + 't)>,
    pub done: &'a mut Done,
}

#[derive(Default)]
pub struct Done {
    pub deeds: Vec<(Span, Deed)>,
    /// Whether any statement changed a variable, though a later one may have changed it back.
    pub has_written: bool,
    pub has_halted: bool,
    /// The variables that have only grown of late, so that a store need not look for what is new.
    grown: Vec<(usize, Growth)>,
}

/// `Some` once the rule or the routine has ended, with what it returns.
type Flow = Option<Option<Value>>;

type Telling<'a> = dyn Fn(&mut dyn Tracer, &dyn Fn() -> Scope) + 'a;

impl<'a, 't> Run<'a, 't> {
    /// Runs a rule's statements, with the locals as they are.
    pub fn fire(&mut self, body: &'a Body, event: Option<&Event>) -> Outcome<Option<Value>> {
        self.body = Some(body);
        self.tell(&|tracer, scope| tracer.enter(body, event, scope));
        let returned = self.block(&body.statements)?;
        self.tell(&|tracer, scope| tracer.leave(body, scope));
        Ok(returned.flatten())
    }

    pub fn call(&mut self, routine: usize, arguments: &[Expression], span: Span) -> Outcome<Option<Value>> {
        let routine = &self.listing.routines[routine];
        if self.calls == limits::CALLS {
            let cause = format!("calls nest past the limit of {}; does `{}` ever return?", limits::CALLS, routine.name);
            return Err(self.error(span, cause));
        }
        let mut locals: Vec<_> = self.each(arguments, Self::value)?.into_iter().map(Some).collect();
        locals.resize(routine.body.locals.len(), None);
        let outer = (self.body, std::mem::replace(&mut self.locals, locals));
        self.calls += 1;
        let returned = self.spend(span, 4).and_then(|()| self.fire(&routine.body, None));
        self.calls -= 1;
        (self.body, self.locals) = outer;
        returned
    }

    fn tell(&mut self, tell: &Telling) {
        if let Access::Writing(Writer { tracer: Some(tracer), variables, .. }) = &mut self.access {
            let (module, locals) = (self.address, &self.locals);
            tell(*tracer, &|| Scope { module: module.clone(), variables: variables.to_vec(), locals: locals.clone() });
        }
    }

    fn writer(&mut self, span: Span) -> Outcome<&mut Writer<'a, 't>> {
        if let Access::Reading(_) = self.access {
            return Err(self.error_in(span, "a function that a condition calls would change something".into()));
        }
        let Access::Writing(writer) = &mut self.access else { unreachable!() };
        Ok(writer)
    }

    fn block(&mut self, statements: &[Statement]) -> Outcome<Flow> {
        for statement in statements {
            self.spend(statement.span, 1)?;
            let flow = self.nested(statement.span, |run| run.statement(statement))?;
            if flow.is_some() {
                return Ok(flow);
            }
            if matches!(&self.access, Access::Writing(writer) if writer.done.has_halted) {
                return Ok(Some(Some(Value::Nil)));
            }
        }
        Ok(None)
    }

    fn statement(&mut self, &Statement { span, ref kind }: &Statement) -> Outcome<Flow> {
        let outcome = if let Does::If { condition, .. } = kind { Some(self.holds(condition)?) } else { None };
        self.tell(&|tracer, scope| tracer.statement(span, outcome, scope));
        let mut flow = None;
        match kind {
            Does::If { then, otherwise, .. } => {
                flow = self.block(if outcome == Some(true) { then } else { otherwise })?
            }
            Does::Forall(choice, block) => {
                self.choose(choice, &mut |run| {
                    flow = run.block(block)?;
                    Ok(flow.is_some())
                })?;
            }
            Does::While(condition, block) => {
                while flow.is_none() && self.holds(condition)? {
                    self.spend(span, 1)?;
                    flow = self.block(block)?;
                }
            }
            Does::WhileExists(choice, block) => {
                while flow.is_none() && self.choose(choice, &mut |_| Ok(true))? {
                    flow = self.block(block)?;
                }
            }
            Does::Call(routine, arguments) => _ = self.call(*routine, arguments, span)?,
            Does::Return(None) => flow = Some(None),
            Does::Return(Some(value)) => flow = Some(Some(self.value(value)?)),
            _ => self.act(kind, span)?,
        }
        Ok(flow)
    }

    /// The statements that hold no others. They are kept out of the recursion, which must take little stack.
    #[inline(never)]
    fn act(&mut self, kind: &Does, span: Span) -> Outcome<()> {
        match kind {
            Does::Assign(target, value) => self.assignment(target, value, span)?,
            Does::Append(target, item) => self.append(target, item, span)?,
            Does::Remove(target, item) => self.remove(target, item, span)?,
            Does::Trigger { port, member, name, values } => {
                let member = member.as_ref().map(|member| self.member(member)).transpose()?;
                let event =
                    Event { port: *port, member, name: name.clone(), values: self.each(values, Self::passed_part)? };
                let round = self.setting.round_in(self.variables()).filter(|_| self.address.layer == 0);
                self.list(span, Deed::Trigger(event, round))?;
            }
            Does::Initialize { family, member, with: given } => {
                let (member, mut with) = (self.member(member)?, Vec::new());
                for (word, value) in given {
                    with.push((word.clone(), self.passed_part(value)?));
                }
                self.list(span, Deed::Initialize { family: *family, member, with })?;
            }
            Does::Store(variables) if self.setting.stack.is_logged => {
                let Writer { variables: values, done, .. } = self.writer(span)?;
                let stored = variables.iter().map(|&variable| Stored {
                    variable,
                    value: values[variable].clone(),
                    growth: done.take_growth(variable),
                });
                let deed = Deed::Store(stored.collect());
                self.list(span, deed)?;
            }
            Does::Retrieve(variables) if self.setting.stack.is_logged => {
                let (storage, disk) = (self.setting.storage(self.address), self.writer(span)?.disk);
                // A storage that its whole family shares is no part of a stencil.
                self.unless_it_differs(span, || storage.keys.is_empty())?;
                for &variable in variables {
                    if let Some(value) = disk.read(&storage, variable) {
                        self.write(Slot::Variable(variable), value.clone(), span)?;
                    }
                }
            }
            Does::Halt => self.writer(span)?.done.has_halted = true,
            // Outside a logged stack, `store` and `retrieve` do nothing.
            _ => {}
        }
        Ok(())
    }

    fn list(&mut self, span: Span, deed: Deed) -> Outcome<()> {
        self.budget.spend(8);
        self.writer(span)?.done.deeds.push((span, deed));
        Ok(())
    }

    fn member(&mut self, member: &Expression) -> Outcome<Value> {
        match self.part(member)? {
            Value::Table(_) => Err(self.error_in(member.span, "a table cannot name an instance".into())),
            key => Ok(key),
        }
    }

    fn write(&mut self, slot: Slot, value: Value, span: Span) -> Outcome<()> {
        match slot {
            Slot::Local(local) => self.bind(local, value),
            Slot::Variable(variable) => {
                let old = &self.variables()[variable];
                self.unless_it_differs(span, || holds_blank(old) && *old != value)?;
                self.spend(span, operators::work(Operator::Equal, old, &value))?;
                let Writer { variables, done, .. } = self.writer(span)?;
                done.has_written |= variables[variable] != value;
                done.take_growth(variable);
                variables[variable] = value;
            }
        }
        Ok(())
    }

    /// For a change in place, of which the caller must tell [`Done`] if it is to a variable.
    fn place(&mut self, slot: Slot, span: Span) -> Outcome<&mut Value> {
        match slot {
            Slot::Local(local) => {
                self.read(slot, span)?;
                Ok(self.locals[local].get_or_insert_default())
            }
            Slot::Variable(variable) => Ok(&mut self.writer(span)?.variables[variable]),
        }
    }

    /// Notes that a slot is about to change, perhaps only by gaining this member.
    fn note(&mut self, slot: Slot, gain: Option<&Value>) {
        let (Slot::Variable(variable), Access::Writing(writer)) = (slot, &mut self.access) else { return };
        writer.done.has_written = true;
        let growth = writer.done.take_growth(variable);
        if let Some(gain) = gain.filter(|_| self.setting.stack.is_logged) {
            let mut growth =
                growth.unwrap_or_else(|| Growth { from: writer.variables[variable].clone(), by: Vec::new() });
            growth.by.push(gain.clone());
            writer.done.grown.push((variable, growth));
        }
    }

    fn assignment(&mut self, target: &Target, value: &Expression, span: Span) -> Outcome<()> {
        if self.changes_in_place(target, value, span)? {
            return Ok(());
        }
        let value = self.passed(value)?;
        self.assign(target, value, span)
    }

    /// Does `x := x ∪ e` and `x := x \ e` without a copy of `x`. Tells whether it was one of these.
    fn changes_in_place(&mut self, target: &Target, value: &Expression, span: Span) -> Outcome<bool> {
        let (&Target::Slot(slot, ref indices), Form::Binary(operator @ (Operator::Union | Operator::Without), sides)) =
            (target, &value.form)
        else {
            return Ok(false);
        };
        if !indices.is_empty() || !matches!(sides[0].form, Form::Slot(left) if left == slot) {
            return Ok(false);
        }
        let (left, right) = (self.value(&sides[0])?, self.value(&sides[1])?);
        self.spend(span, operators::work(*operator, &left, &right))?;
        let others = match (&left, &right) {
            // A function on the right may have changed it.
            (Value::Set(ours), Value::Set(theirs))
                if theirs.len() <= ours.len() + 1 && self.read(slot, span)?.is_copy_of(&left) =>
            {
                theirs
            }
            _ => {
                let result = self.at(value.span, operators::operate(*operator, &left, &right))?;
                return self.write(slot, result, span).map(|()| true);
            }
        };
        drop(left);
        let adds = *operator == Operator::Union;
        for member in others.keys() {
            if matches!(self.place(slot, span)?, Value::Set(set) if set.contains(member) != adds) {
                self.note(slot, Some(member).filter(|_| adds));
                if let Value::Set(set) = self.place(slot, span)? {
                    if adds { set.insert(member.clone(), ()) } else { set.remove(member) }
                }
            }
        }
        Ok(true)
    }

    fn assign(&mut self, target: &Target, value: Value, span: Span) -> Outcome<()> {
        match (target, &value) {
            (Target::Slot(slot, indices), _) => {
                let keys = self.parts(indices)?;
                self.put(*slot, &keys, value, span)
            }
            (Target::Sequence(targets), Value::Sequence(items)) if targets.len() == items.len() => {
                targets.iter().zip(items.iter()).try_for_each(|(target, item)| self.assign(target, item.clone(), span))
            }
            (Target::Sequence(targets), _) => {
                Err(self.error_in(span, format!("{} does not have {} parts", Brief(&value), targets.len())))
            }
        }
    }

    /// What is at `slot[keys]`, which is ⊥ if there is no table yet.
    fn get(&mut self, slot: Slot, keys: &[Value], span: Span) -> Outcome<Value> {
        let whole = self.read(slot, span)?;
        let part = keys.iter().try_fold(&whole, |whole, key| match whole {
            Value::Nil => Ok(whole),
            _ => operators::index(whole, key),
        });
        self.at(span, part).cloned()
    }

    fn put(&mut self, slot: Slot, keys: &[Value], value: Value, span: Span) -> Outcome<()> {
        let Some((key, outer)) = keys.split_last() else { return self.write(slot, value, span) };
        self.unless_it_differs(span, || holds_blank(&value))?;
        let admitted = self.budget.admit(&value);
        self.at(span, admitted)?;
        let mut whole = self.get(slot, outer, span)?;
        // `forall p ∈ Π do next[p] := 1` needs no line before it to make the table.
        if whole == Value::Nil {
            whole = Value::table(Value::Nil);
            replace(&mut whole, key, value);
            return self.nested(span, |run| run.put(slot, outer, whole, span));
        }
        let old = self.at(span, operators::index(&whole, key))?;
        self.budget.spend(operators::work(Operator::Equal, old, &value) + key.bulk().size);
        if *old == value {
            return Ok(());
        }
        if outer.is_empty() {
            drop(whole);
            self.note(slot, None);
            let work = replace(self.place(slot, span)?, key, value);
            return self.spend(span, work);
        }
        self.budget.spend(replace(&mut whole, key, value));
        self.nested(span, |run| run.put(slot, outer, whole, span))
    }

    /// The slot and the keys of what `append` or `remove` changes, and the item.
    fn list_and_item(&mut self, target: &Target, item: &Expression, span: Span) -> Outcome<(Slot, Vec<Value>, Value)> {
        match target {
            Target::Slot(slot, indices) => Ok((*slot, self.parts(indices)?, self.part(item)?)),
            Target::Sequence(_) => Err(self.error_in(span, "the list must be a variable".into())),
        }
    }

    fn append(&mut self, target: &Target, item: &Expression, span: Span) -> Outcome<()> {
        let (slot, keys, item) = self.list_and_item(target, item, span)?;
        self.budget.spend(item.bulk().size + 4);
        match self.get(slot, &keys, span)? {
            Value::Sequence(items) if keys.is_empty() => {
                drop(items);
                self.note(slot, Some(&item));
                if let Value::Sequence(items) = self.place(slot, span)? {
                    items.push(item);
                }
                Ok(())
            }
            Value::Sequence(mut items) => {
                items.push(item);
                self.put(slot, &keys, Value::Sequence(items), span)
            }
            Value::Set(mut members) => {
                members.insert(item, ());
                self.put(slot, &keys, Value::Set(members), span)
            }
            other => Err(self.error_in(span, is_not(&other, "a sequence"))),
        }
    }

    /// From a sequence it takes the first that is equal.
    fn remove(&mut self, target: &Target, item: &Expression, span: Span) -> Outcome<()> {
        let (slot, keys, item) = self.list_and_item(target, item, span)?;
        let rest = match self.get(slot, &keys, span)? {
            Value::Sequence(items) if !items.contains(&item) => return Ok(()),
            Value::Sequence(items) => {
                self.budget.spend(2 * items.bulk().size);
                let mut rest: Vec<Value> = items.iter().cloned().collect();
                rest.remove(items.iter().take_while(|&other| *other != item).count());
                Value::Sequence(rest.into())
            }
            Value::Set(mut members) => {
                members.remove(&item);
                Value::Set(members)
            }
            other => return Err(self.error_in(span, is_not(&other, "a sequence"))),
        };
        self.put(slot, &keys, rest, span)
    }
}

/// Replaces a cell or an item that is known to be there. Returns the work that it took.
fn replace(whole: &mut Value, key: &Value, value: Value) -> u64 {
    match whole {
        Value::Table(table) => {
            Rc::make_mut(table).set(key.clone(), value);
            4
        }
        Value::Sequence(items) => {
            let placed = (1..).zip(items.iter());
            *items =
                placed.map(|(place, item)| if *key == Value::Number(place) { &value } else { item }.clone()).collect();
            2 * items.bulk().size
        }
        _ => 0,
    }
}

impl Done {
    fn take_growth(&mut self, variable: usize) -> Option<Growth> {
        let place = self.grown.iter().position(|(grown, _)| *grown == variable)?;
        Some(self.grown.swap_remove(place).1)
    }
}
