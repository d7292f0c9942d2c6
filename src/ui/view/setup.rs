//! "What if": other proposals, safeguards left out, and the order of delivery.

use std::rc::Rc;

use strum::VariantArray;
use yew::Html;

use super::Page;
use super::widgets::{Field, element, list, maybe, plain, row, words};
use crate::protocol::{Safeguard, Setup};
use crate::scenario::{Command, variation};
use crate::scene::algorithms::purpose;
use crate::sim::{Order, Setting};
use crate::ui::action::Change;

pub fn tab(page: &Page) -> Html {
    let setup = page.frame.setup();
    let proposals = setup.everyone().iter().map(|p| {
        let value =
            variation::first_proposal(page.frame.run.scene(), p).map_or(String::new(), |value| value.to_string());
        page.field(
            Field::Committed,
            &format!("proposal-{p}"),
            &p.to_string(),
            &value,
            Rc::new(move |typed| Change::Proposal(p, typed).into()),
        )
    });
    let safeguard = |&safeguard: &Safeguard| {
        let label = element(
            "span",
            "",
            list([
                words("strong", "", purpose(safeguard).title),
                plain(&format!(". Without it, {}.", purpose(safeguard).instead)),
            ]),
        );
        page.tick(
            None,
            label,
            !setup.without.contains(safeguard),
            Change::Setup(Setup { without: setup.without.toggled(safeguard), ..setup }).into(),
        )
    };
    let safeguards: Vec<Html> =
        Safeguard::VARIANTS.iter().filter(|safeguard| safeguard.is_part_of(setup.algorithm)).map(safeguard).collect();
    let advice = if safeguards.is_empty() {
        "This algorithm has none to leave out. Try hierarchical or leader-driven consensus, or total order."
    } else {
        "Untick one, then ask “Break it for me” what goes wrong."
    };
    let is_random = page.frame.world().settings().order != Order::Oldest;
    let other = if is_random { Order::Oldest } else { Order::Random(page.state.history.revision().into()) };
    list([
        words(
            "p",
            "aside",
            "A change here, or to the algorithm or the processes, replays this run with that change, as a new branch.",
        ),
        maybe(
            (!setup.algorithm.is_total_order())
                .then(|| list([words("h2", "", "Proposals"), element("div", "proposals", row(proposals))])),
        ),
        words("h2", "", "What is this safeguard for?"),
        element("div", "safeguards", list(safeguards)),
        words("p", "aside", advice),
        words("h2", "", "From this step on"),
        page.tick(
            None,
            plain("Deliver in random order"),
            is_random,
            Change::Act(vec![Command::Set(Setting::Order(other))]).into(),
        ),
    ])
}
