//! What a step costs the simulator itself, so that a scenario can be stopped before it takes too long.
//!
//! An effect counts one. Everything else is weighted so that a unit takes about the same time and
//! memory whatever it was spent on. No verdict depends on any of this.

use super::{Action, Step, Which, World};
use crate::protocol::{
    Announcement, ConsensusMessage, Effect, Message, ProcessId, Record, Set, Value, flooding, flooding_uniform,
};

/// A copy is kept in the step's record, in the network, and by stubborn links.
pub(super) const PER_COPY: usize = 4;

/// `action` is as it was asked for, and `world` as the step left it.
pub(super) fn of(action: &Action, step: &Step, world: &World) -> usize {
    let effects = step.effects.iter().chain(&step.undone).map(|effect| 1 + of_contents(effect, world));
    effects.sum::<usize>() + PER_COPY * step.sent.len() + of_scans(action, step, world)
}

/// Some steps go through a whole queue, a whole disk or every consensus instance.
fn of_scans(action: &Action, step: &Step, world: &World) -> usize {
    let node = |p: ProcessId| &world.host(p).node;
    let dropped = world.stubborn.dropped_count() / 16;
    let scanned = match *action {
        Action::Deliver(_, Which::Oldest(nth)) | Action::Drop(_, Which::Oldest(nth)) => nth / 16,
        Action::Resend(_, Which::Oldest(_)) => dropped,
        Action::Recover(p) => node(p).disk.sequence.len(),
        Action::Suspect { observer, .. } | Action::Restore { observer, .. } => {
            node(observer).process.consensus.by_round.size() / 4
        }
        _ => 0,
    };
    scanned + if step.crashed() { dropped } else { 0 }
}

/// A read copies the log, a store measures its batch, and each recipient of flooding compares the batches.
fn of_contents(effect: &Effect, world: &World) -> usize {
    let flooded = |values: &Set<Value>| values.iter().map(entries).sum::<usize>() * world.hosts.len() / 128;
    match effect {
        Effect::Announce(Announcement::Log(log)) => log.len() / 2,
        Effect::Store(
            Record::Accepted { val: value, .. } | Record::Proposed { value, .. } | Record::Decision { value, .. },
        ) => entries(value) / 64,
        Effect::Broadcast(Message::Consensus {
            message:
                ConsensusMessage::Flooding(flooding::Message::Proposal { values, .. })
                | ConsensusMessage::FloodingUniform(flooding_uniform::Message { values, .. }),
            ..
        }) => flooded(values),
        Effect::Fired(..) | Effect::Send(..) | Effect::Broadcast(_) | Effect::Store(_) | Effect::Announce(_) => 0,
    }
}

fn entries(value: &Value) -> usize {
    match value {
        Value::Number(_) => 0,
        Value::Batch(batch) => batch.size(),
    }
}
