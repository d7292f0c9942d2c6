//! The properties of total-order broadcast, from what was broadcast and what each log gained.
//!
//! Running tallies make an append cost the same in a long log as in a short one. Only naming a missing
//! entry scans a log.

use super::{Property, Witness};
use crate::protocol::{Entry, List, Ordered, ProcessId, ProcessSet, Set};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Log {
    pub entries: List<Ordered>,
    members: Set<Entry>,
    /// By sender: how many of its broadcasts this log holds.
    from_sender: Vec<usize>,
    /// By peer: how many entries both logs hold, and the length of the prefix that they share.
    shared: Vec<usize>,
    prefix: Vec<usize>,
}

impl Log {
    fn new(processes: usize) -> Self {
        let zeros = vec![0; processes];
        Self {
            entries: List::new(),
            members: Set::new(),
            from_sender: zeros.clone(),
            shared: zeros.clone(),
            prefix: zeros,
        }
    }

    fn at(&self, index: usize) -> Option<&Entry> {
        self.entries.get(index).map(|ordered| &ordered.entry)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Logs {
    /// By sender.
    broadcast: Vec<Set<Entry>>,
    /// A crashed process keeps what it had.
    pub current: Vec<Log>,
    /// While uniform total order holds, every log there ever was is a prefix of this one.
    longest: List<Entry>,
    ever_logged: Set<Entry>,
    created: Option<Witness>,
    duplicated: Option<Witness>,
    forked: Option<Witness>,
    shortened: Option<Witness>,
}

impl Logs {
    pub fn new(processes: usize) -> Self {
        Self {
            broadcast: vec![Set::new(); processes],
            current: vec![Log::new(processes); processes],
            longest: List::new(),
            ever_logged: Set::new(),
            created: None,
            duplicated: None,
            forked: None,
            shortened: None,
        }
    }

    pub fn broadcast(&mut self, entry: &Entry) {
        self.broadcast[entry.from.index()].insert_mut(entry.clone());
    }

    pub fn append(&mut self, p: ProcessId, ordered: &Ordered) {
        let (me, entry) = (p.index(), &ordered.entry);
        let index = self.current[me].entries.len();
        let is_new = !self.current[me].members.contains(entry);
        let was_broadcast = self.broadcast[entry.from.index()].contains(entry);
        if !was_broadcast {
            self.created.get_or_insert(Witness::NeverBroadcast(p, entry.clone()));
        }
        if !is_new {
            self.duplicated.get_or_insert(Witness::LoggedTwice(p, entry.clone()));
        }
        self.compare_with_history(p, index, entry);

        for peer in (0..self.current.len()).filter(|&peer| peer != me) {
            let theirs = &self.current[peer];
            let shared = theirs.shared[me] + usize::from(is_new && theirs.members.contains(entry));
            let prefix = theirs.prefix[me] + usize::from(theirs.prefix[me] == index && theirs.at(index) == Some(entry));
            self.set_tallies(me, peer, shared, prefix);
        }
        let log = &mut self.current[me];
        log.from_sender[entry.from.index()] += usize::from(is_new && was_broadcast);
        log.members.insert_mut(entry.clone());
        log.entries.push_back_mut(ordered.clone());
        if !self.ever_logged.contains(entry) {
            self.ever_logged.insert_mut(entry.clone());
        }
    }

    pub fn restart(&mut self, p: ProcessId, log: &List<Ordered>) {
        let before = &self.current[p.index()].entries;
        if before == log {
            return;
        }
        let kept = before.iter().zip(log).take_while(|(old, new)| old.entry == new.entry).count();
        if kept < before.len() {
            self.shortened.get_or_insert(Witness::Shortened { process: p, before: before.len(), after: kept });
        }
        self.erase(p.index());
        for ordered in log {
            self.append(p, ordered);
        }
    }

    pub fn forget_all_but(&mut self, correct: ProcessSet) {
        for crashed in (0..self.current.len()).filter(|&index| !correct.contains(ProcessId::at(index))) {
            self.erase(crashed);
        }
        let (broadcast, current) = (std::mem::take(&mut self.broadcast), std::mem::take(&mut self.current));
        *self = Self { broadcast, current, ..Self::new(0) };
    }

    /// `steadfast` are the processes that have never crashed.
    pub fn is_met(&self, property: Property, correct: ProcessSet, steadfast: ProcessSet) -> bool {
        self.gap(property, correct, steadfast).is_none() && self.breach(property, correct).is_none()
    }

    pub fn unmet(&self, property: Property, correct: ProcessSet, steadfast: ProcessSet) -> Option<Witness> {
        let Some((p, owed)) = self.gap(property, correct, steadfast) else { return self.breach(property, correct) };
        let missing = owed.iter().find(|entry| !self.holds(p, entry))?;
        Some(Witness::Missing(p, missing.clone()))
    }

    pub fn holds(&self, p: ProcessId, entry: &Entry) -> bool {
        self.current[p.index()].members.contains(entry)
    }

    /// The first place at which two of these processes' logs hold different entries.
    pub fn fork(&self, among: ProcessSet) -> Option<Witness> {
        let forks = pairs(among).filter(|(p, q)| p < q).filter_map(|(p, q)| {
            let index = self.current[p.index()].prefix[q.index()];
            Some((index, (p, self.current[p.index()].at(index)?), (q, self.current[q.index()].at(index)?)))
        });
        let (index, first, second) = forks.min_by_key(|fork| fork.0)?;
        Some(Witness::Fork {
            position: index + 1,
            first: (Some(first.0), first.1.clone()),
            second: (second.0, second.1.clone()),
        })
    }

    /// Safety: what has gone wrong.
    fn breach(&self, property: Property, correct: ProcessSet) -> Option<Witness> {
        match property {
            Property::NoCreation => self.created.clone(),
            Property::NoDuplication => self.duplicated.clone(),
            Property::TotalOrder => self.fork(correct),
            Property::UniformTotalOrder => self.forked.clone(),
            Property::Durability => self.shortened.clone(),
            Property::Validity
            | Property::Agreement
            | Property::UniformAgreement
            | Property::Integrity
            | Property::Termination => None,
        }
    }

    /// Liveness: a correct process, and a set of entries that it is owed and does not yet hold in full.
    fn gap(&self, property: Property, correct: ProcessSet, steadfast: ProcessSet) -> Option<(ProcessId, &Set<Entry>)> {
        let log = |p: ProcessId| &self.current[p.index()];
        match property {
            Property::Validity => pairs(correct)
                .filter(|&(_, sender)| steadfast.contains(sender))
                .map(|(p, sender)| (p, log(p).from_sender[sender.index()], &self.broadcast[sender.index()]))
                .find_map(|(p, held, owed)| (held < owed.size()).then_some((p, owed))),
            Property::Agreement => pairs(correct)
                .find(|&(p, q)| p != q && log(p).shared[q.index()] < log(q).members.size())
                .map(|(p, q)| (p, &log(q).members)),
            Property::UniformAgreement => correct
                .iter()
                .find(|&p| log(p).members.size() < self.ever_logged.size())
                .map(|p| (p, &self.ever_logged)),
            Property::NoCreation
            | Property::NoDuplication
            | Property::TotalOrder
            | Property::UniformTotalOrder
            | Property::Durability
            | Property::Integrity
            | Property::Termination => None,
        }
    }

    fn compare_with_history(&mut self, p: ProcessId, index: usize, entry: &Entry) {
        match self.longest.get(index) {
            None => self.longest.push_back_mut(entry.clone()),
            Some(earlier) if earlier != entry && self.forked.is_none() => {
                let owner = self.current.iter().position(|log| log.at(index) == Some(earlier)).map(ProcessId::at);
                self.forked = Some(Witness::Fork {
                    position: index + 1,
                    first: (owner, earlier.clone()),
                    second: (p, entry.clone()),
                });
            }
            Some(_) => {}
        }
    }

    fn erase(&mut self, log: usize) {
        self.current[log] = Log::new(self.current.len());
        for peer in 0..self.current.len() {
            self.set_tallies(log, peer, 0, 0);
        }
    }

    fn set_tallies(&mut self, one: usize, other: usize, shared: usize, prefix: usize) {
        for (log, peer) in [(one, other), (other, one)] {
            (self.current[log].shared[peer], self.current[log].prefix[peer]) = (shared, prefix);
        }
    }
}

fn pairs(set: ProcessSet) -> impl Iterator<Item = (ProcessId, ProcessId)> {
    set.iter().flat_map(move |p| set.iter().map(move |q| (p, q)))
}
