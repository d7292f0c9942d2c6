use roundtable::model::ProcessId;
use roundtable::scene::diagram::{self, View};
use roundtable::scene::drawing::{Figure, point};
use roundtable::scene::export::Picture;
use roundtable::scene::{Chart, Focus, Frame, stage, svg};

use crate::{OPENING, play, scenarios};

#[test]
fn every_delivery_is_an_arrow_that_points_forward_in_time() {
    for (path, playback) in scenarios() {
        let (run, chart) = (playback.last(), Chart::of(playback.last()));
        let drawing =
            diagram::whole_run(&Frame::at(run, &chart, run.steps().len()), Focus::default(), i32::MAX).remove(0);
        let is_forward =
            |figure: &Figure| matches!(figure, Figure::Line { from, to, pen } if pen.arrow && from.x < to.x);
        let deliveries = run.steps().iter().filter(|step| matches!(step.action, roundtable::sim::Action::Deliver(..)));
        assert_eq!(
            drawing.shapes.iter().filter(|shape| is_forward(&shape.figure)).count(),
            deliveries.count(),
            "{path}"
        );
    }
}

#[test]
fn causes_fade_just_what_could_not_have_mattered() {
    let playback = play(&format!("{OPENING}deliver p1 p3\ndeliver p1 p2\n"));
    let chart = Chart::of(playback.last());
    let view = View { size: point(700.0, 160.0), causes: true, ..View::default() };
    let shapes = diagram::around(&Frame::at(playback.last(), &chart, 5), view).drawing.shapes;
    let is_faded = |value: &str| {
        shapes.iter().find(|shape| matches!(&shape.figure, Figure::Text { text, .. } if text == value)).unwrap().faded
    };
    assert_eq!(["1", "2", "3"].map(is_faded), [false, false, true]);
}

#[test]
fn a_long_run_is_drawn_only_where_it_is_in_view() {
    let playback =
        play(&(0..300).fold("algorithm total-order\n".to_owned(), |text, n| format!("{text}broadcast p1 m{n}\nrun\n")));
    let (run, chart) = (playback.last(), Chart::of(playback.last()));
    let shapes = |step| {
        diagram::around(&Frame::at(run, &chart, step), View { size: point(700.0, 160.0), ..View::default() })
            .drawing
            .shapes
            .len()
    };
    assert!(shapes(run.steps().len()) < 2 * shapes(200));
}

#[test]
fn a_users_text_stays_text_in_svg_and_tikz() {
    let playback = play("algorithm total-order\nbroadcast p1 <i>&\\x%\n");
    let chart = Chart::of(playback.last());
    let render = |picture: Picture| picture.render(&Frame::at(playback.last(), &chart, 1), Focus::default());
    for picture in [Picture::Diagram, Picture::Stage] {
        assert!(render(picture).contains("&lt;i&gt;&amp;\\x%") && !render(picture).contains("<i>"));
    }
    assert!(render(Picture::Tikz).contains(r"\&{\ttfamily\mdseries\char92}x\%"));
}

/// After a change to the stage, `REDRAW=1 cargo test --test page` writes the file again.
#[test]
fn the_picture_that_the_page_arrives_with_is_its_opening_stage() {
    let playback = play(include_str!("../../static/opening.txt"));
    let (run, chart) = (playback.last(), Chart::of(playback.last()));
    let frame = Frame::at(run, &chart, run.steps().len());
    let drawn =
        svg::element(&stage::stage(&frame, point(693.0, 527.0), Some(ProcessId::FIRST), Focus::default()).picture());
    if std::env::var_os("REDRAW").is_some() {
        std::fs::write("static/opening.svg", &drawn).unwrap();
    }
    assert_eq!(std::fs::read_to_string("static/opening.svg").unwrap(), drawn);
}

#[test]
fn a_crash_or_a_recovery_is_drawn_after_the_suspicions_that_it_followed() {
    for (text, suspicion) in [
        ("algorithm flooding\npropose p2 2\npropose p3 3\nrun\nsuspect p3 p1\ncrash p1\nrecover p1\n", "⚠ p1?"),
        ("algorithm logged-leader-driven\npropose p1 1\ncrash p3\nrun\nrecover p3\n", "p3?"),
    ] {
        let playback = play(text);
        let (run, chart) = (playback.last(), Chart::of(playback.last()));
        let drawing =
            diagram::whole_run(&Frame::at(run, &chart, run.steps().len()), Focus::default(), i32::MAX).remove(0);
        let last = |wanted: &str| {
            let places = drawing.shapes.iter().filter_map(|shape| match &shape.figure {
                Figure::Text { at, text, .. } if text == wanted => Some(at.x),
                _ => None,
            });
            places.reduce(f32::max).unwrap()
        };
        assert!(last(suspicion) + 20.0 < last("up"), "{text}");
    }
}
