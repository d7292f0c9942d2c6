//! All that the Verify button and `roundtable verify` do, in the order that brings news soonest.

use super::lifting::lift;
use super::verifier::{GLANCE, climb};
use super::{Finding, Level, Lifted, Plan};
use crate::check::Assumption;
use crate::scenario::Script;

/// The most processes that are tried with the first requests.
const MOST_PROCESSES: u8 = 4;

pub struct Survey {
    pub plan: Plan,
    pub findings: Vec<Finding>,
    /// For as many of the plan's assumptions as have been lifted so far.
    pub lifted: Vec<(Assumption, Lifted)>,
}

type Report<'a> = &'a mut dyn FnMut(&Survey, String);

impl Survey {
    /// Verifies the stack of the last scene. `report` hears what is known, and what is about to be tried.
    pub fn of(script: &Script, report: Report) -> Result<Self, String> {
        let scene = script.scenes.last().ok_or("there is no scene")?;
        let mut plan = Plan::of(&scene.setup);
        let glance = Plan { work: plan.work / GLANCE, ..plan.clone() };
        plan.levels = Level::grid(2..=MOST_PROCESSES, &plan.usual_faults());
        let findings = plan.properties.iter().copied().map(Finding::new).collect();
        let mut survey = Self { plan: plan.clone(), findings, lifted: Vec::new() };
        survey.climb(&glance, report)?;
        survey.lift(glance, report)?;
        survey.climb(&plan, report)?;
        Ok(survey)
    }

    fn climb(&mut self, plan: &Plan, report: Report) -> Result<(), String> {
        let mut findings = self.findings.clone();
        climb(plan, &mut findings, &mut |findings, level| {
            self.findings = findings.to_vec();
            report(self, format!("Trying {level}"));
        })?;
        self.findings = findings;
        Ok(())
    }

    fn lift(&mut self, mut plan: Plan, report: Report) -> Result<(), String> {
        plan.properties = self.findings.iter().filter(|it| it.stories.is_empty()).map(|it| it.property).collect();
        for &assumption in &plan.assumptions {
            report(self, format!("Lifting {}", assumption.name()));
            self.lifted.push((assumption, lift(&plan, assumption)?));
        }
        Ok(())
    }
}
