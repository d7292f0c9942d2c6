//! The whole simulated system, and how one action changes it.
//!
//! Copies of a world share what they have in common, so keeping one costs little however long the run.

use std::rc::Rc;

use super::{
    Action, Envelope, Later, Link, MessageId, Network, Node, Reaction, Refusal, Setting, Settings, Setup, Step,
    StepError, StubbornLinks, Suspicion, Which, work,
};
use crate::model::{Effect, Message, ProcessId, ProcessSet, Round};

/// A machine, and what the simulator knows about it from outside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Host {
    pub node: Node,
    /// What its failure detector says.
    pub suspected: ProcessSet,
    /// The suspicions that automatic detection raised, and may therefore withdraw.
    pub timed_out: ProcessSet,
    pub slow: bool,
    /// Its side of the partition: everyone, when there is none.
    pub side: ProcessSet,
    /// Its round, epoch or instance, or 0 if it has none. A crashed process keeps the one that it crashed in.
    pub round: Round,
    /// The length of the longest chain of messages that has reached it.
    pub depth: u32,
    sends: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Costs {
    /// Copies for other processes, up or down, repeats included.
    pub messages: u32,
    /// The longest chain of messages in which each was sent after the one before arrived.
    pub communication_steps: u32,
    /// Every write counts, also one that overwrites.
    pub bytes_stored: u64,
    /// What the simulation itself has cost: rules run, copies sent, and records or entries gone through.
    pub work: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    pub setup: Setup,
    pub hosts: Vec<Host>,
    pub network: Network,
    /// Empty unless the algorithm is logged.
    pub stubborn: StubbornLinks,
    /// How many steps have been taken.
    pub steps: usize,
    pub costs: Costs,
    /// What happened at step 0: the start of each process that had an effect or an error in it.
    pub opening: Rc<[Step]>,
    /// Once there is one, nothing more can happen.
    pub error: Option<StepError>,
    pub(super) settings: Settings,
}

impl World {
    pub fn new(setup: Setup) -> Self {
        let mut world = Self::unstarted(setup);
        world.start();
        world
    }

    /// One in which no `Init` has run yet, and which can take no step.
    pub(crate) fn unstarted(setup: Setup) -> Self {
        let (nobody, side) = (ProcessSet::EMPTY, setup.everyone());
        let host = |p| {
            let node = Node::new(p, &setup);
            Host { node, suspected: nobody, timed_out: nobody, slow: false, side, round: 0, sends: 0, depth: 0 }
        };
        Self {
            hosts: side.iter().map(host).collect(),
            network: Network::new(setup.processes),
            setup,
            stubborn: StubbornLinks::default(),
            steps: 0,
            costs: Costs::default(),
            opening: Rc::new([]),
            error: None,
            settings: Settings::default(),
        }
    }

    pub(crate) fn start(&mut self) {
        let everyone = self.setup.everyone().iter();
        let starts = everyone.map_while(|p| self.error.is_none().then(|| self.take(&Action::Start(p), None)));
        self.opening = starts.filter(|step| !step.effects.is_empty() || step.error.is_some()).collect();
    }

    pub fn host(&self, p: ProcessId) -> &Host {
        &self.hosts[p.index()]
    }

    pub fn is_up(&self, p: ProcessId) -> bool {
        self.host(p).node.up
    }

    /// The processes that are up now, which is what *correct* means in a verdict.
    pub fn up(&self) -> ProcessSet {
        self.setup.everyone().iter().filter(|&p| self.is_up(p)).collect()
    }

    /// Whether a partition is in force.
    pub fn is_split(&self) -> bool {
        self.hosts.iter().any(|host| host.side != self.setup.everyone())
    }

    pub fn is_cut(&self, link: Link) -> bool {
        !self.host(link.from).side.contains(link.to)
    }

    /// Whom this process's detector makes it trust: the first process that it does not suspect.
    pub fn trusted_by(&self, p: ProcessId) -> ProcessId {
        self.setup.everyone().minus(self.host(p).suspected).first().unwrap_or(p)
    }

    pub fn settings(&self) -> Settings {
        self.settings.clone()
    }

    pub fn later(&self) -> &Later {
        &self.settings.later
    }

    /// Whether the action is the request that is next in its process's queue.
    pub fn is_queued(&self, action: &Action) -> bool {
        matches!(action, Action::Request(p, request) if self.later().next_at(*p) == Some(request))
    }

    /// Carries out a line that is no step.
    pub fn set(&mut self, setting: Setting) -> Result<(), Refusal> {
        match setting {
            Setting::Later(p, _) if !self.is_up(p) => return Err(Refusal::Down(p)),
            _ => self.configure(self.settings().with(setting)),
        }
        Ok(())
    }

    pub fn configure(&mut self, settings: Settings) {
        if settings.order != self.settings.order {
            self.network.reorder(settings.order);
            self.costs.work += (work::PER_COPY * self.network.len()) as u64;
        }
        self.settings = settings;
    }

    /// Checks that an action can happen now, and returns it with its message picked by id.
    pub fn resolve(&self, action: &Action) -> Result<Action, Refusal> {
        let message = self.admit(action)?;
        Ok(message.map_or(action.clone(), |envelope| action.clone().picking(Which::Id(envelope.id))))
    }

    /// The action with its message picked by age, as a scenario line says it.
    pub fn spell(&self, action: &Action) -> Action {
        let Some((link, Which::Id(id))) = action.message() else { return action.clone() };
        let is_older = |envelope: &&Envelope| envelope.id < id;
        let older = if matches!(action, Action::Resend(..)) {
            self.stubborn.dropped().take_while(is_older).filter(|envelope| envelope.link == link).count()
        } else {
            self.network.on(link).take_while(is_older).count()
        };
        action.clone().picking(Which::Oldest(older + 1))
    }

    /// The change of suspicion that this action would be, if taken now.
    pub fn suspicion(&self, action: &Action) -> Option<Suspicion> {
        match *action {
            Action::Suspect { observer, target, .. } if !self.host(observer).suspected.contains(target) => {
                Some(match (self.is_up(target), self.network.count(Link { from: target, to: observer })) {
                    (true, _) => Suspicion::False,
                    (false, 0) => Suspicion::True,
                    (false, _) => Suspicion::Early,
                })
            }
            Action::Restore { observer, target, .. } if self.host(observer).suspected.contains(target) => {
                Some(Suspicion::Withdrawn)
            }
            _ => None,
        }
    }

    /// Takes one step. The action must name only processes of this world.
    pub fn apply(&mut self, action: &Action) -> Result<Step, Refusal> {
        let message = self.admit(action)?.cloned();
        self.steps += 1;
        Ok(self.take(action, message))
    }

    fn take(&mut self, action: &Action, message: Option<Envelope>) -> Step {
        let round = action.actor().map_or(0, |p| self.host(p).round);
        let mut step = Step {
            action: message.as_ref().map_or(action.clone(), |envelope| action.clone().picking(Which::Id(envelope.id))),
            settings: self.settings(),
            was_queued: self.is_queued(action),
            message,
            effects: Vec::new(),
            undone: Vec::new(),
            observations: Vec::new(),
            sent: Vec::new(),
            vanished: Vec::new(),
            lost_for_good: Vec::new(),
            suspicion: self.suspicion(action),
            rounds: (round, round),
            is_idle: false,
            work: 0,
            error: None,
            stands_for_a_round: false,
        };
        self.perform(action, &mut step);
        self.costs.work += work::of(action, &step, self) as u64;
        step
    }

    fn admit(&self, action: &Action) -> Result<Option<&Envelope>, Refusal> {
        let in_flight =
            |link, which| self.network.find(link, which).ok_or(Refusal::NoSuchMessage(link, self.network.count(link)));
        match *action {
            _ if self.error.is_some() => Err(Refusal::Stopped),
            Action::Start(p) => Err(Refusal::Up(p)),
            Action::Recover(p) | Action::Wipe(p) if self.is_up(p) => Err(Refusal::Up(p)),
            Action::Recover(_) | Action::Wipe(_) => Ok(None),
            Action::Suspect { observer, target, .. } | Action::Restore { observer, target, .. }
                if observer == target =>
            {
                Err(Refusal::SuspectsItself(observer))
            }
            _ if let Some(p) = action.actor().filter(|&p| !self.is_up(p)) => Err(Refusal::Down(p)),
            Action::Request(p, _) if self.host(p).node.is_busy => Err(Refusal::Busy(p)),
            Action::Deliver(link, which) if self.is_cut(link) => in_flight(link, which).and(Err(Refusal::CutOff(link))),
            Action::Deliver(link, which) | Action::Drop(link, which) => in_flight(link, which).map(Some),
            Action::Resend(link, which) => {
                self.stubborn.find(link, which).map(Some).ok_or(Refusal::NothingToResend(link))
            }
            _ => Ok(None),
        }
    }

    fn perform(&mut self, action: &Action, step: &mut Step) {
        let message = step.message.clone();
        let message = || message.expect("an action on a message is admitted only with that message");
        match *action {
            Action::Start(p) => self.feed(p, step),
            Action::Request(p, ref request) => {
                self.costs.work += self.settings.later.take(p, request) as u64 / 4;
                self.feed(p, step);
            }
            Action::Deliver(..) => self.deliver(message(), step),
            Action::Drop(..) => self.drop(message(), step),
            Action::Resend(..) => {
                let envelope = message();
                self.stubborn.note_resend(&envelope);
                self.repeat(envelope, step);
            }
            Action::Crash(p) => self.crash(p, step),
            Action::Recover(p) => self.recover(p, step),
            Action::Wipe(p) => self.hosts[p.index()].node.process.wipe(),
            Action::Suspect { observer, target, auto } => self.suspect(observer, target, auto, step),
            Action::Restore { observer, target, .. } => self.restore(observer, target, step),
            Action::Slow(p) => self.hosts[p.index()].slow = true,
            Action::Release(p) => self.hosts[p.index()].slow = false,
            Action::Partition(ref groups) => self.partition(groups),
            Action::Heal => self.partition(&[]),
        }
    }

    fn deliver(&mut self, envelope: Envelope, step: &mut Step) {
        self.network.remove(&envelope);
        let host = &mut self.hosts[envelope.link.to.index()];
        host.depth = host.depth.max(envelope.depth);
        self.costs.communication_steps = self.costs.communication_steps.max(envelope.depth);
        self.feed(envelope.link.to, step);
    }

    fn drop(&mut self, envelope: Envelope, step: &mut Step) {
        self.network.remove(&envelope);
        if !self.stubborn.note_drop(&envelope) {
            step.lost_for_good.push(envelope);
        }
    }

    fn suspect(&mut self, observer: ProcessId, target: ProcessId, auto: bool, step: &mut Step) {
        let host = &mut self.hosts[observer.index()];
        host.suspected.insert(target);
        host.timed_out = if auto { host.timed_out.with(target) } else { host.timed_out.without(target) };
        self.feed(observer, step);
    }

    fn restore(&mut self, observer: ProcessId, target: ProcessId, step: &mut Step) {
        let host = &mut self.hosts[observer.index()];
        host.suspected.remove(target);
        host.timed_out.remove(target);
        self.feed(observer, step);
    }

    fn partition(&mut self, groups: &[ProcessSet]) {
        let rest = groups.iter().fold(self.setup.everyone(), |rest, &group| rest.minus(group));
        for (host, p) in self.hosts.iter_mut().zip(self.setup.everyone().iter()) {
            host.side = groups.iter().copied().find(|group| group.contains(p)).unwrap_or(rest);
        }
    }

    fn crash(&mut self, p: ProcessId, step: &mut Step) {
        let host = &mut self.hosts[p.index()];
        step.observations.push(host.node.crash());
        (host.suspected, host.timed_out) = (ProcessSet::EMPTY, ProcessSet::EMPTY);
        self.settings.interrupts[p.index()] = None;
        self.settings.later.cancel(p);
        for from in self.setup.everyone().iter() {
            step.vanished.extend(self.network.drain(Link { from, to: p }));
        }
        step.lost_for_good.extend(self.stubborn.crash(p));
    }

    fn recover(&mut self, p: ProcessId, step: &mut Step) {
        let Some(reaction) = self.react(p, step) else { return };
        let stubborn = self.stubborn.clone();
        for envelope in self.setup.everyone().iter().flat_map(|from| stubborn.remembered(Link { from, to: p })) {
            self.repeat(envelope.clone(), step);
        }
        self.carry_out(p, reaction, step);
    }

    fn feed(&mut self, p: ProcessId, step: &mut Step) {
        if let Some(reaction) = self.react(p, step) {
            self.carry_out(p, reaction, step);
        }
    }

    /// Gives the process the step's input. An error stops the run.
    fn react(&mut self, p: ProcessId, step: &mut Step) -> Option<Reaction> {
        let outcome = self.hosts[p.index()].node.handle(&self.setup, &step.input()?, step.cut());
        step.work = outcome.as_ref().map_or_else(|error| error.work, |reaction| reaction.work);
        self.costs.work += work::of_rules(step.work, &self.setup);
        let stop = |error| {
            let error = step.error.insert(Rc::new(error)).clone();
            self.error = Some(StepError { step: self.steps, process: p, error });
        };
        outcome.map_err(stop).ok()
    }

    fn carry_out(&mut self, p: ProcessId, reaction: Reaction, step: &mut Step) {
        let round = self.host(p).node.process.round();
        for effect in &reaction.effects {
            match effect {
                Effect::Send(to, message) => self.send(p, ProcessSet::EMPTY.with(*to), message, step),
                Effect::Broadcast(message) => self.send(p, self.setup.everyone().without(p), message, step),
                Effect::Store(record) => self.costs.bytes_stored += record.bytes,
                Effect::Indicate(it) => step.stands_for_a_round |= round.is_none() && it.module.layer == 0,
                Effect::Answer(_) => {}
            }
        }
        let host = &mut self.hosts[p.index()];
        // The memory of a step that was cut short holds things that never happened.
        if reaction.undone.is_empty() {
            host.round = round.unwrap_or(0);
        }
        (step.rounds.1, step.is_idle) = (host.round, reaction.is_idle);
        (step.effects, step.undone, step.observations) = (reaction.effects, reaction.undone, reaction.observations);
        if step.cut().is_some() {
            self.crash(p, step);
        }
    }

    fn send(&mut self, from: ProcessId, recipients: ProcessSet, message: &Rc<Message>, step: &mut Step) {
        let host = &mut self.hosts[from.index()];
        host.sends += 1;
        let (send, depth) = (host.sends, host.depth + 1);
        for to in recipients.iter() {
            let envelope = Envelope {
                id: self.next_id(),
                link: Link { from, to },
                message: message.clone(),
                send,
                step: self.steps as u32,
                depth,
                repeat: false,
            };
            if self.setup.is_logged() {
                self.stubborn.remember(envelope.clone());
            }
            self.launch(envelope, step);
        }
    }

    fn repeat(&mut self, original: Envelope, step: &mut Step) {
        let envelope = Envelope { id: self.next_id(), step: self.steps as u32, repeat: true, ..original };
        self.launch(envelope, step);
    }

    fn next_id(&self) -> MessageId {
        self.costs.messages
    }

    fn launch(&mut self, envelope: Envelope, step: &mut Step) {
        self.costs.messages += 1;
        step.sent.push(envelope.clone());
        if self.is_up(envelope.link.to) {
            self.network.insert(envelope);
        } else {
            step.vanished.push(envelope);
        }
    }
}
