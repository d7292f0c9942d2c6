//! Any job on screen: what it is doing, a way to stop it, and its sheets.

use super::Page;
use super::part::{Part, Role, alert, aside, block, button, group, heading, lead, maybe, row, several, text, words};
use crate::homework::{Cell, Sheet};
use crate::page::action::Work;
use crate::page::state::{Desk, Phase};

/// Nothing, until a job has been started at this desk.
pub fn task(page: &Page, desk: Desk) -> Part {
    let Some(task) = page.state.task(desk) else { return Part::Nothing };
    let (phase, status) = match &task.phase {
        Phase::Running(doing) => {
            ("running", row([button("stop-job", "Stop", Work::Stop(desk)).part(), lead(&format!("{doing}…"))]))
        }
        Phase::Done => ("done", Part::Nothing),
        Phase::Stopped => ("stopped", aside("Stopped before the end.")),
        Phase::Failed(why) => ("failed", no_answer(why)),
    };
    block("job", [status, several(task.sheets.iter().map(|it| sheet(page, it)))]).mark("data-job", phase)
}

fn sheet(page: &Page, Sheet { title, headings, rows, notes, picture, .. }: &Sheet) -> Part {
    let headings = headings.iter().map(|it| words(Role::HeadCell, "", it).mark("scope", "col"));
    let is_open = |cell: &Cell| cell.scenario.is_some() && cell.scenario == page.state.pile.opened;
    let line = |cells: &Vec<Cell>| {
        let row = group(Role::Row, "", cells.iter().enumerate().map(cell));
        row.mark_if(cells.iter().any(is_open), "aria-current", "true")
    };
    let table = group(Role::Table, "", [group(Role::Row, "", headings), several(rows.iter().map(line))]);
    let table = (!rows.is_empty()).then(|| block("scrolling", [table]).mark("tabindex", "0"));
    let plot = picture.clone().map(|svg| block("plot", [Part::Svg(svg)]));
    block("results", [heading(title), maybe(table), maybe(plot), several(notes.iter().map(|note| aside(note)))])
}

fn cell((column, cell): (usize, &Cell)) -> Part {
    let content = match &cell.scenario {
        Some(scenario) => button("open-story", &cell.label(), Work::Open(scenario.clone())).part(),
        None => text(&cell.label()),
    };
    group(if column == 0 { Role::HeadCell } else { Role::Cell }, "", [content])
        .mark_if(!cell.detail.is_empty(), "title", &cell.detail)
        .mark_if(cell.verdict.is_some(), "data-result", cell.verdict.map_or("", |verdict| verdict.name()))
}

pub(super) fn no_answer(why: &str) -> Part {
    let stop = if why.ends_with(['.', '?']) { "" } else { "." };
    alert("alarm", &format!("No answer: {why}{stop}"))
}
