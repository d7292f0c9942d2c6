//! Atomic commit: each process votes, and all commit only if all voted to.

mod judge;

use super::Property::{self, AbortValidity, Agreement, CommitValidity, Integrity, Termination, UniformAgreement};
use super::consensus::Consensus;
use super::decisions::Decisions;
use super::{Argument, Interface, Observation, Referee, Request, Targets, Verb, View};
use crate::model::{Indication, ProcessId, ProcessSet, Value};

pub const VOTE: &Verb = &Verb { keyword: "propose", event: Some("Propose"), argument: Argument::Vote };
pub const COMMIT: &str = "COMMIT";
pub const ABORT: &str = "ABORT";

const PROPERTIES: &[Property] = &[Agreement, UniformAgreement, CommitValidity, AbortValidity, Integrity, Termination];

pub(super) struct Commit;

impl Interface for Commit {
    fn name(&self) -> &'static str {
        "atomic commit"
    }

    fn members(&self) -> &'static [(&'static str, &'static [Property])] {
        &[("NonBlockingAtomicCommit", PROPERTIES)]
    }

    fn view(&self) -> View {
        View::Decision
    }

    fn verbs(&self) -> &'static [&'static Verb] {
        &[VOTE]
    }

    fn first_requests(&self, processes: u8) -> Vec<(ProcessId, Request)> {
        ProcessSet::all(processes).iter().map(|p| (p, commit())).collect()
    }

    fn request_of_newcomer(&self, _: ProcessId, _: &[Value]) -> Option<Request> {
        Some(commit())
    }

    fn adopt(&self, _: ProcessId, request: &Request) -> Option<Request> {
        (request.verb == super::PROPOSE).then(commit)
    }

    fn properties(&self) -> &'static [Property] {
        PROPERTIES
    }

    fn is_liveness(&self, property: Property) -> bool {
        property == Termination
    }

    fn is_eased_by_a_crash(&self, property: Property) -> bool {
        property == AbortValidity
    }

    fn meaning(&self, property: Property) -> &'static str {
        match property {
            CommitValidity => "COMMIT is decided only if all have proposed it.",
            AbortValidity => "ABORT is decided only if someone has proposed it, or has crashed.",
            _ => Consensus.meaning(property),
        }
    }

    fn targets(&self, _: &[Property]) -> Targets {
        Targets { plain: Agreement, uniform: UniformAgreement, progress: Termination, recoveries: 0 }
    }

    fn referee(&self, processes: usize) -> Box<dyn Referee> {
        Box::new(Decisions::<judge::Votes>::new(processes))
    }

    fn requested(&self, event: &str, values: &[Value]) -> Option<Observation> {
        Consensus.requested(event, values)
    }

    fn indicated(&self, p: ProcessId, indication: &Indication) -> Option<Observation> {
        Consensus.indicated(p, indication)
    }
}

fn commit() -> Request {
    Request { verb: VOTE, value: Value::word(COMMIT) }
}
