//! A whole system as a few integers: the faults left, the judge, each machine, and the sends in flight.
//!
//! `clean-crash` asks that no message be dropped if a later one from its sender arrives. A state keeps
//! only what that still forbids, as a [`Class`] on each send, so that different histories can merge.

use super::machines::{Letter, MachineId};
use crate::model::{ProcessId, ProcessSet};
use crate::scenario::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A later send has arrived, so to drop this one is unclean. Also any send of which nobody will ask.
    MustArrive,
    /// It may arrive or be dropped. These keep the order in which they were sent.
    Either,
    /// An earlier send was dropped, so for this one to arrive is unclean.
    MustDrop,
}

/// One send, with the recipients that have yet to get it. From the top: the sender (4 bits), the class (2),
/// the letter's number (12), two flags, and the recipients (12). Sends therefore sort by sender and class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Send(pub u32);

impl Send {
    /// Its sender's stubborn links will repeat it for a recipient that recovers.
    pub const REMEMBERED: u32 = 1 << 12;
    /// Its sender has crashed since, so it could have been dropped then.
    pub const ORPHANED: u32 = 1 << 13;
    const RECIPIENTS: u32 = 0xfff;
    const CLASS: u32 = 3 << 26;

    pub fn new(letter: Letter, class: Class, flags: u32, to: ProcessSet) -> Self {
        let letter = u32::from(letter.0);
        Self(letter >> 12 << 28 | (class as u32) << 26 | (letter & 0xfff) << 14 | flags | u32::from(to.bits()))
    }

    pub fn from(self) -> ProcessId {
        ProcessId::at((self.0 >> 28) as usize)
    }

    pub fn letter(self) -> Letter {
        Letter((self.0 >> 28 << 12 | self.0 >> 14 & 0xfff) as u16)
    }

    pub fn class(self) -> Class {
        match self.0 >> 26 & 3 {
            0 => Class::MustArrive,
            1 => Class::Either,
            _ => Class::MustDrop,
        }
    }

    pub fn with_class(self, class: Class) -> Self {
        Self(self.0 & !Self::CLASS | (class as u32) << 26)
    }

    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub fn recipients(self) -> ProcessSet {
        ProcessSet::from_bits((self.0 & Self::RECIPIENTS) as u16)
    }

    pub fn is_for(self, p: ProcessId) -> bool {
        self.has(1 << p.index())
    }

    /// Without its recipients, and whether it is remembered.
    pub fn as_received(self) -> Self {
        Self(self.0 & !(Self::RECIPIENTS | Self::REMEMBERED))
    }

    fn sort_key(self) -> u32 {
        if self.class() == Class::Either { self.0 >> 26 << 26 } else { self.0 }
    }
}

/// The faults that may still happen, a byte for each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Left(pub u32);

impl Left {
    pub fn get(self, fault: Fault) -> usize {
        self.0.to_le_bytes()[fault as usize].into()
    }

    pub fn total(self) -> usize {
        self.0.to_le_bytes().into_iter().map(usize::from).sum()
    }

    pub fn covers(self, other: Self) -> bool {
        self.0.to_le_bytes().into_iter().zip(other.0.to_le_bytes()).all(|(ours, theirs)| ours >= theirs)
    }

    pub fn spend(&mut self, fault: Fault, count: usize) {
        self.0 -= (count as u32) << (8 * fault as u32);
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub left: Left,
    pub judge: u32,
    pub down: ProcessSet,
    /// Those of which a message was dropped, and those of which a later one has arrived all the same.
    pub lossy: ProcessSet,
    pub unclean: ProcessSet,
    pub machines: Vec<MachineId>,
    pub sends: Vec<Send>,
}

impl State {
    pub fn copy_from(&mut self, other: &Self) {
        (self.left, self.judge, self.down) = (other.left, other.judge, other.down);
        (self.lossy, self.unclean) = (other.lossy, other.unclean);
        self.machines.copy_from_slice(&other.machines);
        self.sends.clone_from(&other.sends);
    }

    /// Everything but the faults left.
    pub fn pack(&self, words: &mut Vec<u32>) {
        let pair = |high: ProcessSet, low: ProcessSet| u32::from(high.bits()) << 16 | u32::from(low.bits());
        words.clear();
        words.extend([self.judge << 12 | u32::from(self.down.bits()), pair(self.lossy, self.unclean)]);
        words.extend_from_slice(&self.machines);
        words.extend(self.sends.iter().map(|send| send.0));
    }

    pub fn unpack(&mut self, left: Left, words: &[u32]) {
        let set = |bits: u32| ProcessSet::from_bits(bits as u16 & 0xfff);
        let (machines, sends) = words[2..].split_at(self.machines.len());
        (self.left, self.judge, self.down) = (left, words[0] >> 12, set(words[0]));
        (self.lossy, self.unclean) = (set(words[1] >> 16), set(words[1]));
        self.machines.copy_from_slice(machines);
        self.sends.clear();
        self.sends.extend(sends.iter().copied().map(Send));
    }

    /// The places in `sends` of the messages in flight to `p`.
    pub fn inbox(&self, p: ProcessId) -> impl Iterator<Item = usize> {
        self.sends.iter().enumerate().filter(move |(_, send)| send.is_for(p)).map(|(place, _)| place)
    }

    pub fn remove(&mut self, place: usize, recipient: ProcessId) {
        self.sends[place].0 &= !(1 << recipient.index());
    }

    pub fn note_arrival(&mut self, place: usize) {
        let send = self.sends[place];
        match send.class() {
            Class::MustArrive => {}
            Class::Either => reclassify(&mut self.sends[..place], send.from(), Class::MustArrive),
            Class::MustDrop => self.unclean.insert(send.from()),
        }
    }

    pub fn note_drop(&mut self, place: usize) {
        let send = self.sends[place];
        self.lossy.insert(send.from());
        match send.class() {
            Class::MustArrive => self.unclean.insert(send.from()),
            Class::Either => reclassify(&mut self.sends[place + 1..], send.from(), Class::MustDrop),
            Class::MustDrop => {}
        }
    }

    pub fn forbid_drops(&mut self, sender: ProcessId) {
        reclassify(&mut self.sends, sender, Class::MustArrive);
    }

    /// Gives equal situations equal words. `tracked` are the senders of which `clean-crash` can still be asked.
    /// Returns false if one of them has broken it for good.
    pub fn normalise(&mut self, tracked: ProcessSet) -> bool {
        let gone = if self.left.get(Fault::Recoveries) == 0 { self.down } else { ProcessSet::EMPTY };
        self.unclean = self.unclean.intersection(tracked);
        if !self.unclean.intersection(gone).is_empty() {
            return false;
        }
        let tracked = tracked.minus(self.unclean);
        self.lossy = self.lossy.intersection(tracked).minus(gone);

        // An insertion sort, which is stable and finds the sends almost in order.
        let mut kept = 0;
        for place in 0..self.sends.len() {
            let mut send = self.sends[place];
            if !tracked.contains(send.from()) {
                send = send.with_class(Class::MustArrive);
            }
            let can_arrive = send.class() != Class::MustDrop || !gone.contains(send.from());
            if can_arrive && send.has(Send::RECIPIENTS | Send::REMEMBERED) {
                let mut hole = kept;
                while hole > 0 && self.sends[hole - 1].sort_key() > send.sort_key() {
                    self.sends[hole] = self.sends[hole - 1];
                    hole -= 1;
                }
                self.sends[hole] = send;
                kept += 1;
            }
        }
        self.sends.truncate(kept);
        true
    }
}

fn reclassify(sends: &mut [Send], sender: ProcessId, class: Class) {
    for send in sends.iter_mut().filter(|send| send.from() == sender && send.class() == Class::Either) {
        *send = send.with_class(class);
    }
}
