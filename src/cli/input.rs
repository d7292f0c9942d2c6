//! Reads a scenario from a file or from standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Failure;
use crate::scenario::{Error, Playback, limits};

/// Reads the scenario and plays it to its end. `-` stands for standard input.
pub fn load(path: &Path) -> Result<Playback, Failure> {
    let name = if path == "-" { "standard input".into() } else { path.display().to_string() };
    let loaded = read(path).map_err(Error::whole).and_then(|text| Playback::load(&text?));
    Ok(loaded.map_err(|error| format!("{name}: {error}"))?)
}

fn read(path: &Path) -> io::Result<Result<String, Error>> {
    let source: Box<dyn Read> = if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(limits::TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(if bytes.len() > limits::TEXT_BYTES {
        Err(Error::too_long())
    } else {
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
    })
}
