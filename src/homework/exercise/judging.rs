//! Marks an answer to "is this correct?". The file does not say: a run is replayed, and a claim is put to the search.

use super::Exercise;
use super::proof::{Setback, prove};
use crate::check::{Property, Status};
use crate::homework::Mark;
use crate::homework::assignment::mark_run;
use crate::scenario::{Challenge, Expectation, Run};
use crate::scene::text::counted;

impl Exercise {
    /// A run that breaks a promise stands, whatever was claimed before it was found.
    pub fn mark_judgement(&self, set: &Run, attempt: &Run, step: Option<usize>) -> Mark {
        match self.mark_refutation(set, attempt, step) {
            mark if mark.solved || !attempt.scene().claims_correct() => mark,
            _ if attempt.scene().setup != set.scene().setup => {
                Mark::unsolved("its claim is about another algorithm, listing or number of processes")
            }
            mark => match prove(&self.plan) {
                Ok(()) => Mark::solved(&format!("by its claim, which holds for every schedule of {}", self.level())),
                Err(Setback::Broken(_, story)) => {
                    let mut reason = "it is claimed to be correct, but there is a run that breaks it".to_owned();
                    if self.plan.properties.iter().any(|&it| attempt.end().status(it) == Status::Violated) {
                        reason += &format!(". This run does not count: {}", mark.reason);
                    }
                    Mark { counterexample: Some(story.scenario), ..Mark::unsolved(reason) }
                }
                Err(unknown) => unknown.into(),
            },
        }
    }

    /// A run that breaks the lecturer's listing, or `None` if there is none. The error says why that is unknown.
    pub fn refutation(&self) -> Result<Option<String>, String> {
        match prove(&self.plan) {
            Ok(()) => Ok(None),
            Err(Setback::Broken(_, story)) => Ok(Some(story.scenario)),
            Err(Setback::Unknown(why)) => Err(why),
        }
    }

    pub fn mark_refutation(&self, set: &Run, attempt: &Run, step: Option<usize>) -> Mark {
        let start = set.end();
        let mark = |property: Property| {
            let mut question = self.plan.question(&[property], self.plan.within(property, self.level()).faults);
            // To the search, too, a rule that cannot run is a break.
            let has_stopped = attempt.end().world.error.is_some();
            question.goals.splice(..1, (!has_stopped).then_some(Expectation::Property(property, Status::Violated)));
            let challenge = Challenge::new(start, question.goals, question.allowed, &question.lifted);
            let mut mark = mark_run(&challenge, set, attempt, step.filter(|_| !has_stopped));
            if mark.solved {
                let what = if has_stopped {
                    "a rule cannot run".into()
                } else {
                    format!("{} is violated", property.name_in_a_sentence())
                };
                mark.reason += &format!(": {what}");
            }
            (mark, attempt.end().status(property) == Status::Violated)
        };
        let marks = self.plan.properties.iter().copied().map(mark);
        match marks.rev().max_by_key(|(mark, is_violated)| (mark.solved, *is_violated)) {
            Some((mark, is_violated)) if mark.solved || is_violated => mark,
            _ => {
                let plain = Challenge::new(start, Vec::new(), self.level().faults, Challenge::liftable(start.setup()));
                let steps = counted(attempt.steps().len().saturating_sub(plain.start), "step");
                Some(mark_run(&plain, set, attempt, None)).filter(|mark| !mark.solved).unwrap_or_else(|| {
                    Mark::unsolved(format!("after {steps} nothing that is required is broken, and it makes no claim"))
                })
            }
        }
    }
}
