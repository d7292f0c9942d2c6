//! Turns a path of reduced states back into steps of the real simulator.
//!
//! The path does not mention the messages that could not matter. Where a link has to be empty, each of those
//! is delivered if a later one from its sender arrives anyway, and dropped otherwise. Both keep `clean-crash`.

use std::rc::Rc;

use super::ending::Ending;
use super::macro_steps::MacroStep;
use super::state::State;
use super::transitions::{Transition, TransitionSystem};
use super::walk::{MicroStep, places};
use crate::check::Moment;
use crate::model::{ProcessId, ProcessSet, Set};
use crate::search::rules::{Rules, Trial, restore, suspect};
use crate::sim::{Action, Envelope, Link, MessageId, Step, Which};

/// `None` if the path is not a real run, which a scope wider than the rules can cause.
pub fn steps(
    system: &TransitionSystem,
    rules: &Rules,
    path: &[(&State, Transition)],
    last: &State,
    ending: &Ending,
) -> Option<Vec<Rc<Step>>> {
    let mut draft = Draft {
        system,
        moment: rules.start.moment.clone(),
        actions: Vec::new(),
        lost: Set::new(),
        victims: last.down.union(ending.victims),
        last_arrived: rules.setup.everyone().iter().map(|p| rules.start.last_arrived(p)).collect(),
    };
    for envelope in rules.start.world().stubborn.dropped() {
        draft.act(Action::Resend(envelope.link, Which::Id(envelope.id)))?;
    }
    for (state, transition) in path {
        match *transition {
            Transition::MacroStep(p, way) => draft.take_macro_step(state, p, &way)?,
            Transition::Crash(p) => draft.act(Action::Crash(p))?,
            Transition::Recover(p) => draft.act(Action::Recover(p))?,
        }
    }
    // False suspicions go first where they can, while their targets are still up.
    let mut drains = ending.drains.clone();
    drains.sort_by_key(|(_, way)| way.inputs.noticed.len());
    for (p, way) in &drains {
        draft.take_macro_step(last, *p, way)?;
    }
    for victim in ending.victims.intersection(draft.moment.world.up()).iter() {
        draft.act(Action::Crash(victim))?;
    }
    Fair { rules, trial: rules.start.clone(), steps: Vec::new(), draft: &draft }.play()
}

/// The path's own steps, played without any drop, which settles the message that each one means.
struct Draft<'a> {
    system: &'a TransitionSystem<'a>,
    moment: Moment,
    actions: Vec<Action>,
    /// The messages that the path drops.
    lost: Set<MessageId>,
    /// Those that are down in the end. A rumour is better heard from another.
    victims: ProcessSet,
    /// By sender, over the whole run.
    last_arrived: Vec<u32>,
}

impl Draft<'_> {
    fn act(&mut self, action: Action) -> Option<()> {
        let step = self.moment.apply(&action).ok()?;
        if let (Action::Deliver(link, _), Some(envelope)) = (&action, step.message) {
            let last = &mut self.last_arrived[link.from.index()];
            *last = envelope.send.max(*last);
        }
        self.actions.push(action);
        Some(())
    }

    fn take_macro_step(&mut self, state: &State, p: ProcessId, way: &MacroStep) -> Option<()> {
        // Equal letters stand in the order in which they were sent.
        let mut inbox: Vec<Option<(Link, MessageId)>> = Vec::new();
        for letter in state.inbox(p).map(|place| state.sends[place].letter()) {
            let senders =
                self.system.scope.setup.everyone().iter().filter(|&it| letter.is_rumour() || it == letter.from());
            let is_free =
                |copy: &&Envelope| !self.lost.contains(&copy.id) && !inbox.contains(&Some((copy.link, copy.id)));
            let copies = senders.flat_map(|from| self.moment.world.network.on(Link { from, to: p })).filter(is_free);
            let copies = copies.filter(|copy| self.system.machines.says(letter, &copy.message));
            let copy = copies.min_by_key(|copy| (self.victims.contains(copy.link.from), copy.send));
            inbox.push(copy.map(|copy| (copy.link, copy.id)));
        }
        for place in places(way.dropped) {
            self.lost.insert_mut(inbox[place]?.1);
        }
        for &choice in self.system.macro_steps.micro_steps(way) {
            if let MicroStep::Notice(peer) = choice
                && self.moment.world.is_up(peer)
            {
                self.act(Action::Crash(peer))?;
            }
            self.act(match choice {
                MicroStep::Deliver(place) => {
                    let (link, id) = inbox[usize::from(place)]?;
                    Action::Deliver(link, Which::Id(id))
                }
                MicroStep::Notice(peer) | MicroStep::Accuse(peer) => suspect(p, peer),
                MicroStep::Restore(peer) => restore(p, peer),
                MicroStep::Request => Action::Request(p, self.moment.world.later().next_at(p)?.clone()),
            })?;
        }
        Some(())
    }
}

/// The same steps under the rules, with the drops and idle deliveries that those ask for.
struct Fair<'a> {
    rules: &'a Rules,
    trial: Trial,
    steps: Vec<Rc<Step>>,
    draft: &'a Draft<'a>,
}

impl Fair<'_> {
    fn play(mut self) -> Option<Vec<Rc<Step>>> {
        let scope = &self.draft.system.scope;
        for action in &self.draft.actions {
            match *action {
                Action::Suspect { observer, target, .. } if scope.timely && !self.trial.world().is_up(target) => {
                    self.clear(|copy| copy.link == Link { from: target, to: observer })?
                }
                Action::Recover(p) => {
                    let lost = &self.draft.lost;
                    self.clear(|copy| copy.link.from == p && lost.contains(&copy.id))?
                }
                _ => {}
            }
            self.take(action)?;
        }
        if scope.quiet && self.trial.world().error.is_none() {
            // The second time is for the answers to moot messages.
            (0..2).try_for_each(|_| self.clear(|_| true))?;
            let up = self.trial.world().up();
            for observer in up.iter().filter(|_| scope.complete) {
                for target in scope.setup.everyone().minus(up).minus(self.trial.world().host(observer).suspected).iter()
                {
                    self.take(&suspect(observer, target))?;
                }
            }
        }
        Some(self.steps)
    }

    fn take(&mut self, action: &Action) -> Option<()> {
        self.steps.push(Rc::new(self.rules.take(&mut self.trial, action)?));
        Some(())
    }

    fn clear(&mut self, is_meant: impl Fn(&Envelope) -> bool) -> Option<()> {
        let world = self.trial.world();
        let fate = |copy: &Envelope| {
            let is_overtaken = copy.send < self.draft.last_arrived[copy.link.from.index()];
            if world.is_up(copy.link.from) || (is_overtaken && !self.draft.lost.contains(&copy.id)) {
                Action::Deliver(copy.link, Which::Id(copy.id))
            } else {
                Action::Drop(copy.link, Which::Id(copy.id))
            }
        };
        let actions: Vec<Action> = world.network.all().into_iter().filter(|copy| is_meant(copy)).map(fate).collect();
        actions.iter().try_for_each(|action| self.take(action))
    }
}
