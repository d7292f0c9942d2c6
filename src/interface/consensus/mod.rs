//! Consensus: each process proposes a value, and all decide one of them.

mod judge;

use super::Property::{self, Agreement, Integrity, Termination, UniformAgreement, Validity};
use super::decisions::Decisions;
use super::{Argument, Interface, Observation, Referee, Request, Targets, Verb, View};
use crate::model::{Automaton, Indication, List, ProcessId, ProcessSet, Record, Value, Write};

pub const PROPOSE: &Verb = &Verb { keyword: "propose", event: Some("Propose"), argument: Argument::Value };

const PROPERTIES: &[Property] = &[Agreement, UniformAgreement, Validity, Integrity, Termination];
/// The variable that is the outcome of a logged stack.
const DECISION: &str = "decision";

pub(super) struct Consensus;

impl Interface for Consensus {
    fn name(&self) -> &'static str {
        "consensus"
    }

    fn members(&self) -> &'static [(&'static str, &'static [Property])] {
        &[
            ("Consensus", &[Agreement, Validity, Integrity, Termination]),
            ("UniformConsensus", PROPERTIES),
            ("LoggedUniformConsensus", PROPERTIES),
        ]
    }

    fn view(&self) -> View {
        View::Decision
    }

    fn verbs(&self) -> &'static [&'static Verb] {
        &[PROPOSE]
    }

    fn first_requests(&self, processes: u8) -> Vec<(ProcessId, Request)> {
        ProcessSet::all(processes).iter().map(|p| (p, propose(p.rank().into()))).collect()
    }

    /// Its rank, or else the next number after all the others.
    fn request_of_newcomer(&self, p: ProcessId, others: &[Value]) -> Option<Request> {
        let after = |value: &Value| if let Value::Number(number) = value { number.checked_add(1) } else { None };
        Some(propose(others.iter().filter_map(after).fold(p.rank().into(), i64::max)))
    }

    /// The letters are 1 to 26, and any text that is no number is the rank.
    fn adopt(&self, p: ProcessId, request: &Request) -> Option<Request> {
        let Value::Word(text) = &request.value else { return None };
        Some(propose(match text.as_bytes() {
            &[letter @ b'a'..=b'z'] => (letter - b'a' + 1).into(),
            _ => text.parse().unwrap_or(p.rank().into()),
        }))
    }

    fn properties(&self) -> &'static [Property] {
        PROPERTIES
    }

    fn is_liveness(&self, property: Property) -> bool {
        property == Termination
    }

    fn meaning(&self, property: Property) -> &'static str {
        match property {
            Validity => "Every decided value was proposed.",
            Agreement => "No two correct processes decide differently.",
            UniformAgreement => "No two processes decide differently, even if one crashes afterwards.",
            Integrity => "No process decides twice, restarts included.",
            Termination => "Every correct process decides in the end.",
            _ => "",
        }
    }

    fn targets(&self, _: &[Property]) -> Targets {
        Targets { plain: Agreement, uniform: UniformAgreement, progress: Termination, recoveries: 1 }
    }

    fn referee(&self, processes: usize) -> Box<dyn Referee> {
        Box::new(Decisions::<judge::Proposals>::new(processes))
    }

    fn requested(&self, _: &str, values: &[Value]) -> Option<Observation> {
        values.first().cloned().map(Observation::Proposed)
    }

    fn indicated(&self, _: ProcessId, indication: &Indication) -> Option<Observation> {
        indication.values.first().filter(|_| &*indication.event == "Decide").cloned().map(Observation::Decided)
    }

    fn baseline(&self, process: &dyn Automaton) -> Option<Value> {
        process.stored(DECISION).filter(|value| *value != Value::Nil)
    }

    /// Storing ⊥, or the same decision again, decides nothing.
    fn stored(&self, _: ProcessId, record: &Record, baseline: &mut Option<Value>, seen: &mut Vec<Observation>) {
        let Some((_, write)) = record.writes.iter().find(|(name, _)| &**name == DECISION) else { return };
        let value = match (write, &*baseline) {
            (Write::Whole(value), _) => value.clone(),
            (Write::Added(more), Some(Value::Sequence(items))) => Value::sequence(items.iter().chain(more).cloned()),
            (Write::Added(more), Some(Value::Set(members))) => Value::set(members.keys().chain(more).cloned()),
            (Write::Added(members), _) => Value::set(members.iter().cloned()),
        };
        if value != Value::Nil && baseline.replace(value.clone()).as_ref() != Some(&value) {
            seen.push(Observation::Decided(value));
        }
    }

    fn found(&self, _: ProcessId, process: &dyn Automaton) -> Observation {
        Observation::Restarted { has_proposed: false, decision: self.baseline(process), log: List::new() }
    }
}

fn propose(number: i64) -> Request {
    Request { verb: PROPOSE, value: Value::Number(number) }
}
