//! What the compiled algorithms claim about their own future, checked against what their rules then do.

use std::rc::Rc;

use roundtable::check::{Assumption, Moment};
use roundtable::model::{Effect, Indication, Input, Message, Outlook, Process, ProcessId, Relevance};
use roundtable::protocol::engine_for;
use roundtable::scenario::Run;
use roundtable::sim::Action;

use crate::load;
use crate::random::{Walk, seeds};

/// A twin of each process forgets after every step, gets only reduced messages and the anonymous ones from anyone, and skips every input that
/// it has ever called idle. It must still do all that the real process does.
#[test]
fn a_process_that_forgets_and_ignores_what_it_may_behaves_the_same() {
    let (mut skipped, mut forgotten) = (0, 0);
    for seed in seeds(1200) {
        let mut walk = Walk::new(seed, &[3, 4, 5]);
        walk.wander(20);
        walk.quarrel(150);
        let playback = load(&walk.text);
        let (run, steps) = (playback.last(), playback.last().steps());
        let last_request = steps.iter().rposition(|step| step.action.is_request()).map_or(0, |last| last + 1);
        let start = if walk.one_in(2) { last_request } else { walk.below(last_request + 1) };
        let restores = steps[start..].iter().any(|step| matches!(step.action, Action::Restore { .. }));

        let moment = compiled(run, start);
        for p in run.scene().setup.everyone().iter() {
            let mut twin = moment.world.host(p).node.process.clone();
            let mut idle: Vec<Input> = Vec::new();
            let life = steps[start..].iter().filter(|step| step.actor() == Some(p));
            let life =
                life.take_while(|step| !step.crashed() && !matches!(step.action, Action::Recover(_) | Action::Wipe(_)));
            let life: Vec<_> = life.map(|step| (input_of(&twin, step), step)).collect();
            for (index, (input, step)) in life.iter().enumerate() {
                let requests = life[index..].iter().any(|(_, step)| step.action.is_request());
                let outlook = Outlook { requests, restores, recoveries: true, amnesia: true, send_order: true };
                let before = twin.clone();
                twin.forget(outlook);
                forgotten += usize::from(twin != before);
                idle.extend(
                    life.iter()
                        .map(|(input, _)| input)
                        .filter(|input| relevance(&twin, input, outlook) == Relevance::Dead)
                        .cloned(),
                );
                let effects = if idle.contains(input) { Vec::new() } else { effects_of(&mut twin, input) };
                skipped += usize::from(idle.contains(input));
                assert_eq!(
                    outward(&twin, &effects),
                    outward(&twin, &step.effects),
                    "seed {seed}, {p}, {input:?}:\n{}",
                    walk.text
                );
            }
        }
    }
    assert!(skipped > 1000 && forgotten > 1000);
}

/// Inputs that can wait, and then any other: some order with that other first must end the same way.
#[test]
fn inputs_that_can_wait_do_the_same_after_the_next_one() {
    let mut moved = 0;
    for seed in seeds(2000) {
        let mut walk = Walk::new(seed, &[3, 4, 5]);
        let most = walk.pick(&[0, 6, 60]);
        walk.wander(most);
        let most = walk.pick(&[10, 60, 200]);
        walk.quarrel(most);
        let amnesia =
            [Assumption::NoRestart, Assumption::StableStorage].iter().any(|&a| walk.moment.breach(a).is_some());
        let outlook = Outlook {
            requests: walk.one_in(4),
            restores: walk.one_in(4),
            recoveries: true,
            amnesia,
            send_order: walk.one_in(2),
        };
        let world = compiled(load(&walk.text).last(), walk.moment.world.steps).world;
        for p in world.up().iter().cycle().take(12) {
            let process = &world.host(p).node.process;
            let inbox = world.network.all().into_iter().filter(|copy| copy.link.to == p);
            let suspicions = world.setup.everyone().without(p).minus(process.suspected()).iter().map(Input::Suspect);
            let suspicions =
                suspicions.chain(process.suspected().iter().filter(|_| outlook.restores).map(Input::Restore));
            let inputs = inbox.map(|copy| Input::Receive(copy.link.from, copy.message.clone())).chain(suspicions);
            let (_, request) = &world.setup.interface().first_requests(1)[0];
            let inputs = inputs.chain(outlook.requests.then(|| request.input(p)));
            let (mut waiting, others): (Vec<_>, Vec<_>) =
                inputs.partition(|input| matches!(relevance(process, input, outlook), Relevance::Deferrable { .. }));
            waiting.retain(|_| !walk.one_in(3));
            waiting.truncate(4);
            if waiting.is_empty() || others.is_empty() {
                continue;
            }
            let next = [walk.pick(&others)];
            let raised = waiting.iter().chain(&next).filter(|input| matches!(input, Input::Suspect(_))).count() as u8;
            let mut after = process.clone();
            let is_silent = waiting.iter().all(|input| effects_of(&mut after, input).is_empty());
            let moves_along = relevance(&after, &next[0], outlook) == Relevance::Dead;
            if !moves_along
                && waiting
                    .iter()
                    .all(|input| relevance(process, input, outlook) > Relevance::Deferrable { suspicion_limit: raised })
            {
                let outcome = |first: &[Input], then: &[Input]| {
                    let mut process = process.clone();
                    let effects: Vec<_> =
                        first.iter().chain(then).flat_map(|input| effects_of(&mut process, input)).collect();
                    let mut effects: Vec<_> =
                        outward(&process, &effects).iter().map(|effect| format!("{effect:?}")).collect();
                    effects.retain(|effect| !effect.starts_with("Store"));
                    if !outlook.send_order {
                        effects.sort();
                    }
                    process.forget(outlook);
                    (process, effects)
                };
                let wanted = outcome(&waiting, &next);
                let is_matched = is_silent && orders(&waiting).iter().any(|order| outcome(&next, order) == wanted);
                assert!(is_matched, "seed {seed}, {p}, {waiting:?} and {next:?} after\n{}", walk.text);
                moved += 1;
            }
        }
    }
    assert!(moved > 1000);
}

#[test]
fn a_process_recovers_the_same_from_its_reduced_records() {
    let mut changed = 0;
    for seed in seeds(1200) {
        let mut walk = Walk::new(seed, &[2, 3]);
        walk.wander(100);
        let world = compiled(load(&walk.text).last(), walk.moment.world.steps).world;
        for host in &world.hosts {
            let (mut real, mut twin) = (host.node.clone(), host.node.clone());
            twin.process.forget_on_disk(true);
            changed += usize::from(twin != real);
            let [real, twin] = [&mut real, &mut twin].map(|node| {
                node.crash();
                let reaction = node.handle(&world.setup, &Input::Recover, None).unwrap();
                (outward(&node.process, &reaction.effects), reaction.observations, node.process.round())
            });
            assert_eq!(real, twin, "seed {seed}:\n{}", walk.text);
        }
    }
    assert!(changed > 50);
}

fn orders(inputs: &[Input]) -> Vec<Vec<Input>> {
    let Some((first, rest)) = inputs.split_first() else { return vec![Vec::new()] };
    let insertions = |order: Vec<Input>| {
        (0..=order.len()).map(move |place| [&order[..place], std::slice::from_ref(first), &order[place..]].concat())
    };
    orders(rest).into_iter().flat_map(insertions).collect()
}

fn compiled(run: &Run, step: usize) -> Moment {
    let setup =
        run.scene().setup.running_on(|me, setup| engine_for(&setup.stack).unwrap().process(me, setup.processes));
    let mut moment = Moment::new(setup);
    run.steps()[..step].iter().for_each(|step| moment.replay(step));
    moment
}

fn effects_of(process: &mut Process, input: &Input) -> Vec<Effect> {
    process.handle(input, None).unwrap().effects
}

fn reduced(process: &Process, message: &Rc<Message>) -> Rc<Message> {
    process.reduced(message).map_or(message.clone(), Rc::new)
}

fn input_of(process: &Process, step: &roundtable::sim::Step) -> Input {
    match step.input().unwrap() {
        Input::Receive(_, message) if process.is_anonymous(&message) => {
            let another = ProcessId::at(usize::from(step.actor() == Some(ProcessId::FIRST)));
            Input::Receive(another, reduced(process, &message))
        }
        Input::Receive(from, message) => Input::Receive(from, reduced(process, &message)),
        input => input,
    }
}

fn relevance(process: &Process, input: &Input, outlook: Outlook) -> Relevance {
    match input {
        Input::Receive(from, message) => process.relevance_of_message(*from, message, outlook),
        Input::Suspect(target) | Input::Restore(target) => match process.relevance_of_suspicion(*target, outlook) {
            // The search moves no suspicion where it may be withdrawn.
            Relevance::Deferrable { .. } if outlook.restores => Relevance::Live,
            relevance => relevance,
        },
        Input::Start | Input::Recover | Input::Request(..) | Input::Read(_) => Relevance::Live,
    }
}

/// As far as the search looks at them.
fn outward(process: &Process, effects: &[Effect]) -> Vec<Effect> {
    let seen = |effect: &Effect| match effect {
        Effect::Send(to, message) => Effect::Send(*to, reduced(process, message)),
        Effect::Broadcast(message) => Effect::Broadcast(reduced(process, message)),
        Effect::Indicate(indication) => Effect::Indicate(Rc::new(Indication { round: 0, ..(**indication).clone() })),
        Effect::Store(_) | Effect::Answer(_) => effect.clone(),
    };
    effects.iter().map(seen).collect()
}
