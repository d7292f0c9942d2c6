//! The search on edited and new listings, and on those that do what none of the library's does.

use roundtable::listing::library;
use roundtable::scenario::variation;
use roundtable::search::Verdict::{self, Holds, Unknown, Violated};
use roundtable::search::{Answer, Engine, Method, Question};

use crate::{ask, ask_by, ask_on, load, proposals, question};

/// A scenario in which pi proposes i, and one of the library's modules has every `old` replaced.
fn edited(algorithm: &str, processes: u8, module: &str, (old, new): (&str, &str)) -> String {
    let text = library::find(module).unwrap().text();
    assert!(text.contains(old));
    let block = format!("listing\n{}end listing\nprocesses", text.replace(old, new));
    proposals(algorithm, processes).replacen("processes", &block, 1)
}

/// A new consensus over the links, broadcast and P, in which pi proposes i.
pub fn consensus(processes: u8, rules: &str) -> String {
    let uses =
        "PerfectPointToPointLinks, instance pl; BestEffortBroadcast, instance beb; PerfectFailureDetector, instance P";
    let listing = format!("listing\nImplements: Consensus, instance c.\nUses: {uses}.\n{rules}\nend listing");
    proposals("flooding", processes).replace("algorithm flooding", &listing)
}

fn ask_naturally(text: &str) -> Answer {
    ask(text, &Question::natural(&load(text).last().scene().setup))
}

/// Both exhaustive searches must give the verdict, and random runs must find a violation too.
#[track_caller]
pub fn check(text: &str, lines: &str, verdict: Verdict) -> Answer {
    let question = question(text, lines);
    let methods = [Method::Unreduced, Method::Reduced, Method::Random];
    for method in methods.into_iter().filter(|&method| method != Method::Random || verdict == Violated) {
        assert_eq!(ask_by(method, 100_000_000, text, &question).verdict, verdict, "{method:?}\n{text}{lines}");
    }
    ask(text, &question)
}

#[test]
fn both_engines_give_the_same_verdicts() {
    for (algorithm, verdict) in [("flooding", Violated), ("hierarchical-uniform", Violated), ("leader-driven", Holds)] {
        let text = proposals(algorithm, 3);
        let question = question(&text, "goal agreement violated; allow crashes 1; allow false-suspicions 2");
        for engine in [Engine::Fastest, Engine::Listings] {
            assert_eq!(ask_on(engine, Method::Best, 500_000_000, &text, &question).verdict, verdict, "{algorithm}");
        }
    }
}

#[test]
fn half_of_the_processes_are_no_quorum() {
    let quorum = ("> N/2", "≥ N/2");
    assert_eq!(ask_naturally(&edited("leader-driven", 3, "epoch-consensus", quorum)).verdict, Holds);
    let text = edited("leader-driven", 4, "epoch-consensus", quorum);
    let answer = ask_naturally(&text);
    assert!(answer.summary.contains("With the library's text, the same schedule does no such harm."), "{answer:?}");
    assert_eq!(ask(&text, &question(&text, "goal agreement violated; allow crashes 1")).verdict, Violated);

    let story = load(&answer.scenario.unwrap());
    let library = story.last().scene().setup.unedited().unwrap();
    let mended = variation::with_setup(story.last(), library, variation::Keep::Run).finished().unwrap();
    let judge = &mended.last().end().judge;
    let mut decisions: Vec<_> =
        mended.last().scene().setup.everyone().iter().filter_map(|p| judge.decision(p)).collect();
    decisions.dedup();
    assert!(decisions.len() <= 1);
}

#[test]
fn consensus_from_total_order_holds() {
    let listing = "listing
Implements: Consensus, instance c.
Uses: TotalOrderBroadcast, instance tob.
upon event ⟨ c, Init ⟩ do decided := FALSE
upon event ⟨ c, Propose | v ⟩ do trigger ⟨ tob, Broadcast | v ⟩
upon event ⟨ tob, Deliver | p, v ⟩ do
    if ¬decided then
        decided := TRUE
        trigger ⟨ c, Decide | v ⟩
end listing";
    let answer = ask_naturally(&proposals("flooding", 3).replace("algorithm flooding", listing));
    assert!(answer.verdict == Holds && answer.summary.contains("at most 1 crash."), "{answer:?}");
}

#[test]
fn an_edit_is_blamed_only_if_it_makes_a_difference() {
    let hasty = edited("flooding", 3, "flooding", ("= receivedfrom[round − 1] do", "≠ ∅ do"));
    assert!(ask_naturally(&hasty).summary.contains("does no such harm"));

    let renamed = edited("flooding", 2, "flooding", ("proposed", "asked"));
    assert_eq!(ask_naturally(&renamed).verdict, Holds);
    let summary = check(&renamed, "goal agreement violated; allow false-suspicions 1", Violated).summary;
    assert!(summary.contains("The edit makes no difference") && !summary.contains('`'), "{summary}");
}

#[test]
fn a_rule_that_cannot_run_is_a_finding_whatever_the_goal() {
    let alone = "upon event ⟨ c, Init ⟩ do others := Π \\ {self}; first := ⊥
upon event ⟨ P, Crash | p ⟩ do
    others := others \\ {p}; first := min(others)";
    let text = consensus(3, alone);
    check(&text, "goal agreement violated; allow crashes 1", Holds);
    check(&text, "goal agreement violated; goal majority kept; allow crashes 2", Holds);
    check(&text, "goal agreement violated; goal accuracy kept; allow false-suspicions 2", Holds);
    // A disagreement needs two survivors, and this error only one.
    for goal in ["agreement violated", "termination holds", "accuracy broken", "p1 decides 7"] {
        let answer = check(&text, &format!("goal {goal}; allow crashes 2"), Violated);
        assert!(answer.error.as_ref().is_some_and(|error| error.contains("line 5")), "{answer:?}");
        assert!(answer.summary.contains("with 2 crashes") && !answer.scenario.unwrap().contains("expect"));
    }
}

#[test]
fn an_error_before_the_search_begins_is_its_answer() {
    for rule in ["upon event ⟨ c, Init ⟩ do x := min(∅)", "upon event ⟨ c, Propose | v ⟩ do x := ⊥ + v"] {
        let text = consensus(2, rule);
        let answer = ask(&text, &question(&text, "goal agreement violated"));
        assert!(answer.error.is_some() && answer.summary.contains("already"), "{answer:?}");
    }
}

#[test]
fn a_recovery_that_is_allowed_but_not_needed_does_not_hold_up_a_find() {
    let edit = ("unordered := unordered ∪ (entries", "unordered := delivered ∪ (entries");
    let listing = library::find("logged-total-order").unwrap().text().replace(edit.0, edit.1);
    let text = format!("algorithm logged-total-order\nlisting\n{listing}end listing\nbroadcast p1 a\nbroadcast p2 b\n");
    let lines = "goal validity violated; goal stable-leader kept; allow crashes 1; allow recoveries 1";
    assert_eq!(ask_by(Method::Best, 15_000_000, &text, &question(&text, lines)).verdict, Violated);
}

#[test]
fn a_step_that_does_not_end_is_a_finding() {
    let spin = "upon event ⟨ c, Init ⟩ do n := 0
upon event ⟨ P, Crash | p ⟩ do n := 1
upon n > 0 do n := n + 1";
    assert!(check(&consensus(3, spin), "goal agreement violated; allow crashes 1", Violated).error.is_some());
}

#[test]
fn what_init_sends_is_in_flight_and_equal_messages_each_count() {
    let counting = |copies: usize| {
        let sends = "    trigger ⟨ beb, Broadcast | [HELLO] ⟩\n".repeat(copies);
        let count =
            "upon event ⟨ beb, Deliver | p, [HELLO] ⟩ do\n    n := n + 1\n    if n = 6 then trigger ⟨ c, Decide | 0 ⟩";
        consensus(2, &format!("upon event ⟨ c, Init ⟩ do\n    n := 0\n{sends}{count}"))
    };
    check(&counting(2), "goal validity violated", Holds);
    check(&counting(3), "goal validity violated", Violated);
    check(&counting(2), "goal validity violated; allow crashes 1; allow recoveries 1", Violated);
}

#[test]
fn a_process_that_has_decided_still_hears_and_can_decide_again() {
    let eager = "upon event ⟨ c, Init ⟩ do mine := ⊥
upon event ⟨ c, Propose | v ⟩ do mine := v; trigger ⟨ c, Decide | v ⟩
upon event ⟨ P, Restore | p ⟩ do trigger ⟨ pl, Send | p, [AGAIN] ⟩
upon event ⟨ pl, Deliver | p, [AGAIN] ⟩ do trigger ⟨ c, Decide | mine ⟩";
    check(&consensus(2, eager), "goal integrity violated; allow false-suspicions 1", Holds);
    check(&consensus(2, eager), "goal integrity violated; allow false-suspicions 1; allow restores 1", Violated);
}

#[test]
fn a_disk_is_read_without_any_recovery_too() {
    let text = "listing
Implements: LoggedUniformConsensus, instance c.
Uses: StubbornBestEffortBroadcast, instance sb.
upon event ⟨ c, Init ⟩ do val := 0; decision := ⊥
upon event ⟨ c, Propose | v ⟩ do
    val := v; store(val); val := 0
    trigger ⟨ sb, Broadcast | [GO] ⟩
upon event ⟨ sb, Deliver | p, [GO] ⟩ do
    if p ≠ self then
        retrieve(val); decision := val; store(decision)
end listing
processes 2
propose p1 1
propose p2 2
";
    check(text, "goal agreement violated", Violated);
    check(text, "goal validity violated", Holds);
}

#[test]
fn a_leader_can_be_stable_although_nobody_listens_to_the_detector() {
    let deaf = edited("leader-driven", 3, "leader-detector", ("suspected ∪ {p}", "suspected"));
    check(&deaf, "goal termination violated; goal stable-leader kept; goal majority kept; allow crashes 1", Violated);
}

#[test]
fn endless_and_multiplying_messages_end_within_the_budget() {
    let echo = |answer: &str| {
        let start = "upon event ⟨ c, Propose | v ⟩ do trigger ⟨ pl, Send | p1, [PING, 0] ⟩";
        let rule = "upon event ⟨ pl, Deliver | p, [PING, n] ⟩ do\n    if p ≠ self then";
        consensus(2, &format!("{start}\n{rule}\n        {answer}"))
    };
    check(&echo("trigger ⟨ pl, Send | p, [PING, n] ⟩"), "goal agreement violated", Holds);
    // Nobody ever decides, so termination must not be said to hold just because no run falls quiet.
    for answer in [
        "trigger ⟨ pl, Send | p, [PING, n] ⟩",
        "trigger ⟨ pl, Send | p, [PING, n + 1] ⟩",
        "forall i ∈ {1, 2} do trigger ⟨ pl, Send | p, [PING, n] ⟩",
        "forall i ∈ {1, ..., 500} do trigger ⟨ pl, Send | p, [PING, i] ⟩",
    ] {
        let text = echo(answer);
        for method in [Method::Best, Method::Unreduced] {
            let question = question(&text, "goal termination violated");
            assert_eq!(ask_by(method, 20_000_000, &text, &question).verdict, Unknown, "{answer}");
        }
    }
}
