//! Things to take away, and to bring in: links, the scenario as a file, and pictures.

use super::Page;
use super::part::{Part, Role, block, button, heading, input, lead, maybe, row, text, tick, words};
use crate::page::action::{Field, Share, Sharing};
use crate::scene::export::Picture;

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
        row([
            lead("Diagram"),
            errand("diagram-svg", "SVG", Share::Export(Picture::Diagram)),
            errand("diagram-png", "PNG", Share::ExportPng(Picture::Diagram)),
            errand("diagram-tikz", "TikZ", Share::Export(Picture::Tikz)),
            lead("Stage"),
            errand("stage-svg", "SVG", Share::Export(Picture::Stage)),
            errand("stage-png", "PNG", Share::ExportPng(Picture::Stage)),
        ]),
    ];
    block("share", parts)
}
