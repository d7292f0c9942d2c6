//! What the protocols claim about their own future, checked against what their rules then do.

use roundtable::protocol::{Bearing, Effect, Input, Outlook, Process};
use roundtable::sim::Action;

use crate::load;
use crate::random::{Walk, seeds};

/// A twin of each process forgets after every step, gets only reduced messages, and skips every input that
/// it has ever called idle. It must still do all that the real process does.
#[test]
fn a_process_that_forgets_and_ignores_what_it_may_behaves_the_same() {
    let (mut skipped, mut forgotten) = (0, 0);
    for seed in seeds(1200) {
        let mut walk = Walk::new(seed, &[3, 4, 5]);
        walk.wander(150);
        let playback = load(&walk.text);
        let (run, steps) = (playback.last(), playback.last().steps());
        let start = steps.iter().rposition(|step| step.action.is_request()).unwrap() + 1;
        let restores = steps[start..].iter().any(|step| matches!(step.action, Action::Restore { .. }));
        let outlook = Outlook { restores, amnesia: true, send_order: true };

        for p in run.scene().setup.everyone().iter() {
            let mut twin = run.moment_at(start).world.host(p).node.process.clone();
            let mut idle: Vec<Input> = Vec::new();
            let life = steps[start..].iter().filter(|step| step.actor() == Some(p));
            let life =
                life.take_while(|step| !step.crashed() && !matches!(step.action, Action::Recover(_) | Action::Wipe(_)));
            let life: Vec<_> = life.map(|step| (input_of(step), step)).collect();
            for (input, step) in &life {
                let before = twin.clone();
                twin.forget(outlook);
                forgotten += usize::from(twin != before);
                idle.extend(
                    life.iter().map(|(input, _)| input).filter(|input| is_idle(&twin, input, outlook)).cloned(),
                );
                let effects = if idle.contains(input) { Vec::new() } else { twin.handle(input) };
                skipped += usize::from(idle.contains(input));
                assert_eq!(outward(&effects), outward(&step.effects), "seed {seed}, {p}, {input:?}:\n{}", walk.text);
            }
        }
    }
    assert!(skipped > 1000 && forgotten > 1000);
}

fn input_of(step: &roundtable::sim::Step) -> Input {
    match (&step.action, &step.message) {
        (Action::Deliver(link, _), Some(copy)) => Input::Receive(link.from, copy.message.reduced().into()),
        (&Action::Suspect { target, .. }, _) => Input::Suspect(target),
        (&Action::Restore { target, .. }, _) => Input::Restore(target),
        (action, _) => unreachable!("{action:?} is no input"),
    }
}

fn is_idle(process: &Process, input: &Input, outlook: Outlook) -> bool {
    Bearing::Never
        == match input {
            Input::Receive(from, message) => process.bearing_of_message(*from, message, outlook),
            Input::Suspect(target) | Input::Restore(target) => process.bearing_of_suspicion(*target, outlook),
            Input::Propose(_) | Input::Broadcast(_) | Input::Read(_) => Bearing::Now,
        }
}

fn outward(effects: &[Effect]) -> Vec<Effect> {
    let reduced = |effect: &Effect| match effect {
        Effect::Send(to, message) => Effect::Send(*to, message.reduced()),
        Effect::Broadcast(message) => Effect::Broadcast(message.reduced()),
        Effect::Fired(..) | Effect::Store(_) | Effect::Announce(_) => effect.clone(),
    };
    effects.iter().filter(|effect| effect.is_outward()).map(reduced).collect()
}
