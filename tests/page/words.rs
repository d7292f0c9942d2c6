use roundtable::model::ProcessId;
use roundtable::scene::drawing::point;
use roundtable::scene::excerpt::{Excerpt, LINES};
use roundtable::scene::naming::Label;
use roundtable::scene::text::plain;
use roundtable::scene::{Chart, Focus, Frame, disk, inspector, logs, sentence, stage, verdicts};

use crate::driver::{p, setup};
use crate::{OPENING, SPLIT, play, random, scenarios};

pub fn at_end<T>(text: &str, look: impl Fn(&Frame) -> T) -> T {
    let playback = play(text);
    look(&Frame::at(playback.last(), &Chart::of(playback.last()), playback.last().steps().len()))
}

#[test]
fn sentences_say_what_happened_and_why() {
    let cases = [
        (format!("{OPENING}{SPLIT}deliver p1 p2 2\n"), "p2 receives DECIDED 1 from p1, but has already decided."),
        (
            format!("{OPENING}slow p1\nsuspect p2 p1\nround\ndeliver p1 p2 2\n"),
            "p2 receives DECIDED 1 from p1, but throws it away, because it suspects p1.",
        ),
        (
            format!("{OPENING}suspect p2 p1\ndeliver p3 p2\n"),
            "p2 receives round 1's PROPOSAL {3} from p3. It closes round 1 without p1, so it starts round 2.",
        ),
        (
            "algorithm hierarchical\npropose p1 1\npropose p2 2\ndeliver p1 p2\n".into(),
            "p2 receives DECIDED 1 from p1. It adopts that value and is in its own round, so it decides 1 and tells everyone.",
        ),
        (
            "algorithm logged-total-order\ninterrupt p1 after 1\nbroadcast p1 a\n".into(),
            "p1 broadcasts a, and gets to store PENDING a from p1, but crashes before it can send p1's entry a to all.",
        ),
        (
            format!(
                "{}slow p1\nsuspect p2 p1\nsuspect p3 p1\nround\ndeliver p1 p2\n",
                OPENING.replace("flooding", "hierarchical")
            ),
            "p2 receives DECIDED 1 from p1, but has already decided.",
        ),
        ("algorithm hierarchical-uniform\npropose p1 1\nrun\nsuspect p3 p1\n".into(), "p3 wrongly suspects p1."),
        (
            "algorithm total-order\ninterrupt p1 after 1\nbroadcast p1 a\n".into(),
            "p1 broadcasts a, and gets to send p1's entry a to all, but crashes before it can do so again.",
        ),
        (format!("{OPENING}release p3\n"), "p3 was not slow."),
        (format!("{OPENING}heal\n"), "The network was not split."),
    ];
    for (text, expected) in cases {
        assert_eq!(at_end(&text, |frame| plain(&sentence::tell(frame))), expected);
    }
}

#[test]
fn a_violation_names_its_witnesses_and_its_blame_and_outlives_a_crash() {
    let agreement = |frame: &Frame| -> Vec<_> {
        verdicts::properties(frame)[0]
            .findings
            .iter()
            .map(|finding| (plain(&finding.text), finding.steps.clone()))
            .collect()
    };
    let found = at_end(&format!("{OPENING}{SPLIT}"), agreement);
    assert_eq!(found, [("p1 decided 1, but p2 decided 2".into(), vec![12]), ("Blame: accuracy".into(), vec![5, 6])]);
    let after = at_end(&format!("{OPENING}{SPLIT}crash p1\n"), agreement);
    assert_eq!(after, [("Was violated at step 12; p1 has since crashed".into(), vec![15])]);
}

#[test]
fn a_harmless_suspicion_says_why() {
    let accuracy = |frame: &Frame| verdicts::assumptions(frame)[0].findings.last().unwrap().text.clone();
    let text = format!("{OPENING}suspect p3 p1\ndeliver p1 p2\ndeliver p3 p2\ndeliver p2 p3 2\nrun\n");
    assert_eq!(at_end(&text, accuracy), "Harmless this time: p3 still learned the decision from p2");
}

#[test]
fn the_inspector_marks_just_what_the_step_changed() {
    let section =
        at_end(&format!("{OPENING}deliver p2 p1\n"), |frame| inspector::inspect(frame, ProcessId::FIRST, None))
            .sections
            .remove(0);
    let marked = section.variables.iter().flat_map(|variable| {
        variable.items.iter().filter(|item| item.1).map(|item| format!("{} {}", variable.name, plain(&item.0)))
    });
    assert_eq!(marked.collect::<Vec<_>>(), ["proposals[1] 2", "receivedfrom[1] p2"]);
}

#[test]
fn the_log_table_shows_a_decision_being_held() {
    let text = "algorithm logged-total-order\nbroadcast p1 a\nwave 6\ndrop p1 p3\nbroadcast p1 b\nwave 7\n";
    let table = at_end(text, |frame| logs::table(frame, None, 16));
    let stages = |row: usize| table.rows[row].cells.iter().map(|cell| cell.stage).collect::<Vec<_>>();
    assert_eq!(stages(0), [logs::Stage::Logged, logs::Stage::Logged]);
    assert_eq!((stages(2), table.rows[2].note), (vec![logs::Stage::Proposed, logs::Stage::Held], Some("lags")));
}

#[test]
fn the_excerpts_of_a_long_text_are_all_of_it_and_one_grows_while_it_is_typed_in() {
    for count in [0, 1, LINES - 1, LINES, 2 * LINES + 5] {
        let text: String = (0..count).map(|line| format!("é {line}\n")).collect();
        let pieces: Vec<&str> = (0..=count / LINES).map(|index| &text[Excerpt::of(&text, index, None).bytes]).collect();
        assert_eq!(pieces.join("\n"), text);
    }
    let text = "step\n".repeat(3 * LINES);
    let rest = &text[Excerpt::of(&text, 0, None).bytes.end..];
    for typed in ["", "run", &"run\n".repeat(LINES + 3)] {
        let edited = format!("{typed}{rest}");
        assert_eq!(&edited[Excerpt::of(&edited, 0, Some(rest.len())).bytes], typed);
    }
    assert_eq!(Excerpt::of(&text, 0, Some(0)).lines, 1..LINES + 1, "a long paste is cut into excerpts");
}

#[test]
fn the_logs_show_a_discarded_decision_as_such() {
    let text = "algorithm total-order\nconsensus leader-driven\nwithout early-decisions\n\
        broadcast p1 a\nrun\ncrash p3\nrecover p3\nbroadcast p2 b\nrun\n";
    assert_eq!(at_end(text, |frame| logs::table(frame, None, 8).rows[2].cells[1].stage), logs::Stage::Discarded);
}

#[test]
fn no_story_has_a_process_wait_for_nobody() {
    for (path, playback) in scenarios() {
        let chart = Chart::of(playback.last());
        for frame in std::iter::successors(Some(Frame::at(playback.last(), &chart, 0)), Frame::next) {
            let mut needs = frame.world().up().iter().filter_map(|p| frame.waiting(p));
            assert!(!needs.any(|need| need.contains("nobody")), "{path}, step {}", frame.number());
        }
    }
}

#[test]
fn a_long_sentence_keeps_its_decision_whatever_the_entries_are_called() {
    for entry in ["b", "decides"] {
        let playback = play(&format!(
            "algorithm logged-total-order\nbroadcast p1 a\nbroadcast p2 {entry}\nwave 3\ncrash p1\nrun\n\
            interrupt p1 after 2\nrecover p1\nrecover p1\nrun\n"
        ));
        let told = plain(&sentence::tell(&Frame::at(playback.last(), &Chart::of(playback.last()), 50)));
        let ending = format!("It decides {{{entry}}}, appends {entry} to its log and proposes {{a}} in instance 2.");
        assert!(told.ends_with(&ending), "{told}");
    }
}

#[test]
fn a_chip_that_cuts_a_set_short_gives_no_wrong_count() {
    let proposals: String = (2..=7).map(|n| format!("propose p{n} {n}\nsuspect p{n} p1\n")).collect();
    let label = at_end(&format!("algorithm flooding\nprocesses 7\n{proposals}wave\n"), |frame| {
        Label::of(&frame.world().network.all()[0].message, frame.palette())
    });
    assert_eq!(label.short, "r2 {2,3,4,5,…}");
    assert_eq!(plain(&label.long), "round 2's PROPOSAL {2, 3, 4, 5, 6, +1}");
}

/// Captions count from 1, through all of a lesson's scenes.
fn at_caption<T>(lesson: &str, number: usize, look: impl Fn(&Frame) -> T) -> T {
    let playback = play(&std::fs::read_to_string(format!("static/lessons/{lesson}.txt")).unwrap());
    let mut captions = playback.runs().iter().flat_map(|run| run.captions().iter().map(move |caption| (run, caption)));
    let (run, caption) = captions.nth(number - 1).unwrap();
    look(&Frame::at(run, &Chart::of(run), caption.step))
}

fn stage_of(frame: &Frame) -> stage::Stage {
    stage::stage(frame, point(490.0, 420.0), None, Focus::default())
}

#[test]
fn a_leader_says_how_many_more_it_needs_until_it_has_decided() {
    let described = |frame: &Frame| stage_of(frame).nodes.remove(0).description;
    let reading = at_end("algorithm leader-driven\nprocesses 5\npropose p1 1\n", described);
    assert!(reading.ends_with("leads epoch 0, STATE: 1 of 3 from p1"), "{reading}");
    let decided = at_end("algorithm leader-driven\npropose p1 4\nrun\nslow p1\n", described);
    assert_eq!(decided, "p1 ★ 4, decided 4, has decided, slow");
}

#[test]
fn both_decisions_that_lesson_8_asks_about_lie_open() {
    let mut stacks = at_caption("08-total-order", 16, stage_of).stacks.into_iter();
    let stack = stacks.find(|stack| (stack.link.from, stack.link.to) == (p(1), p(3))).unwrap();
    let labels: Vec<&str> = stack.chips.iter().map(|chip| chip.label.short.as_str()).collect();
    assert_eq!((labels, stack.open, stack.is_dot), (vec!["#1 DECIDED {a}", "#2 DECIDED {b}"], 2, false));
}

#[test]
fn the_disk_lists_its_records_as_they_were_stored_and_owns_up_to_the_rest() {
    let view = at_caption("10-crash-and-recover", 8, |frame| disk::view(frame, p(3), disk::FEW));
    let kinds: Vec<&str> = view.rows.iter().map(|row| &*row.kind).collect();
    assert_eq!(kinds, ["DELIVERED", "PROPOSED", "ACCEPTED", "DECISION", "ORDERED"]);
    assert_eq!((&*view.title, view.earlier.as_deref()), ("6 records, newest last", Some("1 earlier record not shown")));
}

#[test]
fn the_disk_lists_just_what_it_holds_through_overwrites_and_wipes() {
    let logged = ["logged-leader-driven", "logged-total-order"].map(setup);
    for (stack, seed) in logged.iter().cycle().zip(0..random::cases(60)) {
        let driver = random::run(random::setup(stack, seed), seed);
        let (run, chart) = (driver.run(), Chart::of(driver.run()));
        for frame in std::iter::successors(Frame::at(run, &chart, 0).next(), Frame::next).take(200) {
            let Some(p) = frame.step().unwrap().actor() else { continue };
            let view = disk::view(&frame, p, usize::MAX);
            assert!(view.rows.iter().map(|row| row.number).eq(1..=view.rows.len()), "seed {seed}");
            assert_eq!(view.rows.is_empty(), !frame.world().host(p).node.process.has_stored(), "seed {seed}");
            assert!(view.earlier.is_none() && view.rows.is_sorted_by_key(|row| row.is_new), "seed {seed}");
            assert!(view.rows.iter().all(|row| row.kind.bytes().all(|c| c.is_ascii_uppercase())), "seed {seed}");
        }
    }
}

#[test]
fn a_wiped_log_is_no_longer_drawn() {
    let crashed = "algorithm logged-total-order\nbroadcast p1 a\nrun\ncrash p3\n";
    let drawn = |frame: &Frame| logs::table(frame, None, 8).rows.pop().map(|row| (row.note, row.cells[0].tiles.len()));
    assert_eq!(at_end(crashed, drawn), Some((Some("down"), 1)));
    assert_eq!(at_end(&format!("{crashed}wipe p3\n"), drawn), Some((Some("wiped"), 0)));
}

#[test]
fn a_log_that_a_restart_has_lost_is_not_said_to_lag() {
    let note = |text: String| at_end(&text, |frame| roundtable::scene::comparison::logs(frame)[2].note);
    let crashed = |algorithm| format!("algorithm {algorithm}\nbroadcast p1 a\nrun\ncrash p3\n");
    assert_eq!(note(crashed("total-order") + "recover p3\n"), Some("forgot"));
    assert_eq!(note(crashed("total-order") + "recover p3\ncrash p3\nrecover p3\n"), Some("forgot"));
    assert_eq!(note(crashed("logged-total-order") + "wipe p3\nrecover p3\n"), Some("forgot"));
    assert_eq!(note(crashed("logged-total-order") + "recover p3\n"), None);
    assert_eq!(note(crashed("logged-total-order") + "broadcast p1 b\nrun\nrecover p3\n"), Some("lags"));
}
