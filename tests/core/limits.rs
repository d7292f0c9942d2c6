//! Each limit lets through what is just within it, and refuses by name what is just past it.

use roundtable::scenario::link::Address;
use roundtable::scenario::{Playback, Script, limits};

use crate::driver::{Driver, has_logs, refusal, setups, text};
use crate::samples::{on_propose, play};

fn assert_limit(within: &str, past: &str, name: &str) {
    assert!(Playback::load(within).is_ok(), "{name}");
    let error = refusal(past);
    assert!(error.cause.contains(&format!("limit of {name}")), "{error}");
}

#[test]
fn text_is_limited_also_inside_a_link() {
    let sized = |bytes: usize| format!("algorithm flooding\n#{}\n", "x".repeat(bytes - 21));
    assert_limit(&sized(limits::TEXT_BYTES), &sized(limits::TEXT_BYTES + 1), "1 MiB");
    let link = |bytes| Address { text: sized(bytes), ..Address::default() }.fragment();
    assert!(Address::parse(&link(limits::TEXT_BYTES)).is_ok());
    assert!(Address::parse(&link(2 * limits::TEXT_BYTES)).unwrap_err().cause.contains("limit of 1 MiB"));
}

#[test]
fn an_entry_is_limited_in_characters_not_bytes() {
    let broadcast = |length| text(&format!("algorithm total-order; broadcast p1 {}", "語".repeat(length)));
    assert_limit(&broadcast(40), &broadcast(41), "40 characters");
}

#[test]
fn scenes_are_limited() {
    let scenes = |count| "scene\nalgorithm flooding\n".repeat(count);
    assert_limit(&scenes(1_000), &scenes(1_001), "1,000 scenes");
}

#[test]
fn steps_are_limited_over_all_scenes_also_when_an_earlier_one_grows() {
    let scene = |steps| format!("scene\nalgorithm flooding\n{}", "heal\n".repeat(steps));
    let mut playback = Playback::load(&(scene(1) + &scene(limits::STEPS - 1))).unwrap();
    playback.retarget(Script::parse(&(scene(2) + &scene(limits::STEPS - 1))).unwrap());
    let error = playback.play(usize::MAX).unwrap_err();
    assert_eq!(error.to_string(), "line 200005: the scenario passes the limit of 200,000 steps");
}

#[test]
fn few_steps_that_each_do_much_are_limited_by_their_work() {
    let broadcasts: String = (0..2_000).map(|entry| format!("broadcast p1 {entry}\n")).collect();
    let reads = |count| format!("algorithm total-order\nprocesses 2\n{broadcasts}run\n{}", "read p1\n".repeat(count));
    assert_limit(&reads(100), &reads(5_000), "4,000,000 units of work");
}

#[test]
fn an_ordinary_run_meets_the_limit_on_steps_before_that_on_work() {
    for setup in setups().filter(has_logs).flat_map(|setup| [2, 5, 12].map(|count| setup.with_processes(count))) {
        let (processes, mut driver) = (setup.processes, Driver::of(setup));
        for entry in (0..).take_while(|entry| entry * usize::from(processes).pow(2) < 600) {
            driver = driver.then(&format!("broadcast p1 a{entry}; broadcast p2 b{entry}; run"));
        }
        let world = driver.then("crash p1; broadcast p2 last; run").end().world.clone();
        assert!(
            world.costs.work / (world.steps as u64) < limits::WORK / limits::STEPS as u64,
            "{}",
            world.setup.title()
        );
    }
}

/// Each row has the most repeats that release 0.1.0 admitted, rounded up.
#[test]
fn the_limit_on_work_admits_what_it_always_did() {
    for (setup, instances, repeated, most) in [
        ("total-order", 1_000, "suspect p2 p3; restore p2 p3", 7_800),
        ("total-order; consensus hierarchical", 1_000, "suspect p2 p3; restore p2 p3", 7_800),
        ("total-order; consensus hierarchical-uniform", 1_000, "suspect p2 p3; restore p2 p3", 7_800),
        ("total-order; consensus leader-driven", 500, "suspect p2 p1; restore p2 p1", 3_200),
        ("total-order; consensus leader-driven", 2_000, "suspect p2 p1; restore p2 p1", 800),
        ("logged-total-order; processes 2", 300, "crash p2; recover p2", 350),
    ] {
        let entries: String =
            (0..instances).map(|entry| format!("; broadcast p{} m{entry}; run", entry % 2 + 1)).collect();
        // The first time also relays every decision.
        let driver = Driver::new(&format!("algorithm {setup}{entries}")).then(repeated);
        let before = driver.end().world.costs.work;
        let each = driver.then(repeated).end().world.costs.work - before;
        assert!(before + most * each <= limits::WORK, "{setup}: {before} + {most} × {each}");
    }
}

#[test]
fn a_listing_whose_steps_are_dear_meets_the_limit_on_work_soon() {
    let dear = on_propose("forall k ∈ {1, ..., 20000} do x := k + 1");
    let work = play("LISTING; propose p1 1", &dear).end().world.costs.work;
    assert!((100..400).contains(&(limits::WORK / work)), "{work}");
}
