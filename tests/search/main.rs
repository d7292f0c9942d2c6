//! The search: its known verdicts, and the checks that keep its reductions honest.
//!
//! The random tests are seeded. `SEARCH_SEEDS=1000..50000` runs them on other seeds, and more of them.

mod answers;
mod changes;
mod claims;
mod command;
mod course;
mod differential;
mod hints;
mod listings;
mod mutants;
mod random;
mod reduction;
mod rumours;
mod safeguards;
mod table;
mod worst;

use roundtable::scenario::{Challenge, Command, Playback, Scene, Standing};
use roundtable::search::{Answer, Budget, Engine, Method, Options, Question, Verdict, answer};
use roundtable::sim::Setup;

/// A scenario's first lines, in which pi proposes i.
fn proposals(algorithm: &str, processes: u8) -> String {
    let requests: String = (1..=processes).map(|i| format!("propose p{i} {i}\n")).collect();
    format!("algorithm {algorithm}\nprocesses {processes}\n{requests}")
}

fn setup_text(setup: &Setup) -> String {
    let mut text = String::new();
    Scene::new(setup.clone()).write_to(&mut text);
    text
}

fn load(text: &str) -> Playback {
    Playback::load(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

/// `;` separates the lines.
fn question(text: &str, lines: &str) -> Question {
    Question::parse(&lines.replace(';', "\n"), &load(text).last().scene().setup).unwrap()
}

/// Searches, and checks any counterexample.
fn ask_with(options: Options, text: &str, question: &Question) -> Answer {
    let answer = answer(text, &load(text), question, options, &mut |_| {}).unwrap();
    assert_eq!(answer.scenario.is_some(), answer.verdict == Verdict::Violated);
    assert_eq!(answer.bounds.is_some(), answer.verdict == Verdict::Holds);
    if let Some(story) = &answer.scenario {
        let is_right = match answer.error {
            Some(_) => load(story).last().end().world.error.is_some(),
            None => solves(text, question, story),
        };
        assert!(story.starts_with(text) && is_right, "{story}does not solve\n{}", question.lines());
    }
    answer
}

/// What holds only up to a round counts as unknown, so that two searches can be compared.
fn ask_on(engine: Engine, method: Method, work: u64, text: &str, question: &Question) -> Answer {
    let options = Options { budget: Budget { work, ..Budget::default() }, method, engine, ..Options::default() };
    let answer = ask_with(options, text, question);
    if answer.rounds().is_some() { Answer { verdict: Verdict::Unknown, ..answer } } else { answer }
}

fn ask_by(method: Method, work: u64, text: &str, question: &Question) -> Answer {
    ask_on(Engine::Fastest, method, work, text, question)
}

fn ask(text: &str, question: &Question) -> Answer {
    ask_with(Options::default(), text, question)
}

/// The scenario with the question's lines beneath it, as a lecturer would set it.
fn as_challenge(text: &str, question: &Question) -> Playback {
    let is_term = |line: &&str| ["goal ", "allow ", "lift "].iter().any(|word| line.starts_with(word));
    let lines: String = text.lines().filter(|line| !is_term(line)).map(|line| format!("{line}\n")).collect();
    load(&(lines + &question.lines()))
}

/// Whether `roundtable check` would accept a story that goes on from `text`.
fn solves(text: &str, question: &Question, story: &str) -> bool {
    let (set, Ok(attempt)) = (as_challenge(text, question), Playback::load(story)) else { return false };
    Challenge::of(set.last()).unwrap().mark(set.last(), attempt.last(), usize::MAX) == Standing::Solved
}

/// The lines of a story that come after `text` and take a step.
fn steps_after<'a>(text: &str, story: &'a str) -> Vec<(usize, &'a str)> {
    let playback = load(story);
    let acts = playback.last().scene().lines.iter().map(|line| matches!(line.command, Some(Command::Act(_))));
    let lines = story.lines().enumerate().zip(acts).skip(text.lines().count());
    lines.filter_map(|(line, is_act)| is_act.then_some(line)).collect()
}
