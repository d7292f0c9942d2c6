//! A step from the inside. A run keeps no trace, so a step that is on show is taken once more, and watched.

use std::cell::RefCell;
use std::rc::Rc;

use super::Reader;
use crate::listing::program::{Body, Span};
use crate::listing::runtime::{Event, Interpreter, Refusal, Scope, Tracer};
use crate::model::{Address, Effect, Input, ProcessId, RunError};
use crate::scene::Frame;
use crate::scene::annotations::Kind;
use crate::scene::text::Rich;

/// A recovery can fire a rule for every instance there has been. Of so many, the first few and the latest are kept.
const MOST_FIRINGS: usize = 512;
const FIRST_FIRINGS: usize = 16;
/// How often one firing notes a line, and how many things it may say.
const MOST_REPEATS: usize = 3;
const MOST_TRACES: usize = 8;

#[derive(Clone, Debug)]
pub(in crate::scene) struct Trace {
    pub step: usize,
    process: ProcessId,
    pub before: Interpreter,
    pub firings: Vec<Firing>,
    /// Why the step's request or message was not taken.
    pub refusal: Option<(Address, Event, Refusal)>,
    pub error: Option<RunError>,
    /// The first [`Self::MOST_CROSSINGS`], in order.
    pub crossings: Vec<Crossing>,
}

/// Something that comes to a module, or leaves it.
#[derive(Clone, Debug)]
pub(in crate::scene) enum Crossing {
    Taken(Address, Event),
    /// With whether it is held.
    Refused(Address, Event, bool),
    Effect(Address, Effect),
}

/// One run of one rule.
#[derive(Clone, Debug)]
pub(in crate::scene) struct Firing {
    /// An index into its listing's rules.
    pub rule: usize,
    pub event: Option<Event>,
    pub start: Scope,
    /// `None` if it could not run to its end.
    pub end: Option<Scope>,
    /// In the order in which they ran, from its head on.
    pub lines: Vec<u32>,
    /// What the annotations of its statements say.
    pub said: Vec<Rich>,
    /// The last `if` that was false, unless a statement followed it.
    pub declined: Option<(Span, Scope)>,
    pub effects: Vec<Effect>,
}

/// The latest traces. They are right only for one run.
#[derive(Clone, Debug, Default)]
pub(in crate::scene) struct Traces(RefCell<Vec<Rc<Trace>>>);

impl Traces {
    /// Of a step that `p` took up to this frame, or of its start at step 0.
    pub fn of(&self, frame: &Frame, p: ProcessId, step: usize) -> Rc<Trace> {
        let mut known = self.0.borrow_mut();
        if let Some(trace) = known.iter().find(|trace| (trace.process, trace.step) == (p, step)) {
            return trace.clone();
        }
        let (setup, taken) = (frame.setup(), step.checked_sub(1).map(|index| &frame.run.steps()[index]));
        let earlier = (step != frame.number() && step > 0).then(|| frame.run.moment_at(step - 1));
        let process = &earlier.as_ref().unwrap_or(&frame.before).world.host(p).node.process;
        let before = process.inside::<Interpreter>().filter(|_| step > 0).cloned();
        let before = before.unwrap_or_else(|| Interpreter::new(p, setup.processes, setup.stack.clone()));
        let mut trace =
            Trace { step, process: p, before, firings: Vec::new(), refusal: None, error: None, crossings: Vec::new() };
        if let Some(input) = taken.map_or(Some(Input::Start), |step| step.input()) {
            trace.record(&input, taken.and_then(|step| step.cut()), Reader::blank(frame.palette()));
        }
        known.insert(0, Rc::new(trace));
        known.truncate(MOST_TRACES);
        known[0].clone()
    }
}

impl Trace {
    pub const MOST_CROSSINGS: usize = 600;

    /// Takes a step of a process, and returns the rules that fired.
    pub fn firings_of(process: &mut Interpreter, input: &Input, reader: Reader) -> Vec<Firing> {
        let mut recorder = Recorder::new(reader);
        _ = process.trace(input, None, &mut recorder);
        recorder.firings
    }

    fn record(&mut self, input: &Input, cut: Option<usize>, reader: Reader) {
        let mut recorder = Recorder::new(Reader { process: &self.before, ..reader });
        self.error = self.before.clone().trace(input, cut, &mut recorder).err();
        (self.firings, self.refusal, self.crossings) = (recorder.firings, recorder.refusal, recorder.crossings);
    }
}

struct Recorder<'a> {
    reader: Reader<'a>,
    firings: Vec<Firing>,
    /// Those that are running, as indices.
    open: Vec<usize>,
    /// Any later message is one of the process's own.
    has_had_input: bool,
    crossings: Vec<Crossing>,
    refusal: Option<(Address, Event, Refusal)>,
}

impl<'a> Recorder<'a> {
    fn new(reader: Reader<'a>) -> Self {
        Self {
            reader,
            firings: Vec::new(),
            open: Vec::new(),
            has_had_input: false,
            crossings: Vec::new(),
            refusal: None,
        }
    }

    fn cross(&mut self, crossing: Crossing) {
        if self.crossings.len() < Trace::MOST_CROSSINGS {
            self.crossings.push(crossing);
        }
    }
}

impl Firing {
    fn ran(&mut self, line: u32) {
        if self.lines.last() != Some(&line) && self.lines.iter().filter(|&&it| it == line).count() < MOST_REPEATS {
            self.lines.push(line);
        }
    }
}

impl Tracer for Recorder<'_> {
    fn enter(&mut self, body: &Body, event: Option<&Event>, scope: &dyn Fn() -> Scope) {
        let start = scope();
        let rules = &self.reader.wording.listing(start.module.layer).rules;
        if let Some(rule) = rules.iter().position(|rule| rule.body.head == body.head) {
            if self.open.is_empty() && self.firings.len() >= MOST_FIRINGS {
                self.firings.drain(FIRST_FIRINGS..MOST_FIRINGS / 2);
            }
            self.has_had_input |= event.is_some_and(|event| self.reader.is_input(&start.module, event));
            event.into_iter().for_each(|event| self.cross(Crossing::Taken(start.module.clone(), event.clone())));
            self.open.push(self.firings.len());
            let (event, lines, said, effects) = (event.cloned(), Vec::new(), Vec::new(), Vec::new());
            self.firings.push(Firing { rule, event, start, end: None, lines, said, declined: None, effects });
        }
        // A function that a condition calls belongs to no firing.
        if let Some(&index) = self.open.last() {
            self.firings[index].ran(body.head.line);
        }
    }

    fn leave(&mut self, body: &Body, scope: &dyn Fn() -> Scope) {
        let Some(firing) = self.open.last().map(|&index| &mut self.firings[index]) else { return };
        if self.reader.wording.listing(firing.start.module.layer).rules[firing.rule].body.head == body.head {
            firing.end = Some(scope());
            self.open.pop();
        }
    }

    fn statement(&mut self, span: Span, outcome: Option<bool>, scope: &dyn Fn() -> Scope) {
        let Some(firing) = self.open.last().map(|&index| &mut self.firings[index]) else { return };
        firing.ran(span.line);
        firing.declined = (outcome == Some(false)).then(|| (span, scope()));
        let wording = self.reader.wording;
        let annotations = wording.sheet(firing.start.module.layer).annotations.iter();
        let here = annotations.filter(|it| it.kind == Kind::Says && it.statement == Some(span));
        // Where nothing is stored, a `store` has nothing to say.
        let mut here = here.filter(|it| it.stored.is_empty() || wording.setup.is_logged());
        if outcome != Some(false) && firing.said.len() < MOST_REPEATS {
            firing.said.extend(here.find_map(|it| self.reader.fill(it, 0, &scope())));
        }
    }

    fn effect(&mut self, module: &Address, span: Span, effect: &Effect) {
        self.cross(Crossing::Effect(module.clone(), effect.clone()));
        let is_its = |firing: &&mut Firing| firing.start.module == *module && firing.lines.contains(&span.line);
        if let Some(firing) = self.firings.iter_mut().rfind(is_its) {
            firing.effects.push(effect.clone());
        }
    }

    fn refused(&mut self, module: &Address, event: &Event, why: Refusal) {
        self.cross(Crossing::Refused(module.clone(), event.clone(), matches!(why, Refusal::Held(..) | Refusal::Early)));
        if self.reader.is_input(module, event) && !std::mem::replace(&mut self.has_had_input, true) {
            self.refusal = Some((module.clone(), event.clone(), why));
        }
    }
}
