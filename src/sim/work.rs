//! What a step costs, so that a scenario can be stopped before it takes too long.
//!
//! An effect counts one. Everything else is weighted so that a unit takes about the same time and
//! memory whatever it was spent on. No verdict depends on any of this.

use super::{Action, Observation, Setup, Step, Which, World};

/// A copy is kept in the step's record, in the network, and by stubborn links.
pub(super) const PER_COPY: usize = 4;

/// An ordinary step's rules cost less than this.
const ORDINARY: u64 = 8;

/// Of what a process [says](crate::model::Reaction::work) that its rules cost. Rules take longer for each unit than
/// anything else, so a dear step counts many times over. In the stacks of release 0.1.0 they count half, so that every
/// saved run stays within the limit, also one that tells thousands of instances of each suspicion.
pub(super) fn of_rules(work: u32, setup: &Setup) -> u64 {
    let work = u64::from(work);
    if setup.is_well_known() && setup.stack.recipe.listings.is_empty() {
        work / 2
    } else {
        work + 15 * work.saturating_sub(ORDINARY)
    }
}

/// What the simulator itself spent. `action` is as it was asked for, and `world` as the step left it.
pub(super) fn of(action: &Action, step: &Step, world: &World) -> usize {
    step.effects.len() + step.undone.len() + PER_COPY * step.sent.len() + of_scans(action, step, world) + of_logs(step)
}

/// Some steps go through a whole queue.
fn of_scans(action: &Action, step: &Step, world: &World) -> usize {
    let dropped = world.stubborn.dropped_count() / 16;
    let scanned = match *action {
        Action::Deliver(_, Which::Oldest(nth)) | Action::Drop(_, Which::Oldest(nth)) => nth / 16,
        Action::Resend(_, Which::Oldest(_)) => dropped,
        _ => 0,
    };
    scanned + if step.crashed() { dropped } else { 0 }
}

/// The judge goes through a log that comes from a disk.
fn of_logs(step: &Step) -> usize {
    let length = |seen: &Observation| match seen {
        Observation::Relogged(log) | Observation::Restarted { log, .. } => log.len(),
        _ => 0,
    };
    step.observations.iter().map(length).sum()
}
