//! What the marks mean.

use super::part::{Part, Role, block, heading, several, words};
use crate::scene::drawing::Drawing;
use crate::scene::{diagram, stage};

pub fn legend() -> Part {
    let stored = words(Role::Paragraph, "aside", "On a disk, “var” is a stored variable, overwritten in place.");
    let layers = "A lit box ran in the step. Its events are numbered in order: requests go down, indications come up, and a square number is a store. \
                  The box of an instance holds what each process proposed, and is dashed until it decides.";
    let layers = several([heading("In the layers"), words(Role::Paragraph, "", layers)]);
    let (stage, diagram) = (samples(stage::legend()), samples(diagram::key::legend()));
    several([heading("Legend"), stage, heading("In the diagram"), diagram, layers, stored])
}

fn samples(marks: impl IntoIterator<Item = (Drawing, &'static str)>) -> Part {
    let entry = |(sample, meaning): (Drawing, &str)| {
        block("", [block("sample", [Part::Drawing(sample.into())]), words(Role::Phrase, "", meaning)])
    };
    block("samples", marks.into_iter().map(entry))
}
