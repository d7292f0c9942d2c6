//! A variable with its changes marked, and a rule.

use yew::Html;

use super::markup::{element, list, maybe, plain, rich, words};
use crate::scene::inspector::{Marked, RuleView};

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

/// A rule that fired is open. Any other shows its condition, and opens on a click.
pub fn rule(rule: &RuleView) -> Html {
    let head = list([words("small", "", &format!("R{} ", rule.number)), plain(rule.condition)]);
    let instead = rule.instead.map(|instead| words("div", "alarm", &format!("Left out: {instead}.")));
    let body = element("div", "body", list(rule.body.iter().map(|line| words("div", "", line))));
    let content = if rule.fired {
        list([element("div", "", head), body])
    } else {
        element("details", "", list([element("summary", "", head), body]))
    };
    element("li", if rule.fired { "fired" } else { "" }, list([content, maybe(instead)]))
}
