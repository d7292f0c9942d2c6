//! Every message in flight as a list, for when the stage is too small, too full or out of a finger's reach.

use yew::Html;

use super::Page;
use super::widgets::{element, list, maybe, rich, words};
use crate::scene::algorithms::Label;
use crate::scene::text::counted;
use crate::sim::{Action, Envelope, Which};

const MOST: usize = 200;

pub fn tab(page: &Page) -> Html {
    let world = page.frame.world();
    let said = |envelope: &Envelope, state: &str| {
        let label = Label::of(&envelope.message, page.frame.palette()).long;
        element(
            "span",
            "",
            rich(&format!(
                "{} → {}: {label}, sent at step {}{state}",
                envelope.link.from, envelope.link.to, envelope.step
            )),
        )
    };
    let each = (MOST / world.network.busy_links().count().max(1)).max(1);
    let mut flying: Vec<_> = world
        .network
        .busy_links()
        .flat_map(|link| world.network.on(link).zip(1..=each))
        .filter(|(envelope, _)| page.state.focus.includes(&envelope.message))
        .collect();
    flying.sort_unstable_by_key(|(envelope, _)| envelope.id);
    let item = |&(envelope, nth): &(&Envelope, usize)| {
        let (link, which) = (envelope.link, Which::Oldest(nth));
        let state = if world.is_cut(link) {
            " (cut off)"
        } else if world.is_held(link) {
            " (slow)"
        } else {
            ""
        };
        let deliver = page.button("deliver", "Deliver", Action::Deliver(link, which)).disabled(world.is_cut(link));
        element(
            "li",
            "",
            list([
                deliver.draw(),
                page.button("drop", "Drop", Action::Drop(link, which)).draw(),
                said(envelope, state),
            ]),
        )
    };
    let dropped = world.stubborn.dropped().take(MOST).map(|envelope| {
        let again = world.spell(&Action::Resend(envelope.link, Which::Id(envelope.id)));
        element("li", "", list([page.button("resend", "Send again", again).draw(), said(envelope, " (dropped)")]))
    });
    let hidden = world.network.len() - flying.len();
    list([
        words("h2", "", &format!("{} in flight, oldest first", counted(world.network.len(), "message"))),
        element("ul", "items", list([list(flying.iter().map(item)), list(dropped)])),
        maybe((hidden > 0).then(|| words("p", "aside", &format!("{hidden} more are younger, or folded away.")))),
    ])
}
