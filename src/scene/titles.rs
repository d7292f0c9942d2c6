//! What the layers of a stack and its safeguards are called.

use super::annotations::{self, Kind};
use super::text::one_line;
use crate::listing::Stack;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Purpose {
    /// The safeguard, in a few words.
    pub title: String,
    /// What happens in its place.
    pub instead: String,
}

/// With its number in the book, and whether it is edited.
pub fn layer_title(stack: &Stack, layer: u8) -> String {
    let it = &stack.layers[usize::from(layer)];
    module_title(stack, layer) + if it.shelved.is_some() && it.is_edited() { ", edited" } else { "" }
}

pub(super) fn module_title(stack: &Stack, layer: u8) -> String {
    let layer = &stack.layers[usize::from(layer)];
    let listing = &layer.listing;
    // One text may stand in the library twice, once as a logged algorithm.
    let logged = layer.shelved.filter(|shelved| shelved.annotated().lines().next() == listing.text.lines().next());
    let (title, number) = match logged.and_then(|shelved| Some((shelved.logged_as?, shelved.number))) {
        Some((title, number)) => (title, Some(number)),
        None => (listing.title.as_deref().unwrap_or(&listing.implements.name), listing.number.as_deref()),
    };
    let number = number.map_or(String::new(), |number| format!(" ({number})"));
    one_line(&format!("{title}{number}"))
}

/// "Reliable broadcast": the last two words of the interface that it serves as.
pub fn kind(stack: &Stack, layer: u8) -> String {
    let name = &crate::scenario::layers::interface(stack, layer).name;
    let is_start = |&at: &usize| {
        name.as_bytes()[at].is_ascii_uppercase() && name.as_bytes().get(at + 1).is_some_and(u8::is_ascii_lowercase)
    };
    let mut starts = (0..name.len()).rev().filter(is_start);
    match (starts.next(), starts.next()) {
        (Some(last), Some(first)) => one_line(&format!("{} {}", &name[first..last], name[last..].to_ascii_lowercase())),
        _ => one_line(name),
    }
}

pub fn purpose(stack: &Stack, safeguard: &str) -> Purpose {
    let mut written = stack.layers.iter().flat_map(annotations::written);
    let found = written.find(|written| written.kind == Kind::Safeguard && written.texts[0] == safeguard);
    let text = |index: usize, otherwise: &str| {
        one_line(found.as_ref().and_then(|written| written.texts.get(index).copied()).unwrap_or(otherwise))
    };
    let has_lines = stack.layers.iter().any(|layer| layer.listing.safeguards.iter().any(|name| **name == *safeguard));
    let (title, instead) = if has_lines {
        (safeguard, "the lines marked with its name are changed")
    } else {
        ("Initialising each instance", "a new instance never hears from the detector")
    };
    Purpose { title: text(1, title), instead: text(2, instead) }
}
