//! Group membership: processes install the same views of who is still in the group. Nobody asks for anything.

mod judge;

use std::fmt;

use super::Property::{self, Monotonicity, UniformAgreement, ViewAccuracy, ViewCompleteness};
use super::{Interface, Observation, Referee, Request, Targets, Verb, View};
use crate::model::{Indication, ProcessId, ProcessSet, Value};

const PROPERTIES: &[Property] = &[UniformAgreement, Monotonicity, ViewAccuracy, ViewCompleteness];

/// What the book calls a view: a number, and the processes that are in the group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GroupView {
    pub id: i64,
    pub members: ProcessSet,
}

impl GroupView {
    /// `None` unless it is a pair of a whole number and a collection of processes.
    pub fn of(value: &Value) -> Option<Self> {
        let Value::Sequence(pair) = value else { return None };
        let (&Value::Number(id), members, 2) = (pair.get(0)?, pair.get(1)?, pair.len()) else { return None };
        let members = match members {
            Value::Set(members) => members.clone(),
            Value::Sequence(members) => members.members(),
            _ => return None,
        };
        let process = |member: &Value| if let Value::Process(p) = *member { Some(p) } else { None };
        Some(Self { id, members: members.keys().map(process).collect::<Option<_>>()? })
    }
}

/// As a listing would write it.
impl fmt::Display for GroupView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.id, Value::set(self.members.iter().map(Value::Process)))
    }
}

pub(super) struct Membership;

impl Interface for Membership {
    fn name(&self) -> &'static str {
        "membership"
    }

    fn members(&self) -> &'static [(&'static str, &'static [Property])] {
        &[("GroupMembership", PROPERTIES)]
    }

    fn view(&self) -> View {
        View::Membership
    }

    fn verbs(&self) -> &'static [&'static Verb] {
        &[]
    }

    fn first_requests(&self, _: u8) -> Vec<(ProcessId, Request)> {
        Vec::new()
    }

    fn adopt(&self, _: ProcessId, _: &Request) -> Option<Request> {
        None
    }

    fn properties(&self) -> &'static [Property] {
        PROPERTIES
    }

    fn is_liveness(&self, property: Property) -> bool {
        property == ViewCompleteness
    }

    fn is_eased_by_a_crash(&self, property: Property) -> bool {
        property == ViewAccuracy
    }

    fn meaning(&self, property: Property) -> &'static str {
        match property {
            UniformAgreement => "Views with the same number have the same members, even at a process that crashes.",
            Monotonicity => "A process's views rise in number, and only lose members.",
            ViewAccuracy => "Whoever is left out of a view has crashed.",
            ViewCompleteness => "Whoever is down is left out of every correct process's view in the end.",
            _ => "",
        }
    }

    fn targets(&self, _: &[Property]) -> Targets {
        Targets { plain: ViewAccuracy, uniform: UniformAgreement, progress: ViewCompleteness, recoveries: 0 }
    }

    fn referee(&self, processes: usize) -> Box<dyn Referee> {
        Box::new(judge::Views::new(processes))
    }

    fn requested(&self, _: &str, _: &[Value]) -> Option<Observation> {
        None
    }

    fn indicated(&self, _: ProcessId, indication: &Indication) -> Option<Observation> {
        indication.values.first().cloned().map(Observation::Installed)
    }
}
