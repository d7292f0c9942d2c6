//! A small sample of each of the stage's marks, drawn as the stage draws it.

use super::marks::{Shade, clock, doubt, hull, wall, zigzag};
use super::picture::{chip, circle, queued};
use super::{Card, Piece, TEXT, Ticks};
use crate::model::ProcessSet;
use crate::scene::Hue;
use crate::scene::drawing::{Drawing, Ink, Pen, Point, Rect, point};
use crate::scene::text::width;

const SIZE: Point = point(112.0, 36.0);
const BLUE: Ink = Ink::Value(Hue(0));

fn at(x: f32) -> Point {
    point(x, SIZE.y / 2.0)
}

fn process(drawing: &mut Drawing, x: f32, text: &str, up: bool, has_decided: bool) {
    let ink = circle(drawing, at(x), 17.0, if up { BLUE } else { Ink::Muted }, up, has_decided);
    drawing.text(at(x), text, TEXT, ink);
}

fn message(drawing: &mut Drawing, x: f32, text: &str, is_solid: bool) {
    chip(
        drawing,
        Rect { centre: at(x), size: point(width(text, TEXT.into()) + 16.0, 24.0) },
        text,
        TEXT,
        BLUE,
        is_solid,
    );
}

fn card(drawing: &mut Drawing, pieces: &[Piece]) {
    let card = Card::flow(&mut pieces.iter(), TEXT, SIZE.x).unwrap_or_default();
    card.draw(drawing, (SIZE - card.rect.size) * 0.5);
}

/// Each with what it means.
pub fn legend() -> Vec<(Drawing, &'static str)> {
    const MEANINGS: [&str; 16] = [
        "What it holds: its values, (ts, val), its view, or the end of its log",
        "Filled once it has decided; dashed while it is down",
        "Leads, or coordinates",
        "Has heard from p1, suspects p2, and waits for p3",
        "Majorities that a process has counted, darker where they overlap. The older has an edge",
        "Suspects the process that the sign faces, which is down",
        "Suspects it wrongly, since it is up",
        "Slow: its messages wait on dashed links",
        "Cut off from those outside the wall",
        "A message in flight, with two more beneath it. A dot is one that has no room for its label",
        "A message that tells of a decision",
        "Of round 2, epoch 2 or instance 2. Epoch 0 goes unsaid, as does a round that all are in",
        "Look-alikes on one link are numbered, oldest first",
        "A queued request. A click makes it, once the process is free",
        "An operation that is open. It is filled once it has returned",
        "Has b, but has not delivered it",
    ];
    let sample = |(index, meaning)| {
        let mut drawing = Drawing::new(SIZE);
        draw(&mut drawing, index);
        (drawing, meaning)
    };
    MEANINGS.into_iter().enumerate().map(sample).collect()
}

fn draw(drawing: &mut Drawing, index: usize) {
    match index {
        0 => process(drawing, 56.0, "{4}", true, false),
        1 => {
            process(drawing, 34.0, "4", true, true);
            process(drawing, 78.0, "✗", false, false);
        }
        2 => drawing.text(at(56.0), "p1 ★", TEXT, BLUE),
        3 => {
            let [everyone, heard, suspected, wronged] = [7, 1, 2, 0].map(ProcessSet::from_bits);
            card(drawing, &[Piece::Ticks(Ticks { everyone, heard, awaited: None, suspected, wronged, ink: BLUE })]);
        }
        4 => {
            Shade::sample(BLUE, true).draw(drawing, hull(&[at(18.0), at(56.0)], 14.0));
            Shade::sample(Ink::Cursor, false).draw(drawing, hull(&[at(56.0), at(94.0)], 16.0));
        }
        5 | 6 => {
            if index == 6 {
                zigzag(drawing, at(40.0), at(77.0));
            }
            process(drawing, 18.0, "p2", true, false);
            process(drawing, 94.0, "p1", index == 6, false);
            doubt(drawing, at(41.0), index == 6);
        }
        7 => {
            drawing.line(at(30.0), at(104.0), Pen { arrow: true, ..Pen::new(BLUE, 16).dashed() });
            clock(drawing, at(18.0));
        }
        8 => {
            wall(drawing, &hull(&[at(36.0), at(76.0)], 15.0));
            drawing.text(at(56.0), "p1  p2", TEXT, BLUE);
        }
        9 => {
            message(drawing, 26.0, "{4}", false);
            drawing.text(at(58.0), "+2", TEXT, Ink::Muted);
            chip(drawing, Rect { centre: at(94.0), size: point(14.0, 14.0) }, "", TEXT, BLUE, true);
        }
        10 => message(drawing, 56.0, "DECIDED 4", true),
        11 => drawing.text(at(56.0), "r2, e2, #2", TEXT, Ink::Text),
        12 => message(drawing, 56.0, "2nd ACK", false),
        13 => queued(drawing, Rect { centre: at(56.0), size: point(92.0, 25.0) }, "later: read", TEXT),
        14 => card(drawing, &[Piece::Tag("write(5) …".into(), BLUE, false)]),
        _ => card(drawing, &[Piece::Tag("holds b".into(), BLUE, false)]),
    }
}
