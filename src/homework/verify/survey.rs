//! All that the Verify button and `roundtable verify` do, in the order that brings news soonest.

use super::lifting::lift;
use super::verifier::{GLANCE, climb};
use super::{Finding, Level, Lifted, Plan, requests};
use crate::check::Assumption;
use crate::scenario::{Command, Fault, Faults, Scene};
use crate::search::Verdict;

/// The most processes that are tried with the first requests.
const MOST_PROCESSES: u8 = 4;
/// A search would get nowhere with more of a scenario's own requests.
const MOST_REQUESTS: usize = 12;
/// The work of one search with other requests than the first.
const PEEK: u64 = 4_000_000;

pub struct Survey {
    pub plan: Plan,
    pub findings: Vec<Finding>,
    /// For as many of the plan's assumptions as have been lifted so far.
    pub lifted: Vec<(Assumption, Lifted)>,
    /// What was special about the other requests that were tried.
    pub others: Vec<&'static str>,
    /// Where the first requests were too many: the shorter list, and the most faults with which that was proved.
    pub fewer: Option<(Vec<Command>, Vec<Level>)>,
    /// What came of the scenario's own requests, if they are not just the first requests.
    pub own: Option<String>,
}

type Report<'a> = &'a mut dyn FnMut(&Survey, String);

impl Survey {
    /// Verifies the scene's stack. `report` hears what is known, and what is about to be tried.
    pub fn of(scene: &Scene, report: Report) -> Result<Self, String> {
        let small = Plan::of(&scene.setup);
        let (faults, fewest) = (small.usual_faults(), scene.setup.stack.fewest_processes().max(2));
        let plan = Plan { levels: Level::grid(fewest..=fewest.max(MOST_PROCESSES), &faults), ..small.clone() };
        let glance = |plan: &Plan| Plan { work: plan.work / GLANCE, ..plan.clone() };
        let findings = plan.properties.iter().copied().map(Finding::new).collect();
        let mut survey =
            Self { plan: plan.clone(), findings, lifted: Vec::new(), others: Vec::new(), fewer: None, own: None };
        survey.climb(&glance(&small), report)?;
        survey.try_others(report)?;
        survey.try_own(glance(&small), scene, report);
        survey.climb(&Plan { is_a_retry: true, ..small.clone() }, report)?;
        survey.try_fewer(Plan { work: small.work / 2, is_a_retry: true, ..small.clone() }, report)?;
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

    /// Among three processes, with at most one fault.
    fn try_others(&mut self, report: Report) -> Result<(), String> {
        let setup = self.plan.setup.with_processes(self.plan.setup.stack.fewest_processes().max(3));
        let (first, mut faults) = (requests::first(&setup), self.plan.usual_faults());
        faults.retain(|&faults| Level { processes: setup.processes, faults }.total() <= 1);
        let levels = Level::grid([setup.processes].into_iter(), &faults);
        let others = [requests::other_votes(&setup, &first[0]), requests::awkward(&setup, &first[0])].concat();
        for (what, requests) in others.into_iter().filter(|(_, requests)| !first.contains(requests)) {
            report(self, format!("Trying {what}"));
            self.others.extend((!self.others.contains(&what)).then_some(what));
            self.look_for_stories(&Plan { requests, levels: levels.clone(), work: PEEK, ..self.plan.clone() })?;
        }
        Ok(())
    }

    /// Without this, the faults of a level that is too large would never be tried.
    fn try_fewer(&mut self, mut plan: Plan, report: Report) -> Result<(), String> {
        plan.levels.retain(|level| level.processes == 3);
        let is_open = self.findings.iter().flat_map(|it| &it.unknown).any(|(level, _)| level.processes == 3);
        let Some(requests) = requests::fewer(&plan.setup.with_processes(3)).filter(|_| is_open) else { return Ok(()) };
        report(self, "Trying fewer requests".into());
        plan.requests = requests;
        let findings = self.look_for_stories(&plan)?;
        let is_proved = |level: &Level| {
            let mut proofs = findings.iter().map(|it| it.proof_at(plan.within(it.property, *level)));
            proofs.all(|proof| proof.is_some_and(|it| it.rounds.is_none()))
        };
        let proved: Vec<Level> = plan.levels.iter().copied().filter(is_proved).collect();
        let is_largest = |level: &Level| proved.iter().all(|other| other == level || !other.allows(level.faults));
        self.fewer = Some((plan.requests.clone(), proved.iter().copied().filter(is_largest).collect()));
        Ok(())
    }

    fn try_own(&mut self, mut plan: Plan, scene: &Scene, report: Report) {
        let (processes, own) = (scene.setup.processes, scene.requests());
        let is_usual = own.is_empty() || requests::first(&scene.setup).contains(&own);
        if is_usual && self.plan.levels.iter().any(|level| level.processes == processes) {
            return;
        }
        report(self, "Trying the run's own requests".into());
        let subject = if is_usual { "The first requests" } else { "The run's own requests" };
        (plan.levels, plan.requests) = (Level::grid([processes].into_iter(), &plan.usual_faults()), own);
        let outcome = match plan.requests.len() {
            ..=MOST_REQUESTS => self.look_for_stories(&plan),
            _ => Err(format!("there are more than {MOST_REQUESTS}")),
        };
        self.own = Some(match outcome {
            Ok(_) => format!("{subject} were also searched for a break with N = {processes}, which adds no proof."),
            Err(why) => format!("{subject} were not tried: {why}."),
        });
    }

    /// Returns what it finds, but keeps only the stories, so that every proof in the table is about the first requests.
    fn look_for_stories(&mut self, plan: &Plan) -> Result<Vec<Finding>, String> {
        let afresh = |it: &Finding| Finding { stories: it.stories.clone(), ..Finding::new(it.property) };
        let mut findings: Vec<Finding> = self.findings.iter().map(afresh).collect();
        climb(plan, &mut findings, &mut |_, _| {})?;
        for (ours, found) in self.findings.iter_mut().zip(&findings) {
            let new: Vec<_> = found.stories.iter().filter(|story| !ours.stories.contains(story)).cloned().collect();
            new.into_iter().for_each(|story| ours.add_story(story));
        }
        Ok(findings)
    }
}
