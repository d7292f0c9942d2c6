//! Values, operators, functions and statements.

use std::collections::BTreeSet;

use rand_core::{RngCore, SeedableRng};
use roundtable::listing::program::Operator;
use roundtable::listing::runtime::operate;
use roundtable::model::{Part, Value, ValueSet};

use super::probe::{Probe, run, value};

fn assert_values(table: &[(&str, &str)]) {
    for (expression, expected) in table {
        assert_eq!(value(expression), *expected, "{expression}");
    }
}

#[test]
fn all_values_have_one_order() {
    assert_values(&[
        (
            "{{1}, [2], [1, 5], YES, p1, 2, 3/2, −1, TRUE, FALSE, ⊥}",
            "{⊥, FALSE, TRUE, -1, 3/2, 2, p1, YES, [1, 5], [2], {1}}",
        ),
        ("{{2}, {1, 3}, ∅}", "{∅, {1, 3}, {2}}"),
        ("⊥ < 0", "TRUE"),
        ("(1, p3) < (2, p1)", "TRUE"),
        ("(1, 2) = [1, 2]", "TRUE"),
    ]);
}

#[test]
fn division_is_exact_and_mod_is_never_negative() {
    assert_values(&[
        ("N / 2", "3/2"),
        ("2 > N / 2 ∧ 1 < N / 2", "TRUE"),
        ("1/3 + 1/6", "1/2"),
        ("N / 2 * 2", "3"),
        ("4 / (0 − 6)", "-2/3"),
        ("(0 − 4) mod 3", "2"),
        ("4 mod (0 − 3)", "1"),
        ("[floor(N / 2), ceil(N / 2), floor(0 − N / 2), ceil(0 − N / 2), ceil(2)]", "[1, 2, -2, -1, 2]"),
    ]);
}

#[test]
fn set_operators_also_take_a_sequence_and_give_a_set() {
    assert_values(&[
        ("[3, 1, 3] ∪ {2}", "{1, 2, 3}"),
        ("Π \\ [self]", "{p1, p3}"),
        ("[2, 1] ∩ [1, 5]", "{1}"),
        ("[{1} ⊆ [1], {1} ⊊ [1], {1} ⊊ [1, 2], Π ⊇ {p3}, 2 ∈ [1, 2], 2 ∉ ∅]", "[TRUE, FALSE, TRUE, TRUE, TRUE, TRUE]"),
    ]);
}

#[test]
fn sets_are_made_by_range_and_by_rule() {
    assert_values(&[
        ("{1, ..., N}", "{1, 2, 3}"),
        ("{1, ..., 0}", "∅"),
        ("{p1, ..., self}", "{p1, p2}"),
        ("{a + b | (a, b) ∈ {(1, 2), (3, 4), (5, 6), 7} such that a ≠ 3}", "{3, 11}"),
        ("exists x ∈ Π such that rank(x) > 2", "TRUE"),
        ("forall x ∈ Π: rank(x) > 2", "FALSE"),
        ("forall x ∈ ∅: FALSE", "TRUE"),
    ]);
}

#[test]
fn functions() {
    assert_values(&[
        ("[#(Π), #([1, 1]), min({2, 1}), max([2, 7, 3]), min(4, 2, 3), max(⊥, 0)]", "[3, 2, 1, 7, 2, 0]"),
        ("highest({(1, 9), (2, 5)})", "[2, 5]"),
        ("highestval({(1, 9), (2, 5)})", "5"),
        ("sort([3, 1, 3, 2])", "[1, 2, 3, 3]"),
        ("[rank(self), process(3), ℓ0, [7, 8][2]]", "[2, p3, p1, 8]"),
    ]);
}

#[test]
fn the_right_side_of_and_and_or_is_worked_out_only_if_needed() {
    assert_values(&[("FALSE ∧ min(∅) = 1", "FALSE"), ("TRUE ∨ min(∅) = 1", "TRUE")]);
}

#[test]
fn functions_see_the_cells_of_a_table_that_differ_from_its_default() {
    let filled = "x := [0]^N; x[p1] := 5; x[p2] := 0; x[p3] := 2\n";
    assert_eq!(run(&format!("{filled}say #(x), min(x), sort(x), x[99], 0 ∈ x !")), "2 2 [2, 5] 0 FALSE");
    assert_eq!(run(&format!("{filled}forall cell ∈ x do say cell !")), "5; 2");
    assert_eq!(run(&format!("{filled}x[p1] := 0; x[p3] := 0; say x = [0]^N !")), "TRUE");
}

#[test]
fn tables_compare_cell_by_cell() {
    let clocks = "a := [0]^N; b := a; a[1] := 1; b[2] := 1; c := a; c[2] := 1\n";
    assert_eq!(
        run(&format!("{clocks}say a ≤ b, b ≤ a, a > b, a < c, c ≥ b, c < c !")),
        "FALSE FALSE FALSE TRUE TRUE FALSE"
    );
}

#[test]
fn assignment_copies_and_reaches_into_tables_and_sequences() {
    assert_eq!(run("a := {1}; b := a; a := a ∪ {2}; b := b \\ {1}; say a, b !"), "{1, 2} ∅");
    assert_eq!(run("x := [[0]^N]^N; x[1][2] := 5; say x[1][2], x[2][2] !"), "5 0");
    assert_eq!(run("x := [7, 8]; x[2] := 9; (a, b) := x; (a, b) := (b, a); say a, b !"), "9 7");
    assert_eq!(run("x := []; append(x, 1); append(x, 2); append(x, 1); remove(x, 1); remove(x, 5); say x !"), "[2, 1]");
    assert_eq!(run("x := [[]]^N; append(x[p1], 4); say x[p1], x[p2] !"), "[4] []");
}

#[test]
fn a_variable_that_is_given_cells_becomes_a_table() {
    let rules =
        "upon event ⟨ t, Init ⟩ do\n    forall p ∈ Π do next[p] := 1\n    trigger ⟨ t, Say | next[p2], next[7] ⟩";
    assert_eq!(Probe::alone(rules).started, "1 ⊥");
}

#[test]
fn loops_visit_members_in_order_as_they_were_at_the_start() {
    assert_eq!(run("x := {2, 1}\nforall n ∈ x do\n    x := x ∪ {n + 2}\n    say n !"), "1; 2");
    assert_eq!(run("x := {3, 1, 2}\nwhile exists n ∈ x such that n > 1 do\n    x := x \\ {n}\n    say n !"), "2; 3");
    assert_eq!(run("n := 0\nwhile n < 9 do\n    n := n + 1\n    if n = 3 then return\n    say n !"), "1; 2");
    assert_eq!(run("if exists n ∈ {4, 5, 6} such that n > 4 then say n !"), "5");
}

#[test]
fn a_function_has_its_own_names_and_may_call_itself() {
    let rules = "
upon event ⟨ t, Go | n ⟩ do trigger ⟨ t, Say | factorial(n), n ⟩
function factorial(n) is
    if n = 0 then return 1
    return factorial(n − 1) * n";
    assert_eq!(Probe::alone(rules).ask("go", &[5]), "120 5");
}

/// Sets change their form as they grow, and each operator goes through whichever side is smaller.
#[test]
fn sets_of_any_size_agree_with_the_standard_library() {
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    let mut draw = || {
        let (mut ours, mut theirs) = (ValueSet::default(), BTreeSet::new());
        for _ in 0..random.next_u32() % 120 {
            let member = Value::Number((random.next_u32() % 60).into());
            if random.next_u32().is_multiple_of(4) {
                ours.remove(&member);
                theirs.remove(&member);
            } else {
                ours.insert(member.clone(), ());
                theirs.insert(member);
            }
        }
        (Value::Set(ours), theirs)
    };
    for _ in 0..200 {
        let ((left, a), (right, b)) = (draw(), draw());
        for (operator, set) in
            [(Operator::Union, &a | &b), (Operator::Intersection, &a & &b), (Operator::Without, &a - &b)]
        {
            let result = operate(operator, &left, &right).unwrap();
            assert_eq!(result.bulk().size, 1 + set.len() as u64);
            assert_eq!(result, Value::set(set));
        }
        assert_eq!(operate(Operator::Subset, &left, &right), Ok(Value::Bool(a.is_subset(&b))));
        assert_eq!(left.cmp(&right), a.cmp(&b));
    }
}
