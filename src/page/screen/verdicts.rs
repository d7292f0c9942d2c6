//! The verdicts: every property and assumption, each violation with its witnesses and a way to its step.

use super::part::{Part, Role, block, button, card, group, heading, maybe, rich, several, text, words};
use super::{Page, challenge};
use crate::check::{Property, Status};
use crate::page::action::{Look, Move};
use crate::scenario::{Panel, Run, Spot};
use crate::scene::verdicts::{self, AssumptionRow, Finding, PropertyRow};

pub fn panel(page: &Page) -> Part {
    let parts = [maybe(whereabouts(page)), maybe(challenge::card(page)), all(page, page.is_presenting(), &[])];
    card(&page.panel_class("verdicts", Panel::Verdicts), "Verdicts", parts).mark("tabindex", "0")
}

/// Which lesson, scene and caption this is. A safeguard that is left out is named nowhere else on
/// screen, and while presenting nor is the algorithm.
fn whereabouts(page: &Page) -> Option<Part> {
    let (history, scene) = (&page.state.history, page.frame.run.scene());
    let name = scene.name().filter(|name| !name.is_empty()).or_else(|| history.playback().title());
    let captions = |runs: &[Run]| runs.iter().map(|run| run.captions().len()).sum::<usize>();
    let (runs, cursor) = (history.playback().runs(), history.cursor());
    let place = cursor
        .caption
        .filter(|_| captions(runs) > 1)
        .map(|index| format!("{}\u{a0}of\u{a0}{}", captions(&runs[..cursor.scene]) + index + 1, captions(runs)));
    let algorithm = (page.is_presenting() || !scene.setup.without().is_empty() || scene.setup.stack.is_edited())
        .then(|| scene.setup.title());
    let parts: Vec<String> = [algorithm, name.map(|name| name.to_string()), place].into_iter().flatten().collect();
    (!parts.is_empty()).then(|| words(Role::Paragraph, "whereabouts", &parts.join(" · ")))
}

/// With `is_brief`, only `wanted`, what has gone wrong, what the algorithm is known for and what the caption
/// points at are visible.
pub fn all(page: &Page, is_brief: bool, wanted: &[Property]) -> Part {
    let (broken, kept): (Vec<_>, Vec<_>) =
        verdicts::assumptions(&page.frame).into_iter().partition(|row| !row.findings.is_empty());
    let properties = verdicts::properties(&page.frame);
    // An unpromised property that merely fails along with a promised one adds nothing to read.
    let has_a_failure = properties.iter().any(|row| row.promised && row.status == Status::Violated);
    let rows = properties.iter().enumerate().map(|(index, row)| {
        let is_wanted = wanted.contains(&row.property);
        let is_news = row.status != Status::Violated || row.promised || !has_a_failure;
        property(page, row, is_news, is_wanted || index == 0 || row.property == Property::Termination)
    });
    let parts = [
        heading("Properties"),
        group(Role::List, "properties", rows),
        heading("Assumptions"),
        group(Role::List, "assumptions", broken.iter().chain(&kept).map(|row| assumption(page, row))),
    ];
    block(if is_brief { "brief" } else { "" }, parts)
}

fn property(page: &Page, row: &PropertyRow, is_news: bool, is_headline: bool) -> Part {
    let sign = match row.status {
        Status::Holds => "✓",
        Status::Violated => "✗",
        Status::Pending => "…",
    };
    let (status, has_findings) = (row.status.name(), is_news && !row.findings.is_empty());
    let class =
        format!("{status}{}{}", if has_findings { " news" } else { "" }, if is_headline { " headline" } else { "" });
    let aside = verdicts::aside(row).map(|aside| words(Role::Small, "", &format!(" ({aside})")));
    // A comparison has no diagram to show the chain in.
    let why = (row.has_chain && page.state.mode.compared().is_none()).then(|| {
        let why = button("why", "Why?", Look::ToggleWhy(row.property)).target(&row.property.name());
        why.class("why").pressed(page.state.view.why == Some(row.property)).part()
    });
    let parts = [
        group(Role::Phrase, "what", [text(row.property.title()), maybe(aside)]),
        words(Role::Phrase, "status", &format!("{sign} {status}")),
        maybe(has_findings.then(|| findings(page, &row.findings, maybe(why)))),
    ];
    group(Role::Item, &page.class(&class, Spot::Property(row.property)), parts)
        .mark("title", row.property.meaning(page.frame.setup()))
        .mark(if page.is_ours { "data-property" } else { "data-compared" }, row.property.name())
        .mark("data-status", status)
}

fn assumption(page: &Page, row: &AssumptionRow) -> Part {
    let name = row.assumption.name();
    let (status, class, content) = match &row.findings[..] {
        [] => ("kept", "holds kept", several([words(Role::Phrase, "status", "✓ "), text(name)])),
        breach => {
            let (what, status) = (words(Role::Phrase, "what", name), words(Role::Phrase, "status", "✗ broken"));
            ("broken", "violated news", several([what, status, findings(page, breach, Part::Nothing)]))
        }
    };
    group(Role::Item, &page.class(class, Spot::Assumption(row.assumption)), [content])
        .mark("title", row.assumption.meaning())
        .mark_if(page.is_ours, "data-assumption", name)
        .mark("data-status", status)
}

fn findings(page: &Page, findings: &[Finding], then: Part) -> Part {
    let finding = |finding: &Finding| {
        let link = |(index, &step): (usize, &usize)| {
            let label = format!("step {step}");
            let link = if page.is_ours {
                button("go-to-step", &label, Move::ToStep(step)).class("link").part()
            } else {
                text(&label)
            };
            let (before, after) =
                (if index == 0 { "(" } else { "" }, if index + 1 == finding.steps.len() { ")" } else { "," });
            several([text(" "), group(Role::Phrase, "unbroken", [text(before), link, text(after)])])
        };
        several([rich(&finding.text), several(finding.steps.iter().enumerate().map(link)), text(". ")])
    };
    group(Role::Paragraph, "", [several(findings.iter().map(finding)), then])
}
