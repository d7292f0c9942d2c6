//! Holds each of the library's listings to its compiled form, step for step, in random runs with every kind of fault.

use std::rc::Rc;

use roundtable::model::{Process, ProcessId};
use roundtable::protocol::engine_for;
use roundtable::scenario::Playback;
use roundtable::sim::{Setup, Step, World};

use super::variants;
use crate::driver::{setup, setups};
use crate::random::{self, cases};

fn compiled(me: ProcessId, setup: &Setup) -> Process {
    engine_for(&setup.stack).expect("each of these stacks has a compiled form").process(me, setup.processes)
}

/// The first of these steps that goes otherwise when this stack is compiled.
fn first_difference(stack: &Setup, steps: &[Rc<Step>]) -> Option<String> {
    let mut world = World::new(stack.running_on(compiled));
    steps.iter().zip(1..).find_map(|(listed, number)| {
        world.configure(listed.settings.clone());
        let mut step = world.apply(&listed.action).unwrap();
        // What a step cost, and whether it changed a variable, are the engine's own affair.
        (step.work, step.is_idle) = (listed.work, listed.is_idle);
        (step != **listed).then(|| format!("step {number}\n listing: {listed:?}\ncompiled: {step:?}"))
    })
}

#[test]
fn every_listing_takes_the_steps_of_its_compiled_form() {
    let (mut runs, mut steps) = (0, 0);
    for stack in setups().flat_map(|whole| variants(&whole)) {
        for _ in 0..cases(if stack.is_logged() { 30 } else { 10 }) {
            let stack = random::setup(&stack, runs);
            let driver = random::run(stack.clone(), runs);
            if let Some(difference) = first_difference(&stack, driver.run().steps()) {
                panic!("seed {runs}:\n{}\n{difference}", driver.0.text());
            }
            (runs, steps) = (runs + 1, steps + driver.run().steps().len());
        }
    }
    println!("{runs} runs, {steps} steps");
    assert!(steps > 20 * runs as usize);
}

#[test]
fn a_changed_listing_is_caught() {
    let flooding = setup("flooding");
    let changed = flooding.stack.top().listing.text.replace("min(", "max(");
    let text = format!("listing\n{changed}end listing\npropose p1 1\npropose p2 2\npropose p3 3\nrun");
    assert!(first_difference(&flooding, Playback::load(&text).unwrap().last().steps()).is_some());
}
