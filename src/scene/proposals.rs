//! What a process has proposed in the instance that it is working on.
//!
//! A listing need not keep that in any variable, and a step keeps no trace. So the steps since the process entered
//! the round are taken again, each of them once.

use std::cell::RefCell;

use super::Frame;
use super::wording::{Reader, Trace};
use crate::listing::program::Port;
use crate::listing::runtime::Interpreter;
use crate::model::{Address, ProcessId, Value};

#[derive(Clone, Debug)]
struct Watch {
    /// The step in which the process entered the round.
    since: usize,
    /// The process as it was after the last step that has been looked at.
    process: Interpreter,
    until: usize,
    found: Option<Value>,
}

/// It is right only for one run, and for what is added to that run.
#[derive(Clone, Debug, Default)]
pub(super) struct Proposals(RefCell<Vec<Watch>>);

impl Proposals {
    pub fn of(&self, frame: &Frame, p: ProcessId, instance: &Address) -> Option<Value> {
        let (now, mut all) = (frame.number(), self.0.borrow_mut());
        let since = frame.chart.in_its_round_since(p, now);
        if !all.iter().any(|watch| watch.process.me() == p && watch.since == since) {
            let until = since.saturating_sub(1);
            let earlier = (since < now).then(|| frame.run.moment_at(until));
            let process =
                earlier.as_ref().unwrap_or(&frame.before).world.host(p).node.process.inside::<Interpreter>()?.clone();
            all.retain(|watch| watch.process.me() != p);
            all.push(Watch { since, process, until, found: None });
        }
        let watch = all.iter_mut().find(|watch| watch.process.me() == p)?;
        while watch.found.is_none()
            && let Some(step) = frame.chart.next_step_of(p, watch.until).filter(|&step| step <= now)
        {
            watch.until = step;
            let Some(input) = frame.run.steps()[step - 1].input() else { continue };
            let firings = Trace::firings_of(&mut watch.process, &input, Reader::blank(frame.palette()));
            let mut events = firings.into_iter().filter(|it| it.start.module == *instance).filter_map(|it| it.event);
            watch.found = events
                .find(|event| event.port == Port::Own && &*event.name == "Propose")
                .and_then(|mut event| event.values.pop());
        }
        watch.found.clone().filter(|_| watch.until <= now)
    }
}
