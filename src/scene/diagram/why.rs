//! Why a property is violated: the chain from the blamed breaches to the witnesses, with both ends ringed.

use super::marks::Mark;
use super::painter::Painter;
use crate::check::Chain;
use crate::model::ProcessId;
use crate::scene::drawing::{Ink, Pen, Rect, point};
use crate::sim::Action;

/// Past this many breaches, the rest go unmarked.
const MOST_ORIGINS: usize = 48;

impl Painter<'_> {
    /// A lost message is marked where it should have arrived. What is not laid out lies far off.
    fn origin(&self, step: usize) -> (Option<ProcessId>, f32) {
        let Some(taken) = step.checked_sub(1).map(|index| &self.frame.run.steps()[index]) else { return (None, 0.0) };
        match (&taken.action, &taken.message) {
            (Action::Drop(link, _), Some(envelope)) => {
                (Some(link.to), self.layout.departure(envelope).map_or(-1.0, |x| x + self.layout.hop))
            }
            _ if let Some(event) = self.layout.event(step) => (event.lane, event.x),
            _ => (taken.actor(), if step <= self.layout.before { -1.0 } else { f32::MAX }),
        }
    }

    /// A witness that only waits is marked at the present.
    fn present(&self) -> f32 {
        self.layout.length(self.frame.number()).min(self.window.end)
    }

    /// The stretch of each lane that is on the chain.
    pub(super) fn chain(&mut self, chain: &Chain) {
        let frame = self.frame;
        for p in frame.setup().everyone().iter() {
            let stretch = chain.stretch(p);
            let first = frame.chart.next_step_of(p, stretch.start().saturating_sub(1));
            let own = [first, frame.chart.last_step_of(p, frame.number().min(*stretch.end()))];
            let own = own.into_iter().flatten().filter(|step| stretch.contains(step) && *step <= frame.number());
            let start =
                (!stretch.is_empty() && chain.origins.contains(stretch.start())).then(|| self.origin(*stretch.start()));
            let waits = chain.witnesses.contains(&(p, None)).then(|| self.present());
            let places = own.map(|step| self.origin(step).1).chain(start.map(|(_, x)| x)).chain(waits);
            let (from, to) = places.fold((f32::MAX, f32::MIN), |(from, to), x| (from.min(x), to.max(x)));
            let (from, to) = (from.max(self.window.start), to.min(self.window.end));
            if from <= to {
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
            let (Some(p), x) = self.origin(step) else { continue };
            if x < self.window.start {
                earlier.get_or_insert((p, step));
            } else if matches!(self.frame.run.steps()[step - 1].action, Action::Drop(..)) {
                self.tag(x - 16.0, p, "lost", Ink::Bad);
            } else {
                self.ring(step, Ink::Bad);
            }
        }
        if let Some((p, step)) = earlier {
            self.tag(self.window.start, p, &format!("‹ step {step}"), Ink::Bad);
            self.targets.push((self.at(self.window.start + 30.0, p), step));
        }
        for &(p, step) in &chain.witnesses {
            match step {
                Some(step) if chain.origins.contains(&step) => {}
                Some(step) => self.ring(step, Ink::Text),
                None => self.tag(self.present() - 14.0, p, "waits", Ink::Text),
            }
        }
    }

    fn ring(&mut self, step: usize, ink: Ink) {
        let Some(event) = self.layout.event(step) else { return };
        let Some(rect) = self.extent(event) else { return };
        let size = point(rect.size.x + 6.0, (rect.size.y + 6.0).min(self.lane_height - 3.0));
        self.drawing.shape(Rect { size, ..rect }, 7.0, Ink::Paper, Some(Pen::new(ink, 25)));
        self.taken.push(Rect { size: size + point(3.0, 3.0), ..rect });
        self.event(event);
    }

    fn tag(&mut self, left: f32, p: ProcessId, text: &str, ink: Ink) {
        let mark = Mark::Tag(text.into(), ink, None);
        let left = left.min(self.window.end - mark.width() - 1.0).max(self.window.start);
        if let Some(rect) = self.rect(left..left + mark.width(), p) {
            mark.draw(rect, false, &mut self.drawing);
            self.taken.push(rect);
        }
    }
}
