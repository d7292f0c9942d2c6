use roundtable::model::ProcessId;
use roundtable::page::action::{Change, Field, Look, Move, Report};
use roundtable::page::state::Mode;
use roundtable::scenario::{Cursor, Purpose};
use roundtable::sim::Detection;

use crate::tab::Tab;

fn lesson_three_at(caption: usize) -> Tab {
    let mut tab = Tab::shelved("lessons/03");
    tab.act(Move::To(Cursor::on_caption(0, caption - 1)));
    tab
}

fn standing(tab: &Tab) -> String {
    tab.marked("data-challenge").unwrap().0
}

#[test]
fn the_same_what_if_taken_later_leads_back_to_the_later_caption() {
    let mut tab = lesson_three_at(2);
    for caption in [1, 6] {
        tab.act(Move::To(Cursor::on_caption(0, caption)));
        tab.click("tab What if");
        tab.enter(Field::Proposal(0), "9");
        tab.click("return");
        assert_eq!(tab.state.history.cursor().caption, Some(caption));
    }
}

#[test]
fn restart_on_a_detour_keeps_the_way_back() {
    let mut tab = lesson_three_at(7);
    let caption = tab.caption();
    tab.click("crash, restart");
    assert_eq!(tab.button("tour"), None);
    tab.click("return");
    assert_eq!(tab.caption(), caption);
}

#[test]
fn back_in_a_challenge_is_rid_of_the_whole_mistake() {
    let mut tab = Tab::shelved("challenges/08");
    let start = tab.step();
    tab.click("suspect-all");
    assert_eq!(standing(&tab), "failed");
    tab.click("back");
    assert_eq!(tab.step(), start);
    tab.click("round");
    assert!(tab.step() > start && !tab.text().contains("suspect"));
    assert_eq!(standing(&tab), "open");
}

#[test]
fn a_hand_in_is_stepped_through_with_its_faults() {
    let mut tab = Tab::shelved("challenges/08");
    tab.click("suspect-all");
    let mut marker = Tab::with(&tab.text());
    marker.click("back, back, step, step");
    assert_eq!(standing(&marker), "failed");
}

#[test]
fn leaving_a_challenge_is_said_and_its_statement_stays_during_an_attempt() {
    let ways_out: [fn(&mut Tab); 2] = [|tab| tab.choose("processes", "4"), |tab| tab.click("back, crash")];
    for way_out in ways_out {
        let mut tab = Tab::shelved("challenges/08");
        let statement = tab.caption();
        tab.click("step");
        assert!(tab.marked("data-challenge").unwrap().1.contains(&statement));
        tab.click("back");
        way_out(&mut tab);
        assert_eq!(standing(&tab), "left");
        tab.click("start-challenge");
        assert_eq!(standing(&tab), "open");
    }
}

#[test]
fn the_way_back_is_named_and_branch_names_do_not_repeat() {
    let mut tab = Tab::new();
    tab.choose("algorithm", "hierarchical");
    tab.says("Back to “First run”");
    tab.click("round, return, crash");
    tab.choose("algorithm", "hierarchical");
    let names: Vec<_> = tab.state.history.branches().iter().map(|branch| branch.name.clone()).collect();
    assert_eq!(names[2], format!("{} (2)", names[1]));
    let mut lesson = lesson_three_at(2);
    lesson.click("crash");
    lesson.says("Back to the lesson");
}

#[test]
fn restart_closes_an_instance() {
    let mut tab = Tab::with("algorithm total-order\nbroadcast p1 a\nrun\nbroadcast p2 b\nrun\n");
    tab.act(Look::Instance(Some(2)));
    tab.click("restart");
    assert_eq!(tab.state.view.focus.instance, None);
}

#[test]
fn the_detection_button_always_switches_and_restart_keeps_it() {
    let detection = |tab: &Tab| tab.state.frame().world().settings().detection;
    let mut tab = Tab::new();
    tab.click("round, back, detection, detection, return, detection");
    assert_eq!(detection(&tab), Detection::Manual);
    tab.click("restart");
    assert_eq!((detection(&tab), tab.step()), (Detection::Manual, 3));
}

#[test]
fn picking_a_process_shows_it_until_the_next_move_and_its_disk_for_good() {
    let (p2, mut tab) =
        (ProcessId::at(1), Tab::with("algorithm logged-leader-driven\npropose p1 1\npropose p3 3\nstep\n"));
    tab.act(Look::Select(ProcessId::at(2)));
    assert_eq!(tab.state.inspected(&tab.state.frame()), ProcessId::at(2));
    tab.act(Look::Select(p2));
    tab.click("crash, step");
    let frame = tab.state.frame();
    assert_eq!(Some(tab.state.inspected(&frame)), frame.step().unwrap().actor());
    assert_ne!(tab.state.inspected(&frame), p2);
    assert_eq!(tab.state.watched(&frame), p2);
}

#[test]
fn a_link_that_is_followed_again_opens_at_its_own_step() {
    let mut first = Tab::new();
    first.click("round");
    first.act(Move::ToStep(3));
    let link = first.state.address().fragment();
    let mut tab = Tab::at_link(&link);
    tab.press("End");
    tab.reload();
    assert_eq!(tab.step(), 9);
    assert_eq!(Tab::arrive(tab.storage, &link, false).step(), 3);
}

#[test]
fn the_storage_of_release_0_1_0_opens_with_every_branch_and_its_caption() {
    let recorded = std::fs::read_to_string("tests/browser/storage/0.1.0.json").unwrap();
    let mut storage = serde_json::from_str::<serde_json::Value>(&recorded).unwrap()["storage"].take();
    storage["caption"] = serde_json::json!(["Who?", "p1", "p2", "", ""]);
    storage["draft"] = "algorithm floding".into();
    let mut tab = Tab::arrive(Some(storage.to_string()), storage["fragments"][1].as_str().unwrap(), true);
    for _ in 0..2 {
        let texts = storage["branches"].as_array().unwrap().iter().map(|branch| branch["text"].as_str().unwrap());
        assert_eq!(tab.texts(), Vec::from_iter(texts));
        assert_eq!((tab.step(), tab.state.history.branches()[3].purpose), (7, Purpose::Lesson));
        assert_eq!((tab.state.text(), &*tab.state.writing.new.text), ("algorithm floding", "Who?"));
        assert_eq!(tab.state.writing.new.choices[..2], [("p1".into(), true), ("p2".into(), false)]);
        assert!(matches!(tab.state.mode, Mode::Free) && tab.button("return").is_some());
        tab.act(Look::Pan(0));
        tab.reload();
    }
}

#[test]
fn a_list_of_lessons_that_failed_to_come_is_asked_for_again() {
    let mut tab = Tab::new();
    tab.is_offline = true;
    tab.click("open-lessons");
    tab.is_offline = false;
    tab.click("open-lessons, open-lessons");
    assert!(tab.button("open-lesson").is_some());
    assert_eq!(tab.fetches, 2);
}

#[test]
fn the_warning_about_storage_outlasts_a_move_and_an_error_until_it_is_closed() {
    use roundtable::page::action::{Action, Report};
    let mut tab = Tab::new();
    let warns = |tab: &Tab| tab.state.messages.alert().is_some_and(|alert| alert.contains("storage"));
    tab.act(Report::NotStored);
    tab.act(Report::Failure("Something else.".into()));
    assert!(!warns(&tab));
    tab.act(Move::Back);
    assert!(warns(&tab));
    tab.act(Action::Escape);
    assert_eq!(tab.state.messages.alert(), None);
}

#[test]
fn a_reload_straight_after_a_link_and_a_click_keeps_the_click() {
    let (mut tab, link) = (Tab::new(), "#scenario=algorithm%20hierarchical%0Apropose%20p1%201");
    tab.act(Report::Addressed(format!("https://example.org/{link}")));
    tab.act(Change::Link(link.into()));
    tab.click("step");
    tab.act(Report::Leaving);
    // The browser had settled on the address before the page rewrote it.
    let again = Tab::arrive(tab.storage.clone(), link, true);
    assert_eq!((again.step(), again.texts()), (2, tab.texts()));
}

#[test]
fn a_button_that_is_left_over_from_a_larger_run_does_nothing() {
    let mut tab = Tab::with("algorithm flooding\nprocesses 4\npropose p1 1\n");
    tab.act(Look::Select(ProcessId::at(3)));
    let left_over = tab.button("crash").unwrap();
    tab.choose("processes", "3");
    let before = tab.text();
    tab.act(left_over.action);
    tab.act(Change::Vote(ProcessId::at(3), Some(7.into())));
    assert_eq!(tab.text(), before);
}
