//! A question, translated into what the reduced search has to keep track of.
//!
//! The translation may admit more than the rules do, and never less. So `holds` carries over, while a
//! counterexample has to be confirmed on the real simulator.

use crate::check::{Assumption, Property, Status};
use crate::interface::{Focus, Request, View};
use crate::model::{Outlook, ProcessId, ProcessSet, Round};
use crate::scenario::{Expectation, Fact, Fault, Faults};
use crate::search::rounds::Limit;
use crate::search::rules::Rules;
use crate::sim::Setup;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    pub setup: Setup,
    pub allowed: Faults,
    /// By process: the requests that are queued, last first.
    pub later: Vec<Vec<Request>>,
    pub limit: Limit,
    /// All that the goals ask of the judge.
    pub focus: Focus,
    /// The assumptions that bind.
    pub clean: bool,
    pub timely: bool,
    pub complete: bool,
    /// Whether the goals need a quiet run, and whether all must then trust one live process.
    pub quiet: bool,
    pub stable_leader: bool,
    /// The round that some survivor must have reached. Reduction hints take no account of rounds.
    pub round: Option<Round>,
    /// What must be true inside these processes, which must be up. No step is silent that changes whether it is.
    pub facts: Vec<(ProcessId, Fact)>,
    /// Whether the goals ignore all that a crashed process decided or delivered.
    pub only_the_correct: bool,
    /// Whether a goal may need a crash to come before anyone notices it.
    pub early_crashes: bool,
    /// Those that the goals keep from crashing.
    pub spared: ProcessSet,
    pub interrupted: ProcessSet,
    /// Those that a postponed false suspicion may name although they are down by then. Without any, every
    /// false suspicion is raised on time, which takes more states and admits no impossible run.
    pub backdated: ProcessSet,
    /// Whether a message whose sender nobody needs to know may count as a rumour: one copy for each process, which is
    /// never lost and holds up no suspicion. That takes far fewer states where all relay it, and admits impossible runs.
    pub rumours: bool,
    pub sharing: Sharing,
    /// Whether every send matters, even one that is of no use.
    pub counts_messages: bool,
    pub amnesia: bool,
    /// The fewest processes that must be up at the end, even of a run that ends in an error.
    pub survivors: u32,
    /// Whether the goals contradict the faults allowed, whatever the schedule.
    pub only_errors: bool,
    /// Whether nothing can be found, not even an error.
    pub is_hopeless: bool,
}

/// Which inboxes take their macro-steps from the walk of a larger one. It changes only the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    Never,
    WhereItPays,
    /// Small ones too, so that small tests get to try it.
    Eagerly,
}

impl Scope {
    pub fn of(rules: &Rules) -> Self {
        Self::within(rules, rules.challenge.allowed)
    }

    /// The part of the question that needs no recovery, if that is not all of it. Its `holds` does not carry over.
    pub fn without_recoveries(rules: &Rules) -> Option<Self> {
        let mut allowed = rules.challenge.allowed;
        allowed[Fault::Recoveries] = 0;
        (Self::of(rules).allowed[Fault::Recoveries] > 0).then(|| Self::within(rules, allowed))
    }

    /// For the worst case, which admits no impossible run and counts what a crashed process has sent.
    pub fn for_costs(rules: &Rules) -> Self {
        Self { counts_messages: true, only_the_correct: false, backdated: ProcessSet::EMPTY, ..Self::of(rules) }
    }

    /// Whether the goals let these be down, which a pending `interrupt` can upset.
    pub fn can_do_without(&self, down: ProcessSet) -> bool {
        down.intersection(self.spared).is_empty() && self.setup.everyone().minus(down).len() as u32 >= self.survivors
    }

    fn within(rules: &Rules, mut allowed: Faults) -> Self {
        let (setup, start, goals) = (&rules.setup, &rules.start, &rules.challenge.goals);
        let has_goal = |assumption, kept| goals.contains(&Expectation::Assumption { assumption, kept });
        let binds = |assumption| rules.keeps(assumption) || has_goal(assumption, true);
        let (is_logged, assumes_no_restart) =
            (setup.is_logged(), Assumption::of(setup).contains(&Assumption::NoRestart));

        if has_goal(Assumption::Accuracy, true) {
            allowed[Fault::FalseSuspicions] = 0;
        }
        let mut spared = ProcessSet::EMPTY;
        if has_goal(Assumption::CoordinatorUp, true) {
            spared.insert(ProcessId::FIRST);
        }
        if has_goal(Assumption::NoCrash, true) {
            (spared, allowed[Fault::Crashes]) = (setup.everyone(), 0);
        }
        if has_goal(Assumption::NoRestart, true) && assumes_no_restart {
            allowed[Fault::Recoveries] = 0;
        }
        // An error counts whatever the goals are, but for the assumptions that they keep.
        let can_fail = rules.can_fail();
        let is_needed = |goal: &&Expectation| !can_fail || matches!(goal, Expectation::Assumption { kept: true, .. });
        let survivors = goals.iter().filter(is_needed).map(|goal| survivors_needed(goal, setup)).max().unwrap_or(0);
        let lives = start.world().up().len() as u32 + allowed[Fault::Recoveries];
        allowed[Fault::Crashes] = allowed[Fault::Crashes].min(lives.saturating_sub(survivors));
        let down = setup.everyone().minus(start.world().up());
        let may_crash = allowed[Fault::Crashes] > 0 || !rules.interrupted().is_empty();
        if !may_crash && down.is_empty() {
            allowed[Fault::Recoveries] = 0;
        }

        // These stay broken once they are, and only one kind of step breaks each.
        let lasting = [
            (Assumption::Accuracy, allowed[Fault::FalseSuspicions] > 0),
            (Assumption::TimelyLinks, !binds(Assumption::TimelyLinks)),
            (Assumption::NoRestart, allowed[Fault::Recoveries] > 0 && assumes_no_restart),
            (Assumption::StableStorage, false),
            (Assumption::CoordinatorUp, may_crash),
            (Assumption::NoCrash, may_crash),
        ];
        let is_broken = |assumption| start.moment.breach(assumption).is_some();
        let cannot_keep = lasting.iter().any(|&(it, _)| has_goal(it, true) && is_broken(it));
        let cannot_break = lasting.iter().any(|&(it, can_break)| has_goal(it, false) && !is_broken(it) && !can_break);

        let (timely, quiet) = (binds(Assumption::TimelyLinks), rules.needs_quiet());
        let has_dropped = setup.everyone().iter().any(|p| start.first_dropped(p).is_some());
        // With no link to empty, nothing new need ever be dropped. A state has no way to undo a drop, as a
        // stubborn link can, so that case is left to the replay.
        let drops = if has_dropped { !is_logged } else { timely || quiet };
        let may_backdate = timely && may_crash && allowed[Fault::FalseSuspicions] > 0;
        let may_be_up = if allowed[Fault::Recoveries] > 0 { setup.everyone() } else { start.world().up() };
        let queue = |p| Vec::from_iter(start.world().later().at(p)).into_iter().rev().cloned().collect();
        let is_eased = |goal: &Expectation| matches!(*goal, Expectation::Property(it, Status::Holds) if setup.interface().is_eased_by_a_crash(it));
        Self {
            setup: setup.clone(),
            allowed,
            later: setup.everyone().iter().map(queue).collect(),
            limit: rules.limit,
            focus: focus(goals, setup),
            early_crashes: goals.iter().any(is_eased),
            spared,
            clean: binds(Assumption::CleanCrash) && drops && (may_crash || !down.is_empty()),
            timely,
            complete: binds(Assumption::Completeness),
            quiet,
            stable_leader: has_goal(Assumption::StableLeader, true) && setup.has_leader(),
            round: goals
                .iter()
                .filter_map(|goal| if let Expectation::Reaches(round) = *goal { Some(round) } else { None })
                .max(),
            facts: goals
                .iter()
                .filter_map(
                    |goal| if let Expectation::Inside(p, fact) = goal { Some((*p, fact.clone())) } else { None },
                )
                .collect(),
            only_the_correct: goals.iter().all(|goal| is_about_the_correct(goal, setup)),
            interrupted: rules.interrupted(),
            backdated: if may_backdate { may_be_up } else { ProcessSet::EMPTY },
            rumours: false,
            sharing: Sharing::WhereItPays,
            counts_messages: false,
            amnesia: (allowed[Fault::Recoveries] > 0 && assumes_no_restart)
                || [Assumption::NoRestart, Assumption::StableStorage].iter().any(|&it| is_broken(it)),
            survivors,
            only_errors: cannot_break,
            is_hopeless: cannot_keep || (cannot_break && !can_fail),
        }
    }

    /// The same with rumours, unless the network has to be emptied, or a process may react to a copy of what it has had.
    pub fn with_rumours(self) -> Self {
        Self { rumours: !self.quiet && self.allowed[Fault::Recoveries] == 0 && self.interrupted.is_empty(), ..self }
    }

    /// The next to try after this one has misled: without rumours if there were any, and then without backdating.
    pub fn stricter(&self, had_rumours: bool) -> Option<Self> {
        let backdated = if had_rumours { self.backdated } else { ProcessSet::EMPTY };
        (had_rumours || backdated != self.backdated).then(|| Self { backdated, rumours: false, ..self.clone() })
    }

    pub fn outlook(&self, requests: bool, restores: bool, recoveries: bool) -> Outlook {
        Outlook { requests, restores, recoveries, amnesia: self.amnesia, send_order: self.clean }
    }
}

fn focus(goals: &[Expectation], setup: &Setup) -> Focus {
    let mut focus = Focus::default();
    for goal in goals {
        match *goal {
            Expectation::AnyViolated(ref properties) => focus.properties.extend(properties),
            Expectation::Property(property, _) => focus.properties.push(property),
            Expectation::Decision(..) | Expectation::Log(..) | Expectation::Reads(..) | Expectation::View(..) => {
                focus.outcomes = true;
            }
            Expectation::Assumption { .. }
            | Expectation::Reaches(_)
            | Expectation::Up(..)
            | Expectation::Inside(..)
            | Expectation::Cost(..) => {}
        }
    }
    // A log that comes back from a disk is told from new deliveries by the one that the judge has.
    focus.outcomes |= setup.is_logged() && focus.has_any(&[Property::FifoOrder, Property::CausalOrder]);
    focus
}

fn each(properties: &[Property]) -> impl Iterator<Item = Expectation> {
    properties.iter().map(|&property| Expectation::Property(property, Status::Violated))
}

/// How many processes must be up for this goal to be met.
fn survivors_needed(goal: &Expectation, setup: &Setup) -> u32 {
    match *goal {
        Expectation::Property(Property::Agreement | Property::TotalOrder, Status::Violated) => 2,
        Expectation::Assumption { assumption: Assumption::Majority, kept: true } => setup.majority() as u32,
        Expectation::AnyViolated(ref properties) => {
            each(properties).map(|it| survivors_needed(&it, setup)).min().unwrap_or(0)
        }
        _ => 0,
    }
}

fn is_about_the_correct(goal: &Expectation, setup: &Setup) -> bool {
    match *goal {
        Expectation::AnyViolated(ref properties) => each(properties).all(|it| is_about_the_correct(&it, setup)),
        Expectation::Property(
            Property::Agreement | Property::Termination | Property::TotalOrder | Property::ViewCompleteness,
            _,
        ) => true,
        Expectation::Property(Property::Validity, _) => setup.view() == View::Log,
        Expectation::Assumption { .. } | Expectation::Reaches(_) | Expectation::Up(..) | Expectation::Inside(..) => {
            true
        }
        Expectation::Property(..)
        | Expectation::Cost(..)
        | Expectation::Decision(..)
        | Expectation::Log(..)
        | Expectation::Reads(..)
        | Expectation::View(..) => false,
    }
}
