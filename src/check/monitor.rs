//! Watches the faults of a run, and says which assumptions they break and in which step.

use strum::VariantArray;

use super::{Assumption, Breach, Cause};
use crate::protocol::ProcessId;
use crate::sim::{Action, Link, Step, Suspicion, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Watch {
    /// The earliest of its sends of which a copy was dropped, and the latest of which one arrived.
    first_dropped: Option<(u32, Link)>,
    last_arrived: u32,
    first_lost: Option<Breach>,
    /// The last step in which it crashed, recovered or changed its suspicions.
    changed: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Monitor {
    watches: Vec<Watch>,
    breaches: [Option<Breach>; Assumption::VARIANTS.len()],
}

impl Monitor {
    pub fn new(processes: u8) -> Self {
        Self { watches: vec![Watch::default(); processes.into()], breaches: Default::default() }
    }

    /// Takes note of a step, given the world after it.
    pub fn observe(&mut self, step: &Step, world: &World) {
        let now = world.steps;
        let mut for_good = |assumption: Assumption, cause| {
            self.breaches[assumption as usize].get_or_insert(Breach { step: now, cause });
        };
        match (&step.action, step.suspicion) {
            (&Action::Suspect { observer, target, .. }, Some(Suspicion::False)) => {
                for_good(Assumption::Accuracy, Cause::SuspectedWhileUp { observer, target })
            }
            (&Action::Suspect { observer, target, .. }, Some(Suspicion::Early)) => {
                for_good(Assumption::TimelyLinks, Cause::SuspectedEarly { observer, target })
            }
            (&Action::Recover(p), _) if !world.setup.algorithm.is_logged() => {
                for_good(Assumption::NoRestart, Cause::Restarted(p))
            }
            (&Action::Wipe(p), _) => for_good(Assumption::StableStorage, Cause::Wiped(p)),
            _ => {}
        }
        self.watch(step, now);

        let down = world.setup.everyone().minus(world.up());
        let out_of_turn = down.iter().find_map(|p| {
            let watch = self.watches[p.index()];
            watch.first_dropped.filter(|&(send, _)| send < watch.last_arrived)
        });
        self.while_it_lasts(Assumption::CleanCrash, out_of_turn.map(|(_, link)| Cause::LostOutOfTurn(link)), now);
        self.while_it_lasts(
            Assumption::Majority,
            (world.up().len() < world.setup.majority()).then_some(Cause::TooManyDown(down)),
            now,
        );
    }

    /// How the assumption is broken, unless it is kept.
    pub fn breach(&self, assumption: Assumption, world: &World) -> Option<Breach> {
        match assumption {
            Assumption::ReliableLinks => {
                world.up().iter().filter_map(|p| self.watches[p.index()].first_lost).min_by_key(|breach| breach.step)
            }
            Assumption::Completeness => self.unnoticed_crash(world).filter(|_| world.is_quiet()),
            Assumption::StableLeader => self.unstable_leader(world).filter(|_| world.is_quiet()),
            Assumption::Accuracy
            | Assumption::CleanCrash
            | Assumption::TimelyLinks
            | Assumption::NoRestart
            | Assumption::Majority
            | Assumption::StableStorage => self.breaches[assumption as usize],
        }
    }

    fn watch(&mut self, step: &Step, now: usize) {
        if let Some(envelope) = &step.message {
            let (watch, copy) = (&mut self.watches[envelope.link.from.index()], (envelope.send, envelope.link));
            if matches!(step.action, Action::Deliver(..)) {
                watch.last_arrived = watch.last_arrived.max(envelope.send);
            } else if matches!(step.action, Action::Drop(..)) {
                watch.first_dropped = Some(watch.first_dropped.map_or(copy, |first| first.min(copy)));
            }
        }
        for envelope in &step.lost_for_good {
            self.watches[envelope.link.from.index()]
                .first_lost
                .get_or_insert(Breach { step: now, cause: Cause::Lost(envelope.link) });
        }
        if let Some(p) = step.actor()
            && (step.crashed() || step.suspicion.is_some() || matches!(step.action, Action::Recover(_)))
        {
            self.watches[p.index()].changed = now;
        }
    }

    /// For a breach that a recovery can end. It is dated from the step since which it has lasted.
    fn while_it_lasts(&mut self, assumption: Assumption, cause: Option<Cause>, now: usize) {
        let breach = &mut self.breaches[assumption as usize];
        *breach = cause.map(|cause| breach.unwrap_or(Breach { step: now, cause }));
    }

    fn unnoticed_crash(&self, world: &World) -> Option<Breach> {
        let down = world.setup.everyone().minus(world.up());
        world.up().iter().find_map(|observer| {
            let target = down.minus(world.host(observer).suspected).first()?;
            Some(Breach { step: self.last_change(&[target]), cause: Cause::CrashUnnoticed { observer, target } })
        })
    }

    fn unstable_leader(&self, world: &World) -> Option<Breach> {
        let mut trust = world.up().iter().map(|p| (p, world.trusted_by(p)));
        if let Some((observer, leader)) = trust.clone().find(|&(_, leader)| !world.is_up(leader)) {
            return Some(Breach {
                step: self.last_change(&[leader]),
                cause: Cause::TrustsCrashed { observer, leader },
            });
        }
        let first = trust.next()?;
        let rival = trust.find(|other| other.1 != first.1)?;
        Some(Breach { step: self.last_change(&[first.0, rival.0]), cause: Cause::RivalLeaders(first, rival) })
    }

    fn last_change(&self, processes: &[ProcessId]) -> usize {
        processes.iter().map(|p| self.watches[p.index()].changed).max().unwrap_or(0)
    }
}
