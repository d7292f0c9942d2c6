//! What an assignment needs, what it leaves, and whether it can matter.

use super::{Mode, Path, Walker};
use crate::listing::analysis::forms::{Update, offset, update};
use crate::listing::analysis::need::{Level, Need};
use crate::listing::analysis::range::{NIL, NUMBER, Range, SEQUENCE, SET, TABLE};
use crate::listing::analysis::shape::{Shape, Trend};
use crate::listing::program::{Expression, Form, Slot, Target};
use crate::model::Value;

const FREE: (Trend, bool) = (Trend::Free, false);

impl<'a> Walker<'a> {
    pub(super) fn assign(&mut self, target: &'a Target, value: &'a Expression, path: &mut Path<'a>) {
        let update = update(target, value);
        let trend = update.as_ref().map_or(Trend::Free, |update| update.trend);
        match (target, &value.form) {
            (&Target::Slot(slot, ref indices), _) if indices.is_empty() => {
                let need = self.need_of(slot);
                let new = self.value(value, need, path);
                self.judge(slot, need, path.get(slot).range.join(new.range), update, path);
                let counts = |variable: usize| {
                    let is_untouched = (path.counted | !path.assigned) >> variable & 1 == 1;
                    u64::from(is_untouched && offset(value, slot).is_some_and(|by| by > 0)) << variable
                };
                let counted = if let Slot::Variable(variable) = slot { counts(variable) } else { 0 };
                self.write(slot, new, (trend, false), path);
                path.counted |= counted;
            }
            (&Target::Slot(slot, ref indices), _) if indices.len() == 1 && path.get(slot).range.is_only(TABLE) => {
                let (key, cell) = self.cell_to_write(slot, &indices[0], value, path);
                self.judge(slot, self.need_of(slot).of_cells(key).into(), cell.range, update, path);
                self.write(slot, Shape::holding(TABLE, cell), (trend, true), path);
            }
            (Target::Sequence(targets), Form::Sequence(values)) if targets.len() == values.len() => {
                let need = |walker: &Self, target: &Target| match target {
                    Target::Slot(slot, indices) if indices.is_empty() => walker.need_of(*slot),
                    _ => Need::ALL,
                };
                let pairs = targets.iter().zip(values);
                let new: Vec<_> = pairs.map(|(target, value)| self.value(value, need(self, target), path)).collect();
                targets.iter().zip(new).for_each(|(target, new)| self.put(target, new, path));
            }
            _ => {
                let new = self.value(value, Need::ALL, path);
                self.put(target, new, path);
            }
        }
    }

    /// For `table[index] := value`: the index, and what any cell may be afterwards.
    fn cell_to_write(
        &mut self,
        table: Slot,
        index: &'a Expression,
        value: &'a Expression,
        path: &mut Path<'a>,
    ) -> (Range, Shape) {
        self.need(table, Need::KIND);
        let need = self.need_of(table);
        let (of_all, of_some) = (need.of_cells(Range::EMPTY), need.of_cells(Range::ANY));
        let cell = self.value(value, of_all.into(), path).join(&path.get(table).members());
        let any_place_will_do =
            of_all == of_some && (of_all == Level::Nothing || of_all == Level::Kind && cell.range.is_of_one_kind());
        let key = self.value(index, if any_place_will_do { Need::NOTHING } else { Need::ALL }, path).range;
        // `t[r] := t[r] ∪ e` needs no cell of `t` that was not needed already.
        if self.mode == Mode::Learn && need.of_cells(key) != of_all {
            let mut chosen = path.clone();
            chosen.narrow(index, need.keys);
            self.also(value, of_some.into(), &mut chosen);
        }
        (key, cell)
    }

    /// Assigns a value of which all is needed, or all that a plain slot needs.
    fn put(&mut self, target: &'a Target, new: Shape, path: &mut Path<'a>) {
        match target {
            &Target::Slot(slot, ref indices) if indices.is_empty() => {
                self.judge(slot, self.need_of(slot), path.get(slot).range.join(new.range), None, path);
                self.write(slot, new, FREE, path);
            }
            &Target::Slot(slot, ref indices) => {
                self.values(indices, Need::ALL, path);
                let old = self.read(slot, Need::ALL, path);
                self.found.may_fail = true;
                // Where there is no table yet, the assignment makes one.
                let blank = Shape::kinds(if old.range.has(NIL) { NIL } else { 0 });
                let cell = if indices.len() == 1 { old.members().join(&new).join(&blank) } else { Shape::ANY };
                self.write(slot, Shape::holding(TABLE | old.range.bits & SEQUENCE, cell), FREE, path);
            }
            Target::Sequence(targets) => {
                let (fields, is_sure) = new.unpack(targets.len(), self.given.tags).unwrap_or_default();
                self.found.may_fail |= !is_sure;
                targets.iter().zip(fields).for_each(|(target, field)| self.put(target, field, path));
            }
        }
    }

    /// `append` or `remove`.
    pub(super) fn change_list(&mut self, target: &'a Target, item: &'a Expression, trend: Trend, path: &mut Path<'a>) {
        let slot = match target {
            Target::Slot(slot, indices) if indices.is_empty() => *slot,
            _ => {
                self.value(item, Need::ALL, path);
                self.found.may_fail = true;
                return self.put(target, Shape::ANY, path);
            }
        };
        // Which members a list has afterwards depends on their order and number only when one is removed.
        let need = self.need_of(slot);
        let need = if trend == Trend::Grows && need.whole.is_shallow() { need } else { need.of_part() };
        let (list, item) = (self.read(slot, need.join(Need::KIND), path), self.value(item, need.of_part(), path));
        self.expect(&list, SEQUENCE | SET);
        self.judge(slot, need, list.range, None, path);
        let kinds = list.range.bits & (SEQUENCE | SET);
        self.write(slot, Shape::holding(kinds, list.members().join(&item)), (trend, false), path);
    }

    pub(super) fn write(&mut self, slot: Slot, new: Shape, (trend, of_cells): (Trend, bool), path: &mut Path<'a>) {
        if let Slot::Variable(variable) = slot {
            self.found.has_given_up |= self.is_in_function;
            let Some(known) = self.found.trends.get_mut(variable) else { return };
            let is_alike = known.0 == Trend::Fixed || known.1 == of_cells;
            *known = if is_alike { (known.0.join(trend), of_cells) } else { FREE };
        }
        path.set(slot, new);
    }

    /// In a probe, notes if a write to a variable can change what is needed. `both` has the old value and the new one.
    fn judge(&mut self, slot: Slot, need: Need, both: Range, update: Option<Update<'a>>, path: &mut Path<'a>) {
        if self.mode == Mode::Probe && matches!(slot, Slot::Variable(_)) {
            let is_unneeded = need.level() == Level::Nothing || need.is_shallow() && both.is_of_one_kind();
            self.found.matters |= !is_unneeded && !update.is_some_and(|update| self.is_idle(&update, need, path));
        }
    }

    /// Whether an update will never change what is needed, from today on.
    fn is_idle(&mut self, update: &Update<'a>, need: Need, path: &mut Path<'a>) -> bool {
        let (old, by) = (self.value(update.old, need, path), self.value(update.by, need, path));
        if update.trend == Trend::Rises {
            return old.range.join(by.range).is_only(NUMBER) && by.range.high <= old.range.low;
        }
        if old.range.is_only(SET) && need.whole.is_shallow() && !need.keys.meets(by.members().range) {
            return true;
        }
        match (&old.today, &by.today) {
            (Some((trend, Value::Set(old))), Some((Trend::Fixed, Value::Set(by))))
                if trend.join(update.trend) == update.trend =>
            {
                by.keys().all(|member| old.contains(member) == (update.trend == Trend::Grows))
            }
            _ => false,
        }
    }
}
