//! What the layers owe one another in every run, whether or not a verdict would show the difference.

use std::collections::{BTreeMap, BTreeSet};

use roundtable::check::{Assumption, Moment};
use roundtable::protocol::epoch_consensus::Message as Ep;
use roundtable::protocol::{
    Algorithm, Announcement, ConsensusKind, ConsensusMessage, Effect, Instance, Message, ProcessId, Record, Round,
    Timestamp, Value, epoch_change, leader_driven,
};
use roundtable::sim::{Disk, Step};

#[derive(Default)]
pub struct Conduct {
    announced: BTreeSet<Timestamp>,
    written: BTreeMap<(Round, Timestamp), Value>,
}

impl Conduct {
    pub fn check(&mut self, before: &Moment, step: &Step, after: &Moment) {
        let Some(p) = step.actor() else { return };
        let mut disk = before.world.host(p).node.disk.clone();
        let remembers = [Assumption::NoRestart, Assumption::StableStorage].iter().all(|&a| after.breach(a).is_none());
        for effect in &step.effects {
            if let Effect::Store(record) = effect {
                check_store(record, &disk);
                disk.write(record.clone());
            } else if after.algorithm().is_logged() {
                assert!(is_backed(effect, &disk), "{effect:?} reveals what is not stored");
            }
            if let (Effect::Broadcast(message), true) = (effect, remembers) {
                self.check_epochs(p, message, after.world.setup.processes);
            }
        }
        if after.world.is_up(p) {
            check_memory(p, after);
        }
    }

    /// A timestamp is its leader's own, is announced once, and carries one value in each instance.
    fn check_epochs(&mut self, p: ProcessId, message: &Message, processes: u8) {
        if let Message::EpochChange(epoch_change::Message::NewEpoch(ts)) = *message {
            assert_eq!(ts % u32::from(processes), p.rank() % u32::from(processes));
            assert!(self.announced.insert(ts), "epoch {ts} is announced twice");
        } else if let Some((instance, ts, Ep::Write(value))) = of_an_epoch(message) {
            assert_eq!(self.written.insert((instance, ts), value.clone()), None, "a second WRITE in epoch {ts}");
        }
    }
}

fn of_an_epoch(message: &Message) -> Option<(Round, Timestamp, &Ep)> {
    let Message::Consensus { instance, message: ConsensusMessage::LeaderDriven(message) } = message else {
        return None;
    };
    let leader_driven::Message::Epoch(ts, message) = message else { return None };
    Some((*instance, *ts, message))
}

/// Nothing is written twice, an instance gets one proposal and one decision, and epochs only rise.
fn check_store(new: &Record, disk: &Disk) {
    let clashes = |old: &Record| match (old, new) {
        (Record::Started(old), Record::Started(new)) => old.ts >= new.ts,
        (Record::Proposed { .. }, Record::Proposed { .. }) | (Record::Decision { .. }, Record::Decision { .. }) => {
            old.instance() == new.instance()
        }
        _ => old == new,
    };
    assert_eq!(disk.records().find(|old| clashes(old)), None, "{new:?}");
}

/// Whether the write that this effect reveals has come before it.
fn is_backed(effect: &Effect, disk: &Disk) -> bool {
    let has = |wanted: Record| disk.records().any(|record| *record == wanted);
    match effect {
        Effect::Announce(Announcement::Deliver { ordered, .. }) => has(Record::Ordered(ordered.clone())),
        Effect::Announce(Announcement::Decide { instance, value }) => {
            has(Record::Decision { instance: *instance, value: value.clone() })
        }
        Effect::Broadcast(Message::Data(data)) => has(Record::Pending(data.payload.clone())),
        Effect::Broadcast(Message::EpochChange(epoch_change::Message::NewEpoch(ts))) => has(Record::Announced(*ts)),
        Effect::Broadcast(message) | Effect::Send(_, message) => {
            let Some((round, ts, message)) = of_an_epoch(message) else { return true };
            let mut own = disk.records().filter(|record| record.instance() == Some(round));
            match message {
                Ep::Read => own.any(|record| matches!(record, Record::Proposed { .. })),
                Ep::Accept => own.any(|record| matches!(record, Record::Accepted { valts, .. } if *valts == ts)),
                Ep::State(_) | Ep::Write(_) => true,
            }
        }
        Effect::Fired(..) | Effect::Store(_) | Effect::Announce(Announcement::Log(_)) => true,
    }
}

fn check_memory(p: ProcessId, moment: &Moment) {
    let process = &moment.world.host(p).node.process;
    if let Some((_, order)) = &process.ordering {
        assert_eq!(&order.delivered, moment.judge.log(p), "the judge sees the log that the process holds");
        assert!(!order.recovering, "recovery needs no message to finish");
        assert!(order.proposals.values().all(|batch| !batch.is_empty()));
        for record in moment.world.host(p).node.disk.records() {
            if let Record::Proposed { instance, value: Value::Batch(batch) } = record {
                assert_eq!(order.proposals.get(instance), Some(batch), "a stored proposal is never replaced");
            }
        }
        assert!(order.delivered.iter().all(|ordered| !order.unordered.contains(&ordered.entry)));
    }
    if let Some(leadership) = &process.consensus.leadership {
        assert_eq!(leadership.ec.trusted, moment.world.trusted_by(p));
        assert!(process.consensus.by_round.values().all(|instance| instance.round() == leadership.ec.last.ts));
    }
    let flooding = Algorithm::Consensus(ConsensusKind::Flooding);
    if Assumption::for_safety(flooding).iter().all(|&assumption| moment.breach(assumption).is_none()) {
        let past_n = |c: &Instance| matches!(c, Instance::Flooding(c) if c.round > moment.world.setup.processes.into());
        assert!(!process.consensus.by_round.values().any(past_n), "within its model, flooding takes at most N rounds");
    }
}
