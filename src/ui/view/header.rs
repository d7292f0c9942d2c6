//! The top bar: what is being run, the ways out of it, and any error.

use std::rc::Rc;

use yew::{Html, html};

use super::Page;
use super::widgets::{element, list, maybe, words};
use crate::protocol::{Algorithm, MAX_PROCESSES, MIN_PROCESSES, Setup};
use crate::scene::algorithms::title;
use crate::ui::action::{Action, Change, Look};
use crate::ui::state::{Popover, Tab, algorithm_key, algorithms};

pub fn bar(page: &Page) -> Html {
    let (state, setup) = (page.state, page.frame.setup());
    let resize = |name, sign, called, processes: u8| {
        let is_possible = (MIN_PROCESSES..=MAX_PROCESSES).contains(&processes);
        page.button(name, sign, Change::Setup(Setup { processes, ..setup }))
            .called(called)
            .disabled(!is_possible)
            .draw()
    };
    let open = |name, label, tab| {
        page.button(name, label, Look::Tab(tab)).pressed(state.tab == tab && state.comparison.is_none()).draw()
    };
    let change = move |algorithm| {
        Change::Setup(Setup {
            algorithm,
            without: setup.without.iter().filter(|safeguard| safeguard.is_part_of(algorithm)).collect(),
            ..setup
        })
        .into()
    };
    let controls = (!state.presenting).then(|| {
        list([
            algorithm_menu(page, "algorithm", "Algorithm", setup.algorithm, Rc::new(change)),
            element(
                "span",
                "stepper",
                list([
                    resize("fewer", "−", "One process fewer", setup.processes - 1),
                    words("span", "", &format!("{} processes", setup.processes)),
                    resize("more", "+", "One process more", setup.processes + 1),
                ]),
            ),
            element("span", "gap", Html::default()),
            open("open-lessons", "Lessons", Tab::Lessons),
            open("open-search", "Break it for me", Tab::Search),
            open("open-compare", "Compare", Tab::Compare),
            open("open-share", "Share", Tab::Share),
            page.button("present", "Present", Look::Present(true)).draw(),
            page.button("theme", "◐", Look::ToggleTheme).called("Dark theme").pressed(state.dark).draw(),
            page.button("keys", "?", Look::Popover(Some(Popover::Keys))).called("Keys").draw(),
        ])
    });
    let error = state.error.as_ref().map(|error| html! { <div class="error"><p role="alert">{ error }</p>{ page.button("dismiss", "Close", Action::Escape).draw() }</div> });
    element(
        "header",
        "",
        list([element("div", "bar", list([words("h1", "", "Roundtable"), maybe(controls)])), maybe(error)]),
    )
}

pub fn algorithm_menu(
    page: &Page,
    name: &'static str,
    label: &'static str,
    chosen: Algorithm,
    pick: Rc<dyn Fn(Algorithm) -> Action>,
) -> Html {
    let options = algorithms().map(|algorithm| (algorithm_key(algorithm), title(algorithm))).collect();
    let index = algorithms().position(|algorithm| algorithm == chosen).unwrap_or(0);
    page.menu(name, label, options, index, Rc::new(move |index| pick(algorithms().nth(index).unwrap_or(chosen))))
}
