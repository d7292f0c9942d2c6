//! The same run on another text: replaying it, comparing the two, and blaming the edit only if it made a difference.

use roundtable::check::{Blame, Property, Status};
use roundtable::listing::library;
use roundtable::scenario::variation::{self, Keep};
use roundtable::scenario::{Comparison, Playback};
use roundtable::sim::Algorithm;

use crate::driver::{Driver, PROPOSALS, p, setup, setups, text};
use crate::random::{self, Dice};
use crate::samples::{direct, edited, on_propose, play};

const SPLIT: &str = "slow p1; suspect p2 p1; suspect p3 p1; round 2";

/// It takes its own value for the decision.
fn selfish() -> String {
    edited("flooding", "settle(min(proposals[round]))", "settle(rank(self))")
}

fn with_text(driver: &Driver, layer: u8, text: Option<&str>) -> Driver {
    let driver = Driver(variation::with_text(driver.run(), layer, text, Keep::Lesson).unwrap().finished().unwrap());
    assert!(Playback::load(&driver.0.text()).unwrap().last().end() == driver.end(), "{}", driver.0.text());
    driver
}

fn blame(driver: &Driver, property: Property) -> (Vec<usize>, Vec<u8>) {
    let Blame { breaches, edits, .. } = driver.run().blame(driver.end(), property).unwrap();
    (breaches.iter().map(|(_, breach)| breach.step).collect(), edits)
}

#[test]
fn an_edit_keeps_the_rest_of_the_text_and_going_back_loses_nothing() {
    let book = Driver::new(&format!(
        "# mine; algorithm flooding; processes 3; {PROPOSALS}; say Go; wave  # all; deliver p1 p2"
    ));
    let mine = with_text(&book, 0, Some(&selfish().replace('\n', "\r\n")));
    assert_eq!(mine.end().status(Property::Agreement), Status::Violated);
    let mute = with_text(&mine, 0, Some(&on_propose("x := v")));
    assert_eq!(variation::skipped(mute.run().scene()), 1);
    for back in [None, Some(&*library::find("flooding").unwrap().text())] {
        assert_eq!(with_text(&mute, 0, back).0.text(), book.0.text());
    }
}

#[test]
fn each_layer_has_its_own_text() {
    let book =
        Driver::new("algorithm total-order; consensus hierarchical; without proposer-check; broadcast p1 a; run");
    let both = with_text(&with_text(&book, 1, Some(&direct("ReliableBroadcast", "p, m"))), 2, Some(&selfish()));
    let own = |driver: &Driver| driver.stack().layers.iter().map(|layer| layer.is_edited()).collect::<Vec<_>>();
    assert_eq!((own(&both), own(&with_text(&both, 1, None))), (vec![false, true, true], vec![false, false, true]));
    assert!(both.0.text().contains("# skipped: without proposer-check"));
    assert!(both.end().setup().unedited().unwrap() == setup("total-order/hierarchical"));
    assert!(with_text(&with_text(&both, 2, None), 1, None).end().setup() == book.end().setup());
}

#[test]
fn the_choice_of_a_module_comes_back_with_its_use() {
    let book = Driver::new("algorithm total-order; consensus hierarchical; processes 3; broadcast p1 a; run");
    let uniform = edited("total-order", "    Consensus (", "    UniformConsensus (");
    let mine = with_text(&with_text(&book, 0, Some(&uniform)), 0, Some(&format!("{uniform}// Twice.")));
    assert_eq!(with_text(&mine, 0, None).0.text(), book.0.text());
}

#[test]
fn a_top_that_comes_to_implement_something_else_stays_on_top() {
    let book = Driver::new("algorithm total-order; broadcast p1 a; broadcast p2 b; broadcast p3 c; run");
    let mine = with_text(&book, 0, Some(&selfish()));
    assert_eq!((mine.stack().layers.len(), mine.end().judge.decision(p(2))), (1, Some(&2.into())));
}

#[test]
fn a_text_that_does_not_read_is_refused_by_its_own_line() {
    let book = Driver::new("algorithm flooding; propose p1 1");
    for (listing, line) in [(on_propose("x := y"), 4), (on_propose("x := v") + "end listing\nrun\n", 5)] {
        let error = variation::with_text(book.run(), 0, Some(&listing), Keep::Run).map(drop).unwrap_err();
        assert_eq!(error.line, Some(line), "{error}");
    }
}

#[test]
fn a_word_survives_a_visit_to_another_family() {
    let start = Driver::new("algorithm flooding; processes 3; propose p1 red; propose p2 2; propose p3 b; run");
    let under = |driver: &Driver, key| {
        let algorithm = Algorithm::from_key(key).unwrap();
        Driver(variation::with_algorithm(driver.run(), algorithm, Keep::Run).unwrap().finished().unwrap())
    };
    let there = under(&start, "total-order");
    assert_eq!(there.log(1), "p1:red p2:b p3:b");
    assert_eq!(under(&there, "flooding").0.text(), start.0.text());
}

#[test]
fn mine_can_run_beside_the_books() {
    let commands =
        format!("algorithm flooding; LISTING; {PROPOSALS}; deliver p1 p2; interrupt p2 after 1; deliver p3 p2; run");
    let mine = play(&commands, &selfish());
    let mut comparison = Comparison::new(mine.end().setup().unedited().unwrap());
    comparison.follow(mine.run());
    comparison.play(usize::MAX).unwrap();
    let book = comparison.run().end();
    assert_eq!([mine.end(), book].map(|end| end.status(Property::Agreement)), [Status::Violated, Status::Holds]);
    assert!(comparison.mismatches().is_empty() && book.world.up() == mine.end().world.up());
    assert!(setup("flooding").unedited().is_none());
}

#[test]
fn an_edit_is_blamed_only_if_the_librarys_text_removes_the_violation() {
    let on = |rest: &str, listing: &str| play(&format!("algorithm flooding; LISTING; {PROPOSALS}; {rest}"), listing);
    let decoy = "suspect p1 p3; restore p1 p3";
    assert_eq!(blame(&on(&format!("{decoy}; run"), &selfish()), Property::Agreement), (vec![], vec![0]));
    let renamed = library::find("flooding").unwrap().text().replace("PROPOSAL", "OFFER");
    for harmless in [renamed, edited("flooding", "decision := v", "decision := v; x := v")] {
        assert_eq!(blame(&on(SPLIT, &harmless), Property::Agreement), (vec![5, 6], vec![]));
    }
}

#[test]
fn of_two_edits_only_the_one_that_matters_is_blamed() {
    let harmless = edited("eager-reliable-broadcast", "delivered := ∅", "delivered := {}");
    let forgetful = edited("flooding", "correct := correct \\ {p}", "correct := correct");
    let both = format!("{harmless}end listing\nlisting\n{forgetful}");
    let commands = "algorithm total-order; LISTING; crash p3; broadcast p1 a; run";
    let driver = play(commands, &both);
    assert_eq!(blame(&driver, Property::Validity), (vec![], vec![2]));
    #[cfg(feature = "cli")]
    assert_eq!(crate::cli::run("-", driver.0.text()).json["edited"].to_string(), r#"{"validity":["flooding"]}"#);
}

#[test]
fn a_listing_that_is_wrong_by_itself_leaves_no_fault_to_blame() {
    let driver = play(&format!("LISTING; {PROPOSALS}; suspect p2 p1; run"), &selfish());
    assert_eq!(blame(&driver, Property::Agreement), (vec![], vec![]));
}

/// Whatever a listing with a line missing comes to under random faults, it replays, and can be blamed and compared.
#[test]
fn any_run_of_a_damaged_listing_can_be_judged() {
    let (mut stopped, mut blamed, mut excused) = (0, 0, 0);
    for (book, seed) in random::seeded(setups(), 60) {
        let mut dice = Dice::new(seed);
        let layer = dice.below(book.stack.layers.len());
        let mut lines: Vec<&str> = book.stack.layers[layer].listing.text.lines().collect();
        lines.remove(dice.below(lines.len()));
        let Ok(mine) = book.with_text(layer as u8, Some(&(lines.join("\n") + "\n"))) else { continue };
        let driver = random::run(random::setup(&mine, seed), seed);
        assert!(Playback::load(&driver.0.text()).unwrap().last().end() == driver.end(), "{}", driver.0.text());
        stopped += driver.0.errors().count();
        for blame in Property::of(&mine).iter().filter_map(|&property| driver.run().blame(driver.end(), property)) {
            blamed += blame.edits.len();
            excused += usize::from(blame.edits.is_empty() && !blame.breaches.is_empty());
        }
        let mut comparison = Comparison::new(book.clone());
        comparison.follow(driver.run());
        assert_eq!(comparison.play(usize::MAX), Ok(()), "{}", driver.0.text());
    }
    assert!(stopped > 5 && blamed > 20 && excused > 20, "{stopped}, {blamed}, {excused}");
}

#[cfg(feature = "cli")]
#[test]
fn the_report_gives_a_word_as_a_string() {
    let outcome = crate::cli::run("-", text("algorithm hierarchical; propose p1 red"));
    assert_eq!(outcome.json["processes"][0]["decision"], "red");
}
