//! Times the search on the questions of `search-questions.json`, beside the Stateright baseline.
//!
//! It leaves each request and the baseline's time in `target/search-bench.json`, from which `search.mjs`
//! times the same questions in Chromium. `--no-baseline` reuses the baseline's times from that file.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use roundtable::search::{Request, Verdict, search};
use serde::{Deserialize, Serialize};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const RUNS: usize = 5;

#[derive(Deserialize)]
struct Case {
    algorithm: Option<String>,
    processes: Option<u8>,
    property: Option<String>,
    #[serde(default)]
    crashes: u32,
    #[serde(default)]
    suspicions: u32,
    lift: Option<String>,
    verdict: Verdict,
    /// Whether the baseline can answer it.
    #[serde(default)]
    baseline: bool,
}

#[derive(Serialize, Deserialize)]
struct Row {
    name: String,
    request: Request,
    verdict: Verdict,
    baseline_seconds: Option<f64>,
}

fn main() {
    let cases: Vec<Case> = serde_json::from_str(include_str!("search-questions.json")).expect("the questions are JSON");
    let record = Path::new(ROOT).join("target/search-bench.json");
    let earlier: Option<Vec<Row>> = std::env::args().any(|argument| argument == "--no-baseline").then(|| {
        std::fs::read_to_string(&record).ok().and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    });

    println!("{:<58} {:<9} {:>8} {:>10} {:>10} {:>7}", "Native", "verdict", "states", "search", "baseline", "ratio");
    let (mut rows, mut ratios) = (Vec::new(), Vec::new());
    for case in &cases {
        let (name, request) = (case.name(), case.request());
        let baseline_seconds = match &earlier {
            Some(earlier) => earlier.iter().find(|row| row.name == name).and_then(|row| row.baseline_seconds),
            None => case.baseline.then(|| case.time_baseline()),
        };
        let (states, seconds) = time(&request, case.verdict);
        print!("{name:<58} {:<9} {states:>8} {:>7.1} ms", case.verdict.name(), seconds * 1e3);
        if let Some(baseline) = baseline_seconds {
            print!(" {:>7.0} ms {:>6.0}x", baseline * 1e3, baseline / seconds);
            ratios.push(baseline / seconds);
        }
        println!();
        rows.push(Row { name, request, verdict: case.verdict, baseline_seconds });
    }
    if !ratios.is_empty() {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("Geometric mean: {mean:.0} times the baseline's speed");
    }
    std::fs::create_dir_all(Path::new(ROOT).join("target")).expect("the target folder can be made");
    std::fs::write(record, serde_json::to_string(&rows).expect("rows are plain data"))
        .expect("the record can be written");
}

/// The states and the median time, from the request's text to the finished answer. Runs share nothing.
fn time(request: &Request, verdict: Verdict) -> (u64, f64) {
    let mut runs = [(); RUNS].map(|()| {
        let started = Instant::now();
        let answer = search(request, &mut |_| {}).expect("the request is well formed");
        assert_eq!(answer.verdict, verdict, "{request:?}");
        (answer.states, started.elapsed().as_secs_f64())
    });
    runs.sort_by(|one, other| one.1.total_cmp(&other.1));
    runs[RUNS / 2]
}

impl Case {
    fn subject(&self) -> (&str, u8, &str) {
        let (algorithm, property) = (self.algorithm.as_deref(), self.property.as_deref());
        (algorithm.unwrap_or("flooding"), self.processes.unwrap_or(3), property.unwrap_or("agreement"))
    }

    fn name(&self) -> String {
        let (algorithm, processes, property) = self.subject();
        let lifted = self.lift.as_ref().map_or(String::new(), |lift| format!(", no {lift}"));
        format!("{algorithm}, N={processes} C={} F={}, {property}{lifted}", self.crashes, self.suspicions)
    }

    fn request(&self) -> Request {
        let (algorithm, processes, property) = self.subject();
        let requests: String = if algorithm.ends_with("total-order") {
            "broadcast p1 a\nbroadcast p2 b\n".into()
        } else {
            (1..=processes).map(|i| format!("propose p{i} {i}\n")).collect()
        };
        let lifted = self.lift.as_ref().map_or(String::new(), |lift| format!("lift {lift}\n"));
        let allowed = format!("allow crashes {}\nallow false-suspicions {}\n", self.crashes, self.suspicions);
        Request {
            scenario: format!("algorithm {algorithm}\nprocesses {processes}\n{requests}"),
            question: format!("goal {property} violated\n{allowed}{lifted}"),
            memory_bytes: 1 << 30,
        }
    }

    /// The time that the baseline reports for its own search, which leaves out building and starting it.
    fn time_baseline(&self) -> f64 {
        let (_, processes, property) = self.subject();
        let output = Command::new(env!("CARGO"))
            .current_dir(Path::new(ROOT).join("benches/search-baseline"))
            .args(["run", "--quiet", "--release", "--locked", "--"])
            .args([processes.into(), self.crashes, self.suspicions].map(|number| number.to_string()))
            .args([property, "prune"])
            .args(self.lift.as_deref().map(|lift| if lift == "clean-crash" { "lossy" } else { "late" }))
            .output()
            .expect("cargo can be run");
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(report.starts_with(self.verdict.name()), "{report}{}", String::from_utf8_lossy(&output.stderr));
        report.split_once("seconds=").and_then(|(_, seconds)| seconds.trim().parse().ok()).expect("it reports its time")
    }
}
