//! One replay of a run with only some of its breaches.
//!
//! | Left out | Instead |
//! |---|---|
//! | A false or early suspicion | It waits until its target is down and that target's messages have met their fate |
//! | A drop | The message stays in flight |
//! | A wipe | The disk keeps its records |
//! | A restart | The process stays down, or else never crashed |
//! | A crash that none may have | The process goes on |
//! | Too many crashes | The processes that went down last never crash |
//! | An unnoticed crash, or an unstable leader | The detector gets it right in the end |

use super::replay::{MOST_STEPS, Replay};
use super::{Fault, Trials};
use crate::check::{Assumption, Cause, Moment, Status};
use crate::model::ProcessSet;
use crate::sim::{Action, Detection, Link, Setting, Step, Which};

const MOST_STEPS_OF_A_DUEL: usize = 500;

/// What is left out of one step.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Cut {
    pub action: bool,
    pub crash: bool,
}

pub(super) struct Trial<'a> {
    of: &'a Trials<'a>,
    kept: &'a [Fault],
    cuts: &'a [Cut],
    pub replay: Replay<'a>,
    /// Those that are up here, and down in the record.
    spared: ProcessSet,
    /// Suspicions that would be breaches now, each as the link from its target to its observer.
    postponed: Vec<Link>,
}

impl<'a> Trial<'a> {
    pub fn new(of: &'a Trials<'a>, kept: &'a [Fault], cuts: &'a [Cut], replay: Replay<'a>) -> Self {
        Self { of, kept, cuts, replay, spared: ProcessSet::EMPTY, postponed: Vec::new() }
    }

    pub fn follow(&mut self, number: usize) {
        let step = &*self.of.recording.steps[number - 1];
        let may_crash = !self.cuts[number].crash;
        match step.actor() {
            Some(p) if !may_crash => self.spared.insert(p),
            Some(p) if !matches!(step.action, Action::Wipe(_)) => self.spared.remove(p),
            Some(_) | None => {}
        }
        let is_skipped = match step.action {
            Action::Suspect { observer, target, .. } => {
                self.postpones(step, number, Link { from: target, to: observer })
            }
            Action::Restore { observer, target, .. } => {
                self.postponed.retain(|&link| link != Link { from: target, to: observer });
                false
            }
            Action::Crash(_) => !may_crash,
            Action::Drop(link, _) => self.cuts[number].action || self.spared.contains(link.from),
            _ => self.cuts[number].action,
        };
        if is_skipped {
            self.raise_postponed();
            self.replay.skip(step, may_crash);
        } else {
            self.replay.follow(step, may_crash);
        }
        self.raise_postponed();
    }

    /// A suspicion goes ahead if it is no breach here, or the very breach that is kept.
    fn postpones(&mut self, step: &Step, number: usize, link: Link) -> bool {
        let here = self.replay.moment.world.suspicion(&step.action);
        let breach = Cause::of(&step.action, here, self.of.end.setup());
        let is_breach = breach.is_some_and(|(assumption, _)| self.of.assumptions.contains(&assumption));
        let waits = is_breach && (self.cuts[number].action || here != step.suspicion);
        if waits && !self.postponed.contains(&link) {
            self.postponed.push(link);
        }
        waits
    }

    fn raise_postponed(&mut self) {
        for link in std::mem::take(&mut self.postponed) {
            let world = &self.replay.moment.world;
            if !world.is_up(link.to) {
                continue;
            }
            let is_timely = self.of.assumptions.contains(&Assumption::TimelyLinks);
            if world.is_up(link.from) || is_timely && !self.empties(link) {
                self.postponed.push(link);
            } else {
                self.replay.take(&Action::Suspect { observer: link.to, target: link.from, auto: false });
            }
        }
    }

    /// Drops what the run goes on to drop from this link, and delivers the rest unless a partition holds it.
    fn empties(&mut self, link: Link) -> bool {
        if self.replay.moment.world.is_cut(link) {
            return self.replay.moment.world.network.count(link) == 0;
        }
        while let Some(envelope) = self.replay.moment.world.network.find(link, Which::Oldest(1)) {
            if self.replay.moment.world.error.is_some() {
                return false;
            }
            let is_dropped = self.of.recording.drop_of(envelope).flatten().is_some_and(|step| !self.cuts[step].action);
            self.replay.take(&if is_dropped { Action::Drop } else { Action::Deliver }(link, Which::Id(envelope.id)));
        }
        true
    }

    /// Whether the same witnesses fail, with no assumption broken that was to be kept.
    pub fn concludes_alike(&mut self) -> bool {
        let Trials { property, ref witness, end, .. } = *self.of;
        let is_borne_out = |moment: &Moment| moment.judge.bears_out(property, witness);
        if property.is_liveness(end.setup()) && !self.comes_to_rest(&is_borne_out) {
            return false;
        }
        let moment = &self.replay.moment;
        // A restart turns what its crash lost into a loss from a live sender.
        let is_implied = |cause| {
            let is_its_restart = |p| self.kept.iter().any(|fault| fault.breach.cause == Cause::Restarted(p));
            matches!(cause, Cause::Lost(link) if is_its_restart(link.from))
                && moment.breach(Assumption::NoRestart).is_some()
        };
        let is_new = |&it: &Assumption| {
            self.of.forbids(it, self.kept) && moment.breach(it).is_some_and(|breach| !is_implied(breach.cause))
        };
        is_borne_out(moment)
            && (moment.status(property) == Status::Violated || end.status(property) == Status::Pending)
            && !self.of.assumptions.iter().any(is_new)
    }

    /// Lets every message arrive, and the detector mend whatever is not kept.
    fn comes_to_rest(&mut self, goes_on: &dyn Fn(&Moment) -> bool) -> bool {
        let world = &mut self.replay.moment.world;
        let everyone = world.setup.everyone();
        world.configure(world.settings().with(Setting::Detection(Detection::Manual)));
        everyone.iter().map(Action::Release).chain([Action::Heal]).for_each(|action| self.replay.take(&action));
        let needs_one_leader = self.of.forbids(Assumption::StableLeader, self.kept);
        // Rival leaders may outbid each other until the detector is mended.
        let is_duel = !self.replay.settle(goes_on, if needs_one_leader { MOST_STEPS_OF_A_DUEL } else { MOST_STEPS });
        let moment = &self.replay.moment;
        if is_duel && !(needs_one_leader && goes_on(moment)) {
            return false;
        }
        let (up, must_notice) = (moment.world.up(), self.of.assumptions.contains(&Assumption::Completeness));
        let must_agree = needs_one_leader && (is_duel || moment.breach(Assumption::StableLeader).is_some());
        for (observer, target) in up.iter().flat_map(|p| everyone.without(p).iter().map(move |q| (p, q))) {
            let is_kept = self.kept.iter().any(|it| it.breach.cause == Cause::CrashUnnoticed { observer, target });
            if up.contains(target) && must_agree {
                self.replay.take(&Action::Restore { observer, target, auto: false });
            } else if !up.contains(target) && (must_agree || must_notice && !is_kept) {
                self.replay.take(&Action::Suspect { observer, target, auto: false });
            }
        }
        self.replay.settle(goes_on, MOST_STEPS)
    }
}
