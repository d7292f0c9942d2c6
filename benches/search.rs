//! Times the search on the questions of `search-questions.json`, beside the Stateright baseline. Each is asked of the
//! library's algorithm, which is compiled, and of its listings with their variables renamed, which are interpreted.
//!
//! It leaves each request and the baseline's time in `target/search-bench.json`, from which `search.mjs`
//! times the same questions in Chromium. `--no-baseline` reuses the baseline's times from that file.
//!
//! Then it times the rest of the library: what breaks each algorithm, and the slowest proof of one of its promises.

#[path = "../tests/search/table.rs"]
mod table;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use roundtable::listing::Listing;
use roundtable::scenario::Scene;
use roundtable::search::{Question, Request, Verdict, search};
use roundtable::sim::{Algorithm, Setup};
use serde::{Deserialize, Serialize};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// A search is repeated up to so many times, until it has taken so many seconds in all.
const RUNS: usize = 5;
const ENOUGH: f64 = 0.5;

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
    /// Whether it takes too long on the listings.
    #[serde(default)]
    only_compiled: bool,
}

#[derive(Serialize, Deserialize)]
struct Row {
    name: String,
    request: Request,
    renamed: Option<Request>,
    verdict: Verdict,
    baseline_seconds: Option<f64>,
}

fn main() {
    let cases: Vec<Case> = serde_json::from_str(include_str!("search-questions.json")).expect("the questions are JSON");
    let record = Path::new(ROOT).join("target/search-bench.json");
    let earlier: Option<Vec<Row>> = std::env::args().any(|argument| argument == "--no-baseline").then(|| {
        std::fs::read_to_string(&record).ok().and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    });

    let columns = format!("{:>8} {:>10} {:>7}", "states", "time", "ratio");
    println!("{:<79} {:^27} {:^27}", "Native", "compiled", "listings, renamed");
    println!("{:<58} {:<9} {:>10} {columns} {columns}", "", "verdict", "baseline");
    let (mut rows, mut ratios) = (Vec::new(), [Vec::new(), Vec::new()]);
    for case in &cases {
        let (name, request) = (case.name(), case.request(|setup| setup));
        let renamed = (!case.only_compiled).then(|| case.request(renamed));
        let baseline_seconds = match &earlier {
            Some(earlier) => earlier.iter().find(|row| row.name == name).and_then(|row| row.baseline_seconds),
            None => case.baseline.then(|| case.time_baseline()),
        };
        let baseline = baseline_seconds.map_or(String::new(), |seconds| format!("{:.0} ms", seconds * 1e3));
        print!("{name:<58} {:<9} {baseline:>10}", case.verdict.name());
        for (request, ratios) in [&request].into_iter().chain(&renamed).zip(&mut ratios) {
            let (states, seconds) = time(request, case.verdict);
            let ratio = baseline_seconds.map(|baseline| baseline / seconds);
            ratios.extend(ratio);
            let ratio = ratio.map_or(String::new(), |ratio| format!("{ratio:.0}x"));
            print!(" {states:>8} {:>7.1} ms {ratio:>7}", seconds * 1e3);
        }
        println!();
        rows.push(Row { name, request, renamed, verdict: case.verdict, baseline_seconds });
    }
    for (engine, ratios) in ["compiled", "listings"].iter().zip(ratios).filter(|(_, ratios)| !ratios.is_empty()) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("Geometric mean, {engine}: {mean:.0} times the baseline's speed");
    }
    time_the_library();
    std::fs::create_dir_all(Path::new(ROOT).join("target")).expect("the target folder can be made");
    std::fs::write(record, serde_json::to_string(&rows).expect("rows are plain data"))
        .expect("the record can be written");
}

fn time_the_library() {
    let time = |setup: &Setup, question: &Question, verdict| {
        time(&Request { scenario: table::opening(setup), question: question.lines(), memory_bytes: 1 << 30 }, verdict)
    };
    let print = |name: &str, property: &str, verdict: Verdict, (states, seconds): (u64, f64)| {
        println!("{name:<36} {property:<21} {:<9} {states:>8} {:>7.1} ms", verdict.name(), seconds * 1e3);
    };
    println!("\nNative, the rest of the library");
    for setup in &table::interpreted() {
        for &(name, property, terms) in table::BREAKS.iter().filter(|(name, ..)| *name == setup.name()) {
            let (setup, verdict) = (&table::setup(name), Verdict::Violated);
            print(name, property, verdict, time(setup, &table::breaking(setup, property, terms), verdict));
        }
        let proofs =
            table::promises(setup).into_iter().map(|(it, question)| (it, time(setup, &question, Verdict::Holds)));
        let (property, slowest) =
            proofs.max_by(|one, other| one.1.1.total_cmp(&other.1.1)).expect("it promises something");
        print(setup.name(), property.name(), Verdict::Holds, slowest);
    }
}

/// The same stack, with every module edited.
fn renamed(setup: Setup) -> Setup {
    let layers = setup.stack.layers.iter().enumerate();
    let renamed = layers.fold(setup.clone(), |edited, (index, layer)| {
        // The outcome of a logged stack goes by these names.
        let fixed: &[&str] = if index == 0 && setup.is_logged() { &["decision", "delivered"] } else { &[] };
        edited.with_text(index as u8, Some(&with_primes(&layer.listing, fixed))).expect("it reads as before")
    });
    assert!(renamed.stack.layers.iter().all(|layer| layer.is_edited()));
    renamed
}

/// The text without comments, and with a prime on each variable that is not `fixed`.
fn with_primes(listing: &Listing, fixed: &[&str]) -> String {
    let mut text = String::new();
    for line in listing.text.lines().zip(1..).filter(|(_, number)| !listing.absent_lines.contains(number)) {
        let code = line.0.split("//").next().unwrap_or_default().to_owned() + "\n";
        for piece in code.split_inclusive(|c: char| !c.is_alphanumeric()) {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            let is_renamed = listing.variable(word).is_some() && !fixed.contains(&word) && !code.starts_with("Assumes");
            text.extend([word, if is_renamed { "'" } else { "" }, &piece[word.len()..]]);
        }
    }
    text
}

/// The states and the median time, from the request's text to the finished answer. Runs share nothing.
fn time(request: &Request, verdict: Verdict) -> (u64, f64) {
    let (mut runs, began) = (Vec::new(), Instant::now());
    while runs.len() < RUNS && began.elapsed().as_secs_f64() < ENOUGH {
        let started = Instant::now();
        let answer = search(request, &mut |_| {}).expect("the request is well formed");
        assert_eq!(answer.verdict, verdict, "{request:?}");
        runs.push((answer.states, started.elapsed().as_secs_f64()));
    }
    runs.sort_by(|one, other| one.1.total_cmp(&other.1));
    runs[runs.len() / 2]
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

    fn request(&self, edit: fn(Setup) -> Setup) -> Request {
        let (algorithm, processes, property) = self.subject();
        let mut setup = String::new();
        Scene::new(edit(Setup::new(Algorithm::from_key(algorithm).expect("the library has it"), processes)))
            .write_to(&mut setup);
        let requests: String = if algorithm.ends_with("total-order") {
            "broadcast p1 a\nbroadcast p2 b\n".into()
        } else {
            (1..=processes).map(|i| format!("propose p{i} {i}\n")).collect()
        };
        let lifted = self.lift.as_ref().map_or(String::new(), |lift| format!("lift {lift}\n"));
        let allowed = format!("allow crashes {}\nallow false-suspicions {}\n", self.crashes, self.suspicions);
        Request {
            scenario: setup + &requests,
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
