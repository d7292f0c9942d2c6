//! Walks through every state that silent inputs can take one process to, and notes the ways out.
//!
//! An input that can wait is not taken, since it does the same after the step that ends the walk.

use rustc_hash::FxHashSet;

use super::machines::{Event, Letter, MachineId, Machines, OutputId, SILENT};
use super::state::{Class, Send};
use crate::model::{ProcessId, ProcessSet, Relevance};

/// Messages, as bits that stand for places in an inbox.
pub type Places = u64;

const MOST_STOPS: usize = 1 << 17;
/// A walk goes on past the end of a turn until it has run this many new steps, or some and done this much work.
const OVERTIME_STEPS: usize = 10_000;
const OVERTIME_WORK: u64 = 20_000_000;

#[inline]
pub fn places(mut set: Places) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(place)
    })
}

/// Why a walk was not finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The turn is over or the memory is full. Its steps are remembered, so another try gets further.
    Interrupted,
    TooLarge,
}

/// All that a walk depends on, besides the inbox.
#[derive(Clone, Copy)]
pub struct Situation {
    pub machine: MachineId,
    /// Peers that it may rightly suspect at no cost, and how many others may crash for it to suspect them.
    pub down: ProcessSet,
    pub crashes: usize,
    /// Peers that it may suspect falsely, and how many of them.
    pub accusable: ProcessSet,
    pub false_suspicions: usize,
    pub may_restore: bool,
    /// Whether such a suspicion ends a macro-step even if silent, because it could not be raised later.
    pub true_is_urgent: bool,
    pub false_is_urgent: bool,
    /// Whether a drop that breaks `clean-crash` is out of the question.
    pub must_be_clean: bool,
    /// These are the scope's, and the same throughout a search.
    pub timely: bool,
    pub complete: bool,
    pub quiet: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MicroStep {
    Deliver(u8),
    /// The peer crashes unless it has, what it has in flight is dropped if links are timely, and it is suspected.
    Notice(ProcessId),
    Accuse(ProcessId),
    Restore(ProcessId),
    Request,
}

/// Choices, without their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Inputs {
    pub taken: Places,
    pub noticed: ProcessSet,
    pub accused: ProcessSet,
    pub restored: ProcessSet,
    pub is_asked: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stop {
    pub machine: MachineId,
    pub inputs: Inputs,
    pub dropped: Places,
    /// A message that could wait was taken, only because this sender is about to be noticed.
    emptying: Option<ProcessId>,
}

/// The number of the stop before, and the choice made there.
pub type Origin = (u32, MicroStep);

/// A stop at which the process would have nothing left to do, but for these.
pub struct Pause {
    pub stop: usize,
    pub unread: Places,
    pub unsuspected: ProcessSet,
}

/// The outcome of the last walk.
#[derive(Default)]
pub struct Walk {
    pub stops: Vec<(Stop, Option<Origin>)>,
    /// The steps that were not silent.
    pub exits: Vec<(Stop, OutputId, Origin)>,
    /// Only if the run has to be quiet.
    pub pauses: Vec<Pause>,
    seen: FxHashSet<Stop>,
}

impl Walk {
    pub fn bytes(&self) -> usize {
        (self.stops.capacity() + 2 * self.exits.capacity() + self.seen.capacity()) * 2 * size_of::<Stop>()
    }

    pub fn explore(&mut self, situation: &Situation, inbox: &[Send], machines: &mut Machines) -> Result<(), Halt> {
        if inbox.len() > Places::BITS as usize {
            return Err(Halt::TooLarge);
        }
        let mut by_sender = [0; Letter::ANYONE.index() + 1];
        for (place, send) in inbox.iter().enumerate() {
            by_sender[send.from().index()] |= 1 << place;
        }
        self.stops.clear();
        self.exits.clear();
        self.pauses.clear();
        // Clearing takes as long as the largest walk so far was.
        if self.seen.capacity() > 1024 {
            self.seen = FxHashSet::default();
        }
        self.seen.clear();
        self.stops
            .push((Stop { machine: situation.machine, inputs: Inputs::default(), dropped: 0, emptying: None }, None));

        let (mut index, steps_known, began) = (0, machines.steps_known(), machines.meter.work());
        while index < self.stops.len() {
            self.leave(index, situation, inbox, &by_sender, machines);
            index += 1;
            if self.stops.len() > MOST_STOPS {
                return Err(Halt::TooLarge);
            }
            let overtime = if machines.meter.work() > began + OVERTIME_WORK { 0 } else { OVERTIME_STEPS };
            if machines.is_full() || (machines.meter.is_turn_over() && machines.steps_known() > steps_known + overtime)
            {
                return Err(Halt::Interrupted);
            }
        }
        Ok(())
    }

    /// The choices that lead to an exit or a stop, last first.
    pub fn trail(&self, last: Option<Origin>) -> impl Iterator<Item = MicroStep> {
        std::iter::successors(last, |&(before, _)| self.stops[before as usize].1).map(|(_, choice)| choice)
    }

    /// Makes every choice that is open at one stop.
    fn leave(
        &mut self,
        index: usize,
        situation: &Situation,
        inbox: &[Send],
        by_sender: &[Places],
        machines: &mut Machines,
    ) {
        let stop = self.stops[index].0;
        let (traits, inputs) = (machines.traits(stop.machine), stop.inputs);
        let unsuspected = traits.watched_now.union(traits.watched_later).minus(traits.suspected);
        let crashes = situation.crashes - inputs.noticed.minus(situation.down).len();
        let accusations = situation.false_suspicions - inputs.accused.len();
        let crashed = unsuspected.intersection(situation.down);
        let suspicions = unsuspected.len().min(crashed.len() + crashes + accusations);

        // The messages that can still matter, and those of them that must be tried now.
        let (mut unread, mut pressing): (Places, Places) = (0, 0);
        for place in places(by_sender.iter().sum::<Places>() & !inputs.taken & !stop.dropped) {
            let relevance = machines.relevance(stop.machine, inbox[place].letter());
            unread |= Places::from(relevance != Relevance::Dead) << place;
            pressing |= Places::from(relevance <= Relevance::Deferrable { suspicion_limit: suspicions as u8 }) << place;
        }
        let mut can_wait =
            if suspicions < traits.suspicion_limit.into() { traits.watched_later } else { ProcessSet::EMPTY };
        if situation.quiet {
            // A suspicion may be the only silent way to be rid of that peer's message.
            can_wait = can_wait.minus(places(pressing).map(|place| inbox[place].from()).collect());
        }
        let due = |peers: ProcessSet, is_urgent| if is_urgent { peers } else { peers.minus(can_wait) };
        machines.meter.spend(8 + 2 * inbox.len() as u64);
        let mut choose =
            |stop, choice, is_urgent| self.choose(stop, (index as u32, choice), is_urgent, inbox, machines);

        let noticeable = due(if crashes > 0 { unsuspected } else { crashed }, situation.true_is_urgent);
        for peer in noticeable.iter().filter(|&peer| stop.emptying.is_none_or(|sender| sender == peer)) {
            let own = if situation.timely { by_sender[peer.index()] } else { 0 };
            if !situation.must_be_clean || is_clean(inbox, own & inputs.taken, own & unread) {
                let emptied = Stop { dropped: stop.dropped | own & unread, emptying: None, ..stop };
                choose(emptied, MicroStep::Notice(peer), situation.true_is_urgent);
            }
            // On a timely link a message cannot wait past its sender's suspicion.
            for place in places(own & unread & if stop.emptying.is_none() { !pressing } else { Places::MAX }) {
                choose(Stop { emptying: Some(peer), ..stop }, MicroStep::Deliver(place as u8), false);
            }
        }
        if stop.emptying.is_some() {
            return;
        }
        for place in places(pressing) {
            choose(stop, MicroStep::Deliver(place as u8), false);
        }
        if accusations > 0 {
            for peer in due(unsuspected.intersection(situation.accusable), situation.false_is_urgent).iter() {
                choose(stop, MicroStep::Accuse(peer), situation.false_is_urgent);
            }
        }
        if situation.may_restore {
            for peer in traits.suspected.intersection(traits.watched_now).iter() {
                choose(stop, MicroStep::Restore(peer), true);
            }
        }
        if traits.is_ready {
            choose(stop, MicroStep::Request, true);
        } else if situation.quiet {
            self.pauses.push(Pause { stop: index, unread: pressing, unsuspected: unsuspected.minus(can_wait) });
        }
    }

    #[inline]
    fn choose(&mut self, mut stop: Stop, origin: Origin, is_urgent: bool, inbox: &[Send], machines: &mut Machines) {
        let event = match origin.1 {
            MicroStep::Deliver(place) => {
                stop.inputs.taken |= 1 << place;
                Event::Receive(inbox[usize::from(place)].letter())
            }
            MicroStep::Notice(peer) => {
                stop.inputs.noticed.insert(peer);
                Event::Suspect(peer)
            }
            MicroStep::Accuse(peer) => {
                stop.inputs.accused.insert(peer);
                Event::Suspect(peer)
            }
            MicroStep::Restore(peer) => {
                stop.inputs.restored.insert(peer);
                Event::Restore(peer)
            }
            MicroStep::Request => {
                stop.inputs.is_asked = true;
                Event::Request
            }
        };
        let output;
        (stop.machine, output) = machines.step(stop.machine, event);
        machines.meter.spend(3);
        if output != SILENT || is_urgent {
            self.exits.push((stop, output, origin));
        } else if self.seen.insert(stop) {
            self.stops.push((stop, Some(origin)));
        }
    }
}

/// Whether one sender's messages can be split like this. An inbox lists them in the order of [`Class`].
pub fn is_clean(inbox: &[Send], taken: Places, lost: Places) -> bool {
    places(lost).next().is_none_or(|first| inbox[first].class() != Class::MustArrive && taken >> first == 0)
}
