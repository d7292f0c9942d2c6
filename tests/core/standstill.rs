//! A standstill is explained by what really holds the run up.

use roundtable::scene::standstill::standstill;
use roundtable::scene::text::plain;

use crate::blame::at_end;

/// Each run, and what must follow "Nothing is due".
const CASES: &[(&str, &str)] = &[
    ("flooding; PROPOSALS; run", ": the run is over."),
    (
        "flooding; PROPOSALS; slow p1; run",
        ": p2 waits for round 1 from p1, and the messages of p1 are slow. Release them, or click one.",
    ),
    (
        "flooding; PROPOSALS; slow p1; suspect p2 p1; suspect p3 p1; run",
        ": every live process has decided. Slow messages from p1 are still in flight.",
    ),
    (
        "flooding; PROPOSALS; detection manual; crash p1; drop p1 p2; drop p1 p3; run",
        ": p2 waits for round 1 from p1, and detection is manual, so nobody times out.",
    ),
    ("flooding; propose p1 1; propose p2 2; run", ": p1 waits for round 1 from p3, and p3 has not proposed."),
    ("flooding; propose p1 1; propose p2 2; slow p1; run", ": p1 waits for round 1 from p3, and p3 has not proposed."),
    (
        "hierarchical; PROPOSALS; detection manual; crash p3; drop p1 p2; run",
        ": p2 waits for DECIDED from p1. The cause: a message from p1 to p2 was lost, though p1 is up (step 5).",
    ),
    (
        "hierarchical; PROPOSALS; drop p1 p2; slow p1; run",
        ": p2 waits for DECIDED from p1. The cause: a message from p1 to p2 was lost, though p1 is up (step 4).",
    ),
    (
        "leader-driven; processes 5; detection manual; PROPOSALS; crash p1; crash p2; crash p4; suspect p3 p1; suspect p3 p2; suspect p3 p4; \
         suspect p5 p1; suspect p5 p2; suspect p5 p4; run",
        ": p3 waits for 1 more STATE. There is no majority: it takes 3 of 5, with 2 up.",
    ),
    (
        "leader-driven; processes 4; PROPOSALS; propose p4 4; partition p1 p2; run",
        ": p1 waits for 1 more STATE, and no side of the partition has a majority. Heal the partition to go on.",
    ),
    (
        "leader-driven; PROPOSALS; partition p1; run",
        ": p1 waits for 1 more STATE, and its side of the partition has no majority. Heal the partition to go on.",
    ),
    (
        "leader-driven; PROPOSALS; suspect p2 p1; suspect p3 p1; suspect p3 p2; run",
        ": p1 waits for 1 more STATE, and there are rival leaders: p1 trusts p1, but p2 trusts p2. Withdraw the false suspicions to go on.",
    ),
    ("leader-driven; propose p2 2; run", ": p1 waits for a proposal of its own, and it has not proposed."),
    (
        "total-order; without instance-init; broadcast p1 a; crash p3; run",
        ": p1 waits for round 1 from p3 (instance 1). The cause: a safeguard is left out (Initialising each instance).",
    ),
    ("total-order; broadcast p1 a; run", ": the run is quiet. Broadcast something to go on."),
    (
        "total-order; broadcast p1 a; run; crash p2; recover p2",
        ": p2's log is behind. The cause: p2 came back with no memory (step 23).",
    ),
    ("total-order; crash p1; crash p2; crash p3", ": every process is down."),
    (
        "hierarchical; PROPOSALS; slow p1; slow p2; slow p3; run",
        ": p2 waits for DECIDED from p1, and the messages of p1 are slow. Release them, or click one.",
    ),
];

#[test]
fn a_standstill_is_explained_by_its_cause() {
    for (run, why) in CASES {
        let told = plain(&at_end(&format!("algorithm {run}"), standstill).unwrap());
        assert_eq!(told, format!("Nothing is due{why}"), "{run}");
    }
    assert_eq!(at_end("algorithm flooding; PROPOSALS", standstill), None);
}
