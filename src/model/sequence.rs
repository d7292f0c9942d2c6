//! A tuple, a message or a whole log. A long one is appended to, searched and copied without being gone through.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::{List, Value, ValueSet};

const FEW: usize = 24;

#[derive(Clone, Debug)]
pub struct Sequence(Form);

#[derive(Clone, Debug)]
enum Form {
    Few(Rc<Vec<Value>>),
    /// With its members as a set.
    Many(Rc<(List<Value>, ValueSet)>),
}

impl Sequence {
    pub fn len(&self) -> usize {
        match &self.0 {
            Form::Few(items) => items.len(),
            Form::Many(many) => many.0.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Counted from 0.
    pub fn get(&self, index: usize) -> Option<&Value> {
        match &self.0 {
            Form::Few(items) => items.get(index),
            Form::Many(many) => many.0.get(index),
        }
    }

    pub fn contains(&self, value: &Value) -> bool {
        match &self.0 {
            Form::Few(items) => items.contains(value),
            Form::Many(many) => many.1.contains(value),
        }
    }

    pub fn push(&mut self, value: Value) {
        match &mut self.0 {
            Form::Few(items) if items.len() < FEW => Rc::make_mut(items).push(value),
            Form::Few(items) => {
                let all = || items.iter().chain([&value]).cloned();
                self.0 = Form::Many(Rc::new((all().collect(), all().map(|item| (item, ())).collect())));
            }
            Form::Many(many) => {
                let (items, members) = Rc::make_mut(many);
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
        let mut sequence = Self(Form::Few(Rc::new(items)));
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
            (Form::Few(ours), Form::Few(theirs)) if !Rc::ptr_eq(ours, theirs) => ours.cmp(theirs),
            (Form::Few(_), Form::Few(_)) => Ordering::Equal,
            (Form::Many(ours), Form::Many(theirs)) if Rc::ptr_eq(ours, theirs) => Ordering::Equal,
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
