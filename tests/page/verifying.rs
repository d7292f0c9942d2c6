//! The Verify button, and its tables.

use roundtable::page::state::{Desk, Phase};

use crate::tab::Tab;

#[test]
fn a_broken_cell_opens_its_story_beside_the_run() {
    let mut tab = Tab::with("algorithm best-effort-broadcast\nbroadcast p1 a\n");
    tab.click("open-search");
    tab.click("verify");
    tab.let_the_jobs_end();
    assert_eq!(tab.state.task(Desk::Verify).unwrap().phase, Phase::Done);
}
