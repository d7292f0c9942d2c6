//! What mattered in several steps, in plain words: "p1 decides 4; p2 and p3 start round 2."

use super::terms::Terms;
use super::text::{Rich, and, counted, first_few, names};
use super::wording::Unit;
use super::{Frame, naming::Label, palette, sentence};
use crate::interface::GroupView;
use crate::model::{ProcessId, ProcessSet};
use crate::sim::{Action, Observation, Step, Suspicion};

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
    /// Orders the deeds. Each step has three moments: what set it off, its outcome, and a crash.
    when: usize,
}

impl Deed {
    /// Reads are told one by one, since their order is what matters.
    fn is_like(&self, other: &Self) -> bool {
        (self.verb, &self.rest) == (other.verb, &other.rest) && self.verb[0] != "read"
    }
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
        let own: Vec<_> = steps.iter().map(|step| &**step).enumerate().filter(|it| it.1.actor() == Some(p)).collect();
        for deed in deeds_of(p, &own, frame) {
            match deeds.iter_mut().find(|other| deed.is_like(other)) {
                Some(same) => same.doers = same.doers.with(p),
                None => deeds.insert(deeds.partition_point(|other| other.when <= deed.when), deed),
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
    let clauses: Vec<Rich> = deeds.iter().filter(|deed| deed.weight <= least).map(clause).collect();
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

/// What came of one process's steps, each of which comes with its place among all.
fn deeds_of(p: ProcessId, steps: &[(usize, &Step)], frame: &Frame) -> Vec<Deed> {
    let (palette, doers, mut deeds) = (frame.palette(), ProcessSet::EMPTY.with(p), Vec::new());
    let mut did = |when, weight, verb, rest: Rich| deeds.push(Deed { weight, verb, rest, doers, when });
    let mut suspicions = [
        (["wrongly suspect", "wrongly suspects"], ProcessSet::EMPTY, 0),
        (["rightly suspect", "rightly suspects"], ProcessSet::EMPTY, 0),
        (["stop suspecting", "stops suspecting"], ProcessSet::EMPTY, 0),
    ];
    let (mut received, mut logged, mut round) = (Vec::new(), Vec::new(), None);
    let mut has_decided = frame.now.judge.decision(p).is_some();
    let ([several, one, _], mut events) = (Terms::of(frame.setup()).concludes, Vec::<(usize, Weight, _, Rich)>::new());
    for &(place, step) in steps {
        let when = 3 * place;
        let mut note =
            |kind: usize, target| (suspicions[kind].1, suspicions[kind].2) = (suspicions[kind].1.with(target), when);
        match (&step.action, step.suspicion) {
            (&Action::Suspect { target, .. }, Some(Suspicion::False)) => note(0, target),
            (&Action::Suspect { target, .. }, Some(_)) => note(1, target),
            (&Action::Restore { target, .. }, Some(_)) => note(2, target),
            (Action::Recover(_), _) => did(when, Weight::Fault, ["recover", "recovers"], Rich::new()),
            (Action::Deliver(..), _) => received.extend(step.message.iter().map(|it| (when, it))),
            _ => {}
        }
        if let Some(value) = step.decision() {
            did(when + 1, Weight::Outcome, [several, one], palette.value(value));
            has_decided = true;
        }
        for observation in &step.observations {
            let (weight, verb, rest) = match observation {
                Observation::Broadcast(entry) if step.was_queued => {
                    (Weight::Round, ["broadcast", "broadcasts"], palette.entry(entry))
                }
                Observation::Called(None) => (Weight::Round, ["begin", "begins"], "a read".into()),
                Observation::Called(Some(value)) => {
                    (Weight::Round, ["begin", "begins"], format!("to write {}", palette.value(value)))
                }
                Observation::Returned(Some(value)) => (Weight::Outcome, [several, one], palette.value(value)),
                Observation::Returned(None) => (Weight::Outcome, ["finish", "finishes"], "writing".into()),
                Observation::Installed(value) if let Some(view) = GroupView::of(value) => {
                    (Weight::Outcome, [several, one], format!("view {} with {}", view.id, names(view.members)))
                }
                _ => continue,
            };
            // What has returned need not be said to have begun.
            if matches!(observation, Observation::Returned(_)) {
                events.pop_if(|(_, weight, ..)| *weight == Weight::Round);
            }
            events.push((when + 1, weight, verb, rest));
        }
        logged.extend(step.logged().map(|it| (when + 1, it)));
        round = Some((when + 1, step.rounds.1)).filter(|_| step.rounds.1 > step.rounds.0).or(round);
        if step.crashed() {
            did(when + 2, Weight::Fault, ["crash", "crashes"], Rich::new());
        }
    }
    for (when, weight, verb, rest) in events.drain(events.len().saturating_sub(MOST_CLAUSES)..) {
        did(when, weight, verb, rest);
    }
    for (verb, targets, when) in suspicions.into_iter().filter(|(_, targets, _)| !targets.is_empty()) {
        did(when, Weight::Fault, verb, names(targets));
    }
    if let Some(&(when, _)) = logged.last() {
        let entries = first_few(&mut logged.iter().map(|it| palette.entry(&it.1.entry)), logged.len(), MOST_ENTRIES);
        did(when, Weight::Outcome, ["deliver", "delivers"], and(&entries));
    } else if let (Some((when, round)), Some(unit), false) =
        (round, frame.viewer(p).reader.wording.unit(0), has_decided)
    {
        let verb = if unit == Unit::BALLOT { ["move to", "moves to"] } else { ["start", "starts"] };
        did(when, Weight::Round, verb, format!("{} {round}", unit.name));
    }
    match received[..] {
        [] => {}
        [(when, only)] => did(when, Weight::Routine, ["receive", "receives"], Label::of(&only.message, palette).long),
        [.., (when, _)] => did(when, Weight::Routine, ["receive", "receives"], several_arrivals(steps, frame)),
    }
    deeds
}

/// "3 messages", or where they are of one kind "3 PROMISE messages, which lead to ACCEPT(1, 4)".
fn several_arrivals(steps: &[(usize, &Step)], frame: &Frame) -> Rich {
    let steps = steps.iter().map(|it| it.1).filter(|step| matches!(step.action, Action::Deliver(..)));
    let kinds: Vec<_> = steps.clone().flat_map(|step| &step.message).map(|it| palette::tag(&it.message.body)).collect();
    let Some(kind) = kinds[0].filter(|_| kinds.iter().all(|it| *it == kinds[0])) else {
        return counted(kinds.len(), "message");
    };
    let mut sent = steps.flat_map(|step| &step.sent).map(|envelope| &envelope.message);
    let only = sent.next().filter(|first| sent.all(|other| other == *first));
    let sequel = only.map_or(String::new(), |it| format!(", which lead to {}", Label::of(it, frame.palette()).long));
    format!("{} {kind} messages{sequel}", kinds.len())
}
