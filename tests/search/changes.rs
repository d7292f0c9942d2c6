//! Every one-token and one-line change to a listing.
//!
//! The lines are those after the header that hold code, with every safeguard kept. Each is deleted, doubled, and
//! swapped with the next. Each of their tokens is deleted, and replaced by each of its kin:
//!
//! - an operator, a function or a constant by the others of its family in [`FAMILIES`];
//! - a number by the next, the one before if there is one, and `N`;
//! - a tag by the listing's other tags;
//! - a name by the listing's other variables, and the other local names of the rule or procedure that it stands in.
//!   `self` counts as a variable.

use std::ops::Range;

use roundtable::listing::Listing;
use roundtable::listing::program::Body;

const FAMILIES: &[&[&str]] = &[
    &["=", "≠", "<", "≤", ">", "≥"],
    &["∈", "∉"],
    &["⊆", "⊊", "⊇"],
    &["∪", "∩", "\\"],
    &["∧", "∨"],
    &["+", "−", "*", "/", "mod"],
    &["min", "max", "highest"],
    &["store", "retrieve"],
    &["append", "remove"],
    &["return", "halt"],
    &["TRUE", "FALSE", "⊥", "∅", "Π"],
    &["N", "1", "2"],
    &["p1", "p2", "self"],
];

pub struct Change {
    /// Such as "line 12: `>` to `≥` at byte 31".
    pub name: String,
    pub text: String,
}

pub fn changes(listing: &Listing) -> Vec<Change> {
    let (text, lines) = (&*listing.text, code_lines(listing));
    let tokens_of = |line: &Range<usize>| tokens(text, line.clone());
    let all_tokens = lines.iter().flat_map(|(_, line)| tokens_of(line)).map(|token| &text[token]);
    let mut tags: Vec<&str> = all_tokens.filter(|token| is_tag(token)).collect();
    tags.sort_unstable();
    tags.dedup();

    let mut changes = Vec::new();
    for (index, (number, line)) in lines.iter().enumerate() {
        let mut change = |what: String, range: Range<usize>, new: &str| {
            let text = [&text[..range.start], new, &text[range.end..]].concat();
            changes.push(Change { name: format!("line {number}: {what}"), text });
        };
        change("deleted".into(), line.clone(), "");
        change("doubled".into(), line.clone(), &text[line.clone()].repeat(2));
        if let Some((_, next)) = lines.get(index + 1) {
            let swapped = [&text[next.clone()], &text[line.end..next.start], &text[line.clone()]].concat();
            change("swapped with the next".into(), line.start..next.end, &swapped);
        }
        for token in tokens_of(line) {
            let (old, column) = (&text[token.clone()], text[line.start..token.start].chars().count() + 1);
            change(format!("`{old}` at column {column} deleted"), token.clone(), "");
            for new in kin(old, &names_at(listing, token.start), &tags).iter().filter(|&new| new != old) {
                change(format!("`{old}` at column {column} to `{new}`"), token.clone(), new);
            }
        }
    }
    changes
}

fn kin(token: &str, names: &[&str], tags: &[&str]) -> Vec<String> {
    if let Ok(number) = token.parse::<u32>() {
        let neighbours = [number + 1].into_iter().chain(number.checked_sub(1));
        return neighbours.map(|number| number.to_string()).chain(["N".into()]).collect();
    }
    let family = [names, tags].into_iter().chain(FAMILIES.iter().copied()).find(|family| family.contains(&token));
    family.into_iter().flatten().map(|&member| member.into()).collect()
}

fn names_at(listing: &Listing, place: usize) -> Vec<&str> {
    let bodies = listing.rules.iter().map(|rule| &rule.body).chain(listing.routines.iter().map(|it| &it.body));
    let is_around = |body: &&Body| (body.whole.start..body.whole.end).contains(&(place as u32));
    let locals = bodies.filter(is_around).flat_map(|body| &body.locals);
    let mut names: Vec<&str> = listing.variables.iter().chain(locals).map(|name| &**name).chain(["self"]).collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn is_tag(token: &str) -> bool {
    token.len() > 1 && token.bytes().all(|byte| byte.is_ascii_uppercase()) && !["TRUE", "FALSE"].contains(&token)
}

/// Each with its number, and with its line break.
fn code_lines(listing: &Listing) -> Vec<(u32, Range<usize>)> {
    let first = listing.rules.iter().map(|rule| rule.body.head.line).min().unwrap();
    let (mut lines, mut start) = (Vec::new(), 0);
    for (line, number) in listing.text.split_inclusive('\n').zip(1..) {
        let range = start..start + line.len();
        start = range.end;
        if number >= first
            && !listing.absent_lines.contains(&number)
            && !tokens(&listing.text, range.clone()).is_empty()
        {
            lines.push((number, range));
        }
    }
    lines
}

/// Words, numbers, `:=`, `...` and single signs, up to any comment.
fn tokens(text: &str, line: Range<usize>) -> Vec<Range<usize>> {
    let code = text[line.clone()].split("//").next().unwrap();
    let (mut tokens, mut rest) = (Vec::new(), code.trim_start());
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
        let sign = [":=", "..."].iter().find(|&sign| rest.starts_with(sign)).map_or(first.len_utf8(), |it| it.len());
        let start = line.start + code.len() - rest.len();
        tokens.push(start..start + word.max(sign));
        rest = rest[word.max(sign)..].trim_start();
    }
    tokens
}
