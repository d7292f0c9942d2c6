//! The first step of a logged stack after a crash.

use std::rc::Rc;

use super::evaluate::{Outcome, Run};
use super::execute::Deed;
use super::instances::{Cause, Newborn};
use super::step::Step;
use super::{Event, Module, Status};
use crate::listing::program::{Port, Span, When};
use crate::model::{Address, Sorted, Value};

impl Step<'_, '_> {
    /// Runs each `Init` quietly and then each `Recovery`, and only then puts what those triggered on the agenda.
    pub fn recover(&mut self) -> Outcome<()> {
        let (setting, top, storages) = (self.setting, Address::default(), self.process.disk.storages.clone());
        self.initialise_quietly(&top, &[], (&top, Span::default()))?;
        let mut with_records = Sorted::default();
        for storage in storages.keys() {
            for member in self.makeable_on_the_way(storage) {
                self.initialise_quietly(&member, &[], (&member, Span::default()))?;
            }
            for &family in &setting.plan(storage.layer).families {
                with_records.insert(Rc::new(setting.beside(storage, family)), Rc::<Module>::default());
            }
        }
        // Every module is new, so all are stirred.
        let all = self.stirred.modules.clone();
        let has_records =
            |member: Address| [setting.storage(&member), member].iter().any(|it| with_records.get(it).is_some());
        let member_of =
            |address: &Address| Some(setting.beside(address, *setting.plan(address.layer).families.last()?));
        let fixed = all.iter().filter(|address| address.keys.is_empty());
        let members = all.iter().filter(|address| member_of(address).is_some_and(has_records));

        self.stored_rounds = self.process.disk.rounds();
        let event = Event { port: Port::Own, member: None, name: "Recovery".into(), values: Vec::new() };
        let mark = self.agenda.mark();
        for address in fixed.chain(members) {
            let deeds = self.recovery(address, &event)?;
            self.schedule(address, deeds)?;
        }
        self.stored_rounds = Sorted::default();
        self.agenda.put_first(mark);
        Ok(())
    }

    fn recovery(&mut self, address: &Rc<Address>, event: &Event) -> Outcome<Vec<(Span, Deed)>> {
        let running = self.process.modules.get(address).filter(|module| module.status == Status::Running);
        let Some(module) = running else { return Ok(Vec::new()) };
        let mut run = Run::reading(self.setting, address, &module.variables, &mut self.budget);
        for rule in &self.setting.listing(address.layer).rules {
            if matches!(rule.when, When::Recovery) && run.is_enabled(rule)? {
                let locals = run.locals;
                return Ok(self.run(address, rule, Some(event), locals)?.deeds);
            }
        }
        Ok(Vec::new())
    }

    /// Leaves out the triggers and stores of `Init`, but not the members that it initialises.
    fn initialise_quietly(&mut self, root: &Address, with: &[(Rc<str>, Value)], cause: Cause) -> Outcome<()> {
        for Newborn { address, deeds, .. } in self.initialise(root, with, cause)? {
            for (span, deed) in deeds {
                if let Deed::Initialize { family, member, with } = deed
                    && let Some(member) = self.used(&address, family, Some(member))
                {
                    self.initialise_quietly(&member, &with, (&address, span))?;
                }
            }
        }
        Ok(())
    }
}
