//! All that the Verify button and `roundtable verify` do, in the order that brings news soonest.

use super::lifting::lift;
use super::plan::first_requests;
use super::verifier::{GLANCE, climb};
use super::{Finding, Level, Lifted, Plan};
use crate::check::Assumption;
use crate::scenario::{Fault, Faults, Scene};
use crate::search::Verdict;

/// The most processes that are tried with the first requests.
const MOST_PROCESSES: u8 = 4;
/// A search would get nowhere with more of a scenario's own requests.
const MOST_REQUESTS: usize = 12;

pub struct Survey {
    pub plan: Plan,
    pub findings: Vec<Finding>,
    /// For as many of the plan's assumptions as have been lifted so far.
    pub lifted: Vec<(Assumption, Lifted)>,
    /// What came of the scenario's own requests, if they are not just the first requests.
    pub own: Option<String>,
}

type Report<'a> = &'a mut dyn FnMut(&Survey, String);

impl Survey {
    /// Verifies the scene's stack. `report` hears what is known, and what is about to be tried.
    pub fn of(scene: &Scene, report: Report) -> Result<Self, String> {
        let small = Plan::of(&scene.setup);
        let (faults, fewest) = (small.usual_faults(), small.fewest_processes().max(2));
        let plan = Plan { levels: Level::grid(fewest..=fewest.max(MOST_PROCESSES), &faults), ..small.clone() };
        let glance = |plan: &Plan| Plan { work: plan.work / GLANCE, ..plan.clone() };
        let findings = plan.properties.iter().copied().map(Finding::new).collect();
        let mut survey = Self { plan: plan.clone(), findings, lifted: Vec::new(), own: None };
        survey.climb(&glance(&small), report)?;
        survey.try_own(glance(&small), scene, report);
        survey.climb(&small, report)?;
        survey.lift(glance(&small), report)?;
        let larger = plan.levels.iter().copied().filter(|level| !small.levels.contains(level)).collect();
        survey.climb(&glance(&Plan { levels: larger, ..plan }), report)?;
        Ok(survey)
    }

    /// It holds if each mix of faults with at most one crash is proved for some number of processes, or is ruled out.
    pub fn verdict(&self, finding: &Finding) -> Verdict {
        let is_proved = |faults: Faults| {
            let levels = self.levels(finding, faults);
            faults[Fault::Crashes] > 1
                || levels.is_empty()
                || levels.iter().any(|&level| finding.proof_at(level).is_some())
        };
        match finding.verdict() {
            Verdict::Unknown if self.plan.usual_faults().into_iter().all(is_proved) => Verdict::Holds,
            verdict => verdict,
        }
    }

    /// Those with just these faults that the property's assumptions allow in full.
    pub(super) fn levels(&self, finding: &Finding, faults: Faults) -> Vec<Level> {
        let is_open = |level: &Level| level.faults == faults && self.plan.within(finding.property, *level) == *level;
        self.plan.levels.iter().copied().filter(is_open).collect()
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

    /// They can only add stories, so that a proof is always about the first requests.
    fn try_own(&mut self, mut plan: Plan, scene: &Scene, report: Report) {
        let (processes, own) = (scene.setup.processes, Plan::requests_in(scene));
        let is_usual = own.is_empty() || first_requests(&scene.setup).contains(&own);
        if is_usual && self.plan.levels.iter().any(|level| level.processes == processes) {
            return;
        }
        report(self, "Trying the run's own requests".into());
        let subject = if is_usual { "The first requests" } else { "The run's own requests" };
        (plan.levels, plan.requests) = (Level::grid([processes].into_iter(), &plan.usual_faults()), own);
        let afresh = |it: &Finding| Finding { stories: it.stories.clone(), ..Finding::new(it.property) };
        let mut findings: Vec<Finding> = self.findings.iter().map(afresh).collect();
        let outcome = match plan.requests.len() {
            ..=MOST_REQUESTS => climb(&plan, &mut findings, &mut |_, _| {}),
            _ => Err(format!("there are more than {MOST_REQUESTS}")),
        };
        self.own = Some(match outcome {
            Ok(_) => format!("{subject} were also searched for a break with N = {processes}, which adds no proof."),
            Err(why) => format!("{subject} were not tried: {why}."),
        });
        for (ours, found) in self.findings.iter_mut().zip(findings) {
            let new: Vec<_> = found.stories.into_iter().filter(|story| !ours.stories.contains(story)).collect();
            new.into_iter().for_each(|story| ours.add_story(story));
        }
    }
}
