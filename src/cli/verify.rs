//! `roundtable verify`.

use std::io::Write;
use std::path::PathBuf;

use super::{Failure, Passed, input};
use crate::homework::verify::Survey;

/// Try every promise of an algorithm within its assumptions, over rising bounds
///
/// Exits with 0, with 1 if a promise is broken or a rule cannot run, and with 2 on bad input.
#[derive(clap::Args)]
pub struct Arguments {
    /// A listing or a scenario, or - for standard input
    file: PathBuf,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<Passed, Failure> {
    let survey = Survey::of(&input::load(&arguments.file)?.script(), &mut |_, _| {})?;
    for sheet in survey.sheets() {
        writeln!(out, "{sheet}")?;
    }
    Ok(survey.findings.iter().all(|finding| finding.stories.is_empty()))
}
