//! Runs a stack of listings as one process.
//!
//! [`operate`] and [`apply`] work out values, a `Run` runs one rule of one module, and a `Step` carries out all that
//! follows from one input. Nothing here is re-entered: a rule only lists its deeds, and the step does them afterwards.

mod agenda;
mod blanks;
mod bytes;
mod cohorts;
mod disk;
mod evaluate;
mod execute;
mod functions;
mod instances;
pub mod limits;
mod module;
mod operators;
mod proposals;
mod recovery;
mod setting;
mod step;
mod trace;
mod wording;

use std::rc::Rc;

pub use disk::Disk;
pub(super) use evaluate::has_shape;
pub use functions::apply;
pub use module::Event;
pub(super) use module::{Module, Status};
pub use operators::{index, members, negate, operate, truth};
pub(super) use setting::Setting;
pub use trace::{Refusal, Scope, Tracer};

use self::cohorts::{Cohorts, Pace};
use self::evaluate::{Fit, Run};
use self::limits::Budget;
use super::Stack;
use super::program::Expression;
use crate::model::{Address, Automaton, Input, ProcessId, ProcessSet, Reaction, Round, RunError, Sorted, Value};

/// A tree of modules, and a disk. A copy shares all of it until one of the two changes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Interpreter {
    pub(super) setting: Rc<Setting>,
    /// Empty before the first input and after a crash. A module lies beneath the one whose keys begin its own.
    pub(super) modules: Sorted<Rc<Address>, Rc<Module>>,
    pub(super) suspected: ProcessSet,
    pub(super) disk: Disk,
    /// How much it has been handed so far, with which its [`limits`] grow.
    handed: Aside<u32>,
    /// The members that are not among its modules, if any.
    cohorts: Option<Rc<Cohorts>>,
    pace: Aside<Pace>,
}

/// History or bookkeeping, in which two processes may differ and still be the same.
#[derive(Clone, Debug, Default)]
pub(super) struct Aside<T>(pub T);

impl<T> PartialEq for Aside<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Aside<T> {}

impl<T> std::hash::Hash for Aside<T> {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Interpreter {
    /// One that has yet to get [`Input::Start`].
    pub fn new(me: ProcessId, processes: u8, stack: Rc<Stack>) -> Self {
        Self {
            setting: Rc::new(Setting::new(me, processes, stack)),
            modules: Sorted::default(),
            suspected: ProcessSet::EMPTY,
            disk: Disk::default(),
            handed: Aside(0),
            cohorts: None,
            pace: Aside::default(),
        }
    }

    pub fn me(&self) -> ProcessId {
        self.setting.me
    }

    pub fn stack(&self) -> &Rc<Stack> {
        &self.setting.stack
    }

    pub fn disk(&self) -> &Disk {
        &self.disk
    }

    /// As [`Automaton::handle`]. The tracer hears nothing of members that are in [`cohorts`].
    pub fn trace(&mut self, input: &Input, cut: Option<usize>, tracer: &mut dyn Tracer) -> Result<Reaction, RunError> {
        self.step(input, cut, Some(tracer))
    }

    /// The variables of this module, if it exists and has been initialised.
    pub fn scope(&self, address: &Address) -> Option<Scope> {
        let module = self.module(address).filter(|module| module.status != Status::Awaited)?;
        Some(Scope { module: address.clone(), variables: module.variables.clone(), locals: Vec::new() })
    }

    /// The modules of one layer whose keys begin with these, ascending.
    pub(super) fn modules_of(
        &self,
        layer: u8,
        keys: &[Value],
    ) -> impl DoubleEndedIterator<Item = (&Rc<Address>, &Rc<Module>)> + use<'_> {
        let (first, beyond) = beneath(layer, keys);
        self.modules.between(first, beyond)
    }

    pub fn is_halted(&self, address: &Address) -> bool {
        self.module(address).is_some_and(|module| module.status == Status::Halted)
    }

    /// The events that wait at this module, oldest first, each with why.
    pub fn held(&self, address: &Address) -> Vec<(Event, Refusal)> {
        let Some(module) = self.module(address) else { return Vec::new() };
        let mut budget = Budget::new(self.handed.0);
        let mut run = Run::reading(&self.setting, address, &module.variables, &mut budget);
        let mut why = |event: &Event| {
            let rules = &self.setting.listing(address.layer).rules;
            let is_near = |rule| module.status == Status::Running && matches!(run.offer(rule, event), Ok(Fit::Near));
            rules.iter().position(is_near).map_or(Refusal::Early, |rule| Refusal::Held(rule, run.scope()))
        };
        module.held.iter().map(|event| (Event::clone(event), why(event))).collect()
    }

    /// Works an expression out without changing anything. The scope may be an earlier one. It gives up past
    /// [`limits::GLANCE`].
    pub fn evaluate(&self, expression: &Expression, scope: &Scope) -> Result<Value, RunError> {
        let mut budget = Budget::glance(self.handed.0);
        let mut run = Run::reading(&self.setting, &scope.module, &scope.variables, &mut budget);
        run.locals.clone_from(&scope.locals);
        run.value(expression).map_err(|error| *error)
    }
}

/// The range of the addresses in one layer whose keys begin with these.
fn beneath(layer: u8, keys: &[Value]) -> (Rc<Address>, Rc<Address>) {
    let first = Address { layer, keys: keys.to_vec() };
    let mut beyond = first.clone();
    // Tables come last of all values, and name no member.
    beyond.keys.push(Value::table(Value::Nil));
    (Rc::new(first), Rc::new(beyond))
}

impl Automaton for Interpreter {
    fn handle(&mut self, input: &Input, cut: Option<usize>) -> Result<Reaction, RunError> {
        self.step(input, cut, None)
    }

    fn crash(&mut self) {
        (self.modules, self.suspected, self.cohorts) = (Sorted::default(), ProcessSet::EMPTY, None);
    }

    fn wipe(&mut self) {
        self.disk = Disk::default();
    }

    fn has_stored(&self) -> bool {
        !self.disk.storages.is_empty()
    }

    fn stored(&self, variable: &str) -> Option<Value> {
        self.disk.read(&Address::default(), self.setting.listing(0).variable(variable)?).cloned()
    }

    fn round(&self) -> Option<Round> {
        let top = self.modules.get(&Address::default());
        self.setting.round_in(top.map_or(&[], |top| &top.variables))
    }

    fn suspected(&self) -> ProcessSet {
        self.suspected
    }
}
