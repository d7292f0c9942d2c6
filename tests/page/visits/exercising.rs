use roundtable::homework::Assignment;
use roundtable::page::action::Field;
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
    assert_eq!(tab.code().unwrap().lines.iter().filter(|line| line.is_locked).count(), 5);
    tab.recode("    from[p] := ∅\n", "");
    tab.says("`from[p] := ∅` is locked");
    tab.click("discard");

    tab.recode("correct := Π;", "correct := Π; seen := ∅;");
    assert_eq!(standing(&mut tab), "open");
    tab.says("no-duplication is violated");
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
