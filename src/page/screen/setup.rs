//! "What if": other proposals, safeguards left out, and the order of delivery.

use strum::VariantArray;

use super::Page;
use super::part::{Part, Role, aside, block, group, heading, input, maybe, row, several, text, tick, words};
use crate::page::action::{Change, Field};
use crate::protocol::{Safeguard, Setup};
use crate::scenario::{Command, variation};
use crate::scene::algorithms::purpose;
use crate::sim::{Order, Setting};

pub fn tab(page: &Page) -> Part {
    let setup = page.frame.setup();
    let proposals = setup.everyone().iter().map(|p| {
        let value =
            variation::first_proposal(page.frame.run.scene(), p).map_or(String::new(), |value| value.to_string());
        let field = Field::Proposal(p.index());
        input(field, &p.to_string(), &page.state.shown_in(field, &value))
    });
    let safeguard = |&safeguard: &Safeguard| {
        let (title, instead) = (purpose(safeguard).title, purpose(safeguard).instead);
        let label =
            group(Role::Phrase, "", [words(Role::Strong, "", title), text(&format!(". Without it, {instead}."))]);
        let change = Change::Setup(Setup { without: setup.without.toggled(safeguard), ..setup });
        tick(None, label, !setup.without.contains(safeguard), change.into())
    };
    let safeguards: Vec<Part> =
        Safeguard::VARIANTS.iter().filter(|it| it.is_part_of(setup.algorithm)).map(safeguard).collect();
    let advice = if safeguards.is_empty() {
        "This algorithm has none to leave out. Try hierarchical or leader-driven consensus, or total order."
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
        maybe(
            (!setup.algorithm.is_total_order())
                .then(|| several([heading("Proposals"), block("proposals", [row(proposals)])])),
        ),
        heading("What is this safeguard for?"),
        block("safeguards", safeguards),
        aside(advice),
        heading("From this step on"),
        tick(None, text("Deliver in random order"), is_random, reorder.into()),
    ])
}
