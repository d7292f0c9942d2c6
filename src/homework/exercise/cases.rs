//! The requests and sizes that a handed-in listing is tried with, so that it cannot be fitted to the exercise's own.

use super::Exercise;
use crate::check::Assumption;
use crate::homework::variant::{Renaming, digest};
use crate::homework::verify::requests::{self, Variation};
use crate::homework::verify::{Level, Plan};
use crate::interface::Argument;
use crate::model::MAX_PROCESSES;
use crate::scenario::{Command, Fault};
use crate::sim::Setup;

/// The work of one search in a probe. With two more processes it has a third of that.
const PROBE: u64 = 6_000_000;

/// What is special about its requests, if they are not the exercise's own, and what is to be searched.
pub(super) type Case = (Option<&'static str>, Plan);

impl Exercise {
    /// Those that must be proved: the exercise's own requests, and the same with other votes.
    pub(super) fn cases(&self, setup: &Setup) -> Vec<Case> {
        let own = Plan { setup: setup.clone(), ..self.plan.clone() };
        let votes = requests::other_votes(setup, &own.requests).into_iter().filter(|_| self.has_probes);
        [(None, own.clone())].into_iter().chain(votes.map(|it| varied(&own, it))).collect()
    }

    /// Those that are only searched for a moment: other requests, and then more processes.
    pub(super) fn probes(&self, setup: &Setup) -> Vec<Case> {
        let own = Plan { setup: setup.clone(), work: PROBE, ..self.plan.clone() };
        let mut others = requests::awkward(setup, &own.requests);
        if own.requests.iter().filter_map(Command::request).any(|(_, it)| it.verb.argument == Argument::Value) {
            // They come from the answer's own text, so it cannot name them.
            let secret = Renaming::reversing(&own.requests, digest(&setup.stack.top().listing.text));
            others.insert(0, ("other values", own.requests.iter().map(|it| secret.values_in(it)).collect()));
        }
        let larger = self.larger(setup).into_iter().map(|plan| (None, plan));
        others.into_iter().map(|it| varied(&own, it)).chain(larger).filter(|_| self.has_probes).collect()
    }

    /// One more process with the interface's first requests, and two more with the exercise's own unless each must make one.
    fn larger(&self, setup: &Setup) -> Vec<Plan> {
        let Level { processes: own, faults } = self.level();
        let minority = |processes: u8| u32::from((processes - 1) / 2);
        let probe = |processes: u8| {
            let (setup, mut faults) = (setup.with_processes(processes), faults);
            if self.plan.assumptions.contains(&Assumption::Majority) && faults[Fault::Crashes] >= minority(own).max(1) {
                faults[Fault::Crashes] = faults[Fault::Crashes].max(minority(processes));
            }
            let requests = match processes == own + 1 || requests::each_must_ask(&setup) {
                true => Vec::new(),
                false => self.plan.requests.clone(),
            };
            let work = if processes == own + 1 { PROBE } else { PROBE / 3 };
            Plan { setup, requests, work, levels: vec![Level { processes, faults }], ..self.plan.clone() }
        };
        (own + 1..=(own + 2).min(MAX_PROCESSES)).map(probe).collect()
    }
}

fn varied(plan: &Plan, (what, requests): Variation) -> Case {
    (Some(what), Plan { requests, ..plan.clone() })
}
