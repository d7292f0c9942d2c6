//! Proves every property, or says why not. It stops at the first break and at the first doubt, so a listing that
//! cannot be judged costs the work of one case, and not that of all.

use super::cases::Case;
use crate::check::Property;
use crate::homework::Mark;
use crate::homework::verify::{self, Finding, Plan, Story};
use crate::model::Round;
use crate::search::Verdict;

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
                    None => format!("{} is violated among {level}", property.name_in_a_sentence()),
                };
                Self { counterexample: Some(scenario), ..Self::unsolved(reason) }
            }
            Setback::Unknown(why) => Self::unsolved(format!("unknown, which does not count as solved: {why}")),
        }
    }
}

/// Marks one case after another with this check, until one fails.
pub(super) fn each(cases: &[Case], check: impl Fn(&Plan) -> Result<(), Mark>) -> Result<(), Mark> {
    cases.iter().try_for_each(|(what, plan)| {
        check(plan).map_err(|mark| match what {
            Some(what) => Mark { reason: format!("with {what}, {}", mark.reason), ..mark },
            None => mark,
        })
    })
}

/// A proof up to some round is none: a listing could count its rounds past the bound, and then do anything.
pub(super) fn prove(plan: &Plan) -> Result<(), Setback> {
    let is_bounded = |finding: &&Finding| finding.proved.iter().any(|proof| proof.rounds.is_some());
    let is_unknown = |finding: &&Finding| finding.verdict() != Verdict::Holds;
    let search = |plan: &Plan| unbroken(verify::verify(plan, &mut |_, _| {}));
    let findings = search(plan)?;
    if let Some(Finding { property, unknown, .. }) = findings.iter().find(is_unknown) {
        let absent = format!("It names p{}, which is not there", plan.setup.stack.fewest_processes());
        let why = unknown.first().map_or(&*absent, |it| it.1.trim_end_matches('.'));
        let name = property.name_in_a_sentence();
        return Err(Setback::Unknown(format!("{name} is neither proved nor broken. {why}")));
    }
    let properties: Vec<Property> = findings.iter().filter(is_bounded).map(|it| it.property).collect();
    let again = search(&Plan { properties, rounds: Some(ALL_ROUNDS), ..plan.clone() })?;
    again.iter().find(|it| is_unknown(it) || is_bounded(it)).map_or(Ok(()), |finding| {
        let name = finding.property.name_in_a_sentence();
        Err(Setback::Unknown(format!("{name} is proved only up to some round, and they may have no end")))
    })
}

/// Only looks for a break.
pub(super) fn probe(plan: &Plan) -> Result<(), Setback> {
    unbroken(verify::probe(plan)).map(drop)
}

fn unbroken(findings: Result<Vec<Finding>, String>) -> Result<Vec<Finding>, Setback> {
    let findings = findings.map_err(Setback::Unknown)?;
    match findings.iter().find_map(|finding| Some((finding.property, finding.stories.first()?))) {
        Some((property, story)) => Err(Setback::Broken(property, story.clone())),
        None => Ok(findings),
    }
}
