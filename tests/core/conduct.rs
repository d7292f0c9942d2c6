//! What the layers owe one another in every run, whether or not a verdict would show the difference.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use roundtable::check::{Assumption, Moment};
use roundtable::listing::Stack;
use roundtable::model::{Effect, Message, ProcessId, Record, Value, Write};
use roundtable::sim::Step;

use crate::driver::has_logs;
use crate::inside::{instances, interpreter, kind, name, variable};

#[derive(Default)]
pub struct Conduct {
    announced: BTreeSet<Value>,
    /// By instance and epoch.
    written: BTreeMap<Vec<Value>, Value>,
}

impl Conduct {
    pub fn check(&mut self, before: &Moment, step: &Step, after: &Moment) {
        let (Some(p), stack) = (step.actor(), &after.setup().stack) else { return };
        let mut disk: Vec<Rc<Record>> = interpreter(&before.world, p).disk().records().cloned().collect();
        let remembers = [Assumption::NoRestart, Assumption::StableStorage].iter().all(|&a| after.breach(a).is_none());
        for effect in &step.effects {
            if let Effect::Store(record) = effect {
                check_store(stack, record, &disk);
                disk.push(record.clone());
            } else if stack.is_logged {
                assert!(is_backed(stack, effect, &disk), "{effect:?} reveals what is not stored");
            }
            if let (Effect::Broadcast(message), true) = (effect, remembers) {
                self.check_epochs(p, message, after.setup().processes.into());
            }
        }
        if after.world.is_up(p) {
            check_memory(p, after);
        }
    }

    /// A timestamp is its leader's own, is announced once, and carries one value in each instance.
    fn check_epochs(&mut self, p: ProcessId, message: &Message, processes: i64) {
        match parts(message) {
            ("NEWEPOCH", values) => {
                let [Value::Number(ts)] = values[..] else { panic!("{message:?}") };
                assert_eq!(ts % processes, i64::from(p.rank()) % processes);
                assert!(self.announced.insert(ts.into()), "epoch {ts} is announced twice");
            }
            ("WRITE", values) => {
                let earlier = self.written.insert(message.module.keys.clone(), values[0].clone());
                assert_eq!(earlier, None, "a second WRITE: {message:?}");
            }
            _ => {}
        }
    }
}

/// A message's tag, and its values.
fn parts(message: &Message) -> (&str, Vec<Value>) {
    let Value::Sequence(items) = &message.body else { panic!("{message:?}") };
    let Some(Value::Word(tag)) = items.get(0) else { panic!("{message:?}") };
    (tag, items.iter().skip(1).cloned().collect())
}

/// Nothing is written twice, an instance gets one proposal and one decision, and epochs only rise.
fn check_store(stack: &Stack, new: &Record, disk: &[Rc<Record>]) {
    let clashes = |old: &&Rc<Record>| match kind(stack, new) {
        _ if old.module != new.module || old.writes[0].0 != new.writes[0].0 => false,
        ("epoch-change", "lastts") => old.writes[0].1 >= new.writes[0].1,
        ("leader-driven", "val" | "decision") => true,
        _ => old.writes == new.writes,
    };
    assert_eq!(disk.iter().find(clashes), None, "{new:?}");
}

/// Whether the write that this effect reveals has come before it.
fn is_backed(stack: &Stack, effect: &Effect, disk: &[Rc<Record>]) -> bool {
    let writes = |wanted: (&str, &str), keys: &[Value]| -> Vec<Write> {
        let records = disk.iter().filter(|it| kind(stack, it) == wanted && it.module.keys == keys);
        records.map(|record| record.writes[0].1.clone()).collect()
    };
    let has = |wanted, keys: &[Value], value: &Value| {
        writes(wanted, keys).iter().any(|write| match write {
            Write::Whole(whole) => whole == value,
            Write::Added(members) => members.contains(value),
        })
    };
    match effect {
        Effect::Indicate(it) if &*it.event == "Decide" => {
            has(("leader-driven", "decision"), &it.module.keys, &it.values[0])
        }
        Effect::Indicate(it) => has(("total-order", "delivered"), &[], &it.values[1]),
        Effect::Broadcast(message) | Effect::Send(_, message) => {
            match (parts(message), message.module.keys.split_last()) {
                (("DATA", values), _) => has(("reliable-broadcast", "pending"), &[], &Value::sequence(values)),
                (("NEWEPOCH", values), _) => has(("epoch-change", "ts"), &[], &values[0]),
                (("READ", _), Some((_, instance))) => !writes(("leader-driven", "val"), instance).is_empty(),
                (("ACCEPT", _), Some((epoch, instance))) => has(("epoch-consensus", "valts"), instance, epoch),
                _ => true,
            }
        }
        Effect::Store(_) | Effect::Answer(_) => true,
    }
}

fn check_memory(p: ProcessId, moment: &Moment) {
    let (process, setup) = (interpreter(&moment.world, p), moment.setup());
    let top = |name| variable(process, "total-order", &[], name).unwrap();
    if has_logs(setup) {
        let pair = |from, entry| Value::sequence([Value::Process(from), Value::Entry(Rc::new(entry))]);
        let log: Vec<Value> = moment.judge.log(p).iter().map(|it| pair(it.entry.from, it.entry.clone())).collect();
        let Value::Set(unordered) = top("unordered") else { panic!() };
        assert!(log.iter().all(|entry| !unordered.contains(entry)));
        assert_eq!(top("delivered"), Value::sequence(log), "the judge sees the log that the process holds");
    }
    if has_logs(setup) && setup.is_logged() {
        assert_eq!(top("recovering"), Value::Bool(false), "recovery needs no message to finish");
        let Value::Table(proposals) = top("proposals") else { panic!() };
        assert!(proposals.cells.iter().all(|(_, batch)| *batch != Value::set([])));
        for record in process.disk().records().filter(|it| kind(&setup.stack, it) == ("leader-driven", "val")) {
            let held = Write::Whole(proposals.get(&record.module.keys[0]).clone());
            assert_eq!(record.writes[0].1, held, "a stored proposal is never replaced");
        }
    }
    let keys: Vec<Vec<Value>> =
        if has_logs(setup) { instances(process).into_iter().map(|key| vec![key]).collect() } else { vec![vec![]] };
    let of_each = |module, name| keys.iter().map(move |keys| variable(process, module, keys, name).unwrap());
    if setup.has_leader() {
        let shared = |name| variable(process, "epoch-change", &[], name).unwrap();
        assert_eq!(shared("trusted"), Value::Process(moment.world.trusted_by(p)));
        assert!(of_each("leader-driven", "ets").all(|epoch| epoch == shared("lastts")));
    }
    let floods = (0..setup.stack.layers.len() as u8).any(|layer| name(&setup.stack, layer) == "flooding");
    if floods && Assumption::for_safety(setup).iter().all(|&assumption| moment.breach(assumption).is_none()) {
        let last = Value::Number(setup.processes.into());
        assert!(of_each("flooding", "round").all(|round| round <= last), "within its model, flooding takes N rounds");
    }
}
