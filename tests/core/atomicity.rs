//! The register's judge against brute force, on random histories.

use roundtable::check::{Judge, Property, Status, Witness};
use roundtable::interface::{self, Observation, OperationId};
use roundtable::model::{ProcessId, Value};

use crate::random::{Dice, cases};

#[derive(Clone, Debug)]
struct Operation {
    id: OperationId,
    is_write: bool,
    value: Value,
    began: usize,
    ended: Option<usize>,
}

impl Operation {
    fn precedes(&self, other: &Self) -> bool {
        self.ended.is_some_and(|ended| ended < other.began)
    }
}

/// Tries every order of the operations that are left. One that is unfinished may also be left out.
fn is_atomic(left: &[&Operation], value: &Value) -> bool {
    left.iter().all(|it| it.ended.is_none())
        || (0..left.len()).any(|index| {
            let (next, rest) = (left[index], [&left[..index], &left[index + 1..]].concat());
            let fits = next.is_write || next.ended.is_some() && next.value == *value;
            fits && !rest.iter().any(|other| other.precedes(next)) && is_atomic(&rest, &next.value)
        })
}

fn is_regular(all: &[Operation]) -> bool {
    let writes = || all.iter().filter(|it| it.is_write);
    all.iter().filter(|it| !it.is_write && it.ended.is_some()).all(|read| {
        let last = writes().rfind(|write| write.precedes(read)).map_or(&Value::Nil, |write| &write.value);
        let overlaps = |write: &&Operation| !write.precedes(read) && !read.precedes(write);
        read.value == *last || writes().filter(overlaps).any(|write| write.value == read.value)
    })
}

struct History {
    judge: Judge,
    all: Vec<Operation>,
    open: Vec<Option<usize>>,
    now: usize,
}

impl History {
    fn new(interface: &str, processes: usize) -> Self {
        let judge = Judge::of(interface::named(interface).unwrap().0, processes as u8);
        Self { judge, all: Vec::new(), open: vec![None; processes], now: 0 }
    }

    fn call(&mut self, p: ProcessId, written: Option<Value>) {
        let id = (p, self.all.iter().filter(|it| it.id.0 == p).count() as u32);
        let (is_write, value) = (written.is_some(), written.clone().unwrap_or_default());
        self.now += 1;
        self.open[p.index()] = Some(self.all.len());
        self.all.push(Operation { id, is_write, value, began: self.now, ended: None });
        self.judge.observe(p, &Observation::Called(written));
    }

    fn answer(&mut self, p: ProcessId, read: Value) {
        let operation = &mut self.all[self.open[p.index()].take().unwrap()];
        let read = (!operation.is_write).then_some(read);
        self.now += 1;
        (operation.ended, operation.value) = (Some(self.now), read.clone().unwrap_or(operation.value.clone()));
        self.judge.observe(p, &Observation::Returned(read));
    }

    /// Reads mostly return one of the latest writes, or nearly every history would fail at once.
    fn go_on(&mut self, dice: &mut Dice, writers: usize, values: usize) {
        let p = ProcessId::at(dice.below(self.open.len()));
        let written = self.all.iter().filter(|it| it.is_write).map(|it| it.value.clone());
        let written: Vec<Value> = [Value::Nil].into_iter().chain(written).collect();
        if self.open[p.index()].is_none() {
            let value = Value::Number(if values == 0 { self.now } else { dice.below(values) } as i64);
            self.call(p, (p.index() < writers && !dice.one_in(3)).then_some(value));
        } else if dice.one_in(12) {
            self.open[p.index()] = None;
            self.judge.observe(p, &Observation::Crashed);
            let log = Default::default();
            self.judge.observe(p, &Observation::Restarted { has_proposed: false, decision: None, log });
        } else {
            let back = [0, 0, 0, 0, 1, 1, 2, 3][dice.below(8)];
            self.answer(p, written[written.len().saturating_sub(1 + back)].clone());
        }
    }

    fn holds(&self, property: Property) -> bool {
        self.judge.status(property, false) == Status::Holds
    }

    fn find(&self, id: OperationId) -> &Operation {
        self.all.iter().find(|it| it.id == id).unwrap()
    }
}

#[test]
fn the_judge_agrees_with_brute_force_after_every_event() {
    let (mut atomic, mut only_regular, mut neither) = (0, 0, 0);
    for seed in 0..cases(3_000) {
        let mut dice = Dice::new(seed);
        let (processes, values, has_one_writer) = (2 + dice.below(3), dice.below(4), dice.one_in(2));
        let interface = if has_one_writer { "(1, N)-AtomicRegister" } else { "(N, N)-AtomicRegister" };
        let mut history = History::new(interface, processes);
        for _ in 0..22 {
            history.go_on(&mut dice, if has_one_writer { 1 } else { processes }, values);
            let expected = is_atomic(&Vec::from_iter(&history.all), &Value::Nil);
            assert_eq!(history.holds(Property::Atomicity), expected, "seed {seed}: {:#?}", history.all);
            if has_one_writer {
                let expected = is_regular(&history.all);
                assert_eq!(history.holds(Property::Regularity), expected, "seed {seed}: {:#?}", history.all);
            }
        }
        match history.judge.witness(Property::Atomicity) {
            None => atomic += 1,
            Some(Witness::Stale { read, newer }) => {
                assert!(history.find(newer.id).precedes(history.find(read.id)), "seed {seed}");
                assert_ne!(read.value, newer.value, "seed {seed}");
                *if has_one_writer && is_regular(&history.all) { &mut only_regular } else { &mut neither } += 1;
            }
            Some(other) => panic!("seed {seed}: {other:?}"),
        }
    }
    assert!(atomic > 300 && only_regular > 30 && neither > 300, "{atomic}, {only_regular}, {neither}");
}

#[test]
fn a_long_history_leaves_the_judge_as_little_to_do_as_a_short_one() {
    let [one, other, reader] = [0, 1, 2].map(ProcessId::at);
    let mut judge = History::new("(N, N)-AtomicRegister", 3).judge;
    for round in 0..5_000 {
        // Two writes of one value overlap, so the read could be of either.
        let value = Some(Value::Number(round % 2));
        [one, other].into_iter().for_each(|p| judge.observe(p, &Observation::Called(value.clone())));
        judge.observe(reader, &Observation::Called(None));
        judge.observe(reader, &Observation::Returned(value));
        [one, other].into_iter().for_each(|p| judge.observe(p, &Observation::Returned(None)));
        assert!(judge.effort() <= 4, "round {round}");
    }
    assert_eq!((judge.witness(Property::Atomicity), judge.sources().map(|it| it.len())), (None, Some(5_000)));
}
