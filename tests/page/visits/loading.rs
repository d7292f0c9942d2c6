use roundtable::listing::library;
use roundtable::page::action::{Change, Code, Report};
use roundtable::page::{Action, Timer};
use roundtable::scenario::link::Address;
use roundtable::sim::Algorithm;

use crate::tab::{Tab, Unloaded, library_file};

const PAXOS: &str = "algorithm paxos\npropose p1 1\nsay One\nround\nsay Two\n";
const OVER_FIFO: &str = "Implements: ReliableBroadcast, instance rb.\nUses: FIFOReliableBroadcast, instance frb.\n\
    upon event ⟨ rb, Broadcast | m ⟩ do\n    trigger ⟨ frb, Broadcast | m ⟩\n";

fn link(text: &str, compare: Option<&str>) -> String {
    let compare = compare.map(String::from);
    Address { text: text.into(), caption: Some(2), compare, present: true, ..Address::default() }.fragment()
}

fn all_of(tab: &mut Tab) -> String {
    tab.ring(Timer::Remember);
    let state = &tab.state;
    let branches = state.history.branches();
    format!("{}\n{branches:#?}\n{:?}\n{}", tab.words(), (&state.editor, state.view.is_presenting), tab.fragment)
}

/// A tab that is left with a run of Paxos in one of its branches.
fn stored(is_on_show: bool) -> (Option<String>, String) {
    let mut tab = Tab::new();
    tab.choose("algorithm", "paxos");
    tab.click(if is_on_show { "round" } else { "return" });
    tab.act(Report::Leaving);
    (tab.storage, tab.fragment)
}

#[test]
fn every_way_in_ends_as_if_the_library_had_been_there_also_after_a_failure() {
    let after = |action: Action| {
        let mut tab = Tab::new();
        tab.act(action);
        tab
    };
    let (on_show, behind) = (stored(true), stored(false));
    let mut strayed = Tab::with("algorithm paxos\npropose p1 1\ngoal p1 decides 1\n");
    strayed.choose("algorithm", "flooding");
    strayed.act(Report::Leaving);
    let ways: [(&str, &dyn Fn() -> Tab); 14] = [
        ("restarting a challenge that was left", &|| {
            let mut tab = Tab::arrive(strayed.storage.clone(), &strayed.fragment, true);
            tab.click("restart");
            tab
        }),
        ("the menu", &|| after(Change::Algorithm(Algorithm::from_key("majority-voting").unwrap()).into())),
        ("a file", &|| after(Change::Open { name: "file".into(), text: PAXOS.into() }.into())),
        ("a listing", &|| after(Change::Open { name: "file".into(), text: OVER_FIFO.into() }.into())),
        ("a pasted link", &|| after(Change::Link(link(PAXOS, None)).into())),
        ("a link", &|| Tab::at_link(&link(PAXOS, None))),
        ("a link that compares", &|| Tab::at_link(&link("algorithm flooding\npropose p1 1\n", Some("paxos")))),
        ("a reload", &|| Tab::arrive(on_show.0.clone(), &on_show.1, true)),
        ("a link into a tab in use", &|| Tab::arrive(on_show.0.clone(), &link("algorithm flooding\n", None), false)),
        ("a branch", &|| {
            let mut tab = Tab::arrive(behind.0.clone(), &behind.1, true);
            tab.act(Change::Switch(1, None));
            tab
        }),
        ("a layer", &|| {
            let mut tab = Tab::with("algorithm total-order\nbroadcast p1 a\nrun\n");
            tab.choose("over", "paxos");
            tab
        }),
        ("comparing", &|| {
            let mut tab = Tab::new();
            tab.click("open-compare, compare paxos");
            tab
        }),
        ("typing a scenario", &|| {
            let mut tab = Tab::new();
            tab.click("tab Text");
            tab.retype_and_wait(|text| text.replace("flooding", "paxos"));
            tab
        }),
        ("typing a listing", &|| {
            let mut tab = after(Code::Open(0).into());
            tab.act(Code::Type(OVER_FIFO.into()));
            tab.ring(Timer::Typing);
            tab
        }),
    ];
    for (name, way) in ways {
        let expected = all_of(&mut way());
        for fails_first in [false, true] {
            let _unloaded = Unloaded::new();
            let mut tab = way();
            assert!(
                tab.marked("aria-busy").is_some() && !tab.words().contains("not loaded"),
                "{name}: {}",
                tab.words()
            );
            if fails_first {
                tab.is_offline = true;
                tab.let_the_library_come();
                tab.says("could not be loaded");
                tab.is_offline = false;
                tab.click("retry");
            }
            tab.let_the_library_come();
            assert_eq!(all_of(&mut tab), expected, "{name}");
        }
    }
}

#[test]
fn the_first_eight_algorithms_and_their_lessons_ask_for_nothing() {
    let _unloaded = Unloaded::new();
    let mut tab = Tab::shelved("lessons/03");
    for top in library::ALL.iter().take(8) {
        tab.choose("algorithm", top.name);
        tab.click("tab What if, open-compare, edit, new-algorithm");
        assert_eq!(tab.state.frame().setup().name(), top.name);
    }
    tab.reload();
    assert_eq!((tab.library_fetches, library::is_loaded()), (0, false));
}

#[test]
fn a_file_that_is_not_this_library_is_refused() {
    let _unloaded = Unloaded::new();
    let whole = library_file();
    for file in [
        "",
        "<!doctype html>",
        &whole[..whole.floor_char_boundary(whole.len() / 2)],
        &whole.replace("PREPARE", "PREPARF"),
    ] {
        library::load(file);
        assert!(!library::is_loaded());
    }
    library::load(&whole);
    assert!(library::is_loaded());
}

#[test]
fn a_page_that_cannot_start_stores_nothing_and_can_go_on_with_all_its_branches() {
    let (storage, fragment) = stored(true);
    let texts = Tab::arrive(storage.clone(), &fragment, true).texts();
    let _unloaded = Unloaded::new();
    let mut tab = Tab::arrive(storage.clone(), &fragment, true);
    tab.is_offline = true;
    tab.let_the_library_come();
    tab.press("ArrowRight");
    tab.ring(Timer::Remember);
    tab.reload();
    assert_eq!((&tab.storage, &tab.fragment), (&storage, &fragment));
    tab.is_offline = true;
    tab.let_the_library_come();
    tab.click("dismiss, round");
    tab.reload();
    assert_eq!((&tab.texts()[..2], tab.library_fetches), (&texts[..], 0));
    tab.act(Change::Switch(1, None));
    tab.let_the_library_come();
    assert_eq!(tab.text(), texts[1]);
}

#[test]
fn a_link_that_waits_stays_in_the_address_and_is_set_aside_if_it_is_given_up() {
    let _unloaded = Unloaded::new();
    let mut tab = Tab::new();
    tab.is_offline = true;
    tab.act(Change::Link(link(PAXOS, None)));
    tab.let_the_library_come();
    tab.click("round");
    assert!(!tab.state.view.is_presenting);
    tab.reload();
    assert_eq!((&tab.fragment, tab.library_fetches), (&link(PAXOS, None), 1));
    tab.is_offline = true;
    tab.let_the_library_come();
    tab.click("dismiss");
    tab.reload();
    assert_eq!((&tab.state.editor.aside[..], tab.step()), (&[PAXOS.to_owned()][..], 9));
}

#[test]
fn a_later_choice_outweighs_one_that_waits() {
    let _unloaded = Unloaded::new();
    let mut tab = Tab::new();
    tab.choose("algorithm", "paxos");
    tab.choose("algorithm", "majority-voting");
    tab.choose("algorithm", "hierarchical");
    tab.let_the_library_come();
    assert_eq!((tab.state.frame().setup().name(), tab.texts().len()), ("hierarchical", 2));
}
