//! What a message is called, and its colour. Both need only the message, so they are cheap.

use super::conditions::bind;
use super::{Reader, Unit};
use crate::listing::program::{Port, When};
use crate::model::{Message, Value};
use crate::scene::annotations::{Kind, Piece};
use crate::scene::palette::{spelled, tag};
use crate::scene::text::{Rich, first_few, plain};
use crate::scene::{Hue, Palette};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// For its chip. [`labels`](crate::scene::naming::labels) makes it unique on its link.
    pub short: String,
    /// For a sentence.
    pub long: Rich,
    pub is_decision: bool,
    /// The "r2 " in `short`, if an annotation starts it so.
    pub round: Option<String>,
}

impl Label {
    pub fn of(message: &Message, palette: &Palette) -> Self {
        let reader = Reader::blank(palette);
        let (mut short, mut long, round) = annotated(message, reader)
            .unwrap_or_else(|| (palette.tight(&message.body), spelling(message, palette), None));
        for (unit, key) in reader.wording.memberships(&message.module) {
            // Most runs never leave the first epoch.
            if (unit, key) != (Unit::EPOCH, &Value::Number(0)) {
                short = format!("{}{} {short}", unit.sign, palette.tight(key));
                let preposition = if unit == Unit::EPOCH { "in" } else { "of" };
                long = format!("{long} {preposition} {} {}", unit.name, palette.written(key, false));
            }
        }
        let mut wrapped = std::iter::successors(Some(&message.body), |value| match value {
            Value::Sequence(parts) => parts.iter().next_back(),
            _ => None,
        });
        Self {
            short,
            long,
            round,
            is_decision: wrapped.any(|value| tag(value).is_some_and(|tag| tag.starts_with("DECI"))),
        }
    }
}

fn annotated(message: &Message, reader: Reader) -> Option<(String, Rich, Option<String>)> {
    let (layer, wording) = (message.module.layer, reader.wording);
    wording.sheet(layer).annotations.iter().filter(|it| it.kind == Kind::Message).find_map(|annotation| {
        let rule = wording.listing(layer).rules.iter().find(|rule| Some(rule.body.head.start) == annotation.body)?;
        let When::Event { port, values, .. } = &rule.when else { return None };
        let mut scope = wording.empty_scope(&message.module);
        scope.locals.resize(annotation.locals, None);
        if *port != Port::Below(message.port) || !bind(values.last()?, &message.body, &mut scope, &mut Vec::new()) {
            return None;
        }
        let texts = (plain(&reader.fill(annotation, 0, &scope)?), reader.fill(annotation, 1, &scope)?);
        let has_round =
            matches!(&annotation.texts[0][..], [Piece::Text(sign), Piece::Hole(..), ..] if sign == Unit::ROUND.sign);
        let round = texts.0.split_once(' ').filter(|_| has_round).map(|(round, _)| format!("{round} "));
        (!texts.0.is_empty() && !texts.1.is_empty()).then_some((texts.0, texts.1, round))
    })
}

/// Its tag and its values.
fn spelling(message: &Message, palette: &Palette) -> Rich {
    let (Value::Sequence(parts), Some(_)) = (&message.body, tag(&message.body)) else {
        return palette.value(&message.body);
    };
    let carried = carried(message, palette).map(|(place, _)| place);
    let mut each = parts.iter().enumerate().map(|(place, part)| palette.written(part, Some(place) == carried));
    spelled(&first_few(&mut each, parts.len(), 6))
}

/// The colour of the value that a message carries, or of the smallest.
pub(in crate::scene) fn hue(message: &Message, palette: &Palette) -> Option<Hue> {
    palette.hue(carried(message, palette)?.1)
}

/// The last part that is no round, timestamp or process, and its place.
fn carried<'a>(message: &'a Message, palette: &Palette) -> Option<(usize, &'a Value)> {
    let Value::Sequence(parts) = &message.body else { return Some((0, &message.body)) };
    let (outline, tag) = (&palette.wording().sheet(message.module.layer).outline, parts.get(0)?);
    let mut candidates = parts.iter().enumerate().rev().take(8);
    candidates.find(|&(place, part)| !matches!(part, Value::Process(_)) && !outline.is_counting_part(tag, place))
}
