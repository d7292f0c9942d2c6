//! A student's own version of an assignment: other values in the same order, and other processes in the same parts.
//!
//! A version depends on the seed and the name alone, through a hash that is the same everywhere and must never change.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use crate::interface::Argument;
use crate::listing::Layer;
use crate::model::{ProcessId, Value};
use crate::scenario::{Clause, Command, Expectation, Line, Note, Scene, Script, Term};
use crate::sim::{Action, Setting};

#[derive(Clone, Default)]
pub(super) struct Renaming {
    values: BTreeMap<Value, Value>,
    /// Who plays the part of the process at each index. Empty if each plays its own.
    parts: Vec<ProcessId>,
    /// Whether a goal on a variable means one of the values, and not a round that looks like one.
    reaches_variables: bool,
}

/// A name as it is compared: without case, punctuation and the order of its words.
pub fn folded(name: &str) -> String {
    let name = name.nfc().collect::<String>().to_lowercase().replace(['\'', '’'], "");
    let mut words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words.join(" ")
}

/// FNV-1a.
pub(super) fn digest(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

struct Dice(rand_pcg::Pcg32);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(rand_pcg::Pcg32::new(seed, 0))
    }

    fn below(&mut self, bound: usize) -> usize {
        rand_core::RngCore::next_u32(&mut self.0) as usize % bound
    }

    /// As many different numbers from `least` on, ascending.
    fn numbers(&mut self, count: usize, least: usize, range: usize) -> Vec<Value> {
        let mut numbers = BTreeSet::new();
        while numbers.len() < count {
            numbers.insert(least + self.below(range.max(10 * count)));
        }
        numbers.into_iter().map(|number| Value::Number(number as i64)).collect()
    }
}

impl Renaming {
    /// To large numbers in the opposite order.
    pub fn reversing(requests: &[Command], seed: u64) -> Self {
        let old = values_of(requests.iter());
        let new = Dice::new(seed).numbers(old.len(), 1_000, 99_000);
        Self { values: old.into_iter().rev().zip(new).collect(), ..Self::default() }
    }

    /// The ways to make this student's version, the most thorough first. None if there is nothing to vary.
    pub fn candidates(set: &Scene, seed: u64, student: &str) -> Vec<Self> {
        let dice = &mut Dice::new(digest(&format!("{seed} {}", folded(student))));
        let old = values_of(set.commands());
        // Numbers come before words, so each is paired with one of these.
        let numbers = dice.numbers(old.iter().filter(|it| matches!(it, Value::Number(_))).count(), 100, 900);
        let words = old.iter().skip(numbers.len()).map(|word| Value::word(&format!("{word}{}", 100 + dice.below(900))));
        let values: BTreeMap<Value, Value> =
            old.iter().cloned().zip(numbers.clone().into_iter().chain(words)).collect();
        let choices = [shuffled(set, dice), Vec::new()].into_iter().filter(|parts| parts.len() + values.len() > 0);
        let both = |parts: Vec<_>| {
            [true, false].map(|reaches_variables| Self {
                values: values.clone(),
                parts: parts.clone(),
                reaches_variables,
            })
        };
        choices.flat_map(both).collect()
    }

    /// The script with its last scene renamed, and the student's name in place of the seed.
    pub fn text_of(&self, script: &Script, student: &str) -> String {
        let mut script = script.clone();
        for line in script.scenes.last_mut().into_iter().flat_map(|scene| &mut scene.lines) {
            let text = match &line.command {
                None | Some(Command::Setup(_)) => continue,
                Some(Command::Challenge(Term::Exercise(Clause::Seed(_)))) => {
                    *line = Line::from(Command::Challenge(Term::Exercise(Clause::Student(student.trim().into()))));
                    continue;
                }
                Some(Command::Note(Note::Say(_) | Note::Ask(_) | Note::Choice { .. })) => {
                    self.values.iter().fold(line.text.to_string(), |text, (old, new)| {
                        text.replace(&format!("{{{old}}}"), &new.to_string())
                    })
                }
                Some(command @ (Command::Challenge(Term::Goal(_)) | Command::Expect(_))) => {
                    self.values_after_a_sign(self.values_in(command).to_string())
                }
                Some(command) => self.values_in(command).to_string(),
            };
            line.text = with_words(&text, |word| self.part(word)).into();
        }
        script.text()
    }

    pub fn values_in(&self, command: &Command) -> Command {
        let rename = |value: &mut Value| *value = self.values.get(value).unwrap_or(value).clone();
        let mut command = command.clone();
        match &mut command {
            Command::Act(Action::Request(_, request)) | Command::Set(Setting::Later(_, request))
                if !request.is_query() =>
            {
                rename(&mut request.value)
            }
            Command::Expect(claim) | Command::Challenge(Term::Goal(claim)) => match claim {
                Expectation::Decision(_, value) => value.iter_mut().for_each(rename),
                Expectation::Reads(_, values) => values.iter_mut().for_each(rename),
                Expectation::Log(_, texts) => {
                    for text in texts {
                        if let Some(Value::Word(new)) = self.values.get(&Value::Word(text.clone())) {
                            *text = new.clone();
                        }
                    }
                }
                _ => {}
            },
            _ => {}
        }
        command
    }

    fn values_after_a_sign(&self, line: String) -> String {
        let sign = line.find(['=', '≠']).filter(|_| self.reaches_variables && line.contains(" has "));
        let (head, tail) = line.split_at(sign.unwrap_or(line.len()));
        let renamed = |word: &str| Some(self.values.iter().find(|(old, _)| old.to_string() == word)?.1.to_string());
        head.to_owned() + &with_words(tail, renamed)
    }

    fn part(&self, word: &str) -> Option<String> {
        Some(self.parts.get(rank(word)?.checked_sub(1)?)?.to_string())
    }
}

fn values_of<'a>(commands: impl Iterator<Item = &'a Command>) -> BTreeSet<Value> {
    let requests = commands.filter_map(Command::request).map(|(_, request)| request);
    requests
        .filter(|it| matches!(it.verb.argument, Argument::Value | Argument::Text))
        .map(|it| it.value.clone())
        .collect()
}

/// Other processes for the parts, or none if ranks may matter: to a listing, or to a line that takes what is due first.
fn shuffled(set: &Scene, dice: &mut Dice) -> Vec<ProcessId> {
    let goes_by_order = |it: &Command| matches!(it, Command::Advance(_) | Command::Set(Setting::Interrupt(..)));
    if set.commands().any(goes_by_order) || set.setup.stack.layers.iter().any(minds_ranks) {
        return Vec::new();
    }
    let mut parts: Vec<ProcessId> = set.setup.everyone().iter().collect();
    let is_only_for_the_first = |(_, request)| set.setup.interface().refuses(parts[parts.len() - 1], request).is_some();
    let fixed = usize::from(set.commands().filter_map(Command::request).any(is_only_for_the_first));
    for last in (fixed + 1..parts.len()).rev() {
        parts.swap(last, fixed + dice.below(last + 1 - fixed));
    }
    parts
}

fn minds_ranks(Layer { listing, .. }: &Layer) -> bool {
    let code = listing.text.lines().map(|line| line.split("//").next().unwrap_or_default());
    let mut words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric()));
    !listing.parameters.is_empty()
        || words.any(|word| ["rank", "process", "ℓ0", "l0"].contains(&word) || rank(word).is_some())
}

fn rank(word: &str) -> Option<usize> {
    word.strip_prefix(['p', 'P'])?.parse().ok()
}

/// The text with each word replaced for which there is another.
fn with_words(text: &str, other: impl Fn(&str) -> Option<String>) -> String {
    let ends_a_word = |c: char| !c.is_alphanumeric();
    let piece = |piece: &str| {
        let (word, end) = piece.split_at(piece.trim_end_matches(ends_a_word).len());
        other(word).unwrap_or_else(|| word.into()) + end
    };
    text.split_inclusive(ends_a_word).map(piece).collect()
}
