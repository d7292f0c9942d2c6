//! The shape of an expression, and what it needs of what it reads.

use super::path::either;
use super::{Mode, Path, Walker};
use crate::listing::analysis::forms::binds;
use crate::listing::analysis::need::{Level, Need};
use crate::listing::analysis::range::*;
use crate::listing::analysis::shape::{Shape, Trend};
use crate::listing::program::{Expression, Form, Function, Operator, Slot};
use crate::model::Value;

impl<'a> Walker<'a> {
    pub(super) fn value(&mut self, expression: &'a Expression, need: Need, path: &mut Path<'a>) -> Shape {
        match &expression.form {
            Form::Slot(slot) => self.read(*slot, need, path),
            _ => self.nested(|walker| walker.compound(expression, need, path)).unwrap_or(Shape::ANY),
        }
    }

    /// Needs more of an expression that has been worked out already.
    pub(super) fn also(&mut self, expression: &'a Expression, need: Need, path: &mut Path<'a>) {
        if self.mode == Mode::Learn {
            self.value(expression, need, path);
        }
    }

    pub(super) fn values(&mut self, expressions: &'a [Expression], need: Need, path: &mut Path<'a>) -> Vec<Shape> {
        expressions.iter().map(|expression| self.value(expression, need, path)).collect()
    }

    pub(super) fn read(&mut self, slot: Slot, need: Need, path: &Path) -> Shape {
        self.need(slot, need);
        if let Slot::Variable(variable) = slot {
            self.reads |= 1 << variable;
        }
        let mut shape = path.get(slot).clone();
        self.expect(&shape, !UNSET);
        shape.range.bits &= !UNSET;
        shape
    }

    fn compound(&mut self, expression: &'a Expression, need: Need, path: &mut Path<'a>) -> Shape {
        let tags = self.given.tags;
        match &expression.form {
            Form::Slot(slot) => self.read(*slot, need, path),
            Form::Constant(value) if self.mode == Mode::Probe => Shape::exactly(value, tags),
            Form::Constant(value) => Shape::of(value, tags),
            Form::Me => {
                self.found.uses_self = true;
                self.given.me.into()
            }
            Form::Everyone => Shape::holding(SET, self.given.everyone.into()),
            Form::Count => self.given.count.into(),
            Form::Sequence(fields) => Shape::tuple(self.values(fields, need.of_part(), path)),
            Form::Set(members) => {
                let members = self.values(members, need.of_part(), path);
                let mut set = Shape::holding(SET, members.iter().fold(Shape::EMPTY, |all, it| all.join(it)));
                if self.mode == Mode::Probe {
                    let members: Option<Vec<Value>> = members.iter().map(|member| member.value(tags)).collect();
                    set.today = members.map(|members| (Trend::Fixed, Value::set(members)));
                }
                set
            }
            Form::Range(ends) => {
                let ends = self.values(&ends[..], Need::ALL, path);
                ends.iter().for_each(|end| self.expect(end, NUMBER));
                Shape::holding(SET, ends[0].range.join(ends[1].range).whole_kinds().into())
            }
            Form::Comprehension(parts) => {
                let (member, choice) = &**parts;
                let mut members = Shape::EMPTY;
                *path = self.each(choice, path.clone(), &mut |walker, mut chosen| {
                    members = members.join(&walker.value(member, need.of_part(), &mut chosen));
                    vec![chosen]
                });
                Shape::holding(SET, members)
            }
            Form::Table(default) => Shape::holding(TABLE, self.value(default, need.of_cells(Range::ANY).into(), path)),
            Form::Index(parts) => self.cell(parts, need, path),
            Form::Negate(inner) => {
                let inner = self.number(inner, need, path);
                if inner.has(FRACTION) { Shape::kinds(NUMBER | FRACTION) } else { inner.negated().into() }
            }
            Form::Binary(operator, sides) => self.binary(expression, (*operator, sides), need, path),
            Form::Not(inner) if need.is_shallow() => self.any_truth(inner, path),
            Form::Not(_) | Form::Exists(_) | Form::Forall(_) => self.truth(expression, path),
            Form::Function(function, arguments) => self.function(*function, arguments, need, path),
            Form::Call(routine, arguments) => self.call_function(*routine, arguments, need, path),
        }
    }

    fn truth(&mut self, condition: &'a Expression, path: &mut Path<'a>) -> Shape {
        let (yes, no) = self.branch(condition, path.clone());
        let truth = Range::truth(yes.is_some(), no.is_some());
        if let Some(after) = either(yes, no).filter(|_| binds(condition)) {
            *path = after;
        }
        truth.into()
    }

    /// Of a condition whose outcome makes no difference.
    pub(super) fn any_truth(&mut self, condition: &'a Expression, path: &mut Path<'a>) -> Shape {
        let shape = self.value(condition, Need::KIND, path);
        self.expect(&shape, BOOL);
        Shape::kinds(BOOL)
    }

    fn cell(&mut self, parts: &'a [Expression; 2], need: Need, path: &mut Path<'a>) -> Shape {
        let [table, index] = parts;
        let (whole, key) = (self.value(table, Need::KIND, path), self.value(index, Need::NOTHING, path));
        let mut cell = whole.members();
        match need.level() {
            _ if !whole.range.is_only(TABLE) => {
                self.found.may_fail = true;
                self.also(table, Need::ALL, path);
                self.also(index, Need::ALL, path);
            }
            Level::Nothing => {}
            Level::Kind if cell.range.is_of_one_kind() => {
                self.also(table, Need { cells: Level::Kind, ..Need::KIND }, path)
            }
            level => {
                self.also(table, Need { unless_in: path.lacking(index), ..Need::at(key.range, level) }, path);
                self.also(index, Need::ALL, path);
            }
        }
        if let Some((trend, Value::Table(today))) = &whole.today
            && let Some(today) = key.value(self.given.tags).map(|key| today.get(&key))
            && (*trend == Trend::Fixed || !matches!(today, Value::Table(_)))
        {
            cell = cell.starting_at(today, *trend, self.given.tags);
        }
        cell.restrict(path.range_of_cell(parts));
        cell
    }

    /// An operand of `+` or `−`. Two fractions may add up to a whole number, so their kind is not enough.
    fn number(&mut self, operand: &'a Expression, need: Need, path: &mut Path<'a>) -> Range {
        let shape = self.value(operand, need.of_part().join(Need::KIND), path);
        self.expect(&shape, NUMBER | FRACTION);
        if shape.range.has(FRACTION) {
            self.also(operand, Need::ALL, path);
        }
        shape.range
    }

    fn binary(
        &mut self,
        whole: &'a Expression,
        (operator, sides): (Operator, &'a [Expression; 2]),
        need: Need,
        path: &mut Path<'a>,
    ) -> Shape {
        use Operator::*;
        let [left, right] = sides;
        match operator {
            Plus | Minus => match (self.number(left, need, path), self.number(right, need, path)) {
                (left, right) if left.join(right).has(FRACTION) => Shape::kinds(NUMBER | FRACTION),
                (left, right) => left.plus(if operator == Plus { right } else { right.negated() }).into(),
            },
            Times | Divide | Modulo => {
                let (left, right) = (self.value(left, Need::ALL, path).range, self.value(right, Need::ALL, path).range);
                self.found.may_fail |= !left.join(right).is_only(NUMBER) || right.meets(Range::numbers(0, 0));
                match operator {
                    _ if operator == Divide || left.join(right).has(FRACTION) => Shape::kinds(NUMBER | FRACTION),
                    Modulo => Range::numbers(0, i64::MAX).into(),
                    _ => Shape::kinds(NUMBER),
                }
            }
            Union | Intersection | Without => {
                let passes = operator == Union || need.whole.is_shallow();
                let [left, right] = self.sets(sides, if passes { need } else { Need::ALL }, path);
                Shape::holding(
                    SET,
                    if operator == Union { left.members().join(&right.members()) } else { left.members() },
                )
            }
            Subset | ProperSubset | Superset => {
                self.sets(sides, need.of_part(), path);
                Shape::kinds(BOOL)
            }
            _ if !need.is_shallow() => self.truth(whole, path),
            Equal | Unequal | Less | AtMost | Greater | AtLeast => {
                self.values(sides, Need::NOTHING, path);
                Shape::kinds(BOOL)
            }
            In | NotIn => {
                self.value(left, Need::NOTHING, path);
                let collection = self.value(right, Need::KIND, path);
                self.expect(&collection, COLLECTION);
                Shape::kinds(BOOL)
            }
            // The left side decides whether the right one is looked at, which matters only if that may fail.
            And | Or if binds(whole) || self.attempt(|walker| walker.any_truth(right, path)).is_none() => {
                self.truth(whole, path)
            }
            And | Or => {
                self.any_truth(left, path);
                self.any_truth(right, path)
            }
        }
    }

    fn sets(&mut self, sides: &'a [Expression; 2], need: Need, path: &mut Path<'a>) -> [Shape; 2] {
        sides.each_ref().map(|side| {
            let shape = self.value(side, need.join(Need::KIND), path);
            self.expect(&shape, SET | SEQUENCE);
            shape
        })
    }

    fn function(&mut self, function: Function, arguments: &'a [Expression], need: Need, path: &mut Path<'a>) -> Shape {
        use Function::*;
        let argument = match (function, arguments) {
            (_, [argument]) => argument,
            (Min | Max | Highest, [_, _, ..]) => {
                let all = self.values(arguments, if need.level() == Level::Nothing { need } else { Need::ALL }, path);
                let mut extreme = all.iter().fold(Shape::EMPTY, |all, one| all.join(one));
                for one in all.iter().filter(|_| function != Min) {
                    extreme.restrict(extreme.range.above(one.range, 0));
                }
                return extreme;
            }
            _ => {
                self.values(arguments, Need::ALL, path);
                self.found.may_fail = true;
                return Shape::ANY;
            }
        };
        let passed = match function {
            Min => Level::Least.into(),
            Max | Highest | HighestValue => Level::Greatest.into(),
            Size | Sort | Rank | Floor | Ceiling => need.of_part().join(Need::KIND),
            Process => Need::ALL,
        };
        let argument = self.value(argument, passed, path);
        // No kind of argument is safe for those that fail on an empty collection or on a number out of range.
        let (safe, result) = match function {
            Min | Max | Highest => (0, argument.members()),
            HighestValue => (0, argument.members().members()),
            Process => (0, self.given.everyone.into()),
            Size => (COLLECTION, Range::numbers(0, i64::MAX).into()),
            Sort => (COLLECTION, Shape::holding(SEQUENCE, argument.members())),
            Rank => (PROCESS, argument.range.ranks().into()),
            Floor | Ceiling => (NUMBER | FRACTION, Shape::kinds(NUMBER)),
        };
        self.expect(&argument, safe);
        result
    }
}
