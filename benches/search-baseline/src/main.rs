//! Algorithm 5.1 as a bit-packed Stateright model: the speed baseline for the search, and a
//! second opinion on its verdicts. It shares no code with the product.
//!
//! usage: stateright-baseline N CRASHES FALSE_SUSPICIONS PROPERTY [lossy] [late] [prune] [dfs] [threads=K]
//! PROPERTY: agreement | uniform-agreement | termination | rounds
//! `lossy` lifts the clean-crash assumption, `late` the timely-links one.
//! `prune` is a reduction particular to this algorithm: a process that has decided gets no more input.
use stateright::{Checker, Model, Property};

const ROUNDS: usize = 10;
const DECIDED: u8 = 0;

#[derive(Clone, Debug, Default, Hash, PartialEq, Eq)]
struct Process {
    crashed: bool,
    correct: u8,
    round: u8,
    decision: u8,
    heard: [u8; ROUNDS],
    values: [u8; ROUNDS],
    broadcasts: u8,
    last_arrived: u8,
    first_lost: u8,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord)]
struct Message {
    from: u8,
    to: u8,
    broadcast: u8,
    round: u8,
    values: u8,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq)]
struct World {
    processes: Vec<Process>,
    network: Vec<Message>,
    false_suspicions: u8,
}

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Deliver(Message),
    Drop(Message),
    Crash(u8),
    Suspect(u8, u8),
}

struct Flooding {
    n: u8,
    crashes: usize,
    false_suspicions: u8,
    lossy: bool,
    late: bool,
    prune: bool,
    property: String,
}

impl World {
    fn broadcast(&mut self, from: u8, round: u8, values: u8) {
        self.processes[from as usize].broadcasts += 1;
        let broadcast = self.processes[from as usize].broadcasts;
        for to in 0..self.processes.len() as u8 {
            if to != from && !self.processes[to as usize].crashed {
                self.network.push(Message { from, to, broadcast, round, values });
            }
        }
        self.receive(Message { from, to: from, broadcast, round, values });
    }

    fn decide(&mut self, at: u8, value: u8) {
        let p = &mut self.processes[at as usize];
        (p.decision, p.heard, p.values) = (value, [0; ROUNDS], [0; ROUNDS]);
        self.broadcast(at, DECIDED, value);
    }

    fn receive(&mut self, m: Message) {
        let p = &mut self.processes[m.to as usize];
        if p.decision != 0 {
            return;
        }
        if m.round != DECIDED {
            p.heard[m.round as usize] |= 1 << m.from;
            p.values[m.round as usize] |= m.values;
            self.try_round(m.to);
        } else if p.correct >> m.from & 1 == 1 {
            self.decide(m.to, m.values);
        }
    }

    fn try_round(&mut self, at: u8) {
        let p = &mut self.processes[at as usize];
        let r = p.round as usize;
        if p.decision != 0 || p.correct & !p.heard[r] != 0 {
            return;
        }
        let values = p.values[r];
        if p.heard[r] == p.heard[r - 1] {
            self.decide(at, values & values.wrapping_neg());
        } else {
            p.round += 1;
            self.broadcast(at, r as u8 + 1, values);
        }
    }

    fn agree(&self, counts: impl Fn(&Process) -> bool) -> bool {
        self.processes.iter().filter(|p| counts(p)).fold(0, |all, p| all | p.decision).count_ones() <= 1
    }

    fn settled(&self) -> bool {
        let up = (0..).zip(&self.processes).filter(|(_, p)| !p.crashed).fold(0u8, |m, (i, _)| m | 1 << i);
        self.network.is_empty() && self.processes.iter().all(|p| p.crashed || p.correct & !up == 0)
    }
}

impl Model for Flooding {
    type State = World;
    type Action = Action;

    fn init_states(&self) -> Vec<World> {
        let all = (1 << self.n) - 1;
        let mut p = Process { correct: all, round: 1, first_lost: u8::MAX, ..Default::default() };
        p.heard[0] = all;
        let mut w = World { processes: vec![p; self.n as usize], network: vec![], false_suspicions: 0 };
        (0..self.n).for_each(|i| w.broadcast(i, 1, 1 << i));
        w.network.sort();
        vec![w]
    }

    fn actions(&self, w: &World, out: &mut Vec<Action>) {
        for &m in &w.network {
            let sender = &w.processes[m.from as usize];
            if self.lossy || m.broadcast <= sender.first_lost {
                out.push(Action::Deliver(m));
            }
            if sender.crashed && (self.lossy || m.broadcast >= sender.last_arrived) {
                out.push(Action::Drop(m));
            }
        }
        let may_crash = w.processes.iter().filter(|p| p.crashed).count() < self.crashes;
        for (i, p) in (0..).zip(&w.processes).filter(|(_, p)| !p.crashed) {
            if may_crash {
                out.push(Action::Crash(i));
            }
            for (j, q) in (0..).zip(&w.processes).filter(|(j, _)| *j != i && p.correct >> j & 1 == 1) {
                let drained = !w.network.iter().any(|m| m.from == j && m.to == i);
                let allowed = if q.crashed { self.late || drained } else { w.false_suspicions < self.false_suspicions };
                if allowed {
                    out.push(Action::Suspect(i, j));
                }
            }
        }
    }

    fn next_state(&self, w: &World, action: Action) -> Option<World> {
        let mut w = w.clone();
        let track = !self.lossy && self.crashes > 0;
        match action {
            Action::Deliver(m) => {
                w.network.retain(|x| *x != m);
                let sender = &mut w.processes[m.from as usize];
                if track {
                    sender.last_arrived = sender.last_arrived.max(m.broadcast);
                }
                w.receive(m);
            }
            Action::Drop(m) => {
                w.network.retain(|x| *x != m);
                let sender = &mut w.processes[m.from as usize];
                if track {
                    sender.first_lost = sender.first_lost.min(m.broadcast);
                }
            }
            Action::Crash(i) => {
                let p = &mut w.processes[i as usize];
                *p = Process {
                    crashed: true,
                    decision: p.decision,
                    last_arrived: p.last_arrived,
                    first_lost: u8::MAX,
                    ..Default::default()
                };
                w.network.retain(|m| m.to != i);
            }
            Action::Suspect(i, j) => {
                w.false_suspicions += u8::from(!w.processes[j as usize].crashed);
                w.processes[i as usize].correct &= !(1 << j);
                w.try_round(i);
            }
        }
        if self.prune {
            for (i, p) in (0..).zip(&mut w.processes).filter(|(_, p)| p.decision != 0) {
                (p.correct, p.round) = (0, 0);
                w.network.retain(|m| m.to != i);
            }
        }
        w.network.sort();
        Some(w)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("property", |m: &Flooding, w: &World| match m.property.as_str() {
            "agreement" => w.agree(|p| !p.crashed),
            "uniform-agreement" => w.agree(|_| true),
            "termination" => !w.settled() || w.processes.iter().all(|p| p.crashed || p.decision != 0),
            "rounds" => w.processes.iter().all(|p| p.round <= m.n),
            other => panic!("unknown property {other}"),
        })]
    }
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let flag = |name: &str| args.iter().any(|a| a == name);
    let threads = args.iter().find_map(|a| a.strip_prefix("threads=")?.parse().ok()).unwrap_or(1);
    let model = Flooding {
        n: args[0].parse().unwrap(),
        crashes: args[1].parse().unwrap(),
        false_suspicions: args[2].parse().unwrap(),
        property: args[3].clone(),
        lossy: flag("lossy"),
        late: flag("late"),
        prune: flag("prune"),
    };
    let started = std::time::Instant::now();
    let builder = model.checker().threads(threads);
    let (states, found) = if flag("dfs") {
        let c = builder.spawn_dfs().join();
        (c.unique_state_count(), c.discovery("property"))
    } else {
        let c = builder.spawn_bfs().join();
        (c.unique_state_count(), c.discovery("property"))
    };
    let verdict = if found.is_some() { "violated" } else { "holds" };
    println!("{verdict} states={states} seconds={:.3}", started.elapsed().as_secs_f64());
    for action in found.map(|path| path.into_actions()).unwrap_or_default() {
        eprintln!("  {action:?}");
    }
}
