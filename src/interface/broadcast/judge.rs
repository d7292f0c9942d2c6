//! The properties of broadcast, from what was broadcast and what each log gained.
//!
//! Running tallies make an append cost the same in a long log as in a short one. Only naming a missing
//! entry scans a log.

use super::causes::Causes;
use crate::interface::{Focus, Observation, Ordered, Property, Referee, Witness};
use crate::model::{Entry, List, ProcessId, ProcessSet, Set};

/// An entry, and whether it is made up. One that is can read just like one that was broadcast.
type Item = (Entry, bool);

fn item(ordered: &Ordered) -> Item {
    (ordered.entry.clone(), ordered.is_made_up)
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Log {
    entries: List<Ordered>,
    members: Set<Item>,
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

    fn at(&self, index: usize) -> Option<Item> {
        self.entries.get(index).map(item)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Logs {
    /// By sender.
    broadcast: Vec<Set<Item>>,
    /// A crashed process keeps what it had.
    current: Vec<Log>,
    /// While uniform total order holds, every log there ever was is a prefix of this one.
    longest: List<Item>,
    ever_logged: Set<Item>,
    causes: Causes,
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
            causes: Causes::new(processes),
            created: None,
            duplicated: None,
            forked: None,
            shortened: None,
        }
    }

    fn append(&mut self, p: ProcessId, ordered: &Ordered) {
        let (me, sender, entry) = (p.index(), ordered.entry.from.index(), &item(ordered));
        let index = self.current[me].entries.len();
        let is_new = !self.current[me].members.contains(entry);
        let was_broadcast = self.broadcast.get(sender).is_some_and(|all| all.contains(entry));
        if !was_broadcast {
            self.created.get_or_insert(Witness::NeverBroadcast(p, ordered.entry.clone()));
        }
        if !is_new {
            self.duplicated.get_or_insert(Witness::LoggedTwice(p, ordered.entry.clone()));
        }
        if is_new && was_broadcast {
            let members = &self.current[me].members;
            self.causes.deliver(p, &ordered.entry, &|cause| members.contains(&(cause.clone(), false)));
        }
        self.compare_with_history(p, index, entry);

        for peer in (0..self.current.len()).filter(|&peer| peer != me) {
            let theirs = &self.current[peer];
            let shared = theirs.shared[me] + usize::from(is_new && theirs.members.contains(entry));
            let prefix =
                theirs.prefix[me] + usize::from(theirs.prefix[me] == index && theirs.at(index).as_ref() == Some(entry));
            self.set_tallies(me, peer, shared, prefix);
        }
        let log = &mut self.current[me];
        if is_new && was_broadcast {
            log.from_sender[sender] += 1;
        }
        log.members.insert_mut(entry.clone());
        log.entries.push_back_mut(ordered.clone());
        if !self.ever_logged.contains(entry) {
            self.ever_logged.insert_mut(entry.clone());
        }
    }

    /// Takes a whole log from a disk, on which it may be a set, and so in another order.
    fn replace(&mut self, p: ProcessId, log: &List<Ordered>) {
        let old = &self.current[p.index()];
        let kept = old.entries.iter().zip(log).take_while(|&(old, new)| item(old) == item(new)).count();
        if kept == old.entries.len() {
            return log.iter().skip(kept).for_each(|ordered| self.append(p, ordered));
        }
        let mut members = Set::new();
        log.iter().map(item).filter(|item| old.members.contains(item)).for_each(|item| members.insert_mut(item));
        if log.len() == old.entries.len() && members.size() == log.len() {
            return;
        }
        self.shortened.get_or_insert(Witness::Shortened { process: p, before: old.entries.len(), after: kept });
        self.erase(p.index());
        log.iter().for_each(|ordered| self.append(p, ordered));
    }

    /// Safety: what has gone wrong.
    fn breach(&self, property: Property, correct: ProcessSet) -> Option<Witness> {
        match property {
            Property::NoCreation => self.created.clone(),
            Property::NoDuplication => self.duplicated.clone(),
            Property::TotalOrder => self.fork(correct),
            Property::UniformTotalOrder => self.forked.clone(),
            Property::Durability => self.shortened.clone(),
            _ => self.causes.breach(property),
        }
    }

    /// Liveness: a correct process, and a set of entries that it is owed and does not yet hold in full.
    fn gap(&self, property: Property, correct: ProcessSet, steadfast: ProcessSet) -> Option<(ProcessId, &Set<Item>)> {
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
            _ => None,
        }
    }

    fn compare_with_history(&mut self, p: ProcessId, index: usize, entry: &Item) {
        match self.longest.get(index) {
            None => self.longest.push_back_mut(entry.clone()),
            Some(earlier) if earlier != entry && self.forked.is_none() => {
                let owner =
                    self.current.iter().position(|log| log.at(index).as_ref() == Some(earlier)).map(ProcessId::at);
                self.forked = Some(Witness::Fork {
                    position: index + 1,
                    first: (owner, earlier.0.clone()),
                    second: (p, entry.0.clone()),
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

impl Referee for Logs {
    fn observe(&mut self, p: ProcessId, observation: &Observation) {
        match observation {
            Observation::Broadcast(entry) => {
                self.broadcast[entry.from.index()].insert_mut((entry.clone(), false));
                self.causes.broadcast(entry);
            }
            Observation::Logged(ordered) => self.append(p, ordered),
            Observation::Relogged(log) | Observation::Restarted { log, .. } => self.replace(p, log),
            _ => {}
        }
    }

    fn forget(&mut self, focus: &Focus, correct: ProcessSet) {
        use Property::{Durability, NoCreation, NoDuplication, TotalOrder, UniformAgreement, UniformTotalOrder};
        if !focus.outcomes && !focus.has_any(&[Durability, UniformTotalOrder]) {
            ProcessSet::all(self.current.len() as u8).minus(correct).iter().for_each(|p| self.erase(p.index()));
            for log in self.current.iter_mut().filter(|_| !focus.has_any(&[TotalOrder])) {
                log.entries = List::new();
                for (entry, is_made_up) in log.members.iter().cloned() {
                    log.entries.push_back_mut(Ordered { round: 0, entry, is_made_up });
                }
                log.prefix.fill(0);
            }
        }
        if !focus.has_any(&[UniformTotalOrder]) {
            (self.longest, self.forked) = (List::new(), None);
        }
        if !focus.has_any(&[UniformAgreement]) {
            self.ever_logged = Set::new();
        }
        focus.keep(NoCreation, &mut self.created);
        focus.keep(NoDuplication, &mut self.duplicated);
        focus.keep(Durability, &mut self.shortened);
        self.causes.forget(focus);
    }

    fn is_met(&self, property: Property, correct: ProcessSet, steadfast: ProcessSet) -> bool {
        self.gap(property, correct, steadfast).is_none() && self.breach(property, correct).is_none()
    }

    fn unmet(&self, property: Property, correct: ProcessSet, steadfast: ProcessSet) -> Option<Witness> {
        let Some((p, owed)) = self.gap(property, correct, steadfast) else { return self.breach(property, correct) };
        let missing = owed.iter().find(|item| !self.current[p.index()].members.contains(item))?;
        Some(Witness::Missing(p, missing.0.clone()))
    }

    fn bears_out(&self, property: Property, witness: &Witness, correct: ProcessSet) -> Option<bool> {
        match (property, witness) {
            (Property::TotalOrder, &Witness::Fork { first: (Some(p), _), second: (q, _), .. }) => {
                Some(self.fork(correct.intersection(ProcessSet::EMPTY.with(p).with(q))).is_some())
            }
            (_, Witness::Missing(p, entry)) => {
                let lacks = |is_made_up| {
                    let item = (entry.clone(), is_made_up);
                    let is_known =
                        self.ever_logged.contains(&item) || self.broadcast.iter().any(|it| it.contains(&item));
                    is_known && !self.current[p.index()].members.contains(&item)
                };
                Some(correct.contains(*p) && (lacks(false) || lacks(true)))
            }
            _ => None,
        }
    }

    fn log(&self, p: ProcessId) -> Option<&List<Ordered>> {
        Some(&self.current[p.index()].entries)
    }

    fn fork(&self, among: ProcessSet) -> Option<Witness> {
        let forks = pairs(among).filter(|(p, q)| p < q).filter_map(|(p, q)| {
            let index = self.current[p.index()].prefix[q.index()];
            Some((index, (p, self.current[p.index()].at(index)?), (q, self.current[q.index()].at(index)?)))
        });
        let (index, first, second) = forks.min_by_key(|fork| fork.0)?;
        Some(Witness::Fork { position: index + 1, first: (Some(first.0), first.1.0), second: (second.0, second.1.0) })
    }
}

fn pairs(set: ProcessSet) -> impl Iterator<Item = (ProcessId, ProcessId)> {
    set.iter().flat_map(move |p| set.iter().map(move |q| (p, q)))
}
