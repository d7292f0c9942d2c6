//! Claims about a run, as `expect` and `goal` lines make them.

use std::rc::Rc;

use super::limits;
use crate::check::{Assumption, Moment, Property, Status};
use crate::model::{ProcessId, Round, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expectation {
    /// `None` for undecided. A word stands for any value that reads like it, such as ⊥ or a set.
    Decision(ProcessId, Option<Value>),
    /// The texts of the whole log.
    Log(ProcessId, Vec<Rc<str>>),
    Property(Property, Status),
    Assumption {
        assumption: Assumption,
        kept: bool,
    },
    /// Some live process is in this round, epoch or instance, or a later one.
    Reaches(Round),
}

impl Expectation {
    /// The same claim, corrected to what is true at this moment. A log is cut off
    /// [`limits::SURPLUS_ENTRIES`] past the claimed one, so that a short claim is cheap in a long run.
    pub fn actual(&self, moment: &Moment) -> Self {
        match *self {
            Self::Decision(p, ref claimed) => match (claimed, moment.judge.decision(p)) {
                (Some(Value::Word(word)), Some(value)) if **word == value.to_string() => self.clone(),
                (_, decision) => Self::Decision(p, decision.cloned()),
            },
            Self::Log(p, ref claimed) => {
                let log = moment.judge.log(p).iter().take(claimed.len() + limits::SURPLUS_ENTRIES);
                Self::Log(p, log.map(|ordered| ordered.entry.text.clone()).collect())
            }
            Self::Property(property, _) => Self::Property(property, moment.status(property)),
            Self::Assumption { assumption, .. } => {
                Self::Assumption { assumption, kept: moment.breach(assumption).is_none() }
            }
            Self::Reaches(round) => {
                let furthest = moment.world.up().iter().map(|p| moment.world.host(p).round).max();
                Self::Reaches(round.min(furthest.unwrap_or(0)))
            }
        }
    }

    pub fn is_met(&self, moment: &Moment) -> bool {
        self.actual(moment) == *self
    }
}
