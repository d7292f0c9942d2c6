//! Where each step of a run lies in space and time, worked out once per step as the run grows.
//!
//! An event lies one hop to the right of the send that caused it, and just right of its process's
//! previous event. So arrows stay steep, and a round reads as one wave.

use std::rc::Rc;

use super::blames::Blames;
use super::diagram::marks;
use super::proposals::Proposals;
use super::wording::{Traces, Wording};
use super::{Palette, drawing};
use crate::model::{Address, Effect, MAX_PROCESSES, ProcessId, Round, Sorted, Value};
use crate::scenario::Run;
use crate::sim::{Action, MessageId, Observation, Setup, Step};

/// How far a message travels, at least.
pub(super) const HOP: i32 = 84;

/// What became of a message, and in which step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Delivered(usize),
    Dropped(usize),
    /// Its recipient was down.
    Vanished(usize),
}

impl Fate {
    pub fn step(self) -> usize {
        let (Self::Delivered(step) | Self::Dropped(step) | Self::Vanished(step)) = self;
        step
    }
}

/// For each process, its latest step that is in the causal past.
type Clock = [u32; MAX_PROCESSES as usize];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Event {
    pub x: i32,
    /// The furthest that any event up to this one reaches.
    pub frontier: i32,
    pub clock: Clock,
}

#[derive(Clone, Copy, Debug)]
struct Journey {
    x: i32,
    /// Its sender's latest step when it left.
    cause: usize,
    fate: Option<Fate>,
}

/// A stretch of a lane that begins at a step: a round, or being down.
#[derive(Clone, Copy, Debug)]
pub(super) struct Band {
    pub step: usize,
    pub x: i32,
    /// `None` while the process is down.
    pub round: Option<Round>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Lane {
    /// Every step drawn on it, in order of both time and x.
    pub steps: Vec<usize>,
    /// Those that the process itself took.
    own: Vec<usize>,
    pub bands: Vec<Band>,
    proposals: Vec<(usize, Value)>,
    /// The steps in which it recovered.
    recoveries: Vec<usize>,
    /// How many entries its log has, and for each restart, the step and the most that it has had at one.
    logged: usize,
    logged_at_restarts: Vec<(usize, usize)>,
    /// By [`decider`], the step of a module's first decision and what it decided.
    decisions: Sorted<Value, Value>,
    /// Messages that were slow arrive no earlier than this.
    released: i32,
    /// Where the latest change of suspicion about it ends. Whether that was right shows only if its next crash or
    /// recovery lies further on.
    judged: i32,
    /// The first x that is free.
    free: i32,
    clock: Clock,
}

#[derive(Clone, Debug, Default)]
pub struct Chart {
    pub palette: Palette,
    setup: Option<Setup>,
    last: Option<Rc<Step>>,
    /// Step K is at index K − 1.
    pub(super) events: Vec<Event>,
    pub(super) lanes: Vec<Lane>,
    /// The partitions and heals, which cross every lane.
    pub(super) cuts: Vec<usize>,
    /// By message id.
    messages: Vec<Journey>,
    /// Where the latest delivery or fault lies. What the user does next is drawn no earlier.
    present: i32,
    pub(super) blames: Blames,
    pub(super) traces: Traces,
    pub(super) proposals: Proposals,
    pub(super) stage: super::stage::Memory,
}

impl Chart {
    pub fn of(run: &Run) -> Self {
        let mut chart = Self::default();
        chart.catch_up(run, usize::MAX);
        chart
    }

    /// Adds at most `budget` of the run's new steps, starting again if it is no longer the run that was
    /// charted. Returns whether that was all of them.
    pub fn catch_up(&mut self, run: &Run, budget: usize) -> bool {
        let setup = &run.scene().setup;
        let is_same = self
            .last
            .as_ref()
            .is_none_or(|last| run.steps().get(self.events.len() - 1).is_some_and(|step| Rc::ptr_eq(step, last)));
        let is_same_setup = self.setup.as_ref() == Some(setup);
        if !is_same || !is_same_setup {
            let wording = if is_same_setup { self.palette.wording().clone() } else { Rc::new(Wording::new(setup)) };
            let (palette, lanes) = (Palette::new(wording), vec![Lane::default(); setup.processes.into()]);
            *self = Self { palette, setup: Some(setup.clone()), lanes, ..Self::default() };
            run.end().world.opening.iter().for_each(|start| self.add_start(start));
        }
        for step in run.steps()[self.events.len()..].iter().take(budget) {
            self.add(step);
            self.last = Some(step.clone());
        }
        self.events.len() == run.steps().len()
    }

    /// How many steps have been charted.
    pub fn steps(&self) -> usize {
        self.events.len()
    }

    /// What has become of a message by this step.
    pub fn fate(&self, id: MessageId, step: usize) -> Option<Fate> {
        self.messages.get(id as usize)?.fate.filter(|fate| fate.step() <= step)
    }

    pub(super) fn departure(&self, id: MessageId) -> i32 {
        self.messages[id as usize].x
    }

    pub(super) fn event(&self, step: usize) -> Event {
        step.checked_sub(1).map_or(Event::default(), |index| self.events[index])
    }

    pub fn last_step_of(&self, p: ProcessId, until: usize) -> Option<usize> {
        let own = &self.lanes[p.index()].own;
        own[..own.partition_point(|&step| step <= until)].last().copied()
    }

    pub(super) fn next_step_of(&self, p: ProcessId, after: usize) -> Option<usize> {
        let own = &self.lanes[p.index()].own;
        own.get(own.partition_point(|&step| step <= after)).copied()
    }

    /// What a module has decided by this step, in the present life of its process.
    pub(super) fn decision(&self, p: ProcessId, module: &Address, until: usize) -> Option<&Value> {
        let lane = &self.lanes[p.index()];
        let life = lane.recoveries.partition_point(|&step| step <= until);
        let Value::Sequence(found) = lane.decisions.get(&decider(life, module))? else { return None };
        found.get(1).filter(|_| found.get(0) <= Some(&Value::Number(until as i64)))
    }

    /// The most entries that the process's log has had when it restarted, by this step.
    pub(super) fn logged_before_restart(&self, p: ProcessId, until: usize) -> usize {
        let restarts = &self.lanes[p.index()].logged_at_restarts;
        restarts[..restarts.partition_point(|&(step, _)| step <= until)].last().map_or(0, |&(_, most)| most)
    }

    /// The step since which the process has been in its round, and in its life.
    pub(super) fn in_its_round_since(&self, p: ProcessId, until: usize) -> usize {
        let bands = &self.lanes[p.index()].bands;
        bands[..bands.partition_point(|band| band.step <= until)].last().map_or(0, |band| band.step)
    }

    /// The latest proposal that the process took up, by this step.
    pub fn proposal(&self, p: ProcessId, until: usize) -> Option<&Value> {
        let proposals = &self.lanes[p.index()].proposals;
        proposals[..proposals.partition_point(|(step, _)| *step <= until)].last().map(|(_, value)| value)
    }

    /// What a process does at step 0 lies at the very left.
    fn add_start(&mut self, start: &Step) {
        let Some(p) = start.actor() else { return };
        self.messages.extend(start.sent.iter().map(|_| Journey { x: 0, cause: 0, fate: None }));
        let lane = &mut self.lanes[p.index()];
        lane.free = drawing::whole(marks::extent(&marks::of(start, &self.palette), 0.0).1 + marks::GAP);
        lane.note_decisions(start, 0);
        lane.note_log(start, 0);
    }

    fn add(&mut self, step: &Step) {
        let number = self.events.len() + 1;
        step.observations.iter().for_each(|observation| self.palette.note(observation));
        self.stage.note(step, number, self.palette.wording());
        let frontier = self.event(number - 1).frontier;
        let mut event = Event { x: self.present, frontier, clock: Clock::default() };
        if let Some(p) = lane_of(step) {
            event = self.place(p, step, number);
            event.frontier = frontier.max(self.lanes[p.index()].free);
        } else if matches!(step.action, Action::Partition(_) | Action::Heal) {
            event.x = frontier + 32;
            (event.frontier, self.present) = (event.x + 32, event.x + 12);
            self.lanes.iter_mut().for_each(|lane| lane.free = event.x + 12);
            self.cuts.push(number);
        }
        self.events.push(event);

        for envelope in &step.sent {
            let from =
                if envelope.repeat { event.x.max(self.lanes[envelope.link.from.index()].free - 8) } else { event.x };
            let cause = self.lanes[envelope.link.from.index()].own.last().copied().unwrap_or(0);
            self.messages.push(Journey { x: from, cause, fate: None });
        }
        let own_fate = match step.action {
            Action::Deliver(..) => Some(Fate::Delivered(number)),
            Action::Drop(..) => Some(Fate::Dropped(number)),
            _ => None,
        };
        let vanished = step.vanished.iter().map(|envelope| (envelope, Fate::Vanished(number)));
        for (envelope, fate) in step.message.iter().zip(own_fate).chain(vanished) {
            self.messages[envelope.id as usize].fate = Some(fate);
        }
    }

    fn place(&mut self, p: ProcessId, step: &Step, number: usize) -> Event {
        let marks = marks::of(step, &self.palette);
        let lead = marks.first().map_or(0, |mark| drawing::whole(mark.width() / 2.0));
        let span = drawing::whole(marks.iter().map(|mark| mark.width() + marks::GAP).sum());
        let (earliest, cause) = match (&step.action, &step.message) {
            (Action::Deliver(..), Some(envelope)) => {
                let Journey { x, cause, .. } = self.messages[envelope.id as usize];
                ((x + HOP).max(self.lanes[envelope.link.from.index()].released), self.event(cause).clock)
            }
            _ => (self.present + lead, Clock::default()),
        };
        let lane = &mut self.lanes[p.index()];
        let is_turning = step.crashed() || matches!(step.action, Action::Recover(_));
        let x = earliest.max(lane.free.max(if is_turning { lane.judged } else { 0 }) + lead);
        // What follows a send must be seen to come after it.
        lane.free = x - lead + span.max(if step.sent.is_empty() { 4 } else { 10 });
        lane.steps.push(number);
        if matches!(step.action, Action::Release(_)) {
            lane.released = lane.free;
        }
        if step.actor().is_some() {
            lane.own.push(number);
            lane.clock = std::array::from_fn(|index| lane.clock[index].max(cause[index]));
            lane.clock[p.index()] = number as u32;
            let round = (!step.crashed() && !matches!(step.action, Action::Wipe(_))).then_some(step.rounds.1);
            if lane.bands.last().is_none_or(|band| band.round != round) {
                lane.bands.push(Band { step: number, x, round });
            }
        }
        // A second proposal is no use to a process that still has its first.
        if let Some(Observation::Proposed(value)) = step.observations.first().filter(|_| !step.is_idle) {
            lane.proposals.push((number, value.clone()));
        }
        lane.recoveries.extend(matches!(step.action, Action::Recover(_)).then_some(number));
        lane.note_decisions(step, number);
        lane.note_log(step, number);
        if is_turning || matches!(step.action, Action::Deliver(..)) {
            // A crash in mid-step is the last of its event's marks.
            self.present = self.present.max(x + 8).max(if is_turning { lane.free - 8 } else { 0 });
        }
        let (clock, end) = (lane.clock, lane.free);
        if let Action::Suspect { target, .. } | Action::Restore { target, .. } = step.action {
            let judged = &mut self.lanes[target.index()].judged;
            *judged = end.max(*judged);
        }
        Event { x, frontier: 0, clock }
    }
}

impl Lane {
    fn note_log(&mut self, step: &Step, number: usize) {
        for observation in &step.observations {
            match observation {
                Observation::Logged(_) => self.logged += 1,
                Observation::Relogged(log) => self.logged = log.len(),
                Observation::Restarted { log, .. } => {
                    let most = self.logged_at_restarts.last().map_or(0, |&(_, most)| most);
                    self.logged_at_restarts.push((number, most.max(self.logged)));
                    self.logged = log.len();
                }
                _ => {}
            }
        }
    }

    fn note_decisions(&mut self, step: &Step, number: usize) {
        for effect in &step.effects {
            if let Effect::Indicate(indication) = effect
                && let ("Decide", [value]) = (&*indication.event, &indication.values[..])
                && let key = decider(self.recoveries.len(), &indication.module)
                && !self.decisions.contains(&key)
            {
                self.decisions.insert(key, Value::sequence([Value::Number(number as i64), value.clone()]));
            }
        }
    }
}

/// A module in one life of its process. As a value, it needs no kind of map that the page does not have already.
fn decider(life: usize, module: &Address) -> Value {
    Value::sequence(
        [life as i64, module.layer.into()].map(Value::Number).into_iter().chain(module.keys.iter().cloned()),
    )
}

/// The process on whose line a step is drawn.
pub(super) fn lane_of(step: &Step) -> Option<ProcessId> {
    if let Action::Slow(p) | Action::Release(p) = step.action { Some(p) } else { step.actor() }
}
