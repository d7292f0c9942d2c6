//! What is to be verified, and the question that this puts to the search for each property and level.

use std::fmt;

use strum::VariantArray;

use crate::check::{Assumption, Property};
use crate::listing::Below;
use crate::listing::signatures::BuiltIn;
use crate::model::Round;
use crate::scenario::{Challenge, Command, Expectation, Fault, Faults, Scene, Script};
use crate::scene::text::and;
use crate::search::{Bounds, Question};
use crate::sim::Setup;

/// A number of processes, and the most faults of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    pub processes: u8,
    pub faults: Faults,
}

impl Level {
    /// The steps up to this one: from two processes on, no fault, then each number of crashes, then all of its faults.
    pub fn and_below(self) -> Vec<Self> {
        let crashes = (0..=self.faults[Fault::Crashes].min(self.processes.into())).map(|it| Faults::new(it, 0, 0, 0));
        let mut faults: Vec<Faults> = crashes.chain([self.faults]).collect();
        faults.dedup();
        Self::grid(self.processes.min(2)..=self.processes, &faults)
    }

    pub(super) fn grid(processes: impl Iterator<Item = u8>, faults: &[Faults]) -> Vec<Self> {
        processes.flat_map(|processes| faults.iter().map(move |&faults| Self { processes, faults })).collect()
    }

    pub(super) fn allows(self, faults: Faults) -> bool {
        faults.first_over(self.faults).is_none()
    }

    /// How many faults it allows, of all kinds.
    pub fn total(self) -> u32 {
        Fault::VARIANTS.iter().map(|&fault| self.faults[fault]).sum()
    }

    pub fn bounds(self, rounds: Option<Round>) -> Bounds {
        let [crashes, false_suspicions, restores, recoveries] =
            std::array::from_fn(|it| self.faults[Fault::VARIANTS[it]]);
        Bounds { processes: self.processes, crashes, false_suspicions, restores, recoveries, rounds }
    }
}

impl From<Bounds> for Level {
    fn from(it: Bounds) -> Self {
        Self {
            processes: it.processes,
            faults: Faults::new(it.crashes, it.false_suspicions, it.restores, it.recoveries),
        }
    }
}

/// As "3 processes with 1 crash".
impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} processes with {}", self.processes, in_words(self.faults))
    }
}

pub(super) fn in_words(faults: Faults) -> String {
    let some = Fault::VARIANTS.iter().filter(|&&fault| faults[fault] > 0);
    let some: Vec<String> = some.map(|&fault| fault.counted(faults[fault])).collect();
    if some.is_empty() { "no fault".into() } else { and(&some) }
}

#[derive(Clone, Debug)]
pub struct Plan {
    /// Its own number of processes plays no part.
    pub setup: Setup,
    pub properties: Vec<Property>,
    /// All that may be relied on, whatever the stack's headers say. Safety is tried without those for liveness.
    pub assumptions: Vec<Assumption>,
    /// In any order. Each is cut down to the faults that the assumptions allow.
    pub levels: Vec<Level>,
    /// Requests and `later` lines, in place of the interface's first requests. A level with too few processes for them
    /// is passed over.
    pub requests: Vec<Command>,
    /// See [`Options::rounds`](crate::search::Options::rounds).
    pub rounds: Option<Round>,
    /// The most that one search may take, as in [`Budget::work`](crate::search::Budget::work).
    pub work: u64,
    /// The most that all of them may take together.
    pub total_work: u64,
    pub stops_at_a_break: bool,
    /// See [`Options::is_a_retry`](crate::search::Options::is_a_retry).
    pub is_a_retry: bool,
}

impl Plan {
    /// A stack's own promises and assumptions, among two and three processes.
    pub fn of(setup: &Setup) -> Self {
        let mut plan = Self {
            setup: setup.clone(),
            properties: Property::of(setup).iter().copied().filter(|it| it.is_promised(setup)).collect(),
            assumptions: Assumption::of(setup).to_vec(),
            levels: Vec::new(),
            requests: Vec::new(),
            rounds: None,
            work: 160_000_000,
            total_work: u64::MAX,
            stops_at_a_break: false,
            is_a_retry: false,
        };
        plan.levels = Level::grid(2..=3, &plan.usual_faults());
        plan
    }

    /// The mixes of faults that the assumptions leave open, and that the stack can notice.
    pub fn usual_faults(&self) -> Vec<Faults> {
        let may_err = self.has_a_detector() && !self.assumptions.contains(&Assumption::Accuracy);
        let may_recover = !self.assumptions.contains(&Assumption::NoRestart);
        let mixes = [
            (Faults::new(0, 0, 0, 0), true),
            (Faults::new(1, 0, 0, 0), true),
            (Faults::new(2, 0, 0, 0), true),
            (Faults::new(0, 1, 1, 0), may_err),
            (Faults::new(1, 1, 0, 0), may_err),
            (Faults::new(1, 0, 0, 1), may_recover),
        ];
        mixes.into_iter().filter(|(_, is_open)| *is_open).map(|(faults, _)| faults).collect()
    }

    pub(super) fn has_a_detector(&self) -> bool {
        let detectors = [BuiltIn::PerfectDetector, BuiltIn::EventualDetector].map(Below::BuiltIn);
        self.setup.stack.layers.iter().any(|layer| detectors.iter().any(|it| layer.below.contains(it)))
    }

    pub(super) fn keeps(&self, property: Property, assumption: Assumption) -> bool {
        self.assumptions.contains(&assumption) && (assumption.is_for_safety() || property.is_liveness(&self.setup))
    }

    /// What is left of a level within the assumptions of this property. Some process always stays up.
    pub fn within(&self, property: Property, Level { processes, mut faults }: Level) -> Level {
        let keeps = |assumption| self.keeps(property, assumption);
        if keeps(Assumption::Accuracy) {
            (faults[Fault::FalseSuspicions], faults[Fault::Restores]) = (0, 0);
        }
        if keeps(Assumption::NoRestart) {
            faults[Fault::Recoveries] = 0;
        }
        let survivors = if keeps(Assumption::Majority) { processes / 2 + 1 } else { 1 };
        let most = u32::from(processes.saturating_sub(survivors)) + faults[Fault::Recoveries];
        faults[Fault::Crashes] = if keeps(Assumption::NoCrash) { 0 } else { faults[Fault::Crashes].min(most) };
        Level { processes, faults }
    }

    /// The properties that one search can serve: those of safety, and those of liveness. The first property's come first.
    pub(super) fn kinships(&self) -> Vec<Vec<Property>> {
        let is_liveness = |property: &Property| property.is_liveness(&self.setup);
        let first = self.properties.first().map(is_liveness);
        let (its, others) = self.properties.iter().partition(|it| Some(is_liveness(it)) == first);
        [its, others].into_iter().filter(|kin: &Vec<Property>| !kin.is_empty()).collect()
    }

    /// Can any of these be violated? They must be of one kinship.
    pub fn question(&self, properties: &[Property], faults: Faults) -> Question {
        use Assumption::{CleanCrash, CoordinatorUp, Majority, StableLeader, TimelyLinks};
        let (property, liftable) = (properties[0], Challenge::liftable(&self.setup));
        let lifted = liftable.iter().copied().filter(|&it| !self.keeps(property, it)).collect();
        let mut question =
            Question { goals: vec![Expectation::AnyViolated(properties.into())], allowed: faults, lifted };
        let by_goal = [CleanCrash, TimelyLinks, Majority, StableLeader, CoordinatorUp].into_iter();
        let by_goal = by_goal.filter(|it| self.keeps(property, *it) && !liftable.contains(it));
        question.goals.extend(by_goal.map(|assumption| Expectation::Assumption { assumption, kept: true }));
        question
    }

    /// The scenarios to search on from. There are none if the requests or the listings name more processes.
    pub fn openings(&self, processes: u8) -> Vec<String> {
        let setup = self.setup.with_processes(processes);
        let is_absent = |command: &Command| command.request().is_some_and(|(p, _)| !setup.everyone().contains(p));
        let text = |requests: Vec<Command>| {
            let mut scene = Scene::new(setup.clone());
            scene.lines.extend(requests.into_iter().map(Into::into));
            Script { scenes: vec![scene] }.text()
        };
        match &self.requests[..] {
            _ if processes < setup.stack.fewest_processes() => Vec::new(),
            [] => super::requests::first(&setup).into_iter().map(text).collect(),
            requests if requests.iter().any(is_absent) => Vec::new(),
            requests => vec![text(requests.to_vec())],
        }
    }
}
