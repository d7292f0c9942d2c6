use roundtable::check::{Property, Status};
use roundtable::model::{ProcessId, Value};
use roundtable::scenario::variation::{self, Keep, skipped, with_algorithm, with_proposal};
use roundtable::scenario::{Playback, Run};
use roundtable::sim::{Action, Algorithm, Setup};

use crate::driver::stacks;
use crate::{OPENING, SPLIT, play, scenarios};

fn algorithm(key: &str) -> Algorithm {
    Algorithm::from_key(key).unwrap()
}

fn with_setup(run: &Run, setup: Setup) -> Playback {
    variation::with_setup(run, setup, Keep::Run)
}

#[test]
fn another_proposal_replays_the_same_faults() {
    let split = play(&format!("{OPENING}{SPLIT}"));
    let varied = with_proposal(split.last(), ProcessId::FIRST, Some(Value::from(9)), Keep::Run).finished().unwrap();
    let end = varied.last().end();
    assert_eq!(
        (end.judge.decision(ProcessId::FIRST), end.status(Property::Agreement)),
        (Some(&Value::from(2)), Status::Holds)
    );
    assert!(varied.text().contains(SPLIT));
}

#[test]
fn lines_that_have_no_place_are_skipped_visibly() {
    let original = play(&format!("{OPENING}deliver p2 p3\ncrash p3\n"));
    let leader = with_setup(original.last(), Setup::new(algorithm("leader-driven"), 3)).finished().unwrap();
    assert!(leader.text().ends_with("# skipped: deliver p2 p3 (no message is in flight from p2 to p3)\ncrash p3\n"));
    let fewer = with_setup(original.last(), Setup::new(algorithm("leader-driven"), 2)).finished().unwrap();
    assert_eq!(skipped(fewer.last().scene()), 2);
}

#[test]
fn every_story_can_be_tried_on_every_algorithm_and_the_result_is_a_scenario() {
    for (path, playback) in scenarios() {
        for (algorithm, processes) in stacks().zip([2, 3, 4, 5].into_iter().cycle()) {
            let varied = with_setup(playback.last(), Setup::new(algorithm, processes)).finished().unwrap();
            assert_eq!(play(&varied.text()).last().end(), varied.last().end(), "{path} as {algorithm:?}");
        }
    }
}

#[test]
fn a_line_that_one_change_skipped_is_tried_again_by_the_next() {
    let text = "algorithm total-order\nbroadcast p1 a\ncrash p2\nslow p3\nsuspect p1 p3\ndeliver p1 p3 3\n";
    let original = play(text);
    let setup = original.last().scene().setup.clone();
    let fewer = with_setup(original.last(), setup.with_processes(2)).finished().unwrap();
    assert_eq!(with_setup(fewer.last(), setup.clone()).finished().unwrap().last().steps(), original.last().steps());

    let original = play("algorithm flooding\npropose p1 5\npropose p3 30\npropose p2 7\n");
    let three = original.last().scene().setup.clone();
    let fewer = with_setup(original.last(), three.with_processes(2)).finished().unwrap();
    assert_eq!(skipped(fewer.last().scene()), 0);
    assert_eq!(with_setup(fewer.last(), three.clone()).finished().unwrap().last().steps(), original.last().steps());

    let flooding =
        with_setup(play("algorithm total-order\nread p1 from 2\n").last(), three.clone()).finished().unwrap();
    assert!(with_setup(flooding.last(), setup.clone()).text().ends_with("\nread p1 from 2\n"));

    let bracketed = play("algorithm total-order\n# skipped: broadcast p1 \"a (b)\" (p1 is down (again))\n");
    assert!(with_setup(bracketed.last(), setup.clone()).text().ends_with("broadcast p1 \"a (b)\"\n"));
}

#[test]
fn a_crash_in_a_step_that_has_no_place_still_happens_there() {
    let text = "algorithm leader-driven\npropose p1 1\ndeliver p1 p2\ndeliver p2 p1\n\
        interrupt p2 after 0\ndeliver p1 p2\nrecover p2\n";
    let varied = with_setup(play(text).last(), play(OPENING).last().scene().setup.clone()).finished().unwrap();
    let last_two: Vec<_> = varied.last().steps().iter().rev().take(2).map(|step| step.action.clone()).collect();
    assert_eq!(last_two, [Action::Recover(ProcessId::at(1)), Action::Crash(ProcessId::at(1))]);
    assert_eq!(play(&varied.text()).last().end(), varied.last().end());
}

/// Each change is read again from its text, as after a reload.
fn switched(text: &str, algorithms: &[Algorithm], keep: Keep) -> String {
    let switch = |text: String, &to| with_algorithm(play(&text).last(), to, keep).unwrap().finished().unwrap().text();
    algorithms.iter().fold(text.to_owned(), switch)
}

#[test]
fn switching_algorithm_and_back_restores_safeguards_and_entries() {
    let text = "algorithm total-order\nconsensus flooding\nprocesses 3\nwithout instance-init\nwithout sorting\n\
        broadcast p1 \"hello (you) # was: me\"\nbroadcast p2 007\nbroadcast p3 c\nfinish 1\nrun\n";
    let home = play(text).last().scene().setup.algorithm().unwrap();
    for (first, second) in stacks().flat_map(|first| stacks().map(move |second| (first, second))) {
        assert_eq!(switched(text, &[first, second, home], Keep::Run), text, "by way of {first:?} and {second:?}");
    }
    let away = switched(text, &[algorithm("leader-driven")], Keep::Run);
    assert_eq!(skipped(play(&away).last().scene()), 0, "{away}");
    let edited = away.replace("propose p2 7", "propose p2 8");
    assert!(switched(&edited, &[home], Keep::Run).contains("broadcast p2 h\n"), "an edit outweighs the comment");
}

#[test]
fn a_long_entry_survives_being_skipped() {
    let text = "algorithm total-order\nconsensus flooding\nprocesses 3\nbroadcast p3 \"a (b)\"\n";
    let home = play(text).last().scene().setup.clone();
    let away = with_setup(
        play(&switched(text, &[algorithm("leader-driven")], Keep::Run)).last(),
        Setup::new(algorithm("leader-driven"), 2),
    );
    assert_eq!(with_setup(away.finished().unwrap().last(), home.clone()).text(), text);
}

#[test]
fn a_safeguard_that_is_put_back_stays_back() {
    let original = play("algorithm leader-driven\nwithout lock-in\n");
    let whole = with_setup(original.last(), Setup::new(algorithm("leader-driven"), 3)).text();
    assert!(
        !switched(&whole, &[algorithm("logged-total-order"), algorithm("leader-driven")], Keep::Run)
            .contains("without")
    );
}

#[test]
fn changing_ones_own_lesson_keeps_all_that_was_written() {
    let text = "title Mine\nscene First\nalgorithm flooding\nprocesses 3\n# a note\npropose p1 1\npropose p2 2\n\
        propose p3 3\nask Who?\nanswer p1\noption p3\nshow p3 termination\nround # once\nexpect agreement holds\n\
        say Done.\ngoal p3 decides 2\nallow crashes 1\n";
    let lesson = play(text);
    let changed =
        with_proposal(lesson.last(), ProcessId::FIRST, Some(Value::from(9)), Keep::Lesson).finished().unwrap();
    assert_eq!(changed.text(), text.replace("propose p1 1", "propose p1 9"));

    let home = lesson.last().scene().setup.clone();
    let resized = |processes| variation::with_setup(lesson.last(), home.with_processes(processes), Keep::Lesson).text();
    assert!(resized(4).contains("propose p3 3\npropose p4 4\nask Who?"));
    assert_eq!(variation::with_setup(play(&resized(2)).last(), home.clone(), Keep::Lesson).text(), text);
    for away in stacks() {
        assert_eq!(switched(text, &[away, home.algorithm().unwrap()], Keep::Lesson), text, "by way of {away:?}");
    }
    assert_eq!(with_setup(lesson.last(), home.clone()).finished().unwrap().last().captions(), []);
}

#[test]
fn every_lesson_keeps_its_captions_under_every_algorithm() {
    for (path, playback) in scenarios().into_iter().filter(|(path, _)| path.contains("lessons")) {
        for (run, algorithm) in playback.runs().iter().flat_map(|run| stacks().map(move |algorithm| (run, algorithm))) {
            let varied = with_algorithm(run, algorithm, Keep::Lesson).unwrap().finished().unwrap();
            assert_eq!(play(&varied.text()).last().captions().len(), run.captions().len(), "{path} as {algorithm:?}");
        }
    }
}
