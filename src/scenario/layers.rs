//! The names by which a lesson or a command picks the layer whose messages are shown.
//!
//! A set of layers is a bit for each, of which a stack has at most 32.

use super::parser::{plain, quote};
use crate::listing::program::Interface;
use crate::listing::signatures::BuiltIn;
use crate::listing::{Below, Stack};

/// The layers that put messages on the links.
pub fn senders(stack: &Stack) -> u32 {
    let sends = |below: &Below| matches!(below, Below::BuiltIn(BuiltIn::Links | BuiltIn::Broadcast));
    indices(stack).filter(|&it| stack.layers[usize::from(it)].below.iter().any(sends)).fold(0, |all, it| all | 1 << it)
}

/// Those senders that are this layer, or lie beneath it and are used by nothing else.
pub fn senders_of(stack: &Stack, layer: u8) -> u32 {
    fn reach(stack: &Stack, from: u8, barred: u8, seen: &mut u32) {
        if from != barred && *seen >> from & 1 == 0 {
            *seen |= 1 << from;
            for below in &stack.layers[usize::from(from)].below {
                if let Below::Layer(next) = *below {
                    reach(stack, next, barred, seen);
                }
            }
        }
    }
    let mut others = 0;
    reach(stack, 0, layer, &mut others);
    senders(stack) & !others
}

/// The layers beneath the top that have messages to show.
pub fn choices(stack: &Stack) -> Vec<u8> {
    indices(stack).skip(1).filter(|&layer| senders_of(stack, layer) != 0).collect()
}

/// What the listing above calls it, as `rb`. Where that would mean another layer, it is `uc.rb`.
pub fn name(stack: &Stack, layer: u8) -> String {
    let short = instance(stack, layer);
    if find(stack, short) == [layer] { short.into() } else { path(stack, layer) }
}

pub fn instance(stack: &Stack, layer: u8) -> &str {
    &interface(stack, layer).instance
}

/// What it is used as, or else what it implements.
pub fn interface(stack: &Stack, layer: u8) -> &Interface {
    let it = &stack.layers[usize::from(layer)];
    let used = it.above.map(|(above, port)| &stack.layers[usize::from(above)].listing.uses[usize::from(port)]);
    used.map_or(&it.listing.implements, |used| &used.interface)
}

/// The senders that a name stands for, which may also be `all` or `none`.
pub fn named(stack: &Stack, typed: &str) -> Result<u32, String> {
    let cause = match (&*key(typed), &find(stack, typed)[..]) {
        ("all", _) => return Ok(senders(stack)),
        ("none", _) => return Ok(0),
        ("", _) => "the layer is missing".into(),
        (_, []) => format!("this stack has no layer {}", quote(typed)),
        (_, &[layer]) if senders_of(stack, layer) != 0 => return Ok(senders_of(stack, layer)),
        (_, [_]) => format!("the layer {} sends no messages", quote(typed)),
        (_, _) => format!("more than one layer is called {}", quote(typed)),
    };
    let entry = |layer: u8| {
        format!("`{}` ({}), ", name(stack, layer), stack.layers[usize::from(layer)].listing.implements.name)
    };
    let all: String = indices(stack).filter(|&layer| senders_of(stack, layer) != 0).map(entry).collect();
    Err(format!("{cause}; the choices are {all}`all` and `none`"))
}

fn indices(stack: &Stack) -> std::ops::Range<u8> {
    0..stack.layers.len() as u8
}

fn path(stack: &Stack, layer: u8) -> String {
    let above = stack.layers[usize::from(layer)].above.map_or(0, |(above, _)| above);
    format!("{}.{}", instance(stack, above), instance(stack, layer))
}

/// Of the layers that go by this name, those nearest to the top.
pub(super) fn find(stack: &Stack, typed: &str) -> Vec<u8> {
    let typed = key(typed);
    let fit = |layer: u8| {
        let it = &stack.layers[usize::from(layer)];
        let (own, shelved) = (&it.listing.implements, it.shelved);
        let names = [
            instance(stack, layer),
            &path(stack, layer),
            &own.instance,
            &own.name,
            &interface(stack, layer).name,
            shelved.map_or("", |shelved| shelved.name),
            shelved.map_or("", |shelved| shelved.number),
            it.listing.number.as_deref().unwrap_or(""),
            it.listing.title.as_deref().unwrap_or(""),
        ];
        let is_of_the_kind = ["consensus", "broadcast"].iter().any(|kind| typed.ends_with(kind))
            && (own.key.ends_with(&typed) || interface(stack, layer).key.ends_with(&typed));
        let depth = std::iter::successors(it.above, |&(above, _)| stack.layers[usize::from(above)].above).count();
        // A top that sends nothing itself is the last to be meant, as by `broadcast` under total order.
        let rank = if layer == 0 && senders(stack) & 1 == 0 { usize::MAX } else { depth + usize::from(layer > 0) };
        (is_of_the_kind || names.iter().any(|name| key(name) == typed)).then_some(rank)
    };
    let best = indices(stack).filter_map(fit).min();
    indices(stack).filter(|&layer| best.is_some() && fit(layer) == best).collect()
}

fn key(name: &str) -> String {
    plain(name).chars().filter(|c| !matches!(c, ' ' | '-' | '_' | '(' | ')' | ',')).collect()
}
