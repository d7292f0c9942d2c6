//! Shares the budget between an exhaustive search and random runs, and turns what they find into an answer.

use std::cell::RefCell;
use std::rc::Rc;

use super::hunt::Hunt;
use super::meter::{Meter, STEP};
use super::plain::Plain;
use super::reduced::{Reduced, Scope, Sharing};
use super::rules::{Outcome, Rules};
use super::shrink::{self, Example};
use super::{Answer, Budget, Engine, Progress, Question, Request, Verdict, story, summary};
use crate::model::Round;
use crate::scenario::Playback;
use crate::sim::Step;

/// Which searches to use. Anything but the default is for testing them against each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    #[default]
    Best,
    Reduced,
    /// The reduced search with no rumours, and a walk for every inbox.
    Strict,
    Unreduced,
    Random,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub budget: Budget,
    pub method: Method,
    pub engine: Engine,
    /// The round or ballot up to which to try every schedule. Without one, the search goes as far as it can afford.
    pub rounds: Option<Round>,
    /// Whether a shorter search has come to nothing, so that an edited stack needs no [early turns](EARLY) again.
    pub is_a_retry: bool,
}

/// The work of one turn of the exhaustive search, and of the random runs that follow each.
const TURN: u64 = 8_000_000;
const RANDOM_TURN: u64 = TURN / 8;
/// A turn that gets through fewer states than this will hardly finish, so random runs then get a whole turn too.
const CRAWL: u64 = 500;
/// An edited stack is likely to be wrong in a way that one of the searches soon meets, and there is no telling which.
/// So for this long they take short turns, after a first in which the exhaustive search can finish a small space.
const EARLY: u64 = 5 * TURN;
const FIRST_EARLY_TURN: u64 = TURN / 2;
const EARLY_TURN: u64 = TURN / 8;
const EARLY_RANDOM_TURN: u64 = TURN / 4;
const SCOUT_TURN: u64 = TURN / 16;
/// Once the goals are reached, the work that may still go into a way that needs a safeguard's absence. A way that needs
/// an edit may well not exist, so that gets as much again as the first took, within these bounds.
const SECOND_LOOK: u64 = 12 * TURN;
const SECOND_LOOK_AT_AN_EDIT: (u64, u64) = (TURN / 16, TURN);

/// Answers a request from the page. The error is a message about bad input.
pub fn search(request: &Request, report: &mut dyn FnMut(&Progress)) -> Result<Answer, String> {
    let playback = Playback::load(&request.scenario).map_err(|error| error.to_string())?;
    let question = Question::parse(&request.question, &playback.last().scene().setup)?;
    let budget = Budget { memory_bytes: request.memory_bytes, ..Budget::default() };
    answer(&request.scenario, &playback, &question, Options { budget, ..Options::default() }, report)
}

/// Searches on from the end of `playback`, which is `text` played out.
pub fn answer(
    text: &str,
    playback: &Playback,
    question: &Question,
    Options { budget, method, engine, rounds, is_a_retry }: Options,
    report: &mut dyn FnMut(&Progress),
) -> Result<Answer, String> {
    let rules = &Rules::new(playback.last(), question, engine, rounds)?;
    let report = RefCell::new(report);
    let report = |progress: &Progress| report.borrow_mut()(progress);
    let meter = &Meter::new(&report);
    let hunt = Hunt::new(rules, meter);
    let early = if rules.setup.stack.is_edited() && !is_a_retry { EARLY } else { 0 };
    let mut search =
        Search { rules, playback, budget, early, method, meter, hunt, scout: None, cleared: 0, second_best: None };
    let (conclusion, states) = (search.conclude(), meter.states.get());
    // A story is told of one property.
    let narrowed = match &conclusion {
        Some(Conclusion::Reached(example)) => question.narrowed(&example.last_moment()),
        _ => None,
    };
    let narrow_rules = narrowed.as_ref().map(|it| Rules::new(playback.last(), it, engine, rounds)).transpose()?;
    let (question, rules) = (narrowed.as_ref().unwrap_or(question), narrow_rules.as_ref().unwrap_or(rules));
    let (mut error, mut bounds) = (None, None);
    let (verdict, scenario, summary) = match conclusion {
        Some(Conclusion::Reached(example)) => match story::play(playback, rules, &example) {
            Ok(replay) => {
                error = replay.last().end().world.error.as_ref().map(|error| error.describe(&rules.setup));
                let summary = summary::violated(question, rules, &example, replay.last());
                (Verdict::Violated, Some(story::tell(text, rules, &example)), summary)
            }
            Err(cause) => (Verdict::Unknown, None, format!("The search found a way, but cannot show it: {cause}.")),
        },
        Some(Conclusion::Unreachable(rounds)) => {
            bounds = Some(rules.bounds(rounds));
            (Verdict::Holds, None, summary::holds(question, rules, rounds))
        }
        Some(Conclusion::Endless) => (Verdict::Unknown, None, summary::endless(rules)),
        None => (Verdict::Unknown, None, summary::unknown(rules, states, search.hunt.runs, search.cleared)),
    };
    // What it quotes may mark names as code, and a summary is plain words.
    Ok(Answer { verdict, states, work: meter.work(), scenario, error, bounds, summary: summary.replace('`', "") })
}

enum Conclusion {
    Reached(Box<Example>),
    /// At all, or within this round.
    Unreachable(Option<Round>),
    Endless,
}

/// Why an exhaustive search came to no conclusion.
enum Setback {
    /// What it found is no real run to the goals, so a stricter search has to decide.
    Mistaken,
    Spent,
}

struct Search<'a> {
    rules: &'a Rules,
    playback: &'a Playback,
    budget: Budget,
    /// The work that goes into early turns.
    early: u64,
    method: Method,
    meter: &'a Meter<'a>,
    hunt: Hunt<'a>,
    /// Dives into an edited stack without recoveries. While one is left, every store and crash is a step of its own, so the
    /// whole search is slow to reach even what needs none. Like the random runs, it can only find.
    scout: Option<Reduced<'a>>,
    /// Every schedule with fewer faults than this has been tried.
    cleared: u32,
    /// The first way to the goals, if the edits and the safeguards that are left out make no difference to it.
    second_best: Option<Example>,
}

impl Search<'_> {
    fn conclude(&mut self) -> Option<Conclusion> {
        let exhaustive = match self.consider(&[]) {
            Ok(Some(conclusion)) => Ok(conclusion),
            // No continuation can change why the goals are met already.
            Ok(None) => return self.settle(),
            Err(_) => self.exhaust(),
        };
        match exhaustive {
            // A state is kept with only one of the runs that lead to it, so a better run may have been passed over.
            Ok(Conclusion::Unreachable(_) | Conclusion::Endless) if self.second_best.is_some() => self.hunt(TURN),
            Ok(conclusion) => Some(conclusion),
            Err(_) => {
                self.meter.phase.set("trying random schedules");
                let share = if self.method == Method::Random { self.budget.work } else { self.budget.work / 3 };
                self.hunt(share)
            }
        }
        .or_else(|| self.settle())
    }

    /// Tries the exhaustive searches, from the fastest to the most literal.
    fn exhaust(&mut self) -> Result<Conclusion, Setback> {
        let (rules, memory, meter) = (self.rules, self.budget.memory_bytes, self.meter);
        let mut next = match self.method {
            Method::Best => Some(Scope::of(rules).with_rumours()),
            Method::Reduced => Some(Scope { sharing: Sharing::Eagerly, ..Scope::of(rules).with_rumours() }),
            Method::Strict => Some(Scope { sharing: Sharing::Never, ..Scope::of(rules) }),
            Method::Unreduced | Method::Random => None,
        };
        let analysis = rules.analysis();
        if self.method == Method::Best && self.is_early() {
            let scope = Scope::without_recoveries(rules);
            self.scout = scope.and_then(|scope| {
                Reduced::new(rules, scope, &analysis, Budget { memory_bytes: memory / 8, ..self.budget }, meter)
            });
        }
        while let Some(scope) = next {
            let Some(mut reduced) = Reduced::new(rules, scope, &analysis, self.budget, meter) else {
                return Ok(Conclusion::Unreachable(None));
            };
            match self.take_turns(|| reduced.advance()) {
                Err(Setback::Mistaken) => next = reduced.stricter(),
                Err(Setback::Spent) => {
                    self.cleared = reduced.cleared();
                    return Err(Setback::Spent);
                }
                Ok(conclusion) => return Ok(conclusion),
            }
        }
        if matches!(self.method, Method::Reduced | Method::Strict | Method::Random) {
            return Err(Setback::Spent);
        }
        let mut plain = Plain::new(rules, memory, meter);
        self.take_turns(|| plain.advance())
    }

    fn take_turns(&mut self, mut advance: impl FnMut() -> Outcome) -> Result<Conclusion, Setback> {
        let mut early_turn = FIRST_EARLY_TURN;
        while self.work_left() > 0 {
            self.meter.phase.set("trying every schedule");
            let is_early = self.is_early();
            let turn = if is_early { std::mem::replace(&mut early_turn, EARLY_TURN) } else { TURN };
            self.meter.begin_turn(turn.min(self.work_left()));
            let states = self.meter.states.get();
            loop {
                match advance() {
                    Outcome::Found(steps) => {
                        if let Some(conclusion) = self.consider(&steps)? {
                            return Ok(conclusion);
                        }
                    }
                    Outcome::Exhausted(rounds) => return Ok(Conclusion::Unreachable(rounds)),
                    Outcome::Endless => return Ok(Conclusion::Endless),
                    Outcome::Stuck => return Err(Setback::Spent),
                    Outcome::Paused => break,
                }
            }
            let is_crawling = self.meter.states.get() - states < CRAWL;
            let random_turn = match (is_early, is_crawling) {
                (true, _) => EARLY_RANDOM_TURN,
                (false, true) => TURN,
                (false, false) => RANDOM_TURN,
            };
            if let Some(conclusion) = self.hunt(random_turn).or_else(|| self.scout()) {
                return Ok(conclusion);
            }
        }
        Err(Setback::Spent)
    }

    fn scout(&mut self) -> Option<Conclusion> {
        let mut scout = self.scout.take().filter(|_| self.is_early())?;
        self.meter.begin_turn(SCOUT_TURN.min(self.work_left()));
        loop {
            match scout.dive() {
                Outcome::Found(steps) => {
                    if let Some(conclusion) = self.consider(&steps).ok()? {
                        return Some(conclusion);
                    }
                }
                Outcome::Paused => {
                    self.scout = Some(scout);
                    return None;
                }
                Outcome::Exhausted(_) | Outcome::Endless | Outcome::Stuck => return None,
            }
        }
    }

    fn hunt(&mut self, work: u64) -> Option<Conclusion> {
        if !matches!(self.method, Method::Best | Method::Random) {
            return None;
        }
        self.meter.begin_turn(work.min(self.work_left()));
        while let Some(steps) = self.hunt.advance() {
            if let Ok(Some(conclusion)) = self.consider(&steps) {
                return Some(conclusion);
            }
        }
        None
    }

    /// Replays steps that are meant to reach the goals. `None` if they do, but a better way is worth looking for.
    fn consider(&mut self, steps: &[Rc<Step>]) -> Result<Option<Conclusion>, Setback> {
        let example = shrink::confirm(self.rules, steps, self.meter).ok_or(Setback::Mistaken)?;
        if self.is_apt(&example) {
            return Ok(Some(self.polish(example, &|example| self.is_apt(example))));
        }
        let ((least, most), work) = (SECOND_LOOK_AT_AN_EDIT, self.meter.work());
        let more = if self.rules.setup.without().is_empty() { work.clamp(least, most) } else { SECOND_LOOK };
        self.budget.work = self.budget.work.min(work + more);
        self.meter.end_turn_by(self.budget.work);
        self.second_best.get_or_insert(example);
        Ok(None)
    }

    /// Whether it shows what an edit or a left-out safeguard does, if the question is one about that.
    fn is_apt(&self, example: &Example) -> bool {
        if self.rules.original.is_none() || example.end.world().error.is_some() {
            return true;
        }
        self.meter.spend(4 * STEP * example.end.world().steps as u64);
        example.steps.iter().for_each(|step| self.meter.spend_on_rules(step.work.saturating_mul(2)));
        story::play(self.playback, self.rules, example).is_ok_and(|replay| self.rules.needs_the_change(replay.last()))
    }

    fn settle(&mut self) -> Option<Conclusion> {
        self.second_best.take().map(|example| self.polish(example, &|_| true))
    }

    fn polish(&self, example: Example, is_apt: &dyn Fn(&Example) -> bool) -> Conclusion {
        self.meter.phase.set("shortening the story");
        Conclusion::Reached(Box::new(shrink::polish(self.rules, example, is_apt, self.meter)))
    }

    fn is_early(&self) -> bool {
        self.meter.work() < self.early
    }

    fn work_left(&self) -> u64 {
        self.budget.work.saturating_sub(self.meter.work())
    }
}
