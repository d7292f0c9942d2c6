//! The search: its known verdicts, and the checks that keep its reductions honest.
//!
//! The random tests are seeded. `SEARCH_SEEDS=1000..50000` runs them on other seeds, and more of them.

mod answers;
mod command;
mod differential;
mod foresight;
mod random;

use roundtable::protocol::Setup;
use roundtable::scenario::{Challenge, Command, Playback, Scene, Standing};
use roundtable::search::{Answer, Budget, Method, Question, Verdict, answer};

/// A scenario's first lines, in which pi proposes i.
fn proposals(algorithm: &str, processes: u8) -> String {
    let requests: String = (1..=processes).map(|i| format!("propose p{i} {i}\n")).collect();
    format!("algorithm {algorithm}\nprocesses {processes}\n{requests}")
}

fn setup_text(setup: Setup) -> String {
    let mut text = String::new();
    Scene::new(setup).write_to(&mut text);
    text
}

fn load(text: &str) -> Playback {
    Playback::load(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

/// `;` separates the lines.
fn question(text: &str, lines: &str) -> Question {
    Question::parse(&lines.replace(';', "\n"), load(text).last().scene().setup).unwrap()
}

/// Searches, and checks any counterexample.
fn ask_by(method: Method, work: u64, text: &str, question: &Question) -> Answer {
    let budget = Budget { work, ..Budget::default() };
    let answer = answer(text, &load(text), question, budget, method, &mut |_| {}).unwrap();
    assert_eq!(answer.scenario.is_some(), answer.verdict == Verdict::Violated);
    if let Some(story) = &answer.scenario {
        assert!(
            story.starts_with(text) && solves(text, question, story),
            "{story}does not solve\n{}",
            question.lines()
        );
    }
    answer
}

fn ask(text: &str, question: &Question) -> Answer {
    ask_by(Method::Best, Budget::default().work, text, question)
}

/// Whether a story that goes on from `text` would be accepted as a challenge's solution.
fn solves(text: &str, question: &Question, story: &str) -> bool {
    let (beginning, Ok(attempt)) = (load(text), Playback::load(story)) else { return false };
    let (beginning, attempt) = (beginning.last(), attempt.last());
    let Question { goals, allowed, lifted } = question.clone();
    if beginning.end().world.settings().interrupts.iter().any(Option::is_some) {
        return goals.iter().all(|goal| goal.is_met(attempt.end()));
    }
    let challenge = Challenge { start: beginning.steps().len(), goals, allowed, lifted, hints: true };
    challenge.standing(attempt, attempt.end()) == Standing::Solved
}

/// The lines of a story that come after `text` and take a step.
fn steps_after<'a>(text: &str, story: &'a str) -> Vec<(usize, &'a str)> {
    let playback = load(story);
    let acts = playback.last().scene().lines.iter().map(|line| matches!(line.command, Some(Command::Act(_))));
    let lines = story.lines().enumerate().zip(acts).skip(text.lines().count());
    lines.filter_map(|(line, is_act)| is_act.then_some(line)).collect()
}
