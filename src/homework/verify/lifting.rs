//! What an assumption is for: the promise that breaks without it, while all the others are kept.

use super::inquiry::{Inquirer, Outcome};
use super::{Level, Plan, Story};
use crate::check::{Assumption, Property};
use crate::scenario::{Faults, Playback};
use crate::search::Bounds;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lifted {
    Breaks(Property, Story),
    /// No promise breaks at this level, which is the largest that was finished.
    Harmless(Level),
    /// Nothing was found, but the search finished no level.
    Unknown,
    /// It was not tried, for this reason.
    Untried(&'static str),
}

/// The plan's properties are those that are not known to break anyway.
pub(super) fn lift(plan: &Plan, assumption: Assumption) -> Result<Lifted, String> {
    let levels = match levels(assumption) {
        Ok(levels) => levels,
        Err(why) => return Ok(Lifted::Untried(why)),
    };
    let mut without = plan.clone();
    without.assumptions.retain(|&other| other != assumption);
    without.properties.retain(|&property| plan.keeps(property, assumption));
    if without.properties.is_empty() {
        return Ok(Lifted::Untried("no promise that still stands could rest on it"));
    }
    let (mut inquirer, mut harmless) = (Inquirer::new(&without), Vec::new());
    for level in levels {
        if !inquirer.open(level.processes)? {
            continue;
        }
        let mut is_finished = true;
        for kin in without.kinships() {
            match inquirer.ask(&kin, without.within(kin[0], level))? {
                Outcome::Broken(broken, story) if breaks(&story, assumption) => {
                    return Ok(Lifted::Breaks(broken[0], story));
                }
                Outcome::Proved(Bounds { rounds: None, .. }) => {}
                Outcome::Broken(..) | Outcome::Proved(_) | Outcome::Unknown(_) => is_finished = false,
            }
        }
        harmless.extend(is_finished.then_some(level));
    }
    Ok(harmless.into_iter().max_by_key(|level| level.processes).map_or(Lifted::Unknown, Lifted::Harmless))
}

fn breaks(story: &Story, assumption: Assumption) -> bool {
    Playback::load(&story.scenario).is_ok_and(|story| story.last().end().breach(assumption).is_some())
}

/// Where to look for the harm, or why the search cannot. Three processes tell the best story, so they come first.
fn levels(assumption: Assumption) -> Result<Vec<Level>, &'static str> {
    let at = |processes, crashes, suspicions, recoveries| Level {
        processes,
        faults: Faults::new(crashes, suspicions, 0, recoveries),
    };
    Ok(match assumption {
        Assumption::Accuracy => vec![at(3, 1, 2, 0), at(2, 1, 2, 0)],
        Assumption::CleanCrash | Assumption::TimelyLinks => vec![at(3, 2, 0, 0), at(4, 2, 0, 0)],
        Assumption::NoRestart => vec![at(3, 1, 0, 1), at(2, 1, 0, 1)],
        Assumption::Majority => vec![at(3, 2, 0, 0), at(2, 1, 0, 0)],
        Assumption::Completeness | Assumption::CoordinatorUp | Assumption::NoCrash | Assumption::StableLeader => {
            vec![at(3, 1, 0, 0), at(2, 1, 0, 0)]
        }
        Assumption::ReliableLinks => return Err("the search loses no live process's message"),
        Assumption::StableStorage => return Err("the search wipes no disk"),
    })
}
