//! An interpreter that answers the search's questions about its future.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::range::{PROCESS, Range};
use super::shape::Shape;
use super::view::{Prospect, View};
use super::walk::{Mode, Signal, Walker};
use super::{Answers, Knowledge};
use crate::listing::Below;
use crate::listing::program::Port;
use crate::listing::runtime::{Interpreter, Module, Status};
use crate::listing::signatures::BuiltIn;
use crate::model::{
    Address, Automaton, Input, Message, Outlook, ProcessId, ProcessSet, Reaction, Relevance, Round, RunError, Value,
};

const MOST_PASSES: usize = 6;

#[derive(Clone)]
pub struct Hinted {
    pub process: Interpreter,
    pub knowledge: Rc<Knowledge>,
}

impl View<'_> {
    fn delivery(&self, port: Port, from: Shape, body: Shape) -> Signal {
        Signal::event(port, self.process.setting.deliver.clone(), vec![from, body])
    }

    fn is_dead(&self, address: &Address, event: &Signal) -> bool {
        let Some(module) = self.process.modules.get(address).filter(|it| it.status != Status::Awaited) else {
            return self.is_abandoned(address);
        };
        match self.prospect(address) {
            Prospect::Unknown => false,
            Prospect::Halted => true,
            Prospect::Known(future) => future.is_dead(event, &module.variables, &self.knowledge.survey),
        }
    }

    /// The signals that the event can set off, if it does nothing else that matters.
    fn only_signals(&self, address: &Address, event: &Signal) -> Option<Vec<Signal>> {
        // A message for a module that is not there would make it, and those above it.
        let (survey, module) = (&self.knowledge.survey, self.process.modules.get(address)?);
        match self.prospect(address) {
            Prospect::Halted => Some(Vec::new()),
            Prospect::Known(future) => future.only_signals(event, &module.variables, survey),
            Prospect::Unknown => {
                let account = &survey.layers[usize::from(address.layer)];
                let mut walker = Walker::new(survey.given(address.layer.into()), &account.needs, Mode::Probe);
                walker.only_signals(&account.variables, event).then_some(walker.found.signals)
            }
        }
    }

    /// Whom the signal is sent to, and what it says, if it is a message on a link.
    fn as_letter<'s>(&self, layer: u8, signal: &'s Signal) -> Option<(Range, &'s Shape)> {
        let (Port::Below(place), [to, body]) = (signal.port, &signal.values[..]) else { return None };
        let is_link = self.process.setting.layer(layer).below[usize::from(place)] == Below::BuiltIn(BuiltIn::Links);
        is_link.then_some((to.range, body))
    }

    /// All that any process in any state may send back to this one, in the rule that takes its message.
    fn answers(&self, message: &Message) -> Option<Answers> {
        let key = (self.process.me(), message.clone());
        if let Some(known) = self.knowledge.answers.borrow().get(&key) {
            return known.clone();
        }
        let (survey, layer, me) = (&self.knowledge.survey, message.module.layer, Range::process(key.0));
        let account = &survey.layers[usize::from(layer)];
        let question = self.delivery(Port::Below(message.port), me.into(), Shape::exactly(&message.body, &survey.tags));
        let mut recipient = Walker::new(survey.given(layer.into()), &account.needs, Mode::Try);
        let is_understood = recipient.only_signals(&account.variables, &question);
        let answer = |signal: &Signal| {
            let (_, body) = self.as_letter(layer, signal).filter(|(to, _)| to.meets(me))?;
            Some(self.delivery(signal.port, Shape::kinds(PROCESS), body.clone()))
        };
        let answers = is_understood.then(|| recipient.found.signals.iter().filter_map(answer).collect());
        self.knowledge.answers.borrow_mut().entry(key).or_insert(answers).clone()
    }

    /// The module without what it does not need, unless that is all of it.
    fn plainer(&self, address: &Address, module: &Module) -> Option<Module> {
        let survey = &self.knowledge.survey;
        let future = match self.prospect(address) {
            Prospect::Unknown => return None,
            Prospect::Known(future) => future,
            Prospect::Halted => {
                let blank = Module { variables: vec![Value::Nil; module.variables.len()], ..module.clone() };
                return Some(blank).filter(|blank| blank != module);
            }
        };
        let mut plainer = None;
        for variable in 0..module.variables.len() {
            if let Some(value) = future.reduce(variable, &module.variables, &survey.tags) {
                plainer.get_or_insert_with(|| module.clone()).variables[variable] = value;
            }
        }
        for (place, event) in module.held.iter().enumerate().rev() {
            let values = event.values.iter().map(|value| Shape::exactly(value, &survey.tags)).collect();
            if future.is_dead(&Signal::event(event.port, event.name.clone(), values), &module.variables, survey) {
                plainer.get_or_insert_with(|| module.clone()).held.remove(place);
            }
        }
        plainer
    }

    /// The peers of whom it no longer matters whether they are suspected.
    fn ignored(&self) -> ProcessSet {
        let setting = &self.process.setting;
        let mut ignored = ProcessSet::all(setting.processes).without(setting.me);
        for (index, layer) in (0..).zip(&setting.stack.layers) {
            // Whether there is a stable leader is read off the suspicions themselves.
            if layer.listing.assumes.iter().any(|(name, _)| &**name == "stable-leader")
                || &*layer.listing.implements.key == "eventualleaderdetector"
            {
                ignored = ignored.minus(ProcessSet::all(setting.me.index() as u8));
            }
            let is_detector =
                |it: &Below| matches!(it, Below::BuiltIn(BuiltIn::PerfectDetector | BuiltIn::EventualDetector));
            if layer.below.iter().any(is_detector) {
                // A family has no prospect as a whole, since there may always be a next member.
                ignored = match self.prospect(&Address { layer: index, keys: Vec::new() }) {
                    Prospect::Unknown => ProcessSet::EMPTY,
                    Prospect::Halted => ignored,
                    Prospect::Known(future) => ignored.intersection(future.ignored),
                };
            }
        }
        ignored
    }
}

impl Hinted {
    fn view(&self, outlook: Outlook) -> View<'_> {
        View::new(&self.knowledge, &self.process, outlook)
    }

    /// Says whether that changed what the futures are worked out from.
    fn forget_once(&mut self, outlook: Outlook) -> bool {
        let (view, tags) = (self.view(outlook), &self.knowledge.survey.tags);
        let (mut changes, mut is_new) = (Vec::new(), false);
        for (address, module) in self.process.modules.iter() {
            if module.status != Status::Running && view.is_abandoned(address) {
                changes.push((address.clone(), None));
            } else if let Some(plainer) = view.plainer(address, module) {
                let mut pairs = module.variables.iter().zip(&plainer.variables);
                is_new |= pairs.any(|(old, new)| Range::of(old, tags) != Range::of(new, tags));
                changes.push((address.clone(), Some(plainer)));
            }
        }
        self.process.suspected = self.process.suspected.union(view.ignored());
        for (address, module) in changes {
            match module {
                Some(module) => self.process.modules.insert(address, Rc::new(module)),
                None => self.process.modules.remove(&address),
            }
        }
        is_new
    }

    fn exactly(&self, value: &Value) -> Shape {
        Shape::exactly(value, &self.knowledge.survey.tags)
    }
}

impl Automaton for Hinted {
    fn handle(&mut self, input: &Input, cut: Option<usize>) -> Result<Reaction, RunError> {
        self.process.handle(input, cut)
    }

    fn crash(&mut self) {
        self.process.crash();
    }

    fn wipe(&mut self) {
        self.process.wipe();
    }

    fn has_stored(&self) -> bool {
        self.process.has_stored()
    }

    fn stored(&self, variable: &str) -> Option<Value> {
        self.process.stored(variable)
    }

    fn round(&self) -> Option<Round> {
        self.process.round()
    }

    fn suspected(&self) -> ProcessSet {
        self.process.suspected()
    }

    /// Forgetting one variable can settle a condition earlier, and so free another. States that differ only in how
    /// often they have forgotten would never merge, so it goes on until the futures stay the same.
    fn forget(&mut self, outlook: Outlook) {
        let _ = (0..MOST_PASSES).any(|_| !self.forget_once(outlook));
    }

    fn forget_on_disk(&mut self, may_recover: bool) {
        let is_read = |address: &Address| {
            may_recover
                || address.layer == 0
                || self.knowledge.survey.layers[usize::from(address.layer)].found.retrieves
        };
        let storages = &mut self.process.disk.storages;
        let unread: Vec<_> = storages.keys().filter(|address| !is_read(address)).cloned().collect();
        unread.iter().for_each(|address| storages.remove(address));
    }

    fn reduced(&self, message: &Message) -> Option<Message> {
        let survey = &self.knowledge.survey;
        let given = survey.given(message.module.layer.into());
        let (Value::Sequence(fields), Some(needs)) = (&message.body, given.recipients) else { return None };
        let ranges: Vec<Range> = fields.iter().map(|field| Range::of(field, given.tags)).collect();
        let needs = needs.of_fields(&given.layer.listing, Port::Below(message.port), &ranges, given.tags);
        let plainer: Vec<_> =
            fields.iter().zip(needs).map(|(field, need)| need.reduce(field, given.tags, &|_, _| false)).collect();
        plainer.iter().any(Option::is_some).then(|| {
            let fields = fields.iter().zip(plainer).map(|(field, plainer)| plainer.unwrap_or_else(|| field.clone()));
            Message { module: message.module.clone(), port: message.port, body: Value::sequence(fields) }
        })
    }

    fn is_anonymous(&self, message: &Message) -> bool {
        let given = self.knowledge.survey.given(message.module.layer.into());
        let values = vec![Shape::kinds(PROCESS), self.exactly(&message.body)];
        let delivery = Signal::event(Port::Below(message.port), self.process.setting.deliver.clone(), values);
        given.recipients.is_some_and(|needs| !Walker::new(given, needs, Mode::Probe).needs_sender(&delivery))
    }

    fn relevance_of_message(&self, from: ProcessId, message: &Message, outlook: Outlook) -> Relevance {
        let view = self.view(outlook);
        let event = view.delivery(Port::Below(message.port), Range::process(from).into(), self.exactly(&message.body));
        if view.is_dead(&message.module, &event) {
            return Relevance::Dead;
        }
        let rounds = self.knowledge.rounds.as_ref().filter(|_| !outlook.amnesia && !outlook.requests);
        rounds.and_then(|rounds| rounds.defers_message(&self.process, message)).unwrap_or(Relevance::Live)
    }

    fn relevance_of_suspicion(&self, target: ProcessId, outlook: Outlook) -> Relevance {
        if self.view(outlook).ignored().contains(target) {
            return Relevance::Dead;
        }
        let rounds =
            self.knowledge.rounds.as_ref().filter(|_| !outlook.amnesia && !outlook.requests && !outlook.restores);
        rounds.and_then(|rounds| rounds.defers_suspicion(&self.process, target)).unwrap_or(Relevance::Live)
    }

    fn is_moot(&self, message: &Message, outlook: Outlook) -> bool {
        let view = self.view(outlook);
        // After a recovery, a stubborn link would bring the answer again.
        let answers = view.answers(message).filter(|answers| !outlook.recoveries && !answers.is_empty());
        answers.is_some_and(|answers| answers.iter().all(|answer| view.is_dead(&message.module, answer)))
    }

    fn only_answers(&self, from: ProcessId, message: &Message, outlook: Outlook) -> bool {
        let (view, sender) = (self.view(outlook), Range::process(from));
        let question = view.delivery(Port::Below(message.port), sender.into(), self.exactly(&message.body));
        let is_answer = |it: &Signal| view.as_letter(message.module.layer, it).is_some_and(|(to, _)| to == sender);
        view.only_signals(&message.module, &question).is_some_and(|signals| signals.iter().all(is_answer))
    }
}

impl PartialEq for Hinted {
    fn eq(&self, other: &Self) -> bool {
        self.process == other.process
    }
}

impl Eq for Hinted {}

impl Hash for Hinted {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.process.hash(state);
    }
}

impl fmt::Debug for Hinted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.process.modules.fmt(f)
    }
}
