//! The run as text. It is replayed as it is typed; an error is shown at its line, and the last good run stays.

use std::fmt::Write;
use std::rc::Rc;

use yew::{Html, html};

use super::Page;
use super::widgets::{element, list, maybe, words};
use crate::ui::action::{Change, Errand};

/// Beyond this, numbering every line would cost more than a step may.
const MOST_NUMBERED: usize = 3_000;

pub fn tab(page: &Page) -> Html {
    let (history, draft) = (&page.state.history, page.state.draft.as_ref());
    let text = draft.map_or(&history.branch().text, |draft| &draft.text);
    let lines = text.bytes().filter(|&byte| byte == b'\n').count() + 1;
    let mut numbers = String::new();
    (1..=lines.min(MOST_NUMBERED)).for_each(|number| _ = writeln!(numbers, "{number}"));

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
        .map(|(line, class)| html! { <div {class} style={format!("--line:{line}")} /> });
    let complaint = error.map(|error| {
        let show = error.line.map(|_| page.button("show-line", "Show the line", Errand::ShowFault).draw());
        let undo = element("div", "choices", list([maybe(show), page.button("discard", "Discard this text", Change::DiscardDraft).draw()]));
        html! { <div class="error"><p role="alert">{ format!("{error}{} The last good run is still on show.", if error.cause.ends_with(['?', '.']) { "" } else { "." }) }</p>{ undo }</div> }
    });
    html! {
        <div class="editor">
            <div class="sheet"><div class="paper" style={format!("--lines:{lines}")}>
                { list(marks) }{ element("div", "numbers", words("pre", "", &numbers)) }
                <textarea name="scenario" aria-label="The run as text" spellcheck="false" autocapitalize="off" wrap="off" value={text.clone()}
                    oninput={page.on_value(Rc::new(|text| Change::Type(text).into()))} />
            </div></div>
            { maybe(complaint) }
            { maybe(failures.first().map(|failure| html! { <div class="error"><p role="status">{ failure.to_string() }</p></div> })) }
        </div>
    }
}
