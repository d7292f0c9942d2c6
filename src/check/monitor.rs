//! Watches the faults of a run, and says which assumptions they break and in which step.

use strum::VariantArray;

use super::{Assumption, Breach, Cause};
use crate::model::{MAX_PROCESSES, ProcessId, Set};
use crate::sim::{Action, Link, Step, Suspicion, World};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Watch {
    /// The copies that were dropped and have not been sent again, each with the number of its send.
    dropped: Set<(u32, Link)>,
    /// The latest of its sends of which a copy arrived.
    last_arrived: u32,
    first_lost: Option<Breach>,
    /// Its breach of `clean-crash`, which lasts only while it is down.
    lost_out_of_turn: Option<Breach>,
    /// The step since which it has been down. A recovery that is cut short does not end that.
    crashed: usize,
    /// By peer: the step since which it has not suspected that peer.
    unsuspecting_since: [usize; MAX_PROCESSES as usize],
    /// The index of the process that it trusts, and the step since which it has.
    trusted: usize,
    trusting_since: usize,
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
        if let Some((assumption, cause)) = Cause::of(&step.action, step.suspicion, &world.setup) {
            self.breaches[assumption as usize].get_or_insert(Breach { step: now, cause });
        }
        if let Some(p) = step.actor().filter(|_| step.crashed()) {
            for &assumption in Cause::forbidding_a_crash_of(p) {
                self.breaches[assumption as usize].get_or_insert(Breach { step: now, cause: Cause::Crashed(p) });
            }
        }
        self.watch_messages(step, now);
        self.watch_detector(step, world);

        for (watch, host) in self.watches.iter_mut().zip(&world.hosts) {
            let skipped =
                watch.dropped.first().copied().filter(|&(send, _)| !host.node.up && send < watch.last_arrived);
            while_it_lasts(&mut watch.lost_out_of_turn, skipped.map(|(_, link)| Cause::LostOutOfTurn(link)), now);
        }
        let down = world.setup.everyone().minus(world.up());
        let too_many = (world.up().len() < world.setup.majority()).then_some(Cause::TooManyDown(down));
        while_it_lasts(&mut self.breaches[Assumption::Majority as usize], too_many, now);
    }

    /// How the assumption is broken, unless it is kept.
    pub fn breach(&self, assumption: Assumption, world: &World) -> Option<Breach> {
        match assumption {
            Assumption::ReliableLinks => {
                world.up().iter().filter_map(|p| self.watches[p.index()].first_lost).min_by_key(|breach| breach.step)
            }
            Assumption::CleanCrash => {
                self.watches.iter().filter_map(|watch| watch.lost_out_of_turn).min_by_key(|breach| breach.step)
            }
            Assumption::Completeness => self.unnoticed_crashes(world).next().filter(|_| world.is_quiet()),
            Assumption::StableLeader => self.unstable_leader(world).filter(|_| world.is_quiet()),
            Assumption::Accuracy
            | Assumption::TimelyLinks
            | Assumption::NoRestart
            | Assumption::Majority
            | Assumption::StableStorage
            | Assumption::CoordinatorUp
            | Assumption::NoCrash => self.breaches[assumption as usize],
        }
    }

    /// The breaches that are no single deed, but the state that the run has come to.
    pub(super) fn lasting_breaches(&self, assumption: Assumption, world: &World) -> Vec<Breach> {
        match assumption {
            Assumption::Completeness if world.is_quiet() => self.unnoticed_crashes(world).collect(),
            _ if assumption.is_about_the_end() => self.breach(assumption, world).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    /// The copies from this sender that were dropped and have not been sent again, each with the number
    /// of its send, earliest first.
    pub fn dropped(&self, sender: ProcessId) -> impl Iterator<Item = (u32, Link)> {
        self.watches[sender.index()].dropped.iter().copied()
    }

    /// The number of this sender's latest send of which a copy arrived.
    pub fn last_arrived(&self, sender: ProcessId) -> u32 {
        self.watches[sender.index()].last_arrived
    }

    /// Whether a message from this sender was dropped for good.
    pub fn has_lost(&self, sender: ProcessId) -> bool {
        self.watches[sender.index()].first_lost.is_some()
    }

    fn watch_messages(&mut self, step: &Step, now: usize) {
        if let Some(envelope) = &step.message {
            let (watch, copy) = (&mut self.watches[envelope.link.from.index()], (envelope.send, envelope.link));
            if matches!(step.action, Action::Deliver(..)) {
                watch.last_arrived = watch.last_arrived.max(envelope.send);
            } else if matches!(step.action, Action::Drop(..)) {
                watch.dropped.insert_mut(copy);
            }
        }
        for envelope in step.sent.iter().filter(|envelope| envelope.repeat) {
            self.watches[envelope.link.from.index()].dropped.remove_mut(&(envelope.send, envelope.link));
        }
        for envelope in &step.lost_for_good {
            self.watches[envelope.link.from.index()]
                .first_lost
                .get_or_insert(Breach { step: now, cause: Cause::Lost(envelope.link) });
        }
    }

    /// `completeness` and `stable-leader` are judged in a quiet run, but broken by a step long before.
    fn watch_detector(&mut self, step: &Step, world: &World) {
        let Some(p) = step.actor() else { return };
        let (watch, now) = (&mut self.watches[p.index()], world.steps);
        let recovered = matches!(step.action, Action::Recover(_));
        if step.crashed() && !recovered {
            watch.crashed = now;
        }
        if recovered {
            watch.unsuspecting_since.fill(now);
            // Losing a crashed sender's message breaks nothing until that sender is back.
            watch.first_lost.iter_mut().filter(|lost| lost.step >= watch.crashed).for_each(|lost| lost.step = now);
        }
        if let (Action::Restore { target, .. }, Some(Suspicion::Withdrawn)) = (&step.action, step.suspicion) {
            watch.unsuspecting_since[target.index()] = now;
        }
        let trusted = world.trusted_by(p).index();
        if recovered || trusted != watch.trusted {
            (watch.trusted, watch.trusting_since) = (trusted, now);
        }
    }

    fn unnoticed_crashes(&self, world: &World) -> impl Iterator<Item = Breach> {
        let down = world.setup.everyone().minus(world.up());
        world.up().iter().flat_map(move |observer| {
            down.minus(world.host(observer).suspected).iter().map(move |target| {
                let unsuspecting = self.watches[observer.index()].unsuspecting_since[target.index()];
                let step = self.watches[target.index()].crashed.max(unsuspecting);
                Breach { step, cause: Cause::CrashUnnoticed { observer, target } }
            })
        })
    }

    fn unstable_leader(&self, world: &World) -> Option<Breach> {
        let mut trust = world.up().iter().map(|p| (p, world.trusted_by(p)));
        if let Some((observer, leader)) = trust.clone().find(|&(_, leader)| !world.is_up(leader)) {
            return Some(Breach {
                step: self.watches[leader.index()].crashed.max(self.watches[observer.index()].trusting_since),
                cause: Cause::TrustsCrashed { observer, leader },
            });
        }
        let first = trust.next()?;
        let rival = trust.find(|other| other.1 != first.1)?;
        let step = self.watches[first.0.index()].trusting_since.max(self.watches[rival.0.index()].trusting_since);
        Some(Breach { step, cause: Cause::RivalLeaders(first, rival) })
    }
}

/// For a breach that a recovery can end. It is dated from the step since which it has lasted.
fn while_it_lasts(breach: &mut Option<Breach>, cause: Option<Cause>, now: usize) {
    *breach = cause.map(|cause| breach.unwrap_or(Breach { step: now, cause }));
}
