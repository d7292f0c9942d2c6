//! The Verify button, and its tables.

use roundtable::homework::Partial;
use roundtable::page::action::{Reply, Report};
use roundtable::page::state::{Desk, Phase};

use crate::tab::Tab;

const TWO_PHASE: &str = "algorithm two-phase-commit\npropose p1 commit\npropose p2 commit\npropose p3 commit\nrun\n";

fn verifying(text: &str) -> Tab {
    let mut tab = Tab::with(text);
    tab.click("edit");
    tab.click("verify");
    tab
}

#[test]
fn a_broken_cell_opens_its_story_and_keeps_both_the_run_and_the_table() {
    let mut tab = Tab::with(TWO_PHASE);
    tab.click("edit");
    tab.recode("if v = COMMIT then voted := voted ∪ {p} else announce(ABORT)", "voted := voted ∪ {p}");
    let own = tab.text();
    tab.click("verify");
    tab.let_the_jobs_end();
    tab.says("✗ broken");
    tab.click("open-story");
    assert!(tab.text().contains("expect commit-validity violated"), "{}", tab.text());
    assert!(tab.texts().contains(&own));
    tab.says("What each assumption is for");
}

#[test]
fn no_table_stands_under_another_stack() {
    let mut tab = verifying(TWO_PHASE);
    tab.let_the_jobs_end();
    tab.says("✓ N = 2, 3, 4");
    tab.click("edit");
    tab.recode("announce(COMMIT)", "announce(ABORT)");
    assert_eq!(tab.state.task(Desk::Verify), None);

    tab.click("verify");
    tab.click("edit");
    tab.click("revert");
    assert!(tab.jobs.is_empty() && tab.state.task(Desk::Verify).is_none());
}

#[test]
fn a_text_that_does_not_read_cannot_be_verified() {
    let mut tab = Tab::with(TWO_PHASE);
    tab.click("edit");
    tab.recode("announce(COMMIT)", "announce(COMMIT");
    assert!(tab.button("verify").is_none_or(|button| button.is_disabled));
}

#[test]
fn stopping_keeps_what_is_known_and_leaves_the_search_running() {
    let mut tab = Tab::with(TWO_PHASE);
    tab.click("open-search");
    tab.click("search");
    tab.click("verify");
    let mut partials: Vec<Partial> = Vec::new();
    tab.jobs[0].1.run(&mut |partial| partials.push(partial)).unwrap();
    tab.act(Report::Job(Desk::Verify, Reply::Progress(partials[2].clone())));
    tab.says("processes with");
    tab.click("stop-job");
    tab.act(Report::Job(Desk::Verify, Reply::Progress(partials[5].clone())));
    let task = tab.state.task(Desk::Verify).unwrap();
    assert_eq!((&task.phase, &task.sheets), (&Phase::Stopped, &partials[2].sheets));
    tab.says("not yet tried");
    assert!(tab.jobs.is_empty() && tab.request.is_some());
}

#[test]
fn a_challenge_without_hints_cannot_be_verified() {
    let mut tab = Tab::with("algorithm flooding\npropose p1 1\ngoal agreement violated\nhints off\n");
    tab.act(roundtable::page::action::Work::Verify);
    assert!(tab.jobs.is_empty());
    tab.says("turned hints off");
}
