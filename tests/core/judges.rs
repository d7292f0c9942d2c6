//! Each property of order, registers, commit, terminating broadcast and membership can fail, and says who shows it.

use roundtable::check::Property;
use roundtable::scene::text::plain;
use roundtable::scene::{Chart, Frame, verdicts};

use crate::samples::{direct, play};

/// The properties that the commands violate, each with what its witness says.
#[track_caller]
fn violations(commands: &str, listing: &str) -> Vec<String> {
    let run = play(&format!("LISTING; {commands}"), listing);
    let chart = Chart::of(run.run());
    let frame = Frame::at(run.run(), &chart, run.run().steps().len());
    let told = |&property: &Property| {
        let witness = run.end().verdict(property).witness?;
        assert!(run.run().blame(run.end(), property).is_some_and(|blame| !blame.chain.witnesses.is_empty()));
        Some(format!("{}: {}", property.name(), plain(&verdicts::testimony(&witness, frame.palette()))))
    };
    Property::of(run.end().setup()).iter().filter_map(told).collect()
}

fn listing(interface: &str, rules: &str) -> String {
    format!("Implements: {interface}, instance x.\nUses: PerfectFailureDetector, instance P.\n{rules}\n")
}

#[test]
fn fifo_and_causal_order() {
    let order = |commands: &str| {
        let all = violations(commands, &direct("CausalOrderReliableBroadcast", "p, m"));
        all.into_iter().filter(|it| !it.contains("total-order")).collect::<Vec<_>>()
    };
    let overtaken = "p2 delivered “b” before “a”, which p1 broadcast first";
    assert_eq!(
        order("broadcast p1 a; broadcast p1 b; deliver p1 p2 2; crash p2"),
        [format!("causal-order: {overtaken}"), format!("fifo-order: {overtaken}")]
    );
    assert_eq!(
        order("broadcast p1 a; deliver p1 p2; broadcast p2 b; deliver p2 p3"),
        ["causal-order: p3 delivered “b” before “a”, which p2 had delivered when it broadcast “b”"]
    );
    assert_eq!(order("broadcast p1 a; broadcast p2 b; deliver p1 p2; deliver p2 p3; run"), [""; 0]);
}

#[test]
fn registers() {
    let register = |write: &str, read: &str| {
        let rules = format!("upon event ⟨ x, Write | v ⟩ do {write}\nupon event ⟨ x, Read ⟩ do {read}");
        listing("(1, N)-AtomicRegister", &format!("upon event ⟨ x, Init ⟩ do val := ⊥\n{rules}"))
    };
    let both = |told: &str| [format!("atomicity: {told}"), format!("regularity: {told}")];
    let (done, at_home) = ("val := v; trigger ⟨ x, WriteReturn ⟩", "trigger ⟨ x, ReadReturn | val ⟩");
    assert_eq!(violations("read p2; write p1 5; read p1; expect p2 reads nil", &register(done, at_home)), [""; 0]);
    assert_eq!(
        violations("write p1 5; read p2", &register(done, at_home)),
        both("p2 read the older ⊥, though p1 had finished writing 5 before that read began")
    );
    assert_eq!(
        violations("read p2; expect p2 reads 9", &register(done, "trigger ⟨ x, ReadReturn | 9 ⟩")),
        both("p2 read 9, which nobody had written")
    );
    assert_eq!(
        violations("read p2; expect p2 reads ⊥ nil", &register(done, &format!("{at_home}; {at_home}"))),
        both("p2 returned ⊥ with no read under way")
    );
    assert_eq!(
        violations("write p1 5", &register("val := v", at_home)),
        ["termination: p1's write of 5 has not returned, and nothing more will happen"]
    );
    let by_rank = "if self = p2 then trigger ⟨ x, ReadReturn | 5 ⟩ else trigger ⟨ x, ReadReturn | ⊥ ⟩";
    assert_eq!(
        violations("write p1 5; crash p1; read p2; read p3", &register("val := v", by_rank)),
        ["atomicity: p3 read the older ⊥, though p2 had read 5 before that read began"]
    );
}

#[test]
fn atomic_commit() {
    let deciding = |outcome: &str| {
        listing(
            "NonBlockingAtomicCommit",
            &format!("upon event ⟨ x, Propose | v ⟩ do trigger ⟨ x, Decide | {outcome} ⟩"),
        )
    };
    assert_eq!(
        violations("propose p1 commit; expect p1 decides commit", &deciding("v")),
        ["commit-validity: p1 decided COMMIT, though p2 had not voted for it"]
    );
    assert_eq!(
        violations("propose p1 Commit; crash p2; expect p1 decides ABORT", &deciding("ABORT")),
        ["abort-validity: p1 decided ABORT, though nobody had voted for it or crashed"]
    );
    assert_eq!(violations("crash p2; propose p1 commit", &deciding("ABORT")), [""; 0]);
    assert_eq!(violations("propose p2 abort; propose p1 commit", &deciding("ABORT")), [""; 0]);
    assert_eq!(violations("propose p1 abort", &deciding("7")).len(), 2);
}

#[test]
fn terminating_broadcast() {
    let with = |rules: &str| listing("UniformTerminatingReliableBroadcast", rules);
    let gives_up = with("upon event ⟨ P, Crash | p ⟩ do trigger ⟨ x, Deliver | p, FAILED ⟩");
    assert_eq!(violations("crash p1; run; expect p2 decides FAILED; expect p3 decides △", &gives_up), [""; 0]);
    assert_eq!(violations("suspect p2 p1", &gives_up), ["validity: p2 delivered FAILED, though p1 had not crashed"]);
    assert_eq!(
        violations("suspect p2 p3", &gives_up),
        ["validity: p2 delivered (p3, FAILED), which p1 never broadcast"]
    );
    let at_home = with("upon event ⟨ x, Broadcast | m ⟩ do trigger ⟨ x, Deliver | self, m ⟩");
    assert_eq!(violations("expect termination pending", &at_home), [""; 0]);
    for commands in ["broadcast p1 7; expect p1 decides 7", "crash p1; run"] {
        assert!(violations(commands, &at_home)[0].starts_with("termination: p2 has not"), "{commands}");
    }
}

#[test]
fn membership() {
    let on_crash = |view: &str| {
        let start = "upon event ⟨ x, Init ⟩ do trigger ⟨ x, View | (0, Π) ⟩";
        listing("GroupMembership", &format!("{start}\nupon event ⟨ P, Crash | p ⟩ do trigger ⟨ x, View | {view} ⟩"))
    };
    let alone = on_crash("(1, Π \\ {p})");
    assert_eq!(violations("expect p1 view 0 p1 p2 p3; crash p3; run; expect p2 view 1 p1 p2", &alone), [""; 0]);
    assert_eq!(
        violations("suspect p1 p2", &alone),
        ["view-accuracy: p1 installed view 1 without p2, which had not crashed"]
    );
    assert_eq!(
        violations("processes 4; crash p3; crash p4; suspect p1 p3; suspect p2 p4", &alone),
        ["uniform-agreement: p1 installed (1, {p1, p2, p4}), but p2 installed (1, {p1, p2, p3})"]
    );
    assert_eq!(
        violations("crash p3; run", &on_crash("(0, Π \\ {p})"))[1],
        "monotonicity: p1 installed (0, {p1, p2}) after (0, {p1, p2, p3})"
    );
    assert_eq!(
        violations("crash p3; run", &on_crash("p")),
        [
            "monotonicity: p1 installed p3, which is no number with a set of processes",
            "view-completeness: p1's view still has the crashed p3, and nothing more will happen"
        ]
    );
}
