//! The future of each module of one process, given those above it and those that it shares.

use std::cell::RefCell;
use std::rc::Rc;

use super::Knowledge;
use super::future::{Future, Premise};
use super::range::Range;
use super::survey::Source;
use super::walk::Signal;
use crate::listing::Below;
use crate::listing::program::Port;
use crate::listing::runtime::{Interpreter, Module, Status};
use crate::listing::signatures::BuiltIn;
use crate::model::{Address, Outlook};

#[derive(Clone)]
pub enum Prospect {
    Unknown,
    Halted,
    Known(Rc<Future>),
}

impl Prospect {
    /// Whether the module may still trigger such a signal.
    fn may(&self, is_it: impl Fn(&Signal) -> bool) -> bool {
        match self {
            Self::Unknown => true,
            Self::Halted => false,
            Self::Known(future) => future.signals.iter().any(is_it),
        }
    }
}

pub struct View<'a> {
    pub knowledge: &'a Knowledge,
    pub process: &'a Interpreter,
    outlook: Outlook,
    /// Of the modules that others have asked about.
    asked: RefCell<Vec<(Address, Prospect)>>,
}

impl<'a> View<'a> {
    pub fn new(knowledge: &'a Knowledge, process: &'a Interpreter, outlook: Outlook) -> Self {
        Self { knowledge, process, outlook, asked: RefCell::default() }
    }

    pub fn prospect(&self, address: &Address) -> Prospect {
        self.prospect_until(address, None)
    }

    fn remembered(&self, address: Address) -> Prospect {
        if let Some((_, prospect)) = self.asked.borrow().iter().find(|(asked, _)| *asked == address) {
            return prospect.clone();
        }
        let prospect = self.prospect(&address);
        self.asked.borrow_mut().push((address, prospect.clone()));
        prospect
    }

    fn prospect_until(&self, address: &Address, until: Option<(u8, Range)>) -> Prospect {
        match self.process.modules.get(address) {
            Some(module) if module.status == Status::Halted => Prospect::Halted,
            Some(module) if module.status == Status::Running && module.resting.is_empty() => {
                self.knowledge.future(self.premise(address, module, until)).map_or(Prospect::Unknown, Prospect::Known)
            }
            _ => Prospect::Unknown,
        }
    }

    /// The module above, the port of this one there, and its key if it is a member.
    fn user(&self, address: &Address) -> Option<(Address, u8, Range)> {
        let layer = self.process.setting.layer(address.layer);
        let (above, port) = layer.above?;
        let key = address.keys.last().filter(|_| layer.is_family);
        let key = key.map_or(Range::ANY, |key| Range::of(key, &self.knowledge.survey.tags));
        Some((self.process.setting.beside(address, above), port, key))
    }

    /// Whether this is a member that has to be initialised, and no rule will ever do that or make a request of it.
    pub fn is_abandoned(&self, address: &Address) -> bool {
        let setting = &self.process.setting;
        let Some((user, port, key)) = self.user(address) else { return false };
        let is_own = |port: u8| setting.below(address.layer, port).is_some_and(|it| setting.layer(it).above.is_some());
        setting.plan(address.layer).must_be_initialised
            && !(0..setting.layer(address.layer).below.len() as u8).any(is_own)
            && !self.remembered(user).may(|signal| signal.port == Port::Below(port) && signal.member.meets(key))
    }

    fn premise(&self, address: &Address, module: &Module, until: Option<(u8, Range)>) -> Premise {
        let (survey, setting) = (&self.knowledge.survey, &self.process.setting);
        let (account, layer) = (&survey.layers[usize::from(address.layer)], setting.layer(address.layer));
        let mut ranges = Vec::with_capacity(module.variables.len() + 2 * account.events.len());
        ranges.extend(module.variables.iter().map(|value| Range::of(value, &survey.tags)));

        // An event that is held may still be taken, although nothing will trigger it again.
        let is_message = |port: Port| {
            let Port::Below(place) = port else { return false };
            matches!(layer.below[usize::from(place)], Below::BuiltIn(BuiltIn::Links | BuiltIn::Broadcast))
        };
        let holds_events = module.held.iter().any(|event| !is_message(event.port));
        let (user, key) = match self.user(address).filter(|_| !holds_events) {
            Some((user, port, key)) if !account.halting.is_empty() && (key.is_single() || !layer.is_family) => {
                (self.prospect_until(&user, Some((port, key))), key)
            }
            Some((user, _, key)) => (self.remembered(user), key),
            None => (Prospect::Unknown, Range::ANY),
        };
        for (event, source) in account.events.iter().zip(&account.sources) {
            let below = match *source {
                Source::Below(layer) if setting.layer(layer).above.is_none() && !holds_events => {
                    self.remembered(Address { layer, keys: Vec::new() })
                }
                _ => Prospect::Unknown,
            };
            let is_it = |signal: &Signal| signal.site == event.site;
            let may_come = match source {
                Source::Outside => holds_events || self.outlook.requests,
                Source::Withdrawal => holds_events || self.outlook.restores,
                Source::Above => user.may(|signal| is_it(signal) && signal.member.meets(key)),
                Source::Below(_) => below.may(is_it),
                Source::Itself | Source::Network | Source::Suspicion => true,
            };
            ranges.push(Range::truth(may_come, false));
            if may_come && let Source::Below(_) = source {
                let signals = if let Prospect::Known(future) = &below { &future.signals[..] } else { &[] };
                let values = &signals.iter().find(|signal| is_it(signal)).unwrap_or(event).values;
                ranges.extend(values.iter().map(|value| value.range));
            }
        }
        let is_read_back = self.outlook.recoveries || address.layer == 0 || account.found.retrieves;
        Premise {
            layer: address.layer,
            me: Some(setting.me).filter(|_| account.found.uses_self),
            processes: setting.processes,
            stores_matter: setting.stack.is_logged && is_read_back,
            until,
            ranges,
        }
    }
}
