//! What a continuation may do, and when it has reached the goals, on the real simulator.
//!
//! These are the rules of a [`Challenge`]. Every other part of the search either plays by them directly
//! or has its result checked against them.

use std::rc::Rc;

use strum::VariantArray;

use super::Question;
use crate::check::{Assumption, Moment, Status};
use crate::protocol::{ProcessId, ProcessSet, Setup};
use crate::scenario::{Challenge, Expectation, Fault, Faults, Run};
use crate::sim::{Action, Detection, Link, Setting, Step, Suspicion, Which, World};

#[derive(Clone)]
pub(super) struct Rules {
    pub setup: Setup,
    pub goals: Vec<Expectation>,
    pub allowed: Faults,
    /// The liftable assumptions that still bind: neither lifted nor broken already.
    pub kept: Vec<Assumption>,
    /// The `heal` and `release` that lead from the end of the scenario to `start`.
    pub opening: Vec<Action>,
    pub start: Trial,
}

/// What `clean-crash` asks about one sender's sends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Marks {
    pub first_dropped: Option<u32>,
    pub last_arrived: u32,
}

/// A continuation that has kept the rules so far.
#[derive(Clone)]
pub(super) struct Trial {
    pub moment: Moment,
    pub left: Faults,
    /// By sender.
    pub marks: Vec<Marks>,
    /// Who has had a message dropped for good.
    pub has_lost: ProcessSet,
}

impl Rules {
    pub fn new(run: &Run, question: &Question) -> Result<Self, String> {
        let setup = run.scene().setup;
        if !run.steps().iter().any(|step| matches!(step.action, Action::Propose(..) | Action::Broadcast(..))) {
            let verb = if setup.algorithm.is_total_order() { "broadcast" } else { "propose" };
            return Err(format!(
                "the search makes no requests of its own, and this run has none: add a `{verb}` first"
            ));
        }
        // A hint is asked in mid-attempt, but what binds was settled where its challenge began.
        let challenge = Challenge::of(run).filter(|challenge| challenge.goals == question.goals);
        let beginning = run.moment_at(challenge.map_or(usize::MAX, |challenge| challenge.start));
        let binds =
            |assumption: &Assumption| !question.lifted.contains(assumption) && beginning.breach(*assumption).is_none();

        let mut start = Trial {
            moment: run.end().clone(),
            left: question.allowed,
            marks: vec![Marks::default(); setup.processes.into()],
            has_lost: ProcessSet::EMPTY,
        };
        run.steps().iter().for_each(|step| start.note(step));
        let world = &run.end().world;
        let slow = setup.everyone().iter().filter(|&p| world.host(p).slow);
        let opening: Vec<Action> =
            world.is_split().then_some(Action::Heal).into_iter().chain(slow.map(Action::Release)).collect();
        for action in &opening {
            start.moment.apply(action).map_err(|refusal| refusal.to_string())?;
        }
        Ok(Self {
            setup,
            goals: question.goals.clone(),
            allowed: question.allowed,
            kept: Assumption::LIFTABLE.iter().copied().filter(binds).collect(),
            opening,
            start,
        })
    }

    pub fn keeps(&self, assumption: Assumption) -> bool {
        self.kept.contains(&assumption)
    }

    /// Whether the goals can be met only in a quiet run.
    pub fn needs_quiet(&self) -> bool {
        self.goals.iter().any(|goal| match *goal {
            Expectation::Property(property, status) => {
                status == Status::Violated && property.is_liveness(self.setup.algorithm)
            }
            Expectation::Assumption { assumption, kept } => {
                !kept && matches!(assumption, Assumption::Completeness | Assumption::StableLeader)
            }
            Expectation::Decision(..) | Expectation::Log(..) | Expectation::Reaches(_) => false,
        })
    }

    /// The processes that the scenario has told to crash in their next step.
    pub fn interrupted(&self) -> ProcessSet {
        let interrupts = self.start.world().settings().interrupts;
        self.setup.everyone().iter().filter(|p| interrupts[p.index()].is_some()).collect()
    }

    pub fn allows(&self, trial: &Trial, action: &Action) -> bool {
        let world = trial.world();
        match *action {
            Action::Deliver(..) | Action::Resend(..) => true,
            Action::Drop(link, _) => !world.is_up(link.from),
            Action::Crash(p) => world.is_up(p) && trial.left[Fault::Crashes] > 0,
            Action::Recover(p) => !world.is_up(p) && trial.left[Fault::Recoveries] > 0,
            Action::Suspect { observer, target, .. } => {
                let is_possible = if world.is_up(target) {
                    observer != target && trial.left[Fault::FalseSuspicions] > 0
                } else {
                    !self.keeps(Assumption::TimelyLinks)
                        || world.network.count(Link { from: target, to: observer }) == 0
                };
                is_possible && world.is_up(observer) && !world.host(observer).suspected.contains(target)
            }
            Action::Restore { observer, target, .. } => {
                world.host(observer).suspected.contains(target) && trial.left[Fault::Restores] > 0
            }
            Action::Propose(..)
            | Action::Broadcast(..)
            | Action::Read(..)
            | Action::Wipe(_)
            | Action::Slow(_)
            | Action::Release(_)
            | Action::Partition(_)
            | Action::Heal => false,
        }
    }

    /// Everything that may happen next, faults last.
    pub fn options(&self, trial: &Trial) -> Vec<Action> {
        let (world, everyone) = (trial.world(), self.setup.everyone().iter());
        let flying = world.network.all();
        let pairs = everyone.clone().flat_map(|observer| everyone.clone().map(move |target| (observer, target)));
        let all = (flying.iter().map(|envelope| Action::Deliver(envelope.link, Which::Id(envelope.id))))
            .chain(world.stubborn.dropped().map(|envelope| Action::Resend(envelope.link, Which::Id(envelope.id))))
            .chain(flying.iter().map(|envelope| Action::Drop(envelope.link, Which::Id(envelope.id))))
            .chain(pairs.flat_map(|(observer, target)| [suspect(observer, target), restore(observer, target)]))
            .chain(everyone.clone().flat_map(|p| [Action::Crash(p), Action::Recover(p)]));
        all.filter(|action| self.allows(trial, action)).collect()
    }

    /// Takes a step, unless the rules or the simulator refuse it.
    pub fn take(&self, trial: &mut Trial, action: &Action) -> Option<Step> {
        if !self.allows(trial, action) {
            return None;
        }
        let step = trial.moment.apply(action).ok()?;
        trial.note(&step);
        let fault = match (action, step.suspicion) {
            (Action::Crash(_), _) => Some(Fault::Crashes),
            (Action::Recover(_), _) => Some(Fault::Recoveries),
            (_, Some(Suspicion::False)) => Some(Fault::FalseSuspicions),
            (_, Some(Suspicion::Withdrawn)) => Some(Fault::Restores),
            (_, Some(Suspicion::True | Suspicion::Early) | None) => None,
        };
        if let Some(fault) = fault {
            trial.left[fault] -= 1;
        }
        Some(step)
    }

    /// Whether `clean-crash` binds and is broken, with no recovery left that could mend it.
    pub fn is_spoilt(&self, trial: &Trial) -> bool {
        self.keeps(Assumption::CleanCrash)
            && trial.left[Fault::Recoveries] == 0
            && trial.moment.breach(Assumption::CleanCrash).is_some()
    }

    /// The kind of detection under which the goals are met now, if there is one. It decides whether a
    /// run with nothing in flight is quiet, and a continuation may change it like any scenario.
    pub fn solved_under(&self, trial: &Trial) -> Option<Detection> {
        let settings = trial.world().settings();
        if self.is_solved(&trial.moment) {
            return Some(settings.detection);
        }
        if !trial.world().network.is_empty() {
            return None;
        }
        let other = if settings.detection == Detection::Auto { Detection::Manual } else { Detection::Auto };
        let mut moment = trial.moment.clone();
        moment.world.configure(settings.with(Setting::Detection(other)));
        self.is_solved(&moment).then_some(other)
    }

    pub fn is_solved(&self, moment: &Moment) -> bool {
        self.goals.iter().all(|goal| goal.is_met(moment)) && self.kept.iter().all(|&kept| moment.breach(kept).is_none())
    }

    /// The same rules as a challenge that begins at this step.
    pub fn as_challenge(&self, start: usize) -> Challenge {
        let lifted = Assumption::VARIANTS.iter().copied().filter(|&assumption| !self.keeps(assumption)).collect();
        Challenge { start, goals: self.goals.clone(), allowed: self.allowed, lifted, hints: true }
    }
}

impl Trial {
    pub fn world(&self) -> &World {
        &self.moment.world
    }

    fn note(&mut self, step: &Step) {
        if let Some(envelope) = &step.message {
            let marks = &mut self.marks[envelope.link.from.index()];
            if matches!(step.action, Action::Deliver(..)) {
                marks.last_arrived = marks.last_arrived.max(envelope.send);
            } else if matches!(step.action, Action::Drop(..)) {
                marks.first_dropped = Some(marks.first_dropped.unwrap_or(u32::MAX).min(envelope.send));
            }
        }
        step.lost_for_good.iter().for_each(|envelope| self.has_lost.insert(envelope.link.from));
    }
}

/// How a slice of a search ended.
pub(super) enum Outcome {
    /// Steps from the start that are meant to reach the goals.
    Found(Vec<Rc<Step>>),
    /// Every continuation has been tried.
    Exhausted,
    /// It can go on.
    Paused,
    /// It cannot go on, and has not tried everything.
    Stuck,
}

pub(super) fn suspect(observer: ProcessId, target: ProcessId) -> Action {
    Action::Suspect { observer, target, auto: false }
}

pub(super) fn restore(observer: ProcessId, target: ProcessId) -> Action {
    Action::Restore { observer, target, auto: false }
}
