//! The requests and sizes that a handed-in listing is tried with, so that it cannot be fitted to the exercise's own.

use super::{Exercise, asked};
use crate::check::Assumption;
use crate::homework::variant::{Renaming, digest};
use crate::homework::verify::{Level, Plan};
use crate::interface::{ABORT, Argument, COMMIT, Request};
use crate::model::{MAX_PROCESSES, ProcessId, Value};
use crate::scenario::{Command, Fault};
use crate::sim::{Action, Setting, Setup};

impl Exercise {
    /// Those that must be proved: the exercise's own, the same with other values, and with other votes.
    pub(super) fn cases(&self, setup: &Setup) -> Vec<Plan> {
        let own = &self.plan.requests;
        let mut all = vec![own.clone()];
        if self.has_probes && own.iter().filter_map(asked).any(|(_, it)| it.verb.argument == Argument::Value) {
            // They come from the answer's own text, so it cannot name them.
            let secret = Renaming::reversing(own, digest(&setup.stack.top().listing.text));
            all.push(own.iter().map(|command| secret.values_in(command)).collect());
        }
        for against in [None, Some(ProcessId::FIRST), setup.everyone().iter().last()] {
            let votes: Vec<Command> = own.iter().map(|command| with_vote(command, against)).collect();
            all.extend((self.has_probes && !all.contains(&votes)).then_some(votes));
        }
        all.into_iter().map(|requests| Plan { setup: setup.clone(), requests, ..self.plan.clone() }).collect()
    }

    /// Those that are only searched for a moment: one more process with the interface's first requests, and two more
    /// with the exercise's own unless each must make one.
    pub(super) fn probes(&self, setup: &Setup) -> Vec<Plan> {
        let Level { processes: own, faults } = self.level();
        let minority = |processes: u8| u32::from((processes - 1) / 2);
        let probe = |processes: u8| {
            let (setup, mut faults) = (setup.with_processes(processes), faults);
            if self.plan.assumptions.contains(&Assumption::Majority) && faults[Fault::Crashes] >= minority(own).max(1) {
                faults[Fault::Crashes] = faults[Fault::Crashes].max(minority(processes));
            }
            let each_must_ask = setup.interface().request_of_newcomer(ProcessId::FIRST, &[]).is_some();
            let requests = match processes == own + 1 || each_must_ask {
                true => Vec::new(),
                false => self.plan.requests.clone(),
            };
            Plan { setup, requests, levels: vec![Level { processes, faults }], ..self.plan.clone() }
        };
        (own + 1..=(own + 2).min(MAX_PROCESSES)).filter(|_| self.has_probes).map(probe).collect()
    }
}

fn with_vote(command: &Command, against: Option<ProcessId>) -> Command {
    let mut command = command.clone();
    if let Command::Act(Action::Request(p, Request { verb, value }))
    | Command::Set(Setting::Later(p, Request { verb, value })) = &mut command
        && verb.argument == Argument::Vote
    {
        *value = Value::word(if against == Some(*p) { ABORT } else { COMMIT });
    }
    command
}
