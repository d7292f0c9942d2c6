//! The stage: processes in a ring, and each message in flight as a chip that rests on its link.
//!
//! Nothing overlaps. Notes that find no room get fewer, and a chip that finds none becomes a dot.

mod card;
mod legend;
mod marks;
mod memory;
mod nodes;
mod outcome;
mod picture;
mod placement;
mod stacks;

pub use card::{Card, Piece, Ticks};
pub use legend::legend;
pub use marks::{Shade, Suspicion};
pub(super) use memory::Memory;
use placement::{Floor, Ring};

use super::drawing::{Point, Rect, point};
use super::naming::Label;
use super::requests::{self, Queued};
use super::text::width;
use super::{Focus, Frame, Hue};
use crate::model::{ProcessId, ProcessSet};
use crate::sim::{Link, MessageId};

/// No text is smaller.
const TEXT: u8 = 14;
/// Up to this many processes, every chip is labelled and notes are in words.
const ROOMY: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub size: Point,
    pub radius: f32,
    pub nodes: Vec<Node>,
    pub stacks: Vec<Stack>,
    /// At most two, the older first.
    pub shades: Vec<Shade>,
    pub suspicions: Vec<Suspicion>,
    /// The sides of a partition, but for the largest.
    pub islands: Vec<ProcessSet>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub id: ProcessId,
    pub centre: Point,
    pub up: bool,
    pub is_slow: bool,
    pub decision: Option<String>,
    /// With its badge, as "p1 ★".
    pub name: String,
    /// Written inside it, under its name: its decision, or else the state that matters.
    pub value: String,
    pub value_size: u8,
    /// The colour of that value.
    pub hue: Option<Hue>,
    /// Everything about it, for a tooltip and for screen readers.
    pub description: String,
    /// Whom it has heard from, even if its notes have no room for that.
    pub ticks: Option<Ticks>,
    pub notes: Card,
    /// The last step of the latest wave that changed it.
    pub changed: Option<usize>,
    /// What that wave closed or decided. It lies over the notes for a moment.
    pub news: Option<Card>,
    pub queue: Option<Queue>,
}

/// The next request that is queued at a process, as a button beside it.
#[derive(Clone, Debug, PartialEq)]
pub struct Queue {
    pub next: Queued,
    pub text: String,
    pub text_size: u8,
    pub rect: Rect,
}

impl Queue {
    /// It must be within reach, so where it finds no room it lies on the rim of its process.
    fn of(next: Queued, centre: Point, ring: &Ring, floor: &mut Floor) -> Self {
        let more = if next.more > 0 { format!(" +{}", next.more) } else { String::new() };
        let text = format!("{}{}{more}", if ring.centres.len() > ROOMY { "" } else { "later: " }, next.name);
        let size = point(width(&text, ring.note_size.into()) + 16.0, f32::from(ring.note_size) + 11.0);
        let on_the_rim = floor.nudged(centre - point(0.0, ring.radius), size);
        let hides_an_arrow = |spot: &Point| {
            let peers = ring.centres.iter().filter(|&&peer| peer != centre).map(|&peer| peer - centre);
            let mut heads = peers.map(|way| centre + way * ((ring.radius + 14.0) / way.x.hypot(way.y)) - *spot);
            heads.any(|head| head.x.abs() < size.x / 2.0 + 12.0 && head.y.abs() < size.y / 2.0 + 12.0)
        };
        let spots = || ring.opposite(centre, size).map(|spot| Floor::new(ring.size).nudged(spot, size).centre);
        let mut spots = spots().filter(|spot| !hides_an_arrow(spot)).chain(spots());
        let rect = floor.find(size, &mut spots).unwrap_or_else(|| floor.take(on_the_rim));
        Self { next, text, text_size: ring.note_size, rect }
    }
}

/// The messages on one link.
#[derive(Clone, Debug, PartialEq)]
pub struct Stack {
    pub link: Link,
    pub from: Point,
    pub to: Point,
    /// The top chip.
    pub rect: Rect,
    pub text_size: u8,
    /// How many chips lie open, each below the one before. The rest lie beneath the last. With none, the reader
    /// follows nothing on this link, and it is out of the picture.
    pub open: usize,
    pub is_dot: bool,
    pub is_slow: bool,
    pub is_cut: bool,
    /// The oldest few, oldest first.
    pub chips: Vec<Chip>,
    /// How many the reader follows.
    pub count: usize,
}

impl Stack {
    /// Counts the messages that do not lie open.
    pub fn badge(&self) -> Option<String> {
        (self.count > self.open).then(|| format!("+{}", self.count - self.open))
    }

    pub fn open_chips(&self) -> impl Iterator<Item = &Chip> {
        self.chips.iter().filter(|chip| chip.row < self.open)
    }

    /// Whether the latest wave sent all that the reader follows on it.
    pub fn is_fresh(&self) -> bool {
        self.chips.iter().all(|chip| chip.is_fresh || chip.is_folded)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chip {
    pub id: MessageId,
    /// Its place on its link, counted from 1 for the oldest.
    pub nth: usize,
    /// Its place in its stack, counted from 0 for the top.
    pub row: usize,
    pub label: Label,
    /// Its label, less a round that is not in doubt.
    pub text: String,
    pub hue: Option<Hue>,
    /// Whether it is of a layer or an instance that the reader is not following.
    pub is_folded: bool,
    /// Whether it is a decision, or among the latest to be sent. It then has the first claim to room.
    pub matters: bool,
    /// Whether it belongs to an instance or an epoch, which says more than the broadcast that led to it.
    pub is_of_a_member: bool,
    /// Whether the latest wave sent it.
    pub is_fresh: bool,
}

/// How a stage that is in motion came to its frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion<'a> {
    /// The step that was on show before, unless the frame was jumped to.
    pub since: Option<usize>,
    /// The messages that are about to arrive or be lost.
    pub travelling: &'a [MessageId],
}

/// A still.
pub fn stage(frame: &Frame, size: Point, selected: Option<ProcessId>, focus: Focus) -> Stage {
    lay_out(frame, size, selected, focus, Motion::default(), &[])
}

/// One of a series, in which chips stay where the one before had them.
pub fn moving(frame: &Frame, size: Point, selected: Option<ProcessId>, focus: Focus, motion: Motion) -> Stage {
    let (earlier_size, mut places) = frame.chart.stage.places.take();
    places.retain(|_| motion.since.is_some() && earlier_size == size);
    let stage = lay_out(frame, size, selected, focus, motion, &places);
    let places = stage.stacks.iter().filter(|stack| stack.open > 0).map(|stack| (stack.link, stack.rect.centre));
    frame.chart.stage.places.replace((size, places.collect()));
    stage
}

fn lay_out(
    frame: &Frame,
    size: Point,
    selected: Option<ProcessId>,
    focus: Focus,
    motion: Motion,
    places: &[(Link, Point)],
) -> Stage {
    let ring = Ring::new(frame.setup().processes.into(), size);
    let mut floor = Floor::new(size);
    for &centre in &ring.centres {
        floor.take(Rect { centre, size: point(2.0, 2.0) * (ring.radius + 3.0) });
    }
    // The page says at the foot of the stage that some layers are left out.
    if focus != focus.showing(frame.stack(), u32::MAX) {
        floor.take(Rect { centre: point(size.x / 2.0, size.y - 9.0), size: point(size.x.min(320.0), 18.0) });
    }
    let suspicions = marks::suspicions(frame, &ring, &mut floor);
    let mut shades = marks::shades(frame, focus);
    let setting = nodes::Setting { frame, ring: &ring, focus, since: motion.since, shades: &shades };
    let mut reserved = ring.reserved().map(|rect| floor.take(rect));
    let mut nodes = Vec::new();
    for p in frame.setup().everyone().iter() {
        nodes.push(setting.node(p, &mut floor));
        reserved.take().inspect(|&rect| floor.free(rect));
    }
    for node in &mut nodes {
        node.queue = requests::queued(frame, node.id).map(|next| Queue::of(next, node.centre, &ring, &mut floor));
    }
    shades.iter_mut().for_each(|shade| shade.place(&ring, &mut floor));
    let stacks = stacks::Setting { frame, ring: &ring, selected, focus, motion, places }.stacks(&floor);
    Stage { size, radius: ring.radius, nodes, stacks, shades, suspicions, islands: marks::islands(frame) }
}
