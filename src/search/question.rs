//! What a search is asked: the goals, the faults that it may use and the assumptions that it may break.

use strum::VariantArray;

use crate::check::{Assumption, Moment, Property, Status};
use crate::scenario::{Challenge, Command, Expectation, Fault, Faults, Line, Run, Term};
use crate::sim::Setup;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Question {
    /// All must be met at one moment.
    pub goals: Vec<Expectation>,
    pub allowed: Faults,
    pub lifted: Vec<Assumption>,
}

impl Question {
    /// Can this property be violated with these faults?
    pub fn breaking(property: Property, allowed: Faults) -> Self {
        Self { goals: vec![Expectation::Property(property, Status::Violated)], allowed, lifted: Vec::new() }
    }

    /// Can this attempt at a challenge still be solved from this step, with what is left of the budget?
    pub fn of(challenge: &Challenge, attempt: &Run, step: usize) -> Self {
        let (now, mut goals) = (attempt.moment_at(step), challenge.goals.clone());
        let is_kept = |assumption: &Assumption| challenge.kept().contains(assumption);
        // A search overlooks what is broken where it starts, but an attempt has yet to notice every crash.
        let assumption = Assumption::Completeness;
        if is_kept(&assumption) && now.breach(assumption).is_some() {
            goals.push(Expectation::Assumption { assumption, kept: true });
        }
        let lifted = Challenge::liftable(now.setup()).iter().copied().filter(|other| !is_kept(other)).collect();
        Self { goals, allowed: challenge.allowed.minus(challenge.spent(attempt, step)), lifted }
    }

    /// What one would ask first of this stack.
    pub fn natural(setup: &Setup) -> Self {
        let first = setup.natural_question();
        Self { lifted: Vec::from_iter(first.lifted), ..Self::breaking(first.property, first.allowed) }
    }

    /// The property that it asks to break, if that is all that it asks.
    pub fn property(&self) -> Option<Property> {
        if let [Expectation::Property(property, Status::Violated)] = self.goals[..] { Some(property) } else { None }
    }

    /// If it asks for any of several properties, the same for the first that is violated at this moment.
    pub(super) fn narrowed(&self, moment: &Moment) -> Option<Self> {
        let [Expectation::AnyViolated(properties), others @ ..] = &self.goals[..] else { return None };
        let property = properties.iter().find(|&&it| moment.status(it) == Status::Violated).unwrap_or(&properties[0]);
        let goals = [&[Expectation::Property(*property, Status::Violated)], others].concat();
        Some(Self { goals, ..self.clone() })
    }

    /// As the `goal`, `allow` and `lift` lines of a scenario.
    pub fn lines(&self) -> String {
        let allowed = Fault::VARIANTS.iter().filter(|&&fault| self.allowed[fault] > 0);
        let terms = (self.goals.iter().cloned().map(Term::Goal))
            .chain(allowed.map(|&fault| Term::Allow(fault, self.allowed[fault])))
            .chain(self.lifted.iter().copied().map(Term::Lift));
        terms.map(|term| format!("{}\n", Command::Challenge(term))).collect()
    }

    /// Reads what [`lines`](Self::lines) writes.
    pub fn parse(lines: &str, setup: &Setup) -> Result<Self, String> {
        let question = Self::terms(lines, setup)?;
        if question.goals.is_empty() { Err("the question has no goal".into()) } else { Ok(question) }
    }

    /// The same, where there may be no goal.
    pub fn terms(lines: &str, setup: &Setup) -> Result<Self, String> {
        let mut question = Self { goals: Vec::new(), allowed: Faults::default(), lifted: Vec::new() };
        for line in lines.lines() {
            match Line::parse(line, setup)?.command {
                Some(Command::Challenge(Term::Goal(goal))) => question.goals.push(goal),
                Some(Command::Challenge(Term::Allow(fault, count))) => question.allowed[fault] = count,
                Some(Command::Challenge(Term::Lift(assumption))) => question.lifted.push(assumption),
                None => {}
                Some(_) => return Err("a question has only `goal`, `allow` and `lift` lines".into()),
            }
        }
        Ok(question)
    }
}
