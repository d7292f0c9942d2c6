use roundtable::page::action::{Field, Look, Report};
use roundtable::page::keys::{Context, Meaning, Press, meaning};
use roundtable::page::state::Reveal;

use super::own_lesson;
use crate::tab::{HOME, Tab};

#[test]
fn sharing_leaves_a_comparison_open_and_its_link_opens_it() {
    let mut tab = Tab::new();
    tab.click("open-compare, compare leader-driven, open-share, copy-link");
    assert!(tab.state.mode.compared().is_some());
    assert_eq!(Tab::at_link(&tab.clipboard).state.mode.compared(), tab.state.mode.compared());
}

#[test]
fn a_link_from_a_file_is_warned_of_and_takes_the_courses_address() {
    let mut tab = Tab::new();
    tab.state.site.own = "file:///home/roundtable.html".into();
    tab.click("crash, open-share, copy-link");
    assert!(tab.marked("data-local").is_some());
    let mut other = Tab::new();
    other.enter(Field::Pasted, &format!(" {} ", tab.clipboard));
    assert_eq!(other.text(), tab.text());

    for typed in [HOME, "course.example/roundtable/", " https://course.example/roundtable/#step=1 "] {
        tab.enter(Field::Site, typed);
        tab.click("copy-link");
        assert!(tab.clipboard.starts_with(&format!("{HOME}#step=4&z=")) && tab.marked("data-local").is_none());
    }
}

#[test]
fn a_lesson_shared_from_its_end_opens_at_its_start_and_the_caption_stays_up() {
    let mut tab = own_lesson();
    tab.click("open-share, copy-link");
    assert_eq!((&*Tab::at_link(&tab.clipboard).caption(), &*tab.caption()), ("First", "Second"));
    tab.says("Copied");
    tab.tick("this very step");
    tab.click("copy-link");
    assert_eq!(Tab::at_link(&tab.clipboard).caption(), "Second");
}

#[test]
fn any_clicker_shows_every_caption_and_every_answer() {
    for (next, previous) in [("PageDown", "PageUp"), ("ArrowRight", "ArrowLeft"), ("ArrowDown", "ArrowUp")] {
        let mut tab = Tab::shelved("lessons/03");
        let captions: Vec<_> =
            tab.state.history.playback().runs().iter().flat_map(|run| run.captions().to_vec()).collect();
        for caption in &captions {
            assert_eq!(tab.caption(), *caption.text);
            if !caption.choices.is_empty() {
                tab.turn(next);
                assert_eq!((tab.state.player.reveal, &*tab.caption()), (Reveal::Shown, &*caption.text));
            }
            tab.turn(next);
        }
        (0..captions.len() + 2).for_each(|_| tab.turn(previous));
        assert_eq!(tab.caption(), *captions[0].text);
    }
}

#[test]
fn a_clickers_other_buttons_start_blank_and_leave_without_changing_the_run() {
    let mut tab = Tab::shelved("lessons/08");
    let before = (tab.texts(), tab.caption());
    tab.press("F5");
    assert!(tab.state.view.is_presenting);
    for key in ["b", "."] {
        tab.press(key);
        assert!(tab.button("unblank").is_some());
        tab.press("PageDown");
        assert!(tab.button("unblank").is_none());
    }
    tab.act(Report::LeftFullScreen);
    assert!(!tab.state.view.is_presenting);
    assert_eq!((tab.texts(), tab.caption()), before);
}

#[test]
fn keys_work_on_other_layouts_and_leave_the_browsers_own_alone() {
    let means = |key, code, alt, control| meaning(Press { key, code, alt, control, shift: false }, Context::default());
    assert_eq!(means("]", "Digit6", true, false), Some(Meaning::Action(Look::SelectNext(true).into())));
    assert_eq!(means("[", "Digit8", true, true), Some(Meaning::Action(Look::SelectNext(false).into())));
    assert_eq!(means("к", "KeyR", false, false), Some(Meaning::Buttons(vec!["round"])));
    assert_eq!(means("r", "KeyO", false, false), Some(Meaning::Buttons(vec!["round"])));
    for browsers in
        [means("r", "KeyR", false, true), means("F5", "F5", false, false), means("ArrowLeft", "", true, false)]
    {
        assert_eq!(browsers, None);
    }
}
