//! The compiled algorithms as an [`Automaton`]: a process's memory and its disk.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::disk::Disk;
use super::reduction::reduced_records;
use super::setup::Safeguards;
use super::value::as_pair;
use super::wiring::Wiring;
use super::{Effect, Input, Process, ProcessId, ProcessSet, Record, Round, STANDALONE, Setup, Value};
use crate::listing::Stack;
use crate::model::{self, Automaton, Message, Outlook, Reaction, Relevance, RunError};

/// Makes the compiled processes of one stack.
#[derive(Clone, Debug)]
pub struct Engine {
    wiring: Rc<Wiring>,
    without: Safeguards,
}

/// `None` unless the stack is the library's, unedited, and one of those that are compiled.
pub fn engine_for(stack: &Stack) -> Option<Engine> {
    let without = stack.recipe.without.iter().map(|name| name.parse().ok()).collect::<Option<_>>()?;
    Some(Engine { wiring: Rc::new(Wiring::of(stack)?), without })
}

impl Engine {
    /// One that has yet to get [`model::Input::Start`].
    pub fn process(&self, me: ProcessId, processes: u8) -> model::Process {
        let setup = Setup { algorithm: self.wiring.algorithm, processes, without: self.without };
        let memory = Process::start(me, setup);
        model::Process::new(Compiled { memory, disk: Disk::default(), wiring: self.wiring.clone() })
    }
}

#[derive(Clone, Debug)]
struct Compiled {
    memory: Process,
    disk: Disk,
    /// It follows from the memory's set-up.
    wiring: Rc<Wiring>,
}

impl PartialEq for Compiled {
    fn eq(&self, other: &Self) -> bool {
        self.memory == other.memory && self.disk == other.disk
    }
}

impl Eq for Compiled {}

impl Hash for Compiled {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.memory, &self.disk).hash(state);
    }
}

impl Compiled {
    /// `None` for one that the algorithm has no use for.
    fn understand(&self, input: &model::Input) -> Option<Input> {
        Some(match *input {
            model::Input::Request(name, ref values) => match (name, &values[..]) {
                ("Propose", [value]) => Input::Propose(value.clone()),
                ("Broadcast", [Value::Entry(entry)]) => Input::Broadcast((**entry).clone()),
                _ => return None,
            },
            model::Input::Read(from) => Input::Read(from),
            model::Input::Receive(from, ref message) => Input::Receive(from, self.wiring.read(message)?),
            model::Input::Suspect(target) => Input::Suspect(target),
            model::Input::Restore(target) => Input::Restore(target),
            model::Input::Start | model::Input::Recover => return None,
        })
    }

    fn recover(&mut self) -> Vec<Effect> {
        let (records, effects): (Vec<Record>, _);
        records = self.disk.records().cloned().collect();
        (self.memory, effects) = Process::restart(self.memory.me, self.memory.setup, &records);
        effects
    }
}

impl Automaton for Compiled {
    /// It does not tell whether a step was idle.
    fn handle(&mut self, input: &model::Input, cut: Option<usize>) -> Result<Reaction, RunError> {
        let recovers = matches!(input, model::Input::Recover);
        let found_proposal = recovers && self.stored("val").is_some();
        let all = match self.understand(input) {
            Some(input) => self.memory.handle(input),
            None if recovers => self.recover(),
            None => Vec::new(),
        };
        let mut effects: Vec<_> = all.iter().map(|effect| self.wiring.effect(effect)).collect();
        let undone = effects.split_off(cut.unwrap_or(usize::MAX).min(all.len()));
        for effect in all.into_iter().take(effects.len()) {
            if let Effect::Store(record) = effect {
                self.disk.write(record);
            }
        }
        Ok(Reaction { effects, undone, found_proposal, ..Reaction::default() })
    }

    fn crash(&mut self) {
        self.memory = Process::start(self.memory.me, self.memory.setup);
    }

    fn wipe(&mut self) {
        self.disk = Disk::default();
    }

    fn has_stored(&self) -> bool {
        !self.disk.is_empty()
    }

    fn stored(&self, variable: &str) -> Option<Value> {
        let mut values = self.disk.sequence.iter().filter_map(|record| match (variable, record) {
            ("val", Record::Proposed { instance: STANDALONE, value })
            | ("decision", Record::Decision { instance: STANDALONE, value }) => Some(value.clone()),
            ("round", Record::Ordered(ordered)) => Some(Value::Number(ordered.round.into())),
            ("delivered", Record::Ordered(ordered)) => Some(as_pair(&ordered.entry)),
            _ => None,
        });
        if variable != "delivered" {
            return values.next_back();
        }
        let first = values.next()?;
        Some(Value::sequence([first].into_iter().chain(values)))
    }

    fn round(&self) -> Option<Round> {
        Some(self.memory.round())
    }

    fn suspected(&self) -> ProcessSet {
        self.memory.suspected
    }

    fn forget(&mut self, outlook: Outlook) {
        self.memory.forget(outlook);
    }

    fn can_fail(&self) -> bool {
        false
    }

    /// Only a recovery reads the disk.
    fn forget_on_disk(&mut self, may_recover: bool) {
        if !may_recover {
            self.wipe();
        } else if !self.disk.sequence.is_empty() {
            self.disk.sequence = reduced_records(&self.disk.sequence, self.memory.setup);
        }
    }

    fn reduced(&self, message: &Message) -> Option<Message> {
        let whole = self.wiring.read(message)?;
        let mut reduced = whole.clone();
        reduced.reduce();
        (reduced != whole).then(|| self.wiring.message(&reduced))
    }

    fn is_anonymous(&self, message: &Message) -> bool {
        self.wiring.read(message).is_some_and(|message| self.memory.is_anonymous(&message))
    }

    fn relevance_of_message(&self, from: ProcessId, message: &Message, outlook: Outlook) -> Relevance {
        self.wiring.read(message).map_or(Relevance::Live, |it| self.memory.relevance_of_message(from, &it, outlook))
    }

    fn relevance_of_suspicion(&self, target: ProcessId, outlook: Outlook) -> Relevance {
        self.memory.relevance_of_suspicion(target, outlook)
    }

    fn is_moot(&self, message: &Message, outlook: Outlook) -> bool {
        self.wiring.read(message).is_some_and(|message| self.memory.is_moot(&message, outlook))
    }

    fn only_answers(&self, _: ProcessId, message: &Message, _: Outlook) -> bool {
        self.wiring.read(message).is_some_and(|message| self.memory.only_answers(&message))
    }
}
