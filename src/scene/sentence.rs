//! What a step did, in plain words: what set it off, what came of it, and any promise that it broke.

use super::naming::Label;
use super::terms::Terms;
use super::text::{Rich, and, counted, each_name, first_few, one_line, plain};
use super::wording::{self, Viewer};
use super::{Frame, Palette, disk, naming, offence, verdicts};
use crate::check::Property;
use crate::interface::{Ordered, View};
use crate::model::{Effect, Input, List, ProcessId};
use crate::sim::{Action, Envelope, Link, Step, Suspicion, World};

/// The sentence for the step that led to this frame.
pub fn tell(frame: &Frame) -> Rich {
    let Some(step) = frame.step() else { return start(frame) };
    let opening = opening(step, frame);
    let sentence = match step.actor() {
        _ if let Some(failure) = failure(frame) => format!("{opening}, but the run stops here: {failure}"),
        Some(p) if step.crashed() && step.action != Action::Crash(p) => {
            format!("{opening}, {}", interruption(step, frame.palette()))
        }
        Some(p) if frame.world().is_up(p) => format!("{opening}{}", consequences(p, step, frame)),
        Some(_) | None => opening,
    };
    format!("{sentence}.{}", alarm(frame, frame.number()).unwrap_or_default())
}

/// Why the run has stopped at this frame, if a rule could not run.
pub fn failure(frame: &Frame) -> Option<Rich> {
    frame.world().error.as_ref().map(|error| one_line(&error.describe(frame.setup())))
}

fn start(frame: &Frame) -> Rich {
    let starts = &frame.world().opening;
    let told = |start: &Step| {
        let p = start.actor()?;
        let clauses = wording::clauses(&frame.trace(p), frame.viewer(p).reader);
        (!clauses.is_empty()).then(|| format!("{p} {}", and(&clauses)))
    };
    let sentence = match (failure(frame), starts.iter().find_map(told)) {
        (Some(failure), _) => format!("The run cannot start: {failure}."),
        (None, Some(first)) if starts.len() > 1 => format!("The processes start. {first}, and the others act too."),
        (None, Some(first)) => format!("The processes start, and {first}."),
        (None, None) => "The processes have started, and nothing has happened yet.".into(),
    };
    sentence + &alarm(frame, frame.number()).unwrap_or_default()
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
        Action::Request(p, _) => format!("have {p} make its next queued request"),
        Action::Heal => "heal the partition".into(),
        ref other => crate::scenario::Command::Act(other.clone()).to_string(),
    }
}

pub(super) fn described(envelope: &Envelope, palette: &Palette) -> Rich {
    let label = Label::of(&envelope.message, palette).long;
    let from = envelope.link.from;
    if plain(&label).starts_with(&format!("{from}'s ")) { label } else { format!("{label} from {from}") }
}

fn opening(step: &Step, frame: &Frame) -> Rich {
    let palette = frame.palette();
    let message = || step.message.as_ref().map_or(String::new(), |envelope| described(envelope, palette));
    match step.action {
        Action::Start(p) => format!("{p} starts"),
        Action::Request(p, ref request) => match request.input(p) {
            Input::Request(_, values) => match (values.first().map(|it| palette.value(it)), frame.setup().view()) {
                (None, _) => format!("{p} begins a read"),
                (Some(value), View::Operations) => format!("{p} begins to write {value}"),
                (Some(value), _) => format!("{p} {} {value}", Terms::of(frame.setup()).asks),
            },
            _ => format!("{p} reads its log from position {}", request.value),
        },
        Action::Deliver(Link { to, .. }, _) => format!("{to} receives {}", message()),
        Action::Drop(Link { to, .. }, _) if step.lost_for_good.is_empty() => {
            format!("The network drops {} to {to}, but the link will send it again", message())
        }
        Action::Drop(Link { to, .. }, _) => format!("The network loses {} to {to}", message()),
        Action::Resend(Link { to, .. }, _) => format!("The stubborn link sends {} to {to} again", message()),
        Action::Crash(p) => crash(p, frame),
        Action::Recover(p) => recovery(p, step, frame),
        Action::Wipe(p) if frame.setup().is_logged() => {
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
    if world.host(p).node.process.has_stored() {
        format!("{p} crashes: its memory is gone, but its disk keeps {}", records(&frame.viewer(p)))
    } else if in_flight > 0 {
        format!("{p} crashes, with {} still in flight that may arrive or be lost", counted(in_flight, "message"))
    } else {
        format!("{p} crashes")
    }
}

fn recovery(p: ProcessId, step: &Step, frame: &Frame) -> Rich {
    if !frame.setup().is_logged() {
        return format!("{p} starts afresh: this algorithm stores nothing, so it remembers nothing");
    }
    let announces = |effect: &Effect| matches!(effect, Effect::Indicate(indication) if indication.module.layer == 0);
    let verb = |entries| match step.effects.iter().chain(&step.undone).any(announces) {
        true => format!(", announces its log of {entries} again"),
        false => format!(", which hold a log of {entries}"),
    };
    let found = match (frame.now.judge.decision(p), frame.before.judge.log(p).len().min(frame.now.judge.log(p).len())) {
        (Some(decision), _) => format!(", finds its decision {}", frame.palette().value(decision)),
        (None, 0) => String::new(),
        (None, entries) => verb(counted(entries, "entry")),
    };
    format!("{p} recovers from {} on disk{found}", records(&frame.viewer_before(p)))
}

fn records(viewer: &Viewer) -> String {
    counted(viewer.reader.process.disk().len(), "record")
}

fn interruption(step: &Step, palette: &Palette) -> Rich {
    let done = step.effects.len();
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
    if let [Effect::Answer(from)] = step.effects[..] {
        return findings(frame.now.judge.log(p), from, frame.palette());
    }
    let (viewer, trace) = (frame.viewer(p), frame.trace(p));
    let mut clauses = wording::clauses(&trace, viewer.reader);
    if clauses.is_empty() {
        // The opening has already said of a suspicion whether it is news.
        let is_asked = step.message.is_some() || matches!(step.action, Action::Request(..));
        if let Some(why) = wording::dismissal(&trace, step.is_idle, &frame.viewer_before(p)).filter(|_| is_asked) {
            return format!(", but {why}");
        }
        let need = match &step.message {
            Some(envelope) => viewer.waiting_in(&envelope.message.module),
            None => viewer.waiting().filter(|_| !matches!(step.action, Action::Recover(_))),
        };
        let need = need.map(|need| format!("waits for {need}"));
        clauses = wording::notes(&trace, viewer.reader);
        if clauses.is_empty() {
            return need.map_or(String::new(), |need| format!(", and {need}"));
        }
        clauses.extend(need);
    }
    match &clauses[..] {
        [only] if !only.contains(',') && !only.contains(" and ") => format!(" and {only}"),
        [most @ .., last] if most.iter().any(|clause| clause.contains(", so")) => {
            format!(". It {}. Then it {last}", and(most))
        }
        all => format!(". It {}", and(all)),
    }
}

/// What a read finds from this position on.
fn findings(log: &List<Ordered>, from: usize, palette: &Palette) -> Rich {
    let places = from.saturating_sub(1)..log.len();
    match &first_few(&mut places.clone().map(|index| palette.entry(&log[index].entry)), places.len(), 40)[..] {
        [] => " and finds nothing there".into(),
        [only] => format!(" and finds {only}"),
        all => format!(". It finds {}", all.join(", ")),
    }
}

/// A second sentence, if a property was violated in the steps from `first` up to this frame.
pub(super) fn alarm(frame: &Frame, first: usize) -> Option<Rich> {
    let episodes = frame.now.episodes();
    let begun = |property: &Property| {
        episodes
            .iter()
            .find(|it| it.property == *property && it.began >= first && it.ended.is_none())
            .filter(|_| offence::is_news(frame, *property))
    };
    let episode = Property::of(frame.setup()).iter().find_map(begun)?;
    let is_beside_the_point =
        frame.palette().wording().has_plain_logs() && !episode.property.is_promised(frame.setup());
    Some(format!(
        " {}{} is violated: {}.",
        episode.property.title_in_a_sentence(),
        if is_beside_the_point { ", which is not promised," } else { "" },
        verdicts::testimony(&episode.witness, frame.palette())
    ))
}
