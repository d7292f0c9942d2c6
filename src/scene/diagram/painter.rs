//! Draws a stretch of a layout into a given room.

use std::ops::Range;
use std::rc::Rc;

use super::View;
use super::bars::Bars;
use super::key::Sign;
use super::layout::{Event, Layout, Wire};
use super::marks::TEXT;
use crate::check::Blame;
use crate::interface;
use crate::model::{ProcessId, Round};
use crate::scene::Frame;
use crate::scene::drawing::{Drawing, Ink, Pen, Point, Rect, point};
use crate::sim::Action;

/// The room for the processes' names.
pub const GUTTER: f32 = 36.0;
/// The height of the strip of rounds, and of the words over partitions.
pub const STRIP: f32 = 18.0;
const WIDEST_LANE: f32 = 150.0;

pub struct Painter<'a> {
    pub frame: &'a Frame<'a>,
    pub view: View,
    pub layout: &'a Layout<'a>,
    /// The layout's x at both edges of the view.
    pub window: Range<f32>,
    /// Those that may be in view.
    pub events: Vec<&'a Event<'a>>,
    pub wires: Vec<&'a Wire<'a>>,
    /// The one whose chain is lit.
    pub blame: Option<Rc<Blame>>,
    /// In a figure, whether it is the question. Its solution leaves room for the question's labels.
    pub is_question: Option<bool>,
    /// Where the room under the strip begins, where the first line lies, and how far apart the lines are.
    pub top: f32,
    first_lane: f32,
    pub lane_height: f32,
    pub has_strip: bool,
    /// Where each round of the strip begins, by the end of the move.
    pub rounds: Vec<(f32, Round)>,
    /// What no label may cover, and the lines that a label had better not.
    pub taken: Vec<Rect>,
    pub lines: Vec<(Point, Point)>,
    /// What is there only in this frame of the move. A label that would cover it waits.
    pub passing: Vec<Rect>,
    /// A bit for each [`Sign`] that is drawn.
    pub signs: u32,
    pub drawing: Drawing,
    pub travelling: Vec<(Point, Drawing)>,
    pub replies: [Drawing; 2],
    pub targets: Vec<(Point, usize)>,
}

impl<'a> Painter<'a> {
    pub fn new(
        frame: &'a Frame<'a>,
        view: View,
        layout: &'a Layout<'a>,
        window: Range<f32>,
        events: Vec<&'a Event<'a>>,
        wires: Vec<&'a Wire<'a>>,
    ) -> Self {
        let processes = f32::from(frame.setup().processes);
        // Above a register's lines the strip shows its value instead of any rounds.
        let is_register = frame.setup().view() == interface::View::Operations;
        let has_rounds = frame.palette().wording().unit(0).is_some() && !is_register;
        let has_strip = has_rounds && view.size.y >= 18.0 * processes + STRIP;
        let has_cuts = events.iter().any(|event| event.is_cut() && event.number <= view.until);
        let top = STRIP * f32::from(u8::from(has_strip || is_register) + u8::from(has_cuts));
        // Above the first line and below the last there is room for labels, unless the lines need it.
        let height = view.size.y - top;
        let margin = (height / processes / 2.0).max((height - 26.0 * (processes - 1.0)) / 2.0).min(37.0);
        let margin = if margin > 29.0 && height < 70.0 * processes { 29.0 } else { margin };
        let lane_height = ((height - 2.0 * margin) / (processes - 1.0).max(1.0)).min(WIDEST_LANE);
        let blank = || Drawing::new(view.size);
        Self {
            frame,
            view,
            layout,
            window,
            events,
            wires,
            blame: None,
            is_question: None,
            top,
            first_lane: top + margin,
            lane_height,
            has_strip,
            rounds: Vec::new(),
            taken: Vec::new(),
            lines: Vec::new(),
            passing: Vec::new(),
            signs: 0,
            drawing: blank(),
            travelling: Vec::new(),
            replies: [blank(), blank()],
            targets: Vec::new(),
        }
    }

    pub fn paint(&mut self, bars: &Bars, with_cursor: bool) {
        let blame = self.blame.clone();
        self.lanes();
        match &blame {
            Some(blame) => self.chain(&blame.chain),
            None if with_cursor => self.cursor(),
            None => {}
        }
        self.bars(bars);
        self.arrows();
        for index in 0..self.events.len() {
            self.event(self.events[index]);
        }
        self.drawing.fading = false;
        if let Some(blame) = &blame {
            self.ends(&blame.chain);
        }
        self.offences();
        self.atomicity(bars);
        self.labels();
    }

    pub fn at(&self, x: f32, p: ProcessId) -> Point {
        point(GUTTER + x - self.window.start, self.first_lane + self.lane_height * p.index() as f32)
    }

    /// It leaves room for a ring around the marks of neighbouring lines.
    pub fn mark_height(&self) -> f32 {
        (self.lane_height - 9.0).clamp(14.0, 22.0)
    }

    /// The room of a stretch of a line, unless some of it is out of view.
    pub fn rect(&self, stretch: Range<f32>, p: ProcessId) -> Option<Rect> {
        let centre = self.at(stretch.start.midpoint(stretch.end), p);
        (stretch.start >= self.window.start && stretch.end <= self.window.end)
            .then(|| Rect { centre, size: point(stretch.end - stretch.start, self.mark_height()) })
    }

    /// The room of all that an event has drawn, or of the point where it lies.
    pub fn extent(&self, event: &Event) -> Option<Rect> {
        let rect = self.rect(event.drawn().unwrap_or(event.x..event.x), event.lane?)?;
        Some(if rect.size.x > 0.0 { rect } else { Rect { size: point(8.0, 8.0), ..rect } })
    }

    pub fn note(&mut self, sign: Option<Sign>) {
        self.signs |= sign.map_or(0, |sign| 1 << sign as u32);
    }

    /// A halo, and no line across the lanes: what lies to the right of an event may well have happened.
    fn cursor(&mut self) {
        // Among bars alone, the halo of an arrival would look like a dot.
        let is_bare = self.view.focus == self.view.focus.showing(self.frame.stack(), 0);
        let is_seen = |event: &&Event| !is_bare || event.drawn().is_some();
        if let Some(rect) = self.layout.event(self.frame.number()).filter(is_seen).and_then(|event| self.extent(event))
        {
            self.drawing.shape(Rect { size: rect.size + point(7.0, 7.0), ..rect }, 8.0, Ink::Cursor, None);
        }
    }

    /// Whether the reader has asked for causes, and this step is none.
    pub fn is_beside_the_point(&self, step: usize) -> bool {
        let now = self.frame.number();
        let Some(taken) = step.checked_sub(1).map(|index| &self.frame.run.steps()[index]) else { return false };
        if let Some(Blame { chain, .. }) = self.blame.as_deref() {
            let is_on_it = |p| chain.stretch(p).contains(&step) || chain.witnesses.contains(&(p, Some(step)));
            return !chain.origins.contains(&step) && !taken.actor().is_some_and(is_on_it);
        }
        let is_cause = |p: ProcessId| step as u32 <= self.frame.chart.clock(now)[p.index()];
        self.view.causes && step != now && !taken.actor().is_some_and(is_cause)
    }

    pub fn event(&mut self, event: &Event) {
        let is_past = event.number <= self.frame.number();
        let is_drawn = is_past || self.view.future;
        let Some(p) = event.lane else {
            return if is_past && event.is_cut() {
                self.cut(event)
            };
        };
        let at = self.at(event.x, p);
        if is_drawn && event.number > 0 {
            self.targets.push((self.extent(event).map_or(at, |rect| rect.centre), event.number));
        }
        self.drawing.fading = !is_past || self.is_beside_the_point(event.number);
        for (mark, stretch) in event.marks.iter().filter(|(_, stretch)| !stretch.is_empty()) {
            let Some(rect) = self.rect(event.x + stretch.start..event.x + stretch.end, p) else { continue };
            if is_drawn {
                mark.draw(rect, self.is_question == Some(true), &mut self.drawing);
                self.note(mark.sign());
            }
            match event.number <= self.view.until {
                true => self.taken.push(rect),
                false if is_drawn => self.passing.push(rect),
                false => {}
            }
        }
        if is_drawn && !is_past && event.drawn().is_none() && self.window.contains(&event.x) {
            self.drawing.line(at - point(0.0, 3.0), at + point(0.0, 3.0), Pen::new(Ink::Text, 20));
        }
    }

    fn cut(&mut self, event: &Event) {
        let at = point(self.at(event.x, ProcessId::FIRST).x, self.top - STRIP / 2.0);
        let (word, ink) =
            if event.step.action == Action::Heal { ("heal", Ink::Muted) } else { ("partition", Ink::Bad) };
        let line = (point(at.x, self.top), point(at.x, self.view.size.y - 2.0));
        self.drawing.fading = false;
        self.drawing.line(line.0, line.1, Pen::new(ink, 15).dashed());
        self.drawing.text(point(at.x.min(self.view.size.x - 32.0), at.y), word, TEXT, ink);
        self.lines.push(line);
        self.targets.push((at, event.number));
    }
}
