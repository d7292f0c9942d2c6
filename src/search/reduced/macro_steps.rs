//! What one process can do next: some silent inputs, then one that is not silent.
//!
//! No other process can tell when a silent input happened, so each is left until a macro-step needs it. The
//! macro-steps depend only on the machine, its inbox and the faults left, and are listed once for each of those.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::inboxes::{Embedding, Inboxes};
use super::machines::{Event, MachineId, Machines, OutputId, SILENT};
use super::scope::Sharing;
use super::state::Send;
use super::store::Table;
use super::walk::{Halt, Inputs, MicroStep, Origin, Pause, Places, Situation, Stop, Walk, is_clean, places};
use crate::model::{ProcessSet, Relevance};

/// From this many messages on, a walk is dear enough to be shared with the inboxes that lie within its own.
const LARGE_INBOX: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct MacroStep {
    pub inputs: Inputs,
    pub dropped: Places,
    /// Taken, dropped, or of no use to the machine any more.
    pub gone: Places,
    pub end: MachineId,
    pub output: OutputId,
    /// Where its choices are kept.
    trail: (u32, u8),
}

/// A silent way for a process to have nothing left to do. It is a [`MacroStep`] whose `dropped` includes every
/// message that would still matter.
#[derive(Clone, Copy, Debug)]
pub struct Drain {
    pub way: MacroStep,
    /// The peers that must be down for it, and those that must be up, unless a crash may go unnoticed.
    pub needs_down: ProcessSet,
    pub needs_up: ProcessSet,
}

#[derive(Clone)]
pub struct Enabled {
    pub steps: Range<usize>,
    pub drains: Range<usize>,
}

/// The machines that the same inputs end in, in different orders, each with what was dropped.
type Results = SmallVec<[(MachineId, Places); 1]>;

pub struct MacroSteps {
    pub steps: Vec<MacroStep>,
    pub drains: Vec<Drain>,
    trails: Vec<MicroStep>,
    known: Table,
    inboxes: Inboxes,
    sharing: Sharing,
    /// The work of all walks, with the steps that they ran.
    walking: u64,
    /// A shared walk cannot heed `clean-crash`, and so runs more new steps. That pays from the moment that running
    /// steps is less than half of the walks' work.
    sharing_pays: bool,
    listed: Vec<Enabled>,
    key: Vec<u32>,
    walk: Walk,
}

impl MacroSteps {
    pub fn new(sharing: Sharing) -> Self {
        Self {
            steps: Vec::new(),
            drains: Vec::new(),
            trails: Vec::new(),
            known: Table::default(),
            inboxes: Inboxes::default(),
            sharing,
            walking: 0,
            sharing_pays: false,
            listed: Vec::new(),
            key: Vec::new(),
            walk: Walk::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.steps.capacity() * size_of::<MacroStep>()
            + self.drains.capacity() * size_of::<Drain>()
            + self.trails.capacity() * size_of::<MicroStep>()
            + self.listed.capacity() * size_of::<Enabled>()
            + self.walk.bytes()
            + self.known.bytes()
            + self.inboxes.bytes()
    }

    pub fn micro_steps(&self, way: &MacroStep) -> &[MicroStep] {
        &self.trails[way.trail.0 as usize..][..way.trail.1.into()]
    }

    pub fn enabled(&mut self, situation: &Situation, inbox: &[Send], machines: &mut Machines) -> Result<Enabled, Halt> {
        let Situation { down, accusable, crashes, false_suspicions, .. } = *situation;
        let flags =
            [situation.may_restore, situation.true_is_urgent, situation.false_is_urgent, situation.must_be_clean];
        self.key.clear();
        self.key.extend([
            situation.machine,
            u32::from(down.bits()) << 16 | u32::from(accusable.bits()),
            flags.iter().fold((crashes << 8 | false_suspicions) as u32, |word, &flag| word << 1 | u32::from(flag)),
        ]);
        self.key.extend(inbox.iter().map(|send| send.0));
        machines.meter.spend(4);
        if let Some(number) = self.known.get(&self.key) {
            return Ok(self.listed[number as usize].clone());
        }
        let began = machines.meter.work();
        let enabled = match self.share(situation, inbox, machines)? {
            Some(larger) => Enabled { steps: self.narrow(&larger, situation, inbox, machines), drains: 0..0 },
            None => {
                self.walk.explore(situation, inbox, machines)?;
                let steps = self.list_steps(situation, inbox, machines);
                Enabled { steps, drains: self.list_drains(situation, inbox) }
            }
        };
        self.walking += machines.meter.work() - began;
        self.sharing_pays |= self.walking > 2 * machines.running;
        self.known.insert(&self.key, self.listed.len() as u32);
        self.listed.push(enabled.clone());
        Ok(enabled)
    }

    /// A walked inbox that holds all of this one, which may be this one itself. A drain is about the whole inbox, so it cannot be shared.
    fn share(
        &mut self,
        situation: &Situation,
        inbox: &[Send],
        machines: &mut Machines,
    ) -> Result<Option<Embedding>, Halt> {
        let (least, pays) = match self.sharing {
            Sharing::Never => return Ok(None),
            Sharing::WhereItPays => (LARGE_INBOX, self.sharing_pays),
            Sharing::Eagerly => (LARGE_INBOX / 2, true),
        };
        if situation.quiet || inbox.len() < least {
            return Ok(None);
        }
        let key = std::array::from_fn(|word| self.key[word]);
        let larger = self.inboxes.around(key, inbox, machines.meter);
        let may_drop = situation.timely && (situation.crashes > 0 || !situation.down.is_empty());
        if larger.is_some() || (situation.must_be_clean && may_drop && !pays) {
            return Ok(larger);
        }
        self.walk.explore(&Situation { must_be_clean: false, ..*situation }, inbox, machines)?;
        let steps = self.list_steps(situation, inbox, machines);
        Ok(Some(self.inboxes.add(key, inbox, steps)))
    }

    /// Of a larger inbox's macro-steps, those that take only messages of this one.
    fn narrow(
        &mut self,
        larger: &Embedding,
        situation: &Situation,
        inbox: &[Send],
        machines: &Machines,
    ) -> Range<usize> {
        let first = self.steps.len();
        machines.meter.spend(larger.steps.len() as u64 / 4);
        for index in larger.steps.clone() {
            let way = self.steps[index];
            if way.inputs.taken & !larger.shared != 0 {
                continue;
            }
            machines.meter.spend(4);
            let (taken, dropped) = (larger.narrow(way.inputs.taken), larger.narrow(way.dropped));
            let splits_cleanly = |peer| {
                let own: Places = (0..inbox.len()).filter(|&it| inbox[it].from() == peer).map(|it| 1 << it).sum();
                is_clean(inbox, own & taken, own & dropped)
            };
            if situation.must_be_clean && !way.inputs.noticed.iter().all(splits_cleanly) {
                continue;
            }
            let trail = (self.trails.len() as u32, way.trail.1);
            self.trails.extend_from_within(way.trail.0 as usize..way.trail.0 as usize + usize::from(way.trail.1));
            for choice in &mut self.trails[trail.0 as usize..] {
                if let MicroStep::Deliver(place) = choice {
                    *place = larger.place(usize::from(*place));
                }
            }
            let inputs = Inputs { taken, ..way.inputs };
            self.steps.push(MacroStep { inputs, dropped, gone: larger.narrow(way.gone), trail, ..way });
        }
        first..self.steps.len()
    }

    /// Keeps a macro-step unless one input fewer makes the same output, and that input can silently follow.
    fn list_steps(&mut self, situation: &Situation, inbox: &[Send], machines: &mut Machines) -> Range<usize> {
        let first = self.steps.len();
        let mut by_inputs: FxHashMap<(Inputs, OutputId), Results> = FxHashMap::default();
        by_inputs.reserve(self.walk.exits.len());
        self.walk.exits.retain(|&(stop, output, _)| {
            let same = by_inputs.entry((stop.inputs, output)).or_default();
            let is_new = !same.contains(&(stop.machine, stop.dropped));
            same.extend(is_new.then_some((stop.machine, stop.dropped)));
            is_new
        });
        for index in 0..self.walk.exits.len() {
            let (stop, output, origin) = self.walk.exits[index];
            let is_redundant = one_fewer(stop.inputs, situation.timely, inbox).any(|(fewer, event)| {
                by_inputs.get(&(fewer, output)).into_iter().flatten().any(|&(end, dropped)| {
                    dropped & !stop.dropped == 0
                        && machines.follows(end, event) == Some(stop.machine)
                        && machines.traits(end).furthest <= machines.traits(stop.machine).furthest
                })
            });
            machines.meter.spend(8);
            if !is_redundant {
                let mut way = self.way_to(stop, Some(origin), output);
                for (place, send) in inbox.iter().enumerate() {
                    let is_useless =
                        way.gone >> place & 1 == 0 && machines.relevance(way.end, send.letter()) == Relevance::Dead;
                    way.gone |= Places::from(is_useless) << place;
                }
                self.steps.push(way);
            }
        }
        first..self.steps.len()
    }

    /// Keeps the pauses at which the messages that still matter could all be dropped.
    fn list_drains(&mut self, situation: &Situation, inbox: &[Send]) -> Range<usize> {
        let first = self.drains.len();
        for index in 0..self.walk.pauses.len() {
            let Pause { stop, unread, unsuspected } = self.walk.pauses[index];
            let (mut stop, origin) = self.walk.stops[stop];
            let senders = places(unread).map(|place| inbox[place]).filter(|send| !send.has(Send::ORPHANED));
            let needs_down = senders.map(Send::from).collect::<ProcessSet>().union(stop.inputs.noticed);
            let needs_up = if situation.complete { unsuspected } else { ProcessSet::EMPTY };
            if needs_down.minus(situation.down).len() <= situation.crashes
                && needs_up.intersection(needs_down.union(situation.down)).is_empty()
            {
                stop.dropped |= unread;
                let way = self.way_to(stop, origin, SILENT);
                self.drains.push(Drain { way, needs_down, needs_up });
            }
        }
        first..self.drains.len()
    }

    fn way_to(&mut self, stop: Stop, last: Option<Origin>, output: OutputId) -> MacroStep {
        let first = self.trails.len();
        self.trails.extend(self.walk.trail(last));
        self.trails[first..].reverse();
        let trail = (first as u32, (self.trails.len() - first) as u8);
        let Stop { inputs, dropped, machine: end, .. } = stop;
        MacroStep { inputs, dropped, gone: inputs.taken | dropped, end, output, trail }
    }
}

/// Each input that could come after the others instead, with those others.
fn one_fewer(inputs: Inputs, timely: bool, inbox: &[Send]) -> impl Iterator<Item = (Inputs, Event)> {
    let Inputs { taken, noticed, accused, restored, .. } = inputs;
    // On a timely link nothing can follow the suspicion.
    let messages = places(taken).filter(move |&place| !timely || !noticed.contains(inbox[place].from()));
    let messages = messages
        .map(move |place| (Inputs { taken: taken & !(1 << place), ..inputs }, Event::Receive(inbox[place].letter())));
    let suspicions = noticed.union(accused).minus(restored).iter().map(move |peer| {
        (Inputs { noticed: noticed.without(peer), accused: accused.without(peer), ..inputs }, Event::Suspect(peer))
    });
    messages.chain(suspicions)
}
