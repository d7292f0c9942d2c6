//! From the links, files and folders that were given to one hand-in for each row of the table.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::work::Work;
use super::{roster, tidy_name};

pub const MOST_HAND_INS: usize = 2_000;
/// A roster holds many links, so it may be longer than a scenario.
pub const ROSTER_BYTES: usize = 16 << 20;
/// What Moodle puts between a student's name and number, and the name of what they handed in.
const MOODLE: &str = "_assignsubmission_";

/// A file's text, or why it has none. An empty folder is one whose path ends with `/`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// With `/` between its parts.
    pub path: String,
    pub text: Result<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Link(String),
    /// A hand-in or a roster.
    File(Document),
    /// Names and links that were pasted, and what to call them.
    Roster(&'static str, String),
    /// A folder's path, and the files at any depth in it, by their paths from there.
    Folder(String, Vec<Document>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HandIn {
    /// Empty if nothing says whose it is.
    pub name: String,
    /// Whether the name is a roster's. One that was made of a file's name need not be the student's.
    pub is_enrolled: bool,
    /// The file, or the roster's line.
    pub source: String,
    pub work: Result<Work, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Class {
    pub hand_ins: Vec<HandIn>,
    pub notes: Vec<String>,
    /// Whether it came from any roster or folder, and so may not have one hand-in for each source.
    pub is_listed: bool,
    /// The hand-ins that are named after a file, each with the name of that file's folder.
    folders: Vec<(usize, String)>,
}

/// Whether a file or a folder of this name is one that systems and editors leave behind.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || matches!(name, "__MACOSX" | "Thumbs.db" | "desktop.ini")
}

impl Document {
    fn is_litter(&self) -> bool {
        self.path.split('/').any(is_litter)
    }
}

impl Class {
    /// Fails only for what the marker can mend: a roster that cannot be read, an empty folder, or too many hand-ins.
    /// Among other sources even a bad roster only gets a row, since it may be what a student handed in.
    pub fn gather(sources: Vec<Source>) -> Result<Self, String> {
        let (mut class, is_alone) = (Self::default(), sources.len() == 1);
        for source in sources {
            match source {
                Source::Link(link) => class.add("", String::new(), Ok(Work::Link(link))),
                Source::Roster(called, text) => {
                    class.add_roster(called, &text).map_err(|cause| format!("{called}: {cause}"))?
                }
                Source::File(Document { path, text }) => match class.add_document(&path, text) {
                    Err(cause) if is_alone => return Err(format!("{path}: {cause}")),
                    Err(cause) => class.add_file(path, Err(cause)),
                    Ok(()) => {}
                },
                Source::Folder(path, documents) if documents.iter().all(Document::is_litter) => match is_alone {
                    true => return Err(format!("{path}: the folder is empty")),
                    false => class.add_file(path.trim_end_matches('/').into(), Err("the folder is empty".into())),
                },
                Source::Folder(ref path, mut documents) if let Some((parent, own)) = moodle_folder(path) => {
                    documents.iter_mut().for_each(|it| it.path = format!("{own}/{}", it.path));
                    class.add_folder(parent, documents)
                }
                Source::Folder(path, documents) => class.add_folder(&path, documents),
            }
            if class.hand_ins.len() > MOST_HAND_INS {
                return Err("this passes the limit of 2,000 hand-ins; mark them in parts".into());
            }
        }
        class.name_by_folders();
        Ok(class)
    }

    fn add(&mut self, name: &str, source: String, work: Result<Work, String>) {
        self.hand_ins.push(HandIn { name: tidy_name(name), is_enrolled: false, source, work });
    }

    fn add_file(&mut self, path: String, work: Result<Work, String>) {
        let mut parts = path.rsplit('/');
        let name = student(stem(parts.next().unwrap_or_default())).to_owned();
        self.folders.extend(parts.next().map(|folder| (self.hand_ins.len(), tidy_name(student(folder)))));
        self.add(&name, path, work);
    }

    /// Fails only if it is a roster.
    fn add_document(&mut self, path: &str, text: Result<String, String>) -> Result<(), String> {
        match (extension(path).as_str(), text) {
            ("xlsx" | "xls" | "ods" | "numbers", _) => Err("a roster must be saved as CSV first".into()),
            ("csv" | "tsv", text) => self.add_roster(path, &text?),
            (_, Ok(text)) if roster::is_roster(&text) => self.add_roster(path, &text),
            (_, text) => {
                self.add_file(path.into(), text.and_then(Work::of));
                Ok(())
            }
        }
    }

    fn add_roster(&mut self, called: &str, text: &str) -> Result<(), String> {
        let roster = roster::read(text)?;
        self.is_listed = true;
        self.notes.extend(roster.notes.iter().map(|note| format!("In {called}, {note}.")));
        self.hand_ins.extend(roster.entries.into_iter().map(|roster::Entry { line, name, work }| HandIn {
            name,
            is_enrolled: true,
            source: format!("{called}, line {line}"),
            work,
        }));
        Ok(())
    }

    /// Each file right inside is a student's, and so is each folder. No student's file is ever taken for a roster.
    fn add_folder(&mut self, folder: &str, mut documents: Vec<Document>) {
        documents.retain(|document| !document.is_litter());
        documents.sort_by_cached_key(|document| (document.path.to_lowercase(), document.path.clone()));
        let folder = if folder.is_empty() || folder.ends_with('/') { folder.into() } else { format!("{folder}/") };
        self.is_listed = true;
        let works: Vec<_> = documents.into_iter().map(|it| (it.path, it.text.and_then(Work::of))).collect();
        // An archive often unpacks into one folder with the class inside.
        let top = works[0].0.split_inclusive('/').next().unwrap_or_default();
        let is_wrapped = top.ends_with('/')
            && !top.contains(MOODLE)
            && works.iter().all(|(path, _)| path.starts_with(top))
            && works.iter().filter(|(_, work)| is_likely(work)).count() > 1;
        let skipped = if is_wrapped { top.len() } else { 0 };

        let mut owners: IndexMap<String, Vec<_>> = IndexMap::new();
        for (path, work) in works {
            let entry = path[skipped..].split_inclusive('/').next().unwrap_or_default();
            let owner = entry.find(MOODLE).map_or(entry, |at| &entry[..at + MOODLE.len()]).to_owned();
            owners.entry(owner).or_default().push((format!("{folder}{path}"), work));
        }
        for (owner, mut files) in owners {
            if owner.ends_with('/') || owner.ends_with(MOODLE) {
                keep_answers(&mut files);
                files.into_iter().for_each(|(path, work)| self.add(student(owner.trim_end_matches('/')), path, work));
            } else {
                files.into_iter().for_each(|(path, work)| self.add_file(path, work));
            }
        }
    }

    /// Where files of one name lie in different folders, as `ada/answer.txt` does, the folder says whose each is.
    fn name_by_folders(&mut self) {
        let mut first: HashMap<String, (&str, bool)> = HashMap::new();
        for (index, folder) in &self.folders {
            let (known, differs) = first.entry(self.hand_ins[*index].name.clone()).or_insert((folder, false));
            *differs |= known != folder;
        }
        for (index, folder) in &self.folders {
            let name = &mut self.hand_ins[*index].name;
            if first[name].1 {
                name.clone_from(folder);
            }
        }
    }
}

/// If this is the folder that Moodle makes for one student: where it lies, and its own name.
fn moodle_folder(path: &str) -> Option<(&str, &str)> {
    let path = path.trim_end_matches('/');
    Some(path.rsplit_once('/').unwrap_or(("", path))).filter(|(_, own)| own.contains(MOODLE))
}

fn is_likely(work: &Result<Work, String>) -> bool {
    work.as_ref().is_ok_and(Work::is_likely)
}

/// Of one student's files, keeps each different answer. With none, it keeps one file, whose row will say what is wrong.
fn keep_answers(files: &mut Vec<(String, Result<Work, String>)>) {
    if files.iter().any(|(_, work)| is_likely(work)) {
        let mut seen = std::collections::HashSet::new();
        files.retain(|(_, work)| is_likely(work) && seen.insert(work.clone()));
    } else {
        files.sort_by_key(|(_, work)| work.is_err());
        files.truncate(1);
    }
}

fn stem(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

/// A file's or a folder's name without what Moodle adds to it.
fn student(name: &str) -> &str {
    name.split_once(MOODLE).map_or(name, |(owner, _)| owner.rsplit_once('_').map_or(owner, |(name, _)| name))
}
