//! The tab in which a class is marked.

use super::part::{Part, Pick, Role, aside, block, button, lead, maybe, row, words};
use super::{Page, sheets};
use crate::page::action::Marking;
use crate::page::state::Desk;
use crate::scene::text::counted;

pub fn tab(page: &Page) -> Part {
    let (state, pile) = (page.state, &page.state.pile);
    let offer =
        |is_there: bool, name, label, action: Marking| maybe(is_there.then(|| button(name, label, action).part()));
    let is_another =
        state.assignment_on_show().is_some_and(|on_show| pile.assignment.as_ref().is_none_or(|it| it.1 != on_show.1));
    let assignment = row([
        lead("Assignment"),
        words(Role::Strong, "", pile.assignment.as_ref().map_or("none yet", |(name, _)| name)),
        offer(is_another, "take-assignment", "Use the one on show", Marking::TakeWhatIsOnShow),
        Part::Picker(Pick::Assignment),
    ]);
    let files = row([
        lead("Hand-ins"),
        maybe((!pile.files.is_empty()).then(|| words(Role::Strong, "", &counted(pile.files.len(), "file")))),
        Part::Picker(Pick::Files),
        Part::Picker(Pick::Folder),
        offer(!pile.files.is_empty(), "remove-files", "Remove the files", Marking::RemoveFiles),
    ]);
    let start = row([
        button("mark", "Mark", Marking::Start).class("primary").disabled(!pile.is_ready()).part(),
        offer(state.marks().is_some(), "save-marks", "Download CSV", Marking::Download),
        aside("Nothing leaves this browser, and a reload forgets it all."),
    ]);
    let assignment = assignment.mark("data-assignment", "");
    block("marking", [assignment, files, Part::Roster(pile.pasted.clone()), start, sheets::task(page, Desk::Marking)])
}
