//! Seeded random set-ups, starting points and continuations.

use std::ops::Range;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use roundtable::check::{Assumption, Moment};
use roundtable::interface::View;
use roundtable::model::{ProcessId, ProcessSet};
use roundtable::scenario::{Command, Faults};
use roundtable::sim::{Action, Algorithm, Detection, Link, Order, Setting, Setup, Which};

pub fn seeds(usual: u64) -> Range<u64> {
    let Ok(range) = std::env::var("SEARCH_SEEDS") else { return 0..usual };
    let (first, end) = range.split_once("..").expect("SEARCH_SEEDS is a range, such as 0..1000");
    first.parse().unwrap()..end.parse().unwrap()
}

/// All that the library offers, among three processes.
pub fn stacks() -> Vec<Setup> {
    thread_local!(static ALL: Vec<Setup> = Algorithm::all().into_iter().map(|it| Setup::new(it, 3)).filter(|it| roundtable::protocol::engine_for(&it.stack).is_some()).collect());
    ALL.with(Vec::clone)
}

/// A run that is being made up, as text and as the moment that it leads to.
pub struct Walk {
    random: Pcg32,
    pub text: String,
    pub moment: Moment,
}

impl Walk {
    /// Successive seeds take the algorithms in turn, and leave out some safeguards.
    pub fn new(seed: u64, sizes: &[u8]) -> Self {
        let (mut random, stacks) = (Pcg32::seed_from_u64(!seed), stacks());
        let mut setup = stacks[seed as usize % stacks.len()].clone();
        for safeguard in setup.stack.safeguards().iter().filter(|_| random.next_u32() % 5 == 0) {
            setup = setup.toggled(safeguard).unwrap();
        }
        Self::on(seed, &setup.with_processes(sizes[random.next_u32() as usize % sizes.len()]))
    }

    /// Some requests have been made.
    pub fn on(seed: u64, setup: &Setup) -> Self {
        let (text, moment) = (crate::setup_text(setup), Moment::new(setup.clone()));
        let mut walk = Self { random: Pcg32::seed_from_u64(seed), text, moment };
        if setup.view() == View::Log {
            (0..=walk.below(2)).for_each(|_| walk.request(None));
        } else {
            let shy = walk.one_in(8).then(|| walk.process());
            setup.everyone().iter().filter(|&p| Some(p) != shy).for_each(|p| walk.request(Some(p)));
        }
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
        }
    }

    pub fn set(&mut self, setting: Setting) {
        self.moment.world.configure(self.moment.world.settings().with(setting.clone()));
        self.text += &format!("{}\n", Command::Set(setting));
    }

    pub fn some_message(&mut self) -> Option<(Link, Which)> {
        let all: Vec<_> = self.moment.world.network.all().iter().map(|copy| (copy.link, Which::Id(copy.id))).collect();
        (!all.is_empty()).then(|| self.pick(&all))
    }

    /// Up to this many steps of anything that a scenario can do.
    pub fn wander(&mut self, most: usize) {
        let calm = self.pick(&[3, 6, 20]);
        for _ in 0..self.below(most + 1) {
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
                (6, _) if !self.moment.world.is_up(victim) => {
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
        }
    }

    /// Deliveries and changes of mind only, with one sender's messages lagging behind.
    pub fn quarrel(&mut self, most: usize) {
        let (calm, slow, forgiving) = (self.pick(&[2, 4, 10]), self.process(), self.one_in(3));
        for _ in 0..self.below(most + 1) {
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

    fn request(&mut self, at: Option<ProcessId>) {
        let p = at.unwrap_or_else(|| self.process());
        let action = if self.moment.setup().view() == View::Log {
            Action::broadcast(p, self.pick(&["a", "b", "c"]))
        } else {
            Action::propose(p, self.below(9) as i64)
        };
        self.act(&action);
    }
}
