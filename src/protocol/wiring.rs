//! Translates between the compiled algorithms' own types and what the library's listings say in their place.

use std::rc::Rc;

use super::disk::Disk;
use super::epoch_consensus::State;
use super::reliable_broadcast::Data;
use super::value::as_pair;
use super::{
    Algorithm, Announcement, ConsensusKind, ConsensusMessage, Effect, Message, Ordered, Record, Round, STANDALONE,
    Value, epoch_change, epoch_consensus, flooding, flooding_uniform, hierarchical, hierarchical_uniform,
    leader_driven,
};
use crate::listing::signatures::BuiltIn;
use crate::listing::{Below, Stack};
use crate::model::{self, Address, Indication, Write};

/// Where one of the library's modules is in a stack, and which of its `Uses` carry messages.
#[derive(Clone, Copy, Debug, Default)]
struct Place {
    layer: u8,
    links: u8,
    broadcast: u8,
}

#[derive(Clone, Copy, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "UPPERCASE")]
enum Tag {
    Data,
    NewEpoch,
    Nack,
    Proposal,
    Decided,
    Ack,
    Read,
    State,
    Write,
    Accept,
}

#[derive(Debug)]
pub struct Wiring {
    pub algorithm: Algorithm,
    /// The broadcast beneath total order.
    spreading: Place,
    consensus: Place,
    /// 5.4's reliable broadcast.
    announcing: Place,
    epoch_change: Place,
    epoch_consensus: Place,
    /// Made once, since the search sends millions.
    tags: Vec<Value>,
    decide: Rc<str>,
    deliver: Rc<str>,
}

impl Wiring {
    /// `None` unless all of the stack is the library's, and composed as one of the compiled algorithms is.
    pub fn of(stack: &Stack) -> Option<Self> {
        let names = stack.layers.iter().map(|layer| Some(layer.shelved.filter(|_| !layer.is_edited())?.name));
        let names: Vec<&str> = names.collect::<Option<_>>()?;
        let top = match (&names[..], stack.is_logged) {
            (["total-order", "eager-reliable-broadcast", ..], false)
            | (["logged-total-order", "logged-reliable-broadcast", ..], true) => 2,
            _ => 0,
        };
        let kind = match names[top..] {
            ["flooding"] => ConsensusKind::Flooding,
            ["hierarchical"] => ConsensusKind::Hierarchical,
            ["flooding-uniform"] => ConsensusKind::FloodingUniform,
            ["hierarchical-uniform", "eager-reliable-broadcast"] => ConsensusKind::HierarchicalUniform,
            ["leader-driven" | "logged-leader-driven", "leader-detector", "epoch-change", "epoch-consensus"] => {
                ConsensusKind::LeaderDriven
            }
            _ => return None,
        };
        let algorithm = match (top > 0, stack.is_logged, kind) {
            (false, false, _) => Algorithm::Consensus(kind),
            (true, false, _) => Algorithm::TotalOrder(kind),
            (false, true, ConsensusKind::LeaderDriven) => Algorithm::LoggedLeaderDriven,
            (true, true, ConsensusKind::LeaderDriven) => Algorithm::LoggedTotalOrder,
            (_, true, _) => return None,
        };
        let place = |index: usize| {
            let below = stack.layers.get(index).map_or(&[][..], |layer| &layer.below);
            let port = |built_in| below.iter().position(|&it| it == Below::BuiltIn(built_in)).unwrap_or(0) as u8;
            Place { layer: index as u8, links: port(BuiltIn::Links), broadcast: port(BuiltIn::Broadcast) }
        };
        Some(Self {
            algorithm,
            spreading: place(1),
            consensus: place(top),
            announcing: place(top + 1),
            epoch_change: place(top + 2),
            epoch_consensus: place(top + 3),
            tags: <Tag as strum::VariantArray>::VARIANTS.iter().map(|&tag| Value::word(tag.into())).collect(),
            decide: "Decide".into(),
            deliver: "Deliver".into(),
        })
    }

    pub fn effect(&self, effect: &Effect) -> model::Effect {
        let indicate = |module, event: &Rc<str>, values, round| {
            model::Effect::Indicate(Rc::new(Indication { module, event: event.clone(), values, round }))
        };
        match *effect {
            Effect::Send(to, ref message) => model::Effect::Send(to, Rc::new(self.message(message))),
            Effect::Broadcast(ref message) => model::Effect::Broadcast(Rc::new(self.message(message))),
            Effect::Store(ref record) => model::Effect::Store(Rc::new(self.record(record))),
            Effect::Announce(Announcement::Decide { instance, ref value }, round) => {
                indicate(self.consensus.address(instance), &self.decide, vec![value.clone()], round)
            }
            Effect::Announce(Announcement::Deliver { position, ordered: Ordered { round, ref entry } }, _) => {
                let values = if self.algorithm.is_logged() {
                    vec![Value::Number(position as i64), as_pair(entry)]
                } else {
                    vec![Value::Process(entry.from), Value::Entry(Rc::new(entry.clone()))]
                };
                indicate(Address::default(), &self.deliver, values, round)
            }
            Effect::Announce(Announcement::Log { from }, _) => model::Effect::Answer(from),
        }
    }

    pub fn message(&self, message: &Message) -> model::Message {
        match *message {
            Message::Data(Data { origin, ref payload }) => {
                let body = self.body(Tag::Data, [Value::Process(origin), Value::Entry(Rc::new(payload.clone()))]);
                self.spreading.to_all(STANDALONE, body)
            }
            Message::EpochChange(epoch_change::Message::NewEpoch(ts)) => {
                self.epoch_change.to_all(STANDALONE, self.body(Tag::NewEpoch, [number(ts)]))
            }
            Message::EpochChange(epoch_change::Message::Nack { nts, seen }) => {
                self.epoch_change.to_one(STANDALONE, self.body(Tag::Nack, [number(nts), number(seen)]))
            }
            Message::Consensus { instance, ref message } => self.consensus_message(instance, message),
        }
    }

    fn consensus_message(&self, instance: Round, message: &ConsensusMessage) -> model::Message {
        use ConsensusMessage::{Flooding, FloodingUniform, Hierarchical, HierarchicalUniform, LeaderDriven};
        match message {
            Flooding(flooding::Message::Proposal { round, values })
            | FloodingUniform(flooding_uniform::Message { round, values }) => {
                self.consensus.to_all(instance, self.body(Tag::Proposal, [number(*round), Value::Set(values.clone())]))
            }
            Flooding(flooding::Message::Decided(value))
            | Hierarchical(hierarchical::Message::Decided(value))
            | HierarchicalUniform(hierarchical_uniform::Message::BareDecided(value))
            | LeaderDriven(leader_driven::Message::Decided(value)) => {
                self.consensus.to_all(instance, self.body(Tag::Decided, [value.clone()]))
            }
            HierarchicalUniform(hierarchical_uniform::Message::Proposal(value)) => {
                self.consensus.to_all(instance, self.body(Tag::Proposal, [value.clone()]))
            }
            HierarchicalUniform(hierarchical_uniform::Message::Ack) => {
                self.consensus.to_one(instance, self.body(Tag::Ack, []))
            }
            HierarchicalUniform(hierarchical_uniform::Message::Decided(Data { origin, payload })) => {
                let decided = self.body(Tag::Decided, [payload.clone()]);
                self.announcing.to_all(instance, self.body(Tag::Data, [Value::Process(*origin), decided]))
            }
            LeaderDriven(leader_driven::Message::Epoch(ts, message)) => {
                let place = self.epoch_consensus;
                let mut message = match message {
                    epoch_consensus::Message::Read => place.to_all(instance, self.body(Tag::Read, [])),
                    epoch_consensus::Message::State(State { valts, val }) => {
                        place.to_one(instance, self.body(Tag::State, [number(*valts), val.clone().unwrap_or_default()]))
                    }
                    epoch_consensus::Message::Write(v) => place.to_all(instance, self.body(Tag::Write, [v.clone()])),
                    epoch_consensus::Message::Accept => place.to_one(instance, self.body(Tag::Accept, [])),
                };
                message.module.keys.push(number(*ts));
                message
            }
        }
    }

    fn body<const N: usize>(&self, tag: Tag, values: [Value; N]) -> Value {
        Value::sequence(std::iter::once(self.tags[tag as usize].clone()).chain(values))
    }

    /// The reverse of [`Self::message`]. `None` for what no process of this stack sends.
    pub fn read(&self, model::Message { module, body, .. }: &model::Message) -> Option<Message> {
        use ConsensusMessage::{Flooding, FloodingUniform, Hierarchical, HierarchicalUniform, LeaderDriven};
        let Value::Word(tag) = part(body, 0)? else { return None };
        let (first, second) = (part(body, 1), part(body, 2));
        let in_epoch = |message| Some(LeaderDriven(leader_driven::Message::Epoch(count(module.keys.last())?, message)));
        let message = match (&**tag, self.algorithm.consensus(), first, second) {
            ("DATA", _, Some(&Value::Process(origin)), Some(Value::Entry(entry))) => {
                return Some(Message::Data(Data { origin, payload: (**entry).clone() }));
            }
            ("NEWEPOCH", ..) => return Some(Message::EpochChange(epoch_change::Message::NewEpoch(count(first)?))),
            ("NACK", ..) => {
                let (nts, seen) = (count(first)?, count(second)?);
                return Some(Message::EpochChange(epoch_change::Message::Nack { nts, seen }));
            }
            ("PROPOSAL", ConsensusKind::Flooding, _, Some(Value::Set(values))) => {
                Flooding(flooding::Message::Proposal { round: count(first)?, values: values.clone() })
            }
            ("PROPOSAL", _, _, Some(Value::Set(values))) => {
                FloodingUniform(flooding_uniform::Message { round: count(first)?, values: values.clone() })
            }
            ("PROPOSAL", _, Some(value), _) => {
                HierarchicalUniform(hierarchical_uniform::Message::Proposal(value.clone()))
            }
            ("ACK", ..) => HierarchicalUniform(hierarchical_uniform::Message::Ack),
            ("DATA", _, Some(&Value::Process(origin)), Some(decided)) => {
                let payload = part(decided, 1)?.clone();
                HierarchicalUniform(hierarchical_uniform::Message::Decided(Data { origin, payload }))
            }
            ("DECIDED", kind, Some(value), _) => match kind {
                ConsensusKind::Flooding => Flooding(flooding::Message::Decided(value.clone())),
                ConsensusKind::Hierarchical => Hierarchical(hierarchical::Message::Decided(value.clone())),
                ConsensusKind::HierarchicalUniform => {
                    HierarchicalUniform(hierarchical_uniform::Message::BareDecided(value.clone()))
                }
                ConsensusKind::LeaderDriven => LeaderDriven(leader_driven::Message::Decided(value.clone())),
                ConsensusKind::FloodingUniform => return None,
            },
            ("READ", ..) => in_epoch(epoch_consensus::Message::Read)?,
            ("STATE", _, _, Some(val)) => {
                let val = (*val != Value::Nil).then(|| val.clone());
                in_epoch(epoch_consensus::Message::State(State { valts: count(first)?, val }))?
            }
            ("WRITE", _, Some(value), _) => in_epoch(epoch_consensus::Message::Write(value.clone()))?,
            ("ACCEPT", ..) => in_epoch(epoch_consensus::Message::Accept)?,
            _ => return None,
        };
        let instance = if self.algorithm.is_total_order() { count(module.keys.first())? } else { STANDALONE };
        Some(Message::Consensus { instance, message })
    }

    pub fn record(&self, record: &Record) -> model::Record {
        let whole = |name: &str, value: Value| (name.into(), Write::Whole(value));
        let added = |name: &str, entry| (name.into(), Write::Added(vec![as_pair(entry)]));
        let (place, writes) = match record {
            Record::Pending(entry) => (self.spreading, vec![added("pending", entry)]),
            Record::Delivered(entry) => (self.spreading, vec![added("delivered", entry)]),
            Record::Announced(ts) => (self.epoch_change, vec![whole("ts", number(*ts))]),
            Record::Started(last) => (
                self.epoch_change,
                vec![whole("lastts", number(last.ts)), whole("leader", Value::Process(last.leader))],
            ),
            Record::Accepted { valts, val, .. } => {
                (self.epoch_consensus, vec![whole("valts", number(*valts)), whole("val", val.clone())])
            }
            Record::Proposed { value, .. } => (self.consensus, vec![whole("val", value.clone())]),
            Record::Decision { value, .. } => (self.consensus, vec![whole("decision", value.clone())]),
            Record::Ordered(ordered) => {
                (Place::default(), vec![added("delivered", &ordered.entry), whole("round", number(ordered.round))])
            }
        };
        let module = place.address(record.instance().unwrap_or(STANDALONE));
        model::Record { module, writes, bytes: Disk::bytes(record) }
    }
}

impl Place {
    fn address(self, instance: Round) -> Address {
        Address { layer: self.layer, keys: if instance == STANDALONE { Vec::new() } else { vec![number(instance)] } }
    }

    fn to_all(self, instance: Round, body: Value) -> model::Message {
        model::Message { module: self.address(instance), port: self.broadcast, body }
    }

    fn to_one(self, instance: Round, body: Value) -> model::Message {
        model::Message { module: self.address(instance), port: self.links, body }
    }
}

fn number(count: u32) -> Value {
    Value::Number(count.into())
}

fn count(number: Option<&Value>) -> Option<u32> {
    if let Value::Number(number) = *number? { number.try_into().ok() } else { None }
}

fn part(sequence: &Value, index: usize) -> Option<&Value> {
    if let Value::Sequence(parts) = sequence { parts.get(index) } else { None }
}
