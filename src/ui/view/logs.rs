//! The logs side by side, a column for each consensus instance, or else as a picture with a table for screen readers.

use yew::{Html, Properties, component, html};

use super::Painter;
use super::markup::{element, hue_class, list, maybe, picture, plain, words};
use crate::model::Round;
use crate::page::action::Look;
use crate::page::screen::part::button;
use crate::page::screen::pictures::LogsProps;
use crate::scene::drawing::whole;
use crate::scene::logs::{Cell, Row, Stage, Tile};
use crate::scene::text::clipped;

/// How many entries are drawn of one instance, and of all the earlier ones together.
const MOST_TILES: usize = 60;
const EARLIER_TILES: usize = 12;

pub fn table(painter: &Painter, LogsProps { class, table, picture: drawn, open, is_ours }: LogsProps) -> Html {
    if let Some(drawing) = drawn {
        let rows = list(table.rows.into_iter().map(|each| line(each, true, is_ours)));
        let style = format!("--w:{};--h:{}", whole(drawing.size.x), whole(drawing.size.y));
        let table = element("div", "unseen", element("table", "", element("tbody", "", rows)));
        return html! { <div class={class + " deliveries"} {style}>{ picture(&drawing) }{ table }</div> };
    }
    let opener = |round: Round, label: &str, called: &str| {
        let toggle = button("instance", label, Look::Instance((open != Some(round)).then_some(round)));
        let toggle = toggle.target(&round).called(&format!("{label}: {called}")).pressed(open == Some(round));
        if is_ours { painter.button(*toggle) } else { plain(label) }
    };
    let heads = table
        .instances
        .clone()
        .map(|round| element("th", "", opener(round, &format!("#{round}"), "open this instance")));
    let first = *table.instances.start();
    let earlier = (first > 1).then(|| {
        element("th", "earlier", opener(first - 1, &format!("#1 to #{}", first - 1), "open the last of these"))
    });
    let rows = table.rows.into_iter().map(|each| line(each, first > 1, is_ours));
    let fork = table.fork.map(|(position, round)| {
        element(
            "p",
            "alarm",
            list([plain(&format!("Fork at position {position}, in ")), opener(round, &format!("#{round}"), "open it")]),
        )
    });
    let head = element(
        "tr",
        "",
        list([
            element(
                "th",
                "",
                words("small", "", if *table.instances.end() >= first + 7 { "‹ instance" } else { "instance" }),
            ),
            maybe(earlier),
            list(heads),
            words("th", "", "unordered"),
        ]),
    );
    html! {
        <div {class}>
            <div class="sideways" tabindex="0"><table aria-label="Logs, by consensus instance">{ element("thead", "", head) }{ element("tbody", "", list(rows)) }</table></div>
            { maybe(fork) }
        </div>
    }
}

fn line(row: Row, has_earlier: bool, is_ours: bool) -> Html {
    let name =
        list([plain(&row.process.to_string()), maybe(row.note.map(|note| words("small", "", &format!(" {note}"))))]);
    let cell = |cell: Cell| {
        let key = cell.instance;
        html! { <LogCell {key} {is_ours} {cell} /> }
    };
    html! {
        <tr data-log={is_ours.then(|| row.process.to_string())}>
            <th scope="row">{ name }</th>{ maybe(has_earlier.then(|| cell(row.earlier))) }{ list(row.cells.into_iter().map(cell)) }{ list([cell(row.unordered)]) }
        </tr>
    }
}

#[derive(PartialEq, Properties)]
struct CellProps {
    cell: Cell,
    is_ours: bool,
}

/// A component, so that the many cells that a step leaves alone are not drawn again.
#[component]
fn LogCell(CellProps { cell, is_ours }: &CellProps) -> Html {
    let (class, note) = match cell.stage {
        Stage::Empty => ("", ""),
        Stage::Unordered => ("unordered", ""),
        Stage::Early => ("", "made early"),
        Stage::Joined => ("", "running"),
        Stage::Proposed => ("proposed", "proposed"),
        Stage::Held => ("held", "held"),
        Stage::Discarded => ("", "decision discarded"),
        Stage::Logged => ("logged", ""),
    };
    let tile = |Tile { entry, hue, position, forks }: &Tile| {
        let class = format!("tile {}{}", hue_class(Some(*hue)), if *forks { " forks" } else { "" });
        let title = format!(
            "{} from {}{}",
            entry.text,
            entry.from,
            position.map_or(String::new(), |position| format!(", position {position}"))
        );
        html! { <span {class} {title} data-entry={(*is_ours && position.is_some()).then_some("")}>{ if position.is_some() { entry.text.to_string() } else { clipped(&entry.text, 12) } }</span> }
    };
    // The start of a long stretch stays in the page, for scripts, but is never laid out.
    let most = if cell.instance == 0 { EARLIER_TILES } else { MOST_TILES };
    let (folded, shown) = cell.tiles.split_at(cell.tiles.len().saturating_sub(most));
    let bare = |tile: &Tile| html! { <span key={tile.position.unwrap_or(0)} data-entry={is_ours.then_some("")}>{ &*tile.entry.text }</span> };
    let count = |count: usize| (count > 0).then(|| words("small", "", &format!("+{count}")));
    let folded = (!folded.is_empty()).then(|| {
        list([maybe(count(folded.len())), html! { <span hidden=true>{ list(folded.iter().map(bare)) }</span> }])
    });
    element(
        "td",
        class,
        list([
            maybe(folded),
            list(shown.iter().map(tile)),
            maybe(count(cell.more)),
            maybe((!note.is_empty()).then(|| words("small", "", note))),
        ]),
    )
}
