//! Which inputs can wait, in a module that goes through rounds and in each hears from all whom it trusts.
//!
//! A listing is of that sort if all this can be shown of it, whatever its names are:
//!
//! - One rule only files a round's messages, by unions, and notes each sender as `heard`. It files an early one in
//!   tables under its round, or else that one is held.
//! - Every standing rule has the gate `trusted ⊆ heard` for the present round. No other rule looks at what is filed,
//!   and none looks at a later round. Only the detector changes `trusted`.
//! - A round ends by counting up by one and sending one message at most, which is for the new round. After any other
//!   send, no gate opens again.
//!
//! An early message then changes nothing until its round has begun. That round's gate stays shut until the process has
//! taken its own message, which is the last thing in that step, and until one more peer is heard that it still trusts.
//! No peer sends twice for a round, so that peer's message can come last. To suspect a peer that has been heard in the
//! present round likewise matters only at the next gate. None of this is claimed while a request is still to come.

mod conduct;
mod filing;

use self::filing::Filing;
use super::survey::Survey;
use crate::listing::program::Port;
use crate::listing::runtime::{Interpreter, Module, Status};
use crate::model::{Address, Message, ProcessId, ProcessSet, Relevance, Value};

pub struct Rounds {
    filing: Filing,
    /// Whether other rules ask of `trusted` only if it has their sender, and do nothing if not.
    defers_suspicions: bool,
}

impl Rounds {
    pub fn of(survey: &Survey) -> Option<Self> {
        // A layer above could begin something in the middle of a step, and stubborn links bring a message twice.
        if survey.layers.len() > 1 || survey.stack.is_logged || survey.layers[0].found.may_rest {
            return None;
        }
        let filing = Filing::find(&survey.stack.top().listing)?;
        Some(Self { defers_suspicions: conduct::check(&filing, survey)?, filing })
    }

    pub fn defers_message(&self, process: &Interpreter, message: &Message) -> Option<Relevance> {
        let (module, round) = self.state(process)?;
        let is_early = self.filing.round_of(Port::Below(message.port), &message.body)? > round;
        is_early.then(|| self.until_next_round(process, module, round))?
    }

    pub fn defers_suspicion(&self, process: &Interpreter, target: ProcessId) -> Option<Relevance> {
        let (module, round) = self.state(process).filter(|_| self.defers_suspicions)?;
        let holds_others = module.held.iter().any(|it| self.round_of_held(it.port, &it.values).is_none());
        (!holds_others && self.heard(module, round)?.contains(target))
            .then(|| self.until_next_round(process, module, round))?
    }

    fn state<'a>(&self, process: &'a Interpreter) -> Option<(&'a Module, i64)> {
        let module = process.modules.get(&Address::default()).filter(|module| module.status == Status::Running)?;
        let Value::Number(round) = module.variables[self.filing.round] else { return None };
        // A request that is held would run a rule that was taken never to run again.
        module.held.iter().all(|event| event.port != Port::Own).then_some((module, round))
    }

    fn round_of_held(&self, port: Port, values: &[Value]) -> Option<i64> {
        self.filing.round_of(port, values.last()?)
    }

    /// In the present round. With tables, in any.
    fn heard(&self, module: &Module, round: i64) -> Option<ProcessSet> {
        match (&module.variables[self.filing.heard], self.filing.has_tables) {
            (Value::Table(heard), true) => processes(heard.get(&Value::Number(round))),
            (heard, false) => processes(heard),
            _ => None,
        }
    }

    fn until_next_round(&self, process: &Interpreter, module: &Module, round: i64) -> Option<Relevance> {
        let next = round.checked_add(1)?;
        let heard = if self.filing.has_tables {
            self.heard(module, next)?
        } else {
            let early = module.held.iter().filter(|it| self.round_of_held(it.port, &it.values) == Some(next));
            early.filter_map(|event| as_process(&event.values[0])).collect()
        };
        let awaited = processes(&module.variables[self.filing.trusted])?.minus(heard);
        let peers = awaited.intersection(ProcessSet::all(process.setting.processes)).without(process.me());
        awaited.contains(process.me()).then_some(Relevance::Deferrable { suspicion_limit: peers.len() as u8 })
    }
}

fn as_process(value: &Value) -> Option<ProcessId> {
    if let Value::Process(p) = *value { Some(p) } else { None }
}

fn processes(set: &Value) -> Option<ProcessSet> {
    if let Value::Set(members) = set { members.keys().map(as_process).collect() } else { None }
}
