//! What a broadcast got wrong: two deliveries in the wrong order, joined, and an entry that will never come.

use super::key::Sign;
use super::marks::Mark;
use super::painter::Painter;
use crate::check::Witness;
use crate::model::{Entry, ProcessId};
use crate::scene::drawing::{Drawing, Ink, Pen, Point, Rect, point};
use crate::scene::text::clipped;
use crate::scene::{Frame, offence};

pub(super) const JOIN: Pen = Pen::new(Ink::Bad, 35);

/// What stands at the end of the line of a process that lacks this entry.
fn lack(entry: &Entry) -> Mark<'static> {
    Mark::Tag(format!("no {}", clipped(&entry.text, 8)), Ink::Bad, Some(Sign::Missing))
}

/// The room that this takes after the last event.
pub(super) fn room(frame: &Frame) -> f32 {
    offence::missing(frame).map_or(0.0, |(entry, _)| lack(&entry).width())
}

impl Painter<'_> {
    pub(super) fn offences(&mut self) {
        if self.is_question == Some(true) || self.blame.is_some() {
            return;
        }
        match offence::pair(self.frame) {
            Some(Witness::Overtook { process, entry, missing }) => {
                match (self.delivery(process, &entry), self.delivery(process, &missing)) {
                    (Some(early), Some(late)) => self.join_marks(early, late),
                    (Some(early), None) => self.encircle(early),
                    (None, _) => {}
                }
            }
            Some(Witness::Fork { first: (Some(p), ours), second: (q, theirs), .. }) => {
                if let (Some(ours), Some(theirs)) = (self.delivery(p, &ours), self.delivery(q, &theirs)) {
                    self.join_marks(ours, theirs);
                }
            }
            _ => {}
        }
        if let Some((entry, lacking)) = offence::missing(self.frame) {
            let (mark, end) = (lack(&entry), self.layout.length(self.frame.number()) - 4.0);
            for p in lacking.iter() {
                let Some(rect) = self.rect(end - mark.width()..end, p) else { continue };
                mark.draw(rect, false, &mut self.drawing);
                self.taken.push(rect);
                self.note(mark.sign());
            }
        }
    }

    /// The mark of the latest such delivery, if that is in view.
    fn delivery(&self, p: ProcessId, entry: &Entry) -> Option<Rect> {
        let mut own = self.events.iter().rev().filter(|it| it.lane == Some(p) && it.number <= self.frame.number());
        own.find_map(|event| {
            let nth = event.step.logged().position(|it| it.entry == *entry)?;
            let (_, stretch) = event.marks.iter().filter(|(mark, _)| matches!(mark, Mark::Outcome(..))).nth(nth)?;
            self.rect(event.x + stretch.start..event.x + stretch.end, p)
        })
    }

    fn encircle(&mut self, rect: Rect) {
        let rect = Rect { size: rect.size + point(5.0, 5.0), ..rect };
        ring(rect, &mut self.drawing);
        self.taken.push(rect);
        self.note(Some(Sign::Offence));
    }

    fn join_marks(&mut self, one: Rect, other: Rect) {
        self.encircle(one);
        self.encircle(other);
        let rise = other.centre.y - one.centre.y;
        let edge = point(0.0, if rise == 0.0 { 0.0 } else { (one.size.y / 2.0 + 2.5).copysign(rise) });
        self.join(one.centre + edge, other.centre - edge);
    }

    /// Two points of one line are joined by a bracket beneath their marks.
    pub(super) fn join(&mut self, from: Point, to: Point) {
        let [edge, depth] = [2.0, 11.0].map(|more| point(0.0, self.mark_height() / 2.0 + more));
        let corners =
            if from.y == to.y { vec![from + edge, from + depth, to + depth, to + edge] } else { vec![from, to] };
        for side in corners.windows(2) {
            self.drawing.line(side[0], side[1], JOIN);
            let apart = side[1] - side[0];
            let size = point(apart.x.abs() + 4.0, apart.y.abs() + 4.0);
            self.taken.push(Rect { centre: side[0].towards(side[1], 0.5), size });
        }
        self.note(Some(Sign::Offence));
    }
}

/// Four lines, since a box would hide what it rings.
fn ring(rect: Rect, drawing: &mut Drawing) {
    let (near, far) = (rect.corner(), rect.corner() + rect.size);
    let corners = [near, point(far.x, near.y), far, point(near.x, far.y), near];
    corners.windows(2).for_each(|side| drawing.line(side[0], side[1], Pen { width: 25, ..JOIN }));
}
