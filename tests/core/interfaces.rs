//! What a stack of any listings promises and assumes, and how whatever it decides or delivers is judged.

use roundtable::check::{Assumption, Property, Witness};
use roundtable::sim::Setup;

use crate::driver::{PROPOSALS, p, refusal, setup};
use crate::samples::{direct, edited, on_propose, play, scenario};

fn promises(setup: &Setup) -> String {
    let promised = Property::of(setup).iter().filter(|property| property.is_promised(setup));
    promised.map(|property| property.name()).collect::<Vec<_>>().join(" ")
}

fn names(assumptions: &[Assumption]) -> String {
    assumptions.iter().map(|assumption| assumption.name()).collect::<Vec<_>>().join(" ")
}

fn of(commands: &str, listing: &str) -> Setup {
    play(commands, listing).end().setup().clone()
}

fn with_header(lines: &str) -> String {
    on_propose("trigger ⟨ c, Decide | v ⟩").replace("upon", &format!("{lines}\nupon"))
}

#[test]
fn each_broadcast_interface_makes_its_own_promises() {
    let total = "total-order uniform-total-order no-creation no-duplication validity agreement uniform-agreement";
    for (interface, promised) in [
        ("BestEffortBroadcast", "validity no-creation no-duplication"),
        ("ReliableBroadcast", "agreement no-creation no-duplication validity"),
        ("FIFOReliableBroadcast", "fifo-order no-creation no-duplication validity agreement"),
        ("CausalOrderReliableBroadcast", "causal-order no-creation no-duplication validity agreement fifo-order"),
        ("UniformReliableBroadcast", "uniform-agreement no-creation no-duplication validity agreement"),
        ("TotalOrderBroadcast", "total-order no-creation no-duplication validity agreement"),
        ("UniformTotalOrderBroadcast", total),
        (
            "LoggedUniformReliableBroadcast",
            "uniform-agreement no-creation no-duplication durability validity agreement",
        ),
    ] {
        let setup = of("LISTING", &direct(interface, "p, m"));
        assert_eq!((&*promises(&setup), Property::of(&setup).len()), (promised, 10));
        assert!(setup.natural_question().property.is_promised(&setup));
        assert!(Property::of(&setup).iter().all(|property| !property.meaning(&setup).is_empty()));
    }
}

#[test]
fn assumptions_come_from_the_headers_and_the_built_in_modules() {
    let assumed = |listing: &str| names(Assumption::of(&of("LISTING", listing)));
    let using = |module: &str| with_header("").replace("beb.", &format!("beb; {module}."));
    assert_eq!(
        assumed(&with_header("Assumes: majority, clean-crash.")),
        "clean-crash no-restart majority reliable-links"
    );
    assert_eq!(
        assumed(&using("PerfectFailureDetector, instance P")),
        "accuracy no-restart completeness reliable-links"
    );
    assert_eq!(
        assumed(&using("EventuallyPerfectFailureDetector, instance D")),
        "no-restart completeness reliable-links"
    );
    assert_eq!(assumed(&using("EventualLeaderDetector, instance Ω")), "no-restart stable-leader reliable-links");
    assert_eq!(assumed(&direct("LoggedUniformReliableBroadcast", "p, m")), "stable-storage");
    let own = of("LISTING", &with_header("Assumes: accuracy, majority, no-crash."));
    assert_eq!(names(&Property::Validity.rests_on(&own)), "accuracy no-restart");
    assert_eq!(Property::Termination.rests_on(&own), Assumption::of(&own));
}

#[test]
fn an_edit_keeps_the_row_of_its_algorithm_unless_it_changes_the_header() {
    let row = |setup: &Setup| {
        let rests = Property::of(setup).iter().map(|property| names(&property.rests_on(setup)));
        (promises(setup), rests.collect::<Vec<_>>())
    };
    let (top, book) =
        ("algorithm total-order; consensus flooding-uniform; LISTING", setup("total-order/flooding-uniform"));
    assert_eq!(row(&of(top, &edited("flooding-uniform", "min(", "max("))), row(&book));
    let plain = of(top, &edited("flooding-uniform", "Assumes: clean-crash, timely-links.", ""));
    assert_eq!(promises(&plain), "total-order no-creation no-duplication validity agreement");
    assert_eq!(names(&Property::NoCreation.rests_on(&plain)), "accuracy no-restart");
    assert_eq!(promises(&of("LISTING", &with_header("Promises: validity, integrity."))), "validity integrity");
}

#[test]
fn an_unknown_name_in_a_header_is_refused_at_its_place() {
    for (header, said) in [
        ("Assumes: accuracy, majorty.", "line 4, column 20: unknown assumption `majorty`; did you mean `majority`?"),
        ("Promises: total-order.", "line 4, column 11: unknown property `total-order`"),
    ] {
        let error = refusal(&scenario("LISTING", &with_header(header))).to_string();
        assert!(error.starts_with(said), "{error}");
    }
}

const COMMIT: &str = "Implements: NonBlockingAtomicCommit, instance nbac.
Uses: BestEffortBroadcast, instance beb.
Assumes: coordinator-up.
upon event ⟨ nbac, Propose | v ⟩ do
    if self = p1 then trigger ⟨ beb, Broadcast | [OUTCOME, v] ⟩
upon event ⟨ beb, Deliver | p, [OUTCOME, v] ⟩ do trigger ⟨ nbac, Decide | v ⟩
";

#[test]
fn an_interface_that_cannot_be_judged_runs_beneath_but_not_on_top() {
    let own = |text: &str| text.replace("NonBlockingAtomicCommit", "Ballot");
    let error = refusal(&own(COMMIT));
    assert!(error.line == Some(1) && error.cause.starts_with("Ballot cannot be on top"), "{error}");
    let above = "Implements: Consensus, instance c.
Uses: NonBlockingAtomicCommit, instance nbac.
upon event ⟨ c, Propose | v ⟩ do trigger ⟨ nbac, Propose | v ⟩
upon event ⟨ nbac, Decide | v ⟩ do trigger ⟨ c, Decide | v ⟩
";
    let both = own(&format!("{above}end listing\nlisting\n{COMMIT}"));
    play(&format!("LISTING; {PROPOSALS}; crash p3; run; expect p2 decides 1; expect coordinator-up kept"), &both);
    let lost = format!("LISTING; {PROPOSALS}; crash p3; crash p1; drop p1 p2; run; expect no-crash broken");
    let driver = play(&lost, &both);
    let blame = driver.run().blame(driver.end(), Property::Termination).unwrap();
    let blamed: Vec<_> = blame.breaches.iter().map(|(assumption, breach)| (*assumption, breach.step)).collect();
    assert_eq!(blamed, [(Assumption::CoordinatorUp, 5)]);
}

#[test]
fn any_value_can_be_decided_and_expected() {
    for (value, written) in
        [("⊥", "⊥"), ("{v, 7}", "\"{1, 7}\""), ("self", "\"p1\""), ("TRUE", "TRUE"), ("v / 2", "\"1/2\"")]
    {
        let commands = format!("LISTING; propose p1 1; expect p1 decides {written}; expect validity violated");
        let driver = play(&commands, &on_propose(&format!("trigger ⟨ c, Decide | {value} ⟩")));
        let failed = driver.0.text().replace(&format!("decides {written}"), "undecided");
        let failure = roundtable::scenario::Playback::load(&failed).unwrap().failures().next().unwrap();
        assert!(failure.cause.ends_with(&format!("found `p1 decides {written}`")), "{failure}");
    }
    let twice = on_propose("trigger ⟨ c, Decide | v ⟩; trigger ⟨ c, Decide | 9 ⟩");
    play("LISTING; propose p1 1; expect p1 decides 9; expect integrity violated", &twice);
}

#[test]
fn what_is_delivered_counts_only_if_it_is_the_entry_of_the_sender_named() {
    let both = "LISTING; broadcast p1 a; broadcast p2 a; broadcast p3 a; run";
    play(&format!("{both}; expect no-creation holds; expect validity holds"), &direct("ReliableBroadcast", "p, m"));
    for wrong in ["process(rank(p) mod N + 1), m", "p, [DATA, m]", "p, ⊥", "m, p", "7, m"] {
        let commands = format!("{both}; expect no-creation violated; expect validity violated");
        let driver = play(&commands, &direct("ReliableBroadcast", wrong));
        assert!(matches!(driver.end().judge.witness(Property::NoCreation), Some(Witness::NeverBroadcast(..))));
        assert!(driver.run().blame(driver.end(), Property::Validity).unwrap().breaches.is_empty());
    }
}

fn logged_broadcast(initial: &str, update: &str) -> String {
    format!(
        "Implements: LoggedUniformReliableBroadcast, instance b.
Uses: StubbornBestEffortBroadcast, instance sb.
upon event ⟨ b, Init ⟩ do delivered := {initial}
upon event ⟨ Recovery ⟩ do retrieve(delivered)
upon event ⟨ b, Broadcast | m ⟩ do trigger ⟨ sb, Broadcast | [DATA, m] ⟩
upon event ⟨ sb, Deliver | p, [DATA, m] ⟩ do
    delivered := {update}
    store(delivered)
"
    )
}

#[test]
fn a_logged_stacks_log_is_what_it_stores_in_whatever_form() {
    let run = "LISTING; broadcast p2 z; run; broadcast p1 a; run; crash p3; recover p3; run";
    for update in ["delivered ∪ {(p, m)}", "delivered ∪ {m}"] {
        let kept = format!("{run}; expect p3 log z a; expect durability holds; expect uniform-agreement holds");
        play(
            &format!("{kept}; crash p3; wipe p3; recover p3; expect durability violated"),
            &logged_broadcast("∅", update),
        );
    }
    play(&format!("{run}; expect p1 log a; expect durability violated"), &logged_broadcast("[]", "[(p, m)]"));
}

#[test]
fn a_logged_stack_decides_when_it_first_stores_a_decision() {
    let listing = "Implements: LoggedUniformConsensus, instance c.
Uses: StubbornBestEffortBroadcast, instance sb.
upon event ⟨ c, Init ⟩ do decision := ⊥
upon event ⟨ c, Propose | v ⟩ do
    if v > 0 then decision := v
    store(decision)
";
    let once = "LISTING; propose p1 0; expect p1 undecided; propose p1 1; propose p1 1; expect integrity holds";
    let driver = play(&format!("{once}; expect p1 decides 1"), listing);
    assert_eq!(driver.last().decision(), None);
    driver.then("propose p1 2; expect integrity violated");
}

#[test]
fn init_may_send_and_indicate_at_step_zero() {
    let listing = "Implements: Consensus, instance c.
Uses: BestEffortBroadcast, instance beb.
upon event ⟨ c, Init ⟩ do
    if self = p1 then trigger ⟨ beb, Broadcast | [HELLO] ⟩
upon event ⟨ beb, Deliver | p, [HELLO] ⟩ do trigger ⟨ c, Decide | rank(self) ⟩
";
    let driver = play("LISTING; expect p1 decides 1; expect validity violated", listing);
    let world = &driver.end().world;
    assert_eq!(
        (world.steps, world.network.len(), world.opening.len(), world.opening[0].actor()),
        (0, 2, 1, Some(p(1)))
    );
    assert_eq!(driver.end().episodes()[0].began, 0);
    let driver = driver.then("crash p3; run; expect agreement violated");
    for property in [Property::Validity, Property::Agreement] {
        assert!(driver.run().blame(driver.end(), property).unwrap().breaches.is_empty());
    }
    let mut comparison = roundtable::scenario::Comparison::new(setup("flooding"));
    comparison.follow(driver.run());
    assert_eq!(comparison.play(usize::MAX), Ok(()));
}

#[test]
fn without_rounds_a_round_lasts_until_something_comes_out_on_top() {
    let relayed = "Implements: BestEffortBroadcast, instance b.
Uses: PerfectPointToPointLinks, instance pl.
upon event ⟨ b, Broadcast | m ⟩ do trigger ⟨ pl, Send | p2, [self, m, 1] ⟩
upon event ⟨ pl, Deliver | p, [s, m, hops] ⟩ do
    if hops mod 3 = 0 then trigger ⟨ b, Deliver | s, m ⟩
    trigger ⟨ pl, Send | p, [s, m, hops + 1] ⟩
";
    let driver = play("LISTING; broadcast p1 a; round", relayed);
    assert_eq!((driver.run().steps().len(), driver.end().setup().has_rounds()), (4, false));
    assert_eq!(driver.then("round 2").run().steps().len(), 10);
}
