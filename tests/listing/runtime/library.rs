//! The library's algorithms in a run without faults.

use std::collections::VecDeque;
use std::rc::Rc;

use roundtable::listing::runtime::Interpreter;
use roundtable::listing::{Recipe, Stack, library};
use roundtable::model::{Automaton, Effect, Entry, Input, ProcessId, Value};

#[test]
fn every_algorithm_gives_all_processes_the_same_outcome() {
    for shelved in library::ALL.iter().filter(|shelved| shelved.is_algorithm) {
        let stack = Rc::new(Stack::new(Recipe::of(shelved)).unwrap());
        let everyone = [0, 1, 2].map(ProcessId::at);
        let mut processes = everyone.map(|p| Interpreter::new(p, 3, stack.clone()));
        let is_broadcast = shelved.name.ends_with("total-order");
        let request = |p: ProcessId| match is_broadcast {
            true => Input::Request("Broadcast", vec![Value::Entry(Rc::new(Entry { from: p, text: "a".into() }))]),
            false => Input::Request("Propose", vec![Value::Number(p.rank().into())]),
        };
        let mut inputs: VecDeque<_> = everyone.map(|p| (p, Input::Start)).into();
        inputs.extend(everyone.map(|p| (p, request(p))));
        let mut outcomes = [const { Vec::new() }; 3];
        while let Some((p, input)) = inputs.pop_front() {
            for effect in processes[p.index()].handle(&input, None).unwrap().effects {
                let (message, only) = match effect {
                    Effect::Send(to, message) => (message, Some(to)),
                    Effect::Broadcast(message) => (message, None),
                    Effect::Indicate(it) if it.module.layer == 0 => {
                        outcomes[p.index()].push(it.values.clone());
                        continue;
                    }
                    _ => continue,
                };
                let recipients = everyone.into_iter().filter(|&q| only.map_or(q != p, |to| q == to));
                inputs.extend(recipients.map(|q| (q, Input::Receive(p, message.clone()))));
            }
        }
        assert_eq!(outcomes[0].len(), if is_broadcast { 3 } else { 1 }, "{}", shelved.name);
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{}: {outcomes:?}", shelved.name);
    }
}
