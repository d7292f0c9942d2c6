//! Compact tables of word sequences. They keep every word, so no two states are ever mistaken for one.

use hashbrown::HashTable;

use super::state::Left;

/// Where a record begins.
pub type Place = u32;

const CHUNK: usize = 1 << 18;

/// Records that never move. It grows a chunk at a time, so that growing takes no second copy.
#[derive(Default)]
struct Arena {
    chunks: Vec<Vec<u32>>,
}

impl Arena {
    fn push(&mut self, header: &[u32], words: &[u32]) -> Place {
        let length = header.len() + words.len();
        if self.chunks.last().is_none_or(|chunk| chunk.len() + 1 + length > CHUNK) {
            self.chunks.push(Vec::with_capacity(CHUNK));
        }
        let number = self.chunks.len() - 1;
        let chunk = &mut self.chunks[number];
        let place = number * CHUNK + chunk.len();
        chunk.push(length as u32);
        chunk.extend_from_slice(header);
        chunk.extend_from_slice(words);
        place as Place
    }

    #[inline]
    fn get(&self, place: Place) -> &[u32] {
        let record = &self.chunks[place as usize / CHUNK][place as usize % CHUNK..];
        &record[1..=record[0] as usize]
    }

    fn first_word(&mut self, place: Place) -> &mut u32 {
        &mut self.chunks[place as usize / CHUNK][place as usize % CHUNK + 1]
    }
}

/// A map from word sequences to numbers.
#[derive(Default)]
pub struct Table {
    arena: Arena,
    /// Each with its hash, so that growing need not read the arena.
    index: HashTable<(u32, Place)>,
}

impl Table {
    pub fn bytes(&self) -> usize {
        self.arena.chunks.len() * CHUNK * 4 + self.index.allocation_size()
    }

    #[inline]
    pub fn get(&self, words: &[u32]) -> Option<u32> {
        let hash = hash(words);
        let found =
            self.index.find(spread(hash), |&(other, place)| other == hash && self.arena.get(place)[1..] == *words);
        found.map(|&(_, place)| self.arena.get(place)[0])
    }

    pub fn insert(&mut self, words: &[u32], number: u32) {
        self.add(hash(words), &[number], words);
    }

    fn add(&mut self, hash: u32, header: &[u32], words: &[u32]) -> Place {
        let place = self.arena.push(header, words);
        self.index.insert_unique(spread(hash), (hash, place), |&(hash, _)| spread(hash));
        place
    }
}

/// The states that have been reached, each with the one before it.
#[derive(Default)]
pub struct Visited(Table);

pub struct Record<'a> {
    /// The same state has since been reached with more faults left.
    pub is_superseded: bool,
    pub left: Left,
    pub parent: Option<Place>,
    pub words: &'a [u32],
}

impl Visited {
    /// Budgets stay below 128, so this bit is free.
    const SUPERSEDED: u32 = 1 << 31;

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// Whether places still fit in 32 bits.
    pub fn has_room(&self) -> bool {
        self.0.arena.chunks.len() < (u32::MAX as usize / CHUNK) - 64
    }

    pub fn get(&self, place: Place) -> Record<'_> {
        let record = self.0.arena.get(place);
        Record {
            is_superseded: record[0] & Self::SUPERSEDED != 0,
            left: Left(record[0] & !Self::SUPERSEDED),
            parent: record[1].checked_sub(1),
            words: &record[2..],
        }
    }

    /// Adds a state, unless it has been reached with at least as many faults of each kind left.
    #[inline]
    pub fn insert(&mut self, left: Left, parent: Option<Place>, words: &[u32]) -> Option<Place> {
        let (hash, mut worse) = (hash(words), None);
        for &(_, place) in self.0.index.iter_hash(spread(hash)).filter(|&&(other, _)| other == hash) {
            let record = self.get(place);
            if record.words == words {
                if record.left.covers(left) {
                    return None;
                }
                worse = Some(place).filter(|_| left.covers(record.left) && !record.is_superseded).or(worse);
            }
        }
        if let Some(place) = worse {
            *self.0.arena.first_word(place) |= Self::SUPERSEDED;
        }
        Some(self.0.add(hash, &[left.0, parent.map_or(0, |place| place + 1)], words))
    }
}

/// The same on 32-bit and 64-bit machines, where rustc-hash is not.
#[inline]
fn hash(words: &[u32]) -> u32 {
    let mix = |hash: u64, next: u64| (hash.rotate_left(29) ^ next).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let (pairs, drain) = words.as_chunks::<2>();
    let hash = pairs.iter().fold(0, |hash, &[low, high]| mix(hash, u64::from(high) << 32 | u64::from(low)));
    (mix(hash, drain.first().copied().unwrap_or(0).into()) >> 32) as u32
}

/// hashbrown reads both ends of a `usize`.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
