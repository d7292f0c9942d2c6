//! Changing how the run is shown.

use super::{State, Tab};
use crate::protocol::{ProcessId, ProcessSet};
use crate::scenario::Comparison;
use crate::scenario::{Panel, Spot};
use crate::scene::{Chart, Frame, excerpt};
use crate::ui::action::Look;

impl State {
    pub(super) fn look(&mut self, look: Look) {
        let processes = usize::from(self.history.run().scene().setup.processes);
        match look {
            Look::Select(p) if p.index() < processes => (self.selected, self.follow, self.popover) = (p, false, None),
            Look::Select(_) => {}
            Look::Typing(name, text) => self.typing = Some((name, text)),
            Look::SelectNext(next) => self.look(Look::Select(ProcessId::at(
                (self.selected.index() + if next { 1 } else { processes - 1 }) % processes,
            ))),
            Look::ToggleFollow => self.follow ^= true,
            Look::Tab(tab) => (self.tab, self.comparison, self.presenting) = (tab, None, false),
            Look::Popover(popover) => (self.popover, self.hearers, self.motion) = (popover, ProcessSet::EMPTY, None),
            Look::ToggleHearer(p) => {
                self.hearers = if self.hearers.contains(p) { self.hearers.without(p) } else { self.hearers.with(p) }
            }
            Look::Entry(entry) => self.entry = entry,
            Look::Instance(instance) => {
                (self.focus.instance, self.toggled_sections) = (instance, 0);
                self.tab = if instance.is_some() { Tab::Process } else { self.tab };
            }
            Look::ToggleLayer(layer) => self.focus.toggle(layer),
            Look::ToggleSection(index) => self.toggled_sections ^= 1 << index,
            Look::ToggleCauses => self.causes ^= true,
            Look::Pan(pan) => self.pan = pan,
            Look::ToggleSwap => self.swapped ^= true,
            Look::Present(presenting) => self.presenting = presenting,
            Look::ToggleTheme => self.dark ^= true,
            Look::Compare(setup) => {
                self.comparison = setup.map(|setup| (Comparison::new(setup), Chart::default()));
                self.comparison.iter_mut().for_each(|(comparison, _)| comparison.follow(self.history.run()));
            }
            Look::Pick(choice) => self.picked = Some(choice),
            Look::Line(line) => {
                self.excerpt = line.saturating_sub(1) / excerpt::LINES;
                self.draft.iter_mut().for_each(|draft| draft.rest = None);
            }
            Look::Catalogue(index) => {
                self.catalogue = Some(
                    index
                        .lines()
                        .filter_map(|line| line.split_once('\t'))
                        .map(|(path, title)| (path.into(), title.trim().into()))
                        .collect(),
                )
            }
        }
    }

    /// The process whose insides are shown: the one that a caption names, or that acted last, or that is selected.
    pub fn inspected(&self, frame: &Frame) -> ProcessId {
        let named = self.spots().iter().find_map(|spot| if let Spot::Process(p) = spot { Some(*p) } else { None });
        named.or_else(|| frame.step()?.actor()).filter(|_| self.follow && !self.is_opening()).unwrap_or(self.selected)
    }

    /// Brings up the tab that the caption points at.
    pub(super) fn follow_spots(&mut self) {
        let algorithm = self.history.run().scene().setup.algorithm;
        let wanted = self.spots().iter().find_map(|spot| match spot {
            Spot::Panel(Panel::Variables | Panel::Rules) => Some(Tab::Process),
            Spot::Panel(Panel::Logs) if algorithm.is_total_order() => Some(Tab::Logs),
            Spot::Panel(Panel::Disk) if algorithm.is_logged() => Some(Tab::Disk),
            Spot::Panel(_) | Spot::Process(_) | Spot::Property(_) | Spot::Assumption(_) => None,
        });
        self.follow |= !self.spots().is_empty();
        if !matches!(self.tab, Tab::Author | Tab::Text | Tab::Share) {
            self.tab = wanted.unwrap_or(self.tab);
        }
    }
}
