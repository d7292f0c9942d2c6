//! What a step did, in plain words: what set it off, what came of it, and any promise that it broke.

use super::algorithms::{Firing, Label, Viewer, broadcast, leadership, total_order};
use super::text::{Rich, and, counted, each_name};
use super::{Frame, Palette, disk, naming, verdicts};
use crate::check::Property;
use crate::protocol::{Announcement, Effect, Entry, Message, ProcessId};
use crate::sim::{Action, Disk, Envelope, Link, Step, Suspicion, World};

/// More than this and the back row stops reading.
const MOST_CLAUSES: usize = 3;

/// The sentence for the step that led to this frame.
pub fn tell(frame: &Frame) -> Rich {
    let Some(step) = frame.step() else { return "The processes have started, and nothing has happened yet.".into() };
    let opening = opening(step, frame);
    let sentence = match step.actor() {
        Some(p) if step.crashed() && step.action != Action::Crash(p) => {
            format!("{opening}, {}", interruption(step, frame.palette()))
        }
        Some(p) if frame.world().is_up(p) => format!("{opening}{}", consequences(p, step, frame)),
        Some(_) | None => opening,
    };
    format!("{sentence}.{}", alarm(frame).unwrap_or_default())
}

/// A step as something for the user to do next, in the world `before` it. A message is called what its chip is.
pub fn advice(step: &Step, before: &World, palette: &Palette) -> Rich {
    let message = |Link { from, to }| {
        format!("“{}” from {from} to {to}", naming::name(step, before, palette).unwrap_or_default())
    };
    match step.action {
        Action::Deliver(link, _) => format!("deliver {}", message(link)),
        Action::Drop(link, _) => format!("drop {}", message(link)),
        Action::Resend(link, _) => format!("send {} again", message(link)),
        Action::Suspect { observer, target, .. } => format!("make {observer} suspect {target}"),
        Action::Restore { observer, target, .. } => format!("make {observer} stop suspecting {target}"),
        Action::Heal => "heal the partition".into(),
        ref other => crate::scenario::Command::Act(other.clone()).to_string(),
    }
}

fn described(envelope: &Envelope, palette: &Palette) -> Rich {
    let label = Label::of(&envelope.message, palette).long;
    let is_from_its_origin = matches!(&*envelope.message, Message::Data(data) if data.origin == envelope.link.from);
    if is_from_its_origin { label } else { format!("{label} from {}", envelope.link.from) }
}

fn opening(step: &Step, frame: &Frame) -> Rich {
    let palette = frame.palette();
    let message = || step.message.as_ref().map_or(String::new(), |envelope| described(envelope, palette));
    match step.action {
        Action::Propose(p, number) => format!("{p} proposes {}", palette.number(number)),
        Action::Broadcast(from, ref text) => {
            format!("{from} broadcasts {}", palette.entry(&Entry { from, text: text.clone() }))
        }
        Action::Read(p, from) => format!("{p} reads its log from position {from}"),
        Action::Deliver(Link { to, .. }, _) => format!("{to} receives {}", message()),
        Action::Drop(Link { to, .. }, _) if step.lost_for_good.is_empty() => {
            format!("The network drops {} to {to}, but the link will send it again", message())
        }
        Action::Drop(Link { to, .. }, _) => format!("The network loses {} to {to}", message()),
        Action::Resend(Link { to, .. }, _) => format!("The stubborn link sends {} to {to} again", message()),
        Action::Crash(p) => crash(p, frame),
        Action::Recover(p) => recovery(p, frame),
        Action::Wipe(p) if frame.setup().algorithm.is_logged() => {
            format!("{p}'s disk is wiped, with everything that it had promised to remember")
        }
        Action::Wipe(p) => format!("{p}'s disk is wiped, but this algorithm stores nothing"),
        Action::Suspect { observer, target, auto } => match step.suspicion {
            Some(Suspicion::False) if auto => format!("{observer} mistakes the cut-off {target} for crashed"),
            Some(Suspicion::False) => format!("{observer} wrongly suspects {target}"),
            Some(Suspicion::Early) => {
                format!("{observer} suspects the crashed {target} before its last messages are in")
            }
            Some(Suspicion::True | Suspicion::Withdrawn) => format!("{observer} rightly suspects {target}"),
            None => format!("{observer} already suspects {target}"),
        },
        Action::Restore { observer, target, .. } if step.suspicion.is_none() => {
            format!("{observer} was not suspecting {target}")
        }
        Action::Restore { observer, target, .. } => format!("{observer} stops suspecting {target}"),
        Action::Slow(p) => format!("{p} becomes slow: its messages are held up, but none is lost"),
        Action::Release(p) if !frame.before.world.host(p).slow => format!("{p} was not slow"),
        Action::Release(p) => format!("{p} is no longer slow, and its messages can arrive"),
        Action::Partition(_) => {
            let world = frame.world();
            let sides = world.setup.everyone().iter().filter(|&p| world.host(p).side.first() == Some(p));
            let sides: Vec<String> =
                sides.map(|p| format!("{{{}}}", each_name(world.host(p).side).join(", "))).collect();
            format!("The network splits into {}; messages between the sides are held", and(&sides))
        }
        Action::Heal if !frame.before.world.is_split() => "The network was not split".into(),
        Action::Heal => "The network heals".into(),
    }
}

fn crash(p: ProcessId, frame: &Frame) -> Rich {
    let world = frame.world();
    let in_flight: usize = world.setup.everyone().iter().map(|to| world.network.count(Link { from: p, to })).sum();
    match world.host(p).node.disk.records().next() {
        Some(_) => format!("{p} crashes: its memory is gone, but its disk keeps {}", records(&world.host(p).node.disk)),
        None if in_flight > 0 => {
            format!("{p} crashes, with {} still in flight that may arrive or be lost", counted(in_flight, "message"))
        }
        None => format!("{p} crashes"),
    }
}

fn recovery(p: ProcessId, frame: &Frame) -> Rich {
    if !frame.setup().algorithm.is_logged() {
        return format!("{p} starts afresh: this algorithm stores nothing, so it remembers nothing");
    }
    let found = match (frame.now.judge.decision(p), frame.before.judge.log(p).len().min(frame.now.judge.log(p).len())) {
        (Some(decision), _) => format!(", finds its decision {}", frame.palette().number(decision)),
        (None, 0) => String::new(),
        (None, entries) => format!(", announces its log of {} again", counted(entries, "entry")),
    };
    format!("{p} recovers from {} on disk{found}", records(&frame.before.world.host(p).node.disk))
}

fn records(disk: &Disk) -> String {
    counted(disk.sequence.len() + disk.variables.size(), "record")
}

fn interruption(step: &Step, palette: &Palette) -> Rich {
    let done = step.effects.iter().filter(|effect| effect.is_outward()).count();
    let mut around = disk::effects(step, palette).skip(done.saturating_sub(1));
    match (done, around.next(), around.next()) {
        (0, Some(_), _) => "but crashes before it can do anything about it".into(),
        (_, Some(last), Some(next)) if last == next => {
            format!("and gets to {last}, but crashes before it can do so again")
        }
        (_, Some(last), Some(next)) => format!("and gets to {last}, but crashes before it can {next}"),
        _ => "then crashes".into(),
    }
}

/// What follows the opening, from its punctuation on.
fn consequences(p: ProcessId, step: &Step, frame: &Frame) -> Rich {
    let clauses = weightiest(clauses(step, frame.viewer_before(p), frame.viewer(p)));
    if clauses.is_empty() {
        if let Some(why) = dismissal(step, frame.viewer_before(p)) {
            return format!(", but {why}");
        }
        // The message has already named its instance.
        let (viewer, message) = (frame.viewer(p), step.message.as_ref().map(|envelope| &*envelope.message));
        let need = match message {
            Some(Message::Consensus { instance, .. }) => viewer
                .instance(*instance)
                .filter(|_| *instance == viewer.current())
                .and_then(|instance| instance.waiting(viewer)),
            _ => viewer.waiting().filter(|_| !matches!(step.action, Action::Recover(_))),
        };
        return need.map_or(String::new(), |need| format!(", and waits for {need}"));
    }
    match &clauses[..] {
        [only] if !only.contains(',') && !only.contains(" and ") => format!(" and {only}"),
        [most @ .., last] if most.iter().any(|clause| clause.contains(", so")) => {
            format!(". It {}. Then it {last}", and(most))
        }
        all => format!(". It {}", and(all)),
    }
}

struct Clause {
    text: Rich,
    is_decision: bool,
}

/// The last rules to fire are the ones that matter, and a decision matters wherever it comes.
fn weightiest(mut clauses: Vec<Clause>) -> Vec<Rich> {
    let cut = clauses.len().saturating_sub(MOST_CLAUSES);
    if let Some(decision) = clauses.iter().rposition(|clause| clause.is_decision).filter(|&index| index < cut) {
        clauses.swap(decision, cut);
    }
    clauses.drain(cut..).map(|clause| clause.text).collect()
}

fn clauses(step: &Step, before: Viewer, viewer: Viewer) -> Vec<Clause> {
    let mut sender = step.message.as_ref().map(|envelope| envelope.link.from);
    // A recovery or a new leader can fire a rule for every instance there has been.
    let recent = &step.effects[step.effects.len().saturating_sub(20_000)..];
    let mut clauses: Vec<Clause> = Vec::new();
    for chunk in recent.chunk_by(|_, next| next.is_outward()) {
        let [Effect::Fired(rule, instance), effects @ ..] = chunk else { continue };
        let firing = Firing { rule: *rule, effects, sender, had_decided: before.has_decided(*instance) };
        // From here on, a message may be the process's own.
        sender = sender.filter(|_| !effects.iter().any(|effect| matches!(effect, Effect::Broadcast(_))));
        let clause = match (rule.chapter, rule.algorithm) {
            (3, _) => broadcast::clause(&firing),
            (2, _) | (5, 5) => leadership::clause(&firing, viewer),
            (6, _) => total_order::clause(&firing, viewer),
            // Beneath total order, its own clause already says that a batch is proposed.
            _ if rule.number == 1 && viewer.process.ordering.is_some() => None,
            _ => viewer.instance(*instance).and_then(|instance| instance.clause(&firing, viewer)),
        };
        if let Some(text) = clause.filter(|text| clauses.last().is_none_or(|last| last.text != *text)) {
            let is_decision =
                effects.iter().any(|effect| matches!(effect, Effect::Announce(Announcement::Decide { .. })));
            clauses.push(Clause { text, is_decision });
        }
    }
    clauses.extend(total_order::discarded(recent, viewer).map(|text| Clause { text, is_decision: false }));
    clauses
}

/// Why an input came to nothing. `viewer` is the process before the step.
fn dismissal(step: &Step, viewer: Viewer) -> Option<String> {
    if matches!(step.action, Action::Propose(..)) && step.effects.is_empty() {
        return Some("that is ignored, since it already has a value".into());
    }
    if let Action::Broadcast(from, text) = &step.action {
        return broadcast::dismissal(&Entry { from: *from, text: text.clone() }, viewer)
            .map(|_| "the same text from the same sender is the same entry".into());
    }
    let Envelope { link, message, .. } = step.message.as_ref()?;
    match &**message {
        Message::Data(data) => broadcast::dismissal(&data.payload, viewer),
        Message::EpochChange(message) => leadership::dismissal(link.from, message, viewer),
        Message::Consensus { instance, message } => viewer.instance(*instance)?.dismissal(link.from, message, viewer),
    }
}

/// A second sentence, for the step that violates a property.
fn alarm(frame: &Frame) -> Option<Rich> {
    let (now, algorithm) = (frame.number(), frame.setup().algorithm);
    let episodes = frame.now.episodes();
    let begun =
        |property: &Property| episodes.iter().find(|episode| episode.property == *property && episode.began == now);
    let episode = Property::of(algorithm).iter().find_map(begun)?;
    Some(format!(
        " {} is violated: {}.",
        verdicts::property_title(episode.property),
        verdicts::testimony(&episode.witness, frame.palette())
    ))
}
