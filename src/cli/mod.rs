//! The command line: arguments, files and exit codes. The only place that knows about terminals.

mod check;
mod costs;
mod export;
mod hand_ins;
mod input;
mod overwrite;
mod report;
mod run;
mod search;
mod story;
mod verify;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

/// Runs, searches, draws and marks Roundtable scenarios.
#[derive(Parser)]
#[command(name = "roundtable", version)]
enum Arguments {
    Run(run::Arguments),
    Search(search::Arguments),
    Verify(verify::Arguments),
    Costs(costs::Arguments),
    Export(export::Arguments),
    Check(check::Arguments),
}

/// Why a command could not do its job. Each is reported on standard error, with exit code 2.
type Failure = Box<dyn std::error::Error>;

/// Whether everything that a command checked came out right. If not, the exit code is 1.
type Passed = bool;

pub fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = match Arguments::parse() {
        Arguments::Run(arguments) => run::run(&arguments, &mut out),
        Arguments::Search(arguments) => search::run(&arguments, &mut out),
        Arguments::Verify(arguments) => verify::run(&arguments, &mut out),
        Arguments::Costs(arguments) => costs::run(&arguments, &mut out),
        Arguments::Export(arguments) => export::run(&arguments, &mut out),
        Arguments::Check(arguments) => check::run(&arguments, &mut out),
    };
    match outcome.and_then(|passed| Ok(out.flush().map(|()| passed)?)) {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(failure) => {
            // A reader such as `head` has seen enough, and needs no telling.
            if failure.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
                complain([format!("error: {failure}")]);
            }
            ExitCode::from(2)
        }
    }
}

/// Writes to standard error. If that fails there is nowhere left to say so, and the exit code still tells.
fn complain(lines: impl IntoIterator<Item = String>) {
    let mut errors = BufWriter::new(io::stderr().lock());
    _ = lines.into_iter().try_for_each(|line| writeln!(errors, "{line}"));
}
