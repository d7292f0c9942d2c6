//! The panel beside the stage: a tab for each thing that does not fit on the screen all the time.

use super::part::{
    Part, Role, aside, block, button, card, group, heading, item, maybe, offer, rich, row, several, words,
};
use super::{Page, author, coding, editor, insides, layers, library, pictures, search, setup, share};
use crate::page::action::{Code, Look};
use crate::page::state::{Desk, Mode, Tab};
use crate::scenario::Panel;
use crate::scene::in_flight::{self, InFlight, Row};

/// The tabs that are out. The others are under More.
pub fn in_the_strip(page: &Page) -> Vec<Tab> {
    let (state, shown, setup) = (page.state, page.state.view.tab, page.frame.setup());
    let is_a_detour = state.history.origin_of(state.history.current()).is_some();
    let has_a_faulty_text = state.editor.draft.as_ref().is_some_and(|draft| draft.error.is_some());
    let usual = [
        (Tab::Logs, page.has_logs()),
        (Tab::Rules, true),
        (Tab::Process, true),
        (Tab::Layers, state.has_panel(Panel::Layers)),
        (Tab::Diagram, !page.has_logs()),
        (Tab::Disk, setup.is_logged()),
        (Tab::Author, matches!(state.mode, Mode::Writing)),
        (Tab::Text, is_a_detour || has_a_faulty_text || !state.editor.aside.is_empty()),
        (Tab::Verify, state.task(Desk::Verify).is_some()),
        (Tab::Costs, state.task(Desk::Costs).is_some()),
        (Tab::Branches, is_a_detour),
        (Tab::Marking, state.task(Desk::Marking).is_some()),
    ];
    let mut tabs: Vec<Tab> = usual.into_iter().filter(|(_, is_there)| *is_there).map(|(tab, _)| tab).collect();
    tabs.extend(Some(shown).filter(|shown| !tabs.contains(shown)));
    tabs
}

pub fn tabbed(page: &Page) -> Part {
    let (state, shown, tabs) = (page.state, page.state.view.tab, in_the_strip(page));
    let is_coding = shown == Tab::Listing;
    let edit = button("edit", "Edit", Code::Open(if is_coding { state.coded_layer().0 } else { page.section().layer }));
    let strip = [several(tabs.into_iter().map(|it| tab(page, it))), edit.pressed(is_coding).part()];
    let content = match shown {
        Tab::Logs if page.has_logs() => logs(page),
        Tab::Logs | Tab::Rules => insides::tab(page, false),
        Tab::Process => insides::tab(page, true),
        Tab::Layers => layers::inside(page),
        Tab::Diagram => Part::Nothing,
        Tab::Disk => block("shelved", [maybe(page.has_logs().then(|| pictures::logs(page))), pictures::disk(page, 80)]),
        Tab::Messages => messages(page),
        Tab::Text => editor::tab(page),
        Tab::Listing => coding::tab(page),
        Tab::Branches => library::branches(page),
        Tab::Setup => setup::tab(page),
        Tab::Lessons => library::lessons(page),
        Tab::Author => author::tab(page),
        Tab::Search => search::tab(page),
        Tab::Verify => super::verify::tab(page),
        Tab::Costs => super::costs::tab(page),
        Tab::Compare => super::stacks::to_compare_with(page),
        Tab::Share => share::tab(page),
        Tab::Marking => super::marking::tab(page),
    };
    // Scripts find the logs and the listing whichever tab is up.
    let logs = (page.has_logs() && !matches!(shown, Tab::Logs | Tab::Disk))
        .then(|| block("", [pictures::logs(page)]).hidden_if(true));
    let is_listed = matches!(shown, Tab::Rules | Tab::Process) || shown == Tab::Logs && !page.has_logs();
    let listing = (!is_listed).then(|| block("", [insides::listing(page, false)]).hidden_if(true));
    let content = block("content", [content]).mark("tabindex", "0").hidden_if(shown == Tab::Diagram);
    let parts = [block("tabs", strip), several([content.keyed(shown as usize)]), maybe(logs), maybe(listing)];
    card("panel", "Details", parts).mark("id", "panel")
}

/// The button for a tab, unless that has one elsewhere.
pub fn tab(page: &Page, tab: Tab) -> Part {
    let name = match tab {
        Tab::Logs => "Logs",
        Tab::Rules => "Rules",
        Tab::Process => "Variables",
        Tab::Layers => "Layers",
        Tab::Diagram => "Diagram",
        Tab::Disk => "Disk",
        Tab::Messages => "In flight",
        Tab::Text => "Text",
        Tab::Branches => "Branches",
        Tab::Setup => "What if",
        Tab::Author => "Captions",
        Tab::Marking => "Marks",
        Tab::Costs => "Worst case",
        Tab::Verify => "Promises",
        Tab::Listing | Tab::Lessons | Tab::Search | Tab::Compare | Tab::Share => return Part::Nothing,
    };
    let is_faulty = tab == Tab::Text && page.state.editor.draft.as_ref().is_some_and(|draft| draft.error.is_some());
    let button = button("tab", if is_faulty { "Text ✗" } else { name }, Look::Tab(tab));
    button.target(&name).pressed(page.state.view.tab == tab).part()
}

fn logs(page: &Page) -> Part {
    let waits = |p| Some(item([rich(&format!("{p} waits for {}.", page.frame.waiting(p)?))]));
    let sample = |(class, label)| {
        several([group(Role::Phrase, class, [words(Role::Phrase, "tile", "a")]), words(Role::Phrase, "", label)])
    };
    let legend =
        [("unordered", "unordered"), ("proposed", "proposed"), ("held", "decided, held"), ("logged", "in the log")];
    several([
        pictures::logs(page),
        maybe(page.state.has_panel(Panel::Instances).then(|| block("legend", [row(legend.map(sample))]))),
        group(Role::List, "waiting", page.frame.world().up().iter().filter_map(waits)),
    ])
}

/// Every message in flight as a list, for when the stage is too small, too full or out of a finger's reach.
fn messages(page: &Page) -> Part {
    let InFlight { title, rows, aside: remark } = in_flight::list(&page.frame, page.state.view.focus);
    let message = |Row { words, offers, .. }| {
        item([several(offers.into_iter().map(offer)), group(Role::Phrase, "", [rich(&words)])])
    };
    several([
        layers::chooser(page),
        heading(&title),
        group(Role::List, "items", rows.into_iter().map(message)),
        maybe(remark.as_deref().map(aside)),
    ])
}
