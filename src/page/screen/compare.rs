//! Two algorithms side by side, under the same requests and faults.

use super::part::{Part, Role, block, button, card, group, heading, item, maybe, rich, row, several, words};
use super::{Page, actions, pictures, stacks, stage, verdicts};
use crate::check::Property;
use crate::page::action::Look;
use crate::scenario::Comparison;
use crate::scene::comparison::{self, LogLine};
use crate::scene::{self, Chart, Focus, Frame, costs, sentence};

pub fn both(page: &Page, comparison: &Comparison, chart: &Chart) -> Part {
    let step = comparison.level_with(page.frame.run, page.frame.number()).min(chart.steps());
    let other = &Page {
        frame: Frame::at(comparison.run(), chart, step),
        is_ours: false,
        inspection: Default::default(),
        ..*page
    };
    let differing = comparison::differing(&page.frame, &other.frame);
    let menu = stacks::menus(other, Some(page.frame.setup().interface()));
    let theirs = |size| scene::stage::stage(&other.frame, size, Some(page.state.view.selected), Focus::default());
    let theirs = page.sizes.stage.map(theirs);
    let described =
        format!("The other algorithm's stage. {}", theirs.as_ref().map_or(String::new(), |it| it.description()));
    let drawn = maybe(theirs.map(|stage| Part::Drawing(stage.picture().into())));
    let notes: String = comparison::notes(comparison, step).iter().map(|note| format!(" {note}")).collect();
    let ours = [
        row([heading(&page.frame.setup().title())]),
        stage::stage(page),
        outcome(page, &differing),
        actions::bar(page),
    ];
    let theirs = [
        row([menu, button("close-compare", "Stop comparing", Look::Compare(None)).part()]),
        block("stage", [drawn]).mark("role", "img").mark("aria-label", &described),
        outcome(other, &differing),
        group(
            Role::Paragraph,
            "actions echo",
            [rich(&format!("Step {step}: {}{notes}", sentence::tell(&other.frame)))],
        ),
    ];
    several([card("side", "This run", ours), card("side", "The other algorithm", theirs)])
}

fn outcome(page: &Page, differing: &[Property]) -> Part {
    let is_ordering = page.has_logs();
    let line = |LogLine { process, entries, note }| {
        let note = note.map(|note| words(Role::Small, "", &format!(" {note}")));
        item([words(Role::Strong, "", &format!("{process} ")), rich(&entries), maybe(note)])
    };
    // A side is too narrow for the table of logs, which is still there for scripts to read.
    let table = (is_ordering && page.is_ours).then(|| block("", [pictures::logs(page)]).mark("hidden", ""));
    let lines = comparison::logs(&page.frame);
    let logs =
        (!lines.is_empty()).then(|| several([group(Role::List, "lines", lines.into_iter().map(line)), maybe(table)]));
    let costs = costs::costs(&page.frame);
    let costs = if page.is_presenting() {
        words(Role::Paragraph, "bill aside", &costs[0])
    } else {
        several([heading("Costs"), block("bill", costs.iter().map(|cost| words(Role::Block, "", cost)))])
    };
    let verdicts = verdicts::beside(page, page.is_presenting() || is_ordering, differing);
    block("verdicts", [maybe(logs), verdicts, costs]).mark("tabindex", "0")
}
