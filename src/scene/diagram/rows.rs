//! The diagram as a figure: a range of steps at a given width, in as many rows as it takes to stay readable.

use super::bars::Bars;
use super::key::{self, Sign};
use super::layout::Layout;
use super::marks::Mark;
use super::painter::{GUTTER, Painter, STRIP};
use super::{Frame, View};
use crate::scene::drawing::{Drawing, point};
use crate::scene::export::Choices;
use crate::scene::terms::Terms;

/// A blank has room to be written in.
const BLANK: f32 = 28.0;
/// The room to the right of a row, and below it.
const MARGIN: f32 = 6.0;
const MOST_FILLED: usize = 12;

/// The proportions of a figure.
#[derive(Clone, Copy)]
pub struct Format {
    pub width: f32,
    /// Whether a short run may take less than the width.
    pub may_be_narrower: bool,
    /// The shortest hop, before the run is broken into one more row.
    pub hop: f32,
    /// How far apart the lines of three processes lie. More lie closer.
    pub lane: f32,
}

/// The rows up to the frame's step. In monochrome, a key to their signs follows.
pub fn of(frame: &Frame, choices: &Choices, format: Format) -> Vec<Drawing> {
    let (last, processes) = (frame.number(), f32::from(frame.setup().processes));
    let before = choices.from.saturating_sub(1).min(last);
    // All outcomes are as wide as the widest value, so that a blank tells nothing.
    let mut blank = BLANK;
    for event in &Layout::new(frame, choices.focus, before, last, 0.0).events {
        let values = event.marks.iter().filter(|(mark, _)| mark.is_outcome() || matches!(mark, Mark::Request(..)));
        blank = values.fold(blank, |widest, (mark, _)| widest.max(mark.width()));
    }
    let mut layout = Layout::new(frame, choices.focus, before, last, blank);
    let mut room = format.width - GUTTER - MARGIN;
    // One row is worth a tighter hop. Each row is filled, unless there are too many for that to show.
    layout.place(format.hop * 0.6);
    let least = if layout.length(last) <= room { layout.hop } else { format.hop };
    layout.place(least);
    let count = breaks(&layout, last, room).len();
    if count <= MOST_FILLED {
        layout.stretch(least, &|layout| breaks(layout, last, room).len() <= count);
    }
    if format.may_be_narrower {
        room = room.min(layout.length(last).max(260.0).ceil());
    }

    let breaks = breaks(&layout, last, room);
    let row_of = |x: f32| breaks[1..breaks.len() - 1].partition_point(|&it| it <= x);
    let mut rows = vec![(Vec::new(), Vec::new()); breaks.len() - 1];
    for event in &layout.events {
        rows[row_of(event.x)..=row_of(event.x + event.width)].iter_mut().for_each(|row| row.0.push(event));
    }
    for wire in layout.wires.iter().filter(|wire| wire.is_shown) {
        let (first, end) = (row_of(wire.x), row_of(layout.reaches(wire, frame, last)));
        // A message that is on its way for many rows is drawn in the first few and the last.
        (first..end.min(first + 3)).chain([end]).for_each(|row| rows[row].1.push(wire));
    }

    let lane = (format.lane * 3.0 / processes.max(3.0)).max(format.lane * 0.62).max(36.0);
    let size = point(GUTTER + room + MARGIN, STRIP + 74.0 + lane * (processes - 1.0));
    let view = View { size, focus: choices.focus, until: last, ..View::default() };
    let (mut drawings, mut signs, bars) = (Vec::new(), 0, Bars::of(frame, &layout));
    for ((events, wires), edges) in rows.into_iter().zip(breaks.windows(2)) {
        let mut painter = Painter::new(frame, view, &layout, edges[0]..edges[1], events, wires);
        painter.is_question = Some(choices.is_question);
        painter.paint(&bars, false);
        signs |= painter.signs & !(1 << Sign::Idle as u32);
        drawings.push(Drawing { size: size + point(0.0, MARGIN), ..painter.drawing });
    }
    if choices.is_monochrome && signs != 0 {
        drawings.push(key::of(signs, size.x, Terms::of(frame.setup()), choices.is_question));
    }
    drawings
}

/// Where each row begins, and where the last ends. No break cuts a mark.
fn breaks(layout: &Layout, last: usize, room: f32) -> Vec<f32> {
    let length = layout.length(last);
    let mut is_marked = vec![false; length as usize + 2];
    for event in &layout.events {
        for (_, stretch) in event.marks.iter().filter(|(_, stretch)| !stretch.is_empty()) {
            is_marked[(event.x + stretch.start) as usize..=(event.x + stretch.end) as usize].fill(true);
        }
    }
    let (mut breaks, mut left) = (vec![0.0], 0.0);
    while left + room < length {
        let (middle, edge) = ((left + room / 2.0) as usize, (left + room) as usize);
        left = (middle..=edge).rfind(|&x| !is_marked[x]).unwrap_or(edge) as f32;
        breaks.push(left);
    }
    breaks.push(left + room);
    breaks
}
