//! A student who does just what each hint says, going only by the words on the page, solves the challenge.

use std::fs;

use roundtable::scenario::{Challenge, Command, Run, Standing};
use roundtable::scene::hint::hint;
use roundtable::scene::text::plain;
use roundtable::scene::{Chart, Focus, Frame, in_flight};
use roundtable::search::Question;
use roundtable::sim::{Detection, Link};

use crate::{ask, load, proposals, question};

const MOST_HINTS: usize = 80;

/// All that can be done at the end of a run: what a hint would have to say to mean it, and its line.
fn options(run: &Run) -> Vec<(String, String)> {
    let (chart, world) = (Chart::of(run), &run.end().world);
    let mut options = Vec::new();
    for row in in_flight::list(&Frame::at(run, &chart, run.steps().len()), Focus::default()).rows {
        let Link { from, to } = row.link;
        for offer in row.offers.iter().filter(|offer| !offer.commands.is_empty()) {
            let (verb, again) = if offer.name == "resend" { ("send", " again") } else { (offer.name, "") };
            let lines = offer.commands.iter().map(Command::to_string).collect::<Vec<_>>().join("\n");
            options.push((format!("{verb} “{}” from {from} to {to}{again}.", row.name), lines));
        }
    }
    for p in world.setup.everyone().iter() {
        let fault = if world.is_up(p) { "crash" } else { "recover" };
        options.push((format!("{fault} {p}."), format!("{fault} {p}")));
        options.extend(world.host(p).slow.then(|| (format!("release {p}"), format!("release {p}"))));
        for q in world.setup.everyone().without(p).iter().filter(|_| world.is_up(p)) {
            options.push(if world.host(p).suspected.contains(q) {
                (format!("make {p} stop suspecting {q}."), format!("restore {p} {q}"))
            } else {
                (format!("make {p} suspect {q}."), format!("suspect {p} {q}"))
            });
        }
    }
    for request in world.ready_requests() {
        let said = format!("have {} make its next queued request.", request.actor().unwrap());
        options.push((said, Command::Act(request).to_string()));
    }
    options.extend(world.is_split().then(|| ("heal".into(), "heal".into())));
    options.push(match world.settings().detection {
        Detection::Auto => ("switch detection to manual.".into(), "detection manual".into()),
        Detection::Manual => ("switch detection to automatic.".into(), "detection auto".into()),
    });
    options
}

/// The lines that the hints lead to, from this attempt on.
fn follow_hints(attempt: &str) -> String {
    let mut text = attempt.to_owned();
    for _ in 0..MOST_HINTS {
        let playback = load(&text);
        let (run, step) = (playback.last(), playback.last().steps().len());
        let challenge = Challenge::of(run).unwrap();
        match challenge.standing(run, run.end()) {
            Standing::Solved => return text.split_off(attempt.len()),
            Standing::Failed(reason) => panic!("{reason} in\n{text}"),
            Standing::Open => {}
        }
        let words = plain(&hint(&ask(&text, &Question::of(&challenge, run, step)), step));
        let fitting: Vec<_> = options(run).into_iter().filter(|(said, _)| words.contains(said)).collect();
        let [(_, line)] = &fitting[..] else { panic!("“{words}” fits {fitting:?} after\n{text}") };
        text += &format!("{line}\n");
    }
    panic!("the hints go on and on in\n{text}")
}

#[test]
fn the_hints_solve_every_challenge() {
    let files: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/static/challenges")).unwrap().collect();
    assert!(files.len() >= 11);
    for file in files {
        assert!(!follow_hints(&fs::read_to_string(file.unwrap().path()).unwrap()).is_empty());
    }
}

#[test]
fn hints_undo_a_partition_and_a_slow_process() {
    let attempt = proposals("flooding", 3) + "goal p2 decides 2\nallow crashes 1\nslow p3\npartition p2\n";
    assert!(follow_hints(&attempt).starts_with("heal\nrelease p3\n"));
}

#[test]
fn hints_make_queued_requests() {
    let attempt = "algorithm majority-voting\nwrite p1 5\nlater read p2\nlater read p3\ngoal atomicity violated\n";
    let lines = follow_hints(attempt);
    assert!(lines.contains("read p2\n") && lines.contains("read p3\n"), "{lines}");
}

#[test]
fn a_hint_gives_up_only_if_every_schedule_was_tried() {
    let text = proposals("paxos", 2);
    let answer = ask(&text, &question(&text, "goal agreement violated; allow false-suspicions 1"));
    assert!(hint(&answer, 2).starts_with("No hint: No schedule from here violates agreement up to ballot"));
}

#[test]
fn hints_switch_detection_either_way() {
    let start = proposals("flooding", 3);
    let unnoticed = "goal termination violated\nallow crashes 1\nlift completeness\n";
    assert!(follow_hints(&(start.clone() + unnoticed)).ends_with("detection manual\n"));
    let stalled = "goal p2 undecided\ngoal majority broken\nallow crashes 2\ndetection manual\n";
    assert_eq!(follow_hints(&(start + stalled + "crash p1\ncrash p3\ndrop p1 p2\ndrop p3 p2\n")), "detection auto\n");
}

#[test]
fn a_hint_says_when_it_can_no_longer_be_done() {
    let text = proposals("flooding", 3) + "goal p2 decides 2\nallow crashes 1\ncrash p3\n";
    let playback = load(&text);
    let question = Question::of(&Challenge::of(playback.last()).unwrap(), playback.last(), 4);
    assert!(hint(&ask(&text, &question), 4).starts_with("It can no longer be done"));
}
