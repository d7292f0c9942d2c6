//! Claims about a run, as `expect` and `goal` lines make them.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Fact, limits};
use crate::check::{Assumption, Judge, Moment, Property, Status};
use crate::interface::GroupView;
use crate::model::{ProcessId, Round, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expectation {
    /// `None` for undecided. A word stands for any value that reads like it, such as ⊥ or a set.
    Decision(ProcessId, Option<Value>),
    /// The texts of the whole log.
    Log(ProcessId, Vec<Rc<str>>),
    /// All that its reads have returned. A word stands for any value that reads like it.
    Reads(ProcessId, Vec<Value>),
    /// The latest view that it has installed, if any.
    View(ProcessId, Option<GroupView>),
    Property(Property, Status),
    /// At least one of them is violated. No line says this: it lets one search serve several properties.
    AnyViolated(Vec<Property>),
    Assumption {
        assumption: Assumption,
        kept: bool,
    },
    /// Some live process is in this round, epoch or instance, or a later one.
    Reaches(Round),
    /// Whether the process is up now.
    Up(ProcessId, bool),
    /// The process is up, and this is true of it.
    Inside(ProcessId, Fact),
    /// How the counter compares with the number, unless the two are equal.
    Cost(Counter, Ordering, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Counter {
    Messages,
    /// The longest chain of messages that has ended in a decision, a delivery, a return or a view.
    Steps,
}

impl Counter {
    pub fn at(self, moment: &Moment) -> u32 {
        match self {
            Self::Messages => moment.world.costs.messages,
            Self::Steps => moment.steps_to_decide.unwrap_or(0),
        }
    }
}

impl Expectation {
    /// The same claim, corrected to what is true at this moment. A log is cut off
    /// [`limits::SURPLUS_ENTRIES`] past the claimed one, so that a short claim is cheap in a long run.
    pub fn actual(&self, moment: &Moment) -> Self {
        match *self {
            Self::Decision(..) | Self::Log(..) | Self::Reads(..) | Self::View(..) => self.actual_outcome(&moment.judge),
            Self::Property(property, _) => Self::Property(property, moment.status(property)),
            Self::AnyViolated(ref properties) if properties.iter().any(|&it| moment.status(it) == Status::Violated) => {
                self.clone()
            }
            Self::AnyViolated(ref properties) => Self::Property(properties[0], moment.status(properties[0])),
            Self::Assumption { assumption, .. } => {
                Self::Assumption { assumption, kept: moment.breach(assumption).is_none() }
            }
            Self::Reaches(round) => {
                let furthest = moment.world.up().iter().map(|p| moment.world.host(p).round).max();
                Self::Reaches(round.min(furthest.unwrap_or(0)))
            }
            Self::Inside(p, ref fact) if moment.world.is_up(p) => {
                Self::Inside(p, fact.actual(&moment.world.host(p).node.process))
            }
            Self::Up(p, _) | Self::Inside(p, _) => Self::Up(p, moment.world.is_up(p)),
            Self::Cost(counter, side, bound) => match counter.at(moment) {
                count if count == bound || count.cmp(&bound) == side => self.clone(),
                count => Self::Cost(counter, Ordering::Equal, count),
            },
        }
    }

    /// The same, for a claim about one process's outcome, which needs only a judge. Any other comes back as it is.
    pub fn actual_outcome(&self, judge: &Judge) -> Self {
        match *self {
            Self::Decision(p, ref claimed) => {
                Self::Decision(p, judge.decision(p).map(|value| as_claimed(value, claimed.as_ref())))
            }
            Self::Reads(p, ref claimed) => {
                let reads = judge.reads(p).take(claimed.len() + limits::SURPLUS_ENTRIES).enumerate();
                Self::Reads(p, reads.map(|(index, value)| as_claimed(value, claimed.get(index))).collect())
            }
            Self::View(p, _) => Self::View(p, judge.views(p).next_back().copied()),
            Self::Log(p, ref claimed) => {
                let log = judge.log(p).iter().take(claimed.len() + limits::SURPLUS_ENTRIES);
                Self::Log(p, log.map(|ordered| ordered.entry.text.clone()).collect())
            }
            _ => self.clone(),
        }
    }

    pub fn is_met(&self, moment: &Moment) -> bool {
        match *self {
            Self::Inside(p, ref fact) => moment.world.is_up(p) && fact.is_true_of(&moment.world.host(p).node.process),
            _ => self.actual(moment) == *self,
        }
    }
}

/// The claim, if it is a word that the value reads like.
fn as_claimed(value: &Value, claimed: Option<&Value>) -> Value {
    claimed
        .filter(|claimed| matches!(claimed, Value::Word(word) if **word == value.to_string()))
        .unwrap_or(value)
        .clone()
}
