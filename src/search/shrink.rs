//! Makes a counterexample short and readable. Every change is replayed, and kept only if the goals are still reached.

use std::rc::Rc;

use super::meter::{Meter, STEP};
use super::rules::{Rules, Trial};
use crate::check::Moment;
use crate::model::ProcessId;
use crate::scenario::limits;
use crate::sim::{Action, Detection, Envelope, Observation, Setting, Step, Which, World};

/// The work after which a story stays as it is. Only one with thousands of steps, or very slow ones, comes near it.
const MOST_WORK: u64 = 1_000_000_000;

/// A continuation that reaches the goals.
#[derive(Clone)]
pub(super) struct Example {
    pub steps: Vec<Rc<Step>>,
    /// The same steps as scenario lines say them.
    pub spelled: Vec<Action>,
    /// Whether `run` follows them.
    pub runs_on: bool,
    pub end: Trial,
    /// What must be in force at the end.
    pub detection: Detection,
}

impl Example {
    /// Its end, under the detection that it needs.
    pub fn last_moment(&self) -> Moment {
        let mut moment = self.end.moment.clone();
        moment.world.configure(moment.world.settings().with(Setting::Detection(self.detection)));
        moment
    }
}

/// How a replay finds the message that a step was about, once earlier steps have changed.
#[derive(Clone, Copy, PartialEq)]
enum Match {
    /// The same message. A step that can no longer happen is left out.
    Content,
    /// The same place on its link, as when a reader deletes a line from the text.
    Place,
}

/// Replays steps that are meant to reach the goals, as far as it takes to reach them.
pub(super) fn confirm(rules: &Rules, steps: &[Rc<Step>], meter: &Meter) -> Option<Example> {
    Replay::new(rules, meter).finish(steps.iter().map(|step| (step, &step.action)), Match::Content, false)
}

/// Makes only the changes after which the example `is_apt`.
pub(super) fn polish(rules: &Rules, example: Example, is_apt: &dyn Fn(&Example) -> bool, meter: &Meter) -> Example {
    let mut shrinker = Shrinker { rules, example, is_apt, meter, give_up: meter.work() + MOST_WORK };
    shrinker.end_with_run();
    let mut chunk = shrinker.example.steps.len() / 4;
    while chunk > 8 {
        shrinker.remove(chunk, Match::Content);
        chunk /= 2;
    }
    loop {
        while shrinker.remove(1, Match::Content) {}
        shrinker.reorder();
        if !shrinker.remove(1, Match::Place) {
            return shrinker.example;
        }
    }
}

struct Shrinker<'a> {
    rules: &'a Rules,
    example: Example,
    is_apt: &'a dyn Fn(&Example) -> bool,
    meter: &'a Meter<'a>,
    give_up: u64,
}

impl Shrinker<'_> {
    /// A quiet run takes many dull deliveries at its end. One `run` says them all.
    fn end_with_run(&mut self) {
        if !self.rules.needs_quiet() {
            return;
        }
        let (mut before, mut index) = (Replay::new(self.rules, self.meter), 0);
        while index < self.example.steps.len() && self.meter.work() < self.give_up {
            if let Some(example) = before.clone().finish([].into_iter(), Match::Content, true).filter(self.is_apt) {
                self.example = example;
                return;
            }
            let stride = 1 + index / 16;
            self.example.lines().skip(index).take(stride).for_each(|line| _ = before.take(line, Match::Content));
            index += stride;
        }
    }

    /// Tries to do without each stretch of this many steps, and returns whether one could go.
    fn remove(&mut self, length: usize, matching: Match) -> bool {
        let (mut before, mut has_shrunk) = (Replay::new(self.rules, self.meter), false);
        while before.steps.len() < self.example.steps.len() && self.meter.work() < self.give_up {
            let index = before.steps.len();
            let rest = self.example.lines().skip(index + length);
            match before.clone().finish(rest, matching, self.example.runs_on).filter(self.is_apt) {
                Some(example) => (self.example, has_shrunk) = (example, true),
                None => {
                    self.example.lines().skip(index).take(length).for_each(|line| _ = before.take(line, Match::Place))
                }
            }
        }
        has_shrunk
    }

    /// Tells it in waves, one process at a time, with each crash and its losses as early as they can be.
    fn reorder(&mut self) {
        let steps = &self.example.steps;
        let mut places: Vec<(u32, Option<ProcessId>)> = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            let wave =
                step.message.as_ref().filter(|_| matches!(step.action, Action::Deliver(..))).map_or(0, |m| m.depth);
            let own = (wave, step.actor().filter(|_| wave > 0));
            let earlier = (0..index).filter(|&earlier| must_precede(&steps[earlier], step));
            places.push(earlier.map(|earlier| places[earlier]).fold(own, Ord::max));
        }
        let mut order: Vec<usize> = (0..steps.len()).collect();
        order.sort_by_key(|&index| places[index]);
        let lines = order.iter().map(|&index| (&steps[index], &steps[index].action));
        if let Some(example) =
            Replay::new(self.rules, self.meter).finish(lines, Match::Content, self.example.runs_on).filter(self.is_apt)
        {
            self.example = example;
        }
    }
}

/// Whether swapping these two steps could change what either does, or which operation came first.
fn must_precede(earlier: &Step, later: &Step) -> bool {
    let depends_on_being_up = |step: &Step, p| match step.action {
        Action::Suspect { target, .. } => target == p,
        Action::Drop(link, _) | Action::Resend(link, _) => link.from == p,
        _ => step.sent.iter().any(|envelope| envelope.link.to == p),
    };
    let is_upset_by = |step: &Step, other: &Step| match other.action {
        Action::Recover(p) => depends_on_being_up(step, p) || step.crashed(),
        _ => {
            other.crashed()
                && step.sent.is_empty() | step.suspicion.is_some()
                && other.actor().is_some_and(|p| depends_on_being_up(step, p))
        }
    };
    let place = |step: &Step| step.actor().or(step.message.as_ref().map(|envelope| envelope.link.to));
    let is_drop = matches!(later.action, Action::Drop(..));
    let shows = |step: &Step, is_it: fn(&Observation) -> bool| step.observations.iter().any(is_it);
    (place(earlier) == place(later) && !is_drop)
        || shows(earlier, |it| matches!(it, Observation::Returned(_)))
            && shows(later, |it| matches!(it, Observation::Called(_)))
        || later.message.as_ref().is_some_and(|message| earlier.sent.iter().any(|sent| sent.id == message.id))
        || is_upset_by(earlier, later)
        || is_upset_by(later, earlier)
}

impl Example {
    fn lines(&self) -> impl Iterator<Item = (&Rc<Step>, &Action)> + Clone {
        self.steps.iter().zip(&self.spelled)
    }
}

#[derive(Clone)]
struct Replay<'a> {
    rules: &'a Rules,
    meter: &'a Meter<'a>,
    trial: Trial,
    steps: Vec<Rc<Step>>,
    spelled: Vec<Action>,
}

impl<'a> Replay<'a> {
    fn new(rules: &'a Rules, meter: &'a Meter) -> Self {
        Self { rules, meter, trial: rules.start.clone(), steps: Vec::new(), spelled: Vec::new() }
    }

    fn take(&mut self, (step, spelled): (&Rc<Step>, &Action), matching: Match) -> Option<()> {
        let world = self.trial.world();
        let action = match step.message.as_ref().filter(|_| matching == Match::Content) {
            Some(wanted) => world.spell(&step.action.clone().picking(counterpart(world, &step.action, wanted)?)),
            None => spelled.clone(),
        };
        let step = self.rules.take(&mut self.trial, &action)?;
        self.meter.spend_on_rules(step.work);
        self.steps.push(Rc::new(step));
        self.spelled.push(action);
        Some(())
    }

    /// Plays the lines, stopping as soon as the goals are met, and then `run` if it may.
    fn finish<'l>(
        mut self,
        lines: impl Iterator<Item = (&'l Rc<Step>, &'l Action)>,
        matching: Match,
        may_run_on: bool,
    ) -> Option<Example> {
        let mut solved = self.rules.solved_under(&self.trial);
        for line in lines {
            if solved.is_some() {
                break;
            }
            self.meter.spend(2 * STEP);
            match self.take(line, matching) {
                Some(()) if self.rules.is_spoilt(&self.trial) => return None,
                Some(()) => solved = self.rules.solved_under(&self.trial),
                None if matching == Match::Place => return None,
                None => {}
            }
        }
        let runs_on = solved.is_none() && may_run_on;
        if runs_on {
            self.run()?;
            solved = self.rules.solved_under(&self.trial);
        }
        Some(Example { detection: solved?, steps: self.steps, spelled: self.spelled, runs_on, end: self.trial })
    }

    /// Does what `run` does, unless that takes a step that the rules refuse, or does not end soon.
    fn run(&mut self) -> Option<()> {
        let give_up = self.meter.work() + MOST_WORK / 200;
        for _ in 0..limits::WAVES / 5 {
            let wave = self.trial.world().all_due();
            if wave.is_empty() {
                return Some(());
            }
            for action in &wave {
                self.meter.spend(STEP);
                // A pending `interrupt` can take away what was due when the wave began.
                if self.trial.world().resolve(action).is_ok() {
                    self.meter.spend_on_rules(self.rules.take(&mut self.trial, action)?.work);
                }
                if self.meter.work() > give_up || self.rules.is_flooded(&self.trial) {
                    return None;
                }
            }
        }
        None
    }
}

/// The message on the same link that is most like the one wanted: in what it says, or else in which send it is.
fn counterpart(world: &World, action: &Action, wanted: &Envelope) -> Option<Which> {
    let likeness = |envelope: &&Envelope| (envelope.message == wanted.message, envelope.send == wanted.send);
    let best = if matches!(action, Action::Resend(..)) {
        world.stubborn.dropped().filter(|envelope| envelope.link == wanted.link).max_by_key(likeness)
    } else {
        world.network.on(wanted.link).max_by_key(likeness)
    };
    best.filter(|envelope| likeness(envelope) != (false, false)).map(|envelope| Which::Id(envelope.id))
}
