//! The stage: processes in a ring, and each message in flight as a chip that rests on its link.
//!
//! Nothing overlaps. A label that finds no room gets shorter, and a chip that finds none becomes a dot.

mod nodes;
mod picture;
mod placement;
mod stacks;

use placement::{Floor, Ring};

use super::drawing::{Point, Rect, point};
use super::naming::Label;
use super::{Focus, Frame, Hue};
use crate::model::ProcessId;
use crate::sim::{Link, MessageId};

/// The size of a chip's or a label's text.
const TEXT: u8 = 14;
const LINE: f32 = 17.0;
const CHIP_HEIGHT: f32 = 24.0;
/// Up to this many processes, every chip is labelled.
const ROOMY: u8 = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub size: Point,
    pub radius: f32,
    pub nodes: Vec<Node>,
    pub stacks: Vec<Stack>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub id: ProcessId,
    pub centre: Point,
    pub up: bool,
    pub decision: Option<String>,
    /// Written inside it, under its name.
    pub value: String,
    pub value_size: u8,
    /// The colour of its decision, or else of its proposal.
    pub hue: Option<Hue>,
    /// Everything about it, for a tooltip and for screen readers.
    pub description: String,
    /// Lines beside it, and the room that they take.
    pub notes: Vec<Note>,
    pub notes_at: Rect,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub text: String,
    pub is_alarm: bool,
}

/// The messages on one link, oldest on top.
#[derive(Clone, Debug, PartialEq)]
pub struct Stack {
    pub link: Link,
    pub from: Point,
    pub to: Point,
    /// The top chip.
    pub rect: Rect,
    /// How many chips lie open, each below the one before. The rest lie beneath the last.
    pub open: usize,
    pub is_dot: bool,
    pub is_slow: bool,
    pub is_cut: bool,
    /// The oldest few.
    pub chips: Vec<Chip>,
    pub count: usize,
}

impl Stack {
    /// Counts the messages that do not lie open.
    pub fn badge(&self) -> Option<String> {
        (self.count > self.open).then(|| format!("+{}", self.count - self.open))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chip {
    pub id: MessageId,
    /// Its place on its link, counted from 1 for the oldest.
    pub nth: usize,
    pub label: Label,
    pub hue: Option<Hue>,
    /// Whether it is of a layer or an instance that the reader is not following.
    pub is_folded: bool,
}

pub fn stage(frame: &Frame, size: Point, selected: Option<ProcessId>, focus: Focus) -> Stage {
    let processes = frame.setup().processes;
    let ring = Ring::new(processes.into(), size, if processes <= ROOMY { 2.0 * LINE + 8.0 } else { LINE + 8.0 });
    let mut floor = Floor::new(size);
    for &centre in &ring.centres {
        floor.take(Rect { centre, size: point(2.0, 2.0) * (ring.radius + 3.0) });
    }
    let nodes = frame.setup().everyone().iter().map(|p| nodes::node(frame, p, &ring, &mut floor, size)).collect();

    Stage { size, radius: ring.radius, nodes, stacks: stacks::stacks(frame, selected, focus, &ring, &floor) }
}
