//! A move is shown wave by wave, and no effect before its cause.

use roundtable::model::ProcessId;
use roundtable::page::Timer;
use roundtable::page::action::Report;
use roundtable::sim::{Action, Link, Which};

use crate::scenarios;
use crate::tab::Tab;

fn lively(mut tab: Tab) -> Tab {
    tab.act(Report::Stillness(false));
    tab
}

fn shown(tab: &Tab) -> usize {
    tab.state.frame().number()
}

#[test]
fn every_message_is_seen_to_travel_after_it_was_sent_and_before_it_has_any_effect() {
    let mut travelled = 0;
    for (path, _) in scenarios() {
        let mut tab = lively(Tab::with(&std::fs::read_to_string(&path).unwrap()));
        tab.press("Home");
        for _ in 0..6 {
            let mut before = (shown(&tab), 0);
            tab.click("round");
            loop {
                let (now, steps) = (shown(&tab), tab.state.history.run().steps());
                for step in steps[before.0..now].iter().filter(|step| matches!(step.action, Action::Deliver(..))) {
                    assert_eq!(before.1, now, "{path}: a message arrives by step {now} without having travelled");
                    assert!(step.message.as_ref().unwrap().step as usize <= before.0, "{path}: it left too soon");
                    travelled += 1;
                }
                let Some(passage) = tab.state.passage_under_way() else { break };
                before = (now, passage.arrival.unwrap_or(0));
                assert!(tab.ring(Timer::Tick));
            }
            assert_eq!(shown(&tab), tab.step());
        }
    }
    assert!(travelled > 500, "{travelled}");
}

#[test]
fn a_round_tells_what_mattered_once_it_has_happened() {
    let mut tab = lively(Tab::new());
    tab.click("slow, suspect-all");
    tab.says("p2 and p3 wrongly suspect p1.");
    tab.click("round");
    tab.says("4 messages are on their way");
    assert!(!tab.words().contains("decides 4"));
    tab.ring(Timer::Tick);
    tab.says("p1 decides 4; p2 and p3 start round 2.");
    tab.click("round");
    assert_eq!(tab.marked("data-status").unwrap().0, "holds");
    while tab.ring(Timer::Tick) {}
    tab.says("p2 and p3 decide 7. Agreement is violated");
    assert!(!tab.timers.contains(&Timer::Tick));
}

#[test]
fn a_press_completes_the_motion_and_then_does_its_own_work() {
    let mut tab = lively(Tab::shelved("lessons/03"));
    let captions: Vec<_> = tab.state.history.run().captions().to_vec();
    for pair in captions.windows(2).take(4) {
        tab.press("PageDown");
        assert_eq!(tab.caption(), &*pair[1].text);
        assert!(shown(&tab) >= pair[0].step);
    }
    let mut tab = lively(Tab::new());
    tab.click("step, step, step");
    assert_eq!((shown(&tab), tab.step()), (5, 6));
}

#[test]
fn a_click_during_the_motion_means_the_message_that_was_under_the_pointer() {
    let link = Link { from: ProcessId::at(0), to: ProcessId::at(1) };
    let text = "algorithm total-order\nbroadcast p1 a\nbroadcast p1 b\nbroadcast p1 c\n";
    let on_the_link = |tab: &Tab| tab.state.destination().world().network.on(link).map(|it| it.id).collect::<Vec<_>>();
    let mut tab = lively(Tab::with(text));
    let ids = on_the_link(&tab);
    tab.act(Action::Deliver(link, Which::Oldest(1)));
    tab.act(Action::Deliver(link, Which::Oldest(2)));
    assert_eq!(on_the_link(&tab), ids[2..]);
    // A second click on the one that is travelling delivers no other.
    tab.act(Action::Deliver(link, Which::Oldest(1)));
    assert_eq!((on_the_link(&tab), shown(&tab)), (ids[2..].to_vec(), tab.step()));
}

#[test]
fn several_steps_are_told_in_the_order_in_which_they_happened() {
    for (lines, told) in [
        ("deliver p2 p1\ndeliver p3 p1\ncrash p1\n", "p1 decides 1; p1 crashes."),
        ("crash p2\ndeliver p1 p3\nsuspect p3 p2\n", "p2 crashes; p3 rightly suspects p2; p3 starts round 2."),
    ] {
        let tab = Tab::with(&format!("{}{lines}", crate::OPENING));
        let said = roundtable::scene::text::plain(&roundtable::scene::summary::tell(&tab.state.frame(), 3));
        assert_eq!(said, told);
    }
}
