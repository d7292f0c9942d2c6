//! What comes up by itself: the process that acted, and the process, panels and layer that a caption asks for.

use super::view::Picked;
use super::{State, Tab};
use crate::interface;
use crate::model::ProcessId;
use crate::scenario::{Panel, Spot};
use crate::scene::{Focus, Frame};

impl State {
    /// The process whose insides are shown: one that was just picked, or that a caption names, or that a
    /// message is on its way to, or that acted last.
    pub fn inspected(&self, frame: &Frame) -> ProcessId {
        let follows = self.view.follows && self.view.picked != Picked::SinceTheLastMove && !self.is_opening();
        let arrival = self.passage_under_way().and_then(|passage| passage.arrival);
        let step = arrival.map(|step| &*frame.run.steps()[step - 1]).or(frame.step());
        self.named().or_else(|| step?.actor()).filter(|_| follows).unwrap_or(self.view.selected)
    }

    /// The process whose disk is shown. A disk is watched across a crash and a recovery, so it does not follow the action.
    pub fn watched(&self, frame: &Frame) -> ProcessId {
        let down = frame.setup().everyone().minus(frame.world().up()).first();
        match self.view.picked {
            Picked::Never => self.named().or(down).unwrap_or(self.inspected(frame)),
            Picked::BeforeTheLastMove | Picked::SinceTheLastMove => self.view.selected,
        }
    }

    fn named(&self) -> Option<ProcessId> {
        self.spots().iter().find_map(|spot| if let Spot::Process(p) = spot { Some(*p) } else { None })
    }

    /// Brings up the process, the tab and the layer that the caption asks for. Between captions, the last one holds.
    pub(super) fn follow_spots(&mut self) {
        let (run, caption) = (self.history.run(), self.caption());
        let (setup, captions) = (&run.scene().setup, run.captions());
        let passed = captions.partition_point(|caption| caption.step <= self.history.cursor().step);
        let staging = caption.or(captions[..passed].last()).map(|it| it.staging.clone()).unwrap_or_default();
        let is_at_a_caption = caption.is_some();
        let tab = |panel: Panel| match panel {
            Panel::Variables => Some(Tab::Process),
            Panel::Rules => Some(Tab::Rules),
            Panel::Diagram | Panel::Costs | Panel::Instances => Some(Tab::Diagram),
            Panel::Logs => Some(Tab::Logs),
            Panel::Disk => Some(Tab::Disk),
            Panel::Layers => Some(Tab::Layers),
            Panel::Stage | Panel::Verdicts => None,
        };
        let staged = staging.panels.iter().flatten().copied().filter(|_| is_at_a_caption);
        let wanted = self.pointed_panels().chain(staged).filter(|&panel| self.has_panel(panel)).find_map(tab);
        // A caption that asks for no panel has the one that a lecture would show.
        let usual = if setup.view() == interface::View::Log { Tab::Logs } else { Tab::Diagram };
        let wanted = wanted.or((self.is_showing_a_lesson() && is_at_a_caption).then_some(usual));
        if !self.spots().is_empty() {
            (self.view.follows, self.view.picked, self.view.layer) = (true, Picked::Never, None);
        }
        let view = &mut self.view;
        if !matches!(view.tab, Tab::Author | Tab::Text | Tab::Listing | Tab::Share | Tab::Marking) {
            view.tab = wanted.unwrap_or(view.tab);
        }
        if staging.layer != view.staging.layer || is_at_a_caption && staging.layer.is_some() {
            view.focus =
                staging.layer.as_ref().and_then(|name| Focus::named(&setup.stack, name).ok()).unwrap_or_default();
        }
        if std::mem::replace(&mut view.staging, staging).panels != view.staging.panels || is_at_a_caption {
            let [layers, instances] =
                [Panel::Layers, Panel::Instances].map(|panel| self.named_panels().any(|it| it == panel));
            (self.view.shows_layers, self.view.shows_instances) = (layers, instances);
        }
    }

    /// Whether the set-up on show has anything to put in this panel.
    pub fn has_panel(&self, panel: Panel) -> bool {
        let setup = &self.history.run().scene().setup;
        match panel {
            Panel::Logs => setup.view() == interface::View::Log,
            Panel::Disk => setup.is_logged(),
            Panel::Layers => setup.stack.layers.len() > 1,
            Panel::Instances => {
                setup.view() == interface::View::Log && setup.stack.layers.iter().any(|it| it.is_family)
            }
            Panel::Stage | Panel::Diagram | Panel::Verdicts | Panel::Variables | Panel::Rules | Panel::Costs => true,
        }
    }

    /// Those that the caption points at, and then those that the lesson has chosen.
    pub fn named_panels(&self) -> impl Iterator<Item = Panel> {
        self.pointed_panels().chain(self.view.staging.panels.iter().flatten().copied())
    }

    fn pointed_panels(&self) -> impl Iterator<Item = Panel> {
        self.spots().iter().filter_map(|spot| if let Spot::Panel(panel) = spot { Some(*panel) } else { None })
    }
}
