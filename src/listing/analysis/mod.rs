//! The search's reduction hints for any stack of listings, derived from the rules alone.
//!
//! [`walk`] runs rules on [`shape`]s and learns what they [`need`]. The [`survey`] does so once, for every run of a
//! stack. A [`future`] does so for what is left of one module's life. [`rounds`] proves that early messages can wait.
//! [`Analysis::wrap`] puts a process behind these, so nothing here is linked into a program that does not search.
//!
//! A process that forgets, gets reduced messages and skips dead inputs sends and indicates just what the real one
//! does, up to reduced messages, and fails at the same line in the same step. The exceptions are the limits on the
//! size of a value, on the work of a step and on a sum or a product, which it may not reach where only a forgotten
//! value would. It takes a request from outside to carry numbers, words and entries only.

mod forms;
mod future;
mod hints;
mod marks;
mod need;
mod range;
mod rounds;
mod shape;
mod survey;
mod view;
mod walk;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::future::{Future, Premise};
use self::hints::Hinted;
use self::rounds::Rounds;
use self::survey::Survey;
use self::walk::Signal;
use super::runtime::Interpreter;
use crate::model::{Message, Process, ProcessId, Value};

/// Once futures have taken this much of a walker's work, no more are worked out. That takes a few seconds.
const MOST_WORK: u64 = 30_000_000;

/// What is known of one stack. Its copies share what they learn. The default knows nothing.
#[derive(Clone, Default)]
pub struct Analysis(Option<Rc<Knowledge>>);

type Answers = Rc<[Signal]>;

struct Knowledge {
    survey: Survey,
    rounds: Option<Rounds>,
    futures: RefCell<FxHashMap<Premise, Option<Rc<Future>>>>,
    /// To each message of each sender. `None` if they are not known.
    answers: RefCell<FxHashMap<(ProcessId, Message), Option<Answers>>>,
    work: Cell<u64>,
}

impl Analysis {
    /// Of the stack that this process runs, if it interprets one.
    pub fn of(process: &Process) -> Self {
        let survey = process.inside::<Interpreter>().and_then(|process| Survey::of(process.stack()));
        Self(survey.map(|survey| {
            let rounds = Rounds::of(&survey);
            Rc::new(Knowledge {
                survey,
                rounds,
                futures: RefCell::default(),
                answers: RefCell::default(),
                work: Cell::new(0),
            })
        }))
    }

    /// The same process with reduction hints, if it interprets this stack and the stack is understood.
    pub fn wrap(&self, process: &Process) -> Process {
        match (&self.0, process.inside::<Interpreter>()) {
            (Some(knowledge), Some(process)) if *process.stack() == knowledge.survey.stack => {
                Process::new(Hinted { process: process.without_cohorts(), knowledge: knowledge.clone() })
            }
            _ => process.clone(),
        }
    }
}

/// The largest number in a variable with one of these names, in any module. `None` unless the process is interpreted.
pub fn largest(process: &Process, names: &[&str]) -> Option<i64> {
    let process: &Interpreter =
        process.inside::<Hinted>().map(|hinted| &hinted.process).or_else(|| process.inside())?;
    let values = process.modules.iter().flat_map(|(address, module)| {
        let listing = process.setting.listing(address.layer);
        names.iter().filter_map(|name| module.variables.get(listing.variable(name)?))
    });
    Some(values.map(|value| if let Value::Number(number) = *value { number } else { 0 }).max().unwrap_or(0))
}

impl Knowledge {
    fn future(&self, premise: Premise) -> Option<Rc<Future>> {
        if let Some(known) = self.futures.borrow().get(&premise) {
            return known.clone();
        }
        if self.work.get() > MOST_WORK {
            return None;
        }
        let (future, work) = Future::of(premise.clone(), &self.survey);
        self.work.update(|spent| spent + 100 + u64::from(work));
        self.futures.borrow_mut().entry(premise).or_insert(future.map(Rc::new)).clone()
    }
}
