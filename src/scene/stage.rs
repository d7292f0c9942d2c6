//! The stage: processes in a ring, and each message in flight as a chip that rests on its link.
//!
//! Nothing overlaps. A label that finds no room gets shorter, and a chip that finds none becomes a dot.

use super::algorithms::{Label, Quorum, unit};
use super::drawing::{Drawing, Ink, Pen, Point, Rect, point};
use super::placement::{Floor, Ring, along, around};
use super::text::{clipped, each_name, width};
use super::{Focus, Frame, Hue};
use crate::protocol::{List, Ordered, ProcessId, ProcessSet, STANDALONE};
use crate::sim::{Link, MessageId};

/// The size of a chip's or a label's text.
const TEXT: u8 = 14;
const LINE: f32 = 17.0;
const CHIP_HEIGHT: f32 = 24.0;
const DOT: f32 = 14.0;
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
    pub decision: Option<i64>,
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
    pub is_dot: bool,
    pub is_slow: bool,
    pub is_cut: bool,
    /// The oldest few.
    pub chips: Vec<Chip>,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chip {
    pub id: MessageId,
    /// Its place on its link, counted from 1 for the oldest.
    pub nth: usize,
    pub label: Label,
}

pub fn stage(frame: &Frame, size: Point, selected: Option<ProcessId>, focus: Focus) -> Stage {
    let processes = frame.setup().processes;
    let ring = Ring::new(processes.into(), size, if processes <= ROOMY { 2.0 * LINE + 8.0 } else { LINE + 8.0 });
    let mut floor = Floor::new(size);
    for &centre in &ring.centres {
        floor.take(Rect { centre, size: point(2.0, 2.0) * (ring.radius + 3.0) });
    }
    let nodes = frame.setup().everyone().iter().map(|p| node(frame, p, &ring, &mut floor, size)).collect();

    // Labels choose their places first.
    let (labelled, dotted): (Vec<Link>, Vec<Link>) =
        frame.world().network.busy_links().partition(|&link| wants_label(frame, link, selected));
    let stacks =
        labelled.into_iter().chain(dotted).map(|link| stack(frame, link, selected, focus, &ring, &mut floor)).collect();

    Stage { size, radius: ring.radius, nodes, stacks }
}

fn node(frame: &Frame, id: ProcessId, ring: &Ring, floor: &mut Floor, size: Point) -> Node {
    let (judge, up, centre) = (&frame.now.judge, frame.world().is_up(id), ring.centres[id.index()]);
    let decision = judge.decision(id);
    let proposal = frame.chart.proposal(id, frame.number()).filter(|_| up && judge.has_proposed(id));
    let most = (ring.radius / 5.0) as usize + 1;
    let number = |number: i64| clipped(&number.to_string(), most);
    let (value, grand) = match (decision, proposal) {
        _ if !up => (if ring.radius < 30.0 { "✗" } else { "down" }.into(), false),
        _ if frame.setup().algorithm.is_total_order() => (log_ending(judge.log(id), ring.radius * 1.7), false),
        (Some(decision), _) => (number(decision), true),
        (None, Some(proposal)) => (format!("{}?", number(proposal)), false),
        (None, None) => ("–".into(), false),
    };
    let tallest = ring.radius * if grand { 0.75 } else { 0.5 };
    let value_size = tallest.max(TEXT.into()).min(ring.radius * 1.7 / width(&value, 1.0)) as u8;

    let wordings = [true, false].map(|at_length| notes(frame, id, at_length));
    let holding = match (decision, proposal) {
        (Some(decision), _) => format!(", decided {decision}"),
        (None, Some(proposal)) => format!(", proposed {proposal}"),
        (None, None) if frame.setup().algorithm.is_total_order() => format!(", a log of {}", judge.log(id).len()),
        (None, None) => String::new(),
    };
    let description = format!(
        "{id} {value}{holding}, {}",
        wordings[0].iter().map(|note| note.text.as_str()).collect::<Vec<_>>().join(", ")
    );
    let tried = wordings.into_iter().skip(usize::from(frame.setup().processes > ROOMY));
    let mut placed = tried.filter(|notes| !notes.is_empty()).filter_map(|notes| {
        let extent = point(
            notes.iter().map(|note| width(&note.text, TEXT.into())).fold(0.0, f32::max) + 4.0,
            LINE * notes.len() as f32,
        );
        Some((floor.find(extent, &mut around(centre, ring.radius + 3.0, extent, size * 0.5))?, notes))
    });
    let (notes_at, notes) = placed.next().unwrap_or_default();
    let hue = decision.or(proposal).map(|number| frame.palette().of_number(number));
    Node { id, centre, up, decision, value, value_size, hue, description, notes, notes_at }
}

/// As much of the end of a log as fits this width.
fn log_ending(log: &List<Ordered>, room: f32) -> String {
    let ending = |count: usize| {
        let texts: Vec<String> =
            (log.len() - count..log.len()).map(|index| clipped(&log[index].entry.text, 5)).collect();
        format!("[{}{}]", if count < log.len() { "…" } else { "" }, texts.join(" "))
    };
    (1..=log.len().min(4)).rev().map(ending).find(|text| width(text, TEXT.into()) <= room).unwrap_or_else(|| ending(0))
}

/// What to write beside a process: in full, or as one short line.
fn notes(frame: &Frame, p: ProcessId, at_length: bool) -> Vec<Note> {
    let (world, viewer, algorithm) = (frame.world(), frame.viewer(p), frame.setup().algorithm);
    let host = world.host(p);
    let (unit, letter) = unit(algorithm);
    let leadership = viewer.process.consensus.leadership.as_ref().map(|leaders| &leaders.ec).filter(|_| host.node.up);
    let (wrong, right) = (host.suspected.intersection(world.up()), host.suspected.minus(world.up()));
    let listed = |set: ProcessSet, most: usize| {
        if set.len() <= most { each_name(set).join(" ") } else { format!("×{}", set.len()) }
    };
    let is_cut_off = host.side.len() == 1;
    if !at_length {
        let leads = leadership.is_some_and(|ec| ec.last.leader == p).then(|| "★".into());
        let suspects = if wrong.is_empty() {
            (!right.is_empty()).then(|| format!("{}?", listed(right, 1)))
        } else {
            Some(format!("⚠{}", listed(wrong, 1)))
        };
        let words = [
            leads,
            Some(format!("{letter}{}", host.round)),
            suspects,
            host.slow.then(|| "slow".into()),
            is_cut_off.then(|| "cut".into()),
        ];
        return vec![Note {
            text: words.into_iter().flatten().collect::<Vec<String>>().join(" "),
            is_alarm: !wrong.is_empty(),
        }];
    }
    let status = match (frame.now.judge.decision(p), leadership) {
        (Some(decision), _) if !host.node.up => format!("had decided {}", clipped(&decision.to_string(), 8)),
        _ if !host.node.up => format!("crashed in {unit} {}", host.round),
        (_, Some(ec)) if algorithm.is_total_order() && ec.last.leader == p => {
            format!("instance {}, leads epoch {}", host.round, ec.last.ts)
        }
        (_, Some(ec)) if algorithm.is_total_order() => {
            format!("instance {}, epoch {} of {}", host.round, ec.last.ts, ec.last.leader)
        }
        _ => viewer.instance(STANDALONE).map_or(format!("{unit} {}", host.round), |instance| instance.status(viewer)),
    };
    let quorum = viewer.instance(viewer.current()).and_then(|instance| instance.quorum(viewer));
    let lines = [
        Some((
            format!("{status}{}{}", if host.slow { ", slow" } else { "" }, if is_cut_off { ", cut off" } else { "" }),
            false,
        )),
        leadership.filter(|ec| ec.trusted != ec.last.leader).map(|ec| (format!("now trusts {}", ec.trusted), false)),
        quorum.map(|Quorum { of, have, need }| (format!("{of}: {have} of {need} needed"), false)),
        (!wrong.is_empty()).then(|| (format!("⚠ wrongly suspects {}", listed(wrong, 4)), true)),
        (!right.is_empty()).then(|| (format!("suspects {}", listed(right, 4)), false)),
    ];
    lines.into_iter().flatten().map(|(text, is_alarm)| Note { text, is_alarm }).collect()
}

fn wants_label(frame: &Frame, link: Link, selected: Option<ProcessId>) -> bool {
    frame.setup().processes <= ROOMY
        || selected == Some(link.from)
        || selected == Some(link.to)
        || frame.world().network.len() <= 12
}

fn stack(
    frame: &Frame,
    link: Link,
    selected: Option<ProcessId>,
    focus: Focus,
    ring: &Ring,
    floor: &mut Floor,
) -> Stack {
    let (world, is_roomy) = (frame.world(), frame.setup().processes <= ROOMY);
    let (start, end) = (ring.centres[link.from.index()], ring.centres[link.to.index()]);
    let along_link = (end - start).unit();
    // The two directions of a link run side by side.
    let aside = along_link.normal() * (ring.radius * if is_roomy { 0.36 } else { 0.2 });
    let (from, to) = (start + aside + along_link * (ring.radius + 2.0), end + aside - along_link * (ring.radius + 4.0));

    let count = world.network.count(link);
    let oldest = world.network.on(link).take(if is_roomy { 8 } else { 4 }).zip(1..);
    let (mut envelopes, folded): (Vec<_>, Vec<_>) = oldest.partition(|(envelope, _)| focus.includes(&envelope.message));
    envelopes.extend(folded);
    let chips: Vec<Chip> = envelopes
        .iter()
        .map(|&(envelope, nth)| Chip { id: envelope.id, nth, label: Label::of(&envelope.message, frame.palette()) })
        .collect();
    let size = point(width(&chips[0].label.short, TEXT.into()) + 18.0, CHIP_HEIGHT);
    // The badge that counts the chips beneath needs room too.
    let badge =
        if count > 1 { point(width(&format!("+{}", count - 1), TEXT.into()) + 8.0, 4.0) } else { Point::default() };
    let room = size + badge + point(3.0, 3.0);
    // Among many processes, the room for labels is at the far ends of the selected one's links.
    let late = !is_roomy && selected == Some(link.from);
    let labelled = if wants_label(frame, link, selected) && focus.includes(&envelopes[0].0.message) {
        floor.find(room, &mut along(from, to, 2.0 * aside.length(), size, late).map(|spot| spot + badge * 0.5))
    } else {
        None
    };
    let rect = labelled.map(|rect| Rect { centre: rect.centre - badge * 0.5, size }).unwrap_or_else(|| {
        let size = point(DOT, DOT);
        floor.find(size, &mut along(from, to, DOT, size, false)).unwrap_or(Rect { centre: from.towards(to, 0.3), size })
    });
    Stack {
        link,
        from,
        to,
        rect,
        is_dot: labelled.is_none(),
        is_slow: world.host(link.from).slow,
        is_cut: world.is_cut(link),
        chips,
        count,
    }
}

impl Stage {
    /// The arrows that the chips rest on. The page draws the rest as buttons.
    pub fn links(&self) -> Drawing {
        let mut drawing = Drawing::new(self.size);
        for stack in &self.stacks {
            drawing.fading = stack.is_dot && self.nodes.len() > ROOMY.into();
            let pen = Pen {
                arrow: !stack.is_cut,
                dashed: stack.is_slow || stack.is_cut,
                ..Pen::new(Ink::of(stack.chips[0].label.hue), 16)
            };
            let end = if stack.is_cut { stack.from.towards(stack.to, 0.9) } else { stack.to };
            drawing.line(stack.from, end, pen);
            if stack.is_cut {
                let bar = (stack.to - stack.from).unit().normal() * 7.0;
                drawing.line(end - bar, end + bar, Pen::new(Ink::Bad, 35));
            }
        }
        drawing.fading = false;
        drawing
    }

    /// The whole stage as a picture, for export.
    pub fn picture(&self) -> Drawing {
        let mut drawing = self.links();
        for node in &self.nodes {
            let ink = if node.up { node.hue.map_or(Ink::Text, Ink::Value) } else { Ink::Muted };
            let (fill, text) = if node.up && node.decision.is_some() { (ink, Ink::Paper) } else { (Ink::Paper, ink) };
            drawing.shape(
                Rect { centre: node.centre, size: point(2.0, 2.0) * self.radius },
                self.radius,
                fill,
                Some(Pen { dashed: !node.up, ..Pen::new(ink, 30) }),
            );
            drawing.text(
                node.centre - point(0.0, self.radius * 0.42),
                &node.id.to_string(),
                (self.radius * 0.42).max(14.0) as u8,
                text,
            );
            drawing.text(node.centre + point(0.0, self.radius * 0.28), &node.value, node.value_size, text);
            for (index, note) in node.notes.iter().enumerate() {
                let at = point(node.notes_at.centre.x, node.notes_at.corner().y + LINE * (index as f32 + 0.5));
                drawing.text(at, &note.text, TEXT, if note.is_alarm { Ink::Bad } else { Ink::Text });
            }
        }
        for Stack { rect, chips, count, is_dot, .. } in &self.stacks {
            let (label, ink) = (&chips[0].label, Ink::of(chips[0].label.hue));
            let (fill, text) = if label.is_decision { (ink, Ink::Paper) } else { (Ink::Paper, ink) };
            drawing.shape(*rect, rect.size.y / 2.0, fill, Some(Pen::new(ink, 20)));
            if !is_dot {
                drawing.text(rect.centre, &label.short, TEXT, text);
            }
            if !is_dot && *count > 1 {
                let more = format!("+{}", count - 1);
                drawing.text(
                    rect.centre + point((rect.size.x + width(&more, TEXT.into())) / 2.0 + 4.0, 0.0),
                    &more,
                    TEXT,
                    ink,
                );
            }
        }
        drawing
    }
}
