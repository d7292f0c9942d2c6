//! What one process can do next: some silent inputs, then one that is not silent.
//!
//! No other process can tell when a silent input happened, so each is left until a move needs it. The
//! moves depend only on the machine, its inbox and the faults left, and are listed once for each of those.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::machines::{Event, MachineId, Machines, OutputId, SILENT};
use super::state::{Class, Send};
use super::store::Table;
use crate::protocol::{Bearing, ProcessId, ProcessSet};

/// Messages, as bits that stand for places in an inbox.
pub type Places = u64;

/// The walk through one process's silent inputs gives up past this many states.
const MOST_STOPS: usize = 1 << 17;

pub fn places(mut set: Places) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(place)
    })
}

/// All that a process's moves depend on, besides its inbox.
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
    /// Whether such a suspicion ends a move even if silent, because it could not be raised later.
    pub true_is_urgent: bool,
    pub false_is_urgent: bool,
    /// Whether a drop that breaks `clean-crash` is out of the question.
    pub must_be_clean: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Deliver(u8),
    /// The peer crashes unless it has, what it still has in flight is dropped if links are timely, and it is suspected.
    Notice(ProcessId),
    Accuse(ProcessId),
    Restore(ProcessId),
}

/// The inputs of a move, without their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Inputs {
    pub taken: Places,
    pub noticed: ProcessSet,
    pub accused: ProcessSet,
    pub restored: ProcessSet,
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub inputs: Inputs,
    pub dropped: Places,
    /// Taken, dropped, or of no use to the machine any more.
    pub gone: Places,
    pub end: MachineId,
    pub output: OutputId,
    /// Where its choices are kept.
    trail: (u32, u8),
}

/// A silent way for a process to have nothing left to do. It is a [`Move`] whose `dropped` includes every
/// message that would still matter.
#[derive(Clone, Copy, Debug)]
pub struct Rest {
    pub way: Move,
    /// The peers that must be down for it, and those that must be up, unless a crash may go unnoticed.
    pub needs_down: ProcessSet,
    pub needs_up: ProcessSet,
}

#[derive(Clone)]
pub struct Menu {
    pub moves: Range<usize>,
    pub rests: Range<usize>,
}

/// A state that silent inputs lead to, or the end of a move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Stop {
    machine: MachineId,
    inputs: Inputs,
    dropped: Places,
    /// A message that could wait was taken only because this sender is about to be noticed.
    emptying: Option<ProcessId>,
}

/// The machines that the same inputs end in, in different orders, each with what was dropped.
type Results = smallvec::SmallVec<[(MachineId, Places); 2]>;

/// The stop before, and the choice made there.
type Origin = (usize, Choice);

#[derive(Default)]
pub struct Moves {
    pub moves: Vec<Move>,
    pub rests: Vec<Rest>,
    trails: Vec<Choice>,
    known: Table,
    menus: Vec<Menu>,
    key: Vec<u32>,
    stops: Vec<(Stop, Option<Origin>)>,
    seen: FxHashSet<Stop>,
    ends: Vec<(Stop, OutputId, Origin)>,
    timely: bool,
    lists_rests: bool,
}

impl Moves {
    pub fn new(timely: bool, lists_rests: bool) -> Self {
        Self { timely, lists_rests, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        self.moves.capacity() * size_of::<Move>()
            + self.rests.capacity() * size_of::<Rest>()
            + self.trails.capacity() * size_of::<Choice>()
            + self.menus.capacity() * size_of::<Menu>()
            + self.stops.capacity() * 4 * size_of::<Stop>()
            + self.known.bytes()
    }

    pub fn choices(&self, way: &Move) -> &[Choice] {
        &self.trails[way.trail.0 as usize..][..way.trail.1.into()]
    }

    /// `None` if there are too many to list.
    pub fn menu(&mut self, situation: Situation, inbox: &[Send], machines: &mut Machines) -> Option<Menu> {
        let Situation { down, accusable, crashes, false_suspicions, .. } = situation;
        let flags =
            [situation.may_restore, situation.true_is_urgent, situation.false_is_urgent, situation.must_be_clean];
        self.key.clear();
        self.key.extend([
            situation.machine,
            u32::from(down.bits()) << 16 | u32::from(accusable.bits()),
            flags.iter().fold((crashes << 8 | false_suspicions) as u32, |word, &flag| word << 1 | u32::from(flag)),
        ]);
        self.key.extend(inbox.iter().map(|send| send.0));
        if let Some(number) = self.known.get(&self.key) {
            return Some(self.menus[number as usize].clone());
        }
        if inbox.len() > Places::BITS as usize {
            return None;
        }
        let (first_move, first_rest) = (self.moves.len(), self.rests.len());
        self.walk(situation, inbox, machines)?;
        self.keep_minimal(inbox, machines);
        self.known.insert(&self.key, self.menus.len() as u32);
        self.menus.push(Menu { moves: first_move..self.moves.len(), rests: first_rest..self.rests.len() });
        self.menus.last().cloned()
    }

    /// Visits every state that silent inputs lead to, and collects the steps out of them that are not silent.
    fn walk(&mut self, situation: Situation, inbox: &[Send], machines: &mut Machines) -> Option<()> {
        let mut by_sender = [0; crate::protocol::MAX_PROCESSES as usize];
        for (place, send) in inbox.iter().enumerate() {
            by_sender[send.from().index()] |= 1 << place;
        }
        let everything: Places = by_sender.iter().sum();
        let start = Stop { machine: situation.machine, inputs: Inputs::default(), dropped: 0, emptying: None };
        self.stops.clear();
        self.seen.clear();
        self.ends.clear();
        self.stops.push((start, None));

        let mut next = 0;
        while let Some(&(stop, _)) = self.stops.get(next) {
            let (traits, inputs) = (machines.traits(stop.machine), stop.inputs);
            let unsuspected = traits.watched_now.union(traits.watched_later).minus(traits.suspected);
            let crashes = situation.crashes - inputs.noticed.minus(situation.down).len();
            let accusations = situation.false_suspicions - inputs.accused.len();
            let noticeable = if crashes > 0 { unsuspected } else { unsuspected.intersection(situation.down) };
            let accusable =
                if accusations > 0 { unsuspected.intersection(situation.accusable) } else { ProcessSet::EMPTY };
            let spare = unsuspected.len().min(unsuspected.intersection(situation.down).len() + crashes + accusations);
            let waiting = if spare < traits.patience.into() { traits.watched_later } else { ProcessSet::EMPTY };
            let pressing = |peers: ProcessSet, is_urgent| if is_urgent { peers } else { peers.minus(waiting) };
            let noticeable = pressing(noticeable, situation.true_is_urgent);

            let (mut now, mut later): (Places, Places) = (0, 0);
            for place in places(everything & !inputs.taken & !stop.dropped) {
                match machines.bearing(stop.machine, inbox[place].letter()) {
                    Bearing::Later { patience } if spare < patience.into() => later |= 1 << place,
                    Bearing::Now | Bearing::Later { .. } => now |= 1 << place,
                    Bearing::Never => {}
                }
            }
            machines.work += 8 + 2 * inbox.len() as u64;

            for peer in noticeable.iter().filter(|&peer| stop.emptying.is_none_or(|sender| sender == peer)) {
                let own = if self.timely { by_sender[peer.index()] } else { 0 };
                let lost = own & (now | later);
                if !situation.must_be_clean || is_clean(inbox, own & inputs.taken, lost) {
                    let stop = Stop { dropped: stop.dropped | lost, emptying: None, ..stop };
                    self.go(stop, (next, Choice::Notice(peer)), situation.true_is_urgent, inbox, machines);
                }
                for place in places(own & later) {
                    let stop = Stop { emptying: Some(peer), ..stop };
                    self.go(stop, (next, Choice::Deliver(place as u8)), false, inbox, machines);
                }
            }
            if stop.emptying.is_none() {
                for place in places(now) {
                    self.go(stop, (next, Choice::Deliver(place as u8)), false, inbox, machines);
                }
                for peer in pressing(accusable, situation.false_is_urgent).iter() {
                    self.go(stop, (next, Choice::Accuse(peer)), situation.false_is_urgent, inbox, machines);
                }
                for peer in traits.suspected.intersection(traits.watched_now).iter().filter(|_| situation.may_restore) {
                    self.go(stop, (next, Choice::Restore(peer)), true, inbox, machines);
                }
                if self.lists_rests {
                    self.rest_at(next, now, unsuspected.minus(waiting), situation, inbox);
                }
            }
            next += 1;
            if self.stops.len() > MOST_STOPS {
                return None;
            }
        }
        Some(())
    }

    fn go(&mut self, mut stop: Stop, origin: Origin, is_urgent: bool, inbox: &[Send], machines: &mut Machines) {
        match origin.1 {
            Choice::Deliver(place) => stop.inputs.taken |= 1 << place,
            Choice::Notice(peer) => stop.inputs.noticed.insert(peer),
            Choice::Accuse(peer) => stop.inputs.accused.insert(peer),
            Choice::Restore(peer) => stop.inputs.restored.insert(peer),
        }
        let output;
        (stop.machine, output) = machines.step(stop.machine, origin.1.event(inbox));
        machines.work += 3;
        if output != SILENT || is_urgent {
            self.ends.push((stop, output, origin));
        } else if self.seen.insert(stop) {
            self.stops.push((stop, Some(origin)));
        }
    }

    /// Notes that the process could stop here, if the messages that still matter are dropped.
    fn rest_at(&mut self, index: usize, unread: Places, needs_up: ProcessSet, situation: Situation, inbox: &[Send]) {
        let (stop, origin) = self.stops[index];
        let senders = places(unread).map(|place| inbox[place]).filter(|send| !send.has(Send::ORPHANED)).map(Send::from);
        let needs_down = senders.collect::<ProcessSet>().union(stop.inputs.noticed);
        if needs_down.minus(situation.down).len() <= situation.crashes {
            let dropped = stop.dropped | unread;
            let way = Move {
                inputs: stop.inputs,
                dropped,
                gone: stop.inputs.taken | dropped,
                end: stop.machine,
                output: SILENT,
                trail: self.trail(origin),
            };
            self.rests.push(Rest { way, needs_down, needs_up });
        }
    }

    /// Keeps a move unless one input fewer makes the same output, and that input can silently follow.
    fn keep_minimal(&mut self, inbox: &[Send], machines: &mut Machines) {
        let mut ends = std::mem::take(&mut self.ends);
        let mut by_inputs: FxHashMap<(Inputs, OutputId), Results> = FxHashMap::default();
        ends.retain(|&(stop, output, _)| {
            let same = by_inputs.entry((stop.inputs, output)).or_default();
            let is_new = !same.contains(&(stop.machine, stop.dropped));
            same.extend(is_new.then_some((stop.machine, stop.dropped)));
            is_new
        });
        for &(stop, output, origin) in &ends {
            let Inputs { taken, noticed, accused, .. } = stop.inputs;
            // On a timely link nothing can follow the suspicion.
            let can_follow = |&place: &usize| !self.timely || !noticed.contains(inbox[place].from());
            let messages = places(taken).filter(can_follow).map(|place| {
                (Inputs { taken: taken & !(1 << place), ..stop.inputs }, Event::Receive(inbox[place].letter()))
            });
            let suspicions = noticed.union(accused).minus(stop.inputs.restored).iter().map(|peer| {
                (
                    Inputs { noticed: noticed.without(peer), accused: accused.without(peer), ..stop.inputs },
                    Event::Suspect(peer),
                )
            });
            let is_redundant = messages.chain(suspicions).any(|(fewer, event)| {
                let mut smaller = by_inputs.get(&(fewer, output)).into_iter().flatten();
                smaller.any(|&(end, dropped)| {
                    dropped & !stop.dropped == 0 && machines.follows(end, event) == Some(stop.machine)
                })
            });
            machines.work += 6;
            if !is_redundant {
                let is_useless =
                    |&place: &usize| machines.bearing(stop.machine, inbox[place].letter()) == Bearing::Never;
                let gone =
                    (0..inbox.len()).filter(is_useless).fold(taken | stop.dropped, |gone, place| gone | 1 << place);
                let trail = self.trail(Some(origin));
                self.moves.push(Move {
                    inputs: stop.inputs,
                    dropped: stop.dropped,
                    gone,
                    end: stop.machine,
                    output,
                    trail,
                });
            }
        }
        self.ends = ends;
    }

    fn trail(&mut self, last: Option<Origin>) -> (u32, u8) {
        let first = self.trails.len();
        let origins = std::iter::successors(last, |&(before, _)| self.stops[before].1);
        self.trails.extend(origins.map(|(_, choice)| choice));
        self.trails[first..].reverse();
        (first as u32, (self.trails.len() - first) as u8)
    }
}

impl Choice {
    fn event(self, inbox: &[Send]) -> Event {
        match self {
            Self::Deliver(place) => Event::Receive(inbox[usize::from(place)].letter()),
            Self::Notice(peer) | Self::Accuse(peer) => Event::Suspect(peer),
            Self::Restore(peer) => Event::Restore(peer),
        }
    }
}

/// Whether one sender's messages can be split like this. An inbox lists them from firm to doomed.
fn is_clean(inbox: &[Send], taken: Places, lost: Places) -> bool {
    places(lost).next().is_none_or(|first| inbox[first].class() != Class::Firm && taken >> first == 0)
}
