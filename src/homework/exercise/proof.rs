//! Proves every property in every case, or says why not. It stops at the first break and at the first doubt, so a
//! listing that cannot be judged costs the work of one case, and not that of all.

use crate::check::Property;
use crate::homework::Mark;
use crate::homework::verify::{Finding, Plan, Story, verify};
use crate::model::Round;
use crate::search::Verdict;

/// The work of one search in a probe.
const PROBE: u64 = 2_000_000;
/// A bound that no listing meets unless its rounds have no end.
const ALL_ROUNDS: Round = 1_000_000;

pub(super) enum Setback {
    Broken(Property, Story),
    Unknown(String),
}

impl From<Setback> for Mark {
    fn from(setback: Setback) -> Self {
        match setback {
            Setback::Broken(property, Story { level, scenario, error, .. }) => {
                let reason = match error {
                    Some(error) => format!("a rule cannot run among {level}: {error}"),
                    None => format!("{} is violated among {level}", property.name()),
                };
                Self { counterexample: Some(scenario), ..Self::unsolved(reason) }
            }
            Setback::Unknown(why) => Self::unsolved(format!("unknown, which does not count as solved: {why}")),
        }
    }
}

/// A proof up to some round is none: a listing could count its rounds past the bound, and then do anything.
pub(super) fn prove(cases: &[Plan]) -> Result<(), Setback> {
    let is_bounded = |finding: &&Finding| finding.proved.iter().any(|proof| proof.rounds.is_some());
    let is_unknown = |finding: &&Finding| finding.verdict() != Verdict::Holds;
    for plan in cases {
        let findings = search(plan)?;
        if let Some(Finding { property, unknown, .. }) = findings.iter().find(is_unknown) {
            let why = unknown.first().map_or("It names a process that is not there", |it| it.1.trim_end_matches('.'));
            return Err(Setback::Unknown(format!("{} is neither proved nor broken. {why}", property.name())));
        }
        let properties: Vec<Property> = findings.iter().filter(is_bounded).map(|it| it.property).collect();
        let again = search(&Plan { properties, rounds: Some(ALL_ROUNDS), ..plan.clone() })?;
        if let Some(finding) = again.iter().find(|it| is_unknown(it) || is_bounded(it)) {
            let name = finding.property.name();
            return Err(Setback::Unknown(format!("{name} is proved only up to some round, and they may have no end")));
        }
    }
    Ok(())
}

/// Only looks for a break, for a moment.
pub(super) fn probe(cases: &[Plan]) -> Result<(), Setback> {
    cases.iter().try_for_each(|plan| search(&Plan { work: PROBE, ..plan.clone() }).map(drop))
}

fn search(plan: &Plan) -> Result<Vec<Finding>, Setback> {
    let findings = verify(plan, &mut |_, _| {}).map_err(Setback::Unknown)?;
    match findings.iter().find_map(|finding| Some((finding.property, finding.stories.first()?))) {
        Some((property, story)) => Err(Setback::Broken(property, story.clone())),
        None => Ok(findings),
    }
}
