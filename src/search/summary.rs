//! The sentences that come with a verdict.

use strum::VariantArray;

use super::rules::Rules;
use super::shrink::Example;
use super::{Question, up_to};
use crate::check::{Assumption, Property, Status};
use crate::model::{ProcessId, Round};
use crate::scenario::{Fault, Faults, Run};
use crate::sim::Setup;

/// `run` is the example played out.
pub(super) fn violated(question: &Question, rules: &Rules, example: &Example, run: &Run) -> String {
    if let Some(error) = &run.end().world.error {
        return format!("The run stops with an error{}: {}.", distance(rules, example), error.describe(&rules.setup));
    }
    let outcome = match promise(question, rules) {
        Some(property) => format!("{} is violated", capitalised(&property.name_in_a_sentence())),
        None => "The goal is reached".into(),
    };
    let mut sentences = vec![format!("{outcome}{}.", distance(rules, example))];
    sentences.extend(causes(rules, run));
    sentences.extend(lasting_suspicions(run).filter(|_| rules.needs_quiet()));
    sentences.extend(rules.original.as_ref().map(|original| comparison(rules, original, run)));
    sentences.join(" ")
}

/// Whether the library's own stack fares any better.
fn comparison(rules: &Rules, original: &Setup, run: &Run) -> String {
    let left_out = list(rules.setup.without().iter().map(|safeguard| safeguard.to_string()), "and");
    let is_edited = rules.setup.stack.is_edited() && !original.stack.is_edited();
    let (change, undone) = match (left_out, is_edited) {
        (Some(names), false) => (format!("Leaving out {names} makes"), format!("{names} put back")),
        (Some(names), true) => {
            (format!("The edit and leaving out {names} make"), format!("the library's text and {names} put back"))
        }
        (None, _) => ("The edit makes".into(), "the library's text".into()),
    };
    if rules.needs_the_change(run) {
        format!("With {undone}, the same schedule does no such harm.")
    } else {
        format!("{change} no difference to it: the same schedule fails alike with {undone}.")
    }
}

/// For each violated property, the broken assumptions that are to blame.
fn causes(rules: &Rules, run: &Run) -> Vec<String> {
    let mut sentences = Vec::new();
    for property in rules.to_violate() {
        let mut breaches = run.blame(run.end(), property).map_or(Vec::new(), |blame| blame.breaches);
        breaches.sort_by_key(|&(assumption, _)| assumption);
        for same in breaches.chunk_by(|one, other| one.0 == other.0) {
            let how = same.iter().map(|(_, breach)| format!("{} (step {})", breach.cause, breach.step));
            let how = how.collect::<Vec<_>>().join("; ");
            sentences.push(format!("The assumption {} is broken: {how}.", same[0].0.name()));
        }
        if !property.is_promised(&rules.setup) {
            sentences.push(format!("This algorithm does not promise {}.", property.name_in_a_sentence()));
        }
    }
    sentences.dedup();
    sentences
}

/// A stall often comes of these, and no step of the story shows that they are never withdrawn.
fn lasting_suspicions(run: &Run) -> Option<String> {
    let (world, up) = (&run.end().world, run.end().world.up());
    let suspected = up.iter().filter(|&p| up.iter().any(|observer| world.host(observer).suspected.contains(p)));
    let names = list(suspected.clone().map(|p| p.to_string()), "and")?;
    let (is, stays) = if suspected.count() == 1 { ("is", "stays") } else { ("are", "stay") };
    Some(format!("{names} {is} up, yet {stays} suspected for ever."))
}

fn distance(rules: &Rules, example: &Example) -> String {
    match example.end.world().steps - rules.start.world().steps {
        0 => " already".into(),
        steps => {
            let faults = faults(example.end.tally.spent).unwrap_or("no further fault".into());
            format!(" after {}, with {faults}", counted((rules.opening.len() + steps) as u64, "more step"))
        }
    }
}

pub(super) fn holds(question: &Question, rules: &Rules, rounds: Option<Round>) -> String {
    let keeping = list(rules.to_keep().map(|kept| kept.name().into()), "and");
    let keeping = keeping.map_or(String::new(), |kept| format!(" that keeps {kept}"));
    let outcome = match promise(question, rules) {
        Some(property) if rules.needs_quiet() => {
            format!("No schedule from here{keeping} falls quiet with {} unmet", property.name())
        }
        Some(property) => format!("No schedule from here{keeping} violates {}", property.name_in_a_sentence()),
        None => "No schedule from here reaches the goal".into(),
    };
    let anyone_can_be_down = rules.challenge.allowed[Fault::Crashes] > 0
        || rules.start.world().up() != rules.setup.everyone()
        || !rules.interrupted().is_empty();
    let matters =
        |kept: &&Assumption| anyone_can_be_down && (**kept != Assumption::Completeness || rules.needs_quiet());
    let kept = list(rules.challenge.kept().iter().filter(matters).map(|kept| kept.name().into()), "or");
    let requests = if rules.start.world().later().is_empty() { "new requests" } else { "requests that are not queued" };
    let untried = (rounds.map(|_| "the schedules that go further").into_iter())
        .chain(["more faults"])
        .chain((!rules.setup.interface().verbs().is_empty()).then_some(requests))
        .chain(["losing a live process's messages"])
        .chain(rules.setup.is_logged().then_some("wiped disks"))
        .chain(rules.shuns_quiet().then_some("partitions"))
        .map(String::from)
        .chain(kept.map(|kept| format!("breaking {kept}")));
    format!(
        "{outcome}{}, {}.{} Not tried: {}.",
        rounds.map_or(String::new(), |round| format!(" {}", up_to(&rules.setup, round))),
        bounds(rules),
        proviso(question, rules),
        list(untried, "and").unwrap_or_default()
    )
}

/// The property to violate, if all the other goals are assumptions to keep.
fn promise(question: &Question, rules: &Rules) -> Option<Property> {
    rules.to_violate().next().filter(|_| rules.to_keep().count() + 1 == question.goals.len())
}

pub(super) fn endless(rules: &Rules) -> String {
    format!(
        "Some schedules, {}, go round in a circle and never fall quiet, so they cannot be judged. None of the others gets there. Look for a message that is answered for ever.",
        bounds(rules)
    )
}

/// Termination may be owed only once a request has been made, which a bare "holds" would hide.
fn proviso(question: &Question, rules: &Rules) -> &'static str {
    let (world, judge) = (rules.start.world(), &rules.start.moment.judge);
    let all_must_ask = rules.setup.interface().request_of_newcomer(ProcessId::FIRST, &[]).is_some();
    let is_shy = |p| !judge.has_proposed(p) && world.later().next_at(p).is_none();
    if promise(question, rules) != Some(Property::Termination) {
        ""
    } else if all_must_ask && (world.up().iter().any(is_shy) || rules.challenge.allowed[Fault::Recoveries] > 0) {
        " A run may still stall while a live process has not proposed, or has forgotten its proposal: that counts as pending."
    } else if world.later().is_empty() && judge.status(Property::Termination, true) == Status::Pending {
        " A run may still stall while the request that it waits for has not been made: that counts as pending."
    } else {
        ""
    }
}

/// `cleared` is a number of faults below which every schedule was tried.
pub(super) fn unknown(rules: &Rules, states: u64, runs: u64, cleared: u32) -> String {
    let partial = match cleared {
        0 => "That proves nothing".into(),
        1 => "Only the schedules with no further fault were all tried".into(),
        _ => format!("Only the schedules with at most {} were all tried", counted((cleared - 1).into(), "fault")),
    };
    format!(
        "The search ran out of budget after {} and {}, {}, and found nothing. {partial}; allow fewer faults or start later in the run.",
        counted(states, "state"),
        counted(runs, "random run"),
        bounds(rules)
    )
}

pub(super) fn bounds(rules: &Rules) -> String {
    let faults =
        faults(rules.challenge.allowed).map_or("no further fault".into(), |faults| format!("at most {faults}"));
    format!("with {} processes and {faults}", rules.setup.processes)
}

fn faults(faults: Faults) -> Option<String> {
    list(Fault::VARIANTS.iter().filter(|&&fault| faults[fault] > 0).map(|&fault| fault.counted(faults[fault])), "and")
}

pub(super) fn list(items: impl Iterator<Item = String>, conjunction: &str) -> Option<String> {
    let mut items: Vec<String> = items.collect();
    let last = items.pop()?;
    Some(if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) })
}

pub(super) fn counted(count: u64, noun: &str) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} {noun}{}", groups.join(","), if count == 1 { "" } else { "s" })
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}
