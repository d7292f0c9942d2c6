//! Remembers blame, which takes replays to find and is asked for at every step.

use std::cell::RefCell;
use std::rc::Rc;

use super::Frame;
use crate::check::{Blame, Property, Witness};

const MOST: usize = 64;
/// Up to this step, a wait is blamed afresh at every step.
const LONG: usize = 2_000;

/// For how long a blame stays right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Term {
    /// For the testimony of this step.
    Testimony(usize),
    /// In a long run: until the next fault or change of suspicion after this one.
    Calm(usize),
    /// In a long run, if the harm is done: while the witness stays in the round that it entered in this step.
    Round(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Key {
    property: Property,
    witness: Witness,
    term: Term,
    /// The detection setting can begin or end a wait's quiet without a step.
    is_quiet: bool,
}

/// It is right only for one run, and for what is added to that run.
#[derive(Clone, Debug, Default)]
pub(super) struct Blames(RefCell<Vec<(Key, Rc<Blame>)>>);

impl Blames {
    pub fn of(&self, frame: &Frame, property: Property) -> Option<Rc<Blame>> {
        let ((witness, since), now) = (frame.now.testimony(property)?, frame.number());
        let terms = match witness.waiter() {
            Some(p) if now > LONG => {
                [Term::Calm(frame.now.last_disturbance), Term::Round(frame.chart.in_its_round_since(p, now))]
            }
            _ => [Term::Testimony(since); 2],
        };
        let is_quiet = property.is_liveness(frame.setup()) && frame.world().is_quiet();
        let keys = terms.map(|term| Key { property, witness: witness.clone(), term, is_quiet });
        let mut known = self.0.borrow_mut();
        let is_past = |blame: &Blame| blame.breaches.iter().all(|(_, breach)| breach.step <= now);
        if let Some((_, blame)) = known.iter().find(|(key, blame)| keys.contains(key) && is_past(blame)) {
            return Some(blame.clone());
        }
        let blame = Rc::new(Blame::of(frame.run, &frame.now, property)?);
        let is_done = blame.breaches.iter().all(|(assumption, _)| !assumption.is_about_the_end());
        known.splice(..0, keys.into_iter().take(if is_done { 2 } else { 1 }).map(|key| (key, blame.clone())));
        known.truncate(MOST);
        Some(blame)
    }
}
