//! What the marks mean.

use super::part::{Part, Role, block, group, heading, several, words};

const SIGNS: &[(&str, &str)] = &[
    ("p3?, ⚠ p3?", "Suspects p3; with ⚠, wrongly"),
    ("p3 ok", "No longer suspects p3"),
    ("thin arrow", "Fired no rule (up to five processes)"),
    ("var", "A stored variable, overwritten in place"),
];

pub fn legend() -> Part {
    let entry = |(sign, meaning): &(&str, &str)| {
        block("", [group(Role::Term, "", [words(Role::Key, "", sign)]), words(Role::Definition, "", meaning)])
    };
    several([heading("Legend"), super::stage::legend(), group(Role::Glossary, "", SIGNS.iter().map(entry))])
}
