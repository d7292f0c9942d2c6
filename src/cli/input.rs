//! Reads a scenario from a file, from standard input or from a link.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{Failure, complain};
use crate::scenario::link::Address;
use crate::scenario::{Error, Playback, limits};

/// Reads the scenario and plays it to its end. `-` stands for standard input.
pub fn load(path: &Path) -> Result<Playback, Failure> {
    let name = name(path);
    let loaded = read(path).map_err(Error::whole).and_then(|text| Playback::load(&text?));
    let playback = loaded.map_err(|error| format!("{name}: {error}"))?;
    let lines = playback.runs().iter().flat_map(|run| &run.scene().lines).zip(1..);
    complain(lines.filter_map(|(line, number)| Some(format!("warning: {name}: line {number}: {}", line.doubt()?))));
    Ok(playback)
}

/// Fails if a listing could not run, naming each scene's error.
pub fn check_it_ran(path: &Path, playback: &Playback) -> Result<(), Failure> {
    let errors: Vec<String> = playback.errors().map(|error| format!("{}: {error}", name(path))).collect();
    if errors.is_empty() { Ok(()) } else { Err(errors.join("\nerror: ").into()) }
}

/// Reads what was handed in: the file of that name if there is one, since a name may hold a `#`, or else a link.
pub fn load_hand_in(argument: &str) -> Result<(Playback, Address), Failure> {
    let has_parts = argument.split_once('#').is_some_and(|(page, parts)| page.is_empty() || parts.contains('='));
    if Path::new(argument).exists() || !(has_parts || argument.contains("://")) {
        return Ok((load(Path::new(argument))?, Address::default()));
    }
    let address = Address::parse(argument)?.ok_or("the link holds no run; it may have been cut off")?;
    Ok((Playback::load(&address.text)?, address))
}

fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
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
