use roundtable::model::ProcessId;
use roundtable::scene::drawing::point;
use roundtable::scene::{Chart, Focus, Frame, stage, svg};

use crate::play;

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
