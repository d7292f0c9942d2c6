//! One process, p2 of three, that runs small listings and tells its effects as text.

use std::rc::Rc;

use roundtable::listing::runtime::Interpreter;
use roundtable::listing::{Recipe, Stack};
use roundtable::model::{Address, Automaton, Effect, Input, Message, ProcessId, Reaction, Value, Write};

pub const P1: ProcessId = ProcessId::at(0);
pub const P3: ProcessId = ProcessId::at(2);

#[derive(Clone)]
pub struct Probe {
    pub process: Interpreter,
    /// What its first step did.
    pub started: String,
}

/// A module on top, called `t`, whose rules begin in line 3.
pub fn top(uses: &str, rules: &str) -> String {
    module("Top, instance t", uses, rules)
}

pub fn module(implements: &str, uses: &str, rules: &str) -> String {
    let uses = if uses.is_empty() { String::new() } else { format!("Uses: {uses}.") };
    format!("Implements: {implements}.\n{uses}\n{}\n", rules.trim_start_matches('\n'))
}

pub fn numbers(numbers: &[i64]) -> Vec<Value> {
    numbers.iter().copied().map(Value::Number).collect()
}

impl Probe {
    /// The first listing is on top.
    pub fn of(listings: &[&str]) -> Self {
        Self::from(Recipe { listings: listings.iter().map(|&text| text.into()).collect(), ..Recipe::default() })
    }

    /// Of a module on top that uses nothing.
    pub fn alone(rules: &str) -> Self {
        Self::of(&[&top("", rules)])
    }

    pub fn from(recipe: Recipe) -> Self {
        let process = Interpreter::new(ProcessId::at(1), 3, Rc::new(Stack::new(recipe).unwrap()));
        let mut probe = Self { process, started: String::new() };
        probe.started = probe.take(Input::Start);
        probe
    }

    /// The step's effects, or its error.
    pub fn take(&mut self, input: Input) -> String {
        match self.process.handle(&input, None) {
            Ok(Reaction { effects, .. }) => told(&effects),
            Err(error) => format!("line {}: {}", error.line, error.cause),
        }
    }

    pub fn ask(&mut self, request: &'static str, values: &[i64]) -> String {
        self.take(Input::Request(request, numbers(values)))
    }

    pub fn go(&mut self) -> String {
        self.ask("go", &[])
    }

    /// A message from p1, on the first of that module's `Uses`.
    pub fn receive(&mut self, layer: u8, keys: &[i64], tag: &str, values: &[i64]) -> String {
        let body = Value::sequence([Value::word(tag)].into_iter().chain(numbers(values)));
        self.take(Input::Receive(
            P1,
            Rc::new(Message { module: Address { layer, keys: numbers(keys) }, port: 0, body }),
        ))
    }

    pub fn restart(&mut self) -> String {
        self.process.crash();
        self.take(Input::Recover)
    }
}

pub fn told(effects: &[Effect]) -> String {
    let listed = |values: &[Value]| values.iter().map(Value::to_string).collect::<Vec<_>>().join(" ");
    let tell = |effect: &Effect| match effect {
        Effect::Send(to, message) => format!("{} to {to}", message.body),
        Effect::Broadcast(message) => format!("{} to all", message.body),
        Effect::Indicate(it) if &*it.event == "say" => listed(&it.values),
        Effect::Indicate(it) => format!("{} {}", it.event, listed(&it.values)),
        Effect::Answer(from) => format!("answer from {from}"),
        Effect::Store(record) => {
            let writes = record.writes.iter().map(|(name, write)| match write {
                Write::Whole(value) => format!(" {name}={value}"),
                Write::Added(members) => format!(" {name}+{}", listed(members)),
            });
            format!("store{} in {}B", writes.collect::<String>(), record.bytes)
        }
    };
    effects.iter().map(tell).collect::<Vec<_>>().join("; ")
}

/// What these statements say, or their error. They begin in line 4.
pub fn run(statements: &str) -> String {
    let indented: String = statements.lines().map(|line| format!("    {line}\n")).collect();
    Probe::alone(
        &format!("upon event ⟨ t, Go ⟩ do\n{indented}").replace("say ", "trigger ⟨ t, Say | ").replace(" !", " ⟩"),
    )
    .go()
}

pub fn value(expression: &str) -> String {
    run(&format!("say {expression} !"))
}
