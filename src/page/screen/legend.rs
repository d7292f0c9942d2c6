//! What the marks mean.

use super::part::{Part, Role, block, heading, several, words};
use crate::scene::diagram;
use crate::scene::drawing::Drawing;

pub fn legend() -> Part {
    let stored = words(Role::Paragraph, "aside", "On a disk, “var” is a stored variable, overwritten in place.");
    let layers = "A lit box ran in the step. Its events are numbered in order: requests go down, indications come up, and a square number is a store. \
                  The box of an instance holds what each process proposed, and is dashed until it decides.";
    let layers = several([heading("In the layers"), words(Role::Paragraph, "", layers)]);
    several([heading("Legend"), super::stage::legend(), heading("In the diagram"), diagrams(), layers, stored])
}

fn diagrams() -> Part {
    let entry = |(sample, meaning): (Drawing, &str)| {
        block("", [block("sample", [Part::Drawing(sample.into())]), words(Role::Phrase, "", meaning)])
    };
    block("samples", diagram::key::legend().into_iter().map(entry))
}
