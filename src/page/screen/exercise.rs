//! An exercise's statement and terms, and what the worker says of the answer.

use super::Page;
use super::part::{Part, Role, alert, block, button, heading, input, live, maybe, row, several, words};
use crate::homework::Cell;
use crate::page::action::{Change, Code, Field, Move, Share, Sharing, Work};
use crate::page::state::{Desk, Phase, Tab};
use crate::scenario::{Clause, Command, Cursor, Note, Scene, Term};
use crate::scene::text::{and, counted};
use crate::search::Verdict;

pub fn card(page: &Page) -> Option<Part> {
    let state = page.state;
    let (standing, content) = match state.seeded_scene() {
        Some(_) => ("unnamed", naming(page)),
        None => attempt(page, state.history.exercise()?),
    };
    Some(block("challenge", [heading("Exercise"), content]).mark("data-exercise", standing))
}

fn naming(page: &Page) -> Part {
    let said = match page.state.task(Desk::Exercise).map(|task| &task.phase) {
        Some(Phase::Running(_)) => paragraph("Making your version…"),
        Some(Phase::Failed(why)) => alert("alarm", &format!("There is no version for you: {why}.")),
        _ => Part::Nothing,
    };
    several([
        paragraph("Each student has a version of their own. Type your name as the course has it, and press Enter."),
        input(Field::Student, "Your name", &page.state.shown_in(Field::Student, "")),
        live(said),
    ])
}

fn attempt(page: &Page, set: &Scene) -> (&'static str, Part) {
    let (state, wants_a_listing) = (page.state, set.task().is_some_and(|task| task.wants_a_listing()));
    let statement = state.history.playback().runs()[0].captions().last();
    // While it is the caption on show, it stands below already.
    let statement = statement.filter(|&statement| state.caption() != Some(statement));
    let (run, hand_in) = (page.frame.run, button("hand-in", "Copy link to hand in", Share::Copy(Sharing::Link)).part());
    let next = if wants_a_listing {
        let is_editing = state.view.tab == Tab::Listing && state.coded_layer().0 == 0;
        maybe((!is_editing).then(|| button("edit-answer", "Edit my listing", Code::Open(0)).class("primary").part()))
    } else if state.history.cursor().scene > 0 {
        button("given", "Back to the given listing", Move::To(Cursor::at(0, usize::MAX))).part()
    } else {
        let claim = Change::ActAt(run.steps().len(), vec![Command::Note(Note::Claim)]);
        button("claim", "It is correct", claim).disabled(set.claims_correct()).part()
    };
    let is_untouched = !wants_a_listing && state.history.cursor().scene == 0 && set.as_set().as_ref() == Some(set);
    let unread = state.listing_draft().filter(|draft| draft.error.is_some() || !draft.is_tried);
    let (standing, said, buttons) = match (state.task(Desk::Exercise).map(|task| &task.phase), state.feedback()) {
        (Some(Phase::Failed(why)), _) => ("failed", alert("alarm", &format!("This cannot be marked: {why}.")), next),
        _ if unread.is_some_and(|draft| draft.is_tried) => ("open", paragraph("Your text does not run yet."), next),
        _ if is_untouched => ("open", Part::Nothing, next),
        (_, Some(Cell { text, verdict, scenario, .. })) if unread.is_none() => match verdict {
            Some(Verdict::Holds) => ("solved", words(Role::Strong, "", &format!("✓ It is {text}.")), hand_in),
            None => ("sealed", paragraph(text), hand_in),
            Some(_) => {
                let show = scenario.clone().map(|it| button("counterexample", "Show me", Work::Open(it)).part());
                ("open", paragraph(&format!("Not solved: {text}.")), several([maybe(show), next]))
            }
        },
        _ => ("marking", paragraph("Marking…"), next),
    };
    let content = [
        maybe(statement.map(|statement| words(Role::Paragraph, "statement", &statement.text))),
        words(Role::Paragraph, "terms", &terms(set)),
        live(block("feedback", [said, row([buttons])])),
    ];
    (standing, several(content))
}

fn terms(set: &Scene) -> String {
    let (mut faults, mut required, mut others) = (Vec::new(), Vec::new(), String::new());
    for term in set.terms() {
        match term {
            Term::Allow(fault, count) => faults.push(fault.counted(*count)),
            Term::Lift(assumption) => others += &format!(" It may not count on {}.", assumption.name()),
            Term::Exercise(Clause::Require(property)) => required.push(property.name().into()),
            Term::Exercise(Clause::Cost(counter, most)) => {
                others += &format!(" At most {}.", counted(*most as usize, counter.noun()))
            }
            Term::Exercise(Clause::Student(name)) => others += &format!(" For {name}."),
            _ => {}
        }
    }
    let faults = if faults.is_empty() { "no fault".into() } else { format!("up to {}", and(&faults)) };
    let required = if required.is_empty() { "all its promises".into() } else { and(&required) };
    format!("At stake: {required}, with {faults}.{others}")
}

fn paragraph(text: &str) -> Part {
    words(Role::Paragraph, "", text)
}
