//! The top bar: what is being run, the ways out of it, and any error.

use super::part::{Part, Role, alert, block, button, group, maybe, menu, several, words};
use super::{Page, loading, more, stacks};
use crate::model::{MAX_PROCESSES, MIN_PROCESSES};
use crate::page::action::{Action, Change, Look};
use crate::page::state::Tab;
use crate::scene::sentence;
use crate::scene::text::plain;

pub fn bar(page: &Page) -> Part {
    let messages = &page.state.messages;
    let error = messages
        .alert()
        .map(|error| block("error", [alert("", error), button("dismiss", "Close", Action::Escape).part()]))
        .or_else(|| loading::failure(page.state));
    let failure = sentence::failure(&page.frame).filter(|_| error.is_none() && !has_a_faulty_draft(page));
    let error = error.or(failure.map(|failure| block("error", [alert("", &plain(&failure))])));
    let toast = messages.toast.as_ref().map(|toast| words(Role::Paragraph, "toast", toast));
    let toast = loading::toast(page.state).or(toast);
    let bar =
        block("bar", [words(Role::Title, "", "Roundtable"), maybe((!page.is_presenting()).then(|| controls(page)))]);
    group(Role::Header, "", [bar, more::menu(page), maybe(error), super::part::live(maybe(toast))])
}

/// The editor then has an alert of its own, about a later text.
fn has_a_faulty_draft(page: &Page) -> bool {
    page.state.view.tab == Tab::Listing && page.state.listing_draft().is_some_and(|draft| draft.error.is_some())
}

fn controls(page: &Page) -> Part {
    let (state, setup) = (page.state, page.frame.setup());
    let size = |processes: u8| {
        (processes.to_string(), format!("{processes} processes"), Change::Setup(setup.with_processes(processes)).into())
    };
    let (options, chosen) = ((MIN_PROCESSES..=MAX_PROCESSES).map(size).collect(), setup.processes - MIN_PROCESSES);
    let open = |name, label, tab| {
        button(name, label, Look::Tab(tab)).pressed(state.view.tab == tab && state.mode.compared().is_none()).part()
    };
    several([
        stacks::menus(page, None),
        menu("processes", "Processes", options, chosen.into()),
        group(Role::Phrase, "gap", []),
        open("open-lessons", "Lessons", Tab::Lessons),
        open("open-search", "Break it for me", Tab::Search),
        button("present", "Present", Look::Present(true)).part(),
        more::opener(page),
    ])
}
