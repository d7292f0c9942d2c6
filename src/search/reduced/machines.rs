//! The real processes behind tables: each machine state and each message gets a number, and each step
//! is run once.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::scope::Scope;
use crate::listing::analysis::Analysis;
use crate::model::{Effect, Input, Message, Outlook, Process, ProcessId, ProcessSet, Relevance, Round, size_of_state};
use crate::scenario::Fault;
use crate::search::meter::{Meter, STEP};
use crate::search::rounds::{Limit, furthest};
use crate::sim::{Node, Observation, Reaction, World};

pub type MachineId = u32;
pub type OutputId = u32;
/// Nothing outside the machine can tell that the step happened.
pub const SILENT: OutputId = 0;
const FAILURE: OutputId = 1;
/// What a machine takes besides its fields.
const MACHINE_BYTES: usize = 768;
/// What an entry of a [`Row`] takes, with the room that a table keeps free.
const STEP_BYTES: usize = 24;
const RELEVANCE_BYTES: usize = 10;
/// A state with more sends than this from one step is too large to expand anyway.
const MOST_SENDS: usize = 1024;

/// A message with its sender and recipients: the sender's index, then a number of 12 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Letter(pub u16);

impl Letter {
    const PER_SENDER: usize = 1 << 12;
    /// The sender of a [rumour](Scope::rumours). It is no process, so it is never down or suspected.
    pub const ANYONE: ProcessId = ProcessId::at(15);

    pub fn is_rumour(self) -> bool {
        self.from() == Self::ANYONE
    }

    /// Whom its recipient is told that it comes from.
    fn sender_for(self, recipient: ProcessId) -> ProcessId {
        if self.is_rumour() { ProcessId::at(usize::from(recipient == ProcessId::FIRST)) } else { self.from() }
    }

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
    /// The next one in its queue.
    Request,
    Crash,
    Recover,
    /// No real step: the machine learns that no withdrawal, or no recovery, can come any more.
    LastRestore,
    LastRecovery,
}

impl Event {
    #[inline]
    fn key(self) -> u32 {
        let (kind, detail) = match self {
            Self::Receive(letter) => (0, letter.0),
            Self::Suspect(p) => (1, p.index() as u16),
            Self::Restore(p) => (2, p.index() as u16),
            Self::Crash => (3, 0),
            Self::Recover => (4, 0),
            Self::LastRestore => (5, 0),
            Self::LastRecovery => (6, 0),
            Self::Request => (7, 0),
        };
        kind << 16 | u32::from(detail)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Machine {
    pub node: Node,
    /// A pending `interrupt`.
    pub cut: Option<u16>,
    /// How many requests are still queued.
    pub requests: usize,
    pub may_be_restored: bool,
    pub may_recover: bool,
}

impl Machine {
    pub fn at_the_start(p: ProcessId, world: &World, scope: &Scope, analysis: &Analysis) -> Self {
        Self {
            node: Node { process: analysis.wrap(&world.host(p).node.process), ..world.host(p).node.clone() },
            cut: world.settings().interrupts[p.index()],
            requests: scope.later[p.index()].len(),
            may_be_restored: scope.allowed[Fault::Restores] > 0,
            may_recover: scope.allowed[Fault::Recoveries] > 0,
        }
    }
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
    /// As the scope's limit counts it, or 0 without one.
    pub furthest: Round,
    /// Whether a queued request can be made now.
    pub is_ready: bool,
    /// Whether all the scope's facts about it are true.
    pub fits: bool,
    size: u32,
}

/// What a step shows to the outside.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Output {
    pub sends: Vec<(Letter, ProcessSet)>,
    pub observations: Vec<Observation>,
    /// It changed the disk, the round or whether the machine fits, and the search has to know.
    has_other_effect: bool,
    pub is_interrupted: bool,
    /// It met a rule that cannot run, which ends the run.
    pub fails: bool,
}

/// What has been worked out about one machine. A walk asks for much of it at once, so it is kept together.
#[derive(Default)]
struct Row {
    steps: FxHashMap<u32, (MachineId, OutputId)>,
    relevances: FxHashMap<Letter, Relevance>,
}

pub struct Machines<'a> {
    pub meter: &'a Meter<'a>,
    /// The memory that it may take.
    pub room: usize,
    scope: Scope,
    /// Any process of the stack, to reduce messages with.
    reducer: Process,
    machines: IndexSet<Machine, FxBuildHasher>,
    traits: Vec<Traits>,
    /// By sender.
    letters: Vec<IndexSet<(ProcessSet, Rc<Message>), FxBuildHasher>>,
    outputs: IndexSet<Output, FxBuildHasher>,
    /// By machine.
    rows: Vec<Row>,
    steps_known: usize,
    /// The work of running them.
    pub running: u64,
    /// Whether a machine only answers a letter.
    answerers: FxHashMap<(MachineId, Letter), bool>,
    /// Whether any letter has been moot so far.
    pub has_met_moot: bool,
    bytes: usize,
    /// A sender has run out of numbers for its letters or sent too many at once, so nothing since can be trusted.
    pub has_overflowed: bool,
    /// A process might react to a second copy of a rumour, so one copy is not enough and nothing since can be trusted.
    pub is_misled: bool,
}

impl<'a> Machines<'a> {
    pub fn new(scope: &Scope, reducer: Process, meter: &'a Meter) -> Self {
        Self {
            meter,
            room: 0,
            scope: scope.clone(),
            reducer,
            machines: IndexSet::default(),
            traits: Vec::new(),
            letters: vec![IndexSet::default(); Letter::ANYONE.index() + 1],
            outputs: IndexSet::from_iter([Output::default(), Output { fails: true, ..Output::default() }]),
            rows: Vec::new(),
            steps_known: 0,
            running: 0,
            answerers: FxHashMap::default(),
            has_met_moot: false,
            bytes: 0,
            has_overflowed: false,
            is_misled: false,
        }
    }

    pub fn is_full(&self) -> bool {
        self.bytes + 17 * self.answerers.capacity() + 256 * self.outputs.len() > self.room
    }

    pub fn has_met_a_rumour(&self) -> bool {
        !self.letters[Letter::ANYONE.index()].is_empty()
    }

    pub fn steps_known(&self) -> usize {
        self.steps_known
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

    pub fn letter(&mut self, from: ProcessId, recipients: ProcessSet, message: &Rc<Message>) -> Letter {
        let message = self.reduced(message).map_or_else(|| message.clone(), Rc::new);
        let (number, is_new) = self.letters[from.index()].insert_full((recipients, message));
        if is_new {
            self.bytes += 24 * size_of_state(&self.letters[from.index()][number]) as usize;
        }
        self.has_overflowed |= number >= Letter::PER_SENDER;
        Letter((from.index() * Letter::PER_SENDER + number % Letter::PER_SENDER) as u16)
    }

    /// The rumour that this letter counts as, if any. `sender` has just sent it. One that would not ignore a
    /// copy itself is a sign that copies count.
    pub fn as_rumour(&mut self, letter: Letter, sender: MachineId) -> Option<Letter> {
        let (message, machine) = (self.message(letter).clone(), &self.machines[sender as usize]);
        if !self.scope.rumours || !self.reducer.is_anonymous(&message) {
            return None;
        }
        let is_dead = |outlook| {
            let peer = Letter(u16::MAX).sender_for(machine.node.me);
            machine.node.process.relevance_of_message(peer, &message, outlook) == Relevance::Dead
        };
        self.outlook(machine)
            .is_some_and(is_dead)
            .then(|| self.letter(Letter::ANYONE, self.scope.setup.everyone(), &message))
    }

    /// Whether a real message is one that this letter stands for.
    pub fn says(&self, letter: Letter, message: &Message) -> bool {
        let said = &**self.message(letter);
        said == message || self.reduced(message).is_some_and(|reduced| reduced == *said)
    }

    fn reduced(&self, message: &Message) -> Option<Message> {
        self.scope.round.is_none().then(|| self.reducer.reduced(message))?
    }

    pub fn intern(&mut self, mut machine: Machine) -> MachineId {
        let outlook = self.outlook(&machine);
        if let Some(outlook) = outlook {
            machine.node.process.forget(outlook);
        }
        if machine.node.up || machine.may_recover {
            machine.node.process.forget_on_disk(machine.may_recover);
        } else {
            machine.node.process.wipe();
        }
        let (id, is_new) = self.machines.insert_full(machine);
        if is_new {
            let machine = &self.machines[id];
            let traits = traits_of(machine, &self.scope, outlook);
            self.bytes += MACHINE_BYTES + 16 * traits.size as usize;
            self.traits.push(traits);
            self.rows.push(Row::default());
        }
        id as MachineId
    }

    #[inline]
    pub fn relevance(&mut self, machine: MachineId, letter: Letter) -> Relevance {
        self.rows[machine as usize]
            .relevances
            .get(&letter)
            .copied()
            .unwrap_or_else(|| self.ask_relevance(machine, letter))
    }

    /// Whether its sender, which is this machine, has no more use for the answer to this letter.
    #[inline]
    pub fn is_moot(&mut self, sender: MachineId, letter: Letter) -> bool {
        self.relevance(sender, letter) == Relevance::Dead
    }

    /// Whether this machine will never do more with the letter than answer it.
    pub fn only_answers(&mut self, id: MachineId, letter: Letter) -> bool {
        let key = (id, letter);
        if let Some(&known) = self.answerers.get(&key) {
            return known;
        }
        let machine = &self.machines[id as usize];
        let is_so = |outlook| machine.node.process.only_answers(letter.from(), self.message(letter), outlook);
        let is_so = self.outlook(machine).is_some_and(is_so);
        self.meter.spend(STEP / 8);
        *self.answerers.entry(key).or_insert(is_so)
    }

    #[inline]
    pub fn step(&mut self, machine: MachineId, event: Event) -> (MachineId, OutputId) {
        self.rows[machine as usize].steps.get(&event.key()).copied().unwrap_or_else(|| self.learn(machine, event))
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
        applies.then(|| self.scope.outlook(machine.requests > 0, machine.may_be_restored, machine.may_recover))
    }

    #[cold]
    fn ask_relevance(&mut self, id: MachineId, letter: Letter) -> Relevance {
        let machine = &self.machines[id as usize];
        let relevance = self.outlook(machine).map_or(Relevance::Live, |outlook| {
            let (process, message) = (&machine.node.process, self.message(letter));
            // No machine receives its own letters, so their place in the table is free for `is_moot`.
            if letter.from() != machine.node.me {
                process.relevance_of_message(letter.sender_for(machine.node.me), message, outlook)
            } else if process.is_moot(message, outlook) {
                Relevance::Dead
            } else {
                Relevance::Live
            }
        });
        self.has_met_moot |= letter.from() == machine.node.me && relevance == Relevance::Dead;
        self.meter.spend(STEP / 8);
        self.rows[id as usize].relevances.insert(letter, relevance);
        self.bytes += RELEVANCE_BYTES;
        relevance
    }

    #[cold]
    fn learn(&mut self, id: MachineId, event: Event) -> (MachineId, OutputId) {
        let began = self.meter.work();
        let step = self.run(id, event);
        self.rows[id as usize].steps.insert(event.key(), step);
        self.steps_known += 1;
        self.bytes += STEP_BYTES;
        self.running += self.meter.work() - began;
        step
    }

    fn run(&mut self, id: MachineId, event: Event) -> (MachineId, OutputId) {
        let mut machine = self.machines[id as usize].clone();
        let (node, cut) = (&mut machine.node, machine.cut.map(usize::from));
        let input = match event {
            Event::Receive(letter) => Some(Input::Receive(letter.sender_for(node.me), self.message(letter).clone())),
            Event::Suspect(target) => Some(Input::Suspect(target)),
            Event::Restore(target) => Some(Input::Restore(target)),
            Event::Request => {
                machine.requests -= 1;
                Some(self.scope.later[node.me.index()][machine.requests].input(node.me))
            }
            Event::Recover => Some(Input::Recover),
            Event::Crash => {
                node.crash();
                (machine.cut, machine.requests) = (None, 0);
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
        let mut output = match input.map(|input| node.handle(&self.scope.setup, &input, cut)) {
            None => Output::default(),
            Some(Ok(reaction)) => self.output_of(reaction, &machine, self.traits(id)),
            Some(Err(error)) => {
                self.meter.spend_on_rules(error.work + 1);
                return (id, FAILURE);
            }
        };
        let end = self.intern(machine);
        self.spread_rumours(&mut output, event, end);
        let observations = output.observations.len();
        let (output, is_new) = self.outputs.insert_full(output);
        self.bytes += usize::from(is_new) * observations * size_of::<Observation>();
        self.meter.spend(STEP / 2 + 3 * u64::from(self.traits(id).size));
        (end, output as OutputId)
    }

    /// Makes rumours of the broadcasts that count as such. To relay the one that has just come adds nothing.
    fn spread_rumours(&mut self, output: &mut Output, event: Event, end: MachineId) {
        let everyone = self.scope.setup.everyone();
        for send in output.sends.iter_mut().filter(|(_, to)| to.len() + 1 == everyone.len()) {
            *send = self.as_rumour(send.0, end).map_or(*send, |rumour| (rumour, everyone));
        }
        if let Event::Receive(heard) = event
            && heard.is_rumour()
        {
            self.is_misled |= self.relevance(end, heard) != Relevance::Dead;
            output.sends.retain(|&(letter, _)| letter != heard);
        }
    }

    fn output_of(&mut self, reaction: Reaction, machine: &Machine, before: Traits) -> Output {
        let me = machine.node.me;
        self.meter.spend_on_rules(reaction.work);
        let mut output = Output {
            sends: Vec::new(),
            observations: reaction.observations,
            has_other_effect: self.scope.round.is_some() && machine.node.process.round().unwrap_or(0) != before.round
                || fits(&machine.node, &self.scope) != before.fits,
            is_interrupted: machine.cut.is_some(),
            fails: false,
        };
        for observation in &mut output.observations {
            // No goal asks in which round an entry was logged, and a machine may have forgotten.
            if let Observation::Logged(ordered) = observation {
                ordered.round = 0;
            }
        }
        for effect in &reaction.effects {
            let (recipients, message) = match effect {
                Effect::Send(to, message) => (ProcessSet::EMPTY.with(*to), message),
                Effect::Broadcast(message) => (self.scope.setup.everyone().without(me), message),
                Effect::Store(_) | Effect::Indicate(_) | Effect::Answer(_) => {
                    output.has_other_effect |= machine.may_recover && matches!(effect, Effect::Store(_));
                    continue;
                }
            };
            output.sends.push((self.letter(me, recipients, message), recipients));
        }
        if output.sends.len() > MOST_SENDS {
            self.has_overflowed = true;
            output.sends.clear();
        }
        output
    }
}

fn fits(node: &Node, scope: &Scope) -> bool {
    scope.facts.iter().all(|(p, fact)| *p != node.me || fact.is_true_of(&node.process))
}

fn traits_of(Machine { node, requests, .. }: &Machine, scope: &Scope, outlook: Option<Outlook>) -> Traits {
    let (process, everyone) = (&node.process, scope.setup.everyone());
    let mut traits = Traits {
        suspected: process.suspected(),
        watched_now: ProcessSet::EMPTY,
        watched_later: ProcessSet::EMPTY,
        suspicion_limit: u8::MAX,
        round: process.round().unwrap_or(0),
        furthest: if scope.limit == Limit::None || !node.up { 0 } else { furthest(process) },
        is_ready: *requests > 0 && !node.is_busy,
        fits: fits(node, scope),
        size: process.size() as u32 + 1,
    };
    for peer in everyone.without(node.me).iter() {
        match outlook.map_or(Relevance::Live, |outlook| process.relevance_of_suspicion(peer, outlook)) {
            Relevance::Live => traits.watched_now.insert(peer),
            // A suspicion cannot be moved past its own withdrawal.
            Relevance::Deferrable { .. } if outlook.is_some_and(|it| it.restores) => traits.watched_now.insert(peer),
            Relevance::Deferrable { suspicion_limit } => {
                traits.watched_later.insert(peer);
                traits.suspicion_limit = traits.suspicion_limit.min(suspicion_limit);
            }
            Relevance::Dead => {}
        }
    }
    traits
}
