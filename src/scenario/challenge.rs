//! Challenges: a starting point, a goal and a budget of faults, and whether an attempt meets them.
//!
//! An attempt may do what the search may do, and no more. So when the search finds no way to the
//! goal, no student can find one either.

use std::rc::Rc;

use strum::{IntoStaticStr, VariantArray};

use super::{Command, Expectation, Run, Term};
use crate::check::{Assumption, Moment};
use crate::protocol::ProcessSet;
use crate::sim::{Action, Step, Suspicion};

/// The faults that are rationed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Fault {
    Crashes,
    FalseSuspicions,
    Restores,
    Recoveries,
}

impl Fault {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// In words, as "1 crash" or "2 false suspicions".
    pub fn counted(self, count: u32) -> String {
        let (one, many) = match self {
            Self::Crashes => ("crash", "crashes"),
            Self::FalseSuspicions => ("false suspicion", "false suspicions"),
            Self::Restores => ("withdrawal", "withdrawals"),
            Self::Recoveries => ("recovery", "recoveries"),
        };
        format!("{count} {}", if count == 1 { one } else { many })
    }

    fn is_in(self, step: &Step) -> bool {
        match self {
            Self::Crashes => step.crashed(),
            Self::FalseSuspicions => step.suspicion == Some(Suspicion::False),
            Self::Restores => step.suspicion == Some(Suspicion::Withdrawn),
            Self::Recoveries => matches!(step.action, Action::Recover(_)),
        }
    }
}

/// A number for each kind of fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Faults([u32; 4]);

impl Faults {
    pub const fn new(crashes: u32, false_suspicions: u32, restores: u32, recoveries: u32) -> Self {
        Self([crashes, false_suspicions, restores, recoveries])
    }

    pub fn spent_in(steps: &[Rc<Step>]) -> Self {
        Self(std::array::from_fn(|kind| steps.iter().filter(|step| Fault::VARIANTS[kind].is_in(step)).count() as u32))
    }

    pub fn minus(self, spent: Self) -> Self {
        Self(std::array::from_fn(|kind| self.0[kind].saturating_sub(spent.0[kind])))
    }

    /// The first kind of which there are more here than `allowed` has.
    pub fn first_over(self, allowed: Self) -> Option<Fault> {
        Fault::VARIANTS.iter().copied().find(|&fault| self[fault] > allowed[fault])
    }
}

impl std::ops::Index<Fault> for Faults {
    type Output = u32;

    fn index(&self, fault: Fault) -> &u32 {
        &self.0[fault as usize]
    }
}

impl std::ops::IndexMut<Fault> for Faults {
    fn index_mut(&mut self, fault: Fault) -> &mut u32 {
        &mut self.0[fault as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Challenge {
    /// The step at which its last `goal`, `allow`, `lift` or `hints` line stands. Attempts go on from there.
    pub start: usize,
    /// All must be met at one moment.
    pub goals: Vec<Expectation>,
    pub allowed: Faults,
    pub lifted: Vec<Assumption>,
    pub hints: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Open,
    Solved,
    /// The attempt has broken a rule, for this reason.
    Failed(String),
}

impl Challenge {
    /// The challenge that a run sets, if it has a goal.
    pub fn of(run: &Run) -> Option<Self> {
        let mut challenge =
            Self { start: 0, goals: Vec::new(), allowed: Faults::default(), lifted: Vec::new(), hints: true };
        for (index, line) in run.scene().lines.iter().enumerate() {
            let Some(Command::Challenge(term)) = &line.command else { continue };
            challenge.start = run.step_before(index);
            match term {
                Term::Goal(goal) => challenge.goals.push(goal.clone()),
                Term::Allow(fault, count) => challenge.allowed[*fault] = *count,
                Term::Lift(assumption) => challenge.lifted.push(*assumption),
                Term::Hints(on) => challenge.hints = *on,
            }
        }
        // It would be unfair to fail an attempt over something that the algorithm never relied on.
        let needed = Assumption::of(run.scene().setup.algorithm);
        let needless = [Assumption::CleanCrash, Assumption::TimelyLinks]
            .into_iter()
            .filter(|assumption| !needed.contains(assumption));
        challenge.lifted.retain(|assumption| needed.contains(assumption) || *assumption == Assumption::Completeness);
        challenge.lifted.extend(needless);
        (!challenge.goals.is_empty()).then_some(challenge)
    }

    /// The faults that an attempt has spent by this step.
    pub fn spent(&self, attempt: &Run, step: usize) -> Faults {
        Faults::spent_in(attempt.steps().get(self.start..step).unwrap_or_default())
    }

    /// How an attempt stands at one of its moments. It must begin with the challenge's own steps.
    pub fn standing(&self, attempt: &Run, moment: &Moment) -> Standing {
        let now = moment.world.steps;
        if now < self.start {
            return Standing::Open;
        }
        if let Some(fault) = self.spent(attempt, now).first_over(self.allowed) {
            return Standing::Failed(format!(
                "the challenge allows {}, and this run has more",
                fault.counted(self.allowed[fault])
            ));
        }
        let beginning = attempt.moment_at(self.start);
        if let Some(reason) = foul(&attempt.steps()[self.start..now], beginning.world.up()) {
            return Standing::Failed(reason.into());
        }

        let binds =
            |assumption: &&Assumption| !self.lifted.contains(assumption) && beginning.breach(**assumption).is_none();
        match Assumption::LIFTABLE.iter().filter(binds).find(|&&assumption| moment.breach(assumption).is_some()) {
            // A crash that nobody has noticed yet can still be noticed.
            Some(Assumption::Completeness) => Standing::Open,
            Some(assumption) => {
                let how = if *assumption == Assumption::CleanCrash {
                    "a crashed process's message was lost although a later one arrived"
                } else {
                    "a crashed process was suspected before its messages to that observer were delivered or dropped"
                };
                Standing::Failed(format!("{how}, which breaks `{}`", assumption.name()))
            }
            None if self.goals.iter().all(|goal| goal.is_met(moment)) => Standing::Solved,
            None => Standing::Open,
        }
    }

    /// Marks a hand-in at this step against the lecturer's own run. Whatever the hand-in says about
    /// goals and budgets is ignored.
    pub fn mark(&self, set: &Run, attempt: &Run, step: usize) -> Standing {
        let same = |(ours, theirs): (&Rc<Step>, &Rc<Step>)| {
            ours.action == theirs.action && ours.observations == theirs.observations && ours.effects == theirs.effects
        };
        if attempt.scene().setup != set.scene().setup {
            Standing::Failed(
                "it has another algorithm, number of processes or set of safeguards than the challenge".into(),
            )
        } else if step.min(attempt.steps().len()) < self.start
            || !set.steps()[..self.start].iter().zip(attempt.steps()).all(same)
        {
            Standing::Failed("it does not begin with the challenge's own steps".into())
        } else {
            self.standing(attempt, &attempt.moment_at(step))
        }
    }
}

/// The first thing in these steps that no challenge allows. `up` are those who were up before them.
fn foul(steps: &[Rc<Step>], mut up: ProcessSet) -> Option<&'static str> {
    steps.iter().find_map(|step| {
        let reason = match step.action {
            ref action if action.is_request() && !matches!(action, Action::Read(..)) => {
                Some("a challenge allows no new proposals or broadcasts")
            }
            Action::Wipe(_) => Some("a challenge allows no disk to be wiped"),
            Action::Drop(link, _) if up.contains(link.from) => {
                Some("only the messages of a process that is down may be dropped")
            }
            _ if !step.undone.is_empty() => Some("a challenge allows no crash in the middle of a step"),
            _ => None,
        };
        if let Some(p) = step.actor().filter(|_| !matches!(step.action, Action::Wipe(_))) {
            up = if step.crashed() { up.without(p) } else { up.with(p) };
        }
        reason
    })
}
