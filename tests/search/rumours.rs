//! Rumours and shared walks, against the searches that use neither.

use roundtable::check::Property;
use roundtable::scenario::{Fault, Faults};
use roundtable::search::Verdict::{Holds, Unknown, Violated};
use roundtable::search::{Engine, Method, Question};

use crate::differential::reach;
use crate::listings::{check, consensus};
use crate::random::{Walk, seeds};
use crate::table::setup;
use crate::{ask_by, ask_on, proposals, question};

const RELAYING: [&str; 6] = [
    "total-order",
    "total-order/hierarchical",
    "total-order/flooding-uniform",
    "total-order/leader-driven",
    "eager-reliable-broadcast",
    "waiting-causal-broadcast",
];

/// Starts that are too early for the unreduced search. Half of the questions are ones that a random run has answered.
#[test]
fn the_strict_search_agrees_on_stacks_that_relay() {
    let (stacks, mut verdicts) = (RELAYING.map(setup), Vec::new());
    for seed in seeds(90) {
        let mut walk = Walk::among(&stacks, seed, &[3, 3, 4]);
        walk.set_out(8);
        let (text, engine) = (walk.text.clone(), walk.pick(&[Engine::Fastest, Engine::Fastest, Engine::Listings]));
        let reached = if walk.one_in(2) { reach(&mut walk) } else { None };
        let question = reached.clone().unwrap_or_else(|| {
            let mut faults: Faults = walk.faults();
            faults[Fault::Recoveries] = 0;
            let property = walk.pick(&[Property::TotalOrder, Property::UniformTotalOrder, Property::FifoOrder]);
            Question { lifted: walk.lifted(), ..Question::breaking(property, faults) }
        });
        let verdict = |method| ask_on(engine, method, 3_000_000, &text, &question).verdict;
        let (ours, theirs) = (verdict(Method::Reduced), reached.map_or_else(|| verdict(Method::Strict), |_| Violated));
        if ours != Unknown && theirs != Unknown {
            assert_eq!(ours, theirs, "seed {seed}:\n{text}{}", question.lines());
            verdicts.push(ours);
        }
    }
    let count = |verdict| verdicts.iter().filter(|&&it| it == verdict).count();
    assert!(count(Holds).min(count(Violated)) * 10 > seeds(90).count(), "{verdicts:?}");
}

#[test]
fn shared_walks_lead_to_the_very_same_states() {
    for (algorithm, faults) in [
        ("flooding", "allow crashes 2"),
        ("flooding", "allow false-suspicions 2"),
        ("flooding-uniform", "allow crashes 2"),
        ("hierarchical-uniform", "allow crashes 2"),
    ] {
        let text = proposals(algorithm, 4);
        let question = question(&text, &format!("goal integrity violated; {faults}"));
        let [shared, strict] = [Method::Reduced, Method::Strict].map(|it| ask_by(it, 100_000_000, &text, &question));
        assert_eq!((shared.verdict, shared.states), (Holds, strict.states), "{algorithm}, {faults}");
    }
}

#[test]
fn relays_multiply_no_states() {
    let text = "algorithm total-order\nprocesses 3\nbroadcast p1 a\nbroadcast p2 b\n";
    let question = question(text, "goal total-order violated; allow crashes 1");
    for engine in [Engine::Fastest, Engine::Listings] {
        let [rumours, strict] =
            [Method::Reduced, Method::Strict].map(|it| ask_on(engine, it, 100_000_000, text, &question));
        assert_eq!((rumours.verdict, strict.verdict), (Holds, Holds));
        assert!(rumours.states * 2 < strict.states, "{} and {}", rumours.states, strict.states);
    }
}

/// Its senders ignore a PING and nobody asks whose it is, but p3 counts them.
#[test]
fn a_second_copy_counts_where_a_process_counts_them() {
    let rules = "
upon event ⟨ c, Init ⟩ do
    pings := 0; listens := rank(self) = 3
upon event ⟨ c, Propose | v ⟩ do
    if ¬listens then trigger ⟨ beb, Broadcast | [PING] ⟩
upon event ⟨ beb, Deliver | p, [PING] ⟩ do
    if listens then
        pings := pings + 1
        if pings = 2 then trigger ⟨ c, Decide | 9 ⟩";
    check(&consensus(3, rules), "goal validity violated", Violated);
}

/// A rumour can come after its sender is suspected, which no message on a timely link can.
#[test]
fn a_rumour_that_comes_too_late_is_no_counterexample() {
    let rules = "Assumes: timely-links.
upon event ⟨ c, Init ⟩ do
    heard := FALSE; alarmed := FALSE
upon event ⟨ c, Propose | v ⟩ do
    if rank(self) = 1 then trigger ⟨ beb, Broadcast | [PING] ⟩
upon event ⟨ P, Crash | p ⟩ do
    if rank(p) = 1 then alarmed := TRUE
upon event ⟨ beb, Deliver | p, [PING] ⟩ do
    if ¬heard then
        heard := TRUE
        if alarmed then trigger ⟨ c, Decide | 9 ⟩";
    let (text, lines) = (consensus(3, rules), "goal validity violated; allow crashes 1");
    check(&text, lines, Holds);
    check(&text, &format!("{lines}; lift timely-links"), Violated);
    let states = |method| ask_by(method, 100_000_000, &text, &question(&text, lines)).states;
    assert!(states(Method::Reduced) > states(Method::Strict), "the rumour was tried first");
}
