//! One module of one process: its variables, and its listing with the lines that ran.

use super::Page;
use super::part::{Part, Role, block, button, group, item, lead, maybe, menu, rich, row, several, words};
use super::pictures::ListingProps;
use crate::page::action::Look;
use crate::scenario::Panel;
use crate::scene::inspector::{Inspection, Section};
use crate::scene::listing;

impl Page<'_> {
    /// The module that the user chose, or else the open instance, or else the topmost that ran in the last step.
    pub(super) fn section(&self) -> &Section {
        let (view, sections) = (&self.state.view, &self.inspection().sections);
        let chosen = view.layer.and_then(|layer| sections.get(usize::from(layer)));
        let open = || sections.iter().find(|section| section.is_instance && view.focus.instance.is_some());
        let ran = || sections.iter().find(|section| section.has_run && view.follows);
        chosen.or_else(open).or_else(ran).unwrap_or(&sections[0])
    }
}

/// Without `in_full`, it is the listing alone.
pub fn tab(page: &Page, in_full: bool) -> Part {
    let (view, p, section) = (&page.state.view, page.state.inspected(&page.frame), page.section());
    let Inspection { waiting, sections, last_step } = page.inspection();
    let standing = match waiting {
        _ if !page.frame.world().is_up(p) => " is down, and its memory is lost.".into(),
        _ if page.frame.world().error.is_some() => " cannot go on: the run has stopped.".into(),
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

    let option = |it: &Section| {
        let label = format!("{}{}", it.title, if it.has_run { " •" } else { "" });
        (it.layer.to_string(), label, Look::Layer(it.layer).into())
    };
    let module = match &sections[..] {
        [only] => words(Role::Strong, "module", &only.title),
        _ => menu("layer", "The module on show", sections.iter().map(option).collect(), section.layer.into()),
    };
    let as_of = last_step.filter(|&step| step != page.frame.number()).map(|step| format!("marks: step {step}"));
    let remark = section.standing.map(String::from).or(as_of).map(|remark| words(Role::Small, "", &remark));
    let enlarge = button("enlarge", "⤢", Look::ToggleListing).called("Enlarge the listing");
    let tools = [
        module,
        maybe(remark),
        maybe((section.layer > 0).then(|| super::stacks::way_to_the_layers(page))),
        maybe((in_full || view.shows_listing).then(|| enlarge.pressed(view.shows_listing).part())),
        maybe(in_full.then(|| button("print", "Print", Look::Print).part())),
    ];
    let parts = [
        block("heading", [group(Role::Paragraph, "", who), maybe(close), maybe(in_full.then_some(follow))]),
        block("row tools", tools),
        maybe(in_full.then(|| variables(page, section))),
        listing(page, true),
    ];
    block("insides", parts)
}

/// In a lecture there are no tools.
pub fn for_presenting(page: &Page, variables: bool, rules: bool) -> Part {
    let section = page.section();
    let title = words(Role::Strong, "lead", &format!("{} · {}", page.state.inspected(&page.frame), section.title));
    let parts = [
        row([title]),
        maybe(variables.then(|| self::variables(page, section))),
        maybe(rules.then(|| listing(page, true))),
    ];
    block("insides", parts)
}

fn variables(page: &Page, section: &Section) -> Part {
    let variables = (!section.variables.is_empty())
        .then(|| group(Role::Glossary, "variables", [Part::Variables(section.variables.clone())]));
    let held = (!section.held.is_empty())
        .then(|| group(Role::List, "held", section.held.iter().map(|it| item([lead("held "), rich(it)]))));
    block(&page.panel_class("memory", Panel::Variables), [several([maybe(variables), maybe(held)])])
        .mark("tabindex", "0")
}

/// With `is_seen`, it is scrolled to what matters whenever that changes.
pub fn listing(page: &Page, is_seen: bool) -> Part {
    let (section, p) = (page.section(), page.state.inspected(&page.frame));
    let lines = &section.lines;
    let lit = || (0..lines.len()).filter(|&index| !lines[index].ran.is_empty());
    // A rule that waited for a condition says more about a step than the arrival that made it true.
    let aim = (lines.iter().position(|line| line.error.is_some()))
        .or_else(|| lit().min_by_key(|&index| (!lines[index].starts_standing_rule, lines[index].ran[0])))
        .or_else(|| lines.iter().position(|line| line.waits.is_some()));
    let occasion =
        is_seen.then(|| format!("{} {p} {} {}", page.frame.number(), section.layer, page.state.view.shows_listing));
    let class = page.panel_class("listing", Panel::Rules);
    // A caption speaks of all the steps that led to it.
    let first = page.state.caption().map_or(page.frame.number(), |caption| page.caption_before(caption.step) + 1);
    let are_marks_old = page.inspection().last_step < Some(first) || !page.travelling().is_empty();
    Part::Listing(ListingProps { class, lines: lines.clone(), aim, occasion, are_marks_old }.into())
}

/// Every module of the stack, for paper.
pub fn printout(page: &Page) -> Part {
    let stack = page.frame.stack();
    let module = |layer| {
        let lines = listing::lines(stack, layer);
        Part::Listing(
            ListingProps { class: "listing".into(), lines, aim: None, occasion: None, are_marks_old: false }.into(),
        )
    };
    block("printout", (0..stack.layers.len() as u8).map(module))
}
