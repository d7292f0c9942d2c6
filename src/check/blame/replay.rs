//! Follows a recorded schedule in a world that has come to differ from the recorded one.
//!
//! Whatever it does, the result is a run of the simulator. A message is recognised by its link and content. If
//! it is not there, one that the record never saw on that link stands in for it, and failing that it meets its
//! fate as soon as it is sent. What cannot happen is skipped.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::check::Moment;
use crate::model::Message;
use crate::sim::{Action, Envelope, Link, Settings, Setup, Step, Which};

/// Lasting false suspicions can keep an algorithm going for ever.
pub(super) const MOST_STEPS: usize = 5_000;
/// And each step of a listing can be dear.
const MOST_WORK_TO_SETTLE: u64 = 1_000_000;

type ByContent<T> = BTreeMap<(Link, Rc<Message>), T>;

/// The record of a run, as replays need it.
pub(super) struct Recording<'a> {
    pub steps: &'a [Rc<Step>],
    /// Every message that it sent, with the step that dropped it, if one did.
    messages: OnceCell<ByContent<Option<usize>>>,
}

impl<'a> Recording<'a> {
    pub fn new(steps: &'a [Rc<Step>]) -> Self {
        Self { steps, messages: OnceCell::new() }
    }

    /// `None` if it never sent such a message.
    pub fn drop_of(&self, envelope: &Envelope) -> Option<Option<usize>> {
        let messages = self.messages.get_or_init(|| {
            let mut messages = BTreeMap::new();
            for (step, number) in self.steps.iter().zip(1..) {
                let dropped = step.message.iter().filter(|_| matches!(step.action, Action::Drop(..)));
                for (envelope, drop) in
                    step.sent.iter().map(|it| (it, None)).chain(dropped.map(|it| (it, Some(number))))
                {
                    messages.insert((envelope.link, envelope.message.clone()), drop);
                }
            }
            messages
        });
        messages.get(&(envelope.link, envelope.message.clone())).copied()
    }
}

pub(super) struct Replay<'a> {
    pub moment: Moment,
    /// How many messages it has gone through in search of one.
    pub scanned: u64,
    /// With this, a message that is not there is simply skipped.
    is_strict: bool,
    /// Whether a message has stood in for another, or come late.
    pub has_improvised: bool,
    recording: &'a Recording<'a>,
    /// The recorded deliveries and drops whose messages have not been sent here yet.
    owed: ByContent<&'a Action>,
}

impl<'a> Replay<'a> {
    pub fn new(moment: Moment, recording: &'a Recording<'a>, is_strict: bool) -> Self {
        Self { moment, scanned: 0, is_strict, has_improvised: false, recording, owed: BTreeMap::new() }
    }

    /// Takes the step as nearly as it can, and with `may_crash` also the crash that cut it short.
    pub fn follow(&mut self, step: &'a Step, may_crash: bool) {
        let action = match &step.message {
            Some(recorded) => self.counterpart(&step.action, recorded),
            None => Some(step.action.clone()),
        };
        let calm = Settings { detection: step.settings.detection, ..Settings::default() };
        let interrupts = if may_crash { step.settings.interrupts } else { calm.interrupts };
        self.moment.world.configure(Settings { interrupts, ..calm.clone() });
        let taken = action.and_then(|action| self.moment.apply(&action).ok());
        self.moment.world.configure(calm);
        match taken {
            Some(taken) => self.pay_what_is_owed(taken.sent),
            None => self.skip(step, may_crash),
        }
    }

    /// A crash that cut the step short happens without it.
    pub fn skip(&mut self, step: &Step, may_crash: bool) {
        if let Some(p) = step.actor().filter(|_| may_crash && step.crashed()) {
            self.take(&Action::Crash(p));
        }
    }

    /// Takes an action that is not in the record, if it can happen.
    pub fn take(&mut self, action: &Action) {
        if let Ok(taken) = self.moment.apply(action) {
            self.pay_what_is_owed(taken.sent);
        }
    }

    /// Does what is due while `goes_on`, and returns whether that was all of it.
    pub fn settle(&mut self, goes_on: &dyn Fn(&Moment) -> bool, most_steps: usize) -> bool {
        let most_work = self.moment.world.costs.work + MOST_WORK_TO_SETTLE;
        for _ in 0..most_steps {
            match self.moment.world.first_due() {
                None => return true,
                Some(action) if goes_on(&self.moment) && self.moment.world.costs.work < most_work => self.take(&action),
                Some(_) => break,
            }
        }
        false
    }

    fn counterpart(&mut self, action: &'a Action, recorded: &'a Envelope) -> Option<Action> {
        let (world, link) = (&self.moment.world, recorded.link);
        let is_same = |envelope: &&Envelope| envelope.link == link && envelope.message == recorded.message;
        let scanned = |_: &&Envelope| self.scanned += 1;
        let picking = |envelope: &Envelope| action.clone().picking(Which::Id(envelope.id));
        if matches!(action, Action::Resend(..)) {
            return world.stubborn.dropped().inspect(scanned).find(is_same).map(picking);
        }
        let same_id = world.network.find(link, Which::Id(recorded.id)).filter(is_same);
        let same = same_id.or_else(|| world.network.on(link).inspect(scanned).find(is_same));
        if same.is_some() || self.is_strict {
            return same.map(picking);
        }
        let stand_in = world.network.on(link).find(|envelope| self.recording.drop_of(envelope).is_none());
        if stand_in.is_none() {
            self.owed.insert((link, recorded.message.clone()), action);
        }
        self.has_improvised |= stand_in.is_some();
        stand_in.map(picking)
    }

    fn pay_what_is_owed(&mut self, mut sent: Vec<Envelope>) {
        let mut next = 0;
        while let Some(envelope) = sent.get(next).filter(|_| !self.owed.is_empty()) {
            let action = self.owed.remove(&(envelope.link, envelope.message.clone()));
            self.has_improvised |= action.is_some();
            let action = action.map(|action| action.clone().picking(Which::Id(envelope.id)));
            sent.extend(action.and_then(|action| self.moment.apply(&action).ok()).into_iter().flat_map(|it| it.sent));
            next += 1;
        }
    }
}

impl Moment {
    /// Where the steps that led here lead under another set-up. If nothing is due here, they go on until nothing is there.
    pub fn under(&self, setup: Setup, steps: &[Rc<Step>]) -> Self {
        let recording = Recording::new(steps);
        let mut replay = Replay::new(Self::new(setup), &recording, false);
        steps.iter().for_each(|step| replay.follow(step, true));
        replay.moment.world.configure(self.world.settings());
        if self.world.first_due().is_none() {
            replay.settle(&|_| true, MOST_STEPS);
        }
        replay.moment
    }
}
