//! One measure against the number of processes, with a line for each number of crashes.
//!
//! A point is written with its number of crashes, and is solid only if it is exact, so no meaning rests on colour.

use super::{Point, Table};
use crate::scenario::Fault;
use crate::scene::Hue;
use crate::scene::drawing::{self, Drawing, Ink, Pen, Rect, point};
use crate::search::{Extent, Measure};

const HEIGHT: f32 = 376.0;
const LEAST_WIDTH: f32 = 480.0;
/// The edges of the area between the axes. There is room above it for what has no worst case.
const LEFT: f32 = 62.0;
const TOP: f32 = 84.0;
const BOTTOM: f32 = 268.0;
const BEYOND: f32 = 52.0;
const RADIUS: f32 = 12.0;
const LETTERS: u8 = 20;

pub(super) fn plot(table: &Table, measure: Measure) -> Drawing {
    let (sizes, lines) = (table.sizes(), table.range.faults[Fault::Crashes] + 1);
    let columns = sizes.len() as f32;
    let column = ((LEAST_WIDTH - LEFT) / columns).max(2.0 * RADIUS * lines as f32 + 16.0);
    let mut drawing = Drawing::new(point(LEFT + column * columns + 8.0, HEIGHT));
    let (right, middle) = (drawing.size.x - 8.0, drawing.size.x / 2.0);
    let is_finite = |it: &&Point| matches!(it.worst.extent, Extent::Exact | Extent::AtLeast);
    let points = || table.points.iter().filter(|it| it.measure == measure);
    let (stride, top) = scale(points().filter(is_finite).map(|it| it.worst.cost).max().unwrap_or(0));
    let x = |processes: u8| LEFT + column * (f32::from(processes - sizes.start()) + 0.5);
    let y = |cost: u32| BOTTOM - (BOTTOM - TOP) * cost as f32 / top as f32;
    let place = |it: &Point| point(x(it.processes), if is_finite(&it) { y(it.worst.cost) } else { BEYOND });
    // Where two markers of a column would overlap, all its markers stand side by side. The lines stay where they belong.
    let beside = |it: &Point| {
        let column: Vec<f32> = points().filter(|other| other.processes == it.processes).map(|it| place(it).y).collect();
        let is_crowded =
            (1..column.len()).any(|last| column[..last].iter().any(|y| (y - column[last]).abs() < 2.0 * RADIUS));
        let aside = 2.0 * RADIUS * (it.crashes as f32 - (column.len() - 1) as f32 / 2.0);
        place(it) + point(if is_crowded { aside } else { 0.0 }, 0.0)
    };
    let ink = |it: &Point| Ink::Value(Hue((it.crashes as usize % Hue::COUNT) as u8));

    drawing.text(point(middle, 16.0), &table.title(measure), LETTERS + 2, Ink::Text);
    for cost in (0..=top).step_by(stride as usize) {
        let pen = if cost == 0 { Pen::new(Ink::Muted, 20) } else { Pen::new(Ink::Line, 10) };
        drawing.line(point(LEFT, y(cost)), point(right, y(cost)), pen);
        drawing.text(point(LEFT / 2.0, y(cost)), &cost.to_string(), LETTERS, Ink::Text);
    }
    for processes in sizes.clone() {
        drawing.text(point(x(processes), BOTTOM + 28.0), &format!("N = {processes}"), LETTERS, Ink::Text);
    }
    for to in points().filter(is_finite) {
        if let Some(from) = table.point(measure, to.processes - 1, to.crashes).filter(is_finite) {
            let dashed = [from, to].iter().any(|it| it.worst.extent != Extent::Exact);
            drawing.line(place(from), place(to), Pen { dashed, ..Pen::new(ink(to), 30) });
        }
    }
    for it in points().filter(|it| it.worst.extent != Extent::Stopped) {
        marker(&mut drawing, beside(it), &it.crashes.to_string(), it.worst.extent, ink(it));
        if !is_finite(&it) {
            let sign = if points().any(|it| it.worst.extent == Extent::Runaway) { "∞?" } else { "∞" };
            drawing.text(point(LEFT / 2.0, BEYOND), sign, LETTERS + 2, Ink::Text);
        }
    }
    key(&mut drawing, point(middle, HEIGHT - 22.0), points().any(|it| it.worst.extent == Extent::AtLeast));
    drawing
}

/// The distance between the lines of the grid, and the highest of them.
fn scale(highest: u32) -> (u32, u32) {
    let mut strides = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u32.pow(power)));
    let stride = strides.find(|stride| highest.div_ceil(*stride) <= 5).unwrap_or(highest);
    (stride, highest.max(1).next_multiple_of(stride))
}

fn marker(drawing: &mut Drawing, centre: drawing::Point, label: &str, extent: Extent, ink: Ink) {
    let (fill, letters) = if extent == Extent::Exact { (ink, Ink::Paper) } else { (Ink::Paper, ink) };
    if extent == Extent::AtLeast {
        drawing.line(centre, centre - point(0.0, RADIUS + 17.0), Pen { arrow: true, ..Pen::new(ink, 25) });
    }
    let size = point(2.0 * RADIUS - 2.0, 2.0 * RADIUS - 2.0);
    drawing.shape(Rect { centre, size }, RADIUS, fill, Some(Pen::new(ink, 20)));
    drawing.text(centre, label, 17, letters);
}

fn key(drawing: &mut Drawing, centre: drawing::Point, has_bounds: bool) {
    let start = centre - point(if has_bounds { 215.0 } else { 140.0 }, 0.0);
    marker(drawing, start, "f", Extent::Exact, Ink::Text);
    drawing.text(start + point(146.0, 0.0), "exact, with up to f crashes", LETTERS, Ink::Text);
    if has_bounds {
        marker(drawing, start + point(330.0, 0.0), "f", Extent::AtLeast, Ink::Text);
        drawing.text(start + point(386.0, 0.0), "at least", LETTERS, Ink::Text);
    }
}
