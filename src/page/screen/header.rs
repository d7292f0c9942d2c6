//! The top bar: what is being run, the ways out of it, and any error.

use super::part::{Menu, Part, Role, alert, block, button, group, maybe, several, words};
use super::{Page, more};
use crate::model::{MAX_PROCESSES, MIN_PROCESSES};
use crate::page::action::{Action, Change, Look};
use crate::page::state::Tab;
use crate::scene::sentence;
use crate::scene::text::plain;
use crate::sim::{Algorithm, Setup};

pub fn bar(page: &Page) -> Part {
    let messages = &page.state.messages;
    let error = messages
        .alert()
        .map(|error| block("error", [alert("", error), button("dismiss", "Close", Action::Escape).part()]));
    let failure = sentence::failure(&page.frame).filter(|_| error.is_none() && !has_a_faulty_draft(page));
    let error = error.or(failure.map(|failure| block("error", [alert("", &plain(&failure))])));
    let toast = messages.toast.as_ref().map(|toast| words(Role::Paragraph, "toast", toast));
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
        algorithm_menu("algorithm", "Algorithm", setup, |algorithm| Change::Algorithm(algorithm).into()),
        Part::Menu(Menu { name: "processes", label: "Processes", options, chosen: chosen.into() }.into()),
        group(Role::Phrase, "gap", []),
        open("open-lessons", "Lessons", Tab::Lessons),
        open("open-search", "Break it for me", Tab::Search),
        button("present", "Present", Look::Present(true)).part(),
        more::opener(page),
    ])
}

/// The library's algorithms, after this set-up's if it is not one of them.
pub fn algorithm_menu(name: &'static str, label: &'static str, setup: &Setup, pick: fn(Algorithm) -> Action) -> Part {
    let (all, shelved) = (Algorithm::all(), setup.algorithm().filter(|_| !setup.stack.is_edited()));
    let chosen = all.iter().position(|&algorithm| Some(algorithm) == shelved);
    let own = chosen.is_none().then(|| ("own".into(), setup.title(), Look::Dialog(None).into()));
    let options = own.into_iter().chain(all.into_iter().map(|it| (it.key(), it.title(), pick(it)))).collect();
    Part::Menu(Menu { name, label, options, chosen: chosen.unwrap_or(0) }.into())
}
