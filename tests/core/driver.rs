//! Steers a run line by line, and looks inside it.

use std::fs;
use std::path::{Path, PathBuf};

use roundtable::check::Moment;
use roundtable::interface::View;
use roundtable::model::ProcessId;
use roundtable::protocol::engine_for;
use roundtable::scenario::{Error, Line, Playback, Run, Scene, Script};
use roundtable::sim::{Algorithm, Link, Setup, Step};

use crate::inside::spelled;

pub const PROPOSALS: &str = "propose p1 1; propose p2 2; propose p3 3";

/// The process of this rank.
pub fn p(rank: usize) -> ProcessId {
    ProcessId::at(rank - 1)
}

/// The eight algorithms that also exist in Rust, with 6.1 over each such consensus.
pub fn stacks() -> impl Iterator<Item = Algorithm> {
    let is_compiled = |it: &Algorithm| engine_for(&Setup::new(*it, 3).stack).is_some();
    let (over_each, others): (Vec<_>, Vec<_>) =
        Algorithm::all().into_iter().filter(is_compiled).partition(|it| it.consensus.is_some());
    others.into_iter().chain(over_each)
}

/// Those, for three processes.
pub fn setups() -> impl Iterator<Item = Setup> {
    stacks().map(|algorithm| Setup::new(algorithm, 3))
}

/// One of them, by its key in a link.
pub fn setup(key: &str) -> Setup {
    Setup::new(Algorithm::from_key(key).expect(key), 3)
}

pub fn has_logs(setup: &Setup) -> bool {
    setup.view() == View::Log
}

/// Tests write a scenario on one line, with `; ` between its commands.
pub fn text(commands: &str) -> String {
    commands.replace("; ", "\n") + "\n"
}

pub fn refusal(text: &str) -> Error {
    Playback::load(text).map(|playback| playback.last().steps().len()).expect_err("the scenario should be refused")
}

/// The files with this extension in a folder of the project and in those beneath it, with their texts.
pub fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(files(path, extension));
        } else if path.extension().is_some_and(|actual| actual == extension) {
            found.push((path.clone(), fs::read_to_string(path).unwrap()));
        }
    }
    found.sort();
    found
}

/// A run that panics, with its whole text, when a line cannot happen or an `expect` fails.
#[derive(Clone)]
pub struct Driver(pub Playback);

impl Driver {
    pub fn new(commands: &str) -> Self {
        Self(Playback::new(Script::parse(&text(commands)).unwrap())).played()
    }

    pub fn of(setup: Setup) -> Self {
        Self(Playback::new(Script { scenes: vec![Scene::new(setup)] })).played()
    }

    pub fn then(mut self, commands: &str) -> Self {
        for line in text(commands).lines() {
            self.0.push(Line::parse(line, self.end().setup()).unwrap());
        }
        self.played()
    }

    /// Delivers the oldest message on a link that, [spelled] out, holds `kind`.
    pub fn deliver(self, from: usize, to: usize, kind: &str) -> Self {
        let place = self.on(from, to).iter().position(|message| message.contains(kind));
        let place = place.unwrap_or_else(|| panic!("no {kind} in {:?} after\n{}", self.on(from, to), self.0.text()));
        self.then(&format!("deliver p{from} p{to} {}", place + 1))
    }

    /// A link's messages, [spelled] out, oldest first.
    pub fn on(&self, from: usize, to: usize) -> Vec<String> {
        let messages = self.end().world.network.on(Link { from: p(from), to: p(to) });
        messages.map(|envelope| spelled(self.stack(), &envelope.message)).collect()
    }

    pub fn run(&self) -> &Run {
        self.0.last()
    }

    pub fn end(&self) -> &Moment {
        self.run().end()
    }

    pub fn last(&self) -> &Step {
        self.run().steps().last().unwrap()
    }

    pub fn round(&self, rank: usize) -> u32 {
        self.end().world.host(p(rank)).round
    }

    /// A log as `p1:a p2:b`.
    pub fn log(&self, rank: usize) -> String {
        let entries = self.end().judge.log(p(rank)).iter().map(|ordered| &ordered.entry);
        entries.map(|entry| format!("{}:{}", entry.from, entry.text)).collect::<Vec<_>>().join(" ")
    }

    /// How many copies, of those that the last step sent for the first time, hold `kind`.
    pub fn just_sent(&self, kind: &str) -> usize {
        self.last()
            .sent
            .iter()
            .filter(|copy| !copy.repeat && spelled(self.stack(), &copy.message).contains(kind))
            .count()
    }

    fn played(mut self) -> Self {
        if let Some(error) = self.0.play(usize::MAX).err().or_else(|| self.0.failures().next()) {
            panic!("{error} in\n{}", self.0.text());
        }
        self
    }
}
