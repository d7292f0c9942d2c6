//! Registers: processes write and read one shared value, each with one operation at a time.

mod judge;
mod order;

use super::Property::{self, Atomicity, Regularity, Termination};
use super::{Argument, Interface, Observation, Referee, Request, Targets, Verb, View};
use crate::model::{Indication, ProcessId, Value};

pub const WRITE: &Verb = &Verb { keyword: "write", event: Some("Write"), argument: Argument::Value };
pub const READ_REGISTER: &Verb = &Verb { keyword: "read", event: Some("Read"), argument: Argument::Nothing };

const WITH_ONE_WRITER: &[Property] = &[Regularity, Atomicity, Termination];
const WITH_MANY_WRITERS: &[Property] = &[Atomicity, Termination];

/// A process, and how many operations it had begun before this one.
pub type OperationId = (ProcessId, u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    pub id: OperationId,
    pub is_write: bool,
    /// What it writes, or what it has read. That is ⊥ until a read returns.
    pub value: Value,
}

/// A read, and the write whose value it is taken to have returned. The first ⊥ has none.
pub type Source = (OperationId, Option<OperationId>);

/// Regularity is defined only for one writer, so the two kinds have different properties.
pub(super) enum Register {
    OneWriter,
    ManyWriters,
}

impl Interface for Register {
    fn name(&self) -> &'static str {
        match self {
            Self::OneWriter => "(1, N) register",
            Self::ManyWriters => "(N, N) register",
        }
    }

    fn members(&self) -> &'static [(&'static str, &'static [Property])] {
        match self {
            Self::OneWriter => {
                &[("(1, N)-RegularRegister", &[Regularity, Termination]), ("(1, N)-AtomicRegister", WITH_ONE_WRITER)]
            }
            Self::ManyWriters => &[("(N, N)-AtomicRegister", WITH_MANY_WRITERS)],
        }
    }

    fn view(&self) -> View {
        View::Operations
    }

    fn verbs(&self) -> &'static [&'static Verb] {
        &[WRITE, READ_REGISTER]
    }

    fn refuses(&self, p: ProcessId, request: &Request) -> Option<&'static str> {
        match (self, &request.value) {
            (Self::OneWriter, _) if request.verb == WRITE && p != ProcessId::FIRST => {
                Some("in a (1, N) register only p1 writes")
            }
            (_, Value::Word(word)) if word.eq_ignore_ascii_case("nil") => {
                Some("`nil` stands for ⊥, which a register starts with and nobody writes")
            }
            _ => None,
        }
    }

    fn first_requests(&self, _: u8) -> Vec<(ProcessId, Request)> {
        vec![(ProcessId::FIRST, write(5))]
    }

    fn later_requests(&self, processes: u8) -> Vec<(ProcessId, Request)> {
        let second_writer = matches!(self, Self::ManyWriters).then(|| (ProcessId::at(1), write(6)));
        // With two processes, the second reads twice.
        let readers = [1, usize::from(processes.min(3)) - 1].map(ProcessId::at);
        let reads = readers.map(|p| (p, Request { verb: READ_REGISTER, value: Value::Nil }));
        second_writer.into_iter().chain(reads).collect()
    }

    /// A newer value that is smaller, a write after a read, and a writer of lower rank that comes second.
    fn awkward_requests(&self) -> Vec<Vec<(ProcessId, Request)>> {
        let [p1, p2, p3] = [0, 1, 2].map(ProcessId::at);
        let read = |p| (p, Request { verb: READ_REGISTER, value: Value::Nil });
        let mut all =
            vec![vec![(p1, write(6)), (p1, write(5)), read(p2), read(p2)], vec![read(p1), (p1, write(5)), read(p2)]];
        all.extend(matches!(self, Self::ManyWriters).then(|| vec![(p2, write(6)), (p1, write(5)), read(p3)]));
        all
    }

    fn adopt(&self, _: ProcessId, _: &Request) -> Option<Request> {
        None
    }

    fn properties(&self) -> &'static [Property] {
        match self {
            Self::OneWriter => WITH_ONE_WRITER,
            Self::ManyWriters => WITH_MANY_WRITERS,
        }
    }

    fn is_liveness(&self, property: Property) -> bool {
        property == Termination
    }

    fn meaning(&self, property: Property) -> &'static str {
        match property {
            Regularity => "A read returns the last write that ended before it began, or one that overlaps it.",
            Atomicity => {
                "The operations fit one order that respects real time, in which each read returns the last write. An unfinished write may count or not."
            }
            Termination => "Every operation of a correct process returns in the end.",
            _ => "",
        }
    }

    fn targets(&self, promises: &[Property]) -> Targets {
        let plain = if promises.contains(&Atomicity) { Atomicity } else { self.properties()[0] };
        Targets { plain, uniform: plain, progress: Termination, recoveries: 0 }
    }

    fn referee(&self, processes: usize) -> Box<dyn Referee> {
        Box::new(judge::History::new(processes, self.properties()))
    }

    fn requested(&self, _: &str, values: &[Value]) -> Option<Observation> {
        Some(Observation::Called(values.first().cloned()))
    }

    fn indicated(&self, _: ProcessId, indication: &Indication) -> Option<Observation> {
        Some(Observation::Returned(indication.values.first().cloned()))
    }
}

fn write(number: i64) -> Request {
    Request { verb: WRITE, value: Value::Number(number) }
}
