//! Verifying: the library keeps its promises, planted bugs are found, and nothing is claimed beyond what was finished.

use std::io::Write;
use std::process::{Command, Stdio};

use roundtable::check::{Assumption, Property, Status};
use roundtable::homework::verify::requests::{Variation, awkward, other_votes};
use roundtable::homework::verify::{Finding, Level, Lifted, Plan, Survey, probe, verify};
use roundtable::listing::library;
use roundtable::scenario::{Expectation, Faults, Playback, Scene};
use roundtable::search::{self, Options, Question, Verdict};
use roundtable::sim::{Algorithm, Setup};
use serde_json::{Value, json};

fn setup(text: &str) -> Setup {
    Playback::load(text).unwrap().last().scene().setup.clone()
}

fn survey(text: &str) -> Survey {
    Survey::of(Playback::load(text).unwrap().last().scene(), &mut |_, _| {}).unwrap()
}

fn findings(plan: &Plan) -> Vec<Finding> {
    verify(plan, &mut |_, _| {}).unwrap()
}

/// One of the library's listings, with a change.
fn changed(name: &str, old: &str, new: &str) -> String {
    let text = library::find(name).unwrap().text();
    assert!(text.contains(old), "{name} has no {old}");
    text.replacen(old, new, 1)
}

fn consensus(uses: &str, rules: &str) -> String {
    format!("Implements: Consensus, instance c.\nUses: BestEffortBroadcast, instance beb{uses}.\n{rules}\n")
}

fn command(text: &str, arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_roundtable"));
    command.args(["verify", "-"]).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn json_of(text: &str) -> (i32, Value) {
    let (code, said) = command(text, &["--json"]);
    (code, serde_json::from_str(&said).expect(&said))
}

#[test]
fn the_library_keeps_its_promises_between_two_processes() {
    for algorithm in Algorithm::all().into_iter().filter(|it| !it.key().contains('/')) {
        let mut plan = Plan { total_work: 2_000_000, ..Plan::of(&Setup::new(algorithm, 3)) };
        plan.levels.retain(|level| level.processes == 2);
        for finding in findings(&plan) {
            assert_eq!(finding.stories, [], "{}", algorithm.key());
        }
    }
}

#[test]
#[ignore = "takes minutes: cargo test --release --test homework whole_library -- --ignored"]
fn the_whole_library_verifies() {
    for algorithm in Algorithm::all() {
        let scene = roundtable::scenario::Scene::new(Setup::new(algorithm, 3));
        for finding in Survey::of(&scene, &mut |_, _| {}).unwrap().findings {
            assert!(finding.stories.is_empty() && !finding.proved.is_empty(), "{}: {finding:?}", algorithm.key());
        }
    }
}

#[test]
fn planted_bugs_are_found_with_the_fewest_faults() {
    let (calm, crash) = (Faults::default(), Faults::new(1, 0, 0, 0));
    for (name, old, new, property, faults) in [
        ("flooding", " ∧ receivedfrom[round] = receivedfrom[round − 1]", "", "agreement", crash),
        ("eager-reliable-broadcast", "trigger ⟨ beb, Broadcast | [DATA, origin, m] ⟩", "", "agreement", crash),
        ("majority-voting", "#(acks) > N/2", "#(acks) > 0", "regularity", calm),
        ("majority-voting", "#(acks) > N/2", "#(acks) = N", "termination", crash),
        ("two-phase-commit", "if v = COMMIT then", "if v ≠ ⊥ then", "commit-validity", calm),
    ] {
        let plan = Plan { stops_at_a_break: true, ..Plan::of(&setup(&changed(name, old, new))) };
        let broken: Vec<Finding> = findings(&plan).into_iter().filter(|it| !it.stories.is_empty()).collect();
        let [Finding { property: found, stories, .. }] = &broken[..] else { panic!("{name}: {broken:?}") };
        assert_eq!((found.name(), stories[0].level.faults), (property, faults), "{name}");
        let replay = Playback::load(&stories[0].scenario).unwrap();
        assert_eq!((replay.last().end().status(*found), replay.failures().count()), (Status::Violated, 0));
        assert!(stories[0].scenario.contains(&format!("expect {property} violated")));
    }
}

#[test]
fn one_search_for_several_properties_agrees_with_one_for_each() {
    let mut verdicts = Vec::new();
    for name in ["best-effort-broadcast", "lazy-reliable-broadcast", "hierarchical", "read-one-write-all"] {
        let setup = &setup(&format!("algorithm {name}"));
        let mut text = String::new();
        roundtable::scenario::Scene::opening(setup.clone()).write_to(&mut text);
        for faults in [Faults::default(), Faults::new(1, 0, 0, 0)] {
            let (properties, levels) = (Property::of(setup).to_vec(), vec![Level { processes: 3, faults }]);
            for finding in findings(&Plan { properties, levels, ..Plan::of(setup) }) {
                let (start, question) = (Playback::load(&text).unwrap(), Question::breaking(finding.property, faults));
                let alone = search::answer(&text, &start, &question, Options::default(), &mut |_| {}).unwrap();
                assert_eq!(finding.verdict(), alone.verdict, "{name}, {faults:?}: {finding:?}");
                verdicts.push(alone.verdict);
            }
        }
    }
    assert!(verdicts.contains(&Verdict::Holds) && verdicts.contains(&Verdict::Violated));
    assert_eq!(
        Expectation::AnyViolated(vec![Property::Validity, Property::Integrity]).to_string(),
        "validity or integrity violated"
    );
}

#[test]
fn safety_is_tried_without_the_assumptions_for_liveness() {
    // Whoever hears of p1's crash decides alone, which only `coordinator-up` would excuse.
    let rash = "do\n    correct := correct \\ {p}\n    if p = p1 ∧ decision = ⊥ then trigger ⟨ nbac, Decide | COMMIT ⟩";
    let survey = survey(&changed("two-phase-commit", "do correct := correct \\ {p}", rash));
    let verdict = |property| survey.verdict(survey.findings.iter().find(|it| it.property == property).unwrap());
    assert_eq!([Property::CommitValidity, Property::Termination].map(verdict), [Verdict::Violated, Verdict::Holds]);
}

#[test]
fn a_plan_may_assume_less_than_the_headers() {
    let mut plan = Plan::of(&setup("algorithm hierarchical"));
    plan.levels = Level { processes: 2, faults: Faults::new(0, 1, 0, 0) }.and_below();
    assert!(findings(&plan).iter().all(|it| it.verdict() == Verdict::Holds && it.proved[0].false_suspicions == 0));
    plan.assumptions.retain(|&it| it != Assumption::Accuracy);
    assert_eq!(findings(&plan)[0].verdict(), Verdict::Violated);
}

#[test]
fn nothing_holds_beyond_the_work_that_was_allowed() {
    let plan = Plan { total_work: 300_000, ..Plan::of(&setup("algorithm all-ack-uniform-broadcast")) };
    for finding in findings(&plan) {
        assert_eq!(finding.verdict(), Verdict::Unknown);
        assert!(finding.proved.iter().all(|proof| proof.processes == 2), "{finding:?}");
    }
}

#[test]
fn a_run_that_never_falls_quiet_proves_no_liveness() {
    let rules = "upon event ⟨ c, Propose | v ⟩ do if self = p1 then trigger ⟨ pl, Send | p2, [PING] ⟩
upon event ⟨ pl, Deliver | p, [PING] ⟩ do trigger ⟨ pl, Send | p, [PING] ⟩";
    let (code, json) =
        json_of(&consensus("; PerfectPointToPointLinks, instance pl", &format!("Assumes: no-crash.\n{rules}")));
    let verdict = |name: &str| json["properties"][name]["verdict"].as_str().unwrap();
    assert_eq!((code, verdict("agreement"), verdict("termination")), (0, "holds", "unknown"));
}

#[test]
fn what_is_unknown_with_three_requests_may_be_proved_with_two() {
    let listing = "Implements: BestEffortBroadcast, instance beb.
Uses: PerfectPointToPointLinks, instance pl.
upon event ⟨ beb, Init ⟩ do heard := 0
upon event ⟨ beb, Broadcast | m ⟩ do forall q ∈ Π do trigger ⟨ pl, Send | q, [DATA, m] ⟩
upon event ⟨ pl, Deliver | p, [DATA, m] ⟩ do
    heard := heard + 1
    if heard = 3 ∧ p ≠ self then trigger ⟨ pl, Send | p, [PING] ⟩ else trigger ⟨ beb, Deliver | p, m ⟩
upon event ⟨ pl, Deliver | p, [PING] ⟩ do trigger ⟨ pl, Send | p, [PING] ⟩";
    let (said, sound) = (command(listing, &[]).1, command("algorithm best-effort-broadcast", &[]).1);
    let note = "With only broadcast p1 a and later broadcast p2 c, every promise is also proved among three";
    let words = Vec::from_iter(said.split_whitespace()).join(" ");
    assert!(words.contains(note) && words.contains("? unknown") && !sound.contains("With only"), "{said}");
}

#[test]
fn a_stall_counts_only_if_it_outlasts_an_eventual_detectors_mistake() {
    let waiting = |restore: &str| {
        let rules = format!(
            "Assumes: no-crash.
upon event ⟨ c, Init ⟩ do suspected := ∅; value := ⊥; done := FALSE
upon event ⟨ c, Propose | v ⟩ do if self = p1 then trigger ⟨ beb, Broadcast | [VALUE, v] ⟩
upon event ⟨ beb, Deliver | p, [VALUE, v] ⟩ do value := v
upon event ⟨ ◇P, Suspect | p ⟩ do suspected := suspected ∪ {{p}}
upon event ⟨ ◇P, Restore | p ⟩ do suspected := {restore}
upon ¬done ∧ value ≠ ⊥ ∧ suspected = ∅ do
    done := TRUE
    trigger ⟨ c, Decide | value ⟩"
        );
        let plan = Plan::of(&setup(&consensus("; EventuallyPerfectFailureDetector, instance ◇P", &rules)));
        findings(&Plan { properties: vec![Property::Termination], ..plan })[0].verdict()
    };
    assert_eq!([waiting("suspected \\ {p}"), waiting("suspected")], [Verdict::Unknown, Verdict::Violated]);
}

#[test]
fn each_assumption_of_flooding_is_shown_to_matter() {
    let survey = survey("algorithm flooding");
    assert_eq!(survey.lifted.len(), 6);
    for (assumption, lifted) in &survey.lifted {
        match lifted {
            Lifted::Breaks(property, story) => {
                let replay = Playback::load(&story.scenario).unwrap();
                let end = replay.last().end();
                assert!(end.status(*property) == Status::Violated && end.breach(*assumption).is_some());
            }
            other => assert!(matches!(other, Lifted::Untried(_)) && *assumption == Assumption::ReliableLinks),
        }
    }
}

#[test]
fn the_command_names_the_bounds_of_a_proof_and_lifting_fails_nothing() {
    let (code, json) = json_of("algorithm hierarchical\npropose p1 1\nsuspect p2 p1\n");
    let bounds =
        json!({"processes": 4, "crashes": 2, "false_suspicions": 0, "restores": 0, "recoveries": 0, "rounds": null});
    assert_eq!((code, &json["properties"]["agreement"]["bounds"]), (0, &bounds));
    assert_eq!(json["properties"].as_object().unwrap().len(), 4, "uniform agreement is not promised");
    assert_eq!(json["assumptions"]["accuracy"]["breaks"], "agreement");
    assert_eq!(command("algorithm nonsense", &[]).0, 2);
}

#[test]
fn the_command_tells_a_bare_listings_story() {
    let listing = consensus("", "upon event ⟨ c, Propose | v ⟩ do trigger ⟨ c, Decide | v ⟩");
    let (code, json) = json_of(&listing);
    let agreement = &json["properties"]["agreement"];
    assert_eq!((code, &agreement["verdict"]), (1, &json!("violated")));
    let story = Playback::load(agreement["scenario"].as_str().unwrap()).unwrap();
    assert_eq!(story.last().end().status(Property::Agreement), Status::Violated);
    let (_, said) = command(&listing, &[]);
    assert!(said.contains("✗ broken") && said.contains("\nprocesses 2\npropose p1 1\npropose p2 2\n"), "{said}");
}

#[test]
fn a_rule_that_cannot_run_is_a_finding() {
    let rules = "upon event ⟨ c, Propose | v ⟩ do trigger ⟨ beb, Broadcast | [VALUE, v] ⟩
upon event ⟨ beb, Deliver | p, [VALUE, v] ⟩ do if v = 3 then trigger ⟨ c, Decide | min(∅) ⟩";
    let (code, json) = json_of(&consensus("", rules));
    let validity = &json["properties"]["validity"];
    assert_eq!((code, &validity["verdict"], &validity["error"]["line"]), (1, &json!("violated"), &json!(4)));
}

#[test]
fn a_scenarios_own_requests_are_tried_too() {
    let listing = changed("flooding", "settle(min(proposals[round]))", "settle(max({1, min(proposals[round])}))");
    let validity = |requests: &str| {
        let survey = survey(&format!("listing\n{listing}\nend listing\nprocesses 2\n{requests}"));
        survey.verdict(survey.findings.iter().find(|it| it.property == Property::Validity).unwrap())
    };
    assert_eq!([validity(""), validity("propose p1 5\nrun\npropose p2 0\n")], [Verdict::Holds, Verdict::Violated]);
}

#[test]
fn what_the_first_requests_cannot_show_is_found_with_others() {
    use Property::{Atomicity, CausalOrder, CommitValidity, Regularity, Validity};
    let (ask, write) = (
        "ASKING\n    trigger ⟨ beb, Broadcast | [READ, rid]",
        "WRITING\n    trigger ⟨ beb, Broadcast | [WRITE, rid, ts + 1, rank(self), v]",
    );
    for (name, old, new, property) in [
        ("majority-voting", "if ts' > ts then (ts, val)", "(ts, val)", Regularity),
        (
            "read-impose-write-majority",
            "if ts' > ts then (ts, val) := (ts', v')",
            "if v' > val then val := v'",
            Atomicity,
        ),
        ("read-impose-write-majority", "        reading := FALSE\n", "", Atomicity),
        ("read-impose-write-consult-majority", ask, write, Atomicity),
        ("terminating-reliable-broadcast", "if p = s then propose", "propose", Validity),
        ("no-waiting-causal-broadcast", "past := []", "past := ∅", CausalOrder),
        ("two-phase-commit", "if v = COMMIT then", "if v = COMMIT ∨ p = p1 then", CommitValidity),
    ] {
        let setup = setup(&changed(name, old, new));
        let breaks = |(_, requests): Variation| {
            let levels = Level { processes: 3, faults: Faults::new(1, 0, 0, 0) }.and_below().split_off(2);
            let plan = Plan { requests, levels, properties: vec![property], work: 4_000_000, ..Plan::of(&setup) };
            probe(&plan).unwrap()[0].verdict() == Verdict::Violated
        };
        let first = Scene::opening(setup.clone()).requests();
        assert!(
            [other_votes(&setup, &first), awkward(&setup, &first)].concat().into_iter().any(breaks),
            "{name}: {new}"
        );
    }
    let (code, said) = command(&changed("terminating-reliable-broadcast", "if p = s then propose", "propose"), &[]);
    assert!(code == 1 && said.contains("later broadcast p1 a"), "{said}");
}

#[test]
fn the_table_says_what_a_promise_rests_on() {
    assert!(command("algorithm two-phase-commit", &[]).1.contains("Termination, if p1 stays up"));
}

#[test]
fn a_listing_that_names_p3_is_not_tried_without_it() {
    let listing = changed(
        "two-phase-commit",
        "Send | p1, [VOTE, v] ⟩",
        "Send | p1, [VOTE, v] ⟩; trigger ⟨ pl, Send | p3, [HELLO] ⟩ // not p4",
    );
    let listing = listing + "\nupon event ⟨ pl, Deliver | p, [HELLO] ⟩ do correct := correct\n";
    for finding in findings(&Plan::of(&setup(&listing))) {
        assert!(
            finding.verdict() == Verdict::Holds && finding.proved.iter().all(|it| it.processes == 3),
            "{finding:?}"
        );
    }
}
