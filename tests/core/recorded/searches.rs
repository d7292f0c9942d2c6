//! The searches that release 0.1.0 recorded.

use roundtable::scenario::Playback;
use roundtable::search::{Request, Verdict, search};
use serde::Deserialize;

use super::read;

/// The most states that a recorded search may have had to be repeated on every test run.
const QUICK_STATES: u64 = 5_000;

#[derive(Deserialize)]
struct Search {
    scenario: String,
    question: String,
    verdict: Verdict,
    states: u64,
}

fn repeat_searches(quick: bool) {
    for line in read("searches.jsonl").lines() {
        let Search { scenario, question, verdict, states } = serde_json::from_str(line).unwrap();
        if quick == (states <= QUICK_STATES) {
            // The recorded proofs for these kept `timely-links`, which they do not assume, and so covered fewer runs.
            let has_leader = Playback::load(&scenario).unwrap().last().end().setup().has_leader();
            let states = if has_leader && verdict == Verdict::Holds { 5 * states } else { states };
            let answer = search(&Request { scenario, question, memory_bytes: 1 << 30 }, &mut |_| {}).unwrap();
            assert_eq!(answer.verdict, verdict, "{line}");
            assert!(answer.states <= states + states / 4 + 20, "{} states for {line}", answer.states);
        }
    }
}

#[test]
fn a_search_gives_the_recorded_verdict_in_hardly_more_states() {
    repeat_searches(true);
}

#[test]
#[ignore = "slow without --release"]
fn a_large_search_gives_the_recorded_verdict_in_hardly_more_states() {
    repeat_searches(false);
}
