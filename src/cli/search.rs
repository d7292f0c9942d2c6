//! `roundtable search`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use strum::VariantArray;

use super::report::Stop;
use super::{Failure, Passed, input};
use crate::check::Property;
use crate::scenario::{Challenge, Fault, Playback, Run};
use crate::scene::text::and;
use crate::search::{Answer, Budget, CostQuestion, Measure, Options, Question, Worst, answer, up_to, worst};
use crate::sim::Setup;

/// Try every continuation of a scenario for one that breaks a property
///
/// The file's own `goal`, `allow` and `lift` lines apply, unless an option says otherwise. A fault that
/// neither allows does not happen.
///
/// Exits with 0 whatever the verdict, and with 2 on bad input.
#[derive(clap::Args)]
pub struct Arguments {
    /// The scenario, or - for standard input
    file: PathBuf,
    /// The property to break, such as agreement
    #[arg(long = "break", value_name = "PROPERTY")]
    property: Option<String>,
    /// Something that must be true at the same moment, in the words of an `expect` line
    #[arg(long, value_name = "CLAIM")]
    goal: Vec<String>,
    /// Find the run with the worst case of this cost instead
    #[arg(long, value_name = "MEASURE", value_parser = super::costs::measure(), conflicts_with_all = ["property", "goal", "rounds"])]
    worst: Option<Measure>,
    /// How many more processes may crash
    #[arg(long, value_name = "C")]
    crashes: Option<u32>,
    /// How many more times a live process may be suspected
    #[arg(long, value_name = "F")]
    false_suspicions: Option<u32>,
    /// How many more suspicions may be withdrawn
    #[arg(long, value_name = "S")]
    restores: Option<u32>,
    /// How many more times a crashed process may recover
    #[arg(long, value_name = "R")]
    recoveries: Option<u32>,
    /// An assumption that may be broken: clean-crash, timely-links or completeness
    #[arg(long, value_name = "ASSUMPTION")]
    lift: Vec<String>,
    /// Where rounds or ballots can rise for ever: the one up to which to try every schedule. If omitted, as far as
    /// the search gets in a moment
    #[arg(long, value_name = "N")]
    rounds: Option<u32>,
    /// How many times the usual work and memory (1 GiB) to spend before answering `unknown`
    #[arg(long, value_name = "TIMES", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    effort: u16,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<Passed, Failure> {
    let playback = input::load(&arguments.file)?;
    let setup = &playback.last().scene().setup;
    if let Some(typed) = &arguments.property {
        check_property(typed, setup)?;
    }
    let inherited = arguments.inherited(playback.last())?.lines();
    let read = if arguments.worst.is_some() { Question::terms } else { Question::parse };
    let question = read(&(inherited.clone() + &arguments.lines()), setup)?;
    let usual = Budget::default();
    let budget = Budget {
        memory_bytes: usual.memory_bytes.saturating_mul(arguments.effort.into()),
        work: usual.work * u64::from(arguments.effort),
    };
    let options = Options { budget, rounds: arguments.rounds, ..Options::default() };
    let taken: Vec<String> = inherited.lines().map(|line| format!("`{line}`")).collect();
    let taken = if taken.is_empty() { String::new() } else { format!(" Taken from the file: {}.", and(&taken)) };
    if let Some(measure) = arguments.worst {
        let question = CostQuestion { measure, allowed: question.allowed, lifted: question.lifted };
        let mut worst = worst(&playback.text(), &playback, &question, options, &mut |_| {})?;
        worst.summary += &taken;
        return print_worst(&worst, measure, arguments.json, out);
    }
    let mut answer = answer(&playback.text(), &playback, &question, options, &mut |_| {})?;
    answer.summary += &taken;
    if arguments.json {
        let stopped = answer.error.take().and(answer.scenario.as_deref()).map(Playback::load).transpose()?;
        let error = stopped.as_ref().and_then(|story| Stop::of(story.last()));
        writeln!(out, "{}", serde_json::to_string(&Json { answer, error })?)?;
    } else {
        // As comments, so that the output is itself a scenario.
        let bound = answer.rounds().map_or(String::new(), |round| format!(" {}", up_to(setup, round)));
        writeln!(out, "# {}{bound} ({} states)\n# {}", answer.verdict.name(), answer.states, answer.summary)?;
        write!(out, "{}", answer.scenario.unwrap_or_default())?;
    }
    Ok(true)
}

fn print_worst(worst: &Worst, measure: Measure, as_json: bool, out: &mut impl Write) -> Result<Passed, Failure> {
    if as_json {
        writeln!(out, "{}", serde_json::to_string(worst)?)?;
    } else {
        let (name, Worst { states, summary, scenario, .. }) = (measure.name(), worst);
        write!(
            out,
            "# {name}: {} ({states} states)\n# {summary}\n# {}\n{scenario}",
            worst.figure(),
            measure.meaning()
        )?;
    }
    Ok(true)
}

/// An answer whose `error` is as `run --json` gives it for the story.
#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    answer: Answer,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Stop<'a>>,
}

fn check_property(typed: &str, setup: &Setup) -> Result<(), String> {
    let names: Vec<&str> = Property::of(setup).iter().map(|property| property.name()).collect();
    let typed = typed.to_lowercase();
    match names.iter().min_by_key(|name| strsim::osa_distance(name, &typed)) {
        Some(nearest) if *nearest != typed => Err(format!(
            "`{typed}` is not a property of `{}`; did you mean `{nearest}`? The choices are {}.",
            setup.name(),
            names.join(", ")
        )),
        Some(_) | None => Ok(()),
    }
}

impl Arguments {
    fn allowed(&self) -> impl Iterator<Item = (Fault, u32)> {
        let counts = [self.crashes, self.false_suspicions, self.restores, self.recoveries];
        Fault::VARIANTS.iter().zip(counts).filter_map(|(&fault, count)| Some((fault, count?)))
    }

    /// What the file's own terms add to the options. Its budget is what its own steps have left of it.
    fn inherited(&self, run: &Run) -> Result<Question, &'static str> {
        let terms = Challenge::terms_of(run);
        let has_own_goal = self.property.is_some() || !self.goal.is_empty() || self.worst.is_some();
        if !has_own_goal && terms.as_ref().is_none_or(|terms| terms.goals.is_empty()) {
            return Err("say what to look for, with --break, with --goal or with a `goal` line in the file");
        }
        let mut question = terms.map_or_else(Question::default, |terms| Question::of(&terms, run, run.steps().len()));
        if has_own_goal {
            question.goals.clear();
        }
        self.allowed().for_each(|(fault, _)| question.allowed[fault] = 0);
        Ok(question)
    }

    /// As scenario lines, so that names are read, and misspellings answered, as they are in a file.
    fn lines(&self) -> String {
        (self.property.iter().map(|property| format!("goal {property} violated\n")))
            .chain(self.goal.iter().map(|goal| format!("goal {goal}\n")))
            .chain(self.allowed().map(|(fault, count)| format!("allow {} {count}\n", fault.name())))
            .chain(self.lift.iter().map(|assumption| format!("lift {assumption}\n")))
            .collect()
    }
}
