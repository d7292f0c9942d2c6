//! Queued requests.

use roundtable::scenario::{Challenge, Playback, Standing};

use crate::driver::{Driver, p, refusal, text};
use crate::samples::{play, scenario};

const QUEUED: &str = "algorithm total-order; later broadcast p2 b; later broadcast p1 a; later broadcast p2 c";

/// A write returns once everyone has answered. A read returns at once.
const WAITS_FOR_ALL: &str = "Implements: (1, N)-RegularRegister, instance r.
Uses: BestEffortBroadcast, instance beb; PerfectPointToPointLinks, instance pl.
upon event ⟨ r, Init ⟩ do val := ⊥; acks := 0
upon event ⟨ r, Write | v ⟩ do acks := 0; trigger ⟨ beb, Broadcast | [WRITE, v] ⟩
upon event ⟨ beb, Deliver | p, [WRITE, v] ⟩ do val := v; trigger ⟨ pl, Send | p, [ACK] ⟩
upon event ⟨ pl, Deliver | p, [ACK] ⟩ do
    acks := acks + 1
    if acks = N then trigger ⟨ r, WriteReturn ⟩
upon event ⟨ r, Read ⟩ do trigger ⟨ r, ReadReturn | val ⟩
";

fn queue(run: &Driver, rank: usize) -> Vec<String> {
    run.end().world.later().at(p(rank)).map(|request| request.value.to_string()).collect()
}

#[test]
fn it_takes_no_step_and_is_due_oldest_first_when_nothing_else_is() {
    let run = Driver::new(QUEUED);
    assert_eq!((run.run().steps().len(), run.end().world.is_quiet()), (0, false));
    let run = run.then("step 3");
    assert_eq!((queue(&run, 1), queue(&run, 2)), (vec!["a".into()], vec!["c".into()]));
    assert!(run.then("run; expect p3 log b a c").end().world.is_quiet());
}

#[test]
fn the_plain_line_takes_it_off_the_queue_and_a_crash_cancels_it() {
    let run = Driver::new(QUEUED).then("broadcast p2 b");
    assert!(run.last().was_queued);
    let run = run.then("broadcast p2 x");
    assert_eq!((run.last().was_queued, queue(&run, 2)), (false, vec!["c".into()]));
    assert_eq!(queue(&run.then("crash p2; recover p2"), 2), [""; 0]);
    let cause = refusal(&text("algorithm total-order; crash p2; later broadcast p2 b"));
    assert_eq!((cause.line, &*cause.cause), (Some(3), "p2 is down"));
}

#[test]
fn every_earlier_moment_has_the_queue_that_it_had() {
    let run = Driver::new(QUEUED).then("step 2; later broadcast p3 d; run");
    let waiting = |step| run.run().moment_at(step).world.ready_requests().count();
    assert_eq!([0, 1, 2, run.run().steps().len()].map(waiting), [2, 2, 3, 0]);
}

#[test]
fn a_process_has_one_operation_at_a_time() {
    let run = play("LISTING; write p1 5; later write p1 6; later read p1; later read p2", WAITS_FOR_ALL);
    assert_eq!(run.end().world.ready_requests().count(), 1);
    run.then("run; expect p1 reads 6; expect p2 reads 6; expect termination holds");
    for (lines, cause) in [
        ("write p1 5; read p1", "p1's last operation has not returned"),
        ("write p2 5", "only p1 writes"),
        ("later write p2 5", "only p1 writes"),
        ("write p1 nil", "stands for ⊥"),
        ("read p1 2", "one word too many"),
        ("later crash p1", "unknown request"),
        ("later", "the request is missing"),
        ("propose p1 1", "use `write`"),
        ("expect p1 decides 1", "use `reads`"),
    ] {
        let error = refusal(&scenario(&format!("LISTING; {lines}"), WAITS_FOR_ALL));
        assert!(error.cause.contains(cause), "{lines}: {error}");
    }
}

#[test]
fn a_request_behind_a_stuck_operation_does_not_hide_that_it_is_stuck() {
    let start = "LISTING; write p1 5; crash p3";
    play(&format!("{start}; later read p1; run; expect termination violated"), WAITS_FOR_ALL);
    play(
        &format!("{start}; suspect p1 p3; suspect p2 p3; step 2; later read p2; expect termination pending"),
        WAITS_FOR_ALL,
    );
}

#[test]
fn a_challenge_allows_just_its_own_queue_in_order() {
    let set = format!("{QUEUED}; goal p3 log a b c");
    let mark = |lines: &str| {
        let [set, attempt] = [&*set, lines].map(|lines| Playback::load(&text(lines)).unwrap());
        Challenge::of(set.last()).unwrap().mark(set.last(), attempt.last(), attempt.last().steps().len())
    };
    assert_eq!(mark(&format!("{set}; broadcast p1 a; run")), Standing::Solved);
    assert_eq!(mark(&format!("{set}; run")), Standing::Open);
    for cheat in [
        format!("{set}; broadcast p2 c; run"),
        format!("{set}; broadcast p3 a; run"),
        format!("{set}; broadcast p1 a; run; later broadcast p3 d"),
        "algorithm total-order; later broadcast p3 a; later broadcast p3 b; later broadcast p3 c; run".into(),
    ] {
        assert!(matches!(mark(&cheat), Standing::Failed(cause) if cause.contains("no requests but")), "{cheat}");
    }
}

#[test]
fn a_long_queue_is_no_endless_run() {
    let writes: String = (1..=400).map(|value| format!("later write p1 {value}; ")).collect();
    let run = play(&format!("LISTING; {writes}later read p3; run; expect p3 reads 400"), WAITS_FOR_ALL);
    assert_eq!(run.run().remarks(), []);
}
