//! The lines of a listing that an exercise locks. An answer may differ from the given text only where that is open.
//!
//! Locked lines that follow each other must still do so, and what replaces the lines between them must be indented as
//! far. So an opening inside a rule cannot take a new rule, nor put the locked lines under a condition. Blank lines,
//! lines that are only a comment and the spaces within a line do not count.

use super::{Clause, Scene};
use crate::listing::syntax::indentation;

/// The numbers that the locked lines of `set` have in `answer`, or how the answer breaks a lock.
pub fn find(set: &Scene, answer: &str) -> Result<Vec<usize>, String> {
    let is_locked = |number: usize| {
        set.clauses().any(|it| matches!(*it, Clause::Lock(first, last) if (first..=last).contains(&(number as u32))))
    };
    let given: Vec<(&str, bool)> = set.setup.stack.top().listing.text.lines().zip((1..).map(is_locked)).collect();
    if given.iter().all(|(_, is_locked)| !is_locked) {
        return Ok(Vec::new());
    }
    let typed: Vec<(&str, usize)> = answer.lines().zip(1..).filter(|(line, _)| counts(line)).collect();
    let (mut rest, mut found) = (&typed[..], Vec::new());
    // How far a line of the opening that has been passed must be indented.
    let mut opening = None;
    for stretch in given.chunk_by(|one, other| one.1 == other.1) {
        let lines = stretch.iter().map(|it| it.0);
        if !stretch[0].1 {
            let least = lines.filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
            opening = Some(opening.map_or(least, |earlier: u32| earlier.min(least)));
            continue;
        }
        let locked: Vec<&str> = lines.filter(|line| counts(line)).collect();
        if locked.is_empty() {
            continue;
        }
        let kept_from = |start: usize| locked.iter().zip(&rest[start..]).take_while(|(a, b)| is_same(a, b.0)).count();
        let start = (0..=rest.len()).rev().max_by_key(|&start| kept_from(start)).unwrap_or(0);
        if let Some(line) = locked.get(kept_from(start)) {
            return Err(format!("the line `{}` is locked, and must stay as and where it is", line.trim()));
        }
        fits(&rest[..start], opening.take())?;
        found.extend(rest[start..start + locked.len()].iter().map(|it| it.1));
        rest = &rest[start + locked.len()..];
    }
    fits(rest, opening).map(|()| found)
}

fn fits(added: &[(&str, usize)], opening: Option<u32>) -> Result<(), String> {
    match (added.iter().find(|(line, _)| opening.is_none_or(|least| indentation(line) < least)), opening) {
        (None, _) => Ok(()),
        (Some((_, number)), None) => Err(format!("line {number} is new, and that part of the listing is locked")),
        (Some((_, number)), Some(_)) => Err(format!("line {number} must be indented as far as those that it replaces")),
    }
}

fn counts(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with("//")
}

fn is_same(one: &str, other: &str) -> bool {
    one.split_whitespace().eq(other.split_whitespace()) && indentation(one) == indentation(other)
}
