//! `roundtable run`.

use std::io::Write;
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::report::Report;
use super::{Failure, Passed, complain, input, story};
use crate::scenario::RemarkKind;

/// Tell a scenario's story step by step, then its verdicts
///
/// Exits with 0, with 1 if an `expect` line failed, and with 2 on bad input or if a listing could not run.
#[derive(clap::Args)]
pub struct Arguments {
    /// The scenario, or - for standard input
    file: PathBuf,
    /// Print only the outcome, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<Passed, Failure> {
    // The process is about to end, and freeing a long run would add half to its time.
    let playback = ManuallyDrop::new(input::load(&arguments.file)?);
    if arguments.json {
        writeln!(out, "{}", serde_json::to_string(&Report::of(playback.last()))?)?;
    } else {
        for (index, run) in playback.runs().iter().enumerate() {
            write!(out, "{}", if index > 0 { "\n" } else { "" })?;
            story::tell(run, out)?;
        }
    }
    out.flush()?;
    for (scene, run) in playback.runs().iter().enumerate() {
        let remarks = run.remarks().iter().filter(|remark| match remark.kind {
            RemarkKind::Failed { .. } => true,
            RemarkKind::GaveUp => arguments.json,
            RemarkKind::Stopped(_) => false,
        });
        complain(remarks.map(|remark| format!("line {}: {}", playback.line_number(scene, remark.line), remark.kind)));
    }
    input::check_it_ran(&arguments.file, &playback)?;
    Ok(playback.failures().next().is_none())
}
