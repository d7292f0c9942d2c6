//! The list of keys.

use yew::{Html, html};

use super::Page;
use super::widgets::{element, list, words};
use crate::ui::action::Look;
use crate::ui::keys;

const SIGNS: &[(&str, &str)] = &[
    ("1?", "Has proposed 1; filled once it decides"),
    ("[a b]", "The end of a process's log"),
    ("r2, e2, #2", "Round 2, epoch 2, instance 2"),
    ("+2", "Two more messages lie beneath"),
    ("p3?, ⚠ p3?", "Suspects p3; with ⚠, wrongly"),
    ("p3 ok", "No longer suspects p3"),
    ("thin arrow", "Fired no rule (up to five processes)"),
    ("★", "Leads its epoch"),
    ("var", "A stored variable, overwritten in place"),
];

pub fn dialog(page: &Page) -> Html {
    let entry =
        |key: &str, does| element("div", "", list([element("dt", "", words("kbd", "", key)), words("dd", "", does)]));
    let buttons = keys::BUTTONS.iter().map(|(key, _, does)| entry(&keys::spelled(key), *does));
    html! {
        <div class="popover keys" role="dialog" aria-label="Keys" tabindex="0">
            { page.button("close", "×", Look::Popover(None)).class("close").called("Close").draw() }
            { words("h2", "", "Keys") }
            { element("dl", "", list([list(buttons), list(keys::OTHERS.iter().map(|(key, does)| entry(key, does)))])) }
            { words("h2", "", "Signs") }
            { element("dl", "", list(SIGNS.iter().map(|(sign, means)| entry(sign, means)))) }
        </div>
    }
}
