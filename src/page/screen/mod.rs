//! The state as the user sees it: every word, control and picture of the page, as plain data.
//!
//! All wording, and all that decides what is on offer, is here or in `scene`. The Yew views only draw it.

mod actions;
mod author;
mod challenge;
mod coding;
mod compare;
mod dialogs;
mod editor;
mod footer;
mod header;
mod insides;
mod library;
mod panel;
pub mod part;
pub mod pictures;
mod search;
mod setup;
mod share;
mod verdicts;

pub use coding::style_class;
use part::{Part, Role, block, button, card, group, maybe, several};

use std::cell::OnceCell;

use super::State;
use super::action::Look;
use super::state::{Mode, Tab};
use crate::interface::View;
use crate::scenario::{Panel, Spot};
use crate::scene::Frame;
use crate::scene::drawing::Point;
use crate::scene::inspector::{self, Inspection};

/// The room that the two pictures have, once it has been measured.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sizes {
    pub stage: Option<Point>,
    pub diagram: Option<Point>,
}

/// What each piece of the screen is worked out from.
struct Page<'a> {
    state: &'a State,
    frame: Frame<'a>,
    sizes: Sizes,
    /// Only the run on show has buttons and handles. One beside it has none.
    is_ours: bool,
    inspection: OnceCell<Inspection>,
}

impl Page<'_> {
    /// A class, with `spot` added while the caption points at this part of the screen.
    fn class(&self, base: &str, spot: Spot) -> String {
        if self.state.spots().contains(&spot) { format!("{base} spot") } else { base.into() }
    }

    fn panel_class(&self, base: &str, panel: Panel) -> String {
        self.class(base, Spot::Panel(panel))
    }

    fn inspection(&self) -> &Inspection {
        let (state, frame) = (self.state, &self.frame);
        self.inspection.get_or_init(|| inspector::inspect(frame, state.inspected(frame), state.view.focus.instance))
    }

    /// Whether the outcome is a log at each process.
    fn has_logs(&self) -> bool {
        self.frame.setup().view() == View::Log
    }

    fn is_presenting(&self) -> bool {
        self.state.view.is_presenting
    }
}

pub fn of(state: &State, sizes: Sizes) -> Part {
    let page = &Page { state, frame: state.frame(), sizes, is_ours: true, inspection: OnceCell::new() };
    let (setup, view) = (page.frame.setup(), &state.view);
    let is_reading = match view.tab {
        _ if view.is_presenting => view.shows_listing || state.spots().contains(&Spot::Panel(Panel::Rules)),
        Tab::Process => view.shows_listing,
        tab => tab == Tab::Listing,
    };
    let looks = [
        ("app", true),
        (" presenting", view.is_presenting),
        (" comparing", state.mode.compared().is_some()),
        (" swapped", view.is_swapped && !view.is_presenting),
        (" ordering", page.has_logs()),
        (" browsing", view.tab == Tab::Lessons && !view.is_presenting),
        (" reading", is_reading && state.mode.compared().is_none()),
        (" crowded", setup.processes > 6),
    ];
    let class: String = looks.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| *name).collect();
    let main = match &state.mode {
        Mode::Comparing(beside) => compare::both(page, &beside.0, &beside.1),
        _ => several([
            card("theatre", "Stage", [pictures::stage(page), actions::bar(page)]),
            if view.is_presenting { panel::for_presenting(page) } else { panel::tabbed(page) },
            verdicts::panel(page),
            pictures::timeline(page),
        ]),
    };
    let blank =
        view.is_blank.then(|| button("unblank", "", Look::Blank(false)).called("Show the screen").class("blank"));
    let parts = [
        header::bar(page),
        group(Role::Main, "", [main]).mark_if(state.busy().is_some(), "aria-busy", "true"),
        footer::bar(page),
        maybe(dialogs::over_the_page(page)),
        maybe(view.is_printing.then(|| insides::printout(page))),
        maybe(blank.map(part::Button::part)),
    ];
    block(&class, parts).mark("style", &format!("--processes:{}", setup.processes))
}
