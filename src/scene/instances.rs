//! Each consensus instance as one box across all processes: what each proposed, what was decided, and the entries that
//! each delivered after it. Only the latest that fit are drawn, so it costs the same anywhere in a run.

use super::Frame;
use super::drawing::{Drawing, Ink, Pen, Point, Rect, point};
use super::logs::{self, Cell, Stage};
use super::text::{and, clipped, names, plain, width};
use crate::model::{Address, ProcessId, ProcessSet, Round, Value};

const MOST_BOXES: Round = 8;
const MOST_TILES: usize = 4;
const TYPE: f32 = 14.0;
const NAMES: f32 = 30.0;
const HEAD: f32 = 24.0;
const FOOT: f32 = 38.0;
const SPACE: f32 = 5.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instances {
    pub drawing: Drawing,
    /// A sentence for each box.
    pub told: Vec<String>,
    /// What has appeared since the given step, and the boxes that have decided since.
    pub news: Vec<Rect>,
    pub decided: Vec<Rect>,
}

/// What one process has to do with one instance.
struct Lane<'a> {
    process: ProcessId,
    /// With the step in which it was made.
    proposal: Option<(usize, Value)>,
    cell: &'a Cell,
    tiles: Vec<(String, Ink, bool)>,
}

struct Column<'a> {
    round: Round,
    lanes: Vec<Lane<'a>>,
    /// Each with who decided it. Two are a fork.
    decisions: Vec<(Value, ProcessSet)>,
    was_decided: bool,
    /// Of the box, and of the entries after it.
    width: f32,
    after: f32,
}

/// Whether the stack orders its log by a family of instances.
pub fn are_in(frame: &Frame) -> bool {
    frame.palette().wording().instances().is_some()
}

/// The latest instances, or those up to a little past the one that is `open`. Pass this frame's number as `since` for a still.
pub fn boxes(frame: &Frame, size: Point, open: Option<Round>, since: usize) -> Instances {
    let mut all = Instances { drawing: Drawing::new(size), ..Instances::default() };
    let Some((_, layer)) = frame.palette().wording().instances() else { return all };
    let table = logs::table(frame, open, MOST_BOXES);
    let (first, mut room, mut columns) = (*table.instances.start(), size.x - NAMES - 2.0 * SPACE, Vec::new());
    let last = open.map_or(Round::MAX, |open| open + 1).min(*table.instances.end());
    for round in (first..=last).rev().take(MOST_BOXES as usize) {
        let cells = table.rows.iter().map(|row| (row.process, &row.cells[(round - first) as usize]));
        let column = Column::of(
            frame,
            &Address { layer, keys: vec![Value::Number(round.into())] },
            round,
            &mut { cells },
            since,
        );
        if column.width + column.after > room && !columns.is_empty() {
            break;
        }
        room -= column.width + column.after;
        columns.insert(0, column);
    }

    let pitch = ((size.y - HEAD - FOOT - SPACE) / table.rows.len() as f32).min(84.0);
    let tall = HEAD + pitch * table.rows.len() as f32;
    let top = ((size.y - tall - FOOT) / 2.0).max(2.0);
    let level = |p: ProcessId| top + HEAD + (p.index() as f32 + 0.5) * pitch;
    let small = (pitch - 2.0).clamp(8.0, TYPE) as u8;
    for row in &table.rows {
        let (y, pen) = (level(row.process), Pen::new(Ink::Line, 15));
        let is_up = frame.world().is_up(row.process);
        all.drawing.line(point(NAMES, y), point(size.x - SPACE, y), if is_up { pen } else { pen.dashed() });
        all.drawing.text(
            point(NAMES / 2.0, y),
            &row.process.to_string(),
            small,
            if is_up { Ink::Text } else { Ink::Muted },
        );
    }
    if columns.first().is_some_and(|column| column.round > 1) {
        all.drawing.text(point(NAMES / 2.0, top + HEAD / 2.0), "…", TYPE as u8, Ink::Muted);
    }
    let spare = (room / columns.len().max(1) as f32).clamp(0.0, 36.0);
    let mut x = NAMES + SPACE;
    for column in &columns {
        let wide = column.width + spare / 2.0;
        let rect = Rect { centre: point(x + wide / 2.0, top + tall / 2.0), size: point(wide, tall) };
        column.draw_box(rect, frame, since, &mut all);
        for lane in &column.lanes {
            let y = level(lane.process);
            if let Some((_, proposal)) = &lane.proposal {
                all.drawing.text(point(rect.centre.x, y), &written(proposal, frame), small, Ink::Text);
            }
            let start = x + wide + SPACE + spare / 4.0;
            let drawn = lane.draw_entries(point(start, y), (pitch - 2.0).min(24.0), small, &mut all.drawing);
            if lane.cell.stage == Stage::Logged
                && logs::round_at(frame, lane.process, since) <= column.round
                && since < frame.number()
            {
                all.news.push(drawn);
            }
        }
        all.told.push(column.tell(frame));
        x += column.width + column.after + spare;
    }
    all
}

fn written(value: &Value, frame: &Frame) -> String {
    let text = plain(&frame.palette().value(value));
    if text.chars().count() > 15 { frame.palette().tight(value) } else { text }
}

fn tile_width(text: &str) -> f32 {
    (width(text, TYPE) + 10.0).max(24.0)
}

impl<'a> Column<'a> {
    fn of(
        frame: &Frame,
        module: &Address,
        round: Round,
        cells: &mut dyn Iterator<Item = (ProcessId, &'a Cell)>,
        since: usize,
    ) -> Self {
        let mut it =
            Self { round, lanes: Vec::new(), decisions: Vec::new(), was_decided: false, width: 0.0, after: 0.0 };
        let mut widest = width(&format!("instance {round}"), TYPE) - 6.0;
        for (process, cell) in cells {
            let proposal = frame.chart.proposals.ever(frame, process, module, round);
            let decision = frame.chart.decision(process, module, frame.number());
            if let Some(decision) = decision {
                match it.decisions.iter_mut().find(|(other, _)| other == decision) {
                    Some((_, deciders)) => deciders.insert(process),
                    None => it.decisions.push((decision.clone(), ProcessSet::EMPTY.with(process))),
                }
            }
            it.was_decided |= frame.chart.decision(process, module, since).is_some();
            let shown = decision.into_iter().chain(proposal.as_ref().map(|(_, value)| value));
            widest = shown.map(|value| width(&written(value, frame), TYPE)).fold(widest, f32::max);
            let mut tiles: Vec<_> = match cell.stage {
                Stage::Logged | Stage::Held => (cell.tiles.iter().take(MOST_TILES))
                    .map(|tile| (clipped(&tile.entry.text, 8), Ink::Value(tile.hue), tile.forks))
                    .collect(),
                _ => Vec::new(),
            };
            let rest = cell.tiles.len() + cell.more - tiles.len();
            let remark = match cell.stage {
                Stage::Held => "held".into(),
                Stage::Discarded => "lost".into(),
                Stage::Logged if rest > 0 => format!("+{rest}"),
                _ => String::new(),
            };
            tiles.extend((!remark.is_empty()).then_some((remark, Ink::Muted, false)));
            it.after = it.after.max(tiles.iter().map(|tile| tile_width(&tile.0) + SPACE).sum());
            it.lanes.push(Lane { process, proposal, cell, tiles });
        }
        (it.width, it.after) = (widest + 12.0, it.after + SPACE);
        it
    }

    fn draw_box(&self, rect: Rect, frame: &Frame, since: usize, all: &mut Instances) {
        let (x, top, pen) = (rect.centre.x, rect.corner().y, Pen::new(Ink::Muted, 15));
        let is_begun = self.lanes.iter().any(|lane| lane.cell.stage != Stage::Empty || lane.proposal.is_some());
        let (fill, pen, ink, verdict, value) = match &self.decisions[..] {
            [] if is_begun => (Ink::Paper, pen.dashed(), Ink::Muted, "open", String::new()),
            [] => (Ink::Paper, Pen::new(Ink::Line, 15).dashed(), Ink::Muted, "not begun", String::new()),
            [(only, _)] => (Ink::Band, pen, Ink::of(frame.palette().hue(only)), "decides", written(only, frame)),
            [(one, _), (other, _), ..] => {
                let both = format!("{} ≠ {}", written(one, frame), written(other, frame));
                let fits = width(&both, TYPE) <= rect.size.x + SPACE;
                (Ink::BadPaper, Pen::new(Ink::Bad, 25), Ink::Bad, "forks", if fits { both } else { String::new() })
            }
        };
        let foot = Rect {
            centre: point(x, top + rect.size.y + FOOT / 2.0 + 1.0),
            size: point(rect.size.x + SPACE, FOOT - 2.0),
        };
        all.drawing.shape(rect, 9.0, fill, Some(pen));
        all.drawing.text(point(x, top + HEAD / 2.0 + 2.0), &format!("instance {}", self.round), TYPE as u8, Ink::Muted);
        all.drawing.text(foot.centre - point(0.0, 9.0), verdict, TYPE as u8, ink);
        all.drawing.text(foot.centre + point(0.0, 8.0), &value, TYPE as u8, ink);
        let opened = self.lanes.iter().filter_map(|lane| Some(lane.proposal.as_ref()?.0)).min();
        if !self.decisions.is_empty() && !self.was_decided {
            all.decided.push(rect);
            all.news.push(foot);
        } else if self.decisions.is_empty() && opened.is_some_and(|step| step > since) {
            all.news.extend([Rect { size: rect.size + point(4.0, 4.0), ..rect }, foot]);
        }
    }

    fn tell(&self, frame: &Frame) -> String {
        let proposal =
            |lane: &Lane| Some(format!("{} proposes {}", lane.process, written(&lane.proposal.as_ref()?.1, frame)));
        let decision =
            |(value, who): &(Value, ProcessSet)| format!("{} is decided by {}", written(value, frame), names(*who));
        let delivery = |lane: &Lane| {
            let entries: Vec<String> = lane.tiles.iter().map(|tile| tile.0.clone()).collect();
            (lane.cell.stage == Stage::Logged).then(|| format!("{} delivers {}", lane.process, and(&entries)))
        };
        let mut clauses: Vec<String> = self.lanes.iter().filter_map(proposal).collect();
        clauses.extend(self.decisions.iter().map(decision));
        clauses.extend(
            (self.decisions.len() != 1)
                .then(|| if self.decisions.is_empty() { "it is open" } else { "it forks" }.into()),
        );
        clauses.extend(self.lanes.iter().filter_map(delivery));
        format!("Instance {}: {}.", self.round, clauses.join("; "))
    }
}

impl Lane<'_> {
    /// Returns the room that they take.
    fn draw_entries(&self, start: Point, tall: f32, size: u8, drawing: &mut Drawing) -> Rect {
        let mut x = start.x;
        for &(ref text, ink, forks) in &self.tiles {
            let rect = Rect { centre: point(x + tile_width(text) / 2.0, start.y), size: point(tile_width(text), tall) };
            let is_solid = self.cell.stage == Stage::Logged && ink != Ink::Muted;
            if forks {
                drawing.shape(
                    Rect { size: rect.size + point(7.0, 7.0), ..rect },
                    7.0,
                    Ink::Paper,
                    Some(Pen::new(Ink::Bad, 20)),
                );
            }
            let edge = (!is_solid && ink != Ink::Muted).then_some(Pen::new(ink, 20));
            drawing.shape(rect, 5.0, if is_solid { ink } else { Ink::Paper }, edge);
            drawing.text(rect.centre, text, size, if is_solid { Ink::Paper } else { ink });
            x += rect.size.x + SPACE;
        }
        Rect { centre: point(start.x.midpoint(x - SPACE), start.y), size: point(x - start.x + 3.0, tall + 9.0) }
    }
}
