//! Crashing a process in the middle of something: part-way through a broadcast, or between two effects of a step.

use super::naming::Label;
use super::text::{Rich, counted};
use super::{Frame, disk, naming};
use crate::model::{ProcessId, ProcessSet};
use crate::scenario::Command;
use crate::sim::{Action, Envelope, Link, Setting, Which};

/// A recovery can have thousands of effects. A scenario line reaches the others.
const MOST_EFFECTS: usize = 60;
const MOST_SENDS: usize = 12;

/// A send that the crash can fall in. What was sent before it still arrives, and nothing that was sent after it
/// does, so the crash is a clean one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Send {
    pub words: Rich,
    pub question: Rich,
    /// Those to whom a copy is still in flight.
    pub recipients: ProcessSet,
    /// Says so if it is too late for a clean crash here.
    pub aside: Option<String>,
    sender: ProcessId,
    /// Its copies and those of later sends, youngest first so that a drop leaves the places of the rest alone.
    at_stake: Vec<Stake>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stake {
    link: Link,
    nth: usize,
    is_later: bool,
}

/// The process's last step, taken again and cut short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LastStep {
    pub title: String,
    /// The step after which the commands of a cut apply.
    pub after: usize,
    /// One before each effect.
    pub cuts: Vec<Cut>,
    /// Says so if later steps are left behind.
    pub aside: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The first effect that does not happen. It follows "Crash before".
    pub words: Rich,
    pub commands: Vec<Command>,
}

impl Send {
    /// The crash, and the loss of all but the copies for `hearers`.
    pub fn commands(&self, hearers: ProcessSet) -> Vec<Command> {
        let lost = self.at_stake.iter().filter(|stake| stake.is_later || !hearers.contains(stake.link.to));
        let drops = lost.map(|stake| Action::Drop(stake.link, Which::Oldest(stake.nth)));
        [Action::Crash(self.sender)].into_iter().chain(drops).map(Command::Act).collect()
    }
}

/// Whether there is a send to crash in, or else a step to cut. A challenge forbids the latter.
pub fn is_possible(frame: &Frame, p: ProcessId, may_cut_a_step: bool) -> bool {
    let last = frame.chart.last_step_of(p, frame.number()).map(|step| &frame.run.steps()[step - 1]);
    frame.world().network.busy_links().any(|link| link.from == p)
        || may_cut_a_step && last.is_some_and(|step| !step.effects.is_empty())
}

/// What `p` sent in the last of its steps that still has something in flight, oldest first.
pub fn sends(frame: &Frame, p: ProcessId) -> Vec<Send> {
    let network = &frame.world().network;
    let links = network.busy_links().filter(|link| link.from == p);
    let flying: Vec<(&Envelope, usize)> = links.flat_map(|link| network.on(link).zip(1..)).collect();
    let Some(&(newest, _)) = flying.iter().max_by_key(|(envelope, _)| envelope.send) else { return Vec::new() };
    let mut latest: Vec<&Envelope> =
        flying.iter().map(|&(envelope, _)| envelope).filter(|envelope| envelope.step == newest.step).collect();
    latest.sort_unstable_by_key(|envelope| envelope.send);
    latest.dedup_by_key(|envelope| envelope.send);
    let deliveries =
        frame.run.steps()[..frame.number()].iter().filter(|step| matches!(step.action, Action::Deliver(..)));
    let arrivals = deliveries.filter_map(|step| step.message.as_ref()).filter(|envelope| envelope.link.from == p);
    let last_arrived = arrivals.map(|envelope| envelope.send).max();

    let labelled = latest[latest.len().saturating_sub(MOST_SENDS)..]
        .iter()
        .map(|envelope| (envelope.send, Label::of(&envelope.message, frame.palette()).long));
    let send = |((number, words), ordinal): ((u32, Rich), Option<String>)| {
        let from_here = flying.iter().rev().filter(|(envelope, _)| envelope.send >= number);
        let at_stake: Vec<Stake> = from_here
            .map(|&(envelope, nth)| Stake { link: envelope.link, nth, is_later: envelope.send > number })
            .collect();
        let words = told_apart(words.trim_end_matches(','), ordinal);
        Send {
            question: format!("Who still gets {words}?"),
            words,
            recipients: at_stake.iter().filter(|stake| !stake.is_later).map(|stake| stake.link.to).collect(),
            aside: (last_arrived > Some(number))
                .then(|| format!("A later message from {p} has arrived, so losing this one is not a clean crash.")),
            sender: p,
            at_stake,
        }
    };
    naming::numbered(labelled, |(_, words)| words).map(send).collect()
}

/// `None` unless the process's last step had an effect.
pub fn last_step(frame: &Frame, p: ProcessId) -> Option<LastStep> {
    let last = frame.last_step_of(p)?;
    let step = last.step()?;
    let again = last.before.world.spell(&step.action);
    let since = &frame.run.steps()[last.number()..frame.number()];
    let is_kept = |action: &&Action| action.is_request() && action.actor().is_some_and(|q| last.world().is_up(q));
    let requests: Vec<&Action> = since.iter().map(|step| &step.action).filter(is_kept).collect();
    let left_behind = since.len() - requests.len();
    let cut = |((words, ordinal), done): ((Rich, Option<String>), u16)| {
        let actions = [&again].into_iter().chain(requests.iter().copied()).cloned().map(Command::Act);
        let commands = [Command::Set(Setting::Interrupt(p, done))].into_iter().chain(actions).collect();
        Cut { words: told_apart(&words, ordinal), commands }
    };
    let effects = disk::effects(step, frame.palette()).take(MOST_EFFECTS);
    let cuts: Vec<Cut> = naming::numbered(effects, |words| words).zip(0..).map(cut).collect();
    (!cuts.is_empty()).then(|| LastStep {
        title: format!("Crash inside its last step (step {})", last.number()),
        after: last.number() - 1,
        cuts,
        aside: (left_behind > 0)
            .then(|| format!("This branches off there, and leaves {} behind.", counted(left_behind, "later step"))),
    })
}

fn told_apart(words: &str, ordinal: Option<String>) -> Rich {
    ordinal.map_or(words.into(), |ordinal| format!("{words} ({ordinal})"))
}
