//! A second run that follows a first, line by line, under another set-up.
//!
//! A line that counts effects or messages means something else to another algorithm, so its meaning is carried over
//! and not its number. What has been shown of the second run is never taken back when the first goes on.

use std::rc::Rc;

use super::run::Used;
use super::variation::{adapted, play_out};
use super::{Command, Error, Line, Run, Scene};
use crate::listing::Stack;
use crate::model::{Effect, MAX_PROCESSES, ProcessId};
use crate::sim::{Action, Link, Setting, Setup, Step, Which};

#[derive(Clone, Debug)]
pub struct Comparison {
    run: Run,
    pub is_played: bool,
    /// One for each of the first run's lines.
    turns: Vec<Turn>,
    /// For each turn that has begun, the index of its first line here.
    places: Vec<usize>,
    /// Whether the latest turn's crashes have yet to be put in their places.
    is_probing: bool,
    mismatches: Vec<Mismatch>,
}

/// A crash in mid-step that has no counterpart in the second run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The index of the second run's line that stands in for it.
    pub line: usize,
    pub process: ProcessId,
    /// The first effect that it prevented in the first run, if any.
    pub before: Option<EffectKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectKind {
    Send,
    Store,
    Announce,
}

/// What two stacks' effects must share to count as the same.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Deed {
    kind: EffectKind,
    /// For a send or a store, what its module is there for. For an indication, the event.
    role: Rc<str>,
    /// For a store, the first variable, and whether the module is on top.
    variable: Option<(Rc<str>, bool)>,
}

#[derive(Clone, Debug)]
struct Deeds {
    done: Vec<Deed>,
    undone: Vec<Deed>,
}

/// What the second run does for one line of the first.
#[derive(Clone, Debug, Default)]
struct Turn {
    line: Option<Line>,
    /// The steps of that line that a crash cut short.
    cuts: Vec<(ProcessId, Deeds)>,
    /// The link, if the line lost the last that a crashed process had in flight on it.
    empties: Option<Link>,
    /// Whether the first run had come to rest just after it.
    comes_to_rest: bool,
}

impl Comparison {
    /// A comparison that has yet to [`follow`](Self::follow) a run.
    pub fn new(setup: Setup) -> Self {
        Self {
            run: Run::new(Scene::new(setup)),
            is_played: false,
            turns: Vec::new(),
            places: Vec::new(),
            is_probing: false,
            mismatches: Vec::new(),
        }
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn mismatches(&self) -> &[Mismatch] {
        &self.mismatches
    }

    /// Takes the other run's lines. It then needs playing.
    pub fn follow(&mut self, other: &Run) {
        let setup = self.run.scene().setup.with_processes(other.scene().setup.processes);
        let mut traffic = Traffic::default();
        other.end().world.opening.iter().for_each(|step| _ = traffic.note(step));
        let turn = |(index, line): (usize, &Line)| {
            let mut turn = Turn { comes_to_rest: other.was_at_rest_before(index + 1), ..Turn::default() };
            // An interruption is carried over with the step that it cuts.
            let is_followed =
                |command: &Command| command.steers() && !matches!(command, Command::Set(Setting::Interrupt(..)));
            turn.line = line.command.as_ref().is_some_and(is_followed).then(|| adapted(line, &setup));
            for step in &other.steps()[other.step_before(index)..other.step_before(index + 1)] {
                turn.empties = traffic.note(step);
                turn.cuts.extend(victim(step).map(|p| (p, Deeds::of(step, &other.scene().setup.stack))));
            }
            turn
        };
        let turns = other.scene().lines.iter().enumerate().map(turn).collect();
        *self = Self { turns, ..Self::new(setup) };
    }

    /// Plays about `budget` steps more.
    pub fn play(&mut self, mut budget: usize) -> Result<(), Error> {
        while budget > 0 && !self.is_played {
            self.run.play(&mut budget, Used::default()).map_err(|(index, cause)| Error::at(index + 1, cause))?;
            if self.run.is_played() {
                self.go_on();
                self.run.be_lenient();
            }
        }
        Ok(())
    }

    /// The step that is level with a step of the other run: after the same requests and faults, and
    /// as far through the command that is under way.
    pub fn level_with(&self, other: &Run, step: usize) -> usize {
        if step >= other.steps().len() {
            return self.run.steps().len();
        }
        let line = other.line_of(step + 1);
        let (their_start, their_end) = (other.step_before(line), other.step_before(line + 1));
        let step_before = |turn: usize| self.run.step_before(self.places.get(turn).copied().unwrap_or(usize::MAX));
        let (start, end) = (step_before(line), step_before(line + 1));
        start + ((step - their_start) as u64 * (end - start) as u64 / (their_end - their_start) as u64) as usize
    }

    /// Adds the next lines, once all before them have been played.
    fn go_on(&mut self) {
        let lines = if std::mem::take(&mut self.is_probing) {
            self.place_cuts()
        } else if let Some(turn) = self.turns.get(self.places.len()) {
            self.places.push(self.run.scene().lines.len());
            self.is_probing = !turn.cuts.is_empty();
            // Only a whole step shows where its counterpart's crash belongs.
            let probes = turn.cuts.iter().map(|&(p, _)| Command::Set(Setting::Interrupt(p, u16::MAX)).into());
            if self.is_probing { probes.chain(turn.line.clone()).collect() } else { self.lines_of(turn) }
        } else {
            self.is_played = true;
            return;
        };
        lines.into_iter().for_each(|line| self.run.push(line));
    }

    fn lines_of(&self, turn: &Turn) -> Vec<Line> {
        let mut lines: Vec<Line> = match turn.empties {
            Some(link) if let count @ 1.. = self.run.end().world.network.count(link) => {
                vec![Command::Act(Action::Drop(link, Which::Oldest(1))).into(); count]
            }
            Some(_) | None => turn.line.iter().cloned().collect(),
        };
        // It is played out wherever the other can go no further, or has no need to. Otherwise it would be left pending,
        // or a later fault would take back a decision.
        if turn.comes_to_rest && !(lines.is_empty() && self.run.end().world.first_due().is_none()) {
            play_out(&mut lines);
        }
        lines
    }

    /// Takes back the turn that was probed, and returns its lines with each crash where it means the same.
    fn place_cuts(&mut self) -> Vec<Line> {
        let (turn, place) = (&self.turns[self.places.len() - 1], self.places[self.places.len() - 1]);
        let probed = &self.run.steps()[self.run.step_before(place)..];
        let mut lines: Vec<Line> = Vec::new();
        for (process, theirs) in &turn.cuts {
            let ours = probed.iter().find(|step| victim(step) == Some(*process));
            let (done, is_same) = ours
                .map_or((0, false), |ours| counterpart(theirs, &Deeds::of(ours, &self.run.scene().setup.stack).done));
            if !is_same {
                let before = theirs.undone.first().map(|deed| deed.kind);
                self.mismatches.push(Mismatch { line: place + lines.len(), process: *process, before });
            }
            // Left armed with no step to cut, it would strike some later one.
            let crash = Command::Act(Action::Crash(*process));
            lines.push(ours.map_or(crash, |_| Command::Set(Setting::Interrupt(*process, done))).into());
        }
        lines.extend(self.lines_of(turn));
        self.run.truncate(place);
        lines
    }
}

/// The process, if this is a step of it that an interruption ended.
fn victim(step: &Step) -> Option<ProcessId> {
    step.actor().filter(|&p| step.crashed() && step.action != Action::Crash(p))
}

/// How many effects of `ours` come before the earliest that the crash in `theirs` prevented and that it has too, and
/// whether that is the very first one prevented. The second send to a layer answers to the second, and so on.
fn counterpart(theirs: &Deeds, ours: &[Deed]) -> (u16, bool) {
    let place = |wanted: &Deed| {
        let earlier = theirs.done.iter().filter(|&other| other == wanted).count();
        (0..ours.len()).filter(|&index| ours[index] == *wanted).nth(earlier)
    };
    let first = theirs.undone.first();
    let is_same = first.is_none_or(|first| place(first).is_some());
    let nearest = theirs.undone.iter().find_map(place);
    let otherwise = if theirs.done.is_empty() && first.is_some() { 0 } else { ours.len() };
    (u16::try_from(nearest.unwrap_or(otherwise)).unwrap_or(u16::MAX), is_same)
}

impl Deeds {
    fn of(step: &Step, stack: &Stack) -> Self {
        let deed = |effect: &Effect| {
            let (kind, role, variable) = match effect {
                Effect::Send(_, it) | Effect::Broadcast(it) => (EffectKind::Send, role(stack, it.module.layer), None),
                Effect::Store(it) => {
                    let variable = it.writes.first().map(|(name, _)| (name.clone(), it.module.layer == 0));
                    (EffectKind::Store, role(stack, it.module.layer), variable)
                }
                Effect::Indicate(indication) => (EffectKind::Announce, indication.event.clone(), None),
                Effect::Answer(_) => (EffectKind::Announce, "".into(), None),
            };
            Deed { kind, role, variable }
        };
        Self { done: step.effects.iter().map(deed).collect(), undone: step.undone.iter().map(deed).collect() }
    }
}

/// All that lies within a consensus is that consensus's work. Any other module goes by the request that it serves.
fn role(stack: &Stack, layer: u8) -> Rc<str> {
    let at = |layer: u8| &stack.layers[usize::from(layer)];
    let request = |layer: u8| Some(at(layer).listing.implements.signature?.requests.first()?.name);
    let mut upwards = std::iter::successors(Some(layer), |&layer| Some(at(layer).above?.0));
    let owner = upwards.find(|&layer| request(layer) == Some("Propose")).unwrap_or(layer);
    request(owner).map_or_else(|| at(owner).listing.implements.key.clone(), Rc::from)
}

/// Who is down and how much each link carries, read from the steps without playing them again.
#[derive(Default)]
struct Traffic {
    is_down: [bool; MAX_PROCESSES as usize],
    in_flight: [[u32; MAX_PROCESSES as usize]; MAX_PROCESSES as usize],
}

impl Traffic {
    /// Returns the link, if this step dropped the last message that a crashed process had on it.
    fn note(&mut self, step: &Step) -> Option<Link> {
        if let Some(p) = step.actor().filter(|_| !matches!(step.action, Action::Wipe(_))) {
            self.is_down[p.index()] = step.crashed();
        }
        step.sent.iter().for_each(|envelope| *self.count(envelope.link) += 1);
        let taken = step.message.iter().filter(|_| !matches!(step.action, Action::Resend(..)));
        taken.chain(&step.vanished).for_each(|envelope| *self.count(envelope.link) -= 1);
        let Action::Drop(link, _) = step.action else { return None };
        (self.is_down[link.from.index()] && *self.count(link) == 0).then_some(link)
    }

    fn count(&mut self, link: Link) -> &mut u32 {
        &mut self.in_flight[link.from.index()][link.to.index()]
    }
}
