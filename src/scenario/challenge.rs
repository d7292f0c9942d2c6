//! Challenges: a starting point, a goal and a budget of faults, and whether an attempt meets them.
//!
//! These are the only rules: the page, `roundtable check` and the search all play by them. So when the
//! search finds no way to the goal, no student can find one either.

use std::rc::Rc;

use super::faults::NO_NEW_REQUESTS;
use super::{Command, Expectation, Faults, Run, Tally, Term};
use crate::check::{Assumption, Cause, Moment};
use crate::sim::{Action, Later, Setup, Step, Suspicion, World};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Challenge {
    /// The step at which its last term stands. Attempts go on from there.
    pub start: usize,
    /// All must be met at one moment.
    pub goals: Vec<Expectation>,
    pub allowed: Faults,
    pub lifted: Vec<Assumption>,
    pub hints: bool,
    /// The liftable assumptions that are neither lifted nor broken at the start.
    kept: Vec<Assumption>,
    opening: Tally,
    later: Later,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Open,
    Solved,
    /// The attempt has broken a rule, for this reason.
    Failed(String),
}

impl Challenge {
    /// A challenge that begins at this moment.
    pub fn new(start: &Moment, goals: Vec<Expectation>, allowed: Faults, lifted: &[Assumption]) -> Self {
        let (lifted, mut kept): (Vec<_>, Vec<_>) =
            Self::liftable(start.setup()).iter().partition(|assumption| lifted.contains(assumption));
        kept.retain(|&assumption| start.breach(assumption).is_none());
        Self {
            start: start.world.steps,
            goals,
            allowed,
            lifted,
            hints: true,
            kept,
            opening: Tally::new(&start.world),
            later: start.world.later().clone(),
        }
    }

    /// The challenge that a run sets, if it has a goal.
    pub fn of(run: &Run) -> Option<Self> {
        Self::terms_of(run).filter(|challenge| !challenge.goals.is_empty())
    }

    /// What a run's `goal`, `allow`, `lift` and `hints` lines say, if it has any. There may be no goal.
    pub fn terms_of(run: &Run) -> Option<Self> {
        let (mut goals, mut allowed, mut lifted) = (Vec::new(), Faults::default(), Vec::new());
        let mut last = None;
        for (index, line) in run.scene().lines.iter().enumerate() {
            let Some(Command::Challenge(term)) = &line.command else { continue };
            last = Some(index);
            match term {
                Term::Goal(goal) => goals.push(goal.clone()),
                Term::Allow(fault, count) => allowed[*fault] = *count,
                Term::Lift(assumption) => lifted.push(*assumption),
                Term::Hints(_) | Term::Exercise(_) => {}
            }
        }
        let mut start = run.moment_at(run.step_before(last?));
        // A setting below that line is part of the attempt, although it takes no step.
        start.world.configure(run.settings_before(last?));
        Some(Self { hints: run.scene().has_hints(), ..Self::new(&start, goals, allowed, &lifted) })
    }

    /// The assumptions that bind an attempt unless they are lifted. It would be unfair to fail one over
    /// something that the algorithm never relied on, but every algorithm needs to hear of a crash.
    pub fn liftable(setup: &Setup) -> &'static [Assumption] {
        use Assumption::{CleanCrash, Completeness, TimelyLinks};
        match [CleanCrash, TimelyLinks].map(|assumption| Assumption::for_safety(setup).contains(&assumption)) {
            [true, true] => Assumption::LIFTABLE,
            [true, false] => &[CleanCrash, Completeness],
            [false, true] => &[TimelyLinks, Completeness],
            [false, false] => &[Completeness],
        }
    }

    /// The assumptions that must be kept when the goals are met.
    pub fn kept(&self) -> &[Assumption] {
        &self.kept
    }

    /// The tally of an attempt that has taken these steps from the start.
    pub fn tally(&self, steps: &[Rc<Step>]) -> Tally {
        let mut tally = self.opening;
        steps.iter().for_each(|step| tally.note(step));
        tally
    }

    /// The faults that an attempt has spent by this step.
    pub fn spent(&self, attempt: &Run, step: usize) -> Faults {
        self.tally(attempt.steps().get(self.start..step).unwrap_or_default()).spent
    }

    /// Whether an attempt that has come to this world can take the action, and not fail for good.
    pub fn permits(&self, tally: &Tally, world: &World, action: &Action) -> bool {
        let suspicion = world.suspicion(action);
        let is_untimely = suspicion == Some(Suspicion::Early) && self.kept.contains(&Assumption::TimelyLinks);
        let is_affordable = |fault| tally.spent[fault] < self.allowed[fault];
        !is_untimely
            && tally
                .price(action, suspicion, world.is_queued(action))
                .is_ok_and(|fault| fault.is_none_or(is_affordable))
    }

    /// Whether an attempt that has kept its budget and made no foul is solved at this moment.
    pub fn is_met(&self, moment: &Moment) -> bool {
        self.goals.iter().all(|goal| goal.is_met(moment)) && self.broken(moment).is_none()
    }

    /// How an attempt stands at one of its moments. It must begin with the challenge's own steps.
    pub fn standing(&self, attempt: &Run, moment: &Moment) -> Standing {
        let Some(steps) = attempt.steps().get(self.start..moment.world.steps) else { return Standing::Open };
        let tally = self.tally(steps);
        if let Some(fault) = tally.spent.first_over(self.allowed) {
            let allowed = fault.counted(self.allowed[fault]);
            return Standing::Failed(format!("the challenge allows {allowed}, and this run has more"));
        }
        let queues_more = moment.world.later().ever_queued() > self.later.ever_queued();
        if let Some(foul) = tally.foul.or(queues_more.then_some(NO_NEW_REQUESTS)) {
            return Standing::Failed(foul.into());
        }
        let breaks =
            |how, assumption: Assumption| Standing::Failed(format!("{how}, which breaks `{}`", assumption.name()));
        match self.broken(moment) {
            Some(assumption @ Assumption::CleanCrash) => {
                breaks("a crashed process's message was lost although a later one arrived", assumption)
            }
            Some(assumption @ Assumption::TimelyLinks) => breaks(
                "a crashed process was suspected before its messages to that observer were delivered or dropped",
                assumption,
            ),
            _ if self.is_met(moment) => Standing::Solved,
            _ if moment.world.error.is_some() => {
                Standing::Failed("the run has stopped at an error in a listing".into())
            }
            // A crash that nobody has noticed yet can still be noticed.
            _ => Standing::Open,
        }
    }

    /// Why an open attempt is not solved at this moment, if every goal is met.
    pub fn obstacle(&self, moment: &Moment) -> Option<String> {
        let is_reached = moment.world.steps >= self.start && self.goals.iter().all(|goal| goal.is_met(moment));
        let breach = moment.breach(self.broken(moment).filter(|_| is_reached)?)?;
        let Cause::CrashUnnoticed { observer, target } = breach.cause else { return None };
        Some(format!(
            "a crash goes unnoticed, which the challenge does not allow: {target} is down, and {observer} does not suspect it"
        ))
    }

    fn broken(&self, moment: &Moment) -> Option<Assumption> {
        self.kept.iter().copied().find(|&assumption| moment.breach(assumption).is_some())
    }

    /// Marks a hand-in at this step against the lecturer's own run. Whatever the hand-in says about
    /// goals and budgets is ignored.
    pub fn mark(&self, set: &Run, attempt: &Run, step: usize) -> Standing {
        let same = |(ours, theirs): (&Rc<Step>, &Rc<Step>)| {
            ours.action == theirs.action && ours.observations == theirs.observations && ours.effects == theirs.effects
        };
        if attempt.scene().setup != set.scene().setup {
            Standing::Failed(
                "it has another algorithm, listing, number of processes or set of safeguards than the challenge".into(),
            )
        } else if step.min(attempt.steps().len()) < self.start
            || !set.steps()[..self.start].iter().zip(attempt.steps()).all(same)
        {
            Standing::Failed("it does not begin with the challenge's own steps".into())
        } else if *attempt.moment_at(self.start).world.later() != self.later {
            Standing::Failed(NO_NEW_REQUESTS.into())
        } else {
            self.standing(attempt, &attempt.moment_at(step))
        }
    }
}
