//! What the analysis claims about a listing, checked against what its rules then do.
//!
//! `ANALYSIS_EFFORT=50 cargo test --release --test listing analysis` runs fifty times as much.

#[path = "../../search/changes.rs"]
mod changes;
mod twins;
mod written;

use std::rc::Rc;

use roundtable::listing::{Recipe, Stack, library};
use twins::{Lie, Tally};

fn effort() -> u64 {
    std::env::var("ANALYSIS_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

fn stack(algorithm: Option<&str>, listings: &[&str]) -> Option<Rc<Stack>> {
    let (algorithm, listings) = (algorithm.and_then(library::find), listings.iter().map(|&it| it.into()).collect());
    Stack::new(Recipe { algorithm, listings, ..Recipe::default() }).ok().map(Rc::new)
}

fn text(name: &str) -> String {
    library::find(name).unwrap().text().to_string()
}

/// A library listing with each of these changes.
fn edited(name: &str, changes: &[(&str, &str)]) -> String {
    changes.iter().fold(text(name), |text, (old, new)| {
        assert!(text.contains(old), "{name} has no `{old}`");
        text.replace(old, new)
    })
}

fn check(name: &str, stack: &Rc<Stack>, seeds: std::ops::Range<u64>, tally: &mut Tally) {
    seeds.for_each(|seed| twins::run(stack, seed, Lie::None, tally).unwrap_or_else(|what| panic!("{name}\n{what}")));
}

#[test]
fn every_hint_holds_of_the_library() {
    let mut tally = Tally::default();
    let mut recipes = Vec::new();
    for algorithm in library::ALL.iter().filter(|it| it.is_algorithm) {
        let safeguards = Stack::new(Recipe::of(algorithm)).unwrap().safeguards();
        recipes.push(Recipe::of(algorithm));
        recipes.extend(safeguards.into_iter().map(|name| Recipe { without: vec![name], ..Recipe::of(algorithm) }));
    }
    for consensus in ["hierarchical", "flooding-uniform", "hierarchical-uniform", "leader-driven"] {
        let using = vec![("Consensus", library::find(consensus).unwrap())];
        recipes.push(Recipe { using, ..Recipe::of(library::find("total-order").unwrap()) });
    }
    for recipe in recipes {
        let name = format!("{} without {:?}", recipe.algorithm.unwrap().name, recipe.without);
        let stack = Rc::new(Stack::new(recipe).unwrap());
        check(&name, &stack, 0..effort() * if stack.layers.len() == 1 { 150 } else { 8 }, &mut tally);
    }
    println!("{tally:?}");
    assert!(
        [tally.forgotten, tally.reduced, tally.anonymous, tally.dead, tally.deferred, tally.moot]
            .iter()
            .all(|&it| it > 10)
    );
}

#[test]
fn every_hint_holds_of_changed_listings() {
    let mut tally = Tally::default();
    let beneath = [
        ("leader-driven", "leader-detector"),
        ("leader-driven", "epoch-change"),
        ("logged-leader-driven", "epoch-consensus"),
        ("total-order", "eager-reliable-broadcast"),
        ("total-order", "flooding"),
        ("logged-total-order", "logged-reliable-broadcast"),
    ];
    let algorithms = library::ALL.iter().filter(|it| it.is_algorithm).map(|it| (it.name, it.name));
    for (algorithm, name) in algorithms.chain(beneath) {
        let listing = roundtable::listing::syntax::read(&text(name), &[]).unwrap();
        let is_flat = stack(Some(algorithm), &[]).unwrap().layers.len() == 1;
        let stride = if is_flat { 8 } else { 60 } / effort().min(60) as usize;
        for (seed, change) in (0..).step_by(100).zip(changes::changes(&listing)).step_by(stride.max(1)) {
            if let Some(stack) = stack(Some(algorithm), &[&change.text]) {
                let runs = if is_flat { 4 + effort() / 2 } else { 2 };
                check(&format!("{name} in {algorithm}, {}", change.name), &stack, seed..seed + runs, &mut tally);
            }
        }
    }
    println!("{tally:?}");
    assert!([tally.forgotten, tally.dead, tally.deferred, tally.errors].iter().all(|&it| it > 10));
}

#[test]
fn every_hint_holds_of_made_up_listings() {
    let (mut tally, mut read) = (Tally::default(), 0);
    for seed in 0..300 * effort() {
        let text = written::listing(seed);
        if let Some(stack) = stack(None, &[&text]) {
            check(&text, &stack, 4 * seed..4 * seed + 4, &mut tally);
            read += 1;
        }
    }
    println!("{read} {tally:?}");
    assert!(
        [read, tally.forgotten, tally.reduced, tally.anonymous, tally.dead, tally.errors].iter().all(|&it| it > 10)
    );
}

/// The uniform flooding of the book holds a message of any other round, where the library's ignores a late one.
#[test]
fn early_messages_wait_in_the_books_own_forms() {
    let (held, test) = ("⟩ such that r ≤ round do\n    if r = round then\n", "    if r = round then\n");
    let uniform = edited("flooding-uniform", &[(held, "⟩ such that r = round do\n")]);
    let known = edited("flooding-uniform", &[("r, values] ⟩ such that r ≤ round", "round, values] ⟩"), (test, "")]);
    let gate = ("decision = ⊥ ∧ correct ⊆ receivedfrom[round]", "correct ⊆ receivedfrom[round] ∧ decision = ⊥");
    let adoption = ("do\n    if decision = ⊥ ∧ p ∈ correct then", "such that p ∈ correct ∧ decision = ⊥ do");
    for text in [uniform, known, edited("flooding", &[gate, adoption])] {
        let mut tally = Tally::default();
        check(&text, &stack(None, &[&text]).unwrap(), 0..100 * effort(), &mut tally);
        assert!(tally.deferred > 10 && tally.dead > 10, "{tally:?}\n{text}");
    }
}

/// Flooding, changed so that an early message or a suspicion can no longer wait, each for another reason.
#[test]
fn nothing_waits_that_cannot() {
    let send = "trigger ⟨ beb, Broadcast | [PROPOSAL, round + 1, proposals[round]] ⟩";
    let other = "trigger ⟨ beb, Broadcast | [PROPOSAL, round + 1, {0 − rank(self)}] ⟩";
    let cases: &[&[(&str, &str)]] = &[
        &[(send, &format!("{send}\n    {other}"))],
        &[("round + 1, proposals[round]]", "round + 1, proposals[round] ∪ proposals[round + 1]]")],
        &[("correct := Π", "correct := Π \\ {self}")],
        &[("round + 1, proposals[round]]", "round + 1, proposals[round] ∪ {0 − #(correct)}]")],
        &[("∧ p ∈ correct then", "∧ p1 ∈ correct then")],
        &[("if decision = ⊥ ∧ p ∈ correct then settle(v)", "if decision = ⊥ ∧ p ∉ correct then settle(v)")],
        &[("if decision = ⊥ ∧ p ∈ correct then settle(v)", "if decision = ⊥ then settle(#(receivedfrom[2]))")],
        &[("receivedfrom[r] ∪ {p}", "receivedfrom[r] ∪ {p, self}")],
        &[("proposals[r] := proposals[r] ∪ values", "proposals[r] := values")],
        &[("do correct := correct \\ {p}", "do correct := correct \\ {p, p2}")],
        &[(send, &format!("{send}\n    trigger ⟨ beb, Broadcast | [DECIDED, 9] ⟩"))],
    ];
    for changes in cases {
        let text = edited("flooding", changes);
        check(&text, &stack(None, &[&text]).unwrap(), 0..60 * effort(), &mut Tally::default());
    }
}

/// A stale WRITE is only answered, for as long as nothing can take the timestamp back.
#[test]
fn a_mark_is_trusted_only_if_it_never_falls() {
    let name = "read-impose-write-consult-majority";
    let cases: &[&[(&str, &str)]] = &[
        &[],
        &[("(ts', wr') > (ts, wr)", "(ts', wr') ≥ (ts, wr)")],
        &[("(ts', wr') > (ts, wr)", "(ts', wr') < (ts, wr)")],
        &[(":= (ts', wr', v')\n", ":= (ts', 0, v')\n")],
        &[("phase := IDLE; acks := ∅\n", "phase := IDLE; acks := ∅; ts := 0\n")],
    ];
    for changes in cases {
        let (text, mut tally) = (edited(name, changes), Tally::default());
        check(&text, &stack(None, &[&text]).unwrap(), 0..60 * effort(), &mut tally);
        assert!(tally.moot > 10, "{tally:?}");
    }
}

#[test]
fn a_false_hint_is_caught() {
    let lies = [
        ("flooding", Lie::NoRestores),
        ("flooding", Lie::NoLimit),
        ("logged-total-order", Lie::NoRecoveries),
        ("majority-voting", Lie::NoRequests),
    ];
    for (algorithm, lie) in lies {
        let stack = stack(Some(algorithm), &[]).unwrap();
        assert!((0..1000).any(|seed| twins::run(&stack, seed, lie, &mut Tally::default()).is_err()), "{lie:?}");
    }
}
