//! The properties of group membership, from the views that were installed and the crashes before each.

use super::GroupView;
use crate::interface::{Observation, Property, Referee, Witness};
use crate::model::{List, Map, ProcessId, ProcessSet, Value};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Views {
    /// By process, restarts included. A crashed process keeps what it had.
    installed: Vec<List<GroupView>>,
    /// By number: the members of the first such view, and the lowest in rank of those who installed just that.
    first: Map<i64, (ProcessSet, ProcessId)>,
    crashed: ProcessSet,
    differing: Option<Witness>,
    regressed: Option<Witness>,
    inaccurate: Option<Witness>,
}

impl Views {
    pub fn new(processes: usize) -> Self {
        Self {
            installed: vec![List::new(); processes],
            first: Map::new(),
            crashed: ProcessSet::EMPTY,
            differing: None,
            regressed: None,
            inaccurate: None,
        }
    }

    fn everyone(&self) -> ProcessSet {
        ProcessSet::all(self.installed.len() as u8)
    }

    /// Until it installs one, a process is in view 0 with everyone.
    fn current(&self, p: ProcessId) -> GroupView {
        self.installed[p.index()].last().copied().unwrap_or(GroupView { id: 0, members: self.everyone() })
    }

    fn install(&mut self, p: ProcessId, value: &Value) {
        let Some(view) = GroupView::of(value) else {
            self.regressed.get_or_insert(Witness::NoView(p, value.clone()));
            return;
        };
        let before = self.current(p);
        let announces_the_start = self.installed[p.index()].is_empty() && view == before;
        if !(announces_the_start || view.id > before.id && view.members.is_subset(before.members)) {
            self.regressed.get_or_insert(Witness::ViewRegressed { process: p, before, after: view });
        }
        match self.first.get(&view.id) {
            Some(&(members, q)) if members != view.members => {
                self.differing.get_or_insert(Witness::ViewsDiffer((q, GroupView { members, ..view }), (p, view)));
            }
            Some(&(_, q)) if q <= p => {}
            Some(_) | None => self.first.insert_mut(view.id, (view.members, p)),
        }
        if let Some(absent) = self.everyone().minus(view.members).minus(self.crashed).first() {
            self.inaccurate.get_or_insert(Witness::LeftOut { process: p, view, absent });
        }
        self.installed[p.index()].push_back_mut(view);
    }
}

impl Referee for Views {
    fn observe(&mut self, p: ProcessId, observation: &Observation) {
        match observation {
            Observation::Installed(value) => self.install(p, value),
            Observation::Crashed => self.crashed.insert(p),
            _ => {}
        }
    }

    fn unmet(&self, property: Property, correct: ProcessSet, _: ProcessSet) -> Option<Witness> {
        match property {
            Property::UniformAgreement => self.differing.clone(),
            Property::Monotonicity => self.regressed.clone(),
            Property::ViewAccuracy => self.inaccurate.clone(),
            Property::ViewCompleteness => correct.iter().find_map(|process| {
                Some(Witness::StillIn { process, crashed: self.current(process).members.minus(correct).first()? })
            }),
            _ => None,
        }
    }

    fn bears_out(&self, _: Property, witness: &Witness, correct: ProcessSet) -> Option<bool> {
        let Witness::StillIn { process, crashed } = *witness else { return None };
        Some(correct.contains(process) && self.current(process).members.minus(correct).contains(crashed))
    }

    fn views(&self, p: ProcessId) -> Option<&List<GroupView>> {
        Some(&self.installed[p.index()])
    }
}
