//! The states that have been reached, and the order in which they are expanded.
//!
//! Those with the fewest faults spent go first, so that a counterexample needs no more faults than it must.
//! In a large space that would put off the deep failures for ever, so the search can also dive at random.
//! Either way each state is expanded once, and no dive is wasted on the way to `holds`.

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

use super::state::State;
use super::store::{Place, Visited};

#[derive(Clone, Copy)]
pub struct Pending {
    pub place: Place,
    /// Macro-steps from the start.
    pub depth: u32,
}

pub struct Frontier {
    pub visited: Visited,
    /// By level, which is the number of faults spent, plus one for each `stretch` of macro-steps. An endless run
    /// therefore climbs, and cannot hold up the rest.
    waiting: Vec<Vec<Pending>>,
    stretch: u32,
    lowest: usize,
    /// The levels of the states added since the last one was taken.
    fresh: Vec<usize>,
    faults_allowed: usize,
    random: Pcg32,
    words: Vec<u32>,
}

impl Frontier {
    pub fn new(start: &State) -> Self {
        let mut frontier = Self {
            visited: Visited::default(),
            waiting: Vec::new(),
            stretch: 16 * start.machines.len() as u32,
            lowest: 0,
            fresh: Vec::new(),
            faults_allowed: start.left.total(),
            random: Pcg32::seed_from_u64(0),
            words: Vec::new(),
        };
        frontier.add(start, None);
        frontier
    }

    pub fn bytes(&self) -> usize {
        self.visited.bytes() + self.waiting.iter().map(|stack| size_of::<Pending>() * stack.capacity()).sum::<usize>()
    }

    pub fn faults_spent(&self, state: &State) -> usize {
        self.faults_allowed - state.left.total()
    }

    /// Every schedule with fewer faults than this has been tried.
    pub fn cleared(&self) -> usize {
        let left = self.waiting.iter().flatten().map(|pending| self.visited.get(pending.place).left.total());
        left.max().map_or(0, |left| self.faults_allowed - left)
    }

    /// Returns its place if it is new.
    #[inline]
    pub fn add(&mut self, state: &State, parent: Option<Pending>) -> Option<Place> {
        state.pack(&mut self.words);
        let place = self.visited.insert(state.left, parent.map(|parent| parent.place), &self.words)?;
        self.put(state, Pending { place, depth: parent.map_or(0, |parent| parent.depth + 1) });
        Some(place)
    }

    pub fn put(&mut self, state: &State, pending: Pending) {
        let level = self.faults_spent(state) + (pending.depth / self.stretch) as usize;
        if self.waiting.len() <= level {
            self.waiting.resize(level + 1, Vec::new());
        }
        self.waiting[level].push(pending);
        self.fresh.push(level);
    }

    /// The newest state of the lowest level, if that is below `ceiling`.
    pub fn take(&mut self, ceiling: usize) -> Option<Pending> {
        self.fresh.clear();
        self.lowest += self.waiting[self.lowest..].iter().position(|stack| !stack.is_empty())?;
        self.waiting[self.lowest].pop_if(|_| self.lowest < ceiling)
    }

    /// A child of the last state, or else the shallowest of so many drawn from one level, with a liking for low levels.
    pub fn take_at_random(&mut self, draws: usize) -> Option<Pending> {
        let mut below = |bound: usize| self.random.next_u32() as usize % bound;
        // A state has many more faulty children than others, so the level is drawn first.
        let mut levels = self.fresh.clone();
        levels.retain(|&level| level <= self.faults_allowed);
        levels.sort_unstable();
        levels.dedup();
        let (level, back) = if levels.is_empty() {
            levels.extend((0..self.waiting.len()).filter(|&level| !self.waiting[level].is_empty()));
            let level = *levels.get(below(levels.len().max(1)).min(below(levels.len().max(1))))?;
            let stack = &self.waiting[level];
            (level, (0..draws).map(|_| below(stack.len())).min_by_key(|back| stack[stack.len() - 1 - back].depth)?)
        } else {
            let level = if below(4) > 0 { levels[0] } else { levels[below(levels.len())] };
            (level, below(self.fresh.iter().filter(|&&fresh| fresh == level).count()))
        };
        self.fresh.clear();
        let stack = &mut self.waiting[level];
        Some(stack.swap_remove(stack.len() - 1 - back))
    }
}
