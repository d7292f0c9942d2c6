//! The processes' lines, shaded by round and dashed while down, and the strip above them that names the rounds.

use std::ops::Range;

use super::marks::TEXT;
use super::painter::{GUTTER, Painter, STRIP};
use crate::model::{ProcessId, Round};
use crate::scene::chart::{Band, Lane, decided_in};
use crate::scene::drawing::{Ink, Pen, Rect, point};
use crate::scene::text::width;
use crate::scene::wording::Unit;

impl Painter<'_> {
    /// The stretches in view, each with its round, or `None` where the process is down.
    fn bands(&self, lane: &Lane, now: usize) -> Vec<(Option<Round>, Range<f32>)> {
        let (window, layout) = (&self.window, self.layout);
        let start = |band: &Band| match layout.event(band.step) {
            Some(event) if band.round.is_none() => event.x + event.width,
            // An instance ends with the entries that it orders.
            Some(event) => event.outcomes_end().filter(|_| event.step.decision().is_none()).unwrap_or(event.x),
            None if band.step <= layout.before => 0.0,
            None => f32::MAX,
        };
        let past = &lane.bands[..lane.bands.partition_point(|band| band.step <= now)];
        let first = past.partition_point(|band| start(band) <= window.start).saturating_sub(1);
        let mut bands = Vec::new();
        for (index, band) in past.iter().enumerate().skip(first).take_while(|(_, band)| start(band) < window.end) {
            let open_end = if band.round.is_some() { layout.length(now) } else { window.end };
            let span = start(band).max(window.start)..past.get(index + 1).map_or(open_end, start).min(window.end);
            bands.extend((!span.is_empty()).then_some((band.round, span)));
        }
        bands
    }

    pub(super) fn lanes(&mut self) {
        let thin = Pen::new(Ink::Line, 12);
        for (p, lane) in self.frame.setup().everyone().iter().zip(&self.frame.chart.lanes) {
            let size = if self.lane_height < 24.0 { TEXT } else { 16 };
            self.drawing.text(point(GUTTER / 2.0, self.at(0.0, p).y), &p.to_string(), size, Ink::Text);
            let mut drawn = self.window.start;
            for (round, span) in self.bands(lane, self.frame.number()) {
                let (start, end) = (self.at(span.start, p), self.at(span.end, p));
                if let Some(round) = round {
                    if self.has_strip {
                        self.drawing.line(start, end, Pen::new(shade(round), 55));
                    }
                } else {
                    self.drawing.line(self.at(drawn, p), start, thin);
                    self.drawing.line(start, end, thin.dashed());
                    drawn = span.end;
                }
            }
            self.drawing.line(self.at(drawn, p), self.at(self.window.end, p), thin);
        }
        if self.has_strip {
            self.strip();
            self.rounds = self.rounds_by(self.view.until);
        }
    }

    /// A round begins where the first process enters it, but after the outcomes with which the same wave ends earlier ones.
    fn rounds_by(&self, step: usize) -> Vec<(f32, Round)> {
        let mut starts = Vec::new();
        for lane in &self.frame.chart.lanes {
            starts.extend(self.bands(lane, step).into_iter().filter_map(|(round, span)| Some((span.start, round?))));
        }
        let after = |round: Option<Round>| {
            let later = starts.iter().copied().filter(|(_, it)| Some(*it) > round);
            later.reduce(|best, it| if it.0 < best.0 || it.0 == best.0 && it.1 > best.1 { it } else { best })
        };
        let mut rounds: Vec<_> = std::iter::successors(after(None), |&(_, round)| after(Some(round))).collect();
        for index in 1..rounds.len() {
            let ((start, round), next) = (rounds[index], rounds.get(index + 1).map_or(self.window.end, |it| it.0));
            let closing = self.events.iter().filter(|it| it.number <= step && it.x < start + self.layout.hop / 2.0);
            let earlier = closing.filter(|it| decided_in(it.step).unwrap_or(it.step.rounds.0) < round);
            rounds[index].0 = earlier.filter_map(|it| Some(it.outcomes_end()? + 2.0)).fold(start, f32::max).min(next);
        }
        rounds
    }

    fn strip(&mut self) {
        let Some(unit) = self.frame.palette().wording().unit(0) else { return };
        let (rounds, end) = (self.rounds_by(self.frame.number()), self.layout.length(self.frame.number()));
        self.drawing.fading = self.blame.is_some();
        for (index, &(start, round)) in rounds.iter().enumerate().filter(|(_, it)| (unit, it.1) != (Unit::BALLOT, 0)) {
            let length = rounds.get(index + 1).map_or(end.min(self.window.end), |(x, _)| x - 2.0) - start;
            self.band(
                start..start + length,
                round,
                [format!("{} {round}", unit.name), format!("{}{round}", unit.sign)],
            );
        }
        self.drawing.fading = false;
    }

    /// A stretch of the strip, with the first of its names that fits.
    pub(super) fn band(&mut self, span: Range<f32>, nth: Round, names: [String; 2]) {
        let (left, length) = (self.at(span.start, ProcessId::FIRST).x, span.end - span.start);
        let rect = Rect { centre: point(left + length / 2.0, STRIP / 2.0), size: point(length.max(1.0), STRIP - 2.0) };
        self.drawing.shape(rect, 3.0, shade(nth), None);
        if let Some(name) = names.iter().find(|name| width(name, TEXT.into()) + 6.0 <= length) {
            let at = point(left + 4.0 + width(name, TEXT.into()) / 2.0, STRIP / 2.0);
            self.drawing.text(at, name, TEXT, Ink::Text);
        }
    }
}

pub(super) fn shade(round: Round) -> Ink {
    if round % 2 == 1 { Ink::Band } else { Ink::OtherBand }
}
