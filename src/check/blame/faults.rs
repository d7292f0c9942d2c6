//! Every breach of a run. The monitor keeps only the first of each assumption.

use std::rc::Rc;

use crate::check::{Assumption, Breach, Cause, Moment};
use crate::model::{MAX_PROCESSES, ProcessId};
use crate::sim::{Action, Envelope, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    pub assumption: Assumption,
    pub breach: Breach,
    /// The step to leave out, unless the breach is a state that the run ends in. A drop may become a breach only later.
    pub deed: Option<usize>,
}

/// The breaches of these assumptions in the steps that led to `end`, earliest first.
pub(super) fn of(steps: &[Rc<Step>], end: &Moment, assumptions: &[Assumption]) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut senders: [Sender; MAX_PROCESSES as usize] = Default::default();
    for (step, number) in steps.iter().zip(1..) {
        if let Some((assumption, cause)) = Cause::of(&step.action, step.suspicion, end.setup()) {
            faults.push(Fault { assumption, breach: Breach { step: number, cause }, deed: Some(number) });
        }
        if let Some(envelope) = &step.message {
            senders[envelope.link.from.index()].note(&step.action, envelope, number);
        }
        let is_turn = step.crashed() != matches!(step.action, Action::Recover(_));
        if let Some(p) = step.actor().filter(|_| is_turn) {
            senders[p.index()].turns.push(number);
            let breach = Breach { step: number, cause: Cause::Crashed(p) };
            let broken = Cause::forbidding_a_crash_of(p).iter().filter(|_| step.crashed());
            faults.extend(broken.map(|&assumption| Fault { assumption, breach, deed: Some(number) }));
        }
    }
    faults.extend(senders.iter().flat_map(Sender::losses));
    for &assumption in assumptions {
        faults.extend(end.monitor.lasting_breaches(assumption, &end.world).into_iter().map(|breach| Fault {
            assumption,
            breach,
            deed: None,
        }));
    }
    faults.retain(|fault| assumptions.contains(&fault.assumption));
    faults.sort_by_key(|fault| fault.breach.step);
    faults
}

/// By step: if it is a suspicion or a restart that was undone before its process did anything outward, by which step.
pub(super) fn silent(steps: &[Rc<Step>]) -> Vec<Option<usize>> {
    let mut silent = vec![None; steps.len() + 1];
    // By process and by target, where a process itself stands for its restart.
    let mut open = [[None; MAX_PROCESSES as usize]; MAX_PROCESSES as usize];
    for (step, number) in steps.iter().zip(1..) {
        let Some(p) = step.actor() else { continue };
        let open = &mut open[p.index()];
        let mut undo =
            |since: &mut Option<usize>| since.take().into_iter().for_each(|since| silent[since] = Some(number));
        match step.action {
            _ if !step.effects.is_empty() => *open = [None; _],
            _ if step.crashed() => open.iter_mut().for_each(undo),
            Action::Suspect { target, .. } if step.suspicion.is_some() => open[target.index()] = Some(number),
            Action::Recover(_) => open[p.index()] = Some(number),
            Action::Restore { target, .. } => undo(&mut open[target.index()]),
            _ => {}
        }
    }
    silent
}

impl Fault {
    /// The process in whose past it lies, and from which step on. A lost message is in its recipient's.
    pub fn place(&self) -> Option<(ProcessId, usize)> {
        let p = match self.breach.cause {
            Cause::SuspectedWhileUp { observer, .. }
            | Cause::SuspectedEarly { observer, .. }
            | Cause::CrashUnnoticed { observer, .. }
            | Cause::TrustsCrashed { observer, .. } => observer,
            Cause::LostOutOfTurn(link) | Cause::Lost(link) => link.to,
            Cause::Restarted(p) | Cause::Wiped(p) => p,
            Cause::Crashed(_) | Cause::TooManyDown(_) | Cause::RivalLeaders(..) => return None,
        };
        Some((p, self.deed.unwrap_or(self.breach.step)))
    }
}

/// What became of one process's messages.
#[derive(Default)]
struct Sender<'a> {
    /// The steps in which it went down and came back, by turns.
    turns: Vec<usize>,
    /// Each with its step.
    dropped: Vec<(&'a Envelope, usize)>,
    /// Each send that was the latest yet to arrive, with its step.
    arrived: Vec<(u32, usize)>,
}

impl<'a> Sender<'a> {
    fn note(&mut self, action: &Action, envelope: &'a Envelope, step: usize) {
        match action {
            Action::Drop(..) => self.dropped.push((envelope, step)),
            Action::Deliver(..) if self.arrived.last().is_none_or(|&(send, _)| send < envelope.send) => {
                self.arrived.push((envelope.send, step));
            }
            _ => {}
        }
    }

    /// The first step, from this one on, after which it is down.
    fn first_down(&self, step: usize) -> Option<usize> {
        let turns = self.turns.partition_point(|&turn| turn <= step);
        if turns % 2 == 1 { Some(step) } else { self.turns.get(turns).copied() }
    }

    /// What was dropped while the sender was down is lost through its restart, which is a breach of its own.
    fn losses(&self) -> impl Iterator<Item = Fault> {
        self.dropped.iter().filter_map(|&(envelope, dropped)| {
            let (assumption, step, cause) = if self.turns.len() % 2 == 1 {
                let later = self.arrived.partition_point(|&(send, _)| send <= envelope.send);
                let overtaken = self.arrived.get(later)?.1.max(dropped);
                (Assumption::CleanCrash, self.first_down(overtaken)?, Cause::LostOutOfTurn(envelope.link))
            } else if self.first_down(dropped) != Some(dropped) {
                (Assumption::ReliableLinks, dropped, Cause::Lost(envelope.link))
            } else {
                return None;
            };
            Some(Fault { assumption, breach: Breach { step, cause }, deed: Some(dropped) })
        })
    }
}
