//! Times `roundtable check` on a class in which no two listings are the same, and prints a Markdown table.
//!
//! A number as the argument sets the size of the class. It exits with 1 if eighty would take a minute or more.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use roundtable::listing::library;
use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const CLASS: usize = 80;
const GOAL_SECONDS: f64 = 60.0;

/// For each, a piece of a solution and what takes its place.
type Mistakes = [(&'static str, &'static str); 2];

/// An exercise, the library's listing that solves it, and changes that spoil that.
const CASES: [(&str, &str, Mistakes); 2] = [
    (
        "01-reliable-with-no-detector",
        "eager-reliable-broadcast",
        [("trigger ⟨ beb, Broadcast | [DATA, origin, m] ⟩", ""), ENDLESS],
    ),
    ("02-uniform-with-no-detector", "majority-ack-uniform-broadcast", [("> N/2", "> 0"), ENDLESS]),
];
const ENDLESS: (&str, &str) = ("student :=", "while TRUE do spin := 0\n    student :=");

/// Three in four are right, since a proof takes longer than a counterexample. A variable makes each a listing of its own.
fn hand_in(solution: &str, mistakes: Mistakes, student: usize) -> String {
    let own = solution.replacen("Init ⟩ do\n", &format!("Init ⟩ do\n    student := {student}\n"), 1);
    let Some((right, wrong)) = mistakes.get(student % 8) else { return own };
    assert!(own.contains(right), "the solution has no `{right}`");
    own.replace(right, wrong)
}

fn main() -> ExitCode {
    let size = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(CLASS);
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    println!("| Exercise | Hand-ins | Solved | Seconds on {cores} cores |\n|---|---|---|---|");
    let mut is_met = true;
    for (exercise, solution, mistakes) in CASES {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("class").join(exercise);
        _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).expect("the target folder can be written");
        let solution = library::find(solution).expect("the library has it").text();
        for student in 0..size {
            fs::write(folder.join(format!("student-{student:02}.txt")), hand_in(&solution, mistakes, student))
                .expect("the target folder can be written");
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_roundtable"));
        command.args(["check", "--json", &format!("{ROOT}/static/exercises/{exercise}.txt")]).arg(&folder);
        let start = Instant::now();
        let output = command.output().expect("the command runs");
        let seconds = start.elapsed().as_secs_f64();
        let marks: Value = serde_json::from_slice(&output.stdout).expect("the command prints JSON");
        let rows = marks["rows"].as_array().expect("it has rows");
        let solved = rows.iter().filter(|row| row["solved"] == true).count();
        assert_eq!(solved, (0..size).filter(|student| student % 8 >= mistakes.len()).count(), "{marks}");
        assert!(rows.iter().all(|row| row["same_as"][0].is_null()), "{marks}");
        println!("| {exercise} | {size} | {solved} | {seconds:.1} |");
        is_met &= seconds * CLASS as f64 / (size as f64) < GOAL_SECONDS;
    }
    ExitCode::from(u8::from(!is_met))
}
