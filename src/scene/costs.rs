//! What a run has cost so far, in words.

use super::Frame;
use super::terms::Terms;
use super::text::counted;
use crate::check::{Property, Status};
use crate::interface::View;

/// Messages, communication steps and, if the algorithm has a disk, bytes stored.
pub fn costs(frame: &Frame) -> Vec<String> {
    let costs = frame.world().costs;
    let mut steps = counted(costs.communication_steps as usize, "communication step");
    // The book counts up to the decision, though messages go on after it.
    let (setup, is_single) = (frame.setup(), frame.setup().view() == View::Decision);
    let is_worth_saying = |&needed: &u32| match is_single {
        true => frame.now.status(Property::Termination) == Status::Holds,
        false => needed != costs.communication_steps && frame.world().is_quiet(),
    };
    if let Some(needed) = frame.now.steps_to_decide.filter(is_worth_saying) {
        steps += &format!(" ({needed} to the {}{})", if is_single { "" } else { "last " }, Terms::of(setup).outcome);
    }
    let stored = frame.setup().is_logged().then(|| format!("{} stored", counted(costs.bytes_stored as usize, "byte")));
    [counted(costs.messages as usize, "message"), steps].into_iter().chain(stored).collect()
}
