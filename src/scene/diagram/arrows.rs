//! The messages in the diagram: solid to where they arrived, and dashed part of the way while in flight or if lost.

use super::key::Sign;
use super::layout::{Layout, Wire};
use super::painter::{GUTTER, Painter};
use crate::scene::drawing::{Drawing, HAIRLINE, Ink, Pen, Point, Rect, point};
use crate::scene::wording::hue;
use crate::scene::{Fate, Frame};

/// Past this many in flight, they are not dashed, since that would take longer to paint than all the rest.
const MANY: usize = 40;
/// How far from its line an arrow reaches that is one of many in flight.
const STUB: f32 = 28.0;
/// Each costs the browser a layer. Further arrows join the last.
const MOST_TRAVELLING: usize = 12;

/// An arrow as it stands at some step.
#[derive(Clone, Copy)]
pub struct Course {
    pub from: Point,
    pub to: Point,
    pub fate: Option<Fate>,
    /// Where it leaves its sender, if that is in view.
    pub origin: Option<Point>,
    /// Whether its end is in view.
    pub ends: bool,
    /// A message that was long on its way first waits beside its sender's line, so that it crosses no marks. These
    /// stretches lead to `from`.
    pub waits: [Option<(Point, Point)>; 2],
}

impl Course {
    /// The room of its head, or of the cross at its end.
    fn tip(self) -> Option<Rect> {
        let back = if matches!(self.fate, Some(Fate::Delivered(_)) | None) { 4.5 } else { 0.0 };
        self.ends.then(|| Rect { centre: self.to - (self.to - self.from).unit() * back, size: point(11.0, 11.0) })
    }
}

impl Layout<'_> {
    /// Where a message arrives if it has by this step, and else where it is heading.
    pub fn reaches(&self, wire: &Wire, frame: &Frame, step: usize) -> f32 {
        match frame.chart.fate(wire.envelope.id, step) {
            Some(Fate::Delivered(arrival)) if let Some(event) = self.event(arrival) => event.x,
            Some(Fate::Delivered(_)) => wire.x + 40.0 * self.hop,
            Some(Fate::Dropped(_) | Fate::Vanished(_)) | None => wire.x + self.hop,
        }
    }
}

impl Painter<'_> {
    /// How many are in flight at this step.
    pub(super) fn in_flight(&self, step: usize) -> usize {
        let is_flying = |wire: &&&Wire| {
            wire.is_shown
                && wire.envelope.step as usize <= step
                && self.frame.chart.fate(wire.envelope.id, step).is_none()
        };
        self.wires.iter().filter(is_flying).count()
    }

    fn are_few(&self, in_flight: usize) -> bool {
        in_flight <= (2 * usize::from(self.frame.setup().processes) - 2).clamp(6, 12)
    }

    /// Nothing if it is not yet sent, out of the focus or out of view.
    pub(super) fn course(&self, wire: &Wire, step: usize, in_flight: usize) -> Option<Course> {
        if !wire.is_shown || wire.envelope.step as usize > step {
            return None;
        }
        let (link, fate) = (wire.envelope.link, self.frame.chart.fate(wire.envelope.id, step));
        let from = self.at(wire.x, link.from);
        let (hop, arrival) = (self.layout.hop, self.layout.reaches(wire, self.frame, self.view.until));
        let mut aim = self.at(arrival, link.to);
        let (origin, mut from, mut waits) = (Some(from).filter(|it| it.x >= GUTTER), from, [None; 2]);
        let aside = self.mark_height() / 2.0 + 6.0 + 4.0 * (wire.envelope.send % 3) as f32;
        if wire.is_late && arrival - wire.x > (1.5 * hop).max(100.0) && aside < self.lane_height / 2.0 {
            let soon = self.at(wire.x + hop, link.to);
            if let Some(Fate::Delivered(_)) = fate {
                let first = from + point(aside / 2.0, aside.copysign(aim.y - from.y));
                let second = point(aim.x - (hop / 2.0).min(36.0), first.y);
                (waits, from) = ([self.clipped(from, first), self.clipped(first, second)], second);
            } else {
                aim = soon;
            }
        }
        // A few stop just short of their recipients. Many would cross everything, so they only show their direction.
        let rise = (aim.y - from.y).abs();
        let (most, stub) = (1.0 - 0.3 * self.lane_height / rise, STUB / rise);
        let share = match fate {
            Some(Fate::Delivered(_)) => 1.0,
            Some(Fate::Dropped(_)) => most,
            None if self.are_few(in_flight) => most,
            Some(Fate::Vanished(_)) | None => stub.min(most),
        };
        let end = from.towards(aim, share);
        // If only its wait is in view, that is all of it.
        let (start, to) = self.clipped(from, end).or_else(|| waits[1].take())?;
        let ends = to == end && (start == from || (to - start).length() > 9.0);
        Some(Course { from: start, to, fate, origin, ends, waits })
    }

    /// The part of a line that is in view.
    fn clipped(&self, from: Point, to: Point) -> Option<(Point, Point)> {
        let (left, right) = (GUTTER, GUTTER + self.window.end - self.window.start);
        let at = |x: f32| from.towards(to, (x - from.x) / (to.x - from.x));
        (from.x < right && to.x > left)
            .then(|| (if from.x < left { at(left) } else { from }, if to.x > right { at(right) } else { to }))
    }

    pub(super) fn is_faded(&self, wire: &Wire, fate: Option<Fate>) -> bool {
        match (self.blame.as_deref(), fate) {
            (Some(blame), Some(Fate::Delivered(step))) => !blame.chain.carries(wire.envelope, step),
            (Some(blame), Some(Fate::Dropped(step))) => !blame.chain.origins.contains(&step),
            (Some(_), None) | (_, Some(Fate::Vanished(_))) => true,
            (None, Some(Fate::Delivered(step))) => self.is_beside_the_point(step),
            (None, Some(Fate::Dropped(_)) | None) => self.view.causes,
        }
    }

    /// Whether it was sent in the wave that has just come on show.
    pub(super) fn is_reply(&self, wire: &Wire) -> bool {
        self.view.arrival.is_none() && self.view.since.is_some_and(|since| wire.envelope.step as usize > since)
    }

    pub(super) fn ink(&self, wire: &Wire) -> Ink {
        Ink::of(hue(&wire.envelope.message, self.frame.palette()).filter(|_| self.is_question != Some(true)))
    }

    pub(super) fn arrows(&mut self) {
        let (now, until) = (self.frame.number(), self.view.until);
        let (in_flight, at_the_end) = (self.in_flight(now), self.in_flight(until));
        for index in 0..self.wires.len() {
            let wire = self.wires[index];
            if let Some(course) = self.course(wire, until, at_the_end) {
                self.taken.extend(course.tip());
                self.lines.extend(course.waits.into_iter().flatten().chain([(course.from, course.to)]));
            }
            let Some(course) = self.course(wire, now, in_flight) else { continue };
            let arriving = self.view.arrival.and_then(|arrival| self.course(wire, arrival, in_flight));
            if let Some(whole) =
                arriving.filter(|it| course.fate.is_none() && matches!(it.fate, Some(Fate::Delivered(_))))
            {
                // It grows over the track that it had while it waited.
                let track = if whole.waits[1].is_some() { Course { to: whole.from, ..whole } } else { course };
                self.arrow(wire, Course { ends: false, fate: None, ..track }, in_flight);
                self.travel(wire, whole);
                continue;
            }
            self.passing.extend(course.tip().filter(|_| now < until && course.fate.is_none()));
            self.arrow(wire, course, in_flight);
        }
        (self.drawing.fading, self.replies[0].fading) = (false, false);
    }

    fn pen(&self, wire: &Wire) -> Pen {
        Pen::new(self.ink(wire), if self.frame.setup().processes > 5 { HAIRLINE } else { 16 })
    }

    fn travel(&mut self, wire: &Wire, Course { from, to, ends, .. }: Course) {
        if self.travelling.last().is_none_or(|(origin, _)| *origin != from) && self.travelling.len() < MOST_TRAVELLING {
            self.travelling.push((from, Drawing::new(self.view.size)));
        }
        let pen = Pen { arrow: ends, ..self.pen(wire) };
        if let Some((_, drawing)) = self.travelling.last_mut() {
            drawing.line(from, to, pen);
        }
    }

    fn arrow(&mut self, wire: &Wire, Course { from, to, fate, ends, waits, .. }: Course, in_flight: usize) {
        let full = self.pen(wire);
        let thin = Pen { width: HAIRLINE, ..full };
        let (pen, sign) = match fate {
            // A message that changed nothing is drawn thin, so that those that mattered stand out.
            Some(Fate::Delivered(step))
                if self.frame.run.steps()[step - 1].is_idle && self.is_question != Some(true) =>
            {
                (Pen { arrow: ends, ..thin }, (thin != full).then_some(Sign::Idle))
            }
            Some(Fate::Delivered(_)) => (Pen { arrow: ends, ..full }, None),
            Some(Fate::Dropped(_) | Fate::Vanished(_)) => (thin.dashed(), Some(Sign::Lost)),
            None if in_flight > MANY => (thin, None),
            None => (Pen { arrow: ends && self.are_few(in_flight), ..thin.dashed() }, Some(Sign::InFlight)),
        };
        self.note(sign);
        let is_faded = self.is_faded(wire, fate);
        let drawing = if self.is_reply(wire) && fate.is_none() { &mut self.replies[0] } else { &mut self.drawing };
        drawing.fading = is_faded;
        waits.into_iter().flatten().for_each(|(from, to)| drawing.line(from, to, Pen { arrow: false, ..pen }));
        drawing.line(from, to, pen);
        if ends && sign == Some(Sign::Lost) {
            drawing.cross(to, 3.5, Pen::new(Ink::Bad, 18));
        }
    }
}
