//! What the page and the search worker say to each other, as JSON.

use serde::{Deserialize, Serialize};

use crate::model::Round;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// The search goes on from the end of its last scene.
    pub scenario: String,
    /// As [`Question::lines`](super::Question::lines) writes it.
    pub question: String,
    pub memory_bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub states: u64,
    /// What the search is doing, in a few plain words.
    pub phase: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// The goals were reached, or else a rule that cannot run.
    Violated,
    /// No continuation within the bounds reaches them.
    Holds,
    /// The budget ran out first.
    Unknown,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub verdict: Verdict,
    pub states: u64,
    /// How much of its budget it took.
    #[serde(skip)]
    pub work: u64,
    /// When violated: the request's text, then the lines that reach the goals, then an `expect` for each goal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    /// When the scenario ends in a rule that cannot run instead, which one and why. It then has no `expect`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// When it holds: within which bounds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Bounds>,
    /// A sentence or two for the reader: the bounds of a `holds`, or how far an `unknown` got.
    pub summary: String,
}

impl Answer {
    /// The round up to which it holds, if some schedules go further and were not tried.
    pub fn rounds(&self) -> Option<Round> {
        self.bounds?.rounds
    }
}

/// The faults are those on top of what the scenario has had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub processes: u8,
    pub crashes: u32,
    pub false_suspicions: u32,
    pub restores: u32,
    pub recoveries: u32,
    /// The round, ballot or epoch. `None` if no schedule was left out for going too far.
    pub rounds: Option<Round>,
}
