//! One step of a run, with all that it takes to show it.

use std::rc::Rc;

use super::algorithms::{Layer, Viewer};
use super::{Chart, Palette};
use crate::check::{Blame, Moment, Property, Status};
use crate::protocol::{Message, ProcessId, Round, Setup};
use crate::scenario::{History, Run};
use crate::sim::{Step, World};

pub struct Frame<'a> {
    pub run: &'a Run,
    /// It must have caught up with the run.
    pub chart: &'a Chart,
    pub now: Rc<Moment>,
    /// At step 0, the same as `now`.
    pub before: Rc<Moment>,
}

impl<'a> Frame<'a> {
    pub fn at(run: &'a Run, chart: &'a Chart, step: usize) -> Self {
        let before = run.moment_at(step.saturating_sub(1));
        let mut now = before.clone();
        if let Some(taken) = step.checked_sub(1).map(|index| &run.steps()[index]) {
            now.replay(taken);
            now.world.configure(run.steps().get(step).map_or(run.end().world.settings(), |next| next.settings));
        }
        Self { run, chart, now: Rc::new(now), before: Rc::new(before) }
    }

    /// The place on show, or as near to it as the chart has come.
    pub fn on_show(history: &'a History, chart: &'a Chart) -> Self {
        let mut frame = Self::at(history.run(), chart, history.cursor().step.min(chart.steps()));
        if let Some(line) = history.caption_line() {
            Rc::make_mut(&mut frame.now).world.configure(history.run().settings_before(line));
        }
        frame
    }

    /// The frame of the following step, for less than [`Self::at`] costs.
    pub fn next(&self) -> Option<Self> {
        let mut now = Moment::clone(&self.now);
        now.replay(self.run.steps().get(self.number())?);
        Some(Self { run: self.run, chart: self.chart, now: Rc::new(now), before: self.now.clone() })
    }

    pub fn number(&self) -> usize {
        self.now.world.steps
    }

    /// The step that led here.
    pub fn step(&self) -> Option<&'a Step> {
        self.number().checked_sub(1).map(|index| &*self.run.steps()[index])
    }

    /// The frame of the latest step that this process took, up to now.
    pub fn last_step_of(&self, p: ProcessId) -> Option<Self> {
        let step = self.chart.last_step_of(p, self.number())?;
        let same = || Self { run: self.run, chart: self.chart, now: self.now.clone(), before: self.before.clone() };
        Some(if step == self.number() { same() } else { Self::at(self.run, self.chart, step) })
    }

    /// Why the property is violated here, if it is.
    pub fn blame(&self, property: Property) -> Option<Rc<Blame>> {
        (self.now.status(property) == Status::Violated).then(|| self.chart.blames.of(self, property)).flatten()
    }

    pub fn world(&self) -> &World {
        &self.now.world
    }

    pub fn setup(&self) -> Setup {
        self.now.world.setup
    }

    pub fn palette(&self) -> &'a Palette {
        &self.chart.palette
    }

    pub fn viewer(&self, p: ProcessId) -> Viewer<'_> {
        Viewer { process: &self.world().host(p).node.process, palette: self.palette() }
    }

    pub fn viewer_before(&self, p: ProcessId) -> Viewer<'_> {
        Viewer { process: &self.before.world.host(p).node.process, palette: self.palette() }
    }
}

/// Which messages the reader wants to follow. The others fade into the background.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    /// The one consensus instance that is open.
    pub instance: Option<Round>,
    folded: [bool; 3],
}

impl Focus {
    pub fn is_folded(self, layer: Layer) -> bool {
        self.folded[layer as usize]
    }

    pub fn toggle(&mut self, layer: Layer) {
        self.folded[layer as usize] ^= true;
    }

    pub fn includes(self, message: &Message) -> bool {
        match message {
            Message::Data(_) => !self.is_folded(Layer::Broadcast) && self.instance.is_none(),
            Message::EpochChange(_) => !self.is_folded(Layer::EpochChange),
            Message::Consensus { instance, .. } => {
                !self.is_folded(Layer::Consensus) && self.instance.is_none_or(|open| open == *instance)
            }
        }
    }
}
