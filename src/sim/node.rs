//! One machine: a process's memory and its disk, apart from any network.

use super::{Disk, Observation};
use crate::protocol::{Effect, Entry, Input, List, Process, ProcessId, Record, Setup, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// Blank while the machine is down.
    pub process: Process,
    pub disk: Disk,
    pub up: bool,
}

/// What a machine did in one step. Its stores have been carried out; its sends are the caller's job.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reaction {
    pub effects: Vec<Effect>,
    /// The rest of the step, if a crash cut it short.
    pub undone: Vec<Effect>,
    pub observations: Vec<Observation>,
}

impl Node {
    pub fn start(me: ProcessId, setup: Setup) -> Self {
        Self { process: Process::start(me, setup), disk: Disk::default(), up: true }
    }

    /// Runs one step. With `cut`, only that many effects happen, and the caller must then [`crash`](Self::crash) it.
    pub fn handle(&mut self, input: &Input, cut: Option<usize>) -> Reaction {
        let request = match input {
            Input::Propose(number) => Some(Observation::Proposed(*number)),
            Input::Broadcast(text) => Some(Observation::Broadcast(Entry { from: self.process.me, text: text.clone() })),
            Input::Read(_) | Input::Receive(..) | Input::Suspect(_) | Input::Restore(_) => None,
        };
        let effects = self.process.handle(input);
        self.carry_out(effects, cut, request)
    }

    pub fn crash(&mut self) -> Observation {
        self.process = Process::start(self.process.me, self.process.setup);
        self.up = false;
        Observation::Crashed
    }

    /// Runs the recovery step, which `cut` can stop short like any other.
    pub fn recover(&mut self, cut: Option<usize>) -> Reaction {
        let records: Vec<Record> = self.disk.records().cloned().collect();
        let (process, effects) = Process::restart(self.process.me, self.process.setup, &records);
        (self.process, self.up) = (process, true);
        self.carry_out(effects, cut, Some(restarted_with(&records)))
    }

    fn carry_out(&mut self, mut effects: Vec<Effect>, cut: Option<usize>, first: Option<Observation>) -> Reaction {
        let outward = effects.iter().enumerate().filter(|(_, effect)| effect.is_outward());
        let stop = cut.and_then(|count| outward.map(|(index, _)| index).nth(count));
        let undone = stop.map_or(Vec::new(), |index| effects.split_off(index));
        let logged = self.process.setup.algorithm.is_logged();
        let observations =
            first.into_iter().chain(effects.iter().filter_map(|effect| Observation::of(effect, logged))).collect();
        for effect in &effects {
            if let Effect::Store(record) = effect {
                self.disk.write(record.clone());
            }
        }
        Reaction { effects, undone, observations }
    }
}

fn restarted_with(records: &[Record]) -> Observation {
    let (mut has_proposed, mut decision, mut log) = (false, None, List::new());
    for record in records {
        if let Record::Proposed { value: Value::Number(_), .. } = record {
            has_proposed = true;
        } else if let Record::Decision { value: Value::Number(number), .. } = record {
            decision = Some(*number);
        } else if let Record::Ordered(ordered) = record {
            log.push_back_mut(ordered.clone());
        }
    }
    Observation::Restarted { has_proposed, decision, log }
}
