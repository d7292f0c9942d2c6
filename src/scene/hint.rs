//! A hint in a challenge: the next move of a solution that the search has found, and no more.

use super::text::{Rich, counted};
use super::{Chart, sentence};
use crate::scenario::Playback;
use crate::search::{Answer, Verdict};
use crate::sim::Detection;

/// The hint for an attempt that was at this step when the search was asked about it.
pub fn hint(answer: &Answer, step: usize) -> Rich {
    if let Some(error) = &answer.error {
        return format!("No hint: {error}.");
    }
    let Some(playback) = answer.scenario.as_deref().and_then(|text| Playback::load(text).ok()) else {
        return if answer.verdict == Verdict::Holds && answer.rounds().is_none() {
            "It can no longer be done from here. Go back, and try another way.".into()
        } else {
            format!("No hint: {}", answer.summary)
        };
    };
    let run = playback.last();
    let moves = run.steps().get(step..).unwrap_or_default();
    let Some(next) = moves.first() else {
        let detection = match run.end().world.settings().detection {
            Detection::Auto => "automatic",
            Detection::Manual => "manual",
        };
        return format!("All that is left is to switch detection to {detection}.");
    };
    let advice = sentence::advice(next, &run.moment_at(step).world, &Chart::of(run).palette);
    format!("It can be done in {}. First, {advice}.", counted(moves.len(), "more step"))
}
