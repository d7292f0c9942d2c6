//! A process's line in the diagram: a band for each round, and dashes while it is down.

use std::ops::Range;

use super::{GUTTER, Painter, marks};
use crate::model::{ProcessId, Round};
use crate::scene::chart::Lane;
use crate::scene::drawing::{Ink, Pen, Rect, point};
use crate::scene::text::width;
use crate::scene::wording::Unit;

const BAND: f32 = 17.0;

impl Painter<'_> {
    /// The stretches in view, each with its round, or `None` where the process is down.
    fn bands(&self, lane: &Lane) -> Vec<(Option<Round>, Range<i32>)> {
        let (now, window) = (self.frame.number(), &self.window);
        let past = &lane.bands[..lane.bands.partition_point(|band| band.step <= now)];
        let first = past.partition_point(|band| band.x <= window.start).saturating_sub(1);
        let stretch = |index: usize| {
            let open_end =
                if past[index].round.is_some() { self.frame.chart.event(now).frontier + 40 } else { window.end };
            (
                past[index].round,
                past[index].x.max(window.start)..past.get(index + 1).map_or(open_end, |next| next.x).min(window.end),
            )
        };
        (first..past.len())
            .take_while(|&index| past[index].x < window.end)
            .map(stretch)
            .filter(|(_, span)| !span.is_empty())
            .collect()
    }

    pub(super) fn lane(&mut self, p: ProcessId, lane: &Lane) {
        let size = if self.lane_height < 24.0 { 14 } else { 16 };
        self.drawing.text(point(GUTTER / 2.0, self.at(0, p).y), &p.to_string(), size, Ink::Text);
        let (mut drawn, thin) = (self.window.start, Pen::new(Ink::Line, 15));
        for (round, span) in self.bands(lane) {
            let (start, end) = (self.at(span.start, p), self.at(span.end, p));
            if drawn < span.start {
                self.drawing.line(self.at(drawn, p), start, thin);
            }
            match round {
                Some(round) => self.drawing.shape(
                    Rect { centre: start.towards(end, 0.5), size: point(end.x - start.x, self.band_height()) },
                    3.0,
                    shade(round),
                    None,
                ),
                None => self.drawing.line(start, end, thin.dashed()),
            }
            drawn = span.end;
        }
        self.drawing.line(self.at(drawn, p), self.at(self.window.end, p), thin);
    }

    /// Names each band inside it, in the widest gap between the events on it.
    pub(super) fn band_labels(&mut self, p: ProcessId, lane: &Lane) {
        let Some(Unit { name: long, sign: short }) = self.frame.palette().wording().unit(0) else { return };
        let extent = |&step: &usize| {
            let marks = marks::of(&self.frame.run.steps()[step - 1], self.frame.palette());
            marks::extent(&marks, self.at(self.frame.chart.event(step).x, p).x)
        };
        // Among close lanes, the first speaks for those that are in the same rounds.
        let named_above = if self.lane_height < 30.0 && p != ProcessId::FIRST {
            self.bands(&self.frame.chart.lanes[0])
        } else {
            Vec::new()
        };
        let steps = &lane.steps[self.in_view(lane)];
        let taken: Vec<(f32, f32)> =
            steps.iter().filter(|&&step| self.view.future || step <= self.frame.number()).map(extent).collect();
        for (round, span) in self.bands(lane) {
            let Some(round) = round.filter(|_| !named_above.iter().any(|(above, _)| *above == round)) else { continue };
            let (start, end) = (self.at(span.start, p), self.at(span.end, p).x);
            let (mut free, mut widest) = (start.x, (0.0, 0.0));
            for &(left, right) in taken.iter().filter(|(left, _)| *left < end).chain(&[(end, end)]) {
                if left - free > widest.1 {
                    widest = (free, left - free);
                }
                free = free.max(right);
            }
            let Some(text) = [format!("{long} {round}"), format!("{short}{round}")]
                .into_iter()
                .find(|text| width(text, 14.0) + 8.0 < widest.1)
            else {
                continue;
            };
            let centre = point(widest.0 + widest.1 / 2.0, start.y);
            self.drawing.shape(
                Rect { centre, size: point(width(&text, 14.0), self.band_height()) },
                3.0,
                shade(round),
                None,
            );
            self.drawing.text(centre, &text, 14, Ink::Muted);
        }
    }

    fn band_height(&self) -> f32 {
        BAND.min(self.lane_height - 4.0)
    }
}

fn shade(round: Round) -> Ink {
    if round % 2 == 1 { Ink::Band } else { Ink::OtherBand }
}
