//! What mattered in several steps, in plain words: "p1 decides 4, and p2 and p3 start round 2."

use super::text::{Rich, and, counted, first_few, names};
use super::{Frame, naming::Label, sentence};
use crate::model::{ProcessId, ProcessSet};
use crate::sim::{Action, Step, Suspicion};

const MOST_CLAUSES: usize = 3;
const MOST_ENTRIES: usize = 6;
/// Of a longer stretch, only the end is told.
const MOST_STEPS: usize = 2_000;

/// The weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Outcome,
    Fault,
    Round,
    Routine,
}

/// What some processes did alike.
struct Deed {
    weight: Weight,
    /// As it reads after several names, and after one.
    verb: [&'static str; 2],
    rest: Rich,
    doers: ProcessSet,
}

/// The sentence for the steps after `since`, up to this frame.
pub fn tell(frame: &Frame, since: usize) -> Rich {
    let now = frame.number();
    if now <= since + 1 || frame.world().error.is_some() {
        return sentence::tell(frame);
    }
    let steps = &frame.run.steps()[since.max(now.saturating_sub(MOST_STEPS))..now];
    let mut deeds: Vec<Deed> = Vec::new();
    for p in frame.setup().everyone().iter() {
        let own: Vec<&Step> = steps.iter().map(|step| &**step).filter(|step| step.actor() == Some(p)).collect();
        for deed in deeds_of(p, &own, frame) {
            match deeds.iter_mut().find(|other| (other.verb, &other.rest) == (deed.verb, &deed.rest)) {
                Some(same) => same.doers = same.doers.with(p),
                None => deeds.push(deed),
            }
        }
    }
    let count = |weight| deeds.iter().filter(|deed| deed.weight <= weight).count();
    // Arrivals are told only where nothing else happened. Outcomes are all told, since to leave one out would mislead.
    let least = [Weight::Round, Weight::Fault].into_iter().find(|&weight| count(weight) <= MOST_CLAUSES);
    let least = match count(Weight::Round) {
        0 => Weight::Routine,
        _ => least.unwrap_or(if count(Weight::Outcome) > 0 { Weight::Outcome } else { Weight::Routine }),
    };
    let told = [Weight::Fault, Weight::Outcome, Weight::Round, Weight::Routine].into_iter().filter(|&it| it <= least);
    let clauses: Vec<Rich> =
        told.flat_map(|it| deeds.iter().filter(move |deed| deed.weight == it)).map(clause).collect();
    let arrivals = steps.iter().filter(|step| matches!(step.action, Action::Deliver(..))).count();
    let said = match clauses.len() {
        1..=MOST_CLAUSES => clauses.join("; "),
        2.. if least == Weight::Outcome => clauses.join("; "),
        _ if arrivals == steps.len() => format!("{} arrive", counted(arrivals, "message")),
        _ => return sentence::tell(frame),
    };
    format!("{said}.{}", sentence::alarm(frame, since + 1).unwrap_or_default())
}

/// The sentence while these steps' messages are travelling.
pub fn on_the_way(frame: &Frame, steps: &[std::rc::Rc<Step>]) -> Rich {
    let is_lost = matches!(steps[0].action, Action::Drop(..));
    match (steps, &steps[0].message) {
        ([_], Some(envelope)) => {
            let (message, to) = (sentence::described(envelope, frame.palette()), envelope.link.to);
            if is_lost {
                format!("The network drops {message} to {to}…")
            } else {
                format!("On its way to {to}: {message}…")
            }
        }
        _ if is_lost => format!("The network drops {} messages…", steps.len()),
        _ => format!("{} messages are on their way…", steps.len()),
    }
}

fn clause(Deed { verb, rest, doers, .. }: &Deed) -> Rich {
    format!("{} {} {rest}", names(*doers), verb[usize::from(doers.len() == 1)]).trim_end().into()
}

/// What came of one process's steps.
fn deeds_of(p: ProcessId, steps: &[&Step], frame: &Frame) -> Vec<Deed> {
    let (palette, mut deeds) = (frame.palette(), Vec::new());
    let mut did = |weight, verb, rest: Rich| deeds.push(Deed { weight, verb, rest, doers: ProcessSet::EMPTY.with(p) });
    let (mut wrongly, mut rightly, mut restored) = (ProcessSet::EMPTY, ProcessSet::EMPTY, ProcessSet::EMPTY);
    let mut received = Vec::new();
    for step in steps {
        match (&step.action, step.suspicion) {
            (&Action::Suspect { target, .. }, Some(Suspicion::False)) => wrongly = wrongly.with(target),
            (&Action::Suspect { target, .. }, Some(_)) => rightly = rightly.with(target),
            (&Action::Restore { target, .. }, Some(_)) => restored = restored.with(target),
            (Action::Recover(_), _) => did(Weight::Fault, ["recover", "recovers"], Rich::new()),
            (Action::Deliver(..), _) => received.extend(&step.message),
            _ => {}
        }
        if let Some(value) = step.decision() {
            did(Weight::Outcome, ["decide", "decides"], palette.value(value));
        }
        if step.crashed() {
            did(Weight::Fault, ["crash", "crashes"], Rich::new());
        }
    }
    let suspicions = [
        (["wrongly suspect", "wrongly suspects"], wrongly),
        (["rightly suspect", "rightly suspects"], rightly),
        (["stop suspecting", "stops suspecting"], restored),
    ];
    for (verb, targets) in suspicions.into_iter().filter(|(_, targets)| !targets.is_empty()) {
        did(Weight::Fault, verb, names(targets));
    }
    let logged = || steps.iter().flat_map(|step| step.logged());
    let entries = first_few(&mut logged().map(|it| palette.entry(&it.entry)), logged().count(), MOST_ENTRIES);
    let round = steps.iter().rfind(|step| step.rounds.1 > step.rounds.0).map(|step| step.rounds.1);
    let has_decided = steps.iter().any(|step| step.decision().is_some());
    if !entries.is_empty() {
        did(Weight::Outcome, ["deliver", "delivers"], and(&entries));
    } else if let (Some(round), Some(unit), false) = (round, frame.viewer(p).reader.wording.unit(0), has_decided) {
        did(Weight::Round, ["start", "starts"], format!("{} {round}", unit.name));
    }
    match received[..] {
        [] => {}
        [only] => did(Weight::Routine, ["receive", "receives"], Label::of(&only.message, palette).long),
        _ => did(Weight::Routine, ["receive", "receives"], counted(received.len(), "message")),
    }
    deeds
}
