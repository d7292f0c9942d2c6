//! What the module on top of a stack is for: its requests, what it shows the application, and how that is judged.
//!
//! Each family of interfaces is one folder behind [`Interface`]. Nothing above this module asks which family it has.

mod assumption;
mod broadcast;
mod consensus;
mod faults;
mod judge;
mod observation;
mod property;
mod question;
mod request;
mod specification;

use std::fmt;

pub use assumption::Assumption;
pub use broadcast::{BROADCAST, READ};
pub use consensus::PROPOSE;
pub use faults::{Fault, Faults};
pub use judge::{Judge, Referee};
pub use observation::{Observation, Ordered};
pub use property::{Property, Status, Witness};
pub use question::Targets;
pub use request::{Argument, Request, Verb};
pub use specification::Specification;

use crate::listing::signatures;
use crate::model::{Automaton, Indication, ProcessId, Record, Value};

pub const ALL: &[&dyn Interface] = &[&consensus::Consensus, &broadcast::Broadcast];

/// How a process's outcome is shown, reported and expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Decision,
    Log,
}

/// A family of interfaces that have their requests and their properties in common.
pub trait Interface {
    fn name(&self) -> &'static str;

    /// Its interfaces, as the library spells them, each with the properties that it promises.
    fn members(&self) -> &'static [(&'static str, &'static [Property])];

    /// Those of them that also promise something that is not judged.
    fn half_judged(&self) -> &'static [&'static str] {
        &[]
    }

    fn view(&self) -> View;

    /// Its requests, the main one first.
    fn verbs(&self) -> &'static [&'static Verb];

    /// What a new listing is asked first.
    fn first_requests(&self, processes: u8) -> Vec<(ProcessId, Request)>;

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
    fn stored(&self, p: ProcessId, record: &Record, baseline: &mut Option<Value>, seen: &mut Vec<Observation>);

    /// What it finds on `p`'s disk at a recovery, apart from any proposal.
    fn found(&self, p: ProcessId, process: &dyn Automaton) -> Observation;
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

/// Whether all that an interface promises is judged. Otherwise a wrong algorithm could pass for a right one.
pub fn is_fully_judged(signature: &signatures::Signature) -> bool {
    of(signature).is_some_and(|family| !family.half_judged().contains(&signature.name))
}

/// The family of the interface of this name, and what that interface promises.
pub fn named(name: &str) -> Option<(&'static dyn Interface, &'static [Property])> {
    let key = signatures::key(name);
    ALL.iter().find_map(|&family| {
        let member = family.members().iter().find(|(name, _)| signatures::key(name) == key)?;
        Some((family, member.1))
    })
}
