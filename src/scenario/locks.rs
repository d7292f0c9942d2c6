//! The lines of a listing that an exercise locks. An answer may differ from the given text only where that is open.
//!
//! Locked lines that follow each other must still do so, and what replaces the lines between them must lie as deep. So an
//! opening inside a rule cannot take a new rule, nor put the locked lines under a condition, and one between rules cannot
//! add to the rule before it. Blank lines, comments, spaces and the spelling of signs do not count.

use super::{Clause, Scene};
use crate::listing::syntax::{indentation, is_the_same_line};

/// One that is not blank.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    number: usize,
    /// How many blocks it lies in, however wide their indentation is.
    depth: usize,
}

/// The depth of the first of some open lines, and the least of them all.
type Opening = (usize, usize);

/// The numbers that the locked lines of `set` have in `answer`, or how the answer breaks a lock.
pub fn find(set: &Scene, answer: &str) -> Result<Vec<usize>, String> {
    let is_locked = |number: usize| {
        set.clauses().any(|it| matches!(*it, Clause::Lock(first, last) if (first..=last).contains(&(number as u32))))
    };
    let text = &set.setup.stack.top().listing.text;
    let (given, numbers) = (lines(text), Vec::from_iter(1..=text.lines().count()));
    if !numbers.iter().copied().any(is_locked) {
        return Ok(Vec::new());
    }
    let typed: Vec<Line> = lines(answer).into_iter().filter(Line::counts).collect();
    let (mut rest, mut found, mut opening) = (&typed[..], Vec::new(), None);
    for stretch in numbers.chunk_by(|&one, &other| is_locked(one) == is_locked(other)) {
        let lines = given.iter().filter(|line| (stretch[0]..stretch[0] + stretch.len()).contains(&line.number));
        if !is_locked(stretch[0]) {
            let depths: Vec<usize> = lines.map(|line| line.depth).collect();
            let (first, least) = (*depths.first().unwrap_or(&0), *depths.iter().min().unwrap_or(&0));
            opening = Some(opening.map_or((first, least), |(first, earlier): Opening| (first, earlier.min(least))));
            continue;
        }
        let locked: Vec<Line> = lines.copied().filter(Line::counts).collect();
        if locked.is_empty() {
            continue;
        }
        let kept_from = |start: usize| locked.iter().zip(&rest[start..]).take_while(|(a, b)| a.is_like(b)).count();
        let start = (0..=rest.len()).rev().max_by_key(|&start| kept_from(start)).unwrap_or(0);
        if let Some(line) = locked.get(kept_from(start)) {
            return Err(format!("the line `{}` is locked, and must stay as and where it is", line.text.trim()));
        }
        fits(&rest[..start], opening.take())?;
        found.extend(rest[start..start + locked.len()].iter().map(|line| line.number));
        rest = &rest[start + locked.len()..];
    }
    fits(rest, opening).map(|()| found)
}

fn fits(added: &[Line], opening: Option<Opening>) -> Result<(), String> {
    if let Some(line) = added.first().filter(|line| opening.is_none_or(|(first, _)| line.depth > first)) {
        return Err(format!("line {} is new, and that part of the listing is locked", line.number));
    }
    match added.iter().find(|line| opening.is_some_and(|(_, least)| line.depth < least)) {
        Some(line) => Err(format!("line {} must be indented as far as those that it replaces", line.number)),
        None => Ok(()),
    }
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut outer) = (Vec::new(), Vec::new());
    for (text, number) in text.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()) {
        let columns = indentation(text);
        let line = Line { text, number, depth: outer.partition_point(|&it| it < columns) };
        if line.counts() {
            outer.truncate(line.depth);
            outer.push(columns);
        }
        lines.push(line);
    }
    lines
}

impl Line<'_> {
    fn counts(&self) -> bool {
        !self.text.trim_start().starts_with("//")
    }

    fn is_like(&self, other: &Self) -> bool {
        self.depth == other.depth && is_the_same_line(self.text, other.text)
    }
}
