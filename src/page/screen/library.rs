//! Runs to choose from: the site's lessons, challenges and exercises, and the user's own branches.

use strum::VariantArray;

use super::Page;
use super::part::{Part, Role, aside, block, button, group, heading, item, lead, maybe, row, several, words};
use crate::listing::library::Chapter;
use crate::page::action::{Change, Look, Move};
use crate::page::state::{Dialog, Listed, Tab};
use crate::scenario::{Cursor, History, Run};
use crate::scene::text::clipped;

const MAIN_LECTURE: &str = "lessons/03-a-false-suspicion.txt";

/// By chapter, each with its lessons beside its challenges. A file's number is its place in its folder.
pub fn lessons(page: &Page) -> Part {
    let all = page.state.site.catalogue.as_deref().unwrap_or_default();
    let shelf = |folder: &str, chapter| {
        let numbered = all.iter().filter(|it| it.path.starts_with(folder)).zip(1_usize..);
        let entry = |(Listed { path, title, .. }, number): (&Listed, usize)| {
            let name = if folder == "exercises" { "open-exercise" } else { "open-lesson" };
            let open = button(name, title, Change::Fetch(path.clone())).target(path).class("link");
            item([open.part()]).mark("value", &number.to_string())
        };
        let entries = numbered.filter(|(it, _)| it.chapter == chapter).map(entry);
        group(Role::Numbered, "shelf", entries).mark("aria-label", folder)
    };
    let chapter = |chapter: Option<Chapter>| {
        let parts =
            [heading(chapter.map_or("More", Chapter::title)), shelf("lessons", chapter), shelf("challenges", chapter)];
        maybe(
            all.iter()
                .any(|it| it.chapter == chapter && !it.path.starts_with("exercises"))
                .then(|| block("chapter", parts)),
        )
    };
    let main = all.iter().any(|it| it.path == MAIN_LECTURE).then(|| {
        button("main-lecture", "The main lecture", Change::Fetch(MAIN_LECTURE.into())).class("primary").part()
    });
    let own = [
        maybe(main),
        button("tour", "▶ The tour", Change::Tour).part(),
        button("open-author", "Write a lesson", Look::Tab(Tab::Author)).part(),
        button("new-algorithm", "New algorithm…", Look::Dialog(Some(Dialog::NewAlgorithm))).part(),
        Part::FilePicker,
    ];
    let chapters = Chapter::VARIANTS.iter().copied().map(Some).chain([None]).map(chapter);
    let exercises =
        |chapter: Option<Chapter>| {
            let is_there = all.iter().any(|it| it.chapter == chapter && it.path.starts_with("exercises"));
            maybe(is_there.then(|| {
                block("topic", [heading(chapter.map_or("More", Chapter::title)), shelf("exercises", chapter)])
            }))
        };
    let exercises = block("topics", Chapter::VARIANTS.iter().copied().map(Some).chain([None]).map(exercises));
    let exercises = all.iter().any(|it| it.path.starts_with("exercises")).then(|| {
        group(
            Role::Folded,
            "exercises",
            [words(Role::Summary, "", "Exercises: write, mend or judge an algorithm"), exercises],
        )
    });
    let columns = block("chapter", [heading("Lessons"), heading("Challenges")]);
    several([row(own), maybe(exercises), block("shelves", [columns, several(chapters)])])
}

pub fn branches(page: &Page) -> Part {
    let history = &page.state.history;
    let mut kept: Vec<usize> = (0..history.branches().len()).filter(|&it| !history.branches()[it].is_removed).collect();
    kept.sort_by_cached_key(|&index| (root_of(history, index), history.origin_of(index).is_some()));
    let branch = |index: usize| {
        let (name, is_shown) = (&history.branches()[index].name, index == history.current());
        let remove =
            button("forget", "×", Change::RemoveBranch(index)).target(&index).called(&format!("Remove {name}"));
        let switch = button("branch", name, Change::Switch(index, None)).pressed(is_shown).part();
        let class = if history.origin_of(index).is_some() { "twig" } else { "" };
        group(Role::Item, class, [switch, maybe((!is_shown).then(|| remove.class("link").part()))])
    };
    let removed = page.state.removed.last().map(|&index| {
        let undo = button("undo", "Undo", Change::BringBackBranch).part();
        row([lead(&format!("Removed “{}”.", clipped(&history.branches()[index].name, 30))), undo])
    });
    let runs = history.playback().runs();
    let scene = |(index, run): (usize, &Run)| {
        let name = format!("{}. {}", index + 1, run.scene().name().unwrap_or_default());
        button("scene", &name, Move::To(Cursor::on_caption(index, 0))).pressed(index == history.cursor().scene).part()
    };
    several([
        maybe((runs.len() > 1).then(|| several([heading("Scenes"), row(runs.iter().enumerate().map(scene))]))),
        heading("Branches"),
        group(Role::List, "items", kept.into_iter().map(branch)),
        maybe(removed),
        aside("Go back and act differently, and the run branches. Nothing is lost."),
    ])
}

/// Where the ways back from a branch end. Damaged storage may have them go in a circle.
fn root_of(history: &History, branch: usize) -> usize {
    let back = |&index: &usize| Some(history.origin_of(index)?.0);
    std::iter::successors(Some(branch), back).take(history.branches().len()).last().unwrap_or(branch)
}
