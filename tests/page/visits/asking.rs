use roundtable::page::Action;
use roundtable::page::action::{Field, Move};
use roundtable::page::screen::part::Part;
use roundtable::scene::titles::purpose;

use crate::tab::Tab;

fn search(tab: &mut Tab) -> String {
    tab.click("open-search, search");
    tab.let_the_search_end();
    tab.marked("data-verdict").unwrap().0
}

#[test]
fn one_safeguard_after_another_is_searched_from_the_start() {
    let mut tab = Tab::with("algorithm logged-leader-driven\npropose p1 1\npropose p2 2\npropose p3 3\n");
    for safeguard in ["lock-in", "stored-accept"] {
        let title = purpose(tab.state.frame().stack(), safeguard).title;
        tab.click("tab What if");
        tab.tick(&title);
        assert_eq!(search(&mut tab), "violated", "{safeguard:?}");
        tab.click("tab What if");
        tab.tick(&title);
    }
}

#[test]
fn a_finished_run_is_searched_with_its_queued_requests_or_with_none_at_all() {
    for text in [
        "algorithm majority-voting\nwrite p1 5\nlater read p2\nlater read p3\nrun\n",
        "algorithm group-membership\ncrash p3\nrun\n",
    ] {
        let mut tab = Tab::with(text);
        tab.act(Move::ToStep(usize::MAX));
        tab.click("open-search");
        tab.says("From the start can");
        tab.click("search");
        tab.let_the_search_end();
        assert_eq!(tab.marked("data-verdict").unwrap().0, "violated", "{text}");
    }
}

#[test]
fn an_answer_that_stops_at_a_ballot_says_so_in_its_headline() {
    let mut tab = Tab::with("algorithm paxos\nprocesses 2\npropose p1 1\npropose p2 2\n");
    tab.click("open-search");
    tab.choose("property", "agreement");
    tab.enter(Field::Allowed(1), "1");
    tab.let_the_search_end();
    tab.says("✓ Not up to ballot");
}

#[test]
fn a_finished_run_is_searched_from_its_start_unless_one_says_otherwise() {
    let mut tab = Tab::new();
    tab.click("round, open-search");
    tab.says("From the start can");
    tab.choose("from", "step 9");
    assert_eq!(search(&mut tab), "holds");
    tab.choose("from", "the start");
    assert_eq!(search(&mut tab), "violated");
}

#[test]
fn the_question_stays_as_asked_while_its_counterexample_is_stepped_through() {
    let mut tab = Tab::new();
    tab.click("step");
    assert_eq!(search(&mut tab), "violated");
    tab.click("watch, step, step");
    tab.says("From step 4 can");
    assert!(!tab.words().contains("Earlier you asked"));
    tab.click("return");
    tab.act(Move::ToStep(3));
    tab.says("Earlier you asked this from step 4");
}

#[test]
fn a_hint_is_about_the_step_on_show_also_after_a_search() {
    let mut tab = Tab::shelved("challenges/01");
    tab.click("open-search");
    tab.choose("property", "uniform-agreement");
    assert_eq!(search(&mut tab), "violated");
    let (step, text) = (tab.step(), tab.text());
    tab.click("hint");
    assert_eq!((tab.step(), &tab.request.as_ref().unwrap().scenario), (step, &text));
}

#[test]
fn in_a_challenge_the_search_keeps_to_its_budget() {
    for challenge in ["challenges/01", "challenges/04"] {
        let mut tab = Tab::shelved(challenge);
        assert_eq!(search(&mut tab), "violated");
        assert_eq!(tab.marked("data-challenge").unwrap().0, "solved");
    }
}

#[test]
fn a_hint_that_is_stopped_can_be_asked_for_again() {
    let mut tab = Tab::shelved("challenges/01");
    tab.click("hint, stop");
    assert_eq!(tab.request, None);
    tab.click("hint");
    tab.let_the_search_end();
    assert!(tab.marked("data-hint").is_some() && tab.button("hint").is_some());
}

#[test]
fn a_number_of_faults_that_is_none_is_refused_and_left_as_typed() {
    let mut tab = Tab::new();
    tab.click("open-search");
    for typed in ["-1", "1.5", "101"] {
        tab.act(Action::Type(Field::Allowed(0), typed.into()));
        tab.click("search");
        tab.says(&format!("“{typed}” is no number of faults"));
        tab.says(&format!("Crashes: {typed}|"));
        assert_eq!(tab.request, None);
    }
}

#[test]
fn a_challenge_whose_goals_are_met_past_an_unnoticed_crash_says_why_it_is_open() {
    let set =
        "algorithm flooding\npropose p1 1\npropose p2 2\npropose p3 3\ngoal termination violated\nallow crashes 1\n";
    let tab = Tab::with(&format!("{set}detection manual\ncrash p1\ndrop p1 p2\ndrop p1 p3\nrun\n"));
    tab.says("Not solved yet: a crash goes unnoticed");
}

#[test]
fn why_lights_the_chain_in_the_diagram() {
    let diagram = |tab: &Tab| tab.parts().into_iter().find(|it| matches!(it, Part::Diagram(_)));
    let mut tab = Tab::new();
    tab.click("suspect p3, suspect p3, slow, suspect-all, round, round");
    tab.says("Blame: accuracy (step 7, step 8)");
    let plain = diagram(&tab);
    tab.click("why agreement");
    assert!(diagram(&tab) != plain);
    tab.click("why agreement");
    assert!(diagram(&tab) == plain);
}
