//! The list of keys.

use yew::{Html, html};

use super::Page;
use super::widgets::{element, list, words};
use crate::ui::action::Look;
use crate::ui::keys;

pub fn dialog(page: &Page) -> Html {
    let entry =
        |key: &str, does| element("div", "", list([element("dt", "", words("kbd", "", key)), words("dd", "", does)]));
    let buttons = keys::BUTTONS.iter().map(|(key, _, does)| entry(&keys::spelled(key), *does));
    html! {
        <div class="popover keys" role="dialog" aria-label="Keys" tabindex="0">
            { page.button("close", "×", Look::Popover(None)).class("close").called("Close").draw() }
            { words("h2", "", "Keys") }
            { element("dl", "", list([list(buttons), list(keys::OTHERS.iter().map(|(key, does)| entry(key, does)))])) }
        </div>
    }
}
