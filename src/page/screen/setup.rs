//! "What if": other proposals, safeguards left out, and the order of delivery.

use std::rc::Rc;

use super::Page;
use super::part::{Part, Role, aside, block, group, heading, input, maybe, row, several, text, tick, words};
use crate::page::action::{Change, Field};
use crate::scenario::{Command, variation};
use crate::scene::titles::{Purpose, purpose};
use crate::sim::{Order, Setting};

pub fn tab(page: &Page) -> Part {
    let setup = page.frame.setup();
    let proposals = setup.everyone().iter().map(|p| {
        let value =
            variation::first_proposal(page.frame.run.scene(), p).map_or(String::new(), |value| value.to_string());
        let field = Field::Proposal(p.index());
        input(field, &p.to_string(), &page.state.shown_in(field, &value))
    });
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
        maybe((!page.has_logs()).then(|| several([heading("Proposals"), block("proposals", [row(proposals)])]))),
        heading("What is this safeguard for?"),
        block("safeguards", safeguards),
        aside(advice),
        heading("From this step on"),
        tick(None, text("Deliver in random order"), is_random, reorder.into()),
    ])
}
