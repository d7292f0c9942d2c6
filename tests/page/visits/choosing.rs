use roundtable::check::{Property, Status};
use roundtable::listing::{library, signatures, syntax};
use roundtable::model::ProcessId;
use roundtable::page::action::{Code, Report};
use roundtable::page::screen::part::{Menu, Part};
use roundtable::scenario::{Command, Playback, Scene, variation};

use crate::tab::Tab;

/// It decides p1's proposal, and needs a module that the library does not know.
const DICTATOR: &str = "listing\nAlgorithm: Dictator\nImplements: Consensus, instance c.\nUses: Loudspeaker, instance ls.\n\
    upon event ⟨ c, Propose | v ⟩ do\n    if self = p1 then trigger ⟨ ls, Shout | v ⟩\n\
    upon event ⟨ ls, Hear | v ⟩ do\n    trigger ⟨ c, Decide | v ⟩\nend listing\n\
    listing\nImplements: Loudspeaker, instance ls.\nUses: BestEffortBroadcast, instance beb.\n\
    upon event ⟨ ls, Shout | v ⟩ do\n    trigger ⟨ beb, Broadcast | [SAID, v] ⟩\n\
    upon event ⟨ beb, Deliver | p, [SAID, v] ⟩ do\n    trigger ⟨ ls, Hear | v ⟩\nend listing\npropose p1 1\n";
const ORDERED: &str = "algorithm total-order\nconsensus flooding\nprocesses 3\nbroadcast p1 a\nrun\n";

fn menus(tab: &Tab) -> Vec<Menu> {
    tab.parts().into_iter().filter_map(|part| if let Part::Menu(menu) = part { Some(*menu) } else { None }).collect()
}

fn menu(tab: &Tab, name: &str) -> Menu {
    menus(tab).into_iter().find(|menu| menu.name == name || menu.label == name).expect(name)
}

fn pick(tab: &mut Tab, name: &str, value: &str) {
    tab.act(menu(tab, name).options.into_iter().find(|option| option.0 == value).expect(value).2);
}

fn steering(scene: &Scene) -> Vec<String> {
    scene.commands().filter(|it| it.steers()).map(Command::to_string).collect()
}

fn lines(tab: &Tab) -> Vec<String> {
    steering(tab.state.history.run().scene())
}

fn without_run(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().filter(|line| line != "run").collect()
}

fn layers(tab: &Tab) -> Vec<String> {
    let title = |layer: &roundtable::listing::Layer| layer.listing.title.as_deref().unwrap_or("").to_owned();
    tab.state.frame().stack().layers.iter().map(title).collect()
}

fn logs(tab: &Tab) -> Vec<usize> {
    (0..3).map(|index| tab.state.frame().now.judge.log(ProcessId::at(index)).len()).collect()
}

#[test]
fn the_librarys_table_says_what_its_texts_do() {
    for shelved in library::ALL {
        let listing = syntax::read(&shelved.text(), &[]).unwrap();
        assert_eq!(&*listing.implements.name, shelved.implements);
        assert!(
            shelved.logged_as.is_some() || listing.number.as_deref().unwrap_or("") == shelved.number,
            "{}",
            shelved.name
        );
    }
}

#[test]
fn the_menu_has_each_algorithm_once_under_its_chapter() {
    let Menu { options, groups, chosen, .. } = menu(&Tab::new(), "algorithm");
    let chapters =
        [(0, "Broadcast"), (9, "Registers"), (14, "Consensus"), (22, "Total order"), (24, "Commit and membership")];
    assert_eq!((options.len(), &groups[..], &*options[chosen].0), (28, &chapters[..], "flooding"));
    assert!(options.iter().all(|(key, label, _)| !key.contains('/') && label.chars().count() <= 28));
}

#[test]
fn every_algorithm_gives_a_run_that_ends_well_and_changing_back_loses_nothing() {
    let start = "algorithm flooding\nprocesses 3\npropose p1 4\npropose p2 red\npropose p3 9\nrun\n";
    let mut touring = Tab::with(start);
    for (key, ..) in menu(&touring, "algorithm").options {
        let mut tab = Tab::with(start);
        tab.choose("algorithm", &key);
        let (run, setup) = (tab.state.history.run(), tab.state.frame().setup().clone());
        assert_eq!((setup.name(), variation::skipped(run.scene()), &tab.state.messages.error), (&*key, 0, &None));
        for &property in Property::of(&setup).iter().filter(|it| it.is_promised(&setup)) {
            assert_eq!(run.end().status(property), Status::Holds, "{property:?} in {}", tab.text());
        }
        assert_eq!(Playback::load(&tab.text()).unwrap().last().steps(), run.steps());
        touring.choose("algorithm", &key);
        assert_eq!(lines(&touring).len(), lines(&tab).len(), "by way of the others, {key}");
        let before = lines(&tab);
        for count in ["2", "5", "3"] {
            tab.choose("processes", count);
            assert_eq!((variation::skipped(tab.state.history.run().scene()), &tab.state.messages.error), (0, &None));
        }
        assert_eq!(lines(&tab), before, "after other sizes, {key}");
        tab.click("return");
        assert_eq!(tab.text(), start);
    }
    touring.choose("algorithm", "flooding");
    assert_eq!(touring.text(), start);
}

#[test]
fn requests_are_adopted_where_they_can_be_and_otherwise_give_way_to_the_first_ones() {
    let cases = [
        (
            "flooding; propose p1 1; propose p2 2; crash p3",
            "fifo-broadcast",
            "broadcast p1 a; broadcast p2 b; crash p3",
        ),
        ("flooding; propose p1 1; crash p3", "majority-voting", "write p1 5; later read p2; later read p3; crash p3"),
        ("flooding; propose p1 1; propose p2 2", "terminating-reliable-broadcast", "broadcast p1 a"),
        ("flooding; propose p1 1", "group-membership", "run"),
        ("total-order; broadcast p2 e", "paxos", "propose p2 5; propose p1 6; propose p3 7"),
        (
            "fifo-broadcast; broadcast p1 a; later broadcast p1 b",
            "flooding",
            "propose p1 1; propose p2 2; propose p3 3",
        ),
        ("two-phase-commit; propose p2 abort", "flooding", "propose p1 1; propose p2 2; propose p3 3"),
        ("flooding; propose p2 abort", "two-phase-commit", "propose p1 commit; propose p2 commit; propose p3 commit"),
        ("majority-voting; read p2", "total-order", "broadcast p1 a; later broadcast p1 b; later broadcast p2 c"),
        ("total-order; broadcast p1 a; read p2", "majority-voting", "write p1 5; later read p2; later read p3"),
        ("4.10; write p1 1; later write p2 2; later read p3", "majority-voting", "write p1 1; later read p3"),
    ];
    for (from, to, expected) in cases {
        let mut tab = Tab::with(&format!("algorithm {}\n", from.replace("; ", "\n")));
        let home = tab.state.frame().setup().name().to_owned();
        tab.choose("algorithm", to);
        assert_eq!(without_run(lines(&tab)), without_run(expected.split("; ").map(String::from).collect()), "{from}");
        tab.reload();
        tab.choose("processes", "2");
        tab.choose("processes", "3");
        tab.choose("algorithm", &home);
        let text = tab.text();
        let written =
            text.lines().filter(|line| !line.starts_with('#') && !line.ends_with("# a first request")).skip(1);
        let written = written.filter(|line| !["processes 3", "consensus flooding", "run"].contains(line));
        assert_eq!(Vec::from_iter(written), from.split("; ").skip(1).collect::<Vec<_>>(), "{text}");
    }
}

#[test]
fn commit_has_votes_consensus_has_proposals_and_the_others_have_neither() {
    let mut tab = Tab::with("algorithm flooding\npropose p1 1\npropose p2 2\npropose p3 3\nrun\n");
    tab.click("tab What if");
    tab.says("Proposals");
    for key in ["majority-voting", "group-membership", "terminating-reliable-broadcast", "fifo-broadcast"] {
        tab.choose("algorithm", key);
        assert!(!tab.words().contains("Proposals") && !tab.words().contains("Votes"));
    }
    tab.choose("algorithm", "non-blocking-atomic-commit");
    let decision = |tab: &Tab| tab.state.frame().now.judge.decision(ProcessId::at(2)).unwrap().to_string();
    assert_eq!(decision(&tab), "COMMIT");
    tab.choose("vote", "abort");
    tab.choose("processes", "4");
    tab.says("p1 votes abort  p2 votes commit  p3 votes commit  p4 votes commit");
    assert_eq!(decision(&tab), "ABORT");
    tab.choose("algorithm", "flooding");
    assert_eq!(lines(&tab), ["propose p1 1", "propose p2 2", "propose p3 3", "propose p4 4", "run"]);
    tab.choose("algorithm", "two-phase-commit");
    assert_eq!(decision(&tab), "ABORT");
}

#[test]
fn every_module_that_is_offered_for_a_layer_goes_there() {
    for key in ["total-order", "waiting-causal-broadcast", "logged-total-order", "non-blocking-atomic-commit"] {
        let mut tab = Tab::new();
        tab.choose("algorithm", key);
        tab.click("tab Layers, replace-layer");
        let start = tab.text();
        for place in menus(&tab).into_iter().filter(|menu| menu.name == "using") {
            for (value, _, action) in place.options {
                let mut tab = Tab::with(&start);
                tab.act(action);
                assert_eq!(tab.state.messages.error, None, "{value} under {key}");
                assert_eq!(tab.code().is_some(), value == "new");
                tab.click("tab What if");
                let now = menu(&tab, place.label);
                assert_eq!(now.options[now.chosen].0, if value == "new" { "own-1" } else { &value }, "under {key}");
                assert_eq!(tab.state.frame().setup().name(), key);
            }
        }
    }
}

#[test]
fn causal_order_over_uniform_broadcast_survives_what_breaks_it_over_reliable_broadcast() {
    let start = "algorithm waiting-causal-broadcast\nbroadcast p1 a\ncrash p1\ndrop p1 p2\ndrop p1 p3\ndrop p1 p2\ndrop p1 p3\nrun\n";
    let mut tab = Tab::with(start);
    assert_eq!(logs(&tab), [1, 0, 0]);
    tab.choose("over", "all-ack-uniform-broadcast");
    assert_eq!(logs(&tab), [0, 0, 0]);
    assert!(tab.text().contains("using ReliableBroadcast all-ack-uniform-broadcast\n"));
    assert_eq!(tab.state.frame().setup().title(), "Waiting causal broadcast (3.15) over all-ack uniform broadcast");
    tab.choose("over", "eager-reliable-broadcast");
    assert!(logs(&tab) == [1, 0, 0] && !tab.text().contains("using"));
}

#[test]
fn a_choice_beneath_a_layer_that_is_replaced_comes_back_with_that_layer() {
    let mut tab = Tab::with("algorithm non-blocking-atomic-commit\npropose p1 commit\n");
    tab.click("tab What if");
    pick(&mut tab, "ReliableBroadcast", "lazy-reliable-broadcast");
    let chosen = tab.text();
    tab.choose("over", "flooding-uniform");
    assert_eq!(layers(&tab).len(), 2);
    tab.choose("over", "hierarchical-uniform");
    assert_eq!(tab.text(), chosen);
}

#[test]
fn a_consensus_that_was_on_top_just_now_can_go_beneath_total_order_with_what_it_needs() {
    let mut tab = Tab::with(DICTATOR);
    tab.choose("algorithm", "total-order");
    tab.reload();
    assert!(menu(&tab, "over").options.iter().any(|it| it.0 == "own-1" && it.1 == "over Dictator (yours)"));
    tab.choose("over", "own-1");
    tab.click("round, round");
    assert_eq!((layers(&tab).len(), &*layers(&tab)[2], logs(&tab)), (4, "Dictator", vec![1; 3]));
    assert_eq!(tab.state.frame().setup().title(), "Total order (6.1) over Dictator");
    assert_eq!(layers(&Tab::at_link(&tab.state.address().fragment())), layers(&tab));
    tab.choose("over", "paxos");
    assert!(!tab.text().contains("listing") && layers(&tab).contains(&"Paxos".into()));
    tab.choose("algorithm", "non-blocking-atomic-commit");
    assert!(menu(&tab, "over").options.iter().all(|it| !it.1.contains("Dictator")), "it is not uniform");
}

#[test]
fn a_new_listing_can_be_written_in_a_layers_place() {
    let mut tab = Tab::with(ORDERED);
    tab.choose("over", "new");
    assert_eq!(
        (tab.code().unwrap().text, logs(&tab)),
        (syntax::skeleton(signatures::named("Consensus").unwrap()), vec![0; 3])
    );
    tab.recode("// Act on what p has sent.", "if p = p1 then trigger ⟨ c, Decide | v ⟩");
    assert_eq!(logs(&tab), [1; 3]);
    tab.choose("over", "flooding");
    assert_eq!(tab.text(), ORDERED);
    let own: Vec<_> = menu(&tab, "over").options.into_iter().filter(|it| it.0.starts_with("own")).collect();
    assert_eq!(own.len(), 1, "the bare skeleton is not offered");
    tab.act(own[0].2.clone());
    assert_eq!(logs(&tab), [1; 3]);
}

#[test]
fn two_stacks_are_compared_and_a_link_and_a_reload_keep_both() {
    let beside = |tab: &Tab| tab.state.mode.compared().map(|setup| setup.title());
    let mut tab = Tab::with(DICTATOR);
    tab.act(roundtable::page::action::Change::Open { name: "ordered".into(), text: ORDERED.into() });
    for (target, over, in_link) in [
        ("total-order/paxos", "Paxos", "compare=total-order/paxos&"),
        ("total-order/lazy-reliable-broadcast", "lazy reliable broadcast and flooding", "lazy-reliable-broadcast"),
        ("total-order/own-1", "Dictator", "Dictator"),
    ] {
        tab.click(&format!("open-compare, compare {target}"));
        let (title, link) = (Some(format!("Total order (6.1) over {over}")), tab.state.address().fragment());
        assert!(link.contains(in_link), "{link}");
        tab.reload();
        assert_eq!([beside(&tab), beside(&Tab::at_link(&link))], [title.clone(), title]);
        assert_eq!((tab.words().matches("p3 [a]").count(), &*tab.text()), (2, ORDERED), "{}", tab.words());
    }
    tab.choose("compared-over", "leader-driven");
    assert!(tab.state.address().fragment().contains("compare=total-order/leader-driven&"));
    assert!(menu(&tab, "compared").options.iter().all(|it| it.0 != "majority-voting"));
    tab.choose("algorithm", "majority-voting");
    assert_eq!(beside(&tab), None);
}

#[test]
fn every_algorithm_has_something_to_be_compared_with_and_both_sides_get_the_same_requests() {
    for key in [
        "best-effort-broadcast",
        "majority-voting",
        "two-phase-commit",
        "terminating-reliable-broadcast",
        "group-membership",
    ] {
        let mut tab = Tab::with("algorithm flooding\nrun\n");
        tab.choose("algorithm", key);
        tab.click("open-compare");
        let offered: Vec<_> = tab.buttons().into_iter().filter(|button| button.name == "compare").collect();
        assert!(!offered.is_empty(), "{key}");
        for button in offered {
            tab.act(button.action);
            let roundtable::page::state::Mode::Comparing(beside) = &tab.state.mode else { panic!("{}", button.label) };
            assert_eq!(
                without_run(steering(beside.0.run().scene())),
                without_run(lines(&tab)),
                "{key} beside {}",
                button.label
            );
        }
    }
}

#[test]
fn a_new_algorithm_of_any_interface_runs_on_its_first_requests() {
    let mut tab = Tab::new();
    tab.click("edit, new-algorithm");
    let offered: Vec<_> = tab.buttons().into_iter().filter(|button| button.name == "new").collect();
    assert_eq!(offered.len(), 18);
    for button in offered {
        tab.act(button.action);
        let first = Scene::opening(tab.state.frame().setup().clone());
        assert_eq!(
            (lines(&tab), &*tab.state.coded_layer().1.listing.implements.name),
            (steering(&first), &*button.label)
        );
        tab.click("round, round");
        assert!(tab.state.frame().world().error.is_none() && tab.state.markup().warnings.is_empty(), "{}", tab.words());
    }
    tab.act(Code::New(signatures::named("(N, N)-AtomicRegister").unwrap()));
    assert_eq!(lines(&tab)[..4], ["write p1 5", "later write p2 6", "later read p2", "later read p3"]);
}

#[test]
fn lessons_are_grouped_by_the_chapter_of_their_algorithm_and_keep_their_numbers() {
    let mut tab = Tab::new();
    tab.click("open-lessons");
    let index = "lessons/1\tOne\tflooding\nlessons/2\tTwo\t4.2\nlessons/3\tThree\r\nlessons/4\tFour\tfifo-broadcast\r\n\
        lessons/5\tFive\tgroupmembership\nchallenges/1\tSix\t(1, n)-atomicregister\n";
    tab.act(Report::Catalogue(index.into()));
    tab.says("BroadcastFourRegistersTwoSixConsensusOneCommit and membershipFiveMoreThree");
    assert_eq!(tab.marked("value"), Some(("4".into(), "Four".into())));

    let mut tab = Tab::new();
    tab.click("open-lessons, main-lecture");
    assert_eq!(tab.text(), Tab::shelved("lessons/03").text());
}
