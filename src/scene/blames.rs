//! Remembers blame, which takes replays to find and is asked for at every step.

use std::cell::RefCell;
use std::rc::Rc;

use super::Frame;
use crate::check::{Blame, Property, Witness};

const MOST: usize = 64;
/// Past this step, a liveness property keeps its blame until its witness changes or the next fault or suspicion.
const LONG: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Eq)]
struct Key {
    property: Property,
    witness: Witness,
    step: usize,
    /// The detection setting can end or begin a standstill without a step.
    is_quiet: bool,
}

/// It is right only for one run, and for what is added to that run.
#[derive(Clone, Debug, Default)]
pub(super) struct Blames(RefCell<Vec<(Key, Rc<Blame>)>>);

impl Blames {
    pub fn of(&self, frame: &Frame, property: Property) -> Option<Rc<Blame>> {
        let (witness, since) = frame.now.testimony(property)?;
        let is_liveness = property.is_liveness(frame.setup().algorithm);
        let step = if is_liveness && since > LONG { frame.now.last_disturbance.max(LONG + 1) } else { since };
        let key = Key { property, witness, step, is_quiet: is_liveness && frame.world().is_quiet() };
        let mut known = self.0.borrow_mut();
        if let Some((_, blame)) = known.iter().find(|(other, _)| *other == key) {
            return Some(blame.clone());
        }
        let blame = Rc::new(Blame::of(frame.run, &frame.now, property)?);
        known.truncate(MOST - 1);
        known.insert(0, (key, blame.clone()));
        Some(blame)
    }
}
