//! Blame in seeded random runs: harmless faults never attract it, and what it names suffices and is minimal.

use std::collections::BTreeSet;

use roundtable::check::{Assumption, Blame, Breach, Moment, Property, Status, Witness};
use roundtable::model::ProcessId;
use roundtable::scenario::{Command, Run};
use roundtable::sim::{Action, Setting, Setup, Step, Suspicion, Which};

use crate::driver::{Driver, has_logs, setups};
use crate::random::{self, Dice};

fn broken_promises(end: &Moment) -> Vec<Property> {
    let promises = Property::of(end.setup()).iter().filter(|property| property.is_promised(end.setup()));
    promises.copied().filter(|&property| end.status(property) == Status::Violated).collect()
}

/// Faults that leave every process, detector and link as they found it, if any can happen here.
fn decoy(now: &Moment, dice: &mut Dice) -> Option<Vec<Action>> {
    let (world, up) = (&now.world, now.world.up());
    let down = dice.pick(world.setup.everyone().minus(up).iter());
    let actions = match dice.below(4) {
        // After a real restart, it is that one which this would undo.
        2 if now.breach(Assumption::NoRestart).is_none() => {
            dice.pick(up.iter()).map(|p| vec![Action::Crash(p), Action::Recover(p)])?
        }
        0 => vec![Action::Wipe(down?)],
        1 => vec![Action::Recover(down?), Action::Crash(down?)],
        _ => {
            let observer = dice.pick(up.iter())?;
            let target = dice.pick(up.without(observer).iter())?;
            vec![Action::Suspect { observer, target, auto: false }, Action::Restore { observer, target, auto: false }]
        }
    };
    let mut after = world.clone();
    let is_silent = |step: Step| step.sent.is_empty() && step.vanished.is_empty() && step.effects.is_empty();
    let is_harmless = world.settings().interrupts.iter().all(Option::is_none)
        && actions.iter().all(|action| after.apply(action).is_ok_and(is_silent))
        && after.hosts == world.hosts
        && after.stubborn == world.stubborn;
    is_harmless.then_some(actions)
}

/// The same run with decoys all through it, and with real faults at a bystander once it is over. Also says which
/// steps those are.
fn with_decoys(run: &Run, witnesses: Option<Vec<ProcessId>>, dice: &mut Dice) -> (Driver, BTreeSet<usize>) {
    let (mut driver, mut decoys) = (Driver::of(run.scene().setup.clone()), BTreeSet::new());
    let mut add = |mut driver: Driver, actions: Vec<Action>| {
        for action in actions {
            driver = driver.then(&Command::Act(action).to_string());
            decoys.insert(driver.run().steps().len());
        }
        driver
    };
    for (index, step) in run.steps().iter().enumerate() {
        if let Some(actions) = (index == 0 || dice.one_in(5)).then(|| decoy(driver.end(), dice)).flatten() {
            driver = add(driver, actions);
        }
        if let Some((p, effects)) = step.actor().and_then(|p| Some((p, step.settings.interrupts[p.index()]?))) {
            driver = driver.then(&Command::Set(Setting::Interrupt(p, effects)).to_string());
        }
        let line = Command::Act(driver.end().world.spell(&step.action)).to_string();
        driver = driver.then(&line);
    }
    driver = driver.then(&Command::Set(Setting::Detection(run.end().world.settings().detection)).to_string());
    let up = driver.end().world.up();
    if let Some(p) = witnesses.and_then(|witnesses| up.iter().find(|p| !witnesses.contains(p))) {
        driver = add(driver, vec![Action::Crash(p), Action::Wipe(p), Action::Recover(p)]);
    }
    (driver, decoys)
}

#[test]
fn no_decoy_is_ever_blamed() {
    let (mut tried, mut fooled) = (0, BTreeSet::new());
    for (ref algorithm, seed) in random::seeded(setups(), 150) {
        let original = random::run(random::setup(algorithm, seed), seed);
        for property in broken_promises(original.end()) {
            let blame = original.run().blame(original.end(), property).unwrap();
            let witnesses = blame.chain.witnesses.iter().map(|&(p, _)| p).collect();
            let witnesses = (!property.is_liveness(algorithm)).then_some(witnesses);
            let (driver, decoys) = with_decoys(original.run(), witnesses, &mut Dice::new(seed));
            // Total order's validity owes nothing to a sender that has crashed.
            let Some(Blame { breaches: blamed, .. }) = driver.run().blame(driver.end(), property) else { continue };
            // A decoy can interrupt a lasting breach, such as an unnoticed crash, which then dates from its end.
            let is_decoy = |&&(it, breach): &&(Assumption, Breach)| {
                decoys.contains(&breach.step) && !(it.is_about_the_end() && original.end().breach(it).is_some())
            };
            assert!(
                !blamed.is_empty() && blamed.iter().find(is_decoy).is_none(),
                "{property:?}: {blamed:?} in\n{}",
                driver.0.text()
            );
            tried += 1;
            fooled.extend(driver.end().verdict(property).broken.iter().filter(is_decoy).map(|(it, _)| it.name()));
        }
    }
    assert!(tried > 300, "{tried}");
    // These decoys are good enough to fool a rule that blames the first breach.
    assert!(fooled.is_superset(&["accuracy", "no-restart", "stable-storage"].into()), "{fooled:?}");
}

/// A run whose only faults are false suspicions, some of them withdrawn, or else lost messages.
fn troubled(algorithm: &Setup, seed: u32, loses: bool) -> Driver {
    let (mut dice, setup) = (Dice::new(seed), random::setup(algorithm, seed));
    let verb = if has_logs(algorithm) { "broadcast" } else { "propose" };
    let requests: Vec<String> = setup.everyone().iter().map(|p| format!("{verb} {p} {}", p.rank())).collect();
    let mut driver = Driver::of(setup.clone()).then(&requests.join("; "));
    for _ in 0..60 {
        let world = &driver.end().world;
        let observer = dice.pick(setup.everyone().iter()).unwrap();
        let target = dice.pick(setup.everyone().without(observer).iter()).unwrap();
        let action = match dice.pick(world.network.all()) {
            Some(envelope) if !dice.one_in(4) => Action::Deliver(envelope.link, Which::Id(envelope.id)),
            Some(envelope) if loses => Action::Drop(envelope.link, Which::Id(envelope.id)),
            None if loses => break,
            _ if world.host(observer).suspected.contains(target) => Action::Restore { observer, target, auto: false },
            _ => Action::Suspect { observer, target, auto: false },
        };
        let line = Command::Act(world.spell(&action)).to_string();
        driver = driver.then(&line);
    }
    if loses { driver.then("run") } else { driver }
}

/// The run up to `end` with only these of its faults. A recorded delivery or drop takes the message with the same
/// content. With a seed, one that finds none tries again later, and sometimes makes do with another on its link.
fn replayed(run: &Run, end: usize, kept: &[usize], seed: Option<u32>) -> Moment {
    let (mut now, mut waiting, mut dice) = (run.moment_at(0), Vec::new(), seed.map(Dice::new));
    let odds = 1 << (seed.unwrap_or(0) % 12);
    for (step, number) in run.steps()[..end].iter().zip(1..) {
        let is_fault = step.suspicion == Some(Suspicion::False) || matches!(step.action, Action::Drop(..));
        match &step.message {
            _ if is_fault && !kept.contains(&number) => {}
            Some(recorded) => waiting.push((recorded, &step.action)),
            None => drop(now.apply(&step.action).unwrap()),
        }
        for _ in 0..waiting.len() {
            waiting.retain(|&(recorded, action)| {
                let on_link = || now.world.network.on(recorded.link);
                let same = on_link().find(|envelope| envelope.message == recorded.message);
                let other = dice.as_mut().and_then(|dice| dice.pick(on_link()).filter(|_| dice.one_in(odds)));
                let Some(id) = same.or(other).map(|envelope| envelope.id) else { return dice.is_some() };
                now.apply(&action.clone().picking(Which::Id(id))).unwrap();
                false
            });
        }
    }
    now
}

/// Whether the witness's processes have come to the same kind of grief, after all that is due if it is a wait.
fn shows(witness: &Witness, mut now: Moment) -> bool {
    if matches!(witness, Witness::Undecided(_) | Witness::Missing(..)) {
        while let Some(action) = now.world.first_due() {
            now.apply(&action).unwrap();
        }
    }
    match *witness {
        Witness::Disagree((p, _), (q, _)) => {
            now.judge.decision(p).zip(now.judge.decision(q)).is_some_and(|(ours, theirs)| ours != theirs)
        }
        Witness::Fork { first: (Some(p), _), second: (q, _), .. } => {
            now.judge.log(p).iter().zip(now.judge.log(q)).any(|(ours, theirs)| ours.entry != theirs.entry)
        }
        Witness::Undecided(p) => now.judge.decision(p).is_none(),
        Witness::Missing(p, ref entry) => now.judge.log(p).iter().all(|ordered| ordered.entry != *entry),
        _ => panic!("{witness:?}"),
    }
}

#[test]
fn what_is_blamed_suffices_and_no_part_of_it_does() {
    for loses in [false, true] {
        let (mut sizes, mut spared) = (BTreeSet::new(), 0);
        let unlogged = setups().filter(|algorithm| !algorithm.is_logged());
        for (ref algorithm, seed) in random::seeded(unlogged, 40) {
            let driver = troubled(algorithm, seed, loses);
            let Some(&property) = broken_promises(driver.end()).iter().find(|it| it.is_liveness(algorithm) == loses)
            else {
                continue;
            };
            let (run, witness) = (driver.run(), driver.end().verdict(property).witness.unwrap());
            let blame = run.blame(driver.end(), property).unwrap();
            let blamed: Vec<usize> = blame.breaches.iter().map(|(_, breach)| breach.step).collect();
            let end = blame.chain.witnessed().unwrap_or(run.steps().len());
            let suffices = |kept: &[usize], seed| shows(&witness, replayed(run, end, kept, seed));
            let report = format!("{blamed:?} in\n{}", driver.0.text());
            assert!(suffices(&blamed, None) || (0..5_000).any(|seed| suffices(&blamed, Some(seed))), "{report}");
            for index in 0..blamed.len() {
                assert!(!suffices(&[&blamed[..index], &blamed[index + 1..]].concat(), None), "{index} of {report}");
            }
            sizes.insert(blamed.len());
            let is_fault = |step: &Step| step.suspicion == Some(Suspicion::False) || !step.lost_for_good.is_empty();
            spared += run.steps()[..end].iter().filter(|step| is_fault(step)).count() - blamed.len();
        }
        assert!(sizes.is_superset(&[1, 2, 3].into()) && spared > 50, "{sizes:?}, {spared}");
    }
}
