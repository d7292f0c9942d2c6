//! What is to be verified, and the question that this puts to the search for each property and level.

use std::fmt;

use strum::VariantArray;

use crate::check::{Assumption, Property};
use crate::interface::{ABORT, Request, VOTE};
use crate::listing::Below;
use crate::listing::signatures::BuiltIn;
use crate::model::{ProcessId, Round, Value};
use crate::scenario::{Challenge, Command, Expectation, Fault, Faults, Scene, Script};
use crate::scene::text::and;
use crate::search::{Bounds, Question};
use crate::sim::{Action, Setting, Setup};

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

    pub(super) fn total(self) -> u32 {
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
    pub stops_at_a_break: bool,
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
            stops_at_a_break: false,
        };
        plan.levels = Level::grid(2..=3, &plan.usual_faults());
        plan
    }

    /// The lines of a scene that make or queue a request, without those that only make a queued one.
    pub fn requests_in(scene: &Scene) -> Vec<Command> {
        let mut queued = Vec::new();
        let is_new = |command: &&Command| match command {
            Command::Set(Setting::Later(p, request)) => {
                queued.push((*p, request.clone()));
                true
            }
            Command::Act(Action::Request(p, request)) if !request.is_query() => {
                queued.iter().position(|it| (it.0, &it.1) == (*p, request)).map(|it| queued.remove(it)).is_none()
            }
            _ => false,
        };
        scene.commands().filter(is_new).cloned().collect()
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

    pub(super) fn question(&self, property: Property, faults: Faults) -> Question {
        use Assumption::{CleanCrash, CoordinatorUp, Majority, StableLeader, TimelyLinks};
        let liftable = Challenge::liftable(&self.setup);
        let mut question = Question::breaking(property, faults);
        question.lifted = liftable.iter().copied().filter(|&it| !self.keeps(property, it)).collect();
        let by_goal = [CleanCrash, TimelyLinks, Majority, StableLeader, CoordinatorUp].into_iter();
        let by_goal = by_goal.filter(|it| self.keeps(property, *it) && !liftable.contains(it));
        question.goals.extend(by_goal.map(|assumption| Expectation::Assumption { assumption, kept: true }));
        question
    }

    /// The scenarios to search on from. There are none if the requests or the listings name more processes.
    pub(super) fn openings(&self, processes: u8) -> Vec<String> {
        let setup = self.setup.with_processes(processes);
        let is_absent = |command: &Command| asker(command).is_some_and(|p| !setup.everyone().contains(p));
        let text = |requests: Vec<Command>| {
            let mut scene = Scene::new(setup.clone());
            scene.lines.extend(requests.into_iter().map(Into::into));
            Script { scenes: vec![scene] }.text()
        };
        match &self.requests[..] {
            [] => first_requests(&setup).into_iter().map(text).collect(),
            requests if requests.iter().any(is_absent) => Vec::new(),
            requests => vec![text(requests.to_vec())],
        }
    }
}

fn asker(command: &Command) -> Option<ProcessId> {
    match command {
        Command::Act(Action::Request(p, _)) | Command::Set(Setting::Later(p, _)) => Some(*p),
        _ => None,
    }
}

/// Where there is a vote, they come a second time with the last process against.
pub(super) fn first_requests(setup: &Setup) -> Vec<Vec<Command>> {
    let usual = Plan::requests_in(&Scene::opening(setup.clone()));
    let mut other = usual.clone();
    match other.last_mut() {
        Some(Command::Act(Action::Request(_, Request { verb, value }))) if *verb == VOTE => {
            *value = Value::word(ABORT);
            vec![usual, other]
        }
        _ => vec![usual],
    }
}
