//! The run as text. It is replayed as it is typed; an error is shown at its line, and the last good run stays.

use std::fmt::Write;
use std::rc::Rc;

use yew::{Html, html};

use super::Page;
use super::widgets::{element, list, maybe, row, words};
use crate::scene::excerpt::{Excerpt, LINES};
use crate::ui::action::{Change, Look};

pub fn tab(page: &Page) -> Html {
    let (history, draft, text) = (&page.state.history, page.state.draft.as_ref(), page.state.text());
    let excerpt = Excerpt::of(text, page.state.excerpt, draft.and_then(|draft| draft.rest));
    let (lines, bytes) = (excerpt.lines.clone(), excerpt.bytes.clone());
    let mut numbers = String::new();
    lines.clone().for_each(|number| _ = writeln!(numbers, "{number}"));

    let error = draft.and_then(|draft| draft.error.as_ref());
    let failures: Vec<_> = history.playback().failures().take(20).filter(|_| error.is_none()).collect();
    let step = page.frame.number();
    let here = (step > 0 && error.is_none())
        .then(|| history.playback().line_number(history.cursor().scene, page.frame.run.line_of(step)));
    let faults = error.into_iter().chain(&failures).filter_map(|error| Some((error.line?, "line faulty")));
    let marks = here
        .map(|line| (line, "line"))
        .into_iter()
        .chain(faults)
        .filter(|(line, _)| lines.contains(line))
        .map(|(line, class)| html! { <div {class} style={format!("--line:{}", line + 1 - lines.start)} /> });
    let complaint = error.map(|error| {
        let show = error.line.map(|line| page.button("show-line", "Show the line", Look::Line(line)).draw());
        let undo = element("div", "choices", list([maybe(show), page.button("discard", "Discard this text", Change::DiscardDraft).draw()]));
        html! { <div class="error"><p role="alert">{ format!("{error}{} The last good run is still on show.", if error.cause.ends_with(['?', '.']) { "" } else { "." }) }</p>{ undo }</div> }
    });
    html! {
        <div class="editor">
            { maybe((!excerpt.is_whole()).then(|| pager(page, &excerpt))) }
            <div class="sheet"><div class="paper" style={format!("--lines:{}", lines.len())}>
                { list(marks) }{ element("div", "numbers", words("pre", "", &numbers)) }
                <textarea name="scenario" aria-label="The run as text" spellcheck="false" autocapitalize="off" wrap="off" value={text[bytes.clone()].to_owned()}
                    oninput={page.on_value(Rc::new(move |typed| Change::Type(bytes.clone(), typed).into()))} />
            </div></div>
            { maybe(complaint) }
            { maybe(failures.first().map(|failure| html! { <div class="error"><p role="status">{ failure.to_string() }</p></div> })) }
        </div>
    }
}

fn pager(page: &Page, Excerpt { lines, total_lines, .. }: &Excerpt) -> Html {
    let turn = |name, sign, called, line: Option<usize>| {
        page.button(name, sign, Look::Line(line.unwrap_or(1))).called(called).disabled(line.is_none()).draw()
    };
    let later = Some(lines.end).filter(|line| line <= total_lines);
    row([
        turn("earlier-lines", "‹", "Earlier lines", lines.start.checked_sub(LINES)),
        turn("later-lines", "›", "Later lines", later),
        turn("last-lines", "»", "Last lines", later.and(Some(*total_lines))),
        words(
            "span",
            "lead",
            &format!("Lines {} to {} of {total_lines}. Share saves them all.", lines.start, lines.end - 1),
        ),
    ])
}
