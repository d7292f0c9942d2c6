//! The messages in flight, as a stack of chips on each link.

use super::placement::{Floor, Ring, along, anywhere_near};
use super::{CHIP_HEIGHT, Chip, ROOMY, Stack, TEXT};
use crate::model::ProcessId;
use crate::scene::drawing::{Point, Rect, point};
use crate::scene::text::width;
use crate::scene::wording::hue;
use crate::scene::{Focus, Frame, naming};
use crate::sim::Link;

const DOT: f32 = 14.0;
/// The links share this many chips. Younger messages get theirs as the older ones go.
const MOST_CHIPS: usize = 240;

pub(super) fn stacks(
    frame: &Frame,
    selected: Option<ProcessId>,
    focus: Focus,
    ring: &Ring,
    floor: &Floor,
) -> Vec<Stack> {
    let (network, processes) = (&frame.world().network, frame.setup().processes);
    let is_near = |link: Link| selected == Some(link.from) || selected == Some(link.to);
    let links = network.busy_links().count();
    let mut stacks: Vec<Stack> = network.busy_links().map(|link| unplaced(frame, link, links, focus, ring)).collect();
    let wants_label =
        |stack: &Stack| (processes <= ROOMY || network.len() <= 12 || is_near(stack.link)) && !stack.chips[0].is_folded;
    // With three processes there is often room to show the second message of a link too.
    let most_open = if processes <= 3 { 2 } else { 1 };
    // Among many processes, the room for labels is at the far ends of the selected one's links.
    let is_late = |stack: &Stack| processes > ROOMY && selected == Some(stack.link.from);
    for open in (0..=most_open).rev() {
        let mut floor = floor.clone();
        for stack in &mut stacks {
            stack.is_dot =
                !(open > 0 && wants_label(stack) && label(stack, open, is_late(stack), gap(ring), &mut floor));
        }
        let mut all_fit = true;
        for stack in stacks.iter_mut().filter(|stack| stack.is_dot) {
            all_fit &= dot(stack, &mut floor);
        }
        // Second labels give way to first ones, and any label to a message that would otherwise be covered.
        if all_fit && (open == 1 || !stacks.iter().any(|stack| stack.is_dot && wants_label(stack))) {
            break;
        }
    }
    stacks
}

/// How far apart the two directions of a link run.
fn gap(ring: &Ring) -> f32 {
    ring.radius * if ring.centres.len() <= ROOMY.into() { 0.72 } else { 0.4 }
}

fn unplaced(frame: &Frame, link: Link, links: usize, focus: Focus, ring: &Ring) -> Stack {
    let world = frame.world();
    let (start, end) = (ring.centres[link.from.index()], ring.centres[link.to.index()]);
    let ahead = (end - start).unit();
    let aside = ahead.normal() * (gap(ring) / 2.0);
    let oldest = naming::labels(world.network.on(link), frame.palette()).take((MOST_CHIPS / links).clamp(1, 8));
    let chips = oldest.zip(1..).map(|((envelope, label), nth)| Chip {
        id: envelope.id,
        nth,
        hue: hue(&envelope.message, frame.palette()),
        label,
        is_folded: !focus.includes(&envelope.message, frame),
    });
    let (folded, mut chips): (Vec<Chip>, Vec<Chip>) = chips.partition(|chip| chip.is_folded);
    chips.extend(folded);
    Stack {
        link,
        from: start + aside + ahead * (ring.radius + 2.0),
        to: end + aside - ahead * (ring.radius + 4.0),
        rect: Rect::default(),
        open: 1,
        is_dot: true,
        is_slow: world.host(link.from).slow,
        is_cut: world.is_cut(link),
        chips,
        count: world.network.count(link),
    }
}

/// Finds room for the labels of up to `open` chips, and returns whether there is any.
fn label(stack: &mut Stack, open: usize, late: bool, gap: f32, floor: &mut Floor) -> bool {
    let shown = stack.chips.iter().take(open).filter(|chip| !chip.is_folded);
    let widest = shown.clone().map(|chip| width(&chip.label.short, TEXT.into())).fold(0.0, f32::max) + 18.0;
    stack.open = shown.count();
    let column = point(widest, CHIP_HEIGHT * stack.open as f32);
    let badge = stack.badge().map_or(Point::default(), |badge| point(width(&badge, TEXT.into()) + 8.0, 4.0));
    let spots = &mut along(stack.from, stack.to, gap, column, late).map(|spot| spot + badge * 0.5);
    let Some(room) = floor.find(column + badge + point(3.0, 3.0), spots) else { return false };
    stack.rect = Rect {
        centre: room.centre - badge * 0.5 - point(0.0, (column.y - CHIP_HEIGHT) / 2.0),
        size: point(widest, CHIP_HEIGHT),
    };
    true
}

/// Places a stack as a dot, and returns whether it found a free spot.
fn dot(stack: &mut Stack, floor: &mut Floor) -> bool {
    let size = point(DOT, DOT);
    let spots = &mut along(stack.from, stack.to, DOT, size, false).chain(anywhere_near(stack.from, stack.to));
    let free = floor.find(size, spots);
    (stack.rect, stack.open) = (free.unwrap_or(Rect { centre: stack.from.towards(stack.to, 0.3), size }), 1);
    free.is_some()
}
