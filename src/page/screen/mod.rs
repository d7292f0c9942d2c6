//! The state as the user sees it: every word, control and picture of the page, as plain data.
//!
//! All wording, and all that decides what is on offer, is here or in `scene`. The Yew views only draw it.

mod actions;
mod author;
mod challenge;
mod coding;
mod compare;
mod costs;
mod dialogs;
mod editor;
mod exercise;
mod footer;
mod header;
mod insides;
mod layers;
mod lecture;
mod legend;
mod library;
mod loading;
mod marking;
mod more;
mod panel;
pub mod part;
pub mod pictures;
mod search;
mod setup;
mod share;
mod sheets;
mod stacks;
pub mod stage;
pub mod timeline;
mod verdicts;
mod verify;

pub use coding::style_class;
use part::{Part, Role, block, button, card, classes, group, maybe, several};

use std::cell::OnceCell;
use std::rc::Rc;

use super::State;
use super::action::Look;
use super::state::{Mode, Tab};
use crate::interface::{PROPOSE, View};
use crate::scenario::{Panel, Spot, Standing};
use crate::scene::Frame;
use crate::scene::drawing::Point;
use crate::scene::inspector::{self, Inspection};
use crate::sim::Step;

/// The room that the pictures have, once it has been measured.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sizes {
    pub stage: Option<Point>,
    pub diagram: Option<Point>,
    pub layers: Option<Point>,
    pub instances: Option<Point>,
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

    /// After a move forward, the step that was on show before this one. What has changed since is news.
    fn since(&self) -> Option<usize> {
        self.state.player.passage.filter(|_| self.is_ours).map(|passage| passage.since)
    }

    /// The steps whose messages are on their way.
    fn travelling(&self) -> &[Rc<Step>] {
        let wave = self.state.player.passage.filter(|_| self.is_ours).and_then(|it| Some(it.shown..it.arrival?));
        &self.frame.run.steps()[wave.unwrap_or(0..0)]
    }

    /// The step of the last caption that lies before this step, or else 0.
    fn caption_before(&self, step: usize) -> usize {
        let captions = self.frame.run.captions();
        captions[..captions.partition_point(|caption| caption.step < step)].last().map_or(0, |caption| caption.step)
    }

    fn is_presenting(&self) -> bool {
        self.state.view.is_presenting
    }
}

pub fn of(state: &State, sizes: Sizes) -> Part {
    screen(state, sizes, true)
}

/// Leaves all but the stage as it was last drawn.
pub fn stage_of(state: &State, sizes: Sizes) -> Part {
    screen(state, sizes, false)
}

fn screen(state: &State, sizes: Sizes, is_whole: bool) -> Part {
    if state.loading.holds_the_page() {
        return loading::waiting_room(state);
    }
    let page = &Page { state, frame: state.frame(), sizes, is_ours: true, inspection: OnceCell::new() };
    let (setup, view) = (page.frame.setup(), &state.view);
    let lasting = |part: fn(&Page) -> Part| Part::Lasting(is_whole.then(|| part(page).into()));
    let is_plain = !view.is_presenting && state.mode.compared().is_none();
    let is_reading = match view.tab {
        Tab::Rules | Tab::Process => view.shows_listing,
        tab => tab == Tab::Listing,
    };
    let looks = [
        ("app", true),
        (" presenting", view.is_presenting),
        (" comparing", state.mode.compared().is_some()),
        (" swapped", is_plain && view.is_swapped),
        (" charting", is_plain && view.tab.has_the_diagram()),
        (" judging", is_plain && view.shows_all_verdicts),
        (" browsing", is_plain && matches!(view.tab, Tab::Lessons | Tab::Marking)),
        (" reading", is_plain && is_reading),
        (" layered", is_plain && view.tab == Tab::Layers),
        (" ordering", page.has_logs()),
        (" asking", setup.interface().verbs().iter().any(|&verb| verb != PROPOSE)),
        (" crowded", setup.processes > 6),
    ];
    let class = classes(&looks);
    let main = match &state.mode {
        Mode::Comparing(beside) => compare::both(page, &beside.0, &beside.1),
        _ if view.is_presenting => lecture::panels(page),
        _ => several([
            card("theatre", "Stage", [stage::stage(page), lasting(actions::bar)]),
            lasting(|page| {
                block("aside-column", [verdicts::panel(page), panel::tabbed(page), timeline::timeline(page)])
            }),
        ]),
    };
    let is_busy = state.busy().is_some() || state.loading.fetch == super::state::Fetch::UnderWay;
    let main = group(Role::Main, "", [main]).mark_if(is_busy, "aria-busy", "true");
    let blank =
        view.is_blank.then(|| button("unblank", "", Look::Blank(false)).called("Show the screen").class("blank"));
    let parts = [
        lasting(header::bar),
        if let Some(sight) = sight(page) { main.mark("data-sight", &sight) } else { main },
        lasting(footer::bar),
        maybe(dialogs::over_the_page(page)),
        maybe(view.is_printing.then(|| insides::printout(page))),
        maybe(blank.map(part::Button::part)),
    ];
    block(&class, parts).mark("style", &format!("--processes:{};--beat:{}ms", setup.processes, state.player.beat()))
}

/// What must be in view on a page that scrolls: a word for the occasion, and then selectors, of which the first that
/// finds something counts.
fn sight(page: &Page) -> Option<String> {
    let (state, cursor) = (page.state, page.state.history.cursor());
    if let Some(challenge) = state.mode.challenge() {
        let is_over = challenge.standing(page.frame.run, &page.frame.now) != Standing::Open;
        return is_over.then(|| "over .challenge".into());
    }
    // In a lesson that chooses its panels, the first that the caption names counts for more than a verdict.
    let first = match state.named_panels().next().filter(|_| state.view.staging.panels.is_some()) {
        Some(Panel::Layers) => "#layers,",
        Some(Panel::Instances) => "#instances,",
        Some(Panel::Diagram) => "#diagram,",
        Some(Panel::Disk) => ".disk,",
        Some(Panel::Logs) => ".logs,",
        Some(Panel::Rules) => ".listing,",
        Some(Panel::Variables) => ".memory,",
        Some(Panel::Stage | Panel::Verdicts | Panel::Costs) | None => "",
    };
    let wanted = match state.passage_under_way() {
        Some(_) if first == "#layers," => "#layers,#stage".into(),
        Some(_) => "#stage".into(),
        None => format!("{first}.timeline:has(.spot),.panel .spot,.verdicts.spot,.verdicts:has(.spot),#stage"),
    };
    cursor.caption.map(|caption| format!("{}-{caption} {wanted}", cursor.scene))
}
