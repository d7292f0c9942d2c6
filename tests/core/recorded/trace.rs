//! A run written out a line to a step, in words that any engine can give: no rule, variable or sentence.
//!
//! The recordings are in this form. When the types here change, the text that comes out must not.

use roundtable::check::Moment;
use roundtable::interface::{Assumption, Ordered, Property, View};
use roundtable::model::{Address, Effect, Entry, Indication, List, Message, Record, Value, Write};
use roundtable::scenario::{Command, Playback};
use roundtable::sim::{Envelope, Observation, Setup, Step};

/// Each scene begins with how it stands. Each step then names the facts that it changed.
pub fn of(playback: &Playback) -> Vec<String> {
    let mut lines = Vec::new();
    for run in playback.runs() {
        let mut moment = Moment::new(run.scene().setup.clone());
        let mut before = facts(&moment);
        lines.push(format!("start {}", before.join(" ")));
        for (step, number) in run.steps().iter().zip(1..) {
            let action = Command::Act(moment.world.spell(&step.action));
            let log = |moment: &Moment| step.actor().map(|p| moment.judge.log(p).clone()).unwrap_or_default();
            let log_before = log(&moment);
            moment.replay(step);
            let happenings = happenings(step, moment.setup(), &log_before, &log(&moment));
            let after = facts(&moment);
            let changed = after.iter().filter(|fact| !before.contains(fact));
            lines.push(format!("{number} {action}{happenings} => {}", spaced(changed, String::clone)));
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
    let (world, setup) = (&moment.world, moment.setup());
    let mut facts = vec![
        format!("flying={}", world.network.len()),
        format!("messages={}", world.costs.messages),
        format!("depth={}", world.costs.communication_steps),
        format!("bytes={}", world.costs.bytes_stored),
    ];
    facts.extend(world.setup.everyone().iter().map(|p| format!("{p}.round={}", world.host(p).round)));
    let mut verdicts = Vec::new();
    // Release 0.1.0 judged no order but the total one.
    for &property in Property::of(setup).iter().filter(|it| !matches!(it, Property::FifoOrder | Property::CausalOrder))
    {
        verdicts.push(format!("{}={}", property.name(), moment.status(property).name()));
    }
    for &assumption in Assumption::of(setup) {
        let standing = if moment.breach(assumption).is_some() { "broken" } else { "kept" };
        verdicts.push(format!("{}={standing}", assumption.name()));
    }
    verdicts.sort();
    [facts, verdicts].concat()
}

/// Everything about one step that can be told from outside its process.
fn happenings(step: &Step, setup: &Setup, log_before: &List<Ordered>, log_after: &List<Ordered>) -> String {
    let mut length = log_before.len();
    let mut effects = |effects: &[Effect]| {
        effects.iter().map(|one| effect(one, setup, log_before, &mut length)).collect::<Vec<_>>().join("; ")
    };
    let id = |envelope: &Envelope| format!("#{}", envelope.id);
    let parts = [
        ("of", spaced(&step.message, |envelope| format!("{} {}", id(envelope), message(&envelope.message, setup)))),
        ("does", effects(&step.effects)),
        ("undone", effects(&step.undone)),
        ("seen", step.observations.iter().map(|seen| observation(seen, log_after)).collect::<Vec<_>>().join("; ")),
        ("sent", spaced(&step.sent, copy)),
        ("vanished", spaced(&step.vanished, id)),
        ("lost", spaced(&step.lost_for_good, id)),
    ];
    parts.iter().filter(|(_, part)| !part.is_empty()).map(|(name, part)| format!(" | {name} {part}")).collect()
}

/// `length` is that of the log, with all that the step has delivered so far.
fn effect(effect: &Effect, setup: &Setup, log: &List<Ordered>, length: &mut usize) -> String {
    match effect {
        Effect::Send(to, sent) => format!("send {to} {}", message(sent, setup)),
        Effect::Broadcast(sent) => format!("send all {}", message(sent, setup)),
        Effect::Store(stored) => format!("store {}B {}", stored.bytes, record(stored, setup)),
        Effect::Answer(from) => format!("answer [{}]", spaced(log.iter().skip(from - 1), ordered)),
        Effect::Indicate(indication) => {
            let Indication { module, event, values, round } = &**indication;
            match (&**event, &values[..]) {
                ("Decide", [decided]) => format!("decide {} {}", instance(module, setup), value(decided)),
                ("Deliver", [Value::Number(position), next]) => format!("deliver {position} {}@{round}", value(next)),
                ("Deliver", pair) => {
                    *length += 1;
                    format!("deliver {length} {}@{round}", value(&Value::sequence(pair.to_vec())))
                }
                _ => format!("{indication:?}"),
            }
        }
    }
}

fn observation(observation: &Observation, log_after: &List<Ordered>) -> String {
    match observation {
        Observation::Called(_) | Observation::Returned(_) | Observation::Installed(_) => unreachable!("0.1.0 has none"),
        Observation::Proposed(number) => format!("proposed {number}"),
        Observation::Broadcast(sent) => format!("broadcast {}", entry(sent)),
        Observation::Decided(number) => format!("decided {number}"),
        Observation::Logged(next) => format!("logged {}", ordered(next)),
        Observation::Relogged(log) => format!("relogged {}", spaced(log, ordered)),
        Observation::Crashed => "crashed".into(),
        Observation::Restarted { has_proposed, decision, log } => {
            // The judge knows the rounds of the entries that the disk held.
            let found = log.iter().zip(log_after).map(|(it, known)| Ordered { round: known.round, ..it.clone() });
            let (decision, log) = (spaced(decision, value), spaced(found, |it| ordered(&it)));
            format!("restarted proposed={has_proposed} decision=[{decision}] log=[{log}]")
        }
    }
}

/// The consensus that a module is, or lies beneath. One that runs alone is `c0`.
fn instance(module: &Address, setup: &Setup) -> String {
    if setup.view() == View::Log { format!("c{}", module.keys[0]) } else { "c0".into() }
}

fn message(Message { module, body, .. }: &Message, setup: &Setup) -> String {
    let implements = &*setup.stack.layers[usize::from(module.layer)].listing.implements.key;
    let Value::Sequence(parts) = body else { return format!("{body:?}") };
    let parts = spaced(parts.iter(), value);
    match (implements, module.keys.last()) {
        ("epochconsensus", Some(ts)) => format!("{}[ep{ts} {parts}]", instance(module, setup)),
        ("epochchange", _) => format!("[{parts}]"),
        (_, None) if setup.view() == View::Log => format!("[{parts}]"),
        _ => format!("{}[{parts}]", instance(module, setup)),
    }
}

fn record(Record { module, writes, .. }: &Record, setup: &Setup) -> String {
    let written = |(_, write): &(_, Write)| match write {
        Write::Whole(whole) => value(whole),
        Write::Added(members) => spaced(members, value),
    };
    let values = spaced(writes, written);
    match writes.iter().map(|(name, _)| &**name).collect::<Vec<_>>()[..] {
        ["ts"] => format!("announced {values}"),
        ["lastts", "leader"] => format!("started {values}"),
        ["valts", "val"] => format!("accepted {} {values}", instance(module, setup)),
        ["val"] => format!("proposed {} {values}", instance(module, setup)),
        ["decision"] => format!("decision {} {values}", instance(module, setup)),
        ["delivered", "round"] => format!("ordered {}@{}", written(&writes[0]), written(&writes[1])),
        ref names => format!("{} {values}", names.join(" ")),
    }
}

fn copy(envelope: &Envelope) -> String {
    let Envelope { id, link, repeat, .. } = envelope;
    format!("#{id}:{}>{}{}", link.from, link.to, if *repeat { ":again" } else { "" })
}

fn value(any: &Value) -> String {
    match any {
        Value::Entry(sent) => entry(sent),
        Value::Set(members) => format!("{{{}}}", spaced(members.keys(), value)),
        Value::Sequence(parts) => match parts.iter().collect::<Vec<_>>()[..] {
            [&Value::Process(from), Value::Entry(sent)] if sent.from == from => entry(sent),
            _ => format!("[{}]", spaced(parts.iter(), value)),
        },
        _ => any.to_string(),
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
