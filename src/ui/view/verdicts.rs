//! The verdicts: every property and assumption, each violation with its witnesses and a way to its step.

use yew::{Html, html};

use super::widgets::{element, list, maybe, plain, rich, words};
use super::{Page, challenge};
use crate::check::{Property, Status};
use crate::scenario::{Cursor, Panel, Run, Spot};
use crate::scene::algorithms::setup_title;
use crate::scene::verdicts::{
    self, AssumptionRow, Finding, PropertyRow, assumption_meaning, property_meaning, property_title,
};
use crate::ui::action::Move;

pub fn panel(page: &Page) -> Html {
    let challenge = page.challenge.map(|challenge| challenge::card(page, challenge));
    html! {
        <section class={page.panel_class("card verdicts", Panel::Verdicts)} aria-label="Verdicts" tabindex="0">
            { maybe(whereabouts(page)) }{ maybe(challenge) }{ all(page, page.state.presenting, true) }
        </section>
    }
}

/// Which lesson, scene and caption this is. A safeguard that is left out is named nowhere else on
/// screen, and while presenting nor is the algorithm.
fn whereabouts(page: &Page) -> Option<Html> {
    let (history, scene) = (&page.state.history, page.frame.run.scene());
    let name = scene
        .name()
        .filter(|name| !name.is_empty())
        .or_else(|| history.playback().title())
        .map(|name| name.to_string());
    let captions = |runs: &[Run]| runs.iter().map(|run| run.captions().len()).sum::<usize>();
    let (runs, cursor) = (history.playback().runs(), history.cursor());
    let place = cursor
        .caption
        .filter(|_| captions(runs) > 1)
        .map(|index| format!("{}\u{a0}of\u{a0}{}", captions(&runs[..cursor.scene]) + index + 1, captions(runs)));
    let algorithm =
        (page.state.presenting || scene.setup.without != Default::default()).then(|| setup_title(scene.setup));
    let parts: Vec<String> = [algorithm, name, place].into_iter().flatten().collect();
    (!parts.is_empty()).then(|| words("p", "whereabouts", &parts.join(" · ")))
}

/// With `is_brief`, only what has gone wrong, what the algorithm is known for and what the caption points
/// at is visible. Only the run on show has the handles and links of `is_ours`.
pub fn all(page: &Page, is_brief: bool, is_ours: bool) -> Html {
    let (broken, kept): (Vec<_>, Vec<_>) =
        verdicts::assumptions(&page.frame).into_iter().partition(|row| !row.findings.is_empty());
    let properties = verdicts::properties(&page.frame);
    let assumptions = |rows: &[AssumptionRow]| list(rows.iter().map(|row| assumption(page, row, is_ours)));
    let is_in_trouble = |row: &PropertyRow| row.status == Status::Violated;
    // An unpromised property that merely fails along with a promised one adds nothing to read.
    let has_a_failure = properties.iter().any(|row| row.promised && is_in_trouble(row));
    let rows = properties.iter().enumerate().map(|(index, row)| {
        let is_news = is_in_trouble(row) && (row.promised || !has_a_failure);
        property(page, row, is_news, index == 0 || row.property == Property::Termination, is_ours)
    });
    element(
        "div",
        if is_brief { "brief" } else { "" },
        list([
            words("h2", "", "Properties"),
            element("ul", "properties", list(rows)),
            words("h2", "", "Assumptions"),
            element("ul", "assumptions", list([assumptions(&broken), assumptions(&kept)])),
        ]),
    )
}

fn property(page: &Page, row: &PropertyRow, is_news: bool, is_headline: bool, is_ours: bool) -> Html {
    let sign = match row.status {
        Status::Holds => "✓",
        Status::Violated => "✗",
        Status::Pending => "…",
    };
    let has_findings = !row.findings.is_empty() && (is_news || row.status != Status::Violated);
    let class = format!(
        "{}{}{}",
        row.status.name(),
        if has_findings { " news" } else { "" },
        if is_headline { " headline" } else { "" }
    );
    let aside = verdicts::aside(row).map(|aside| words("small", "", &format!(" ({aside})")));
    html! {
        <li class={page.class(&class, Spot::Property(row.property))} title={property_meaning(row.property, page.frame.setup().algorithm)}
            data-property={is_ours.then(|| row.property.name())} data-compared={(!is_ours).then(|| row.property.name())} data-status={row.status.name()}>
            { element("span", "what", list([plain(property_title(row.property)), maybe(aside)])) }
            { words("span", "status", &format!("{sign} {}", row.status.name())) }
            { maybe(has_findings.then(|| findings(page, &row.findings, is_ours))) }
        </li>
    }
}

fn assumption(page: &Page, row: &AssumptionRow, is_ours: bool) -> Html {
    let (name, meaning) = (row.assumption.name(), assumption_meaning(row.assumption));
    let (status, content) = match &row.findings[..] {
        breach @ [_, ..] => (
            "broken",
            list([words("span", "what", name), words("span", "status", "✗ broken"), findings(page, breach, is_ours)]),
        ),
        [] => ("kept", list([words("span", "status", "✓ "), plain(name)])),
    };
    let class = if row.findings.is_empty() { "holds kept" } else { "violated news" };
    html! { <li class={page.class(class, Spot::Assumption(row.assumption))} title={meaning} data-assumption={is_ours.then_some(name)} data-status={status}>{ content }</li> }
}

fn findings(page: &Page, findings: &[Finding], is_ours: bool) -> Html {
    let scene = page.state.history.cursor().scene;
    let finding = |finding: &Finding| {
        let link = finding.steps.first().copied().map(|step| match is_ours {
            true => page
                .button("go-to-step", &format!("step {step}"), Move::To(Cursor::at(scene, step)))
                .class("link")
                .draw(),
            false => plain(&format!("step {step}")),
        });
        list([
            rich(&finding.text),
            maybe(
                link.map(|link| list([plain(" "), element("span", "unbroken", list([plain("("), link, plain(")")]))])),
            ),
            plain(". "),
        ])
    };
    element("p", "", list(findings.iter().map(finding)))
}
