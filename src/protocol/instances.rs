//! A process's consensus instances, and the leader detector and epoch-change that they all share.
//!
//! An instance is made on first use, initialised before the event that caused it, and never removed.
//! A consensus that runs alone is the single instance [`STANDALONE`](super::STANDALONE).

use super::epoch_change::{self, EpochChange};
use super::leader_detector::LeaderDetector;
use super::{ConsensusMessage, Context, Instance, Map, ProcessId, ProcessSet, Record, Round, Safeguard, Set, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Leadership {
    pub omega: LeaderDetector,
    pub ec: EpochChange,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instances {
    /// The book's `c[r]`.
    pub by_round: Map<Round, Instance>,
    /// Beneath fail-noisy consensus only.
    pub leadership: Option<Leadership>,
    /// The instances that a change of suspicion can still set going.
    listening: Set<Round>,
    /// The instances whose standing conditions must be tested again, lowest last. Testing only these
    /// keeps a step as cheap in a long run as in a short one. Empty between steps.
    stirred: Vec<Round>,
}

impl Instances {
    pub(super) fn new(ctx: &Context) -> Self {
        let leadership = ctx.setup.algorithm.has_leader().then(Leadership::default);
        Self { by_round: Map::new(), leadership, listening: Set::new(), stirred: Vec::new() }
    }

    /// Creates `c[round]` unless it exists, also for a round that this process has not reached.
    pub(super) fn create(&mut self, round: Round, ctx: &mut Context) {
        if self.by_round.contains_key(&round) {
            return;
        }
        self.share_epoch(ctx);
        self.by_round.insert_mut(round, Instance::init(ctx));
        self.listening.insert_mut(round);
    }

    pub(super) fn propose(&mut self, round: Round, value: Value, ctx: &mut Context) {
        self.handle(round, ctx, &mut |instance, ctx| instance.propose(value.clone(), ctx));
    }

    pub(super) fn receive(&mut self, round: Round, from: ProcessId, message: &ConsensusMessage, ctx: &mut Context) {
        self.handle(round, ctx, &mut |instance, ctx| instance.receive(from, message, ctx));
    }

    pub(super) fn receive_epoch_change(&mut self, from: ProcessId, message: &epoch_change::Message, ctx: &mut Context) {
        if let Some(Leadership { ec, .. }) = &mut self.leadership {
            ec.receive(from, message, ctx);
        }
    }

    /// The detector has changed its mind. Fail-noisy instances hear of that only through `Ω`.
    pub(super) fn detect(&mut self) {
        if self.leadership.is_none() {
            self.stir_all();
        }
    }

    /// Fires one standing condition, lowest layer first, and returns whether there was one.
    pub(super) fn fire_condition(&mut self, ctx: &mut Context) -> bool {
        if self.fire_leadership_condition(ctx) {
            return true;
        }
        while let Some(&round) = self.stirred.last() {
            let mut fired = false;
            self.enter(round, ctx, &mut |instance, ctx| fired = instance.fire_condition(ctx));
            if fired {
                return true;
            }
            self.stirred.pop();
            if self.by_round[&round].is_at_rest() {
                self.listening.remove_mut(&round);
            }
        }
        false
    }

    fn fire_leadership_condition(&mut self, ctx: &mut Context) -> bool {
        let Some(Leadership { omega, ec }) = &mut self.leadership else { return false };
        if let Some(leader) = omega.trust(ctx) {
            ec.trust(leader, ctx);
        } else if ec.start(ctx) {
            for &round in self.by_round.clone().keys() {
                self.enter(round, ctx, &mut Instance::start_epoch);
            }
        } else {
            return ec.refuse(ctx);
        }
        self.stir_all();
        true
    }

    /// Recovers epoch-change, which every instance depends on.
    pub(super) fn recover_leadership(&mut self, records: &[Record], ctx: &mut Context) {
        if let Some(Leadership { ec, .. }) = &mut self.leadership {
            ec.recover(records, ctx);
        }
    }

    /// Brings back every instance that storage mentions, in ascending order.
    pub(super) fn recover_instances(&mut self, records: &[Record], ctx: &mut Context) {
        let mut by_instance: Map<Round, Vec<&Record>> = Map::new();
        for (round, record) in records.iter().filter_map(|record| Some((record.instance()?, record))) {
            match by_instance.get_mut(&round) {
                Some(own) => own.push(record),
                None => by_instance.insert_mut(round, vec![record]),
            }
        }
        for (&round, own) in &by_instance {
            self.create(round, ctx);
            self.enter(round, ctx, &mut |instance, ctx| {
                if let Instance::LeaderDriven(luc) = instance {
                    luc.recover(own, ctx);
                }
            });
        }
        self.stir_all();
    }

    /// Gives `c[round]` an event, after which its standing conditions need testing.
    fn handle(&mut self, round: Round, ctx: &mut Context, event: &mut dyn FnMut(&mut Instance, &mut Context)) {
        self.create(round, ctx);
        self.enter(round, ctx, event);
        if let Err(place) = self.stirred.binary_search_by(|other| round.cmp(other)) {
            self.stirred.insert(place, round);
        }
    }

    /// Runs code of `c[round]`, so that what it sends and stores is stamped with its round.
    fn enter(&mut self, round: Round, ctx: &mut Context, code: &mut dyn FnMut(&mut Instance, &mut Context)) {
        self.share_epoch(ctx);
        let outer = (ctx.instance, ctx.suspected);
        ctx.instance = round;
        // Initialising is what connects an instance to the detector. Without it all is well until the first crash.
        if !ctx.keeps(Safeguard::InstanceInit) {
            ctx.suspected = ProcessSet::EMPTY;
        }
        code(self.by_round.get_mut(&round).expect("an instance is created before it is entered"), ctx);
        (ctx.instance, ctx.suspected) = outer;
    }

    pub(super) fn share_epoch(&self, ctx: &mut Context) {
        if let Some(Leadership { ec, .. }) = &self.leadership {
            (ctx.epoch, ctx.epoch_began_in_this_life, ctx.trusted) = (ec.last, ec.began_in_this_life, ec.trusted);
        }
    }

    fn stir_all(&mut self) {
        self.stirred = self.listening.iter().copied().collect();
        self.stirred.reverse();
    }
}
