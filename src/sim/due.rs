//! What would happen next if nobody interfered.
//!
//! In this order: withdrawals of automatic suspicions, then messages that are not held, and only when
//! there are neither, the timeouts. A timeout is simply slower than any message. Last comes the
//! oldest queued request that can be made.

use super::{Action, Detection, Link, Which, World};
use crate::model::{ProcessId, ProcessSet};

impl World {
    /// Whether this link's messages wait: behind a partition, or because their sender is slow.
    pub fn is_held(&self, link: Link) -> bool {
        self.host(link.from).slow || self.is_cut(link)
    }

    pub fn first_due(&self) -> Option<Action> {
        if self.error.is_some() {
            return None;
        }
        let message = || {
            let (_, id, link) = self
                .open_links()
                .filter_map(|link| self.network.next_on(link).map(|(turn, id)| (turn, id, link)))
                .min()?;
            Some(Action::Deliver(link, Which::Id(id)))
        };
        self.withdrawals().next().or_else(message).or_else(|| self.timeouts().next()).or_else(|| self.oldest_request())
    }

    pub fn all_due(&self) -> Vec<Action> {
        if self.error.is_some() {
            return Vec::new();
        }
        let mut messages: Vec<_> = self.open_links().flat_map(|link| self.network.on(link)).collect();
        messages.sort_unstable_by_key(|envelope| self.network.turn(envelope.id));
        let deliveries = messages.iter().map(|envelope| Action::Deliver(envelope.link, Which::Id(envelope.id)));
        let due: Vec<Action> = self.withdrawals().chain(deliveries).collect();
        let due = if due.is_empty() { self.timeouts().collect() } else { due };
        if due.is_empty() { self.oldest_request().into_iter().collect() } else { due }
    }

    /// The queued requests that can be made now: the next one of each process that is free.
    pub fn ready_requests(&self) -> impl Iterator<Item = Action> {
        self.numbered_requests().map(|(_, action)| action)
    }

    /// Nothing is due and nothing is in flight, and no error is why. Only then can a liveness property be violated.
    /// A request that is queued behind an operation which will never return does not count, or it would hide just that.
    pub fn is_quiet(&self) -> bool {
        self.error.is_none() && self.network.is_empty() && self.first_due().is_none()
    }

    fn numbered_requests(&self) -> impl Iterator<Item = (u32, Action)> {
        let askers = if self.later().is_empty() || self.error.is_some() { ProcessSet::EMPTY } else { self.up() };
        askers.iter().filter(|&p| !self.host(p).node.is_busy).filter_map(|p| {
            let (number, request) = self.later().numbered(p).next()?;
            Some((number, Action::Request(p, request.clone())))
        })
    }

    fn oldest_request(&self) -> Option<Action> {
        self.numbered_requests().min_by_key(|&(number, _)| number).map(|(_, action)| action)
    }

    fn open_links(&self) -> impl Iterator<Item = Link> {
        self.network.busy_links().filter(|&link| !self.is_held(link))
    }

    fn withdrawals(&self) -> impl Iterator<Item = Action> {
        let mistaken = |observer| self.host(observer).timed_out.intersection(self.in_touch_with(observer));
        self.detector_events(mistaken).map(|(observer, target)| Action::Restore { observer, target, auto: true })
    }

    fn timeouts(&self) -> impl Iterator<Item = Action> {
        let resends = self.stubborn.dropped().map(|envelope| Action::Resend(envelope.link, Which::Id(envelope.id)));
        let silent =
            |observer| self.setup.everyone().minus(self.in_touch_with(observer)).minus(self.host(observer).suspected);
        resends.chain(self.detector_events(silent).map(|(observer, target)| Action::Suspect {
            observer,
            target,
            auto: true,
        }))
    }

    fn in_touch_with(&self, observer: ProcessId) -> ProcessSet {
        self.up().intersection(self.host(observer).side)
    }

    fn detector_events(
        &self,
        targets: impl Fn(ProcessId) -> ProcessSet,
    ) -> impl Iterator<Item = (ProcessId, ProcessId)> {
        let observers = if self.settings.detection == Detection::Auto { self.up() } else { ProcessSet::EMPTY };
        observers.iter().flat_map(move |observer| targets(observer).iter().map(move |target| (observer, target)))
    }
}
