//! Finds what an argument of `roundtable check` stands for, and reads it. A file that cannot be read keeps its row.

use std::fs;
use std::path::Path;

use super::input;
use crate::homework::marking::{Document, ROSTER_BYTES, Source, is_litter};
use crate::scenario::limits;

/// Whatever lies deeper in a student's folder is not looked at.
const DEEPEST: usize = 8;

/// The file or folder of that name if there is one, since a name may hold a `#`, or else a link.
pub fn source(argument: &str) -> Result<Source, String> {
    let path = Path::new(argument);
    let has_parts = argument.split_once('#').is_some_and(|(page, parts)| page.is_empty() || parts.contains('='));
    Ok(if path.is_dir() {
        let mut documents = Vec::new();
        for (name, entry) in entries(path).map_err(|error| format!("{argument}: {error}"))? {
            collect(&entry, name, 0, &mut documents);
        }
        Source::Folder(slashed(argument), documents)
    } else if path.exists() || !(has_parts || argument.contains("://")) {
        Source::File(Document { path: slashed(&input::name(path)), text: input::read(path, ROSTER_BYTES) })
    } else {
        Source::Link(argument.into())
    })
}

fn slashed(path: &str) -> String {
    path.replace(std::path::MAIN_SEPARATOR, "/")
}

/// In order of name.
fn entries(folder: &Path) -> std::io::Result<Vec<(String, std::path::PathBuf)>> {
    let named = |entry: fs::DirEntry| (entry.file_name().to_string_lossy().into_owned(), entry.path());
    let mut entries = fs::read_dir(folder)?.map(|entry| entry.map(named)).collect::<Result<Vec<_>, _>>()?;
    entries.retain(|(name, _)| !is_litter(name));
    entries.sort();
    Ok(entries)
}

fn collect(file: &Path, path: String, depth: usize, documents: &mut Vec<Document>) {
    if !file.is_dir() {
        // A pipe or a device might never end.
        let is_special = file.metadata().is_ok_and(|it| !it.is_file());
        let text =
            if is_special { Err("it is no ordinary file".into()) } else { input::read(file, limits::TEXT_BYTES) };
        return documents.push(Document { path, text });
    }
    let cause = match entries(file) {
        _ if depth == DEEPEST || depth > 0 && file.is_symlink() => "the folder lies too deep, or is a link".into(),
        Ok(entries) if entries.is_empty() => "the folder is empty".into(),
        Ok(entries) => {
            for (name, entry) in entries {
                collect(&entry, format!("{path}/{name}"), depth + 1, documents);
            }
            return;
        }
        Err(error) => error.to_string(),
    };
    documents.push(Document { path: path + "/", text: Err(cause) });
}
