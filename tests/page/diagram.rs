//! The space-time diagram: what it draws, where, and when.

use roundtable::check::Property;
use roundtable::scenario::Run;
use roundtable::scene::diagram::{self, Diagram, View};
use roundtable::scene::drawing::{Drawing, Figure, Ink, Point, Rect, point};
use roundtable::scene::export::{Choices, Picture};
use roundtable::scene::text::width;
use roundtable::scene::{Chart, Focus, Frame};
use roundtable::sim::Action;

use crate::{OPENING, SPLIT, play, scenarios};

const ROOMS: [Point; 3] = [point(570.0, 400.0), point(510.0, 330.0), point(380.0, 250.0)];

pub fn at_end<T>(text: &str, look: impl FnOnce(&Frame) -> T) -> T {
    let playback = play(text);
    let (run, chart) = (playback.last(), Chart::of(playback.last()));
    look(&Frame::at(run, &chart, run.steps().len()))
}

fn presented(frame: &Frame) -> Diagram {
    diagram::around(frame, View { size: ROOMS[1], squeezes: true, ..View::default() })
}

pub fn texts(drawing: &Drawing) -> Vec<(&str, Rect)> {
    let each = drawing.shapes.iter().filter_map(|shape| match &shape.figure {
        Figure::Text { at, text, size, .. } => {
            assert!(*size >= 14, "{text}");
            Some((&**text, Rect { centre: *at, size: point(width(text, (*size).into()), 13.0) }))
        }
        _ => None,
    });
    each.collect()
}

fn places(drawing: &Drawing, wanted: &str) -> Vec<Point> {
    texts(drawing).into_iter().filter(|(text, _)| *text == wanted).map(|(_, rect)| rect.centre).collect()
}

/// Those of messages that have arrived.
fn arrows(drawing: &Drawing) -> Vec<(Point, Point)> {
    let each = drawing.shapes.iter().filter_map(|shape| match shape.figure {
        Figure::Line { from, to, pen } if pen.arrow && !pen.dashed => Some((from, to)),
        _ => None,
    });
    each.collect()
}

/// A text that is cut off, or lies over another, a mark or an arrowhead.
pub fn covered(drawing: &Drawing) -> Option<String> {
    let texts = texts(drawing);
    for (index, &(text, rect)) in texts.iter().enumerate() {
        let is_own = |it: Rect| (it.centre - rect.centre).length() < 0.1;
        let is_in_a_mark = drawing.shapes.iter().any(|shape| {
            matches!(shape.figure, Figure::Box { rect, fill, edge, .. } if is_own(rect) && (edge.is_some() || fill != Ink::Paper))
        });
        let is_under = |figure: &&Figure| match **figure {
            _ if is_in_a_mark => false,
            Figure::Box { fill: Ink::Band | Ink::OtherBand | Ink::Cursor, .. } => false,
            Figure::Box { rect: other, .. } => !is_own(other) && other.overlaps(rect),
            Figure::Line { from, to, pen } if pen.arrow => rect.is_crossed(to - (to - from).unit() * 9.0, to),
            // The arms of a cross.
            Figure::Line { from, to, pen } => pen.ink == Ink::Bad && !pen.dashed && rect.is_crossed(from, to),
            _ => false,
        };
        let (near, far) = (rect.corner(), rect.corner() + rect.size);
        if near.x < 0.0 || near.y < 0.0 || far.x > drawing.size.x || far.y > drawing.size.y {
            return Some(format!("{text} is cut off"));
        }
        if let Some((other, _)) = texts[..index].iter().find(|(_, other)| other.overlaps(rect)) {
            return Some(format!("{text} covers {other}"));
        }
        if let Some(figure) = drawing.shapes.iter().map(|shape| &shape.figure).find(is_under) {
            return Some(format!("{text} at {rect:?} covers {figure:?}"));
        }
    }
    None
}

fn assert_nothing_is_covered(name: &str, run: &Run) {
    let (chart, end) = (Chart::of(run), run.steps().len());
    for (turn, step) in (0..=end).rev().step_by(end / 6 + 1).enumerate() {
        let (size, until) = (ROOMS[turn % 3], if turn % 2 == 0 { step } else { step + 5 });
        let view = View { size, until, squeezes: turn < 4, future: turn > 3, ..View::default() };
        let drawing = diagram::around(&Frame::at(run, &chart, step), view).drawing;
        assert_eq!(covered(&drawing), None, "{name}, step {step}");
    }
    for row in Picture::Tikz.rows(&Frame::at(run, &chart, end), &Choices::default()) {
        assert_eq!(covered(&row), None, "the figure of {name}");
    }
}

#[test]
fn labels_cover_nothing_in_lessons_and_stories() {
    for (path, playback) in scenarios() {
        playback.runs().iter().for_each(|run| assert_nothing_is_covered(&path, run));
    }
}

#[test]
fn labels_cover_nothing_in_seeded_runs() {
    let stacks = ["flooding", "hierarchical-uniform", "leader-driven", "total-order", "logged-total-order"];
    for (seed, (algorithm, n)) in stacks.into_iter().flat_map(|it| [2, 3, 5, 9].map(|n| (it, n))).enumerate() {
        let verb = if algorithm.ends_with("order") { "broadcast" } else { "propose" };
        let requests: String = (1..=n).map(|p| format!("{verb} p{p} a-long-name-{p}\n")).collect();
        let text = format!(
            "algorithm {algorithm}\nprocesses {n}\norder random {seed}\n{requests}step\nsuspect p2 p1\nstep 3\ncrash p1\nstep 120\n"
        );
        assert_nothing_is_covered(&text, play(&text).last());
    }
}

#[test]
fn a_label_over_a_mark_or_an_arrowhead_is_found() {
    let drawing = at_end(&format!("{OPENING}run\n"), presented).drawing;
    for at in [places(&drawing, "3")[0] + point(0.0, 16.0), arrows(&drawing)[0].1] {
        let mut spoilt = drawing.clone();
        spoilt.text(at, "LABEL", 14, Ink::Text);
        assert!(covered(&spoilt).is_some());
    }
}

#[test]
fn a_fan_has_one_label_and_so_have_like_replies() {
    let drawing = at_end("algorithm leader-driven\nprocesses 5\npropose p1 4\nrun\n", presented).drawing;
    for label in ["READ", "STATE ⊥", "WRITE 4", "ACCEPT", "DECIDED 4", "epoch 0"] {
        assert_eq!(places(&drawing, label).len(), 1, "{label}");
    }
}

#[test]
fn a_lesson_that_is_presented_shows_every_delivery_pointing_forward() {
    for (path, playback) in scenarios().into_iter().filter(|(path, _)| path.contains("lessons")) {
        for run in playback.runs() {
            let chart = Chart::of(run);
            let drawn = presented(&Frame::at(run, &chart, run.steps().len()));
            let deliveries = run.steps().iter().filter(|step| matches!(step.action, Action::Deliver(..)));
            let whole = arrows(&drawn.drawing).into_iter().filter(|(from, to)| from.x < to.x);
            assert_eq!((whole.count(), drawn.pans), (deliveries.count(), 0..1), "{path}: {:?}", run.scene().name());
        }
    }
}

#[test]
fn a_store_is_drawn_between_the_arrival_and_the_reply() {
    let stores_between = |without: &str| {
        let text = format!("algorithm logged-leader-driven\nprocesses 2\n{without}propose p1 1\nwave 4\n");
        let drawing = at_end(&text, presented).drawing;
        let [.., (_, arrival), (reply, _)] = arrows(&drawing)[..] else { panic!("too few arrows") };
        let is_between = |at: Point| at.y == reply.y && arrival.x < at.x && at.x < reply.x;
        let is_one =
            |figure: &Figure| matches!(figure, Figure::Box { rect, edge: Some(_), .. } if is_between(rect.centre));
        drawing.shapes.iter().filter(|shape| is_one(&shape.figure)).count()
    };
    assert_eq!((stores_between(""), stores_between("without stored-accept\n")), (1, 0));
}

#[test]
fn a_move_shows_nothing_early_and_moves_nothing_that_is_drawn() {
    let playback = play("algorithm leader-driven\npropose p1 4\nrun\n");
    let (run, chart) = (playback.last(), Chart::of(playback.last()));
    let view = View { size: ROOMS[1], squeezes: true, until: run.steps().len(), ..View::default() };
    let drawn = |step, view| diagram::around(&Frame::at(run, &chart, step), view);
    let end = drawn(view.until, view).drawing;
    for step in 1..view.until {
        let now = drawn(step, view).drawing;
        assert!(texts(&now).iter().all(|text| texts(&end).contains(text)), "step {step}");
        assert_eq!(arrows(&now).len(), step - 1);
        assert!(arrows(&now).iter().all(|arrow| arrows(&end).contains(arrow)), "step {step}");
    }
    // READ travels to both, arrives, and is answered.
    let travelling = drawn(1, View { arrival: Some(3), since: Some(1), ..view });
    assert_eq!((arrows(&travelling.drawing).len(), arrows(&travelling.travelling[0].1).len()), (0, 2));
    let arrived = drawn(3, View { since: Some(1), ..view });
    assert_eq!((arrows(&arrived.drawing).len(), arrived.replies[0].shapes.len()), (2, 2));
    let labels = [&travelling.drawing, &travelling.replies[1], &arrived.drawing, &arrived.replies[1]];
    assert_eq!(labels.map(|it| places(it, "STATE ⊥").len()), [0, 0, 0, 1]);
}

#[test]
fn other_layers_are_left_out_and_take_no_room() {
    let drawn = |layer| {
        at_end("algorithm total-order\nconsensus leader-driven\nbroadcast p1 a\nrun\n", |frame| {
            let focus = Focus::named(frame.stack(), layer).unwrap();
            Picture::Diagram.rows(frame, &Choices { focus, ..Choices::default() }).remove(0)
        })
    };
    let (all, data) = (drawn("all"), drawn("rb"));
    assert!(!places(&all, "READ").is_empty() && places(&data, "READ").is_empty());
    assert!(arrows(&data).len() < arrows(&all).len() && !places(&data, "DATA a").is_empty());
    let decision = |drawing| places(drawing, "a").iter().fold(0.0, |last, at| at.x.max(last));
    assert!(decision(&data) < decision(&all) * 0.7);
}

#[test]
fn the_rings_of_a_chain_do_not_touch() {
    for (n, height) in [(7, 170.0), (7, 250.0), (9, 250.0)] {
        let each = |line: &dyn Fn(u8) -> String, first| (first..=n).map(line).collect::<String>();
        let (proposals, suspicions) =
            (each(&|p| format!("propose p{p} {p}\n"), 1), each(&|p| format!("suspect p{p} p1\n"), 2));
        let text = format!("algorithm flooding\nprocesses {n}\n{proposals}slow p1\n{suspicions}round\nround\n");
        let view = View { size: point(510.0, height), why: Some(Property::Agreement), ..View::default() };
        let shapes = at_end(&text, |frame| diagram::around(frame, view)).drawing.shapes;
        let rings = shapes.iter().filter_map(|shape| match shape.figure {
            Figure::Box { rect, edge: Some(pen), .. } if pen.width == 25 => {
                Some(Rect { size: rect.size + point(2.5, 2.5), ..rect })
            }
            _ => None,
        });
        let rings: Vec<Rect> = rings.collect();
        assert!(rings.len() > n.into());
        assert!(rings.iter().all(|ring| rings.iter().filter(|other| other.overlaps(*ring)).count() == 1));
    }
}

#[test]
fn causes_fade_just_what_could_not_have_mattered() {
    let view = View { size: point(700.0, 160.0), causes: true, ..View::default() };
    let shapes = at_end(&format!("{OPENING}deliver p1 p3\ndeliver p1 p2\n"), |frame| diagram::around(frame, view))
        .drawing
        .shapes;
    let is_faded = |value: &str| {
        shapes.iter().find(|shape| matches!(&shape.figure, Figure::Text { text, .. } if text == value)).unwrap().faded
    };
    assert_eq!(["1", "2", "3"].map(is_faded), [false, false, true]);
}

#[test]
fn a_long_run_is_drawn_only_where_it_is_in_view_and_scrolls_to_its_start() {
    let playback =
        play(&(0..100).fold("algorithm total-order\n".to_owned(), |text, n| format!("{text}broadcast p1 m{n}\nrun\n")));
    let (run, chart, end) = (playback.last(), Chart::of(playback.last()), playback.last().steps().len());
    let drawn = |step, pan| {
        diagram::around(&Frame::at(run, &chart, step), View { size: ROOMS[0], pan, squeezes: true, ..View::default() })
    };
    assert!(drawn(end, 0).drawing.shapes.len() < 2 * drawn(300, 0).drawing.shapes.len());
    assert!(!places(&drawn(end, 0).drawing, "m99").is_empty());
    let earlier = |&pan: &i32| Some(drawn(end, pan).panned(pan, -1.0)).filter(|&next| next < pan);
    let first = std::iter::successors(Some(0), earlier).last().unwrap();
    assert_eq!(places(&drawn(end, first).drawing, "m0").len(), 4);
    assert_eq!(at_end(&format!("{OPENING}{SPLIT}"), presented).pans, 0..1);
}

#[test]
fn a_crash_or_a_recovery_is_drawn_after_the_suspicions_that_it_followed() {
    for (text, suspicion) in [
        ("algorithm flooding\npropose p2 2\npropose p3 3\nrun\nsuspect p3 p1\ncrash p1\nrecover p1\n", "⚠ p1?"),
        ("algorithm logged-leader-driven\npropose p1 1\ncrash p3\nrun\nrecover p3\n", "p3?"),
    ] {
        let drawing = at_end(text, presented).drawing;
        let last = |wanted| places(&drawing, wanted).iter().map(|at| at.x).reduce(f32::max).unwrap();
        assert!(last(suspicion) + 20.0 < last("up"), "{text}");
    }
}

#[test]
fn a_witness_that_waits_is_marked_clear_of_the_run() {
    let text = format!(
        "{OPENING}slow p1\nsuspect p2 p1\nsuspect p3 p1\nround\ndeliver p1 p2 2\ndeliver p1 p3 2\nrestore p2 p1\nrestore p3 p1\nrelease p1\nrun\n"
    );
    for size in ROOMS {
        let view = View { size, why: Some(Property::Termination), ..View::default() };
        let drawing = at_end(&text, |frame| diagram::around(frame, view)).drawing;
        let last = arrows(&drawing).iter().fold(0.0, |last, (_, to)| to.x.max(last));
        assert!(places(&drawing, "waits")[0].x - 22.0 > last);
    }
}

#[test]
fn a_decision_lies_under_its_own_round_or_names_it() {
    let drawing = at_end(&format!("{OPENING}{SPLIT}"), presented).drawing;
    let decision = places(&drawing, "1")[1];
    assert!(decision.x + 11.0 < places(&drawing, "round 2")[0].x - width("round 2", 14.0) / 2.0);
    assert!(places(&drawing, "in round 1").is_empty());
    let lagging = "slow p1\nsuspect p2 p1\nsuspect p3 p1\ndeliver p2 p3\ndeliver p3 p2\ndeliver p2 p3\ndeliver p3 p2\nrelease p1\nrun\n";
    let drawing = at_end(&format!("{OPENING}{lagging}"), presented).drawing;
    assert_eq!(places(&drawing, "in round 1").len() + places(&drawing, "in r1").len(), 1);
}

#[test]
fn a_message_that_was_held_up_passes_under_no_tag() {
    let drawing =
        at_end(&format!("{OPENING}{SPLIT}restore p2 p1\nrestore p3 p1\nrelease p1\nrun\n"), presented).drawing;
    let held =
        arrows(&drawing).into_iter().filter(|(from, to)| from.y < to.y && to.x > places(&drawing, "released")[0].x);
    let tags: Vec<_> =
        texts(&drawing).into_iter().filter(|(text, _)| matches!(*text, "p1 ok" | "released" | "slow")).collect();
    let crossings: Vec<_> =
        held.map(|(from, to)| tags.iter().filter(|(_, tag)| tag.is_crossed(from, to)).count()).collect();
    assert!(crossings.len() >= 4 && crossings.iter().all(|&it| it == 0), "{crossings:?}");
}
