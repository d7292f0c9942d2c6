//! Every exercise that comes with the site, with a solution and a plausible wrong answer, and the ways to cheat.

use std::fs;
use std::path::Path;

use roundtable::homework::{Assignment, Mark};
use roundtable::scenario::link::Address;
use roundtable::scenario::{Playback, Script};

/// The file of this folder whose name starts with this number.
pub fn file(folder: &str, number: &str) -> String {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap().map(Result::unwrap);
    let found = entries.into_iter().find(|entry| entry.file_name().to_str().unwrap().starts_with(number));
    fs::read_to_string(found.unwrap_or_else(|| panic!("{folder} has no {number}")).path()).unwrap()
}

pub fn exercise(number: &str) -> String {
    file("static/exercises", number)
}

pub fn answer(number: &str) -> String {
    file("tests/homework/answers", number)
}

pub fn mark_as(set: &str, hand_in: &str, student: &str) -> Mark {
    Assignment::read(set).unwrap().mark(&Address { text: hand_in.into(), ..Address::default() }, student)
}

#[track_caller]
pub fn solves(set: &str, hand_in: &str) -> String {
    let mark = mark_as(set, hand_in, "");
    assert!(mark.solved, "{}\n{}", mark.reason, mark.counterexample.unwrap_or_default());
    mark.reason
}

/// Any counterexample must itself be a scenario whose claims are true.
#[track_caller]
pub fn fails(set: &str, hand_in: &str, why: &str) -> Mark {
    let mark = mark_as(set, hand_in, "");
    assert!(!mark.solved && mark.reason.contains(why), "{}", mark.reason);
    if let Some(story) = &mark.counterexample {
        assert_eq!(Playback::load(story).unwrap().failures().next(), None);
    }
    assert!(mark.counterexample.is_some() || !mark.reason.contains("is violated"));
    mark
}

#[track_caller]
pub fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "there is no `{old}`");
    text.replace(old, new)
}

fn given(number: &str) -> String {
    Script::parse(&exercise(number)).unwrap().scenes[0].setup.stack.top().listing.text.to_string()
}

/// The same exercise, quicker to prove.
fn between_two(number: &str) -> String {
    edited(&edited(&exercise(number), "processes 3", "processes 2"), "propose p3 3\n", "")
}

fn mended_lazy_broadcast() -> String {
    let text = edited(&given("03"), "correct := Π;", "correct := Π; seen := ∅;");
    edited(&text, "if m ∉ from[s] then", "if m ∉ seen then\n        seen := seen ∪ {m}")
}

fn flooding_for(rounds: &str) -> String {
    edited(&edited(&given("10"), "round < 1", &format!("round < {rounds}")), "round = 1", &format!("round = {rounds}"))
}

const RELAY: &str = "        trigger ⟨ beb, Broadcast | [DATA, s, m] ⟩\n";

/// Each number, a part of its solution, what a wrong answer has there, and why that is wrong.
const WRITTEN: &[(&str, &str, &str, &str)] = &[
    ("01", RELAY, "", "agreement is violated among 3 processes with 1 crash"),
    ("02", "> N/2", "> 0", "uniform-agreement is violated"),
    ("15", "if ¬decided then", "if p = self then", "agreement is violated"),
    ("16", "if v ≠ FAILED then values := values ∪ {v}", "values := {v}", "is violated"),
    ("18", "upon event ⟨ P, Crash | p ⟩ do announce(ABORT)", "", "termination is violated"),
    ("19", "    if v = ABORT then outcome := ABORT\n", "", "commit-validity is violated"),
];

/// Each number, and a run that breaks its listing. `None` if there is no such run.
const JUDGED: &[(&str, Option<&str>)] = &[
    ("04", None),
    ("05", Some("deliver p1 p2\ncrash p1\ndrop p1 p3\nrun")),
    ("06", Some("suspect p1 p2\nsuspect p1 p3\ncrash p1\ndrop p1 p2\ndrop p1 p3\nrun")),
    ("07", Some("crash p3\nrun")),
    ("08", Some("deliver p1 p3\ndeliver p3 p1\nread p2\ndeliver p2 p4\ndeliver p4 p2")),
    ("09", Some(include_str!("answers/09.txt"))),
    ("11", Some("suspect p2 p1\nrun")),
    ("12", Some(include_str!("answers/12.txt"))),
    ("13", None),
    ("14", Some(include_str!("answers/14.txt"))),
    ("17", None),
    ("20", Some(include_str!("answers/20.txt"))),
];

#[test]
fn every_exercise_is_tested_here() {
    let count = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("static/exercises")).unwrap().count();
    assert_eq!(count, WRITTEN.len() + JUDGED.len() + ["03", "10"].len());
}

#[test]
fn each_algorithm_to_write_has_a_solution_and_a_wrong_answer() {
    for &(number, right, wrong, why) in WRITTEN {
        let set = exercise(number);
        solves(&set, &answer(number));
        fails(&set, &edited(&answer(number), right, wrong), why);
        // As it is given, it does nothing.
        fails(&set, &set, "is violated");
    }
}

#[test]
fn each_algorithm_to_mend_is_broken_and_can_be_mended() {
    fails(&exercise("03"), &given("03"), "the no-duplication property is violated");
    solves(&exercise("03"), &mended_lazy_broadcast());
    let never_relays = edited(&mended_lazy_broadcast(), "        from[s] := from[s] ∪ {m}\n", "");
    fails(&exercise("03"), &never_relays, "agreement is violated");

    fails(&exercise("10"), &given("10"), "agreement is violated");
    solves(&exercise("10"), &flooding_for("2"));
    fails(&exercise("10"), &flooding_for("N − 1"), "36 messages");
}

#[test]
fn each_variant_is_judged_by_a_run_or_by_a_claim() {
    for &(number, refutation) in JUDGED {
        let set = exercise(number).replace("seed 2027\n", "");
        let claim = format!("{set}claim correct\n");
        fails(&set, &format!("{set}run\n"), "makes no claim");
        match refutation {
            Some(run) => {
                assert!(solves(&set, &format!("{claim}{run}\n")).contains("is violated"), "{number}");
                assert!(fails(&set, &claim, "there is a run that breaks it").counterexample.is_some());
            }
            None => _ = solves(&set, &claim),
        }
    }
}

#[test]
fn a_run_must_keep_to_the_terms_of_the_question() {
    let (lazy, hierarchical) = (exercise("04"), exercise("11"));
    let missed = "detection manual\ndeliver p1 p2\ncrash p1\ndrop p1 p3\nrun\n";
    fails(&lazy, &format!("{lazy}lift completeness\n{missed}"), "a crash goes unnoticed");
    fails(&lazy, &format!("{lazy}drop p1 p2\nrun\n"), "only the messages of a process that is down");
    let more = format!("{hierarchical}allow false-suspicions 9\nsuspect p2 p1\nsuspect p3 p1\nrun\n");
    fails(&hierarchical, &more, "allows 1 false suspicion");
    // It does not promise uniform agreement.
    let set = edited(&hierarchical, "false-suspicions", "crashes");
    fails(&set, &format!("{set}crash p1\ndrop p1 p2\ndrop p1 p3\nrun\n"), "nothing that is required is broken");
    let claimed = more.replace("suspect p2", "claim correct\nsuspect p2");
    fails(&hierarchical, &claimed, "This run does not count: ");
    let other = edited(&lazy, "lazy-reliable-broadcast", "eager-reliable-broadcast");
    fails(&lazy, &format!("{other}claim correct\n"), "another algorithm");
    fails(&lazy, &format!("{}{missed}", edited(&lazy, "lazy-reliable", "best-effort")), "another algorithm");
    let register = exercise("08").replace("seed 2027", "allow crashes 3");
    fails(&register, &format!("{register}crash p2\ncrash p3\ncrash p4\nrun\n"), "allows 1 crash");
}

#[test]
fn a_run_to_find_has_a_wrong_answer() {
    for number in ["13", "14", "15"] {
        let set = file("static/challenges", number);
        solves(&set, &(set.clone() + &file("tests/solutions", number)));
        fails(&set, &format!("{set}run\n"), "is not met");
    }
}

#[test]
fn the_header_is_the_lecturers() {
    let (set, lazy) = (exercise("01"), edited(&answer("01"), RELAY, ""));
    let header = |lines: &str| edited(&lazy, "instance beb.", &format!("instance beb{lines}."));
    fails(&set, &edited(&lazy, "ReliableBroadcast", "BestEffortBroadcast"), "implements BestEffortBroadcast");
    fails(&set, &header("; PerfectFailureDetector, instance P"), "it uses PerfectFailureDetector");
    fails(&set, &header("; UniformReliableBroadcast, instance urb"), "it uses UniformReliableBroadcast");
    fails(&set, &header(".\nAssumes: no-crash"), "(the exercise does not grant no-crash)");
    fails(&set, &header(".\nPromises: validity"), "agreement is violated");
    let many = edited(&answer("15"), "instance tob", "instance tob; TotalOrderBroadcast, instance other");
    fails(&exercise("15"), &many, "only 1 instance of TotalOrderBroadcast");
    // What is granted need not be repeated.
    solves(&exercise("10"), &edited(&flooding_for("2"), "Assumes: clean-crash, timely-links.\n", ""));
    let strict =
        edited(&exercise("10"), "allow crashes 1", "allow crashes 1\nlift timely-links\nallow false-suspicions 2");
    fails(&strict, &flooding_for("2"), "agreement is violated");
}

#[test]
fn nothing_but_the_listing_on_top_is_taken_from_a_hand_in() {
    let (set, lazy) = (exercise("01"), edited(&answer("01"), RELAY, ""));
    let own_terms = "exercise write\nrequire validity\nallow crashes 0\nprobes off\n";
    fails(&set, &format!("processes 2\nlisting\n{lazy}end listing\nbroadcast p2 z\n{own_terms}"), "agreement");
    let guarded = edited(&answer("01"), RELAY, &format!("{} // without: luck\n", RELAY.trim_end()));
    fails(&set, &format!("without luck\nlisting\n{guarded}end listing\n"), "agreement is violated");

    // Over a uniform broadcast, passing each entry on would do.
    let relay = "Implements: UniformReliableBroadcast, instance urb.\nUses: ReliableBroadcast, instance rb.\n\
        upon event ⟨ urb, Broadcast | m ⟩ do trigger ⟨ rb, Broadcast | m ⟩\n\
        upon event ⟨ rb, Deliver | s, m ⟩ do trigger ⟨ urb, Deliver | s, m ⟩\n";
    let scene = |beneath: &str| format!("listing\n{relay}end listing\n{beneath}broadcast p1 a\n");
    let terms = "exercise mend\nallow crashes 1\nprobes off\n";
    let using = "using ReliableBroadcast all-ack-uniform-broadcast\n";
    solves(&(scene(using) + terms), relay);
    for beneath in [using.into(), format!("listing\n{}end listing\n", answer("02"))] {
        fails(&(scene("") + terms), &scene(&beneath), "(only the listing on top is taken from a hand-in)");
    }
    let library = solves(&set, "algorithm eager-reliable-broadcast\n");
    assert!(library.ends_with("(it is the library's eager-reliable-broadcast)"), "{library}");
}

#[test]
fn a_listing_that_errs_or_never_stops_is_not_solved() {
    let set = exercise("01");
    fails(&set, "Implements: ReliableBroadcast, instance rb.\nupon event ⟨ rb, Init do\n", "line 2");
    fails(&set, "", "line 1");
    fails(&set, &edited(&answer("01"), "seen ∪ {m}", "seen ∪ {min(∅)}"), "a rule cannot run");
    fails(&set, &edited(&answer("01"), "seen := ∅", "seen := 0\n    while TRUE do seen := 1"), "a rule cannot run");
    // A run that is never quiet never shows that nothing is delivered.
    let ping = |next: &str| {
        format!(
            "Implements: ReliableBroadcast, instance rb.\nUses: PerfectPointToPointLinks, instance pl.\n\
             upon event ⟨ rb, Init ⟩ do round := 0\n\
             upon event ⟨ rb, Broadcast | m ⟩ do\n    forall q ∈ Π \\ {{self}} do trigger ⟨ pl, Send | q, 0 ⟩\n\
             upon event ⟨ pl, Deliver | p, k ⟩ do\n    round := k; trigger ⟨ pl, Send | p, {next} ⟩\n"
        )
    };
    let calm = edited(&set, "allow crashes 2", "probes off");
    fails(&calm, &ping("k"), "unknown, which does not count as solved");
    fails(&calm, &ping("k + 1"), "unknown, which does not count as solved");
}

#[test]
fn a_listing_cannot_be_fitted_to_the_values_or_the_number_of_processes() {
    let one = edited(&answer("15"), "Decide | v", "Decide | 1");
    fails(&between_two("15"), &one, "with other values, validity is violated");
    solves(&(between_two("15") + "probes off\n"), &one);
    fails(&exercise("19"), &edited(&answer("19"), "voters = Π", "#(voters) = 3"), "among 4 processes");
    fails(&exercise("19"), &edited(&answer("19"), "v = ABORT", "v = ABORT ∧ p = p3"), "commit-validity");
    fails(&exercise("02"), &edited(&answer("02"), "> N/2", "≥ 2"), "uniform-agreement is violated among 5 processes");
    let one_each = edited(&edited(&answer("01"), "m ∉ seen", "s ∉ seen"), "{m}", "{s}");
    fails(&exercise("01"), &one_each, "validity is violated");
}

#[test]
fn a_listing_is_tried_with_other_votes_and_with_equal_and_late_requests() {
    let eager = edited(&answer("19"), "then outcome := ABORT", "then trigger ⟨ nbac, Decide | ABORT ⟩");
    let eager = edited(&eager, "voters := voters ∪ {p}", "if v = COMMIT then voters := voters ∪ {p}");
    fails(&exercise("19"), &eager, "with other votes, integrity is violated");
    fails(&exercise("18"), &edited(&answer("18"), "if v = COMMIT", "if v = COMMIT ∨ p = p2"), "commit-validity");
    let late = edited(&answer("19"), "Propose | v ⟩ do\n", "Propose | v ⟩ do\n    outcome := v\n");
    fails(&exercise("19"), &late, "with late requests, ");
    let counting = edited(&answer("16"), "heard ∪ {p}", "heard ∪ {v}");
    fails(&between_two("16"), &edited(&counting, "heard = Π", "#(heard) = N"), "with equal values, termination");
}

#[test]
fn a_disagreement_that_needs_three_processes_is_found() {
    let own = edited(
        &edited(&answer("16"), "heard := ∅", "mine := ⊥"),
        "Propose | v ⟩ do",
        "Propose | v ⟩ do\n    mine := v",
    );
    let (start, _) = own.split_once("    heard := heard").unwrap();
    let own = format!("{start}    if v = FAILED then v := mine\n    if p = p1 then trigger ⟨ uc, Decide | v ⟩\n");
    fails(&exercise("16"), &own, "agreement is violated among 3 processes with 1 crash");
}

#[test]
fn a_title_names_no_process() {
    solves(&exercise("19"), &format!("Algorithm: Sheet 2, p4\n{}", answer("19")));
    fails(&exercise("19"), &edited(&answer("19"), "v = ABORT", "v = ABORT ∧ p ≠ p4"), "It names p4");
}

#[test]
fn locked_lines_stay_as_and_where_they_are() {
    let (set, mended) = (exercise("03"), mended_lazy_broadcast());
    let forget = "    from[p] := ∅\n";
    for cheat in [
        "",
        "    // from[p] := ∅\n",
        "    from[p] := ∅ // without: memory\n",
        "    if FALSE then\n        from[p] := ∅\n",
    ] {
        fails(&set, &edited(&mended, forget, cheat), "`from[p] := ∅` is locked");
    }
    fails(&set, &edited(&mended, forget, &format!("    return\n{forget}")), "is locked");
    let longer = edited(&mended, forget, &format!("{forget}    correct := Π\n"));
    fails(&set, &longer, "is new, and that part of the listing is locked");
    let retyped = edited(&mended, forget, "    from[p]:={} // Forget.\n").replace('⟨', "<").replace('⟩', ">");
    let retyped = retyped.replace("    ", "  ").replace('∈', "in") + "procedure spare() is correct := Π\n";
    solves(&(set.clone() + "probes off\n"), &retyped);
    let inner = edited(&set, "lock 19 to 22", "lock 1 to 7\nlock 9 to 13\nlock 18 to 24");
    solves(&inner, &edited(&mended, forget, "    // A remark.\n\n    from[p]  :=  ∅\r\n"));
    let early = edited(&mended, "[∅]^N\n", "[∅]^N\nupon event ⟨ P, Crash | p ⟩ do correct := correct\n");
    fails(&inner, &early, "line 9 must be indented");
}

#[test]
fn a_bad_assignment_says_what_is_wrong() {
    let refuses = |text: &str, why: &str| {
        let error = Assignment::read(text).err().unwrap_or_else(|| panic!("it was not refused for: {why}")).to_string();
        assert!(error.contains(why), "{error}");
    };
    let (write, judge) = (exercise("15"), exercise("11"));
    refuses("algorithm flooding\npropose p1 1\n", "no `exercise` line");
    refuses(&edited(&write, "exercise write", "exercise wirte"), "did you mean `write`?");
    refuses(&edited(&write, "exercise write", "lock 1"), "needs an `exercise` line");
    refuses(&edited(&write, "propose p2 2\n", ""), "p2 has no `propose` line");
    refuses(&edited(&write, "exercise write", "crash p1\nexercise write"), "starts from its requests");
    refuses(&edited(&exercise("04"), "broadcast p1 a\n", ""), "makes no request");
    for (line, why) in [
        ("lock 90", "no line 90 to lock"),
        ("lock 5 to 2", "must be from 5"),
        ("require agreement", "must also require `termination`"),
        ("require atomicity", "unknown property"),
        ("goal agreement violated", "has no `goal`"),
        ("exercise judge", "contradicts"),
        ("seed 1", "would solve every version"),
    ] {
        refuses(&format!("{write}{line}\n"), why);
    }
    refuses(&format!("{judge}cost steps 1\n"), "line 10: `cost steps 1` is for");
    refuses("algorithm flooding\npropose p1 1\ngoal validity violated\nseed 1\n", "no run meets its goals");
}
