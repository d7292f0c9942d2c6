//! What the diagram's signs mean, each with a sample: for the page's legend, and under a figure that is printed.

use super::lanes::shade;
use super::marks::{self, Mark, TEXT};
use super::{bars, offences};
use crate::scene::Hue;
use crate::scene::drawing::{Drawing, HAIRLINE, Ink, Pen, Point, Rect, point};
use crate::scene::terms::Terms;
use crate::scene::text::width;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Request,
    Outcome,
    Operation,
    Point,
    Offence,
    Missing,
    Store,
    InFlight,
    Lost,
    Idle,
    Suspicion,
    FalseSuspicion,
    Trust,
    Crash,
    Recovery,
    Round,
    Cursor,
}

/// Each with what it means, in a word for a figure and in a line for the legend.
const SIGNS: [(Sign, &str, &str); 17] = [
    (Sign::Request, "input", "Proposes, votes or broadcasts this"),
    (Sign::Outcome, "outcome", "Decides, delivers or reads this, or installs this view"),
    (Sign::Operation, "operation", "A write or a read, from its call to its return; dashed if it has not returned"),
    (Sign::Point, "takes effect", "Where it may have taken effect, while the history is atomic"),
    (Sign::Offence, "wrong order", "Joins two deliveries or operations that are in the wrong order"),
    (Sign::Missing, "never delivered", "Will never deliver this"),
    (Sign::Store, "store", "Writes to its disk, before all that follows"),
    (Sign::InFlight, "in flight", "In flight; solid once it has arrived, and bent if it was slow or overtaken"),
    (Sign::Lost, "lost", "Lost; faint if its recipient was down"),
    (Sign::Idle, "no effect", "Thin: changed nothing (up to five processes)"),
    (Sign::Suspicion, "suspects", "Suspects p3"),
    (Sign::FalseSuspicion, "wrongly suspects", "Suspects p3, which is up"),
    (Sign::Trust, "trusts again", "No longer suspects p3"),
    (Sign::Crash, "crash", "Crashes, and is down"),
    (Sign::Recovery, "restart", "Restarts"),
    (Sign::Round, "", "Round, epoch, ballot or instance, from the first to enter it. A line has its own round's shade"),
    (Sign::Cursor, "", "The step on show"),
];

const LINE: f32 = 26.0;

/// A sample and a line for each sign.
pub fn legend() -> Vec<(Drawing, &'static str)> {
    let each = SIGNS.iter().map(|&(sign, _, meaning)| {
        let mut drawing = Drawing::new(point(112.0, 36.0));
        sample(sign, ["1", "p3"], false, &mut drawing, |width| point(56.0 - width / 2.0, 18.0));
        (drawing, meaning)
    });
    each.collect()
}

/// The signs among these bits, in lines of this width.
pub(super) fn of(signs: u32, widest: f32, terms: Terms, is_question: bool) -> Drawing {
    let (mut drawing, mut next) = (Drawing::default(), point(8.0, LINE / 2.0));
    for &(sign, word, _) in SIGNS.iter().filter(|(sign, ..)| signs >> *sign as u32 & 1 == 1) {
        let word = match sign {
            Sign::Request => terms.asks,
            Sign::Outcome => terms.concludes[1],
            _ => word,
        };
        let length = width(word, TEXT.into());
        sample(sign, ["v", "p"], is_question, &mut drawing, |width| {
            if next.x + width + 5.0 + length > widest {
                next = point(8.0, next.y + LINE);
            }
            next.x += width + 5.0;
            next - point(width + 5.0, 0.0)
        });
        drawing.text(next + point(length / 2.0, 0.0), word, TEXT, Ink::Muted);
        next.x += length + 16.0;
    }
    Drawing { size: point(widest, next.y + LINE / 2.0), ..drawing }
}

/// `place` is told the sample's width, and says where its left end lies.
fn sample(
    sign: Sign,
    [value, p]: [&str; 2],
    is_question: bool,
    drawing: &mut Drawing,
    place: impl FnOnce(f32) -> Point,
) {
    let mark = match sign {
        Sign::Request => Some(Mark::Request(value.into(), Hue(0))),
        Sign::Outcome => Some(Mark::Outcome(value.into(), Hue(0))),
        Sign::Suspicion => Some(Mark::Tag(format!("{p}?"), Ink::Muted, None)),
        Sign::FalseSuspicion => Some(Mark::Tag(format!("⚠ {p}?"), Ink::Bad, None)),
        Sign::Trust => Some(Mark::Tag(format!("{p} ok"), Ink::Muted, None)),
        Sign::Recovery => Some(Mark::Tag("up".into(), Ink::Muted, None)),
        Sign::Crash => Some(Mark::Crash),
        Sign::Missing => Some(Mark::Tag(format!("no {value}"), Ink::Bad, None)),
        Sign::Operation
        | Sign::Point
        | Sign::Offence
        | Sign::Store
        | Sign::InFlight
        | Sign::Lost
        | Sign::Idle
        | Sign::Round
        | Sign::Cursor => None,
    };
    let size = point(
        mark.as_ref().map_or(if matches!(sign, Sign::Store | Sign::Point) { 10.0 } else { 30.0 }, Mark::width),
        20.0,
    );
    let from = place(size.x);
    let (to, thin) = (from + point(size.x, 0.0), Pen::new(Ink::Muted, HAIRLINE));
    let rect = Rect { centre: from.towards(to, 0.5), size };
    match (sign, mark) {
        (_, Some(mark)) => mark.draw(rect, is_question, drawing),
        (Sign::Store, _) => marks::disk(rect, drawing),
        (Sign::Operation, _) => bars::draw(rect, Pen::new(Ink::Muted, 16), drawing),
        (Sign::Point, _) => bars::dot(rect.centre, drawing),
        (Sign::Offence, _) => drawing.line(from, to, offences::JOIN),
        (Sign::Lost, _) => {
            drawing.line(from, to - point(4.0, 0.0), thin.dashed());
            drawing.cross(to - point(4.0, 0.0), 3.5, Pen::new(Ink::Bad, 18));
        }
        (Sign::Round, _) => {
            drawing.shape(rect, 3.0, shade(2), None);
            drawing.text(rect.centre, "r2", TEXT, Ink::Text);
        }
        (Sign::Cursor, _) => drawing.shape(Rect { size: point(15.0, 15.0), ..rect }, 8.0, Ink::Cursor, None),
        _ => drawing.line(from, to, Pen { arrow: true, dashed: sign == Sign::InFlight, ..thin }),
    }
}
