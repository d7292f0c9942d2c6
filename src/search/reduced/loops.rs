//! Finds out whether a run can go on for ever among the states that were reached.
//!
//! Such a run has spent its last fault at some point, so only the transitions that cost none are kept.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::state::State;

#[derive(Default)]
pub struct Loops {
    /// Between fingerprints. Two states with the same one can make up a loop, but never hide one.
    transitions: Vec<(u64, u64)>,
    words: Vec<u32>,
}

impl Loops {
    pub fn bytes(&self) -> usize {
        3 * self.transitions.capacity() * size_of::<(u64, u64)>()
    }

    pub fn note(&mut self, from: &State, to: &State) {
        if from.left == to.left {
            let transition = (self.fingerprint(from), self.fingerprint(to));
            self.transitions.push(transition);
        }
    }

    /// Without the faults left, since a state is not expanded where the same one with more of them is.
    fn fingerprint(&mut self, state: &State) -> u64 {
        state.pack(&mut self.words);
        FxBuildHasher.hash_one(&self.words)
    }

    /// Takes away each state that nothing leads to, with its transitions. Any that are left lie on or behind a loop.
    pub fn exist(&mut self) -> bool {
        self.transitions.sort_unstable();
        let mut ways_in: FxHashMap<u64, u32> = self.transitions.iter().map(|&(from, _)| (from, 0)).collect();
        self.transitions.iter().for_each(|&(_, to)| *ways_in.entry(to).or_default() += 1);
        let mut free: Vec<u64> = ways_in.iter().filter(|(_, ways)| **ways == 0).map(|(&state, _)| state).collect();
        while let Some(state) = free.pop() {
            let first = self.transitions.partition_point(|&(from, _)| from < state);
            for &(_, to) in self.transitions[first..].iter().take_while(|&&(from, _)| from == state) {
                let ways = ways_in.entry(to).or_default();
                *ways -= 1;
                free.extend((*ways == 0).then_some(to));
            }
        }
        ways_in.values().any(|&ways| ways > 0)
    }
}
