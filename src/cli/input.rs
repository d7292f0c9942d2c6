//! Reads a scenario from a file or from standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{Failure, complain};
use crate::scenario::{Error, Playback, limits};

/// Reads the scenario and plays it to its end. `-` stands for standard input.
pub fn load(path: &Path) -> Result<Playback, Failure> {
    let name = name(path);
    let mut playback = Playback::read(&text(path)?).map_err(|error| format!("{name}: {error}"))?;
    if let Err(error) = playback.play(usize::MAX) {
        // The process is about to end, and freeing a long run would add half to its time.
        std::mem::forget(playback);
        return Err(format!("{name}: {error}").into());
    }
    let lines = playback.runs().iter().flat_map(|run| &run.scene().lines).zip(1..);
    complain(lines.filter_map(|(line, number)| Some(format!("warning: {name}: line {number}: {}", line.doubt()?))));
    Ok(playback)
}

/// Fails if a listing could not run, naming each scene's error.
pub fn check_it_ran(path: &Path, playback: &Playback) -> Result<(), Failure> {
    let errors: Vec<String> = playback.errors().map(|error| format!("{}: {error}", name(path))).collect();
    if errors.is_empty() { Ok(()) } else { Err(errors.join("\nerror: ").into()) }
}

/// An error names the file.
pub fn text(path: &Path) -> Result<String, Failure> {
    Ok(read(path, limits::TEXT_BYTES).map_err(|cause| format!("{}: {cause}", name(path)))?)
}

pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// Stops reading once there are more than `most` bytes.
pub fn read(path: &Path, most: usize) -> Result<String, String> {
    let open = || Ok::<Box<dyn Read>, _>(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) });
    let mut bytes = Vec::new();
    open()
        .and_then(|source| source.take(most as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    if bytes.len() > most {
        return Err(if most == limits::TEXT_BYTES {
            Error::too_long().cause
        } else {
            format!("it passes the limit of {} MiB", most >> 20)
        });
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
}
