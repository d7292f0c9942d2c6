use roundtable::page::action::{Code, Move};
use roundtable::page::screen::part::Part;
use roundtable::page::screen::pictures::ListingProps;
use roundtable::scene::listing::Presence;

use super::{has_captions, own_lesson};
use crate::tab::Tab;

const SMALLEST: &str = "min(proposals[round])";

fn decisions(tab: &Tab) -> Vec<String> {
    let frame = tab.state.frame();
    frame.setup().everyone().iter().filter_map(|p| Some(frame.now.judge.decision(p)?.to_string())).collect()
}

fn decided() -> Tab {
    let mut tab = Tab::new();
    tab.click("round, edit");
    tab
}

/// The words of the lines that ran, in the order in which they first did.
fn lit(ListingProps { lines, .. }: ListingProps) -> Vec<String> {
    let mut ran: Vec<_> = lines.into_iter().filter(|line| !line.ran.is_empty()).collect();
    ran.sort_by_key(|line| line.ran[0]);
    ran.iter().map(|line| line.pieces.iter().map(|piece| &*piece.1).collect::<String>().trim().into()).collect()
}

#[test]
fn the_same_run_replays_on_the_changed_text_and_one_click_leads_back() {
    let mut tab = decided();
    let book = tab.text();
    tab.recode(SMALLEST, "max(proposals[round])");
    assert_eq!(decisions(&tab), ["9"; 3]);
    let changed: Vec<_> = tab.code().unwrap().lines.into_iter().filter(|line| line.is_changed).collect();
    assert!(matches!(&changed[..], [line] if line.was.contains(SMALLEST)));
    assert_eq!(decisions(&Tab::at_link(&tab.state.address().fragment())), ["9"; 3]);
    let edited = tab.text();
    tab.click("revert");
    assert_eq!(decisions(&tab), ["4"; 3]);
    assert!(!tab.text().contains("listing") && tab.texts().contains(&book) && tab.texts().contains(&edited));
}

#[test]
fn one_spell_of_typing_makes_one_branch_and_loses_no_line_of_the_run() {
    let mut tab = Tab::with("algorithm flooding\npropose p1 1\npropose p2 2\npropose p3 3\ndeliver p1 p2\ncrash p3\n");
    tab.click("edit");
    tab.recode("if ¬proposed then", "if proposed then");
    assert!(tab.text().contains("# skipped: deliver p1 p2"));
    tab.recode("if proposed then", "if proposed = FALSE then");
    assert!(!tab.text().contains("skipped") && tab.step() == 5);
    assert_eq!(tab.texts().len(), 3);
}

#[test]
fn a_listing_that_does_not_read_is_shown_at_its_place_and_outlives_clicks_and_reloads() {
    let mut tab = decided();
    tab.recode(SMALLEST, "min(proposls[round])");
    let typed = tab.code().unwrap().text;
    let line = typed.lines().position(|line| line.contains("proposls")).unwrap();
    for _ in 0..2 {
        tab.says(&format!("Line {}, column", line + 1));
        tab.says("proposals");
        assert!(tab.code().unwrap().lines[line].pieces.contains(&("mistaken", "proposls".into())));
        assert_eq!((tab.code().unwrap().text, decisions(&tab)), (typed.clone(), vec!["4".into(); 3]));
        tab.click("tab Rules, back, step");
        tab.choose("algorithm", "hierarchical");
        tab.click("return, edit");
        tab.reload();
    }
    tab.click("discard, undo");
    assert_eq!(tab.code().unwrap().text, typed);
    tab.click("discard");
    tab.act(roundtable::page::action::Code::Type("newer".into()));
    tab.click("undo");
    assert_eq!(tab.code().unwrap().text, "newer");
}

#[test]
fn an_endless_or_failing_listing_stops_at_its_step_and_keeps_its_text() {
    for (new, cause) in [("min(∅)", "∅"), ("0)\n    while TRUE do round := round + 1\n    settle(0", "")] {
        let mut tab = decided();
        tab.recode(SMALLEST, new);
        let typed = tab.code().unwrap().text;
        let (role, said) = tab.marked("role").unwrap();
        assert!(role == "alert" && said.contains("line") && said.contains(cause), "{said}");
        assert!(tab.code().unwrap().lines.iter().any(|line| line.is_faulty));
        tab.click("round, back, step");
        let stopped = tab.texts();
        tab.click("crash");
        assert!(tab.state.messages.error.as_ref().unwrap().contains("stopped at an error"));
        assert_eq!(tab.texts(), stopped);
        tab.reload();
        assert_eq!(tab.code().unwrap().text.trim_end(), typed.trim_end());
    }
}

#[test]
fn any_module_of_the_stack_can_be_edited_and_compared_with_the_books() {
    let mut tab = Tab::with("algorithm total-order\nbroadcast p1 a\nbroadcast p2 b\nrun\n");
    tab.click("edit");
    tab.choose("module", "2");
    assert!(tab.code().unwrap().text.contains("Flooding consensus"));
    tab.recode(SMALLEST, "max(proposals[round])");
    assert_eq!(&*tab.state.frame().now.judge.log(roundtable::model::ProcessId::FIRST)[0].entry.text, "b");
    tab.click("open-compare");
    tab.says("The book's: ");
    tab.click("compare total-order, open-share, copy-link");
    let linked = Tab::at_link(&tab.clipboard);
    linked.says("p1 [b, a]");
    linked.says("p1 [a, b]");
}

#[test]
fn an_edit_in_ones_own_lesson_keeps_its_captions_and_one_in_a_challenge_leaves_it() {
    let mut tab = own_lesson();
    tab.click("edit");
    tab.recode(SMALLEST, "max(proposals[round])");
    has_captions(&tab, &[(3, "First"), (9, "Second")]);

    let mut tab = Tab::shelved("challenges/01");
    tab.click("edit");
    tab.recode(SMALLEST, "rank(self)");
    assert_eq!(tab.marked("data-challenge").unwrap().0, "left");
}

#[test]
fn every_skeleton_opens_in_the_editor_with_its_first_requests() {
    let mut tab = Tab::new();
    tab.click("edit, new-algorithm");
    let offered: Vec<_> = tab.buttons().into_iter().filter(|button| button.name == "new").collect();
    assert!(offered.len() >= 5);
    for button in offered {
        tab.act(button.action);
        let is_under_way = tab.step() > 0 || button.label == "GroupMembership";
        assert!(tab.code().unwrap().text.contains(&button.label) && is_under_way, "{}", tab.words());
        assert_eq!((tab.button("revert"), &tab.state.messages.error), (None, &None));
    }
}

#[test]
fn the_lines_that_ran_are_lit_in_order_and_a_waiting_rule_says_what_is_false() {
    let mut tab = Tab::new();
    tab.click("step");
    assert!(tab.listing().lines.iter().any(|line| line.waits.as_ref().is_some_and(|why| why.contains("receivedfrom"))));
    tab.click("round");
    let lit = lit(tab.listing());
    let place = |start: &str| lit.iter().position(|line| line.starts_with(start)).unwrap();
    assert!(place("receivedfrom[r] :=") < place("settle(min") && place("settle(min") < place("decision := v"));
    assert!(!lit.iter().any(|line| line.starts_with("round := round + 1")));
}

#[test]
fn a_key_shows_the_listing_while_presenting_and_printing_has_every_module() {
    let listings = |tab: &Tab| tab.parts().iter().filter(|part| matches!(part, Part::Listing(_))).count();
    let mut tab = Tab::with("algorithm leader-driven\nwithout lock-in\npropose p1 1\n");
    tab.click("tab Variables, print");
    assert_eq!(listings(&tab), 1 + tab.state.frame().stack().layers.len());
    tab.act(roundtable::page::action::Report::Printed);
    tab.choose("layer", "3");
    assert_eq!(tab.listing().lines.iter().filter(|line| line.presence == Presence::LeftOut).count(), 1);
    tab.click("present");
    assert!(tab.has_class("card reader spare"));
    tab.press("i");
    tab.act(Move::Back);
    assert!(tab.has_class("card reader"));
}

#[test]
fn a_click_right_after_typing_meets_the_typed_listing() {
    let mut tab = Tab::new();
    tab.click("edit");
    tab.act(Code::Type(tab.code().unwrap().text.replace(SMALLEST, "max(proposals[round])")));
    tab.click("round");
    assert_eq!(decisions(&tab), ["9"; 3]);
}

#[test]
fn the_editors_markup_is_kept_through_a_step_and_follows_the_text() {
    let mut tab = decided();
    tab.act(Code::Open(0));
    let before = tab.state.markup();
    tab.act(Move::Back);
    assert!(std::rc::Rc::ptr_eq(&before, &tab.state.markup()) && !before.is_changed);
    tab.act(Code::Type(format!("{}// More.\n", before.text)));
    assert!(tab.state.markup().is_changed);
}
