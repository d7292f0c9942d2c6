//! Wording: lists, plurals, lengths, and text in which values carry their colour.

use std::fmt::Display;

use super::Hue;
use crate::model::ProcessSet;

// No entry can hold a control character, so a user's text is never taken for one of these.
const OPEN: char = '\u{1}';
const CLOSE: char = '\u{2}';

/// Text in which some stretches are coloured. Build it with `format!` from [`tinted`] pieces, and
/// show it through [`spans`] or [`plain`].
pub type Rich = String;

pub fn tinted(hue: Hue, text: impl Display) -> Rich {
    format!("{OPEN}{}{text}{CLOSE}", char::from(b'a' + hue.0))
}

pub fn spans(rich: &str) -> impl Iterator<Item = (Option<Hue>, &str)> {
    let pieces = rich.split([OPEN, CLOSE]).enumerate();
    pieces.filter(|(_, piece)| !piece.is_empty()).map(|(index, piece)| {
        if index % 2 == 0 { (None, piece) } else { (Some(Hue(piece.as_bytes()[0] - b'a')), &piece[1..]) }
    })
}

pub fn plain(rich: &str) -> String {
    spans(rich).map(|(_, text)| text).collect()
}

/// A stretch of a listing, made fit to stand in a sentence.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c == ' ' || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// "a", "a and b", "a, b and c".
pub fn and(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

pub fn each_name(set: ProcessSet) -> Vec<String> {
    set.iter().map(|p| p.to_string()).collect()
}

/// "p1, p2 and p3", or "nobody".
pub fn names(set: ProcessSet) -> String {
    if set.is_empty() { "nobody".into() } else { and(&each_name(set)) }
}

/// "1 record", "2 records", "2 entries".
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

/// At most `most` of `total` items, then how many are left out.
pub fn first_few(items: &mut dyn Iterator<Item = Rich>, total: usize, most: usize) -> Vec<Rich> {
    let mut shown: Vec<Rich> = items.take(most).collect();
    shown.extend((total > most).then(|| format!("+{}", total - most)));
    shown
}

/// Cuts the middle out of a long text, since values that differ often do so at the end.
pub fn clipped(text: &str, most: usize) -> String {
    let length = text.chars().count();
    if length <= most {
        return text.into();
    }
    let tail = (most - 1) / 3;
    text.chars().take(most - 1 - tail).chain(['…']).chain(text.chars().skip(length - tail)).collect()
}

/// About how wide a text is in bold Helvetica of this size. It errs on the wide side.
pub fn width(text: &str, size: f32) -> f32 {
    let advance = |c: char| match c {
        ' ' | ',' | '.' | ':' | 'i' | 'j' | 'l' | 'I' | 'f' | 't' => 0.31,
        'r' | '{' | '}' | '(' | ')' | '-' => 0.39,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 0.92,
        _ if !c.is_ascii() && "ÆŒæœЖФШЩЫЮЉЊжфшщыюљњΦΨΩ".contains(c) => 1.0,
        'A'..='Z' | '&' => 0.72,
        _ if c.is_ascii() => 0.58,
        _ if c < '\u{2000}' => 0.7,
        _ if c < '\u{1f000}' => 1.0,
        _ => 1.3,
    };
    text.chars().map(advance).sum::<f32>() * size
}
