//! Runs to choose from: the site's lessons and challenges, and the user's own branches.

use yew::Html;

use super::widgets::{element, list, maybe, row, words};
use super::{Page, share};
use crate::scenario::{Branch, Cursor};
use crate::ui::action::{Change, Errand, Look, Move};
use crate::ui::state::Tab;

pub fn lessons(page: &Page) -> Html {
    let shelf = |folder: &str, heading| {
        let entries = page.state.catalogue.iter().flatten().filter(|(path, _)| path.starts_with(folder));
        let entry = |(path, title): &(String, String)| {
            element(
                "li",
                "",
                page.button("open-lesson", title, Errand::OpenAsset(path.clone())).target(path).class("link").draw(),
            )
        };
        element("div", "", list([words("h2", "", heading), element("ol", "shelf", list(entries.map(entry)))]))
    };
    let own = [
        page.button("tour", "▶ The false suspicion", Change::Tour).draw(),
        page.button("open-author", "Write a lesson", Look::Tab(Tab::Author)).draw(),
        share::file_picker(page),
    ];
    list([
        row(own),
        element("div", "shelves", list([shelf("lessons/", "Lessons"), shelf("challenges/", "Challenges")])),
    ])
}

pub fn branches(page: &Page) -> Html {
    let history = &page.state.history;
    let all = || history.branches().iter().enumerate();
    let item = |(index, branch): (usize, &Branch)| {
        let is_shown = index == history.current();
        let forget = (!is_shown).then(|| {
            page.button("forget", "×", Change::Forget(index))
                .called(&format!("Forget {}", branch.name))
                .class("link")
                .draw()
        });
        let switch = page.button("branch", &branch.name, Change::Switch(index, None)).pressed(is_shown).draw();
        element("li", if branch.origin.is_some() { "twig" } else { "" }, list([switch, maybe(forget)]))
    };
    let families = all().filter(|(_, branch)| branch.origin.is_none()).map(|root| {
        let offspring = all().filter(|(_, branch)| branch.origin.is_some_and(|(origin, _)| origin == root.0));
        list([root].into_iter().chain(offspring).map(item))
    });
    let runs = history.playback().runs();
    let scene = |(index, run): (usize, &crate::scenario::Run)| {
        let name = format!("{}. {}", index + 1, run.scene().name().unwrap_or_default());
        page.button("scene", &name, Move::To(Cursor::on_caption(index, 0)))
            .pressed(index == history.cursor().scene)
            .draw()
    };
    list([
        maybe((runs.len() > 1).then(|| list([words("h2", "", "Scenes"), row(runs.iter().enumerate().map(scene))]))),
        words("h2", "", "Branches"),
        element("ul", "items", list(families)),
        words("p", "aside", "Go back and act differently, and the run branches. Nothing is lost."),
    ])
}
