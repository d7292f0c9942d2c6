//! One step of a run, with all that it takes to show it.

use std::rc::Rc;

use super::text::Rich;
use super::wording::{Reader, Trace, Viewer};
use super::{Chart, Palette};
use crate::check::{Blame, Moment, Property, Status};
use crate::listing::Stack;
use crate::model::{Message, ProcessId, Round, Value};
use crate::scenario::{History, Run, layers};
use crate::sim::{Setup, Step, World};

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
            now.world.configure(run.steps().get(step).map_or(run.end().world.settings(), |next| next.settings.clone()));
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

    pub fn setup(&self) -> &Setup {
        &self.now.world.setup
    }

    pub fn stack(&self) -> &Stack {
        &self.setup().stack
    }

    pub fn palette(&self) -> &'a Palette {
        &self.chart.palette
    }

    /// What a live process needs before it can go on, as "round 1 from p1".
    pub fn waiting(&self, p: ProcessId) -> Option<Rich> {
        let viewer = self.viewer(p);
        let unworded = || match (self.now.judge.operation(p), super::held::held(self, p).first()) {
            (Some(open), _) => Some(format!("its {} to return", if open.is_write { "write" } else { "read" })),
            (None, Some(entry)) => viewer.releasing(entry),
            (None, None) => None,
        };
        viewer.waiting().or_else(unworded).filter(|_| self.world().error.is_none())
    }

    pub(super) fn viewer(&self, p: ProcessId) -> Viewer<'_> {
        self.viewer_at(&self.now, p)
    }

    pub(super) fn viewer_before(&self, p: ProcessId) -> Viewer<'_> {
        self.viewer_at(&self.before, p)
    }

    fn viewer_at<'s>(&'s self, moment: &'s Moment, me: ProcessId) -> Viewer<'s> {
        let blank = Reader::blank(self.palette());
        let reader = Reader { process: moment.world.host(me).node.process.inside().unwrap_or(blank.process), ..blank };
        Viewer { reader, chart: self.chart, me, step: moment.world.steps, has_proposed: moment.judge.has_proposed(me) }
    }

    /// Of the latest step that this process took, or else of its start.
    pub(super) fn trace(&self, p: ProcessId) -> Rc<Trace> {
        self.chart.traces.of(self, p, self.chart.last_step_of(p, self.number()).unwrap_or(0))
    }
}

/// Which messages the reader wants to follow. The others fade into the background.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    /// The one consensus instance that is open.
    pub instance: Option<Round>,
    /// A bit for each layer of the stack.
    folded: u32,
}

impl Focus {
    /// On the layer of this name, as a `layer` line reads it. An error lists the stack's layers.
    pub fn named(stack: &Stack, name: &str) -> Result<Self, String> {
        layers::named(stack, name).map(|shown| Self::default().showing(stack, shown))
    }

    /// With the messages of just these layers, which are a bit each.
    pub fn showing(self, stack: &Stack, layers: u32) -> Self {
        Self { folded: layers::senders(stack) & !layers, ..self }
    }

    pub fn is_folded(self, layer: u8) -> bool {
        self.folded >> layer & 1 == 1
    }

    pub fn toggle(&mut self, layer: u8) {
        self.folded ^= 1 << layer;
    }

    /// An open instance leaves its own messages, and those of the layers that all instances share.
    pub(super) fn includes(self, Message { module, .. }: &Message, frame: &Frame) -> bool {
        let is_shared = module.layer > 0 && frame.stack().layers[usize::from(module.layer)].above.is_none();
        let is_open = |open: Round| is_shared || module.keys.first() == Some(&Value::Number(open.into()));
        !self.is_folded(module.layer) && self.instance.is_none_or(is_open)
    }
}
