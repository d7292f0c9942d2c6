//! A random run in which each process has a twin that follows every hint, and must still do all that it does.

use std::rc::Rc;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use roundtable::interface::{self, ABORT, Argument, COMMIT, Request};
use roundtable::listing::Stack;
use roundtable::listing::analysis::Analysis;
use roundtable::listing::runtime::Interpreter;
use roundtable::model::{
    Effect, Indication, Input, Message, Outlook, Process, ProcessId, Reaction, Relevance, RunError, Value,
};

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())].clone()
    }
}

/// How often each hint was put to the test.
#[derive(Debug, Default)]
pub struct Tally {
    pub forgotten: usize,
    pub reduced: usize,
    pub anonymous: usize,
    pub dead: usize,
    pub deferred: usize,
    pub moot: usize,
    pub errors: usize,
}

/// Shows that the checks can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lie {
    None,
    /// The twins are told that these will not come.
    NoRequests,
    NoRestores,
    NoRecoveries,
    /// Whatever can wait is taken to do so however many suspicions are raised.
    NoLimit,
}

struct Flight {
    from: ProcessId,
    to: usize,
    message: Rc<Message>,
    /// Whether its recipient, in its present life, has called it dead or said that it will only answer it, and whether
    /// its sender has called it moot.
    is_dead: bool,
    is_only_answered: bool,
    is_moot: bool,
}

struct Run<'a> {
    dice: Dice,
    stack: &'a Rc<Stack>,
    real: Vec<Process>,
    /// None in the first few steps.
    twins: Vec<Process>,
    /// By process: the requests that are still to come.
    queues: Vec<Vec<Input>>,
    flights: Vec<Flight>,
    /// Who has called the suspicion of whom dead.
    ignored: Vec<(usize, ProcessId)>,
    /// What may happen, and what the twins are told of it.
    outlook: Outlook,
    lie: Lie,
    tally: &'a mut Tally,
}

enum Stop {
    /// Both failed alike.
    Error,
    Mismatch(String),
}

/// Says what went wrong, if anything.
pub fn run(stack: &Rc<Stack>, seed: u64, lie: Lie, tally: &mut Tally) -> Result<(), String> {
    let mut dice = Dice::new(seed);
    let (processes, recoveries) = (dice.pick(&[2, 3, 3, 3, 4, 4]), dice.one_in(5));
    let amnesia = !stack.is_logged && (recoveries || dice.one_in(8));
    let outlook = Outlook { requests: false, restores: dice.one_in(4), recoveries, amnesia, send_order: true };
    let process = |p| Process::new(Interpreter::new(ProcessId::at(p), processes as u8, stack.clone()));
    let (real, twins, flights, ignored) = ((0..processes).map(process).collect(), vec![], vec![], vec![]);
    let mut run =
        Run { dice, stack, real, twins, queues: vec![Vec::new(); processes], flights, ignored, outlook, lie, tally };
    match run.play() {
        Err(Stop::Mismatch(what)) => Err(format!("seed {seed}, {:?}: {what}", run.outlook)),
        Ok(()) | Err(Stop::Error) => Ok(()),
    }
}

impl Run<'_> {
    fn told(&self, p: usize) -> Outlook {
        let requests = !self.queues[p].is_empty() && self.lie != Lie::NoRequests;
        let restores = self.outlook.restores && self.lie != Lie::NoRestores;
        Outlook {
            requests,
            restores,
            recoveries: self.outlook.recoveries && self.lie != Lie::NoRecoveries,
            ..self.outlook
        }
    }

    fn play(&mut self) -> Result<(), Stop> {
        let processes = self.real.len();
        (0..processes).try_for_each(|p| self.step(p, Input::Start, false))?;
        let verbs = interface::named(&self.stack.top().listing.implements.name).unwrap().0.verbs();
        let verbs: Vec<_> = verbs.iter().filter(|verb| verb.event.is_some()).collect();
        let (patience, rarity) = (self.dice.pick(&[1, 1, 6]), self.dice.pick(&[4, 10, 40]));
        let queues = verbs.len() > 1 || self.dice.one_in(3);
        for p in 0..processes {
            let count = if queues { self.dice.below(3) } else { usize::from(!self.dice.one_in(8)) };
            for _ in 0..count.min(2 * verbs.len()) {
                let verb = *self.dice.pick(&verbs);
                let value = match verb.argument {
                    Argument::Text => Value::word(self.dice.pick(&["a", "b"])),
                    Argument::Vote => Value::word(self.dice.pick(&[COMMIT, COMMIT, COMMIT, ABORT])),
                    _ => Value::Number(self.dice.below(5) as i64),
                };
                let request = Request { verb, value }.input(ProcessId::at(p));
                if queues && !self.dice.one_in(3) {
                    self.queues[p].push(request);
                } else {
                    self.step(p, request, false)?;
                }
            }
            (0..self.dice.below(patience)).try_for_each(|_| self.act(rarity))?;
        }
        let analysis = Analysis::of(&self.real[0]);
        self.twins = self.real.iter().map(|process| analysis.wrap(process)).collect();
        (0..processes).for_each(|p| self.consult(p));
        for _ in 0..if self.stack.layers.len() > 1 { 120 } else { 50 } {
            self.act(rarity)?;
            self.outlook.restores &= !self.dice.one_in(30);
            self.outlook.recoveries &= !self.dice.one_in(40);
        }
        Ok(())
    }

    fn act(&mut self, rarity: usize) -> Result<(), Stop> {
        let p = self.dice.below(self.real.len());
        self.defer(p)?;
        if !self.twins.is_empty()
            && (self.flights.is_empty() || self.dice.one_in(8))
            && let Some(request) = self.queues[p].pop()
        {
            return self.step(p, request, false);
        }
        if self.outlook.recoveries && self.dice.one_in(15) {
            self.real.get_mut(p).into_iter().chain(self.twins.get_mut(p)).for_each(|process| process.crash());
            for flight in self.flights.iter_mut().filter(|flight| flight.to == p) {
                (flight.is_dead, flight.is_only_answered) = (false, false);
            }
            self.ignored.retain(|&(observer, _)| observer != p);
            return self.step(p, Input::Recover, false);
        }
        if self.flights.is_empty() || self.dice.one_in(rarity) {
            let peer = ProcessId::at((p + 1 + self.dice.below(self.real.len() - 1)) % self.real.len());
            let is_dead = self.ignored.contains(&(p, peer));
            return match self.real[p].suspected().contains(peer) {
                false => self.step(p, Input::Suspect(peer), is_dead),
                true if self.outlook.restores => self.step(p, Input::Restore(peer), is_dead),
                true => Ok(()),
            };
        }
        // One process lags, so that it gets messages that are early for it.
        let places = [(); 2].map(|()| self.dice.below(self.flights.len()));
        let place = places.into_iter().max_by_key(|&place| self.flights[place].to).unwrap();
        let Flight { from, to, ref message, is_dead, is_only_answered, is_moot } = self.flights[place];
        let (input, known) = (Input::Receive(from, message.clone()), self.flights.len());
        let repeats = (self.stack.is_logged || self.outlook.amnesia) && self.dice.one_in(6);
        let before = is_only_answered.then(|| self.twins[to].clone());
        self.step(to, input, is_dead)?;
        // What is only answered might as well have changed nothing, and the answers to a moot message might as well not
        // come. That is not checked of one that is held, or that may wake others.
        let is_plain = |before: &Process| self.stack.layers.len() == 1 || *before == self.twins[to];
        if let Some(before) = before.filter(|before| self.flights.len() > known && is_plain(before)) {
            if self.flights[known..].iter().any(|answer| answer.to != from.index()) {
                return Err(Stop::Mismatch(format!("more than an answer came from\n{before:?}")));
            }
            self.tally.moot += usize::from(is_moot);
            self.twins[to] = before;
            self.flights[known..].iter_mut().for_each(|answer| answer.is_dead |= is_moot);
        }
        if !repeats {
            self.flights.swap_remove(place);
        }
        Ok(())
    }

    fn step(&mut self, p: usize, input: Input, is_dead: bool) -> Result<(), Stop> {
        let real = self.real[p].handle(&input, None);
        if !self.twins.is_empty() {
            let mut reduced = self.reduced(&input);
            self.tally.reduced += usize::from(reduced != input);
            if let Input::Receive(from, message) = &mut reduced
                && self.twins[p].is_anonymous(message)
            {
                *from = ProcessId::at(usize::from(p == 0));
                self.tally.anonymous += 1;
            }
            self.tally.dead += usize::from(is_dead);
            self.tally.errors += usize::from(real.is_err());
            let twin = if is_dead { Ok(Reaction::default()) } else { self.twins[p].handle(&reduced, None) };
            let (ours, theirs) = (self.visible(&real), self.visible(&twin));
            if ours != theirs {
                let (real, twin) = (&self.real[p], &self.twins[p]);
                let skipped = if is_dead { "the dead " } else { "" };
                return Err(Stop::Mismatch(format!(
                    "{skipped}{input:?} gave\n{ours:?}\nand not\n{theirs:?}\n{:?}\n{twin:?}",
                    real.inside::<Interpreter>().unwrap().scope(&Default::default())
                )));
            }
        }
        for effect in real.map_err(|_| Stop::Error)?.effects {
            let (recipients, message) = match effect {
                Effect::Send(to, message) => (vec![to.index()], message),
                Effect::Broadcast(message) => ((0..self.real.len()).filter(|&to| to != p).collect(), message),
                Effect::Store(_) | Effect::Indicate(_) | Effect::Answer(_) => continue,
            };
            let flight = |to| Flight {
                from: ProcessId::at(p),
                to,
                message: message.clone(),
                is_dead: false,
                is_only_answered: false,
                is_moot: false,
            };
            self.flights.extend(recipients.into_iter().map(flight));
        }
        if self.flights.len() > 300 {
            return Err(Stop::Error);
        }
        (0..self.twins.len()).for_each(|p| self.consult(p));
        Ok(())
    }

    /// Has a twin forget, and notes what it calls dead or moot.
    fn consult(&mut self, p: usize) {
        let (outlook, twin) = (self.told(p), &mut self.twins[p]);
        let before = twin.clone();
        twin.forget(outlook);
        twin.forget_on_disk(outlook.recoveries);
        self.tally.forgotten += usize::from(*twin != before);
        for flight in
            self.flights.iter_mut().filter(|it| it.to == p && !it.is_dead || it.from.index() == p && !it.is_moot)
        {
            let message = twin.reduced(&flight.message).map_or(flight.message.clone(), Rc::new);
            if flight.to == p {
                flight.is_dead = twin.relevance_of_message(flight.from, &message, outlook) == Relevance::Dead;
                flight.is_only_answered |= twin.only_answers(flight.from, &message, outlook);
            } else {
                flight.is_moot = twin.is_moot(&message, outlook);
            }
        }
        for peer in (0..self.real.len()).filter(|&peer| peer != p).map(ProcessId::at) {
            if !self.ignored.contains(&(p, peer)) && twin.relevance_of_suspicion(peer, outlook) == Relevance::Dead {
                self.ignored.push((p, peer));
            }
        }
    }

    fn reduced(&self, input: &Input) -> Input {
        match input {
            Input::Receive(from, message) => Input::Receive(*from, self.reduce(message)),
            _ => input.clone(),
        }
    }

    fn reduce(&self, message: &Rc<Message>) -> Rc<Message> {
        self.twins[0].reduced(message).map_or(message.clone(), Rc::new)
    }

    /// The effects that the search can see, or the line that failed. A step may reach a limit in any line.
    fn visible(&self, outcome: &Result<Reaction, RunError>) -> Result<Vec<Effect>, (u8, u32)> {
        let visible = |effect: &Effect| match effect {
            Effect::Send(to, message) => Some(Effect::Send(*to, self.reduce(message))),
            Effect::Broadcast(message) => Some(Effect::Broadcast(self.reduce(message))),
            Effect::Indicate(it) => Some(Effect::Indicate(Rc::new(Indication { round: 0, ..Indication::clone(it) }))),
            Effect::Store(record) => (record.module.layer == 0).then(|| effect.clone()),
            Effect::Answer(_) => None,
        };
        match outcome {
            Ok(reaction) => Ok(reaction.effects.iter().filter_map(visible).collect()),
            Err(error) if error.cause.contains("limit") => Err((0, 0)),
            Err(error) => Err((error.layer, error.line)),
        }
    }

    /// Inputs that can wait, and then any other: some order with that other first must end the same way.
    fn defer(&mut self, p: usize) -> Result<(), Stop> {
        let Some(twin) = self.twins.get(p).cloned() else { return Ok(()) };
        let outlook = self.told(p);
        let relevance = |process: &Process, input: &Input| match input {
            Input::Receive(from, message) => process.relevance_of_message(*from, message, outlook),
            Input::Suspect(peer) | Input::Restore(peer) => process.relevance_of_suspicion(*peer, outlook),
            _ => Relevance::Live,
        };
        let inbox =
            self.flights.iter().filter(|it| it.to == p).map(|it| Input::Receive(it.from, self.reduce(&it.message)));
        let changes = (0..self.real.len()).filter(|&peer| peer != p).map(ProcessId::at).filter_map(|peer| {
            if twin.suspected().contains(peer) {
                outlook.restores.then_some(Input::Restore(peer))
            } else {
                Some(Input::Suspect(peer))
            }
        });
        let (mut waiting, others): (Vec<_>, Vec<_>) =
            inbox.chain(changes).partition(|input| matches!(relevance(&twin, input), Relevance::Deferrable { .. }));
        waiting.retain(|input| !self.dice.one_in(if matches!(input, Input::Suspect(_)) { 2 } else { 8 }));
        waiting.truncate(4);
        for next in others.iter().filter(|_| !waiting.is_empty()).map(std::slice::from_ref) {
            let suspicion_limit = waiting.iter().chain(next).filter(|it| matches!(it, Input::Suspect(_))).count() as u8;
            let is_pressing = |input| relevance(&twin, input) <= Relevance::Deferrable { suspicion_limit };
            if waiting.iter().any(is_pressing) && self.lie != Lie::NoLimit {
                continue;
            }
            let outcome = |first: &[Input], then: &[Input]| {
                let (mut process, mut effects) = (twin.clone(), Vec::new());
                for input in first.iter().chain(then) {
                    effects.extend(self.visible(&process.handle(input, None)).ok()?);
                }
                process.forget(outlook);
                Some((process, effects))
            };
            let is_matched = outcome(&waiting, &[]).is_some_and(|(after, effects)| {
                let wanted = outcome(&waiting, next);
                let moves_along = relevance(&after, &next[0]) == Relevance::Dead;
                effects.is_empty()
                    && (moves_along || orders(&waiting).iter().any(|order| outcome(next, order) == wanted))
            });
            if !is_matched {
                return Err(Stop::Mismatch(format!("{waiting:?} cannot wait for {next:?} in\n{twin:?}")));
            }
            self.tally.deferred += 1;
        }
        Ok(())
    }
}

fn orders(inputs: &[Input]) -> Vec<Vec<Input>> {
    let Some((first, rest)) = inputs.split_first() else { return vec![Vec::new()] };
    let insertions = |order: Vec<Input>| {
        (0..=order.len()).map(move |place| [&order[..place], std::slice::from_ref(first), &order[place..]].concat())
    };
    orders(rest).into_iter().flat_map(insertions).collect()
}
