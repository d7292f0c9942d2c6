//! Climbs through the levels, and asks the search only what does not follow from its earlier answers.

use super::inquiry::{Inquirer, Outcome};
use super::{Finding, Level, Plan};
use crate::check::Property;
use crate::scenario::Fault;

/// Every level first gets this fraction of the work, so that a hard proof does not hold up an easy story.
pub(super) const GLANCE: u64 = 8;
const LONGEST_GLANCE: u64 = 20_000_000;

type Report<'a> = &'a mut dyn FnMut(&[Finding], Level);

/// One finding for each of the plan's properties. `report` hears of them, and of the level, before each search. The
/// error says why the plan cannot be tried at all.
pub fn verify(plan: &Plan, report: Report) -> Result<Vec<Finding>, String> {
    let mut findings: Vec<Finding> = plan.properties.iter().copied().map(Finding::new).collect();
    let glance = Plan { work: LONGEST_GLANCE.min(plan.work.min(plan.total_work) / GLANCE), ..plan.clone() };
    let total_work = climb(&glance, &mut findings, report)?;
    climb(&Plan { total_work, is_a_retry: true, ..plan.clone() }, &mut findings, report)?;
    Ok(findings)
}

/// The same with one search for each level, for a plan that is only meant to find stories.
pub fn probe(plan: &Plan) -> Result<Vec<Finding>, String> {
    let mut findings: Vec<Finding> = plan.properties.iter().copied().map(Finding::new).collect();
    climb(plan, &mut findings, &mut |_, _| {}).map(|_| findings)
}

/// Adds to the findings, the cheapest level first. Returns what is left of the plan's total work.
pub(super) fn climb(plan: &Plan, findings: &mut [Finding], report: Report) -> Result<u64, String> {
    let mut levels = plan.levels.clone();
    levels.sort_by_key(|&level| (level.processes, turn_of(level, plan)));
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

/// Fewer faults go first, unless a search with more is hardly dearer and answers for them too. That is so between two
/// processes, and for a second crash once the easy stories have been looked for.
fn turn_of(level: Level, plan: &Plan) -> (u32, u32) {
    let (total, crashes) = (level.total(), level.faults[Fault::Crashes]);
    match () {
        () if level.processes <= 2 => (0, u32::MAX - total),
        () if plan.is_a_retry && total == crashes => (crashes.min(1), u32::MAX - crashes),
        () => (total, 0),
    }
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
