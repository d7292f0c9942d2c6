//! `roundtable costs`.

use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use serde_json::json;
use strum::VariantArray;

use super::{Failure, Passed, input, overwrite};
use crate::homework::costs::{Range, Table};
use crate::model::{MAX_PROCESSES, MIN_PROCESSES};
use crate::scenario::{Fault, Faults};
use crate::search::{Budget, Measure};

/// Tabulate and plot an algorithm's worst case against the number of processes and of crashes
///
/// It takes the file's stack, and the requests that it makes before any message arrives.
///
/// Exits with 0, and with 2 on bad input.
#[derive(clap::Args)]
pub struct Arguments {
    /// A listing or a scenario, or - for standard input
    file: PathBuf,
    /// What to count. It can be repeated. If omitted, messages and steps
    #[arg(long, value_name = "MEASURE", value_parser = measure())]
    measure: Vec<Measure>,
    /// The most processes
    #[arg(long, value_name = "N", default_value_t = Range::default().processes,
        value_parser = value_parser!(u8).range(i64::from(MIN_PROCESSES)..=i64::from(MAX_PROCESSES)))]
    processes: u8,
    /// The most crashes
    #[arg(long, value_name = "C", default_value_t = Range::default().faults[Fault::Crashes])]
    crashes: u32,
    /// How many times a live process may be suspected, in every cell
    #[arg(long, value_name = "F", default_value_t = 0, value_parser = value_parser!(u32).range(..=100))]
    false_suspicions: u32,
    /// How many times the usual work to spend on a cell before settling for "at least"
    #[arg(long, value_name = "TIMES", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    effort: u16,
    /// Print a row for each cell as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print the cells as JSON, each with its run
    #[arg(long)]
    json: bool,
    /// Write the plots as SVG (- for standard output, in place of the tables)
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
}

pub(super) fn measure() -> impl TypedValueParser<Value = Measure> {
    let named = |name: String| Measure::VARIANTS.iter().copied().find(|it| it.name() == name).ok_or("no such measure");
    PossibleValuesParser::new(Measure::VARIANTS.iter().map(|measure| measure.name())).try_map(named)
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<Passed, Failure> {
    let is_only_a_plot = arguments.svg.as_ref().is_some_and(|path| path == "-");
    if is_only_a_plot && (arguments.csv || arguments.json) {
        return Err("the plot and the table cannot both go to standard output; give --svg a file".into());
    }
    let script = input::load(&arguments.file)?.script();
    overwrite::check(&arguments.file, &Vec::from_iter(arguments.svg.as_deref()))?;
    let table = Table::of(&script, arguments.range(), &mut |_, _| {})?;
    if is_only_a_plot {
        write!(out, "{}", table.svg())?;
    } else if arguments.csv {
        write!(out, "{}", table.csv())?;
    } else if arguments.json {
        writeln!(out, "{}", json!({ "cells": table.points }))?;
    } else {
        table.sheets().iter().try_for_each(|sheet| writeln!(out, "{sheet}"))?;
    }
    if let Some(path) = arguments.svg.as_ref().filter(|_| !is_only_a_plot) {
        std::fs::write(path, table.svg()).map_err(|error| format!("{}: {error}", path.display()))?;
    }
    Ok(true)
}

impl Arguments {
    fn range(&self) -> Range {
        let usual = Range::default();
        let asked: Vec<_> = Measure::VARIANTS.iter().copied().filter(|it| self.measure.contains(it)).collect();
        Range {
            measures: if asked.is_empty() { usual.measures } else { asked },
            processes: self.processes,
            faults: Faults::new(self.crashes, self.false_suspicions, 0, 0),
            budget: Budget { work: usual.budget.work * u64::from(self.effort), ..Budget::default() },
        }
    }
}
