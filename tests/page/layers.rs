//! A process from the inside, each instance as one box, and the choice of messages.

use roundtable::model::Effect;
use roundtable::page::action::{Change, Look};
use roundtable::scenario::Cursor;
use roundtable::scene::drawing::{Figure, Ink, Point, Rect, point};
use roundtable::scene::inside::{self, Inside};
use roundtable::scene::text::plain;
use roundtable::scene::{Chart, Frame, disk, instances};

use crate::driver::{p, setup};
use crate::tab::Tab;
use crate::words::at_end;
use crate::{play, random, scenarios};

const PRESENTED: Point = point(575.0, 445.0);
const PHONE: Point = point(395.0, 470.0);
const THREE: &str = "algorithm total-order\nbroadcast p1 a\nbroadcast p3 c\nbroadcast p2 b\n";
const FORK: &str =
    "algorithm total-order\nbroadcast p1 a\nbroadcast p2 b\nslow p1\nsuspect p2 p1\nsuspect p3 p1\nrun\n";

fn opened(frame: &Frame, rank: usize, since: usize, room: Point) -> Inside {
    inside::of(frame, p(rank as _), inside::step_that_mattered(frame, p(rank as _), since), room)
}

fn told(text: &str, rank: usize, since: usize) -> Vec<String> {
    at_end(text, |frame| opened(frame, rank, since, PRESENTED).told.iter().map(|it| plain(it)).collect())
}

fn boxed(text: &str) -> Vec<String> {
    at_end(text, |frame| instances::boxes(frame, point(700.0, 300.0), None, frame.number()).told)
}

/// The first two things in the picture of which one covers the other, or one that lies outside it.
fn fault(inside: &Inside) -> Option<String> {
    let shrunk = |rect: Rect| Rect { size: rect.size - point(1.0, 1.0), ..rect };
    let boxes = inside.boxes.iter().map(|it| (it.title.clone(), it.rect));
    let labels = inside.notes.iter().filter(|it| !it.lines.is_empty()).map(|it| (it.lines.join(" "), it.label));
    let numbers =
        inside.notes.iter().map(|it| (it.number.to_string(), Rect { centre: it.at, size: point(20.0, 20.0) }));
    let solid: Vec<_> = boxes.chain(labels).collect();
    let crossed = solid.iter().find(|it| inside.arrows.iter().any(|arrow| arrow.rect().overlaps(shrunk(it.1))));
    let all: Vec<_> = solid.iter().cloned().chain(numbers).collect();
    let outside = all.iter().find(|(_, rect)| {
        let (near, far) = (rect.corner(), rect.corner() + rect.size);
        near.x < 0.0 || near.y < 0.0 || far.x > inside.size.x || far.y > inside.size.y
    });
    let covered = all.iter().enumerate().find(|(at, it)| all[..*at].iter().any(|other| other.1.overlaps(shrunk(it.1))));
    crossed.or(outside).or(covered.map(|it| it.1)).map(|it| it.0.clone())
}

#[test]
fn the_step_that_mattered_goes_up_through_the_boxes_and_down_again() {
    let text = &format!("{THREE}round\n");
    let expected = [
        "c.1 gets PROPOSAL {{c}} from p3",
        "c.1 sends DECIDED {a} to all",
        "c.1 to tob: Decide {a}",
        "tob to the application: Deliver a",
        "tob to c.2: Propose {b, c}",
        "c.2 sends PROPOSAL {{b, c}} to all",
    ];
    assert_eq!(told(text, 2, 0), expected);
    let lit = |frame: &Frame| -> Vec<(String, bool)> {
        let boxes = opened(frame, 2, 0, PRESENTED).boxes.into_iter();
        boxes.map(|it| (plain(&it.lines.concat().join(" ")), it.ran.is_some())).collect()
    };
    let boxes = at_end(text, lit);
    assert_eq!(boxes[0], ("round 2 unordered {b, c} delivered [a]".into(), true));
    assert_eq!((boxes[1].1, &boxes[2]), (false, &("decided {a}".into(), true)));
}

#[test]
fn a_dull_last_step_gives_way_only_within_the_move() {
    let text = "algorithm total-order\nbroadcast p1 a\nrun\n";
    assert!(told(text, 2, 0).contains(&"tob to the application: Deliver a".into()));
    assert_eq!(told(text, 2, usize::MAX).len(), 1);
}

#[test]
fn a_store_comes_before_its_send_and_a_crash_ends_the_list_where_it_fell() {
    let start = "algorithm logged-total-order\n";
    let all = [
        "the application to lutob: Broadcast a",
        "lutob to lurb: Broadcast a",
        "lurb stores PENDING a",
        "lurb sends DATA a to all",
    ];
    assert_eq!(told(&format!("{start}broadcast p1 a\n"), 1, 0), all);
    assert_eq!(told(&format!("{start}interrupt p1 after 1\nbroadcast p1 a\n"), 1, 0), all[..3]);
}

#[test]
fn a_recovery_of_dozens_of_events_is_told_in_a_few() {
    let orders: String = (0..12).map(|nth| format!("broadcast p1 e{nth}\nrun\n")).collect();
    at_end(&format!("algorithm logged-total-order\n{orders}crash p3\nrecover p3\n"), |frame| {
        let inside = opened(frame, 3, 0, PRESENTED);
        assert!(inside.told.iter().any(|it| it == "lutob to the application: Deliver ×12"), "{:?}", inside.told);
        assert!(inside.told.len() <= 16 && fault(&inside).is_none(), "{:?}", inside.told);
    });
}

#[test]
fn nothing_covers_anything_and_every_store_is_told_in_random_runs_of_every_stack() {
    let names = ["total-order", "logged-total-order", "leader-driven", "logged-leader-driven", "hierarchical-uniform"];
    let (mut events, mut drawn) = (0, 0);
    for (name, seed) in names.iter().cycle().zip(0..random::cases(20)) {
        let driver = random::run(random::setup(&setup(name), seed), seed);
        let (run, chart) = (driver.run(), Chart::of(driver.run()));
        for frame in std::iter::successors(Frame::at(run, &chart, 0).next(), Frame::next).take(80) {
            let (step, Some(actor)) = (frame.step().unwrap(), frame.step().unwrap().actor()) else { continue };
            for room in [PRESENTED, PHONE] {
                let inside = inside::of(&frame, actor, Some(frame.number()), room);
                assert_eq!(fault(&inside), None, "{name}, seed {seed}, step {}, {room:?}", frame.number());
                let stores = step.effects.iter().any(|effect| matches!(effect, Effect::Store(_)));
                assert_eq!(inside.told.iter().any(|it| it.contains(" stores ")), stores, "{name}, seed {seed}");
                (events, drawn) = (events + inside.told.len(), drawn + inside.notes.len());
            }
        }
    }
    assert!(events > 2_000 && drawn * 100 >= events * 98, "{drawn} of {events}");
}

#[test]
fn the_check_notices_a_label_on_a_box() {
    let mut inside = at_end(THREE, |frame| opened(frame, 1, 0, PRESENTED));
    assert_eq!(fault(&inside), None);
    inside.notes[0].label.centre = inside.boxes[0].rect.centre;
    assert!(fault(&inside).is_some());
}

#[test]
fn every_caption_that_looks_inside_has_all_its_events_drawn() {
    let mut seen = 0;
    for (path, _) in scenarios().into_iter().filter(|(path, _)| path.contains("lessons")) {
        let mut tab = Tab::with(&std::fs::read_to_string(&path).unwrap());
        let scenes = tab.state.history.playback().runs().iter().map(|run| run.captions().len()).collect::<Vec<_>>();
        for (scene, caption) in
            scenes.iter().enumerate().flat_map(|(scene, &count)| (0..count).map(move |it| (scene, it)))
        {
            tab.act(Change::Switch(tab.state.history.current(), Some(Cursor::on_caption(scene, caption))));
            if tab.state.view.shows_layers {
                seen += 1;
                let is_drawn = tab.marked("data-event").is_some() && !tab.has_class("missing");
                assert!(is_drawn && !(path.contains("10-") && tab.has_class("in-full")), "{path}: {}", tab.caption());
            }
        }
    }
    assert!(seen >= 10);
}

#[test]
fn a_box_has_every_proposal_the_decision_and_what_was_delivered() {
    let first = "Instance 1: p1 proposes {a}; p2 proposes {b}; p3 proposes {c}; {a} is decided by p1, p2 and p3; \
                 p1 delivers a; p2 delivers a; p3 delivers a.";
    let second = "Instance 2: p1 proposes {b, c}; p2 proposes {b, c}; p3 proposes {b, c}; it is open.";
    assert_eq!(boxed(&format!("{THREE}round\n")), [first, second]);
    let recovered = boxed("algorithm logged-total-order\nbroadcast p1 a\nrun\ncrash p3\nrecover p3\n");
    assert!(recovered[0].contains("p3 proposes {a}") && recovered[0].contains("p3 delivers a"), "{recovered:?}");
}

#[test]
fn a_fork_is_drawn_as_one() {
    assert!(boxed(FORK)[0].contains("{a} is decided by p1; {b} is decided by p2 and p3; it forks"));
    let is_red = |text: &str| {
        let shapes = at_end(text, |frame| instances::boxes(frame, point(700.0, 300.0), None, 0).drawing.shapes);
        shapes.iter().any(|shape| matches!(shape.figure, Figure::Box { fill: Ink::BadPaper, .. }))
    };
    assert!(is_red(FORK) && !is_red(&format!("{THREE}run\n")));
}

#[test]
fn an_instance_is_news_when_it_opens_and_when_it_decides_and_the_boxes_do_not_depend_on_the_way_there() {
    let playback = play(&format!("{THREE}run\n"));
    let (run, chart, size) = (playback.last(), Chart::of(playback.last()), point(700.0, 300.0));
    let mut decisions = 0;
    for step in (1..=run.steps().len()).rev() {
        let (frame, fresh) = (Frame::at(run, &chart, step), Chart::of(run));
        let boxes = instances::boxes(&frame, size, None, step - 1);
        assert_eq!(boxes, instances::boxes(&Frame::at(run, &fresh, step), size, None, step - 1));
        assert!(step != 1 || !boxes.news.is_empty());
        decisions += boxes.decided.len();
        let still = instances::boxes(&frame, size, None, step);
        assert!(still.news.is_empty() && still.decided.is_empty(), "step {step}");
    }
    assert_eq!(decisions, 2);
}

#[test]
fn a_long_run_draws_only_its_latest_instances() {
    let orders: String = (0..40).map(|nth| format!("broadcast p1 e{nth}\nrun\n")).collect();
    let all = boxed(&format!("algorithm total-order\nprocesses 2\n{orders}"));
    assert!(all.len() <= 8 && all.last().unwrap().starts_with("Instance 40: p1 proposes {e39}"), "{all:?}");
}

#[test]
fn the_chooser_shows_one_layer_or_any_mix_and_changes_no_run() {
    let folded = |tab: &Tab| (0..8).filter(|&layer| tab.state.view.focus.is_folded(layer)).collect::<Vec<u8>>();
    let mut tab = Tab::with("algorithm logged-total-order\nbroadcast p1 a\n");
    let text = tab.text();
    tab.click("tab Layers, messages-of luc");
    assert_eq!(folded(&tab), [1]);
    tab.says("Consensus only");
    tab.tick("Epoch-change");
    assert_eq!(folded(&tab), [1, 4]);
    tab.click("messages-of none");
    assert_eq!(folded(&tab), [1, 2, 4, 5]);
    tab.click("all-messages");
    assert_eq!((folded(&tab), tab.text()), (vec![], text));
}

#[test]
fn a_stack_of_one_module_offers_no_layers_and_keys_swap_the_pictures_while_presenting() {
    let mut alone = Tab::new();
    alone.press("y");
    alone.press("j");
    assert!(["tab Layers", "instances", "messages-of"].iter().all(|name| alone.button(name).is_none()));
    let mut tab = Tab::with(THREE);
    tab.act(Look::Present(true));
    for is_on in [true, false] {
        tab.press("y");
        tab.press("j");
        assert_eq!(["card opened", "card theatre dark", "card boxed"].map(|class| tab.has_class(class)), [is_on; 3]);
    }
}

#[test]
fn the_disk_marks_all_that_a_move_wrote() {
    let new = |since| {
        let view = at_end("algorithm logged-total-order\nbroadcast p1 a\nrun\n", |frame| {
            disk::view_since(frame, p(3), 9, since)
        });
        view.rows.iter().filter(|row| row.is_new).count()
    };
    assert_eq!((new(0), new(usize::MAX)), (6, 2));
}
