//! The run as text. It is replayed as it is typed; an error is shown at its line, and the last good run stays.

use super::Page;
use super::part::{Part, Role, alert, block, button, lead, maybe, row, several, words};
use super::pictures::SheetProps;
use crate::page::action::Edit;
use crate::scenario::Error;
use crate::scene::excerpt::{Excerpt, LINES};
use crate::scene::text::counted;

pub fn tab(page: &Page) -> Part {
    let (history, editor, text) = (&page.state.history, &page.state.editor, page.state.text());
    let draft = editor.draft.as_ref();
    let excerpt = Excerpt::of(text, editor.excerpt, draft.and_then(|draft| draft.rest));
    let error = draft.and_then(|draft| draft.error.as_ref());
    let failures: Vec<Error> = history.playback().failures().take(20).filter(|_| error.is_none()).collect();
    let step = Some(page.frame.number()).filter(|&step| step > 0 && error.is_none());
    let here = step.map(|step| history.playback().line_number(history.cursor().scene, page.frame.run.line_of(step)));
    let faults = error.into_iter().chain(&failures).filter_map(|error| Some((error.line?, true)));
    let marks = here.map(|line| (line, false)).into_iter().chain(faults);
    let sheet = SheetProps {
        text: excerpt.shown(text),
        around: (excerpt.bytes.start, text.len() - excerpt.bytes.end),
        lines: excerpt.lines.clone(),
        marks: marks.filter(|(line, _)| excerpt.lines.contains(line)).collect(),
    };
    // This keeps its room when it has nothing to say, so that an error never hides the line being typed.
    let status = match (error, failures.first()) {
        (Some(error), _) => complaint(error),
        (None, Some(failure)) => {
            block("report error", [words(Role::Paragraph, "", &failure.to_string()).mark("role", "status")])
        }
        (None, None) => block("report", [others(page)]),
    };
    block(
        "editor",
        [
            maybe((!excerpt.is_whole()).then(|| pager(&excerpt))),
            Part::Sheet(sheet.into()),
            status.mark("tabindex", "0"),
        ],
    )
}

fn complaint(error: &Error) -> Part {
    let stop = if error.cause.ends_with(['?', '.']) { "" } else { "." };
    let show = error.line.map(|line| button("show-line", "Show the line", Edit::Line(line)).part());
    let choices = block("choices", [maybe(show), button("discard", "Discard this text", Edit::Discard).part()]);
    block("report error", [alert("", &format!("{error}{stop} The last good run is still on show.")), choices])
}

/// The texts that are not in the editor, but can be had back.
fn others(page: &Page) -> Part {
    let editor = &page.state.editor;
    let aside = editor.aside.iter().enumerate().rev().map(|(index, text)| {
        let label = format!("Take up {} that did not run", counted(text.lines().count(), "line"));
        button("take-up", &label, Edit::TakeUp(index)).target(&index).part()
    });
    let undo =
        (!editor.discarded.is_empty()).then(|| button("undo", "Bring back the discarded text", Edit::BringBack).part());
    if editor.aside.is_empty() && undo.is_none() {
        return lead("The run follows as you type. The run that you started from stays under Branches.");
    }
    row([several(aside), maybe(undo)])
}

fn pager(Excerpt { lines, total_lines, .. }: &Excerpt) -> Part {
    let turn = |name, sign, called, line: Option<usize>| {
        button(name, sign, Edit::Line(line.unwrap_or(1))).called(called).disabled(line.is_none()).part()
    };
    let later = Some(lines.end).filter(|line| line <= total_lines);
    row([
        turn("earlier-lines", "‹", "Earlier lines", lines.start.checked_sub(LINES)),
        turn("later-lines", "›", "Later lines", later),
        turn("last-lines", "»", "Last lines", later.and(Some(*total_lines))),
        lead(&format!("Lines {} to {} of {total_lines}. Share saves them all.", lines.start, lines.end - 1)),
    ])
}
