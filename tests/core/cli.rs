//! `roundtable run --json`: what it prints, and how it exits.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

use crate::driver::{PROPOSALS, text};

pub struct Outcome {
    pub code: Option<i32>,
    /// `Null` if nothing was printed.
    pub json: Value,
    pub errors: String,
}

pub fn roundtable(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut child = Command::new(env!("CARGO_BIN_EXE_roundtable"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The command stops reading at its limit, which closes the pipe.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    child.wait_with_output().unwrap()
}

pub fn run(file: &str, input: impl AsRef<[u8]>) -> Outcome {
    let output = roundtable(&["run", file, "--json"], input);
    let json = if output.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&output.stdout).unwrap() };
    Outcome { code: output.status.code(), json, errors: String::from_utf8(output.stderr).unwrap() }
}

#[test]
fn a_consensus_report_holds_exactly_the_documented_fields() {
    let outcome = run("-", text(&format!("algorithm hierarchical; {PROPOSALS}; crash p1; drop p1 p2; suspect p3 p2")));
    let expected = json!({
        "processes": [
            {"id": "p1", "up": false, "decision": 1},
            {"id": "p2", "up": true, "decision": null},
            {"id": "p3", "up": true, "decision": null},
        ],
        "in_flight": [{"from": "p1", "to": "p3"}],
        "properties": {
            "validity": "holds", "integrity": "holds", "agreement": "holds", "uniform-agreement": "holds",
            "termination": "pending",
        },
        "assumptions": {"accuracy": "broken", "no-restart": "kept", "completeness": "kept", "reliable-links": "kept"},
        "blame": {},
        "left_out": {},
        "steps": 6, "messages_sent": 2, "bytes_stored": 0,
    });
    assert_eq!((outcome.code, outcome.json, outcome.errors.as_str()), (Some(0), expected, ""));
}

#[test]
fn a_total_order_report_holds_the_logs_of_the_last_scene() {
    let outcome =
        run("-", text("algorithm flooding; scene; algorithm logged-total-order; broadcast p2 \"\"\"é\\\"; run"));
    assert_eq!(outcome.json["processes"][0], json!({"id": "p1", "up": true, "log": [{"from": "p2", "text": "\"é\\"}]}));
    assert_eq!(outcome.json["properties"].as_object().unwrap().len(), 10);
}

#[test]
fn a_failed_expectation_in_any_scene_exits_with_1_and_still_reports() {
    let outcome = run("-", text("algorithm flooding; expect p1 decides 1; scene; algorithm flooding; crash p1"));
    assert_eq!((outcome.code, &outcome.json["steps"]), (Some(1), &json!(1)));
    assert!(outcome.errors.contains("line 2: expected `p1 decides 1`"), "{}", outcome.errors);
}

#[test]
fn bad_input_exits_with_2_and_prints_no_report() {
    for (outcome, cause) in [
        (run("-", "algorithm flooding\ncrahs p1"), "standard input: line 2: unknown command"),
        (run("-", b"algorithm total-order\nbroadcast p1 Zo\xeb"), "line 2: this line is not UTF-8"),
        (run("-", vec![b'\n'; 3 << 20]), "limit of 1 MiB"),
        (run("no-such-file.txt", ""), "no-such-file.txt"),
    ] {
        assert_eq!((outcome.code, outcome.json), (Some(2), Value::Null));
        assert!(outcome.errors.contains(cause), "{}", outcome.errors);
    }
}

#[test]
fn a_file_saved_as_utf_16_works() {
    let scenario = "\u{feff}algorithm total-order\r\nbroadcast p1 é\r\nrun";
    let outcome = run("-", scenario.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!((outcome.code, outcome.json), (Some(0), run("-", scenario).json));
}

#[test]
fn a_character_that_only_looks_like_a_line_break_is_a_space_and_gets_a_warning() {
    for (space, code) in [('\u{c}', "U+000C"), ('\u{85}', "U+0085"), ('\u{2029}', "U+2029")] {
        let outcome = run("-", format!("algorithm flooding{space}\npropose p1{space}1\nsay a{space}crash p1"));
        assert_eq!((outcome.code, &outcome.json["steps"]), (Some(0), &json!(1)));
        assert!(outcome.errors.contains(&format!("line 3: {code} may look like a line break")));
        assert!(!outcome.errors.contains("line 1"), "{}", outcome.errors);
    }
}
