//! What the marks mean.

use super::part::{Part, Role, block, group, heading, several, words};

const SIGNS: &[(&str, &str)] = &[
    ("1?", "Has proposed 1; filled once it decides"),
    ("[a b]", "The end of a process's log"),
    ("r2, e2, #2", "Round 2, epoch 2, instance 2"),
    ("+2", "Two more messages lie beneath"),
    ("1st, 2nd", "Look-alikes on one link, oldest first"),
    ("p3?, ⚠ p3?", "Suspects p3; with ⚠, wrongly"),
    ("p3 ok", "No longer suspects p3"),
    ("thin arrow", "Fired no rule (up to five processes)"),
    ("★", "Leads its epoch"),
    ("var", "A stored variable, overwritten in place"),
];

pub fn legend() -> Part {
    let entry = |(sign, meaning): &(&str, &str)| {
        block("", [group(Role::Term, "", [words(Role::Key, "", sign)]), words(Role::Definition, "", meaning)])
    };
    several([heading("Legend"), group(Role::Glossary, "", SIGNS.iter().map(entry))])
}
