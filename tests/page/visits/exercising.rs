use roundtable::homework::Assignment;
use roundtable::page::action::{Field, Marking};
use roundtable::scenario::link::Address;

use crate::tab::Tab;

fn standing(tab: &mut Tab) -> String {
    tab.let_the_jobs_end();
    tab.marked("data-exercise").unwrap().0
}

fn shipped(name: &str) -> String {
    std::fs::read_to_string(format!("static/exercises/{name}.txt")).unwrap()
}

fn hands_in_a_solution(tab: &mut Tab, set: &str, student: &str) -> bool {
    tab.click("hand-in");
    Assignment::read(set).unwrap().mark(&Address::parse(&tab.clipboard).unwrap().unwrap(), student).solved
}

#[test]
fn a_listing_is_mended_by_way_of_its_counterexample_and_nothing_is_lost() {
    let set = shipped("03-forget-what-was-relayed") + "probes off\n";
    let mut tab = Tab::with(&set);
    tab.click("edit-answer");
    assert_eq!(tab.code().unwrap().lines.iter().filter(|line| line.is_locked).count(), 4);
    tab.recode("    from[p] := ∅\n", "");
    tab.says("`from[p] := ∅` is locked");
    tab.click("discard");

    tab.recode("correct := Π;", "correct := Π; seen := ∅;");
    assert_eq!(standing(&mut tab), "open");
    tab.says("the no-duplication property is violated");
    tab.click("counterexample");
    assert!(tab.text().ends_with("expect no-duplication violated\n") && tab.jobs.is_empty());
    tab.click("restart, edit");
    tab.recode("if m ∉ from[s] then", "if m ∉ seen then\n        seen := seen ∪ {m}");
    assert_eq!(tab.marked("data-exercise").unwrap().0, "marking");
    assert_eq!(standing(&mut tab), "solved");
    assert!(hands_in_a_solution(&mut tab, &set, ""));

    // The link holds the exercise too, so the work can go on elsewhere.
    let mut elsewhere = Tab::at_link(&tab.clipboard);
    assert_eq!(standing(&mut elsewhere), "solved");
    elsewhere.click("edit");
    elsewhere.recode("instance P.", "instance P; ReliableBroadcast, instance other.");
    assert_eq!(standing(&mut elsewhere), "open");
    elsewhere.reload();
    standing(&mut elsewhere);
    elsewhere.says("it uses ReliableBroadcast");
}

#[test]
fn a_wrong_claim_is_not_shown_the_run_and_without_hints_is_not_even_marked() {
    let set = shipped("11-hierarchical-with-a-false-suspicion");
    let mut tab = Tab::with(&set);
    tab.click("claim");
    assert_eq!(standing(&mut tab), "open");
    tab.says("there is a run that breaks it");
    assert!(tab.button("counterexample").is_none());

    let set = set + "hints off\n";
    let mut tab = Tab::with(&set);
    tab.click("claim");
    assert_eq!(standing(&mut tab), "sealed");
    assert!(!hands_in_a_solution(&mut tab, &set, ""));
    tab.click("open-search, search");
    tab.says("turned hints off");
    tab.click("tab Text");
    tab.retype_and_wait(|text| format!("{text}suspect p2 p1\nrun\n"));
    assert_eq!(standing(&mut tab), "solved");
    assert!(hands_in_a_solution(&mut tab, &set, ""));
}

#[test]
fn a_seed_asks_for_a_name_which_the_link_then_carries() {
    let set = shipped("04-lazy-with-false-suspicions") + "seed 3\n";
    let mut tab = Tab::with(&set);
    tab.enter(Field::Student, "?");
    assert_eq!(standing(&mut tab), "unnamed");
    tab.says("a name needs a letter");
    tab.enter(Field::Student, "Student #1");
    assert_eq!(standing(&mut tab), "open");
    tab.click("claim");
    assert_eq!(standing(&mut tab), "solved");
    assert!(hands_in_a_solution(&mut tab, &set, "student 1"));
    assert!(!hands_in_a_solution(&mut tab, &set, "student 2"));
}

/// Exercise 03, with an answer that is not yet right.
fn half_done() -> (Tab, String) {
    let set = shipped("03-forget-what-was-relayed") + "probes off\n";
    let mut tab = Tab::with(&set);
    tab.click("edit-answer");
    tab.recode("correct := Π;", "correct := Π; seen := ∅;");
    (tab, set)
}

#[test]
fn a_story_from_verify_stays_within_the_exercise() {
    let (mut tab, _) = half_done();
    tab.click("verify");
    tab.let_the_jobs_end();
    tab.click("open-story, edit");
    tab.recode("if m ∉ from[s] then", "if m ∉ seen then\n        seen := seen ∪ {m}");
    assert_eq!(standing(&mut tab), "solved");
}

#[test]
fn there_is_always_a_way_back_to_the_answer() {
    let (mut tab, set) = half_done();
    let shows_it = |tab: &Tab| tab.state.history.run().scene().setup.stack.top().listing.text.contains("seen := ∅");
    tab.press("PageUp");
    assert!(shows_it(&tab) && tab.button("return").is_none());
    tab.choose("algorithm", "lazy-reliable-broadcast");
    assert!(!shows_it(&tab));
    tab.click("return");
    assert!(shows_it(&tab));
    tab.act(roundtable::page::action::Change::Open { name: "again".into(), text: set });
    assert!(!shows_it(&tab));
    tab.click("return");
    assert!(shows_it(&tab));
}

#[test]
fn a_hand_in_that_was_opened_is_never_taken_for_the_assignment() {
    let set = shipped("03-forget-what-was-relayed") + "probes off\n";
    let lenient = Address { text: set.replace("allow crashes 2\n", ""), ..Address::default() }.fragment();
    let mut tab = Tab::with(&set);
    tab.act(Marking::Open);
    tab.act(Marking::Type(format!("Hal {lenient}")));
    tab.click("mark");
    tab.let_the_jobs_end();
    tab.says("0 of 1 solved");
    tab.click("open-story");
    assert!(!tab.text().contains("allow crashes") && tab.marked("aria-current").is_some());
    assert!(tab.button("take-assignment").is_none() && tab.marked("data-exercise").is_none());
    tab.reload();
    tab.act(Marking::Open);
    assert_eq!(tab.state.pile.assignment, None);
}

#[test]
fn a_story_about_an_edited_listing_leads_back_to_that_listing() {
    let mut tab = Tab::with("algorithm hierarchical\npropose p1 1\n");
    tab.click("edit");
    tab.recode(", Init ⟩ do\n", ", Init ⟩ do\n    mine := 0\n");
    let edited = tab.text();
    tab.click("verify");
    tab.let_the_jobs_end();
    tab.click("open-story, return");
    assert_eq!(tab.text(), edited);
}
