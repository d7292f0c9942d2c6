//! Things to take away: links, the scenario as a file, and pictures.

use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Event, HtmlInputElement};
use yew::{Html, html};

use super::Page;
use super::widgets::{list, maybe, row, words};
use crate::scene::export::Picture;
use crate::ui::action::{Errand, Sharing};
use crate::ui::browser::errands;

pub fn tab(page: &Page) -> Html {
    let errand = |name, label, errand: Errand| page.button(name, label, errand).draw();
    let draft = page.state.draft.as_ref().filter(|draft| draft.error.is_some()).map(|_| {
        row([
            words("span", "alarm", "What you typed under Text has an error, and is not part of this run."),
            errand("save-draft", "Save it as typed", Errand::SaveDraft),
        ])
    });
    list([
        maybe(draft),
        words("h2", "", "A link to this very step"),
        html! { <input type="text" class="wide" name="link" aria-label="Link" readonly=true value={errands::shared(Sharing::Link, page.state)} /> },
        row([
            page.button("copy-link", "Copy link", Errand::Copy(Sharing::Link)).class("primary").draw(),
            errand("copy-presenting", "Copy link that presents", Errand::Copy(Sharing::Presenting)),
            errand("copy-frame", "Copy as iframe", Errand::Copy(Sharing::Frame)),
        ]),
        words("h2", "", "The run as a file"),
        row([
            errand("save", "Save", Errand::SaveScenario),
            file_picker(page),
            words("span", "aside", "or drop one on the page"),
        ]),
        words("h2", "", "Pictures, up to this step"),
        row([
            words("span", "lead", "Diagram"),
            errand("diagram-svg", "SVG", Errand::Export(Picture::Diagram)),
            errand("diagram-png", "PNG", Errand::ExportPng(Picture::Diagram)),
            errand("diagram-tikz", "TikZ", Errand::Export(Picture::Tikz)),
            words("span", "lead", "Stage"),
            errand("stage-svg", "SVG", Errand::Export(Picture::Stage)),
            errand("stage-png", "PNG", Errand::ExportPng(Picture::Stage)),
        ]),
    ])
}

pub fn file_picker(page: &Page) -> Html {
    let onchange = page.on_some(|event: Event| {
        let input: HtmlInputElement = JsValue::from(event.target()?).unchecked_into();
        let file = input.files()?.get(0)?;
        // Otherwise the same file, edited and picked again, would be no change.
        input.set_value("");
        Some(Errand::OpenFile(file).into())
    });
    html! { <label class="picker">{ "Open a file" }<input type="file" name="file" {onchange} /></label> }
}
