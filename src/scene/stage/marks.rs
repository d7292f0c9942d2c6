//! What is drawn between the processes: majorities, suspicions, and the sides of a partition.

use super::placement::{Floor, Ring, clockwise};
use super::{ROOMY, Stage, TEXT};
use crate::model::{ProcessId, ProcessSet};
use crate::scene::drawing::{Drawing, Ink, Pen, Point, Rect, point};
use crate::scene::text::{clipped, names, plain, spans, width};
use crate::scene::wording::Closed;
use crate::scene::{Focus, Frame};

/// The radius of a sign on the rim of a process.
const SIGN: f32 = 10.0;
/// With more false suspicions than this, their zigzags only point the way.
const MOST_ZIGZAGS: usize = 2;

/// The processes that one process counted, and found to be enough.
#[derive(Clone, Debug, PartialEq)]
pub struct Shade {
    pub members: ProcessSet,
    /// An edited listing may be content with less. That is only outlined.
    pub is_majority: bool,
    pub name: String,
    pub ink: Ink,
    /// Whether a later one is on show. The older has an edge, which tells the two apart without colour.
    pub is_older: bool,
    /// Where its name is, if that has found room.
    pub label: Option<Rect>,
    text_size: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suspicion {
    pub observer: ProcessId,
    pub target: ProcessId,
    pub is_false: bool,
    /// On the observer's rim, facing the target, unless it has no room.
    pub sign: Option<Point>,
}

pub(super) fn shades(frame: &Frame, focus: Focus) -> Vec<Shade> {
    let quorums = frame.chart.stage.quorums(frame, focus);
    let shade = |(closed, nth): (&Closed, usize)| {
        let members = closed.heard.from;
        let is_majority = 2 * members.len() > frame.setup().processes.into();
        let instance = frame.palette().wording().instances().and(closed.heard.module.keys.first());
        let instance = instance.map(|key| format!("#{key} ")).unwrap_or_default();
        let warning = if is_majority { "" } else { ": no majority" };
        let has_a_twin = quorums.iter().any(|it| it.name == closed.name && it.heard.by != closed.heard.by);
        let whose = if has_a_twin { format!(", for {}", closed.heard.by) } else { String::new() };
        let name = format!("{instance}{}{whose}{warning}", clipped(&plain(&closed.name), 32));
        let ink = spans(&closed.name).find_map(|(hue, _)| hue).map_or(Ink::Cursor, Ink::Value);
        Shade { members, is_majority, name, ink, is_older: nth < quorums.len(), label: None, text_size: TEXT }
    };
    quorums.iter().zip(1..).map(shade).collect()
}

impl Shade {
    pub(super) fn sample(ink: Ink, is_older: bool) -> Self {
        let (members, name) = (ProcessSet::EMPTY, String::new());
        Self { members, is_majority: true, name, ink, is_older, label: None, text_size: TEXT }
    }

    /// Its name goes to the top left corner, or else to the first free spot from there on.
    pub(super) fn place(&mut self, ring: &Ring, floor: &mut Floor) {
        self.text_size = ring.note_size;
        let extent = point(width(&self.name, self.text_size.into()) + 9.0, f32::from(self.text_size) + 14.0);
        let spot = |index: u16| {
            let column = [0.0, 1.0, 0.5][usize::from(index % 3)];
            point(ring.size.x * column, 4.0 + extent.y / 2.0 + f32::from(index / 3) * 10.0)
        };
        let spots = (0..3 * (ring.size.y / 10.0) as u16).map(spot);
        // Beside the ring, names stand one below the other.
        let corner = (0..5).map(|row| spot(3 * row));
        self.label = floor.find(extent, &mut corner.chain(spots)).filter(|_| extent.x < ring.size.x - 4.0);
    }

    pub fn description(&self) -> String {
        format!("{}{}: {}.", if self.is_majority { "A majority, " } else { "" }, self.name, names(self.members))
    }

    pub(super) fn draw(&self, drawing: &mut Drawing, outline: Vec<Point>) {
        if self.is_older || !self.is_majority {
            trace(drawing, &outline, Pen { dashed: !self.is_majority, ..Pen::new(self.ink, 14) });
        }
        if self.is_majority {
            drawing.area(outline, self.ink);
        }
    }

    fn draw_name(&self, drawing: &mut Drawing) {
        let Some(Rect { centre, size }) = self.label else { return };
        let (x, y) = (size.x / 2.0 - 2.0, size.y / 2.0 - 2.0);
        drawing.shape(Rect { centre, size: point(x, y) * 2.0 }, 0.0, Ink::Paper, None);
        self.draw(drawing, [point(-x, -y), point(x, -y), point(x, y), point(-x, y)].map(|it| centre + it).into());
        drawing.text(centre, &self.name, self.text_size, Ink::Text);
    }
}

/// The false ones first, since they have the first claim to room.
pub(super) fn suspicions(frame: &Frame, ring: &Ring, floor: &mut Floor) -> Vec<Suspicion> {
    let (world, mut all) = (frame.world(), Vec::<Suspicion>::new());
    let up = world.up();
    for is_false in [true, false] {
        for observer in up.iter() {
            let from = ring.centres[observer.index()];
            for target in world.host(observer).suspected.iter().filter(|&p| up.contains(p) == is_false) {
                let at = from + (ring.centres[target.index()] - from).unit() * (ring.radius + 5.0);
                // Among many, the wall of a partition stands for the suspicions across it.
                let is_told = ring.centres.len() > ROOMY && !world.host(observer).side.contains(target);
                let is_free =
                    !is_told && all.iter().filter_map(|it| it.sign).all(|other| (other - at).length() > 2.0 * SIGN);
                let sign = is_free.then(|| floor.take(Rect { centre: at, size: point(2.0, 2.0) * SIGN }).centre);
                all.push(Suspicion { observer, target, is_false, sign });
            }
        }
    }
    all
}

pub(super) fn islands(frame: &Frame) -> Vec<ProcessSet> {
    let side = |p| Some(frame.world().host(p).side).filter(|side| side.first() == Some(p));
    let mut sides: Vec<ProcessSet> = frame.setup().everyone().iter().filter_map(side).collect();
    let largest = sides.iter().copied().max_by_key(|side| side.len());
    sides.retain(|&side| Some(side) != largest);
    sides
}

impl Stage {
    /// All that lies beneath the links.
    pub fn ground(&self) -> Drawing {
        let mut drawing = Drawing::new(self.size);
        for shade in &self.shades {
            let reach = self.radius + if shade.is_older { 5.0 } else { 9.0 };
            shade.draw(&mut drawing, self.outline(shade.members, reach));
        }
        for &side in &self.islands {
            wall(&mut drawing, &self.outline(side, self.radius + 6.0));
        }
        let wrong = || self.suspicions.iter().filter(|it| it.is_false);
        let are_few = wrong().count() <= MOST_ZIGZAGS;
        for Suspicion { observer, target, .. } in wrong().filter(|it| it.sign.is_some()) {
            let (from, to) = (self.nodes[observer.index()].centre, self.nodes[target.index()].centre);
            let ahead = (to - from).unit();
            // Two that suspect each other meet half way.
            let end = match wrong().any(|it| (it.observer, it.target) == (*target, *observer)) {
                _ if !are_few => from + ahead * (self.radius * 1.9 + SIGN),
                true => from.towards(to, 0.5),
                false => to - ahead * (self.radius + 2.0),
            };
            zigzag(&mut drawing, from + ahead * self.radius, end);
        }
        drawing
    }

    /// What lies over the links: the names of the shades, and the signs on the rims of the processes.
    pub fn signs(&self) -> Drawing {
        let mut drawing = Drawing::new(self.size);
        self.shades.iter().for_each(|shade| shade.draw_name(&mut drawing));
        for node in self.nodes.iter().filter(|node| node.is_slow) {
            let outward = node.centre - self.size * 0.5;
            let corner = point(if outward.x > 1.0 { 1.0 } else { -1.0 }, if outward.y > 1.0 { 1.0 } else { -1.0 });
            clock(&mut drawing, node.centre + corner * (self.radius * 0.76));
        }
        for suspicion in &self.suspicions {
            suspicion.sign.inspect(|&at| doubt(&mut drawing, at, suspicion.is_false));
        }
        drawing
    }

    /// A band around these processes. It bends inwards past the others, so that none of those seems to belong.
    fn outline(&self, members: ProcessSet, reach: f32) -> Vec<Point> {
        let band = hull(&members.iter().map(|p| self.nodes[p.index()].centre).collect::<Vec<_>>(), reach);
        let others = || self.nodes.iter().filter(|node| !members.contains(node.id)).map(|node| node.centre);
        let touched = |at: Point| others().find(|&centre| (at - centre).length() < self.radius + 7.0);
        let mut outline = Vec::new();
        for (index, &from) in band.iter().enumerate() {
            let to = band[(index + 1) % band.len()];
            let (parts, mut was_bent) = (((to - from).length() / 6.0) as u16 + 1, false);
            for part in 0..parts {
                let [at, next] = [part, part + 1].map(|part| from.towards(to, f32::from(part) / f32::from(parts)));
                let bent = touched(at).map(|centre| {
                    let (inward, apart) = ((self.size * 0.5 - centre).unit(), at - centre);
                    let aside = inward.normal().x * apart.x + inward.normal().y * apart.y;
                    centre
                        + inward.normal() * aside
                        + inward * ((self.radius + 7.0).powi(2) - aside * aside).max(0.0).sqrt()
                });
                outline.extend(bent.or((part == 0 || was_bent || touched(next).is_some()).then_some(at)));
                was_bent = bent.is_some();
            }
        }
        outline
    }
}

/// A band stretched around circles at these centres.
pub(super) fn hull(centres: &[Point], reach: f32) -> Vec<Point> {
    const DIRECTIONS: u8 = 60;
    let furthest = |index| {
        let way = clockwise(f32::from(index) / f32::from(DIRECTIONS));
        let along = |at: Point| at.x * way.x + at.y * way.y;
        Some(centres.iter().copied().reduce(|best, at| if along(at) > along(best) { at } else { best })? + way * reach)
    };
    (0..DIRECTIONS).filter_map(furthest).collect()
}

fn trace(drawing: &mut Drawing, outline: &[Point], pen: Pen) {
    for (index, &from) in outline.iter().enumerate() {
        drawing.line(from, outline[(index + 1) % outline.len()], pen);
    }
}

pub(super) fn wall(drawing: &mut Drawing, outline: &[Point]) {
    trace(drawing, outline, Pen::new(Ink::Bad, 30));
}

pub(super) fn zigzag(drawing: &mut Drawing, from: Point, tip: Point) {
    let to = tip - (tip - from).unit() * 11.0;
    let (teeth, aside) = (((to - from).length() / 7.0).max(1.0) as u16, (to - from).unit().normal() * 3.0);
    let at = |index: u16| {
        from.towards(to, f32::from(index) / f32::from(teeth)) + aside * [1.0, -1.0][usize::from(index % 2)]
    };
    (0..teeth).for_each(|index| drawing.line(at(index), at(index + 1), Pen::new(Ink::Bad, 13)));
    drawing.line(at(teeth), to, Pen::new(Ink::Bad, 13));
    drawing.line(to, tip, Pen { arrow: true, ..Pen::new(Ink::Bad, 13) });
}

fn disc(drawing: &mut Drawing, centre: Point, fill: Ink, edge: Ink) {
    drawing.shape(Rect { centre, size: point(2.0, 2.0) * SIGN }, SIGN, fill, Some(Pen::new(edge, 15)));
}

pub(super) fn doubt(drawing: &mut Drawing, at: Point, is_false: bool) {
    let (fill, ink) = if is_false { (Ink::Bad, Ink::Paper) } else { (Ink::Paper, Ink::Muted) };
    disc(drawing, at, fill, ink);
    drawing.text(at, "?", TEXT + 1, ink);
}

pub(super) fn clock(drawing: &mut Drawing, at: Point) {
    disc(drawing, at, Ink::Paper, Ink::Text);
    for hand in [point(0.0, -7.0), point(5.0, 2.0)] {
        drawing.line(at, at + hand, Pen::new(Ink::Text, 18));
    }
}
