//! `roundtable export`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Failure, Passed, input, overwrite};
use crate::scenario::{Playback, Run};
use crate::scene::export::{self, Choices, Picture};
use crate::scene::text::and;
use crate::scene::{Chart, Focus, Frame, instances};

/// Draw a scenario's space-time diagram, or its stage
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("output").required(true).multiple(true)))]
pub struct Arguments {
    /// The scenario, or - for standard input
    file: PathBuf,
    /// Write the diagram as SVG (- for standard output)
    #[arg(long, value_name = "OUT", group = "output")]
    svg: Option<PathBuf>,
    /// Write the diagram as TikZ, to compile or to \input
    #[arg(long, value_name = "OUT", group = "output")]
    tikz: Option<PathBuf>,
    /// Write the stage as SVG
    #[arg(long, value_name = "OUT", group = "output")]
    stage: Option<PathBuf>,
    /// Draw this scene, by its number or its title, and not the last
    #[arg(long, value_name = "N")]
    scene: Option<String>,
    /// Begin the diagram with this step
    #[arg(long, value_name = "K")]
    from: Option<usize>,
    /// Draw the run as it stood at this step, not at its last
    #[arg(long, value_name = "K")]
    step: Option<usize>,
    /// Show only this layer's messages, such as consensus or rb
    #[arg(long, value_name = "NAME")]
    layer: Option<String>,
    /// Draw each consensus instance as one box, in place of the messages
    #[arg(long, conflicts_with_all = ["from", "layer"])]
    instances: bool,
    /// Make it this many centimetres wide. Without it, TikZ fits the line that it is put in
    #[arg(long, value_name = "CM", value_parser = export::width, allow_negative_numbers = true)]
    width: Option<u16>,
    /// Use only black and white, and add a key to the signs
    #[arg(long)]
    monochrome: bool,
    /// Leave the outcomes blank. The same figure without this is the solution
    #[arg(long)]
    question: bool,
}

fn scene<'a>(playback: &'a Playback, wanted: &str) -> Result<&'a Run, String> {
    let runs = playback.runs();
    let titled =
        || runs.iter().find(|run| run.scene().name().is_some_and(|it| it.to_lowercase() == wanted.to_lowercase()));
    wanted.parse().ok().and_then(|number: usize| runs.get(number.checked_sub(1)?)).or_else(titled).ok_or_else(|| {
        let entry = |(run, number): (&Run, usize)| match run.scene().name() {
            Some(title) => format!("{number} ({title})"),
            None => number.to_string(),
        };
        let all: Vec<String> = runs.iter().zip(1..).map(entry).collect();
        format!("there is no scene {wanted}: this scenario has {}", and(&all))
    })
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<Passed, Failure> {
    let playback = input::load(&arguments.file)?;
    let run = arguments.scene.as_ref().map_or(Ok(playback.last()), |wanted| scene(&playback, wanted))?;
    let (from, step) = (arguments.from.unwrap_or(0), arguments.step.unwrap_or(run.steps().len()));
    export::check_steps(from, step, run.steps().len())?;
    let focus = arguments.layer.as_ref().map(|name| Focus::named(&run.scene().setup.stack, name)).transpose()?;
    let choices = Choices {
        focus: focus.unwrap_or_default(),
        shows_instances: arguments.instances,
        from,
        width: arguments.width,
        is_monochrome: arguments.monochrome,
        is_question: arguments.question,
    };
    let asked =
        [(&arguments.svg, Picture::Diagram), (&arguments.tikz, Picture::Tikz), (&arguments.stage, Picture::Stage)];
    let outputs: Vec<(&Path, Picture)> =
        asked.into_iter().filter_map(|(path, picture)| Some((path.as_deref()?, picture))).collect();
    overwrite::check(&arguments.file, &outputs.iter().map(|&(path, _)| path).collect::<Vec<_>>())?;
    let chart = Chart::of(run);
    let frame = Frame::at(run, &chart, step);
    if arguments.instances && !instances::are_in(&frame) {
        return Err("there are no instances to draw: this stack does not order a log by consensus".into());
    }
    for (path, picture) in outputs {
        let text = picture.render(&frame, &choices);
        if path == "-" {
            out.write_all(text.as_bytes())?;
        } else {
            std::fs::write(path, text).map_err(|error| format!("{}: {error}", path.display()))?;
        }
    }
    input::check_it_ran(&arguments.file, &playback).map(|()| true)
}
