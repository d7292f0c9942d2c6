//! The editor for listings: which module, its text with the changes marked, and what is wrong with it.

use strum::VariantArray;

use super::Page;
use super::part::{Part, Role, alert, block, button, group, heading, item, lead, maybe, menu, several, words};
use super::pictures::{CodeLine, CodeProps};
use crate::interface;
use crate::listing::library::Chapter;
use crate::listing::program::Span;
use crate::listing::{self, signatures, syntax};
use crate::page::action::{Code, Look};
use crate::page::state::{Dialog, Markup};
use crate::scene::diff::{self, Change};
use crate::scene::text::plain;
use crate::scene::{sentence, titles};

pub fn tab(page: &Page) -> Part {
    let (state, stack) = (page.state, page.frame.stack());
    let ((index, layer), draft) = (state.coded_layer(), state.listing_draft());
    let markup = state.markup();
    let error = draft.and_then(|draft| draft.error.as_ref());
    // Until the pause in the typing, places in the last text that was read mean nothing in this one.
    let is_read = draft.is_none_or(|draft| draft.is_tried);
    let warnings = if error.is_none() { &markup.warnings[..] } else { &[] };
    let stopped =
        page.frame.run.end().world.error.as_ref().map(|stopped| &stopped.error).filter(|it| it.layer == index);

    let mut stretches: Vec<(Span, &str)> = markup.styles.iter().map(|&(span, it)| (span, style_class(it))).collect();
    let mut faulty = None;
    if is_read {
        stretches.extend(warnings.iter().map(|warning| (warning.span, "doubtful")));
        let place = error.and_then(|error| error.listing.as_ref()).map(|it| it.1.span);
        stretches.extend(place.map(|span| (span, "mistaken")));
        faulty = place.map(|span| span.line).or(stopped.map(|error| error.line).filter(|_| error.is_none()));
    }
    let mut code = CodeProps { text: markup.text.clone(), lines: lines(&markup, &stretches, faulty) };
    let locked = state.locked_lines(&markup.text).unwrap_or_default();
    code.lines.iter_mut().zip(1..).for_each(|(line, number)| line.is_locked = locked.binary_search(&number).is_ok());

    let modules =
        (0..stack.layers.len() as u8).map(|it| (it.to_string(), titles::layer_title(stack, it), Code::Open(it).into()));
    let revert =
        button("revert", "Back to the book's text", if layer.own.is_some() { Code::Revert } else { Code::Discard });
    let tools = [
        menu("module", "The module to edit", modules.collect(), index.into()),
        maybe(layer.shelved.map(|_| revert.disabled(!markup.is_changed).part())),
        super::verify::start(page),
        button("new-algorithm", "New algorithm…", Look::Dialog(Some(Dialog::NewAlgorithm))).part(),
    ];
    block(
        "editor",
        [block("row tools", tools), Part::Code(code.into()), report(page, error, warnings).mark("tabindex", "0")],
    )
}

/// It keeps its room when it has nothing to say, so that an error never hides the line being typed.
fn report(page: &Page, error: Option<&crate::scenario::Error>, warnings: &[listing::Error]) -> Part {
    let sentence = |text: String| {
        let stop = if text.ends_with(['?', '.']) { "" } else { "." };
        format!("L{}{stop}", text.strip_prefix('l').unwrap_or(&text))
    };
    if let Some(error) = error {
        let why = match &error.listing {
            Some(place) => sentence(place.1.to_string()),
            None => format!("This cannot run: {}.", error.cause.trim_end_matches('.')),
        };
        let discard =
            block("choices", [button("discard", "Discard", Code::Discard).called("Discard what does not read").part()]);
        return block(
            "report error",
            [alert("", &format!("{why} The last text that read is still running.")), discard],
        );
    }
    // Where it stops at the step on show, the page's own alert says so.
    if let Some(stopped) =
        page.frame.run.end().world.error.as_ref().filter(|_| sentence::failure(&page.frame).is_none())
    {
        let why = format!("At step {}, {}.", stopped.step, plain(&stopped.describe(page.frame.setup())));
        return block("report error", [words(Role::Paragraph, "", &why)]);
    }
    let undo = page
        .state
        .coding
        .discarded
        .as_ref()
        .map(|_| button("undo", "Bring back the discarded text", Code::BringBack).part());
    let advice = warnings.is_empty().then(|| {
        lead("The run follows as you type. For a symbol, click it or type its name and Tab, as in \\in. Esc and then Tab leaves the text.")
    });
    let warnings =
        warnings.iter().map(|warning| words(Role::Item, "", &format!("⚠ {}", sentence(warning.to_string()))));
    block("report", [block("", [maybe(undo), maybe(advice), group(Role::List, "warnings", warnings)])])
}

pub fn style_class(style: syntax::Style) -> &'static str {
    match style {
        syntax::Style::Keyword => "keyword",
        syntax::Style::Event => "event",
        syntax::Style::Constant => "constant",
        syntax::Style::Comment => "comment",
    }
}

/// The text cut into pieces, each with the class of the last stretch that covers it.
fn lines(markup: &Markup, stretches: &[(Span, &'static str)], faulty: Option<u32>) -> Vec<CodeLine> {
    let (text, book) = (&markup.text, markup.book.as_deref());
    let mut classes = vec![""; text.len()];
    for (span, class) in stretches {
        let (start, end) = (span.start as usize, span.end.max(span.start + 1) as usize);
        classes.get_mut(start..end.min(text.len())).into_iter().flatten().for_each(|it| *it = class);
    }
    let mut lines = vec![CodeLine::default()];
    for (place, c) in text.char_indices() {
        let Some(line) = lines.last_mut().filter(|_| c != '\n') else {
            lines.push(CodeLine::default());
            continue;
        };
        match line.pieces.last_mut() {
            Some((class, piece)) if *class == classes[place] => piece.push(c),
            _ => line.pieces.push((classes[place], c.into())),
        }
    }
    let mut removed = Vec::new();
    for &diff::Line { change, old, new } in &markup.changes {
        removed.extend(old.filter(|_| change != Change::Same).and_then(|old| book?.lines().nth(old)));
        if let Some(line) = new.and_then(|new| lines.get_mut(new)) {
            (line.is_changed, line.was) = (change != Change::Same, std::mem::take(&mut removed).join("\n"));
        }
    }
    if let Some(last) = lines.last_mut().filter(|_| !removed.is_empty()) {
        last.was = removed.join("\n");
    }
    if let Some(line) = faulty.and_then(|number| lines.get_mut((number as usize).checked_sub(1)?)) {
        line.is_faulty = true;
    }
    lines
}

/// The interfaces that a new algorithm can implement.
pub fn new_algorithm() -> Part {
    let choice = |signature: &'static signatures::Signature| {
        item([button("new", signature.name, Code::New(signature)).target(&signature.name).part()])
    };
    let chapter = |&chapter: &Chapter| {
        let all =
            signatures::ALL.iter().filter(|it| Chapter::of(it.name) == Some(chapter) && interface::of(it).is_some());
        several([heading(chapter.title()), group(Role::List, "row", all.map(choice))])
    };
    let title = words(Role::Strong, "", "Start a new algorithm that implements");
    block("interfaces", [title, several(Chapter::VARIANTS.iter().map(chapter))])
}
