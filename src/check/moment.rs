//! A world at one step, together with everything that the checks have made of the run so far.

use super::{Assumption, Breach, Judge, Monitor, Property, Status, Witness};
use crate::model::Effect;
use crate::sim::{Action, Observation, Refusal, Setup, Step, World};

/// The latest stretch of the run during which a safety property was violated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Episode {
    pub property: Property,
    pub began: usize,
    /// As it was when the episode began.
    pub witness: Witness,
    /// The step whose crash ended it, if one has.
    pub ended: Option<usize>,
    /// The present witness, and the step since which it has been that. It changes only when a crash removes it.
    testimony: (Witness, usize),
}

/// All that there is to say about one property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub property: Property,
    pub status: Status,
    pub promised: bool,
    /// Given when it is violated.
    pub witness: Option<Witness>,
    pub episode: Option<Episode>,
    /// When it is violated: the broken assumptions that it rests on, whether or not they are [to blame](super::Blame).
    pub broken: Vec<(Assumption, Breach)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moment {
    pub world: World,
    pub judge: Judge,
    pub monitor: Monitor,
    /// The most communication steps that any decision, delivery, return or view has taken.
    pub steps_to_decide: Option<u32>,
    /// The latest step that was a fault or a change of suspicion, or the end of one.
    pub last_disturbance: usize,
    episodes: Vec<Episode>,
}

impl Moment {
    pub fn new(setup: Setup) -> Self {
        let mut moment = Self::unstarted(setup);
        moment.world.start();
        moment.world.opening.clone().iter().for_each(|step| moment.judge(step));
        moment
    }

    /// See [`World::unstarted`].
    pub(crate) fn unstarted(setup: Setup) -> Self {
        Self {
            judge: Judge::new(&setup),
            monitor: Monitor::new(setup.processes),
            world: World::unstarted(setup),
            steps_to_decide: None,
            last_disturbance: 0,
            episodes: Vec::new(),
        }
    }

    pub fn setup(&self) -> &Setup {
        &self.world.setup
    }

    pub fn apply(&mut self, action: &Action) -> Result<Step, Refusal> {
        let step = self.world.apply(action)?;
        self.monitor.observe(&step, &self.world);
        if step.crashed() || !(action.is_request() || matches!(action, Action::Deliver(..))) {
            self.last_disturbance = self.world.steps;
        }
        self.judge(&step);
        if let (Some(p), [Effect::Answer(from)]) = (step.actor(), &step.effects[..]) {
            // Whoever shows the answer goes through it.
            self.world.costs.work += (self.judge.log(p).len() + 1).saturating_sub(*from) as u64 / 2;
        }
        Ok(step)
    }

    fn judge(&mut self, step: &Step) {
        if let Some(p) = step.actor().filter(|_| !step.observations.is_empty()) {
            for observation in &step.observations {
                self.judge.observe(p, observation);
            }
            self.world.costs.work += self.judge.effort();
            let concludes = step.observations.iter().any(Observation::is_an_outcome);
            self.steps_to_decide = self.steps_to_decide.max(concludes.then(|| self.world.host(p).depth));
            self.track_episodes();
        }
    }

    /// Takes a recorded step again. It must be the one that followed this moment.
    pub fn replay(&mut self, step: &Step) {
        self.world.configure(step.settings.clone());
        self.apply(&step.action).expect("a recorded step can happen again");
    }

    pub fn status(&self, property: Property) -> Status {
        self.judge.status(property, self.world.is_quiet())
    }

    pub fn breach(&self, assumption: Assumption) -> Option<Breach> {
        self.monitor.breach(assumption, &self.world)
    }

    pub fn episodes(&self) -> &[Episode] {
        &self.episodes
    }

    /// Who shows the property to be unmet, and since which step. For liveness that is the present one.
    pub fn testimony(&self, property: Property) -> Option<(Witness, usize)> {
        if property.is_liveness(self.setup()) {
            return Some((self.judge.witness(property)?, self.world.steps));
        }
        let open = self.episodes.iter().find(|episode| episode.property == property && episode.ended.is_none());
        open.map(|episode| episode.testimony.clone())
    }

    pub fn verdict(&self, property: Property) -> Verdict {
        let status = self.status(property);
        let is_violated = status == Status::Violated;
        let suspects = if is_violated { property.rests_on(self.setup()) } else { Vec::new() };
        Verdict {
            property,
            status,
            promised: property.is_promised(self.setup()),
            witness: is_violated.then(|| self.testimony(property)).flatten().map(|(witness, _)| witness),
            episode: self.episodes.iter().find(|episode| episode.property == property).cloned(),
            broken: suspects
                .into_iter()
                .filter_map(|assumption| Some((assumption, self.breach(assumption)?)))
                .collect(),
        }
    }

    fn track_episodes(&mut self) {
        let (setup, now) = (&self.world.setup, self.world.steps);
        for &property in Property::of(setup).iter().filter(|property| !property.is_liveness(setup)) {
            let open = self.episodes.iter_mut().find(|episode| episode.property == property && episode.ended.is_none());
            match (self.judge.witness(property), open) {
                (None, Some(episode)) => episode.ended = Some(now),
                (Some(witness), None) => {
                    self.episodes.retain(|episode| episode.property != property);
                    let testimony = (witness.clone(), now);
                    self.episodes.push(Episode { property, began: now, witness, ended: None, testimony });
                }
                (Some(witness), Some(episode)) if !self.judge.bears_out(property, &episode.testimony.0) => {
                    episode.testimony = (witness, now);
                }
                (None, None) | (Some(_), Some(_)) => {}
            }
        }
    }
}
