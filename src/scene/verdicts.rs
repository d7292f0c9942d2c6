//! Verdicts in words: what each property says, who witnessed its failure, and which assumption is to blame.

use std::rc::Rc;

use super::naming::Label;
use super::terms::Terms;
use super::text::{Rich, and, counted};
use super::{Frame, Palette, titles};
use crate::check::{Assumption, Blame, Breach, Cause, Property, Status, Verdict, Witness};
use crate::interface::{SENDER, View};
use crate::model::{Entry, ProcessId, Value};

/// The most steps that one finding names.
const MOST_STEPS: usize = 4;

/// A sentence without its full stop, and the steps that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub text: Rich,
    pub steps: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PropertyRow {
    pub property: Property,
    pub status: Status,
    pub promised: bool,
    /// Whether the diagram can show why it is violated.
    pub has_chain: bool,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssumptionRow {
    pub assumption: Assumption,
    /// Empty while it is kept.
    pub findings: Vec<Finding>,
}

pub fn properties(frame: &Frame) -> Vec<PropertyRow> {
    properties_with(frame, &|_| true)
}

/// Only those that are wanted have findings, since blame takes time.
pub fn properties_with(frame: &Frame, is_wanted: &dyn Fn(Property) -> bool) -> Vec<PropertyRow> {
    let row = |&property: &Property| {
        let verdict = frame.now.verdict(property);
        let is_wanted = (verdict.witness.is_some() || verdict.episode.is_some()) && is_wanted(property);
        let blame = is_wanted.then(|| frame.blame(property)).flatten();
        PropertyRow {
            property,
            status: verdict.status,
            promised: verdict.promised,
            has_chain: blame.is_some(),
            findings: match (&verdict.witness, blame) {
                (Some(witness), Some(blame)) => findings(witness, &blame, frame),
                _ => past_violation(&verdict, frame).filter(|_| is_wanted).into_iter().collect(),
            },
        }
    };
    Property::of(frame.setup()).iter().map(row).collect()
}

/// What a reader must know before taking a verdict for one of the book's promises.
pub fn aside(row: &PropertyRow) -> Option<&'static str> {
    if row.promised {
        (row.property == Property::TotalOrder).then_some("strict: as prefixes")
    } else {
        Some("not promised")
    }
}

/// A broken assumption shows its first breach, unless another is to blame for a violation.
pub fn assumptions(frame: &Frame) -> Vec<AssumptionRow> {
    let setup = frame.setup();
    let promises = Property::of(setup).iter().filter(|property| property.is_promised(setup));
    let blames: Vec<_> = promises.filter_map(|&property| frame.blame(property)).collect();
    let row = |assumption| {
        let findings = frame.now.breach(assumption).map_or(Vec::new(), |first| {
            let breach = blames.iter().find_map(|blame| blamed(blame, assumption).next()).unwrap_or(first);
            let excuse = harmless(breach, frame).map(|text| Finding { text, steps: Vec::new() });
            [Finding { text: breach.cause.to_string(), steps: vec![breach.step] }].into_iter().chain(excuse).collect()
        });
        AssumptionRow { assumption, findings }
    };
    Assumption::of(setup).iter().copied().map(row).collect()
}

fn blamed(blame: &Blame, assumption: Assumption) -> impl Iterator<Item = Breach> {
    blame.breaches.iter().filter(move |&&(broken, _)| broken == assumption).map(|&(_, breach)| breach)
}

fn past_violation(verdict: &Verdict, frame: &Frame) -> Option<Finding> {
    let episode = verdict.episode.as_ref()?;
    let ended = episode.ended?;
    let crashed = frame.run.steps()[ended - 1].actor().filter(|_| frame.run.steps()[ended - 1].crashed());
    let since = crashed.map_or("it no longer is".into(), |p| format!("{p} has since crashed"));
    let text = format!("Was violated at step {}; {since}", episode.began);
    Some(Finding { text, steps: vec![ended] })
}

fn findings(witness: &Witness, blame: &Blame, frame: &Frame) -> Vec<Finding> {
    let steps = blame.chain.witnessed().into_iter().collect();
    let mut findings = vec![Finding { text: testimony(witness, frame.palette()), steps }];
    for &assumption in Assumption::of(frame.setup()) {
        let mut text = format!("Blame: {}", assumption.name());
        let count = blamed(blame, assumption).count();
        if count > MOST_STEPS {
            text += &format!(", broken {count} times");
        }
        // A recovery can end a breach, but not what came of it.
        if frame.now.breach(assumption).is_none() {
            text += ", as things stood then";
        }
        let steps = blamed(blame, assumption).take(MOST_STEPS).map(|breach| breach.step).collect();
        findings.extend((count > 0).then_some(Finding { text, steps }));
    }
    let left_out = left_out(&blame.safeguards, frame).map(|titles| format!("Left out: {titles}"));
    let edited = edited(&blame.edits, frame).map(|titles| format!("Blame: the edit of {titles}"));
    let doubt = (!blame.is_minimal).then(|| "The run is too long to tell whether all of these were needed".into());
    findings.extend(left_out.into_iter().chain(edited).chain(doubt).map(|text| Finding { text, steps: Vec::new() }));
    findings
}

pub(super) fn left_out(safeguards: &[Rc<str>], frame: &Frame) -> Option<String> {
    let titles: Vec<String> = safeguards.iter().map(|name| titles::purpose(frame.stack(), name).title).collect();
    (!titles.is_empty()).then(|| and(&titles))
}

pub(super) fn edited(layers: &[u8], frame: &Frame) -> Option<String> {
    let titles: Vec<String> = layers.iter().map(|&layer| titles::module_title(frame.stack(), layer)).collect();
    (!titles.is_empty()).then(|| and(&titles))
}

/// Why a false suspicion did no harm, once every live process has decided alike.
fn harmless(breach: Breach, frame: &Frame) -> Option<String> {
    let Cause::SuspectedWhileUp { observer, .. } = breach.cause else { return None };
    if frame.setup().view() != View::Decision
        || !frame.now.episodes().is_empty()
        || frame.now.status(Property::Termination) != Status::Holds
    {
        return None;
    }
    let steps = &frame.run.steps()[..frame.number()];
    let index = steps.iter().position(|step| step.actor() == Some(observer) && step.decision().is_some())?;
    let informant =
        steps[index].message.as_ref().filter(|envelope| Label::of(&envelope.message, frame.palette()).is_decision);
    let decided = Terms::of(frame.setup()).concludes[2];
    let why = match informant {
        _ if index + 1 < breach.step => format!("had already {decided}"),
        Some(envelope) => format!("still learned the decision from {}", envelope.link.from),
        None if frame.world().up().without(observer).is_empty() => format!("{decided}, and nobody {decided} otherwise"),
        None => format!("still {decided} the same as the others"),
    };
    Some(format!("Harmless this time: {observer} {why}"))
}

pub fn testimony(witness: &Witness, palette: &Palette) -> Rich {
    let (number, entry) = (|value: &Value| palette.value(value), |entry: &Entry| format!("“{}”", palette.entry(entry)));
    let decided = Terms::of(&palette.wording().setup).concludes[2];
    match witness {
        Witness::NeverProposed(p, value) => format!("{p} decided {}, which nobody proposed", number(value)),
        Witness::DecidedTwice(p, first, second) => {
            format!("{p} {decided} {}, and later {decided} {} anew", number(first), number(second))
        }
        Witness::Disagree((p, ours), (q, theirs)) => {
            format!("{p} {decided} {}, but {q} {decided} {}", number(ours), number(theirs))
        }
        Witness::Undecided(p) => format!("{p} has not {decided}, and nothing more will happen"),
        Witness::NeverBroadcast(p, made_up) => {
            format!("{p} delivered {}, which {} never broadcast", entry(made_up), made_up.from)
        }
        Witness::LoggedTwice(p, twice) => format!("{p} delivered {} twice", entry(twice)),
        Witness::Fork { position, first: (owner, ours), second: (q, theirs) } => {
            let owner = owner.map_or("a log since lost had".into(), |p: ProcessId| format!("{p} has"));
            let told_apart = |one: &Entry| {
                if ours.text == theirs.text { format!("{}'s {}", one.from, entry(one)) } else { entry(one) }
            };
            format!("{owner} {} at position {position}, but {q} has {}", told_apart(ours), told_apart(theirs))
        }
        Witness::Shortened { process, before, after } => {
            format!("{process} had {} before its restart, and {after} after", counted(*before, "entry"))
        }
        Witness::Missing(p, missing) => format!("{p} lacks {}, and nothing more will happen", entry(missing)),
        Witness::Overtook { process, entry: later, missing } if later.from == missing.from => {
            format!(
                "{process} delivered {} before {}, which {} broadcast first",
                entry(later),
                entry(missing),
                later.from
            )
        }
        Witness::Overtook { process, entry: later, missing } => {
            let (sender, later, missing) = (later.from, entry(later), entry(missing));
            format!(
                "{process} delivered {later} before {missing}, which {sender} had delivered when it broadcast {later}"
            )
        }
        Witness::Stale { read, newer } => {
            let (reader, old, (other, _), new) = (read.id.0, number(&read.value), newer.id, number(&newer.value));
            let deed = if newer.is_write { "finished writing" } else { "read" };
            format!("{reader} read the older {old}, though {other} had {deed} {new} before that read began")
        }
        Witness::NeverWritten(read) => format!("{} read {}, which nobody had written", read.id.0, number(&read.value)),
        Witness::Unasked(p, Some(value)) => format!("{p} returned {} with no read under way", number(value)),
        Witness::Unasked(p, None) => format!("{p} returned from a write with none under way"),
        Witness::Unreturned(operation) => {
            let kind =
                if operation.is_write { format!("write of {}", number(&operation.value)) } else { "read".into() };
            format!("{}'s {kind} has not returned, and nothing more will happen", operation.id.0)
        }
        Witness::CommittedWithout { process, voter } => {
            format!("{process} decided COMMIT, though {voter} had not voted for it")
        }
        Witness::AbortedNeedlessly(p) => format!("{p} decided ABORT, though nobody had voted for it or crashed"),
        Witness::NotTheSenders(p, value) => format!("{p} delivered {}, which {SENDER} never broadcast", number(value)),
        Witness::FailedWhileUp(p) => format!("{p} delivered FAILED, though {SENDER} had not crashed"),
        Witness::ViewsDiffer((p, ours), (q, theirs)) => format!("{p} installed {ours}, but {q} installed {theirs}"),
        Witness::ViewRegressed { process, before, after } => format!("{process} installed {after} after {before}"),
        Witness::NoView(p, value) => {
            format!("{p} installed {}, which is no number with a set of processes", number(value))
        }
        Witness::LeftOut { process, view, absent } => {
            format!("{process} installed view {} without {absent}, which had not crashed", view.id)
        }
        Witness::StillIn { process, crashed } => {
            format!("{process}'s view still has the crashed {crashed}, and nothing more will happen")
        }
    }
}
