//! The messages in the diagram: solid to where they arrived, dashed while in flight or if lost.

use super::{GUTTER, Painter, marks};
use crate::scene::Fate;
use crate::scene::chart::HOP;
use crate::scene::drawing::{HAIRLINE, Ink, Pen, point};
use crate::scene::wording::hue;
use crate::sim::{Envelope, Step};

/// Past this many, more arrows would only blacken the picture.
const MOST_IN_FLIGHT: usize = 300;
/// Past this many, those in flight are faint and not dashed. So many dashes would hide the arrows that have
/// arrived, and take longer to paint than all the rest.
const MANY: usize = 24;

impl Painter<'_> {
    /// The arrow that ends at this step, and those that start at it and end out of view or nowhere.
    pub(super) fn arrows(&mut self, step: usize) {
        let taken = &self.frame.run.steps()[step - 1];
        if let Some(envelope) = &taken.message {
            self.arrow(envelope, Some(Fate::Delivered(step)));
        }
        self.departures(taken);
    }

    pub(super) fn departures(&mut self, taken: &Step) {
        let chart = self.frame.chart;
        for envelope in taken.sent.iter().take(MOST_IN_FLIGHT) {
            match chart.fate(envelope.id, self.frame.number()) {
                Some(Fate::Delivered(arrival)) if chart.event(arrival).x < self.window.end => {}
                None => {}
                fate => self.arrow(envelope, fate),
            }
        }
    }

    pub(super) fn in_flight(&mut self) {
        let network = &self.frame.world().network;
        let each = MOST_IN_FLIGHT / network.busy_links().count().max(1);
        let oldest = network.busy_links().flat_map(|link| network.on(link).take(each));
        let mut shown: Vec<&Envelope> =
            oldest.filter(|envelope| self.view.focus.includes(&envelope.message, self.frame)).collect();
        // Those that left together would lie on top of each other.
        shown.dedup_by_key(|envelope| (envelope.link, envelope.step));
        shown.into_iter().for_each(|envelope| self.arrow(envelope, None));
    }

    fn arrow(&mut self, envelope: &Envelope, fate: Option<Fate>) {
        if !self.view.focus.includes(&envelope.message, self.frame) {
            return;
        }
        let (frame, left) = (self.frame, self.frame.chart.departure(envelope.id));
        let from = self.at(left, envelope.link.from);
        let short_of = |x: i32, share: f32| {
            point(self.at(x, envelope.link.to).x, from.towards(self.at(x, envelope.link.to), share).y)
        };
        let pen = Pen::new(
            Ink::of(hue(&envelope.message, frame.palette())),
            if frame.setup().processes > 5 { HAIRLINE } else { 16 },
        );
        let is_crowded = frame.world().network.len() > MANY;
        let (to, pen) = match fate {
            Some(Fate::Delivered(step)) => {
                let to = self.at(frame.chart.event(step).x, envelope.link.to);
                let taken = &frame.run.steps()[step - 1];
                let is_marked = !marks::of(taken, frame.palette()).is_empty();
                // A message that changed nothing is drawn thin, so that those that mattered stand out.
                let width = if taken.is_idle { HAIRLINE } else { pen.width };
                (to - (to - from).unit() * if is_marked { 13.0 } else { 0.0 }, Pen { arrow: true, width, ..pen })
            }
            Some(Fate::Dropped(_) | Fate::Vanished(_)) => (short_of(left + HOP * 2 / 3, 0.66), pen.dashed()),
            None => (
                short_of(frame.chart.event(frame.number()).frontier.max(left) + HOP * 2 / 3, 0.75),
                Pen { width: HAIRLINE, dashed: !is_crowded, ..pen },
            ),
        };
        self.drawing.fading = match fate {
            _ if let Some(blame) = &self.blame => match fate {
                Some(Fate::Delivered(step)) => !blame.chain.carries(envelope, step),
                Some(Fate::Dropped(step)) => !blame.chain.origins.contains(&step),
                Some(Fate::Vanished(_)) | None => true,
            },
            Some(Fate::Delivered(step)) => self.is_beside_the_point(step),
            Some(Fate::Vanished(_)) => true,
            None if is_crowded => true,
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
}
