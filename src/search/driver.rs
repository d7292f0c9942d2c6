//! Shares the budget between an exhaustive search and random runs, and turns what they find into an answer.

use super::hunt::Hunt;
use super::meter::Meter;
use super::plain::Plain;
use super::rules::{Outcome, Rules};
use super::{Answer, Budget, Progress, Question, Request, Verdict, shrink, story, summary};
use crate::scenario::Playback;

/// Which searches to use. Anything but the default is for testing them against each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    #[default]
    Best,
    Unreduced,
    Random,
}

const SLICE: u64 = 4_000_000;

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
    let mut meter = Meter::new(report);
    let (mut plain, mut hunt) = (Plain::new(rules, budget.memory_bytes), Hunt::new(rules));
    let mut outcome =
        if rules.solved_under(&rules.start).is_some() { Outcome::Found(Vec::new()) } else { Outcome::Paused };
    while matches!(outcome, Outcome::Paused) && meter.work < budget.work {
        meter.phase = "trying every schedule";
        let until = meter.work + SLICE;
        if method != Method::Random {
            outcome = plain.advance(&mut meter, until);
        }
        if matches!(outcome, Outcome::Paused) && method != Method::Unreduced {
            outcome = hunt.advance(&mut meter, until + SLICE);
        }
    }
    let states = meter.states;
    let (verdict, scenario, summary) = match outcome {
        Outcome::Found(steps) => {
            let example = shrink::polish(rules, steps, &mut meter).ok_or("it does not replay")?;
            (
                Verdict::Violated,
                Some(story::tell(text, playback, rules, &example)?),
                summary::violated(question, rules, &example),
            )
        }
        Outcome::Exhausted => (Verdict::Holds, None, summary::holds(question, rules)),
        Outcome::Paused | Outcome::Stuck => (Verdict::Unknown, None, summary::unknown(rules, states, hunt.runs, 0)),
    };
    Ok(Answer { verdict, states, scenario, summary })
}
