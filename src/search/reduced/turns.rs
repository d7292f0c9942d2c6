//! All that one process can do in one [wave](super::waves): its messages, suspicions and requests, in any order.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::machines::{Event, Letter, MachineId, Machines};
use super::walk::{Places, places};
use crate::model::{ProcessId, ProcessSet, Relevance};
use crate::sim::Observation;

/// Past this many points of one turn, or a few once the budget is spent, the turns that are known have to do.
const MOST_POINTS: usize = 1 << 15;
const FEW_POINTS: usize = 1 << 8;

/// One send, with the recipients that have yet to get it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Post {
    pub letter: Letter,
    pub to: ProcessSet,
    /// The length of the longest chain that ends with it.
    pub depth: u32,
    /// A later send has arrived, and a crash must be clean.
    pub must_arrive: bool,
    pub may_be_lost: bool,
}

/// All that a turn depends on.
#[derive(PartialEq, Eq, Hash)]
pub struct Place {
    pub machine: MachineId,
    pub depth: u32,
    pub inbox: Vec<Post>,
    /// The crashed, whom it has to suspect, and the live peers.
    pub noticeable: ProcessSet,
    pub accusable: ProcessSet,
    pub false_suspicions: u32,
    pub restores: u32,
    /// Whether the order of its sends can matter.
    pub is_ordered: bool,
}

#[derive(Clone, Copy)]
pub enum Input {
    Arrive(Letter, u32),
    Lose(Letter, u32),
    Suspect(ProcessId),
    Restore(ProcessId),
    Request,
}

/// How far a turn has come.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Point {
    pub machine: MachineId,
    pub depth: u32,
    unread: Places,
    pub sent: Vec<Post>,
    /// The longest chain that has ended in an outcome in this turn.
    pub reached: Option<u32>,
    pub false_suspicions: u32,
    pub restores: u32,
    pub is_interrupted: bool,
    pub fails: bool,
}

pub struct Turn {
    pub inputs: Vec<Input>,
    pub end: Point,
}

/// The turns from a place, and whether they are all.
type Listed = (Rc<[Rc<Turn>]>, bool);

pub struct Turns {
    /// The meter's reading from which the budget counts as spent.
    work: u64,
    known: FxHashMap<Place, Listed>,
    pub bytes: usize,
}

impl Turns {
    pub fn within(work: u64) -> Self {
        Self { work, known: FxHashMap::default(), bytes: 0 }
    }

    pub fn from(&mut self, place: Place, timely: bool, machines: &mut Machines) -> Listed {
        machines.meter.spend(8 + place.inbox.len() as u64);
        self.known.get(&place).cloned().unwrap_or_else(|| {
            let listed = list(&place, timely, self.work, machines);
            self.bytes +=
                128 + 12 * place.inbox.len() + listed.0.iter().map(|it| 128 + 24 * it.inputs.len()).sum::<usize>();
            self.known.entry(place).or_insert(listed).clone()
        })
    }
}

/// It goes depth first, so that it has some whole turns however early it stops.
fn list(place: &Place, timely: bool, work: u64, machines: &mut Machines) -> Listed {
    let &Place { machine, depth, false_suspicions, restores, ref inbox, .. } = place;
    if inbox.len() >= Places::BITS as usize {
        return (Rc::new([]), false);
    }
    let (unread, sent, is_interrupted, fails) = ((1 << inbox.len()) - 1, Vec::new(), false, false);
    let first =
        Point { machine, depth, unread, sent, reached: None, false_suspicions, restores, is_interrupted, fails };
    // Each with the point before it, and the input that came between.
    let mut points: IndexMap<Point, Option<(usize, Input)>, FxBuildHasher> = IndexMap::from_iter([(first, None)]);
    let (mut waiting, mut turns) = (vec![0], Vec::new());
    while let Some(number) = waiting.pop() {
        let is_spent = machines.meter.work() > work || machines.is_full();
        if points.len() > if is_spent && !turns.is_empty() { FEW_POINTS } else { MOST_POINTS } {
            return (turns.into(), false);
        }
        let point = points.keys()[number].clone();
        let is_cut_off = point.is_interrupted || point.fails;
        if is_cut_off || point.unread == 0 && place.noticeable.is_subset(machines.traits(point.machine).suspected) {
            let trail = std::iter::successors(points[number], |&(before, _)| points[before]);
            let mut inputs: Vec<Input> = trail.map(|(_, input)| input).collect();
            inputs.reverse();
            turns.push(Rc::new(Turn { inputs, end: point.clone() }));
        }
        for (input, read) in if is_cut_off { Vec::new() } else { inputs(place, &point, timely, machines) } {
            let next = take(place, Point { unread: point.unread & !read, ..point.clone() }, input, machines);
            machines.meter.spend(16 + next.sent.len() as u64);
            if let indexmap::map::Entry::Vacant(entry) = points.entry(next) {
                waiting.push(entry.index());
                entry.insert(Some((number, input)));
            }
        }
    }
    (turns.into(), true)
}

/// What can come next, each with the message that it takes out of the inbox. The last is tried first.
fn inputs(place: &Place, point: &Point, timely: bool, machines: &mut Machines) -> Vec<(Input, Places)> {
    let unread = || places(point.unread).map(|at| (place.inbox[at], 1 << at));
    let arrival = |(post, at): (Post, Places)| (Input::Arrive(post.letter, post.depth), at);
    // Such a message only lengthens the chain, and does so most if it comes at once.
    if let Some(dead) = unread().find(|(post, _)| machines.relevance(point.machine, post.letter) == Relevance::Dead) {
        return vec![arrival(dead)];
    }
    let (traits, none) = (machines.traits(point.machine), ProcessSet::EMPTY);
    let audible = if timely { unread().map(|(post, _)| post.letter.from()).collect() } else { none };
    let watched = traits.watched_now.union(traits.watched_later);
    let accusable = if point.false_suspicions > 0 { place.accusable.intersection(watched) } else { none };
    let restorable = if point.restores > 0 { traits.suspected.intersection(watched) } else { none };
    let suspects = accusable.union(place.noticeable.minus(audible)).minus(traits.suspected);
    let others = (restorable.iter().map(Input::Restore))
        .chain(suspects.iter().map(Input::Suspect))
        .chain(traits.is_ready.then_some(Input::Request));
    let losses =
        unread().filter(|(post, _)| post.may_be_lost).map(|(post, at)| (Input::Lose(post.letter, post.depth), at));
    others.map(|input| (input, 0)).chain(losses).chain(unread().map(arrival)).collect()
}

fn take(place: &Place, mut point: Point, input: Input, machines: &mut Machines) -> Point {
    let event = match input {
        Input::Lose(..) => return point,
        Input::Arrive(letter, depth) => {
            point.depth = point.depth.max(depth);
            if machines.relevance(point.machine, letter) == Relevance::Dead {
                return point;
            }
            Event::Receive(letter)
        }
        Input::Suspect(peer) => {
            point.false_suspicions -= u32::from(place.accusable.contains(peer));
            Event::Suspect(peer)
        }
        Input::Restore(peer) => {
            point.restores -= 1;
            Event::Restore(peer)
        }
        Input::Request => Event::Request,
    };
    let (machine, output) = machines.step(point.machine, event);
    let (output, depth) = (machines.output(output), point.depth + 1);
    let post = |&(letter, to)| Post { letter, to, depth, must_arrive: false, may_be_lost: false };
    point.sent.extend(output.sends.iter().map(post));
    if !place.is_ordered {
        point.sent.sort_by_key(|post| (post.letter.0, post.depth));
    }
    if output.observations.iter().any(Observation::is_an_outcome) {
        point.reached = Some(point.depth);
    }
    Point { machine, is_interrupted: output.is_interrupted, fails: output.fails, ..point }
}
