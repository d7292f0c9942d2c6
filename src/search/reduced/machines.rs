//! The real protocol code behind tables: each machine state and each message gets a number, and each step
//! is run once.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::scope::Scope;
use crate::protocol::{
    Effect, Input, Message, Outlook, ProcessId, ProcessSet, Relevance, Round, best_effort_broadcast, reduced_records,
};
use crate::search::meter::{Meter, STEP, size_of_state};
use crate::search::plain::intern;
use crate::sim::{Disk, Node, Observation, Reaction};

pub type MachineId = u32;
pub type OutputId = u32;
/// Nothing outside the machine can tell that the step happened.
pub const SILENT: OutputId = 0;

/// A message with its sender and recipients: the sender's index, then a number of 12 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Letter(pub u16);

impl Letter {
    const PER_SENDER: usize = 1 << 12;

    pub fn from(self) -> ProcessId {
        ProcessId::at(usize::from(self.0) / Self::PER_SENDER)
    }

    fn number(self) -> usize {
        usize::from(self.0) % Self::PER_SENDER
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Receive(Letter),
    Suspect(ProcessId),
    Restore(ProcessId),
    Crash,
    Recover,
    /// No real step: the machine learns that no withdrawal, or no recovery, can come any more.
    LastRestore,
    LastRecovery,
}

impl Event {
    #[inline]
    fn key(self, machine: MachineId) -> u64 {
        let (kind, detail) = match self {
            Self::Receive(letter) => (0, letter.0),
            Self::Suspect(p) => (1, p.index() as u16),
            Self::Restore(p) => (2, p.index() as u16),
            Self::Crash => (3, 0),
            Self::Recover => (4, 0),
            Self::LastRestore => (5, 0),
            Self::LastRecovery => (6, 0),
        };
        u64::from(machine) << 32 | kind << 16 | u64::from(detail)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Machine {
    pub node: Node,
    /// A pending `interrupt`.
    pub cut: Option<u16>,
    pub may_be_restored: bool,
    pub may_recover: bool,
}

/// What the search often asks about a machine.
#[derive(Clone, Copy)]
pub struct Traits {
    pub suspected: ProcessSet,
    /// The peers of which it matters now, or will matter later, whether they are suspected.
    pub watched_now: ProcessSet,
    pub watched_later: ProcessSet,
    /// The least such limit among the latter.
    pub suspicion_limit: u8,
    pub round: Round,
    size: u32,
}

/// What a step shows to the outside.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Output {
    pub sends: Vec<(Letter, ProcessSet)>,
    pub observations: Vec<Observation>,
    /// It changed the disk or the round, and the search has to know.
    has_other_effect: bool,
    pub is_interrupted: bool,
}

pub struct Machines<'a> {
    pub meter: &'a Meter<'a>,
    /// The memory that it may take.
    pub room: usize,
    scope: Scope,
    machines: IndexSet<Machine, FxBuildHasher>,
    traits: Vec<Traits>,
    /// By sender.
    letters: Vec<IndexSet<(ProcessSet, Rc<Message>), FxBuildHasher>>,
    outputs: IndexSet<Output, FxBuildHasher>,
    steps: FxHashMap<u64, (MachineId, OutputId)>,
    relevances: FxHashMap<u64, Relevance>,
    machine_bytes: usize,
    /// A sender has run out of numbers for its letters, so nothing since can be trusted.
    pub has_overflowed: bool,
}

impl<'a> Machines<'a> {
    pub fn new(scope: &Scope, meter: &'a Meter) -> Self {
        Self {
            meter,
            room: 0,
            scope: scope.clone(),
            machines: IndexSet::default(),
            traits: Vec::new(),
            letters: vec![IndexSet::default(); scope.setup.processes.into()],
            outputs: IndexSet::from_iter([Output::default()]),
            steps: FxHashMap::default(),
            relevances: FxHashMap::default(),
            machine_bytes: 0,
            has_overflowed: false,
        }
    }

    pub fn is_full(&self) -> bool {
        self.machine_bytes + 17 * (self.steps.capacity() + self.relevances.capacity()) + 256 * self.outputs.len()
            > self.room
    }

    pub fn steps_known(&self) -> usize {
        self.steps.len()
    }

    #[inline]
    pub fn traits(&self, machine: MachineId) -> Traits {
        self.traits[machine as usize]
    }

    #[inline]
    pub fn output(&self, output: OutputId) -> &Output {
        &self.outputs[output as usize]
    }

    pub fn recipients(&self, letter: Letter) -> ProcessSet {
        self.letters[letter.from().index()][letter.number()].0
    }

    pub fn letter(&mut self, from: ProcessId, recipients: ProcessSet, message: &Message) -> Letter {
        let message = if self.scope.round.is_some() { message.clone() } else { message.reduced() };
        let number = self.letters[from.index()].insert_full((recipients, Rc::new(message))).0;
        self.has_overflowed |= number >= Letter::PER_SENDER;
        Letter((from.index() * Letter::PER_SENDER + number % Letter::PER_SENDER) as u16)
    }

    /// Whether a real message is one that this letter stands for.
    pub fn says(&self, letter: Letter, message: &Message) -> bool {
        let said = &**self.message(letter);
        said == message || (self.scope.round.is_none() && *said == message.reduced())
    }

    pub fn intern(&mut self, mut machine: Machine) -> MachineId {
        let outlook = self.outlook(&machine);
        if let Some(outlook) = outlook {
            machine.node.process.forget(outlook);
        }
        let disk = &mut machine.node.disk;
        if !machine.may_recover {
            *disk = Disk::default();
        } else if !disk.sequence.is_empty() {
            disk.sequence = reduced_records(&disk.sequence, self.scope.setup);
        }
        let (id, is_new) = self.machines.insert_full(machine);
        if is_new {
            let machine = &self.machines[id];
            let traits = traits_of(&machine.node, outlook);
            self.machine_bytes += 2 * size_of::<Machine>() + 16 * traits.size as usize;
            self.traits.push(traits);
        }
        id as MachineId
    }

    #[inline]
    pub fn relevance(&mut self, machine: MachineId, letter: Letter) -> Relevance {
        let key = Event::Receive(letter).key(machine);
        self.relevances.get(&key).copied().unwrap_or_else(|| self.ask_relevance(machine, letter))
    }

    /// Whether its sender, which is this machine, has no more use for the answer to this letter.
    #[inline]
    pub fn is_moot(&mut self, sender: MachineId, letter: Letter) -> bool {
        self.relevance(sender, letter) == Relevance::Dead
    }

    #[inline]
    pub fn step(&mut self, machine: MachineId, event: Event) -> (MachineId, OutputId) {
        self.steps.get(&event.key(machine)).copied().unwrap_or_else(|| self.run(machine, event))
    }

    /// The state after this event, if the event is silent.
    pub fn follows(&mut self, machine: MachineId, event: Event) -> Option<MachineId> {
        let is_idle = match event {
            Event::Receive(letter) => self.relevance(machine, letter) == Relevance::Dead,
            Event::Suspect(peer) => self.traits(machine).suspected.contains(peer),
            _ => false,
        };
        let (next, output) = if is_idle { (machine, SILENT) } else { self.step(machine, event) };
        (output == SILENT).then_some(next)
    }

    fn message(&self, letter: Letter) -> &Rc<Message> {
        &self.letters[letter.from().index()][letter.number()].1
    }

    /// `None` where reduction hints do not apply. An interrupted process crashes on any input, however idle.
    fn outlook(&self, machine: &Machine) -> Option<Outlook> {
        let applies = machine.node.up && machine.cut.is_none() && self.scope.round.is_none();
        applies.then(|| self.scope.outlook(machine.may_be_restored))
    }

    #[cold]
    fn ask_relevance(&mut self, id: MachineId, letter: Letter) -> Relevance {
        let machine = &self.machines[id as usize];
        let relevance = self.outlook(machine).map_or(Relevance::Live, |outlook| {
            let (process, message) = (&machine.node.process, self.message(letter));
            // No machine receives its own letters, so their place in the table is free for `is_moot`.
            if letter.from() != process.me {
                process.relevance_of_message(letter.from(), message, outlook)
            } else if process.is_moot(message, outlook) {
                Relevance::Dead
            } else {
                Relevance::Live
            }
        });
        self.meter.spend(STEP / 8);
        self.relevances.insert(Event::Receive(letter).key(id), relevance);
        relevance
    }

    #[cold]
    fn run(&mut self, id: MachineId, event: Event) -> (MachineId, OutputId) {
        let mut machine = self.machines[id as usize].clone();
        let (node, cut) = (&mut machine.node, machine.cut.map(usize::from));
        let reaction = match event {
            Event::Receive(letter) => {
                Some(node.handle(&Input::Receive(letter.from(), self.message(letter).clone()), cut))
            }
            Event::Suspect(target) => Some(node.handle(&Input::Suspect(target), cut)),
            Event::Restore(target) => Some(node.handle(&Input::Restore(target), cut)),
            Event::Recover => Some(node.recover(cut)),
            Event::Crash => {
                node.crash();
                machine.cut = None;
                None
            }
            Event::LastRestore => {
                machine.may_be_restored = false;
                None
            }
            Event::LastRecovery => {
                machine.may_recover = false;
                None
            }
        };
        let output = reaction.map_or(SILENT, |reaction| self.output_of(reaction, &machine, self.traits(id).round));
        let step = (self.intern(machine), output);
        self.meter.spend(STEP / 2 + 3 * u64::from(self.traits(id).size));
        self.steps.insert(event.key(id), step);
        step
    }

    fn output_of(&mut self, reaction: Reaction, machine: &Machine, round_before: Round) -> OutputId {
        let me = machine.node.process.me;
        let mut output = Output {
            sends: Vec::new(),
            observations: reaction.observations,
            has_other_effect: self.scope.round.is_some() && machine.node.process.round() != round_before,
            is_interrupted: machine.cut.is_some(),
        };
        for effect in &reaction.effects {
            let (recipients, message) = match effect {
                Effect::Send(to, message) => (ProcessSet::EMPTY.with(*to), message),
                Effect::Broadcast(message) => (best_effort_broadcast::fan_out(me, self.scope.setup), message),
                Effect::Store(_) | Effect::Fired(..) | Effect::Announce(_) => {
                    output.has_other_effect |= machine.may_recover && matches!(effect, Effect::Store(_));
                    continue;
                }
            };
            output.sends.push((self.letter(me, recipients, message), recipients));
        }
        intern(&mut self.outputs, &output)
    }
}

fn traits_of(node: &Node, outlook: Option<Outlook>) -> Traits {
    let process = &node.process;
    let mut traits = Traits {
        suspected: process.suspected,
        watched_now: ProcessSet::EMPTY,
        watched_later: ProcessSet::EMPTY,
        suspicion_limit: u8::MAX,
        round: process.round(),
        size: size_of_state(node) as u32,
    };
    for peer in process.setup.everyone().without(process.me).iter() {
        match outlook.map_or(Relevance::Live, |outlook| process.relevance_of_suspicion(peer, outlook)) {
            Relevance::Live => traits.watched_now.insert(peer),
            Relevance::Deferrable { suspicion_limit } => {
                traits.watched_later.insert(peer);
                traits.suspicion_limit = traits.suspicion_limit.min(suspicion_limit);
            }
            Relevance::Dead => {}
        }
    }
    traits
}
