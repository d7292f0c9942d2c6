//! What makes two hand-ins the same: the shape of their listings, or else their steps.
//!
//! Only the student's own work counts. What everyone was given, in the assignment or as a skeleton, makes nobody a copy.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::shape;
use crate::homework::Assignment;
use crate::listing::Listing;
use crate::listing::syntax::{self, is_listing, skeleton};
use crate::scenario::link::Address;
use crate::scenario::{Challenge, Error, LINE_ENDS, Playback, Script};
use crate::sim::Action;

/// What an assignment hands to every student.
pub struct Given {
    shapes: Vec<String>,
    /// `None` if the answer is a listing. Whatever run comes with that is only the student's trial of it.
    steps: Option<Vec<Action>>,
}

impl Given {
    pub fn of(text: &str, assignment: &Assignment) -> Result<Self, Error> {
        let playback = Playback::load(text)?;
        let layers = playback.runs().iter().flat_map(|run| &run.scene().setup.stack.layers);
        let steps = playback.last().steps().iter().map(|step| step.action.clone());
        Ok(Self {
            shapes: layers.map(|layer| shape::of(&layer.listing)).collect(),
            steps: (!assignment.wants_a_listing()).then(|| steps.collect()),
        })
    }

    pub fn likeness(&self, hand_in: &Address) -> Option<u64> {
        let Ok(script) = Script::parse(&hand_in.text) else { return bare_words(&hand_in.text) };
        let last = script.scenes.len() - 1;
        // A listing is the last scene's, whichever scene the link opens at.
        let named = hand_in.scene.filter(|_| self.steps.is_some()).and_then(|scene| scene.checked_sub(1));
        let index = named.map_or(last, |index| index.min(last));
        let own = script.scenes[index].setup.stack.layers.iter().filter(|layer| layer.own.is_some());
        let shapes: Vec<String> = own.filter_map(|layer| self.own_shape(&layer.listing)).collect();
        if !shapes.is_empty() {
            return Some(digest(&shapes));
        }
        let given = self.steps.as_ref().filter(|_| !script.scenes[index].claims_correct())?;
        let playback = Playback::new(script).finished().ok()?;
        let run = &playback.runs()[index];
        let steps: Vec<&Action> = run.steps().iter().map(|step| &step.action).collect();
        let own = steps.get(Challenge::terms_of(run).map_or(0, |terms| terms.start)..)?;
        let is_given = steps.len() <= given.len() && steps.iter().zip(given).all(|(ours, theirs)| *ours == theirs);
        (!is_given && !own.iter().all(|step| matches!(step, Action::Request(..)))).then(|| digest(&own))
    }

    fn own_shape(&self, listing: &Listing) -> Option<String> {
        let blank = listing.implements.signature.and_then(|signature| syntax::read(&skeleton(signature), &[]).ok());
        let is_given = |shape: &String| self.shapes.contains(shape) || blank.is_some_and(|it| shape::of(&it) == *shape);
        Some(shape::of(listing)).filter(|shape| !listing.rules.is_empty() && !is_given(shape))
    }
}

/// A listing that cannot be read has no shape, so its rules are compared without comments and spaces.
fn bare_words(text: &str) -> Option<u64> {
    let lines = text.split(LINE_ENDS).map(|line| line.split("//").next().unwrap_or_default().trim());
    let rules = lines.skip_while(|line| !line.starts_with("upon")).take_while(|line| *line != "end listing");
    let words: String = rules.flat_map(str::split_whitespace).collect();
    (!words.is_empty() && (is_listing(text) || text.contains("end listing"))).then(|| digest(&words))
}

/// Digests are compared within one marking and never kept, so they need not be the same everywhere.
fn digest(work: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    work.hash(&mut hasher);
    hasher.finish()
}
