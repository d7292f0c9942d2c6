//! Draws the state. A view works nothing out for itself: it lays out what `scene` gives it, and emits actions.

mod actions;
mod author;
mod challenge;
mod compare;
mod crash;
mod diagram;
mod disk;
mod editor;
mod footer;
mod header;
mod help;
mod inspector;
mod library;
mod logs;
mod messages;
mod panel;
mod search;
mod setup;
mod share;
mod stage;
mod verdicts;
mod widgets;

use std::cell::RefCell;

pub use stage::Trail;
use yew::{Callback, Html, html};

use super::action::Action;
use super::state::{Popover, State, Tab};
use crate::scenario::{Challenge, Panel, Spot};
use crate::scene::Frame;
use crate::scene::drawing::Point;

/// The room that the two pictures have, once it has been measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, yew::Properties)]
pub struct Sizes {
    pub stage: Option<Point>,
    pub diagram: Option<Point>,
}

/// What every view is given.
struct Page<'a> {
    state: &'a State,
    frame: Frame<'a>,
    /// The one that the run on show sets. Finding it reads every line.
    challenge: Option<&'a Challenge>,
    sizes: Sizes,
    trail: &'a RefCell<Trail>,
    emit: &'a Callback<Action>,
}

impl Page<'_> {
    /// A class, with `spot` added while the caption points at this part of the screen.
    fn class(&self, base: &str, spot: Spot) -> String {
        if self.state.spots().contains(&spot) { format!("{base} spot") } else { base.into() }
    }

    fn panel_class(&self, base: &str, panel: Panel) -> String {
        self.class(base, Spot::Panel(panel))
    }
}

pub fn page(state: &State, sizes: Sizes, trail: &RefCell<Trail>, emit: &Callback<Action>) -> Html {
    let challenge = Challenge::of(state.history.run());
    let page = &Page { state, frame: state.frame(), challenge: challenge.as_ref(), sizes, trail, emit };
    let setup = page.frame.setup();
    let modes = [
        ("presenting", state.presenting),
        ("comparing", state.comparison.is_some()),
        ("swapped", state.swapped && !state.presenting),
        ("ordering", setup.algorithm.is_total_order()),
        ("browsing", state.tab == Tab::Lessons && !state.presenting),
        ("crowded", setup.processes > 6),
    ];
    let class: String = modes.iter().filter(|(_, is_on)| *is_on).flat_map(|(name, _)| [" ", name]).collect();
    let main = match &state.comparison {
        Some((comparison, chart)) => compare::both(page, comparison, chart),
        None => html! { <>
            <section class="card theatre" aria-label="Stage">{ stage::stage(page) }{ actions::bar(page) }</section>
            { if state.presenting { panel::for_presenting(page) } else { panel::tabbed(page) } }
            { verdicts::panel(page) }
            { diagram::panel(page) }
        </> },
    };
    html! {
        <div class={format!("app{class}")} style={format!("--processes:{}", setup.processes)}>
            { header::bar(page) }
            <main aria-busy={state.busy().map(|_| "true")}>{ main }</main>
            { footer::bar(page) }
            if state.popover == Some(Popover::Keys) { { help::dialog(page) } }
        </div>
    }
}
