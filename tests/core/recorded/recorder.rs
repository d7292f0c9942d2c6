//! Writes today's recordings to `target/tmp/`, to keep for a release or to compare with an earlier one.

use std::fs;
use std::path::Path;

use roundtable::scenario::Playback;

use super::{trace, variants};
use crate::cli::roundtable;
use crate::driver::{files, setups};
use crate::random;

/// Names, with their scenarios.
type Scenarios = Vec<(String, String)>;

fn prepared() -> Scenarios {
    let named = |folder: &str| -> Scenarios {
        let name = |path: &Path| format!("{folder}/{}", path.file_name().unwrap().display());
        files(folder, "txt").into_iter().map(|(path, text)| (name(&path), text)).collect()
    };
    let solved = named("static/challenges").into_iter().zip(named("tests/solutions"));
    let solved = solved.map(|((name, challenge), (_, solution))| (name, challenge + &solution));
    [named("tests/stories"), named("static/lessons"), solved.collect()].concat()
}

fn random_runs() -> Scenarios {
    let mut runs = Vec::new();
    for whole in setups() {
        for (variant, setup) in variants(&whole).iter().enumerate() {
            for _ in 0..[if whole.is_logged() { 70 } else { 28 }, 10][variant.min(1)] {
                let seed = runs.len() as u32;
                runs.push((format!("random/{seed}"), random::run(random::setup(setup, seed), seed).0.text()));
            }
        }
    }
    runs
}

fn steps(text: &str) -> String {
    let typed = text.lines().map(|line| format!("|{line}"));
    typed.chain(trace::of(&Playback::load(text).unwrap())).map(|line| line + "\n").collect()
}

fn told(text: &str) -> String {
    String::from_utf8(roundtable(&["run", "-"], text).stdout).unwrap()
}

fn write(file: &str, scenarios: &Scenarios, record: fn(&str) -> String) {
    let all: String = scenarios.iter().map(|(name, text)| format!("#### {name}\n{}", record(text))).collect();
    fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(file), all).unwrap();
}

#[test]
#[ignore = "writes recordings, and checks nothing"]
fn record() {
    write("prepared.steps", &prepared(), steps);
    write("prepared.told", &prepared(), told);
    write("random.steps", &random_runs(), steps);
}
