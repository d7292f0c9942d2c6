//! The space-time diagram: a line per process, and an arrow per message.
//!
//! Only the part that is in view is drawn, so a frame costs the same anywhere in a long run.

pub(super) mod marks;

use std::ops::Range;

use super::algorithms::{Label, unit};
use super::chart::{Band, HOP, Lane};
use super::drawing::{Drawing, Ink, Pen, Point, Rect, point, whole};
use super::text::width;
use super::{Fate, Focus, Frame};
use crate::protocol::ProcessId;
use crate::sim::{Action, Envelope};

/// The room for the processes' names, and the gap between them and x = 0.
const GUTTER: f32 = 40.0;
const INSET: i32 = 10;
/// Past this many, more arrows would only blacken the picture.
const MOST_IN_FLIGHT: usize = 300;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    pub size: Point,
    /// How far the reader has scrolled away from the current step.
    pub pan: i32,
    pub focus: Focus,
    /// Fade all but the causal past of the current step.
    pub causes: bool,
    /// Show the steps that are recorded but still to come, faded.
    pub future: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagram {
    pub drawing: Drawing,
    /// Each event in view, and its step.
    targets: Vec<(Point, usize)>,
    /// The values of [`View::pan`] that show something.
    pub pans: Range<i32>,
}

impl Diagram {
    /// The step of the event nearest to a click, favouring the lane that was clicked.
    pub fn step_at(&self, click: Point) -> Option<usize> {
        let distance = |at: Point| whole((at.x - click.x).abs() + 3.0 * (at.y - click.y).abs());
        self.targets.iter().min_by_key(|&&(at, _)| distance(at)).map(|&(_, step)| step)
    }
}

/// The part around the current step, with a cursor on it.
pub fn around(frame: &Frame, view: View) -> Diagram {
    let (chart, room) = (frame.chart, whole(view.size.x - GUTTER));
    let here = chart.event(frame.number());
    let follow = (here.frontier + HOP - room).min(here.x - 2 * HOP).max(-INSET);
    let last =
        (chart.event(if view.future { chart.events.len() } else { frame.number() }).frontier + HOP - room).max(follow);
    let mut painter = Painter::new(frame, view, (follow + view.pan).clamp(-INSET, last));
    painter.paint(true);
    Diagram { drawing: painter.drawing, targets: painter.targets, pans: -INSET - follow..last - follow + 1 }
}

/// The run up to the current step, for export, in pieces no wider than `widest`.
pub fn whole_run(frame: &Frame, focus: Focus, widest: i32) -> Vec<Drawing> {
    let length = (frame.chart.event(frame.number()).frontier + HOP + INSET).max(3 * HOP);
    let room = length.min(widest);
    let size = point(GUTTER + room as f32, 52.0 * f32::from(frame.setup().processes) + 24.0);
    let piece = |left: i32| {
        let mut painter = Painter::new(frame, View { size, focus, ..View::default() }, left - INSET);
        painter.paint(false);
        painter.drawing
    };
    // Pieces overlap a little, so that a mark on the border is whole in one of them.
    let stride = if length > widest { room - 2 * HOP } else { room };
    (0..length - (room - stride)).step_by(stride as usize).map(piece).collect()
}

struct Painter<'a> {
    frame: &'a Frame<'a>,
    view: View,
    /// The chart's x at both edges of the view.
    window: Range<i32>,
    lane_height: f32,
    drawing: Drawing,
    targets: Vec<(Point, usize)>,
}

impl<'a> Painter<'a> {
    fn new(frame: &'a Frame<'a>, view: View, left: i32) -> Self {
        let lane_height = (view.size.y - 18.0) / f32::from(frame.setup().processes);
        Self {
            frame,
            view,
            window: left..left + whole(view.size.x - GUTTER),
            lane_height,
            drawing: Drawing::new(view.size),
            targets: Vec::new(),
        }
    }

    fn paint(&mut self, with_cursor: bool) {
        let (frame, now) = (self.frame, self.frame.number());
        let lanes = || frame.setup().everyone().iter().zip(&frame.chart.lanes);
        for (p, lane) in lanes() {
            self.lane(p, lane);
        }
        self.cuts();
        let cursor = self.at(frame.chart.event(now).x, ProcessId::FIRST).x;
        if with_cursor && now > 0 && (GUTTER..self.view.size.x).contains(&cursor) {
            self.drawing.line(point(cursor, 2.0), point(cursor, self.view.size.y - 2.0), Pen::new(Ink::Cursor, 30));
        }
        for (_, lane) in lanes() {
            self.in_view(lane).iter().filter(|&&step| step <= now).for_each(|&step| self.arrows(step));
        }
        self.in_flight();
        self.drawing.fading = false;
        for (p, lane) in lanes() {
            self.band_labels(p, lane);
        }
        for (p, lane) in lanes() {
            let last = if self.view.future { usize::MAX } else { now };
            self.in_view(lane).iter().filter(|&&step| step <= last).for_each(|&step| self.event(p, step));
        }
    }

    fn at(&self, x: i32, p: ProcessId) -> Point {
        point(GUTTER + (x - self.window.start) as f32, 16.0 + self.lane_height * (p.index() as f32 + 0.5))
    }

    fn in_view(&self, lane: &'a Lane) -> &'a [usize] {
        let before = |x: i32| lane.steps.partition_point(|&step| self.frame.chart.event(step).x < x);
        &lane.steps[before(self.window.start)..before(self.window.end)]
    }

    /// The bands in view, each with the x at which it ends.
    fn bands(&self, lane: &'a Lane) -> impl Iterator<Item = (Band, Range<i32>)> + use<'a> {
        let (now, window) = (self.frame.number(), self.window.clone());
        let past = &lane.bands[..lane.bands.partition_point(|band| band.step <= now)];
        let first = past.partition_point(|band| band.x <= window.start).saturating_sub(1);
        let end = self.frame.chart.event(now).frontier + 12;
        let spans = (first..past.len()).map(move |index| {
            (
                past[index],
                past[index].x.max(window.start)..past.get(index + 1).map_or(end, |next| next.x).min(window.end),
            )
        });
        spans.take_while(move |(band, _)| band.x < window.end).filter(|(_, span)| !span.is_empty())
    }

    fn lane(&mut self, p: ProcessId, lane: &'a Lane) {
        let y = self.at(0, p).y;
        self.drawing.text(
            point(GUTTER / 2.0, y),
            &p.to_string(),
            if self.lane_height < 24.0 { 14 } else { 16 },
            Ink::Text,
        );
        let mut up_since = self.window.start;
        for (band, span) in self.bands(lane) {
            let Some(round) = band.round else {
                let is_last = lane
                    .bands
                    .get(lane.bands.partition_point(|other| other.step <= band.step))
                    .is_none_or(|next| next.step > self.frame.number());
                let end = if is_last { self.window.end } else { span.end };
                self.drawing.line(self.at(up_since, p), self.at(span.start, p), Pen::new(Ink::Line, 15));
                self.drawing.line(self.at(span.start, p), self.at(end, p), Pen::new(Ink::Line, 15).dashed());
                up_since = end;
                continue;
            };
            let rect = Rect {
                centre: self.at(span.start, p).towards(self.at(span.end, p), 0.5),
                size: point(span.len() as f32, (self.lane_height * 0.4).min(12.0)),
            };
            self.drawing.shape(rect, 3.0, if round % 2 == 1 { Ink::Band } else { Ink::OtherBand }, None);
        }
        self.drawing.line(self.at(up_since, p), self.at(self.window.end, p), Pen::new(Ink::Line, 15));
    }

    /// Names each band above its lane, or just the top lane's where lanes are close together.
    fn band_labels(&mut self, p: ProcessId, lane: &'a Lane) {
        if self.lane_height < 42.0 && p != ProcessId::FIRST {
            return;
        }
        let (long, short) = unit(self.frame.setup().algorithm);
        for (band, span) in self.bands(lane) {
            let Some(round) = band.round else { continue };
            let mut fitting = [format!("{long} {round}"), format!("{short}{round}")]
                .into_iter()
                .filter(|text| width(text, 14.0) + 6.0 < span.len() as f32);
            if let Some(text) = fitting.next() {
                let start = self.at(span.start, p);
                self.drawing.text(
                    point(start.x + width(&text, 14.0) / 2.0 + 2.0, (start.y - 21.0).max(8.0)),
                    &text,
                    14,
                    Ink::Muted,
                );
            }
        }
    }

    fn cuts(&mut self) {
        let chart = self.frame.chart;
        let first = chart.cuts.partition_point(|&step| chart.event(step).x < self.window.start);
        for &step in chart.cuts[first..]
            .iter()
            .take_while(|&&step| step <= self.frame.number() && chart.event(step).x < self.window.end)
        {
            let x = self.at(chart.event(step).x, ProcessId::FIRST).x;
            let (word, ink) = if self.frame.run.steps()[step - 1].action == Action::Heal {
                ("heal", Ink::Muted)
            } else {
                ("split", Ink::Bad)
            };
            self.drawing.line(point(x, 4.0), point(x, self.view.size.y - 18.0), Pen::new(ink, 15).dashed());
            self.drawing.text(point(x, self.view.size.y - 9.0), word, 14, ink);
            self.targets.push((point(x, self.view.size.y - 9.0), step));
        }
    }

    /// Whether the reader has asked for causes, and this step is none.
    fn is_beside_the_point(&self, step: usize) -> bool {
        let (now, steps) = (self.frame.number(), self.frame.run.steps());
        let is_cause =
            steps[step - 1].actor().is_some_and(|p| step as u32 <= self.frame.chart.event(now).clock[p.index()]);
        self.view.causes && step != now && !is_cause
    }

    /// The arrow that ends at this step, and those that start at it and end out of view or nowhere.
    fn arrows(&mut self, step: usize) {
        let (chart, taken) = (self.frame.chart, &self.frame.run.steps()[step - 1]);
        if let Some(envelope) = &taken.message {
            self.arrow(envelope, Some(Fate::Delivered(step)));
        }
        for envelope in taken.sent.iter().take(MOST_IN_FLIGHT) {
            match chart.fate(envelope.id, self.frame.number()) {
                Some(Fate::Delivered(arrival)) if chart.event(arrival).x < self.window.end => {}
                None => {}
                fate => self.arrow(envelope, fate),
            }
        }
    }

    fn in_flight(&mut self) {
        let network = &self.frame.world().network;
        let each = MOST_IN_FLIGHT / network.busy_links().count().max(1);
        for envelope in network.busy_links().flat_map(|link| network.on(link).take(each)) {
            self.arrow(envelope, None);
        }
    }

    fn arrow(&mut self, envelope: &Envelope, fate: Option<Fate>) {
        if !self.view.focus.includes(&envelope.message) {
            return;
        }
        let (frame, left) = (self.frame, self.frame.chart.departure(envelope.id));
        let from = self.at(left, envelope.link.from);
        let short_of = |x: i32, share: f32| {
            point(self.at(x, envelope.link.to).x, from.towards(self.at(x, envelope.link.to), share).y)
        };
        let pen = Pen::new(
            Ink::of(Label::of(&envelope.message, frame.palette()).hue),
            if frame.setup().processes > 5 { 10 } else { 16 },
        );
        let (to, pen) = match fate {
            Some(Fate::Delivered(step)) => {
                let to = self.at(frame.chart.event(step).x, envelope.link.to);
                let is_marked = !marks::of(&frame.run.steps()[step - 1], frame.palette()).is_empty();
                (to - (to - from).unit() * if is_marked { 13.0 } else { 0.0 }, Pen { arrow: true, ..pen })
            }
            Some(Fate::Dropped(_) | Fate::Vanished(_)) => (short_of(left + HOP * 2 / 3, 0.66), pen.dashed()),
            None => (short_of(frame.chart.event(frame.number()).frontier.max(left) + HOP / 2, 0.7), pen.dashed()),
        };
        self.drawing.fading = match fate {
            Some(Fate::Delivered(step)) => self.is_beside_the_point(step),
            Some(Fate::Vanished(_)) => true,
            Some(Fate::Dropped(_)) | None => self.view.causes,
        };
        let share = |x: f32| ((x - from.x) / (to.x - from.x).max(1.0)).clamp(0.0, 1.0);
        let (start, end) = (share(GUTTER), share(self.view.size.x));
        if start < end {
            self.drawing.line(
                from.towards(to, start),
                from.towards(to, end),
                Pen { arrow: pen.arrow && end == 1.0, ..pen },
            );
        }
        if matches!(fate, Some(Fate::Dropped(_))) && start < end && end == 1.0 {
            self.drawing.cross(to, 4.0, Pen::new(Ink::Bad, 20));
        }
    }

    fn event(&mut self, p: ProcessId, step: usize) {
        let taken = &self.frame.run.steps()[step - 1];
        let at = self.at(self.frame.chart.event(step).x, p);
        self.targets.push((at, step));
        self.drawing.fading = step > self.frame.number() || self.is_beside_the_point(step);
        let marks = marks::of(taken, self.frame.palette());
        if marks.is_empty() && step > self.frame.number() {
            self.drawing.line(at - point(0.0, 4.0), at + point(0.0, 4.0), Pen::new(Ink::Text, 20));
        }
        let mut left = at.x - marks.first().map_or(0.0, |mark| mark.width() / 2.0);
        for mark in marks {
            if left >= GUTTER - 4.0 && left + mark.width() <= self.view.size.x {
                mark.draw(
                    point(left + mark.width() / 2.0, at.y),
                    (self.lane_height - 2.0).min(24.0),
                    &mut self.drawing,
                );
            }
            left += mark.width() + marks::GAP;
        }
    }
}
