//! The set-up lines that compose a stack: `listing` blocks, `using`, `consensus`, `without` and numbers for names.

use roundtable::check::{Property, Status};
use roundtable::listing::library;
use roundtable::model::Value;
use roundtable::scenario::{Challenge, Line, Playback, Scene, Script, Standing, parse_value};
use roundtable::sim::{Algorithm, Setup};

use crate::driver::{Driver, PROPOSALS, p, refusal, setup, text};
use crate::invariants::check_text;
use crate::samples::{direct, edited, on_propose, play, scenario};

fn largest() -> String {
    edited("flooding", "settle(min(", "settle(max(")
}

fn setup_of(text: &str) -> Setup {
    Script::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}")).scenes.remove(0).setup
}

#[test]
fn a_listing_takes_the_place_of_its_module_on_top_or_beneath() {
    for top in ["", "algorithm flooding; ", "algorithm hierarchical; "] {
        play(&format!("{top}LISTING; {PROPOSALS}; run; expect p1 decides 3"), &largest());
    }
    let beneath = "LISTING; algorithm total-order; broadcast p1 a; broadcast p2 b; run; expect p3 log";
    play(&format!("{beneath} b a"), &largest());
    play(&format!("{beneath} a b"), &library::find("flooding").unwrap().text());
}

#[test]
fn a_block_keeps_its_text_exactly_and_no_line_of_it_is_a_command() {
    let listing = format!("// run\n\n{}\t// scene\n// # skipped: crash p1 (why)  \n", on_propose("x := #({v})"));
    let typed = scenario("LISTING; propose p1 1", &listing);
    for typed in [typed.clone(), typed.replace('\n', "\r\n"), typed.replace("end listing", "  End  Listing # done")] {
        let script = Script::parse(&typed).unwrap();
        assert_eq!(&*script.scenes[0].setup.stack.top().listing.text, listing);
        assert_eq!(script.text(), typed.replace('\r', ""));
        check_text(&typed);
    }
}

#[test]
fn any_set_up_prints_and_reads_back() {
    let own = direct("ReliableBroadcast", "p, m");
    let texts = [
        scenario("algorithm 6.1; consensus 5.4; without sorting; without reliable-decided; LISTING", &own),
        scenario("processes 5; LISTING", &own),
        scenario("using Consensus hierarchical; LISTING", &library::find("6.1").unwrap().text()),
        text("algorithm 6.12; using LoggedUniformConsensus hierarchical-uniform"),
    ];
    let menu = Algorithm::all().into_iter().map(|algorithm| Setup::new(algorithm, 4));
    for setup in texts.iter().map(|text| setup_of(text)).chain(menu) {
        let printed = Script { scenes: vec![Scene::opening(setup.clone())] };
        assert!(Script::parse(&printed.text()).unwrap() == printed, "{}", printed.text());
    }
}

#[test]
fn the_ways_to_say_one_stack_give_one_set_up() {
    for (key, commands) in [
        ("flooding", "algorithm 5.1; algorithm Flooding"),
        ("logged-leader-driven", "algorithm 5.10"),
        ("total-order", "consensus flooding; algorithm 6.1; using ReliableBroadcast eager-reliable-broadcast"),
        ("total-order/leader-driven", "algorithm total-order; using consensus 5.7; consensus leader-driven"),
        ("total-order/hierarchical", "```listing; algorithm total-order; using Consensus hierarchical; ```"),
    ] {
        assert!(setup_of(&text(commands)) == setup(key), "{commands}");
    }
}

#[test]
fn the_menu_has_the_keys_of_links_and_titles_that_fit_their_set_ups() {
    let menu = Algorithm::all();
    let shown = |index: usize| (menu[index].key(), menu[index].title());
    assert_eq!(menu.len(), 34);
    assert_eq!(shown(0), ("flooding".into(), "Flooding consensus (5.1)".into()));
    assert_eq!(shown(5), ("logged-leader-driven".into(), "Logged leader-driven consensus (5.10)".into()));
    assert_eq!(shown(8), ("total-order/flooding-uniform".into(), "Total order (6.1) over flooding uniform".into()));
    for algorithm in menu {
        let setup = Setup::new(algorithm, 3);
        assert_eq!(Algorithm::from_key(&algorithm.key()), setup.algorithm());
        assert!(setup.title() == algorithm.title() && setup.interface() == algorithm.interface());
    }
    assert_eq!(setup_of(&scenario("algorithm 5.1; LISTING", &largest())).title(), "Flooding consensus (5.1), edited");
}

#[test]
fn a_file_that_is_only_a_listing_opens_with_its_first_requests() {
    let driver = Driver(Playback::load(&largest()).unwrap());
    assert!(driver.0.text().ends_with(&text(&format!("end listing; {PROPOSALS}"))));
    driver.then("run; expect p2 decides 3");
    let driver = Driver(Playback::load(&direct("BestEffortBroadcast", "p, m")).unwrap());
    assert_eq!(driver.then("run").log(3), "p1:a p1:b p2:c");
}

#[test]
fn an_error_in_a_listing_is_placed_in_the_file_and_in_the_listing() {
    let listing = on_propose("trigger ⟨ c, Decide | vv ⟩");
    let second = format!("{}{}", text("algorithm flooding; scene"), scenario("# mine; LISTING; run", &listing));
    for (typed, line) in [(listing.clone(), 4), (second, 8)] {
        let error = refusal(&typed);
        assert!(error.to_string().starts_with(&format!("line {line}, column 27: ")), "{error}");
        let (index, place) = *error.listing.unwrap();
        assert_eq!((index, &listing[place.span.start as usize..place.span.end as usize]), (0, "vv"));
    }
}

#[test]
fn a_set_up_that_cannot_be_composed_is_refused_at_the_line_to_mend() {
    let listing = on_propose("trigger ⟨ c, Decide | v ⟩");
    for (commands, line, cause) in [
        ("algorithm flooding; listing; propose p1 1", 2, "never closed"),
        ("algorithm flooding; end listing", 2, "no `listing` line"),
        ("algorithm flooding; run; LISTING", 3, "set-up lines come first"),
        ("algorithm eager-reliable-broadcast; LISTING; run", 3, "would not run"),
        ("algorithm epoch-change; run", 1, "EpochChange cannot be on top"),
        ("algorithm 5.9", 1, "unknown algorithm"),
        ("algorithm total-order; consensus logged-leader-driven", 2, "cannot be the consensus here"),
        ("consensus flooding; algorithm logged-total-order; run", 1, "what `total-order` runs on"),
        ("algorithm total-order; consensus flooding; using Consensus 5.2", 3, "contradicts"),
        ("algorithm total-order; using Consensos flooding", 2, "did you mean `Consensus`?"),
        ("algorithm total-order; using UniformConsensus flooding", 2, "cannot be the UniformConsensus"),
        ("algorithm fifo-broadcast; using ReliableBroadcast fifo-broadcast", 2, "would be used beneath itself"),
        ("algorithm total-order; using BestEffortBroadcast flooding", 2, "built in"),
        ("algorithm total-order; using (1, N)-AtomicRegister mine", 2, "unknown (1, N)-AtomicRegister `mine`"),
        ("using ReliableBroadcast 3.3; algorithm flooding", 1, "nothing in this stack uses ReliableBroadcast"),
        ("without lockin; algorithm leader-driven; run", 1, "did you mean `lock-in`?"),
        ("algorithm leader-driven; without stored-accept", 2, "no safeguard `stored-accept`"),
        ("LISTING; broadcast p1 a", 7, "this is `Consensus`: use `propose`"),
    ] {
        let error = refusal(&scenario(commands, &listing));
        assert!(error.line == Some(line) && error.cause.contains(cause), "{commands}: {error}");
    }
}

#[test]
fn a_listing_can_name_safeguards_of_its_own() {
    let listing = on_propose("v := 0    // without: honesty\n    trigger ⟨ c, Decide | v ⟩");
    play("LISTING; propose p1 1; expect p1 decides 1", &listing);
    play("without honesty; LISTING; propose p1 1; expect p1 decides 0; expect validity violated", &listing);
}

#[test]
fn a_value_may_be_a_word() {
    let driver = Driver::new("algorithm flooding; propose p1 red; propose p2 Grün; propose p3 blue; run");
    assert_eq!(driver.then("expect p1 decides Grün").end().judge.decision(p(3)), Some(&Value::word("Grün")));
    Driver::new("algorithm logged-leader-driven; propose p1 red; run; crash p2; recover p2; expect p2 decides red");
    let wrong = Playback::load(&text("algorithm hierarchical; propose p1 red; expect p1 decides Red")).unwrap();
    assert_eq!(wrong.failures().next().unwrap().cause, "expected `p1 decides Red`, but found `p1 decides red`");
    assert_eq!((parse_value(" −7 "), parse_value("sky-blue")), (Ok((-7).into()), Ok(Value::word("sky-blue"))));
    for typed in ["", "p2", "1e3", "1.5", "７", "٣", "a,b", "a b", "7#", "⊥", "\"a\"", &"x".repeat(41)] {
        assert!(parse_value(typed).is_err(), "{typed}");
    }
}

#[test]
fn a_skipped_line_is_read_without_a_stack() {
    let skipped = |text| Line::skipped(text, "why (not)").skipped_command().map(|command| command.to_string());
    for text in ["propose p12 red", "broadcast p1 \"a (b)\"", "without anything", "finish 2"] {
        assert_eq!(skipped(text).as_deref(), Some(text));
    }
}

#[test]
fn scenes_with_one_set_up_share_its_stack() {
    let script = Script::parse(&text("scene; algorithm 6.12; broadcast p1 a; run").repeat(1_000)).unwrap();
    assert!(script.scenes.iter().all(|scene| std::rc::Rc::ptr_eq(&scene.setup.stack, &script.scenes[0].setup.stack)));
}

#[test]
fn a_hand_in_cannot_win_with_a_listing_of_its_own() {
    let terms = format!("{PROPOSALS}; goal p1 decides 3");
    let (set, cheat) = (
        Driver::new(&format!("algorithm flooding; {terms}")),
        play(&format!("algorithm flooding; LISTING; {terms}; run"), &largest()),
    );
    let mark = |set: &Driver| Challenge::of(set.run()).unwrap().mark(set.run(), cheat.run(), usize::MAX);
    assert!(matches!(mark(&set), Standing::Failed(why) if why.contains("listing")));
    assert_eq!(mark(&play(&format!("algorithm flooding; LISTING; {terms}"), &largest())), Standing::Solved);
    assert_eq!(cheat.end().status(Property::Agreement), Status::Holds);
}
