//! The Verify button, and the tab with its tables.

use super::part::{Part, aside, block, button, maybe, row};
use super::{Page, sheets};
use crate::page::action::Work;
use crate::page::state::{Desk, Phase};

/// It waits while the editor holds a text that does not read, since the answer would be about an earlier one.
pub fn start(page: &Page) -> Part {
    let is_faulty = page.state.listing_draft().is_some_and(|draft| draft.error.is_some());
    button("verify", "Verify", Work::Verify).disabled(is_faulty).part()
}

pub fn tab(page: &Page) -> Part {
    let is_due = page.state.task(Desk::Verify).is_none_or(|it| matches!(it.phase, Phase::Stopped | Phase::Failed(_)));
    let offer = is_due.then(|| row([start(page), aside("Tries every promise, within the assumptions.")]));
    block("verify", [maybe(offer), sheets::task(page, Desk::Verify)])
}
