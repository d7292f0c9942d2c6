//! Verdicts in words: what each property says, who witnessed its failure, and which assumption is to blame.

use super::algorithms::{Label, purpose};
use super::text::{Rich, and, counted, names};
use super::{Frame, Palette};
use crate::check::{Assumption, Breach, Cause, Property, Status, Verdict, Witness};
use crate::protocol::{Algorithm, Entry, ProcessId};
use crate::sim::Link;

/// A sentence without its full stop, and the step that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub text: Rich,
    pub step: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PropertyRow {
    pub property: Property,
    pub status: Status,
    pub promised: bool,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssumptionRow {
    pub assumption: Assumption,
    /// Empty while it is kept.
    pub findings: Vec<Finding>,
}

pub fn properties(frame: &Frame) -> Vec<PropertyRow> {
    let row = |&property: &Property| {
        let verdict = frame.now.verdict(property);
        PropertyRow {
            property,
            status: verdict.status,
            promised: verdict.promised,
            findings: findings(&verdict, frame),
        }
    };
    Property::of(frame.setup().algorithm).iter().map(row).collect()
}

/// What a reader must know before taking a verdict for one of the book's promises.
pub fn aside(row: &PropertyRow) -> Option<&'static str> {
    if row.promised {
        (row.property == Property::TotalOrder).then_some("strict: as prefixes")
    } else {
        Some("not promised")
    }
}

pub fn assumptions(frame: &Frame) -> Vec<AssumptionRow> {
    let findings = |breach: Breach| {
        let excuse = harmless(breach, frame).map(|text| Finding { text, step: None });
        [Finding { text: cause(breach.cause), step: Some(breach.step) }].into_iter().chain(excuse).collect()
    };
    let row =
        |assumption| AssumptionRow { assumption, findings: frame.now.breach(assumption).map_or(Vec::new(), findings) };
    Assumption::of(frame.setup().algorithm).into_iter().map(row).collect()
}

fn findings(verdict: &Verdict, frame: &Frame) -> Vec<Finding> {
    let Some(witness) = &verdict.witness else {
        let past = verdict.episode.iter().filter_map(|episode| {
            let crashed = frame.run.steps()[episode.ended? - 1].actor()?;
            Some(Finding {
                text: format!("Was violated at step {}; {crashed} has since crashed", episode.began),
                step: episode.ended,
            })
        });
        return past.collect();
    };
    let mut findings = vec![Finding {
        text: testimony(witness, frame.palette()),
        step: verdict.episode.as_ref().map(|episode| episode.began),
    }];
    if !verdict.promised {
        return findings;
    }
    let blamed = verdict.blame.iter().map(|&(assumption, breach)| Finding {
        text: format!("Blame: {}", assumption.name()),
        step: Some(breach.step),
    });
    findings.extend(blamed);
    let left_out: Vec<String> =
        frame.setup().without.iter().map(|safeguard| purpose(safeguard).title.to_owned()).collect();
    if !left_out.is_empty() {
        findings.push(Finding { text: format!("Left out: {}", and(&left_out)), step: None });
    }
    findings
}

/// Why a false suspicion did no harm, once every live process has decided alike.
fn harmless(breach: Breach, frame: &Frame) -> Option<String> {
    let Cause::SuspectedWhileUp { observer, .. } = breach.cause else { return None };
    if frame.setup().algorithm.is_total_order()
        || !frame.now.episodes().is_empty()
        || frame.now.status(Property::Termination) != Status::Holds
    {
        return None;
    }
    let steps = &frame.run.steps()[..frame.number()];
    let index = steps.iter().position(|step| step.actor() == Some(observer) && step.decision().is_some())?;
    let informant =
        steps[index].message.as_ref().filter(|envelope| Label::of(&envelope.message, frame.palette()).is_decision);
    let why = match informant {
        _ if index + 1 < breach.step => "had already decided".into(),
        Some(envelope) => format!("still learned the decision from {}", envelope.link.from),
        None => "still decided the same as the others".into(),
    };
    Some(format!("Harmless this time: {observer} {why}"))
}

pub fn testimony(witness: &Witness, palette: &Palette) -> Rich {
    let (number, entry) =
        (|number: &i64| palette.number(*number), |entry: &Entry| format!("“{}”", palette.entry(entry)));
    match witness {
        Witness::NeverProposed(p, value) => format!("{p} decided {}, which nobody proposed", number(value)),
        Witness::DecidedTwice(p, first, second) => {
            format!("{p} decided {}, and later decided {} anew", number(first), number(second))
        }
        Witness::Disagree((p, ours), (q, theirs)) => {
            format!("{p} decided {}, but {q} decided {}", number(ours), number(theirs))
        }
        Witness::Undecided(p) => format!("{p} has not decided, and nothing more will happen"),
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
    }
}

fn cause(cause: Cause) -> String {
    match cause {
        Cause::SuspectedWhileUp { observer, target } => format!("{observer} suspected {target}, which was up"),
        Cause::SuspectedEarly { observer, target } => {
            format!("{observer} suspected the crashed {target} while a message from it was still on its way")
        }
        Cause::CrashUnnoticed { observer, target } => format!("{target} crashed, and {observer} does not suspect it"),
        Cause::LostOutOfTurn(Link { from, to }) => {
            format!("{from} is down, and its message to {to} was lost although a later one arrived")
        }
        Cause::Lost(Link { from, to }) => format!("a message from {from} to {to} was lost, though {from} is up"),
        Cause::Restarted(p) => format!("{p} came back with no memory"),
        Cause::Wiped(p) => format!("{p}'s disk was wiped"),
        Cause::TooManyDown(down) => format!("{} were down, which is half or more", names(down))
            .replace(" were", if down.len() == 1 { " was" } else { " were" }),
        Cause::TrustsCrashed { observer, leader } => format!("{leader} crashed, and {observer} still trusts it"),
        Cause::RivalLeaders((p, ours), (q, theirs)) => format!("{p} trusts {ours}, but {q} trusts {theirs}"),
    }
}

pub fn property_title(property: Property) -> &'static str {
    match property {
        Property::Validity => "Validity",
        Property::Integrity => "Integrity",
        Property::Agreement => "Agreement",
        Property::UniformAgreement => "Uniform agreement",
        Property::Termination => "Termination",
        Property::NoCreation => "No creation",
        Property::NoDuplication => "No duplication",
        Property::TotalOrder => "Total order",
        Property::UniformTotalOrder => "Uniform total order",
        Property::Durability => "Durability",
    }
}

/// What the property says. Correct means up now.
pub fn property_meaning(property: Property, algorithm: Algorithm) -> &'static str {
    match (property, algorithm.is_total_order()) {
        (Property::Validity, false) => "Every decided value was proposed.",
        (Property::Validity, true) => {
            "What a process that never crashed broadcast reaches every correct log in the end."
        }
        (Property::Agreement, false) => "No two correct processes decide differently.",
        (Property::Agreement, true) => "What one correct process delivers, all do in the end.",
        (Property::UniformAgreement, false) => "No two processes decide differently, even if one crashes afterwards.",
        (Property::UniformAgreement, true) => {
            "What any process delivers, even one that crashes, all correct ones do in the end."
        }
        (Property::Integrity, _) => "No process decides twice, restarts included.",
        (Property::Termination, _) => "Every correct process decides in the end.",
        (Property::NoCreation, _) => "Every delivered entry was broadcast by its sender.",
        (Property::NoDuplication, _) => "No log holds an entry twice.",
        (Property::TotalOrder, _) => {
            "Of two correct logs, one is a prefix of the other. This is stricter than the book's pairwise form, so a fork shows at once."
        }
        (Property::UniformTotalOrder, _) => {
            "Of any two logs there ever were, one is a prefix of the other. This is stricter than the book's pairwise form."
        }
        (Property::Durability, _) => "A restart shortens no log.",
    }
}

/// What it takes for granted.
pub fn assumption_meaning(assumption: Assumption) -> &'static str {
    match assumption {
        Assumption::Accuracy => "Nobody suspects a process that is up.",
        Assumption::CleanCrash => "A crash loses only the last messages that its victim sent.",
        Assumption::TimelyLinks => "A crash is reported only after the victim's messages have landed.",
        Assumption::NoRestart => "A crashed process stays down.",
        Assumption::Completeness => "In the end, everyone suspects each crashed process.",
        Assumption::ReliableLinks => "No message from a live process is lost.",
        Assumption::Majority => "More than half of the processes are up.",
        Assumption::StableLeader => "In the end, all live processes trust the same live process.",
        Assumption::StableStorage => "A disk keeps what was stored.",
    }
}
