//! The verdicts worked out the slow way, from whole histories, as the definitions say them.

use roundtable::check::{Assumption, Breach, Cause, Property, Status};
use roundtable::model::{Entry, ProcessId, ProcessSet, Value};
use roundtable::sim::{Action, Link, Observation, Setup, Step, World};

use crate::driver::has_logs;

/// All that the applications have seen.
pub struct History {
    has_logs: bool,
    up: ProcessSet,
    never_crashed: ProcessSet,
    proposers: ProcessSet,
    proposed: Vec<Value>,
    broadcast: Vec<Entry>,
    decisions: Vec<(ProcessId, Value)>,
    pub decision: Vec<Option<Value>>,
    pub logs: Vec<Vec<Entry>>,
    logs_before_restarts: Vec<Vec<Entry>>,
    /// Each entry, with all that its sender had broadcast before, and all that it had delivered.
    pasts: Vec<(Entry, Vec<Entry>, Vec<Entry>)>,
    ever_delivered: Vec<(ProcessId, Entry)>,
    invented: bool,
    shortened: bool,
}

impl History {
    pub fn new(setup: &Setup) -> Self {
        Self {
            has_logs: has_logs(setup),
            up: setup.everyone(),
            never_crashed: setup.everyone(),
            proposers: ProcessSet::EMPTY,
            proposed: Vec::new(),
            broadcast: Vec::new(),
            decisions: Vec::new(),
            decision: vec![None; setup.processes.into()],
            logs: vec![Vec::new(); setup.processes.into()],
            logs_before_restarts: Vec::new(),
            pasts: Vec::new(),
            ever_delivered: Vec::new(),
            invented: false,
            shortened: false,
        }
    }

    pub fn observe(&mut self, p: ProcessId, observation: &Observation) {
        match observation {
            Observation::Proposed(_) if self.proposers.contains(p) => {}
            Observation::Proposed(value) => {
                self.proposers.insert(p);
                self.proposed.push(value.clone());
            }
            Observation::Broadcast(entry) if self.broadcast.contains(entry) => {}
            Observation::Broadcast(entry) => {
                let earlier = self.broadcast.iter().filter(|it| it.from == p).cloned().collect();
                let delivered = self.ever_delivered.iter().filter(|it| it.0 == p).map(|it| it.1.clone()).collect();
                self.pasts.push((entry.clone(), earlier, delivered));
                self.broadcast.push(entry.clone());
            }
            Observation::Decided(value) => {
                self.invented |= !self.proposed.contains(value);
                self.decisions.push((p, value.clone()));
                self.decision[p.index()] = Some(value.clone());
            }
            Observation::Logged(ordered) => {
                self.invented |= !self.broadcast.contains(&ordered.entry);
                self.ever_delivered.push((p, ordered.entry.clone()));
                self.logs[p.index()].push(ordered.entry.clone());
            }
            Observation::Relogged(_) => unreachable!("the library only adds to its logs"),
            Observation::Called(_) | Observation::Returned(_) | Observation::Installed(_) => {
                unreachable!("this is for consensus and broadcast")
            }
            Observation::Crashed => (self.up, self.never_crashed) = (self.up.without(p), self.never_crashed.without(p)),
            Observation::Restarted { has_proposed, decision, log } => {
                self.up.insert(p);
                self.proposers = if *has_proposed { self.proposers.with(p) } else { self.proposers.without(p) };
                self.decision[p.index()] = decision.clone();
                let log = log.iter().map(|ordered| ordered.entry.clone()).collect();
                let before = std::mem::replace(&mut self.logs[p.index()], log);
                self.shortened |= !self.logs[p.index()].starts_with(&before);
                self.logs_before_restarts.push(before);
            }
        }
    }

    pub fn status(&self, property: Property, quiet: bool) -> Status {
        let (is_met, is_final) = if self.has_logs {
            let is_liveness = matches!(property, Property::Validity | Property::Agreement | Property::UniformAgreement);
            (self.logs_meet(property), quiet || !is_liveness)
        } else {
            let everyone_proposed = self.up.is_subset(self.proposers);
            (self.decisions_meet(property), property != Property::Termination || quiet && everyone_proposed)
        };
        match (is_met, is_final) {
            (true, _) => Status::Holds,
            (false, true) => Status::Violated,
            (false, false) => Status::Pending,
        }
    }

    fn decisions_meet(&self, property: Property) -> bool {
        let correct: Vec<Option<Value>> = self.up.iter().map(|p| self.decision[p.index()].clone()).collect();
        match property {
            Property::Validity => !self.invented,
            Property::Integrity => each_pair(&self.decisions, |one, other| one.0 != other.0),
            Property::Agreement => each_pair(&correct, |one, other| one.is_none() || other.is_none() || one == other),
            Property::UniformAgreement => each_pair(&self.decisions, |one, other| one.1 == other.1),
            Property::Termination => correct.iter().all(Option::is_some),
            _ => unreachable!("{property:?} is not a property of consensus"),
        }
    }

    fn logs_meet(&self, property: Property) -> bool {
        let correct: Vec<&Vec<Entry>> = self.up.iter().map(|p| &self.logs[p.index()]).collect();
        let ever: Vec<&Vec<Entry>> = self.logs.iter().chain(&self.logs_before_restarts).collect();
        let in_step = |one: &&Vec<Entry>, other: &&Vec<Entry>| one.starts_with(other) || other.starts_with(one);
        let everywhere = |entry: &Entry| correct.iter().all(|log| log.contains(entry));
        let precedes = |cause: &Entry, entry: &Entry| {
            ever.iter().all(|log| log.iter().position(|it| it == entry).is_none_or(|at| log[..at].contains(cause)))
        };
        let is_fifo = || self.pasts.iter().all(|(entry, earlier, _)| earlier.iter().all(|it| precedes(it, entry)));
        match property {
            Property::FifoOrder => is_fifo(),
            Property::CausalOrder => {
                is_fifo()
                    && self.pasts.iter().all(|(entry, _, delivered)| delivered.iter().all(|it| precedes(it, entry)))
            }
            Property::NoCreation => !self.invented,
            Property::NoDuplication => ever.iter().all(|log| each_pair(log, Entry::ne)),
            Property::TotalOrder => each_pair(&correct, in_step),
            Property::UniformTotalOrder => each_pair(&ever, in_step),
            Property::Durability => !self.shortened,
            Property::Validity => self.broadcast.iter().filter(|e| self.never_crashed.contains(e.from)).all(everywhere),
            Property::Agreement => correct.iter().copied().flatten().all(everywhere),
            Property::UniformAgreement => ever.iter().copied().flatten().all(everywhere),
            _ => unreachable!("{property:?} is not a property of total order"),
        }
    }
}

fn each_pair<T>(items: &[T], holds: impl Fn(&T, &T) -> bool) -> bool {
    items.iter().enumerate().all(|(index, one)| items[..index].iter().all(|other| holds(one, other)))
}

/// Who is up and who suspects whom, after one step.
struct Snapshot {
    up: ProcessSet,
    suspected: Vec<ProcessSet>,
}

impl Snapshot {
    fn of(world: &World) -> Self {
        Self { up: world.up(), suspected: world.hosts.iter().map(|host| host.suspected).collect() }
    }

    fn trusts(&self, p: ProcessId, leader: ProcessId) -> bool {
        let suspects = |index| self.suspected[p.index()].contains(ProcessId::at(index));
        self.up.contains(p) && (0..leader.index()).all(suspects) && !suspects(leader.index())
    }
}

/// All the faults of a run, each with its step.
pub struct Faults {
    setup: Setup,
    snapshots: Vec<Snapshot>,
    events: Vec<Breach>,
    /// With the number of the send.
    dropped: Vec<(usize, Link, u32)>,
    arrived: Vec<(usize, ProcessId, u32)>,
}

impl Faults {
    pub fn new(world: &World) -> Self {
        let snapshots = vec![Snapshot::of(world)];
        Self { setup: world.setup.clone(), snapshots, events: Vec::new(), dropped: Vec::new(), arrived: Vec::new() }
    }

    pub fn observe(&mut self, before: &World, step: &Step, after: &World) {
        let now = after.steps;
        self.snapshots.push(Snapshot::of(after));
        let mut note = |cause| self.events.push(Breach { step: now, cause });
        match (&step.action, &step.message) {
            (&Action::Suspect { observer, target, .. }, _) if !before.host(observer).suspected.contains(target) => {
                if before.is_up(target) {
                    note(Cause::SuspectedWhileUp { observer, target });
                } else if before.network.count(Link { from: target, to: observer }) > 0 {
                    note(Cause::SuspectedEarly { observer, target });
                }
            }
            (&Action::Recover(p), _) => note(Cause::Restarted(p)),
            (&Action::Wipe(p), _) => note(Cause::Wiped(p)),
            (Action::Drop(..), Some(copy)) => {
                note(Cause::Lost(copy.link));
                self.dropped.push((now, copy.link, copy.send));
            }
            (Action::Deliver(..), Some(copy)) => self.arrived.push((now, copy.link.from, copy.send)),
            _ => {}
        }
    }

    /// Checks what the monitor says of an assumption in the algorithm's row: whether, how and since when.
    pub fn check(&self, assumption: Assumption, breach: Option<Breach>, quiet: bool) {
        let now = self.snapshots.len() - 1;
        let (up, everyone) = (self.snapshots[now].up, self.setup.everyone());
        let first = |is_it: &dyn Fn(Cause) -> bool| self.events.iter().copied().find(|event| is_it(event.cause));
        let is_broken = match assumption {
            Assumption::Accuracy => return assert_eq!(breach, first(&|c| matches!(c, Cause::SuspectedWhileUp { .. }))),
            Assumption::TimelyLinks => {
                return assert_eq!(breach, first(&|c| matches!(c, Cause::SuspectedEarly { .. })));
            }
            Assumption::NoRestart => return assert_eq!(breach, first(&|c| matches!(c, Cause::Restarted(_)))),
            Assumption::StableStorage => return assert_eq!(breach, first(&|c| matches!(c, Cause::Wiped(_)))),
            Assumption::ReliableLinks => {
                let broken = self.events.iter().filter_map(|&Breach { step, cause }| match cause {
                    Cause::Lost(link) if up.contains(link.from) => {
                        Some(Breach { step: (step..=now).find(|&k| self.snapshots[k].up.contains(link.from))?, cause })
                    }
                    _ => None,
                });
                return assert_eq!(breach, broken.min_by_key(|breach| breach.step));
            }
            Assumption::CoordinatorUp => {
                let crash = self.snapshots.iter().position(|then| !then.up.contains(ProcessId::FIRST));
                return assert_eq!(breach.map(|breach| breach.step), crash);
            }
            Assumption::NoCrash => unreachable!("nothing in the library assumes it"),
            Assumption::CleanCrash => everyone.iter().any(|p| self.crashed_uncleanly(p, now)),
            Assumption::Majority => 2 * up.len() <= everyone.len(),
            Assumption::Completeness => {
                quiet && up.iter().any(|p| !everyone.minus(up).is_subset(self.snapshots[now].suspected[p.index()]))
            }
            Assumption::StableLeader => {
                let leads = |leader| up.iter().all(|p| self.snapshots[now].trusts(p, leader));
                quiet && !up.is_empty() && !up.iter().any(leads)
            }
        };
        assert_eq!(breach.is_some(), is_broken, "{assumption:?} at step {now}");
        if let Some(Breach { step, cause }) = breach {
            let began_then = !self.lasts(cause, step - 1) && self.lasts(cause, step) && self.lasts(cause, now);
            assert!(began_then, "{breach:?} at step {now}");
        }
    }

    fn lasts(&self, cause: Cause, step: usize) -> bool {
        let then = &self.snapshots[step];
        match cause {
            Cause::LostOutOfTurn(link) => self.crashed_uncleanly(link.from, step),
            Cause::TooManyDown(_) => 2 * then.up.len() <= self.setup.everyone().len(),
            Cause::CrashUnnoticed { observer, target } => {
                let is_suspected = then.suspected[observer.index()].contains(target);
                then.up.contains(observer) && !then.up.contains(target) && !is_suspected
            }
            Cause::TrustsCrashed { observer, leader } => then.trusts(observer, leader) && !then.up.contains(leader),
            Cause::RivalLeaders(one, other) => {
                one.1 != other.1 && then.trusts(one.0, one.1) && then.trusts(other.0, other.1)
            }
            _ => unreachable!("{cause:?} is an event, not a state"),
        }
    }

    fn crashed_uncleanly(&self, p: ProcessId, step: usize) -> bool {
        let is_overtaken = |lost| self.arrived.iter().any(|&(at, from, send)| at <= step && from == p && send > lost);
        !self.snapshots[step].up.contains(p)
            && self.dropped.iter().any(|&(at, link, send)| at <= step && link.from == p && is_overtaken(send))
    }
}
