//! Judges an algorithm's properties from what the applications observed.
//!
//! It holds no step numbers, so two schedules with the same outcome leave equal judges. A search relies
//! on that to recognise a state that it has seen.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::{GroupView, Interface, Observation, Operation, Ordered, Property, Source, Status, Witness};
use crate::model::{List, ProcessId, ProcessSet, Value};

/// All that a judge will still be asked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    pub properties: Vec<Property>,
    /// Whether it is asked what each process has decided, delivered or read, and in which order.
    pub outcomes: bool,
}

impl Focus {
    pub fn has_any(&self, properties: &[Property]) -> bool {
        properties.iter().any(|property| self.properties.contains(property))
    }

    /// Drops the record of a breach that nobody will ask about.
    pub fn keep(&self, property: Property, breach: &mut Option<Witness>) {
        if !self.has_any(&[property]) {
            *breach = None;
        }
    }
}

/// One family's part of a [`Judge`]. `correct` are the processes that are up, and `steadfast` those that never crashed.
pub trait Referee: Derived {
    fn observe(&mut self, p: ProcessId, observation: &Observation);

    /// See [`Judge::forget`].
    fn forget(&mut self, _: &Focus, _correct: ProcessSet) {}

    fn unmet(&self, property: Property, correct: ProcessSet, steadfast: ProcessSet) -> Option<Witness>;

    /// For a family in which naming the witness costs more.
    fn is_met(&self, property: Property, correct: ProcessSet, steadfast: ProcessSet) -> bool {
        self.unmet(property, correct, steadfast).is_none()
    }

    /// `None` for a breach that no crash can end, which needs no names.
    fn bears_out(&self, property: Property, witness: &Witness, correct: ProcessSet) -> Option<bool>;

    /// Whether nothing is owed yet, because a process has still to make its request.
    fn awaits_a_request(&self, _correct: ProcessSet) -> bool {
        false
    }

    fn decision(&self, _: ProcessId) -> Option<&Value> {
        None
    }

    fn has_proposed(&self, _: ProcessId) -> bool {
        false
    }

    fn log(&self, _: ProcessId) -> Option<&List<Ordered>> {
        None
    }

    fn fork(&self, _among: ProcessSet) -> Option<Witness> {
        None
    }

    fn reads(&self, _: ProcessId) -> Option<&List<Value>> {
        None
    }

    fn operation(&self, _: ProcessId) -> Option<&Operation> {
        None
    }

    fn sources(&self) -> Option<&List<Source>> {
        None
    }

    fn views(&self, _: ProcessId) -> Option<&List<GroupView>> {
        None
    }

    /// The work that an observation now costs, beyond the usual little.
    fn effort(&self) -> u64 {
        0
    }
}

/// It shows nothing, since a supertrait's code would all be linked into the page.
impl fmt::Debug for dyn Referee {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Referee")
    }
}

/// What a referee gets by deriving `Clone`, `Eq` and `Hash`.
pub trait Derived: Any {
    fn copy(&self) -> Box<dyn Referee>;
    fn equals(&self, other: &dyn Any) -> bool;
    fn digest(&self) -> u64;
}

impl<R: Referee + Clone + Eq + Hash> Derived for R {
    fn copy(&self) -> Box<dyn Referee> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn digest(&self) -> u64 {
        std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, self)
    }
}

#[derive(Debug)]
pub struct Judge {
    interface: &'static dyn Interface,
    correct: ProcessSet,
    steadfast: ProcessSet,
    referee: Box<dyn Referee>,
    no_log: List<Ordered>,
}

impl Judge {
    pub fn of(interface: &'static dyn Interface, processes: u8) -> Self {
        let (everyone, referee) = (ProcessSet::all(processes), interface.referee(processes.into()));
        Self { interface, correct: everyone, steadfast: everyone, referee, no_log: List::new() }
    }

    pub fn observe(&mut self, p: ProcessId, observation: &Observation) {
        if matches!(observation, Observation::Crashed) {
            self.correct.remove(p);
            self.steadfast.remove(p);
        } else if matches!(observation, Observation::Restarted { .. }) {
            self.correct.insert(p);
        }
        self.referee.observe(p, observation);
    }

    /// Erases what does not bear on the focus, so that more judges are equal. From then on it can answer nothing else,
    /// and it can tell whether a property holds but not always why.
    pub fn forget(&mut self, focus: &Focus) {
        self.referee.forget(focus, self.correct);
    }

    /// The processes that have never crashed.
    pub fn steadfast(&self) -> ProcessSet {
        self.steadfast
    }

    /// `quiet` says that nothing is due and nothing is in flight.
    pub fn status(&self, property: Property, quiet: bool) -> Status {
        if self.referee.is_met(property, self.correct, self.steadfast) {
            Status::Holds
        } else if self.interface.is_liveness(property) && (!quiet || self.referee.awaits_a_request(self.correct)) {
            Status::Pending
        } else {
            Status::Violated
        }
    }

    /// Why the property is violated or pending, unless it holds.
    pub fn witness(&self, property: Property) -> Option<Witness> {
        self.referee.unmet(property, self.correct, self.steadfast)
    }

    /// Whether the property is unmet at this witness's processes.
    pub fn bears_out(&self, property: Property, witness: &Witness) -> bool {
        self.referee.bears_out(property, witness, self.correct).unwrap_or_else(|| self.witness(property).is_some())
    }

    /// A crashed process shows what it had.
    pub fn decision(&self, p: ProcessId) -> Option<&Value> {
        self.referee.decision(p)
    }

    /// A crashed process shows what it had.
    pub fn log(&self, p: ProcessId) -> &List<Ordered> {
        self.referee.log(p).unwrap_or(&self.no_log)
    }

    pub fn has_proposed(&self, p: ProcessId) -> bool {
        self.referee.has_proposed(p)
    }

    /// The first point at which two of these processes' logs differ.
    pub fn fork(&self, among: ProcessSet) -> Option<Witness> {
        self.referee.fork(among)
    }

    /// The values that its reads have returned, restarts included.
    pub fn reads(&self, p: ProcessId) -> impl DoubleEndedIterator<Item = &Value> {
        self.referee.reads(p).into_iter().flatten()
    }

    /// The operation that it has begun, and that has neither returned nor been cut off by a crash.
    pub fn operation(&self, p: ProcessId) -> Option<&Operation> {
        self.referee.operation(p)
    }

    /// While atomicity holds: a write for each read that has returned, such that the operations fit one order.
    pub fn sources(&self) -> Option<&List<Source>> {
        self.referee.sources()
    }

    /// The views that it has installed, restarts included.
    pub fn views(&self, p: ProcessId) -> impl DoubleEndedIterator<Item = &GroupView> {
        self.referee.views(p).into_iter().flatten()
    }

    pub fn effort(&self) -> u64 {
        self.referee.effort()
    }
}

impl Clone for Judge {
    fn clone(&self) -> Self {
        Self { referee: self.referee.copy(), no_log: self.no_log.clone(), ..*self }
    }
}

impl PartialEq for Judge {
    fn eq(&self, other: &Self) -> bool {
        (self.correct, self.steadfast) == (other.correct, other.steadfast) && self.referee.equals(&*other.referee)
    }
}

impl Eq for Judge {}

impl Hash for Judge {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.correct, self.steadfast, self.referee.digest()).hash(state);
    }
}
