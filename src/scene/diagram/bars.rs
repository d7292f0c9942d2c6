//! A register's operations as bars from call to return. While the history is atomic each has a dot where it may have taken
//! effect, and the strip shows the value that the register then holds. Otherwise two that cannot be ordered are joined.

use std::ops::Range;

use super::key::Sign;
use super::layout::Layout;
use super::marks::{Mark, TEXT};
use super::painter::{GUTTER, Painter, STRIP};
use crate::check::Witness;
use crate::model::Value;
use crate::scene::drawing::{Drawing, Ink, Pen, Point, Rect, point};
use crate::scene::operations::{self, Excerpt, Operation};
use crate::scene::text::width;
use crate::scene::{Frame, offence};

/// The radius of a dot, and how far its centre keeps from a call and a return.
const DOT: f32 = 5.0;
const CLEAR: f32 = 6.0;
/// How far apart the dots had best lie.
const DISTANCES: [f32; 5] = [24.0, 10.0, 3.0, 0.5, 0.0];

#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub operation: Operation,
    pub span: Range<f32>,
    /// The part between its call and its return.
    inner: Range<f32>,
    pub dot: Option<f32>,
}

#[derive(Default)]
pub struct Bars {
    pub all: Vec<Bar>,
    /// The writes that have taken effect, in order, if the history is atomic.
    writes: Option<Vec<usize>>,
    /// One that had returned, and a read that began later and found an older value.
    pair: Option<[usize; 2]>,
}

impl Bars {
    pub fn of(frame: &Frame, layout: &Layout) -> Self {
        let last = layout.events.last().map_or(layout.before, |event| event.number);
        let Excerpt { operations, order } = operations::excerpt(frame, layout.before, last);
        // What is not laid out lies out of view, in its order.
        let stretch = |step: usize, is_end: bool| match layout.event(step) {
            Some(event) => {
                let is_it =
                    |mark: &Mark| if is_end { matches!(mark, Mark::Return(_) | Mark::Crash) } else { mark.is_call() };
                let own = event.marks.iter().find(|(mark, _)| is_it(mark)).map_or(0.0..0.0, |it| it.1.clone());
                event.x + own.start..event.x + own.end
            }
            None => {
                let from = if step > last { layout.length(last) + 2_000.0 } else { -200.0 };
                let x = from + 60.0 * (step as f32 - if step > last { last } else { layout.before } as f32);
                if is_end { x + 30.0..x + 30.0 } else { x..x }
            }
        };
        let present = layout.length(frame.number()) + if frame.number() > last { 1e7 } else { -2.0 };
        let bar = |operation: Operation| {
            let call = stretch(operation.called, false);
            let end = operation.ended.map_or(present..present, |step| stretch(step, true));
            let span = call.start..if operation.has_returned { end.end } else { end.start };
            Bar { operation, span, inner: call.end + CLEAR..end.start - CLEAR, dot: None }
        };
        let mut all: Vec<Bar> = operations.into_iter().map(bar).collect();
        order.iter().for_each(|order| place_dots(&mut all, order));
        let place = |id| all.iter().position(|bar| bar.operation.id == id);
        let pair = match offence::pair(frame) {
            Some(Witness::Stale { read, newer }) => place(newer.id).zip(place(read.id)).map(Into::into),
            _ => None,
        };
        let writes = order.map(|order| order.into_iter().filter(|&index| all[index].operation.is_write).collect());
        Self { all, writes, pair }
    }
}

/// Each dot lies half way between the earliest and the latest place that the order leaves it.
fn place_dots(bars: &mut [Bar], order: &[usize]) {
    let earliest = |distance: f32| {
        let (mut x, mut places) = (f32::MIN, Vec::new());
        for bar in order.iter().map(|&index| &bars[index]) {
            x = bar.inner.start.max(x + distance);
            if x > bar.inner.end && bar.operation.has_returned {
                return None;
            }
            places.push(x);
        }
        Some((distance, places))
    };
    let Some((distance, earliest)) = DISTANCES.into_iter().find_map(earliest) else { return };
    let mut latest = f32::MAX;
    for (&index, earliest) in order.iter().zip(earliest).rev() {
        let bar = &mut bars[index];
        latest = bar.inner.end.max(earliest).min(latest - distance);
        let dot = earliest.midpoint(latest);
        // A write can take effect after its process has crashed.
        (bar.dot, bar.span.end) = (Some(dot), bar.span.end.max(dot + CLEAR));
    }
}

impl Painter<'_> {
    /// The part of a bar that is in view.
    fn bar_rect(&self, bar: &Bar) -> Option<Rect> {
        // How far an unfinished write reaches past its crash would tell that it is read.
        let is_hidden = self.is_question == Some(true) && !bar.operation.has_returned;
        let end = if is_hidden { bar.inner.end + CLEAR } else { bar.span.end };
        let span = bar.span.start.max(self.window.start)..end.min(self.window.end);
        self.rect(span, bar.operation.id.0).filter(|rect| rect.size.x > 0.0)
    }

    pub(super) fn bars(&mut self, bars: &Bars) {
        let is_question = self.is_question == Some(true);
        for (index, bar @ Bar { operation, .. }) in bars.all.iter().enumerate() {
            let Some(rect) = self.bar_rect(bar) else { continue };
            let is_known = operation.is_write || operation.has_returned && !is_question;
            let pen = match bars.pair {
                Some(pair) if pair.contains(&index) && !is_question => Pen::new(Ink::Bad, 30),
                _ => Pen::new(Ink::of(is_known.then(|| self.frame.palette().of(&operation.value))), 16),
            };
            draw(rect, Pen { dashed: !operation.has_returned, ..pen }, &mut self.drawing);
            // Where it runs out of view it is left open, so that it does not seem to end there.
            for (side, is_cut) in [(-1.0, bar.span.start < self.window.start), (1.0, bar.span.end > self.window.end)] {
                if is_cut {
                    let centre = rect.centre + point(side * rect.size.x / 2.0, 0.0);
                    self.drawing.shape(Rect { centre, size: point(6.0, rect.size.y + 4.0) }, 0.0, Ink::Paper, None);
                }
            }
            self.taken.push(rect);
            self.note(Some(Sign::Operation));
        }
    }

    /// What lies over the arrows and the marks. A question has none of it.
    pub(super) fn atomicity(&mut self, bars: &Bars) {
        if self.is_question == Some(true) {
            return;
        }
        for bar in &bars.all {
            let Some(x) = bar.dot.filter(|x| self.window.contains(x)) else { continue };
            let (p, reach) = (bar.operation.id.0, x - DOT..x + DOT);
            let is_under = |mark: &Range<f32>| mark.start < reach.end && reach.start < mark.end;
            let mut own =
                self.events.iter().filter(|event| event.lane == Some(p) && event.number > bar.operation.called);
            let is_covering =
                own.any(|it| Some(it.number) != bar.operation.ended && it.drawn().as_ref().is_some_and(is_under));
            let rise = if is_covering { self.mark_height() / 2.0 + 2.0 } else { 0.0 };
            let at = self.at(x, p) - point(0.0, rise);
            dot(at, &mut self.drawing);
            self.taken.push(Rect { centre: at, size: point(2.0, 2.0) * DOT });
            self.note(Some(Sign::Point));
        }
        match (&bars.writes, bars.pair.map(|pair| pair.map(|index| &bars.all[index]))) {
            (Some(writes), _) => self.values(bars, writes),
            (None, Some([first, second])) => {
                let [ours, theirs] = [first, second].map(|it| it.operation.name(self.frame.palette()));
                let words = [format!("{ours} ended before {theirs} began"), "no order fits".into()];
                let room = self.view.size.x - GUTTER;
                let edge =
                    |bar: &Bar, side: f32| self.bar_rect(bar).map(|it| it.centre + point(side * it.size.x / 2.0, 0.0));
                let (from, to) = (edge(first, 1.0), edge(second, -1.0));
                if let (Some(words), Some(at)) = (words.iter().find(|it| width(it, TEXT.into()) <= room), from.or(to)) {
                    let half = width(words, TEXT.into()) / 2.0;
                    let x = at.x.min(self.view.size.x - half).max(GUTTER + half);
                    self.drawing.text(point(x, STRIP / 2.0), words, TEXT, Ink::Bad);
                }
                from.zip(to).into_iter().for_each(|(from, to)| self.join(from, to));
            }
            (None, None) => {}
        }
    }

    /// The register's value, which changes at the dot of each write.
    fn values(&mut self, bars: &Bars, writes: &[usize]) {
        let change = |&index: &usize| Some((bars.all[index].dot?, &bars.all[index].operation.value));
        let changes: Vec<_> = [(f32::MIN, &Value::Nil)].into_iter().chain(writes.iter().filter_map(change)).collect();
        let end = self.layout.length(self.frame.number()).min(self.window.end);
        for (index, &(start, value)) in changes.iter().enumerate() {
            let span = start.max(self.window.start)..changes.get(index + 1).map_or(end, |next| end.min(next.0 - 2.0));
            let value = operations::brief(value, self.frame.palette());
            if !span.is_empty() {
                self.band(span, index as u32 + 1, [format!("register: {value}"), value]);
            }
        }
    }
}

pub(super) fn draw(rect: Rect, pen: Pen, drawing: &mut Drawing) {
    drawing.shape(rect, 4.0, Ink::Band, Some(pen));
}

pub(super) fn dot(centre: Point, drawing: &mut Drawing) {
    drawing.shape(Rect { centre, size: point(2.0, 2.0) * DOT }, DOT, Ink::Text, None);
}
