//! What the application at one process can be made to ask. Only what its interface allows is offered.

use super::Frame;
use super::offer::Offer;
use super::text::clipped;
use crate::interface::{ABORT, Argument, COMMIT, Request, Verb, View};
use crate::model::{ProcessId, Value};
use crate::sim::Action;

/// Of a longer queue, the rest goes uncounted.
const MOST_COUNTED: usize = 99;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Requests {
    pub proposal: Option<Offer>,
    /// The request that takes a text or a value which the user types.
    pub typed: Option<&'static Verb>,
    /// Votes and reads.
    pub others: Vec<Offer>,
    /// Why none of them can be made just now.
    pub obstacle: Option<String>,
}

/// The next of the requests that `later` lines have queued at a process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Queued {
    /// As "write(5)" or "broadcast b".
    pub name: String,
    /// How many wait behind it.
    pub more: usize,
    /// What makes it, or else why it must wait.
    pub action: Result<Action, String>,
}

pub fn of(frame: &Frame, p: ProcessId) -> Requests {
    let (interface, view) = (frame.setup().interface(), frame.setup().view());
    let mut all = Requests { obstacle: obstacle(frame, p), ..Requests::default() };
    if !frame.world().is_up(p) || view == View::Decision && owed(frame, p).is_none() {
        return all;
    }
    for &verb in interface.verbs() {
        let offer = |name, label: &str, value| {
            let offer = Offer::act(name, label, Action::Request(p, Request { verb, value }));
            if all.obstacle.is_some() { Offer { commands: Vec::new(), ..offer } } else { offer }
        };
        match verb.argument {
            _ if interface.refuses(p, &Request { verb, value: Value::Nil }).is_some() => {}
            Argument::Value if view == View::Decision => {
                all.proposal = Some(offer("propose", &format!("Propose {}", p.rank()), Value::Number(p.rank().into())));
            }
            Argument::Vote => all.others.extend([
                offer("vote-commit", "Vote COMMIT", Value::word(COMMIT)),
                offer("vote-abort", "Vote ABORT", Value::word(ABORT)),
            ]),
            Argument::Value | Argument::Text => all.typed = Some(verb),
            Argument::Position => all.others.push(offer("read", "Read log", Value::Number(1))),
            Argument::Nothing => all.others.push(offer("read", "Read", Value::Nil)),
        }
    }
    all
}

pub fn queued(frame: &Frame, p: ProcessId) -> Option<Queued> {
    let mut queue = frame.world().later().at(p);
    let request = queue.next()?;
    let action = obstacle(frame, p).map_or(Ok(Action::Request(p, request.clone())), Err);
    let (keyword, value) = (request.verb.keyword, clipped(&request.value.to_string(), 8));
    let name = match request.verb.argument {
        Argument::Nothing | Argument::Position => keyword.into(),
        Argument::Value if frame.setup().view() == View::Operations => format!("{keyword}({value})"),
        Argument::Vote => format!("vote {value}"),
        Argument::Value | Argument::Text => format!("{keyword} {value}"),
    };
    Some(Queued { name, more: queue.take(MOST_COUNTED).count(), action })
}

/// The one request that all wait for this process to make, if it has not yet: a proposal, a vote or the sender's entry.
pub(super) fn owed(frame: &Frame, p: ProcessId) -> Option<Request> {
    let setup = frame.setup();
    let has_asked = frame.now.judge.has_proposed(p) || !frame.chart.broadcasts(p, frame.number()).is_empty();
    if setup.view() != View::Decision || has_asked {
        return None;
    }
    setup.interface().first_requests(setup.processes).into_iter().find(|it| it.0 == p).map(|(_, request)| request)
}

fn obstacle(frame: &Frame, p: ProcessId) -> Option<String> {
    let open = frame.now.judge.operation(p)?;
    Some(format!("{p}'s {} has not returned yet", if open.is_write { "write" } else { "read" }))
}
