//! The panels while presenting. There are no tabs: the caption says what is on show.

use super::part::{Part, Role, block, card, maybe, several, words};
use super::{Page, actions, insides, layers, pictures, stage, timeline, verdicts};
use crate::interface::View;
use crate::scenario::Panel;
use crate::scene::disk;

/// Those that the caption points at, and those that the lesson has chosen or else the usual ones that have room.
fn chosen(page: &Page) -> Vec<Panel> {
    let view = &page.state.view;
    let mut panels: Vec<Panel> = page.state.named_panels().collect();
    // The diagram is to a register or a group what the logs are to a broadcast.
    let is_charted = matches!(page.frame.setup().view(), View::Operations | View::Membership);
    panels.iter_mut().filter(|it| is_charted && **it == Panel::Logs).for_each(|it| *it = Panel::Diagram);
    let named = panels.clone();
    panels.extend(view.shows_listing.then_some(Panel::Rules));
    if view.staging.panels.as_ref().is_none_or(Vec::is_empty) {
        let is_reading = panels.contains(&Panel::Rules);
        let usual = [
            (Panel::Stage, true),
            (Panel::Diagram, !is_reading),
            (Panel::Logs, !view.shows_listing && !layers::shows_instances(page)),
            (Panel::Disk, !is_reading && !panels.contains(&Panel::Variables)),
        ];
        panels.extend(usual.into_iter().filter(|(_, is_wanted)| *is_wanted).map(|(panel, _)| panel));
    }
    // Each of these takes the place of another, unless the lesson names both. A key changes them back and forth.
    let rivals = [
        (Panel::Layers, Panel::Stage, view.shows_layers && page.state.has_panel(Panel::Layers)),
        (Panel::Instances, Panel::Diagram, layers::shows_instances(page)),
    ];
    for (panel, rival, is_on) in rivals {
        let has_both = named.contains(&panel) && named.contains(&rival);
        panels.retain(|&it| it != panel && (it != rival || !is_on || has_both));
        let staged = view.staging.panels.as_ref().is_some_and(|staged| staged.contains(&panel));
        panels.extend(if is_on { Some(panel) } else { staged.then_some(rival) });
    }
    panels.extend(view.why.map(|_| Panel::Diagram));
    panels
}

pub fn panels(page: &Page) -> Part {
    let chosen = chosen(page);
    let has = |panel| chosen.contains(&panel);
    let (logs, disk) = (has(Panel::Logs) && page.has_logs(), has(Panel::Disk) && page.frame.setup().is_logged());
    let is_charted = has(Panel::Diagram) || has(Panel::Costs);
    let is_roomy = !is_charted && !has(Panel::Instances) && !has(Panel::Rules) && !has(Panel::Variables);
    let is_roomy = is_roomy && !(has(Panel::Layers) && has(Panel::Stage)) && page.frame.setup().processes <= 4;
    let stores = [
        maybe(page.has_logs().then(|| block("", [pictures::logs(page)]).hidden_if(!logs))),
        maybe(disk.then(|| pictures::disk(page, if is_roomy { disk::FEW + 1 } else { disk::FEW - 1 }))),
    ];
    // The style sheet shows a spare listing where the screen has room for one.
    let class = match (has(Panel::Rules), has(Panel::Variables)) {
        (true, _) => "reader",
        (false, true) => "reader short",
        (false, false) => "reader spare",
    };
    let insides = insides::for_presenting(page, has(Panel::Variables), has(Panel::Rules) || !has(Panel::Variables));
    let inside = || card("opened", "The layers of a process", [layers::inside(page)]);
    let boxes = || [words(Role::Strong, "lead", "Each consensus as one box"), layers::instances(page)];
    let column = [
        verdicts::panel(page),
        card(if is_roomy { "stores roomy" } else { "stores" }, "Logs and disk", stores)
            .mark("tabindex", "0")
            .hidden_if(!logs && !disk),
        maybe((has(Panel::Layers) && has(Panel::Stage)).then(inside)),
        maybe(has(Panel::Instances).then(|| card("boxed", "Consensus instances", boxes()))),
        block("slot", [timeline::timeline(page)]).hidden_if(!is_charted),
        card(class, "Inside a process", [insides]),
    ];
    let is_alone = |panel| chosen.iter().all(|&it| it == panel || it == Panel::Verdicts);
    let is_solo = (is_alone(Panel::Stage) || is_alone(Panel::Layers)) && !page.state.view.shows_all_verdicts;
    let stage = [stage::stage(page).hidden_if(!has(Panel::Stage))];
    several([
        card(if has(Panel::Stage) { "theatre" } else { "theatre dark" }, "Stage", [several(stage), actions::bar(page)]),
        maybe((has(Panel::Layers) && !has(Panel::Stage)).then(inside)),
        block(if is_solo { "aside-column solo" } else { "aside-column" }, column),
    ])
}
