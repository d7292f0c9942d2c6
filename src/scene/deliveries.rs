//! The deliveries side by side, where no instances order them: what each process broadcast, what it delivered and what
//! it holds, with two entries in the wrong order joined, and a gap for one that will never come.

use super::drawing::{Drawing, Ink, Pen, Point, Rect, point};
use super::text::{clipped, width};
use super::{Frame, held, logs, offence};
use crate::check::Witness;
use crate::interface::Ordered;
use crate::model::{Entry, ProcessId};

const TEXT: u8 = 14;
const LARGE: u8 = 17;
const GAP: f32 = 13.0;
/// So many of the latest broadcasts and deliveries are shown, and so many are searched for one that is marked.
const MOST_SENT: usize = 3;
const MOST_DELIVERED: usize = 5;
const MOST_SEARCHED: usize = 256;
const BAD: Pen = Pen::new(Ink::Bad, 30);

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Sent,
    Delivered,
    Held,
    /// Not delivered, though it should have been.
    Missing,
}

#[derive(Clone)]
enum Cell {
    Empty,
    /// Stands for entries that are left out.
    Dots,
    /// With whether it is one of the offending pair.
    Tile(Entry, Look, bool),
}

/// A heading, and a row of cells for each process.
struct Column {
    heading: &'static str,
    rows: Vec<Vec<Cell>>,
}

pub fn picture(frame: &Frame) -> Drawing {
    let (everyone, pair) = (frame.setup().everyone(), offence::pair(frame));
    let each = |row: &dyn Fn(ProcessId) -> Vec<Cell>| everyone.iter().map(row).collect();
    let sent = |p| {
        let all = frame.chart.broadcasts(p, frame.number());
        let (earlier, latest) = all.split_at(all.len().saturating_sub(MOST_SENT));
        let tiles = latest.iter().map(|(_, entry)| Cell::Tile(entry.clone(), Look::Sent, false));
        earlier.first().map(|_| Cell::Dots).into_iter().chain(tiles).collect()
    };
    let held = |p| held::held(frame, p).into_iter().map(|entry| Cell::Tile(entry, Look::Held, false)).collect();
    let columns = [
        Column { heading: "broadcast", rows: each(&sent) },
        Column { heading: "delivered", rows: delivered(frame, pair.as_ref()) },
        Column { heading: "held back", rows: each(&held) },
    ];
    // A bracket beneath a pair needs room between the rows.
    let crowded = if matches!(pair, Some(Witness::Overtook { .. })) { 33.0 } else { 25.0 };
    let height = if everyone.len() > 5 { crowded } else { 40.0 };
    let middle = |row: usize| 20.0 + height * (row as f32 + 0.5);
    let mut drawing = Drawing::default();
    for p in everyone.iter() {
        let name = if frame.world().is_up(p) { p.to_string() } else { format!("{p} ✗") };
        drawing.text(point(2.0 + width(&name, LARGE.into()) / 2.0, middle(p.index())), &name, LARGE, Ink::Text);
    }
    let (mut left, mut marked, bottom) =
        (if everyone.len() > 9 { 62.0 } else { 52.0 }, Vec::new(), middle(everyone.len()) - height / 2.0);
    for (index, Column { heading, rows }) in columns.iter().enumerate() {
        let count = rows.iter().map(Vec::len).max().unwrap_or(0);
        if count == 0 && index == 2 {
            break;
        }
        drawing.line(point(left - 1.0, 2.0), point(left - 1.0, bottom), Pen::new(Ink::Line, 10));
        let (mut x, least) = (left + GAP, width(heading, TEXT.into()));
        drawing.text(point(x + least / 2.0, 9.0), heading, TEXT, Ink::Muted);
        for place in 0..count {
            let widest = rows.iter().filter_map(|row| row.get(place)).map(Cell::width).fold(0.0, f32::max);
            for (row, cell) in rows.iter().enumerate().filter_map(|(row, cells)| Some((row, cells.get(place)?))) {
                let size = point(widest, if everyone.len() > 5 { 20.0 } else { 26.0 });
                let rect = Rect { centre: point(x + widest / 2.0, middle(row)), size };
                cell.draw(rect, frame, &mut drawing);
                marked.extend(matches!(cell, Cell::Tile(_, _, true)).then_some(rect));
            }
            x += widest + GAP;
        }
        left = x.max(left + least + 2.0 * GAP);
    }
    drawing.size = point(left, bottom + 6.0);
    if let [one, other] = marked[..] {
        join(one, other, &mut drawing);
    }
    if let Some(words) = pair.as_ref().and_then(moral) {
        let length = width(&words, TEXT.into());
        drawing.text(point(2.0 + length / 2.0, bottom + 17.0), &words, TEXT, Ink::Bad);
        drawing.size = point(left.max(length + 4.0), bottom + 27.0);
    }
    drawing
}

/// The same places of every log: the last few, and those of the offending pair.
fn delivered(frame: &Frame, pair: Option<&Witness>) -> Vec<Vec<Cell>> {
    let find = |p, entry: &Entry| {
        let log = logs::log_of(frame, p);
        (0..log.len()).rev().take(MOST_SEARCHED).find(|&index| log[index].entry == *entry).map(|index| (p, index))
    };
    let (marked, overtaken) = match pair {
        Some(Witness::Overtook { process, entry, missing }) if let Some(early) = find(*process, entry) => {
            let late = find(*process, missing);
            ([Some(early), late], late.is_none().then_some((*process, missing)))
        }
        Some(&Witness::Fork { position, first: (owner, _), second: (q, _) }) => {
            ([owner, Some(q)].map(|p| Some((p?, position - 1))), None)
        }
        _ => ([None; 2], None),
    };
    let longest = logs::longest(frame);
    let mut places: Vec<usize> = (longest.saturating_sub(MOST_DELIVERED)..longest).collect();
    for (_, index) in marked.into_iter().flatten() {
        if let Err(place) = places.binary_search(&index) {
            places.insert(place, index);
        }
    }
    let missing = offence::missing(frame);
    let row = |p: ProcessId| {
        let (log, mut cells, mut next) = (logs::log_of(frame, p), Vec::new(), 0);
        for &index in &places {
            if index > next {
                cells.push(if log.len() > next { Cell::Dots } else { Cell::Empty });
            }
            let tile = |it: &Ordered| Cell::Tile(it.entry.clone(), Look::Delivered, marked.contains(&Some((p, index))));
            cells.push(log.get(index).map_or(Cell::Empty, tile));
            next = index + 1;
        }
        while cells.pop_if(|cell| matches!(cell, Cell::Empty)).is_some() {}
        let overtaken = overtaken.filter(|it| it.0 == p).map(|(_, entry)| entry);
        let lacking = missing.as_ref().filter(|it| it.1.contains(p) && Some(&it.0) != overtaken).map(|it| &it.0);
        cells.extend(overtaken.map(|entry| Cell::Tile(entry.clone(), Look::Missing, true)));
        cells.extend(lacking.map(|entry| Cell::Tile(entry.clone(), Look::Missing, false)));
        cells
    };
    frame.setup().everyone().iter().map(row).collect()
}

/// Why the pair is in the wrong order.
fn moral(pair: &Witness) -> Option<String> {
    Some(match pair {
        Witness::Overtook { entry, missing, .. } => {
            let [later, earlier] = [entry, missing].map(|it| clipped(&it.text, 10));
            if entry.from == missing.from {
                format!("{} broadcast {earlier} before {later}", entry.from)
            } else {
                format!("{} delivered {earlier}, then broadcast {later}", entry.from)
            }
        }
        Witness::Fork { position, .. } => format!("The logs fork at position {position}"),
        _ => return None,
    })
}

/// A bracket beneath two tiles of one row, or to the left of two in one column.
fn join(one: Rect, other: Rect, drawing: &mut Drawing) {
    let way = if one.centre.y == other.centre.y { point(0.0, 1.0) } else { point(-1.0, 0.0) };
    let out = |rect: Rect, by: f32| -> Point {
        rect.centre + point(way.x * (rect.size.x / 2.0 + by), way.y * (rect.size.y / 2.0 + by))
    };
    let corners = [out(one, 3.0), out(one, 10.0), out(other, 10.0), out(other, 3.0)];
    corners.windows(2).for_each(|side| drawing.line(side[0], side[1], BAD));
}

impl Cell {
    fn text(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Dots => "…".into(),
            Self::Tile(entry, Look::Missing, _) => format!("no {}", clipped(&entry.text, 10)),
            Self::Tile(entry, ..) => clipped(&entry.text, 10),
        }
    }

    fn width(&self) -> f32 {
        let least = if matches!(self, Self::Tile(..)) { 28.0 } else { 0.0 };
        (width(&self.text(), LARGE.into()) + least / 2.5).max(least)
    }

    fn draw(&self, rect: Rect, frame: &Frame, drawing: &mut Drawing) {
        let mut written = Ink::Muted;
        if let &Self::Tile(ref entry, look, is_marked) = self {
            let ink = if look == Look::Missing { Ink::Bad } else { Ink::Value(frame.palette().of_entry(entry)) };
            if is_marked {
                drawing.shape(Rect { size: rect.size + point(7.0, 7.0), ..rect }, 7.0, Ink::Paper, Some(BAD));
            }
            let (fill, radius) = match look {
                Look::Sent => (Ink::Paper, rect.size.y / 2.0),
                Look::Delivered => (ink, 4.0),
                Look::Held => (Ink::Paper, 4.0),
                Look::Missing => (Ink::BadPaper, 4.0),
            };
            let dashed = matches!(look, Look::Held | Look::Missing);
            let edge = (look != Look::Missing || !is_marked).then_some(Pen { dashed, ..Pen::new(ink, 18) });
            drawing.shape(rect, radius, fill, edge);
            written = if look == Look::Delivered { Ink::Paper } else { ink };
        }
        if !matches!(self, Self::Empty) {
            drawing.text(rect.centre, &self.text(), LARGE, written);
        }
    }
}
