//! Climbs through the levels, and asks the search only what does not follow from its earlier answers.

use super::{Finding, Level, Plan, Story};
use crate::check::Property;
use crate::scenario::{Challenge, Playback};
use crate::search::{Answer, Bounds, Budget, Options, answer};

/// Every level first gets this fraction of the work, so that a hard proof does not hold up an easy story.
pub(super) const GLANCE: u64 = 8;

/// One finding for each of the plan's properties. `report` hears of them, and of the level, before each search. The
/// error says why the plan cannot be tried at all.
pub fn verify(plan: &Plan, report: &mut dyn FnMut(&[Finding], Level)) -> Result<Vec<Finding>, String> {
    let mut findings: Vec<Finding> = plan.properties.iter().copied().map(Finding::new).collect();
    for work in [plan.work / GLANCE, plan.work] {
        climb(&Plan { work, ..plan.clone() }, &mut findings, report)?;
    }
    Ok(findings)
}

/// Adds to the findings, the cheapest level first.
pub(super) fn climb(
    plan: &Plan,
    findings: &mut [Finding],
    report: &mut dyn FnMut(&[Finding], Level),
) -> Result<(), String> {
    let mut levels = plan.levels.clone();
    // Two processes are so few that one search with the most faults may as well answer for the rest.
    levels.sort_by_key(|it| (it.processes, if it.processes <= 2 { u32::MAX - it.total() } else { it.total() }));
    let mut too_hard: Vec<(Property, Level)> = Vec::new();
    for level in levels {
        let openings = Opening::all(plan, level.processes)?;
        for index in (0..findings.len()).filter(|_| !openings.is_empty()) {
            let (finding, property) = (&findings[index], findings[index].property);
            let level = plan.within(property, level);
            if plan.stops_at_a_break && findings.iter().any(|finding| !finding.stories.is_empty()) {
                return Ok(());
            }
            if finding.story_with(level.faults).is_some() || finding.proof_at(level).is_some() {
                continue;
            }
            let is_easier = |it: &&(Property, Level)| {
                it.0 == property && it.1.processes <= level.processes && level.allows(it.1.faults)
            };
            if let Some((_, easier)) = too_hard.iter().find(is_easier) {
                if *easier != level {
                    findings[index].add_unknown(level, &format!("Not tried, since there is no answer for {easier}."));
                }
                continue;
            }
            report(findings, level);
            match ask(plan, &openings, property, level)? {
                Outcome::Broken(story) => findings[index].add_story(story),
                Outcome::Proved(bounds) => findings[index].add_proof(bounds),
                Outcome::Unknown(why) => {
                    findings[index].add_unknown(level, &why);
                    too_hard.push((property, level));
                }
            }
        }
    }
    Ok(())
}

pub(super) struct Opening {
    text: String,
    playback: Playback,
}

impl Opening {
    pub fn all(plan: &Plan, processes: u8) -> Result<Vec<Self>, String> {
        let load = |text: String| Ok(Self { playback: Playback::load(&text).map_err(|error| error.cause)?, text });
        plan.openings(processes).into_iter().map(load).collect()
    }
}

pub(super) enum Outcome {
    Broken(Story),
    Proved(Bounds),
    Unknown(String),
}

/// It is proved only if it is from every opening.
pub(super) fn ask(plan: &Plan, openings: &[Opening], property: Property, level: Level) -> Result<Outcome, String> {
    let question = plan.question(property, level.faults);
    let budget = Budget { work: plan.work, ..Budget::default() };
    let options = Options { budget, rounds: plan.rounds, ..Options::default() };
    let (mut rounds, mut doubt) = (None, None);
    for Opening { text, playback } in openings {
        match answer(text, playback, &question, options, &mut |_| {})? {
            Answer { scenario: Some(scenario), summary, error, .. } => {
                let story = Playback::load(&scenario).map_err(|error| error.cause)?;
                let terms = Challenge::new(playback.last().end(), Vec::new(), level.faults, &[]);
                let level = Level { faults: terms.spent(story.last(), story.last().steps().len()), ..level };
                return Ok(Outcome::Broken(Story { level, scenario, summary, error }));
            }
            Answer { bounds: Some(bounds), .. } => rounds = rounds.into_iter().chain(bounds.rounds).min(),
            Answer { summary, .. } => doubt = Some(summary),
        }
    }
    Ok(doubt.map_or(Outcome::Proved(level.bounds(rounds)), Outcome::Unknown))
}
