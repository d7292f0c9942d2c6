//! Every allowed step on the real simulator, for the costs that no reduction keeps.

use std::rc::Rc;

use super::{Edge, Measure, Space};
use crate::check::Assumption;
use crate::search::meter::{Meter, STEP};
use crate::search::plain::Plain;
use crate::search::rules::{Rules, Trial};
use crate::sim::{Observation, Step};

/// A moment with more to choose from is not gone on from.
const MOST_OPTIONS: usize = 256;

pub(super) struct Literal<'a> {
    rules: &'a Rules,
    measure: Measure,
    meter: &'a Meter<'a>,
    /// Only for its keys.
    plain: Plain<'a>,
}

impl<'a> Literal<'a> {
    pub fn new(rules: &'a Rules, measure: Measure, memory_bytes: usize, meter: &'a Meter) -> Self {
        Self { rules, measure, meter, plain: Plain::new(rules, memory_bytes, meter) }
    }
}

impl Space for Literal<'_> {
    type State = Trial;
    type Move = Rc<Step>;

    fn start(&self) -> Trial {
        self.rules.start.clone()
    }

    fn pack(&mut self, trial: &Trial, words: &mut Vec<u32>) {
        *words = self.plain.key(trial).to_vec();
        self.meter.spend(STEP + 3 * words.len() as u64);
    }

    fn successors(&mut self, before: &Trial) -> Option<Vec<Edge<Self>>> {
        let (rules, counter, options) = (self.rules, self.measure.counter(), self.rules.options(before));
        let kept = || rules.to_keep().chain(rules.keeps(Assumption::CleanCrash).then_some(Assumption::CleanCrash));
        let edge = |action| {
            let mut trial = before.clone();
            let step = rules.take(&mut trial, action)?;
            self.meter.spend(2 * STEP);
            self.meter.spend_on_rules(step.work);
            kept().all(|assumption| trial.moment.breach(assumption).is_none()).then(|| Edge {
                gain: counter.at(&trial.moment) - counter.at(&before.moment),
                round: trial.rounds().max().unwrap_or(0),
                concludes: step.observations.iter().any(Observation::is_an_outcome),
                fails: step.error.is_some(),
                by: Rc::new(step),
                to: trial,
            })
        };
        (options.len() <= MOST_OPTIONS && !self.plain.is_full()).then(|| options.iter().filter_map(edge).collect())
    }

    fn is_whole(&self) -> bool {
        true
    }

    fn replay(&self, path: &[Edge<Self>]) -> Option<Vec<Rc<Step>>> {
        Some(path.iter().map(|edge| edge.by.clone()).collect())
    }
}
