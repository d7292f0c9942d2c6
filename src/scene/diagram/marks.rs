//! The signs that a step leaves on its process's line.

use crate::model::{Entry, Value};
use crate::scene::drawing::{Drawing, Ink, Pen, Point, Rect, point};
use crate::scene::text::{clipped, plain, width};
use crate::scene::{Hue, Palette};
use crate::sim::{Action, Observation, Step, Suspicion};

/// Between two marks.
pub const GAP: f32 = 3.0;
const TEXT: u8 = 14;
const MOST_ENTRIES: usize = 4;

pub enum Mark {
    /// A proposal or a broadcast.
    Request(String, Hue),
    /// A decision, or an entry in the log.
    Outcome(String, Hue),
    Tag(String, Ink),
    Crash,
}

pub fn of(step: &Step, palette: &Palette) -> Vec<Mark> {
    let value = |value: &Value| (clipped(&plain(&palette.value(value)), 8), palette.of(value));
    let entry = |entry: &Entry| (clipped(&entry.text, 8), palette.of_entry(entry));
    let request = |(text, hue)| Some(Mark::Request(text, hue));
    let tag = |text: &str| Some(Mark::Tag(text.into(), Ink::Muted));
    let cause = match (&step.action, step.suspicion) {
        (Action::Request(_, asked), _) => match step.observations.first() {
            Some(Observation::Proposed(proposal)) => request(value(proposal)),
            Some(Observation::Broadcast(broadcast)) => request(entry(broadcast)),
            _ => tag(asked.verb.keyword),
        },
        (Action::Suspect { target, .. }, Some(Suspicion::False)) => Some(Mark::Tag(format!("⚠ {target}?"), Ink::Bad)),
        (Action::Suspect { target, .. }, _) => tag(&format!("{target}?")),
        (Action::Restore { target, .. }, _) => tag(&format!("{target} ok")),
        (Action::Recover(_), _) => tag("up"),
        (Action::Wipe(_), _) => Some(Mark::Tag("wiped".into(), Ink::Bad)),
        (Action::Slow(_), _) => tag("slow"),
        (Action::Release(_), _) => tag("released"),
        (
            Action::Start(_)
            | Action::Deliver(..)
            | Action::Drop(..)
            | Action::Resend(..)
            | Action::Crash(_)
            | Action::Partition(_)
            | Action::Heal,
            _,
        ) => None,
    };
    let outcomes = step
        .decision()
        .map(value)
        .into_iter()
        .chain(step.logged().take(MOST_ENTRIES).map(|ordered| entry(&ordered.entry)));
    let mut marks: Vec<Mark> = cause.into_iter().chain(outcomes.map(|(text, hue)| Mark::Outcome(text, hue))).collect();
    marks.extend(step.logged().count().checked_sub(MOST_ENTRIES + 1).and_then(|more| tag(&format!("+{}", more + 1))));
    marks.extend(step.error.as_ref().map(|_| Mark::Tag("error".into(), Ink::Bad)));
    marks.extend(step.crashed().then_some(Mark::Crash));
    marks
}

/// From where to where an event at `x` reaches. Its first mark is centred there, and the others follow.
pub fn extent(marks: &[Mark], x: f32) -> (f32, f32) {
    let left = x - marks.first().map_or(6.0, |mark| mark.width() / 2.0);
    (left, left + (marks.iter().map(|mark| mark.width() + GAP).sum::<f32>() - GAP).max(12.0))
}

impl Mark {
    pub fn width(&self) -> f32 {
        match self {
            Self::Request(text, _) | Self::Outcome(text, _) | Self::Tag(text, _) => {
                (width(text, TEXT.into()) + 10.0).max(24.0)
            }
            Self::Crash => 20.0,
        }
    }

    pub fn draw(&self, centre: Point, height: f32, drawing: &mut Drawing) {
        let (text, ink, fill, radius) = match self {
            Self::Request(text, hue) => (text, Ink::Value(*hue), Ink::Paper, height / 2.0),
            Self::Outcome(text, hue) => (text, Ink::Paper, Ink::Value(*hue), 5.0),
            Self::Tag(text, Ink::Bad) => (text, Ink::Bad, Ink::BadPaper, 5.0),
            Self::Tag(text, ink) => (text, *ink, Ink::Paper, 5.0),
            Self::Crash => return drawing.cross(centre, 7.0, Pen::new(Ink::Bad, 40)),
        };
        drawing.shape(
            Rect { centre, size: point(self.width(), height) },
            radius,
            fill,
            (ink != Ink::Paper).then_some(Pen::new(ink, 18)),
        );
        drawing.text(centre, text, TEXT, ink);
    }
}
