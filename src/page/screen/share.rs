//! Things to take away, and to bring in: links, the scenario as a file, and pictures.

use super::Page;
use super::part::{
    Part, Role, alert, block, button, heading, input, lead, maybe, menu, row, several, text, tick, words,
};
use crate::page::action::{Field, Share, Sharing};
use crate::page::state::FigureForm;
use crate::scenario::layers;
use crate::scene::export::Picture;
use crate::scene::instances;

/// A longer figure gets no preview, which is drawn again at every step.
const MOST_PREVIEWED: usize = 300;

pub fn tab(page: &Page) -> Part {
    let (state, site) = (page.state, &page.state.site);
    let errand = |name, label, share: Share| button(name, label, share).part();
    let draft = state.editor.draft.as_ref().filter(|draft| draft.error.is_some()).map(|_| {
        let warning =
            words(Role::Phrase, "alarm", "What you typed under Text has an error, and is not part of this run.");
        row([warning, errand("save-draft", "Save it as typed", Share::SaveDraft)])
    });
    let from_the_top = state.shares_from_the_top();
    let opens_at = |label, top| tick(Some("opens-at"), text(label), top == from_the_top, Share::FromTheTop(top).into());
    let title = if state.history.branch().purpose.is_lesson() {
        row([heading("A link to"), opens_at("the first caption", true), opens_at("this very step", false)])
    } else {
        heading("A link to this very step")
    };
    let warning = site.is_local().then(|| {
        let why = "This link works only on this computer. Name the course's copy of the page, or have others paste the link into theirs.";
        words(Role::Paragraph, "alarm small", why).mark("data-local", "")
    });
    let parts = [
        maybe(draft),
        title,
        Part::Copyable(("link", "Link", state.shared(Sharing::Link)).into()),
        row([
            button("copy-link", "Copy link", Share::Copy(Sharing::Link)).class("primary").part(),
            errand("copy-presenting", "Copy link that presents", Share::Copy(Sharing::Presenting)),
            errand("copy-frame", "Copy as iframe", Share::Copy(Sharing::Frame)),
        ]),
        maybe(warning),
        input(Field::Site, "Course's page", &site.course),
        input(Field::Pasted, "Open a link", &state.shown_in(Field::Pasted, "")),
        row([lead("The run as a file"), errand("save", "Save", Share::Save), Part::FilePicker]),
        figures(page),
    ];
    block("share", parts)
}

fn figures(page: &Page) -> Part {
    let (form, stack, figure) = (&page.state.site.figure, page.frame.stack(), page.state.figure());
    let typed = |index: usize, label| input(Field::Figure(index), label, &form.typed[index]);
    let toggle = |label, is_on, share: Share| tick(None, text(label), is_on, share.into());
    let save = |name, label, share: Share| button(name, label, share).disabled(figure.is_err()).part();

    let option = |name: &str, label: &str| (name.to_owned(), label.to_owned(), Share::Layer(name.into()).into());
    let mut options = vec![option("", "Layers as on screen"), option("all", "All layers")];
    for layer in layers::choices(stack) {
        let (name, interface) = (layers::name(stack, layer), &stack.layers[usize::from(layer)].listing.implements.name);
        options.push(option(&name, &format!("{interface} ({name})")));
    }
    options.extend(instances::are_in(&page.frame).then(|| option(FigureForm::INSTANCES, "Each instance as one box")));
    let chosen = options.iter().position(|(name, ..)| *name == form.layer).unwrap_or(0);
    let menu = (options.len() > 2).then(|| menu("figure-layer", "Layer", options, chosen));

    let preview = match &figure {
        Err(error) => alert("alarm", &format!("No figure: {error}.")),
        Ok((frame, choices)) if frame.number() - choices.from <= MOST_PREVIEWED => {
            let rows = Picture::Tikz.rows(frame, choices).into_iter().map(|row| Part::Drawing(row.into()));
            block(if form.is_monochrome { "preview monochrome" } else { "preview" }, rows)
        }
        Ok(_) => Part::Nothing,
    };
    several([
        heading("A figure"),
        block("row measures", [typed(0, "Width in cm"), typed(1, "From step"), typed(2, "to")]),
        row([
            maybe(menu),
            toggle("Monochrome", form.is_monochrome, Share::ToggleMonochrome),
            toggle("Question: outcomes blank", form.is_question, Share::ToggleQuestion),
        ]),
        row([
            lead("Diagram"),
            save("diagram-svg", "SVG", Share::Export(Picture::Diagram)),
            save("diagram-png", "PNG", Share::ExportPng(Picture::Diagram)),
            save("diagram-tikz", "TikZ", Share::Export(Picture::Tikz)),
        ]),
        row([
            lead("Stage"),
            save("stage-svg", "SVG", Share::Export(Picture::Stage)),
            save("stage-png", "PNG", Share::ExportPng(Picture::Stage)),
        ]),
        preview,
    ])
}
