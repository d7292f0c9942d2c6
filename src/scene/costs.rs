//! What a run has cost so far, in words.

use super::Frame;
use super::terms::Terms;
use super::text::counted;
use crate::check::{Property, Status};

/// Messages, communication steps and, if the algorithm has a disk, bytes stored.
pub fn costs(frame: &Frame) -> Vec<String> {
    let costs = frame.world().costs;
    let mut steps = counted(costs.communication_steps as usize, "communication step");
    // The book counts up to the decision, though messages go on after it.
    if let Some(needed) = frame.now.steps_to_decide.filter(|_| frame.now.status(Property::Termination) == Status::Holds)
    {
        steps += &format!(" ({needed} to the {})", Terms::of(frame.setup()).outcome);
    }
    let stored = frame.setup().is_logged().then(|| format!("{} stored", counted(costs.bytes_stored as usize, "byte")));
    [counted(costs.messages as usize, "message"), steps].into_iter().chain(stored).collect()
}
