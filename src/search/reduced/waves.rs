//! The runs in which all messages take equally long, with the chain of messages behind each outcome.
//!
//! A wave begins with its crashes. Then each live process in turn gets all that was in flight to it at that point,
//! unless a crash has lost it, and notices those crashes. Nothing that one process does reaches another in the same
//! wave, so the order of the turns makes no difference.

use std::rc::Rc;

use super::machines::{Event, Letter, Machine, MachineId, Machines};
use super::scope::Scope;
use super::turns::{Input, Place, Post, Turn, Turns};
use crate::check::Assumption;
use crate::interface::View;
use crate::model::{ProcessId, ProcessSet};
use crate::scenario::{Counter, Fault, Faults};
use crate::search::meter::Meter;
use crate::search::rules::{Rules, Trial, restore, suspect};
use crate::search::worst::{Edge, Space};
use crate::sim::{Action, Envelope, Link, Step, Which};

#[derive(Clone)]
pub struct Wave {
    /// Whose fate is next, or from the number of processes on, whose turn.
    cursor: usize,
    /// Whether anything has happened in this wave.
    is_stirred: bool,
    left: Faults,
    down: ProcessSet,
    /// Those that were down when the turns began.
    noticeable: ProcessSet,
    /// Those that have come to the only outcome that they will have.
    done: ProcessSet,
    /// The longest chain that has ended in an outcome.
    reached: u32,
    /// Each process, with the longest chain that has reached it.
    machines: Vec<(MachineId, u32)>,
    /// What arrives in this wave, and what has been sent for the next. Each is by sender, and then in the order sent.
    arriving: Vec<Post>,
    sent: Vec<Post>,
}

pub enum Move {
    Pass,
    /// The process crashes unless it has, and these last sends of its own are lost.
    Crash(ProcessId, Vec<Post>),
    Turn(ProcessId, Rc<Turn>),
}

pub(in crate::search) struct Waves<'a> {
    rules: &'a Rules,
    scope: Scope,
    machines: Machines<'a>,
    turns: Turns,
    memory_bytes: usize,
    /// What comes before the first wave.
    prelude: Story<'a>,
    start: Wave,
    is_whole: bool,
}

impl<'a> Waves<'a> {
    /// The rules must allow no recovery.
    pub fn new(rules: &'a Rules, memory_bytes: usize, work: u64, meter: &'a Meter) -> Option<Self> {
        let (everyone, clean) = (rules.setup.everyone(), rules.keeps(Assumption::CleanCrash));
        let mut prelude = Story { rules, trial: rules.start.clone(), steps: Vec::new() };
        for copy in rules.start.world().stubborn.dropped() {
            prelude.act(Action::Resend(copy.link, Which::Id(copy.id)))?;
        }
        let resent = prelude.trial.clone();
        for copy in resent.world().network.all().into_iter().filter(|it| clean && !resent.world().is_up(it.link.from)) {
            if resent.first_dropped(copy.link.from).is_some_and(|dropped| dropped < copy.send) {
                prelude.act(Action::Drop(copy.link, Which::Id(copy.id)))?;
            }
        }
        let (trial, world) = (&prelude.trial, prelude.trial.world());
        let mut scope = Scope { clean, ..Scope::for_costs(rules) };
        // Whether one that has lost a message can still crash cleanly depends on more than a wave keeps.
        let lossy: ProcessSet = world.up().iter().filter(|&p| clean && trial.first_dropped(p).is_some()).collect();
        let is_whole = lossy.is_empty() || scope.allowed[Fault::Crashes] == 0 && scope.interrupted.is_empty();
        scope.spared = scope.spared.union(lossy);

        let analysis = rules.analysis();
        let mut machines = Machines::new(&scope, analysis.wrap(&world.hosts[0].node.process), meter);
        let mut copies = world.network.all();
        copies.sort_by_key(|copy| (copy.link.from, copy.send));
        let post = |copies: &[&Envelope]| {
            let (copy, to) = (copies[0], copies.iter().map(|copy| copy.link.to).collect());
            let (letter, is_overtaken) =
                (machines.letter(copy.link.from, to, &copy.message), copy.send < trial.last_arrived(copy.link.from));
            Post { letter, to, depth: copy.depth, must_arrive: clean && is_overtaken, may_be_lost: false }
        };
        let arriving = copies.chunk_by(|one, next| (one.link.from, one.send) == (next.link.from, next.send)).map(post);
        let start = Wave {
            cursor: 0,
            is_stirred: false,
            left: scope.allowed,
            down: everyone.minus(world.up()),
            noticeable: ProcessSet::EMPTY,
            done: everyone.iter().filter(|&p| trial.moment.judge.decision(p).is_some()).collect(),
            reached: Counter::Steps.at(&trial.moment),
            arriving: arriving.collect(),
            sent: Vec::new(),
            machines: (everyone.iter())
                .map(|p| (machines.intern(Machine::at_the_start(p, world, &scope, &analysis)), world.host(p).depth))
                .collect(),
        };
        Some(Self { rules, scope, machines, turns: Turns::within(work), memory_bytes, prelude, start, is_whole })
    }

    /// The process stays as it is, or crashes. What a crashed one has in flight may be lost, from some send on if its
    /// crash must be clean.
    fn fates(&mut self, wave: &Wave, p: ProcessId) -> Vec<(Move, Wave)> {
        let is_up = !wave.down.contains(p);
        let mut fates = Vec::from_iter(is_up.then(|| (Move::Pass, wave.clone())));
        if is_up && (wave.left[Fault::Crashes] == 0 || self.scope.spared.contains(p)) {
            return fates;
        }
        let mut crashed = wave.clone();
        if is_up {
            crashed.left[Fault::Crashes] -= 1;
            self.crash(&mut crashed, p);
        }
        let is_losable = |post: &Post| post.letter.from() == p && !post.must_arrive;
        let losable: Vec<usize> = (0..crashed.arriving.len()).filter(|&it| is_losable(&crashed.arriving[it])).collect();
        match losable.last().filter(|_| self.scope.clean) {
            Some(&last) => fates.extend(losable.iter().map(|&split| {
                let mut wave = crashed.clone();
                wave.arriving[split].may_be_lost = true;
                (Move::Crash(p, wave.arriving.drain(split + 1..last + 1).collect()), wave)
            })),
            None => {
                losable.iter().for_each(|&place| crashed.arriving[place].may_be_lost = true);
                fates.push((Move::Crash(p, Vec::new()), crashed));
            }
        }
        fates
    }

    fn crash(&mut self, wave: &mut Wave, p: ProcessId) {
        wave.machines[p.index()] = (self.machines.step(wave.machines[p.index()].0, Event::Crash).0, 0);
        wave.down.insert(p);
        wave.is_stirred = true;
        strike_out(&mut wave.arriving, p);
        strike_out(&mut wave.sent, p);
    }

    fn turns(&mut self, wave: &Wave, p: ProcessId) -> Vec<(Move, Wave)> {
        if wave.down.contains(p) {
            return vec![(Move::Pass, wave.clone())];
        }
        let (machine, depth) = wave.machines[p.index()];
        let inbox = wave.arriving.iter().filter(|post| post.to.contains(p));
        let place = Place {
            machine,
            depth,
            inbox: inbox.map(|&post| Post { to: ProcessSet::EMPTY, ..post }).collect(),
            noticeable: wave.noticeable,
            accusable: self.scope.setup.everyone().minus(wave.down).without(p),
            false_suspicions: wave.left[Fault::FalseSuspicions],
            restores: wave.left[Fault::Restores],
            is_ordered: self.scope.clean && (wave.left[Fault::Crashes] > 0 || self.scope.interrupted.contains(p)),
        };
        let (turns, is_whole) = self.turns.from(place, self.scope.timely, &mut self.machines);
        self.is_whole &= is_whole;
        let has_one_outcome = self.scope.setup.view() == View::Decision;
        let after = |turn: &Rc<Turn>| {
            let (mut wave, end) = (wave.clone(), &turn.end);
            strike_out(&mut wave.arriving, p);
            let sent = end.sent.iter().map(|&post| Post { to: post.to.minus(wave.down), ..post });
            wave.sent.extend(sent.filter(|post| !post.to.is_empty()));
            wave.machines[p.index()] = (end.machine, end.depth);
            (wave.left[Fault::FalseSuspicions], wave.left[Fault::Restores]) = (end.false_suspicions, end.restores);
            wave.is_stirred |= !turn.inputs.is_empty();
            wave.reached = wave.reached.max(end.reached.unwrap_or(0));
            if has_one_outcome && end.reached.is_some() {
                wave.done.insert(p);
            }
            if end.is_interrupted {
                self.crash(&mut wave, p);
            }
            (Move::Turn(p, turn.clone()), wave)
        };
        turns.iter().map(after).collect()
    }

    /// The copy that this letter stands for. Equal ones arrive oldest first, and are lost newest first.
    fn copy(&self, trial: &Trial, letter: Letter, depth: u32, to: ProcessId, is_lost: bool) -> Option<Action> {
        let link = Link { from: letter.from(), to };
        let copies = trial.world().network.on(link);
        let copies = copies.filter(|copy| copy.depth == depth && self.machines.says(letter, &copy.message));
        Some(match is_lost {
            true => Action::Drop(link, Which::Id(copies.max_by_key(|copy| copy.send)?.id)),
            false => Action::Deliver(link, Which::Id(copies.min_by_key(|copy| copy.send)?.id)),
        })
    }
}

fn strike_out(posts: &mut Vec<Post>, recipient: ProcessId) {
    posts.retain_mut(|post| {
        post.to.remove(recipient);
        !post.to.is_empty()
    });
}

impl Space for Waves<'_> {
    type State = Wave;
    type Move = Move;

    fn start(&self) -> Wave {
        self.start.clone()
    }

    fn pack(&mut self, wave: &Wave, words: &mut Vec<u32>) {
        let pair = |high: ProcessSet, low: ProcessSet| u32::from(high.bits()) << 16 | u32::from(low.bits());
        words.clear();
        words.extend([
            (wave.cursor as u32) << 1 | u32::from(wave.is_stirred),
            wave.reached,
            wave.arriving.len() as u32,
        ]);
        words.extend([pair(wave.down, wave.noticeable), wave.done.minus(wave.down).bits().into()]);
        words.extend([Fault::Crashes, Fault::FalseSuspicions, Fault::Restores].map(|fault| wave.left[fault]));
        words.extend(wave.machines.iter().flat_map(|&(machine, depth)| [machine, depth]));
        for post in wave.arriving.iter().chain(&wave.sent) {
            let flags = u32::from(post.must_arrive) << 15 | u32::from(post.may_be_lost) << 14;
            words.extend([u32::from(post.letter.0) << 16 | flags | u32::from(post.to.bits()), post.depth]);
        }
    }

    fn successors(&mut self, before: &Wave) -> Option<Vec<Edge<Self>>> {
        let (everyone, processes) = (self.scope.setup.everyone(), before.machines.len());
        if everyone.is_subset(before.done.union(before.down)) {
            return Some(Vec::new());
        }
        self.machines.room = self.memory_bytes.saturating_sub(self.turns.bytes);
        let p = ProcessId::at(before.cursor % processes);
        let moves = if before.cursor < processes { self.fates(before, p) } else { self.turns(before, p) };
        let edge = |(by, mut wave): (Move, Wave)| {
            self.machines.meter.spend(24 + (wave.arriving.len() + wave.sent.len()) as u64);
            let end = if let Move::Turn(_, turn) = &by { Some(&turn.end) } else { None };
            let (concludes, fails) = end.map_or((false, false), |end| (end.reached.is_some(), end.fails));
            self.scope.can_do_without(wave.down).then_some(())?;
            wave.cursor += 1;
            if wave.cursor == processes {
                wave.noticeable = wave.down;
            } else if wave.cursor == 2 * processes {
                // A wave in which nothing happens leads back to its own start.
                wave.is_stirred.then_some(())?;
                (wave.cursor, wave.is_stirred, wave.noticeable) = (0, false, ProcessSet::EMPTY);
                wave.arriving = std::mem::take(&mut wave.sent);
            }
            let round = wave.machines.iter().map(|&(machine, _)| self.machines.traits(machine).furthest).max()?;
            Some(Edge { by, gain: wave.reached - before.reached, to: wave, round, concludes, fails })
        };
        (!self.machines.has_overflowed).then(|| moves.into_iter().filter_map(edge).collect())
    }

    fn is_whole(&self) -> bool {
        self.is_whole && !self.machines.has_overflowed
    }

    fn replay(&self, path: &[Edge<Self>]) -> Option<Vec<Rc<Step>>> {
        let mut story =
            Story { rules: self.rules, trial: self.prelude.trial.clone(), steps: self.prelude.steps.clone() };
        for edge in path {
            match edge.by {
                Move::Pass => {}
                Move::Crash(p, ref lost) => {
                    if story.trial.world().is_up(p) {
                        story.act(Action::Crash(p))?;
                    }
                    for (post, to) in lost.iter().flat_map(|post| post.to.iter().map(move |to| (post, to))) {
                        story.act(self.copy(&story.trial, post.letter, post.depth, to, true)?)?;
                    }
                }
                Move::Turn(p, ref turn) => {
                    for &input in &turn.inputs {
                        let action = match input {
                            Input::Arrive(letter, depth) => self.copy(&story.trial, letter, depth, p, false)?,
                            Input::Lose(letter, depth) => self.copy(&story.trial, letter, depth, p, true)?,
                            Input::Suspect(peer) => suspect(p, peer),
                            Input::Restore(peer) => restore(p, peer),
                            Input::Request => Action::Request(p, story.trial.world().later().next_at(p)?.clone()),
                        };
                        story.act(action)?;
                    }
                }
            }
        }
        Some(story.steps)
    }
}

/// Steps on the real simulator.
struct Story<'a> {
    rules: &'a Rules,
    trial: Trial,
    steps: Vec<Rc<Step>>,
}

impl Story<'_> {
    fn act(&mut self, action: Action) -> Option<()> {
        self.steps.push(Rc::new(self.rules.take(&mut self.trial, &action)?));
        Some(())
    }
}
