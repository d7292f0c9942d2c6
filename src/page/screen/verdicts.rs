//! The verdicts: every property and assumption, each violation with its witnesses and a way to its step.

use super::part::{Part, Role, block, button, card, group, heading, maybe, rich, several, text, words};
use super::{Page, challenge};
use crate::check::{Property, Status};
use crate::page::action::{Look, Move};
use crate::page::state::Tab;
use crate::scenario::{Panel, Run, Spot};
use crate::scene::offence;
use crate::scene::verdicts::{self, AssumptionRow, Finding, PropertyRow};

/// How much is said.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Length {
    /// What the algorithm is known for, what has gone wrong, and what the caption points at.
    Brief,
    Listed,
    Explained,
}

pub fn panel(page: &Page) -> Part {
    let is_open = page.state.view.shows_all_verdicts;
    let toggle = button("all-verdicts", if is_open { "Fewer ▴" } else { "All verdicts ▾" }, Look::ToggleVerdicts);
    // A hand-in's own terms could say "solved" above a row that is not.
    let has_a_task = page.state.view.tab != Tab::Marking;
    let parts = [
        toggle.class("quiet unfold").part(),
        maybe(whereabouts(page)),
        maybe(has_a_task.then(|| super::exercise::card(page).or_else(|| challenge::card(page))).flatten()),
        all(page, if is_open { Length::Explained } else { Length::Brief }, &[]),
    ];
    card(&page.panel_class("verdicts", Panel::Verdicts), "Verdicts", parts).mark("tabindex", "0")
}

/// For one side of a comparison. The properties on which the sides differ are always visible.
pub fn beside(page: &Page, is_brief: bool, differing: &[Property]) -> Part {
    let wanted = [differing, &[Property::Termination]].concat();
    all(page, if is_brief { Length::Brief } else { Length::Listed }, &wanted)
}

/// Which lesson, scene and caption this is. A safeguard that is left out is named nowhere else on
/// screen, and while presenting nor is the algorithm.
fn whereabouts(page: &Page) -> Option<Part> {
    let (history, scene) = (&page.state.history, page.frame.run.scene());
    let title = || history.playback().title().filter(|_| !page.is_presenting());
    let name = scene.name().filter(|name| !name.is_empty()).or_else(title);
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

fn all(page: &Page, length: Length, wanted: &[Property]) -> Part {
    let (broken, kept): (Vec<_>, Vec<_>) =
        verdicts::assumptions(&page.frame).into_iter().partition(|row| !row.findings.is_empty());
    // An unpromised property that merely fails along with a promised one adds nothing to read.
    let (frame, setup) = (&page.frame, page.frame.setup());
    let is_violated = |it: Property| frame.now.status(it) == Status::Violated;
    let has_a_failure = Property::of(setup).iter().any(|&it| it.is_promised(setup) && is_violated(it));
    let is_news = |it: Property| {
        let is_drowned = has_a_failure && is_violated(it) && !it.is_promised(setup);
        length == Length::Explained || !is_drowned && offence::is_news(frame, it)
    };
    let properties = verdicts::properties_with(frame, &is_news);
    let rows = properties.iter().enumerate();
    let rows = rows.map(|(index, row)| property(page, row, length, wanted.contains(&row.property) || index == 0));
    let parts = [
        heading("Properties"),
        group(Role::List, "properties", rows),
        heading("Assumptions"),
        group(Role::List, "assumptions", broken.iter().chain(&kept).map(|row| assumption(page, row, length))),
    ];
    let class = match length {
        Length::Brief => "brief",
        Length::Listed => "",
        Length::Explained => "explained",
    };
    block(class, parts)
}

/// What a property or an assumption says, and whose it is.
fn explanation(meaning: &str, is_the_books: bool) -> String {
    format!("{meaning} {}", if is_the_books { "From the book." } else { "Ours, not the book's." })
}

fn property(page: &Page, row: &PropertyRow, length: Length, is_headline: bool) -> Part {
    let sign = match row.status {
        Status::Holds => "✓",
        Status::Violated => "✗",
        Status::Pending => "…",
    };
    let (status, has_findings) = (row.status.name(), !row.findings.is_empty());
    let class =
        format!("{status}{}{}", if has_findings { " news" } else { "" }, if is_headline { " headline" } else { "" });
    let aside = verdicts::aside(row).map(|aside| words(Role::Small, "", &format!(" ({aside})")));
    // A comparison has no diagram to show the chain in.
    let why = (row.has_chain && page.state.mode.compared().is_none()).then(|| {
        let why = button("why", "Why?", Look::ToggleWhy(row.property)).target(&row.property.name());
        why.class("why").pressed(page.state.view.why == Some(row.property)).part()
    });
    let meaning = explanation(row.property.meaning(page.frame.setup()), row.property.is_the_books());
    let parts = [
        group(Role::Phrase, "what", [text(row.property.title()), maybe(aside)]),
        words(Role::Phrase, "status", &format!("{sign} {status}")),
        maybe((length == Length::Explained).then(|| words(Role::Paragraph, "meaning", &meaning))),
        maybe(has_findings.then(|| findings(page, &row.findings, maybe(why)))),
    ];
    group(Role::Item, &page.class(&class, Spot::Property(row.property)), parts)
        .mark("title", &meaning)
        .mark(if page.is_ours { "data-property" } else { "data-compared" }, row.property.name())
        .mark("data-status", status)
}

fn assumption(page: &Page, row: &AssumptionRow, length: Length) -> Part {
    let name = row.assumption.name();
    let (status, class, content) = match &row.findings[..] {
        [] => ("kept", "holds kept", several([words(Role::Phrase, "status", "✓ "), text(name)])),
        breach => {
            let (what, status) = (words(Role::Phrase, "what", name), words(Role::Phrase, "status", "✗ broken"));
            ("broken", "violated news", several([what, status, findings(page, breach, Part::Nothing)]))
        }
    };
    let meaning = explanation(row.assumption.meaning(), row.assumption.is_the_books());
    let is_pointed_at = row.findings.is_empty() && page.state.spots().contains(&Spot::Assumption(row.assumption));
    let explained = match length {
        Length::Explained => Some(&*meaning),
        Length::Brief | Length::Listed => is_pointed_at.then(|| row.assumption.meaning()),
    };
    let explained = explained.map(|it| words(Role::Paragraph, "meaning", it));
    group(Role::Item, &page.class(class, Spot::Assumption(row.assumption)), [content, maybe(explained)])
        .mark("title", &meaning)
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
