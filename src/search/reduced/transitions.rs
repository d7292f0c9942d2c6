//! How one reduced state leads to the next.
//!
//! A process crashes only when that first shows: when it is rightly suspected, when it is to recover, or
//! when the goals are judged. Its messages are dropped only when a link has to be empty.

use strum::VariantArray;

use super::judges::{FAILED, Judges};
use super::machines::{Event, Letter, Machine, Machines, OutputId};
use super::macro_steps::{Enabled, MacroStep, MacroSteps};
use super::scope::Scope;
use super::state::{Class, Left, Send, State};
use super::walk::{Halt, Situation, places};
use crate::listing::analysis::Analysis;
use crate::model::{Map, ProcessId, ProcessSet, Relevance, Round};
use crate::scenario::Fault;
use crate::search::meter::Meter;
use crate::search::rules::Rules;
use crate::sim::{Envelope, Link};

#[derive(Clone, Copy, Debug)]
pub enum Transition {
    MacroStep(ProcessId, MacroStep),
    Crash(ProcessId),
    Recover(ProcessId),
}

pub struct TransitionSystem<'a> {
    pub scope: Scope,
    pub machines: Machines<'a>,
    pub judges: Judges<'a>,
    pub macro_steps: MacroSteps,
    analysis: Analysis,
    /// The inbox last asked about, as its messages and as their places among the state's sends.
    inbox: Vec<Send>,
    inbox_places: Vec<usize>,
}

impl<'a> TransitionSystem<'a> {
    pub fn new(scope: Scope, rules: &Rules, analysis: Analysis, meter: &'a Meter) -> Self {
        let process = &rules.start.world().hosts[0].node.process;
        Self {
            machines: Machines::new(&scope, analysis.wrap(process), meter),
            analysis,
            judges: Judges::new(&scope, &rules.challenge.goals, meter),
            macro_steps: MacroSteps::new(scope.sharing),
            inbox: Vec::new(),
            inbox_places: Vec::new(),
            scope,
        }
    }

    /// The real start as a state. A dropped message that is to be sent again counts as in flight.
    /// `None` if it has broken `clean-crash` for good.
    pub fn start(&mut self, rules: &Rules) -> Option<State> {
        let (world, everyone, allowed) = (rules.start.world(), rules.setup.everyone(), self.scope.allowed);
        let start = &rules.start;
        let may_recover = allowed[Fault::Recoveries] > 0;
        let machine = |p| Machine::at_the_start(p, world, &self.scope, &self.analysis);
        let mut state = State {
            left: Left(u32::from_le_bytes(std::array::from_fn(|kind| allowed[Fault::VARIANTS[kind]] as u8))),
            judge: self.judges.intern(start.moment.judge.clone()),
            down: everyone.minus(world.up()),
            lossy: everyone.iter().filter(|&p| start.first_dropped(p).is_some()).collect(),
            unclean: everyone
                .iter()
                .filter(|&p| start.first_dropped(p).is_some_and(|send| send < start.last_arrived(p)))
                .collect(),
            machines: everyone.iter().map(|p| self.machines.intern(machine(p))).collect(),
            sends: Vec::new(),
        };

        // For each send: a copy, who still awaits one, and who was sent one that is remembered.
        let mut sends: Map<(ProcessId, u32), (&Envelope, ProcessSet, ProcessSet)> = Map::new();
        let links = everyone.iter().flat_map(|from| everyone.iter().map(move |to| Link { from, to }));
        let remembered = links.filter(|_| may_recover).flat_map(|link| world.stubborn.remembered(link));
        let flying = world.network.all().into_iter().chain(world.stubborn.dropped());
        for (copy, is_flying) in flying.map(|copy| (copy, true)).chain(remembered.map(|copy| (copy, false))) {
            let key = (copy.link.from, copy.send);
            let mut send = sends.get(&key).copied().unwrap_or((copy, ProcessSet::EMPTY, ProcessSet::EMPTY));
            if is_flying { &mut send.1 } else { &mut send.2 }.insert(copy.link.to);
            sends.insert_mut(key, send);
        }
        for (&(from, number), &(copy, awaiting, remembered)) in &sends {
            let class = if start.first_dropped(from).is_some_and(|dropped| dropped < number) {
                Class::MustDrop
            } else if number < start.last_arrived(from) {
                Class::MustArrive
            } else {
                Class::Either
            };
            let flags = if remembered.is_empty() { 0 } else { Send::REMEMBERED };
            let letter = self.machines.letter(from, awaiting.union(remembered), &copy.message);
            // Where a copy has been dropped, a rumour would most likely mislead.
            let rumour =
                self.machines.as_rumour(letter, state.machines[from.index()]).filter(|_| state.lossy.is_empty());
            self.post(
                &mut state,
                rumour.unwrap_or(letter),
                class,
                flags,
                if rumour.is_some() { everyone } else { awaiting },
            );
        }
        if self.scope.quiet && may_recover {
            state.down.iter().for_each(|p| orphan(&mut state, p));
        }
        self.drop_the_moot(&mut state, everyone);
        self.normalise(&mut state).then_some(state)
    }

    /// The macro-steps of a process that is up. It leaves `inbox_places` set for [`Self::take_inputs`].
    pub fn enabled(&mut self, state: &State, p: ProcessId) -> Result<Enabled, Halt> {
        let (scope, left) = (&self.scope, state.left);
        let machine = state.machines[p.index()];
        let traits = self.machines.traits(machine);
        let peers = scope.setup.everyone().without(p);
        let unsuspected = peers.minus(traits.suspected);
        let may_recover = left.get(Fault::Recoveries) > 0;
        // While a recovery is left, crashes are transitions of their own.
        let crashes = if may_recover { 0 } else { left.get(Fault::Crashes) };
        // A drain may drop the messages of any peer, but a macro-step only those of one that it suspects.
        let relevant = if scope.quiet { peers } else { unsuspected };
        let droppable = if crashes > 0 { unsuspected } else { unsuspected.intersection(state.down) };

        self.inbox.clear();
        self.inbox_places.clear();
        let mut senders = ProcessSet::EMPTY;
        for place in state.inbox(p) {
            let send = state.sends[place].as_received();
            senders.insert(send.from());
            self.inbox.push(if droppable.contains(send.from()) { send } else { send.with_class(Class::MustArrive) });
            self.inbox_places.push(place);
        }
        // Against a crashed peer with nothing in flight, a true suspicion does the same for free.
        let excused = state.down.minus(scope.backdated.intersection(senders));
        let accusable =
            if left.get(Fault::FalseSuspicions) > 0 { unsuspected.minus(excused) } else { ProcessSet::EMPTY };
        let may_crash = left.get(Fault::Crashes) > 0 || !scope.interrupted.is_empty();
        let situation = Situation {
            machine,
            down: state.down.intersection(relevant),
            crashes: crashes.min(relevant.minus(state.down).len()),
            accusable,
            false_suspicions: left.get(Fault::FalseSuspicions).min(accusable.len()),
            may_restore: left.get(Fault::Restores) > 0,
            true_is_urgent: may_recover,
            false_is_urgent: scope.timely && may_crash && scope.backdated.is_empty(),
            must_be_clean: scope.clean && !may_recover,
            timely: scope.timely,
            complete: scope.complete,
            quiet: scope.quiet,
        };
        self.macro_steps.enabled(&situation, &self.inbox, &mut self.machines)
    }

    pub fn furthest(&self, state: &State) -> Round {
        state.machines.iter().map(|&machine| self.machines.traits(machine).furthest).max().unwrap_or(0)
    }

    /// Calls `visit` with each state that can follow.
    pub fn successors(
        &mut self,
        state: &State,
        next: &mut State,
        mut visit: impl FnMut(&mut Self, Transition, &State) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut take = |system: &mut Self, transition| {
            next.copy_from(state);
            system.apply(next, transition);
            let changed = |p: &ProcessId| next.machines[p.index()] != state.machines[p.index()];
            let (Transition::MacroStep(actor, _) | Transition::Crash(actor) | Transition::Recover(actor)) = transition;
            let changed = system.scope.setup.everyone().iter().filter(changed).collect::<ProcessSet>().with(actor);
            system.drop_the_moot(next, changed);
            if system.normalise(next) { visit(system, transition, next) } else { Ok(()) }
        };
        if state.judge == FAILED {
            return Ok(());
        }
        let may_recover = state.left.get(Fault::Recoveries) > 0;
        for p in self.scope.setup.everyone().iter() {
            if state.down.contains(p) {
                if may_recover {
                    take(self, Transition::Recover(p))?;
                }
                continue;
            }
            if (may_recover || self.scope.early_crashes) && state.left.get(Fault::Crashes) > 0 {
                take(self, Transition::Crash(p))?;
            }
            for index in self.enabled(state, p)?.steps {
                take(self, Transition::MacroStep(p, self.macro_steps.steps[index]))?;
            }
        }
        Ok(())
    }

    /// Takes away each message that would only get an answer of no use. That is news only where a process has `changed`.
    fn drop_the_moot(&mut self, state: &mut State, changed: ProcessSet) {
        // A timely suspicion may need the message delivered in the middle of a story, which has no place for an answer.
        if self.scope.timely || self.scope.counts_messages {
            return;
        }
        let gone = if state.left.get(Fault::Recoveries) == 0 { state.down } else { ProcessSet::EMPTY };
        for place in 0..state.sends.len() {
            let (send, machines) = (state.sends[place], &mut self.machines);
            let (from, letter) = (send.from(), send.letter());
            let to = if changed.contains(from) { send.recipients() } else { send.recipients().intersection(changed) };
            let may_be_moot = changed.contains(from) || machines.has_met_moot;
            if !to.is_empty()
                && !letter.is_rumour()
                && (gone.contains(from) || may_be_moot && machines.is_moot(state.machines[from.index()], letter))
            {
                for p in to.iter() {
                    if machines.only_answers(state.machines[p.index()], letter) {
                        state.remove(place, p);
                    }
                }
            }
        }
    }

    /// Takes a macro-step's messages off the network, and pays for its false suspicions.
    pub fn take_inputs(&self, state: &mut State, p: ProcessId, way: &MacroStep, inbox_places: &[usize]) {
        if self.scope.clean {
            places(way.inputs.taken).for_each(|place| state.note_arrival(inbox_places[place]));
            places(way.dropped).for_each(|place| state.note_drop(inbox_places[place]));
        }
        places(way.gone).for_each(|place| state.remove(inbox_places[place], p));
        state.left.spend(Fault::FalseSuspicions, way.inputs.accused.len());
        state.machines[p.index()] = way.end;
    }

    fn apply(&mut self, state: &mut State, transition: Transition) {
        match transition {
            Transition::MacroStep(p, way) => {
                self.take_inputs(state, p, &way, &self.inbox_places);
                for victim in way.inputs.noticed.minus(state.down).iter() {
                    self.apply(state, Transition::Crash(victim));
                }
                // If an earlier send were to be dropped, nothing of this step could arrive. As nobody asks what
                // a crashed process did, it might then as well have crashed before this step, unless the step
                // is what makes it crash.
                let is_final =
                    state.left.get(Fault::Recoveries) == 0 && !self.machines.output(way.output).is_interrupted;
                if self.scope.clean && self.scope.only_the_correct && is_final {
                    state.forbid_drops(p);
                }
                self.emit(state, p, way.output);
                if !way.inputs.restored.is_empty() {
                    self.spend_and_tell(state, Fault::Restores, Event::LastRestore);
                }
            }
            Transition::Crash(p) => {
                state.left.spend(Fault::Crashes, 1);
                self.crash(state, p);
            }
            Transition::Recover(p) => {
                let output;
                (state.machines[p.index()], output) = self.machines.step(state.machines[p.index()], Event::Recover);
                state.down.remove(p);
                for place in 0..state.sends.len() {
                    let send = state.sends[place];
                    if send.has(Send::REMEMBERED) {
                        let addressed = self.machines.recipients(send.letter()).intersection(ProcessSet::EMPTY.with(p));
                        state.sends[place].0 |= u32::from(self.interested(state, send.letter(), addressed).bits());
                    }
                }
                self.emit(state, p, output);
                self.spend_and_tell(state, Fault::Recoveries, Event::LastRecovery);
                if state.left.get(Fault::Recoveries) == 0 {
                    state.sends.iter_mut().for_each(|send| send.0 &= !Send::REMEMBERED);
                }
            }
        }
    }

    /// Spends one fault. If it was the last of its kind, every machine can forget more.
    fn spend_and_tell(&mut self, state: &mut State, fault: Fault, news: Event) {
        state.left.spend(fault, 1);
        if state.left.get(fault) > 0 {
            return;
        }
        for p in self.scope.setup.everyone().iter() {
            let machine = self.machines.step(state.machines[p.index()], news).0;
            state.machines[p.index()] = machine;
            for place in 0..state.sends.len() {
                let send = state.sends[place];
                if send.is_for(p) && self.machines.relevance(machine, send.letter()) == Relevance::Dead {
                    state.remove(place, p);
                }
            }
        }
    }

    fn crash(&mut self, state: &mut State, p: ProcessId) {
        state.down.insert(p);
        state.machines[p.index()] = self.machines.step(state.machines[p.index()], Event::Crash).0;
        state.judge = self.judges.crash(state.judge, p);
        for place in 0..state.sends.len() {
            state.remove(place, p);
            if state.sends[place].from() == p {
                state.sends[place].0 &= !Send::REMEMBERED;
            }
        }
        if self.scope.quiet && state.left.get(Fault::Recoveries) > 0 {
            orphan(state, p);
        }
    }

    fn emit(&mut self, state: &mut State, p: ProcessId, id: OutputId) {
        let may_recover = state.left.get(Fault::Recoveries) > 0;
        let class = if state.lossy.contains(p) { Class::MustDrop } else { Class::Either };
        let flags = if may_recover && self.scope.setup.is_logged() { Send::REMEMBERED } else { 0 };
        for index in 0..self.machines.output(id).sends.len() {
            let (letter, recipients) = self.machines.output(id).sends[index];
            self.post(state, letter, class, flags, recipients);
        }
        let output = self.machines.output(id);
        if !output.observations.is_empty() {
            state.judge = self.judges.observe(state.judge, p, Some(id), &output.observations);
        }
        if output.fails {
            state.judge = FAILED;
        } else if output.is_interrupted {
            self.crash(state, p);
        }
    }

    /// A rumour that is out already is on its way to all that could react to it.
    fn post(&mut self, state: &mut State, letter: Letter, class: Class, flags: u32, recipients: ProcessSet) {
        if !letter.is_rumour() || state.sends.iter().all(|send| send.letter() != letter) {
            let to = self.interested(state, letter, recipients);
            state.sends.push(Send::new(letter, class, flags, to));
        }
    }

    /// The recipients that are up and could ever react.
    fn interested(&mut self, state: &State, letter: Letter, recipients: ProcessSet) -> ProcessSet {
        let up = recipients.minus(state.down).iter();
        up.filter(|to| self.machines.relevance(state.machines[to.index()], letter) != Relevance::Dead).collect()
    }

    fn normalise(&self, state: &mut State) -> bool {
        state.down.intersection(self.scope.spared).is_empty()
            && state.normalise(if !self.scope.clean {
                ProcessSet::EMPTY
            } else if state.left.get(Fault::Crashes) > 0 {
                self.scope.setup.everyone()
            } else {
                state.down.union(self.scope.interrupted)
            })
    }
}

fn orphan(state: &mut State, sender: ProcessId) {
    state.sends.iter_mut().filter(|send| send.from() == sender).for_each(|send| send.0 |= Send::ORPHANED);
}
