//! What the marks mean.

use super::part::{Part, Role, block, heading, several, words};
use crate::scene::diagram;
use crate::scene::drawing::Drawing;

pub fn legend() -> Part {
    let stored = words(Role::Paragraph, "aside", "On a disk, “var” is a stored variable, overwritten in place.");
    several([heading("Legend"), super::stage::legend(), heading("In the diagram"), diagrams(), stored])
}

fn diagrams() -> Part {
    let entry = |(sample, meaning): (Drawing, &str)| {
        block("", [block("sample", [Part::Drawing(sample.into())]), words(Role::Phrase, "", meaning)])
    };
    block("samples", diagram::key::legend().into_iter().map(entry))
}
