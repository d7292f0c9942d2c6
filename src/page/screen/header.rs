//! The top bar: what is being run, the ways out of it, and any error.

use super::Page;
use super::part::{Menu, Part, Role, alert, block, button, group, maybe, several, words};
use crate::page::action::{Action, Change, Look};
use crate::page::state::{Dialog, Tab, algorithm_key, algorithms};
use crate::protocol::{Algorithm, MAX_PROCESSES, MIN_PROCESSES, Setup};
use crate::scene::algorithms::title;

pub fn bar(page: &Page) -> Part {
    let messages = &page.state.messages;
    let error = messages
        .error
        .as_ref()
        .map(|error| block("error", [alert("", error), button("dismiss", "Close", Action::Escape).part()]));
    let toast = messages.toast.as_ref().map(|toast| words(Role::Paragraph, "toast", toast));
    let bar =
        block("bar", [words(Role::Title, "", "Roundtable"), maybe((!page.is_presenting()).then(|| controls(page)))]);
    group(Role::Header, "", [bar, maybe(error), super::part::live(maybe(toast))])
}

fn controls(page: &Page) -> Part {
    let (state, setup) = (page.state, page.frame.setup());
    let resize = |name, sign, called, processes: u8| {
        let is_possible = (MIN_PROCESSES..=MAX_PROCESSES).contains(&processes);
        button(name, sign, Change::Setup(Setup { processes, ..setup })).called(called).disabled(!is_possible).part()
    };
    let stepper = [
        resize("fewer", "−", "One process fewer", setup.processes - 1),
        words(Role::Phrase, "", &format!("{} processes", setup.processes)),
        resize("more", "+", "One process more", setup.processes + 1),
    ];
    let open = |name, label, tab| {
        button(name, label, Look::Tab(tab)).pressed(state.view.tab == tab && state.mode.compared().is_none()).part()
    };
    several([
        algorithm_menu("algorithm", "Algorithm", setup.algorithm, |algorithm| Change::Algorithm(algorithm).into()),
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

pub fn algorithm_menu(
    name: &'static str,
    label: &'static str,
    chosen: Algorithm,
    pick: fn(Algorithm) -> Action,
) -> Part {
    let options = algorithms().map(|algorithm| (algorithm_key(algorithm), title(algorithm), pick(algorithm))).collect();
    Part::Menu(Menu {
        name,
        label,
        options,
        chosen: algorithms().position(|algorithm| algorithm == chosen).unwrap_or(0),
    })
}
