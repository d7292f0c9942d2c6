//! The properties of a register, from the calls and the returns in the order in which they happened.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::order::Order;
use super::{Operation, Source};
use crate::interface::{Focus, Observation, Property, Referee, Witness};
use crate::model::{List, ProcessId, ProcessSet, Value, ValueSet};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Client {
    begun: u32,
    open: Option<Operation>,
    reads: List<Value>,
}

/// How one safety property stands: every way to match the reads with writes that still fits it, or else why none does.
/// There is more than one way only while writes of equal values overlap.
type Standing = Result<Vec<Order>, Witness>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct History {
    clients: Vec<Client>,
    written: ValueSet,
    standings: Vec<(Property, Standing)>,
}

impl History {
    pub fn new(processes: usize, properties: &[Property]) -> Self {
        let safety = properties.iter().filter(|&&property| property != Property::Termination);
        let start = |property| Ok(vec![Order::new(processes, property == Property::Atomicity)]);
        Self {
            clients: vec![Client::default(); processes],
            written: [(Value::Nil, ())].into_iter().collect(),
            standings: safety.map(|&property| (property, start(property))).collect(),
        }
    }

    fn orders(&mut self) -> impl Iterator<Item = &mut Order> {
        self.standings.iter_mut().flat_map(|(_, standing)| standing.iter_mut().flatten())
    }

    fn call(&mut self, p: ProcessId, written: Option<&Value>) {
        let client = &mut self.clients[p.index()];
        let value = written.cloned().unwrap_or_default();
        let operation = Operation { id: (p, client.begun), is_write: written.is_some(), value };
        (client.begun, client.open) = (client.begun + 1, Some(operation.clone()));
        self.written.insert(operation.value.clone(), ());
        self.orders().for_each(|order| order.begin(&operation));
    }

    fn answer(&mut self, p: ProcessId, read: Option<&Value>) {
        let client = &mut self.clients[p.index()];
        read.into_iter().for_each(|value| client.reads.push_back_mut(value.clone()));
        let operation = client.open.take().filter(|operation| operation.is_write == read.is_none());
        let operation = operation.map(|it| Operation { value: read.cloned().unwrap_or(it.value), ..it });
        for (_, standing) in &mut self.standings {
            let Ok(orders) = standing else { continue };
            *standing = match &operation {
                None => Err(Witness::Unasked(p, read.cloned())),
                Some(read) if !self.written.contains(&read.value) => Err(Witness::NeverWritten(read.clone())),
                Some(operation) => after(std::mem::take(orders), operation),
            };
        }
    }
}

/// The ways that still fit once this operation has returned.
fn after(orders: Vec<Order>, operation: &Operation) -> Standing {
    let (mut fitting, mut newer) = (IndexSet::with_hasher(FxBuildHasher), None);
    for order in orders {
        match order.end(operation) {
            Ok(ways) => fitting.extend(ways),
            Err(other) => newer = newer.or(other),
        }
    }
    match newer {
        _ if !fitting.is_empty() => Ok(fitting.into_iter().collect()),
        Some(newer) => Err(Witness::Stale { read: operation.clone(), newer }),
        None => Err(Witness::NeverWritten(operation.clone())),
    }
}

impl Referee for History {
    fn observe(&mut self, p: ProcessId, observation: &Observation) {
        match observation {
            Observation::Called(written) => self.call(p, written.as_ref()),
            Observation::Returned(read) => self.answer(p, read.as_ref()),
            Observation::Crashed => {
                self.clients[p.index()].open = None;
                self.orders().for_each(|order| order.abandon(p));
            }
            _ => {}
        }
    }

    fn forget(&mut self, focus: &Focus, _: ProcessSet) {
        self.standings.retain(|&(property, _)| focus.has_any(&[property]));
        self.orders().for_each(Order::forget_witnesses);
        for client in self.clients.iter_mut().filter(|_| !focus.outcomes) {
            client.reads = List::new();
        }
    }

    fn unmet(&self, property: Property, correct: ProcessSet, _: ProcessSet) -> Option<Witness> {
        if property == Property::Termination {
            return correct.iter().find_map(|p| self.operation(p).cloned()).map(Witness::Unreturned);
        }
        self.standings.iter().find(|(it, _)| *it == property)?.1.as_ref().err().cloned()
    }

    fn bears_out(&self, _: Property, witness: &Witness, _: ProcessSet) -> Option<bool> {
        let Witness::Unreturned(Operation { id: (p, _), .. }) = *witness else { return None };
        Some(self.operation(p).is_some())
    }

    fn effort(&self) -> u64 {
        let ways = self.standings.iter().map(|(_, standing)| standing.as_ref().map_or(0, Vec::len) as u64);
        ways.map(|ways| ways * ways / 4).sum()
    }

    fn reads(&self, p: ProcessId) -> Option<&List<Value>> {
        Some(&self.clients[p.index()].reads)
    }

    fn operation(&self, p: ProcessId) -> Option<&Operation> {
        self.clients[p.index()].open.as_ref()
    }

    fn sources(&self) -> Option<&List<Source>> {
        let (_, standing) = self.standings.iter().find(|(property, _)| *property == Property::Atomicity)?;
        Some(standing.as_ref().ok()?.first()?.sources())
    }
}
