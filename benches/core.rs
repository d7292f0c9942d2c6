//! Times the simulator, the scenario language and `roundtable run`, and prints Markdown tables.
//!
//! Each figure is the median of several runs. It exits with 1 if ten times the broadcasts take more than
//! fifteen times as long.

use std::hint::black_box;
use std::io::Write;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use roundtable::scenario::{Line, Playback, Script, limits};

const GROWTH_GOAL: f64 = 15.0;
const STACKS: [(&str, &str); 3] = [
    ("6.1 over 5.1", "algorithm total-order\n"),
    ("6.1 over 5.7", "algorithm total-order\nconsensus leader-driven\n"),
    ("6.12", "algorithm logged-total-order\n"),
];

/// Neither making the input nor dropping the output is timed.
fn median<I, O>(runs: usize, mut input: impl FnMut(usize) -> I, mut work: impl FnMut(I) -> O) -> Duration {
    let time = |run| {
        let input = input(run);
        let start = Instant::now();
        let _output = black_box(work(input));
        start.elapsed()
    };
    let mut times: Vec<Duration> = (0..runs).map(time).collect();
    times.sort_unstable();
    times[runs / 2]
}

fn broadcasts(setup: &str, count: usize, between: &str) -> String {
    let lines: String = (0..count).map(|n| format!("broadcast p{} m{n}\n{between}", n % 3 + 1)).collect();
    format!("{setup}{lines}run\n")
}

fn load(text: &str) -> Playback {
    Playback::load(text).expect("the benchmark's scenarios are valid")
}

/// Returns whether every row meets the goal.
fn growth() -> bool {
    println!("| Three processes | 500 broadcasts | 5,000 | Time ratio | Bytes stored ratio | Steps per second |");
    println!("|---|--:|--:|--:|--:|--:|");
    let mut is_met = true;
    for (name, setup) in STACKS {
        for (pace, between) in [("one by one", "run\n"), ("in a burst", "")] {
            let [(small, few), (large, many)] = [500, 5_000].map(|count| {
                let text = broadcasts(setup, count, between);
                (median(9, |_| &text, |text| load(text)), load(&text).last().end().world.clone())
            });
            let ratio = large.div_duration_f64(small);
            let bytes = match few.costs.bytes_stored {
                0 => "none stored".into(),
                stored => format!("{:.1}", many.costs.bytes_stored as f64 / stored as f64),
            };
            let speed = many.steps as f64 / large.as_secs_f64();
            println!("| {name}, {pace} | {small:.1?} | {large:.1?} | {ratio:.1} | {bytes} | {speed:.0} |");
            is_met &= ratio <= GROWTH_GOAL;
        }
    }
    is_met
}

/// A run of 6.12 with exactly this many steps.
fn run_of(steps: usize) -> Playback {
    let long = load(&broadcasts(STACKS[2].1, steps / 10, "run\n"));
    load(&Script { scenes: vec![long.last().scene_until(steps)] }.text())
}

fn history() {
    let [short, long] = [200, 20_000].map(|steps| {
        let playback = run_of(steps);
        let run = playback.last();
        let anywhere = |sample: usize| sample * 7_919 % steps;
        let line = Line::parse("broadcast p2 more", &run.scene().setup).expect("a valid line");
        let fork = |step| {
            let (mut branch, mut scene) = (playback.clone(), run.scene_until(step));
            scene.lines.push(line.clone());
            branch.retarget(Script { scenes: vec![scene] });
            branch.finished()
        };
        let step = |(mut moment, step): (roundtable::check::Moment, usize)| {
            moment.replay(&run.steps()[step]);
            moment
        };
        [
            median(501, |sample| (run.moment_at(anywhere(sample)), anywhere(sample)), step),
            median(501, anywhere, |step| run.moment_at(step)),
            median(101, anywhere, fork),
        ]
    });
    println!("| 6.12, at any step | Run of 200 steps | Run of 20,000 |\n|---|--:|--:|");
    for (index, name) in ["Step", "Seek", "Fork"].iter().enumerate() {
        println!("| {name} | {:.1?} | {:.1?} |", short[index], long[index]);
    }
}

fn run_command(text: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_roundtable"));
    command.args(["run", "-", "--json"]).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut child = command.spawn().expect("the command is built with the benchmark");
    child.stdin.take().expect("a pipe").write_all(text.as_bytes()).expect("the command reads its input");
    assert!(child.wait().is_ok_and(|status| status.success()));
}

fn whole_files() {
    let block = "broadcast p1 \"two words\"\ndeliver p1 p2 2  # a comment\nsay A caption.\nexpect total-order holds\n";
    let mebibyte = STACKS[0].1.to_owned() + &block.repeat(limits::TEXT_BYTES / block.len() - 1);
    println!("| Whole files | Time |\n|---|--:|");
    println!("| Parse 1 MiB | {:.1?} |", median(9, |_| &mebibyte, |text| Script::parse(text).expect("a valid text")));
    for (name, text) in [
        ("a false suspicion in 5.1", include_str!("../tests/stories/flooding-slow-process.txt").to_owned()),
        ("5,000 broadcasts in 6.12", broadcasts(STACKS[2].1, 5_000, "run\n")),
        (
            "500 broadcasts among 12, shuffled",
            broadcasts("algorithm total-order\nprocesses 12\norder random 1\n", 500, ""),
        ),
    ] {
        println!("| `roundtable run --json`, {name} | {:.1?} |", median(5, |_| &text, |text| run_command(text)));
    }
}

fn main() -> ExitCode {
    let is_met = growth();
    println!();
    history();
    println!();
    whole_files();
    if !is_met {
        eprintln!("ten times the broadcasts took more than {GROWTH_GOAL} times as long");
    }
    ExitCode::from(u8::from(!is_met))
}
