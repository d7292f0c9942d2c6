//! What a process has proposed in an instance.
//!
//! A listing need not keep that in any variable, and a step keeps no trace. So the steps since the process entered
//! the round are taken again, each of them once.

use std::cell::RefCell;

use super::Frame;
use super::wording::{Reader, Trace};
use crate::check::Moment;
use crate::listing::program::Port;
use crate::listing::runtime::Interpreter;
use crate::model::{Address, ProcessId, Round, Value};

const MOST_WATCHES: usize = 160;
/// How many of a process's latest rounds and lives are looked through for an instance.
const MOST_BANDS: usize = 48;
/// The instances on show began close together, so one seek serves for all that lie this many steps after it.
const NEAR: usize = 256;

#[derive(Clone, Debug)]
struct Watch {
    /// The step in which the process entered the round.
    since: usize,
    instance: Address,
    /// The process as it was after the last step that has been looked at.
    process: Interpreter,
    until: usize,
    found: Option<Value>,
}

/// It is right only for one run, and for what is added to that run.
#[derive(Clone, Debug, Default)]
pub(super) struct Proposals {
    watches: RefCell<Vec<Watch>>,
    sought: RefCell<Option<Moment>>,
}

impl Proposals {
    /// In the instance that it is working on, and in its present life.
    pub fn of(&self, frame: &Frame, p: ProcessId, instance: &Address) -> Option<Value> {
        let since = frame.chart.in_its_round_since(p, frame.number());
        self.between(frame, p, instance, since, frame.number()).map(|(_, value)| value)
    }

    /// Its latest in a recent instance, with the step in which it was made.
    pub fn ever(&self, frame: &Frame, p: ProcessId, instance: &Address, round: Round) -> Option<(usize, Value)> {
        let bands = &frame.chart.lanes[p.index()].bands;
        let bands = &bands[..bands.partition_point(|band| band.step <= frame.number())];
        (0..bands.len()).rev().take(MOST_BANDS).find_map(|index| {
            let (band, before) = (bands[index], index.checked_sub(1).and_then(|index| bands[index].round));
            let until = match bands.get(index + 1) {
                _ if band.round == Some(round) && index + 1 == bands.len() => frame.number(),
                // A step that a crash cut short may not have come as far as its proposal.
                Some(next) if band.round == Some(round) => next.step - usize::from(next.round.is_none()),
                _ if before.is_some_and(|before| before < round) && band.round > Some(round) => band.step,
                _ => return None,
            };
            self.between(frame, p, instance, band.step, until)
        })
    }

    fn between(
        &self,
        frame: &Frame,
        p: ProcessId,
        instance: &Address,
        since: usize,
        end: usize,
    ) -> Option<(usize, Value)> {
        let mut all = self.watches.borrow_mut();
        let is_it = |watch: &Watch| (watch.process.me(), watch.since, &watch.instance) == (p, since, instance);
        if !all.iter().any(is_it) {
            let until = since.saturating_sub(1);
            let earlier = (since < frame.number()).then(|| self.moment_at(frame, until));
            let process =
                earlier.as_ref().unwrap_or(&frame.before).world.host(p).node.process.inside::<Interpreter>()?;
            all.truncate(MOST_WATCHES);
            all.insert(0, Watch { since, instance: instance.clone(), process: process.clone(), until, found: None });
        }
        let watch = all.iter_mut().find(|watch| is_it(watch))?;
        while watch.found.is_none()
            && let Some(step) = frame.chart.next_step_of(p, watch.until).filter(|&step| step <= end)
        {
            watch.until = step;
            let Some(input) = frame.run.steps()[step - 1].input() else { continue };
            let firings = Trace::firings_of(&mut watch.process, &input, Reader::blank(frame.palette()));
            let mut events = firings.into_iter().filter(|it| it.start.module == *instance).filter_map(|it| it.event);
            watch.found = events
                .find(|event| event.port == Port::Own && &*event.name == "Propose")
                .and_then(|mut event| event.values.pop());
        }
        watch.found.clone().filter(|_| watch.until <= end).map(|value| (watch.until, value))
    }

    fn moment_at(&self, frame: &Frame, step: usize) -> Moment {
        let mut sought = self.sought.borrow_mut();
        let near = sought.take().filter(|moment| (moment.world.steps..moment.world.steps + NEAR).contains(&step));
        let mut moment =
            sought.insert(near.unwrap_or_else(|| frame.run.moment_at(step.saturating_sub(NEAR / 2)))).clone();
        frame.run.steps()[moment.world.steps..step].iter().for_each(|taken| moment.replay(taken));
        moment
    }
}
