//! Seeded random set-ups, starting points and continuations.

use std::ops::Range;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use roundtable::check::{Assumption, Moment};
use roundtable::interface::{ABORT, Argument, COMMIT, Request, View};
use roundtable::listing::analysis::largest;
use roundtable::model::{ProcessId, ProcessSet, Value};
use roundtable::scenario::{Command, Faults};
use roundtable::sim::{Action, Algorithm, Detection, Link, Order, Setting, Setup, Which};

pub fn seeds(usual: u64) -> Range<u64> {
    let Ok(range) = std::env::var("SEARCH_SEEDS") else { return 0..usual };
    let (first, end) = range.split_once("..").expect("SEARCH_SEEDS is a range, such as 0..1000");
    first.parse().unwrap()..end.parse().unwrap()
}

/// The stacks that are compiled, among three processes.
pub fn stacks() -> Vec<Setup> {
    thread_local!(static ALL: Vec<Setup> = Algorithm::all().into_iter().map(|it| Setup::new(it, 3)).filter(|it| roundtable::protocol::engine_for(&it.stack).is_some()).collect());
    ALL.with(Vec::clone)
}

/// A run that is being made up, as text and as the moment that it leads to.
pub struct Walk {
    random: Pcg32,
    pub text: String,
    pub moment: Moment,
    /// The furthest round or ballot that any interpreted process has been in.
    pub furthest: u32,
}

impl Walk {
    /// Successive seeds take the algorithms in turn, and leave out some safeguards.
    pub fn new(seed: u64, sizes: &[u8]) -> Self {
        Self::among(&stacks(), seed, sizes)
    }

    pub fn among(stacks: &[Setup], seed: u64, sizes: &[u8]) -> Self {
        let mut random = Pcg32::seed_from_u64(!seed);
        let mut setup = stacks[seed as usize % stacks.len()].clone();
        for safeguard in setup.stack.safeguards().iter().filter(|_| random.next_u32() % 5 == 0) {
            setup = setup.toggled(safeguard).unwrap();
        }
        Self::on(seed, &setup.with_processes(sizes[random.next_u32() as usize % sizes.len()]))
    }

    /// Some requests have been made, or queued.
    pub fn on(seed: u64, setup: &Setup) -> Self {
        let (text, moment) = (crate::setup_text(setup), Moment::new(setup.clone()));
        let mut walk = Self { random: Pcg32::seed_from_u64(seed), text, moment, furthest: 0 };
        if setup.interface().request_of_newcomer(ProcessId::FIRST, &[]).is_none() {
            let most = if setup.view() == View::Operations { 3 } else { 2 };
            (0..=walk.below(most)).for_each(|_| walk.request(None));
        } else {
            let shy = walk.one_in(8).then(|| walk.process());
            setup.everyone().iter().filter(|&p| Some(p) != shy).for_each(|p| walk.request(Some(p)));
        }
        walk.note_round();
        walk
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn process(&mut self) -> ProcessId {
        ProcessId::at(self.below(self.moment.world.hosts.len()))
    }

    pub fn lifted(&mut self) -> Vec<Assumption> {
        Assumption::LIFTABLE.iter().copied().filter(|_| self.one_in(4)).collect()
    }

    pub fn faults(&mut self) -> Faults {
        let [crashes, suspicions] = [(); 2].map(|()| self.pick(&[0, 0, 1, 1, 1, 2]));
        let [restores, recoveries] = [(); 2].map(|()| self.pick(&[0, 0, 0, 1]));
        Faults::new(crashes, suspicions, restores, recoveries)
    }

    /// Takes the step if it can happen.
    pub fn act(&mut self, action: &Action) {
        let spelled = self.moment.world.spell(action);
        if self.moment.apply(action).is_ok() {
            self.text += &format!("{}\n", Command::Act(spelled));
            self.note_round();
        }
    }

    fn note_round(&mut self) {
        let rounds =
            self.moment.world.hosts.iter().filter_map(|host| largest(&host.node.process, &["round", "ballot", "ets"]));
        self.furthest = rounds.fold(self.furthest, |furthest, round| furthest.max(round as u32));
    }

    /// Now and then, makes one of the queued requests.
    pub fn ask_now(&mut self, odds: usize) -> bool {
        let ready: Vec<Action> = self.moment.world.ready_requests().collect();
        let asks = !ready.is_empty() && self.one_in(odds);
        if asks {
            let request = self.pick(&ready);
            self.act(&request);
        }
        asks
    }

    pub fn set(&mut self, setting: Setting) {
        if self.moment.world.set(setting.clone()).is_ok() {
            self.text += &format!("{}\n", Command::Set(setting));
        }
    }

    pub fn some_message(&mut self) -> Option<(Link, Which)> {
        let all: Vec<_> = self.moment.world.network.all().iter().map(|copy| (copy.link, Which::Id(copy.id))).collect();
        (!all.is_empty()).then(|| self.pick(&all))
    }

    /// Up to this many steps of anything that a scenario can do.
    pub fn wander(&mut self, most: usize) {
        let calm = self.pick(&[3, 6, 20]);
        for _ in 0..self.below(most + 1) {
            if self.ask_now(10) {
                continue;
            }
            if self.one_in(calm) {
                self.meddle();
            } else if let Some((link, which)) = self.some_message() {
                self.act(&Action::Deliver(link, which));
            }
        }
    }

    /// A start that has lost messages, sent them again, or broken what a crash is assumed to keep.
    pub fn stumble(&mut self, most: usize) {
        let victim = self.process();
        for _ in 0..self.below(most + 1) {
            let observer = self.process();
            match (self.below(10), self.some_message()) {
                (0..3, Some((link, which))) if link.from == victim => self.act(&Action::Drop(link, which)),
                (3..5, _) if self.moment.world.stubborn.dropped().next().is_some() => self.resend(),
                (5, _) if self.one_in(2) => self.act(&Action::Crash(victim)),
                (6..9, _) if !self.moment.world.is_up(victim) => {
                    let suspect = Action::Suspect { observer, target: victim, auto: false };
                    let action = self.pick(&[suspect.clone(), suspect, Action::Recover(victim)]);
                    self.act(&action)
                }
                (_, Some((link, which))) => self.act(&Action::Deliver(link, which)),
                (_, None) => {}
            }
        }
    }

    /// One of the two kinds of start.
    pub fn set_out(&mut self, most: usize) {
        if self.one_in(3) { self.stumble(most) } else { self.wander(most) }
    }

    pub fn resend(&mut self) {
        let dropped = self.moment.world.stubborn.dropped();
        let resends: Vec<_> = dropped.map(|copy| Action::Resend(copy.link, Which::Id(copy.id))).collect();
        if !resends.is_empty() {
            let resend = self.pick(&resends);
            self.act(&resend);
        }
    }

    pub fn take_what_is_due(&mut self) {
        if let Some(due) = self.moment.world.first_due() {
            self.moment.apply(&due).unwrap();
            self.text += "step\n";
            self.note_round();
        }
    }

    /// Deliveries and changes of mind only, with one sender's messages lagging behind.
    pub fn quarrel(&mut self, most: usize) {
        let (calm, slow, forgiving) = (self.pick(&[2, 4, 10]), self.process(), self.one_in(3));
        for _ in 0..self.below(most + 1) {
            self.ask_now(20);
            let (observer, target) = (self.process(), self.process());
            if self.one_in(calm) {
                self.act(&Action::Suspect { observer, target, auto: false });
            } else if forgiving && self.one_in(calm) {
                self.act(&Action::Restore { observer, target, auto: false });
            } else if let Some((link, which)) =
                self.some_message().filter(|(link, _)| link.from != slow || self.one_in(6))
            {
                self.act(&Action::Deliver(link, which));
            }
        }
    }

    fn meddle(&mut self) {
        let (p, target) = (self.process(), self.process());
        match self.below(25) {
            0..3 => self.act(&Action::Crash(p)),
            3..7 => self.act(&Action::Recover(p)),
            7..10 => self.act(&Action::Suspect { observer: p, target, auto: false }),
            10 => self.act(&Action::Restore { observer: p, target, auto: false }),
            11..14 => self.some_message().into_iter().for_each(|(link, which)| self.act(&Action::Drop(link, which))),
            14 => self.act(&Action::Slow(p)),
            15 => self.act(&Action::Partition(vec![ProcessSet::EMPTY.with(p)])),
            16 => self.act(&Action::Wipe(p)),
            17 => self.set(Setting::Detection(Detection::Manual)),
            18 => self.set(Setting::Order(Order::Random(7))),
            19 => {
                let effects = self.below(3) as u16;
                self.set(Setting::Interrupt(p, effects));
            }
            20 | 21 => self.request(Some(p)),
            22 => self.resend(),
            _ => self.take_what_is_due(),
        }
    }

    /// One that its process cannot make goes to p1.
    fn request(&mut self, at: Option<ProcessId>) {
        let interface = self.moment.setup().interface();
        let verbs: Vec<_> = interface.verbs().iter().filter(|verb| verb.event.is_some()).collect();
        if verbs.is_empty() {
            return;
        }
        let verb = *self.pick(&verbs);
        let value = match verb.argument {
            Argument::Text => Value::word(self.pick(&["a", "b", "c"])),
            Argument::Vote => Value::word(self.pick(&[COMMIT, COMMIT, COMMIT, COMMIT, ABORT])),
            Argument::Value | Argument::Position => Value::Number(self.below(9) as i64),
            Argument::Nothing => Value::Nil,
        };
        let (p, request) = (at.unwrap_or_else(|| self.process()), Request { verb, value });
        let p = if interface.refuses(p, &request).is_some() { ProcessId::FIRST } else { p };
        let odds = if at.is_some() { 6 } else { 2 };
        if self.one_in(odds) || self.moment.world.host(p).node.is_busy {
            self.set(Setting::Later(p, request));
        } else {
            self.act(&Action::Request(p, request));
        }
    }
}
