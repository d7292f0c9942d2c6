//! A tuple, a message or a whole log. A long one is appended to, searched and copied without being gone through.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::{Bulk, List, Part, Value, ValueSet};

const FEW: usize = 24;

#[derive(Clone, Debug)]
pub struct Sequence(Form);

#[derive(Clone, Debug)]
enum Form {
    Few(Rc<(Vec<Value>, Bulk)>),
    /// With its members as a set.
    Many(Rc<(List<Value>, ValueSet, Bulk)>),
}

impl Sequence {
    pub fn len(&self) -> usize {
        match &self.0 {
            Form::Few(few) => few.0.len(),
            Form::Many(many) => many.0.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Counted from 0.
    pub fn get(&self, index: usize) -> Option<&Value> {
        match &self.0 {
            Form::Few(few) => few.0.get(index),
            Form::Many(many) => many.0.get(index),
        }
    }

    pub fn contains(&self, value: &Value) -> bool {
        match &self.0 {
            Form::Few(few) => few.0.contains(value),
            Form::Many(many) => many.1.contains(value),
        }
    }

    /// Its items, each once.
    pub fn members(&self) -> ValueSet {
        match &self.0 {
            Form::Few(few) => few.0.iter().map(|item| (item.clone(), ())).collect(),
            Form::Many(many) => many.1.clone(),
        }
    }

    /// Of all its items together.
    pub fn bulk(&self) -> Bulk {
        match &self.0 {
            Form::Few(few) => few.1,
            Form::Many(many) => many.2,
        }
    }

    /// Whether one is a copy of the other that neither has changed since.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Form::Few(ours), Form::Few(theirs)) => Rc::ptr_eq(ours, theirs),
            (Form::Many(ours), Form::Many(theirs)) => Rc::ptr_eq(ours, theirs),
            _ => false,
        }
    }

    pub fn push(&mut self, value: Value) {
        if let Form::Few(few) = &self.0
            && few.0.len() == FEW
        {
            self.0 = Form::Many(Rc::new((few.0.iter().cloned().collect(), self.members(), few.1)));
        }
        match &mut self.0 {
            Form::Few(few) => {
                let (items, bulk) = Rc::make_mut(few);
                *bulk = bulk.with(value.bulk());
                items.push(value);
            }
            Form::Many(many) => {
                let (items, members, bulk) = Rc::make_mut(many);
                *bulk = bulk.with(value.bulk());
                members.insert(value.clone(), ());
                items.push_back_mut(value);
            }
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Value> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.get(index).expect("the index is below the length"))
    }
}

impl FromIterator<Value> for Sequence {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl From<Vec<Value>> for Sequence {
    fn from(mut items: Vec<Value>) -> Self {
        let rest = if items.len() > FEW { items.split_off(FEW) } else { Vec::new() };
        let bulk = items.iter().fold(Bulk::NONE, |bulk, item| bulk.with(item.bulk()));
        let mut sequence = Self(Form::Few(Rc::new((items, bulk))));
        rest.into_iter().for_each(|item| sequence.push(item));
        sequence
    }
}

impl PartialEq for Sequence {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.cmp(other).is_eq()
    }
}

impl Eq for Sequence {}

impl Ord for Sequence {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            _ if self.is_copy_of(other) => Ordering::Equal,
            (Form::Few(ours), Form::Few(theirs)) => ours.0.cmp(&theirs.0),
            _ => self.iter().cmp(other.iter()),
        }
    }
}

impl PartialOrd for Sequence {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Sequence {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.len());
        self.iter().for_each(|item| item.hash(state));
    }
}
