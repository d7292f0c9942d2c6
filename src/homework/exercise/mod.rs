//! An exercise on a listing: its terms, read from the lecturer's own scene and from nothing that is handed in.

mod cases;
mod judging;
mod proof;
mod writing;

use super::verify::{Level, Plan};
use crate::check::{Assumption, Property};
use crate::scenario::{Challenge, Clause, Command, Counter, Error, Fault, Faults, Run, Scene, Task, Term};
use crate::sim::Setting;

/// The work of all searches in one case, at an `effort` of 1.
pub(super) const WORK: u64 = 32_000_000;

pub(super) struct Exercise {
    pub task: Task,
    /// The lecturer's stack and requests, at the one level that is set.
    plan: Plan,
    costs: Vec<(Counter, u32)>,
    has_probes: bool,
}

impl Exercise {
    /// `set` ends with its last term.
    pub fn read(set: &Run, task: Task) -> Result<Self, Error> {
        let (scene, setup) = (set.scene(), &set.scene().setup);
        for (line, number) in scene.lines.iter().zip(1..) {
            if let Some(cause) = line.command.as_ref().and_then(|command| misplaced(command, scene, task)) {
                return Err(Error::at(number, cause));
            }
        }
        let (faults, lifted) = Challenge::terms_of(set).map(|it| (it.allowed, it.lifted)).unwrap_or_default();
        let mut plan = Plan {
            levels: vec![Level { processes: setup.processes, faults }],
            requests: scene.requests(),
            work: WORK * effort(scene),
            total_work: WORK * effort(scene),
            stops_at_a_break: true,
            ..Plan::of(setup)
        };
        plan.assumptions.retain(|&assumption| !lifted.contains(&assumption) && !is_lifted_by(faults, assumption));
        let (mut required, mut costs, mut has_probes) = (Vec::new(), Vec::new(), true);
        for clause in scene.clauses() {
            match *clause {
                Clause::Require(property) if !required.contains(&property) => required.push(property),
                Clause::Cost(counter, most) => costs.push((counter, most)),
                Clause::Probes(on) => has_probes = on,
                _ => {}
            }
        }
        if !required.is_empty() {
            plan.properties = required;
        }
        let exercise = Self { task, plan, costs, has_probes };
        exercise.flaw().map_or(Ok(exercise), |cause| Err(Error::whole(cause)))
    }

    fn level(&self) -> Level {
        self.plan.levels[0]
    }

    /// Why a listing that does nothing would pass.
    fn flaw(&self) -> Option<String> {
        let (Plan { setup, requests, properties, .. }, interface) = (&self.plan, self.plan.setup.interface());
        let silent = setup.everyone().iter().find(|&p| {
            interface.request_of_newcomer(p, &[]).is_some()
                && requests.iter().all(|it| it.request().is_none_or(|it| it.0 != p))
        });
        let verb = interface.verbs().first().map(|verb| verb.keyword);
        let is_live = |property: &Property| property.is_liveness(setup);
        if let Some(verb) = verb.filter(|_| requests.is_empty()) {
            Some(format!("the exercise makes no request: add a `{verb}` line above `exercise`"))
        } else if !self.task.wants_a_listing() {
            None
        } else if let Some((p, verb)) = silent.zip(verb) {
            Some(format!("{p} has no `{verb}` line, so a listing that never decides would pass"))
        } else if !properties.iter().any(is_live) {
            let live = interface.properties().iter().find(|it| is_live(it))?.name();
            Some(format!("a listing that does nothing would pass: the exercise must also require `{live}`"))
        } else {
            None
        }
    }
}

pub(super) fn effort(scene: &Scene) -> u64 {
    scene.clauses().fold(1, |so_far, clause| if let Clause::Effort(times) = *clause { times.into() } else { so_far })
}

/// Allowing a fault lifts the assumption that it never happens.
fn is_lifted_by(faults: Faults, assumption: Assumption) -> bool {
    match assumption {
        Assumption::Accuracy => faults[Fault::FalseSuspicions] > 0,
        Assumption::NoRestart => faults[Fault::Recoveries] > 0,
        _ => false,
    }
}

/// Why an exercise of this kind has no place for a line.
fn misplaced(command: &Command, scene: &Scene, task: Task) -> Option<String> {
    let lines = scene.setup.stack.top().listing.text.lines().count();
    Some(match command {
        Command::Challenge(Term::Goal(_)) => {
            "an exercise has no `goal`: name its properties with `require`, or remove `exercise` to set a challenge"
                .into()
        }
        Command::Challenge(Term::Exercise(clause)) => match *clause {
            Clause::Task(other) if other != task => "this contradicts an earlier `exercise` line".into(),
            Clause::Cost(..) | Clause::Lock(..) | Clause::Probes(_) if !task.wants_a_listing() => {
                format!("`{clause}` is for `exercise write` and `exercise mend`")
            }
            Clause::Seed(_) if task.wants_a_listing() => {
                "`seed` is for a challenge or `exercise judge`: a correct listing would solve every version".into()
            }
            Clause::Lock(_, last) if last as usize > lines => {
                format!("there is no line {last} to lock: the listing on top has {lines}, counted from its own first")
            }
            _ => return None,
        },
        Command::Set(Setting::Detection(_)) => return None,
        _ if command.steers() && command.request().is_none() => {
            "an exercise starts from its requests, so only those and `detection` may stand above its terms".into()
        }
        _ => return None,
    })
}
