//! Where each layer of a stack lies: beneath all that use it, within the width of the first of them.
//!
//! A layer that itself sends, listens to the detector or stores keeps a well free beside the layers beneath it, so an
//! arrow to the bottom never crosses a box.

use crate::listing::{Below, Stack};

const WELL: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub row: usize,
    /// The layer within whose width it lies.
    pub parent: Option<u8>,
    /// Across, in shares, of which a plain box has about one.
    pub left: f32,
    pub width: f32,
    /// How much at its left is kept free, if any layers lie beneath it.
    pub well: Option<f32>,
}

pub(super) fn of(stack: &Stack) -> Vec<Place> {
    let mut places = vec![Place::default(); stack.layers.len()];
    spread(stack, 0, 0.0, &mut places);
    // No layer uses one above it, so as many passes as there are layers settle every row.
    for _ in 0..places.len() {
        for user in 0..places.len() {
            for used in beneath(stack, user as u8) {
                places[usize::from(used)].row = places[usize::from(used)].row.max(places[user].row + 1);
            }
        }
    }
    places
}

fn beneath(stack: &Stack, layer: u8) -> impl Iterator<Item = u8> {
    let below = stack.layers[usize::from(layer)].below.iter();
    below.filter_map(|below| if let Below::Layer(layer) = *below { Some(layer) } else { None })
}

/// Returns its width.
fn spread(stack: &Stack, layer: u8, left: f32, places: &mut [Place]) -> f32 {
    let it = &stack.layers[usize::from(layer)];
    let reaches_down = stack.is_logged || it.below.iter().any(|below| matches!(below, Below::BuiltIn(_)));
    let well = if reaches_down { WELL } else { 0.0 };
    let mut width = well;
    for used in beneath(stack, layer) {
        if places[usize::from(used)].parent.is_none() {
            places[usize::from(used)].parent = Some(layer);
            width += spread(stack, used, left + width, places);
        }
    }
    let place = &mut places[usize::from(layer)];
    place.well = (width > well).then_some(well);
    let least = match stack.families_of(layer) {
        1 if it.is_family => 3.0,
        _ if it.is_family => 1.7,
        _ if it.above.is_none() => 1.15,
        _ => 1.5,
    };
    (place.left, place.width) = (left, if place.well.is_some() { width.max(1.0) } else { least });
    place.width
}
