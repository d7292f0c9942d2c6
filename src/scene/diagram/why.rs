//! Why a property is violated: the chain from the blamed breaches to the witnesses, with both ends ringed.

use std::ops::Range;

use super::{GUTTER, Painter, marks};
use crate::check::Chain;
use crate::model::ProcessId;
use crate::scene::Frame;
use crate::scene::chart::{HOP, lane_of};
use crate::scene::drawing::{Ink, Pen, Point, Rect, point};
use crate::scene::text::width;
use crate::sim::Action;

/// Past this many breaches, the rest go unmarked.
const MOST_ORIGINS: usize = 48;

/// From the first breach or witness to the last, in the chart's x.
pub(super) fn span(frame: &Frame, chain: &Chain) -> Range<i32> {
    let origins = chain.origins.iter().take(MOST_ORIGINS).map(|&step| origin(frame, step).1);
    let ends = origins.chain(chain.witnesses.iter().map(|&(_, step)| end(frame, step)));
    ends.clone().min().unwrap_or(0) - HOP / 2..ends.max().unwrap_or(0) + HOP
}

/// A lost message is marked where it should have arrived.
fn origin(frame: &Frame, step: usize) -> (Option<ProcessId>, i32) {
    let Some(taken) = step.checked_sub(1).map(|index| &frame.run.steps()[index]) else { return (None, 0) };
    match (&taken.action, &taken.message) {
        (Action::Drop(link, _), Some(envelope)) => (Some(link.to), frame.chart.departure(envelope.id) + HOP),
        _ => (lane_of(taken), frame.chart.event(step).x),
    }
}

/// A witness that only waits is marked at the present.
fn end(frame: &Frame, step: Option<usize>) -> i32 {
    step.map_or(frame.chart.event(frame.number()).frontier + HOP, |step| frame.chart.event(step).x)
}

impl Painter<'_> {
    /// The stretch of each lane that is on the chain.
    pub(super) fn chain(&mut self, chain: &Chain) {
        let frame = self.frame;
        for (p, lane) in frame.setup().everyone().iter().zip(&frame.chart.lanes) {
            let stretch = chain.stretch(p);
            let until = &lane.steps[..lane.steps.partition_point(|&step| step <= frame.number().min(*stretch.end()))];
            let steps = &until[until.partition_point(|step| step < stretch.start())..];
            let own = [steps.first(), steps.last()].into_iter().flatten().map(|&step| frame.chart.event(step).x);
            let start = (!stretch.is_empty() && chain.origins.contains(stretch.start()))
                .then(|| origin(frame, *stretch.start()));
            let waits = chain.witnesses.contains(&(p, None)).then(|| end(frame, None));
            let places =
                own.chain(start.map(|(_, x)| x)).chain(waits).map(|x| x.clamp(self.window.start, self.window.end));
            if let (Some(from), Some(to)) = (places.clone().min(), places.max()) {
                self.drawing.line(self.at(from, p), self.at(to, p), Pen::new(Ink::Cursor, 50));
            }
            // A crash elsewhere reaches this lane by no message.
            if let Some((Some(other), x)) = start.filter(|&(lane, x)| lane != Some(p) && self.window.contains(&x)) {
                self.drawing.line(self.at(x, other), self.at(x, p), Pen::new(Ink::Cursor, 25).dashed());
            }
        }
    }

    pub(super) fn ends(&mut self, chain: &Chain) {
        let mut earlier = None;
        for &step in chain.origins.iter().take(MOST_ORIGINS) {
            let (Some(p), x) = origin(self.frame, step) else { continue };
            let is_lost = matches!(self.frame.run.steps()[step - 1].action, Action::Drop(..));
            if x < self.window.start {
                earlier.get_or_insert((p, step));
            } else if is_lost {
                self.tag(self.at(x, p), "lost", Ink::Bad);
            } else {
                self.ring(p, step, Ink::Bad);
            }
        }
        if let Some((p, step)) = earlier {
            let text = format!("‹ step {step}");
            let at = point(GUTTER + width(&text, 14.0) / 2.0 + 8.0, self.at(0, p).y);
            self.tag(at, &text, Ink::Bad);
            self.targets.push((at, step));
        }
        for &(p, step) in &chain.witnesses {
            match step {
                Some(0) => {}
                Some(step) => self.ring(p, step, Ink::Text),
                None => self.tag(self.at(end(self.frame, None), p), "waits", Ink::Text),
            }
        }
    }

    fn ring(&mut self, p: ProcessId, step: usize, ink: Ink) {
        let at = self.at(self.frame.chart.event(step).x, p);
        let (left, right) = marks::extent(&marks::of(&self.frame.run.steps()[step - 1], self.frame.palette()), at.x);
        if left >= GUTTER - 4.0 && right <= self.view.size.x {
            let size = point(right - left + 10.0, self.mark_height() + 10.0);
            let rect = Rect { centre: point(left.midpoint(right), at.y), size };
            self.drawing.shape(rect, 9.0, Ink::Paper, Some(Pen::new(ink, 25)));
            self.event(p, step);
        }
    }

    fn tag(&mut self, at: Point, text: &str, ink: Ink) {
        let mark = marks::Mark::Tag(text.into(), ink);
        if at.x >= GUTTER && at.x + mark.width() / 2.0 <= self.view.size.x {
            mark.draw(at, self.mark_height(), &mut self.drawing);
        }
    }
}
