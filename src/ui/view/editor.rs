//! A text with line numbers, and some of its lines highlighted.

use std::fmt::Write;

use yew::{Html, html};

use super::Painter;
use super::markup::{element, list, words};
use crate::page::action::Edit;
use crate::page::screen::pictures::SheetProps;

pub fn sheet(painter: &Painter, SheetProps { text, around: (before, after), lines, marks }: SheetProps) -> Html {
    let mut numbers = String::new();
    lines.clone().for_each(|number| _ = writeln!(numbers, "{number}"));
    let mark = |(line, is_faulty): (usize, bool)| {
        html! { <div class={if is_faulty { "line faulty" } else { "line" }} style={format!("--line:{}", line + 1 - lines.start)} /> }
    };
    let oninput = painter.on_value(Box::new(move |text| Some(Edit::Type { before, after, text }.into())));
    html! {
        <div class="sheet"><div class="paper" style={format!("--lines:{}", lines.len())}>
            { list(marks.into_iter().map(mark)) }{ element("div", "numbers", words("pre", "", &numbers)) }
            <textarea name="scenario" aria-label="The run as text" spellcheck="false" autocapitalize="off" wrap="off" value={text} {oninput} />
        </div></div>
    }
}
