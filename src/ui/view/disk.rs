//! One process's memory and disk, apart. After a recovery, each record says what became of it.

use yew::{Html, html};

use super::markup::{element, list, maybe, rich, words};
use crate::page::screen::pictures::DiskProps;
use crate::scene::disk::RecordRow;

pub fn disk(DiskProps { class, process: p, disk: view }: DiskProps) -> Html {
    let record = |(index, row): (usize, &RecordRow)| {
        let restores =
            (view.is_recovery && !row.is_new).then(|| words("td", "restores", &format!("→ {}", row.restores)));
        html! {
            <tr class={row.is_new.then_some("fired")} style={format!("--i:{}", index.min(20))} data-record={row.kind.clone()}>
                { words("td", "number", &row.number.to_string()) }{ words("td", "", &row.kind) }{ element("td", "", rich(&row.detail)) }{ maybe(restores) }
            </tr>
        }
    };
    html! {
        <div {class}>
            { element("p", "memory", list([words("strong", "", &format!("{p}'s memory: ")), rich(&view.memory)])) }
            { element("p", "", list([words("strong", "", &format!("{p}'s disk: ")), rich(&view.title)])) }
            { maybe(view.earlier.as_ref().map(|earlier| words("small", "", earlier))) }
            <div class="records" tabindex="0">{ element("table", "", element("tbody", "", list(view.rows.iter().enumerate().map(record)))) }</div>
        </div>
    }
}
