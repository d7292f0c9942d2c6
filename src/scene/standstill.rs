//! Why nothing is due.
//!
//! Something that the user can lift is named only if lifting it, in a copy of the world, lets a waiting process
//! reach an outcome. If nothing of that kind helps, the cause lies in the past, and blame finds it.

use super::terms::Terms;
use super::text::{Rich, and, names};
use super::{Frame, requests, sentence, verdicts};
use crate::check::{Assumption, Blame, Cause, Property};
use crate::interface::View;
use crate::model::{ProcessId, ProcessSet};
use crate::sim::{Action, Detection, Observation, Settings, World};

/// Enough for twelve processes to play twelve rounds, twice.
const MOST_STEPS: usize = 4_000;

/// Why nothing is due, if nothing is.
pub fn standstill(frame: &Frame) -> Option<Rich> {
    let world = frame.world();
    if let Some(failure) = sentence::failure(frame) {
        return Some(format!("The run has stopped: {failure}."));
    }
    if world.first_due().is_some() {
        return None;
    }
    let stuck: ProcessSet = world.up().iter().filter(|&p| need(frame, p).is_some()).collect();
    let Some(first) = stuck.first() else { return Some(format!("Nothing is due: {}", rest(world))) };
    if let Some((p, remedies)) = cure(frame, stuck) {
        return Some(format!("Nothing is due: {}, and {}", need(frame, p)?, obstacles(frame, p, &remedies)));
    }
    let (need, setup) = (need(frame, first)?, &world.setup);
    if needs_a_majority(world) && world.up().len() < setup.majority() {
        let (up, all, needed) = (world.up().len(), setup.processes, setup.majority());
        return Some(format!(
            "Nothing is due: {need}. There is no majority: it takes {needed} of {all}, with {up} up."
        ));
    }
    Some(match damage(frame) {
        Some(cause) => format!("Nothing is due: {need}. The cause: {cause}."),
        None => format!("Nothing is due, yet {need}."),
    })
}

/// What a live process waits for, or lacks without knowing it.
fn need(frame: &Frame, p: ProcessId) -> Option<Rich> {
    let judge = &frame.now.judge;
    let lacks = || {
        let is_behind = frame.world().up().iter().any(|q| judge.log(q).len() > judge.log(p).len());
        is_behind.then(|| format!("{p}'s log is behind"))
    };
    let is_stale = || {
        let crashed = judge.views(p).next_back()?.members.minus(frame.world().up());
        (!crashed.is_empty()).then(|| format!("{p}'s view still has the crashed {}", names(crashed)))
    };
    let is_owed = || {
        let has_none = frame.setup().view() == View::Decision && judge.decision(p).is_none();
        has_none.then(|| format!("{p} has not {}", Terms::of(frame.setup()).concludes[2]))
    };
    frame.waiting(p).map(|need| format!("{p} waits for {need}")).or_else(lacks).or_else(is_stale).or_else(is_owed)
}

fn rest(world: &World) -> String {
    let held = match world.network.busy_links().map(|link| link.from).filter(|&p| world.host(p).slow).collect() {
        _ if world.network.is_empty() => String::new(),
        ProcessSet::EMPTY => " The partition still holds some messages.".into(),
        slow => format!(" Slow messages from {} are still in flight.", names(slow)),
    };
    match world.setup.view() {
        _ if world.up().is_empty() => "every process is down.".into(),
        View::Log if held.is_empty() => "the run is quiet. Broadcast something to go on.".into(),
        View::Operations if held.is_empty() => "no operation is open. Write or read to go on.".into(),
        View::Membership if held.is_empty() => "the views are settled. Crash a process to go on.".into(),
        View::Log | View::Operations | View::Membership => format!("nobody is waiting.{held}"),
        View::Decision if held.is_empty() => "the run is over.".into(),
        View::Decision => format!("every live process has {}.{held}", Terms::of(&world.setup).concludes[2]),
    }
}

/// The first blamed breaches, the safeguards and the edits that keep a promise of liveness unmet.
fn damage(frame: &Frame) -> Option<String> {
    let setup = frame.setup();
    let promises = Property::of(setup).iter().filter(|it| it.is_liveness(setup) && it.is_promised(setup));
    promises.filter_map(|&property| frame.chart.blames.of(frame, property)).find_map(|blame| {
        let Blame { breaches, safeguards, edits, .. } = &*blame;
        let breaches = breaches.iter().take(2).map(|(_, it)| format!("{} (step {})", it.cause, it.step));
        let left_out =
            verdicts::left_out(safeguards, frame).map(|titles| format!("a safeguard is left out ({titles})"));
        let edited = verdicts::edited(edits, frame).map(|titles| format!("the edit of {titles}"));
        let causes: Vec<String> = breaches.chain(left_out).chain(edited).collect();
        (!causes.is_empty()).then(|| causes.join(", and "))
    })
}

/// The lifting of one thing that may hold a run up.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Remedy {
    Release(ProcessId),
    Heal,
    DetectAutomatically,
    /// Its proposal, its vote, or the sender's entry.
    Ask(ProcessId),
    WithdrawFalseSuspicions,
}

/// The fewest kinds of remedy that help one of these processes, cut down to what the first that they help needs.
fn cure(frame: &Frame, stuck: ProcessSet) -> Option<(ProcessId, Vec<Remedy>)> {
    let (world, is_idle) = (frame.world(), |&p: &ProcessId| requests::owed(frame, p).is_some());
    let mut kinds: Vec<Vec<Remedy>> = vec![
        world.setup.everyone().iter().filter(|&p| world.host(p).slow).map(Remedy::Release).collect(),
        Vec::from_iter(world.is_split().then_some(Remedy::Heal)),
        Vec::from_iter((world.settings().detection == Detection::Manual).then_some(Remedy::DetectAutomatically)),
        world.up().iter().filter(is_idle).map(Remedy::Ask).collect(),
        Vec::from_iter(mistakes(world).next().map(|_| Remedy::WithdrawFalseSuspicions)),
    ];
    kinds.retain(|kind| !kind.is_empty());
    let subsets = 1..1_usize << kinds.len();
    let mut by_size = (1..=5).flat_map(|size| subsets.clone().filter(move |bits| bits.count_ones() == size));
    let (p, mut remedies) = by_size.find_map(|bits| {
        let chosen = (0..kinds.len()).filter(|at| bits >> at & 1 == 1);
        let remedies: Vec<Remedy> = chosen.flat_map(|at| kinds[at].iter().copied()).collect();
        Some((helped(frame, &remedies, stuck).first()?, remedies))
    })?;
    for index in (0..remedies.len()).rev() {
        let remedy = remedies.remove(index);
        if helped(frame, &remedies, ProcessSet::EMPTY.with(p)).is_empty() {
            remedies.insert(index, remedy);
        }
    }
    Some((p, remedies))
}

/// Who comes to an outcome. It stops as soon as the first of them has.
fn helped(frame: &Frame, remedies: &[Remedy], stuck: ProcessSet) -> ProcessSet {
    let world = frame.world();
    let (mut settings, mut actions) = (Settings { interrupts: Default::default(), ..world.settings() }, Vec::new());
    for &remedy in remedies {
        match remedy {
            Remedy::Release(p) => actions.push(Action::Release(p)),
            Remedy::Heal => actions.push(Action::Heal),
            Remedy::DetectAutomatically => settings.detection = Detection::Auto,
            Remedy::Ask(p) => actions.extend(requests::owed(frame, p).map(|it| Action::Request(p, it))),
            Remedy::WithdrawFalseSuspicions => actions
                .extend(mistakes(world).map(|(observer, target)| Action::Restore { observer, target, auto: false })),
        }
    }
    let (mut world, mut actions, mut helped) = (world.clone(), actions.into_iter(), ProcessSet::EMPTY);
    world.configure(settings);
    let start = world.steps;
    while helped.first() != stuck.first() && world.steps < start + MOST_STEPS {
        let Some(Ok(step)) = actions.next().or_else(|| world.first_due()).map(|it| world.apply(&it)) else { break };
        let has_outcome = step.observations.iter().any(|seen| {
            matches!(
                seen,
                Observation::Decided(_) | Observation::Logged(_) | Observation::Returned(_) | Observation::Installed(_)
            )
        });
        helped = step.actor().filter(|&p| has_outcome && stuck.contains(p)).map_or(helped, |p| helped.with(p));
    }
    helped
}

/// What these remedies lift, as clauses about the waiting `p`, and then as advice.
fn obstacles(frame: &Frame, p: ProcessId, remedies: &[Remedy]) -> String {
    let world = frame.world();
    let (mut causes, mut advice) = (Vec::new(), String::new());
    let whose = |kind: fn(ProcessId) -> Remedy| -> ProcessSet {
        world.setup.everyone().iter().filter(|&p| remedies.contains(&kind(p))).collect()
    };
    let (slow, idle) = (whose(Remedy::Release), whose(Remedy::Ask));
    if !slow.is_empty() {
        causes.push(format!("the messages of {} are slow", names(slow)));
        advice += " Release them, or click one.";
    }
    if remedies.contains(&Remedy::Heal) {
        let has_majority = |p: ProcessId| world.host(p).side.intersection(world.up()).len() >= world.setup.majority();
        causes.push(String::from(match world.up().iter().any(has_majority) {
            _ if !needs_a_majority(world) || has_majority(p) => "the partition holds messages back",
            true => "its side of the partition has no majority",
            false => "no side of the partition has a majority",
        }));
        advice += " Heal the partition to go on.";
    }
    if !idle.is_empty() {
        let who = if idle == ProcessSet::EMPTY.with(p) { "it".into() } else { names(idle) };
        causes.push(format!(
            "{who} {} not {}",
            if idle.len() == 1 { "has" } else { "have" },
            Terms::of(&world.setup).asked
        ));
    }
    if remedies.contains(&Remedy::DetectAutomatically) {
        causes.push("detection is manual, so nobody times out".into());
    }
    if remedies.contains(&Remedy::WithdrawFalseSuspicions) {
        match frame.now.breach(Assumption::StableLeader).map(|breach| breach.cause) {
            Some(rivals @ Cause::RivalLeaders(..)) if needs_a_majority(world) => {
                causes.push(format!("there are rival leaders: {rivals}"));
            }
            _ => causes.extend(mistakes(world).take(3).map(|(p, q)| format!("{p} wrongly suspects {q}"))),
        }
        advice += " Withdraw the false suspicions to go on.";
    }
    format!("{}.{advice}", and(&causes))
}

fn needs_a_majority(world: &World) -> bool {
    Assumption::of(&world.setup).contains(&Assumption::Majority)
}

/// Each live process, with each live one that it suspects and will go on suspecting.
fn mistakes(world: &World) -> impl Iterator<Item = (ProcessId, ProcessId)> {
    world.up().iter().flat_map(move |p| {
        let host = world.host(p);
        let is_auto = world.settings().detection == Detection::Auto;
        let lasting = if is_auto { host.suspected.minus(host.timed_out) } else { host.suspected };
        lasting.intersection(world.up()).iter().map(move |target| (p, target))
    })
}
