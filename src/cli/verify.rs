//! `roundtable verify`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::report::Stop;
use super::{Failure, Passed, input};
use crate::homework::verify::{Finding, Level, Lifted, Story, Survey};
use crate::scenario::{Command, Playback};
use crate::search::{Bounds, Verdict};

/// Try every promise of an algorithm within its assumptions, over rising bounds
///
/// Of a scenario, only the last scene's stack and requests count, and not its steps.
///
/// Exits with 0, with 1 if a promise is broken or a rule cannot run, and with 2 on bad input.
#[derive(clap::Args)]
pub struct Arguments {
    /// A listing or a scenario, or - for standard input
    file: PathBuf,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<Passed, Failure> {
    let survey = Survey::of(input::load(&arguments.file)?.last().scene(), &mut |_, _| {})?;
    let broken: Vec<(&Finding, &Story)> =
        survey.findings.iter().filter_map(|finding| Some((finding, finding.stories.first()?))).collect();
    if arguments.json {
        let properties = survey.findings.iter().map(|it| (it.property.name().into(), property(&survey, it)));
        let assumptions = survey.lifted.iter().map(|(it, lifted)| (it.name().into(), assumption(lifted)));
        writeln!(
            out,
            "{}",
            json!({ "properties": Map::from_iter(properties), "assumptions": Map::from_iter(assumptions) })
        )?;
    } else {
        survey.sheets().iter().try_for_each(|sheet| writeln!(out, "{sheet}"))?;
        tell(&broken, out)?;
    }
    Ok(broken.is_empty())
}

/// Each story once, without the listings that the reader has just handed in.
fn tell(broken: &[(&Finding, &Story)], out: &mut impl Write) -> Result<(), Failure> {
    for (index, (_, story)) in broken.iter().enumerate() {
        if broken[..index].iter().all(|(_, earlier)| earlier != story) {
            writeln!(out, "# {}\nprocesses {}", story.summary, story.level.processes)?;
            let replay = Playback::load(&story.scenario)?;
            let mut steps = replay.last().scene().commands().filter(|it| !matches!(it, Command::Setup(_)));
            steps.try_for_each(|command| writeln!(out, "{command}"))?;
            writeln!(out)?;
        }
    }
    Ok(())
}

fn property(survey: &Survey, finding: &Finding) -> Value {
    let verdict = survey.verdict(finding);
    let mut json = finding.stories.first().map_or(json!({}), story);
    json["verdict"] = verdict.name().into();
    json["proved"] = json!(finding.proved);
    json["unfinished"] = finding.unknown.iter().map(|(level, _)| json!(level.bounds(None))).collect();
    if verdict == Verdict::Holds {
        let size = |it: &&Bounds| (Level::from(**it).total(), it.processes, it.crashes);
        json["bounds"] = json!(finding.proved.iter().max_by_key(size));
    }
    json
}

fn assumption(lifted: &Lifted) -> Value {
    match lifted {
        Lifted::Breaks(property, told) => {
            let mut json = story(told);
            json["breaks"] = json!(told.error.is_none().then(|| property.name()));
            json["outcome"] = "needed".into();
            json
        }
        Lifted::Harmless(level) => json!({ "outcome": "nothing-found", "bounds": level.bounds(None) }),
        Lifted::Unknown => json!({ "outcome": "unknown" }),
        Lifted::Untried(why) => json!({ "outcome": "not-tried", "summary": why }),
    }
}

fn story(story: &Story) -> Value {
    let mut json = json!({ "scenario": story.scenario, "summary": story.summary });
    if let Some(replay) = story.error.as_ref().and_then(|_| Playback::load(&story.scenario).ok()) {
        json["error"] = json!(Stop::of(replay.last()));
    }
    json
}
