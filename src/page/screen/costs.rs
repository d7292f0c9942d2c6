//! The tab with the worst case of the algorithm on show.

use super::part::{Part, aside, block, button, maybe, row};
use super::{Page, sheets};
use crate::page::action::Work;
use crate::page::state::{Desk, Phase};

pub fn start(label: &str) -> Part {
    button("costs", label, Work::Costs).part()
}

pub fn tab(page: &Page) -> Part {
    let is_idle = page.state.task(Desk::Costs).is_none_or(|it| !matches!(it.phase, Phase::Running(_)));
    let offer = is_idle.then(|| row([start("Work out the worst case"), aside("For this run's first requests.")]));
    block("worst", [sheets::task(page, Desk::Costs), maybe(offer)])
}
