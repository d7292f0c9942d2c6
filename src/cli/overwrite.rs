//! Keeps a command from writing over its own input, or one output over another.
//!
//! Paths cannot tell: a hard link, a redirection or another spelling may all lead to one file.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use same_file::Handle;

/// Refuses outputs that share a file with the scenario or with each other. It leaves every file as it was.
pub fn check(scenario: &Path, outputs: &[&Path]) -> Result<(), String> {
    // Only a file that exists has an identity.
    let mut created = Vec::new();
    for path in outputs.iter().filter(|&&path| path != "-" && !path.exists()) {
        created.extend(File::create(path).and_then(|_| path.canonicalize()));
    }
    let outcome = compare(scenario, outputs);
    created.iter().for_each(|path| _ = fs::remove_file(path));
    outcome
}

fn compare(scenario: &Path, outputs: &[&Path]) -> Result<(), String> {
    let name = |path: &Path| if path == "-" { "standard output".into() } else { path.display().to_string() };
    let source = identity(scenario, Handle::stdin);
    let mut earlier: Vec<(&Path, Handle)> = Vec::new();
    for &path in outputs {
        let Some(file) = identity(path, Handle::stdout) else { continue };
        if source.as_ref() == Some(&file) {
            return Err(format!("{} is the scenario itself, and would be overwritten", name(path)));
        }
        // On standard output, one picture follows another.
        if let Some((other, _)) = earlier.iter().find(|(other, its)| *its == file && (*other != "-" || path != "-")) {
            let (other, path) = (name(other), name(path));
            return Err(format!("{other} and {path} are the same file; give each picture its own"));
        }
        earlier.push((path, file));
    }
    Ok(())
}

/// `None` for a terminal, a pipe or a device, which hold nothing that could be lost.
fn identity(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    if path == "-" {
        standard().ok().filter(|handle| handle.as_file().metadata().is_ok_and(|about| about.is_file()))
    } else {
        path.is_file().then(|| Handle::from_path(path).ok())?
    }
}
