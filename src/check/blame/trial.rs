//! Replays a run with only some of its breaches, to see whether the violation stays.
//!
//! | Left out | Instead |
//! |---|---|
//! | A false or early suspicion | It waits until its target is down and that target's messages have met their fate |
//! | A drop | The message stays in flight |
//! | A restart, or a wipe | The process stays down, or keeps its disk |
//! | Too many crashes | The last of them do not happen |
//! | An unnoticed crash, or an unstable leader | The detector gets it right in the end |

use super::replay::{Recording, Replay};
use super::{Fault, Trace};
use crate::check::{Assumption, Cause, Moment, Property, Status, Witness};
use crate::protocol::{MAX_PROCESSES, ProcessId, Setup};
use crate::sim::{Action, Detection, Link, Setting, Step, Which};

/// The trials of one violation may cost this much [work](crate::sim::Costs::work), and some replays of the run besides.
const WORK: u64 = 1_000_000;
const REPLAYS: u64 = 2;

pub(super) struct Trials<'a> {
    trace: &'a dyn Trace,
    /// Where the recorded run shows the violation.
    end: &'a Moment,
    recording: Recording<'a>,
    property: Property,
    witness: Witness,
    assumptions: Vec<Assumption>,
    faults: Vec<Fault>,
    /// The steps in which a process crashed or recovered.
    turns: Vec<usize>,
    budget: u64,
    pub gave_up: bool,
}

impl<'a> Trials<'a> {
    pub fn new(
        trace: &'a dyn Trace,
        end: &'a Moment,
        property: Property,
        witness: Witness,
        faults: Vec<Fault>,
    ) -> Self {
        let (steps, assumptions) = (&trace.steps()[..end.world.steps], property.rests_on(end.algorithm()));
        let is_turn =
            |&number: &usize| steps[number - 1].crashed() || matches!(steps[number - 1].action, Action::Recover(_));
        let turns = (1..=steps.len()).filter(is_turn).collect();
        let (recording, budget) = (Recording::new(steps), WORK + REPLAYS * cost(end));
        Self { trace, end, recording, property, witness, assumptions, faults, turns, budget, gave_up: false }
    }

    pub fn can_afford(&self, trials: u64) -> bool {
        trials * cost(self.end) <= self.budget
    }

    /// `kept` are some of the faults, in their order. Once the budget is spent, the answer is no.
    pub fn suffices(&mut self, setup: Setup, kept: &[Fault]) -> bool {
        match self.replay(setup, kept, false) {
            Outcome::Alike => true,
            Outcome::Otherwise => false,
            Outcome::OtherwiseByImprovising => self.replay(setup, kept, true) == Outcome::Alike,
        }
    }

    fn replay(&mut self, setup: Setup, kept: &[Fault], is_strict: bool) -> Outcome {
        self.gave_up |= self.budget == 0;
        if self.gave_up {
            return Outcome::Otherwise;
        }
        let mut rest = kept.iter().peekable();
        let left_out = self.faults.iter().filter(|fault| rest.next_if_eq(fault).is_none());
        let mut omitted = vec![false; self.recording.steps.len() + 1];
        left_out.filter_map(|fault| fault.deed).for_each(|step| omitted[step] = true);
        let spared = self.spared(kept, &omitted);
        let change = omitted.iter().position(|&it| it).into_iter().chain(spared).min().unwrap_or(usize::MAX);
        let start = if setup == self.end.world.setup { (change - 1).min(self.recording.steps.len()) } else { 0 };
        let moment = if start == 0 { Moment::new(setup) } else { self.trace.moment_at(start) };
        let before = cost(&moment);
        let mut replay = Replay::new(moment, &self.recording);
        replay.is_strict = is_strict;
        let mut trial = Trial { of: self, kept, omitted, spared, replay, postponed: Vec::new() };
        // Even a trial that starts at the end has gone through the faults, and sought its moment.
        let spent = |replay: &Replay| cost(&replay.moment) - before + replay.scanned + (self.faults.len() + 256) as u64;
        let is_finished = (start + 1..=self.recording.steps.len()).all(|number| {
            trial.follow(number);
            spent(&trial.replay) < self.budget
        });
        let outcome = match is_finished && trial.concludes_alike() {
            true => Outcome::Alike,
            false if trial.replay.has_improvised => Outcome::OtherwiseByImprovising,
            false => Outcome::Otherwise,
        };
        self.budget = self.budget.saturating_sub(spent(&trial.replay));
        self.gave_up = !is_finished;
        outcome
    }

    /// For each process, the step from which it must not crash if a majority is to be left in the end.
    fn spared(&self, kept: &[Fault], omitted: &[bool]) -> [usize; MAX_PROCESSES as usize] {
        let mut down_since = [usize::MAX; _];
        if !self.forbids(Assumption::Majority, kept) {
            return down_since;
        }
        for &number in self.turns.iter().filter(|&&number| !omitted[number]) {
            let step = &self.recording.steps[number - 1];
            if let Some(since) = step.actor().map(|p| &mut down_since[p.index()]) {
                *since = if step.crashed() { number.min(*since) } else { usize::MAX };
            }
        }
        let setup = self.end.world.setup;
        let may_crash = usize::from(setup.processes) - setup.majority();
        let earlier = |since: usize| down_since.iter().filter(|&&other| other < since).count();
        down_since.map(|since| if earlier(since) < may_crash { usize::MAX } else { since })
    }

    fn forbids(&self, assumption: Assumption, kept: &[Fault]) -> bool {
        self.assumptions.contains(&assumption) && kept.iter().all(|fault| fault.assumption != assumption)
    }
}

#[derive(PartialEq, Eq)]
enum Outcome {
    Alike,
    Otherwise,
    /// A message that the record never delivered may be all that averted the violation.
    OtherwiseByImprovising,
}

/// A step that fires no rule is not free either.
fn cost(moment: &Moment) -> u64 {
    moment.world.costs.work + 4 * moment.world.steps as u64
}

struct Trial<'a> {
    of: &'a Trials<'a>,
    kept: &'a [Fault],
    /// By step.
    omitted: Vec<bool>,
    spared: [usize; MAX_PROCESSES as usize],
    replay: Replay<'a>,
    /// Suspicions that would be breaches now, each as the link from its target to its observer.
    postponed: Vec<Link>,
}

impl Trial<'_> {
    fn follow(&mut self, number: usize) {
        let step = &*self.of.recording.steps[number - 1];
        let is_spared = |p: ProcessId| self.spared[p.index()] <= number;
        let may_crash = !step.actor().is_some_and(is_spared);
        let is_skipped = match step.action {
            Action::Suspect { observer, target, .. } => {
                self.postpones(step, number, Link { from: target, to: observer })
            }
            Action::Restore { observer, target, .. } => {
                self.postponed.retain(|&link| link != Link { from: target, to: observer });
                false
            }
            Action::Crash(_) => !may_crash,
            Action::Drop(link, _) => self.omitted[number] || is_spared(link.from),
            _ => self.omitted[number],
        };
        if is_skipped {
            self.raise_postponed();
            self.replay.skip(step, may_crash);
        } else {
            self.replay.follow(step, may_crash);
        }
        self.raise_postponed();
    }

    /// A suspicion goes ahead if it is no breach here, or the very breach that is kept.
    fn postpones(&mut self, step: &Step, number: usize, link: Link) -> bool {
        let here = self.replay.moment.world.suspicion(&step.action);
        let breach = Cause::of(&step.action, here, self.of.end.algorithm());
        let is_breach = breach.is_some_and(|(assumption, _)| self.of.assumptions.contains(&assumption));
        let waits = is_breach && (self.omitted[number] || here != step.suspicion);
        if waits && !self.postponed.contains(&link) {
            self.postponed.push(link);
        }
        waits
    }

    fn raise_postponed(&mut self) {
        for link in std::mem::take(&mut self.postponed) {
            let world = &self.replay.moment.world;
            if !world.is_up(link.to) {
                continue;
            }
            let is_timely = self.of.assumptions.contains(&Assumption::TimelyLinks);
            if world.is_up(link.from) || is_timely && !self.empties(link) {
                self.postponed.push(link);
            } else {
                self.replay.take(&Action::Suspect { observer: link.to, target: link.from, auto: false });
            }
        }
    }

    /// Drops what the run goes on to drop from this link, and delivers the rest unless a partition holds it.
    fn empties(&mut self, link: Link) -> bool {
        if self.replay.moment.world.is_cut(link) {
            return self.replay.moment.world.network.count(link) == 0;
        }
        while let Some(envelope) = self.replay.moment.world.network.find(link, Which::Oldest(1)) {
            let is_dropped = self.of.recording.drop_of(envelope).flatten().is_some_and(|step| !self.omitted[step]);
            self.replay.take(&if is_dropped { Action::Drop } else { Action::Deliver }(link, Which::Id(envelope.id)));
        }
        true
    }

    /// Whether the same witnesses fail, with no assumption broken that was to be kept.
    fn concludes_alike(&mut self) -> bool {
        let Trials { property, ref witness, end, .. } = *self.of;
        let is_borne_out = |moment: &Moment| moment.judge.bears_out(property, witness);
        if property.is_liveness(end.algorithm()) && !self.comes_to_rest(&is_borne_out) {
            return false;
        }
        let moment = &self.replay.moment;
        // A restart turns what its crash lost into a loss from a live sender.
        let is_implied = |it| it == Assumption::ReliableLinks && !self.of.forbids(Assumption::NoRestart, self.kept);
        let is_new =
            |&it: &Assumption| self.of.forbids(it, self.kept) && !is_implied(it) && moment.breach(it).is_some();
        is_borne_out(moment)
            && (moment.status(property) == Status::Violated || end.status(property) == Status::Pending)
            && !self.of.assumptions.iter().any(is_new)
    }

    /// Lets every message arrive, and the detector mend whatever is not kept.
    fn comes_to_rest(&mut self, goes_on: &dyn Fn(&Moment) -> bool) -> bool {
        let world = &mut self.replay.moment.world;
        let everyone = world.setup.everyone();
        world.configure(world.settings().with(Setting::Detection(Detection::Manual)));
        everyone.iter().map(Action::Release).chain([Action::Heal]).for_each(|action| self.replay.take(&action));
        if !self.replay.settle(goes_on) {
            return false;
        }
        let moment = &self.replay.moment;
        let (up, must_notice) = (moment.world.up(), self.of.assumptions.contains(&Assumption::Completeness));
        let must_agree =
            self.of.forbids(Assumption::StableLeader, self.kept) && moment.breach(Assumption::StableLeader).is_some();
        for (observer, target) in up.iter().flat_map(|p| everyone.without(p).iter().map(move |q| (p, q))) {
            let is_kept = self.kept.iter().any(|it| it.breach.cause == Cause::CrashUnnoticed { observer, target });
            if up.contains(target) && must_agree {
                self.replay.take(&Action::Restore { observer, target, auto: false });
            } else if !up.contains(target) && (must_agree || must_notice && !is_kept) {
                self.replay.take(&Action::Suspect { observer, target, auto: false });
            }
        }
        self.replay.settle(goes_on)
    }
}
