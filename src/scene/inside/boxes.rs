//! What a module's box says: its name, and as many of the variables that matter as there is room for.

use super::TYPE;
use crate::model::{Address, Value};
use crate::scenario::layers;
use crate::scene::palette::is_tuple;
use crate::scene::text::{Rich, clipped, plain, width};
use crate::scene::titles;
use crate::scene::wording::{Trace, Viewer};

/// The longest of its names that fits.
pub(super) fn title(layer: u8, module: Option<&Address>, room: f32, viewer: &Viewer) -> String {
    let (stack, palette) = (&viewer.reader.wording.setup.stack, viewer.reader.palette);
    let (it, kind) = (&stack.layers[usize::from(layer)], titles::kind(stack, layer));
    let (full, instance) = (titles::layer_title(stack, layer), layers::instance(stack, layer));
    let names = match module.and_then(|module| module.keys.split_last()).filter(|_| it.is_family) {
        Some((key, outer)) => {
            let outer: String = outer.iter().map(|key| format!("#{} ", palette.tight(key))).collect();
            let member = format!("{outer}{instance}.{}", palette.tight(key));
            vec![format!("{member}: {full}"), format!("{member}: {kind}"), member]
        }
        None => {
            let number = full.rfind(" (").map_or("", |at| &full[at..]);
            vec![full.clone(), format!("{kind}{number}"), kind, format!("{instance}{number}"), instance.into()]
        }
    };
    let shortest = || clipped(&names[names.len() - 1], 12);
    names.iter().find(|name| width(name, TYPE) * 0.97 <= room).cloned().unwrap_or_else(shortest)
}

/// Those that the step changed have the first claim to the room, and then those that hold a proposal or an entry. Flags
/// and tables are bookkeeping, and have none.
pub(super) fn lines(module: &Address, room: f32, most: usize, viewer: &Viewer, trace: &Trace) -> Vec<Vec<Rich>> {
    let (reader, Some(scope)) = (viewer.reader, viewer.scope(module)) else { return vec![vec!["not started".into()]] };
    // Only the names are in regular type, which is a little narrower.
    let length = |text: &str| width(&plain(text), TYPE) * 0.94;
    if let Some(decision) = viewer.decision(module) {
        let value = reader.palette.value(decision);
        return match length(&format!("decided {value}")) <= room {
            true => vec![vec![format!("decided {value}")]],
            false if most > 1 => vec![vec!["decided".into()], vec![value]],
            false => vec![vec![format!("✓ {value}")]],
        };
    }
    if reader.process.is_halted(module) {
        return vec![vec!["halted".into()]];
    }
    let (listing, before) = (reader.wording.listing(module.layer), trace.before.scope(module));
    let written = |index: usize, value: &Value| {
        let has_proposals = !reader.wording.sheet(module.layer).outline.counts[index];
        format!("{} {}", listing.variables[index], reader.palette.written(value, has_proposals))
    };
    let mut facts: Vec<(usize, Rich, u8)> = Vec::new();
    for (index, value) in scope.variables.iter().enumerate() {
        let is_parameter = listing.parameters.iter().any(|&(_, variable)| variable == index);
        if !is_parameter && !matches!(value, Value::Nil | Value::Bool(_) | Value::Table(_)) {
            let text = written(index, value);
            let is_old = before.as_ref().is_none_or(|before| written(index, &before.variables[index]) == text);
            let claim = 2 * u8::from(is_old) + u8::from(plain(&text) == text);
            let counted = |count: usize| format!("{count} {}", listing.variables[index]);
            let text = match value {
                Value::Set(members) if length(&text) > room => counted(members.len()),
                Value::Sequence(items) if length(&text) > room && !is_tuple(items) => counted(items.len()),
                _ => text,
            };
            facts.push((index, text, claim));
        }
    }
    let set = |chosen: &[usize]| {
        let (mut lines, mut left) = (Vec::<Vec<Rich>>::new(), 0.0);
        for (_, text, _) in facts.iter().filter(|fact| chosen.contains(&fact.0)) {
            if length(text) > left {
                lines.push(Vec::new());
                left = room;
            }
            left -= length(text) + TYPE;
            lines.last_mut()?.push(text.clone());
        }
        (lines.len() <= most).then_some(lines)
    };
    let mut chosen = Vec::new();
    for (index, text, _) in (0..4).flat_map(|claim| facts.iter().filter(move |fact| fact.2 == claim)) {
        chosen.push(*index);
        if length(text) > room || chosen.len() > 4 || set(&chosen).is_none() {
            chosen.pop();
        }
    }
    set(&chosen).unwrap_or_default()
}
