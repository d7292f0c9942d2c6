//! A process on the stage: what is written in it and beside it.

use super::placement::{Floor, OUTWARD, Ring, around};
use super::{LINE, Node, Note, ROOMY, TEXT};
use crate::interface::{Ordered, View};
use crate::model::{List, ProcessId, ProcessSet, Value};
use crate::scene::annotations::Kind;
use crate::scene::drawing::{Point, Rect, point};
use crate::scene::text::{clipped, each_name, plain, width};
use crate::scene::wording::Quorum;
use crate::scene::{Frame, logs};

pub(super) fn node(frame: &Frame, id: ProcessId, ring: &Ring, floor: &mut Floor, size: Point) -> Node {
    let (judge, up, centre) = (&frame.now.judge, frame.world().is_up(id), ring.centres[id.index()]);
    let decision = judge.decision(id);
    let proposal = frame.chart.proposal(id, frame.number()).filter(|_| up && judge.has_proposed(id));
    let most = (ring.radius / 5.0) as usize + 1;
    let (written, has_log) = (|value: &Value| plain(&frame.palette().value(value)), frame.setup().view() == View::Log);
    let number = |value| clipped(&written(value), most);
    let (value, grand) = match (decision, proposal) {
        _ if !up => (if ring.radius < 30.0 { "✗" } else { "down" }.into(), false),
        _ if has_log => (log_ending(judge.log(id), ring.radius * 1.7), false),
        (Some(decision), _) => (number(decision), true),
        (None, Some(proposal)) => (format!("{}?", number(proposal)), false),
        (None, None) => ("–".into(), false),
    };
    let tallest = ring.radius * if grand { 0.75 } else { 0.5 };
    let value_size = tallest.max(TEXT.into()).min(ring.radius * 1.7 / width(&value, 1.0)) as u8;

    let knowledge = if decision.is_none() && !has_log { frame.viewer(id).said(Kind::Knows) } else { Vec::new() };
    let (full, short) = (notes(frame, id, true), notes(frame, id, false));
    let mut fullest = full.clone();
    fullest.splice(1..1, knowledge.iter().map(|(_, text)| Note { text: plain(text), is_alarm: false }));
    let wordings = [fullest, full, short];
    let holding = match (decision, proposal) {
        (Some(decision), _) => format!(", decided {}", written(decision)),
        (None, Some(proposal)) => format!(", proposed {}", written(proposal)),
        (None, None) if has_log => {
            format!(", a log of {}", logs::log_of(frame, id).len())
        }
        (None, None) => String::new(),
    };
    let description = format!(
        "{id} {value}{holding}, {}",
        wordings[0].iter().map(|note| note.text.as_str()).collect::<Vec<_>>().join(", ")
    );
    let (notes_at, notes) = place(wordings, frame.setup().processes, centre, ring.radius, size, floor);
    let hue = decision.or(proposal).map(|value| frame.palette().of(value));
    Node { id, centre, up, decision: decision.map(written), value, value_size, hue, description, notes, notes_at }
}

/// Takes the fullest wording that has room, best of all outside the ring, where no link runs.
fn place(
    [fullest, full, short]: [Vec<Note>; 3],
    processes: u8,
    centre: Point,
    radius: f32,
    size: Point,
    floor: &mut Floor,
) -> (Rect, Vec<Note>) {
    let (fullest_folded, full_folded) = (two_lines(&fullest), two_lines(&full));
    let attempts = [
        (&fullest, OUTWARD),
        (&fullest_folded, OUTWARD),
        // Among three processes or fewer, few links run inside the ring.
        (&fullest, if processes <= 3 { usize::MAX } else { 0 }),
        (&full, OUTWARD),
        (&full_folded, OUTWARD),
        (&full, usize::MAX),
        (&short, usize::MAX),
    ];
    let first = if processes <= ROOMY { 0 } else { attempts.len() - 1 };
    let mut placed = attempts.into_iter().skip(first).filter_map(|(notes, spots)| {
        let widest = notes.iter().map(|note| width(&note.text, TEXT.into())).fold(0.0, f32::max);
        let extent = point(widest + 4.0, LINE * notes.len() as f32);
        let fits =
            extent.x < size.x * if spots == OUTWARD && (centre.x - size.x / 2.0).abs() > 1.0 { 0.5 } else { 1.0 };
        let spots = &mut around(centre, radius + 3.0, extent, size * 0.5).take(if fits { spots } else { 0 });
        Some((floor.find(extent, spots)?, notes.clone()))
    });
    placed.next().unwrap_or_default()
}

/// The same notes as one calm line and one alarming one.
fn two_lines(notes: &[Note]) -> Vec<Note> {
    let joined = |is_alarm: bool| {
        let texts: Vec<&str> =
            notes.iter().filter(|note| note.is_alarm == is_alarm).map(|note| note.text.as_str()).collect();
        (!texts.is_empty()).then(|| Note { text: texts.join(", "), is_alarm })
    };
    [false, true].into_iter().filter_map(joined).collect()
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
    let (world, viewer) = (frame.world(), frame.viewer(p));
    let (host, unit) = (world.host(p), viewer.reader.wording.unit(0));
    let (wrong, right) = (host.suspected.intersection(world.up()), host.suspected.minus(world.up()));
    let listed = |set: ProcessSet, most: usize| {
        if set.len() <= most { each_name(set).join(" ") } else { format!("×{}", set.len()) }
    };
    let is_cut_off = host.side.len() == 1;
    if !at_length {
        let leads = viewer.said(Kind::Badge).first().map(|(_, badge)| plain(badge));
        let suspects = if wrong.is_empty() {
            (!right.is_empty()).then(|| format!("{}?", listed(right, 1)))
        } else {
            Some(format!("⚠{}", listed(wrong, 1)))
        };
        let words = [
            leads,
            Some(unit.map_or(if host.node.up { "up" } else { "down" }.into(), |unit| {
                format!("{}{}", unit.sign, host.round)
            })),
            suspects,
            host.slow.then(|| "slow".into()),
            is_cut_off.then(|| "cut".into()),
        ];
        return vec![Note {
            text: words.into_iter().flatten().collect::<Vec<String>>().join(" "),
            is_alarm: !wrong.is_empty(),
        }];
    }
    let status = match (frame.now.judge.decision(p), unit) {
        _ if world.error.as_ref().is_some_and(|error| error.process == p) => "stopped by an error".into(),
        _ if host.node.up => plain(&viewer.status()),
        (Some(decision), _) => format!("had decided {}", clipped(&plain(&frame.palette().value(decision)), 8)),
        (None, Some(unit)) => format!("crashed in {} {}", unit.name, host.round),
        (None, None) => "crashed".into(),
    };
    let quorum = viewer.quorum();
    let lines = [
        Some((
            format!("{status}{}{}", if host.slow { ", slow" } else { "" }, if is_cut_off { ", cut off" } else { "" }),
            false,
        )),
        viewer.said(Kind::Note).first().map(|(_, note)| (plain(note), false)),
        quorum.map(|Quorum { of, have, need }| (format!("has {have} {of}, needs {} more", need - have), false)),
        (!wrong.is_empty()).then(|| (format!("⚠ wrongly suspects {}", listed(wrong, 4)), true)),
        (!right.is_empty()).then(|| (format!("suspects {}", listed(right, 4)), false)),
    ];
    lines.into_iter().flatten().map(|(text, is_alarm)| Note { text, is_alarm }).collect()
}
