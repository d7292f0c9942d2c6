//! What opens over the page: crashing in the middle of something, the keys, and text to copy by hand.

use super::part::{
    Part, Role, aside, block, button, group, heading, item, maybe, rich, row, several, text, tick, words,
};
use super::{Page, coding, legend, share};
use crate::model::ProcessSet;
use crate::page::action::{Change, Look};
use crate::page::keys;
use crate::page::state::Dialog;
use crate::scene::midway::{self, Cut, LastStep};

pub fn dialog(class: &str, label: &str, content: Part) -> Part {
    let close = button("close", "×", Look::Dialog(None)).class("close").called("Close").part();
    block(class, [close, content]).mark("role", "dialog").mark("aria-label", label)
}

pub fn over_the_page(page: &Page) -> Option<Part> {
    Some(match page.state.view.dialog.as_ref()? {
        Dialog::Crash { .. } | Dialog::More => return None,
        Dialog::Legend => dialog("popover centred keys", "Legend", legend::legend()).mark("tabindex", "0"),
        Dialog::Keys => dialog("popover centred keys", "Keys", keys()).mark("tabindex", "0"),
        Dialog::NewAlgorithm => dialog("popover centred", "New algorithm", coding::new_algorithm()),
        Dialog::Share => dialog("popover centred", "Share", share::tab(page)),
        Dialog::CopyByHand(copy) => {
            let why = super::part::alert("", "The browser refused the clipboard. Copy this by hand:");
            dialog(
                "popover centred",
                "Copy by hand",
                several([why, Part::Copyable(("copy", "To copy", copy.clone()).into())]),
            )
        }
    })
}

fn keys() -> Part {
    let entry = |key: &str, does: &str| {
        block("", [group(Role::Term, "", [words(Role::Key, "", key)]), words(Role::Definition, "", does)])
    };
    let buttons = keys::BUTTONS.iter().map(|(key, _, does)| entry(&keys::spelled(key), does));
    let others = keys::OTHERS.iter().map(|(key, does)| entry(key, does));
    several([heading("Keys"), group(Role::Glossary, "", [several(buttons), several(others)])])
}

pub fn crash(page: &Page, send: usize, hearers: ProcessSet, may_cut_a_step: bool) -> Part {
    let p = page.state.view.selected;
    let last = midway::last_step(&page.frame, p).filter(|_| may_cut_a_step);
    let content = several([maybe(mid_broadcast(page, send, hearers)), maybe(last.map(mid_step))]);
    dialog("popover", &format!("Crash {p} midway"), content)
}

fn mid_broadcast(page: &Page, chosen: usize, hearers: ProcessSet) -> Option<Part> {
    let p = page.state.view.selected;
    let sends = midway::sends(&page.frame, p);
    let send = sends.get(chosen)?;
    let choices = sends.iter().enumerate().filter(|_| sends.len() > 1).map(|(index, send)| {
        let label = group(Role::Phrase, "", [rich(&send.words)]);
        block("", [tick(Some("send"), label, index == chosen, Look::Send(index).into())])
    });
    let ticks = send
        .recipients
        .iter()
        .map(|q| tick(None, text(&q.to_string()), hearers.contains(q), Look::ToggleHearer(q).into()));
    let crash = button("crash-mid-broadcast", &format!("Crash {p}"), Change::Act(send.commands(hearers)));
    Some(several([
        heading("Crash mid-broadcast"),
        several(choices),
        group(Role::Paragraph, "", [rich(&send.question)]),
        row([several(ticks), crash.class("primary").part()]),
        maybe(send.aside.as_deref().map(aside)),
    ]))
}

fn mid_step(LastStep { title, after, cuts, aside: remark }: LastStep) -> Part {
    let cut = |(index, Cut { words, commands }): (usize, Cut)| {
        let crash = button("crash-mid-step", "Crash before", Change::ActAt(after, commands)).target(&index);
        item([crash.part(), group(Role::Phrase, "", [rich(&words)])])
    };
    let cuts = group(Role::Numbered, "items", cuts.into_iter().enumerate().map(cut));
    several([heading(&title), cuts, maybe(remark.as_deref().map(aside))])
}
