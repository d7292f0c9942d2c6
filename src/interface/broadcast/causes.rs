//! FIFO and causal order: whether each entry was delivered only after those that led to it.
//!
//! Only the first breach of each counts. Until then every log holds the whole past of each of its entries, so it is
//! enough to look at what its sender did since its broadcast before.

use crate::interface::{Focus, Property, Witness};
use crate::model::{Entry, List, Map, ProcessId, Set};

/// What comes directly before a broadcast at its sender.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Past {
    broadcast: Option<Entry>,
    delivered: List<Entry>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Causes {
    /// By process, for its next broadcast.
    next: Vec<Past>,
    pasts: Map<Entry, Past>,
    not_fifo: Option<Witness>,
    not_causal: Option<Witness>,
}

impl Causes {
    pub fn new(processes: usize) -> Self {
        Self { next: vec![Past::default(); processes], ..Self::default() }
    }

    /// An entry that is broadcast again keeps its first place.
    pub fn broadcast(&mut self, entry: &Entry) {
        if let Some(next) = self.next.get_mut(entry.from.index()).filter(|_| !self.pasts.contains_key(entry)) {
            let past = std::mem::replace(next, Past { broadcast: Some(entry.clone()), delivered: List::new() });
            self.pasts.insert_mut(entry.clone(), past);
        }
    }

    /// `holds` says what `p`'s log had before.
    pub fn deliver(&mut self, p: ProcessId, entry: &Entry, holds: &dyn Fn(&Entry) -> bool) {
        let Some(past) = self.pasts.get(entry) else { return };
        let witness =
            |missing: &Entry| Witness::Overtook { process: p, entry: entry.clone(), missing: missing.clone() };
        let earlier = past.broadcast.as_ref().filter(|earlier| !holds(earlier));
        if self.not_fifo.is_none() {
            self.not_fifo = earlier.map(witness);
        }
        if self.not_causal.is_none() {
            self.not_causal = earlier.or_else(|| past.delivered.iter().find(|cause| !holds(cause))).map(witness);
            self.next[p.index()].delivered.push_back_mut(entry.clone());
        }
    }

    pub fn forget(&mut self, focus: &Focus) {
        if !focus.has_any(&[Property::FifoOrder, Property::CausalOrder]) {
            *self = Self::default();
        }
        focus.keep(Property::FifoOrder, &mut self.not_fifo);
        focus.keep(Property::CausalOrder, &mut self.not_causal);
        // The order of the deliveries only decides which one a witness names.
        for next in &mut self.next {
            let mut sorted = Set::new();
            for entry in std::mem::take(&mut next.delivered).iter().filter(|_| focus.has_any(&[Property::CausalOrder]))
            {
                sorted.insert_mut((entry.clone(), false));
            }
            sorted.iter().for_each(|(entry, _)| next.delivered.push_back_mut(entry.clone()));
        }
    }

    pub fn breach(&self, property: Property) -> Option<Witness> {
        match property {
            Property::FifoOrder => self.not_fifo.clone(),
            Property::CausalOrder => self.not_causal.clone(),
            _ => None,
        }
    }
}
