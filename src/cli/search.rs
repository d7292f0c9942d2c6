//! `roundtable search`.

use std::io::Write;
use std::path::PathBuf;

use strum::VariantArray;

use super::{Failure, Passed, input};
use crate::check::Property;
use crate::protocol::Algorithm;
use crate::scenario::{Fault, Faults};
use crate::search::{Budget, Method, Question, answer};

/// Try every continuation of a scenario for one that breaks a property
///
/// Exits with 0 whatever the verdict, and with 2 on bad input.
#[derive(clap::Args)]
pub struct Arguments {
    /// The scenario, or - for standard input
    file: PathBuf,
    /// The property to break, such as agreement
    #[arg(long = "break", value_name = "PROPERTY", required_unless_present = "goal")]
    property: Option<String>,
    /// Something that must be true at the same moment, in the words of an `expect` line
    #[arg(long, value_name = "CLAIM")]
    goal: Vec<String>,
    /// How many more processes may crash
    #[arg(long, value_name = "C", default_value_t = 0)]
    crashes: u32,
    /// How many more times a live process may be suspected
    #[arg(long, value_name = "F", default_value_t = 0)]
    false_suspicions: u32,
    /// How many more suspicions may be withdrawn
    #[arg(long, value_name = "S", default_value_t = 0)]
    restores: u32,
    /// How many more times a crashed process may recover
    #[arg(long, value_name = "R", default_value_t = 0)]
    recoveries: u32,
    /// An assumption that may be broken: clean-crash, timely-links or completeness
    #[arg(long, value_name = "ASSUMPTION")]
    lift: Vec<String>,
    /// How many times the usual work and memory (1 GiB) to spend before answering `unknown`
    #[arg(long, value_name = "TIMES", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    effort: u16,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<Passed, Failure> {
    let playback = input::load(&arguments.file)?;
    let setup = playback.last().scene().setup;
    if let Some(typed) = &arguments.property {
        check_property(typed, setup.algorithm)?;
    }
    let question = Question::parse(&arguments.question(), setup)?;
    let usual = Budget::default();
    let budget = Budget {
        memory_bytes: usual.memory_bytes.saturating_mul(arguments.effort.into()),
        work: usual.work * u64::from(arguments.effort),
    };
    let answer = answer(&playback.text(), &playback, &question, budget, Method::Best, &mut |_| {})?;
    if arguments.json {
        writeln!(out, "{}", serde_json::to_string(&answer)?)?;
    } else {
        // As comments, so that the output is itself a scenario.
        writeln!(out, "# {} ({} states)\n# {}", answer.verdict.name(), answer.states, answer.summary)?;
        write!(out, "{}", answer.scenario.unwrap_or_default())?;
    }
    Ok(true)
}

fn check_property(typed: &str, algorithm: Algorithm) -> Result<(), String> {
    let names: Vec<&str> = Property::of(algorithm).iter().map(|property| property.name()).collect();
    let typed = typed.to_lowercase();
    match names.iter().min_by_key(|name| strsim::osa_distance(name, &typed)) {
        Some(nearest) if *nearest != typed => Err(format!(
            "`{typed}` is not a property of `{}`; did you mean `{nearest}`? The choices are {}.",
            algorithm.name(),
            names.join(", ")
        )),
        Some(_) | None => Ok(()),
    }
}

impl Arguments {
    /// As scenario lines, so that names are read, and misspellings answered, as they are in a file.
    fn question(&self) -> String {
        let allowed = Faults::new(self.crashes, self.false_suspicions, self.restores, self.recoveries);
        let faults = Fault::VARIANTS.iter();
        (self.property.iter().map(|property| format!("goal {property} violated\n")))
            .chain(self.goal.iter().map(|goal| format!("goal {goal}\n")))
            .chain(faults.map(|&fault| format!("allow {} {}\n", fault.name(), allowed[fault])))
            .chain(self.lift.iter().map(|assumption| format!("lift {assumption}\n")))
            .collect()
    }
}
