//! A variable with its changes marked.

use yew::Html;

use super::markup::{element, list, plain, rich, words};
use crate::scene::inspector::Marked;

pub fn variable(variable: &Marked) -> Html {
    let items = variable.items.iter().enumerate().map(|(index, (item, is_new))| {
        list([plain(if index > 0 { ", " } else { "" }), element(if *is_new { "mark" } else { "span" }, "", rich(item))])
    });
    let value = match (variable.is_set, variable.items.is_empty()) {
        (true, true) => plain("∅"),
        (true, false) => list([plain("{"), list(items), plain("}")]),
        (false, _) => list(items),
    };
    element(
        "div",
        "",
        list([
            words("dt", "", &variable.name),
            element("dd", "", element(if variable.shrank { "mark" } else { "span" }, "", value)),
        ]),
    )
}
