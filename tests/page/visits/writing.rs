use roundtable::page::Action;
use roundtable::page::action::{Author, Field, Move};
use roundtable::page::screen::part::Part;

use super::{has_captions, own_lesson};
use crate::tab::Tab;

#[test]
fn a_caption_is_corrected_in_its_place_and_a_half_written_one_waits() {
    let mut tab = own_lesson();
    tab.act(Action::Type(Field::Caption, "Third, so far".into()));
    tab.click("caption 0");
    tab.says("Caption: First|");
    tab.enter(Field::Caption, "First, mended");
    has_captions(&tab, &[(3, "First, mended"), (9, "Second")]);
    tab.says("Caption: Third, so far|");

    tab.click("caption 1");
    tab.act(Action::Type(Field::Caption, "Saved by leaving".into()));
    tab.click("back");
    has_captions(&tab, &[(3, "First, mended"), (9, "Saved by leaving")]);
}

#[test]
fn correcting_a_question_keeps_all_its_choices_and_highlights() {
    let rest = "answer a\noption b\noption c\nanswer d\noption e\nshow p2 accuracy\n";
    let mut tab = Tab::with(&format!("algorithm flooding\nask Which?\n{rest}"));
    tab.click("open-lessons, open-author, caption 0");
    tab.enter(Field::Caption, "Which two?");
    assert_eq!(tab.text(), format!("algorithm flooding\nask Which two?\n{rest}"));
}

#[test]
fn captions_are_reordered_moved_removed_and_brought_back_without_changing_a_step() {
    let mut tab = own_lesson();
    let steps = tab.state.history.run().steps().to_vec();
    tab.enter(Field::Caption, "Third");
    tab.click("caption-up 2");
    has_captions(&tab, &[(3, "First"), (9, "Third"), (9, "Second")]);
    tab.click("caption-down 0");
    has_captions(&tab, &[(9, "Third"), (9, "First"), (9, "Second")]);
    tab.act(Move::ToStep(5));
    tab.click("caption-here 2, remove-caption 1, remove-caption 0");
    has_captions(&tab, &[(9, "First")]);
    tab.click("undo, undo");
    has_captions(&tab, &[(5, "Second"), (9, "Third"), (9, "First")]);
    assert_eq!(tab.state.history.run().steps(), steps);
}

#[test]
fn the_right_choice_and_the_highlights_survive_a_reload() {
    let mut tab = own_lesson();
    for (field, text) in [(Field::Caption, "Who?"), (Field::Choice(0), "p1"), (Field::Choice(1), "p2")] {
        tab.act(Action::Type(field, text.into()));
    }
    tab.act(Author::Right(1));
    tab.tick("diagram");
    tab.reload();
    tab.click("add-caption");
    assert!(tab.text().ends_with("ask Who?\noption p1\nanswer p2\nshow diagram\n"));
}

#[test]
fn restart_in_ones_own_lesson_goes_to_its_first_caption_and_saves_it_whole() {
    let mut tab = own_lesson();
    tab.enter(Field::Title, "Week 5: Łódź/flooding");
    tab.click("restart, open-share, save");
    assert_eq!(tab.caption(), "First");
    let (name, text) = &tab.downloads[0];
    assert_eq!(name, "week-5-Łódź-flooding.txt");
    assert!(text.contains("say First") && text.contains("say Second"));
}

#[test]
fn a_caption_corrected_under_text_is_what_a_detour_leads_back_to() {
    let mut tab = own_lesson();
    tab.click("restart, tab Text");
    tab.retype_and_wait(|text| text.replace("First", "Better"));
    tab.click("crash, return");
    assert_eq!(tab.caption(), "Better");
    assert!(tab.texts().iter().any(|text| text.contains("say First")));
}

#[test]
fn presenting_ones_own_lesson_gives_nothing_away_and_adds_nothing() {
    let diagram = |tab: &Tab| tab.parts().into_iter().find(|part| matches!(part, Part::Diagram(_)));
    let mut tab = own_lesson();
    let lesson = tab.text();
    tab.click("restart, present");
    assert!(diagram(&tab) == diagram(&Tab::at_link(&tab.state.address().fragment())));
    (0..4).for_each(|_| tab.turn("PageDown"));
    tab.click("crash, return");
    assert_eq!(tab.text(), lesson);
}

#[test]
fn another_proposal_or_algorithm_keeps_ones_own_captions() {
    let mut tab = own_lesson();
    tab.click("tab What if");
    tab.enter(Field::Proposal(0), "7");
    has_captions(&tab, &[(3, "First"), (9, "Second")]);
    tab.choose("algorithm", "hierarchical");
    assert!(tab.text().contains("propose p1 7") && tab.text().contains("say Second"));
}

#[test]
fn a_caption_on_a_detour_leaves_the_way_back_to_the_lesson() {
    let mut tab = own_lesson();
    let lesson = tab.text();
    tab.click("restart, crash");
    tab.enter(Field::Caption, "On the side");
    tab.click("return");
    assert_eq!(tab.text(), lesson);
}

#[test]
fn a_correction_that_cannot_be_saved_joins_a_half_written_caption() {
    let mut tab = own_lesson();
    tab.act(Action::Type(Field::Caption, "Half".into()));
    tab.click("caption 0");
    tab.act(Action::Type(Field::Caption, "Mended".into()));
    tab.act(Action::Type(Field::Choice(2), "a wrong choice, and no right one".into()));
    tab.click("back");
    tab.says("Caption: Half Mended|");
    tab.says("a wrong choice, and no right one|");
}
