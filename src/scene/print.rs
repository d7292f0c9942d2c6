//! Makes any drawing fit for a copier, or for an exam's question.

use super::Palette;
use super::drawing::{Drawing, Figure, HAIRLINE, Ink, Pen, Rect, Shape, point};
use crate::model::{MAX_PROCESSES, ProcessSet, Value};

/// Leaves only black and white. What was shaded is outlined instead, and what was see-through with dashes.
pub(super) fn blacken(drawing: &mut Drawing) {
    let is_shade = |ink| matches!(ink, Ink::Band | Ink::OtherBand | Ink::BadPaper | Ink::Cursor | Ink::Line);
    let outline = |dashed| Pen { dashed, ..Pen::new(Ink::Black, if dashed { 12 } else { 7 }) };
    let black = |ink| if ink == Ink::Paper { ink } else { Ink::Black };
    for Shape { figure, faded } in std::mem::take(&mut drawing.shapes) {
        match figure {
            Figure::Line { pen: Pen { ink: Ink::Band | Ink::OtherBand, .. }, .. } => {}
            Figure::Line { from, to, pen } => {
                let width = if pen.ink == Ink::Line {
                    7
                } else if faded {
                    pen.width.min(HAIRLINE + 3)
                } else {
                    pen.width
                };
                drawing.line(from, to, Pen { ink: black(pen.ink), width, ..pen });
            }
            Figure::Box { rect, radius, fill, edge } => {
                let is_outlined = is_shade(fill) || faded && fill != Ink::Paper;
                let edge = edge.map(|pen| Pen { ink: black(pen.ink), ..pen }).or(is_outlined.then_some(outline(faded)));
                drawing.shape(rect, radius, if is_outlined { Ink::Paper } else { black(fill) }, edge);
            }
            Figure::Area { points, .. } => {
                let pen = outline(true);
                points.iter().zip(points.iter().cycle().skip(1)).for_each(|(&from, &to)| drawing.line(from, to, pen));
            }
            Figure::Text { at, text, size, ink } => drawing.text(at, &text, size, black(ink)),
        }
    }
}

/// Takes out every value, with its colour and its fill. Of the words, only the names of processes and messages stay.
pub(super) fn blank_out(drawing: &mut Drawing, palette: &Palette) {
    let is_numbered =
        |word: &str| word.strip_prefix(['p', 'r', 'e', '#']).is_some_and(|it| it.parse::<usize>().is_ok());
    let is_name = |word: &&str| {
        let is_tag = word.len() > 1 && word.bytes().all(|c| c.is_ascii_uppercase());
        let is_value =
            palette.hue(&Value::Word((*word).into())).is_some() || palette.knows(ProcessSet::all(MAX_PROCESSES), word);
        (is_tag || *word == "down" || is_numbered(word)) && !is_value
    };
    let plain = |ink| if matches!(ink, Ink::Value(_)) { Ink::Muted } else { ink };
    for Shape { figure, faded } in std::mem::take(&mut drawing.shapes) {
        drawing.fading = faded;
        match figure {
            Figure::Line { from, to, pen } => drawing.line(from, to, Pen { ink: plain(pen.ink), ..pen }),
            Figure::Box { rect, radius, fill, edge } => {
                let is_filled = matches!(fill, Ink::Value(_) | Ink::Muted);
                let edge = edge
                    .map(|pen| Pen { ink: plain(pen.ink), ..pen })
                    .or(is_filled.then_some(Pen::new(Ink::Muted, 18)));
                drawing.shape(rect, radius, if is_filled { Ink::Paper } else { fill }, edge);
            }
            Figure::Area { .. } => {}
            Figure::Text { at, text, size, .. } => {
                let names: Vec<&str> = text.split([' ', '(', ':']).take_while(is_name).collect();
                if !names.is_empty() {
                    drawing.text(at, &names.join(" "), size, Ink::Text);
                }
            }
        }
    }
}

/// Of the boxes of the instances, leaves the first one's proposals. The later ones' would tell what it decided.
pub(super) fn blank_out_instances(drawing: &mut Drawing) {
    let (blank, mut boxes, mut is_verdict_next) = (Pen::new(Ink::Text, 20), 0, false);
    for Shape { figure, .. } in std::mem::take(&mut drawing.shapes) {
        match figure {
            Figure::Line { from, to, pen } => drawing.line(from, to, pen),
            Figure::Box { rect, radius, edge, .. } if rect.size.y > 40.0 => {
                boxes += 1;
                drawing.shape(rect, radius, Ink::Paper, edge.map(|pen| Pen { ink: Ink::Muted, width: 15, ..pen }));
            }
            // The ring around an entry at which logs fork.
            Figure::Box { edge: Some(Pen { ink: Ink::Bad, .. }), .. } | Figure::Area { .. } => {}
            Figure::Box { rect, .. } => drawing.shape(rect, 2.0, Ink::Paper, Some(blank)),
            Figure::Text { at, .. } if is_verdict_next => {
                is_verdict_next = false;
                drawing.shape(
                    Rect { centre: at + point(0.0, 1.0), size: point(60.0, 18.0) },
                    2.0,
                    Ink::Paper,
                    Some(blank),
                );
            }
            Figure::Text { at, text, size, ink }
                if ink != Ink::Text && matches!(&*text, "decides" | "forks") && ink != Ink::Paper =>
            {
                is_verdict_next = true;
                drawing.text(at, "decides", size, Ink::Muted);
            }
            Figure::Text { at, text, size, ink } => {
                let is_heading = text.starts_with("instance ") || matches!(&*text, "open" | "not begun");
                if boxes == 0 || boxes == 1 && ink == Ink::Text || ink == Ink::Muted && is_heading {
                    drawing.text(at, &text, size, ink);
                }
            }
        }
    }
}
