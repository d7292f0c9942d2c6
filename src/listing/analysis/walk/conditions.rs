//! Which ways a condition or a pattern can go, and what is then known.

use super::path::either;
use super::{Mode, Path, Walker};
use crate::listing::analysis::forms::binds;
use crate::listing::analysis::marks::Comparison;
use crate::listing::analysis::need::{Level, Need};
use crate::listing::analysis::range::{BOOL, COLLECTION, FALSE, Range, TABLE, TRUE};
use crate::listing::analysis::shape::{Shape, Trend};
use crate::listing::program::{Expression, Form, Operator, Pattern, Slot};
use crate::listing::runtime::{has_shape, members};
use crate::model::Value;

/// The path on which it holds and the one on which it does not, each unless that cannot be.
type Ways<'a> = (Option<Path<'a>>, Option<Path<'a>>);

fn swap_if<'a>(swaps: bool, (yes, no): Ways<'a>) -> Ways<'a> {
    if swaps { (no, yes) } else { (yes, no) }
}

/// Each way has the ranges that these expressions then lie in. It cannot be taken if one of them is empty.
fn part<'a>(path: Path<'a>, expressions: &'a [Expression], yes: &[Range], no: &[Range]) -> Ways<'a> {
    let is_open = |ranges: &[Range]| !ranges.iter().any(|range| range.is_empty());
    let narrow = |mut path: Path<'a>, ranges: &[Range]| {
        expressions.iter().zip(ranges).for_each(|(expression, &range)| path.narrow(expression, range));
        Some(path)
    };
    match (is_open(yes), is_open(no)) {
        (true, true) => (narrow(path.clone(), yes), narrow(path, no)),
        (true, false) => (narrow(path, yes), None),
        (false, true) => (None, narrow(path, no)),
        (false, false) => (None, None),
    }
}

fn part_by(path: Path, truth: Range) -> Ways {
    part(path, &[], &[truth.meet(Range::kinds(TRUE))], &[truth.meet(Range::kinds(FALSE))])
}

impl<'a> Walker<'a> {
    pub(super) fn meets(&mut self, condition: Option<&'a Expression>, path: Path<'a>) -> Ways<'a> {
        match condition {
            Some(condition) => self.branch(condition, path),
            None => (Some(path), None),
        }
    }

    pub(super) fn branch(&mut self, condition: &'a Expression, path: Path<'a>) -> Ways<'a> {
        self.nested(|walker| walker.decide(condition, path)).unwrap_or_default()
    }

    fn decide(&mut self, condition: &'a Expression, mut path: Path<'a>) -> Ways<'a> {
        use Operator::*;
        match &condition.form {
            Form::Not(inner) => swap_if(true, self.branch(inner, path)),
            Form::Binary(operator @ (And | Or), sides) => self.junction(sides, *operator == Or, path),
            Form::Binary(operator @ (Equal | Unequal), sides) => swap_if(*operator == Unequal, self.equal(sides, path)),
            Form::Binary(operator @ (In | NotIn), sides) => swap_if(*operator == NotIn, self.member(sides, path)),
            Form::Binary(operator @ (Less | AtMost | Greater | AtLeast), sides) => {
                let shapes = sides.each_ref().map(|side| self.value(side, Need::ALL, &mut path));
                if self.is_overtaken(condition, &shapes) {
                    return (None, Some(path));
                }
                let [left, right] = shapes.map(|shape| shape.range);
                let gap = i64::from(matches!(operator, Less | AtLeast));
                let (smaller, larger) = (
                    [left.below(right, gap), right.above(left, gap)],
                    [left.above(right, 1 - gap), right.below(left, 1 - gap)],
                );
                swap_if(matches!(operator, Greater | AtLeast), part(path, &sides[..], &smaller, &larger))
            }
            Form::Exists(choice) => self.choose(&choice.pattern, &choice.among, choice.condition.as_ref(), path),
            Form::Forall(choice) => {
                let after = self.each_member(&choice.pattern, &choice.among, path, &mut |walker, chosen| {
                    let (yes, no) = walker.meets(choice.condition.as_ref(), chosen);
                    yes.into_iter().chain(no).collect()
                });
                (Some(after.clone()), Some(after))
            }
            _ => {
                let shape = self.value(condition, Need::ALL, &mut path);
                self.expect(&shape, BOOL);
                let [yes, no] = [TRUE, FALSE].map(|truth| [shape.range.meet(Range::kinds(truth))]);
                part(path, std::slice::from_ref(condition), &yes, &no)
            }
        }
    }

    /// Whether this asks if a value is above a mark that has risen too far for that, for good.
    fn is_overtaken(&self, condition: &Expression, sides: &[Shape; 2]) -> bool {
        let Some(test) = Comparison::of(condition).filter(|_| !self.given.today.is_empty()) else { return false };
        let mark = Value::sequence(test.mark.iter().map(|&variable| self.given.today[variable].clone()));
        let is_below = |new: Value| new < mark || (test.is_strict && new == mark);
        self.given.marks.contains(&test.mark) && sides[test.side].value(self.given.tags).is_some_and(is_below)
    }

    fn junction(&mut self, [left, right]: &'a [Expression; 2], is_or: bool, mut path: Path<'a>) -> Ways<'a> {
        let is_learning = self.mode == Mode::Learn;
        let mut settles = |side| {
            let ways = self.attempt(|walker| swap_if(is_or, walker.branch(side, path.clone())));
            matches!(ways, Some((None, Some(_))))
        };
        // In `correct ⊆ heard ∧ decision = ⊥`, the left side is of no use once there is a decision.
        if is_learning && settles(right) && !settles(left) && !binds(left) {
            self.any_truth(left, &mut path);
            return self.branch(right, path);
        }
        let (open, settled) = swap_if(is_or, self.branch(left, path));
        let (open, settled_later) = open.map_or((None, None), |open| swap_if(is_or, self.branch(right, open)));
        swap_if(is_or, (open, either(settled, settled_later)))
    }

    fn equal(&mut self, sides: &'a [Expression; 2], mut path: Path<'a>) -> Ways<'a> {
        let beside = |other: &Expression| match &other.form {
            Form::Constant(Value::Nil) => Need::KIND,
            Form::Constant(Value::Set(members)) if members.is_empty() => Level::Least.into(),
            _ => Need::ALL,
        };
        let left = self.value(&sides[0], beside(&sides[1]), &mut path);
        let right = self.value(&sides[1], beside(&sides[0]), &mut path);
        if self.mode == Mode::Probe
            && let (Some(left), Some(right)) = (left.value(self.given.tags), right.value(self.given.tags))
        {
            return part_by(path, Range::truth(left == right, left != right));
        }
        let (left, right) = (left.range, right.range);
        part(path, &sides[..], &[left.meet(right); 2], &[left.unequal(right), right.unequal(left)])
    }

    fn member(&mut self, [left, right]: &'a [Expression; 2], mut path: Path<'a>) -> Ways<'a> {
        let member = self.value(left, Need::ALL, &mut path);
        if let Form::Set(listed) = &right.form {
            let listed = self.values(listed, Need::ALL, &mut path);
            let among = listed.iter().fold(Range::EMPTY, |all, one| all.join(one.range));
            let others = listed.iter().fold(member.range, |rest, one| rest.unequal(one.range));
            return part(path, std::slice::from_ref(left), &[member.range.meet(among)], &[others]);
        }
        let collection = self.value(right, Need::at(member.range, Level::All), &mut path);
        self.expect(&collection, COLLECTION);
        if collection.range.has(TABLE) {
            self.also(right, Need::ALL, &mut path);
        }
        let (mut may_be_in, mut may_be_out) = (member.range.meets(collection.members().range), true);
        if let Some((trend, today @ (Value::Set(_) | Value::Sequence(_)))) = &collection.today
            && let Some(member) = member.value(self.given.tags)
        {
            let is_in = members(today).is_ok_and(|mut all| all.any(|other| *other == member));
            match (trend, is_in) {
                (Trend::Fixed | Trend::Grows, true) => (may_be_in, may_be_out) = (true, false),
                (Trend::Fixed | Trend::Shrinks, false) => may_be_in = false,
                _ => {}
            }
        }
        let (yes, mut no) = part_by(path, Range::truth(may_be_in, may_be_out));
        no.iter_mut().for_each(|no| no.note_absent(left, right));
        (yes, no)
    }

    /// `exists pattern ∈ among such that condition`.
    pub(super) fn choose(
        &mut self,
        pattern: &'a Pattern,
        among: &'a Expression,
        condition: Option<&'a Expression>,
        path: Path<'a>,
    ) -> Ways<'a> {
        let mut found = None;
        let after = self.each_member(pattern, among, path, &mut |walker, chosen| {
            let (yes, no) = walker.meets(condition, chosen);
            found = either(found.take(), yes);
            no.into_iter().collect()
        });
        (found, Some(after))
    }

    /// Goes through the members that suit the pattern. `visit` returns the paths that go on to the next.
    pub(super) fn each_member(
        &mut self,
        pattern: &'a Pattern,
        among: &'a Expression,
        mut path: Path<'a>,
        visit: &mut dyn FnMut(&mut Self, Path<'a>) -> Vec<Path<'a>>,
    ) -> Path<'a> {
        let collection = self.value(among, Need::ALL, &mut path);
        self.expect(&collection, COLLECTION);
        let member = collection.members();
        if !self.may_have_shape(pattern, &member) {
            return path;
        }
        self.repeat(path, &mut |walker, mut chosen| {
            // A member that fails on a known name has still bound the new ones.
            let mut passed_over = chosen.clone();
            walker.bind_new(pattern, &member, &mut passed_over);
            let mut onward =
                if walker.bind(pattern, &member, &mut chosen) { visit(walker, chosen) } else { Vec::new() };
            onward.push(passed_over);
            onward
        })
    }

    /// The path at the head of a loop, after any number of turns.
    pub(super) fn repeat(
        &mut self,
        mut head: Path<'a>,
        turn: &mut dyn FnMut(&mut Self, Path<'a>) -> Vec<Path<'a>>,
    ) -> Path<'a> {
        loop {
            let onward = self.nested(|walker| turn(walker, head.clone())).unwrap_or_default();
            if !onward.iter().fold(false, |has_grown, path| head.absorb(path) | has_grown) {
                return head;
            }
        }
    }

    /// Whether it can have the pattern's constants and lengths.
    pub(super) fn may_have_shape(&self, pattern: &Pattern, value: &Shape) -> bool {
        match pattern {
            _ if let Some((Trend::Fixed, value)) = &value.today => has_shape(pattern, value),
            Pattern::Bind(_) | Pattern::Known(_) => !value.range.is_empty(),
            Pattern::Constant(constant) => value.range.meets(Range::of(constant, self.given.tags)),
            Pattern::Sequence(patterns) => value.unpack(patterns.len(), self.given.tags).is_some_and(|(fields, _)| {
                patterns.iter().zip(&fields).all(|(pattern, field)| self.may_have_shape(pattern, field))
            }),
        }
    }

    fn bind_new(&self, pattern: &Pattern, value: &Shape, path: &mut Path) {
        match pattern {
            Pattern::Bind(local) => path.set(Slot::Local(*local), value.clone()),
            Pattern::Sequence(patterns) => {
                let fields = value.unpack(patterns.len(), self.given.tags).unwrap_or_default().0;
                patterns.iter().zip(&fields).for_each(|(pattern, field)| self.bind_new(pattern, field, path));
            }
            Pattern::Constant(_) | Pattern::Known(_) => {}
        }
    }

    /// Binds the new names, and tells whether the known ones can be equal. The path is that on which they are.
    pub(super) fn bind(&mut self, pattern: &'a Pattern, value: &Shape, path: &mut Path<'a>) -> bool {
        match pattern {
            Pattern::Bind(local) => path.set(Slot::Local(*local), value.clone()),
            Pattern::Constant(_) => {}
            Pattern::Known(known) => {
                let both = self.value(known, Need::ALL, path).range.meet(value.range);
                if both.is_empty() {
                    return false;
                }
                path.narrow(known, both);
            }
            Pattern::Sequence(patterns) => {
                let fields = value.unpack(patterns.len(), self.given.tags).unwrap_or_default().0;
                return patterns.iter().zip(&fields).fold(true, |all, (it, field)| self.bind(it, field, path) & all);
            }
        }
        true
    }
}
