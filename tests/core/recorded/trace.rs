//! A run written out a line to a step, in words that any engine can give: no rule, variable or sentence.
//!
//! The recordings are in this form. When the types here change, the text that comes out must not.

use roundtable::check::{Assumption, Moment, Property};
use roundtable::protocol::reliable_broadcast::Data;
use roundtable::protocol::{
    Announcement, ConsensusMessage, Effect, Entry, Message, Ordered, Record, Value, epoch_change, epoch_consensus,
    flooding, hierarchical, hierarchical_uniform, leader_driven,
};
use roundtable::scenario::{Command, Playback};
use roundtable::sim::{Disk, Envelope, Observation, Step};

/// Each scene begins with how it stands. Each step then names the facts that it changed.
pub fn of(playback: &Playback) -> Vec<String> {
    let mut lines = Vec::new();
    for run in playback.runs() {
        let mut moment = Moment::new(run.scene().setup);
        let mut before = facts(&moment);
        lines.push(format!("start {}", before.join(" ")));
        for (step, number) in run.steps().iter().zip(1..) {
            let action = Command::Act(moment.world.spell(&step.action));
            moment.replay(step);
            let after = facts(&moment);
            let changed = after.iter().filter(|fact| !before.contains(fact));
            lines.push(format!("{number} {action}{} => {}", happenings(step), spaced(changed, String::clone)));
            before = after;
        }
        let end = run.end();
        let in_flight = spaced(end.world.network.all(), copy);
        lines.push(format!("end {} | in flight {in_flight}", facts(end).join(" ")));
        lines.extend(end.world.setup.everyone().iter().map(|p| {
            let decision = end.judge.decision(p).map_or("nothing".into(), |number| number.to_string());
            let state = if end.world.is_up(p) { "up" } else { "down" };
            format!("{p} {state} decided {decision} log [{}]", spaced(end.judge.log(p), ordered))
        }));
    }
    lines.iter().map(|line| line.trim_end().into()).collect()
}

fn facts(moment: &Moment) -> Vec<String> {
    let (world, algorithm) = (&moment.world, moment.algorithm());
    let mut facts = vec![
        format!("flying={}", world.network.len()),
        format!("messages={}", world.costs.messages),
        format!("depth={}", world.costs.communication_steps),
        format!("bytes={}", world.costs.bytes_stored),
    ];
    facts.extend(world.setup.everyone().iter().map(|p| format!("{p}.round={}", world.host(p).round)));
    let mut verdicts = Vec::new();
    for &property in Property::of(algorithm) {
        verdicts.push(format!("{}={}", property.name(), moment.status(property).name()));
    }
    for assumption in Assumption::of(algorithm) {
        let standing = if moment.breach(assumption).is_some() { "broken" } else { "kept" };
        verdicts.push(format!("{}={standing}", assumption.name()));
    }
    verdicts.sort();
    [facts, verdicts].concat()
}

/// Everything about one step that can be told from outside its process.
fn happenings(step: &Step) -> String {
    let effects = |effects: &[Effect]| effects.iter().filter_map(effect).collect::<Vec<_>>().join("; ");
    let id = |envelope: &Envelope| format!("#{}", envelope.id);
    let parts = [
        ("of", spaced(&step.message, |envelope| format!("{} {}", id(envelope), message(&envelope.message)))),
        ("does", effects(&step.effects)),
        ("undone", effects(&step.undone)),
        ("seen", step.observations.iter().map(observation).collect::<Vec<_>>().join("; ")),
        ("sent", spaced(&step.sent, copy)),
        ("vanished", spaced(&step.vanished, id)),
        ("lost", spaced(&step.lost_for_good, id)),
    ];
    parts.iter().filter(|(_, part)| !part.is_empty()).map(|(name, part)| format!(" | {name} {part}")).collect()
}

fn effect(effect: &Effect) -> Option<String> {
    Some(match effect {
        Effect::Fired(..) => return None,
        Effect::Send(to, sent) => format!("send {to} {}", message(sent)),
        Effect::Broadcast(sent) => format!("send all {}", message(sent)),
        Effect::Store(stored) => format!("store {}B {}", Disk::bytes(stored), record(stored)),
        Effect::Announce(Announcement::Decide { instance, value: decided }) => {
            format!("decide c{instance} {}", value(decided))
        }
        Effect::Announce(Announcement::Deliver { position, ordered: next }) => {
            format!("deliver {position} {}", ordered(next))
        }
        Effect::Announce(Announcement::Log(log)) => format!("answer [{}]", spaced(log, ordered)),
    })
}

fn observation(observation: &Observation) -> String {
    match observation {
        Observation::Proposed(number) => format!("proposed {number}"),
        Observation::Broadcast(sent) => format!("broadcast {}", entry(sent)),
        Observation::Decided(number) => format!("decided {number}"),
        Observation::Logged(next) => format!("logged {}", ordered(next)),
        Observation::Crashed => "crashed".into(),
        Observation::Restarted { has_proposed, decision, log } => {
            format!(
                "restarted proposed={has_proposed} decision=[{}] log=[{}]",
                spaced(decision, i64::to_string),
                spaced(log, ordered)
            )
        }
    }
}

fn message(message: &Message) -> String {
    match message {
        Message::Data(Data { origin, payload }) => format!("[DATA {origin} {}]", entry(payload)),
        Message::EpochChange(epoch_change::Message::NewEpoch(ts)) => format!("[NEWEPOCH {ts}]"),
        Message::EpochChange(epoch_change::Message::Nack { nts, seen }) => format!("[NACK {nts} {seen}]"),
        Message::Consensus { instance, message } => format!("c{instance}[{}]", of_consensus(message)),
    }
}

fn of_consensus(message: &ConsensusMessage) -> String {
    use ConsensusMessage::{Flooding, FloodingUniform, Hierarchical, HierarchicalUniform, LeaderDriven};
    match message {
        Flooding(flooding::Message::Proposal { round, values }) => {
            format!("PROPOSAL {round} {{{}}}", spaced(values, value))
        }
        FloodingUniform(proposal) => format!("PROPOSAL {} {{{}}}", proposal.round, spaced(&proposal.values, value)),
        Flooding(flooding::Message::Decided(v))
        | Hierarchical(hierarchical::Message::Decided(v))
        | HierarchicalUniform(hierarchical_uniform::Message::BareDecided(v))
        | LeaderDriven(leader_driven::Message::Decided(v)) => format!("DECIDED {}", value(v)),
        HierarchicalUniform(hierarchical_uniform::Message::Proposal(v)) => format!("PROPOSAL {}", value(v)),
        HierarchicalUniform(hierarchical_uniform::Message::Ack) => "ACK".into(),
        HierarchicalUniform(hierarchical_uniform::Message::Decided(Data { origin, payload })) => {
            format!("DATA {origin} [DECIDED {}]", value(payload))
        }
        LeaderDriven(leader_driven::Message::Epoch(ts, message)) => match message {
            epoch_consensus::Message::Read => format!("ep{ts} READ"),
            epoch_consensus::Message::State(state) => {
                format!("ep{ts} STATE {} {}", state.valts, state.val.as_ref().map_or("⊥".into(), value))
            }
            epoch_consensus::Message::Write(v) => format!("ep{ts} WRITE {}", value(v)),
            epoch_consensus::Message::Accept => format!("ep{ts} ACCEPT"),
        },
    }
}

fn record(record: &Record) -> String {
    match record {
        Record::Pending(stored) => format!("pending {}", entry(stored)),
        Record::Delivered(stored) => format!("delivered {}", entry(stored)),
        Record::Announced(ts) => format!("announced {ts}"),
        Record::Started(epoch) => format!("started {} {}", epoch.ts, epoch.leader),
        Record::Accepted { instance, valts, val } => format!("accepted c{instance} {valts} {}", value(val)),
        Record::Proposed { instance, value: v } => format!("proposed c{instance} {}", value(v)),
        Record::Decision { instance, value: v } => format!("decision c{instance} {}", value(v)),
        Record::Ordered(next) => format!("ordered {}", ordered(next)),
    }
}

fn copy(envelope: &Envelope) -> String {
    let Envelope { id, link, repeat, .. } = envelope;
    format!("#{id}:{}>{}{}", link.from, link.to, if *repeat { ":again" } else { "" })
}

fn value(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        Value::Batch(batch) => format!("{{{}}}", spaced(batch, entry)),
    }
}

fn ordered(ordered: &Ordered) -> String {
    format!("{}@{}", entry(&ordered.entry), ordered.round)
}

fn entry(entry: &Entry) -> String {
    format!("{}:\"{}\"", entry.from, entry.text)
}

fn spaced<T>(items: impl IntoIterator<Item = T>, write: impl Fn(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join(" ")
}
