//! A rule that cannot run, or a step that does not end, stops its run there and costs nothing that came before.

use roundtable::check::{Property, Status};
use roundtable::scenario::{Challenge, Playback, RemarkKind, Script, Standing};
use roundtable::sim::{Action, Refusal};

use crate::driver::{PROPOSALS, p, text};
use crate::invariants::check_text;
use crate::samples::{edited, on_propose, scenario};

/// It fails on any proposal but 1, in its line 5.
fn fragile() -> String {
    on_propose("trigger ⟨ beb, Broadcast | [HELLO] ⟩\n    trigger ⟨ c, Decide | min({1} ∩ {v}) ⟩")
}

const RUN: &str = "LISTING; propose p1 1; propose p2 2; say Never shown; deliver p3 p1; expect p1 undecided; run";

#[test]
fn the_run_stays_up_to_the_error_and_later_lines_are_kept_but_not_played() {
    let typed = scenario(RUN, &fragile());
    let playback = Playback::load(&typed).unwrap();
    let (run, mut end) = (playback.last(), playback.last().end().clone());
    assert_eq!((playback.text(), run.steps().len(), run.captions().len()), (typed.clone(), 2, 0));
    assert!(run.steps()[1].error.is_some() && run.steps()[1].sent.is_empty() && run.moment_at(1).world.error.is_none());
    assert!(matches!(run.remarks(), [only] if only.step == 2 && matches!(only.kind, RemarkKind::Stopped(_))));
    assert!(end.world.network.len() == 2 && end.world.first_due().is_none() && end.world.all_due().is_empty());
    assert_eq!((end.judge.decision(p(1)), end.status(Property::Termination)), (Some(&1.into()), Status::Pending));
    assert_eq!(end.apply(&Action::Crash(p(1))), Err(Refusal::Stopped));
    check_text(&typed);
}

#[test]
fn mending_the_line_that_met_it_lets_the_run_go_on() {
    let typed = scenario("LISTING; propose p1 1; propose p2 2; run", &fragile());
    let mut playback = Playback::load(&typed).unwrap();
    playback.retarget(Script::parse(&typed.replace("p2 2", "p2 1")).unwrap());
    let playback = playback.finished().unwrap();
    assert_eq!((playback.errors().count(), playback.last().remarks().len(), playback.last().steps().len()), (0, 0, 6));
}

#[test]
fn it_is_named_by_its_line_in_the_listing_and_in_the_file() {
    let said = |text: &str| Playback::load(text).unwrap().errors().map(|it| it.to_string()).collect::<Vec<_>>();
    let second = text("algorithm flooding; scene") + &scenario(RUN, &fragile());
    for (typed, line) in [(second, 8), (fragile(), 5)] {
        let errors = said(&typed);
        let start = format!("line {line}: at step 2, p2 cannot run line 5 of Consensus: ");
        assert!(errors.len() == 1 && errors[0].starts_with(&start) && errors[0].contains('∅'), "{errors:?}");
    }
    // The library's module fails on what the edit hands it, so the file has only the command to point at.
    let commands = "algorithm total-order; LISTING; broadcast p1 a";
    let typed = scenario(commands, &on_propose("trigger ⟨ c, Decide | 7 ⟩"));
    assert!(said(&typed)[0].starts_with("line 8: at step 1, p1 cannot run line "), "{:?}", said(&typed));
}

#[test]
fn an_endless_start_is_an_error_at_step_zero() {
    let endless = edited("flooding", "round := 1;", "round := 1\n    while TRUE do round := round + 1\n   ");
    let playback = Playback::load(&scenario(&format!("LISTING; {PROPOSALS}; run"), &endless)).unwrap();
    let error = playback.errors().next().unwrap();
    assert!(playback.last().steps().is_empty() && error.cause.starts_with("at step 0, p1 "), "{error}");
    assert!(error.cause.contains("does not end"), "{error}");
}

#[test]
fn dear_starts_are_played_in_slices() {
    let dear = on_propose("trigger ⟨ c, Decide | v ⟩")
        + "upon event ⟨ c, Init ⟩ do\n    x := 0\n    while x < 40000 do x := x + 1\n";
    let scenes = scenario("scene; processes 12; LISTING", &dear).repeat(1_000);
    let mut playback = Playback::new(Script::parse(&scenes).unwrap());
    assert_eq!(playback.play(100), Ok(false));
    let started = playback.runs().iter().filter(|run| run.end().world.costs.work > 0).count();
    assert!((1..5).contains(&started), "{started}");
    let few =
        Playback::load(&scenario("scene; processes 12; LISTING; propose p1 1; expect p1 decides 1", &dear).repeat(4));
    assert_eq!(few.unwrap().failures().count(), 0);
}

#[test]
fn an_attempt_that_stops_has_failed() {
    let playback = Playback::load(&scenario("LISTING; propose p2 2; goal p2 decides 2", &fragile())).unwrap();
    let standing = Challenge::of(playback.last()).unwrap().standing(playback.last(), playback.last().end());
    assert!(matches!(standing, Standing::Failed(why) if why.contains("error")));
}

#[cfg(feature = "cli")]
#[test]
fn the_command_reports_the_run_so_far_and_exits_with_2() {
    let outcome = crate::cli::run("-", scenario(RUN, &fragile()));
    let (error, decision) = (&outcome.json["error"], &outcome.json["processes"][0]["decision"]);
    assert!(outcome.code == Some(2) && decision == 1 && error["step"] == 2 && error["line"] == 5, "{}", outcome.json);
    assert!(outcome.errors.starts_with("error: standard input: line 6: at step 2, p2 "), "{}", outcome.errors);
    let told = crate::cli::roundtable(&["run", "-"], scenario(RUN, &fragile()));
    let story = String::from_utf8(told.stdout).unwrap();
    assert!(told.status.code() == Some(2) && story.contains("decides 1") && story.contains("line 5"), "{story}");
}

#[test]
fn a_slice_holds_fewer_steps_the_dearer_they_are() {
    let steps_in_a_slice = |turns: u32| {
        let counting = on_propose(&format!("forall i ∈ {{1, ..., {turns}}} do x := i"));
        let counting = counting + "upon event ⟨ c, Init ⟩ do x := 0\n";
        let text = scenario("LISTING", &counting) + &"propose p1 1\n".repeat(500);
        let mut playback = Playback::new(Script::parse(&text).unwrap());
        playback.play(400).unwrap();
        playback.last().steps().len()
    };
    let (cheap, dear) = (steps_in_a_slice(1), steps_in_a_slice(5_000));
    assert!(cheap > 350 && (1..10).contains(&dear), "{cheap} and {dear}");
}
