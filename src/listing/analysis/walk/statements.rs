//! The ways through a block, and the signals on them.

use std::rc::Rc;

use super::path::either;
use super::{Findings, MOST_BITS, Path, Signal, Walker};
use crate::listing::Below;
use crate::listing::analysis::forms::binds;
use crate::listing::analysis::need::Need;
use crate::listing::analysis::range::{Range, UNSET};
use crate::listing::analysis::shape::{Shape, Trend};
use crate::listing::program::{Choice, Does, Expression, Form, Port, Slot, Statement};

/// More ways through a rule than this are joined into one.
const MOST_PATHS: usize = 8;

impl<'a> Walker<'a> {
    /// The paths that reach its end.
    pub(super) fn block(&mut self, statements: &'a [Statement], mut paths: Vec<Path<'a>>) -> Vec<Path<'a>> {
        for statement in statements {
            if self.is_over() {
                return Vec::new();
            }
            for path in std::mem::take(&mut paths) {
                self.nested(|walker| walker.statement(statement, path, &mut paths));
            }
            if paths.len() > MOST_PATHS {
                paths = paths.into_iter().reduce(Path::join).into_iter().collect();
            }
        }
        paths
    }

    fn statement(&mut self, statement: &'a Statement, mut path: Path<'a>, onward: &mut Vec<Path<'a>>) {
        match &statement.kind {
            Does::If { condition, then, otherwise } => {
                let (yes, no) = self.branch(condition, path);
                for (block, path) in [(then, yes), (otherwise, no)] {
                    onward.extend(path.into_iter().flat_map(|path| self.block(block, vec![path])));
                }
            }
            Does::Forall(choice, block) => {
                onward.push(self.each(choice, path, &mut |walker, chosen| walker.block(block, vec![chosen])));
            }
            Does::While(..) | Does::WhileExists(..) => onward.extend(self.repeat_while(&statement.kind, path)),
            Does::Call(routine, arguments) => {
                onward.extend(self.call(*routine, arguments, Need::NOTHING, path).into_iter().map(|(path, _)| path));
            }
            Does::Return(value) => {
                let value = value.as_ref().map(|value| self.value(value, self.result, &mut path));
                self.returned.push((path, value));
            }
            _ if self.act(statement, &mut path) => onward.push(path),
            _ => {}
        }
    }

    /// Goes through the members that suit a choice.
    pub(super) fn each(
        &mut self,
        choice: &'a Choice,
        path: Path<'a>,
        visit: &mut dyn FnMut(&mut Self, Path<'a>) -> Vec<Path<'a>>,
    ) -> Path<'a> {
        self.each_member(&choice.pattern, &choice.among, path, &mut |walker, chosen| {
            let (yes, no) = walker.meets(choice.condition.as_ref(), chosen);
            yes.into_iter().flat_map(|yes| visit(walker, yes)).chain(no).collect()
        })
    }

    fn repeat_while(&mut self, kind: &'a Does, path: Path<'a>) -> Option<Path<'a>> {
        let mut after = None;
        self.repeat(path, &mut |walker, head| {
            let ((yes, no), block) = match kind {
                Does::WhileExists(choice, block) => {
                    (walker.choose(&choice.pattern, &choice.among, choice.condition.as_ref(), head), block)
                }
                Does::While(condition, block) => (walker.branch(condition, head), block),
                _ => return Vec::new(),
            };
            after = either(after.take(), no);
            // It may never end.
            walker.found.may_fail |= yes.is_some();
            walker.block(block, yes.into_iter().collect())
        });
        after
    }

    /// The paths after a call, each with what it returns.
    fn call(
        &mut self,
        routine: usize,
        arguments: &'a [Expression],
        result: Need,
        mut path: Path<'a>,
    ) -> Vec<(Path<'a>, Option<Shape>)> {
        let (body, callee) = (&self.listing.routines[routine].body, self.listing.rules.len() + routine);
        let mut locals = vec![Shape::kinds(UNSET); body.locals.len()];
        for (local, argument) in arguments.iter().enumerate() {
            locals[local] = self.value(argument, self.needs.cell(callee, Slot::Local(local)).get(), &mut path);
        }
        let outer_locals = path.swap_locals(locals);
        let outer = (self.body, self.result, std::mem::take(&mut self.returned));
        (self.body, self.result) = (callee, result);
        let ended = self.block(&body.statements, vec![path]);
        let mut exits = std::mem::take(&mut self.returned);
        (self.body, self.result, self.returned) = outer;
        exits.extend(ended.into_iter().map(|path| (path, None)));
        exits.iter_mut().for_each(|(path, _)| drop(path.swap_locals(outer_locals.clone())));
        exits
    }

    pub(super) fn call_function(
        &mut self,
        routine: usize,
        arguments: &'a [Expression],
        need: Need,
        path: &Path<'a>,
    ) -> Shape {
        self.found.has_given_up |= arguments.iter().any(binds);
        let outer = std::mem::replace(&mut self.is_in_function, true);
        let exits = self.call(routine, arguments, need, path.clone());
        self.is_in_function = outer;
        self.found.may_fail |= exits.iter().any(|(_, value)| value.is_none());
        exits.iter().filter_map(|(_, value)| value.as_ref()).fold(Shape::EMPTY, |all, value| all.join(value))
    }

    /// A statement that holds no others. Tells whether the path goes on.
    fn act(&mut self, Statement { span, kind }: &'a Statement, path: &mut Path<'a>) -> bool {
        let signal = |port, member, name, values| Signal { site: span.start, port, member, name, values };
        // An expression is taken to change nothing, so a function may only assign its own locals.
        self.found.has_given_up |=
            self.is_in_function && !matches!(kind, Does::Assign(..) | Does::Append(..) | Does::Remove(..));
        match kind {
            Does::Assign(target, value) => self.assign(target, value, path),
            Does::Append(target, item) => self.change_list(target, item, Trend::Grows, path),
            Does::Remove(target, item) => self.change_list(target, item, Trend::Shrinks, path),
            Does::Trigger { port, member, name, values } => {
                let member = member.as_ref().map_or(Range::ANY, |member| self.value(member, Need::ALL, path).range);
                let values = self.payload(*port, values, path);
                self.signal(signal(*port, member, Some(Rc::clone(name)), values), path);
                let halts = |(at, key, names): (_, _, &[_])| (at, key) == (*port, member) && names.contains(name);
                return !self.given.until.is_some_and(halts);
            }
            Does::Initialize { family, member, with } => {
                let member = self.value(member, Need::ALL, path).range;
                with.iter().for_each(|(_, value)| drop(self.value(value, Need::ALL, path)));
                self.signal(signal(Port::Below(*family), member, None, Vec::new()), path);
            }
            Does::Store(variables) if self.given.stores_matter => {
                self.found.matters = true;
                for &variable in variables {
                    let shape = self.read(Slot::Variable(variable), Need::ALL, path);
                    self.found.has_grown |= self.found.stored.get_mut(variable).is_some_and(|it| it.absorb(&shape));
                }
            }
            Does::Retrieve(variables) if let Some(disk) = self.given.disk => {
                (self.found.matters, self.found.retrieves) = (true, true);
                for &variable in variables {
                    let slot = Slot::Variable(variable);
                    self.write(slot, path.get(slot).join(&disk[variable]), (Trend::Free, false), path);
                }
            }
            Does::Halt => {
                self.found.matters = true;
                return false;
            }
            // What is left stores or retrieves to no effect.
            _ => {}
        }
        true
    }

    /// The values of a trigger. Of a message's fields, only what its recipients need is needed.
    fn payload(&mut self, port: Port, values: &'a [Expression], path: &mut Path<'a>) -> Vec<Shape> {
        let is_message = |place: u8| matches!(self.given.layer.below[usize::from(place)], Below::BuiltIn(_));
        let (Port::Below(place), Some((Expression { form: Form::Sequence(fields), .. }, to)), Some(recipients)) =
            (port, values.split_last(), self.given.recipients)
        else {
            return self.values(values, Need::ALL, path);
        };
        if !is_message(place) {
            return self.values(values, Need::ALL, path);
        }
        let mut payload = self.values(to, Need::ALL, path);
        let shapes = self.values(fields, Need::NOTHING, path);
        let ranges: Vec<Range> = shapes.iter().map(|shape| shape.range).collect();
        let needs = recipients.of_fields(self.listing, port, &ranges, self.given.tags);
        fields.iter().zip(needs).for_each(|(field, need)| self.also(field, need, path));
        payload.push(Shape::tuple(shapes));
        payload
    }

    fn signal(&mut self, signal: Signal, path: &mut Path) {
        let Findings { signals, has_grown, has_given_up, .. } = &mut self.found;
        let is_it = |it: &Signal| (it.site, it.port, &it.name) == (signal.site, signal.port, &signal.name);
        let place = signals.iter().position(is_it).unwrap_or(signals.len());
        *has_given_up |= place >= MOST_BITS;
        path.signals |= 1 << (place % MOST_BITS);
        let Some(known) = signals.get_mut(place) else {
            *has_grown = true;
            return signals.push(signal);
        };
        known.member = known.member.join(signal.member);
        known.values.iter_mut().zip(&signal.values).for_each(|(known, value)| *has_grown |= known.absorb(value));
    }
}
