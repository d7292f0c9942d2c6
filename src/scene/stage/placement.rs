//! Finds room on the stage: a ring for the processes, and for each label and chip the first free spot.

use super::{ROOMY, TEXT};
use crate::scene::drawing::{Point, Rect, point};

/// The processes' places: clockwise from p1, spread to fill the stage.
pub(super) struct Ring {
    pub centres: Vec<Point>,
    pub radius: f32,
    pub size: Point,
    /// The sizes of text that the stage has room for.
    pub note_size: u8,
    pub chip_size: u8,
}

impl Ring {
    pub fn new(processes: usize, size: Point) -> Self {
        const RADII: [u8; 13] = [50, 50, 50, 48, 43, 41, 32, 30, 28, 27, 25, 24, 24];
        let scale = (size.x.min(size.y * 1.15) / 480.0).clamp(0.6, 1.2);
        let radius = (scale * f32::from(RADII[processes])).max(22.0);
        let text = |at_one: f32| ((scale * at_one) as u8).max(TEXT);
        let (note_size, chip_size) = match processes {
            ..=3 => (text(15.0), text(17.0)),
            4..=ROOMY => (text(13.5), text(14.0)),
            _ => (TEXT, TEXT),
        };
        // Above and below are the notes: a line, ticks and another line, or less where height is short.
        let notes = match processes {
            ..=ROOMY if size.y >= 360.0 => 3.0 * f32::from(note_size) + 34.0,
            _ if size.y >= 360.0 => 44.0,
            ..=ROOMY if size.x < 1.6 * size.y => 52.0,
            _ => 38.0,
        };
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
        let above = if processes == 3 || processes == 5 { 14.0 } else { notes };
        let aside = radius + if processes == 5 { 12.0 } else { 28.0 };
        let room = point((size.x - 2.0 * aside).max(60.0), (size.y - 2.0 * radius - above - notes).max(60.0));
        let room = point(room.x.min(room.y * 2.4), room.y.min(room.x * 1.05));
        let place = |at: &Point| {
            size * 0.5
                + point(
                    at.x / right * room.x / 2.0,
                    if processes == 2 {
                        0.0
                    } else {
                        ((at.y + up) / (up + down) - 0.5) * room.y + (above - notes) / 2.0
                    },
                )
        };
        Self { centres: on_circle.iter().map(place).collect(), radius, size, note_size, chip_size }
    }

    /// Whether a process is the one alone at the top, which has its notes beside it.
    fn is_on_top(&self, centre: Point) -> bool {
        matches!(self.centres.len(), 3 | 5) && centre == self.centres[0]
    }

    /// How far a link runs to the side of the line between two centres, given how far most do. Of five processes, the
    /// neighbours of the top one have their notes above them, so its links with them give way inwards.
    pub fn offset(&self, from: Point, to: Point, usual: f32) -> f32 {
        let &[top, right, _, _, left] = &self.centres[..] else { return usual };
        if ![right, left].iter().any(|&it| [(top, it), (it, top)].contains(&(from, to))) {
            return usual;
        }
        let is_inner = (to - from).unit().normal().y > 0.0;
        usual * if is_inner { 2.1 } else { -0.5 }
    }

    /// Spots for a process's notes, of which the first [`OUTWARD`] face away from the ring.
    pub fn beside(&self, centre: Point, notes: Point) -> impl Iterator<Item = Point> {
        // They keep to the top, since the next process has its own just beneath.
        let high =
            centre + point(self.radius + 10.0 + notes.x / 2.0, notes.y.max(self.radius) / 2.0 - self.radius - 8.0);
        let (spots, floor) = (around(centre, self.radius + 5.0, notes, self.size * 0.5), Floor::new(self.size));
        let spots = self.is_on_top(centre).then_some(high).into_iter().chain(spots);
        // They keep further from the edge than a chip must.
        spots.map(move |at| floor.nudged(at, notes + point(8.0, 6.0)).centre)
    }

    /// Spots for one more label, on the side of a process that its notes leave free.
    pub fn opposite(&self, centre: Point, label: Point) -> impl Iterator<Item = Point> {
        let left = centre - point(self.radius + 10.0 + label.x / 2.0, self.radius / 2.0);
        let spots: Vec<Point> = around(centre, self.radius + 3.0, label, self.size * 0.5).collect();
        let order = [5, 4, 2, 3, 1, 0, 8, 7, 6].map(|index| spots[index]);
        self.is_on_top(centre).then_some(left).into_iter().chain(order)
    }

    /// What the top one's notes must leave free, so that the next process has room for a line and its ticks.
    pub fn reserved(&self) -> Option<Rect> {
        let &[_, next, _, _, _] = &self.centres[..] else { return None };
        let size = point(11.0, 3.2) * f32::from(TEXT);
        (self.size.y >= 400.0).then(|| Rect { centre: next - point(0.0, self.radius + 8.0 + size.y / 2.0), size })
    }

    /// How wide a process's notes had best be, and how wide they may be.
    pub fn note_widths(&self, centre: Point) -> (f32, f32) {
        let half = self.size.x / 2.0 - if self.is_on_top(centre) { self.radius + 15.0 } else { 6.0 };
        let narrow = half.min(f32::from(self.note_size) * 11.5);
        match self.centres.len() {
            ..=3 => (half.min(f32::from(self.note_size) * 13.5), half),
            // Wider notes would reach over the links with the top one.
            5 if [self.centres[1], self.centres[4]].contains(&centre) && self.reserved().is_some() => (narrow, narrow),
            4..=ROOMY => (narrow, half),
            processes => (9.0 * processes as f32, half),
        }
    }
}

/// The point of the unit circle that is this share of a turn from the top.
pub(super) fn clockwise(share: f32) -> Point {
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

    pub fn free(&mut self, rect: Rect) {
        self.taken.retain(|&taken| taken != rect);
    }

    /// Moved just so far that it lies on the stage.
    pub fn nudged(&self, at: Point, size: Point) -> Rect {
        let inside = |at: f32, extent: f32, room: f32| at.min(room - extent / 2.0 - 4.0).max(extent / 2.0 + 4.0);
        Rect { centre: point(inside(at.x, size.x, self.size.x), inside(at.y, size.y, self.size.y)), size }
    }

    /// Takes the first of these spots that is free, once nudged onto the stage.
    pub fn find(&mut self, size: Point, spots: &mut dyn Iterator<Item = Point>) -> Option<Rect> {
        let mut rects = spots.map(|at| self.nudged(at, size));
        let free = rects.find(|&rect| !self.taken.iter().any(|other| other.overlaps(rect)))?;
        Some(self.take(free))
    }
}

/// How many of the spots of [`around`] face outwards.
pub(super) const OUTWARD: usize = 4;

/// Spots for a label around a process, those that face away from the middle of the stage first.
fn around(centre: Point, radius: f32, label: Point, middle: Point) -> impl Iterator<Item = Point> {
    let outward = centre - middle;
    let away = point(if outward.x < 0.0 { -1.0 } else { 1.0 }, if outward.y < -1.0 { -1.0 } else { 1.0 });
    let clear = point(radius + label.x / 2.0 + 5.0, radius + label.y / 2.0 + 3.0);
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
    [(reach + 3.0 - gap).clamp(0.0, furthest.max(0.0)), furthest, 0.0, -furthest / 2.0, furthest / 2.0, -furthest]
        .into_iter()
        .flat_map(move |aside| {
            shares
                .into_iter()
                .map(move |share: f32| from.towards(to, if late { 1.0 - share } else { share }) + normal * aside)
        })
}

/// Spots ever further from a link, for a dot that found none on it.
pub(super) fn anywhere_near(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let normal = (to - from).unit().normal();
    (0..12 * 16).map(move |index| {
        let (row, place) = (index / 16, index % 16);
        from.towards(to, place as f32 / 15.0) + normal * ((row / 2 * 9 + 9) * if row % 2 == 0 { 1 } else { -1 }) as f32
    })
}
