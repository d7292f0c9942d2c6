//! What is known of one property, and what follows from that for any level.

use super::Level;
use crate::check::Property;
use crate::scenario::Faults;
use crate::search::{Bounds, Verdict};

/// A run that breaks a property, or that comes to a rule which cannot run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Story {
    /// With the faults that it really has.
    pub level: Level,
    pub scenario: String,
    pub summary: String,
    /// Which rule cannot run, and why.
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub property: Property,
    /// The one with the fewest faults first.
    pub stories: Vec<Story>,
    pub proved: Vec<Bounds>,
    /// The levels that were not finished, each with the reason.
    pub unknown: Vec<(Level, String)>,
}

impl Finding {
    pub(super) fn new(property: Property) -> Self {
        Self { property, stories: Vec::new(), proved: Vec::new(), unknown: Vec::new() }
    }

    /// It holds only if every level is proved.
    pub fn verdict(&self) -> Verdict {
        match () {
            () if !self.stories.is_empty() => Verdict::Violated,
            () if self.unknown.is_empty() && !self.proved.is_empty() => Verdict::Holds,
            () => Verdict::Unknown,
        }
    }

    /// A story that these faults allow, among however many processes.
    pub fn story_with(&self, faults: Faults) -> Option<&Story> {
        self.stories.iter().find(|story| story.level.faults.first_over(faults).is_none())
    }

    /// A proof holds for fewer faults too, but says nothing of fewer processes. One for all rounds comes first.
    pub fn proof_at(&self, level: Level) -> Option<Bounds> {
        self.proved.iter().copied().filter(|&proof| covers(proof, level)).max_by_key(|&proof| reach(proof))
    }

    /// A proof up to some round leaves it open whether fewer faults can be proved for all rounds.
    pub(super) fn is_settled_at(&self, level: Level) -> bool {
        let settles = |&proof: &Bounds| covers(proof, level) && (proof.rounds.is_none() || level == proof.into());
        self.story_with(level.faults).is_some() || self.proved.iter().any(settles)
    }

    pub(super) fn add_story(&mut self, story: Story) {
        self.unknown.retain(|(level, _)| !level.allows(story.level.faults));
        self.stories.push(story);
        self.stories.sort_by_key(|story| story.level.total());
    }

    pub(super) fn add_proof(&mut self, proof: Bounds) {
        self.unknown.retain(|&(level, _)| !covers(proof, level));
        self.proved.retain(|&other| !covers(proof, other.into()) || reach(other) > reach(proof));
        self.proved.push(proof);
    }

    pub(super) fn add_unknown(&mut self, level: Level, why: &str) {
        self.unknown.retain(|(other, _)| *other != level);
        self.unknown.extend(self.proof_at(level).is_none().then(|| (level, why.into())));
    }
}

fn covers(proof: Bounds, level: Level) -> bool {
    proof.processes == level.processes && Level::from(proof).allows(level.faults)
}

fn reach(proof: Bounds) -> u64 {
    proof.rounds.map_or(u64::MAX, u64::from)
}
