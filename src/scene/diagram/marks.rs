//! The signs that a step leaves on its process's line, in the order in which things happened.

use super::key::Sign;
use crate::interface::GroupView;
use crate::model::{Effect, Entry, Message, Record, Value};
use crate::scene::drawing::{Drawing, Ink, Pen, Rect, point};
use crate::scene::text::{clipped, width};
use crate::scene::{Focus, Frame, Hue, membership, operations};
use crate::sim::{Action, Observation, Step, Suspicion};

pub const TEXT: u8 = 14;
const MOST_ENTRIES: usize = 4;
/// A step's further stores and sends are drawn as one with the last of these.
const MOST_EFFECTS: usize = 12;

pub enum Mark<'a> {
    /// A proposal or a broadcast.
    Request(String, Hue),
    /// A decision, an entry in the log, or a view.
    Outcome(String, Hue),
    /// The two ends of an operation's bar. Only a read returns something.
    Call(String, Ink),
    Return(Option<(String, Hue)>),
    Tag(String, Ink, Option<Sign>),
    /// One or more stores in a row, by the first.
    Store(&'a Record),
    /// Where a message leaves. Nothing is drawn there but its arrows.
    Departure(&'a Message),
    Crash,
}

pub fn of<'a>(step: &'a Step, frame: &Frame, focus: Focus) -> Vec<Mark<'a>> {
    let palette = frame.palette();
    let value = |value: &Value| (operations::brief(value, palette), palette.of(value));
    let entry = |entry: &Entry| (clipped(&entry.text, 8), palette.of_entry(entry));
    let request = |(text, hue)| Some(Mark::Request(text, hue));
    let tag = |text: &str, sign| Some(Mark::Tag(text.into(), Ink::Muted, sign));
    let cause = match (&step.action, step.suspicion) {
        (Action::Request(_, asked), _) => match step.observations.first() {
            Some(Observation::Proposed(proposal)) => request(value(proposal)),
            Some(Observation::Broadcast(broadcast)) => request(entry(broadcast)),
            Some(Observation::Called(written)) => {
                let ink = written.as_ref().map_or(Ink::Text, |value| Ink::Value(palette.of(value)));
                Some(Mark::Call(operations::call(written.as_ref(), palette), ink))
            }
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
    let other = |seen: &Observation| match seen {
        Observation::Returned(read) => {
            Some(Mark::Return(read.as_ref().map(|it| (operations::result(it, palette), palette.of(it)))))
        }
        Observation::Installed(installed) => Some(match GroupView::of(installed) {
            Some(view) => Mark::Outcome(
                format!("{}: {}", view.id, membership::members(&view, frame.setup())),
                membership::hue(&view),
            ),
            None => Mark::Outcome(value(installed).0, Hue(9)),
        }),
        _ => None,
    };
    let rest = || step.observations.iter().filter_map(other).take(MOST_ENTRIES);
    let outcomes = step.decision().map(value).into_iter().chain(logged).map(|(text, hue)| Mark::Outcome(text, hue));
    let mut outcomes = outcomes.chain(rest());
    // The outcomes are the last indications on top, so none is drawn ahead of a store that came before it.
    let is_on_top = |effect: &&Effect| matches!(effect, Effect::Indicate(it) if it.module.layer == 0);
    let count = usize::from(step.decision().is_some()) + step.logged().count() + rest().count();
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
            Self::Request(text, _)
            | Self::Outcome(text, _)
            | Self::Tag(text, ..)
            | Self::Call(text, _)
            | Self::Return(Some((text, _))) => (width(text, TEXT.into()) + 8.0).max(22.0),
            Self::Return(None) => 4.0,
            Self::Store(_) => 10.0,
            Self::Departure(_) => 0.0,
            Self::Crash => 16.0,
        }
    }

    /// Shortens it as far as it can be, and returns its width then.
    pub fn shrink(&mut self) -> f32 {
        match self {
            // Of a view, its number is enough.
            Self::Outcome(text, _) if let Some((id, _)) = text.split_once(": ") => *text = id.into(),
            Self::Request(text, _) | Self::Outcome(text, _) => *text = clipped(text, 4),
            Self::Call(text, _) => {
                *text = text.replacen("write", "w", 1).replacen("read", "r", usize::from(text == "read"))
            }
            Self::Return(Some((text, _))) => *text = clipped(text.trim_start_matches("→ "), 4),
            Self::Return(None) => return 3.0,
            Self::Tag(text, _, Some(Sign::FalseSuspicion)) => *text = "⚠".into(),
            Self::Tag(text, _, Some(Sign::Suspicion)) => *text = "?".into(),
            Self::Tag(text, _, Some(Sign::Trust)) => *text = "ok".into(),
            Self::Tag(..) | Self::Departure(_) => {}
            Self::Store(_) => return 5.0,
            Self::Crash => return 13.0,
        }
        match self {
            Self::Request(text, _)
            | Self::Outcome(text, _)
            | Self::Tag(text, ..)
            | Self::Call(text, _)
            | Self::Return(Some((text, _))) => width(text, TEXT.into()) + 5.0,
            _ => 0.0,
        }
    }

    /// Whether it is something that a question asks for.
    pub fn is_outcome(&self) -> bool {
        self.sign() == Some(Sign::Outcome)
    }

    pub fn is_call(&self) -> bool {
        matches!(self, Self::Call(..))
    }

    pub fn sign(&self) -> Option<Sign> {
        match self {
            Self::Request(..) => Some(Sign::Request),
            Self::Outcome(..) | Self::Return(Some(_)) => Some(Sign::Outcome),
            Self::Tag(_, _, sign) => *sign,
            Self::Store(_) => Some(Sign::Store),
            Self::Departure(_) | Self::Call(..) | Self::Return(None) => None,
            Self::Crash => Some(Sign::Crash),
        }
    }

    /// In a question, an outcome is an empty box.
    pub fn draw(&self, rect: Rect, is_question: bool, drawing: &mut Drawing) {
        let (text, ink, fill, radius) = match self {
            _ if is_question && self.is_outcome() => {
                return drawing.shape(rect, 2.0, Ink::Paper, Some(Pen::new(Ink::Text, 24)));
            }
            Self::Request(text, hue) => (text, Ink::Value(*hue), Ink::Paper, rect.size.y / 2.0),
            Self::Outcome(text, hue) | Self::Return(Some((text, hue))) => (text, Ink::Paper, Ink::Value(*hue), 4.0),
            Self::Tag(text, Ink::Bad, _) => (text, Ink::Bad, Ink::BadPaper, 4.0),
            Self::Tag(text, ink, _) => (text, *ink, Ink::Paper, 4.0),
            Self::Store(_) => return disk(rect, drawing),
            Self::Call(text, ink) => return drawing.text(rect.centre, text, TEXT, *ink),
            Self::Departure(_) | Self::Return(None) => return,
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
