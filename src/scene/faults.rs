//! What can be done to one process. Only what can happen is offered.

use super::offer::{Offer, Tone};
use super::{Frame, midway, requests};
use crate::model::{ProcessId, ProcessSet};
use crate::scenario::Command;
use crate::sim::{Action, Detection, Setting, World};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Faults {
    /// Its crash, or its recovery.
    pub life: Offer,
    /// Whether [`midway`] has anything to offer.
    pub may_crash_midway: bool,
    /// Its disk and its links.
    pub others: Vec<Offer>,
    /// That everyone suspects it.
    pub everyone: Option<Offer>,
    /// That it suspects each of the others. Empty while it is down.
    pub suspicions: Vec<Offer>,
}

pub fn of(frame: &Frame, p: ProcessId, may_cut_a_step: bool) -> Faults {
    let (world, host) = (frame.world(), frame.world().host(p));
    let is_up = host.node.up;
    let slow = Offer::act("slow", "Slow", if host.slow { Action::Release(p) } else { Action::Slow(p) });
    let others = [
        (!is_up && host.node.process.has_stored()).then(|| Offer::act("wipe", "Wipe disk", Action::Wipe(p))),
        Some(Offer { pressed: Some(host.slow), ..slow }),
        (host.side.len() > 1).then(|| Offer::act("cut-off", "Cut off", Action::Partition(cutting_off(p, world)))),
        world.is_split().then(|| Offer::act("heal", "Heal", Action::Heal)),
    ];
    let targets = if is_up { world.setup.everyone().without(p) } else { ProcessSet::EMPTY };
    Faults {
        life: if is_up {
            Offer::act("crash", "Crash", Action::Crash(p))
        } else {
            Offer { tone: Tone::Primary, ..Offer::act("recover", "Recover", Action::Recover(p)) }
        },
        may_crash_midway: is_up && requests::owed(frame, p).is_none() && midway::is_possible(frame, p, may_cut_a_step),
        others: others.into_iter().flatten().collect(),
        everyone: everyone_suspects(p, world),
        suspicions: targets.iter().map(|target| suspicion(p, target, world)).collect(),
    }
}

/// The switch between automatic and manual detection.
pub fn detection(frame: &Frame) -> Offer {
    let (label, other) = match frame.world().settings().detection {
        Detection::Auto => ("Detection: automatic", Detection::Manual),
        Detection::Manual => ("Detection: manual", Detection::Auto),
    };
    Offer::new("detection", label, vec![Command::Set(Setting::Detection(other))])
}

/// The groups that leave `p` alone and every other side as it is.
fn cutting_off(p: ProcessId, world: &World) -> Vec<ProcessSet> {
    let others = world.setup.everyone().without(p).iter().map(|q| (q, world.host(q).side.without(p)));
    [ProcessSet::EMPTY.with(p)]
        .into_iter()
        .chain(others.filter(|(q, side)| side.first() == Some(*q)).map(|(_, side)| side))
        .collect()
}

fn everyone_suspects(target: ProcessId, world: &World) -> Option<Offer> {
    let observers = world.up().without(target);
    let suspects = |observer| world.host(observer).suspected.contains(target);
    let all_do = observers.iter().all(suspects);
    let changes = observers.iter().filter(|&observer| suspects(observer) == all_do);
    let commands = changes.map(|observer| Command::Act(switch(observer, target, !all_do))).collect();
    (!observers.is_empty()).then(|| Offer {
        pressed: Some(all_do),
        tone: tone(target, world),
        ..Offer::new("suspect-all", &format!("Everyone suspects {target}"), commands)
    })
}

fn suspicion(observer: ProcessId, target: ProcessId, world: &World) -> Offer {
    let is_on = world.host(observer).suspected.contains(target);
    let label = format!("{}{target}", if is_on && world.is_up(target) { "⚠" } else { "" });
    Offer {
        target: Some(target),
        called: Some(format!("{observer} suspects {target}")),
        pressed: Some(is_on),
        tone: tone(target, world),
        ..Offer::act("suspect", &label, switch(observer, target, !is_on))
    }
}

fn switch(observer: ProcessId, target: ProcessId, on: bool) -> Action {
    if on {
        Action::Suspect { observer, target, auto: false }
    } else {
        Action::Restore { observer, target, auto: false }
    }
}

fn tone(target: ProcessId, world: &World) -> Tone {
    if world.is_up(target) { Tone::False } else { Tone::Plain }
}
