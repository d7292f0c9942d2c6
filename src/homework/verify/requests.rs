//! Other requests than the usual ones, for the mistakes that those cannot show.

use crate::interface::{ABORT, Argument, COMMIT, Request};
use crate::model::{ProcessId, ProcessSet, Value};
use crate::scenario::{Command, Scene};
use crate::sim::{Action, Setting, Setup};

/// Among more processes than this, only one of them is against, or all are.
const MOST_WITH_EVERY_MIX: usize = 3;

/// Some requests, and what is special about them, as in "with equal values".
pub type Variation = (&'static str, Vec<Command>);

/// Those of a new listing. Where there is a vote, they come a second time with the last process against.
pub(super) fn first(setup: &Setup) -> Vec<Vec<Command>> {
    let usual = Scene::opening(setup.clone()).requests();
    let other = with_votes(&usual, setup.everyone().iter().last().into_iter().collect());
    if other == usual { vec![usual] } else { vec![usual, other] }
}

pub fn each_must_ask(setup: &Setup) -> bool {
    setup.interface().request_of_newcomer(ProcessId::FIRST, &[]).is_some()
}

/// The first and the last of a new listing's, unless each process must make one.
pub(super) fn fewer(setup: &Setup) -> Option<Vec<Command>> {
    match &first(setup)[0][..] {
        [first, _, .., last] if !each_must_ask(setup) => Some(vec![first.clone(), last.clone()]),
        _ => None,
    }
}

/// The other ways in which the processes could vote. There are none unless the requests are votes.
pub fn other_votes(setup: &Setup, requests: &[Command]) -> Vec<Variation> {
    let everyone = setup.everyone();
    let mixes = (0..=everyone.bits()).map(ProcessSet::from_bits);
    let mixes = mixes.filter(|&it| everyone.len() <= MOST_WITH_EVERY_MIX || it.len() <= 1 || it == everyone);
    other_than(requests, mixes.map(|against| ("other votes", with_votes(requests, against))))
}

/// Proposals that are equal, and then the interface's own awkward requests, or else these ones coming late.
pub fn awkward(setup: &Setup, requests: &[Command]) -> Vec<Variation> {
    let (interface, everyone, mut all) = (setup.interface(), setup.everyone(), Vec::new());
    let last = everyone.iter().last().unwrap_or(ProcessId::FIRST);
    if let Some(Request { value, .. }) = interface.request_of_newcomer(ProcessId::FIRST, &[]) {
        for alike in [everyone, everyone.without(last)].into_iter().filter(|alike| alike.len() > 1) {
            let equal = with_values(requests, Argument::Value, |p| alike.contains(p).then(|| value.clone()));
            all.push(("equal values", equal));
        }
    }
    let lists = interface.awkward_requests();
    all.extend(lists.iter().map(|list| ("other requests", list.iter().map(|(p, it)| queued((*p, it))).collect())));
    if lists.is_empty() {
        let against = [ProcessId::FIRST, last].map(|p| with_votes(requests, ProcessSet::EMPTY.with(p)));
        let late = |list: &Vec<Command>| list.iter().filter_map(Command::request).map(queued).collect();
        all.extend([requests.to_vec()].iter().chain(&against).map(|list| ("late requests", late(list))));
    }
    other_than(requests, all.into_iter())
}

fn other_than(usual: &[Command], variations: impl Iterator<Item = Variation>) -> Vec<Variation> {
    let mut kept: Vec<Variation> = Vec::new();
    for variation in variations.filter(|(_, requests)| !requests.is_empty() && requests != usual) {
        if !kept.contains(&variation) {
            kept.push(variation);
        }
    }
    kept
}

fn with_votes(requests: &[Command], against: ProcessSet) -> Vec<Command> {
    with_values(requests, Argument::Vote, |p| Some(Value::word(if against.contains(p) { ABORT } else { COMMIT })))
}

fn with_values(requests: &[Command], kind: Argument, value_of: impl Fn(ProcessId) -> Option<Value>) -> Vec<Command> {
    let mut requests = requests.to_vec();
    for command in &mut requests {
        if let Command::Act(Action::Request(p, request)) | Command::Set(Setting::Later(p, request)) = command
            && let Some(value) = value_of(*p).filter(|_| request.verb.argument == kind)
        {
            request.value = value;
        }
    }
    requests
}

fn queued((p, request): (ProcessId, &Request)) -> Command {
    Command::Set(Setting::Later(p, request.clone()))
}
