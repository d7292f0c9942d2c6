//! The signs that a step leaves on its process's line, in the order in which things happened.

use super::key::Sign;
use crate::model::{Effect, Entry, Message, Record, Value};
use crate::scene::drawing::{Drawing, Ink, Pen, Rect, point};
use crate::scene::text::{clipped, plain, width};
use crate::scene::{Focus, Frame, Hue};
use crate::sim::{Action, Observation, Step, Suspicion};

pub const TEXT: u8 = 14;
const MOST_ENTRIES: usize = 4;
/// A step's further stores and sends are drawn as one with the last of these.
const MOST_EFFECTS: usize = 12;

pub enum Mark<'a> {
    /// A proposal or a broadcast.
    Request(String, Hue),
    /// A decision, or an entry in the log.
    Outcome(String, Hue),
    Tag(String, Ink, Option<Sign>),
    /// One or more stores in a row, by the first.
    Store(&'a Record),
    /// Where a message leaves. Nothing is drawn there but its arrows.
    Departure(&'a Message),
    Crash,
}

pub fn of<'a>(step: &'a Step, frame: &Frame, focus: Focus) -> Vec<Mark<'a>> {
    let palette = frame.palette();
    let value = |value: &Value| (clipped(&plain(&palette.value(value)), 8), palette.of(value));
    let entry = |entry: &Entry| (clipped(&entry.text, 8), palette.of_entry(entry));
    let request = |(text, hue)| Some(Mark::Request(text, hue));
    let tag = |text: &str, sign| Some(Mark::Tag(text.into(), Ink::Muted, sign));
    let cause = match (&step.action, step.suspicion) {
        (Action::Request(_, asked), _) => match step.observations.first() {
            Some(Observation::Proposed(proposal)) => request(value(proposal)),
            Some(Observation::Broadcast(broadcast)) => request(entry(broadcast)),
            _ => tag(asked.verb.keyword, None),
        },
        (Action::Suspect { target, .. }, Some(Suspicion::False)) => {
            Some(Mark::Tag(format!("⚠ {target}?"), Ink::Bad, Some(Sign::FalseSuspicion)))
        }
        (Action::Suspect { target, .. }, _) => tag(&format!("{target}?"), Some(Sign::Suspicion)),
        (Action::Restore { target, .. }, _) => tag(&format!("{target} ok"), Some(Sign::Trust)),
        (Action::Recover(_), _) => tag("up", Some(Sign::Recovery)),
        (Action::Wipe(_), _) => Some(Mark::Tag("wiped".into(), Ink::Bad, None)),
        (Action::Slow(_), _) => tag("slow", None),
        (Action::Release(_), _) => tag("released", None),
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
    let mut marks: Vec<Mark> = cause.into_iter().collect();
    let logged = step.logged().take(MOST_ENTRIES).map(|ordered| entry(&ordered.entry));
    let mut outcomes = step.decision().map(value).into_iter().chain(logged).map(|(text, hue)| Mark::Outcome(text, hue));
    // The outcomes are the last indications on top, so none is drawn ahead of a store that came before it.
    let is_on_top = |effect: &&Effect| matches!(effect, Effect::Indicate(it) if it.module.layer == 0);
    let count = usize::from(step.decision().is_some()) + step.logged().count();
    let mut others = step.effects.iter().filter(is_on_top).count().saturating_sub(count);
    for effect in &step.effects {
        match effect {
            Effect::Indicate(_) if is_on_top(&effect) && others > 0 => others -= 1,
            Effect::Indicate(_) if is_on_top(&effect) => marks.extend(outcomes.next()),
            _ if marks.len() >= MOST_EFFECTS => {}
            Effect::Send(_, message) | Effect::Broadcast(message) if focus.includes(message, frame) => {
                marks.push(Mark::Departure(message));
            }
            Effect::Store(record) if !matches!(marks.last(), Some(Mark::Store(_))) => {
                let of_its_module = Message { module: record.module.clone(), port: 0, body: Value::Nil };
                marks.extend(focus.includes(&of_its_module, frame).then_some(Mark::Store(record)));
            }
            Effect::Send(..) | Effect::Broadcast(_) | Effect::Store(_) | Effect::Indicate(_) | Effect::Answer(_) => {}
        }
    }
    marks.extend(outcomes);
    let more = step.logged().count().checked_sub(MOST_ENTRIES + 1);
    marks.extend(more.and_then(|more| tag(&format!("+{}", more + 1), None)));
    marks.extend(step.error.as_ref().map(|_| Mark::Tag("error".into(), Ink::Bad, None)));
    marks.extend(step.crashed().then_some(Mark::Crash));
    marks
}

impl Mark<'_> {
    pub fn width(&self) -> f32 {
        match self {
            Self::Request(text, _) | Self::Outcome(text, _) | Self::Tag(text, ..) => {
                (width(text, TEXT.into()) + 8.0).max(22.0)
            }
            Self::Store(_) => 10.0,
            Self::Departure(_) => 0.0,
            Self::Crash => 16.0,
        }
    }

    /// Shortens it as far as it can be, and returns its width then.
    pub fn shrink(&mut self) -> f32 {
        match self {
            Self::Request(text, _) | Self::Outcome(text, _) => *text = clipped(text, 4),
            Self::Tag(text, _, Some(Sign::FalseSuspicion)) => *text = "⚠".into(),
            Self::Tag(text, _, Some(Sign::Suspicion)) => *text = "?".into(),
            Self::Tag(text, _, Some(Sign::Trust)) => *text = "ok".into(),
            Self::Tag(..) | Self::Departure(_) => {}
            Self::Store(_) => return 5.0,
            Self::Crash => return 13.0,
        }
        match self {
            Self::Request(text, _) | Self::Outcome(text, _) | Self::Tag(text, ..) => width(text, TEXT.into()) + 5.0,
            _ => 0.0,
        }
    }

    pub fn sign(&self) -> Option<Sign> {
        match self {
            Self::Request(..) => Some(Sign::Request),
            Self::Outcome(..) => Some(Sign::Outcome),
            Self::Tag(_, _, sign) => *sign,
            Self::Store(_) => Some(Sign::Store),
            Self::Departure(_) => None,
            Self::Crash => Some(Sign::Crash),
        }
    }

    /// In a question, an outcome is an empty box.
    pub fn draw(&self, rect: Rect, is_question: bool, drawing: &mut Drawing) {
        let (text, ink, fill, radius) = match self {
            Self::Outcome(..) if is_question => {
                return drawing.shape(rect, 2.0, Ink::Paper, Some(Pen::new(Ink::Text, 24)));
            }
            Self::Request(text, hue) => (text, Ink::Value(*hue), Ink::Paper, rect.size.y / 2.0),
            Self::Outcome(text, hue) => (text, Ink::Paper, Ink::Value(*hue), 4.0),
            Self::Tag(text, Ink::Bad, _) => (text, Ink::Bad, Ink::BadPaper, 4.0),
            Self::Tag(text, ink, _) => (text, *ink, Ink::Paper, 4.0),
            Self::Store(_) => return disk(rect, drawing),
            Self::Departure(_) => return,
            Self::Crash => return drawing.cross(rect.centre, 6.0, Pen::new(Ink::Bad, 36)),
        };
        let edge = Pen::new(ink, if matches!(self, Self::Request(..)) { 18 } else { 11 });
        drawing.shape(rect, radius, fill, (ink != Ink::Paper).then_some(edge));
        drawing.text(rect.centre, text, TEXT, ink);
    }
}

/// A stack of platters.
pub fn disk(Rect { centre, size }: Rect, drawing: &mut Drawing) {
    let half = size.x / 2.0;
    drawing.shape(Rect { centre, size: point(size.x, 14.0) }, half * 0.6, Ink::Paper, Some(Pen::new(Ink::Text, 15)));
    for y in [-2.0, 2.0] {
        drawing.line(centre + point(-half, y), centre + point(half, y), Pen::new(Ink::Text, 12));
    }
}
