//! Why a property is violated: the earliest minimal set of breaches that suffices for it.
//!
//! A set *suffices* if the same schedule, replayed with every other breach left out, violates the property at
//! the same witnesses. Only the record and such replays are consulted, so this works for any algorithm.
//! Replays have a budget. When it runs out, the set that is left is blamed, though a smaller one may do.

mod chain;
mod faults;
mod replay;
mod trial;
mod trials;

use std::ops::Range;
use std::rc::Rc;

pub use chain::Chain;
use faults::Fault;
use trials::Trials;

use super::{Assumption, Breach, Moment, Property, Status};
use crate::listing::Layer;
use crate::sim::{Setup, Step};

/// Of this many breaches or fewer, every subset is tried.
const FEW: usize = 6;

/// A run's record, and a quick way to any moment of it.
pub trait Trace {
    /// Step K is at index K − 1.
    fn steps(&self) -> &[Rc<Step>];
    fn moment_at(&self, step: usize) -> Moment;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blame {
    /// In the order of their steps. Empty if the algorithm does not promise the property.
    pub breaches: Vec<(Assumption, Breach)>,
    /// Those left out whose absence made a difference.
    pub safeguards: Vec<Rc<str>>,
    /// The layers whose edits made a difference: with the library's text back, the violation is gone. If nothing at
    /// all is blamed for a promise, a listing that the library does not have is at fault.
    pub edits: Vec<u8>,
    /// False if the budget ran out.
    pub is_minimal: bool,
    pub chain: Chain,
}

impl Blame {
    /// `None` while the property holds. One that is pending is blamed on whatever would keep it so for ever.
    pub fn of(trace: &dyn Trace, now: &Moment, property: Property) -> Option<Self> {
        let (witness, since) = now.testimony(property)?;
        let mut chain = Chain::to(&witness, property, now.setup(), &trace.steps()[..since]);
        let steps = &trace.steps()[..chain.end];
        if !property.is_promised(now.setup()) {
            chain.start_from(&[], steps);
            return Some(Self {
                breaches: Vec::new(),
                safeguards: Vec::new(),
                edits: Vec::new(),
                is_minimal: true,
                chain,
            });
        }
        let earlier = (chain.end < now.world.steps).then(|| trace.moment_at(chain.end));
        let then = earlier.as_ref().unwrap_or(now);
        let trials = Trials::new(trace, then, property, witness);
        let mut case = Case {
            setup: now.setup().clone(),
            kept: trials.faults.clone(),
            trials,
            needs_a_cause: now.status(property) == Status::Violated && !now.setup().stack.is_edited(),
        };
        // What a process waits for in vain has left no trace in its past.
        let is_in_the_past = |fault: &Fault| property.is_liveness(now.setup()) || chain.follows(fault);
        // These go first, since in a replay that has come to differ they could have an effect after all.
        case.keep_only(&|trials, fault| is_in_the_past(fault) && !trials.left_no_trace(fault));
        case.keep_only(&|_, fault| is_in_the_past(fault));
        case.put_safeguards_back();
        let edits = case.put_texts_back(now.setup());
        case.minimise();
        chain.start_from(&case.kept, steps);
        let mut breaches: Vec<_> = case.kept.iter().map(|fault| (fault.assumption, fault.breach)).collect();
        breaches.dedup_by_key(|(assumption, breach)| (*assumption, breach.step));
        Some(Self {
            breaches,
            safeguards: case.setup.without().to_vec(),
            edits,
            is_minimal: !case.trials.gave_up,
            chain,
        })
    }
}

/// A set-up and some of the run's faults, which together suffice. Both only ever shrink.
struct Case<'a> {
    setup: Setup,
    kept: Vec<Fault>,
    trials: Trials<'a>,
    /// A promise that the library's listings violate has a cause, so the last one standing needs no trial.
    needs_a_cause: bool,
}

impl Case<'_> {
    /// Moves to this smaller case if it suffices.
    fn attempt(&mut self, setup: Setup, kept: Vec<Fault>) -> bool {
        let is_blameless = kept.is_empty() && setup.without().is_empty();
        let suffices = !(is_blameless && self.needs_a_cause) && self.trials.suffices(&setup, &kept);
        if suffices {
            (self.setup, self.kept) = (setup, kept);
        }
        suffices
    }

    fn put_safeguards_back(&mut self) {
        for safeguard in self.setup.clone().without() {
            if let Ok(setup) = self.setup.toggled(safeguard) {
                self.attempt(setup, self.kept.clone());
            }
        }
    }

    /// Returns the layers of the recorded set-up whose edits it could not do without.
    fn put_texts_back(&mut self, recorded: &Setup) -> Vec<u8> {
        let (mut needed, mut tried) = (Vec::new(), Vec::new());
        for (edit, index) in recorded.stack.layers.iter().zip(0..) {
            if !edit.is_edited() || edit.shelved.is_none() || tried.contains(&edit.own) {
                continue;
            }
            tried.push(edit.own);
            let is_it = |layer: &Layer| layer.own.is_some() && layer.listing.text == edit.listing.text;
            let layer = self.setup.stack.layers.iter().position(is_it);
            let restored = layer.and_then(|layer| self.setup.with_text(layer as u8, None).ok());
            if restored.is_some_and(|setup| !self.attempt(setup, self.kept.clone())) {
                needed.push(index);
            }
        }
        needed
    }

    fn keep_only(&mut self, is_kept: &dyn Fn(&Trials, &Fault) -> bool) {
        let kept: Vec<Fault> = self.kept.iter().copied().filter(|fault| is_kept(&self.trials, fault)).collect();
        if kept.len() < self.kept.len() {
            self.attempt(self.setup.clone(), kept);
        }
    }

    fn minimise(&mut self) {
        while !self.can_try_every_subset() {
            let before = self.kept.len();
            self.leave_out(0..before);
            if self.kept.len() == before {
                return;
            }
        }
        // Counting up in binary meets each subset before its supersets, and earlier faults before later ones.
        let all = self.kept.clone();
        let subset = |bits: usize| (0..all.len()).filter(|at| bits >> at & 1 == 1).map(|at| all[at]).collect();
        (0..(1 << all.len()) - 1).any(|bits| self.attempt(self.setup.clone(), subset(bits)));
    }

    fn can_try_every_subset(&self) -> bool {
        self.kept.len() <= 2 || self.kept.len() <= FEW && self.trials.can_afford(1 << self.kept.len())
    }

    /// Leaves out as many of these as it can, by halves, and the later ones first.
    fn leave_out(&mut self, range: Range<usize>) {
        if self.trials.gave_up {
            return;
        }
        let rest = [&self.kept[..range.start], &self.kept[range.end..]].concat();
        if !self.attempt(self.setup.clone(), rest) && range.len() > 1 {
            let middle = range.start.midpoint(range.end);
            self.leave_out(middle..range.end);
            self.leave_out(range.start..middle);
        }
    }
}
