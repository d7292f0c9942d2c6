//! A register's operations as bars: where they lie, the dots in them, and the pair that cannot be ordered.

use roundtable::check::{Property, Status};
use roundtable::model::Value;
use roundtable::scenario::History;
use roundtable::scene::diagram::{self, Bar, Diagram, View};
use roundtable::scene::drawing::{Drawing, Figure, Ink, Rect, point};
use roundtable::scene::export::{Choices, Picture};
use roundtable::scene::{Chart, Focus, Frame, stage};

use crate::diagram::{at_end, covered, texts};
use crate::{act, history};

/// p2 reads the 5 that p1 is still writing, and then p3 reads ⊥.
pub const NEW_THEN_OLD: &str = "algorithm majority-voting\nprocesses 5\nwrite p1 5\ndeliver p1 p2\n\
    read p2\ndeliver p2 p3\ndeliver p2 p4\ndeliver p3 p2\ndeliver p4 p2\n\
    read p3\ndeliver p3 p4\ndeliver p3 p5\ndeliver p4 p3\ndeliver p5 p3\n";
const IN_TURN: &str = "algorithm read-impose-write-majority\nwrite p1 5\nrun\nread p2\nrun\n";

fn drawn(frame: &Frame, width: f32) -> Diagram {
    diagram::around(frame, View { size: point(width, 330.0), squeezes: true, ..View::default() })
}

fn words(drawing: &Drawing) -> Vec<&str> {
    texts(drawing).into_iter().map(|(text, _)| text).collect()
}

fn boxes(drawing: &Drawing, wanted: Ink) -> Vec<(Rect, Option<Ink>)> {
    let each = drawing.shapes.iter().filter_map(|shape| match shape.figure {
        Figure::Box { rect, fill, edge, .. } if fill == wanted => Some((rect, edge.map(|pen| pen.ink))),
        _ => None,
    });
    each.collect()
}

fn bars(drawing: &Drawing) -> Vec<(Rect, Ink)> {
    boxes(drawing, Ink::Band).into_iter().filter_map(|(rect, edge)| Some((rect, edge?))).collect()
}

/// Operations with few values, so that equal ones overlap, among deliveries in any order and the odd crash.
fn random_run(algorithm: &str, seed: u64) -> History {
    let (mut history, mut state) = (history(&format!("algorithm {algorithm}\nprocesses 3\n")), seed);
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    for _ in 0..70 {
        let world = history.run().end().world.clone();
        let (links, p) =
            (Vec::from_iter(world.network.busy_links()), world.up().iter().nth(below(world.up().len())).unwrap());
        let may_write = p.index() == 0 || algorithm.contains("consult");
        let line = match below(40) {
            0 if world.up().len() == 3 => format!("crash {p}"),
            0..16 if !world.host(p).node.is_busy && may_write && below(3) > 0 => format!("write {p} {}", 1 + below(3)),
            0..16 if !world.host(p).node.is_busy => format!("read {p}"),
            _ if links.is_empty() => continue,
            _ => {
                let link = links[below(links.len())];
                if link.to.index() == 2 && seed.is_multiple_of(2) && below(6) > 0 {
                    continue;
                }
                format!("deliver {} {} {}", link.from, link.to, 1 + below(world.network.count(link)))
            }
        };
        act(&mut history, &line);
    }
    history
}

/// What is wrong with these dots as a proof that the history is atomic.
fn flaw(bars: &[Bar]) -> Option<String> {
    let mut dotted: Vec<(f32, &Bar)> = bars.iter().filter_map(|bar| Some((bar.dot?, bar))).collect();
    dotted.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let Some(bar) = bars.iter().find(|bar| bar.operation.has_returned && bar.dot.is_none()) {
        return Some(format!("no dot in {bar:?}"));
    }
    let mut held = &Value::Nil;
    for (index, &(dot, bar @ Bar { operation, span, .. })) in dotted.iter().enumerate() {
        held = if operation.is_write { &operation.value } else { held };
        let is_shared = index > 0 && dotted[index - 1].0 == dot;
        if dot <= span.start || dot >= span.end || is_shared || *held != operation.value {
            return Some(format!("the register holds {held} at {bar:?}"));
        }
    }
    None
}

#[test]
fn the_dots_lie_in_their_bars_and_every_read_returns_the_write_before_it() {
    let (mut atomic, mut broken, mut unfinished) = (0, 0, 0);
    let algorithms = ["read-one-write-all", "read-impose-write-majority", "read-impose-write-consult-majority"];
    for (algorithm, seed) in algorithms.into_iter().flat_map(|it| (0..14).map(move |seed| (it, seed))) {
        let history = random_run(algorithm, seed);
        let (run, chart) = (history.run(), Chart::of(history.run()));
        for frame in
            std::iter::successors(Some(Frame::at(run, &chart, 0)), Frame::next).skip(seed as usize % 3).step_by(3)
        {
            let place = format!("step {} of\n{}", frame.number(), history.branch().text);
            let Diagram { bars: all, drawing, .. } = drawn(&frame, [520.0, 2_000.0][frame.number() % 2]);
            for (one, other) in all.iter().flat_map(|one| all.iter().map(move |other| (one, other))) {
                let is_before = one.operation.ended.is_some_and(|end| end < other.operation.called);
                assert!(!one.operation.has_returned || is_before == (one.span.end <= other.span.start), "{place}");
            }
            let dots = boxes(&drawing, Ink::Text);
            if frame.now.status(Property::Atomicity) == Status::Violated {
                assert!(dots.is_empty() && all.iter().all(|bar| bar.dot.is_none()), "{place}");
                broken += 1;
                continue;
            }
            assert_eq!(flaw(&all), None, "{place}");
            assert!(dots.iter().all(|(dot, _)| bars(&drawing).iter().any(|(bar, _)| bar.overlaps(*dot))), "{place}");
            atomic += dots.len();
            unfinished += all.iter().filter(|bar| bar.dot.is_some() && !bar.operation.has_returned).count();
        }
    }
    assert!(atomic > 1_000 && broken > 10 && unfinished > 10, "{atomic} {broken} {unfinished}");
}

#[test]
fn dots_in_another_order_are_no_proof() {
    let mut all = at_end(IN_TURN, |frame| drawn(frame, 700.0).bars);
    assert_eq!(flaw(&all), None);
    (all[0].span, all[0].dot) = (0.0..9_000.0, Some(8_000.0));
    assert!(flaw(&all).is_some());
}

#[test]
fn a_bar_is_labelled_and_the_strip_follows_the_value() {
    let drawing = at_end(IN_TURN, |frame| drawn(frame, 700.0).drawing);
    for text in ["write(5)", "read", "→ 5", "register: ⊥", "register: 5"] {
        assert!(words(&drawing).contains(&text), "{text} in {:?}", words(&drawing));
    }
    assert_eq!(covered(&drawing), None);
}

#[test]
fn a_new_read_and_an_old_one_after_it_are_joined() {
    let drawing = at_end(NEW_THEN_OLD, |frame| drawn(frame, 700.0).drawing);
    let red: Vec<Rect> = bars(&drawing).into_iter().filter(|(_, ink)| *ink == Ink::Bad).map(|(rect, _)| rect).collect();
    let [first, second] = red[..] else { panic!("{red:?}") };
    let ends = (first.centre + point(first.size.x / 2.0, 0.0), second.centre - point(second.size.x / 2.0, 0.0));
    assert!(ends.0.x < ends.1.x);
    assert!(drawing.shapes.iter().any(|it| matches!(it.figure, Figure::Line { from, to, .. } if (from, to) == ends)));
    assert!(words(&drawing).contains(&"read → 5 ended before read → ⊥ began"));
}

#[test]
fn a_reads_majority_is_shaded_with_that_of_the_write_before_it() {
    let text = "algorithm majority-voting\nwrite p1 5\nrun\nread p2\nrun\nread p3\nrun\n";
    let shades = at_end(text, |frame| stage::stage(frame, point(690.0, 480.0), None, Focus::default()).shades);
    assert_eq!(Vec::from_iter(shades.iter().map(|it| &*it.name)), ["acknowledged 5", "read by p3"]);
}

#[test]
fn a_question_keeps_the_bars_and_gives_no_result_away() {
    for text in [NEW_THEN_OLD, IN_TURN] {
        let [question, solution] = [true, false].map(|is_question| {
            at_end(text, |frame| Picture::Diagram.rows(frame, &Choices { is_question, ..Choices::default() }).remove(0))
        });
        let places = |drawing| bars(drawing).into_iter().map(|(rect, _)| rect).collect::<Vec<_>>();
        assert_eq!(places(&question), places(&solution));
        assert!(words(&question).iter().all(|it| *it == "write(5)" || *it == "p5" || !it.contains(['5', '⊥', '→'])));
        assert!(boxes(&question, Ink::Text).is_empty());
        let tinted = bars(&question).into_iter().filter(|(_, ink)| *ink != Ink::Muted);
        assert_eq!(tinted.count(), 1, "only the write");
    }
}

#[test]
fn a_pair_that_lies_in_two_rows_is_named_in_both() {
    let rows =
        at_end(NEW_THEN_OLD, |frame| Picture::Diagram.rows(frame, &Choices { width: Some(600), ..Choices::default() }));
    let is_named = |row: &Drawing| words(row).iter().any(|it| it.contains("ended before") || *it == "no order fits");
    let has_one = |row: &&Drawing| bars(row).iter().any(|(_, ink)| *ink == Ink::Bad);
    assert!(rows.iter().filter(has_one).count() > 1 && rows.iter().filter(has_one).all(is_named));
}

#[test]
fn without_messages_a_figure_is_the_books() {
    let (rows, tikz) = at_end(NEW_THEN_OLD, |frame| {
        let focus = Focus::named(frame.stack(), "none").unwrap();
        let choices = Choices { focus, is_monochrome: true, ..Choices::default() };
        (Picture::Tikz.rows(frame, &choices), Picture::Tikz.render(frame, &choices))
    });
    assert!(rows[0].shapes.iter().all(|it| !matches!(it.figure, Figure::Line { pen, .. } if pen.arrow)));
    assert_eq!(words(&rows[1]), ["v", "reads", "operation", "wrong order"]);
    assert!(tikz.contains("\\rightarrow") && !tikz.contains("rtglyph"));
}

#[test]
fn only_the_latest_operations_of_a_long_run_are_laid_out() {
    let turns: String = (1..=400).map(|value| format!("write p1 {value}\nread p2\nrun\n")).collect();
    let all = at_end(&format!("algorithm read-one-write-all\n{turns}"), |frame| drawn(frame, 700.0).bars);
    assert!(all.len() < 300 && all.iter().all(|bar| bar.dot.is_some()), "{}", all.len());
    assert_eq!(flaw(&all), None);
}
