//! What the module on top of a stack is for: its requests, what it shows the application, and how that is judged.
//!
//! Each family of interfaces is one folder behind [`Interface`]. Nothing above this module asks which family it has.

mod assumption;
mod broadcast;
mod commit;
mod consensus;
mod decisions;
mod faults;
mod judge;
mod membership;
mod observation;
mod property;
mod question;
mod register;
mod request;
mod specification;
mod terminating;
mod witness;

use std::fmt;

pub use assumption::Assumption;
pub use broadcast::{BROADCAST, READ};
pub use commit::{ABORT, COMMIT, VOTE};
pub use consensus::PROPOSE;
pub use faults::{Fault, Faults};
pub use judge::{Focus, Judge, Referee};
pub use membership::GroupView;
pub use observation::{Observation, Ordered};
pub use property::{Property, Status};
pub use question::{FirstQuestion, Targets};
pub use register::{Operation, OperationId, READ_REGISTER, Source, WRITE};
pub use request::{Argument, Request, Verb};
pub use specification::Specification;
pub use terminating::{FAILED, SENDER};
pub use witness::Witness;

use crate::listing::signatures;
use crate::model::{Automaton, Indication, List, ProcessId, Record, Value};

pub const ALL: &[&dyn Interface] = &[
    &consensus::Consensus,
    &broadcast::Broadcast,
    &register::Register::OneWriter,
    &register::Register::ManyWriters,
    &commit::Commit,
    &terminating::Terminating,
    &membership::Membership,
];

/// How a process's outcome is shown, reported and expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Decision,
    Log,
    /// Reads and writes, each from its call to its return.
    Operations,
    /// The views of the group that it has installed.
    Membership,
}

/// A family of interfaces that have their requests and their properties in common.
pub trait Interface {
    fn name(&self) -> &'static str;

    /// Its interfaces, as the library spells them, each with the properties that it promises.
    fn members(&self) -> &'static [(&'static str, &'static [Property])];

    fn view(&self) -> View;

    /// Its requests, the main one first.
    fn verbs(&self) -> &'static [&'static Verb];

    /// Why this process can never make this request, which has one of its verbs.
    fn refuses(&self, _: ProcessId, _: &Request) -> Option<&'static str> {
        None
    }

    /// What a new listing is asked first.
    fn first_requests(&self, processes: u8) -> Vec<(ProcessId, Request)>;

    /// What is then queued, to be asked at any later moment.
    fn later_requests(&self, _processes: u8) -> Vec<(ProcessId, Request)> {
        Vec::new()
    }

    /// Lists of requests to queue, for the usual mistakes that the first ones cannot show.
    fn awkward_requests(&self) -> Vec<Vec<(ProcessId, Request)>> {
        Vec::new()
    }

    /// What a process asks for when it is added to a run, if each must ask. It is told what the others asked for.
    fn request_of_newcomer(&self, _: ProcessId, _: &[Value]) -> Option<Request> {
        None
    }

    /// Its nearest to a request of another family.
    fn adopt(&self, p: ProcessId, request: &Request) -> Option<Request>;

    /// All are reported, promised or not.
    fn properties(&self) -> &'static [Property];

    /// Whether the property says that something good happens in the end, rather than that nothing bad ever does.
    fn is_liveness(&self, property: Property) -> bool;

    /// Whether a crash can allow what the property otherwise forbids, so that it matters which came first.
    fn is_eased_by_a_crash(&self, _: Property) -> bool {
        false
    }

    /// What one of its properties says. Correct means up now.
    fn meaning(&self, property: Property) -> &'static str;

    /// What one would try to break first, of a stack that promises these.
    fn targets(&self, promises: &[Property]) -> Targets;

    fn referee(&self, processes: usize) -> Box<dyn Referee>;

    /// What the application sees of its own request.
    fn requested(&self, event: &str, values: &[Value]) -> Option<Observation>;

    /// What it sees of an indication at `p`, in a stack that is not logged.
    fn indicated(&self, p: ProcessId, indication: &Indication) -> Option<Observation>;

    /// What [`stored`](Self::stored) must know of the disk as it was before the step.
    fn baseline(&self, _: &dyn Automaton) -> Option<Value> {
        None
    }

    /// What it sees of a store at `p`. A logged stack's indications may be lost to a crash or repeated after one, so
    /// its outcome is what it has stored.
    fn stored(&self, _: ProcessId, _: &Record, _baseline: &mut Option<Value>, _seen: &mut Vec<Observation>) {}

    /// What it finds on `p`'s disk at a recovery, apart from any proposal.
    fn found(&self, _: ProcessId, _: &dyn Automaton) -> Observation {
        Observation::Restarted { has_proposed: false, decision: None, log: List::new() }
    }
}

impl PartialEq for dyn Interface {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for dyn Interface {}

impl fmt::Debug for dyn Interface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The family of an interface that can be on top.
pub fn of(signature: &signatures::Signature) -> Option<&'static dyn Interface> {
    named(signature.name).map(|(family, _)| family)
}

/// The family of the interface of this name, and what that interface promises.
pub fn named(name: &str) -> Option<(&'static dyn Interface, &'static [Property])> {
    let key = signatures::key(name);
    ALL.iter().find_map(|&family| {
        let member = family.members().iter().find(|(name, _)| signatures::key(name) == key)?;
        Some((family, member.1))
    })
}
