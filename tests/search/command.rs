//! `roundtable search`, as a script sees it.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::listings::consensus;
use crate::{load, proposals};

fn search(scenario: &str, arguments: &str) -> (i32, String) {
    roundtable("search", scenario, arguments)
}

/// The exit code, and what was printed on standard output and then on standard error.
fn roundtable(verb: &str, scenario: &str, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_roundtable"));
    command.args([verb, "-"]).args(arguments.split(' '));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It may have refused its arguments and left already.
    _ = child.stdin.take().unwrap().write_all(scenario.as_bytes());
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn either_verdict_exits_with_0() {
    let verdict = |arguments| {
        let (code, json) = search(&proposals("flooding", 3), arguments);
        assert_eq!(code, 0);
        serde_json::from_str::<serde_json::Value>(&json).unwrap()
    };
    let holds = verdict("--break agreement --false-suspicions 1 --json");
    assert!(holds["verdict"] == "holds" && holds["states"].as_u64() > Some(1) && holds.get("scenario").is_none());
    let violated = verdict("--break agreement --false-suspicions 1 --crashes 1 --json");
    assert_eq!(violated["verdict"], "violated");
    assert_eq!(load(violated["scenario"].as_str().unwrap()).failures().count(), 0);
}

#[test]
fn a_bound_on_rounds_is_part_of_the_verdict() {
    let (paxos, arguments) = (proposals("paxos", 3), "--break agreement --false-suspicions 1 --rounds 3");
    assert!(search(&paxos, arguments).1.starts_with("# holds up to ballot 3 ("));
    let bounds = |text, arguments: &str| {
        serde_json::from_str::<serde_json::Value>(&search(text, &format!("{arguments} --json")).1).unwrap()["bounds"]
            .take()
    };
    let mut expected = serde_json::json!({ "processes": 3, "crashes": 0, "false_suspicions": 1, "restores": 0, "recoveries": 0, "rounds": 3 });
    assert_eq!(bounds(&paxos, arguments), expected);
    expected["rounds"] = serde_json::Value::Null;
    assert_eq!(bounds("algorithm group-membership\n", "--break monotonicity --false-suspicions 1"), expected);
}

#[test]
fn an_error_is_given_as_a_run_of_the_story_gives_it() {
    let text = consensus(2, "upon event ⟨ c, Init ⟩ do x := 0\nupon event ⟨ P, Crash | p ⟩ do x := min(∅)");
    let json = |said: String| serde_json::from_str::<serde_json::Value>(said.lines().next().unwrap()).unwrap();
    let answer = json(search(&text, "--break agreement --crashes 1 --json").1);
    let report = json(roundtable("run", answer["scenario"].as_str().unwrap(), "--json").1);
    assert!(answer["error"]["line"].is_u64(), "{answer}");
    assert_eq!(answer["error"], report["error"]);
}

#[test]
fn the_plain_output_is_a_scenario() {
    let (code, story) = search(&proposals("hierarchical", 3), "--break uniform-agreement --crashes 1");
    assert!(code == 0 && story.starts_with("# violated") && story.ends_with("expect uniform-agreement violated\n"));
    assert_eq!(load(&story).failures().count(), 0);
}

#[test]
fn the_files_own_terms_apply_unless_an_option_says_otherwise() {
    let set = proposals("flooding", 3) + "goal agreement violated\nallow false-suspicions 2\n";
    let no_goal = proposals("flooding", 4) + "allow crashes 2\nlift clean-crash\n";
    let attempt = set.clone() + "suspect p1 p3\n";
    for (scenario, arguments, verdict, taken) in [
        (&set, "--break agreement", "violated", "`allow false-suspicions 2`"),
        (&set, "--effort 1", "violated", "`goal agreement violated` and `allow false-suspicions 2`"),
        (&set, "--false-suspicions 1", "holds", "`goal agreement violated`"),
        (&set, "--break validity --crashes 1", "holds", "`allow false-suspicions 2`"),
        (&attempt, "--break validity", "holds", "`allow false-suspicions 1`"),
        (&no_goal, "--break agreement", "violated", "`allow crashes 2` and `lift clean-crash`"),
        (&no_goal, "--break agreement --crashes 0", "holds", "`lift clean-crash`"),
    ] {
        let (_, said) = search(scenario, arguments);
        let is_said = said.contains(&format!(" Taken from the file: {taken}.\n"));
        assert!(said.starts_with(&format!("# {verdict}")) && is_said, "{arguments}: {said}");
    }
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    let flooding = proposals("flooding", 3);
    for (scenario, arguments, cause) in [
        ("algorithm flooding\n", "--break agreement", "this run has none"),
        (&flooding, "--break agrement", "did you mean `agreement`"),
        (&flooding, "--break accuracy", "is not a property"),
        (&flooding, "--break total-order", "The choices are agreement,"),
        (&flooding, "--break agreement --lift accuracy", "clean-crash, timely-links"),
        (&flooding, "--break agreement --crashes 101", "from 0 to 100"),
        (&flooding, "--crashes 1", "--break"),
    ] {
        let (code, message) = search(scenario, arguments);
        assert!(code == 2 && message.contains(cause), "{arguments}: {message}");
    }
}
