use roundtable::page::Timer;
use roundtable::page::action::{Change, Edit};

use crate::tab::Tab;

fn clicked() -> Tab {
    let mut tab = Tab::new();
    tab.click("slow, suspect-all, tab Text");
    tab
}

#[test]
fn several_keys_before_one_render_are_not_garbled() {
    for padding in [0, 5_000] {
        let mut tab = Tab::with(&format!("algorithm flooding\npropose p1 1\n{}", "# padding\n".repeat(padding)));
        tab.click("tab Text");
        let (whole, sheet) = (tab.text(), tab.sheet().unwrap());
        for typed in ["10\nr", "10\nru", "10\nrun"] {
            let text = sheet.text.replace("p1 1", &format!("p1 {typed}"));
            tab.act(Edit::Type { before: sheet.around.0, after: sheet.around.1, text });
        }
        tab.ring(Timer::Typing);
        assert_eq!(tab.text(), whole.replace("p1 1", "p1 10\nrun"));
    }
}

#[test]
fn a_typo_its_removal_and_an_edit_leave_the_clicked_branch() {
    let mut tab = clicked();
    let run = tab.text();
    for typed in [format!("{run}x"), run.clone(), run.replace("p1 4", "p1 7"), run.replace("p1 4", "p1 78")] {
        tab.retype_and_wait(|_| typed);
    }
    assert_eq!(tab.texts(), [run.clone(), run.replace("p1 4", "p1 78")]);
}

#[test]
fn a_second_typed_run_leaves_the_first() {
    let mut tab = clicked();
    tab.retype_and_wait(|_| "algorithm hierarchical\npropose p1 5\nrun\n".into());
    tab.click("back, tab Rules, tab Text");
    tab.retype_and_wait(|_| "algorithm leader-driven\n".into());
    assert_eq!(tab.texts()[1..], ["algorithm hierarchical\npropose p1 5\nrun\n", "algorithm leader-driven\n"]);
}

#[test]
fn clicks_made_past_a_typo_are_in_the_mended_run() {
    let mut tab = clicked();
    let run = tab.text();
    tab.retype_and_wait(|text| text.replace("propose p3 3", "propse p3 9"));
    tab.click("round");
    tab.retype_and_wait(|text| text.replace("propse", "propose"));
    assert_eq!(tab.text(), run.replace("p3 3", "p3 9") + "round\n");
}

#[test]
fn a_click_right_after_typing_meets_the_typed_run() {
    let mut tab = clicked();
    let run = tab.text();
    tab.retype(|text| text.replace("p3 3", "p3 9"));
    tab.click("round");
    tab.ring(Timer::Typing);
    assert_eq!(tab.text(), run.replace("p3 3", "p3 9") + "round\n");
}

#[test]
fn a_text_with_an_error_is_set_aside_when_its_run_is_left_and_can_be_taken_up() {
    let mut tab = clicked();
    tab.retype_and_wait(|text| format!("{text}crsh p2"));
    tab.click("back, crash");
    assert_eq!(tab.sheet().unwrap().text, tab.text());
    tab.act(Change::Open { name: "bad.txt".into(), text: "algorithm floding\n".into() });
    tab.click("discard");
    tab.reload();
    tab.click("take-up");
    tab.retype_and_wait(|text| text.replace("crsh", "crash"));
    assert!(tab.text().ends_with("suspect p3 p1\ncrash p2\n"));
}

#[test]
fn discarding_a_text_and_removing_a_branch_can_be_undone() {
    let mut tab = clicked();
    tab.retype_and_wait(|_| "my notes".into());
    tab.click("discard, undo");
    assert_eq!(tab.sheet().unwrap().text, "my notes");
    tab.click("discard, restart, tab Branches");
    let texts = tab.texts();
    tab.click("forget");
    assert_eq!((tab.texts().len(), tab.button("return")), (1, None));
    tab.click("undo, return");
    assert_eq!((tab.texts(), tab.text()), (texts.clone(), texts[0].clone()));
}
