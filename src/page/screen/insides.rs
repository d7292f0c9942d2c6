//! One process's variables and rules, a section for each layer.

use super::Page;
use super::part::{Part, Role, block, button, group, maybe, rich, rich_button, row, several, text, tick, words};
use crate::page::action::Look;
use crate::scenario::{Panel, Spot};
use crate::scene::inspector::{self, RuleView, Section};

pub fn tab(page: &Page) -> Part {
    let (view, p) = (&page.state.view, page.state.inspected(&page.frame));
    let inspection = inspector::inspect(&page.frame, p, view.focus.instance);
    let standing = match &inspection.waiting {
        _ if !page.frame.world().is_up(p) => " is down, and its memory is lost.".into(),
        Some(need) => format!(" is waiting for {need}."),
        None => " has nothing to wait for.".into(),
    };
    let has_acted = p != view.selected && page.frame.step().is_some_and(|step| step.actor() == Some(p));
    let who = [
        words(Role::Strong, "who", &p.to_string()),
        maybe(has_acted.then(|| words(Role::Small, "", " (acted last)"))),
        rich(&standing),
    ];
    let close = view
        .focus
        .instance
        .map(|it| button("close-instance", &format!("Close instance {it}"), Look::Instance(None)).part());
    let follow =
        button("follow", "Follow", Look::ToggleFollow).called("Follow whoever acts").pressed(view.follows).part();
    let is_alone = inspection.sections.len() == 1;
    let sections = inspection.sections.into_iter().enumerate().map(|(index, each)| {
        let is_usual = if view.focus.instance.is_some() { each.is_instance } else { index == 0 };
        let is_open = is_alone || is_usual != view.toggled_sections.contains(&index);
        section(page, each, index, is_open, inspection.last_step.filter(|_| index == 0))
    });
    several([block("heading", [group(Role::Paragraph, "", who), maybe(close), follow]), several(sections)])
}

/// Just the variables, or the conditions of the rules, if the caption points at them.
pub fn pointed_at(page: &Page) -> Option<Part> {
    let [variables, rules] =
        [Panel::Variables, Panel::Rules].map(|panel| page.state.spots().contains(&Spot::Panel(panel)));
    let p = Some(page.state.inspected(&page.frame)).filter(|_| variables || rules)?;
    let sections = inspector::inspect(&page.frame, p, None).sections;
    let section = sections.iter().find(|section| section.rules.iter().any(|rule| rule.fired)).unwrap_or(&sections[0]);
    let condition = |rule: &RuleView| words(Role::Item, if rule.fired { "fired" } else { "" }, rule.condition);
    let (what, body) = if variables {
        ("variables", group(Role::Glossary, "variables", [Part::Variables(section.variables.clone())]))
    } else {
        ("rules", group(Role::List, "rules", section.rules.iter().map(condition)))
    };
    Some(block("insides spot", [words(Role::Strong, "", &format!("{p}'s {what}")), body]))
}

fn section(page: &Page, section: Section, index: usize, is_open: bool, last_step: Option<usize>) -> Part {
    let Section { title, layer, variables, rules, .. } = section;
    let fired: String =
        rules.iter().filter(|rule| rule.fired && !is_open).map(|rule| format!(" R{}", rule.number)).collect();
    let label = several([
        text(&format!("{} {title}", if is_open { "▾" } else { "▸" })),
        maybe((!fired.is_empty()).then(|| words(Role::Marked, "", &fired))),
    ]);
    let is_shown = |layer| !page.state.view.focus.is_folded(layer);
    let messages = layer.map(|layer| tick(None, text("messages"), is_shown(layer), Look::ToggleLayer(layer).into()));
    let as_of = last_step
        .filter(|&step| step != page.frame.number())
        .map(|step| words(Role::Small, "", &format!("marks: step {step}")));
    let body = is_open.then(|| {
        let class = page.panel_class("variables", Panel::Variables);
        let variables = (!variables.is_empty()).then(|| group(Role::Glossary, &class, [Part::Variables(variables)]));
        let rules = rules.into_iter().map(|rule| Part::Rule(rule.into()));
        several([maybe(variables), group(Role::List, &page.panel_class("rules", Panel::Rules), rules)])
    });
    let fold = rich_button("fold", label, Look::ToggleSection(index).into()).class("fold").part();
    block("layer", [row([fold, maybe(as_of), maybe(messages)]), maybe(body)])
}
