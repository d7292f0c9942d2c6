//! What a frame needs to know of the rest of its run, worked out once per step as the run grows: each message's fate,
//! each step's causal past, and each process's rounds, requests and outcomes.

use std::rc::Rc;

use super::Palette;
use super::blames::Blames;
use super::held::Undelivered;
use super::operations::Operations;
use super::proposals::Proposals;
use super::wording::{Traces, Wording};
use crate::model::{Address, Effect, Entry, MAX_PROCESSES, ProcessId, Round, Sorted, Value};
use crate::scenario::Run;
use crate::sim::{Action, MessageId, Observation, Setup, Step};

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

#[derive(Clone, Copy, Debug)]
struct Journey {
    /// Its sender's latest step when it left.
    cause: usize,
    fate: Option<Fate>,
}

/// A stretch of a lane that begins at a step: a round, or being down.
#[derive(Clone, Copy, Debug)]
pub(super) struct Band {
    pub step: usize,
    /// `None` while the process is down.
    pub round: Option<Round>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Lane {
    /// The steps that the process took.
    own: Vec<usize>,
    pub bands: Vec<Band>,
    /// The round of its decision, if it counted on in the same step. It then only watches the later rounds go by.
    last_round: Option<Round>,
    proposals: Vec<(usize, Value)>,
    broadcasts: Vec<(usize, Entry)>,
    pub undelivered: Undelivered,
    /// The steps in which it recovered.
    recoveries: Vec<usize>,
    /// How many entries its log has, and for each restart, the step and the most that it has had at one.
    logged: usize,
    logged_at_restarts: Vec<(usize, usize)>,
    /// By [`decider`], the step of a module's first decision and what it decided.
    decisions: Sorted<Value, Value>,
    clock: Clock,
}

#[derive(Clone, Debug, Default)]
pub struct Chart {
    pub palette: Palette,
    setup: Option<Setup>,
    last: Option<Rc<Step>>,
    /// Step K is at index K − 1.
    clocks: Vec<Clock>,
    pub(super) lanes: Vec<Lane>,
    /// By message id.
    messages: Vec<Journey>,
    pub(super) blames: Blames,
    pub(super) traces: Traces,
    pub(super) proposals: Proposals,
    pub(super) operations: Operations,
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
            .is_none_or(|last| run.steps().get(self.clocks.len() - 1).is_some_and(|step| Rc::ptr_eq(step, last)));
        let is_same_setup = self.setup.as_ref() == Some(setup);
        if !is_same || !is_same_setup {
            let wording = if is_same_setup { self.palette.wording().clone() } else { Rc::new(Wording::new(setup)) };
            let (palette, lanes) = (Palette::new(wording), vec![Lane::default(); setup.processes.into()]);
            *self = Self { palette, setup: Some(setup.clone()), lanes, ..Self::default() };
            run.end().world.opening.iter().for_each(|start| self.add_start(start));
        }
        for step in run.steps()[self.clocks.len()..].iter().take(budget) {
            self.add(step);
            self.last = Some(step.clone());
        }
        self.clocks.len() == run.steps().len()
    }

    /// How many steps have been charted.
    pub fn steps(&self) -> usize {
        self.clocks.len()
    }

    /// What has become of a message by this step.
    pub fn fate(&self, id: MessageId, step: usize) -> Option<Fate> {
        self.messages.get(id as usize)?.fate.filter(|fate| fate.step() <= step)
    }

    pub(super) fn clock(&self, step: usize) -> Clock {
        step.checked_sub(1).map_or(Clock::default(), |index| self.clocks[index])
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

    /// What the process has broadcast by this step, each entry with its step.
    pub(super) fn broadcasts(&self, p: ProcessId, until: usize) -> &[(usize, Entry)] {
        let all = &self.lanes[p.index()].broadcasts;
        &all[..all.partition_point(|(step, _)| *step <= until)]
    }

    fn add_start(&mut self, start: &Step) {
        let Some(p) = start.actor() else { return };
        self.messages.extend(start.sent.iter().map(|_| Journey { cause: 0, fate: None }));
        let lane = &mut self.lanes[p.index()];
        lane.note_decisions(start, 0);
        lane.note_log(start, 0);
    }

    fn add(&mut self, step: &Step) {
        let number = self.clocks.len() + 1;
        step.observations.iter().for_each(|observation| self.palette.note(observation));
        self.stage.note(step, number, self.palette.wording());
        let clock = step.actor().map_or(Clock::default(), |p| self.add_to_lane(p, step, number));
        self.clocks.push(clock);
        for envelope in &step.sent {
            let cause = self.lanes[envelope.link.from.index()].own.last().copied().unwrap_or(0);
            self.messages.push(Journey { cause, fate: None });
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

    fn add_to_lane(&mut self, p: ProcessId, step: &Step, number: usize) -> Clock {
        let cause = self.clock(step.message.as_ref().map_or(0, |envelope| self.messages[envelope.id as usize].cause));
        let lane = &mut self.lanes[p.index()];
        lane.own.push(number);
        lane.clock = std::array::from_fn(|index| lane.clock[index].max(cause[index]));
        lane.clock[p.index()] = number as u32;
        let counts_on = decided_in(step).filter(|&round| round < step.rounds.1);
        lane.last_round = counts_on.or(lane.last_round).filter(|_| !step.crashed());
        let round = lane.last_round.unwrap_or(step.rounds.1);
        let round = (!step.crashed() && !matches!(step.action, Action::Wipe(_))).then_some(round);
        if lane.bands.last().is_none_or(|band| band.round != round) {
            lane.bands.push(Band { step: number, round });
        }
        // A second proposal is no use to a process that still has its first.
        let counts = !step.is_idle || lane.proposals.is_empty();
        if let Some(Observation::Proposed(value)) = step.observations.first().filter(|_| counts) {
            lane.proposals.push((number, value.clone()));
        }
        if let Some(Observation::Broadcast(entry)) = step.observations.first() {
            lane.broadcasts.push((number, entry.clone()));
        }
        if self.palette.wording().has_plain_logs() {
            lane.undelivered.note(step, number);
        }
        self.operations.note(p, step, number);
        lane.recoveries.extend(matches!(step.action, Action::Recover(_)).then_some(number));
        lane.note_decisions(step, number);
        lane.note_log(step, number);
        lane.clock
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
                && let Some(value) = match (&*indication.event, &indication.values[..]) {
                    ("Decide", [value]) => Some(value),
                    // The one delivery of a terminating broadcast.
                    ("Deliver", _) => step.decision(),
                    _ => None,
                }
                && let key = decider(self.recoveries.len(), &indication.module)
                && !self.decisions.contains(&key)
            {
                self.decisions.insert(key, Value::sequence([Value::Number(number as i64), value.clone()]));
            }
        }
    }
}

/// The round in which a step's decision was made, which the rest of the step may have left.
pub(super) fn decided_in(step: &Step) -> Option<Round> {
    let on_top = |effect: &Effect| match effect {
        Effect::Indicate(it) if it.module.layer == 0 && &*it.event == "Decide" => Some(it.round),
        _ => None,
    };
    step.decision().map(|_| step.effects.iter().find_map(on_top).unwrap_or(step.rounds.1))
}

/// A module in one life of its process. As a value, it needs no kind of map that the page does not have already.
fn decider(life: usize, module: &Address) -> Value {
    Value::sequence(
        [life as i64, module.layer.into()].map(Value::Number).into_iter().chain(module.keys.iter().cloned()),
    )
}
