//! The messages in flight. Links keep no order and lose nothing by themselves.

use std::rc::Rc;

use super::{Link, Order, Which};
use crate::model::{Map, Message, ProcessId, Set};

/// Counts up as copies are sent, so a smaller id is an older message.
pub type MessageId = u32;

/// One copy of a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Envelope {
    pub id: MessageId,
    pub link: Link,
    pub message: Rc<Message>,
    /// Which of its sender's sends this is, over all its lives. The copies of a broadcast share one.
    pub send: u32,
    /// The step in which this copy left.
    pub step: u32,
    /// The length of the longest chain of messages that ends with this one.
    pub depth: u32,
    /// Whether a stubborn link is sending it again.
    pub repeat: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Queue {
    by_age: Map<MessageId, Envelope>,
    /// The same messages by their turn. Kept only while the order is random.
    by_turn: Set<(u64, MessageId)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    processes: usize,
    queues: Vec<Queue>,
    order: Order,
    len: usize,
}

impl Network {
    pub(super) fn new(processes: u8) -> Self {
        let processes = usize::from(processes);
        Self { processes, queues: vec![Queue::default(); processes * processes], order: Order::Oldest, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The links that carry something, by sender and then by recipient.
    pub fn busy_links(&self) -> impl Iterator<Item = Link> {
        let busy = self.queues.iter().enumerate().filter(|(_, queue)| !queue.by_age.is_empty());
        busy.map(|(index, _)| Link {
            from: ProcessId::at(index / self.processes),
            to: ProcessId::at(index % self.processes),
        })
    }

    /// A link's messages, oldest first.
    pub fn on(&self, link: Link) -> impl Iterator<Item = &Envelope> {
        self.queue(link).by_age.values()
    }

    pub fn count(&self, link: Link) -> usize {
        self.queue(link).by_age.size()
    }

    /// Every message in flight, oldest first.
    pub fn all(&self) -> Vec<&Envelope> {
        let mut all: Vec<&Envelope> = self.busy_links().flat_map(|link| self.on(link)).collect();
        all.sort_unstable_by_key(|envelope| envelope.id);
        all
    }

    pub fn find(&self, link: Link, which: Which) -> Option<&Envelope> {
        match which {
            Which::Oldest(nth) => self.on(link).nth(nth.checked_sub(1)?),
            Which::Id(id) => self.queue(link).by_age.get(&id),
        }
    }

    /// When this message is due: smaller turns go first. A random turn depends only on the seed and the
    /// message, so that a run is the same however it is cut into commands. Saved runs rely on this
    /// formula (the SplitMix64 mix), which must never change.
    pub(super) fn turn(&self, id: MessageId) -> u64 {
        let Order::Random(seed) = self.order else { return id.into() };
        let mix = |z: u64| {
            let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            z ^ z >> 31
        };
        mix(mix(seed).wrapping_add((u64::from(id) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
    }

    /// The turn and id of the link's next message.
    pub(super) fn next_on(&self, link: Link) -> Option<(u64, MessageId)> {
        let queue = self.queue(link);
        queue.by_turn.first().copied().or_else(|| queue.by_age.first().map(|(&id, _)| (self.turn(id), id)))
    }

    pub(super) fn reorder(&mut self, order: Order) {
        self.order = order;
        for index in 0..self.queues.len() {
            let ids = self.queues[index].by_age.keys().filter(|_| order != Order::Oldest);
            self.queues[index].by_turn = ids.map(|&id| (self.turn(id), id)).collect();
        }
    }

    pub(super) fn insert(&mut self, envelope: Envelope) {
        let turn = (self.order != Order::Oldest).then(|| self.turn(envelope.id));
        let queue = self.queue_mut(envelope.link);
        if let Some(turn) = turn {
            queue.by_turn.insert_mut((turn, envelope.id));
        }
        queue.by_age.insert_mut(envelope.id, envelope);
        self.len += 1;
    }

    pub(super) fn remove(&mut self, envelope: &Envelope) {
        let turn = self.turn(envelope.id);
        let queue = self.queue_mut(envelope.link);
        queue.by_age.remove_mut(&envelope.id);
        queue.by_turn.remove_mut(&(turn, envelope.id));
        self.len -= 1;
    }

    /// Empties a link and returns what it carried.
    pub(super) fn drain(&mut self, link: Link) -> Vec<Envelope> {
        let queue = std::mem::take(self.queue_mut(link));
        self.len -= queue.by_age.size();
        queue.by_age.values().cloned().collect()
    }

    fn queue(&self, link: Link) -> &Queue {
        &self.queues[link.from.index() * self.processes + link.to.index()]
    }

    fn queue_mut(&mut self, link: Link) -> &mut Queue {
        &mut self.queues[link.from.index() * self.processes + link.to.index()]
    }
}
