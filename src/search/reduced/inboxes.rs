//! The large inboxes that have been walked, so that one which lies within another needs no walk of its own.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::machines::Letter;
use super::state::Send;
use super::walk::{Places, places};
use crate::search::meter::Meter;

/// A [`Situation`](super::walk::Situation), as words.
pub type Key = [u32; 3];

#[derive(Default)]
pub struct Inboxes {
    /// The newest come last.
    walked: FxHashMap<Key, Vec<Walked>>,
    letters: Vec<Letter>,
    count: usize,
}

struct Walked {
    /// A bit for each letter, which rules most inboxes out at a glance.
    sketch: u64,
    letters: Range<usize>,
    steps: Range<usize>,
}

/// Where the messages of an inbox stand in one that holds them all.
pub struct Embedding {
    /// The macro-steps of the larger inbox.
    pub steps: Range<usize>,
    /// Its places that the smaller one has too, and for each its place there.
    pub shared: Places,
    places: SmallVec<[u8; 32]>,
}

impl Embedding {
    pub fn place(&self, larger: usize) -> u8 {
        self.places[larger]
    }

    pub fn narrow(&self, larger: Places) -> Places {
        places(larger & self.shared).map(|place| 1 << self.places[place]).sum()
    }
}

impl Inboxes {
    pub fn bytes(&self) -> usize {
        size_of::<Letter>() * self.letters.capacity() + 2 * size_of::<Walked>() * (self.count + self.walked.capacity())
    }

    pub fn add(&mut self, key: Key, inbox: &[Send], steps: Range<usize>) -> Embedding {
        let letters = self.letters.len()..self.letters.len() + inbox.len();
        self.letters.extend(inbox.iter().map(|send| send.letter()));
        self.walked.entry(key).or_default().push(Walked { sketch: sketch(inbox), letters, steps: steps.clone() });
        self.count += 1;
        let shared = (0..inbox.len()).map(|place| 1 << place).sum();
        Embedding { steps, shared, places: (0..inbox.len() as u8).collect() }
    }

    pub fn around(&self, key: Key, inbox: &[Send], meter: &Meter) -> Option<Embedding> {
        let (walked, sketch) = (self.walked.get(&key)?, sketch(inbox));
        meter.spend(4 + walked.len() as u64 / 8);
        walked.iter().rev().filter(|it| sketch & !it.sketch == 0).find_map(|it| {
            meter.spend(inbox.len() as u64);
            let letters = &self.letters[it.letters.clone()];
            let (mut shared, mut places): (Places, _) = (0, SmallVec::from_elem(0, letters.len()));
            for (place, send) in (0..).zip(inbox) {
                let larger = (0..letters.len()).find(|&it| letters[it] == send.letter() && shared >> it & 1 == 0)?;
                shared |= 1 << larger;
                places[larger] = place;
            }
            Some(Embedding { steps: it.steps.clone(), shared, places })
        })
    }
}

fn sketch(inbox: &[Send]) -> u64 {
    inbox.iter().fold(0, |bits, send| bits | 1 << (u32::from(send.letter().0).wrapping_mul(0x9e37_79b9) >> 26))
}
