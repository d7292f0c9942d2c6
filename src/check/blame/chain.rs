//! The steps and messages that lead from the blamed breaches to the witnesses.
//!
//! What lies after a breach and before a witness is one stretch of each process's steps, so a chain takes the
//! same room however long it is.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::Fault;
use crate::check::{Property, Witness};
use crate::interface::{GroupView, Operation};
use crate::model::{Entry, MAX_PROCESSES, ProcessId, Value};
use crate::sim::{Action, Envelope, Observation, Setup, Step};

type ByProcess = [usize; MAX_PROCESSES as usize];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain {
    /// The steps at which it starts. For a lost message that is the drop.
    pub origins: Vec<usize>,
    /// Each witness, with the step in which it did what it testifies to. One that only waits has none.
    pub witnesses: Vec<(ProcessId, Option<usize>)>,
    /// The step by which these witnesses showed the violation.
    pub(super) end: usize,
    /// A process's first step after a breach, and its last before a witness.
    first: ByProcess,
    last: ByProcess,
}

impl Chain {
    /// The step that completed the witnesses' testimony.
    pub fn witnessed(&self) -> Option<usize> {
        self.witnesses.iter().filter_map(|&(_, step)| step).max()
    }

    /// This process's steps in this range are on the chain.
    pub fn stretch(&self, p: ProcessId) -> RangeInclusive<usize> {
        self.first[p.index()]..=self.last[p.index()]
    }

    /// Whether this message, delivered in this step, is on the chain.
    pub fn carries(&self, envelope: &Envelope, step: usize) -> bool {
        self.stretch(envelope.link.from).contains(&(envelope.step as usize))
            && self.stretch(envelope.link.to).contains(&step)
    }

    /// The causal past of a witness that these steps bear out.
    pub(super) fn to(witness: &Witness, property: Property, setup: &Setup, steps: &[Rc<Step>]) -> Self {
        let witnesses = date(witness, property, steps);
        let mut last = ByProcess::default();
        for &(p, step) in &witnesses {
            last[p.index()] = step.unwrap_or(steps.len()).max(last[p.index()]);
        }
        let mut end = last.into_iter().max().unwrap_or(0);
        // A witness that was down by then counts only from its recovery.
        if setup.is_logged() {
            let is_back = |step: &Rc<Step>| witnesses.iter().any(|&(p, _)| step.action == Action::Recover(p));
            end += steps[end..].iter().rposition(is_back).map_or(0, |index| index + 1);
        }
        for (number, envelope) in deliveries(&steps[..end]).rev() {
            if number <= last[envelope.link.to.index()] {
                let from = &mut last[envelope.link.from.index()];
                *from = (envelope.step as usize).max(*from);
            }
        }
        Self { origins: Vec::new(), witnesses, end, first: [1; _], last }
    }

    /// Whether the fault is in the witnesses' past.
    pub(super) fn follows(&self, fault: &Fault) -> bool {
        fault.place().is_some_and(|(p, step)| step <= self.last[p.index()])
    }

    /// Keeps only what comes after one of these faults. With none, the whole past is the chain.
    pub(super) fn start_from(&mut self, faults: &[Fault], steps: &[Rc<Step>]) {
        if faults.is_empty() {
            return;
        }
        self.origins = faults.iter().map(|fault| fault.deed.unwrap_or(fault.breach.step)).collect();
        self.origins.dedup();
        self.first = [usize::MAX; _];
        for fault in faults {
            // The lack of a majority or of one leader touches the witness directly.
            let (p, step) = fault.place().unwrap_or((self.witnesses[0].0, fault.breach.step));
            self.first[p.index()] = step.min(self.first[p.index()]);
        }
        for (number, envelope) in deliveries(steps) {
            if self.first[envelope.link.from.index()] <= envelope.step as usize {
                let to = &mut self.first[envelope.link.to.index()];
                *to = number.min(*to);
            }
        }
    }
}

fn numbered(steps: &[Rc<Step>]) -> impl DoubleEndedIterator<Item = (usize, &Step)> {
    steps.iter().enumerate().map(|(index, step)| (index + 1, &**step))
}

fn deliveries(steps: &[Rc<Step>]) -> impl DoubleEndedIterator<Item = (usize, &Envelope)> {
    let delivered = numbered(steps).filter(|(_, step)| matches!(step.action, Action::Deliver(..)));
    delivered.filter_map(|(number, step)| Some((number, step.message.as_ref()?)))
}

/// `steps` end where this became the witness.
fn date(witness: &Witness, property: Property, steps: &[Rc<Step>]) -> Vec<(ProcessId, Option<usize>)> {
    let now = Some(steps.len());
    let decided = |p: ProcessId, value: &Value| {
        let mut times = numbered(steps).filter(|(_, step)| step.actor() == Some(p) && step.decision() == Some(value));
        // Only agreement is about a process's present life.
        let time = if property == Property::Agreement { times.next_back() } else { times.next() };
        (p, time.map(|(number, _)| number).or(now))
    };
    match *witness {
        Witness::Disagree((p, ref ours), (q, ref theirs)) => vec![decided(p, ours), decided(q, theirs)],
        Witness::DecidedTwice(p, ref first, _) => vec![decided(p, first), (p, now)],
        Witness::Fork { position, first: (owner, ref ours), second: (q, ref theirs) } => {
            let second = logged(steps, Some(q), position, theirs).unwrap_or((q, now));
            logged(steps, owner, position, ours).into_iter().chain([second]).collect()
        }
        Witness::NeverProposed(p, _)
        | Witness::NeverBroadcast(p, _)
        | Witness::LoggedTwice(p, _)
        | Witness::Shortened { process: p, .. }
        | Witness::Overtook { process: p, .. }
        | Witness::NeverWritten(Operation { id: (p, _), .. })
        | Witness::Unasked(p, _)
        | Witness::CommittedWithout { process: p, .. }
        | Witness::AbortedNeedlessly(p)
        | Witness::NotTheSenders(p, _)
        | Witness::FailedWhileUp(p)
        | Witness::ViewRegressed { process: p, .. }
        | Witness::NoView(p, _)
        | Witness::LeftOut { process: p, .. } => vec![(p, now)],
        Witness::Stale { ref read, ref newer } => vec![(newer.id.0, returned(steps, newer).or(now)), (read.id.0, now)],
        Witness::ViewsDiffer((p, view), (q, _)) => {
            let is_it =
                |seen: &Observation| matches!(seen, Observation::Installed(it) if GroupView::of(it) == Some(view));
            vec![(p, observed(steps, p).find(|(_, seen)| is_it(seen)).map(|(number, _)| number).or(now)), (q, now)]
        }
        Witness::Undecided(p)
        | Witness::Missing(p, _)
        | Witness::Unreturned(Operation { id: (p, _), .. })
        | Witness::StillIn { process: p, .. } => vec![(p, None)],
    }
}

/// What was observed at `p`, each with its step.
fn observed(steps: &[Rc<Step>], p: ProcessId) -> impl Iterator<Item = (usize, &Observation)> {
    let own = numbered(steps).filter(move |(_, step)| step.actor() == Some(p));
    own.flat_map(|(number, step)| step.observations.iter().map(move |seen| (number, seen)))
}

fn returned(steps: &[Rc<Step>], &Operation { id: (p, earlier), .. }: &Operation) -> Option<usize> {
    let mut calls = 0;
    observed(steps, p).find_map(|(number, seen)| {
        calls += u32::from(matches!(seen, Observation::Called(_)));
        (calls > earlier && matches!(seen, Observation::Returned(_))).then_some(number)
    })
}

/// When the owner last put this entry at this position. If a restart has erased that log: who did so first.
fn logged(
    steps: &[Rc<Step>],
    owner: Option<ProcessId>,
    position: usize,
    entry: &Entry,
) -> Option<(ProcessId, Option<usize>)> {
    let (mut lengths, mut found) = (ByProcess::default(), None);
    for (number, step) in numbered(steps) {
        let Some(p) = step.actor() else { continue };
        for observation in &step.observations {
            let length = &mut lengths[p.index()];
            if let Observation::Restarted { log, .. } | Observation::Relogged(log) = observation {
                *length = log.len();
            } else if let Observation::Logged(ordered) = observation {
                *length += 1;
                if *length == position && ordered.entry == *entry && owner.map_or(found.is_none(), |owner| owner == p) {
                    found = Some((p, Some(number)));
                }
            }
        }
    }
    found
}
