//! The bound on rounds, for stacks in which they can rise for ever.
//!
//! A process is as far as the largest `round`, `ballot` or `ets` of any of its modules.

use crate::listing::{Layer, analysis};
use crate::model::{Process, Round};
use crate::protocol::engine_for;
use crate::sim::Setup;

/// The variables that count, and what a reader calls each.
const NAMES: [&str; 3] = ["ballot", "round", "ets"];
const NOUNS: [&str; 3] = ["ballot", "round", "epoch"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    None,
    /// The search goes up round by round, and may stop on the way if there is no end in sight.
    Rising,
    Fixed(Round),
}

impl Limit {
    /// Of the compiled algorithms only flooding has endless rounds, and only where it can be broken. So they get the
    /// whole budget.
    pub fn usual(setup: &Setup) -> Self {
        if nouns(setup).next().is_some() && engine_for(&setup.stack).is_none() { Self::Rising } else { Self::None }
    }
}

pub(super) fn furthest(process: &Process) -> Round {
    let clamp = |number: i64| number.clamp(0, Round::MAX.into()) as Round;
    analysis::largest(process, &NAMES).map(clamp).or_else(|| process.round()).unwrap_or(0)
}

/// As "up to ballot 7".
pub fn up_to(setup: &Setup, round: Round) -> String {
    format!("up to {} {round}", nouns(setup).collect::<Vec<_>>().join(" or "))
}

/// A module that has several of the variables goes by the first.
fn nouns(setup: &Setup) -> impl Iterator<Item = &'static str> {
    let first_of = |layer: &Layer| NAMES.iter().position(|name| layer.listing.variable(name).is_some());
    let is_used = move |&place: &usize| setup.stack.layers.iter().any(|layer| first_of(layer) == Some(place));
    (0..NOUNS.len()).filter(is_used).map(|place| NOUNS[place])
}
