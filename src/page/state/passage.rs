//! The picture on its way to where the run already is. A move takes effect at once, and is then shown wave by wave:
//! first the messages travel, and only on their arrival does the frame on show move on. Every part of the screen is
//! drawn from that frame, so none can show an effect before its cause.

use std::mem::discriminant;
use std::rc::Rc;

use super::State;
use crate::scenario::Command;
use crate::scene::Frame;
use crate::sim::{Action, Step, Which};

/// A longer way than this is jumped.
const MOST_WAVES: usize = 24;
const MOST_STEPS: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passage {
    /// The step that the move began at.
    pub from: usize,
    /// The step that was on show before this one.
    pub since: usize,
    pub shown: usize,
    /// While messages are travelling, the step by which all have arrived.
    pub arrival: Option<usize>,
    to: usize,
}

impl Passage {
    pub(super) fn new(steps: &[Rc<Step>], from: usize, to: usize, is_still: bool) -> Self {
        let mut passage = Self { from, since: from, shown: from, arrival: None, to };
        let mut ends = std::iter::successors(Some(from), |&at| (at < to).then(|| wave_end(&steps[..to], at)));
        if is_still || to - from > MOST_STEPS || ends.nth(MOST_WAVES + 1).is_some() {
            passage.complete();
        } else {
            passage.go_on(steps);
        }
        passage
    }

    pub fn is_under_way(self) -> bool {
        self.shown < self.to
    }

    pub(super) fn complete(&mut self) {
        if self.is_under_way() {
            (self.since, self.shown, self.arrival) = (self.shown, self.to, None);
        }
    }

    /// Lets the travelling messages arrive, or else sets the next wave off.
    pub(super) fn go_on(&mut self, steps: &[Rc<Step>]) {
        let travels = matches!(steps[self.shown].action, Action::Deliver(..) | Action::Drop(..));
        let end = wave_end(&steps[..self.to], self.shown);
        if self.arrival.take().is_none() && travels {
            self.arrival = Some(end);
        } else {
            (self.since, self.shown) = (self.shown, end);
        }
    }
}

/// The steps after `from` that can be shown as one: they are of a kind, and none has a message that another sent.
fn wave_end(steps: &[Rc<Step>], from: usize) -> usize {
    let kind = discriminant(&steps[from].action);
    let belongs = |step: &&Rc<Step>| {
        discriminant(&step.action) == kind && step.message.as_ref().is_none_or(|it| it.step as usize <= from)
    };
    from + 1 + steps[from + 1..].iter().take_while(belongs).count()
}

impl State {
    /// What is drawn at this moment.
    pub fn frame(&self) -> Frame<'_> {
        match self.passage_under_way() {
            Some(passage) => Frame::at(self.history.run(), &self.chart, passage.shown),
            None => self.destination(),
        }
    }

    /// Where the run is, and so where the user's next action takes effect.
    pub fn destination(&self) -> Frame<'_> {
        Frame::on_show(&self.history, &self.chart)
    }

    pub fn passage_under_way(&self) -> Option<Passage> {
        self.player.passage.filter(|passage| passage.is_under_way())
    }

    /// Whether playing has just set a message off, which leaves the last step to be read everywhere but on the stage.
    pub fn is_setting_off(&self) -> bool {
        let is_by_step = self.player.is_playing && !self.is_showing_a_lesson() && self.busy().is_none();
        is_by_step && self.passage_under_way().is_some_and(|passage| passage.arrival.is_some())
    }

    /// A click names a message by its place on a link as drawn. This finds its place at the destination, and returns
    /// false if it has gone by then.
    pub(super) fn catch_up(&self, command: &mut Command) -> bool {
        let (Command::Act(Action::Deliver(link, which) | Action::Drop(link, which)), Some(_)) =
            (command, self.passage_under_way())
        else {
            return true;
        };
        let meant = self.frame().world().network.find(*link, *which).map(|envelope| envelope.id);
        let place = self.destination().world().network.on(*link).position(|envelope| Some(envelope.id) == meant);
        place.inspect(|place| *which = Which::Oldest(place + 1)).is_some()
    }
}
