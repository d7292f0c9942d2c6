//! What the page is made of, tested without a browser: the history of branches, the scene, and the reducer.

mod comparisons;
mod diagram;
mod families;
mod figures;
mod history;
mod layers;
mod lessons;
mod monkey;
mod offers;
mod pictures;
mod registers;
mod stage;
mod staging;
mod tab;
mod variations;
mod verifying;
mod visits;
mod wording;
mod words;

#[allow(dead_code, reason = "only the random runs are of use here")]
#[path = "../core/driver.rs"]
mod driver;
#[allow(dead_code, reason = "only the random runs are of use here")]
#[path = "../core/inside.rs"]
mod inside;
#[allow(dead_code, reason = "only the random runs are of use here")]
#[path = "../core/random.rs"]
mod random;

use roundtable::scenario::{Command, History, Line, Playback};

const OPENING: &str = "algorithm flooding\npropose p1 1\npropose p2 2\npropose p3 3\n";
const SPLIT: &str = "slow p1\nsuspect p2 p1\nsuspect p3 p1\nround\nround\n";

fn play(text: &str) -> Playback {
    Playback::load(text).unwrap()
}

fn history(text: &str) -> History {
    History::new("first", play(text))
}

/// Plays a change out in small slices, as the page does.
fn settle(history: &mut History) {
    while !history.work(3).unwrap() {}
}

fn command(history: &History, line: &str) -> Command {
    Line::parse(line, &history.run().scene().setup).unwrap().command.unwrap()
}

fn act(history: &mut History, line: &str) {
    history.act(vec![command(history, line)]);
    settle(history);
}

/// Every story and lesson, by its path.
fn scenarios() -> Vec<(String, Playback)> {
    let files = ["tests/stories", "static/lessons"].into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).filter(|path| path.is_file()).collect();
    paths.sort();
    assert!(paths.len() > 40);
    paths.iter().map(|path| (path.display().to_string(), play(&std::fs::read_to_string(path).unwrap()))).collect()
}
