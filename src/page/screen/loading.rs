//! What is said while the library is on its way, and when it has not come.

use super::part::{Part, Role, alert, block, button, card, group, row, words};
use crate::page::state::Fetch;
use crate::page::{Action, State};

const UNDER_WAY: &str = "Loading the library of algorithms…";
const FAILED: &str =
    "The library of algorithms could not be loaded. Check the connection and try again: nothing is lost.";

pub fn toast(state: &State) -> Option<Part> {
    (state.loading.fetch == Fetch::UnderWay).then(|| words(Role::Paragraph, "toast late", UNDER_WAY))
}

pub fn failure(state: &State) -> Option<Part> {
    (state.loading.fetch == Fetch::Failed).then(|| block("error", what_now("Close")))
}

/// The whole page, while the link or the runs that it has opened with need the library.
pub fn waiting_room(state: &State) -> Part {
    let is_under_way = state.loading.fetch == Fetch::UnderWay;
    let said = match what_now("Go on without it") {
        _ if is_under_way => vec![words(Role::Paragraph, "late", UNDER_WAY)],
        [why, retry, give_up] => vec![why, row([retry, give_up])],
    };
    let header = group(Role::Header, "", [block("bar", [words(Role::Title, "", "Roundtable")])]);
    let main = group(Role::Main, "", [card("waiting-room", "Loading", said)]);
    block("app", [header, main.mark_if(is_under_way, "aria-busy", "true")])
}

fn what_now(giving_up: &str) -> [Part; 3] {
    let retry = button("retry", "Try again", Action::FetchLibrary).class("primary");
    [alert("", FAILED), retry.part(), button("dismiss", giving_up, Action::Escape).part()]
}
