//! The costliest path through a graph of states.
//!
//! A depth-first search settles each state once, and so finds the true worst case if it finishes. It varies only the
//! end of a run for most of its time, so random climbs come before and after it, which vary any part of the best so far.

use std::rc::Rc;

use indexmap::IndexMap;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use rustc_hash::FxBuildHasher;

use super::{Extent, Found, Measure};
use crate::model::Round;
use crate::search::meter::{Budget, Meter};
use crate::search::rules::Rules;
use crate::sim::Step;

/// No path is followed further.
const LONGEST: usize = 1000;
/// A generous guess at what an edge keeps alive.
const EDGE_BYTES: usize = 1024;
const FIRST_CLIMBS: usize = 40;
const LAST_CLIMBS: usize = 20_000;

/// Some runs, as a graph in which the rest of a run's cost depends only on the state.
pub(in crate::search) trait Space: Sized {
    type State;
    type Move;

    fn start(&self) -> Self::State;

    /// Two states with the same words have the same futures.
    fn pack(&mut self, state: &Self::State, words: &mut Vec<u32>);

    /// `None` if they are too many for the memory or for the meter's turn.
    fn successors(&mut self, state: &Self::State) -> Option<Vec<Edge<Self>>>;

    /// Whether no run has been left out so far.
    fn is_whole(&self) -> bool;

    /// The same path from the start, on the real simulator.
    fn replay(&self, path: &[Edge<Self>]) -> Option<Vec<Rc<Step>>>;
}

pub(in crate::search) struct Edge<S: Space> {
    pub by: S::Move,
    pub to: S::State,
    pub gain: u32,
    /// The furthest of any process afterwards.
    pub round: Round,
    /// Whether some process comes to an outcome.
    pub concludes: bool,
    /// Whether it meets a rule that cannot run.
    pub fails: bool,
}

pub(super) struct Longest<'a> {
    pub rules: &'a Rules,
    pub measure: Measure,
    pub meter: &'a Meter<'a>,
    pub budget: Budget,
    pub runaway: Round,
}

type Path<S> = Vec<Edge<S>>;

/// The most that can still be gained from a state, and the number of the state to go to for it.
#[derive(Clone, Copy, Default)]
struct Prospect {
    gain: u32,
    next: Option<u32>,
    is_on_the_path: bool,
}

type States = IndexMap<Box<[u32]>, Prospect, FxBuildHasher>;

fn gain<S: Space>(path: &[Edge<S>]) -> u32 {
    path.iter().map(|edge| edge.gain).sum()
}

impl Longest<'_> {
    pub fn through<S: Space>(&self, space: Option<S>) -> Option<Found> {
        let (space, work) = (&mut space?, self.budget.work);
        let (mut best, random) = (Path::new(), &mut Pcg32::seed_from_u64(0));
        self.meter.begin_turn(work / 16);
        let mut extent = self.climb(space, &mut best, random, FIRST_CLIMBS);
        if extent == Extent::AtLeast {
            self.meter.begin_turn((work / 4 * 3).saturating_sub(self.meter.work()));
            let path;
            (path, extent) = self.exhaust(space);
            if extent != Extent::AtLeast || gain(&path) > gain(&best) {
                best = path;
            }
        }
        if extent == Extent::AtLeast {
            self.meter.phase.set("trying random schedules");
            self.meter.begin_turn(work / 4);
            extent = self.climb(space, &mut best, random, LAST_CLIMBS);
        }
        // Even an empty path may begin with steps, which put lost messages in flight again.
        let mut start = self.rules.start.clone();
        space.replay(&[])?.iter().try_for_each(|step| self.rules.take(&mut start, &step.action).map(drop))?;
        let cost = self.measure.counter().at(&start.moment) + gain(&best);
        Some(Found { steps: space.replay(&best)?, cost, extent })
    }

    /// Whether the edge settles the question by itself.
    fn verdict<S: Space>(&self, edge: &Edge<S>) -> Option<Extent> {
        edge.fails.then_some(Extent::Stopped).or((edge.round > self.runaway).then_some(Extent::Runaway))
    }

    /// Keeps some of the best path, goes on from there at random, and keeps the result unless it is worse.
    fn climb<S: Space>(&self, space: &mut S, path: &mut Path<S>, random: &mut Pcg32, climbs: usize) -> Extent {
        let (start, mut below) = (space.start(), |bound: usize| random.next_u32() as usize % bound);
        for climb in 0..climbs {
            let reach = if below(2) == 0 { path.len() } else { path.len().min(32) };
            let (before, kept) = (gain(path), path.len() - below(reach + 1));
            let (former, stalls) = (path.split_off(kept), below(2) == 0);
            // Even a budget that is spent gets one whole run, if its steps are known or few.
            while path.len() < LONGEST && (climb == 0 && path.len() < 200 || !self.meter.is_turn_over()) {
                let mut edges = space.successors(path.last().map_or(&start, |edge| &edge.to)).unwrap_or_default();
                if stalls && edges.iter().any(|edge| !edge.concludes) {
                    edges.retain(|edge| !edge.concludes);
                }
                if edges.is_empty() {
                    break;
                }
                let edge = edges.swap_remove(below(edges.len()));
                let verdict = self.verdict(&edge);
                path.push(edge);
                if let Some(verdict) = verdict {
                    return verdict;
                }
            }
            self.meter.spend(8 + path.len() as u64);
            if gain(path) < before {
                path.truncate(kept);
                path.extend(former);
            }
            if self.meter.is_turn_over() {
                break;
            }
        }
        Extent::AtLeast
    }

    fn exhaust<S: Space>(&self, space: &mut S) -> (Path<S>, Extent) {
        let (mut states, mut words, mut bytes, mut is_whole) = (States::default(), Vec::new(), 0, true);
        // For each state on the path: its number, and the edges that are still to be tried.
        let (mut path, mut frames) = (Path::new(), Vec::<(usize, Path<S>)>::new());
        let start = space.start();
        loop {
            let state = path.last().map_or(&start, |edge| &edge.to);
            space.pack(state, &mut words);
            self.meter.spend(12 + words.len() as u64);
            let mut settled = states.get_index_of(&words[..]);
            if settled.is_some_and(|known| states[known].is_on_the_path) {
                return (path, Extent::Endless);
            } else if settled.is_none() {
                let waiting: usize = frames.iter().map(|frame| frame.1.len()).sum();
                let has_room = path.len() < LONGEST && bytes + EDGE_BYTES * waiting < self.budget.memory_bytes / 2;
                let edges = has_room.then(|| space.successors(state)).flatten();
                is_whole &= edges.is_some();
                let mut edges = edges.unwrap_or_default();
                // Where rounds run away, they do so along the edges that are tried first.
                edges.sort_by_key(|edge| (edge.round, !edge.concludes));
                let prospect = Prospect { is_on_the_path: true, ..Prospect::default() };
                frames.push((states.insert_full(words[..].into(), prospect).0, edges));
                bytes += 96 + 4 * words.len();
                self.meter.count_state();
            }
            loop {
                let Some((number, edges)) = frames.last_mut() else {
                    let extent = if is_whole && space.is_whole() { Extent::Exact } else { Extent::AtLeast };
                    return self.follow(space, &states).map_or((path, Extent::AtLeast), |path| (path, extent));
                };
                if let Some(next) = settled.take() {
                    let gain = path.pop().map_or(0, |edge| edge.gain) + states[next].gain;
                    if gain > states[*number].gain {
                        (states[*number].gain, states[*number].next) = (gain, Some(next as u32));
                    }
                }
                if !edges.is_empty() && (self.meter.is_turn_over() || bytes > self.budget.memory_bytes / 2) {
                    edges.clear();
                    is_whole = false;
                }
                if let Some(edge) = edges.pop() {
                    let verdict = self.verdict(&edge);
                    path.push(edge);
                    match verdict {
                        Some(verdict) => return (path, verdict),
                        None => break,
                    }
                }
                (states[*number].is_on_the_path, settled) = (false, Some(*number));
                frames.pop();
            }
        }
    }

    /// Only each state's best successor is stored, so the edge to it is looked for again.
    fn follow<S: Space>(&self, space: &mut S, states: &States) -> Option<Path<S>> {
        self.meter.begin_turn(u64::MAX / 2);
        let (start, mut path, mut words, mut prospect) = (space.start(), Path::new(), Vec::new(), states[0]);
        while let Some(next) = prospect.next {
            let (key, after) = states.get_index(next as usize)?;
            let mut edges = space.successors(path.last().map_or(&start, |edge: &Edge<S>| &edge.to))?.into_iter();
            path.push(edges.find(|edge| {
                space.pack(&edge.to, &mut words);
                words[..] == key[..] && edge.gain + after.gain == prospect.gain
            })?);
            prospect = *after;
        }
        Some(path)
    }
}
