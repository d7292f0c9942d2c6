//! Rules that cannot run, and steps that do not end.

use super::probe::{Probe, module, run, top, value};

#[test]
fn an_expression_that_cannot_be_worked_out_is_named_with_its_values() {
    for (expression, cause) in [
        ("min(∅)", "∅ is empty, so it has no smallest member"),
        ("⊥ + 1", "⊥ is not a number"),
        ("self + 1", "p2 is a process, not a number; rank(p2) is one"),
        ("Π − {p1}", "{p1, p2, p3} is a set, not a number; sets take `\\`"),
        ("process(0)", "no process has rank 0: they go from 1 to 3"),
        ("rank(2)", "2 is a number, not a process"),
        ("[7, 8][0]", "[7, 8] has no place 0: its places count from 1"),
        ("[7, 8][p1]", "p1 is a process, not a place in a sequence"),
        ("N mod 0", "3 is divided by 0"),
        ("∅ ∪ self", "p2 is a process, not a set"),
        ("#(4)", "4 is a number, not a set, a sequence or a table"),
        ("highestval({4})", "4 is a number, not a pair of a timestamp and a value"),
        ("{1, ..., N / 2}", "3/2 is a fraction, not a whole number"),
        ("9000000000 * 9000000000", "with 9000000000 and 9000000000, the result is too large a number"),
    ] {
        assert_eq!(value(expression), format!("line 4: in `{expression}`, {cause}"));
    }
}

#[test]
fn a_statement_that_cannot_run_is_named_with_its_line() {
    for (statements, error) in [
        ("x := 1\nif x then x := 2", "line 5: in `x`, 1 is a number, not TRUE or FALSE"),
        ("(a, b) := [1, 2, 3]", "line 4: in `(a, b) := [1, 2, 3]`, [1, 2, 3] does not have 2 parts"),
        ("x := 1\nappend(x, 2)", "line 5: in `append(x, 2)`, 1 is a number, not a sequence"),
        ("x := 1\nx[2] := 3", "line 5: in `x[2] := 3`, 1 is a number, not a table or a sequence"),
        ("forall x ∈ N do say x !", "line 4: in `N`, 3 is a number, not a set or a sequence"),
        ("if N = 0 then x := 1\nsay x !", "line 5: `x` has no value here: no line that gives it one has run"),
    ] {
        assert_eq!(run(statements), error);
    }
}

#[test]
fn a_long_value_is_cut_short_in_an_error() {
    assert!(value("{1, ..., 99} + 1").contains(" 17, … is a set"));
    assert!(value("{1, ..., 9999} + 1").contains("a set too long to show"));
}

#[test]
fn a_message_goes_only_to_a_process_that_exists() {
    let send = |to: &str| {
        let rule = format!("upon event ⟨ t, Go ⟩ do trigger ⟨ pl, Send | {to}, HI ⟩");
        Probe::of(&[&top("PerfectPointToPointLinks, instance pl", &rule)]).go()
    };
    assert_eq!(send("1"), "line 3: 1 is a number, not a process to send to");
    assert_eq!(send("p4"), "line 3: this sends to p4, but there are only 3 processes");
}

#[test]
fn a_function_must_return_a_value_and_change_nothing_for_a_condition() {
    let rules = "upon event ⟨ t, Init ⟩ do n := f()\nfunction f() is\n    if N = 0 then return 1";
    assert_eq!(Probe::alone(rules).started, "line 3: in `f()`, the function ended without returning a value");
    let rules = "upon event ⟨ t, Init ⟩ do n := 0\nupon f() do n := 2\nfunction f() is\n    n := 1\n    return TRUE";
    assert_eq!(
        Probe::alone(rules).started,
        "line 6: in `n := 1`, a function that a condition calls would change something"
    );
}

fn assert_stopped(error: &str, limit: &str) {
    assert!(error.starts_with("line ") && error.contains(limit), "{error}");
}

#[test]
fn work_without_end_is_stopped() {
    for statements in [
        "while TRUE do x := 1",
        "x := ∅\nwhile TRUE do x := x ∪ {#(x)}",
        "x := []\nwhile TRUE do append(x, 1)",
        "x := {1, ..., 9000000000}",
        "x := {1, ..., 999}\ny := exists a ∈ x such that exists b ∈ x such that exists c ∈ x such that a + b + c = 0",
        "x := {1, ..., 9999}\nwhile TRUE do y := sort(x)",
        "while TRUE do say 1 !",
    ] {
        assert_stopped(&run(statements), "operations");
    }
}

#[test]
fn rules_that_set_each_other_off_for_ever_are_stopped() {
    let counting = "upon event ⟨ t, Init ⟩ do n := 0\nupon n ≥ 0 do n := n + 1";
    assert_eq!(
        Probe::alone(counting).started,
        "line 4: this step does not end: it was stopped here, at the limit of 500500 operations"
    );
    let echo = |uses: &str, send: &str| {
        let rules = format!("upon event ⟨ t, Go ⟩ do {send}\nupon event ⟨ net, Deliver | p, m ⟩ do {send}");
        Probe::of(&[&top(&format!("{uses}, instance net"), &rules)]).go()
    };
    assert_stopped(&echo("BestEffortBroadcast", "trigger ⟨ net, Broadcast | 1 ⟩"), "2020 effects");
    assert_stopped(&echo("PerfectPointToPointLinks", "trigger ⟨ net, Send | self, 1 ⟩"), "operations");
    let member = module("Member, instance m", "", "upon event ⟨ m, Go ⟩ do trigger ⟨ m, Done ⟩");
    let rules = "upon event ⟨ t, Go ⟩ do trigger ⟨ m.0, Go ⟩\nupon event ⟨ m.k, Done ⟩ do\n    next := k − 1\n    trigger ⟨ m.next, Go ⟩";
    assert_stopped(&Probe::of(&[&top("Member (multiple instances)", rules), &member]).go(), "operations");
}

#[test]
fn values_have_limits_on_their_nesting_and_their_size() {
    for statement in
        ["x := [x]", "x := {x}", "x := [x]^N", "y := [0]^N; y[1] := x; x := y", "y := [0]^N; y[x] := 1; x := y"]
    {
        assert_stopped(&run(&format!("x := 0\nwhile TRUE do\n    {statement}")), "32 sequences, sets or tables");
    }
    assert_stopped(&run("x := 0\nwhile TRUE do x := [x, x, x]"), "is made of 29524 others");
}

#[test]
fn calls_without_end_are_stopped_within_the_stack_of_the_page() {
    // Unoptimised frames are several times as large as the page's, whose stack has 1 MiB.
    let on_a_small_stack = |rules: String| {
        let thread = std::thread::Builder::new().stack_size(3 << 20).spawn(move || Probe::alone(&rules).started);
        thread.unwrap().join().unwrap()
    };
    let calling = |call: &str| format!("upon event ⟨ t, Init ⟩ do n := f(1)\nfunction f(x) is\n    return {call}");
    assert_eq!(on_a_small_stack(calling("f(x)")), "line 5: calls nest past the limit of 100; does `f` ever return?");
    for (open, close) in [("1 + (", ")"), ("{", " | y ∈ Π}"), ("min(1, ", ")")] {
        let call = (0..12)
            .fold("f(x)".into(), |inner: String, n| format!("{open}{inner}{}", close.replace('y', &format!("y{n}"))));
        assert_stopped(&on_a_small_stack(calling(&call)), "600 levels");
    }
}
