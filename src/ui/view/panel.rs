//! The middle panel: a tab for each thing that does not fit on the screen all the time.

use yew::{Html, html};

use super::widgets::{element, list, maybe};
use super::{Page, author, compare, disk, editor, inspector, library, logs, messages, search, setup, share};
use crate::ui::action::Look;
use crate::ui::state::Tab;

pub fn tabbed(page: &Page) -> Html {
    let (state, algorithm) = (page.state, page.frame.setup().algorithm);
    let tabs = [
        (Tab::Logs, "Logs", algorithm.is_total_order()),
        (Tab::Process, "Process", true),
        (Tab::Disk, "Disk", algorithm.is_logged()),
        (Tab::Messages, "In flight", true),
        (
            Tab::Text,
            if state.draft.as_ref().is_some_and(|draft| draft.error.is_some()) { "Text ✗" } else { "Text" },
            true,
        ),
        (Tab::Branches, "Branches", true),
        (Tab::Setup, "What if", true),
    ];
    let buttons = tabs.into_iter().filter(|tab| tab.2).map(|(tab, label, _)| {
        page.button("tab", label, Look::Tab(tab)).target(&label).pressed(state.tab == tab).draw()
    });
    let content = match state.tab {
        Tab::Logs => logs::tab(page),
        Tab::Process => inspector::tab(page),
        Tab::Disk => disk::tab(page, 80),
        Tab::Messages => messages::tab(page),
        Tab::Text => editor::tab(page),
        Tab::Branches => library::branches(page),
        Tab::Setup => setup::tab(page),
        Tab::Lessons => library::lessons(page),
        Tab::Author => author::tab(page),
        Tab::Search => search::tab(page),
        Tab::Compare => compare::tab(page),
        Tab::Share => share::tab(page),
    };
    // The logs are the outcome of a total-order run, so they are there to be read whichever tab is up.
    let logs = (algorithm.is_total_order() && state.tab != Tab::Logs)
        .then(|| html! { <div hidden=true>{ logs::table(page, true) }</div> });
    html! {
        <section id="panel" class="card panel" aria-label="Details">
            { element("div", "tabs", list(buttons)) }
            { list([html! { <div key={state.tab as u8} class="content" tabindex="0">{ content }</div> }]) }
            { maybe(logs) }
        </section>
    }
}

/// In a lecture there are no tabs: just the logs and the disk where the algorithm has them, or the
/// variables and rules while a caption points at those.
pub fn for_presenting(page: &Page) -> Html {
    let (algorithm, insides) = (page.frame.setup().algorithm, inspector::pointed_at(page));
    let disk = (algorithm.is_logged() && insides.is_none()).then(|| disk::tab(page, crate::scene::disk::FEW));
    let parts = [algorithm.is_total_order().then(|| logs::table(page, true)), disk, insides];
    html! { <section class="card panel" aria-label="Details" tabindex="0" hidden={parts.iter().all(Option::is_none)}>{ list(parts.map(maybe)) }</section> }
}
