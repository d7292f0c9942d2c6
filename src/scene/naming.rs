//! Names that tell the messages of a link apart, whatever algorithm sent them.
//!
//! Two messages can read the same because a label is cut short, or because one was sent twice. Which of them arrives
//! still matters, so look-alikes are numbered by age. A chip, the list of messages and a hint all use these names.

use super::Palette;
use super::text::plain;
pub use super::wording::Label;
use crate::model::Map;
use crate::sim::{Action, Envelope, Step, World};

/// How many of a link's messages are looked at before the oldest is named, so that a long queue costs no more. The
/// first of some look-alikes goes without its "1st" if the second lies beyond these.
const LOOKAHEAD: usize = 8;

/// Labels a link's messages, which come oldest first. No two `short` labels are the same.
pub fn labels<'a>(
    envelopes: impl Iterator<Item = &'a Envelope>,
    palette: &Palette,
) -> impl Iterator<Item = (&'a Envelope, Label)> {
    let labelled = envelopes.map(|envelope| (envelope, Label::of(&envelope.message, palette)));
    // In front, the number cannot be mistaken for a part of a user's entry.
    numbered(labelled, |(_, label)| &label.short).map(|((envelope, mut label), number)| {
        if let Some(number) = number {
            label.short = format!("{number} {}", label.short);
        }
        (envelope, label)
    })
}

/// What the message of a step was called just before that step.
pub fn name(step: &Step, before: &World, palette: &Palette) -> Option<String> {
    let wanted = step.message.as_ref()?;
    let link = wanted.link;
    let among: &mut dyn Iterator<Item = &Envelope> = if matches!(step.action, Action::Resend(..)) {
        &mut before.stubborn.dropped().filter(|envelope| envelope.link == link)
    } else {
        &mut before.network.on(link)
    };
    labels(among, palette).find(|(envelope, _)| envelope.id == wanted.id).map(|(_, label)| label.short)
}

/// Gives "1st", "2nd" and so on to the items whose words read the same.
pub(super) fn numbered<T>(
    mut items: impl Iterator<Item = T>,
    words: fn(&T) -> &str,
) -> impl Iterator<Item = (T, Option<String>)> {
    // A page shows any run of spaces as one, and no meaning may rest on a colour.
    let look = move |item: &T| plain(words(item)).split_whitespace().collect::<Vec<_>>().join(" ");
    let first: Vec<T> = items.by_ref().take(LOOKAHEAD).collect();
    let first_looks: Vec<String> = first.iter().map(look).collect();
    let mut seen: Map<String, usize> = Map::new();
    first.into_iter().chain(items).map(move |item| {
        let look = look(&item);
        let count = seen.get(&look).map_or(1, |count| count + 1);
        let is_alike = count > 1 || first_looks.iter().filter(|other| **other == look).count() > 1;
        seen.insert_mut(look, count);
        (item, is_alike.then(|| ordinal(count)))
    })
}

fn ordinal(number: usize) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}
