//! What becomes of a run's requests under an algorithm of another family.
//!
//! Proposals and broadcasts turn into each other. Requests that cannot are set aside as comments, and the interface's
//! first requests are supplied in their place. Changing back removes those, and brings the others back.

use super::parser::{self, Context};
use super::{Command, Line};
use crate::interface::{self, BROADCAST, Interface, PROPOSE, View};
use crate::model::MAX_PROCESSES;
use crate::sim::Action;

const SUPPLIED: &str = " # a first request";
const SET_ASIDE: &str = "a request for ";

/// Where the requests of a varied run come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// The user's own, as they are or adopted.
    Written,
    Supplied,
}

impl Origin {
    /// `commands` are the lines as they were first meant, without any that were supplied.
    pub fn of(commands: &[Command], interface: &dyn Interface) -> Self {
        let mut asking = commands.iter().filter(|it| it.request().is_some_and(|(_, request)| !request.is_query()));
        let fits = |command: &Command| is_own(command, interface) || adopted(command, interface).is_some();
        match asking.next() {
            Some(first) if is_own(first, interface) || fits(first) && asking.all(fits) => Self::Written,
            Some(_) | None => Self::Supplied,
        }
    }

    /// Whether the line has a place in the run.
    pub fn keeps(self, command: &Command, interface: &dyn Interface) -> bool {
        command.request().is_none()
            || is_own(command, interface)
            || self == Self::Written && adopted(command, interface).is_some()
    }
}

/// Whether one family's runs mean anything to the other, so that the two can be shown side by side.
pub fn are_comparable(one: &dyn Interface, other: &dyn Interface) -> bool {
    let converts = |it: &dyn Interface| it.view() == View::Log || it.verbs() == [PROPOSE];
    one.verbs() == other.verbs() || converts(one) && converts(other)
}

fn is_own(command: &Command, interface: &dyn Interface) -> bool {
    command.request().is_some_and(|(p, it)| interface.verbs().contains(&it.verb) && interface.refuses(p, it).is_none())
}

/// A proposal as a broadcast, or a broadcast as a proposal. What is queued has no counterpart in consensus.
pub(super) fn adopted(command: &Command, interface: &dyn Interface) -> Option<Command> {
    let Command::Act(Action::Request(p, request)) = command else { return None };
    let nearest = interface.adopt(*p, request)?;
    let verbs = [request.verb, nearest.verb];
    let nearest = Command::Act(Action::Request(*p, nearest));
    ((verbs == [PROPOSE, BROADCAST] || verbs == [BROADCAST, PROPOSE]) && is_own(&nearest, interface)).then_some(nearest)
}

pub(super) fn supplied(command: Command) -> Line {
    Line { text: format!("{command}{SUPPLIED}").into(), command: Some(command) }
}

pub(super) fn is_supplied(line: &Line) -> bool {
    line.text.ends_with(SUPPLIED)
}

/// The comment names the family, since `read p2` and `propose p1 abort` each mean two things.
pub(super) fn set_aside(line: &Line) -> Line {
    let family = line.command.as_ref().and_then(|command| interface::ALL.iter().find(|it| is_own(command, **it)));
    family.map_or_else(|| line.clone(), |family| Line::skipped(&line.text, &format!("{SET_ASIDE}{}", family.name())))
}

/// The request that a line has set aside, as it was written.
pub(super) fn taken_up(line: &Line) -> Option<Line> {
    let (text, family) = skipped_text(line)?.strip_suffix(')')?.rsplit_once(SET_ASIDE)?;
    read(text.strip_suffix(" (")?, *interface::ALL.iter().find(|it| it.name() == family)?)
}

/// The request of this family that a line has skipped for another reason.
pub(super) fn retried(line: &Line, interface: &'static dyn Interface) -> Option<Line> {
    let rest = skipped_text(line)?;
    rest.match_indices(" (").take(40).find_map(|(end, _)| read(&rest[..end], interface))
}

fn skipped_text(line: &Line) -> Option<&str> {
    line.text.split_once(": ").filter(|_| line.is_skipped()).map(|(_, rest)| rest)
}

fn read(text: &str, interface: &'static dyn Interface) -> Option<Line> {
    let context = Context { processes: MAX_PROCESSES, interface, name: "", stack: None };
    let command = parser::parse(text, Some(context)).ok()?.filter(|command| command.request().is_some())?;
    Some(Line { text: text.into(), command: Some(command) })
}
