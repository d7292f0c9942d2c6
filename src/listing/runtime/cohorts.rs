//! Lets the old members of a large family share the work of a suspicion or a new epoch, which all of them are told of.
//!
//! Members that are alike but for their entries form a cohort. They leave the process's modules, and one stencil runs
//! in their place, with [`blanks`](super::blanks) for what differs. That is right for as long as the stencil looks at no
//! blank, nothing comes out of it, and nothing is meant for one member alone. A step that breaks any of these is taken
//! again, with the members back among the modules. So nothing but the work and a tracer can tell the difference.

use std::rc::Rc;

use super::agenda::{Job, Task};
use super::blanks::{blank, blank_out, fill, is_blank, is_in_stencil, number_of};
use super::disk::Storage;
use super::evaluate::Outcome;
use super::step::Step;
use super::{Disk, Event, Interpreter, Module, Status, Tracer, beneath};
use crate::listing::program::Span;
use crate::model::{Address, Input, Reaction, RunError, Sorted, Value};

/// Cohorts are formed once more modules of members than this are told of one event.
pub const CROWD: usize = 64;
/// So many of a family's first and latest members stay out. They are the ones in use, and the ones that a step shows.
const FIRST: usize = 2;
const LATEST: usize = 8;
const SMALLEST_COHORT: usize = 4;
/// How many kinds of member are looked for at once.
const MOST_KINDS: usize = 64;
/// After so many single members, a step gets all of them back.
const MOST_RECALLS: usize = 4;
/// How many modules are moved for one unit of [`Reaction::work`].
const MOVES_IN_A_RULE: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cohorts {
    /// For each layer that is an outermost family, its members that are in a cohort. Each has a sequence of its
    /// stencil's key and then its fillings.
    members: Vec<Sorted<Value, Value>>,
    /// By the number of a stencil's key, how many members it has.
    sizes: Vec<u32>,
    /// What the stencils find on the disk.
    pub disk: Disk,
}

/// When cohorts are next formed. Each time that they were not worth it, the wait is twice as long.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    crowded_steps: u32,
    setbacks: u32,
    is_off: bool,
}

/// A family's layer, and a key in it.
type Member = (u8, Value);
/// The key and the fillings of each member of a cohort to be.
type Recruits = Vec<(Value, Vec<Value>)>;

/// All that a member consists of, with blanks for its own key and for its entries.
#[derive(Default, PartialEq)]
struct Stencil {
    modules: Vec<(Address, Module)>,
    storages: Vec<(Address, Storage)>,
}

impl Interpreter {
    /// The same process with every member by itself, now and from now on.
    pub fn without_cohorts(&self) -> Self {
        let mut process = self.clone();
        process.disband();
        process.pace.0.is_off = true;
        process
    }

    pub(super) fn step(
        &mut self,
        input: &Input,
        cut: Option<usize>,
        tracer: Option<&mut (dyn Tracer + '_)>,
    ) -> Result<Reaction, RunError> {
        let (mut extra, mut recalls, mut taken) = (0, 0, None);
        // A tracer must hear of a step only once, so it waits for a trial that has gone well.
        while self.cohorts.is_some() && taken.is_none() {
            let mut trial = self.clone();
            match Step::take(&mut trial, input, cut, None) {
                (Ok(_), _) if tracer.is_some() => break,
                done @ (Ok(_), _) => (*self, taken) = (trial, Some(done)),
                (Err(error), findings) => {
                    recalls += 1;
                    let moved = match findings.wanted.filter(|_| recalls <= MOST_RECALLS) {
                        Some(member) => self.recall(&member),
                        None => self.disband(),
                    };
                    extra += error.work as usize + moved / MOVES_IN_A_RULE;
                }
            }
        }
        let (mut outcome, findings) = taken.unwrap_or_else(|| Step::take(self, input, cut, tracer));
        if findings.is_crowded && outcome.is_ok() {
            extra += self.form_cohorts_if_due() / MOVES_IN_A_RULE;
        }
        let (Ok(Reaction { work, .. }) | Err(RunError { work, .. })) = &mut outcome;
        *work = work.saturating_add(extra as u32);
        outcome
    }

    /// The module at this address, whether or not it is in a cohort.
    pub(super) fn module(&self, address: &Address) -> Option<Rc<Module>> {
        match self.stand_in(address) {
            Some((stencil, fillings)) => self.modules.get(&stencil).map(|module| Rc::new(filled(module, &fillings))),
            None => self.modules.get(address).cloned(),
        }
    }

    /// The keys of the members of the family at this place of a module's `Uses`, descending. Those for which messages
    /// wait are among them.
    pub fn latest_members(&self, module: &Address, family: u8) -> impl Iterator<Item = &Value> + use<'_> {
        let layer = self.setting.below(module.layer, family).filter(|&layer| self.setting.layer(layer).is_family);
        let (layer, stencil) = (layer.unwrap_or(u8::MAX), self.stand_in(module));
        let keys = &stencil.as_ref().map_or(module, |(stencil, _)| stencil).keys;
        let alone = self.modules_of(layer, keys).rev().filter_map(|(address, _)| address.keys.last());
        let mut alone = alone.filter(|key| !is_blank(key)).peekable();
        let mut others = self.in_cohorts(layer).into_iter().flat_map(|members| members.keys().rev()).peekable();
        std::iter::from_fn(move || if alone.peek() > others.peek() { alone.next() } else { others.next() })
    }

    fn in_cohorts(&self, family: u8) -> Option<&Sorted<Value, Value>> {
        self.cohorts.as_ref()?.members.get(usize::from(family))
    }

    /// If a module is in a cohort, its counterpart in the stencil and its fillings.
    fn stand_in(&self, address: &Address) -> Option<(Address, Vec<Value>)> {
        let family = *self.setting.plan(address.layer).families.first()?;
        let Value::Sequence(parts) = self.in_cohorts(family)?.get(address.keys.first()?)? else { return None };
        Some((rekeyed(address, parts.get(0)?), parts.iter().skip(1).cloned().collect()))
    }

    /// A family's own layer, and all that lie in it.
    fn layers_in(&self, family: u8) -> impl Iterator<Item = u8> + use<'_> {
        self.setting.upwards.iter().copied().filter(move |&it| self.setting.plan(it).families.first() == Some(&family))
    }

    fn modules_in(&self, (family, key): &Member) -> Vec<(Rc<Address>, Rc<Module>)> {
        let modules = self.layers_in(*family).flat_map(|layer| self.modules_of(layer, std::slice::from_ref(key)));
        modules.map(|(address, module)| (address.clone(), module.clone())).collect()
    }

    fn remove(&mut self, member: &Member) -> usize {
        let modules = self.modules_in(member);
        modules.iter().for_each(|(address, _)| self.modules.remove(address));
        modules.len()
    }

    /// Takes a member out of its cohort. Like all that follow, it returns how many modules it went through.
    fn recall(&mut self, (family, key): &Member) -> usize {
        let Some((root, fillings)) = self.stand_in(&Address { layer: *family, keys: vec![key.clone()] }) else {
            return 0;
        };
        let stencil = (*family, root.keys[0].clone());
        let modules = self.modules_in(&stencil);
        for (address, module) in &modules {
            self.modules.insert(Rc::new(rekeyed(address, key)), Rc::new(filled(module, &fillings)));
        }
        let cohorts = Rc::make_mut(self.cohorts.get_or_insert_default());
        cohorts.members[usize::from(*family)].remove(key);
        let size = &mut cohorts.sizes[number_of(&stencil.1).unwrap_or_default()];
        *size -= 1;
        if *size == 0 {
            self.remove(&stencil);
            self.cohorts.take_if(|cohorts| cohorts.members.iter().all(Sorted::is_empty));
        }
        modules.len()
    }

    fn disband(&mut self) -> usize {
        let Some(cohorts) = self.cohorts.clone() else { return 0 };
        self.pace.0.setbacks += 1;
        let members = (0..).zip(&cohorts.members).flat_map(|(family, all)| all.keys().map(move |key| (family, key)));
        members.map(|(family, key)| self.recall(&(family, key.clone()))).sum()
    }

    fn form_cohorts_if_due(&mut self) -> usize {
        let pace = &mut self.pace.0;
        pace.crowded_steps = pace.crowded_steps.saturating_add(1);
        if pace.is_off || pace.crowded_steps.ilog2() < pace.setbacks {
            return 0;
        }
        let (mut seen, mut left_out, setting) = (0, 0, self.setting.clone());
        for &family in setting.upwards.iter().filter(|&&layer| setting.plan(layer).families == [layer]) {
            let made = self.modules_of(family, &[]).filter(|(_, module)| module.status != Status::Awaited);
            let keys: Vec<Value> = made.map(|(it, _)| it.keys[0].clone()).filter(|key| !is_blank(key)).collect();
            let mut kinds: Vec<(Stencil, Recruits)> = Vec::new();
            for key in keys.iter().take(keys.len().saturating_sub(LATEST)).skip(FIRST) {
                left_out += 1;
                let mut fillings = Vec::new();
                let Some(stencil) = self.stencil_of(&(family, key.clone()), &mut fillings) else { continue };
                seen += stencil.modules.len();
                if kinds.len() == MOST_KINDS {
                    kinds.retain(|(_, members)| members.len() > 1);
                }
                match kinds.iter().position(|(kind, _)| *kind == stencil) {
                    Some(kind) => kinds[kind].1.push((key.clone(), fillings)),
                    None if kinds.len() < MOST_KINDS => kinds.push((stencil, vec![(key.clone(), fillings)])),
                    None => {}
                }
            }
            for (stencil, members) in kinds.into_iter().filter(|(_, members)| members.len() >= SMALLEST_COHORT) {
                left_out -= members.len();
                self.form_cohort(family, stencil, members);
            }
        }
        self.pace.0.crowded_steps = 0;
        self.pace.0.setbacks += u32::from(seen == 0 || left_out > CROWD / 2);
        seen
    }

    fn stencil_of(&self, member: &Member, fillings: &mut Vec<Value>) -> Option<Stencil> {
        let (mut stencil, key) = (Stencil::default(), blank(0));
        for (address, module) in self.modules_in(member) {
            let mut module = Module::clone(&module);
            for variable in &mut module.variables {
                *variable = blank_out(variable, fillings)?;
            }
            stencil.modules.push((rekeyed(&address, &key), module));
        }
        for layer in self.layers_in(member.0) {
            let (first, beyond) = beneath(layer, std::slice::from_ref(&member.1));
            for (address, storage) in self.disk.storages.between(first, beyond) {
                let mut storage = Storage::clone(storage);
                for value in storage.values.iter_mut().flatten() {
                    *value = blank_out(value, fillings)?;
                }
                stencil.storages.push((rekeyed(address, &key), storage));
            }
        }
        Some(stencil)
    }

    fn form_cohort(&mut self, family: u8, stencil: Stencil, members: Recruits) {
        members.iter().for_each(|(key, _)| _ = self.remove(&(family, key.clone())));
        let cohorts = Rc::make_mut(self.cohorts.get_or_insert_default());
        let key = blank(cohorts.sizes.len());
        cohorts.sizes.push(members.len() as u32);
        cohorts.members.resize_with(self.setting.stack.layers.len(), Sorted::default);
        for (member, fillings) in members {
            let parts = Value::sequence([key.clone()].into_iter().chain(fillings));
            cohorts.members[usize::from(family)].insert(member, parts);
        }
        for (address, module) in stencil.modules {
            self.modules.insert(Rc::new(rekeyed(&address, &key)), Rc::new(module));
        }
        for (address, storage) in stencil.storages {
            cohorts.disk.storages.insert(Rc::new(rekeyed(&address, &key)), Rc::new(storage));
        }
    }
}

/// What a step has come upon that bears on the cohorts.
#[derive(Default)]
pub struct Findings {
    pub is_crowded: bool,
    /// The member that it failed for want of.
    wanted: Option<Member>,
}

impl Step<'_, '_> {
    /// Fails if this task cannot be done with the cohorts as they are.
    pub fn admit_task(&mut self, Task { module, job, .. }: &Task) -> Outcome<()> {
        let is_possible = match job {
            Job::Hand { to, .. } | Job::Make { member: to, .. } => {
                self.admit_address(to)?;
                is_in_stencil(to) || !is_in_stencil(module)
            }
            // A shared module takes no requests, so none of its users can make it speak halfway through their family.
            Job::Share(_) => true,
            Job::Emit(_) | Job::Store(_) => !is_in_stencil(module),
        };
        if is_possible { Ok(()) } else { Err(self.error(module, Span::default(), String::new())) }
    }

    /// Fails if the module is in a cohort.
    pub fn admit_address(&mut self, address: &Address) -> Outcome<()> {
        if self.process.cohorts.is_none() || self.process.stand_in(address).is_none() {
            return Ok(());
        }
        self.findings.wanted = Some((self.setting.plan(address.layer).families[0], address.keys[0].clone()));
        Err(self.error(address, Span::default(), String::new()))
    }
}

/// The same module in another member of its outermost family.
fn rekeyed(address: &Address, key: &Value) -> Address {
    let mut address = address.clone();
    address.keys[0] = key.clone();
    address
}

fn filled(module: &Module, fillings: &[Value]) -> Module {
    let all = |values: &[Value]| values.iter().map(|value| fill(value, fillings)).collect();
    let held = module.held.iter().map(|event| Rc::new(Event { values: all(&event.values), ..Event::clone(event) }));
    Module {
        variables: all(&module.variables),
        held: held.collect(),
        resting: module.resting.clone(),
        last: None,
        ..*module
    }
}
