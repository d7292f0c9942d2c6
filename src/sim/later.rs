//! The requests that `later` lines have queued, and that have yet to be made.

use crate::interface::Request;
use crate::model::{Map, ProcessId};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Later {
    /// By process, and then by age.
    waiting: Map<(ProcessId, u32), Request>,
    ever_queued: u32,
}

impl Later {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn ever_queued(&self) -> u32 {
        self.ever_queued
    }

    /// Those of one process, in the order in which they are to be made.
    pub fn at(&self, p: ProcessId) -> impl Iterator<Item = &Request> {
        self.numbered(p).map(|(_, request)| request)
    }

    pub fn next_at(&self, p: ProcessId) -> Option<&Request> {
        self.at(p).next()
    }

    /// Each with how many were queued before it, at any process.
    pub(super) fn numbered(&self, p: ProcessId) -> impl Iterator<Item = (u32, &Request)> {
        self.waiting.range((p, 0)..=(p, u32::MAX)).map(|(&(_, number), request)| (number, request))
    }

    pub(super) fn push(&mut self, p: ProcessId, request: Request) {
        self.waiting.insert_mut((p, self.ever_queued), request);
        self.ever_queued += 1;
    }

    /// Takes the oldest such request off the queue, if there is one. Returns how many others it passed.
    pub(super) fn take(&mut self, p: ProcessId, request: &Request) -> usize {
        let mut passed = 0;
        let found = self.numbered(p).find(|&(_, other)| {
            passed += usize::from(other != request);
            other == request
        });
        if let Some((number, _)) = found {
            self.waiting.remove_mut(&(p, number));
        }
        passed
    }

    pub(super) fn cancel(&mut self, p: ProcessId) {
        while let Some(request) = self.next_at(p).cloned() {
            self.take(p, &request);
        }
    }
}
