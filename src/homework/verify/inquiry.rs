//! Puts one question to the search, about several properties at once, and keeps count of the work.

use super::{Level, Plan, Story};
use crate::check::{Assumption, Property, Status};
use crate::scenario::{Challenge, Command, Pace, Playback, Run};
use crate::search::{Answer, Bounds, Budget, Options, answer};
use crate::sim::{Action, Detection, Setting};

const SPENT: &str = "Not tried, since the budget had run out.";
const LASTING: &str = "The stall that was found needs a false suspicion to last for ever, which the eventually perfect detector rules out.";

pub(super) enum Outcome {
    /// One of the properties, or all of them if a rule cannot run.
    Broken(Vec<Property>, Story),
    Proved(Bounds),
    Unknown(String),
}

pub(super) struct Inquirer<'a> {
    pub plan: &'a Plan,
    pub work_left: u64,
    /// Each as text, and played out.
    openings: Vec<(String, Playback)>,
    /// The questions that have run out of work.
    too_hard: Vec<(Vec<Property>, Level)>,
}

impl<'a> Inquirer<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, work_left: plan.total_work, openings: Vec::new(), too_hard: Vec::new() }
    }

    /// Gets ready for questions about so many processes, and says whether there can be any.
    pub fn open(&mut self, processes: u8) -> Result<bool, String> {
        let load = |text: String| Playback::load(&text).map(|playback| (text, playback)).map_err(|error| error.cause);
        self.openings = self.plan.openings(processes).into_iter().map(load).collect::<Result<_, _>>()?;
        Ok(!self.openings.is_empty())
    }

    /// The properties must be all safety or all liveness. They are proved only if they are from every opening.
    pub fn ask(&mut self, properties: &[Property], level: Level) -> Result<Outcome, String> {
        let is_easier = |(asked, easier): &&(Vec<Property>, Level)| {
            asked == properties && easier.processes <= level.processes && level.allows(easier.faults)
        };
        if let Some((_, easier)) = self.too_hard.iter().find(is_easier) {
            return Ok(Outcome::Unknown(format!("The search did not even finish among {easier}.")));
        }
        let question = self.plan.question(properties, level.faults);
        let (mut rounds, mut doubt) = (None, None);
        for (text, opening) in &self.openings {
            let budget = Budget { work: self.plan.work.min(self.work_left), ..Budget::default() };
            if budget.work == 0 {
                return Ok(Outcome::Unknown(SPENT.into()));
            }
            let options =
                Options { budget, rounds: self.plan.rounds, is_a_retry: self.plan.is_a_retry, ..Options::default() };
            let answer = answer(text, opening, &question, options, &mut |_| {})?;
            self.work_left = self.work_left.saturating_sub(answer.work);
            match answer {
                Answer { scenario: Some(scenario), summary, error, .. } => {
                    let replay = Playback::load(&scenario).map_err(|error| error.cause)?;
                    let (run, terms) =
                        (replay.last(), Challenge::new(opening.last().end(), Vec::new(), level.faults, &[]));
                    let level = Level { faults: terms.spent(run, run.steps().len()), ..level };
                    let story = Story { level, scenario, summary, error };
                    match properties.iter().copied().find(|&it| run.end().status(it) == Status::Violated) {
                        Some(property) if story.error.is_none() && self.is_unfair(property, &replay) => {
                            doubt = Some(LASTING.into())
                        }
                        Some(property) if story.error.is_none() => return Ok(Outcome::Broken(vec![property], story)),
                        _ => return Ok(Outcome::Broken(properties.to_vec(), story)),
                    }
                }
                Answer { bounds: Some(bounds), .. } => rounds = rounds.into_iter().chain(bounds.rounds).min(),
                Answer { summary, work, .. } if work < budget.work => doubt = Some(summary),
                Answer { .. } => {
                    self.too_hard.push((properties.to_vec(), level));
                    doubt = Some(format!("The search ran out of budget among {level}, and found nothing."));
                }
            }
        }
        Ok(doubt.map_or(Outcome::Proved(level.bounds(rounds)), Outcome::Unknown))
    }

    /// ◇P withdraws every false suspicion in the end, which no assumption says. So in a stack that uses it, a stall
    /// counts only if it outlasts that.
    fn is_unfair(&self, property: Property, story: &Playback) -> bool {
        let assumes = |assumption| Assumption::of(&self.plan.setup).contains(&assumption);
        if !property.is_liveness(&self.plan.setup)
            || !assumes(Assumption::Completeness)
            || assumes(Assumption::Accuracy)
        {
            return false;
        }
        let (withdrawals, mut sequel) = (withdrawals(story.last()), story.clone());
        let rest = [Command::Set(Setting::Detection(Detection::Auto)), Command::Advance(Pace::Run(Some(SEQUEL)))];
        withdrawals.iter().cloned().chain(rest).for_each(|command| sequel.push(command.into()));
        !withdrawals.is_empty() && sequel.finished().is_ok_and(|it| it.last().end().status(property) == Status::Holds)
    }
}

/// The most steps that a stall is given to clear.
const SEQUEL: u32 = 2_000;

fn withdrawals(run: &Run) -> Vec<Command> {
    let (world, up) = (&run.end().world, run.end().world.up());
    let by = |observer| world.host(observer).suspected.intersection(up).iter().map(move |target| (observer, target));
    up.iter()
        .flat_map(by)
        .map(|(observer, target)| Command::Act(Action::Restore { observer, target, auto: false }))
        .collect()
}
