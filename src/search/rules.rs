//! A question as a [`Challenge`] on the real simulator: the steps that are open, and when it is solved.
//!
//! Every other part of the search either plays by it directly or has its result checked against it.

use std::rc::Rc;

use super::rounds::{Limit, furthest};
use super::{Bounds, Engine, Question};
use crate::check::{Assumption, Moment, Property, Status};
use crate::listing::analysis::Analysis;
use crate::model::{ProcessId, ProcessSet, Round};
use crate::scenario::{Challenge, Expectation, Fault, Run, Tally};
use crate::sim::{Action, Detection, Setting, Setup, Step, Which, World};

/// A listing can answer each message with several. No continuation is followed once it has this many more in flight.
const FLOOD: usize = 20_000;

pub(super) struct Rules {
    pub setup: Setup,
    /// If a violation is looked for, and this is another: the library's own stack, with every safeguard.
    pub original: Option<Setup>,
    /// It begins at the end of the scenario.
    pub challenge: Challenge,
    /// The `heal` and `release` that lead from the end of the scenario to `start`.
    pub opening: Vec<Action>,
    pub start: Trial,
    pub limit: Limit,
}

/// A continuation that has kept the rules so far.
#[derive(Clone)]
pub(super) struct Trial {
    pub moment: Moment,
    pub tally: Tally,
}

impl Rules {
    pub fn new(run: &Run, question: &Question, engine: Engine, rounds: Option<Round>) -> Result<Self, String> {
        let (setup, has_failed) = (run.scene().setup.clone(), run.end().world.error.is_some());
        let is_asked = |step: &Rc<Step>| matches!(&step.action, Action::Request(_, it) if it.verb.event.is_some());
        let has_requests = run.end().world.later().ever_queued() > 0 || run.steps().iter().any(is_asked);
        if let Some(verb) = setup.interface().verbs().first().filter(|_| !has_failed && !has_requests) {
            let verb = verb.keyword;
            return Err(format!(
                "the search makes no requests of its own, and this run has none: add a `{verb}` first"
            ));
        }
        let challenge = Challenge::new(run.end(), question.goals.clone(), question.allowed, &question.lifted);
        let engine = if looks_inside(&question.goals) { Engine::Listings } else { engine };
        let mut start = Trial { moment: engine.end_of(run), tally: challenge.tally(&[]) };
        let world = &run.end().world;
        let slow = setup.everyone().iter().filter(|&p| world.host(p).slow);
        let mut opening: Vec<Action> =
            world.is_split().then_some(Action::Heal).into_iter().chain(slow.map(Action::Release)).collect();
        if has_failed || challenge.is_met(run.end()) {
            opening.clear();
        }
        for action in &opening {
            start.moment.apply(action).map_err(|refusal| refusal.to_string())?;
        }
        let seeks_a_round = question.goals.iter().any(|goal| matches!(goal, Expectation::Reaches(_)));
        let limit = match rounds {
            // No schedule stays within a round that the start is beyond.
            Some(rounds) => Limit::Fixed(start.rounds().fold(rounds, Round::max)),
            None if seeks_a_round => Limit::None,
            None => Limit::usual(&setup),
        };
        let mut rules = Self { setup, original: None, challenge, opening, start, limit };
        if rules.to_violate().next().is_some() {
            rules.original = original(&rules.setup).map(|original| engine.set_up(original));
        }
        Ok(rules)
    }

    pub fn bounds(&self, rounds: Option<Round>) -> Bounds {
        let allowed = self.challenge.allowed;
        Bounds {
            processes: self.setup.processes,
            crashes: allowed[Fault::Crashes],
            false_suspicions: allowed[Fault::FalseSuspicions],
            restores: allowed[Fault::Restores],
            recoveries: allowed[Fault::Recoveries],
            rounds,
        }
    }

    /// What the reduction hints of listings come from. A goal that looks inside a process leaves nothing to forget.
    pub fn analysis(&self) -> Analysis {
        let process = &self.start.world().hosts[0].node.process;
        if looks_inside(&self.challenge.goals) { Analysis::default() } else { Analysis::of(process) }
    }

    pub fn can_fail(&self) -> bool {
        self.start.world().hosts.iter().any(|host| host.node.process.can_fail())
    }

    /// The assumptions that the goals ask to be kept.
    pub fn to_keep(&self) -> impl Iterator<Item = Assumption> {
        self.challenge.goals.iter().filter_map(|goal| match *goal {
            Expectation::Assumption { assumption, kept: true } => Some(assumption),
            _ => None,
        })
    }

    pub fn is_flooded(&self, trial: &Trial) -> bool {
        trial.world().network.len() > self.start.world().network.len() + FLOOD
    }

    pub fn keeps(&self, assumption: Assumption) -> bool {
        self.challenge.kept().contains(&assumption)
    }

    /// Whether a fault of this kind may still happen.
    pub fn has_left(&self, trial: &Trial, fault: Fault) -> bool {
        trial.tally.spent[fault] < self.challenge.allowed[fault]
    }

    /// The properties that the goals ask to be violated.
    pub fn to_violate(&self) -> impl Iterator<Item = Property> {
        self.challenge.goals.iter().filter_map(|goal| match *goal {
            Expectation::Property(property, Status::Violated) => Some(property),
            _ => None,
        })
    }

    /// Whether a violation that the goals ask for, and this run ends in, goes away in the [original](Self::original).
    pub fn needs_the_change(&self, run: &Run) -> bool {
        let original = self.original.clone().map(|original| run.under(original));
        original.is_some_and(|original| self.to_violate().any(|property| original.status(property) != Status::Violated))
    }

    /// Whether the goals can be met only in a quiet run.
    pub fn needs_quiet(&self) -> bool {
        self.challenge.goals.iter().any(|goal| match *goal {
            Expectation::Property(property, status) => status == Status::Violated && property.is_liveness(&self.setup),
            Expectation::AnyViolated(ref properties) => properties.iter().all(|it| it.is_liveness(&self.setup)),
            Expectation::Assumption { assumption, kept } => {
                !kept && matches!(assumption, Assumption::Completeness | Assumption::StableLeader)
            }
            _ => false,
        })
    }

    /// Whether a run that goes round in a circle would leave the question open. The library's algorithms have none.
    pub fn minds_loops(&self) -> bool {
        self.needs_quiet() && self.setup.stack.is_edited()
    }

    /// Whether some goal is easier to meet while something is due, as a timeout is across a partition.
    pub fn shuns_quiet(&self) -> bool {
        let shuns = |goal: &Expectation| {
            matches!(
                goal,
                Expectation::Property(_, Status::Pending)
                    | Expectation::Assumption { assumption: Assumption::StableLeader, kept: true }
            )
        };
        !self.needs_quiet() && self.challenge.goals.iter().any(shuns)
    }

    /// The processes that the scenario has told to crash in their next step.
    pub fn interrupted(&self) -> ProcessSet {
        let interrupts = self.start.world().settings().interrupts;
        self.setup.everyone().iter().filter(|p| interrupts[p.index()].is_some()).collect()
    }

    /// Everything that may happen next and would change something, faults last.
    pub fn options(&self, trial: &Trial) -> Vec<Action> {
        let (world, everyone) = (trial.world(), self.setup.everyone());
        if world.error.is_some() {
            return Vec::new();
        }
        let flying = world.network.all();
        let change_of_mind = |observer, target| {
            if world.host(observer).suspected.contains(target) {
                restore(observer, target)
            } else {
                suspect(observer, target)
            }
        };
        let changes_of_mind = |observer| everyone.without(observer).iter().map(move |p| change_of_mind(observer, p));
        let all = (flying.iter().map(|envelope| Action::Deliver(envelope.link, Which::Id(envelope.id))))
            .chain(world.stubborn.dropped().map(|envelope| Action::Resend(envelope.link, Which::Id(envelope.id))))
            .chain(world.ready_requests())
            .chain(flying.iter().map(|envelope| Action::Drop(envelope.link, Which::Id(envelope.id))))
            .chain(world.up().iter().flat_map(changes_of_mind))
            .chain(everyone.iter().map(|p| if world.is_up(p) { Action::Crash(p) } else { Action::Recover(p) }));
        all.filter(|action| self.challenge.permits(&trial.tally, world, action)).collect()
    }

    /// Takes a step, unless the rules or the simulator refuse it, or it is a change of mind that changes nothing.
    pub fn take(&self, trial: &mut Trial, action: &Action) -> Option<Step> {
        let is_idle = matches!(action, Action::Suspect { .. } | Action::Restore { .. })
            && trial.world().suspicion(action).is_none();
        if is_idle || !self.challenge.permits(&trial.tally, trial.world(), action) {
            return None;
        }
        let step = trial.moment.apply(action).ok()?;
        trial.tally.note(&step);
        Some(step)
    }

    /// Whether `clean-crash` binds and is broken, with no recovery left that could mend it.
    pub fn is_spoilt(&self, trial: &Trial) -> bool {
        self.keeps(Assumption::CleanCrash)
            && !self.has_left(trial, Fault::Recoveries)
            && trial.moment.breach(Assumption::CleanCrash).is_some()
    }

    /// The kind of detection under which the goals are met now, if there is one. It decides whether a
    /// run with nothing in flight is quiet, and a continuation may change it like any scenario.
    pub fn solved_under(&self, trial: &Trial) -> Option<Detection> {
        let settings = trial.world().settings();
        if trial.world().error.is_some() {
            return self.has_failed_fairly(&trial.moment).then_some(settings.detection);
        }
        if self.challenge.is_met(&trial.moment) {
            return Some(settings.detection);
        }
        if !trial.world().network.is_empty() {
            return None;
        }
        let other = if settings.detection == Detection::Auto { Detection::Manual } else { Detection::Auto };
        let mut moment = trial.moment.clone();
        moment.world.configure(settings.with(Setting::Detection(other)));
        self.challenge.is_met(&moment).then_some(other)
    }

    /// A rule that cannot run is a finding whatever the goals, unless it takes breaking what the question keeps.
    /// A run that has come to one before the search begins can come to nothing else.
    pub fn has_failed_fairly(&self, moment: &Moment) -> bool {
        let mut kept = self.challenge.kept().iter().copied().chain(self.to_keep());
        moment.world.error.is_some()
            && (self.start.world().error.is_some() || kept.all(|assumption| moment.breach(assumption).is_none()))
    }
}

fn looks_inside(goals: &[Expectation]) -> bool {
    goals.iter().any(|goal| matches!(goal, Expectation::Inside(..)))
}

fn original(setup: &Setup) -> Option<Setup> {
    let unedited = setup.unedited().unwrap_or_else(|| setup.clone());
    let original = unedited.without().iter().try_fold(unedited.clone(), |setup, safeguard| setup.toggled(safeguard));
    original.ok().filter(|original| original != setup)
}

impl Trial {
    pub fn world(&self) -> &World {
        &self.moment.world
    }

    /// How far each process that is up has come, as a [`Limit`] counts it.
    pub fn rounds(&self) -> impl Iterator<Item = Round> {
        self.world().up().iter().map(|p| furthest(&self.world().host(p).node.process))
    }

    /// The number of this sender's earliest send of which a copy was dropped and not sent again.
    pub fn first_dropped(&self, sender: ProcessId) -> Option<u32> {
        self.moment.monitor.dropped(sender).next().map(|(send, _)| send)
    }

    pub fn last_arrived(&self, sender: ProcessId) -> u32 {
        self.moment.monitor.last_arrived(sender)
    }
}

/// How a slice of a search ended.
pub(super) enum Outcome {
    /// Steps from the start that are meant to reach the goals.
    Found(Vec<Rc<Step>>),
    /// Every continuation has been tried, or every one that stays within this round.
    Exhausted(Option<Round>),
    /// The same, but one of them may never fall quiet, and the goals are judged only then.
    Endless,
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
