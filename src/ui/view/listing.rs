//! A listing as the book would set it, with what a step did in it; and the same being edited.

use yew::{Html, Properties, component, html};

use super::Painter;
use super::markup::{element, list, maybe, plain, rich, words};
use crate::listing::syntax::SYMBOLS;
use crate::page::action::Code;
use crate::page::screen::pictures::{CodeLine, CodeProps, ListingProps};
use crate::page::screen::style_class;
use crate::scene::diff::Change;
use crate::scene::listing::{Line, Presence};

pub fn listing(ListingProps { class, lines, aim, occasion, are_marks_old }: ListingProps) -> Html {
    let line = |(index, line): (usize, Line)| {
        let ran = (!line.ran.is_empty()).then_some(if are_marks_old { "earlier" } else { "true" });
        html! { <ListingLine {line} {ran} is_aim={aim == Some(index)} /> }
    };
    html! { <div {class} tabindex="0" data-occasion={occasion}>{ list(lines.into_iter().enumerate().map(line)) }</div> }
}

#[derive(PartialEq, Properties)]
struct LineProps {
    line: Line,
    ran: Option<&'static str>,
    is_aim: bool,
}

/// A component, so that the many lines that a step leaves alone are not drawn again.
#[component]
fn ListingLine(LineProps { line, ran, is_aim }: &LineProps) -> Html {
    let presence = match line.presence {
        Presence::Plain => "",
        Presence::Faint => " faint",
        Presence::LeftOut => " gone",
        Presence::Instead => " changed",
        Presence::Dormant => " dormant",
    };
    let change = match line.change {
        Change::Same => "",
        Change::Changed | Change::Added => " changed",
        Change::Removed => " gone",
    };
    let indent = line.pieces.first().map_or(0, |(_, piece)| piece.len() - piece.trim_start().len());
    let pieces = line.pieces.iter().enumerate().map(|(index, (style, text))| {
        piece(style.map_or("", style_class), if index == 0 { text.trim_start() } else { text })
    });
    let order: Vec<String> = line.ran.iter().map(u32::to_string).collect();
    let notes = [
        line.waits.as_ref().map(|why| element("div", "waits", rich(why))),
        line.error.as_ref().map(|why| words("div", "waits alarm", why)),
    ];
    html! {
        <div class={format!("rule{presence}{change}{}", if *is_aim { " aim" } else { "" })} style={format!("--indent:{indent}")}
            data-line={line.number.map(|number| number.to_string())} data-ran={*ran}
            data-order={(!order.is_empty()).then(|| order.join(","))}>
            { element("div", "words", list(pieces)) }{ list(notes.map(maybe)) }
        </div>
    }
}

fn piece(class: &str, text: &str) -> Html {
    if class.is_empty() { plain(text) } else { words("span", class, text) }
}

/// The text area takes the typing and is see-through. The same text lies beneath it, in colour.
pub fn code(painter: &Painter, CodeProps { text, lines }: CodeProps) -> Html {
    let line = |CodeLine { pieces, is_changed, was, is_faulty, is_locked }| {
        let marks = [
            (is_changed, " changed"),
            (!is_changed && !String::is_empty(&was), " shortened"),
            (is_faulty, " faulty"),
            (is_locked, " locked"),
        ];
        let class: String = marks.iter().filter(|(is_on, _)| *is_on).map(|(_, class)| *class).collect();
        let title = (!was.is_empty()).then(|| format!("The book's text has here:\n{was}"));
        html! { <div {class} {title}>{ list(pieces.iter().map(|(class, text)| piece(class, text))) }</div> }
    };
    let symbol = |&(symbol, typed, name): &(&'static str, &'static str, &'static str)| {
        html! { <button type="button" data-symbol={name} title={format!("Or type \\{name} and Tab, or just {typed}")}>{ symbol }</button> }
    };
    let oninput = painter.on_value(Box::new(|text| Some(Code::Type(text).into())));
    html! { <>
        { element("div", "symbols", list(SYMBOLS.iter().map(symbol))) }
        <div class="sheet"><div class="code">
            <div class="coloured" aria-hidden="true">{ list(lines.into_iter().map(line)) }</div>
            <textarea name="listing" data-editor="" aria-label="The listing" spellcheck="false" autocapitalize="off" autocomplete="off" value={text} {oninput} />
        </div></div>
    </> }
}
