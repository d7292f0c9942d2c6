//! What a violation is blamed on, case by case, as the page and the story word it.

use roundtable::check::{Property, Status};
use roundtable::scenario::Playback;
use roundtable::scene::costs::costs;
use roundtable::scene::diagram::{self, View};
use roundtable::scene::drawing::{Figure, Ink, point};
use roundtable::scene::text::plain;
use roundtable::scene::verdicts::{self, Finding};
use roundtable::scene::{Chart, Frame};

use crate::driver::{Driver, PROPOSALS, files};

const SPLIT: &str = "slow p1; suspect p2 p1; suspect p3 p1; round; round";

pub fn at_end<T>(commands: &str, look: impl Fn(&Frame) -> T) -> T {
    let driver = Driver::new(&commands.replace("PROPOSALS", PROPOSALS));
    look(&Frame::at(driver.run(), &Chart::of(driver.run()), driver.run().steps().len()))
}

fn told(findings: &[Finding]) -> Vec<String> {
    findings.iter().map(|finding| format!("{} {:?}", plain(&finding.text), finding.steps)).collect()
}

fn verdict(commands: &str, property: Property) -> Vec<String> {
    at_end(commands, |frame| {
        let row = verdicts::properties(frame).into_iter().find(|row| row.property == property).unwrap();
        assert!(row.status == Status::Violated && row.has_chain, "{commands}");
        told(&row.findings)
    })
}

/// All that follows the witnesses.
fn blame(commands: &str, property: Property) -> Vec<String> {
    verdict(commands, property).split_off(1)
}

fn first_assumption(commands: &str) -> Vec<String> {
    at_end(commands, |frame| told(&verdicts::assumptions(frame)[0].findings))
}

#[test]
fn a_withdrawn_suspicion_is_not_blamed() {
    let text = "algorithm hierarchical; PROPOSALS; suspect p1 p3; restore p1 p3; suspect p2 p1";
    assert_eq!(blame(text, Property::Agreement), ["Blame: accuracy [6]"]);
    assert_eq!(first_assumption(text), ["p2 suspected p1, which was up [6]"]);
    let lecture = format!("algorithm flooding; PROPOSALS; suspect p1 p3; restore p1 p3; {SPLIT}");
    assert_eq!(blame(&lecture, Property::Agreement), ["Blame: accuracy [7, 8]"]);
}

#[test]
fn a_withdrawn_suspicion_is_blamed_if_it_left_a_trace() {
    let text = "algorithm hierarchical; PROPOSALS; suspect p3 p1; restore p3 p1; suspect p3 p1; suspect p3 p2";
    assert_eq!(blame(text, Property::Agreement), ["Blame: accuracy [4, 7]"]);
}

#[test]
fn what_came_after_the_fact_is_not_blamed() {
    let text = "algorithm hierarchical; propose p1 1; propose p2 2; suspect p2 p1; crash p3; recover p3; \
                expect no-restart broken";
    assert_eq!(blame(text, Property::Agreement), ["Blame: accuracy [3]"]);
}

#[test]
fn a_restart_that_lost_nothing_is_not_blamed() {
    let text = format!("algorithm flooding; crash p3; recover p3; PROPOSALS; {SPLIT}");
    assert_eq!(blame(&text, Property::Agreement), ["Blame: accuracy [7, 8]"]);
}

#[test]
fn a_bystander_is_not_blamed() {
    let disk =
        "algorithm logged-leader-driven; propose p1 1; crash p3; wipe p3; run; crash p2; wipe p2; recover p2; run";
    assert_eq!(blame(disk, Property::Integrity), ["Blame: stable-storage [12]"]);
    let crash = "algorithm hierarchical; detection manual; crash p3; crash p1; propose p2 2";
    assert_eq!(blame(crash, Property::Termination), ["Blame: completeness [2]"]);
    let loss = "algorithm hierarchical; PROPOSALS; drop p1 p3; drop p1 p2; run";
    assert_eq!(verdict(loss, Property::Termination)[0], "p2 has not decided, and nothing more will happen []");
    assert_eq!(blame(loss, Property::Termination), ["Blame: reliable-links [5]"]);
}

#[test]
fn of_two_causes_that_each_suffice_the_earlier_is_blamed() {
    let text = "algorithm flooding; PROPOSALS; drop p3 p1; drop p2 p1; drop p1 p2; drop p1 p3; run";
    assert_eq!(blame(text, Property::Termination), ["Blame: reliable-links [4, 6, 7]"]);
    let text = "algorithm logged-leader-driven; propose p1 1; run; crash p2; wipe p2; wipe p2; recover p2; run";
    assert_eq!(blame(text, Property::Integrity), ["Blame: stable-storage [13]"]);
}

#[test]
fn a_stall_is_blamed_on_the_majority_only_if_it_needed_that() {
    let few = "algorithm leader-driven; PROPOSALS; crash p2; crash p3; run";
    assert_eq!(blame(few, Property::Termination), ["Blame: majority [5]"]);
    let lost = "algorithm leader-driven; PROPOSALS; crash p3; drop p1 p2; run";
    assert_eq!(blame(lost, Property::Termination), ["Blame: reliable-links [5]"]);
}

#[test]
fn a_crash_is_blamed_for_the_order_of_its_last_words() {
    for (story, assumption) in [
        ("flooding-uniform-unclean-crash", "clean-crash"),
        ("flooding-uniform-late-last-words", "timely-links"),
        ("flooding-late-last-words", "timely-links"),
    ] {
        let (_, text) =
            files("tests/stories", "txt").into_iter().find(|(path, _)| path.file_stem().unwrap() == story).unwrap();
        let playback = Playback::load(&text).unwrap();
        let (run, end) = (playback.last(), playback.last().end());
        let promises = Property::of(end.setup()).iter().filter(|it| it.is_promised(end.setup()));
        let blame = promises.filter_map(|&property| run.blame(end, property)).next().unwrap();
        assert!(blame.breaches.iter().all(|(it, _)| it.name() == assumption), "{story}: {blame:?}");
        assert_eq!(Some(blame.breaches[0].1), end.breach(blame.breaches[0].0), "{story}");
    }
}

#[test]
fn a_safeguard_is_named_only_if_putting_it_back_helps() {
    let fork = "algorithm total-order; without early-decisions; broadcast p1 a; broadcast p2 b; broadcast p3 c";
    assert_eq!(blame(&format!("{fork}; {SPLIT}"), Property::TotalOrder), ["Blame: accuracy [5, 6]"]);
    let stall = "algorithm total-order; without instance-init; without sorting; broadcast p1 a; crash p3; run";
    let findings = blame(stall, Property::Validity);
    assert!(
        matches!(&findings[..], [only] if only.starts_with("Left out: ") && !only.contains(" and ")),
        "{findings:?}"
    );

    let driver = Driver::new(stall);
    let setup = driver.end().setup();
    assert_eq!(driver.run().under(setup.clone()).judge, driver.end().judge);
    let whole = driver.run().under(crate::driver::setup("total-order"));
    assert_eq!(whole.status(Property::Validity), Status::Holds);
}

#[test]
fn witnesses_come_with_their_own_step() {
    let three = "algorithm hierarchical; PROPOSALS; suspect p2 p1; suspect p3 p1; deliver p2 p3";
    assert_eq!(verdict(three, Property::Agreement), ["p1 decided 1, but p2 decided 2 [4]", "Blame: accuracy [4]"]);
    let after = verdict(&format!("{three}; crash p2"), Property::Agreement);
    assert_eq!(after, ["p1 decided 1, but p3 decided 2 [6]", "Blame: accuracy [4, 5]"]);

    let late =
        "algorithm hierarchical; propose p2 2; propose p3 3; suspect p2 p1; suspect p3 p1; suspect p3 p2; propose p1 1";
    assert_eq!(verdict(late, Property::Agreement)[0], "p2 decided 2, but p3 decided 3 [5]");

    let fork = "algorithm total-order; consensus hierarchical; broadcast p1 a; broadcast p2 b; suspect p2 p1; \
                suspect p3 p1; deliver p2 p3; deliver p2 p3; deliver p2 p3; crash p2";
    assert_eq!(verdict(fork, Property::TotalOrder)[0], "p1 has “a” at position 1, but p3 has “b” [7]");
    let again =
        "algorithm hierarchical; propose p1 1; crash p1; recover p1; crash p1; recover p1; propose p1 2; crash p3";
    let twice = ["p1 decided 1, and later decided 2 anew [6]", "Blame: no-restart [5]"];
    assert_eq!(verdict(again, Property::Integrity), twice);
}

#[test]
fn a_suspicion_is_called_harmless_only_if_nothing_went_wrong() {
    let mended = format!("algorithm flooding; PROPOSALS; {SPLIT}; crash p1");
    assert_eq!(first_assumption(&mended), ["p2 suspected p1, which was up [5]"]);
    let alone = "algorithm hierarchical; processes 2; propose p2 2; suspect p2 p1; crash p1";
    assert_eq!(first_assumption(alone)[1], "Harmless this time: p2 decided, and nobody decided otherwise []");
}

#[test]
fn a_long_run_is_blamed_exactly_and_one_past_the_budget_says_so() {
    let busy = |rounds: usize| (0..rounds).map(|n| format!("broadcast p1 e{n}; run; ")).collect::<String>();
    let (start, decoy) = ("algorithm total-order; consensus hierarchical; ", "suspect p1 p3; restore p1 p3; ");
    let fork = "broadcast p1 a; broadcast p2 b; suspect p2 p1";
    let text = format!("{start}{}{}{fork}", decoy.repeat(20), busy(1_500));
    let last = at_end(&text, |frame| frame.number());
    assert_eq!(blame(&text, Property::TotalOrder), [format!("Blame: accuracy [{last}]")]);

    let deaf: String = (0..600).map(|n| format!("broadcast p2 e{n}; drop p2 p1; drop p2 p3; ")).collect();
    let findings = blame(&format!("{start}{deaf}run"), Property::Validity);
    assert_eq!(
        findings,
        ["Blame: reliable-links [2, 3, 5, 6]", "The run is too long to tell whether all of these were needed []"]
    );
}

#[test]
fn the_diagram_lights_only_the_chain() {
    let text = format!("algorithm flooding; PROPOSALS; suspect p1 p3; restore p1 p3; {SPLIT}");
    let drawn = |text: &str, why| {
        at_end(text, |frame| diagram::around(frame, View { size: point(420.0, 170.0), why, ..View::default() }).drawing)
    };
    let drawing = drawn(&text, Some(Property::Agreement));
    let lit = || drawing.shapes.iter().filter(|shape| !shape.faded).map(|shape| &shape.figure);
    let mut words: Vec<&str> =
        lit().filter_map(|it| if let Figure::Text { text, .. } = it { Some(&**text) } else { None }).collect();
    words.sort_unstable();
    words.dedup();
    assert_eq!(words, ["1", "2", "p1", "p2", "p3", "r2 {2,3}", "⚠ p1?"]);
    assert_eq!(lit().filter(|it| matches!(it, Figure::Line { pen, .. } if pen.arrow)).count(), 1);
    let rings = |ink| {
        lit()
            .filter(|it| matches!(it, Figure::Box { edge: Some(pen), .. } if pen.width == 25 && pen.ink == ink))
            .count()
    };
    assert_eq!((rings(Ink::Bad), rings(Ink::Text)), (2, 2));
    assert_eq!(drawn(&text, Some(Property::Validity)), drawn(&text, None));
}

#[test]
fn costs_tell_the_steps_to_the_decision_from_those_after_it() {
    let played = at_end("algorithm flooding; PROPOSALS; run", costs);
    assert_eq!(played, ["12 messages", "2 communication steps (1 to the decision)"]);
    assert_eq!(at_end("algorithm flooding; PROPOSALS; step", costs)[1], "1 communication step");
}

#[cfg(feature = "cli")]
#[test]
fn the_report_blames_each_broken_promise() {
    let report = |text: &str| crate::cli::run("-", crate::driver::text(text)).json;
    let split = report(&format!("algorithm hierarchical; {PROPOSALS}; suspect p1 p3; restore p1 p3; suspect p2 p1"));
    assert_eq!(split["blame"].to_string(), r#"{"agreement":[{"assumption":"accuracy","step":6}]}"#);
    let stall = report("algorithm total-order; without instance-init; broadcast p1 a; crash p3; run");
    assert_eq!(stall["blame"].to_string(), r#"{"validity":[]}"#);
    assert_eq!(stall["left_out"].to_string(), r#"{"validity":["instance-init"]}"#);
}
