//! What an assumption is for: the promise that breaks without it, while all the others are kept.

use super::verifier::{Opening, Outcome, ask};
use super::{Level, Plan, Story};
use crate::check::{Assumption, Property};
use crate::scenario::{Faults, Playback};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lifted {
    Breaks(Property, Story),
    /// No promise breaks at this level, nor at the smaller ones that were tried.
    Harmless(Level),
    /// Nothing was found, but the search did not finish.
    Unknown,
    /// The search has no move that breaks it, for this reason.
    Beyond(&'static str),
    /// Each promise that could rest on it is broken even with it.
    Moot,
}

/// The plan's properties are those that are not known to break anyway.
pub(super) fn lift(plan: &Plan, assumption: Assumption) -> Result<Lifted, String> {
    let levels = match levels(assumption) {
        Ok(levels) => levels,
        Err(why) => return Ok(Lifted::Beyond(why)),
    };
    let mut without = plan.clone();
    without.assumptions.retain(|&other| other != assumption);
    without.properties.retain(|&property| plan.keeps(property, assumption));
    let mut lifted = Lifted::Moot;
    for level in levels {
        let openings = Opening::all(plan, level.processes)?;
        let mut is_finished = true;
        for &property in without.properties.iter().filter(|_| !openings.is_empty()) {
            match ask(&without, &openings, property, without.within(property, level))? {
                Outcome::Broken(story) if breaks(&story, assumption) => return Ok(Lifted::Breaks(property, story)),
                Outcome::Broken(_) | Outcome::Unknown(_) => is_finished = false,
                Outcome::Proved(_) => {}
            }
            lifted = if is_finished { Lifted::Harmless(level) } else { Lifted::Unknown };
        }
    }
    Ok(lifted)
}

fn breaks(story: &Story, assumption: Assumption) -> bool {
    Playback::load(&story.scenario).is_ok_and(|story| story.last().end().breach(assumption).is_some())
}

/// Where to look for the harm, or why the search cannot.
fn levels(assumption: Assumption) -> Result<Vec<Level>, &'static str> {
    let at = |processes, crashes, suspicions, recoveries| Level {
        processes,
        faults: Faults::new(crashes, suspicions, 0, recoveries),
    };
    Ok(match assumption {
        Assumption::Accuracy => vec![at(3, 0, 1, 0), at(2, 1, 2, 0), at(3, 1, 2, 0)],
        Assumption::CleanCrash | Assumption::TimelyLinks => vec![at(3, 2, 0, 0), at(4, 2, 0, 0)],
        Assumption::NoRestart => vec![at(2, 1, 0, 1), at(3, 1, 0, 1)],
        Assumption::Majority => vec![at(3, 2, 0, 0)],
        Assumption::Completeness | Assumption::CoordinatorUp | Assumption::NoCrash => vec![at(3, 1, 0, 0)],
        Assumption::StableLeader => vec![at(3, 1, 0, 0), at(3, 1, 1, 0)],
        Assumption::ReliableLinks => return Err("the search loses no live process's message"),
        Assumption::StableStorage => return Err("the search wipes no disk"),
    })
}
