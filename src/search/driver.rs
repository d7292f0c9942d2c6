//! Shares the budget between an exhaustive search and random runs, and turns what they find into an answer.

use super::hunt::Hunt;
use super::meter::Meter;
use super::plain::Plain;
use super::reduced::{Reduced, Scope};
use super::rules::{Outcome, Rules};
use super::shrink::{self, Example};
use super::{Answer, Budget, Progress, Question, Request, Verdict, story, summary};
use crate::scenario::Playback;

/// Which searches to use. Anything but the default is for testing them against each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    #[default]
    Best,
    Reduced,
    Unreduced,
    Random,
}

/// The work of one turn of the exhaustive search. Random runs get a fraction of it in between.
const TURN: u64 = 8_000_000;

/// Answers a request from the page. The error is a message about bad input.
pub fn search(request: &Request, report: &mut dyn FnMut(&Progress)) -> Result<Answer, String> {
    let playback = Playback::load(&request.scenario).map_err(|error| error.to_string())?;
    let question = Question::parse(&request.question, playback.last().scene().setup)?;
    let budget = Budget { memory_bytes: request.memory_bytes, ..Budget::default() };
    answer(&request.scenario, &playback, &question, budget, Method::Best, report)
}

/// Searches on from the end of `playback`, which is `text` played out.
pub fn answer(
    text: &str,
    playback: &Playback,
    question: &Question,
    budget: Budget,
    method: Method,
    report: &mut dyn FnMut(&Progress),
) -> Result<Answer, String> {
    let rules = &Rules::new(playback.last(), question)?;
    let mut search = Search { rules, budget, method, meter: Meter::new(report), hunt: Hunt::new(rules), cleared: 0 };
    let (verdict, scenario, summary) = match search.conclude() {
        Some(Conclusion::Reached(example)) => match story::tell(text, playback, rules, &example) {
            Ok(story) => (Verdict::Violated, Some(story), summary::violated(question, rules, &example)),
            Err(cause) => (Verdict::Unknown, None, format!("The search found a way, but cannot show it: {cause}.")),
        },
        Some(Conclusion::Unreachable) => (Verdict::Holds, None, summary::holds(question, rules)),
        None => {
            (Verdict::Unknown, None, summary::unknown(rules, search.meter.states, search.hunt.runs, search.cleared))
        }
    };
    Ok(Answer { verdict, states: search.meter.states, scenario, summary })
}

enum Conclusion {
    Reached(Box<Example>),
    Unreachable,
}

/// Why an exhaustive search came to no conclusion.
enum Setback {
    /// What it found is no real run to the goals, so a stricter search has to decide.
    Mistaken,
    Spent,
}

struct Search<'a> {
    rules: &'a Rules,
    budget: Budget,
    method: Method,
    meter: Meter<'a>,
    hunt: Hunt<'a>,
    /// Every schedule with fewer faults than this has been tried.
    cleared: u32,
}

impl Search<'_> {
    fn conclude(&mut self) -> Option<Conclusion> {
        if let Ok(conclusion) = self.confirm(Vec::new()).or_else(|_| self.exhaust()) {
            return Some(conclusion);
        }
        let until = self.budget.work.min(self.meter.work + self.budget.work / 3);
        self.hunt(if self.method == Method::Random { self.budget.work } else { until })
    }

    /// Tries the exhaustive searches, from the fastest to the most literal.
    fn exhaust(&mut self) -> Result<Conclusion, Setback> {
        let (rules, memory) = (self.rules, self.budget.memory_bytes);
        let widest = matches!(self.method, Method::Best | Method::Reduced).then(|| Scope::of(rules));
        for scope in std::iter::successors(widest, Scope::punctual) {
            let mut reduced = Reduced::new(rules, scope, memory);
            match self.take_turns(|meter, until| reduced.advance(meter, until)) {
                Err(Setback::Mistaken) => {}
                Err(Setback::Spent) => {
                    self.cleared = reduced.cleared();
                    return Err(Setback::Spent);
                }
                Ok(conclusion) => return Ok(conclusion),
            }
        }
        if matches!(self.method, Method::Reduced | Method::Random) {
            return Err(Setback::Spent);
        }
        let mut plain = Plain::new(rules, memory);
        self.take_turns(|meter, until| plain.advance(meter, until))
    }

    fn take_turns(&mut self, mut advance: impl FnMut(&mut Meter, u64) -> Outcome) -> Result<Conclusion, Setback> {
        while self.meter.work < self.budget.work {
            self.meter.phase = "trying every schedule";
            let until = self.budget.work.min(self.meter.work + TURN);
            match advance(&mut self.meter, until) {
                Outcome::Found(steps) => return self.confirm(steps),
                Outcome::Exhausted => return Ok(Conclusion::Unreachable),
                Outcome::Stuck => break,
                Outcome::Paused => {}
            }
            if let Some(conclusion) = self.hunt(self.meter.work + TURN / 8) {
                return Ok(conclusion);
            }
        }
        Err(Setback::Spent)
    }

    fn hunt(&mut self, until: u64) -> Option<Conclusion> {
        if !matches!(self.method, Method::Best | Method::Random) {
            return None;
        }
        if until > self.meter.work + TURN {
            self.meter.phase = "trying random schedules";
        }
        let steps = self.hunt.advance(&mut self.meter, until)?;
        self.confirm(steps).ok()
    }

    fn confirm(&mut self, steps: Vec<std::rc::Rc<crate::sim::Step>>) -> Result<Conclusion, Setback> {
        self.meter.phase = "shortening the story";
        let example = shrink::polish(self.rules, steps, &mut self.meter).ok_or(Setback::Mistaken)?;
        Ok(Conclusion::Reached(Box::new(example)))
    }
}
