//! Holds today's code to the runs, stories and searches that release 0.1.0 recorded.

mod compiled;
mod recorder;
mod searches;
mod trace;

use std::fs;
use std::path::Path;

use roundtable::scenario::Playback;
use roundtable::sim::Setup;

use crate::cli::roundtable;

/// A scenario, and the lines that were recorded for it.
struct Recording {
    name: String,
    text: String,
    lines: Vec<String>,
}

fn read(file: &str) -> String {
    const GZIP_HEADER_BYTES: usize = 10;
    let mut bytes =
        fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/0.1.0/recorded").join(file)).unwrap();
    if file.ends_with(".gz") {
        bytes = miniz_oxide::inflate::decompress_to_vec(&bytes[GZIP_HEADER_BYTES..]).unwrap();
    }
    String::from_utf8(bytes).unwrap()
}

/// A stack whole, without each of its safeguards, and without them all.
fn variants(whole: &Setup) -> Vec<Setup> {
    let safeguards = whole.stack.safeguards();
    let mut all = vec![whole.clone()];
    all.extend(safeguards.iter().map(|name| whole.toggled(name).unwrap()));
    if safeguards.len() > 1 {
        all.push(safeguards.iter().fold(whole.clone(), |setup, name| setup.toggled(name).unwrap()));
    }
    all
}

fn recordings(file: &str) -> Vec<Recording> {
    let mut all: Vec<Recording> = Vec::new();
    for line in read(file).lines() {
        if let Some(name) = line.strip_prefix("#### ") {
            all.push(Recording { name: name.into(), text: String::new(), lines: Vec::new() });
        } else if let Some(typed) = line.strip_prefix('|') {
            all.last_mut().unwrap().text.extend([typed, "\n"]);
        } else {
            all.last_mut().unwrap().lines.push(line.into());
        }
    }
    assert!(!all.is_empty());
    all
}

impl Recording {
    /// The first line at which playing the text today departs from the recording.
    fn first_difference(&self) -> Option<String> {
        let today = match Playback::load(&self.text) {
            Ok(playback) => trace::of(&playback),
            Err(error) => return Some(format!("{} is refused: {error}", self.name)),
        };
        let at = (0..self.lines.len().max(today.len())).find(|&at| self.lines.get(at) != today.get(at))?;
        let [then, now] = [&self.lines, &today].map(|lines| lines.get(at).map_or("(nothing)", String::as_str));
        Some(format!("{} differs\nrecorded: {then}\n   today: {now}", self.name))
    }
}

fn assert_same_steps(file: &str) {
    let all = recordings(file);
    let differing: Vec<_> = all.iter().filter_map(|one| Some((one.first_difference()?, one))).collect();
    if let Some((difference, Recording { text, .. })) = differing.iter().min_by_key(|(_, one)| one.lines.len()) {
        panic!("{} of {} runs differ. The shortest:\n{text}\n{difference}", differing.len(), all.len());
    }
}

#[test]
fn the_stories_lessons_and_challenges_take_the_recorded_steps() {
    assert_same_steps("prepared.steps");
}

#[test]
fn the_random_runs_take_the_recorded_steps() {
    assert_same_steps("random.steps.gz");
}

#[test]
fn a_changed_run_is_caught_at_its_first_differing_step() {
    let mut recording = recordings("prepared.steps").into_iter().find(|one| one.text.contains("propose p2 2")).unwrap();
    recording.text = recording.text.replace("propose p2 2", "propose p2 20");
    let difference = recording.first_difference().unwrap();
    assert!(difference.contains("recorded: 2 propose p2 2 ") && difference.contains("today: 2 propose p2 20 "));
}

/// What must stay of a line of a told story: a step's number, a caption, an outcome or a verdict.
fn gist(line: &str) -> Option<String> {
    let words: Vec<&str> = line.split_whitespace().collect();
    match words[..] {
        [">" | "?" | "[x]", ..] => Some(words.join(" ")),
        [number, ..] if line.starts_with(&format!("{number:>5}  ")) => number.parse().ok().map(|n: u32| n.to_string()),
        [p, "undecided" | "undecided,", ..] => Some(format!("{p} undecided")),
        [p, "decided", value, ..] => Some(format!("{p} decided {}", value.trim_end_matches(','))),
        [_, "log", ..] => line.split(']').next().map(String::from),
        [name, status @ ("holds" | "violated" | "pending" | "kept" | "broken"), ..] => Some(format!("{name} {status}")),
        _ => None,
    }
}

#[test]
fn a_told_story_keeps_its_steps_captions_outcome_and_verdicts() {
    for (Recording { name, text, .. }, told) in recordings("prepared.steps").iter().zip(recordings("prepared.told")) {
        assert_eq!(*name, told.name);
        let story = String::from_utf8(roundtable(&["run", "-"], text).stdout).unwrap();
        let mut today = story.lines().filter_map(gist);
        for recorded in told.lines.iter().filter_map(|line| gist(line)) {
            assert!(today.any(|line| line == recorded), "{name} no longer tells `{recorded}`:\n{story}");
        }
    }
}
