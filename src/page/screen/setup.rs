//! "What if": other layers, other proposals or votes, safeguards left out, and the order of delivery.

use std::rc::Rc;

use super::part::{Part, Role, aside, block, group, heading, input, menu, row, several, text, tick, words};
use super::{Page, stacks};
use crate::interface::{ABORT, COMMIT, PROPOSE, VOTE};
use crate::model::{ProcessId, Value};
use crate::page::action::{Change, Field};
use crate::scenario::{Command, variation};
use crate::scene::titles::{Purpose, purpose};
use crate::sim::{Order, Setting};

pub fn tab(page: &Page) -> Part {
    let setup = page.frame.setup();
    let safeguard = |name: Rc<str>| {
        let Purpose { title, instead } = purpose(&setup.stack, &name);
        let label =
            group(Role::Phrase, "", [words(Role::Strong, "", &title), text(&format!(". Without it, {instead}."))]);
        tick(None, label, setup.stack.keeps(&name), Change::ToggleSafeguard(name).into())
    };
    let safeguards: Vec<Part> = setup.stack.safeguards().into_iter().map(safeguard).collect();
    let advice = if safeguards.is_empty() {
        "This algorithm marks none to leave out. Under Edit, you can take out any line."
    } else {
        "Untick one, then ask “Break it for me” what goes wrong."
    };
    let is_random = page.frame.world().settings().order != Order::Oldest;
    let other = if is_random { Order::Oldest } else { Order::Random(page.state.history.revision().into()) };
    let reorder = Change::Act(vec![Command::Set(Setting::Order(other))]);
    several([
        aside(
            "A change here, or to the algorithm or the processes, replays this run with that change, as a new branch.",
        ),
        stacks::layers(page),
        proposals(page),
        heading("What is this safeguard for?"),
        block("safeguards", safeguards),
        aside(advice),
        heading("From this step on"),
        tick(None, text("Deliver in random order"), is_random, reorder.into()),
    ])
}

/// What each process first asks for, where each must ask.
fn proposals(page: &Page) -> Part {
    let (setup, first) = (page.frame.setup(), |p| variation::first_proposal(page.frame.run.scene(), p));
    let proposal = |p: ProcessId| {
        let (field, value) = (Field::Proposal(p.index()), first(p).map_or(String::new(), |value| value.to_string()));
        input(field, &p.to_string(), &page.state.shown_in(field, &value))
    };
    let vote = |p: ProcessId| {
        let votes = [("commit", Some(Value::word(COMMIT))), ("abort", Some(Value::word(ABORT))), ("nothing", None)];
        let chosen = votes.iter().position(|(_, vote)| *vote == first(p)).unwrap_or(0);
        let option = |(name, vote): (&str, _)| (name.into(), format!("{p} votes {name}"), Change::Vote(p, vote).into());
        block("", [menu("vote", "Vote", votes.map(option).into(), chosen)]).mark("data-voter", &p.to_string())
    };
    let (title, each): (_, &dyn Fn(ProcessId) -> Part) = match setup.interface().verbs() {
        [PROPOSE] => ("Proposals", &proposal),
        [VOTE] => ("Votes", &vote),
        _ => return Part::Nothing,
    };
    several([heading(title), block("proposals", [row(setup.everyone().iter().map(each))])])
}
