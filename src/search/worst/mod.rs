//! The worst case of a cost, over every continuation within the faults allowed. `docs/costs.md` says what is counted.
//!
//! Every figure is read off a run that the simulator has replayed, and is called exact only after a search that finished.

mod literal;
mod longest;
mod telling;

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use literal::Literal;
use longest::Longest;
pub(super) use longest::{Edge, Space};

use super::meter::Meter;
use super::reduced::{Sending, Waves};
use super::rounds::Limit;
use super::rules::Rules;
use super::{Method, Options, Progress, Question};
use crate::check::Assumption;
use crate::model::Round;
use crate::scenario::{Counter, Expectation, Fault, Faults, Playback};
use crate::sim::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Measure {
    /// All that are sent, under any schedule.
    Messages,
    /// Communication steps to the last outcome, when all messages take equally long.
    Steps,
    /// The same under any schedule.
    Chain,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CostQuestion {
    pub measure: Measure,
    pub allowed: Faults,
    pub lifted: Vec<Assumption>,
}

/// What a cost says about the worst case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(into = "&str")]
#[strum(serialize_all = "kebab-case")]
pub enum Extent {
    Exact,
    /// Not every schedule was tried.
    AtLeast,
    /// A run can go round in a circle, so there is no worst case.
    Endless,
    /// A run has gone through far more rounds than its faults explain. That suggests there is none, and proves nothing.
    Runaway,
    /// A run comes to a rule that cannot run.
    Stopped,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Worst {
    /// Of the whole scenario, from its first step.
    pub cost: u32,
    pub extent: Extent,
    /// The request's text, then the lines of a run with that cost.
    pub scenario: String,
    pub summary: String,
    pub states: u64,
}

impl Worst {
    /// As a cell of a table.
    pub fn figure(&self) -> String {
        match self.extent {
            Extent::Exact => self.cost.to_string(),
            Extent::AtLeast => format!("≥ {}", self.cost),
            Extent::Endless => "∞".into(),
            Extent::Runaway => "∞?".into(),
            Extent::Stopped => "error".into(),
        }
    }
}

impl Measure {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn counter(self) -> Counter {
        if self == Self::Messages { Counter::Messages } else { Counter::Steps }
    }

    /// In words, as "12 messages".
    pub fn counted(self, count: u32) -> String {
        super::summary::counted(count.into(), if self == Self::Messages { "message" } else { "communication step" })
    }

    /// What is counted, in a sentence.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Messages => {
                "Each copy for another process counts, to the end of the run, also one that is lost or follows a decision."
            }
            Self::Steps => {
                "A step is one message in the longest chain that ends in a decision, delivery, return or view, when all messages take equally long and a crash is noticed within one step."
            }
            Self::Chain => {
                "A step is one message in the longest chain that ends in a decision, delivery, return or view, under any delays."
            }
        }
    }
}

/// The assumptions that limit who may crash.
const ABOUT_CRASHES: [Assumption; 3] = [Assumption::Majority, Assumption::CoordinatorUp, Assumption::NoCrash];

/// The costliest run that a search has come to.
struct Found {
    steps: Vec<Rc<Step>>,
    /// What the search has added up for it.
    cost: u32,
    extent: Extent,
}

/// Searches on from the end of `playback`, which is `text` played out. The error is a message about bad input.
pub fn worst(
    text: &str,
    playback: &Playback,
    &CostQuestion { measure, allowed, ref lifted }: &CostQuestion,
    Options { budget, engine, method, .. }: Options,
    report: &mut dyn FnMut(&Progress),
) -> Result<Worst, String> {
    let (run, recovers) = (playback.last(), allowed[Fault::Recoveries] > 0);
    if recovers && measure == Measure::Steps {
        return Err("`steps` are counted without recoveries: allow none, or ask for `chain`".into());
    }
    let binds = |it: &Assumption| Assumption::of(&run.scene().setup).contains(it) && run.end().breach(*it).is_none();
    let kept =
        ABOUT_CRASHES.into_iter().filter(binds).map(|assumption| Expectation::Assumption { assumption, kept: true });
    // A goal that is never met makes the rules heal the start, and the unreduced search tell chains apart.
    let goals = kept.chain([Expectation::Cost(measure.counter(), std::cmp::Ordering::Greater, u32::MAX)]).collect();
    let mut rules = Rules::new(run, &Question { goals, allowed, lifted: lifted.clone() }, engine, None)?;
    rules.challenge.goals.pop_if(|_| measure == Measure::Messages);
    rules.limit = Limit::Rising;

    let report = RefCell::new(report);
    let report = |progress: &Progress| report.borrow_mut()(progress);
    let (rules, meter, memory) = (&rules, &Meter::new(&report), budget.memory_bytes / 2);
    meter.phase.set("trying every schedule");
    let requests = run.steps().iter().filter(|step| step.action.is_request()).count() as Round;
    let longest = Longest { rules, measure, meter, budget, runaway: runaway(rules, requests) };
    let found = match measure {
        _ if run.end().world.error.is_some() => Some(Found { steps: Vec::new(), cost: 0, extent: Extent::Stopped }),
        Measure::Steps => longest.through(Waves::new(rules, memory, budget.work / 2, meter)),
        Measure::Messages if !recovers && method != Method::Unreduced => {
            longest.through(Sending::new(rules, memory, meter))
        }
        Measure::Messages | Measure::Chain => longest.through(Some(Literal::new(rules, measure, memory, meter))),
    };
    let found = found.unwrap_or(Found { steps: Vec::new(), cost: 0, extent: Extent::AtLeast });
    telling::tell(text, playback, rules, measure, &found, meter.states.get())
}

/// The round beyond which a run counts as running away. Each fault may cost a few ballots of every process, and each
/// request an instance.
fn runaway(rules: &Rules, requests: Round) -> Round {
    let faults: Round = Fault::VARIANTS.iter().map(|&fault| rules.challenge.allowed[fault]).sum();
    let more =
        Round::from(rules.setup.processes) * (5 + 3 * faults) + requests + rules.start.world().later().ever_queued();
    rules.start.rounds().max().unwrap_or(0).saturating_add(more)
}
