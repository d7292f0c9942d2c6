//! How modules come to be, at the start and on first use, and what they hear of the detector and the shared modules.

use std::rc::Rc;

use super::agenda::{Job, Lineup, Task};
use super::cohorts::CROWD;
use super::evaluate::{Outcome, Run, has_shape};
use super::execute::Deed;
use super::step::Step;
use super::wording::Brief;
use super::{Event, Module, Status};
use crate::listing::Below;
use crate::listing::program::{Port, Span, When};
use crate::listing::signatures::BuiltIn;
use crate::model::{Address, ProcessId, Value};

/// The statement that made a module, and the module whose statement it is.
pub type Cause<'a> = (&'a Address, Span);
/// Modules that have just been made, lowest first.
type Made = Vec<Newborn>;

pub struct Newborn {
    pub address: Rc<Address>,
    pub deeds: Vec<(Span, Deed)>,
    /// The messages that waited for it.
    early: Vec<Rc<Event>>,
}

impl Step<'_, '_> {
    pub fn start(&mut self) -> Outcome<()> {
        let made = self.initialise(&Address::default(), &[], (&Address::default(), Span::default()))?;
        self.welcome(made)
    }

    /// Makes a member, unless that has been done.
    pub fn make(&mut self, member: &Address, with: &[(Rc<str>, Value)], cause: Cause) -> Outcome<()> {
        let made = self.initialise(member, with, cause)?;
        self.welcome(made)
    }

    /// Makes the member that a request is for, and has the request come up again afterwards.
    pub fn make_for(&mut self, member: &Address, request: Task) -> Outcome<()> {
        let (module, span) = (request.module.clone(), request.span);
        if self.setting.plan(member.layer).must_be_initialised {
            let cause = format!("{} gets a request before any line has initialised it", self.name(member));
            return Err(self.error(&module, span, cause));
        }
        self.agenda.add(request);
        self.make(member, &[], (&module, span))
    }

    /// Makes the members on the way to a module that a message is for. If one must be initialised, the message will wait.
    pub fn reach(&mut self, address: &Address) -> Outcome<()> {
        for member in self.makeable_on_the_way(address) {
            self.make(&member, &[], (&member, Span::default()))?;
            self.carry_out()?;
        }
        if self.module(address).is_none() {
            self.process.modules.insert(Rc::new(address.clone()), Rc::default());
        }
        Ok(())
    }

    /// The members that an address lies in and that need no `Initialize`, outermost first.
    pub fn makeable_on_the_way(&self, address: &Address) -> Vec<Address> {
        let families = self.setting.plan(address.layer).families.iter().take(address.keys.len());
        let makeable = families.filter(|&&family| !self.setting.plan(family).must_be_initialised);
        makeable.map(|&family| self.setting.beside(address, family)).collect()
    }

    fn exists(&self, address: &Address) -> bool {
        self.module(address).is_some_and(|module| module.status != Status::Awaited)
    }

    /// "`ep.3`".
    fn name(&self, member: &Address) -> String {
        let user = self.setting.layer(member.layer).above;
        let family = user.map(|(user, port)| &self.setting.listing(user).uses[usize::from(port)].interface.instance);
        format!("`{}.{}`", family.map_or("", |name| name), Brief(member.keys.last().unwrap_or(&Value::Nil)))
    }

    /// Runs `Init` in a member and in the modules that come with it. The one on top comes with all that are in no family.
    pub fn initialise(&mut self, root: &Address, with: &[(Rc<str>, Value)], cause: Cause) -> Outcome<Made> {
        let (setting, mut made) = (self.setting, Vec::new());
        let user = setting.layer(root.layer).above.map(|(user, _)| setting.beside(root, user));
        if self.exists(root) || user.is_some_and(|user| !self.exists(&user)) {
            return Ok(made);
        }
        self.reaction.is_idle = false;
        let families = &setting.plan(root.layer).families;
        for &layer in setting.upwards.iter().filter(|&&layer| setting.plan(layer).families == *families) {
            let address = Rc::new(Address { layer, keys: root.keys.clone() });
            let early = self.module(&address).map_or(Vec::new(), |awaited| awaited.held.clone());
            let deeds = self.init(&address, if layer == root.layer { with } else { &[] }, cause)?;
            made.push(Newborn { address, deeds, early });
        }
        Ok(made)
    }

    fn init(&mut self, address: &Rc<Address>, with: &[(Rc<str>, Value)], cause: Cause) -> Outcome<Vec<(Span, Deed)>> {
        let (listing, is_member) = (self.setting.listing(address.layer), self.setting.layer(address.layer).is_family);
        let mut variables = vec![Value::Nil; listing.variables.len()];
        for (word, variable) in &listing.parameters {
            variables[*variable] = match (with.iter().find(|(given, _)| given == word), &**word) {
                (Some((_, value)), _) => value.clone(),
                _ if is_member => {
                    let cause_text = format!("{} needs its {word}: add `with {word} …`", self.name(address));
                    return Err(self.error(cause.0, cause.1, cause_text));
                }
                (None, "sender" | "leader") => Value::Process(ProcessId::FIRST),
                (None, _) => Value::Nil,
            };
        }
        self.budget.spend(32 + variables.len() as u64);
        let module = Rc::new(Module { status: Status::Running, variables, ..Module::default() });
        self.process.modules.insert(address.clone(), module);
        self.stirred.insert(self.setting, address);

        let others = with.iter().filter(|(given, _)| listing.parameters.iter().all(|(word, _)| word != given));
        let values: Vec<Value> = others.map(|(_, value)| value.clone()).collect();
        let event = Event { port: Port::Own, member: None, name: "Init".into(), values };
        let mut missed = None;
        for rule in &listing.rules {
            let When::Init(patterns) = &rule.when else { continue };
            let variables = self.process.modules.get(address).map_or(&[][..], |module| &module.variables);
            let mut run = Run::reading(self.setting, address, variables, &mut self.budget);
            run.begin(&rule.body);
            let mut fits = !is_member || patterns.len() <= event.values.len();
            for (place, pattern) in patterns.iter().enumerate() {
                fits &= run.matches(pattern, event.values.get(place).unwrap_or(&Value::Nil))?;
            }
            if fits && rule.condition.as_ref().map_or(Ok(true), |condition| run.holds(condition))? {
                let locals = run.locals;
                return Ok(self.run(address, rule, Some(&event), locals)?.deeds);
            }
            missed = Some(rule.body.head);
        }
        let Some(head) = missed else { return Ok(Vec::new()) };
        let given = Value::Sequence(event.values.into());
        Err(self.error(
            address,
            head,
            format!("this `Init` does not fit the values that it is given, {}", Brief(&given)),
        ))
    }

    /// Puts first on the agenda what new modules have triggered, then what they have missed.
    fn welcome(&mut self, made: Made) -> Outcome<()> {
        let mut missed = Vec::new();
        for Newborn { address, early, .. } in &made {
            // What it has missed goes before the event that caused it, which has its turn already.
            let keeps_turn = !self.agenda.is_due_at(address);
            for event in self.news_for(address.layer).into_iter().chain(self.by_rule(address.layer, early)) {
                let turn = keeps_turn.then(|| self.agenda.turn(address));
                missed.push(unprompted(address, Job::Hand { to: address.clone(), event, turn }));
            }
        }
        if let Some(Newborn { address, .. }) = made.last() {
            let make = |member| unprompted(address, Job::Make { member: Rc::new(member), with: Vec::new() });
            missed.extend(self.awaited_beneath(address).into_iter().map(make));
        }
        let mark = self.agenda.mark();
        for Newborn { address, deeds, .. } in made {
            self.schedule(&address, deeds)?;
        }
        missed.into_iter().for_each(|task| self.agenda.add(task));
        self.agenda.put_first(mark);
        Ok(())
    }

    /// The members that a message would have made, had this one been initialised when it came.
    fn awaited_beneath(&self, member: &Address) -> Vec<Address> {
        let (plan, mut awaited) = (self.setting.plan(member.layer), Vec::new());
        for &layer in &self.setting.upwards {
            let families = &self.setting.plan(layer).families;
            if plan.must_be_initialised && families.len() > plan.families.len() && families.starts_with(&plan.families)
            {
                let modules = self.process.modules_of(layer, &member.keys);
                modules.for_each(|(address, _)| awaited.extend(self.makeable_on_the_way(address)));
            }
        }
        awaited
    }

    /// The present suspicions, and then the last indication of each shared module.
    fn news_for(&self, layer: u8) -> Vec<Rc<Event>> {
        let (mut news, ports) = (Vec::new(), 0..self.setting.layer(layer).below.len() as u8);
        for port in ports.clone() {
            news.extend(
                self.process.suspected.iter().filter_map(|p| self.detection(layer, port, p, true)).map(Rc::new),
            );
        }
        for port in ports {
            let shared = self.setting.below(layer, port).filter(|&below| self.setting.layer(below).above.is_none());
            let last = shared.and_then(|layer| self.module(&Address { layer, keys: Vec::new() })?.last.as_ref());
            news.extend(last.map(|last| Rc::new(Event { port: Port::Below(port), ..Event::clone(last) })));
        }
        news
    }

    /// Messages in the order of the rules that they are for.
    fn by_rule(&self, layer: u8, messages: &[Rc<Event>]) -> Vec<Rc<Event>> {
        let (mut sorted, mut rest) = (Vec::new(), messages.to_vec());
        for rule in &self.setting.listing(layer).rules {
            let When::Event { port, values, .. } = &rule.when else { continue };
            rest.retain(|event| {
                let is_for_it =
                    event.port == *port && values.iter().zip(&event.values).all(|(it, value)| has_shape(it, value));
                sorted.extend(is_for_it.then(|| event.clone()));
                !is_for_it
            });
        }
        sorted.append(&mut rest);
        sorted
    }

    /// What a module hears of a change of suspicion at this place of its `Uses`, if anything.
    fn detection(&self, layer: u8, port: u8, target: ProcessId, is_suspected: bool) -> Option<Event> {
        let name = match self.setting.layer(layer).below[usize::from(port)] {
            Below::BuiltIn(BuiltIn::PerfectDetector) if is_suspected => "Crash",
            Below::BuiltIn(BuiltIn::EventualDetector) if is_suspected => "Suspect",
            Below::BuiltIn(BuiltIn::PerfectDetector | BuiltIn::EventualDetector) => "Restore",
            _ => return None,
        };
        let hears = self.setting.plan(layer).families.is_empty() || self.setting.stack.members_hear_the_detector();
        hears.then(|| Event {
            port: Port::Below(port),
            member: None,
            name: name.into(),
            values: vec![Value::Process(target)],
        })
    }

    pub fn detect(&mut self, target: ProcessId, is_suspected: bool) -> Outcome<()> {
        let suspected = &mut self.process.suspected;
        if suspected.contains(target) != is_suspected {
            *suspected = if is_suspected { suspected.with(target) } else { suspected.without(target) };
            self.tell_all(&|step, layer, port| step.detection(layer, port, target, is_suspected));
        }
        Ok(())
    }

    /// Hands an indication of a shared module to all its users.
    pub fn share(&mut self, shared: &Rc<Address>, event: Rc<Event>) {
        let setting = self.setting;
        let is_used = |layer: &u8| setting.layer(*layer).below.contains(&Below::Layer(shared.layer));
        if setting.upwards.iter().any(|layer| is_used(layer) && !setting.plan(*layer).families.is_empty()) {
            self.module_mut(shared).last = Some(event.clone());
        }
        self.tell_all(&|_, layer, port| {
            let is_it = setting.below(layer, port) == Some(shared.layer);
            is_it.then(|| Event { port: Port::Below(port), ..Event::clone(&event) })
        });
    }

    /// Puts first on the agenda an event for each running module, lowest first, at each place of its `Uses` that has one.
    fn tell_all(&mut self, event_at: &dyn Fn(&Self, u8, u8) -> Option<Event>) {
        let (mut events, mut users) = (Vec::new(), Lineup::default());
        for &layer in &self.setting.upwards {
            let known = events.len();
            let ports = 0..self.setting.layer(layer).below.len() as u8;
            events.extend(ports.filter_map(|port| Some((layer, Rc::new(event_at(self, layer, port)?)))));
            if events.len() > known {
                for (address, module) in self.process.modules_of(layer, &[]) {
                    self.budget.spend(1);
                    if module.status == Status::Running {
                        users.insert(self.setting, address);
                    }
                }
            }
        }
        self.findings.is_crowded |= users.modules.len() > CROWD;
        let mark = self.agenda.mark();
        for user in users.modules {
            for (_, event) in events.iter().filter(|(layer, _)| *layer == user.layer) {
                let job = Job::Hand { turn: Some(self.agenda.turn(&user)), to: user.clone(), event: event.clone() };
                self.agenda.add(unprompted(&user, job));
            }
        }
        self.agenda.put_first(mark);
    }
}

/// A task that no statement asked for.
fn unprompted(module: &Rc<Address>, job: Job) -> Task {
    Task { module: module.clone(), span: Span::default(), job }
}
