//! Climbs through the levels, and asks the search only what does not follow from its earlier answers.

use super::inquiry::{Inquirer, Outcome};
use super::{Finding, Level, Plan};
use crate::check::Property;

/// Every level first gets this fraction of the work, so that a hard proof does not hold up an easy story.
pub(super) const GLANCE: u64 = 8;

type Report<'a> = &'a mut dyn FnMut(&[Finding], Level);

/// One finding for each of the plan's properties. `report` hears of them, and of the level, before each search. The
/// error says why the plan cannot be tried at all.
pub fn verify(plan: &Plan, report: Report) -> Result<Vec<Finding>, String> {
    let mut findings: Vec<Finding> = plan.properties.iter().copied().map(Finding::new).collect();
    let glance = Plan { work: plan.work.min(plan.total_work) / GLANCE, ..plan.clone() };
    let total_work = climb(&glance, &mut findings, report)?;
    climb(&Plan { total_work, ..plan.clone() }, &mut findings, report)?;
    Ok(findings)
}

/// Adds to the findings, the cheapest level first. Returns what is left of the plan's total work.
pub(super) fn climb(plan: &Plan, findings: &mut [Finding], report: Report) -> Result<u64, String> {
    let mut levels = plan.levels.clone();
    // Two processes are so few that one search with the most faults may as well answer for the rest.
    levels.sort_by_key(|it| (it.processes, if it.processes <= 2 { u32::MAX - it.total() } else { it.total() }));
    let mut inquirer = Inquirer::new(plan);
    for same_size in levels.chunk_by(|one, other| one.processes == other.processes) {
        if !inquirer.open(same_size[0].processes)? {
            continue;
        }
        for &level in same_size {
            for kin in plan.kinships() {
                settle(&mut inquirer, &kin, plan.within(kin[0], level), findings, report)?;
            }
        }
    }
    Ok(inquirer.work_left)
}

/// Searches until each of these properties has an answer at this level.
fn settle(
    inquirer: &mut Inquirer,
    kin: &[Property],
    level: Level,
    findings: &mut [Finding],
    report: Report,
) -> Result<(), String> {
    loop {
        let is_open = |finding: &Finding| kin.contains(&finding.property) && !finding.is_settled_at(level);
        let open: Vec<Property> = findings.iter().filter(|it| is_open(it)).map(|it| it.property).collect();
        if open.is_empty() || inquirer.plan.stops_at_a_break && findings.iter().any(|it| !it.stories.is_empty()) {
            return Ok(());
        }
        report(findings, level);
        let outcome = inquirer.ask(&open, level)?;
        for finding in findings.iter_mut().filter(|it| open.contains(&it.property)) {
            match &outcome {
                Outcome::Broken(broken, story) if broken.contains(&finding.property) => {
                    finding.add_story(story.clone())
                }
                Outcome::Broken(..) => {}
                Outcome::Proved(bounds) => finding.add_proof(*bounds),
                Outcome::Unknown(why) => finding.add_unknown(level, why),
            }
        }
        if !matches!(outcome, Outcome::Broken(..)) {
            return Ok(());
        }
    }
}
