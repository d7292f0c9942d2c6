//! An ordered map that is a plain array while it is small, and shares its nodes between copies once it is large.
//!
//! The search copies and hashes millions of small ones, and a long run keeps hundreds of copies of a few large ones.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::{Bulk, Map, Part};

const FEW: usize = 24;

#[derive(Clone, Debug)]
pub struct Sorted<K: Ord, V>(Option<Rc<Inside<K, V>>>);

#[derive(Debug)]
struct Inside<K: Ord, V> {
    /// Empty once there are `many`.
    few: Vec<(K, V)>,
    many: Option<Map<K, V>>,
    bulk: Bulk,
}

/// A copy is made only to be changed, so it has room for one more.
impl<K: Ord + Clone, V: Clone> Clone for Inside<K, V> {
    fn clone(&self) -> Self {
        let mut few = Vec::with_capacity(if self.many.is_none() { self.few.len() + 1 } else { 0 });
        few.extend_from_slice(&self.few);
        Self { few, many: self.many.clone(), bulk: self.bulk }
    }
}

impl<K: Ord, V> Default for Sorted<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: Ord + Part, V: Part> Sorted<K, V> {
    fn few(&self) -> &[(K, V)] {
        self.0.as_ref().map_or(&[], |inside| &inside.few)
    }

    fn many(&self) -> Option<&Map<K, V>> {
        self.0.as_ref()?.many.as_ref()
    }

    pub fn len(&self) -> usize {
        self.many().map_or(self.few().len(), Map::size)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Of all its keys and values together.
    pub fn bulk(&self) -> Bulk {
        self.0.as_ref().map_or(Bulk::NONE, |inside| inside.bulk)
    }

    pub fn pair<Q: Ord>(&self, key: &Q) -> Option<(&K, &V)>
    where
        K: Borrow<Q>,
    {
        match self.many() {
            Some(many) => many.get_key_value(key),
            None => place(self.few(), key).ok().map(|index| as_pair(&self.few()[index])),
        }
    }

    pub fn get<Q: Ord>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.pair(key).map(|(_, value)| value)
    }

    /// A change made through this is not counted in [`bulk`](Self::bulk).
    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let inside = Rc::make_mut(self.0.as_mut()?);
        match &mut inside.many {
            Some(many) => many.get_mut(key),
            None => place(&inside.few, key).ok().map(|index| &mut inside.few[index].1),
        }
    }

    pub fn contains(&self, key: &K) -> bool {
        self.get(key).is_some()
    }

    pub fn insert(&mut self, key: K, value: V) {
        let empty = || Rc::new(Inside { few: Vec::new(), many: None, bulk: Bulk::NONE });
        let Inside { few, many, bulk } = Rc::make_mut(self.0.get_or_insert_with(empty));
        if few.len() == FEW {
            *many = Some(std::mem::take(few).into_iter().collect());
        }
        let (of_key, of_value) = (key.bulk(), value.bulk());
        let replaced = match (many, place(few, &key)) {
            (Some(many), _) => {
                let replaced = many.get(&key).map(V::bulk);
                many.insert_mut(key, value);
                replaced
            }
            (None, Ok(index)) => Some(std::mem::replace(&mut few[index].1, value).bulk()),
            (None, Err(index)) => {
                few.insert(index, (key, value));
                None
            }
        };
        *bulk = replaced.map_or(bulk.with(of_key), |old| bulk.without(old)).with(of_value);
    }

    pub fn remove(&mut self, key: &K) {
        let Some(removed) = self.get(key).map(|value| value.bulk().with(key.bulk())) else { return };
        let is_last = self.len() == 1;
        let Some(inside) = self.0.as_mut().filter(|_| !is_last) else { return self.0 = None };
        let Inside { few, many, bulk } = Rc::make_mut(inside);
        *bulk = bulk.without(removed);
        match many {
            Some(many) => _ = many.remove_mut(key),
            None => _ = place(few, key).map(|index| few.remove(index)),
        }
    }

    /// In the order of the keys.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&K, &V)> {
        Pairs { few: self.few().iter(), many: self.many().map(|many| Box::new(many.iter())) }
    }

    /// Those whose keys are at least `from`, and below `to`.
    pub fn between(&self, from: K, to: K) -> impl DoubleEndedIterator<Item = (&K, &V)> {
        let [start, end] = [&from, &to].map(|key| place(self.few(), key).unwrap_or_else(|index| index));
        Pairs { few: self.few()[start..end].iter(), many: self.many().map(|many| Box::new(many.range(from..to))) }
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &K> {
        self.iter().map(|(key, _)| key)
    }

    /// Whether one is a copy of the other that neither has changed since.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }
}

fn place<K: Borrow<Q>, V, Q: Ord>(pairs: &[(K, V)], key: &Q) -> Result<usize, usize> {
    pairs.binary_search_by(|(other, _)| other.borrow().cmp(key))
}

fn as_pair<K, V>((key, value): &(K, V)) -> (&K, &V) {
    (key, value)
}

struct Pairs<'a, K, V, I> {
    few: std::slice::Iter<'a, (K, V)>,
    many: Option<Box<I>>,
}

impl<'a, K, V, I: Iterator<Item = (&'a K, &'a V)>> Iterator for Pairs<'a, K, V, I> {
    type Item = (&'a K, &'a V);

    fn next(&mut self) -> Option<Self::Item> {
        self.few.next().map(as_pair).or_else(|| self.many.as_mut()?.next())
    }
}

impl<'a, K, V, I: DoubleEndedIterator<Item = (&'a K, &'a V)>> DoubleEndedIterator for Pairs<'a, K, V, I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.few.next_back().map(as_pair).or_else(|| self.many.as_mut()?.next_back())
    }
}

impl<K: Ord + Part, V: Part> FromIterator<(K, V)> for Sorted<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut sorted = Self::default();
        pairs.into_iter().for_each(|(key, value)| sorted.insert(key, value));
        sorted
    }
}

impl<K: Ord + Part, V: Part + PartialEq> PartialEq for Sorted<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.is_copy_of(other) || self.len() == other.len() && self.iter().eq(other.iter())
    }
}

impl<K: Ord + Part, V: Part + Eq> Eq for Sorted<K, V> {}

impl<K: Ord + Part, V: Part + Ord> Ord for Sorted<K, V> {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.is_copy_of(other) { Ordering::Equal } else { self.iter().cmp(other.iter()) }
    }
}

impl<K: Ord + Part, V: Part + Ord> PartialOrd for Sorted<K, V> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<K: Ord + Part + Hash, V: Part + Hash> Hash for Sorted<K, V> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.len());
        self.iter().for_each(|pair| pair.hash(state));
    }
}
