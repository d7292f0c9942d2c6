//! The menu with all that is not needed at first. It is in the page even while closed, so its keys work.

use super::part::{self, Part, block, button, heading, maybe, offer, row, several};
use super::{Page, actions, dialogs, panel};
use crate::page::action::{Look, Marking, Move};
use crate::page::state::{Dialog, SPEEDS, Tab};
use crate::scenario::Stride;
use crate::scene::faults;

fn is_open(page: &Page) -> bool {
    page.state.view.dialog == Some(Dialog::More)
}

pub fn opener(page: &Page) -> Part {
    button("open-more", "More ▾", Look::Dialog((!is_open(page)).then_some(Dialog::More))).pressed(is_open(page)).part()
}

pub fn menu(page: &Page) -> Part {
    let (state, world) = (page.state, page.frame.world());
    let lowest = world.up().iter().map(|p| world.host(p).round).min().unwrap_or(1);
    let instance = state.view.focus.instance.unwrap_or(lowest).max(lowest);
    let finish = (page.has_logs() && world.setup.has_rounds()).then(|| {
        button("finish", &format!("Finish instance {instance}"), Move::Forward(Stride::Finish(instance))).part()
    });
    let speed =
        |(index, &(name, _)): (usize, &(&str, u32))| (name.into(), format!("Speed {name}"), Look::Speed(index).into());
    let options = SPEEDS.iter().enumerate().map(speed).collect();
    let has_a_strip = !page.is_presenting() && state.mode.compared().is_none();
    let out = if has_a_strip { panel::in_the_strip(page) } else { Vec::new() };
    let tabs = [Tab::Text, Tab::Branches, Tab::Messages, Tab::Setup, Tab::Diagram];
    let content = several([
        heading("This run"),
        row(tabs.map(|tab| maybe((!out.contains(&tab)).then(|| panel::tab(page, tab))))),
        row([
            button("open-compare", "Compare", Look::Tab(Tab::Compare)).part(),
            super::costs::start("Worst case"),
            button("open-share", "Share and export", Look::Tab(Tab::Share)).part(),
            button("open-marking", "Mark a class", Marking::Open).part(),
        ]),
        heading("Playing"),
        row([
            part::menu("speed", "Speed", options, state.player.speed),
            offer(faults::detection(&page.frame)),
            maybe(finish),
        ]),
        heading("The page"),
        row([
            maybe(
                (!actions::invites(page))
                    .then(|| button("legend", "Legend", Look::Dialog(Some(Dialog::Legend))).part()),
            ),
            button("keys", "Keys", Look::Dialog(Some(Dialog::Keys))).part(),
            button("theme", "Dark theme", Look::ToggleTheme).pressed(state.view.is_dark).part(),
        ]),
    ]);
    if is_open(page) {
        dialogs::dialog("popover menu", "More", content)
    } else {
        block("menu", [content]).hidden_if(true)
    }
}
