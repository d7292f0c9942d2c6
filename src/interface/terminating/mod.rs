//! Terminating reliable broadcast: all deliver the one sender's entry, or all learn that the sender has failed.
//!
//! A process delivers once, so its delivery is judged and shown as a decision.

mod judge;

use super::Property::{self, Agreement, Integrity, Termination, UniformAgreement, Validity};
use super::broadcast::Broadcast;
use super::decisions::Decisions;
use super::{BROADCAST, Interface, Observation, Referee, Request, Targets, Verb, View};
use crate::model::{Indication, ProcessId, Value};

pub const FAILED: &str = "FAILED";
pub const SENDER: ProcessId = ProcessId::FIRST;

const PROPERTIES: &[Property] = &[Validity, Agreement, UniformAgreement, Integrity, Termination];

pub(super) struct Terminating;

impl Interface for Terminating {
    fn name(&self) -> &'static str {
        "terminating broadcast"
    }

    fn members(&self) -> &'static [(&'static str, &'static [Property])] {
        &[("UniformTerminatingReliableBroadcast", PROPERTIES)]
    }

    fn view(&self) -> View {
        View::Decision
    }

    fn verbs(&self) -> &'static [&'static Verb] {
        &[BROADCAST]
    }

    fn refuses(&self, p: ProcessId, _: &Request) -> Option<&'static str> {
        (p != SENDER).then_some("in terminating broadcast only the sender, p1, broadcasts")
    }

    fn first_requests(&self, _: u8) -> Vec<(ProcessId, Request)> {
        vec![(SENDER, Request { verb: BROADCAST, value: Value::word("a") })]
    }

    fn adopt(&self, p: ProcessId, request: &Request) -> Option<Request> {
        Broadcast.adopt(p, request)
    }

    fn properties(&self) -> &'static [Property] {
        PROPERTIES
    }

    fn is_liveness(&self, property: Property) -> bool {
        property == Termination
    }

    fn is_eased_by_a_crash(&self, property: Property) -> bool {
        property == Validity
    }

    fn meaning(&self, property: Property) -> &'static str {
        match property {
            Validity => "What is delivered is the sender's entry, or FAILED if the sender has crashed.",
            Agreement => "No two correct processes deliver differently.",
            UniformAgreement => "No two processes deliver differently, even if one crashes afterwards.",
            Integrity => "No process delivers twice.",
            Termination => "Every correct process delivers in the end, even if the sender crashes.",
            _ => "",
        }
    }

    fn targets(&self, _: &[Property]) -> Targets {
        Targets { plain: Validity, uniform: UniformAgreement, progress: Termination, recoveries: 0 }
    }

    fn referee(&self, processes: usize) -> Box<dyn Referee> {
        Box::new(Decisions::<judge::Sender>::new(processes))
    }

    fn requested(&self, event: &str, values: &[Value]) -> Option<Observation> {
        Broadcast.requested(event, values)
    }

    /// A delivery that names another sender counts as that pair, which is no entry.
    fn indicated(&self, _: ProcessId, indication: &Indication) -> Option<Observation> {
        Some(Observation::Decided(match &indication.values[..] {
            [Value::Process(SENDER), message] => message.clone(),
            values => Value::sequence(values.iter().cloned()),
        }))
    }
}
