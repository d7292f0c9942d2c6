//! An ordered map that is a plain array while it is small, and shares its nodes between copies once it is large.
//!
//! The search copies and hashes millions of small ones, and a long run keeps hundreds of copies of a few large ones.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::Map;

const FEW: usize = 24;

#[derive(Clone, Debug)]
pub struct Sorted<K: Ord, V>(Form<K, V>);

#[derive(Clone, Debug)]
enum Form<K: Ord, V> {
    Empty,
    Few(Rc<Vec<(K, V)>>),
    Many(Rc<Map<K, V>>),
}

impl<K: Ord, V> Default for Sorted<K, V> {
    fn default() -> Self {
        Self(Form::Empty)
    }
}

impl<K: Ord + Clone, V: Clone> Sorted<K, V> {
    pub fn len(&self) -> usize {
        match &self.0 {
            Form::Empty => 0,
            Form::Few(pairs) => pairs.len(),
            Form::Many(map) => map.size(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        match &self.0 {
            Form::Empty => None,
            Form::Few(pairs) => place(pairs, key).ok().map(|index| &pairs[index].1),
            Form::Many(map) => map.get(key),
        }
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        match &mut self.0 {
            Form::Empty => None,
            Form::Few(pairs) => place(pairs, key).ok().map(|index| &mut Rc::make_mut(pairs)[index].1),
            Form::Many(map) => Rc::make_mut(map).get_mut(key),
        }
    }

    pub fn contains(&self, key: &K) -> bool {
        self.get(key).is_some()
    }

    pub fn insert(&mut self, key: K, value: V) {
        match &mut self.0 {
            Form::Empty => self.0 = Form::Few(Rc::new(vec![(key, value)])),
            Form::Few(pairs) => match place(pairs, &key) {
                Ok(index) => Rc::make_mut(pairs)[index].1 = value,
                Err(index) if pairs.len() < FEW => Rc::make_mut(pairs).insert(index, (key, value)),
                Err(_) => self.0 = Form::Many(Rc::new(pairs.iter().cloned().chain([(key, value)]).collect())),
            },
            Form::Many(map) => Rc::make_mut(map).insert_mut(key, value),
        }
    }

    pub fn remove(&mut self, key: &K) {
        match &mut self.0 {
            Form::Empty => {}
            Form::Few(pairs) => _ = place(pairs, key).map(|index| Rc::make_mut(pairs).remove(index)),
            Form::Many(map) => _ = Rc::make_mut(map).remove_mut(key),
        }
    }

    /// In the order of the keys.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&K, &V)> {
        let (few, many) = match &self.0 {
            Form::Empty => (&[][..], None),
            Form::Few(pairs) => (&pairs[..], None),
            Form::Many(map) => (&[][..], Some(Box::new(map.iter()))),
        };
        few.iter().map(|(key, value)| (key, value)).chain(many.into_iter().flatten())
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &K> {
        self.iter().map(|(key, _)| key)
    }

    /// Whether one is a copy of the other that neither has changed since.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Form::Few(ours), Form::Few(theirs)) => Rc::ptr_eq(ours, theirs),
            (Form::Many(ours), Form::Many(theirs)) => Rc::ptr_eq(ours, theirs),
            _ => false,
        }
    }
}

fn place<K: Ord, V>(pairs: &[(K, V)], key: &K) -> Result<usize, usize> {
    pairs.binary_search_by(|(other, _)| other.cmp(key))
}

impl<K: Ord + Clone, V: Clone> FromIterator<(K, V)> for Sorted<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut sorted = Self::default();
        pairs.into_iter().for_each(|(key, value)| sorted.insert(key, value));
        sorted
    }
}

impl<K: Ord + Clone, V: Clone + PartialEq> PartialEq for Sorted<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.is_copy_of(other) || self.len() == other.len() && self.iter().eq(other.iter())
    }
}

impl<K: Ord + Clone, V: Clone + Eq> Eq for Sorted<K, V> {}

impl<K: Ord + Clone, V: Clone + Ord> Ord for Sorted<K, V> {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.is_copy_of(other) { Ordering::Equal } else { self.iter().cmp(other.iter()) }
    }
}

impl<K: Ord + Clone, V: Clone + Ord> PartialOrd for Sorted<K, V> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<K: Ord + Clone + Hash, V: Clone + Hash> Hash for Sorted<K, V> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.len());
        self.iter().for_each(|pair| pair.hash(state));
    }
}
