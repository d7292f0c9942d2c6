//! What real time says about the order of a register's values, once each read is matched with one write.
//!
//! A write and the reads of its value form a *version*. Version A comes before version B if an operation of A had
//! returned when one of B began. The history is atomic unless two versions each come before the other: under real
//! time, any longer circle holds such a pair. With one writer, regularity is the same test with reads that bind nobody.
//!
//! A version that no read can return any more is forgotten, so an order stays small however long the run.

use std::hash::{Hash, Hasher};

use super::{Operation, OperationId, Source};
use crate::model::{List, ProcessId, Value};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Version {
    value: Value,
    /// The first ⊥ has none.
    write: Option<OperationId>,
    /// The first of its operations to return.
    first_return: Option<Operation>,
    /// It comes after this many of the settled versions, of which it may be one.
    after: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Order {
    /// The versions of which an operation has returned, in the order in which that happened.
    settled: Vec<Version>,
    unsettled: Vec<Version>,
    /// By process: how many versions were settled when its open read began.
    reading_since: Vec<Option<usize>>,
    reads_bind: bool,
    sources: Sources,
}

/// They decide nothing, so orders that differ only in them are equal.
#[derive(Clone, Default, Eq)]
struct Sources(List<Source>);

impl PartialEq for Sources {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Sources {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Order {
    pub fn new(processes: usize, reads_bind: bool) -> Self {
        Self {
            settled: vec![Version { value: Value::Nil, write: None, first_return: None, after: 0 }],
            unsettled: Vec::new(),
            reading_since: vec![None; processes],
            reads_bind,
            sources: Sources::default(),
        }
    }

    pub fn sources(&self) -> &List<Source> {
        &self.sources.0
    }

    pub fn forget_witnesses(&mut self) {
        self.settled.iter_mut().for_each(|version| version.first_return = None);
    }

    pub fn begin(&mut self, Operation { id, is_write, value }: &Operation) {
        let now = self.settled.len();
        if *is_write {
            self.unsettled.push(Version { value: value.clone(), write: Some(*id), first_return: None, after: now });
        } else {
            self.reading_since[id.0.index()] = Some(now);
        }
    }

    /// The process has crashed. An unfinished write of its can still take effect at any time.
    pub fn abandon(&mut self, p: ProcessId) {
        self.reading_since[p.index()] = None;
        self.forget_the_overwritten();
    }

    /// The ways to fit in an operation that has returned. If there are none: the operation that showed a newer value.
    pub fn end(mut self, operation: &Operation) -> Result<Vec<Self>, Option<Operation>> {
        let Some(since) = self.reading_since[operation.id.0.index()].take() else {
            if let Some(index) = self.unsettled.iter().position(|version| version.write == Some(operation.id)) {
                self.settle(index, operation);
            }
            self.forget_the_overwritten();
            return Ok(vec![self]);
        };
        let versions = self.settled.iter().chain(&self.unsettled).enumerate();
        let fits = |&(index, version): &(usize, &Version)| {
            version.value == operation.value && self.overwriter(index, since).is_none()
        };
        let fitting: Vec<usize> = versions.filter(fits).map(|(index, _)| index).collect();
        if fitting.is_empty() {
            let latest = self.settled.iter().rposition(|version| version.value == operation.value);
            let newest = || self.settled[..since].iter().max_by_key(|version| version.after);
            let newer = latest.and_then(|index| self.overwriter(index, since)).or_else(newest);
            return Err(newer.and_then(|version| version.first_return.clone()));
        }
        // A match that says nothing new about the order leaves open all that any other would.
        let is_free = |&&index: &&usize| {
            let follows_all = |it: &Version| it.after + usize::from(it.after == index) >= since;
            !self.reads_bind || self.settled.get(index).is_some_and(follows_all)
        };
        let tried = fitting.iter().find(is_free).map_or(&fitting[..], std::slice::from_ref);
        Ok(tried.iter().map(|&index| self.clone().matching(operation, since, index)).collect())
    }

    /// A version that comes after the one at this index, and before a read that began at `since`.
    fn overwriter(&self, index: usize, since: usize) -> Option<&Version> {
        let earlier = self.settled[..since].iter().enumerate();
        earlier.rev().find(|&(other, version)| other != index && version.after > index).map(|(_, version)| version)
    }

    /// `index` counts the settled versions, and then the others.
    fn matching(mut self, read: &Operation, since: usize, mut index: usize) -> Self {
        if self.reads_bind {
            if let Some(unsettled) = index.checked_sub(self.settled.len()) {
                index = self.settled.len();
                self.settle(unsettled, read);
            }
            let version = &mut self.settled[index];
            version.after = version.after.max(since);
            self.sources.0.push_back_mut((read.id, version.write));
        }
        self.forget_the_overwritten();
        self
    }

    fn settle(&mut self, index: usize, operation: &Operation) {
        let version = self.unsettled.remove(index);
        self.settled.push(Version { first_return: Some(operation.clone()), ..version });
    }

    /// Drops what comes before a version that was settled before every open read began.
    fn forget_the_overwritten(&mut self) {
        loop {
            let oldest_read = self.reading_since.iter().flatten().copied().min().unwrap_or(self.settled.len());
            let follows_another = |&index: &usize| self.settled[index].after > usize::from(index == 0);
            let Some(heir) = (0..oldest_read).rfind(follows_another) else { return };
            let cut = self.settled[heir].after;
            // What came before those that go still comes before their heir.
            self.settled[heir].after = self.settled[..cut].iter().map(|version| version.after).fold(cut, usize::max);
            let mut indices = 0..;
            self.settled.retain(|_| indices.next().is_some_and(|index| index >= cut || index == heir));
            let versions = self.settled.iter_mut().chain(&mut self.unsettled);
            for count in versions.map(|version| &mut version.after).chain(self.reading_since.iter_mut().flatten()) {
                let below = cut.min(*count);
                *count -= below - usize::from(heir < below);
            }
        }
    }
}
