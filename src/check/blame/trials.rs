//! Whether some of a run's breaches suffice for its violation, within a budget for all such questions.

use super::replay::{Recording, Replay};
use super::trial::{Cut, Trial};
use super::{Fault, Trace, faults};
use crate::check::{Assumption, Cause, Moment, Property, Witness};
use crate::model::{MAX_PROCESSES, ProcessId};
use crate::sim::{Action, Setup, Step};

/// The trials of one violation may cost this much [work](crate::sim::Costs::work), and some replays of the run besides.
const WORK: u64 = 1_000_000;
const REPLAYS: u64 = 2;
const MOST_EXCEPTIONS: usize = 12;

pub(super) struct Trials<'a> {
    trace: &'a dyn Trace,
    /// Where the recorded run shows the violation.
    pub end: &'a Moment,
    pub recording: Recording<'a>,
    pub property: Property,
    pub witness: Witness,
    /// Those that the property rests on.
    pub assumptions: Vec<Assumption>,
    pub faults: Vec<Fault>,
    /// See [`faults::silent`].
    silent: Vec<Option<usize>>,
    /// The steps in which a process crashed or recovered.
    turns: Vec<(usize, ProcessId, &'a Step)>,
    budget: u64,
    pub gave_up: bool,
}

impl<'a> Trials<'a> {
    pub fn new(trace: &'a dyn Trace, end: &'a Moment, property: Property, witness: Witness) -> Self {
        let (steps, assumptions) = (&trace.steps()[..end.world.steps], property.rests_on(end.setup()));
        let turns = steps.iter().zip(1..).filter(|(step, _)| step.crashed() || is_recovery(step));
        Self {
            trace,
            end,
            recording: Recording::new(steps),
            property,
            witness,
            faults: faults::of(steps, end, &assumptions),
            assumptions,
            silent: faults::silent(steps),
            turns: turns.filter_map(|(step, number)| Some((number, step.actor()?, &**step))).collect(),
            budget: WORK + REPLAYS * cost(end),
            gave_up: false,
        }
    }

    pub fn can_afford(&self, trials: u64) -> bool {
        trials * cost(self.end) <= self.budget
    }

    /// Whether it was undone before it had any effect. In a long run it is enough that it had no outward one.
    pub fn left_no_trace(&self, fault: &Fault) -> bool {
        let Some((done, undone)) = fault.deed.and_then(|done| Some((done, self.silent[done]?))) else { return false };
        let steps = &self.recording.steps[done..undone];
        let restorer = steps.last().filter(|step| !step.crashed()).and_then(|step| step.actor());
        let Some(p) = restorer.filter(|_| self.can_afford(4 * self.faults.len() as u64)) else { return true };
        let mut replay = Replay::new(self.trace.moment_at(done - 1), &self.recording, true);
        steps.iter().for_each(|step| replay.follow(step, true));
        replay.moment.world.host(p).node == self.trace.moment_at(undone).world.host(p).node
    }

    /// `kept` are some of the faults, in their order. Once the budget is spent, the answer is no.
    pub fn suffices(&mut self, setup: &Setup, kept: &[Fault]) -> bool {
        if self.gave_up {
            return false;
        }
        let mut rest = kept.iter().peekable();
        let left_out = self.faults.iter().filter(|fault| rest.next_if_eq(fault).is_none());
        let mut stays_down = vec![Cut::default(); self.recording.steps.len() + 1];
        for (fault, step) in left_out.filter_map(|fault| Some((fault, fault.deed?))) {
            let Cut { action, crash } = &mut stays_down[step];
            *if matches!(fault.breach.cause, Cause::Crashed(_)) { crash } else { action } = true;
        }
        let avertable =
            Vec::from_iter(self.end.world.setup.everyone().iter().flat_map(|p| self.avertable(p, &stays_down)));
        // Before the restarts that are left out, either all crashes go too or none, with at most one exception.
        let count = avertable.len();
        let exceptions = (0..if count > 1 { count.min(MOST_EXCEPTIONS) } else { 0 }).map(Some);
        let mut readings =
            [None].into_iter().chain(exceptions).flat_map(|it| [(true, it), (false, it)]).skip(usize::from(count == 0));
        readings.any(|(averts, exception)| {
            let mut cuts = stays_down.clone();
            for (index, crashes) in avertable.iter().enumerate() {
                crashes.iter().for_each(|&number| cuts[number].crash |= averts != (exception == Some(index)));
            }
            if self.forbids(Assumption::Majority, kept) {
                self.spare_a_majority(&mut cuts);
            }
            let (is_alike, has_improvised) = self.replay(setup, kept, &cuts, false);
            // A message that the record never delivered may be all that averted the violation.
            is_alike || has_improvised && self.replay(setup, kept, &cuts, true).0
        })
    }

    /// Whether the assumption counts, and none of these faults breaks it.
    pub fn forbids(&self, assumption: Assumption, kept: &[Fault]) -> bool {
        self.assumptions.contains(&assumption) && kept.iter().all(|fault| fault.assumption != assumption)
    }

    /// Whether it concludes alike, and whether it improvised.
    fn replay(&mut self, setup: &Setup, kept: &[Fault], cuts: &[Cut], is_strict: bool) -> (bool, bool) {
        self.gave_up |= self.budget == 0;
        if self.gave_up {
            return (false, false);
        }
        let unchanged = cuts[1..].iter().take_while(|&&cut| cut == Cut::default()).count();
        let moment =
            if *setup == self.end.world.setup { self.trace.moment_at(unchanged) } else { Moment::new(setup.clone()) };
        let (mut steps, before) = (moment.world.steps + 1..cuts.len(), cost(&moment));
        let mut trial = Trial::new(self, kept, cuts, Replay::new(moment, &self.recording, is_strict));
        // Even a trial that starts at the end has gone through the faults and the steps.
        let overhead = (self.faults.len() + cuts.len() / 16) as u64;
        let spent = |replay: &Replay| cost(&replay.moment) - before + replay.scanned + overhead;
        let is_finished = steps.all(|number| {
            trial.follow(number);
            spent(&trial.replay) < self.budget
        });
        let outcome = (is_finished && trial.concludes_alike(), trial.replay.has_improvised);
        self.budget = self.budget.saturating_sub(spent(&trial.replay));
        self.gave_up = !is_finished;
        outcome
    }

    /// The crashes that may be cut along with each of this process's restarts, since others may count on it. Only a
    /// first life goes on in this way: a longer life after a restart would be a graver breach.
    fn avertable(&self, p: ProcessId, cuts: &[Cut]) -> Vec<Vec<usize>> {
        let turns = self.turns.iter().filter(|turn| turn.1 == p);
        let (mut avertable, mut crashes) = (Vec::new(), Vec::new());
        for &(number, _, step) in turns.take_while(|&&(number, _, step)| !is_recovery(step) || cuts[number].action) {
            if step.crashed() {
                crashes.push(number);
            } else if self.silent[number].is_none() {
                avertable.push(std::mem::take(&mut crashes));
            }
        }
        avertable
    }

    /// Cuts all the crashes of those that went down last, for as many as it takes to leave a majority in the end.
    fn spare_a_majority(&self, cuts: &mut [Cut]) {
        let mut down_since = [None; MAX_PROCESSES as usize];
        for &(number, p, step) in
            self.turns.iter().filter(|turn| !(cuts[turn.0].crash || cuts[turn.0].action && is_recovery(turn.2)))
        {
            down_since[p.index()] = down_since[p.index()].or(Some(number)).filter(|_| step.crashed());
        }
        let setup = self.end.setup();
        let earlier = |since: usize| down_since.iter().flatten().filter(|&&other| other < since).count();
        let is_one_too_many = |since| earlier(since) + setup.majority() >= setup.processes.into();
        for &(number, p, step) in &self.turns {
            cuts[number].crash |= step.crashed() && down_since[p.index()].is_some_and(is_one_too_many);
        }
    }
}

fn is_recovery(step: &Step) -> bool {
    matches!(step.action, Action::Recover(_))
}

/// A step that fires no rule is not free either.
fn cost(moment: &Moment) -> u64 {
    moment.world.costs.work + 4 * moment.world.steps as u64
}
