//! One step of a process: its input, then standing rules, then its messages to itself, until nothing is left.

use std::collections::VecDeque;
use std::rc::Rc;

use super::agenda::{Agenda, Job, Lineup, Task};
use super::blanks::is_in_stencil;
use super::cohorts::Findings;
use super::evaluate::{Access, Fit, Outcome, Run};
use super::execute::{Deed, Done, Writer};
use super::limits::{self, Budget};
use super::setting::as_round;
use super::wording::is_not;
use super::{Disk, Event, Interpreter, Module, Refusal, Setting, Status, Tracer, functions, operators};
use crate::listing::Below;
use crate::listing::program::{Operator, Port, Rule, Span, When};
use crate::listing::signatures::BuiltIn;
use crate::model::{
    Address, Automaton, Effect, Indication, Input, Message, ProcessId, Reaction, Round, RunError, Sorted, Value,
};

/// How many units of a step's budget make one of [`Reaction::work`].
const UNITS_IN_A_RULE: u64 = 128;

pub struct Step<'a, 't> {
    pub process: &'a mut Interpreter,
    pub setting: &'a Setting,
    pub budget: Budget,
    pub agenda: Agenda,
    /// The modules whose variables have changed since their standing rules were last tried.
    pub stirred: Lineup,
    /// In a recovery, the rounds in which the members of the log were stored.
    pub stored_rounds: Sorted<Value, Value>,
    pub reaction: Reaction,
    pub findings: Findings,
    tracer: Option<&'a mut (dyn Tracer + 't)>,
    to_itself: VecDeque<Rc<Message>>,
    cut: Option<usize>,
    disk_at_cut: Option<Disk>,
}

/// A rule that can fire, with the place of the held event that it takes, if any, and what its pattern bound.
struct Ready {
    rule: usize,
    held: Option<usize>,
    locals: Vec<Option<Value>>,
}

impl<'a, 't> Step<'a, 't> {
    pub fn take(
        process: &mut Interpreter,
        input: &Input,
        cut: Option<usize>,
        tracer: Option<&mut (dyn Tracer + 't)>,
    ) -> (Result<Reaction, RunError>, Findings) {
        process.handed.0 = limits::handed_with(process.handed.0, input);
        let setting = process.setting.clone();
        let mut step = Step {
            budget: Budget::new(process.handed.0),
            process,
            setting: &setting,
            agenda: Agenda::default(),
            stirred: Lineup::default(),
            stored_rounds: Sorted::default(),
            reaction: Reaction { is_idle: true, ..Reaction::default() },
            findings: Findings::default(),
            tracer,
            to_itself: VecDeque::new(),
            cut,
            disk_at_cut: None,
        };
        let outcome = step.begin(input).and_then(|()| step.finish());
        let work = u32::try_from(step.budget.spent() / UNITS_IN_A_RULE).unwrap_or(u32::MAX);
        if let (Ok(()), Some(disk)) = (&outcome, step.disk_at_cut) {
            step.process.disk = disk;
        }
        let outcome = outcome.map_err(|error| RunError { work, ..*error });
        (outcome.map(|()| Reaction { work, ..step.reaction }), step.findings)
    }

    fn begin(&mut self, input: &Input) -> Outcome<()> {
        match input {
            Input::Recover if self.setting.stack.is_logged => self.recover(),
            Input::Start | Input::Recover => self.start(),
            Input::Request(name, values) => {
                let event = Event { port: Port::Own, member: None, name: (*name).into(), values: values.clone() };
                self.hand_at(&Address::default(), event)
            }
            Input::Read(from) => self.emit(&Address::default(), None, Effect::Answer(*from)),
            Input::Receive(from, message) => self.receive(*from, message),
            Input::Suspect(target) => self.detect(*target, true),
            Input::Restore(target) => self.detect(*target, false),
        }
    }

    fn finish(&mut self) -> Outcome<()> {
        loop {
            self.carry_out()?;
            if !self.fire_standing()? {
                let Some(message) = self.to_itself.pop_front() else { return Ok(()) };
                self.receive(self.setting.me, &message)?;
            }
        }
    }

    pub fn error(&self, module: &Address, span: Span, cause: String) -> Box<RunError> {
        Box::new(RunError { layer: module.layer, line: span.line.max(1), cause, work: 0 })
    }

    pub fn module(&self, address: &Address) -> Option<&Module> {
        self.process.modules.get(address).map(Rc::as_ref)
    }

    pub fn module_mut(&mut self, address: &Rc<Address>) -> &mut Module {
        Rc::make_mut(self.process.modules.get_mut(address).expect("a module is never removed in a step"))
    }

    fn receive(&mut self, from: ProcessId, message: &Message) -> Outcome<()> {
        let values = vec![Value::Process(from), message.body.clone()];
        let event = Event { port: Port::Below(message.port), member: None, name: self.setting.deliver.clone(), values };
        self.hand_at(&message.module, event)
    }

    fn hand_at(&mut self, address: &Address, event: Event) -> Outcome<()> {
        self.admit_address(address)?;
        let find = |step: &Self| step.process.modules.pair(address).map(|(it, module)| (it.clone(), module.clone()));
        let (address, module) = match find(self) {
            Some(found) => found,
            None => self.reach(address).map(|()| find(self))?.expect("a module that is reached is there"),
        };
        self.hand(&address, module, Rc::new(event))
    }

    /// Does all that is on the agenda.
    pub fn carry_out(&mut self) -> Outcome<()> {
        while let Some(task) = self.agenda.next() {
            self.budget.spend(8);
            self.budget.check().map_err(|cause| self.error(&task.module, task.span, cause))?;
            if self.process.cohorts.is_some() {
                self.admit_task(&task)?;
            }
            let Task { module, span, job } = task;
            match job {
                Job::Hand { to, event, turn } => match self.process.modules.get(&to).cloned() {
                    Some(recipient) if recipient.status != Status::Awaited => {
                        turn.into_iter().for_each(|turn| self.agenda.serve(turn));
                        self.hand(&to, recipient, event)?;
                    }
                    _ => self.make_for(&to.clone(), Task { module, span, job: Job::Hand { to, event, turn } })?,
                },
                Job::Share(event) => self.share(&module, event),
                Job::Emit(effect) => self.emit(&module, Some(span), effect)?,
                Job::Store(stored) => {
                    self.note_cut();
                    let (record, work) = self.process.disk.write(self.setting, &module, stored);
                    self.budget.spend(work);
                    self.emit(&module, Some(span), Effect::Store(record))?;
                }
                Job::Make { member, with } => self.make(&member, &with, (&module, span))?,
            }
        }
        Ok(())
    }

    /// The rest of a step that is cut short is worked out as if its stores had happened, and they are undone afterwards.
    fn note_cut(&mut self) -> bool {
        let is_past = self.cut == Some(self.reaction.effects.len());
        if is_past && self.disk_at_cut.is_none() {
            self.disk_at_cut = Some(self.process.disk.clone());
        }
        is_past
    }

    fn emit(&mut self, module: &Address, span: Option<Span>, effect: Effect) -> Outcome<()> {
        match &effect {
            Effect::Send(to, message) if *to == self.setting.me => {
                self.to_itself.push_back(message.clone());
                return Ok(());
            }
            Effect::Broadcast(message) => self.to_itself.push_back(message.clone()),
            _ => {}
        }
        let most = limits::EFFECTS.after(self.budget.inputs);
        if (self.reaction.effects.len() + self.reaction.undone.len()) as u64 == most {
            let cause = format!("this step does not end: it was stopped here, at the limit of {most} effects");
            return Err(self.error(module, span.unwrap_or_default(), cause));
        }
        if let (Some(tracer), Some(span)) = (&mut self.tracer, span) {
            tracer.effect(module, span, &effect);
        }
        self.reaction.is_idle = false;
        if self.note_cut() { &mut self.reaction.undone } else { &mut self.reaction.effects }.push(effect);
        Ok(())
    }

    /// Gives an event to the first rule that takes it, or else holds or ignores it.
    fn hand(&mut self, address: &Rc<Address>, module: Rc<Module>, event: Rc<Event>) -> Outcome<()> {
        let mut refusal = match module.status {
            Status::Awaited => Refusal::Early,
            Status::Halted => Refusal::Halted,
            Status::Running => Refusal::NoRule,
        };
        let mut is_held = false;
        if module.status == Status::Running {
            let mut run = Run::reading(self.setting, address, &module.variables, &mut self.budget);
            for (index, rule) in self.setting.listing(address.layer).rules.iter().enumerate() {
                match run.offer(rule, &event)? {
                    Fit::Whole => {
                        let locals = run.locals;
                        drop(module);
                        return self.fire(address, rule, Some(&event), locals).map(drop);
                    }
                    Fit::Near if !std::mem::replace(&mut is_held, true) && self.tracer.is_some() => {
                        refusal = Refusal::Held(index, run.scope());
                    }
                    Fit::Near | Fit::Not => {}
                }
            }
        }
        let place = match module.status {
            Status::Awaited => module.held.binary_search(&event).err(),
            _ => is_held.then_some(module.held.len()),
        };
        if let Some(tracer) = self.tracer.as_mut().filter(|_| !is_in_stencil(address)) {
            tracer.refused(address, &event, refusal);
        }
        if let Some(place) = place {
            drop(module);
            self.reaction.is_idle = false;
            self.module_mut(address).held.insert(place, event);
        }
        Ok(())
    }

    /// Fires one held event or standing condition of the lowest module that has one. Tells whether there was one.
    fn fire_standing(&mut self) -> Outcome<bool> {
        while let Some(address) = self.stirred.modules.front().cloned() {
            let rules = &self.setting.listing(address.layer).rules;
            match self.ready(&address)? {
                Some(Ready { rule, held: Some(place), locals }) => {
                    let event = self.module_mut(&address).held.remove(place);
                    self.reaction.is_idle = false;
                    self.fire(&address, &rules[rule], Some(&event), locals)?;
                }
                Some(Ready { rule, held: None, locals }) => {
                    if !self.fire(&address, &rules[rule], None, locals)? {
                        self.rest(&address, rule)?;
                    }
                }
                None => {
                    self.stirred.modules.pop_front();
                    continue;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Held events go first, by rule and then oldest, and then conditions as written.
    fn ready(&mut self, address: &Address) -> Outcome<Option<Ready>> {
        let running = self.process.modules.get(address).filter(|module| module.status == Status::Running);
        let Some(module) = running else { return Ok(None) };
        let rules = &self.setting.listing(address.layer).rules;
        self.budget.spend((module.held.len() * rules.len() / 4) as u64);
        let mut run = Run::reading(self.setting, address, &module.variables, &mut self.budget);
        for (rule, taker) in rules.iter().enumerate() {
            for (place, event) in module.held.iter().enumerate() {
                if run.offer(taker, event)? == Fit::Whole {
                    return Ok(Some(Ready { rule, held: Some(place), locals: run.locals }));
                }
            }
        }
        for &rule in &self.setting.plan(address.layer).standing {
            if module.resting.iter().all(|(resting, _)| *resting != rule) && run.is_enabled(&rules[rule])? {
                return Ok(Some(Ready { rule, held: None, locals: run.locals }));
            }
        }
        Ok(None)
    }

    /// A standing rule that changed nothing would fire for ever, so it waits for what its condition read to change.
    fn rest(&mut self, address: &Rc<Address>, index: usize) -> Outcome<()> {
        let Some(module) = self.process.modules.get(address) else { return Ok(()) };
        let mut run = Run::reading(self.setting, address, &module.variables, &mut self.budget);
        run.reads = Some(Vec::new());
        run.is_enabled(&self.setting.listing(address.layer).rules[index])?;
        let reads = run.reads.unwrap_or_default();
        let resting = &mut self.module_mut(address).resting;
        resting.insert(resting.partition_point(|(other, _)| *other < index), (index, reads));
        Ok(())
    }

    /// Runs a rule, and puts its deeds first on the agenda. Tells whether it changed its module.
    fn fire(
        &mut self,
        address: &Rc<Address>,
        rule: &Rule,
        event: Option<&Event>,
        locals: Vec<Option<Value>>,
    ) -> Outcome<bool> {
        let (done, mark) = (self.run(address, rule, event, locals)?, self.agenda.mark());
        let has_changed = done.has_written || done.has_halted;
        self.schedule(address, done.deeds)?;
        self.agenda.put_first(mark);
        Ok(has_changed)
    }

    /// Runs a rule to its end.
    pub fn run(
        &mut self,
        address: &Rc<Address>,
        rule: &Rule,
        event: Option<&Event>,
        locals: Vec<Option<Value>>,
    ) -> Outcome<Done> {
        let Interpreter { modules, disk, cohorts, .. } = &mut *self.process;
        let cohorts = cohorts.as_ref().filter(|_| is_in_stencil(address));
        let disk = cohorts.map_or(&*disk, |cohorts| &cohorts.disk);
        let module = Rc::make_mut(modules.get_mut(address).expect("only a module that exists runs a rule"));
        let is_standing = matches!(rule.when, When::Condition | When::Exists(..));
        let before = (is_standing || !module.resting.is_empty()).then(|| module.variables.clone());
        self.budget.spend(8 + module.variables.len() as u64 / 2);
        let mut done = Done::default();
        let tracer = self.tracer.as_deref_mut().filter(|_| cohorts.is_none());
        let mut writer = Writer { variables: &mut module.variables, disk, tracer, done: &mut done };
        let mut run = Run::new(self.setting, address, Access::Writing(&mut writer), &mut self.budget);
        run.locals = locals;
        run.spend(rule.body.head, 0)?;
        run.admit_event(event, rule.body.head)?;
        run.fire(&rule.body, event)?;
        if let Some(before) = before.filter(|_| done.has_written) {
            let after = &module.variables;
            done.has_written = differ(&before, after, &mut self.budget);
            module.resting.retain(|(_, reads)| reads.iter().all(|&read| before[read] == after[read]));
        }
        if done.has_halted {
            (module.status, module.held, module.resting) = (Status::Halted, Vec::new(), Vec::new());
        } else if done.has_written {
            self.stirred.insert(self.setting, address);
        }
        self.reaction.is_idle &= !done.has_written && !done.has_halted;
        Ok(done)
    }

    /// Adds what a rule's deeds call for to the agenda, in order.
    pub fn schedule(&mut self, module: &Rc<Address>, deeds: Vec<(Span, Deed)>) -> Outcome<()> {
        for (span, deed) in deeds {
            let job = match deed {
                Deed::Store(stored) => Job::Store(stored),
                Deed::Initialize { family, member, with } => match self.used(module, family, Some(member)) {
                    Some(member) => Job::Make { member, with },
                    None => continue,
                },
                Deed::Trigger(event, round) => match event.port {
                    Port::Below(port) => self.request(module, port, event, span)?,
                    Port::Own => match self.indicate(module, event, round, span) {
                        Some(job) => job,
                        None => continue,
                    },
                },
            };
            self.agenda.add(Task { module: module.clone(), span, job });
        }
        Ok(())
    }

    /// An event that takes the next turn at its module.
    pub fn in_turn(&mut self, to: Rc<Address>, event: Event) -> Job {
        Job::Hand { turn: Some(self.agenda.turn(&to)), to, event: Rc::new(event) }
    }

    /// The module at this place of another's `Uses`, unless what is there is built in.
    pub fn used(&self, user: &Address, port: u8, member: Option<Value>) -> Option<Rc<Address>> {
        let mut address = self.setting.beside(user, self.setting.below(user.layer, port)?);
        address.keys.extend(member);
        Some(Rc::new(address))
    }

    fn request(&mut self, module: &Address, port: u8, mut event: Event, span: Span) -> Outcome<Job> {
        if let Some(to) = self.used(module, port, event.member.take()) {
            return Ok(self.in_turn(to, Event { port: Port::Own, ..event }));
        }
        let message = Rc::new(Message { module: module.clone(), port, body: event.values.pop().unwrap_or_default() });
        let is_links = self.setting.layer(module.layer).below[usize::from(port)] == Below::BuiltIn(BuiltIn::Links);
        Ok(Job::Emit(match event.values.first().filter(|_| is_links) {
            None => Effect::Broadcast(message),
            Some(Value::Process(to)) if to.index() < self.setting.processes.into() => Effect::Send(*to, message),
            Some(Value::Process(to)) => {
                let cause = format!("this sends to {to}, but there are only {} processes", self.setting.processes);
                return Err(self.error(module, span, cause));
            }
            Some(other) => return Err(self.error(module, span, format!("{} to send to", is_not(other, "a process")))),
        }))
    }

    fn indicate(&mut self, module: &Rc<Address>, event: Event, round: Option<Round>, span: Span) -> Option<Job> {
        let layer = self.setting.layer(module.layer);
        let requests = layer.listing.implements.signature.map_or(&[][..], |signature| signature.requests);
        if requests.iter().any(|request| *request.name == *event.name) {
            return Some(self.in_turn(module.clone(), event));
        }
        if module.layer == 0 && &*event.name == "Proposed" {
            self.reaction.found_proposal = true;
        } else if module.layer == 0 || &*event.name == "Decide" {
            let stored = event.values.last().and_then(|member| self.stored_rounds.get(member)).map(as_round);
            let round = stored.or(round).or_else(|| self.process.round()).unwrap_or(0);
            let (name, values) = (event.name.clone(), event.values.clone());
            let effect =
                Effect::Indicate(Rc::new(Indication { module: Address::clone(module), event: name, values, round }));
            self.agenda.add(Task { module: module.clone(), span, job: Job::Emit(effect) });
        }
        let Some((above, port)) = layer.above else { return (module.layer > 0).then(|| Job::Share(Rc::new(event))) };
        let member = module.keys.last().filter(|_| layer.is_family).cloned();
        Some(
            self.in_turn(
                Rc::new(self.setting.beside(module, above)),
                Event { port: Port::Below(port), member, ..event },
            ),
        )
    }
}

/// Looks first at what tells at once, so that a rule that also counts a round up is not held up by a long log.
fn differ(before: &[Value], after: &[Value], budget: &mut Budget) -> bool {
    let pairs = || before.iter().zip(after).filter(|(old, new)| !old.is_copy_of(new));
    let plainly = |(old, new): (&Value, &Value)| match functions::size(old) {
        Some(size) => functions::size(new) != Some(size),
        None => old != new,
    };
    pairs().any(plainly)
        || pairs().any(|(old, new)| {
            budget.spend(operators::work(Operator::Equal, old, new));
            old != new
        })
}
