//! One process's variables and rules, a section for each layer.

use yew::Html;

use super::Page;
use super::widgets::{element, list, maybe, plain, rich, row, words};
use crate::scenario::{Panel, Spot};
use crate::scene::inspector::{self, Marked, RuleView, Section};
use crate::ui::action::Look;

pub fn tab(page: &Page) -> Html {
    let (state, p) = (page.state, page.state.inspected(&page.frame));
    let inspection = inspector::inspect(&page.frame, p, state.focus.instance);
    let standing = match &inspection.waiting {
        _ if !page.frame.world().is_up(p) => " is down, and its memory is lost.".into(),
        Some(need) => format!(" is waiting for {need}."),
        None => " has nothing to wait for.".into(),
    };
    let why = (p != state.selected && page.frame.step().is_some_and(|step| step.actor() == Some(p)))
        .then(|| words("small", "", " (acted last)"));
    let open = state.focus.instance.map(|instance| {
        page.button("close-instance", &format!("Close instance {instance}"), Look::Instance(None)).draw()
    });
    let follow =
        page.button("follow", "Follow", Look::ToggleFollow).called("Follow whoever acts").pressed(state.follow).draw();
    let is_alone = inspection.sections.len() == 1;
    let sections = inspection.sections.iter().enumerate().map(|(index, each)| {
        let is_usual = if state.focus.instance.is_some() { each.is_instance } else { index == 0 };
        section(
            page,
            each,
            index,
            is_alone || is_usual != (state.toggled_sections >> index & 1 == 1),
            (index == 0).then_some(inspection.last_step).flatten(),
        )
    });
    list([
        element(
            "div",
            "heading",
            list([
                element("p", "", list([words("strong", "who", &p.to_string()), maybe(why), rich(&standing)])),
                maybe(open),
                follow,
            ]),
        ),
        list(sections),
    ])
}

/// Just the variables, or the conditions of the rules, if the caption points at them.
pub fn pointed_at(page: &Page) -> Option<Html> {
    let [variables, rules] =
        [Panel::Variables, Panel::Rules].map(|panel| page.state.spots().contains(&Spot::Panel(panel)));
    let p = Some(page.state.inspected(&page.frame)).filter(|_| variables || rules)?;
    let sections = inspector::inspect(&page.frame, p, None).sections;
    let section = sections.iter().find(|section| section.rules.iter().any(|rule| rule.fired)).unwrap_or(&sections[0]);
    let condition = |rule: &RuleView| words("li", if rule.fired { "fired" } else { "" }, rule.condition);
    let body = if variables {
        element("dl", "variables", list(section.variables.iter().map(variable)))
    } else {
        element("ul", "rules", list(section.rules.iter().map(condition)))
    };
    Some(element(
        "div",
        "insides spot",
        list([words("strong", "", &format!("{p}'s {}", if variables { "variables" } else { "rules" })), body]),
    ))
}

fn section(page: &Page, section: &Section, index: usize, is_open: bool, last_step: Option<usize>) -> Html {
    let fired: String =
        section.rules.iter().filter(|rule| rule.fired && !is_open).map(|rule| format!(" R{}", rule.number)).collect();
    let label = list([
        plain(&format!("{} {}", if is_open { "▾" } else { "▸" }, section.title)),
        maybe((!fired.is_empty()).then(|| words("mark", "", &fired))),
    ]);
    let messages = section.layer.map(|layer| {
        page.tick(None, plain("messages"), !page.state.focus.is_folded(layer), Look::ToggleLayer(layer).into())
    });
    let as_of = last_step
        .filter(|&step| step != page.frame.number())
        .map(|step| words("small", "", &format!("marks: step {step}")));
    let body = is_open.then(|| {
        list([
            maybe((!section.variables.is_empty()).then(|| {
                element(
                    "dl",
                    &page.panel_class("variables", Panel::Variables),
                    list(section.variables.iter().map(variable)),
                )
            })),
            element("ul", &page.panel_class("rules", Panel::Rules), list(section.rules.iter().map(rule))),
        ])
    });
    let fold = page.rich_button("fold", label, Look::ToggleSection(index).into()).class("fold").draw();
    element("div", "layer", list([row([fold, maybe(as_of), maybe(messages)]), maybe(body)]))
}

fn variable(variable: &Marked) -> Html {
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
fn rule(rule: &RuleView) -> Html {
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
