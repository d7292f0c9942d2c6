//! The library's listings in corners that random runs seldom reach.

use std::rc::Rc;

use roundtable::listing::{Recipe, library};
use roundtable::model::{Address, Automaton, Effect, Entry, Input, Message, ProcessId, Value};

use super::probe::{P1, P3, Probe, numbers};

fn probe(algorithm: &str) -> Probe {
    Probe::from(Recipe::of(library::find(algorithm).unwrap()))
}

/// For the first of that module's `Uses`.
fn message(from: ProcessId, layer: u8, key: i64, body: Vec<Value>) -> Input {
    let module = Address { layer, keys: numbers(&[key]) };
    Input::Receive(from, Rc::new(Message { module, port: 0, body: Value::sequence(body) }))
}

#[test]
fn of_two_values_under_one_timestamp_a_leader_takes_the_later_ranks() {
    for (other, taken) in [(P1, 9), (P3, 4)] {
        let mut probe = probe("leader-driven");
        let write = Value::sequence([Value::word("WRITE"), Value::Number(9)]);
        let module = Address { layer: 3, keys: numbers(&[0]) };
        probe.take(Input::Receive(P1, Rc::new(Message { module, port: 1, body: write })));
        probe.ask("Propose", &[1]);
        probe.take(Input::Suspect(P1));
        let state = message(other, 3, 2, [vec![Value::word("STATE")], numbers(&[0, 4])].concat());
        assert_eq!(probe.take(state), format!("[WRITE, {taken}] to all"));
    }
}

fn batch(texts: std::ops::Range<i64>) -> Vec<Value> {
    let entry = |text: i64| Value::Entry(Rc::new(Entry { from: P1, text: text.to_string().into() }));
    vec![Value::word("DECIDED"), Value::set(texts.map(|text| Value::sequence([Value::Process(P1), entry(text)])))]
}

fn deliveries(probe: &mut Probe, input: &Input) -> usize {
    let effects = probe.process.handle(input, None).unwrap().effects;
    effects.iter().filter(|effect| matches!(effect, Effect::Indicate(it) if &*it.event == "Deliver")).count()
}

/// Each of these steps is past the fixed part of the limits on work and on effects.
#[test]
fn the_limits_grow_with_the_instances_of_a_long_run() {
    const ROUNDS: i64 = 3_000;
    let mut probe = probe("logged-total-order");
    let mut decide = |round| deliveries(&mut probe, &message(P1, 2, round, batch(round..round + 1)));
    assert_eq!((2..=ROUNDS).map(&mut decide).sum::<usize>(), 0);
    assert_eq!(decide(1), ROUNDS as usize);
    assert_eq!(probe.take(Input::Suspect(P1)).matches("DECIDED").count(), ROUNDS as usize);
    probe.process.crash();
    assert_eq!(deliveries(&mut probe, &Input::Recover), ROUNDS as usize);
}

#[test]
fn the_limits_grow_with_a_long_message() {
    let mut probe = probe("logged-total-order");
    assert_eq!(deliveries(&mut probe, &message(P1, 2, 1, batch(0..8_000))), 8_000);
}
