//! Listings made up at random. They mean nothing, and use every form on values of mostly the right kind.

use super::twins::Dice;

/// What each placeholder can stand for. The first few of each hold no placeholder, and end the recursion.
const GRAMMAR: &[(&str, usize, &[&str])] = &[
    (
        "$n",
        7,
        &[
            "round",
            "round",
            "count",
            "r",
            "1",
            "2",
            "N",
            "$n + 1",
            "$n − 1",
            "#($s)",
            "min($s)",
            "max($s)",
            "max($n, $n)",
            "rank($p)",
            "best[$n]",
            "$n mod 2",
            "$n / 2",
            "−$n",
            "twice($n)",
            "list[1]",
            "$v",
        ],
    ),
    (
        "$s",
        5,
        &[
            "seen",
            "kept",
            "values",
            "∅",
            "{r}",
            "{$n}",
            "{$n, $n}",
            "$s ∪ $s",
            "$s ∪ $s",
            "$s \\ $s",
            "$s ∩ $s",
            "filed[$n]",
            "filed[round]",
            "{x + 1 | x ∈ $s}",
            "{1, ..., 2}",
            "list",
        ],
    ),
    ("$p", 4, &["p", "self", "p1", "boss", "min(correct)"]),
    ("$v", 4, &["decision", "⊥", "phase", "ONE", "$n", "$p", "$s", "($n, $v)"]),
    (
        "$c",
        6,
        &[
            "done",
            "¬done",
            "decision = ⊥",
            "decision ≠ ⊥",
            "phase = ONE",
            "phase ≠ TWO",
            "$n < $n",
            "$n ≤ $n",
            "$n = $n",
            "$n > $n",
            "$n ≥ $n",
            "$n ∈ $s",
            "$n ∉ $s",
            "$p ∈ correct",
            "$p ∉ {self, boss}",
            "$s ⊆ $s",
            "$s ≠ ∅",
            "$s = $s",
            "$c ∧ $c",
            "$c ∧ $c",
            "$c ∧ ¬done",
            "($c ∨ $c)",
            "¬($c)",
            "best[$n] ≠ ⊥",
            "(exists y ∈ $s such that y > $n)",
            "(forall z ∈ $s: z < $n)",
        ],
    ),
    (
        "$a",
        5,
        &[
            "round := round + 1",
            "done := TRUE",
            "phase := TWO",
            "seen := seen ∪ values",
            "filed[r] := filed[r] ∪ values",
            "count := $n",
            "count := max(count, $n)",
            "decision := $v",
            "decision := $n",
            "done := $c",
            "boss := $p",
            "phase := ONE",
            "seen := seen ∪ $s",
            "seen := seen ∪ {r}",
            "kept := kept \\ $s",
            "kept := $s",
            "filed[$n] := $s",
            "best[r] := max(best[r], $n)",
            "best[$n] := $v",
            "(count, boss) := ($n, $p)",
            "append(list, $n)",
            "remove(list, $n)",
            "note($n)",
            "store(count, seen)",
            "retrieve(count)",
            "$e",
            "$e",
            "$e",
        ],
    ),
    (
        "$e",
        2,
        &[
            "trigger ⟨ c, Decide | round ⟩",
            "trigger ⟨ pl, Send | p, [ANSWER, count] ⟩",
            "trigger ⟨ c, Decide | $v ⟩",
            "trigger ⟨ c, Decide | min($s) ⟩",
            "if p ≠ self then trigger ⟨ beb, Broadcast | [ONE, $n, $s] ⟩",
            "if p ≠ self then trigger ⟨ beb, Broadcast | [TWO, $n, $s] ⟩",
        ],
    ),
    (
        "$b",
        1,
        &[
            "$a",
            "$a",
            "$a",
            "if $c then $a",
            "if $c then $a",
            "if $c then $a",
            "if $c then return",
            "if r ∉ seen ∧ #(filed[r]) > 1 then $e",
            "if r ∉ kept ∧ best[r] > 1 then $e",
            "if $n ∈ list then $a",
            "forall w ∈ $s do count := w",
            "if $c ∧ $c then halt",
            "while count < 3 ∧ $c do count := count + 1",
        ],
    ),
    ("$g", 2, &["", "", " such that $c"]),
];

const SKELETON: &str = "Implements: $kind, instance c.
Uses: BestEffortBroadcast, instance beb; PerfectPointToPointLinks, instance pl; PerfectFailureDetector, instance P.
upon event ⟨ c, Init ⟩ do
    round := 1; count := 0; decision := ⊥; done := FALSE; phase := ONE; boss := p1; correct := Π
    seen := {5}; kept := {1, 2, 3}; list := [1]; filed := [{7}]^N; best := [0]^N
upon event ⟨ c, Propose | r ⟩ do
    trigger ⟨ beb, Broadcast | [ONE, r, {r, rank(self)}] ⟩
    trigger ⟨ beb, Broadcast | [TWO, rank(self), {r + 1, 3}] ⟩
upon event ⟨ beb, Deliver | p, [ONE, r, values] ⟩$g do
    $b
    $b
upon event ⟨ beb, Deliver | p, [TWO, r, values] ⟩$g do
    $b
upon event ⟨ pl, Deliver | p, [ANSWER, r] ⟩ do
    values := {r}
    $b
upon event ⟨ P, Crash | p ⟩ do
    correct := correct \\ {p}; r := rank(p); values := {r}
    $b
upon event ⟨ P, Restore | p ⟩ do correct := correct ∪ {p}
upon exists (p, r, values) ∈ {(self, 1, {2})} such that ¬done ∧ $c do
    $end
    $b
upon event ⟨ Recovery ⟩ do retrieve(count, seen)
procedure note(x) is kept := kept ∪ {x}
function twice(x) is return x + x
";

pub fn listing(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let text = SKELETON.replace("$kind", dice.pick(&["Consensus", "Consensus", "LoggedUniformConsensus"]));
    let end = dice.pick(&["done := TRUE", "done := TRUE", "phase := TWO", "decision := $n", "boss := self"]);
    expand(&text.replace("$end", end), 5, &mut dice)
}

fn expand(text: &str, depth: usize, dice: &mut Dice) -> String {
    let Some(place) = text.find('$') else { return text.into() };
    let (name, plain, forms) = GRAMMAR.iter().find(|(name, ..)| text[place..].starts_with(name)).unwrap();
    let is_plain = depth == 0 || ["$n", "$s", "$p"].contains(name) && dice.one_in(2);
    let form = dice.pick(if is_plain { &forms[..*plain] } else { forms });
    let part = expand(form, depth.saturating_sub(1), dice);
    [&text[..place], &part, &expand(&text[place + name.len()..], depth, dice)].concat()
}
