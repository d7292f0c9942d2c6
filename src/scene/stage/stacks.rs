//! The messages in flight, as a stack of chips on each link.

use super::placement::{Floor, Ring, along, anywhere_near};
use super::{Chip, Motion, ROOMY, Stack, TEXT};
use crate::model::ProcessId;
use crate::scene::drawing::{Point, Rect, point};
use crate::scene::text::width;
use crate::scene::wording::{Unit, hue};
use crate::scene::{Focus, Frame, naming};
use crate::sim::{Envelope, Link};

const DOT: f32 = 14.0;
/// The links share this many chips. Younger messages get theirs as the older ones go, or as they come to matter.
const MOST_CHIPS: usize = 240;
/// How far along a link a message is looked for that matters.
const MOST_SEARCHED: usize = 32;
/// On a crowded stage, all chips have labels only if they are no more than this.
const FEW: usize = 12;
/// So many of a link's chips lie open, where there is room.
const MOST_ROWS: usize = 3;

pub(super) struct Setting<'a> {
    pub frame: &'a Frame<'a>,
    pub ring: &'a Ring,
    pub selected: Option<ProcessId>,
    pub focus: Focus,
    pub motion: Motion<'a>,
    /// Where the top chip of each link lay in the picture before.
    pub places: &'a [(Link, Point)],
}

/// How strong a stack's claim to a label is.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    /// The first copy of a message that matters. It speaks for a whole fan.
    First,
    Matters,
    Other,
    None,
}

impl Setting<'_> {
    pub fn stacks(&self, floor: &Floor) -> Vec<Stack> {
        let network = &self.frame.world().network;
        let links = network.busy_links().count();
        let searched = (2 * MOST_CHIPS / links.max(1)).min(MOST_SEARCHED);
        let followed =
            network.busy_links().flat_map(|link| network.on(link).take(searched)).filter(|it| self.follows(it));
        let latest = followed.fold((0, 0), |(depth, step), it| (it.depth.max(depth), it.step.max(step)));
        let mut stacks: Vec<Stack> =
            network.busy_links().map(|link| self.unplaced(link, links, searched, latest)).collect();
        self.drop_rounds(&mut stacks);
        let claims = self.claims(&stacks);
        // Large type gives way to second labels, those to first ones, and any label to a message that would be covered.
        _ = [self.ring.chip_size, TEXT]
            .into_iter()
            .any(|size| self.place_all(&mut stacks, &claims, size, floor.clone()))
            || self.place_some(&mut stacks, &claims, floor.clone())
            || self.place_some(&mut stacks, &[], floor.clone());
        stacks
    }

    fn follows(&self, envelope: &Envelope) -> bool {
        self.focus.includes(&envelope.message, self.frame)
    }

    /// How far apart the two directions of a link run.
    fn gap(&self) -> f32 {
        self.ring.radius * if self.ring.centres.len() <= ROOMY { 0.8 } else { 0.4 }
    }

    /// `latest` has the longest chain that a message in flight ends, and the last step that sent one.
    fn unplaced(&self, link: Link, links: usize, searched: usize, latest: (u32, u32)) -> Stack {
        let (world, palette, ring) = (self.frame.world(), self.frame.palette(), self.ring);
        let (start, end) = (ring.centres[link.from.index()], ring.centres[link.to.index()]);
        let ahead = (end - start).unit();
        let offset = ring.offset(start, end, self.gap() / 2.0);
        // One that runs far off centre goes on until it meets the rim.
        let (aside, rim) = (ahead.normal() * offset, ring.radius - (offset.abs() - self.gap() / 2.0).max(0.0) * 0.8);
        let is_latest = |it: &Envelope| it.depth == latest.0 || it.step == latest.1;
        let (mut wanted, mut folded) = ((MOST_CHIPS / links).clamp(1, 8), 0);
        for (index, envelope) in world.network.on(link).take(MOST_SEARCHED).enumerate() {
            if !self.follows(envelope) {
                folded += 1;
            } else if index == folded
                || index < searched && is_latest(envelope)
                || self.motion.travelling.contains(&envelope.id)
            {
                wanted = wanted.max(index + 1);
            }
        }
        let chips =
            naming::labels(world.network.on(link), palette).take(wanted).zip(1..).map(|((envelope, label), nth)| {
                let is_folded = !self.follows(envelope);
                Chip {
                    id: envelope.id,
                    nth,
                    row: 0,
                    text: label.short.clone(),
                    hue: hue(&envelope.message, palette),
                    is_folded,
                    matters: !is_folded && nth <= searched && (label.is_decision || is_latest(envelope)),
                    is_of_a_member: !envelope.message.module.keys.is_empty(),
                    is_fresh: self.motion.since.is_some_and(|since| envelope.step as usize > since),
                    label,
                }
            });
        Stack {
            link,
            from: start + aside + ahead * (rim + 2.0),
            to: end + aside - ahead * (rim + 4.0),
            rect: Rect::default(),
            text_size: TEXT,
            open: 0,
            is_dot: true,
            is_slow: world.host(link.from).slow,
            is_cut: world.is_cut(link),
            chips: chips.collect(),
            count: world.network.count(link) - folded,
        }
    }

    /// A round goes without saying while every process and every chip that names one is in it.
    fn drop_rounds(&self, stacks: &mut [Stack]) {
        let world = self.frame.world();
        let has_rounds = self.frame.palette().wording().unit(0) == Some(Unit::ROUND);
        let mut rounds = world.up().iter().map(|p| if has_rounds { world.host(p).round } else { 1 });
        let Some(round) = rounds.next().filter(|&first| rounds.all(|round| round == first)) else { return };
        let sign = format!("{}{round} ", Unit::ROUND.sign);
        if stacks
            .iter()
            .flat_map(|stack| &stack.chips)
            .all(|chip| chip.label.round.as_ref().is_none_or(|it| *it == sign))
        {
            for chip in stacks.iter_mut().flat_map(|stack| &mut stack.chips).filter(|chip| chip.label.round.is_some()) {
                chip.text = chip.text.replacen(&sign, "", 1);
            }
        }
    }

    fn claims(&self, stacks: &[Stack]) -> Vec<Claim> {
        let is_roomy = self.ring.centres.len() <= ROOMY;
        let is_few = |counts: fn(&Chip) -> bool| stacks.iter().filter(|it| it.chips.iter().any(counts)).count() <= FEW;
        let (are_few, few_matter) = (is_few(|chip| !chip.is_folded), is_few(|chip| chip.matters));
        let mut told: Vec<(ProcessId, &str)> = Vec::new();
        let mut claims = Vec::new();
        for stack in stacks {
            let is_near = [Some(stack.link.from), Some(stack.link.to)].contains(&self.selected);
            let weighty = stack
                .chips
                .iter()
                .rev()
                .filter(|chip| chip.matters)
                .max_by_key(|chip| weight(chip))
                .map(|chip| (stack.link.from, &*chip.text));
            claims.push(match weighty {
                Some(message) if !told.contains(&message) => {
                    told.push(message);
                    Claim::First
                }
                Some(_) if is_roomy || few_matter || is_near => Claim::Matters,
                _ if stack.chips.iter().all(|chip| chip.is_folded) => Claim::None,
                _ if is_roomy || are_few || is_near => Claim::Other,
                _ => Claim::None,
            });
        }
        claims
    }

    /// The stacks' indices. A link between neighbours has the fewest spots, so it chooses before the others.
    fn short_first(&self, stacks: &[Stack]) -> Vec<usize> {
        let apart = |&index: &usize| stacks[index].link.from.index().abs_diff(stacks[index].link.to.index());
        let is_short = |index: &usize| [1, self.ring.centres.len() - 1].contains(&apart(index));
        (0..stacks.len()).filter(is_short).chain((0..stacks.len()).filter(|index| !is_short(index))).collect()
    }

    /// Gives every stack with a claim all its rows, and returns whether there was room. Those that stay go first.
    fn place_all(&self, stacks: &mut [Stack], claims: &[Claim], size: u8, mut floor: Floor) -> bool {
        stacks.iter_mut().for_each(|stack| (stack.is_dot, stack.open) = (true, 0));
        let order = self.short_first(stacks);
        for stays in [true, false] {
            for &index in &order {
                let stack = &mut stacks[index];
                let is_due = stack.is_dot && claims[index] != Claim::None;
                if is_due && self.label(stack, size, rows(stack), stays, &mut floor).is_none() && !stays {
                    return false;
                }
            }
        }
        self.place_dots(stacks, &mut floor)
    }

    /// Gives one row to as many as it can, by their claims, and then more rows where room is left. Returns whether the
    /// others found room as dots.
    fn place_some(&self, stacks: &mut [Stack], claims: &[Claim], mut floor: Floor) -> bool {
        use Claim::{First, Matters, Other};
        stacks.iter_mut().for_each(|stack| (stack.is_dot, stack.open) = (true, 0));
        let (mut rooms, order) = (Vec::new(), self.short_first(stacks));
        for turn in [(First, true), (Matters, true), (First, false), (Matters, false), (Other, true), (Other, false)] {
            for &index in &order {
                let stack = &mut stacks[index];
                if stack.is_dot && claims.get(index) == Some(&turn.0) {
                    rooms.extend(self.label(stack, TEXT, 1, turn.1, &mut floor).map(|room| (index, room)));
                }
            }
        }
        let all_fit = self.place_dots(stacks, &mut floor);
        for more in 2..=MOST_ROWS {
            for (index, room) in &mut rooms {
                let stack = &mut stacks[*index];
                if stack.open + 1 == more && more <= rows(stack) {
                    floor.free(*room);
                    let larger = [true, false].into_iter().find_map(|it| self.label(stack, TEXT, more, it, &mut floor));
                    *room = larger.unwrap_or_else(|| {
                        open(stack, more - 1);
                        floor.take(*room)
                    });
                }
            }
        }
        all_fit
    }

    fn place_dots(&self, stacks: &mut [Stack], floor: &mut Floor) -> bool {
        let mut all_fit = true;
        for stays in [true, false] {
            for stack in stacks.iter_mut().filter(|it| it.is_dot && it.chips.iter().any(|chip| !chip.is_folded)) {
                if stays || stack.open == 0 {
                    all_fit &= self.dot(stack, stays, floor) || stays;
                }
            }
        }
        all_fit
    }

    /// Where its top chip lay before, unless all on it is new.
    fn earlier(&self, stack: &Stack) -> Option<Point> {
        self.places.iter().find(|(link, _)| *link == stack.link && !stack.is_fresh()).map(|&(_, at)| at)
    }

    /// Finds room for the labels of this many chips, if there is any.
    fn label(&self, stack: &mut Stack, text_size: u8, rows: usize, stays: bool, floor: &mut Floor) -> Option<Rect> {
        open(stack, rows);
        let size = f32::from(text_size);
        let widest = stack.open_chips().map(|chip| width(&chip.text, size)).fold(0.0, f32::max) + 1.6 * size - 8.0;
        let chip = point(widest, size + 10.0);
        let column = point(widest, chip.y * rows as f32);
        let badge = stack.badge().map_or(Point::default(), |badge| point(width(&badge, TEXT.into()) + 8.0, 0.0));
        let (extent, top) = (column + badge + point(3.0, 3.0), badge * -0.5 - point(0.0, (column.y - chip.y) / 2.0));
        // Among many processes, the room for labels is at the far ends of the selected one's links.
        let late = self.ring.centres.len() > ROOMY && self.selected == Some(stack.link.from);
        let room = if stays {
            // A dot may have strayed from its link, and a label must not.
            let earlier =
                self.earlier(stack).filter(|&at| touches(stack, Rect { centre: at - top - badge * 0.5, size: column }));
            floor.find(extent, &mut earlier.map(|at| at - top).into_iter())
        } else {
            floor
                .find(extent, &mut along(stack.from, stack.to, self.gap(), column, late).map(|spot| spot + badge * 0.5))
        };
        let room = room?;
        (stack.rect, stack.text_size, stack.is_dot) =
            (Rect { centre: room.centre + top, size: chip }, text_size, false);
        Some(room)
    }

    /// Places a stack as a dot, and returns whether it found a free spot.
    fn dot(&self, stack: &mut Stack, stays: bool, floor: &mut Floor) -> bool {
        let size = point(DOT, DOT);
        let free = if stays {
            floor.find(size, &mut self.earlier(stack).into_iter())
        } else {
            floor.find(
                size,
                &mut along(stack.from, stack.to, DOT, size, false).chain(anywhere_near(stack.from, stack.to)),
            )
        };
        open(stack, usize::from(free.is_some() || !stays));
        (stack.rect, stack.text_size) =
            (free.unwrap_or(Rect { centre: stack.from.towards(stack.to, 0.3), size }), TEXT);
        free.is_some()
    }
}

/// How many of a stack's chips had best lie open.
fn rows(stack: &Stack) -> usize {
    stack.chips.iter().filter(|chip| !chip.is_folded).count().min(MOST_ROWS)
}

fn weight(chip: &Chip) -> u8 {
    match chip {
        Chip { is_folded: true, .. } => 0,
        Chip { matters: false, .. } => 1,
        _ if chip.label.is_decision => 4,
        _ => 2 + u8::from(chip.is_of_a_member),
    }
}

/// Lays this many chips open, oldest on top. The weightiest are chosen, and of those the oldest.
fn open(stack: &mut Stack, rows: usize) {
    const UNSET: usize = usize::MAX;
    const CHOSEN: usize = UNSET - 1;
    stack.chips.iter_mut().for_each(|chip| chip.row = UNSET);
    let mut left = rows;
    for wanted in [4, 3, 2, 1] {
        for chip in stack.chips.iter_mut().filter(|chip| weight(chip) == wanted).take(left) {
            (chip.row, left) = (CHOSEN, left - 1);
        }
    }
    let mut next = 0;
    for group in [(CHOSEN, false), (UNSET, false), (UNSET, true)] {
        for chip in stack.chips.iter_mut().filter(|chip| (chip.row, chip.is_folded) == group) {
            (chip.row, next) = (next, next + 1);
        }
    }
    stack.open = rows;
}

/// Whether a link's line runs through a rectangle.
fn touches(stack: &Stack, Rect { centre, size }: Rect) -> bool {
    let (normal, apart) = ((stack.to - stack.from).unit().normal(), centre - stack.from);
    2.0 * (normal.x * apart.x + normal.y * apart.y).abs() <= normal.x.abs() * size.x + normal.y.abs() * size.y
}
