//! The top bar: what is being run, the ways out of it, and any error.

use super::Page;
use super::part::{Menu, Part, Role, alert, block, button, group, maybe, several, words};
use crate::model::{MAX_PROCESSES, MIN_PROCESSES};
use crate::page::action::{Action, Change, Code, Look};
use crate::page::state::{Dialog, Tab};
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
    group(Role::Header, "", [bar, maybe(error), super::part::live(maybe(toast))])
}

/// The editor then has an alert of its own, about a later text.
fn has_a_faulty_draft(page: &Page) -> bool {
    page.state.view.tab == Tab::Listing && page.state.listing_draft().is_some_and(|draft| draft.error.is_some())
}

fn controls(page: &Page) -> Part {
    let (state, setup) = (page.state, page.frame.setup());
    let resize = |name, sign, called, processes: u8| {
        let is_possible = (MIN_PROCESSES..=MAX_PROCESSES).contains(&processes);
        button(name, sign, Change::Setup(setup.with_processes(processes))).called(called).disabled(!is_possible).part()
    };
    let stepper = [
        resize("fewer", "−", "One process fewer", setup.processes - 1),
        words(Role::Phrase, "", &format!("{} processes", setup.processes)),
        resize("more", "+", "One process more", setup.processes + 1),
    ];
    let is_coding = state.view.tab == Tab::Listing && state.mode.compared().is_none();
    let open = |name, label, tab| {
        button(name, label, Look::Tab(tab)).pressed(state.view.tab == tab && state.mode.compared().is_none()).part()
    };
    several([
        algorithm_menu("algorithm", "Algorithm", setup, |algorithm| Change::Algorithm(algorithm).into()),
        button("edit", "Edit", Code::Open(if is_coding { state.coded_layer().0 } else { page.section().layer }))
            .pressed(is_coding)
            .part(),
        group(Role::Phrase, "stepper", stepper),
        group(Role::Phrase, "gap", []),
        open("open-lessons", "Lessons", Tab::Lessons),
        open("open-search", "Break it for me", Tab::Search),
        open("open-compare", "Compare", Tab::Compare),
        open("open-share", "Share", Tab::Share),
        button("present", "Present", Look::Present(true)).part(),
        button("theme", "◐", Look::ToggleTheme).called("Dark theme").pressed(state.view.is_dark).part(),
        button("keys", "?", Look::Dialog(Some(Dialog::Keys))).called("Keys").part(),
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
