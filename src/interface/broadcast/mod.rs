//! Broadcast, from best-effort to total order: processes broadcast entries, and each keeps a log of what it delivers.

mod causes;
mod judge;

use super::Property::{
    self, Agreement, CausalOrder, Durability, FifoOrder, NoCreation, NoDuplication, TotalOrder, UniformAgreement,
    UniformTotalOrder, Validity,
};
use super::{Argument, Interface, Observation, Ordered, Referee, Request, Targets, Verb, View};
use crate::model::{Automaton, Entry, Indication, List, ProcessId, Record, Round, Value, Write};

pub const BROADCAST: &Verb = &Verb { keyword: "broadcast", event: Some("Broadcast"), argument: Argument::Text };
pub const READ: &Verb = &Verb { keyword: "read", event: None, argument: Argument::Position };

const PROPERTIES: &[Property] = &[
    TotalOrder,
    UniformTotalOrder,
    NoCreation,
    NoDuplication,
    Durability,
    Validity,
    Agreement,
    UniformAgreement,
    FifoOrder,
    CausalOrder,
];
/// The variable that is the outcome of a logged stack.
const DELIVERED: &str = "delivered";

pub(super) struct Broadcast;

impl Interface for Broadcast {
    fn name(&self) -> &'static str {
        "broadcast"
    }

    fn members(&self) -> &'static [(&'static str, &'static [Property])] {
        &[
            ("BestEffortBroadcast", &[NoCreation, NoDuplication, Validity]),
            ("ReliableBroadcast", &[NoCreation, NoDuplication, Validity, Agreement]),
            ("UniformReliableBroadcast", &[NoCreation, NoDuplication, Validity, Agreement, UniformAgreement]),
            ("FIFOReliableBroadcast", &[NoCreation, NoDuplication, Validity, Agreement, FifoOrder]),
            ("CausalOrderReliableBroadcast", &[NoCreation, NoDuplication, Validity, Agreement, FifoOrder, CausalOrder]),
            ("TotalOrderBroadcast", &[TotalOrder, NoCreation, NoDuplication, Validity, Agreement]),
            (
                "UniformTotalOrderBroadcast",
                &[TotalOrder, UniformTotalOrder, NoCreation, NoDuplication, Validity, Agreement, UniformAgreement],
            ),
            (
                "LoggedUniformReliableBroadcast",
                &[NoCreation, NoDuplication, Durability, Validity, Agreement, UniformAgreement],
            ),
            (
                "LoggedUniformTotalOrderBroadcast",
                &[
                    TotalOrder,
                    UniformTotalOrder,
                    NoCreation,
                    NoDuplication,
                    Durability,
                    Validity,
                    Agreement,
                    UniformAgreement,
                ],
            ),
        ]
    }

    fn view(&self) -> View {
        View::Log
    }

    fn verbs(&self) -> &'static [&'static Verb] {
        &[BROADCAST, READ]
    }

    fn first_requests(&self, _: u8) -> Vec<(ProcessId, Request)> {
        vec![(ProcessId::FIRST, broadcast("a"))]
    }

    fn later_requests(&self, _: u8) -> Vec<(ProcessId, Request)> {
        [(0, "b"), (1, "c")].map(|(index, text)| (ProcessId::at(index), broadcast(text))).into()
    }

    /// Sorted by sender or by text, these are in neither FIFO nor causal order.
    fn awkward_requests(&self) -> Vec<Vec<(ProcessId, Request)>> {
        vec![[(1, "c"), (0, "b"), (0, "a")].map(|(index, text)| (ProcessId::at(index), broadcast(text))).into()]
    }

    /// 1 to 26 are the letters, so that the usual runs need no comment to be turned back.
    fn adopt(&self, _: ProcessId, request: &Request) -> Option<Request> {
        (request.verb.argument == Argument::Value).then(|| match request.value {
            Value::Number(number @ 1..=26) => broadcast(&char::from(b'a' + number as u8 - 1).to_string()),
            ref other => broadcast(&other.to_string()),
        })
    }

    fn properties(&self) -> &'static [Property] {
        PROPERTIES
    }

    fn is_liveness(&self, property: Property) -> bool {
        matches!(property, Validity | Agreement | UniformAgreement)
    }

    fn meaning(&self, property: Property) -> &'static str {
        match property {
            Validity => "What a process that never crashed broadcast reaches every correct log in the end.",
            Agreement => "What one correct process delivers, all do in the end.",
            UniformAgreement => "What any process delivers, even one that crashes, all correct ones do in the end.",
            NoCreation => "Every delivered entry was broadcast by its sender.",
            NoDuplication => "No log holds an entry twice.",
            TotalOrder => {
                "Of two correct logs, one is a prefix of the other. This is stricter than the book's pairwise form, so a fork shows at once."
            }
            UniformTotalOrder => {
                "Of any two logs there ever were, one is a prefix of the other. This is stricter than the book's pairwise form."
            }
            FifoOrder => "No process delivers an entry before all that its sender broadcast earlier.",
            CausalOrder => {
                "No process delivers an entry before all that its sender had broadcast or delivered by then."
            }
            Durability => "A restart shortens no log.",
            _ => "",
        }
    }

    /// With a recovery as well as a crash, two broadcasts already take more than a search's budget.
    fn targets(&self, promises: &[Property]) -> Targets {
        let strongest = [UniformAgreement, Agreement].into_iter().find(|it| promises.contains(it)).unwrap_or(Validity);
        let (plain, uniform) = match [TotalOrder, CausalOrder, FifoOrder].into_iter().find(|it| promises.contains(it)) {
            Some(TotalOrder) => (TotalOrder, UniformTotalOrder),
            Some(order) => (order, order),
            None => (strongest, strongest),
        };
        Targets { plain, uniform, progress: Agreement, recoveries: 0 }
    }

    fn referee(&self, processes: usize) -> Box<dyn Referee> {
        Box::new(judge::Logs::new(processes))
    }

    fn requested(&self, _: &str, values: &[Value]) -> Option<Observation> {
        let [Value::Entry(entry)] = values else { return None };
        Some(Observation::Broadcast(Entry::clone(entry)))
    }

    fn indicated(&self, p: ProcessId, indication: &Indication) -> Option<Observation> {
        let [sender, message] = &indication.values[..] else { return None };
        Some(Observation::Logged(delivery(p, sender, message, indication.round)))
    }

    fn stored(&self, p: ProcessId, record: &Record, _: &mut Option<Value>, seen: &mut Vec<Observation>) {
        let written = |wanted| record.writes.iter().find(|(name, _)| &**name == wanted).map(|(_, write)| write);
        let round = match written("round") {
            Some(&Write::Whole(Value::Number(round))) => round.try_into().unwrap_or(0),
            _ => 0,
        };
        match written(DELIVERED) {
            Some(Write::Added(items)) => seen.extend(items.iter().map(|it| Observation::Logged(member(p, it, round)))),
            Some(Write::Whole(all)) => seen.push(Observation::Relogged(log(p, all, round))),
            None => {}
        }
    }

    fn found(&self, p: ProcessId, process: &dyn Automaton) -> Observation {
        let log = log(p, &process.stored(DELIVERED).unwrap_or_default(), 0);
        Observation::Restarted { has_proposed: false, decision: None, log }
    }
}

fn broadcast(text: &str) -> Request {
    Request { verb: BROADCAST, value: Value::word(text) }
}

/// What `p` delivered. Only an entry that is said to be from its own sender can be one that was broadcast.
fn delivery(p: ProcessId, sender: &Value, message: &Value, round: Round) -> Ordered {
    let from = if let Value::Process(from) = *sender { Some(from) } else { None };
    match message {
        Value::Entry(entry) if from == Some(entry.from) => {
            Ordered { round, entry: Entry::clone(entry), is_made_up: false }
        }
        _ => {
            let text = if from.is_some() { message.to_string() } else { format!("[{sender}, {message}]") };
            Ordered { round, entry: Entry { from: from.unwrap_or(p), text: text.into() }, is_made_up: true }
        }
    }
}

/// A stored log holds entries, each alone or after its sender.
fn member(p: ProcessId, item: &Value, round: Round) -> Ordered {
    match item {
        Value::Sequence(pair) if let (Some(sender), Some(message), 2) = (pair.get(0), pair.get(1), pair.len()) => {
            delivery(p, sender, message, round)
        }
        Value::Entry(entry) => delivery(p, &Value::Process(entry.from), item, round),
        _ => delivery(p, &Value::Process(p), item, round),
    }
}

fn log(p: ProcessId, stored: &Value, round: Round) -> List<Ordered> {
    let mut log = List::new();
    let mut add = |item| log.push_back_mut(member(p, item, round));
    match stored {
        Value::Nil => {}
        Value::Sequence(items) => items.iter().for_each(add),
        Value::Set(members) => members.keys().for_each(add),
        other => add(other),
    }
    log
}
