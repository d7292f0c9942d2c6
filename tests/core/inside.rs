//! Looks inside the processes of a run: at their variables, their disks, their messages and the lines that they ran.

use roundtable::listing::Stack;
use roundtable::listing::program::{Body, Span};
use roundtable::listing::runtime::{Event, Interpreter, Refusal, Scope, Tracer};
use roundtable::model::{Address, Effect, Message, ProcessId, Record, Value};
use roundtable::sim::World;

use crate::driver::{Driver, p};

pub fn interpreter(world: &World, p: ProcessId) -> &Interpreter {
    world.host(p).node.process.inside().unwrap()
}

/// A layer's name in the library. Both forms of 5.7 go by the plain one's.
pub fn name(stack: &Stack, layer: u8) -> &'static str {
    stack.layers[usize::from(layer)].shelved.map_or("own", |it| it.name).trim_start_matches("logged-")
}

/// As `epoch-consensus.2.5 [READ]`, for epoch 5 of instance 2.
pub fn spelled(stack: &Stack, message: &Message) -> String {
    let keys: String = message.module.keys.iter().map(|key| format!(".{key}")).collect();
    format!("{}{keys} {}", name(stack, message.module.layer), message.body)
}

/// The module of a record, and the first variable that it writes.
pub fn kind<'a>(stack: &Stack, record: &'a Record) -> (&'static str, &'a str) {
    (name(stack, record.module.layer), &record.writes[0].0)
}

/// A variable of the first layer of this name.
pub fn variable(process: &Interpreter, module: &str, keys: &[Value], variable: &str) -> Option<Value> {
    let stack = process.stack();
    let layer = (0..stack.layers.len() as u8).find(|&layer| name(stack, layer) == module)?;
    let scope = process.scope(&Address { layer, keys: keys.to_vec() })?;
    Some(scope.variables[stack.layers[usize::from(layer)].listing.variable(variable).expect(variable)].clone())
}

/// The consensus instances beneath total order.
pub fn instances(process: &Interpreter) -> Vec<Value> {
    let mut keys: Vec<Value> = process.latest_members(&Address::default(), 1).cloned().collect();
    keys.reverse();
    keys
}

impl Driver {
    pub fn stack(&self) -> &Stack {
        &self.end().setup().stack
    }

    pub fn process(&self, rank: usize) -> &Interpreter {
        interpreter(&self.end().world, p(rank))
    }

    /// As it is shown.
    pub fn variable(&self, rank: usize, module: &str, keys: &[i64], name: &str) -> String {
        let keys: Vec<Value> = keys.iter().map(|&key| key.into()).collect();
        variable(self.process(rank), module, &keys, name).expect(module).to_string()
    }

    /// The records on a disk that are of this [`kind`].
    pub fn stored(&self, rank: usize, wanted: (&str, &str)) -> Vec<&Record> {
        self.process(rank).disk().records().map(|it| &**it).filter(|it| kind(self.stack(), it) == wanted).collect()
    }

    /// How often the module has run a statement that holds this text, in the whole run after its start.
    pub fn ran(&self, module: &str, text: &str) -> usize {
        let mut counter = Counter { stack: self.stack(), module, text, count: 0 };
        let is_it = |layer| name(self.stack(), layer as u8) == module;
        let mut layers = self.stack().layers.iter().enumerate();
        assert!(layers.any(|(index, it)| is_it(index) && it.listing.text.contains(text)), "no `{text}` in {module}");
        let mut moment = self.run().moment_at(0);
        for step in self.run().steps() {
            if let (Some(p), Some(input)) = (step.actor(), step.input()) {
                interpreter(&moment.world, p).clone().trace(&input, step.cut(), &mut counter).unwrap();
            }
            moment.replay(step);
        }
        counter.count
    }
}

struct Counter<'a> {
    stack: &'a Stack,
    module: &'a str,
    text: &'a str,
    count: usize,
}

impl Tracer for Counter<'_> {
    fn enter(&mut self, _: &Body, _: Option<&Event>, _: &dyn Fn() -> Scope) {}

    fn leave(&mut self, _: &Body, _: &dyn Fn() -> Scope) {}

    fn statement(&mut self, span: Span, _: Option<bool>, scope: &dyn Fn() -> Scope) {
        let layer = scope().module.layer;
        let source = self.stack.layers[usize::from(layer)].listing.source(span);
        self.count += usize::from(name(self.stack, layer) == self.module && source.contains(self.text));
    }

    fn effect(&mut self, _: &Address, _: Span, _: &Effect) {}

    fn refused(&mut self, _: &Address, _: &Event, _: Refusal) {}
}
