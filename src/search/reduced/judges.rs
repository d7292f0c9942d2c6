//! The real judge behind tables, and the goals that depend on it.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::machines::OutputId;
use super::scope::Scope;
use crate::check::{Assumption, Judge, Status};
use crate::model::{ProcessId, ProcessSet, size_of_state};
use crate::scenario::Expectation;
use crate::search::meter::{Meter, STEP};
use crate::sim::Observation;

pub type JudgeId = u32;
/// Stands for the judge of a run that has ended in an error. A state has 20 bits for its judge.
pub const FAILED: JudgeId = (1 << 20) - 1;

pub struct Judges<'a> {
    meter: &'a Meter<'a>,
    scope: Scope,
    goals: Vec<Expectation>,
    judges: IndexSet<Judge, FxBuildHasher>,
    /// A crash has no output.
    steps: FxHashMap<(JudgeId, ProcessId, Option<OutputId>), JudgeId>,
    endings: FxHashMap<(JudgeId, usize), Rc<[ProcessSet]>>,
    bytes: usize,
}

impl<'a> Judges<'a> {
    pub fn new(scope: &Scope, goals: &[Expectation], meter: &'a Meter) -> Self {
        Self {
            meter,
            scope: scope.clone(),
            goals: goals.to_vec(),
            judges: IndexSet::default(),
            steps: FxHashMap::default(),
            endings: FxHashMap::default(),
            bytes: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes + 32 * (self.steps.capacity() + self.endings.capacity())
    }

    pub fn has_overflowed(&self) -> bool {
        self.judges.len() > FAILED as usize
    }

    pub fn intern(&mut self, mut judge: Judge) -> JudgeId {
        judge.forget(&self.scope.focus);
        let size = size_of_state(&judge);
        let (id, is_new) = self.judges.insert_full(judge);
        self.bytes += usize::from(is_new) * (2 * size_of::<Judge>() + 24 * size as usize);
        self.meter.spend(STEP + size);
        id as JudgeId
    }

    pub fn observe(&mut self, id: JudgeId, p: ProcessId, output: Option<OutputId>, seen: &[Observation]) -> JudgeId {
        if let Some(&next) = self.steps.get(&(id, p, output)) {
            return next;
        }
        let mut judge = self.judges[id as usize].clone();
        seen.iter().for_each(|observation| judge.observe(p, observation));
        let next = self.intern(judge);
        self.steps.insert((id, p, output), next);
        next
    }

    pub fn crash(&mut self, id: JudgeId, p: ProcessId) -> JudgeId {
        self.observe(id, p, None, &[Observation::Crashed])
    }

    /// The sets of at most `crashes` of the processes that are `up` whose crash would meet the goals, as far
    /// as the judge can tell. The smallest come first.
    pub fn endings(&mut self, id: JudgeId, up: ProcessSet, crashes: usize) -> Rc<[ProcessSet]> {
        if let Some(known) = self.endings.get(&(id, crashes)) {
            return known.clone();
        }
        let mut candidates = vec![(ProcessSet::EMPTY, id)];
        let mut next = 0;
        while let Some(&(victims, judge)) = candidates.get(next).filter(|(victims, _)| victims.len() < crashes) {
            for p in up.iter().filter(|&p| victims.iter().all(|victim| victim < p)) {
                candidates.push((victims.with(p), self.crash(judge, p)));
            }
            next += 1;
        }
        self.meter.spend(16 * candidates.len() as u64);
        candidates.retain(|&(victims, judge)| self.meets_goals(&self.judges[judge as usize], up.minus(victims)));
        self.bytes += 32 + 2 * candidates.len();
        self.endings.entry((id, crashes)).or_insert(candidates.iter().map(|&(victims, _)| victims).collect()).clone()
    }

    fn meets_goals(&self, judge: &Judge, up: ProcessSet) -> bool {
        self.goals.iter().all(|goal| match *goal {
            Expectation::Decision(..) | Expectation::Log(..) | Expectation::Reads(..) | Expectation::View(..) => {
                goal.actual_outcome(judge) == *goal
            }
            Expectation::Property(property, status) => judge.status(property, self.scope.quiet) == status,
            Expectation::AnyViolated(ref properties) => {
                properties.iter().any(|&property| judge.status(property, self.scope.quiet) == Status::Violated)
            }
            Expectation::Assumption { assumption: Assumption::Majority, kept } => {
                kept == (up.len() >= self.scope.setup.majority())
            }
            Expectation::Assumption { assumption: Assumption::CoordinatorUp, kept } => {
                kept == judge.steadfast().contains(ProcessId::FIRST)
            }
            Expectation::Assumption { assumption: Assumption::NoCrash, kept } => {
                kept == (judge.steadfast() == self.scope.setup.everyone())
            }
            Expectation::Up(p, is_up) => up.contains(p) == is_up,
            Expectation::Inside(p, _) => up.contains(p),
            // These are the scope's or the state's business, or else are left to the replay.
            Expectation::Assumption { .. } | Expectation::Reaches(_) | Expectation::Cost(..) => true,
        })
    }
}
