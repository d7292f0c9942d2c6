//! Finds room on the stage: a ring for the processes, and for each label and chip the first free spot.

use crate::scene::drawing::{Point, Rect, point};

/// The processes' places: clockwise from p1, spread to fill the stage.
pub(super) struct Ring {
    pub centres: Vec<Point>,
    pub radius: f32,
}

impl Ring {
    /// `caption` is the height to keep free above and below for labels.
    pub fn new(processes: usize, size: Point, caption: f32) -> Self {
        let scale = (size.x.min(size.y * 1.15) / 480.0).clamp(0.7, 1.1);
        let radius = (scale
            * [44.0_f32, 44.0, 44.0, 44.0, 40.0, 34.0, 30.0, 28.0, 27.0, 26.0, 25.0, 24.0, 24.0][processes])
            .max(22.0);
        // Two stand side by side and four in a square, which leaves every label a free side.
        let turn = match processes {
            2 => -0.25,
            4 => -0.125,
            _ => 0.0,
        };
        let on_circle: Vec<Point> =
            (0..processes).map(|index| clockwise(turn + index as f32 / processes as f32)).collect();
        let reach = |along: fn(&Point) -> f32| on_circle.iter().map(along).fold(0.001, f32::max);
        let (right, up, down) = (reach(|at| at.x), reach(|at| -at.y), reach(|at| at.y));
        let margin = point(radius + if processes == 5 { 10.0 } else { 28.0 }, radius + caption);
        let room = point((size.x - 2.0 * margin.x).max(60.0), (size.y - 2.0 * margin.y).max(60.0));
        let room = point(room.x.min(room.y * 2.4), room.y.min(room.x * 1.05));
        let place = |at: &Point| {
            size * 0.5
                + point(
                    at.x / right * room.x / 2.0,
                    if processes == 2 { 0.0 } else { ((at.y + up) / (up + down) - 0.5) * room.y },
                )
        };
        Self { centres: on_circle.iter().map(place).collect(), radius }
    }
}

/// The point of the unit circle that is this share of a turn from the top.
fn clockwise(share: f32) -> Point {
    let (sin, cos) = (std::f32::consts::TAU * share).sin_cos();
    point(sin, -cos)
}

/// The stage, and what already stands on it.
#[derive(Clone)]
pub(super) struct Floor {
    size: Point,
    taken: Vec<Rect>,
}

impl Floor {
    pub fn new(size: Point) -> Self {
        Self { size, taken: Vec::new() }
    }

    pub fn take(&mut self, rect: Rect) -> Rect {
        self.taken.push(rect);
        rect
    }

    /// Takes the first of these spots that is free, once nudged onto the stage.
    pub fn find(&mut self, size: Point, spots: &mut dyn Iterator<Item = Point>) -> Option<Rect> {
        let inside = |at: f32, extent: f32, room: f32| at.min(room - extent / 2.0 - 2.0).max(extent / 2.0 + 2.0);
        let mut rects = spots.map(|at| Rect {
            centre: point(inside(at.x, size.x, self.size.x), inside(at.y, size.y, self.size.y)),
            size,
        });
        let free = rects.find(|&rect| !self.taken.iter().any(|other| other.overlaps(rect)))?;
        Some(self.take(free))
    }
}

/// How many of the spots of [`around`] face outwards.
pub(super) const OUTWARD: usize = 4;

/// Spots for a label around a process, those that face away from the middle of the stage first.
pub(super) fn around(centre: Point, radius: f32, label: Point, middle: Point) -> impl Iterator<Item = Point> {
    let outward = centre - middle;
    let away = point(if outward.x < 0.0 { -1.0 } else { 1.0 }, if outward.y < -1.0 { -1.0 } else { 1.0 });
    let clear = point(radius + label.x / 2.0 + 4.0, radius + label.y / 2.0 + 4.0);
    let spots = [
        (0.0, 1.0),
        (0.5, 1.0),
        (1.0, 0.0),
        (1.0, 0.6),
        (0.0, -1.0),
        (0.5, -1.0),
        (-1.0, 0.0),
        (-1.0, 0.6),
        (-1.0, -0.6),
    ];
    spots.into_iter().map(move |(x, y)| centre + point(x * away.x * clear.x, y * away.y * clear.y))
}

/// Spots for a chip on a link, best first. Each touches the link, and the first keep clear of the
/// link back, which runs `gap` away, so it is plain whose the chip is. They start near the sender, unless `late`.
pub(super) fn along(from: Point, to: Point, gap: f32, chip: Point, late: bool) -> impl Iterator<Item = Point> {
    let normal = (to - from).unit().normal();
    let reach = (normal.x.abs() * (chip.x - chip.y).max(0.0) + chip.y) / 2.0;
    let furthest = reach - 6.0;
    let shares = [0.3, 0.38, 0.22, 0.46, 0.14, 0.54, 0.62, 0.07, 0.7, 0.78, 0.86];
    [(reach + 3.0 - gap).clamp(0.0, furthest.max(0.0)), furthest, 0.0, -furthest / 2.0].into_iter().flat_map(
        move |aside| {
            shares
                .into_iter()
                .map(move |share: f32| from.towards(to, if late { 1.0 - share } else { share }) + normal * aside)
        },
    )
}

/// Spots ever further from a link, for a dot that found none on it.
pub(super) fn anywhere_near(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let normal = (to - from).unit().normal();
    (0..12 * 16).map(move |index| {
        let (row, place) = (index / 16, index % 16);
        from.towards(to, place as f32 / 15.0) + normal * ((row / 2 * 9 + 9) * if row % 2 == 0 { 1 } else { -1 }) as f32
    })
}
