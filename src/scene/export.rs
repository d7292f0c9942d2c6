//! The files that can be taken away. The page and the command write the same ones.

use super::diagram::rows::{self, Format};
use super::drawing::{self, Drawing, point};
use super::{Focus, Frame, instances, print, stage, svg, tikz};

/// At this many units to the centimetre, type comes out at 8 pt.
const UNITS_A_CENTIMETRE: f32 = 49.0;
/// For the line of an article, which is 12 to 17 cm long.
const PAPER: Format = Format { width: 600.0, may_be_narrower: false, hop: 44.0, lane: 78.0 };
const SCREEN: Format = Format { width: 1_600.0, may_be_narrower: true, hop: 84.0, lane: 84.0 };
/// A run with more rows than this is too long for a slide, however it is broken.
const MOST_ROWS_FOR_A_SLIDE: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    /// The space-time diagram up to the frame's step, as SVG.
    Diagram,
    /// The same, as TikZ.
    Tikz,
    /// The stage, as SVG.
    Stage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    pub focus: Focus,
    /// Each consensus instance as one box, in place of the diagram.
    pub shows_instances: bool,
    /// The diagram's first step.
    pub from: usize,
    /// In hundredths of a centimetre.
    pub width: Option<u16>,
    pub is_monochrome: bool,
    /// Leave the outcomes blank, and all that would give them away.
    pub is_question: bool,
}

impl Picture {
    pub fn render(self, frame: &Frame, choices: &Choices) -> String {
        let rows = self.rows(frame, choices);
        if self != Self::Tikz {
            return svg::document(&rows, &format!("{}, step {}", frame.setup().title(), frame.number()), choices.width);
        }
        let is_tall = drawing::size(&rows).y > PAPER.width * 0.6 && rows.len() <= MOST_ROWS_FOR_A_SLIDE;
        let for_slides = if choices.width.is_none() && !choices.shows_instances && is_tall {
            for_slides(frame, choices)
        } else {
            Vec::new()
        };
        tikz::document(&rows, &for_slides, choices.width)
    }

    /// Its parts, which lie one below the other.
    pub fn rows(self, frame: &Frame, choices: &Choices) -> Vec<Drawing> {
        let units = choices.width.map(|width| (f32::from(width) * UNITS_A_CENTIMETRE / 100.0).round());
        if self == Self::Stage {
            let size = point(1.0, 0.875) * units.map_or(640.0, |units| units.clamp(440.0, 800.0));
            let stage = stage::stage(frame, size, None, choices.focus);
            let blank_out = |picture: &mut Drawing| print::blank_out(picture, frame.palette());
            let picture = if choices.is_question { stage.question(&blank_out) } else { stage.picture() };
            return inked(vec![picture], choices);
        }
        let format = match units {
            Some(units) => Format { width: units.clamp(280.0, 1_600.0), ..PAPER },
            None if self == Self::Tikz => PAPER,
            None => SCREEN,
        };
        if choices.shows_instances {
            let size =
                point(units.map_or(PAPER.width, |_| format.width), 70.0 + 44.0 * f32::from(frame.setup().processes));
            let mut picture = instances::boxes(frame, size, choices.focus.instance, frame.number()).drawing;
            if choices.is_question {
                print::blank_out_instances(&mut picture);
            }
            return inked(vec![picture], choices);
        }
        inked(rows::of(frame, choices, format), choices)
    }
}

fn inked(mut rows: Vec<Drawing>, choices: &Choices) -> Vec<Drawing> {
    rows.iter_mut().filter(|_| choices.is_monochrome).for_each(print::blacken);
    rows
}

/// The rows that have the largest type on a slide.
fn for_slides(frame: &Frame, choices: &Choices) -> Vec<Drawing> {
    let extent = |rows: &[Drawing]| drawing::size(rows).x.max(drawing::size(rows).y * 1.6);
    let each = [600.0, 700.0, 800.0, 1_000.0]
        .map(|width| rows::of(frame, choices, Format { width, hop: 40.0, lane: 54.0, ..PAPER }));
    let best = each.into_iter().reduce(|best, rows| if extent(&rows) < extent(&best) { rows } else { best });
    inked(best.unwrap_or_default(), choices)
}

/// Reads a width such as `12`, `8.5` or `8,5 cm`, in hundredths of a centimetre.
pub fn width(typed: &str) -> Result<u16, String> {
    let number = typed.trim_end_matches("cm").trim();
    let (whole, part) = number.split_once(['.', ',']).unwrap_or((number, ""));
    let digits = whole.bytes().chain(part.bytes().chain(*b"00").take(2));
    let is_a_number = whole.bytes().chain(part.bytes()).all(|digit| digit.is_ascii_digit());
    let hundredths = is_a_number
        .then(|| digits.fold(0u16, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into())));
    hundredths
        .filter(|it| (300..=10_000).contains(it))
        .ok_or_else(|| "a width is a number of centimetres from 3 to 100".into())
}

/// Whether a run that ends at `last` has this range of steps.
pub fn check_steps(from: usize, to: usize, last: usize) -> Result<(), String> {
    match from.max(to) {
        step if step > last => Err(format!("there is no step {step}: the run ends at step {last}")),
        _ if from > to => Err(format!("the figure would begin at step {from}, after its end at step {to}")),
        _ => Ok(()),
    }
}
