//! The middle panel: a tab for each thing that does not fit on the screen all the time.

use super::part::{
    Part, Role, aside, block, button, card, group, heading, item, maybe, offer, rich, row, several, words,
};
use super::{Page, author, coding, compare, editor, insides, library, pictures, search, setup, share};
use crate::page::action::Look;
use crate::page::state::{Mode, Tab};
use crate::scene::disk;
use crate::scene::in_flight::{self, InFlight, Row};

pub fn tabbed(page: &Page) -> Part {
    let (state, shown, setup) = (page.state, page.state.view.tab, page.frame.setup());
    let has_an_error = state.editor.draft.as_ref().is_some_and(|draft| draft.error.is_some());
    let tabs = [
        (Tab::Logs, "Logs", page.has_logs()),
        (Tab::Process, "Process", true),
        (Tab::Disk, "Disk", setup.is_logged()),
        (Tab::Messages, "In flight", true),
        (Tab::Text, if has_an_error { "Text ✗" } else { "Text" }, true),
        (Tab::Branches, "Branches", true),
        (Tab::Setup, "What if", true),
        (Tab::Author, "Captions", matches!(state.mode, Mode::Writing) || shown == Tab::Author),
    ];
    let tabs = tabs.into_iter().filter(|tab| tab.2);
    let buttons =
        tabs.map(|(tab, label, _)| button("tab", label, Look::Tab(tab)).target(&label).pressed(shown == tab).part());
    let content = match shown {
        Tab::Logs if page.has_logs() => logs(page),
        Tab::Logs | Tab::Process => insides::tab(page),
        Tab::Disk => pictures::disk(page, 80),
        Tab::Messages => messages(page),
        Tab::Text => editor::tab(page),
        Tab::Listing => coding::tab(page),
        Tab::Branches => library::branches(page),
        Tab::Setup => setup::tab(page),
        Tab::Lessons => library::lessons(page),
        Tab::Author => author::tab(page),
        Tab::Search => search::tab(page),
        Tab::Compare => compare::tab(page),
        Tab::Share => share::tab(page),
    };
    // Scripts find the logs and the listing whichever tab is up.
    let logs = (page.has_logs() && shown != Tab::Logs).then(|| block("", [pictures::logs(page)]).mark("hidden", ""));
    let is_listed = shown == Tab::Process || shown == Tab::Logs && !page.has_logs();
    let listing = (!is_listed).then(|| block("", [insides::listing(page, false)]).mark("hidden", ""));
    let content = several([block("content", [content]).mark("tabindex", "0").keyed(shown as usize)]);
    card("panel", "Details", [block("tabs", buttons), content, maybe(logs), maybe(listing)]).mark("id", "panel")
}

/// In a lecture there are no tabs: just the logs and the disk where the algorithm has them, or the
/// variables and rules while a caption points at those.
pub fn for_presenting(page: &Page) -> Part {
    let (setup, insides) = (page.frame.setup(), insides::for_presenting(page));
    let disk = (setup.is_logged() && insides.is_none()).then(|| pictures::disk(page, disk::FEW));
    let parts = [(page.has_logs() && !page.state.view.shows_listing).then(|| pictures::logs(page)), disk, insides];
    let is_empty = parts.iter().all(Option::is_none);
    card("panel", "Details", parts.map(maybe)).mark("tabindex", "0").mark_if(is_empty, "hidden", "")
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
        block("legend", [row(legend.map(sample))]),
        group(Role::List, "waiting", page.frame.world().up().iter().filter_map(waits)),
        maybe(page.frame.setup().is_logged().then(|| pictures::disk(page, disk::FEW))),
    ])
}

/// Every message in flight as a list, for when the stage is too small, too full or out of a finger's reach.
fn messages(page: &Page) -> Part {
    let InFlight { title, rows, aside: remark } = in_flight::list(&page.frame, page.state.view.focus);
    let message = |Row { words, offers, .. }| {
        item([several(offers.into_iter().map(offer)), group(Role::Phrase, "", [rich(&words)])])
    };
    several([
        heading(&title),
        group(Role::List, "items", rows.into_iter().map(message)),
        maybe(remark.as_deref().map(aside)),
    ])
}
