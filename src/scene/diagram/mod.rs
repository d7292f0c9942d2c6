//! The space-time diagram: a line per process, and an arrow per message.
//!
//! Only the part that is in view is drawn, so a frame costs the same anywhere in a long run.

mod arrows;
mod lanes;
pub(super) mod marks;
mod why;

use std::ops::Range;
use std::rc::Rc;

use super::chart::{HOP, Lane, lane_of};
use super::drawing::{Drawing, Ink, Pen, Point, Rect, point, whole};
use super::{Focus, Frame};
use crate::check::{Blame, Property};
use crate::model::ProcessId;
use crate::sim::{Action, Step};

/// The room for the processes' names, and the gap between them and x = 0.
const GUTTER: f32 = 40.0;
const INSET: i32 = 10;
/// A short run is stretched to fill the room, by the largest of these that lets all of it show.
const ZOOMS: [f32; 4] = [2.6, 2.0, 1.6, 1.25];
/// A chain is squeezed down to this, to have both its ends in view.
const LEAST_ZOOM: f32 = 0.6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    pub size: Point,
    /// How far the reader has scrolled away from the current step.
    pub pan: i32,
    pub focus: Focus,
    /// Fade all but the causal past of the current step.
    pub causes: bool,
    /// While this property is violated, fade all but the chain from its cause to its witnesses, and look there.
    pub why: Option<Property>,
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
    let (chart, here) = (frame.chart, frame.chart.event(frame.number()));
    let end = chart.event(if view.future { chart.steps() } else { frame.number() }).frontier;
    let chain = view.why.and_then(|property| frame.blame(property)).map(|blame| why::span(frame, &blame.chain));
    let fit = |span: &Range<i32>| ((view.size.x - GUTTER) / span.len() as f32).max(LEAST_ZOOM);
    let zoom = zoom(end, view.size.x - GUTTER).min(chain.as_ref().map_or(f32::MAX, fit));
    let room = whole((view.size.x - GUTTER) / zoom);
    let follow = chain.map_or((here.frontier + HOP - room).min(here.x - 2 * HOP), |span| span.end - room).max(-INSET);
    let last = (end + HOP - room).max(follow);
    let mut painter = Painter::new(frame, view, (follow + view.pan).clamp(-INSET, last), zoom);
    painter.paint(true);
    Diagram { drawing: painter.drawing, targets: painter.targets, pans: -INSET - follow..last - follow + 1 }
}

/// The run up to the current step, for export, in pieces no wider than `widest`.
pub fn whole_run(frame: &Frame, focus: Focus, widest: i32) -> Vec<Drawing> {
    let frontier = frame.chart.event(frame.number()).frontier;
    let (length, zoom) = ((frontier + HOP + INSET).max(3 * HOP), zoom(frontier, 1_000.0));
    let room = length.min(widest);
    let size = point(GUTTER + room as f32 * zoom, 56.0 * f32::from(frame.setup().processes) + 24.0);
    let piece = |left: i32| {
        let mut painter = Painter::new(frame, View { size, focus, ..View::default() }, left - INSET, zoom);
        painter.paint(false);
        painter.drawing
    };
    // Pieces overlap a little, so that a mark on the border is whole in one of them.
    let stride = if length > widest { room - 2 * HOP } else { room };
    (0..length - (room - stride)).step_by(stride as usize).map(piece).collect()
}

fn zoom(frontier: i32, room: f32) -> f32 {
    ZOOMS.into_iter().find(|zoom| (frontier + HOP + INSET) as f32 * zoom <= room).unwrap_or(1.0)
}

struct Painter<'a> {
    frame: &'a Frame<'a>,
    view: View,
    /// The one whose chain is lit.
    blame: Option<Rc<Blame>>,
    /// The chart's x at both edges of the view.
    window: Range<i32>,
    zoom: f32,
    /// Where the first lane's room begins, and how much each has.
    top: f32,
    lane_height: f32,
    drawing: Drawing,
    targets: Vec<(Point, usize)>,
}

impl<'a> Painter<'a> {
    fn new(frame: &'a Frame<'a>, view: View, left: i32, zoom: f32) -> Self {
        let top = if frame.chart.cuts.is_empty() { 2.0 } else { 14.0 };
        let lane_height = (view.size.y - top - 2.0) / f32::from(frame.setup().processes);
        let window = left..left + whole((view.size.x - GUTTER) / zoom);
        let (blame, drawing) = (view.why.and_then(|property| frame.blame(property)), Drawing::new(view.size));
        Self { frame, view, blame, window, zoom, top, lane_height, drawing, targets: Vec::new() }
    }

    fn paint(&mut self, with_cursor: bool) {
        let (frame, now) = (self.frame, self.frame.number());
        let lanes = || frame.setup().everyone().iter().zip(&frame.chart.lanes);
        let blame = self.blame.clone();
        for (p, lane) in lanes() {
            self.lane(p, lane);
        }
        self.in_flight();
        self.drawing.fading = false;
        self.cuts();
        if let Some(blame) = &blame {
            self.chain(&blame.chain);
        } else if with_cursor {
            self.cursor();
        }
        let starts = if self.window.start <= 0 { &frame.world().opening[..] } else { &[] };
        starts.iter().for_each(|start| self.departures(start));
        for (_, lane) in lanes() {
            lane.steps[self.in_view(lane)].iter().filter(|&&step| step <= now).for_each(|&step| self.arrows(step));
        }
        self.drawing.fading = false;
        for (p, lane) in lanes().filter(|_| blame.is_none()) {
            self.band_labels(p, lane);
        }
        for (p, lane) in lanes() {
            let last = if self.view.future { usize::MAX } else { now };
            lane.steps[self.in_view(lane)].iter().filter(|&&step| step <= last).for_each(|&step| self.event(p, step));
        }
        self.drawing.fading = false;
        for start in starts {
            if let Some(p) = start.actor() {
                self.marks(start, self.at(0, p) + point(INSET as f32, 0.0));
            }
        }
        if let Some(blame) = &blame {
            self.ends(&blame.chain);
        }
    }

    fn at(&self, x: i32, p: ProcessId) -> Point {
        point(
            GUTTER + (x - self.window.start) as f32 * self.zoom,
            self.top + self.lane_height * (p.index() as f32 + 0.5),
        )
    }

    fn mark_height(&self) -> f32 {
        (self.lane_height - 2.0).min(24.0)
    }

    /// Indices into the lane's steps.
    fn in_view(&self, lane: &Lane) -> Range<usize> {
        let before = |x: i32| lane.steps.partition_point(|&step| self.frame.chart.event(step).x < x);
        before(self.window.start)..before(self.window.end)
    }

    /// A halo, and no line across the lanes: what lies to the right of an event may well have happened.
    fn cursor(&mut self) {
        let Some((p, step)) = self.frame.step().and_then(|step| Some((lane_of(step)?, step))) else { return };
        let (x, marks) = (self.frame.chart.event(self.frame.number()).x, marks::of(step, self.frame.palette()));
        let (left, right) = marks::extent(&marks, self.at(x, p).x);
        let size = point(right - left + 9.0, if marks.is_empty() { 21.0 } else { (self.lane_height + 5.0).min(33.0) });
        if self.window.contains(&x) {
            self.drawing.shape(
                Rect { centre: point(left.midpoint(right), self.at(x, p).y), size },
                10.0,
                Ink::Cursor,
                None,
            );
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
                ("partition", Ink::Bad)
            };
            self.drawing.line(point(x, 16.0), point(x, self.view.size.y - 2.0), Pen::new(ink, 15).dashed());
            self.drawing.text(point(x, 8.0), word, 14, ink);
            self.targets.push((point(x, 8.0), step));
        }
    }

    /// Whether the reader has asked for causes, and this step is none.
    fn is_beside_the_point(&self, step: usize) -> bool {
        let (now, steps) = (self.frame.number(), self.frame.run.steps());
        if let Some(Blame { chain, .. }) = self.blame.as_deref() {
            let is_on_it = |p| chain.stretch(p).contains(&step) || chain.witnesses.contains(&(p, Some(step)));
            return !chain.origins.contains(&step) && !steps[step - 1].actor().is_some_and(is_on_it);
        }
        let is_cause =
            steps[step - 1].actor().is_some_and(|p| step as u32 <= self.frame.chart.event(now).clock[p.index()]);
        self.view.causes && step != now && !is_cause
    }

    fn event(&mut self, p: ProcessId, step: usize) {
        let taken = &self.frame.run.steps()[step - 1];
        let at = self.at(self.frame.chart.event(step).x, p);
        self.targets.push((at, step));
        self.drawing.fading = step > self.frame.number() || self.is_beside_the_point(step);
        if !self.marks(taken, at) && step > self.frame.number() {
            self.drawing.line(at - point(0.0, 4.0), at + point(0.0, 4.0), Pen::new(Ink::Text, 20));
        }
    }

    /// Returns whether the step has any.
    fn marks(&mut self, taken: &Step, at: Point) -> bool {
        let marks = marks::of(taken, self.frame.palette());
        let (mut left, _) = marks::extent(&marks, at.x);
        for mark in &marks {
            if left >= GUTTER - 4.0 && left + mark.width() <= self.view.size.x {
                mark.draw(point(left + mark.width() / 2.0, at.y), self.mark_height(), &mut self.drawing);
            }
            left += mark.width() + marks::GAP;
        }
        !marks.is_empty()
    }
}
