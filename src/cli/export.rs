//! `roundtable export`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Failure, Passed, input, overwrite};
use crate::scene::export::Picture;
use crate::scene::{Chart, Focus, Frame};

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
    /// Draw the run as it stood at this step, not at its last
    #[arg(long, value_name = "K")]
    step: Option<usize>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<Passed, Failure> {
    let playback = input::load(&arguments.file)?;
    let (run, last) = (playback.last(), playback.last().steps().len());
    let step = arguments.step.unwrap_or(last);
    if step > last {
        return Err(format!("there is no step {step}: the run ends at step {last}").into());
    }
    let asked =
        [(&arguments.svg, Picture::Diagram), (&arguments.tikz, Picture::Tikz), (&arguments.stage, Picture::Stage)];
    let outputs: Vec<(&Path, Picture)> =
        asked.into_iter().filter_map(|(path, picture)| Some((path.as_deref()?, picture))).collect();
    overwrite::check(&arguments.file, &outputs.iter().map(|&(path, _)| path).collect::<Vec<_>>())?;
    let chart = Chart::of(run);
    let frame = Frame::at(run, &chart, step);
    for (path, picture) in outputs {
        let text = picture.render(&frame, Focus::default());
        if path == "-" {
            out.write_all(text.as_bytes())?;
        } else {
            std::fs::write(path, text).map_err(|error| format!("{}: {error}", path.display()))?;
        }
    }
    input::check_it_ran(&arguments.file, &playback).map(|()| true)
}
