//! The panels while presenting. There are no tabs: the caption says what is on show.

use super::part::{Part, block, card, maybe, several};
use super::{Page, actions, insides, pictures, stage, timeline, verdicts};
use crate::scenario::Panel;
use crate::scene::disk;

/// Those that the caption points at, and those that the lesson has chosen or else the usual ones that have room.
fn chosen(page: &Page) -> Vec<Panel> {
    let view = &page.state.view;
    let mut panels: Vec<Panel> =
        page.state.pointed_panels().chain(view.shows_listing.then_some(Panel::Rules)).collect();
    if let Some(staged) = view.staging.panels.as_ref().filter(|staged| !staged.is_empty()) {
        panels.extend(staged);
        panels.extend(view.why.map(|_| Panel::Diagram));
        return panels;
    }
    let is_reading = panels.contains(&Panel::Rules);
    let usual = [
        (Panel::Stage, true),
        (Panel::Diagram, !is_reading || view.why.is_some()),
        (Panel::Logs, !view.shows_listing),
        (Panel::Disk, !is_reading && !panels.contains(&Panel::Variables)),
    ];
    panels.extend(usual.into_iter().filter(|(_, is_wanted)| *is_wanted).map(|(panel, _)| panel));
    panels
}

pub fn panels(page: &Page) -> Part {
    let chosen = chosen(page);
    let has = |panel| chosen.contains(&panel);
    let (logs, disk) = (has(Panel::Logs) && page.has_logs(), has(Panel::Disk) && page.frame.setup().is_logged());
    let stores = [
        maybe(page.has_logs().then(|| block("", [pictures::logs(page)]).hidden_if(!logs))),
        maybe(disk.then(|| pictures::disk(page, disk::FEW))),
    ];
    // The style sheet shows a spare listing where the screen has room for one.
    let class = match (has(Panel::Rules), has(Panel::Variables)) {
        (true, _) => "reader",
        (false, true) => "reader short",
        (false, false) => "reader spare",
    };
    let insides = insides::for_presenting(page, has(Panel::Variables), has(Panel::Rules) || !has(Panel::Variables));
    let column = [
        verdicts::panel(page),
        card("stores", "Logs and disk", stores).mark("tabindex", "0").hidden_if(!logs && !disk),
        block("slot", [timeline::timeline(page)]).hidden_if(!has(Panel::Diagram) && !has(Panel::Costs)),
        card(class, "Inside a process", [insides]),
    ];
    several([card("theatre", "Stage", [stage::stage(page), actions::bar(page)]), block("aside-column", column)])
}
