//! Guided random runs, for spaces too large to finish. They can find a violation, and never prove anything.
//!
//! Uniform choices almost never break a consensus algorithm: a fault bites only while some messages are
//! late. So each run draws a plan that isolates a few processes and aims its faults across that divide.
//! Some plans also leave a crashed process's last words to the isolated alone. Where processes may recover,
//! some runs instead keep all their faults for the first decision.

use std::rc::Rc;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

use super::meter::{Meter, STEP};
use super::rules::{Rules, Trial};
use crate::check::Assumption;
use crate::model::{ProcessId, ProcessSet};
use crate::scenario::Fault;
use crate::sim::{Action, Link, Step, World};

pub(super) struct Hunt<'a> {
    rules: &'a Rules,
    meter: &'a Meter<'a>,
    random: Pcg32,
    pub runs: u64,
}

/// The habits of one run. Each number is a weight, against [`USUAL`] for an ordinary delivery.
struct Plan {
    isolated: ProcessSet,
    /// Messages out of the isolated group, and into it.
    outward: u64,
    inward: u64,
    /// A process that crashes as soon as it may, and whose last words only the isolated are to hear.
    testator: Option<ProcessId>,
    /// Messages to a process that suspects their sender, at most.
    shunned: u64,
    /// False suspicions of the isolated by the rest, and the other way round.
    accuse: u64,
    retaliate: u64,
    crash: u64,
    /// A crash of the process that has just sent or decided something.
    crash_after_speaking: u64,
    drop: u64,
    notice: u64,
    mend: u64,
    /// A queued request.
    ask: u64,
    /// Whether each process gets its messages oldest first, apart from those that are kept back.
    in_order: bool,
    /// No fault happens before this step.
    calm: usize,
}

/// The first process to decide crashes unheard, and those that helped it restart. The isolated hear nothing until then.
struct Ambush {
    decider: Option<ProcessId>,
}

const USUAL: u64 = 1 << 12;
/// What has at most this weight hardly happens while anything else can.
const KEPT_BACK: u64 = 4;
/// For one run. Only a start with thousands of messages in flight comes near it.
const MOST_WORK: u64 = 50_000_000;

impl<'a> Hunt<'a> {
    pub fn new(rules: &'a Rules, meter: &'a Meter) -> Self {
        Self { rules, meter, random: Pcg32::seed_from_u64(0), runs: 0 }
    }

    /// Makes whole runs until the meter's turn is over.
    pub fn advance(&mut self) -> Option<Vec<Rc<Step>>> {
        while !self.meter.is_turn_over() {
            self.runs += 1;
            if let Some(steps) = self.run() {
                return Some(steps);
            }
        }
        None
    }

    fn run(&mut self) -> Option<Vec<Rc<Step>>> {
        let (rules, mut trial, mut steps) = (self.rules, self.rules.start.clone(), Vec::<Rc<Step>>::new());
        let processes = usize::from(rules.setup.processes);
        let longest = 200 + 4 * processes.pow(3) + (4 * trial.world().network.len()).min(2000);
        let mut plan = self.plan(rules.start.world());
        let mut ambush =
            (rules.has_left(&trial, Fault::Recoveries) && self.below(4) == 0).then_some(Ambush { decider: None });
        let give_up = self.meter.work() + MOST_WORK;
        while steps.len() < longest && self.meter.work() < give_up {
            // Some failures take two acts, with another divide in the second.
            if ambush.is_none() && self.below(8 * processes.pow(2) as u64) == 0 {
                plan = Plan { calm: 0, ..self.plan(trial.world()) };
            }
            let options = rules.options(&trial);
            self.meter.spend(2 * STEP + 4 * (options.len() + processes.pow(2)) as u64);
            let weight = |action| {
                let ambushed = ambush.as_ref().and_then(|ambush| ambush.weight(action, plan.isolated));
                ambushed.unwrap_or_else(|| plan.weight(action, rules, &trial, &steps))
            };
            let mut weights: Vec<u64> = options.iter().map(weight).collect();
            if plan.in_order {
                favour_the_oldest(&options, &mut weights);
            }
            let mut ticket = self.below(Some(weights.iter().sum()).filter(|&total| total > 0)?);
            let chosen =
                weights.iter().position(|&weight| ticket.checked_sub(weight).map(|rest| ticket = rest).is_none())?;
            let step = rules.take(&mut trial, &options[chosen])?;
            self.meter.spend_on_rules(step.work);
            ambush.iter_mut().for_each(|ambush| ambush.note(&step));
            steps.push(Rc::new(step));
            if rules.solved_under(&trial).is_some() {
                return Some(steps);
            }
            if rules.is_spoilt(&trial) || rules.is_flooded(&trial) {
                break;
            }
        }
        None
    }

    fn plan(&mut self, world: &World) -> Plan {
        let processes = u64::from(world.setup.processes);
        // Early ranks lead, so they are the likelier victims.
        let mut victim = || ProcessId::at(self.below(processes).min(self.below(2 * processes)) as usize);
        let victims = [victim(), victim(), victim()];
        let count = self.pick(&[1, 1, 1, 2, 3]) as usize;
        let horizon = self.pick(&[1, processes, processes.pow(2), 4 * processes.pow(2)]);
        let plan = Plan {
            isolated: victims[..count].iter().copied().collect(),
            outward: self.pick(&[1, 1, USUAL / 16, USUAL]),
            inward: self.pick(&[1, USUAL / 16, USUAL, USUAL * 16]),
            testator: None,
            shunned: self.pick(&[1, u64::MAX]),
            accuse: self.pick(&[1, USUAL / 16, USUAL, USUAL * 16]),
            retaliate: self.pick(&[1, 1, USUAL / 16, USUAL * 16]),
            crash: self.pick(&[1, USUAL / 64, USUAL / 4]),
            crash_after_speaking: self.pick(&[1, USUAL / 4, USUAL * 4]),
            drop: self.pick(&[1, USUAL, USUAL * 16]),
            notice: self.pick(&[USUAL / 16, USUAL, USUAL * 16]),
            mend: self.pick(&[USUAL / 64, USUAL / 4, USUAL * 4]),
            ask: if world.later().is_empty() {
                USUAL
            } else {
                self.pick(&[KEPT_BACK * 4, USUAL / 16, USUAL, USUAL * 16])
            },
            in_order: self.below(3) == 0,
            calm: self.below(horizon) as usize,
        };
        let testator = world.up().iter().find(|_| self.below(2) == 0);
        if testator.is_none_or(|p| plan.isolated.contains(p)) || self.below(3) > 0 {
            return plan;
        }
        // What only the isolated know stays a secret while they are kept waiting, and are themselves heard.
        Plan {
            testator,
            inward: self.pick(&[USUAL / 64, USUAL]),
            outward: USUAL,
            shunned: 1,
            accuse: USUAL * 16,
            retaliate: 1,
            notice: USUAL * 16,
            in_order: true,
            calm: self.pick(&[0, plan.calm as u64]) as usize,
            ..plan
        }
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.random.next_u64() % bound
    }

    fn pick(&mut self, choices: &[u64]) -> u64 {
        choices[self.below(choices.len() as u64) as usize]
    }
}

impl Plan {
    fn weight(&self, action: &Action, rules: &Rules, trial: &Trial, steps: &[Rc<Step>]) -> u64 {
        let world = trial.world();
        let across = |Link { from, to }: Link, outward, inward, within| match (
            self.isolated.contains(from),
            self.isolated.contains(to),
        ) {
            (true, false) => outward,
            (false, true) => inward,
            (true, true) | (false, false) => within,
        };
        let fault = |weight| if steps.len() < self.calm { 1 } else { weight };
        match *action {
            _ if breaks_clean_crash(action, rules, trial) => 0,
            Action::Crash(p) if self.testator == Some(p) => fault(USUAL * 64),
            Action::Deliver(link, _) if self.testator == Some(link.from) => {
                if self.isolated.contains(link.to) {
                    USUAL * 4
                } else {
                    KEPT_BACK
                }
            }
            Action::Drop(link, _) if self.testator == Some(link.from) => {
                if self.isolated.contains(link.to) {
                    1
                } else {
                    USUAL / 16
                }
            }
            Action::Deliver(link, _) => {
                let is_shunned = world.host(link.to).suspected.contains(link.from);
                across(link, self.outward, self.inward, USUAL).min(if is_shunned { self.shunned } else { u64::MAX })
            }
            Action::Drop(..) => self.drop,
            Action::Suspect { target, .. } if !world.is_up(target) => self.notice,
            Action::Suspect { observer, target, .. } => {
                fault(across(Link { from: target, to: observer }, self.accuse, self.retaliate, 1))
            }
            Action::Crash(p) => fault(match steps.last().filter(|step| step.actor() == Some(p)) {
                Some(step) if !step.observations.is_empty() => self.crash_after_speaking * 4,
                Some(step) if !step.sent.is_empty() => self.crash_after_speaking,
                Some(_) | None if self.isolated.contains(p) => self.crash,
                Some(_) | None => self.crash / 8 + 1,
            }),
            Action::Recover(_) | Action::Restore { .. } => self.mend,
            Action::Request(..) => self.ask,
            _ => USUAL,
        }
    }
}

impl Ambush {
    fn note(&mut self, step: &Step) {
        let decides = step.decision().is_some() || step.logged().next().is_some();
        self.decider = self.decider.or(step.actor().filter(|_| decides));
    }

    /// `None` leaves it to the plan.
    fn weight(&self, action: &Action, isolated: ProcessSet) -> Option<u64> {
        Some(match (action, self.decider) {
            (Action::Deliver(link, _), None) if isolated.contains(link.to) => KEPT_BACK,
            (Action::Deliver(..), None) => USUAL,
            (Action::Crash(_) | Action::Suspect { .. }, None) => 1,
            (&Action::Crash(p), Some(decider)) if p == decider => USUAL << 16,
            (&Action::Crash(p), Some(_)) if !isolated.contains(p) => USUAL << 8,
            (&Action::Recover(p), Some(decider)) if p != decider => USUAL << 12,
            (Action::Drop(link, _), Some(decider)) if link.from == decider => USUAL << 12,
            _ => return None,
        })
    }
}

/// Keeps back all but one message to each process. Deliveries are listed oldest first.
fn favour_the_oldest(options: &[Action], weights: &mut [u64]) {
    let mut served = ProcessSet::EMPTY;
    for (action, weight) in options.iter().zip(weights).filter(|(_, weight)| **weight > KEPT_BACK) {
        if let Action::Deliver(Link { to, .. }, _) = *action {
            *weight = if served.contains(to) { 0 } else { *weight };
            served.insert(to);
        }
    }
}

fn breaks_clean_crash(action: &Action, rules: &Rules, trial: &Trial) -> bool {
    let world = trial.world();
    let Some((link, which)) = action.message().filter(|(link, _)| !world.is_up(link.from)) else { return false };
    let Some(envelope) = world.network.find(link, which) else { return false };
    rules.keeps(Assumption::CleanCrash)
        && if matches!(action, Action::Drop(..)) {
            envelope.send < trial.last_arrived(link.from)
        } else {
            trial.first_dropped(link.from).is_some_and(|dropped| dropped < envelope.send)
        }
}
